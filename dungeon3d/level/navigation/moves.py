"""The moves between cells that walls, heights and blocking sprites allow."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...grid import COMPASS, Array, Box, Mask, any_around_corners, lookup, read_cells, true_cells
from ..edges import find_edges, is_barrier
from ..heights.sectors import is_step_passable
from ..level import Level
from ..sector_map import SectorMap, build_sector_map
from ..things import thing_squares
from .clearance import find_clearance
from .roles import is_danger, is_removable, is_teleporter
from .storey_steps import storey_steps
from .unfolding import folded, unfold

_BLOCK = 512  # cells a side that are looked at together, to spare memory
_EPSILON = 1e-3


class Moves(NamedTuple):
    """A directed graph over the cells of a level."""

    cells: Mask  # (H, W): can be entered, with the right key or at the cost of being hurt
    sides: Mask  # (4, H, W): the heights allow a step in each COMPASS direction
    corners: Mask  # (H - 1, W - 1): two round sprites leave a diagonal gap at this corner
    flanks: Mask | None = None  # (H, W): if given, a diagonal move passes between two of these

    def links(self) -> Array:
        """Return (4, n): the column and row from which each move goes, and those to which."""
        found = []
        for side, (x, y) in enumerate(COMPASS):
            cols, rows = true_cells(self.cells & self.sides[side])
            found.append([cols, rows, cols + x, rows + y])
        cols, rows = true_cells(self.corners)
        for x, y in np.ndindex(2, 2):
            move = np.array([cols + x, rows + y, cols + 1 - x, rows + 1 - y])
            if self.flanks is not None:
                move = move[:, self.flanks[move[1], move[2]] & self.flanks[move[3], move[0]]]
            found.append(list(move))
        links: Array = np.concatenate(found, axis=1)
        return links[:, read_cells(self.cells, *links[:2]) & read_cells(self.cells, *links[2:])]


def find_moves(level: Level) -> Moves:
    """Return the moves that the player's body can make."""
    cells, sides, corners, flanks = point_moves(level)
    sides = with_railings(level, sides, is_removable(level))
    if level.square_cells == 1:  # the body fits every cell
        return Moves(cells, sides, corners, flanks)
    room, most = find_clearance(level), level.square_cells // 2
    cells = room.cells
    if level.has_heights:
        is_open, steps = sides.copy(), storey_steps(level)
        is_open[steps.sides, steps.rows, steps.cols] = True
        cells = cells & ~_is_in_trench(is_open, most)
    # No diagonal move may skip a lock, a blocker, or a floor that hurts or teleports.
    bars = level.is_gate | is_removable(level) | is_teleporter(level)
    is_barred = lookup(bars | (is_danger(level) & ~level.is_billboard), room.tiles)
    corners = room.corners & open_corners(*two_way_sides(sides)) & ~any_around_corners(is_barred)
    sides = sides.copy()
    limit_sides(sides, room.across, room.down)
    return Moves(cells, sides, corners)


def point_moves(level: Level) -> Moves:
    """Return the moves of a point: across sides, and between diagonal pairs of sprites.

    A teleporter acts only under the player's middle, so a corner between two can be cut as well.
    """
    is_passable = level.is_passable | level.chases
    is_sprite = level.is_billboard & (~is_passable | is_danger(level))
    is_round = lookup(is_sprite | is_teleporter(level), level.grid)
    corners = (is_round[:-1, :-1] & is_round[1:, 1:]) | (is_round[:-1, 1:] & is_round[1:, :-1])
    sides = np.broadcast_to(True, (4, level.height, level.width))
    if not level.is_flat:
        sides = _in_all_storeys(level, crossings)
        corners &= open_corners(*two_way_sides(sides))
    return Moves(lookup(is_passable | is_removable(level), level.grid), sides, corners, is_round)


def limit_sides(sides: Mask, across: Mask, down: Mask) -> None:
    """Keep, in place, only those (4, H, W) sides that are true in masks like `two_way_sides`."""
    north, east, south, west = sides
    east[:, :-1] &= across
    west[:, 1:] &= across
    south[:-1] &= down
    north[1:] &= down


def two_way_sides(sides: Mask) -> tuple[Mask, Mask]:
    """Return the sides that can be crossed both ways: east, (H, W - 1), and south, (H - 1, W)."""
    north, east, south, west = sides
    return east[:, :-1] & west[:, 1:], south[:-1] & north[1:]


def open_corners(across: Mask, down: Mask) -> Mask:
    """Return (H - 1, W - 1): the corners whose four sides are true in masks of `two_way_sides`."""
    return np.asarray(across[:-1] & across[1:] & down[:, :-1] & down[:, 1:])


