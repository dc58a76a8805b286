"""Gates, which are doors and secret walls: their shape, texture, motion and effect on light."""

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

DOOR_THICKNESS = 0.5  # world units; two lightmap samples, so that its sides are lit separately
DOOR_SECONDS = 0.7  # for a door to open
SECRET_SECONDS = 1.8  # for a secret to open
OPEN = 255  # the openness of a gate that is wide open; 0 is shut
_DOOR_TRAVEL = 0.94  # fraction of its width that a door slides; the rest stays visible
SLIDE_FRACTION = 0.55  # fraction of its opening time that a secret slides back, before it sinks
_HIDDEN_Y = -1e6  # world units; moves a gate that has sunk far out of sight


class Gates(NamedTuple):
    """A table of doors and secrets, (n,) each."""

    cols: Array
    rows: Array
    is_door: Mask
    spans_x: Mask  # it runs west to east
    texture_tiles: Bytes  # the tile whose texture it shows
    floor: Floats  # world y of its bottom
    top: Floats  # world y of its top
    has_top_face: Mask  # it has no ceiling, so its top face is visible
    variants: Array  # its position in its texture's mosaic of variants

    def take(self, which: Array) -> "Gates":
        """Select gates by index or by mask."""
        return take_rows(self, which)

    def by_shape(self) -> list[Array]:
        """Group the indices of gates that look identical, and so can share one mesh."""
        shape = (
            self.texture_tiles,
            self.is_door,
            self.spans_x & self.is_door,
            self.has_top_face,
            self.variants,
        )
        extent = self.top - self.floor, self.floor * ~self.is_door  # a secret's V depends on y
        return [which for _, which in group_by(distinct_rows(*shape, *extent)[1])]


def find_gates(sector_map: SectorMap, box: Box | None = None) -> Gates:
    """Find the doors and secrets in `box`, or else in the whole sector map."""
    level = sector_map.level
    cols, rows = level.find(level.is_gate, box or sector_map.box)
    if not len(cols):
        return Gates(cols, rows, cols > 0, cols > 0, cols, cols / 1, cols / 1, cols > 0, cols)
    is_door = level.settings.of_kind("door")[level.grid[rows, cols]]
    own, has_top_face = (
        sector_map.roofed().at(cols, rows),
        np.isinf(sector_map.at(cols, rows).ceiling),
    )
    # Under the sky a door has its usual height, and a secret that of its wall.
    beside = [sector_map.at(cols + x, rows + y) for x, y in COMPASS]
    wall_top = np.max([np.where(each.is_wall, each.floor, -np.inf) for each in beside], axis=0)
    usual = own.floor + door_heights(level)[level.grid[rows, cols]]
    in_the_open = np.where(is_door | (wall_top <= own.floor), usual, wall_top)
    top = np.where(np.isfinite(own.ceiling), own.ceiling, in_the_open).astype(np.float32)
    texture_tiles = gate_textures(level, cols, rows)
    cells = np.array([tile.art.cells if tile.art else 1 for tile in level.tiles])[texture_tiles]
    variants = cols % cells + cells * (rows % cells)
    return Gates(
        cols,
        rows,
        is_door,
        spans_x(level, cols, rows),
        texture_tiles,
        own.floor,
        top,
        has_top_face,
        variants,
    )


def gate_textures(level: Level, cols: Array, rows: Array) -> Bytes:
    """Return the tile whose texture each gate shows: its own, or else the nearest wall's."""
    has_art = np.array([tile.art is not None for tile in level.tiles])
    tiles = level.grid[rows, cols]
    untextured = np.flatnonzero(~has_art[tiles])
    tiles[untextured] = nearest_walls(level, cols[untextured], rows[untextured])
    return np.asarray(tiles)


def footprint(level: Level, col: int, row: int) -> tuple[float, float, float, float]:
    """Return left, top, right and bottom of a shut gate or other solid cell, in grid space."""
    if level.tile_at(col, row).kind != "door":
        return col, row, col + 1, row + 1
    inset = (1 - DOOR_THICKNESS / CELL) / 2
    if spans_x(level, np.array([col]), np.array([row]))[0]:
        return col, row + inset, col + 1, row + 1 - inset
    return col + inset, row, col + 1 - inset, row + 1


def door_axes(level: Level, box: Box) -> Bytes:
    """Return (H, W): 1 for a door that runs west to east, 2 for north to south, or else 0."""
    axes = np.zeros((box.height, box.width), np.uint8)
    cols, rows = true_cells(lookup(level.settings.of_kind("door"), crop(level.grid, box)))
    if len(cols):
        axes[rows, cols] = 2 - spans_x(level, cols + box.left, rows + box.top)
    return axes


def transmittance(level: Level, grid: Bytes, openness: Bytes) -> Bytes:
    """Return how much light each cell of `grid` lets through, from 0 to OPEN."""
    fixed = ~lookup(level.is_wall, grid) * np.uint8(OPEN)
    return np.where(lookup(level.is_gate, grid), openness, fixed)


def door_travel(level: Level, gates: Gates) -> Floats:
    """Return (n, 3): each door's world offset when open. With no wall to slide into, it sinks."""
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
    """Return (n, 3): each gate's world offset from its shut position.

    `openness` runs from 0 to 1. `pushes` is 1 + the index into COMPASS along which a secret slides
    before it sinks, or 0 if it has no room to slide.
    """
    slid = np.minimum(openness / SLIDE_FRACTION, 1) * CELL / 2
    sinking = np.maximum(openness - SLIDE_FRACTION, 0) / (1 - SLIDE_FRACTION)
    x, z = np.array([(0, 0), *COMPASS])[pushes].T * slid
    secrets = np.stack([x, sinking * sink_depths(gates), z], axis=1)
    doors = door_travel(level, gates) * (openness**2 * (3 - 2 * openness))[:, None]
    offsets = np.where(gates.is_door[:, None], doors, secrets)
    # A sunken gate might otherwise show in a pit beside it.
    offsets[(openness == 1) & (offsets[:, 1] < 0), 1] = _HIDDEN_Y
    return offsets


def sink_depths(gates: Gates) -> Floats:
    """Return the negative y offset that puts each gate just below its floor."""
    return np.asarray(gates.floor - gates.top - 0.01, float)
