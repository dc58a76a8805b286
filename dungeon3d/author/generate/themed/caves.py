"""Caves with shelves, chasms, lakes and holes in the roof."""

import numpy as np

from ....grid import Array, Bytes, Mask, adjacent_to, first_true_cell, max_filter, neighbours
from ....grid.regions import find_regions
from ..caves import hollows
from ..kit import (
    FLOOR,
    GRASS,
    LEDGE,
    MONSTER,
    PIT,
    STAIRS,
    TREASURE,
    WALL,
    WATER,
    Random,
    light_from_niches,
    one_per_block,
    patches,
    walled,
)
from .finish import finished
from .prefabs import NO_ROLE, Plots, covered, island_roles, stamp


def caves(width: int, height: int, rng: Random) -> Array:
    hollow, tunnel = hollows(width, height, rng)
    plots = Plots.of(width, height, rng)
    roles = island_roles(plots, 0, rng)
    islands = np.zeros((height, width), np.uint8)
    reach = stamp(islands, "islands", plots, roles, np.zeros_like(roles), rng)

    # The ways that the level is won by stay level, so nothing below can cut them.
    ways = np.pad(tunnel, 1)
    for col, row in plots.hubs[:, roles != NO_ROLE].T:
        _dig_to_tunnel(*((ways, col, row) if width >= height else (ways.T, row, col)))
    cells = walled(hollow | ways[1:-1, 1:-1])
    cells[islands > 0] = FLOOR
    is_wild = ~covered(plots, reach, 1)
    _terrace(cells, is_wild & ~ways, rng)
    _fill_the_unreached(cells, ways)
    _furnish(cells, is_wild, rng)
    return finished(np.where(islands > 0, islands, cells), rng)


def _dig_to_tunnel(ways: Mask, col: int, row: int) -> None:
    rows = np.flatnonzero(ways[:, col])
    first, last = sorted((row, rows[np.abs(rows - row).argmax()]))
    ways[first : last + 1, col - 1 : col + 1] = True


def _terrace(cells: Bytes, allowed: Mask, rng: Random) -> None:
    """Ledges and pits, with a stair here and there along their edges."""
    height, width = cells.shape
    land, allowed = patches(width, height, 6, rng), allowed & (cells == FLOOR)
    is_ledge = allowed & (land > 0.64)
    cells[is_ledge] = LEDGE
    cells[allowed & (land < 0.3) & ~max_filter(max_filter(is_ledge))] = PIT

    north, east, south, west = neighbours(cells)
    suits = np.zeros(north.shape, bool)
    for ends, (left, right) in ((north, south), (east, west)), ((east, west), (north, south)):
        climbs = (ends[0] == FLOOR) != (ends[1] == FLOOR)
        is_even = (left == right) | (left == WALL) | (right == WALL)
        suits |= climbs & is_even & (ends[0] != WALL) & (ends[1] != WALL)
    suits[::2, ::2] = suits[1::2, 1::2] = False  # so that no two touch
    cells[one_per_block(np.pad(suits, 1) & allowed, 6, rng)] = STAIRS


def _fill_the_unreached(cells: Bytes, ways: Mask) -> None:
    """Keeps what can be walked to from `ways`, and back."""
    is_open, is_stairs = cells != WALL, cells == STAIRS
    sides = []
    for lines, stairs in (cells, is_stairs), (cells.T, is_stairs.T):
        before, after = lines[:, :-2], lines[:, 2:]
        runs_along = stairs[:, 1:-1] & (before != after) & (before != WALL) & (after != WALL)
        runs_along = np.pad(runs_along, ((0, 0), (1, 1)))
        sides.append((lines[:, :-1] == lines[:, 1:]) | runs_along[:, :-1] | runs_along[:, 1:])
    regions = find_regions(is_open, sides=(sides[0], sides[1].T))
    kept = regions.label_at(*np.array([first_true_cell(ways)]).T)
    is_open[is_open] = np.repeat(regions.run_labels == kept, regions.run_lengths)
    cells[~is_open] = WALL


def _furnish(cells: Bytes, is_wild: Mask, rng: Random) -> None:
    height, width = cells.shape
    is_wild = is_wild & ~adjacent_to(cells == STAIRS)
    # A thing stands on the floor that is beside it, which must be the one that it replaces.
    inner, around = cells[1:-1, 1:-1], neighbours(cells)
    alike, walls = (sum((side == each).view(np.uint8) for side in around) for each in (inner, WALL))
    is_settled = np.pad((alike + walls == 4) & (inner != WALL), 1) & is_wild
    in_nook = np.pad(np.asarray(walls) >= 2, 1)

    is_low = is_wild & (cells == FLOOR)
    damp = patches(width, height, 6, rng)
    cells[is_low & (damp > 0.66) & ~max_filter(cells == PIT)] = WATER
    cells[is_low & (damp < 0.2)] = GRASS
    light_from_niches(cells, 8, rng, is_wild)
    cells[one_per_block(is_settled & ~in_nook, 12, rng)] = MONSTER
    cells[one_per_block(is_settled & in_nook, 12, rng)] = TREASURE
