"""Greedy meshing of voxels. Faces merge whatever their colours, which go into a texture atlas."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ..grid import Array, Bytes, Floats, Mask
from ..grid.rectangles import Rects, greedy_rectangles
from ..level.art import HOLE_ALPHA, Art
from ..level.tiles import Tile
from ..level.voxels import EMPTY, GLOWING, Voxels, picture_voxels

_OCCLUSION = 0.07  # by which each of the eight voxels round the space before a face darkens it
_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
_WORLD_AXES = 1, 2, 0  # of each axis of the voxels


class VoxelMesh(NamedTuple):
    """The quads of a solid that is scaled to one unit high and wide, centred over the origin."""

    corners: Floats  # (n, 4, 3) counter-clockwise; it is as deep as its voxels make it
    normals: Floats  # (n, 3)
    uvs: Floats  # (n, 4, 2)
    glows: Mask  # (n,)
    atlas: Art


class _Side(NamedTuple):
    """The faces that point one way. `texels` stacks all layers of voxels, with a row between."""

    corners: Array
    normals: Array
    rects: Rects
    texels: Bytes


_meshes: WeakKeyDictionary[Art, dict[str, VoxelMesh]] = WeakKeyDictionary()


def voxel_mesh(tile: Tile) -> VoxelMesh:
    """Return the mesh of a tile that `has_voxels`. It is built once for each piece of art."""
    assert tile.art is not None
    by_shape = _meshes.setdefault(tile.art, {})
    if tile.shape not in by_shape:
        still = tile.art.still
        by_shape[tile.shape] = mesh_voxels(
            tile.art.voxels
            or picture_voxels(still[..., :3], still[..., 3] >= HOLE_ALPHA, tile.shape)
        )
    return by_shape[tile.shape]


def mesh_voxels(voxels: Voxels) -> VoxelMesh:
    """Cover the surface of voxels with few rectangles, and paint each into an atlas."""
    if not voxels.kinds.any():  # an empty buffer can be neither drawn nor exported
        speck = mesh_voxels(Voxels(np.ones((1, 1, 1), np.uint8), voxels.colors[:1, :1, :1]))
        return speck._replace(corners=speck.corners / 1000)
    sides = [_side(voxels, axis, sign) for axis in range(3) for sign in (1, -1)]
    sizes = np.concatenate(
        [np.stack([r.right - r.left, r.bottom - r.top], axis=1) for _, _, r, _ in sides]
    )
    origins, (width, height) = _pack_shelves(sizes + 2)
    atlas = np.full((height, width, 4), 255, np.uint8)
    atlas[..., :3] = voxels.colors[voxels.kinds != EMPTY].mean(axis=0)  # what mipmaps blend in
    ends = np.cumsum([len(side.corners) for side in sides])
    for side, own in zip(sides, np.split(origins, ends[:-1]), strict=True):
        _paint(atlas, side, own)

    corners = np.concatenate([side.corners for side in sides])
    normals = np.concatenate([side.normals for side in sides])
    uvs = (origins[:, None] + 1 + _CORNERS * sizes[:, None]) / (width, height)
    across, up = corners[:, 1] - corners[:, 0], corners[:, 3] - corners[:, 0]
    is_clockwise = (np.cross(across, up) * normals).sum(axis=1) < 0
    for rows in corners, uvs:
        rows[is_clockwise] = rows[is_clockwise, ::-1]
    high, deep, wide = voxels.kinds.shape
    corners = (corners - (wide / 2, 0, deep / 2)) / (wide, high, wide)
    glows = np.concatenate([side.rects.values for side in sides]) == GLOWING
    art = Art(lambda: atlas[None, None, ::-1], (width, height))
    return VoxelMesh(corners.astype("f4"), normals.astype("f4"), uvs.astype("f4"), glows, art)


def _side(voxels: Voxels, axis: int, sign: int) -> _Side:
    """Mesh the faces that point along an axis, in whichever order of the other two needs fewer."""
    first, second = (each for each in range(3) if each != axis)
    ways = [_faces(voxels, (axis, *rest), sign) for rest in ((first, second), (second, first))]
    return min(ways, key=lambda way: len(way.corners))


def _faces(voxels: Voxels, axes: tuple[int, int, int], sign: int) -> _Side:
    """Mesh the faces that point along the first of `axes`, merging along the last one first."""
    padded = np.pad(voxels.kinds.transpose(axes), 1)
    before = np.roll(padded != EMPTY, -sign, axis=0)
    exposed = (padded * ~before).reshape(-1, padded.shape[2])
    rects = greedy_rectangles(exposed)

    crowd = before.astype(np.uint8)
    for each in 1, 2:
        crowd = crowd + np.roll(crowd, 1, each) + np.roll(crowd, -1, each)
    shades = 1 - np.float32(_OCCLUSION) * crowd * (padded != GLOWING)
    colors = np.pad(voxels.colors.transpose(*axes, 3), [(1, 1)] * 3 + [(0, 0)])
    texels = (colors * shades[..., None]).astype(np.uint8).reshape(*exposed.shape, 3)

    layers, tops = np.divmod(rects.top, padded.shape[1])
    out, down, across = (_WORLD_AXES[each] for each in axes)
    corners, normals = np.zeros((len(tops), 4, 3)), np.zeros((len(tops), 3))
    corners[..., out] = (layers + (sign > 0))[:, None]
    corners[..., down] = tops[:, None] + np.outer(rects.bottom - rects.top, _CORNERS[:, 1])
    corners[..., across] = rects.left[:, None] + np.outer(rects.right - rects.left, _CORNERS[:, 0])
    normals[:, out] = sign
    return _Side(corners - 1, normals, rects, texels)


def _pack_shelves(sizes: Array) -> tuple[Array, tuple[int, int]]:
    """Pack (n, 2) widths and heights in rows, tallest first; return their origins and the size."""
    order = np.argsort(-sizes[:, 1], kind="stable")
    widths, heights = sizes[order].T
    along = np.cumsum(widths) - widths
    span = max(int(np.sqrt(sizes.prod(axis=1).sum())), int(widths.max()))
    _, firsts, shelves = np.unique(along // span, return_index=True, return_inverse=True)
    bottoms = np.cumsum(heights[firsts])
    origins = np.empty_like(sizes)
    origins[order, 0] = along - along[firsts][shelves]
    origins[order, 1] = (bottoms - heights[firsts])[shelves]
    return origins, (int((origins + sizes)[:, 0].max()), int(bottoms[-1]))


def _paint(atlas: Bytes, side: _Side, origins: Array) -> None:
    """Copy each rectangle's texels to its origin, inside a border that repeats its edge."""
    left, top, right, bottom, _ = side.rects
    widths = right - left + 2
    areas = widths * (bottom - top + 2)
    own = np.arange(len(areas)).repeat(areas)
    down, across = np.divmod(np.arange(len(own)) - (np.cumsum(areas) - areas)[own], widths[own])
    rows = np.clip(top[own] + down - 1, top[own], bottom[own] - 1)
    cols = np.clip(left[own] + across - 1, left[own], right[own] - 1)
    atlas[origins[own, 1] + down, origins[own, 0] + across, :3] = side.texels[rows, cols]
