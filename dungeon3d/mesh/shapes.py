"""Small models: doors, secrets, solids, and crossed quads that stand in for billboards."""

from itertools import pairwise

import numpy as np

from ..grid import COMPASS, Array, Floats
from ..level import SQUARE, Level
from ..level.gates import Gates
from ..level.patches import patch_counts
from ..level.tiles import CHEST_WIDTH, Tile
from .buffers import UP, Faces, MaterialId, quad_indices
from .variants import apply_variants
from .voxels import voxel_mesh

_NORTH, _EAST, _SOUTH, _WEST = _HEADINGS = np.array([(x, 0, z) for x, z in COMPASS], np.float32)
_TOP_CORNERS = (-1, 1), (1, 1), (1, -1), (-1, -1)  # x and z, counter-clockwise from above
_CHEST_PROFILE = (0.5, 0), (0.5, 0.72), (0.4, 0.9), (0.24, 1)  # z and y of its front, at height 1
# Spikes in a unit cube: the foot of each as x + i × z, its radius, its height and its sides.
_SPIKES = (-0.14 - 0.14j, 0.36, 1, 5), (0.28 + 0.06j, 0.22, 0.52, 4), (-0.12 + 0.32j, 0.18, 0.3, 4)
_SPIKE_PROFILE = np.array([(1, 0), (0.52, 0.36), (0, 1)])  # radius and y of its rings
_DOOR_EDGE = 0.125  # fraction of a door's texture that its narrow sides show


def gate_shape(level: Level, gates: Gates) -> Faces:
    """Build the one model that a group from `Gates.by_shape` shares, standing on the origin."""
    first = gates.take(np.arange(1))
    shape, spans_x = _gate_box(level, first), first.boxes.spans_x[0]
    placed = shape._replace(positions=shape.positions + first.feet(level))
    shape = shape._replace(
        uvs=apply_variants(level, MaterialId(int(first.texture_tiles[0])), placed).uvs
    )
    tilt = np.degrees(np.angle(first.axes[0] if spans_x else -1j * first.axes[0]))
    return rotate_shape(shape, 180 + tilt) if tilt else shape


def _gate_box(level: Level, gate: Gates) -> Faces:
    """Build one gate's box along the nearer axis, with UVs that ignore texture variants."""
    has_top_face, first_v = gate.has_top_face[0], float(gate.floor[0]) / SQUARE
    is_door, size_y = gate.is_door[0], float(gate.top[0] - gate.floor[0])
    along = 0 if gate.boxes.spans_x[0] else 2
    half = np.zeros(3, np.float32)
    half[[along, 2 - along]] = np.array([gate.widths[0], gate.depths[0]]) * level.cell_size / 2
    top = UP * np.float32(size_y)
    if is_door and has_top_face:
        top *= 0.99  # or it would z-fight with the top of the wall that it slides into
    from_corner = np.array([gate.middles[0].real, 0, gate.middles[0].imag]) * level.cell_size
    corners, uvs, normals = [], [], list(_HEADINGS)
    for side, normal in enumerate(_HEADINGS):
        heading = _HEADINGS[side - 1]
        middle, right = normal * half, heading * half
        corners += [middle - right, middle + right, middle + right + top, middle - right + top]
        if is_door:
            left_u, right_u, low, high = 0.0, 1.0 if heading[along] else _DOOR_EDGE, 0.0, 1.0
            if gate.hinges(level)[0] * heading[along] > 0:  # the texture has its hinge on the left
                left_u, right_u = right_u, left_u
        else:  # a secret continues the texture of its wall
            left_u = round((from_corner - right) @ heading / SQUARE, 6) % 1
            right_u, low, high = (
                left_u + 2 * right @ heading / SQUARE,
                first_v,
                first_v + size_y / SQUARE,
            )
        uvs += [(left_u, low), (right_u, low), (right_u, high), (left_u, high)]
    if not is_door or has_top_face:
        corners += [top + half * (x, 0, z) for x, z in _TOP_CORNERS]
        u, v = (
            np.where(np.array([0, 2]) == along, 1, _DOOR_EDGE)
            if is_door
            else 2 * half[::2] / SQUARE
        )
        uvs += [(0, 0), (u, 0), (u, v), (0, v)]
        normals.append(UP)
    return Faces(
        np.array(corners, np.float32),
        np.repeat(normals, 4, axis=0),
        np.array(uvs, np.float32),
        quad_indices(len(normals)),
    )


def sprite_shape(tile: Tile) -> Faces:
    """Build a sprite's model, a solid or two crossed quads, on the origin and facing south."""
    if not tile.has_voxels:
        return {"chest": _chest, "spikes": _spikes}.get(tile.shape, _crossed_quads)(tile)
    corners, normals, uvs, *_ = voxel_mesh(tile)
    scale = np.array([tile.sprite_width, tile.sprite_height, tile.sprite_width], np.float32)
    positions = corners.reshape(-1, 3) * scale
    return Faces(positions, normals.repeat(4, axis=0), uvs.reshape(-1, 2), quad_indices(len(uvs)))