def crossings(level: Level, box: Box) -> Mask:
    """Return (4, H, W): whether the heights let a body leave each cell by each COMPASS side.

    Beside stairs only one end of a side may be level. The body's centre must cross there, a radius
    away from a wall at that end, and from any treads ahead that are too high to step onto.
    """
    sector_map = build_sector_map(level, box.grown(1), square=True)
    barred, moments = _barred_lengths(sector_map)
    is_crossable = barred[:, 2:-2, 2:-2] < 1 - _EPSILON
    sides, rows, cols = np.nonzero(is_crossable & (barred[:, 2:-2, 2:-2] > 0))
    rows, cols = rows + 2, cols + 2
    free_end = (sides + np.where(moments[sides, rows, cols] < 0, 1, -1)) % 4
    x, y = np.array(COMPASS)[sides].T
    is_cramped = np.maximum(barred[free_end, rows, cols], barred[free_end, rows + y, cols + x]) == 1
    is_onto_stairs = level.settings.of_kind("stairs")[
        read_cells(level.grid, cols + x + box.left - 2, rows + y + box.top - 2)
    ]
    radius, free = min(level.body.radius, 0.25), 1 - barred[sides, rows, cols]
    fits = free > radius * (1 * is_cramped + is_onto_stairs) - _EPSILON
    # In a gap narrower than itself, the body must be high enough before it meets the barrier.
    if len(tight := np.flatnonzero(fits & is_cramped & (free < 2 * radius - _EPSILON))):
        ahead, aside = (np.array(COMPASS)[each[tight]].T for each in (sides, free_end))
        gaps = np.array([cols, rows])[:, tight] - 0.5 + ahead / 2 + aside * (0.5 - radius)
        back = np.sqrt(radius**2 - (free[tight] - radius) ** 2)
        here, there = (sector_map.footing(*gaps + ahead * each) for each in (-back, _EPSILON))
        fits[tight] = is_step_passable(level, here, there)
    is_crossable[sides, rows - 2, cols - 2] = fits
    return is_crossable


def whole_sides(level: Level) -> Mask:
    """Return (4, H, W): the sides of cells that have no barrier anywhere along them."""

    def is_whole(storey: Level, box: Box) -> Mask:
        barred, _ = _barred_lengths(build_sector_map(storey, box.grown(1), square=True))
        return np.asarray(barred[:, 2:-2, 2:-2] == 0)

    return _in_all_storeys(level, is_whole)


def with_railings(level: Level, sides: Mask, tiles: Mask) -> Mask:
    """Return (4, H, W) sides, without the drops into the squares of some blocking sprites."""
    if not level.has_heights or not level.cell_counts[tiles].any():
        return sides
    found, cells = sides.copy(), thing_squares(level, tiles, level.box) > 0
    for side, (x, y) in enumerate(COMPASS):
        found[side] &= ~np.roll(cells & ~sides[side - 2], (-y, -x), (0, 1))
    return found


def _in_all_storeys(level: Level, sides_in: Callable[[Level, Box], Mask]) -> Mask:
    """Return (4, H, W) for a level that may be unfolded, given them for a box of one storey."""
    storeys = [level] if folded(level) is level else folded(level).all_storeys
    sides = np.empty((len(storeys), 4, *storeys[0].grid.shape), bool)
    for box in storeys[0].box.split(_BLOCK):
        sides[:, :, *box.slices] = [sides_in(each, box) for each in storeys]
    return unfold(level, list(sides))


def _is_in_trench(sides: Mask, most: int) -> Mask:
    """Return (H, W): the cells between two facing barriers that are at most `most` cells apart."""
    north, east, south, west = ~sides
    found = np.zeros(sides.shape[1:], bool)
    for out, first, last in (found, north, south), (found.T, west.T, east.T):
        for width in range(1, min(most, len(out)) + 1):
            count = len(out) - width + 1
            is_trench = first[:count] & last[width - 1 :]
            for step in range(width):
                out[step : step + count] |= is_trench
    return found


def _barred_lengths(sector_map: SectorMap) -> tuple[Array, Array]:
    """Return how much of each side of each cell is a barrier, and towards which end that lies.

    Both are (4, H + 2, W + 2), for the map's box and its padding. The second is positive if the
    barrier lies more to the right, as seen from within the cell.
    """
    found = find_edges(sector_map, split_every=1)
    found = found.take(is_barrier(sector_map, found))
    (x, y), (cells, sides) = (found.ends - found.starts).T, found.cell_sides()
    off_centre = (found.starts + found.ends) / 2 - cells - 0.5
    index = sides, cells[:, 1] + 1, cells[:, 0] + 1
    lengths, moments = np.zeros((2, 4, *sector_map.padded.shape), np.float32)
    np.add.at(lengths, index, np.abs(x + y).astype(np.float32))
    np.add.at(moments, index, (off_centre[:, 0] * x + off_centre[:, 1] * y).astype(np.float32))
    return lengths, moments
