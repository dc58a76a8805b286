"""Caves with ledges, pits, lakes and holes in the roof."""

import numpy as np

from ....grid import Array, Bytes, Mask, adjacent_to, first_true_cell, max_filter, neighbours
from ....grid.regions import find_regions
from ..caves import cave_masks
from ..common import (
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
    place_wall_lamps,
    stratified_sample,
    surround_with_walls,
    value_noise,
)
from .finish import add_monsters_and_secrets
from .prefabs import NO_ROLE, Slots, island_roles, prefab_mask, stamp


def caves(width: int, height: int, rng: Random) -> Array:
    """Generate a cave with prefabs for the start, key and exit, as (height, width) symbols."""
    is_cave, tunnel = cave_masks(width, height, rng)
    slots = Slots.of(width, height, rng)
    roles = island_roles(slots, 0, rng)
    islands = np.zeros((height, width), np.uint8)
    radii = stamp(islands, "islands", slots, roles, np.zeros_like(roles), rng)

    # The routes between start, key and exit stay flat, so that no ledge or pit can cut them.
    routes = np.pad(tunnel, 1)
    for col, row in slots.hubs[:, roles != NO_ROLE].T:
        _dig_to_tunnel(*((routes, col, row) if width >= height else (routes.T, row, col)))
    cells = surround_with_walls(is_cave | routes[1:-1, 1:-1])
    cells[islands > 0] = FLOOR
    is_natural = ~prefab_mask(slots, radii, 1)
    _add_ledges_and_pits(cells, is_natural & ~routes, rng)
    _fill_unreachable(cells, routes)
    _furnish(cells, is_natural, rng)
    return add_monsters_and_secrets(np.where(islands > 0, islands, cells), rng)


def _dig_to_tunnel(routes: Mask, col: int, row: int) -> None:
    """Add to `routes` a passage, two columns wide, from a cell to the tunnel's far side."""
    rows = np.flatnonzero(routes[:, col])
    first, last = sorted((row, rows[np.abs(rows - row).argmax()]))
    routes[first : last + 1, col - 1 : col + 1] = True


def _add_ledges_and_pits(cells: Bytes, allowed: Mask, rng: Random) -> None:
    """Turn `allowed` floor into ledges and pits by noise, with some stairs at their edges."""
    height, width = cells.shape
    elevation, allowed = value_noise(width, height, 6, rng), allowed & (cells == FLOOR)
    is_ledge = allowed & (elevation > 0.64)
    cells[is_ledge] = LEDGE
    cells[allowed & (elevation < 0.3) & ~max_filter(max_filter(is_ledge))] = PIT

    north, east, south, west = neighbours(cells)
    fits_stairs = np.zeros(north.shape, bool)
    for ends, (left, right) in ((north, south), (east, west)), ((east, west), (north, south)):
        climbs = (ends[0] == FLOOR) != (ends[1] == FLOOR)
        is_even = (left == right) | (left == WALL) | (right == WALL)
        fits_stairs |= climbs & is_even & (ends[0] != WALL) & (ends[1] != WALL)
    fits_stairs[::2, ::2] = fits_stairs[1::2, 1::2] = False  # so that no two touch
    cells[stratified_sample(np.pad(fits_stairs, 1) & allowed, 6, rng)] = STAIRS


def _fill_unreachable(cells: Bytes, routes: Mask) -> None:
    """Turn into wall every cell that cannot be walked to from `routes`, and back."""
    is_open, is_stairs = cells != WALL, cells == STAIRS
    sides = []
    for lines, stairs in (cells, is_stairs), (cells.T, is_stairs.T):
        before, after = lines[:, :-2], lines[:, 2:]
        runs_along = stairs[:, 1:-1] & (before != after) & (before != WALL) & (after != WALL)
        runs_along = np.pad(runs_along, ((0, 0), (1, 1)))
        sides.append((lines[:, :-1] == lines[:, 1:]) | runs_along[:, :-1] | runs_along[:, 1:])
    regions = find_regions(is_open, sides=(sides[0], sides[1].T))
    kept = regions.label_at(*np.array([first_true_cell(routes)]).T)
    is_open[is_open] = np.repeat(regions.run_labels == kept, regions.run_lengths)
    cells[~is_open] = WALL


def _furnish(cells: Bytes, is_natural: Mask, rng: Random) -> None:
    """Add water, grass, lamps, monsters and treasure to the `is_natural` cells, outside prefabs."""
    height, width = cells.shape
    is_natural = is_natural & ~adjacent_to(cells == STAIRS)
    # A thing inherits its floor from its neighbours, so put things only where those match the cell.
    inner, around = cells[1:-1, 1:-1], neighbours(cells)
    alike, walls = (sum((side == each).view(np.uint8) for side in around) for each in (inner, WALL))
    is_flat = np.pad((alike + walls == 4) & (inner != WALL), 1) & is_natural
    in_nook = np.pad(np.asarray(walls) >= 2, 1)

    is_low = is_natural & (cells == FLOOR)
    damp = value_noise(width, height, 6, rng)
    cells[is_low & (damp > 0.66) & ~max_filter(cells == PIT)] = WATER
    cells[is_low & (damp < 0.2)] = GRASS
    place_wall_lamps(cells, 8, rng, is_natural)
    cells[stratified_sample(is_flat & ~in_nook, 12, rng)] = MONSTER
    cells[stratified_sample(is_flat & in_nook, 12, rng)] = TREASURE