def _chest(tile: Tile) -> Faces:
    """Build a chest. Its texture has three panels in a row: front and back, ends, and lid."""
    corners, uvs = [], []
    for (lower_z, lower_y), (upper_z, upper_y) in pairwise(_CHEST_PROFILE):
        right = _EAST * CHEST_WIDTH / 2
        lower, upper = np.array([(0, lower_y, lower_z), (0, upper_y, upper_z)])
        front = np.array([lower - right, lower + right, upper + right, upper - right])
        end = (
            np.array(
                [
                    (0, y, z)
                    for y, z in (
                        (lower_y, lower_z),
                        (lower_y, -lower_z),
                        (upper_y, -upper_z),
                        (upper_y, upper_z),
                    )
                ]
            )
            + right
        )
        for side, us in (front, np.array([0, 1, 1, 0])), (end, 1.5 - end[:, 2]):
            corners += [side, side * (-1, 1, -1)]
            uvs += [np.stack([us / 3, side[:, 1]], axis=1)] * 2
    half_lid = _CHEST_PROFILE[-1][0]
    corners.append(np.array([(x * CHEST_WIDTH / 2, 1, z * half_lid) for x, z in _TOP_CORNERS]))
    uvs.append(np.array([(2 / 3, 0), (1, 0), (1, 1), (2 / 3, 1)]))
    quads = np.array(corners, np.float32) * np.float32(tile.sprite_height)
    normals = np.cross(quads[:, 1] - quads[:, 0], quads[:, 3] - quads[:, 0])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    return Faces(
        quads.reshape(-1, 3) + np.float32(0),
        normals.repeat(4, axis=0) + np.float32(0),
        np.concatenate(uvs, dtype=np.float32),
        quad_indices(len(quads)),
    )


def _spikes(tile: Tile) -> Faces:
    """Build three faceted cones, each in its texture from foot to tip. A pendant's point down."""
    corners, uvs = [], []
    radii, ys = _SPIKE_PROFILE.T[..., None]
    for number, (foot, radius, height, sides) in enumerate(_SPIKES):
        turns = np.linspace(0, 1, sides + 1)
        twists = number + 0.9 * ys  # so that no edge runs straight
        plans = foot + radius * radii * np.exp(-1j * (2 * np.pi * turns + twists))
        rings = np.stack(np.broadcast_arrays(plans.real, height * ys, plans.imag, turns, ys), 2)
        lower, upper = rings[:-1], rings[1:]
        feet = np.stack([lower[:, :-1], lower[:, 1:], upper[:, 1:]], axis=2)
        heads = np.stack([lower[:, :-1], upper[:, 1:], upper[:, :-1]], axis=2)[:-1]
        own = np.concatenate([feet, heads]).reshape(-1, 3, 5)
        own[..., 3] = np.where(own[..., 4] < 1, own[..., 3], own[:, :2, 3].mean(1, keepdims=True))
        corners.append(own[..., :3])
        uvs.append(own[..., 3:])
    triangles = np.concatenate(corners)
    if tile.hangs:
        triangles = triangles * (-1, -1, 1) + UP
    triangles *= tile.sprite_width, tile.sprite_height, tile.sprite_depth
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    return Faces(
        triangles.reshape(-1, 3).astype(np.float32),
        normals.repeat(3, axis=0).astype(np.float32),
        np.concatenate(uvs, dtype=np.float32).reshape(-1, 2),
        np.arange(3 * len(normals), dtype=np.uint32).reshape(-1, 3),
    )


def _crossed_quads(tile: Tile) -> Faces:
    """Build two upright quads at right angles, for programs that have no billboards."""
    up = UP * np.float32(tile.sprite_height)
    rights = np.array([_EAST, _NORTH]) * np.float32(tile.sprite_width / 2)
    corners = [corner for right in rights for corner in (-right, right, right + up, -right + up)]
    uvs = np.array([(0, 0), (1, 0), (1, 1), (0, 1)] * 2, np.float32)
    normals = np.repeat([_SOUTH, _EAST], 4, axis=0)
    return Faces(np.array(corners) + np.float32(0), normals, uvs, quad_indices(2))


def instance_shape(shape: Faces, origins: Floats) -> Faces:
    """Return one copy of a shape at each of (n, 3) origins."""
    count, size = len(origins), len(shape.positions)
    firsts: Array = size * np.arange(count, dtype=np.uint32)[:, None, None]
    return Faces(
        (origins[:, None] + shape.positions).reshape(-1, 3).astype(np.float32),
        np.tile(shape.normals, (count, 1)),
        np.tile(shape.uvs, (count, 1)),
        (firsts + shape.indices).reshape(-1, 3),
    )


def rotate_shape(shape: Faces, yaw: float) -> Faces:
    """Rotate a shape that faces south, so that it faces `yaw` degrees clockwise from north."""
    sine, cosine = np.round([np.sin(np.radians(yaw)), np.cos(np.radians(yaw))], 6)
    turn = np.array([(-cosine, 0, -sine), (0, 1, 0), (sine, 0, -cosine)], np.float32)
    return shape._replace(positions=shape.positions @ turn + 0, normals=shape.normals @ turn + 0)


def sprite_kinds(level: Level) -> list[int]:
    """Return the indices of the sprite and exit tiles that occur in the level."""
    return np.flatnonzero(level.is_billboard & (level.cell_counts > 0)).tolist()


def shape_triangles(level: Level) -> int:
    """Return an upper bound on the triangles of the level's gates and painted sprites."""
    kinds, counts = sprite_kinds(level), patch_counts(level)
    sprites = sum(counts[each] * len(sprite_shape(level.tiles[each]).indices) for each in kinds)
    return int(20 * counts[level.is_gate].sum() + sprites)
