"""Where the player's body fits when a square has several cells: its configuration space.

Obstacles are dilated by the body's radius on a lattice of half cells, which holds the middle of
every gap. A cell is then passable if the body fits at one of its four lattice points. Things act
on the body from a distance, so each gets a zone of cells.
"""

import math
from typing import NamedTuple

import numpy as np

from ...grid import Array, Box, Bytes, Mask, lookup, max_along, stamp, true_cells, upsample
from ..cache import cached_per_level
from ..doorways import doorways_in
from ..gates import shut_boxes
from ..level import Level
from ..patches import find_patches, patch_numbers
from ..rules import acts_underfoot
from ..things import painted_things
from .roles import affects_winning, is_blocker, is_danger, is_removable

_FILL_SPACING = 0.25  # cells between the points that stand for a shut gate


class Clearance(NamedTuple):
    """The cells and the moves between them that leave the body its radius. Heights play no part."""

    cells: Mask  # (H, W)
    across: Mask  # (H, W - 1): between a cell and the one to its east
    down: Mask  # (H - 1, W): between a cell and the one to its south
    corners: Mask  # (H - 1, W - 1): diagonally through a corner
    zones: Array  # (H, W): 1 + the patch of the thing or gate that acts here, or 0
    tiles: Bytes  # (H, W): the tile of that patch, or else that of the floor


def acting_tiles(level: Level) -> Bytes:
    """Return (H, W): the tile that acts on a player who stands in each cell."""
    return level.grid if level.square_cells == 1 else find_clearance(level).tiles


def acting_cells(level: Level, cols: Array, rows: Array) -> tuple[Array, Array]:
    """Return the anchor of what acts in each cell, or the cell itself if it is in no zone."""
    if level.square_cells == 1 or not len((patches := find_patches(level)).tiles):
        return cols, rows
    zones = find_clearance(level).zones[rows, cols]
    cols, rows = np.where(zones > 0, np.array(patches.anchors)[:, zones - 1], [cols, rows])
    return cols, rows


