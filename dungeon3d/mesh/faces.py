"""The vertices and triangles of each kind of face."""

from typing import Any

import numpy as np

from ..grid import Array
from ..grid.rectangles import Rects
from ..level import CELL
from ..level.sector_map import Polygons, SectorMap
from ..level.smoothing.moved_corners import MovedCorners
from .buffers import DOWN, QUAD, UP, Faces, corner_vertices, facing, quad_indices
from .t_junctions import Lattice, Ranges
from .triangulate import triangulate

_SAME_CURVE = 0.6  # cosine
_MOST_STRETCH = 0.3


def wall_quads(sector_map: SectorMap, points: list[Array], low: Array, high: Array) -> Faces:
    """`points` are the (n, 2) left ends and right ends.

    U counts cells along the wall, and V follows y, so that neighbouring faces match.
    """
    starts, ends = (each.T.astype(np.float32, order="C") for each in points)
    count, lengths = len(low), np.sqrt(np.add(*(ends - starts) ** 2))
    along = (ends - starts) / lengths
    first_u = np.add(*starts * along) % 1 if points[0].dtype.kind == "f" else np.float32(0)
    us, normals = (first_u, first_u + lengths), np.zeros((count * 4, 3), np.float32)
    facings = [np.stack([0 - along[1], along[0]])] * 2
    if sector_map.corners:
        us, facings = _follow_curves(sector_map.corners, (starts, ends), us, facings[0])
    for corner, end in enumerate((0, 1, 1, 0)):
        normals[corner::4, 0], normals[corner::4, 2] = facings[end]
    left, right = (
        (*_to_world(sector_map, *at), u) for at, u in zip((starts, ends), us, strict=True)
    )
    positions, uvs = np.empty((count, 4, 3), np.float32), np.empty((count, 4, 2), np.float32)
    foot, head = (low, low / CELL), (high, high / CELL)
    for corner, ((x, z, u), (y, v)) in enumerate(
        ((left, foot), (right, foot), (right, head), (left, head))
    ):
        positions[:, corner, 0], positions[:, corner, 1], positions[:, corner, 2] = x, y, z
        uvs[:, corner, 0], uvs[:, corner, 1] = u, v
    return Faces(positions.reshape(-1, 3), normals, uvs.reshape(-1, 2), quad_indices(count))


def _follow_curves(
    corners: MovedCorners, ends: tuple[Array, Array], us: tuple[Any, Array], own: Array
) -> tuple[tuple[Array, Array], list[Array]]:
    """U and the normals at both ends of walls, bent with the curves there. Pairs are (2, n)."""
    bends, places, normals, is_bent = corners.table, [], [], False
    for points in ends:
        numbers = corners.numbers_at(points)
        curve = bends.normals.take(numbers, axis=0).T.copy()
        agreement = np.add(*curve * own)
        is_soft = ~bends.is_sharp.take(numbers) & (np.abs(agreement) > _SAME_CURVE)
        normals.append(curve * (np.sign(agreement) * is_soft) + own * ~is_soft)
        places.append(bends.us.take(numbers) * np.sign(agreement))
        is_bent |= agreement != 0
    first, lengths = np.where(is_bent, places[0], us[0]), us[1] - us[0]
    last = places[1] + np.rint(first + lengths - places[1])
    is_fitting = is_bent & (np.abs(last - first - lengths) < _MOST_STRETCH * lengths)
    return (first, np.where(is_fitting, last, first + lengths)), normals


def with_marks(quads: Faces, ys: Array, ranges: Ranges) -> Faces:
    """Wall quads with a vertex at each height that meets one of their upright sides."""
    marks, corners, triangles = triangulate(ranges)
    positions, normals, uvs = (each.take(corners, axis=0) for each in quads[:3])
    positions[:, 1] = ys.take(marks)
    uvs[:, 1] = positions[:, 1] / CELL
    return Faces(positions, normals, uvs, triangles, np.abs(ranges.lengths))


