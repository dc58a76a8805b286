"""Small models: doors, secrets, chests, and crossed quads that stand in for billboards."""

from itertools import pairwise

import numpy as np

from ..grid import COMPASS, Array, Floats, read_cells
from ..level import CELL, Level
from ..level.gates import DOOR_THICKNESS, Gates
from ..level.tiles import CHEST_WIDTH, Tile
from .buffers import UP, Faces, MaterialId, quad_indices
from .variants import apply_variants

_NORTH, _EAST, _SOUTH, _WEST = _HEADINGS = np.array([(x, 0, z) for x, z in COMPASS], np.float32)
_TOP_CORNERS = (-1, 1), (1, 1), (1, -1), (-1, -1)  # x and z, counter-clockwise from above
_CHEST_PROFILE = (0.5, 0), (0.5, 0.72), (0.4, 0.9), (0.24, 1)  # z and y of its front, at height 1
_DOOR_EDGE = 0.125  # fraction of a door's texture that its narrow sides show


def gate_shape(level: Level, gates: Gates) -> Faces:
    """Build the one model that a group from `Gates.by_shape` shares, standing on the origin."""
    shape = _gate_box(gates)
    x, z = level.to_world(gates.cols[0] + 0.5, gates.rows[0] + 0.5)
    placed = shape._replace(positions=shape.positions + np.array([x, gates.floor[0], z]))
    return shape._replace(
        uvs=apply_variants(level, MaterialId(int(gates.texture_tiles[0])), placed).uvs
    )


def _gate_box(gates: Gates) -> Faces:
    """Build the box of the first gate, with UVs that take no account of texture variants."""
    has_top_face, first_v = gates.has_top_face[0], float(gates.floor[0]) / CELL
    is_door, size_y = gates.is_door[0], float(gates.top[0] - gates.floor[0])
    half = np.array([CELL / 2, 0, CELL / 2], np.float32)
    if is_door:
        half[2 if gates.spans_x[0] else 0] = DOOR_THICKNESS / 2
    top = UP * np.float32(size_y)
    if is_door and has_top_face:
        top *= 0.99  # or it would z-fight with the top of the wall that it slides into
    corners, uvs, normals = [], [], list(_HEADINGS)
    for side, normal in enumerate(_HEADINGS):
        middle, right = normal * half, _HEADINGS[side - 1] * half
        corners += [middle - right, middle + right, middle + right + top, middle - right + top]
        u = 1.0 if np.abs(right).max() == CELL / 2 else _DOOR_EDGE
        low, high = (0, 1.0) if is_door else (first_v, first_v + size_y / CELL)
        uvs += [(0, low), (u, low), (u, high), (0, high)]
    if not is_door or has_top_face:
        corners += [top + half * (x, 0, z) for x, z in _TOP_CORNERS]
        u, v = (np.where(half[::2] < CELL / 2, _DOOR_EDGE, 1)).tolist()
        uvs += [(0, 0), (u, 0), (u, v), (0, v)]
        normals.append(UP)
    return Faces(
        np.array(corners, np.float32),
        np.repeat(normals, 4, axis=0),
        np.array(uvs, np.float32),
        quad_indices(len(normals)),
    )


def sprite_shape(tile: Tile) -> Faces:
    """Build a sprite's model, a chest or two crossed quads, on the origin and facing south."""
    return _chest(tile) if tile.shape == "chest" else _crossed_quads(tile)


def painted_yaws(level: Level, cols: Array, rows: Array) -> Array:
    """Return the yaw of painted sprites, in degrees: chests back onto a wall, others face south."""
    is_solid = np.array([tile.shape != "billboard" for tile in level.tiles])[level.grid[rows, cols]]
    is_open = np.array(
        [level.is_free[read_cells(level.grid, cols + x, rows + y)] for x, y in COMPASS]
    )
    scores = is_open * (2 + ~np.roll(is_open, 2, axis=0)) + np.array([[0], [0], [0.5], [0]])
    return np.where(is_solid, 90.0 * scores.argmax(axis=0), 180.0)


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
    kinds = sprite_kinds(level)
    sprites = sum(
        level.cell_counts[each] * len(sprite_shape(level.tiles[each]).indices) for each in kinds
    )
    return int(10 * level.cell_counts[level.is_gate].sum() + sprites)
