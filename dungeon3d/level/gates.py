"""Doors and secrets: how they stand, what they wear, how they move and what they let through."""

from typing import NamedTuple

import numpy as np

from ..grid import (
    COMPASS,
    Array,
    Box,
    Bytes,
    Floats,
    Mask,
    crop,
    lookup,
    read_cells,
    take_rows,
    true_cells,
)
from ..grid.grouping import distinct_rows, group_by
from .doorways import door_heights, nearest_walls, spans_x
from .level import CELL, Level
from .sector_map import SectorMap

DOOR_THICKNESS = 0.5  # two samples of the light map, which keeps the light of its sides apart
DOOR_SECONDS = 0.7  # to open
SECRET_SECONDS = 1.8
OPEN = 255  # the openness of a gate that is wide open; 0 is shut
_DOOR_TRAVEL = 0.94  # of its width; the rest still shows in the wall
SLIDE_SHARE = 0.55  # of a secret's opening is spent sliding back, the rest sinking
_GONE = -1e6


class Gates(NamedTuple):
    """(n,) each."""

    cols: Array
    rows: Array
    is_door: Mask
    spans_x: Mask  # it runs west to east
    skins: Bytes  # the tile whose art it wears
    floor: Floats  # the y of its foot,
    top: Floats  # and of its head
    has_lid: Mask  # its head can be seen
    phases: Array  # where a secret lies in its wall's mosaic of variants

    def take(self, which: Array) -> "Gates":
        return take_rows(self, which)

    def by_shape(self) -> list[Array]:
        """The indices of each set of gates that one mesh can stand for."""
        shape = self.skins, self.is_door, self.spans_x & self.is_door, self.has_lid, self.phases
        extent = self.top - self.floor, self.floor * ~self.is_door  # a secret's art follows y
        return [which for _, which in group_by(distinct_rows(*shape, *extent)[1])]


def find_gates(sector_map: SectorMap, box: Box | None = None) -> Gates:
    """Those in `box`, or else in the whole terrain."""
    level = sector_map.level
    cols, rows = level.find(level.is_gate, box or sector_map.box)
    if not len(cols):
        return Gates(cols, rows, cols > 0, cols > 0, cols, cols / 1, cols / 1, cols > 0, cols)
    is_door = level.settings.of_kind("door")[level.grid[rows, cols]]
    own, has_lid = sector_map.roofed().at(cols, rows), np.isinf(sector_map.at(cols, rows).ceiling)
    # Under the sky a door has its usual height, and a secret that of its wall.
    beside = [sector_map.at(cols + x, rows + y) for x, y in COMPASS]
    wall_top = np.max([np.where(each.is_wall, each.floor, -np.inf) for each in beside], axis=0)
    usual = own.floor + door_heights(level)[level.grid[rows, cols]]
    in_the_open = np.where(is_door | (wall_top <= own.floor), usual, wall_top)
    top = np.where(np.isfinite(own.ceiling), own.ceiling, in_the_open).astype(np.float32)
    worn = gate_textures(level, cols, rows)
    cells = np.array([tile.art.cells if tile.art else 1 for tile in level.tiles])[worn]
    phases = cols % cells + cells * (rows % cells)
    return Gates(
        cols, rows, is_door, spans_x(level, cols, rows), worn, own.floor, top, has_lid, phases
    )


def gate_textures(level: Level, cols: Array, rows: Array) -> Bytes:
    """The tile whose art each gate wears. One without art borrows the nearest wall's."""
    has_art = np.array([tile.art is not None for tile in level.tiles])
    worn = level.grid[rows, cols]
    bare = np.flatnonzero(~has_art[worn])
    worn[bare] = nearest_walls(level, cols[bare], rows[bare])
    return np.asarray(worn)


def footprint(level: Level, col: int, row: int) -> tuple[float, float, float, float]:
    """Left, top, right and bottom of a shut gate or any other solid cell, in grid space."""
    if level.tile_at(col, row).kind != "door":
        return col, row, col + 1, row + 1
    inset = (1 - DOOR_THICKNESS / CELL) / 2
    if spans_x(level, np.array([col]), np.array([row]))[0]:
        return col, row + inset, col + 1, row + 1 - inset
    return col + inset, row, col + 1 - inset, row + 1


def door_axes(level: Level, box: Box) -> Bytes:
    """For each cell: 0 if it is no door, 1 if it runs west to east, 2 if north to south."""
    axes = np.zeros((box.height, box.width), np.uint8)
    cols, rows = true_cells(lookup(level.settings.of_kind("door"), crop(level.grid, box)))
    if len(cols):
        axes[rows, cols] = 2 - spans_x(level, cols + box.left, rows + box.top)
    return axes


def transmittance(level: Level, grid: Bytes, openness: Bytes) -> Bytes:
    """How much light each cell of `grid` lets through, from 0 to OPEN."""
    fixed = ~lookup(level.is_wall, grid) * np.uint8(OPEN)
    return np.where(lookup(level.is_gate, grid), openness, fixed)


def door_travel(level: Level, gates: Gates) -> Floats:
    """(n, 3): how far each door moves to open. With no wall to slide into, it sinks."""
    along = np.stack([gates.spans_x, ~gates.spans_x]).astype(np.intp)
    before, after = (
        level.is_wall[
            read_cells(level.grid, gates.cols + side * along[0], gates.rows + side * along[1])
        ]
        for side in (-1, 1)
    )
    x, z = along * np.where(before, -1, after) * CELL * _DOOR_TRAVEL
    return np.stack([x, ~(before | after) * sink_depths(gates), z], axis=1)


def gate_offsets(level: Level, gates: Gates, openness: Floats, pushes: Bytes) -> Floats:
    """(n, 3): where each gate is, from its place when shut.

    `openness` runs from 0 to 1. `pushes` is 1 + the compass step along which a secret slides
    before it sinks, or 0 if it has no room to.
    """
    slid = np.minimum(openness / SLIDE_SHARE, 1) * CELL / 2
    sinking = np.maximum(openness - SLIDE_SHARE, 0) / (1 - SLIDE_SHARE)
    x, z = np.array([(0, 0), *COMPASS])[pushes].T * slid
    secrets = np.stack([x, sinking * sink_depths(gates), z], axis=1)
    doors = door_travel(level, gates) * (openness**2 * (3 - 2 * openness))[:, None]
    offsets = np.where(gates.is_door[:, None], doors, secrets)
    offsets[(openness == 1) & (offsets[:, 1] < 0), 1] = _GONE  # or it might show in a pit beside it
    return offsets


def sink_depths(gates: Gates) -> Floats:
    """How far up each gate moves to be out of sight, which is negative."""
    return np.asarray(gates.floor - gates.top - 0.01, float)