def rect_faces(sector_map: SectorMap, rects: Rects, ranges: Ranges, lattice: Lattice) -> Faces:
    marks, sides, triangles = triangulate(ranges)
    faces = sides >> 2
    own = (each.astype(np.float32).take(faces) for each in (rects.left, rects.bottom))
    level = _level_faces(sector_map, lattice.cols.take(marks), lattice.rows.take(marks), *own)
    return Faces(*level, triangles, np.abs(ranges.lengths))


def patch_faces(sector_map: SectorMap, patches: Polygons, sides: Array) -> Faces:
    """`sides` are those of `patch_sides`."""
    vertices = np.flatnonzero(sides)
    cols, rows = patches.outlines.reshape(-1, 2).take(vertices, axis=0).T.astype(np.float32)
    left, top = (axis.astype(np.float32).take(vertices >> 2) for axis in patches.cells.T)
    level = _level_faces(sector_map, cols, rows, left, top + 1)

    a, b, c, d = patches.outlines.transpose(1, 2, 0).astype(np.float32, order="C")
    is_turned = np.minimum(_turn(b, c, d), _turn(d, a, b)) > np.minimum(
        _turn(a, b, c), _turn(c, d, a)
    )
    corners = np.array([QUAD, (QUAD + 1) % 4]).reshape(2, 6).take(is_turned, axis=0)
    corners += 4 * np.arange(len(sides), dtype=np.uint32)[:, None]
    triangles = corner_vertices(sides).take(corners).reshape(-1, 3)
    first, second, third = triangles.T
    has_area = (first != second) & (second != third) & (third != first)
    return Faces(*level, triangles.take(np.flatnonzero(has_area), axis=0), sides)


def patch_sides(patches: Polygons) -> Array:
    """(n, 4): 1 for each side that has a length."""
    points = np.ascontiguousarray(patches.outlines, np.float32).view(np.complex64)[..., 0]
    points = (points + np.float32(0)).view(np.int64)  # quicker to compare, once no zero is negative
    return np.asarray((points != np.roll(points, -1, axis=1)).astype(np.int32))


def lifted(flat: Faces, ys: Array) -> Faces:
    """Level faces, each at its own height."""
    if not ys.any():
        return flat
    positions = flat.positions.copy()
    is_even = (ys == ys[0]).all()
    positions[:, 1] = ys[0] if is_even else ys.repeat(flat.side_counts @ np.ones(4, np.int32))
    return flat._replace(positions=positions)


def overhead(floor: Faces) -> Faces:
    """The same faces as a ceiling, whose texture is unmirrored when seen from below."""
    uvs, indices = floor.uvs.copy(), floor.indices.copy()
    uvs[:, 1] = 1 - floor.uvs[:, 1]
    indices[:, 0], indices[:, 2] = floor.indices[:, 2], floor.indices[:, 0]
    return Faces(floor.positions, facing(DOWN, len(uvs)), uvs, indices, floor.sides)


def _level_faces(
    sector_map: SectorMap, cols: Array, rows: Array, left: Array, bottom: Array
) -> tuple[Array, Array, Array]:
    """At a y of 0. UVs count from each face's own corner: small numbers stay exact in a shader."""
    positions, uvs = np.zeros((len(cols), 3), np.float32), np.empty((len(cols), 2), np.float32)
    positions[:, 0], positions[:, 2] = _to_world(sector_map, cols, rows)
    uvs[:, 0], uvs[:, 1] = cols - left, bottom - rows
    return positions, facing(UP, len(cols)), uvs


def _to_world(sector_map: SectorMap, cols: Array, rows: Array) -> tuple[Array, Array]:
    x, z = sector_map.level.to_world(sector_map.box.left, sector_map.box.top)
    return cols * CELL + x, rows * CELL + z


def _turn(a: Array, b: Array, c: Array) -> Array:
    """Twice the area of each triangle; positive if it is counter-clockwise from above."""
    (first_x, first_y), (second_x, second_y) = b - a, c - a
    return np.asarray(first_y * second_x - first_x * second_y)
