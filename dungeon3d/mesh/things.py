"""Shapes of what stands in a level: doors, secrets, and sprites for programs without billboards."""

from typing import NamedTuple

import numpy as np

from ..grids import COMPASS, Array, Box, pick
from ..level import CELL, Level
from ..tiles import Tile
from .data import EAST, NORMALS, NORTH, SOUTH, UP, WEST, Faces, quad_indices

DOOR_THICKNESS = 0.5  # two samples of the light map, which keeps the light of its sides apart
_DOOR_TRAVEL = 0.94  # of its width; the rest still shows in the wall
_DOOR_EDGE = 0.125  # of its texture, shown on its narrow sides
_SLIDE_SHARE = 0.55  # of a secret's opening is spent sliding back, the rest sinking


class Gates(NamedTuple):
    """Doors and secrets."""

    cols: Array
    rows: Array
    is_door: Array
    spans_x: Array
    looks: Array  # the tile whose art it wears

    def take(self, which: Array) -> "Gates":
        return Gates(*(column[which] for column in self))


def find_gates(level: Level, box: Box | None = None) -> Gates:
    cols, rows = level.find(level.is_gate, box)
    if not len(cols):
        return Gates(cols, rows, cols > 0, cols > 0, cols)
    is_door = level.settings.of_kind("door")[level.grid[rows, cols]]
    return Gates(cols, rows, is_door, level.spans_x(cols, rows), level.looks(cols, rows))


def cell_centres(level: Level, cols: Array, rows: Array) -> Array:
    """(n, 3) world positions on the floor."""
    x, z = level.to_world(cols + 0.5, rows + 0.5)
    return np.stack([x, np.zeros_like(x), z], axis=1).astype(np.float32)


def gate_shape(level: Level, is_door: bool, spans_x: bool) -> Faces:
    """A door or a secret, standing on the origin."""
    height = level.settings.wall_height
    half = np.array([CELL / 2, 0, CELL / 2], np.float32)
    if is_door:
        half[2 if spans_x else 0] = DOOR_THICKNESS / 2
    top = np.array([0, height, 0], np.float32)
    if is_door and not level.settings.ceiling:
        top *= 0.99  # or it would flicker through the top of the wall that it slides into
    corners, uvs = [], []
    for facing in NORTH, EAST, SOUTH, WEST:
        middle, right = NORMALS[facing] * half, NORMALS[(facing - 1) % 4] * half
        corners += [middle - right, middle + right, middle + right + top, middle - right + top]
        u = 1.0 if np.abs(right).max() == CELL / 2 else _DOOR_EDGE
        v = 1.0 if is_door else height / CELL
        uvs += [(0, 0), (u, 0), (u, v), (0, v)]
    facings = [NORTH, EAST, SOUTH, WEST]
    if not is_door or not level.settings.ceiling:
        corners += [top + half * (x, 0, z) for x, z in ((-1, 1), (1, 1), (1, -1), (-1, -1))]
        u, v = (np.where(half[::2] < CELL / 2, _DOOR_EDGE, 1)).tolist()
        uvs += [(0, 0), (u, 0), (u, v), (0, v)]
        facings.append(UP)
    return Faces(
        np.array(corners, np.float32),
        np.array(uvs, np.float32),
        np.repeat(facings, 4).astype(np.uint8),
        quad_indices(len(facings)),
    )


def door_travel(level: Level, gates: Gates) -> Array:
    """(n, 3): how far each door moves to open. With no wall to slide into, it sinks."""
    along = np.stack([gates.spans_x, ~gates.spans_x]).astype(np.intp)
    before, after = (
        level.is_wall[pick(level.grid, gates.cols + side * along[0], gates.rows + side * along[1])]
        for side in (-1, 1)
    )
    x, z = along * np.where(before, -1, after) * CELL * _DOOR_TRAVEL
    return np.stack([x, ~(before | after) * -(level.settings.wall_height + 0.01), z], axis=1)


def gate_offsets(level: Level, gates: Gates, openness: Array, pushes: Array) -> Array:
    """(n, 3): where each gate is, from its place when shut.

    `openness` runs from 0 to 1. `pushes` is 1 + the compass step along which a secret slides
    before it sinks, or 0 if it has no room to.
    """
    slid = np.minimum(openness / _SLIDE_SHARE, 1) * CELL / 2
    sunk = np.maximum(openness - _SLIDE_SHARE, 0) / (1 - _SLIDE_SHARE)
    x, z = np.array([(0, 0), *COMPASS])[pushes].T * slid
    secrets = np.stack([x, -sunk * (level.settings.wall_height + 0.01), z], axis=1)
    doors = door_travel(level, gates) * (openness**2 * (3 - 2 * openness))[:, None]
    return np.where(gates.is_door[:, None], doors, secrets)


def crossed_quads(tile: Tile) -> Faces:
    """A sprite as two upright quads that cross, standing on the origin."""
    up = np.array([0, tile.height, 0], np.float32)
    rights = NORMALS[[EAST, NORTH]] * np.float32(tile.width / 2)
    corners = [corner for right in rights for corner in (-right, right, right + up, -right + up)]
    uvs = np.array([(0, 0), (1, 0), (1, 1), (0, 1)] * 2, np.float32)
    facings = np.repeat([SOUTH, EAST], 4).astype(np.uint8)
    return Faces(np.array(corners) + np.float32(0), uvs, facings, quad_indices(2))


def repeated(shape: Faces, origins: Array) -> Faces:
    """One copy of a shape at each of (n, 3) origins."""
    count, size = len(origins), len(shape.positions)
    firsts = size * np.arange(count, dtype=np.uint32)[:, None, None]
    return Faces(
        (origins[:, None] + shape.positions).reshape(-1, 3).astype(np.float32),
        np.tile(shape.uvs, (count, 1)),
        np.tile(shape.facings, count),
        (firsts + shape.indices).reshape(-1, 3),
    )


def alike(gates: Gates) -> list[tuple[int, bool, bool, Array]]:
    """The gates that share a look and a shape: look, is_door, spans_x, and their indices."""
    keys = 4 * gates.looks.astype(np.int32) + 2 * gates.is_door + (gates.spans_x & gates.is_door)
    return [
        (key // 4, bool(key & 2), bool(key & 1), np.flatnonzero(keys == key))
        for key in np.unique(keys).tolist()
    ]


def sprite_kinds(level: Level) -> list[int]:
    """The billboard tiles that occur in the level."""
    return np.flatnonzero(level.is_billboard & (level.census > 0)).tolist()


def thing_triangles(level: Level) -> int:
    """At most this many triangles are in the level's gates and crossed quads."""
    return int(10 * level.census[level.is_gate].sum() + 4 * level.census[level.is_billboard].sum())
