"""Find the passages that are too narrow for the player, and widen them.

Distances are measured on a lattice of half cells, (2H + 1, 2W + 1) points, which holds the middle
of every gap. The centre of the cell [row, col] is the point [2 × row + 1, 2 × col + 1].
"""

import numpy as np
from scipy import ndimage

from ....grid import Bytes, Floats, Ints, Mask, lookup, max_filter
from ....level import Level
from ....level.body import Body
from ....level.settings import Settings
from ..morphology import dilate, label_regions, label_sizes, nearest_true
from .topology import crossing_numbers, subfields, thin

_MAX_ROUNDS = 3  # of widening; a passage along a thin wall can grow only on its other side
_MAX_PILLAR_AREA = 2  # squares
_MAX_CRAMPED = 0.03  # fraction of the floor that may lie over a square from where the player fits


def is_walkable(grid: Bytes, settings: Settings, square_cells: int) -> bool:
    """Return whether the player fits through all that is joined, and gets to every thing."""
    level, body = Level(grid, settings), Body().in_cells(square_cells)
    is_ground = lookup(level.is_passable | level.is_billboard, grid)
    fits = _distances(_covered_points(~is_ground)) > body.radius
    if (blockers := lookup(level.is_billboard & ~level.is_passable, grid)).any():
        fits &= _distances(_centre_points(blockers)) > body.radius + body.sprite_radius
    rooms = label_regions(~_covered_points(~is_ground | blockers))
    if not fits.any() or label_regions(fits).max() > len(np.unique(rooms[fits])):
        return False
    away = _distances(fits)[1::2, 1::2] / square_cells
    is_goal = settings.of_kind("start", "exit") | [tile.pickup for tile in settings.tiles]
    is_cramped = (away[is_ground] > 1).mean() > _MAX_CRAMPED
    return not is_cramped and not (away[lookup(is_goal, grid)] >= 0.5).any()


def widen_passages(grid: Bytes, settings: Settings, square_cells: int) -> None:
    """Cut walls back, in place, wherever a way is too narrow. No wall or door is breached."""
    is_passable, radius = Level(grid, settings).is_passable, Body().in_cells(square_cells).radius
    for _ in range(_MAX_ROUNDS):
        necks = _find_necks(~lookup(is_passable, grid), radius, square_cells)
        if not necks.any():
            return
        in_the_way = dilate(_distances(necks) <= radius, 3)[1::2, 1::2]
        _carve(grid, in_the_way & ~lookup(settings.is_open, grid), is_passable, settings)


def _find_necks(is_solid: Mask, radius: float, square_cells: int) -> Mask:
    """Return the lattice points along the middle of each way through that the body does not fit.

    The gap beside a pillar counts only if there is no way round.
    """
    clearance = _distances(_covered_points(is_solid))
    fits = clearance > radius
    necks = label_regions(thin(clearance > 0, ~fits, clearance) & ~fits)
    areas = label_regions(fits)
    highest = ndimage.maximum_filter(areas, 3)
    lowest = ndimage.minimum_filter(np.where(fits, areas, areas.max() + 1), 3)
    # Each neck has the labels of the areas at its ends.
    ends: Ints = np.zeros((2, necks.max() + 1), int) + np.array([[0], [areas.max() + 1]])
    np.maximum.at(ends[0], necks[necks > 0], highest[necks > 0])
    np.minimum.at(ends[1], necks[necks > 0], lowest[necks > 0])

    walls = label_regions(np.pad(is_solid, 1, constant_values=True), diagonal=True)
    pillars = (
        is_solid & (label_sizes(walls) <= _MAX_PILLAR_AREA * square_cells**2)[walls[1:-1, 1:-1]]
    )
    by_pillar = dilate(_covered_points(pillars, border=False), 4 * radius + 1)
    is_wanted = (ends[0] > ends[1]) | ((ends[0] > 0) & (label_sizes(necks, by_pillar) == 0))
    return np.asarray(is_wanted[necks])


def _carve(grid: Bytes, wanted: Mask, is_passable: Mask, settings: Settings) -> None:
    """Give `wanted` cells the nearest passable tile, in place, unless that joins two sides."""
    nearest = nearest_true(lookup(is_passable, grid))
    tiles, is_gate = grid[tuple(nearest)], settings.of_kind("door", "secret")
    pending = np.pad(wanted[1:-1, 1:-1], 1)
    before = -1
    while before != (before := int(pending.sum())):
        for field in subfields(*np.nonzero(pending)):
            # Where floor would lead round a gate, the gate grows instead.
            is_bypass = crossing_numbers(lookup(is_passable & ~is_gate, grid), *field) != 1
            gates = max_filter(grid * lookup(is_gate, grid))[field]
            new = np.where(is_bypass, gates, tiles[field])
            is_safe = (new > 0) & (crossing_numbers(lookup(settings.is_open, grid), *field) == 1)
            grid[field], pending[field] = np.where(is_safe, new, grid[field]), ~is_safe


def _centre_points(cells: Mask) -> Mask:
    """Return the lattice points at the centres of some cells."""
    points = np.zeros((2 * cells.shape[0] + 1, 2 * cells.shape[1] + 1), bool)
    points[1::2, 1::2] = cells
    return points


def _covered_points(cells: Mask, border: bool = True) -> Mask:
    """Return the lattice points in or on some cells, and with `border` those on the level's rim."""
    points = dilate(_centre_points(cells), 3)
    return np.pad(points[1:-1, 1:-1], 1, constant_values=True) if border else points


def _distances(points: Mask) -> Floats:
    """Return each lattice point's distance in cells to the nearest of `points`."""
    return np.asarray(ndimage.distance_transform_edt(~points, 0.5))