def arrival_cell(level: Level, passable: Mask, col: float, row: float) -> tuple[int, int]:
    """Return a point's cell or, if the body does not fit there, the one that it is pushed to."""
    col, row = int(col), int(row)
    box = Box.around(col, row, level.square_cells // 2).clipped(level.box)
    cols, rows = true_cells(passable[box.slices])
    cols, rows = cols + box.left, rows + box.top
    if not len(cols):
        return col, row
    tiles = acting_tiles(level)[rows, cols]
    is_barred = (level.is_gate | is_removable(level))[tiles] & (tiles != level.grid[row, col])
    nearest = np.lexsort([np.hypot(cols - col, rows - row), is_barred])[0]
    return int(cols[nearest]), int(rows[nearest])


@cached_per_level
def find_clearance(level: Level) -> Clearance:
    """Erode a level's open cells by the body, and mark the zones of its things and gates."""
    body, is_hole = level.body, level.settings.of_kind("hole")
    is_solid = ~level.is_passable & ~level.is_billboard & ~is_hole
    fits = ~_within(lookup(is_solid, level.grid), body.radius, outside=True)
    blockers = painted_things(level, is_blocker(level) & ~is_removable(level), level.box)
    middles = blockers["col"] + 1j * blockers["row"]
    fits[_lattice_discs(fits, middles, body.radius + body.sprite_radius)[:2]] = False

    (north_west, north_east), (south_west, south_east) = (
        (fits[down::2, ::2], fits[down::2, 1::2]) for down in (0, 1)
    )
    zones = _zones(level, fits)
    own = np.where(
        level.is_billboard | level.is_gate, level.settings.index("floor"), range(len(is_solid))
    )
    in_zones = np.append(0, find_patches(level).tiles).astype(np.uint8)[zones]
    cells = _any_in_cell(fits)
    if level.cell_counts[is_hole].any():  # the body may overhang one, but not stand in it
        cells &= ~lookup(is_hole, level.grid)
    return Clearance(
        cells,
        (north_east | south_east)[:, :-1] & (north_west | south_west)[:, 1:],
        (south_west | south_east)[:-1] & (north_west | north_east)[1:],
        (south_east[:-1, :-1] & north_west[1:, 1:]) | (south_west[:-1, 1:] & north_east[1:, :-1]),
        zones,
        np.where(zones > 0, in_zones, lookup(own.astype(np.uint8), level.grid)),
    )


def _zones(level: Level, fits: Mask) -> Array:
    """Return `Clearance.zones`, given the (2H, 2W) lattice points at which the body fits."""
    patches, side, body = find_patches(level), level.square_cells, level.body
    zones = np.zeros(level.grid.shape, np.int32)

    def mark(tiles: Mask, radius: float, is_round: bool) -> None:
        numbers = np.flatnonzero(tiles[patches.tiles])
        rows, cols, owners = stamp(zones, patches.middles[numbers], radius, is_round)
        zones[rows, cols] = 1 + numbers[owners]

    def bar(points: Array, numbers: Array, radius: float) -> None:
        """Mark the cells in which the body fits nowhere but within `radius` of the points."""
        rows, cols, near = _lattice_discs(fits, points, radius)
        is_clear = fits.copy()
        is_clear[rows, cols] = False
        is_barred = ~_any_in_cell(is_clear)[rows // 2, cols // 2]
        zones[rows[is_barred] // 2, cols[is_barred] // 2] = numbers[near[is_barred]]

    is_touched = affects_winning(level) & level.settings.of_kind("sprite") & ~is_danger(level)
    mark(level.settings.of_kind("exit"), side / 2, is_round=False)
    mark(is_touched & (level.is_passable | level.chases), side / 2, is_round=False)
    is_gate = level.is_gate & affects_winning(level)
    if len((gates := shut_boxes(level, doorways_in(level, is_gate, level.box))).cols):
        points, owners = gates.fill(_FILL_SPACING)
        numbers = 1 + patch_numbers(level, gates.cols, gates.rows)[0][owners]
        bar(points, numbers, body.radius + _FILL_SPACING / 2)
        rows, cols, near = stamp(zones, points, 0.5, is_round=False)
        zones[rows, cols] = numbers[near]
    if len(removable := np.flatnonzero(is_removable(level)[patches.tiles])):
        bar(patches.middles[removable], 1 + removable, body.radius + body.sprite_radius)
    mark(is_danger(level) & level.is_billboard, body.touch, is_round=True)
    # A floor that acts does so in any zone but one that bars the way.
    bars = np.append(False, (is_gate | is_removable(level))[patches.tiles])
    if level.cell_counts[acts := acts_underfoot(level) & affects_winning(level)].any():
        zones *= ~lookup(acts, level.grid) | bars[zones]
    return zones * ~lookup(is_danger(level) & ~level.is_billboard, level.grid)


def _within(cells: Mask, radius: float, outside: bool = False) -> Mask:
    """Return (2H, 2W): the lattice points within `radius` cells of a true cell.

    The point (2 × row, 2 × col) is a cell's top left corner. `outside` is the value of all cells
    beyond the level.
    """
    points = upsample(np.pad(cells, 1, constant_values=outside), 2)
    points[1:] |= points[:-1]  # a cell includes its bottom and right sides
    points[:, 1:] |= points[:, :-1]
    # A disc is the union of the rectangles that fit in it.
    near, steps = np.zeros_like(points), 2 * radius
    for down in range(int(steps) + 1):
        near |= max_along(max_along(points, int(math.sqrt(steps**2 - down**2)), 1), down, 0)
    return np.asarray(near[2:-2, 2:-2])


def _lattice_discs(lattice: Mask, middles: Array, radius: float) -> tuple[Array, Array, Array]:
    """Return `stamp` for the lattice points within `radius` cells of points in grid space."""
    return stamp(lattice, 2 * middles + (0.5 + 0.5j), 2 * radius)


def _any_in_cell(points: Mask) -> Mask:
    """Return (H, W): whether any of each cell's four lattice points is true."""
    return np.asarray(points[::2, ::2] | points[::2, 1::2] | points[1::2, ::2] | points[1::2, 1::2])
