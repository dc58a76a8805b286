"""The flights of stairs that climb to the next storey, and the floor that they cut away there."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...grid import COMPASS, Array, Mask, lookup, read_cells, true_cells
from ...grid.regions import cells_of, find_regions
from ..cache import cached_per_stack
from ..level import Level
from .sectors import Sectors, plain_sector_indices, tile_sectors
from .stairs import NO_STAIRS, CornerGraph, Stairs, region_min, sloped_stairs


class Flights(NamedTuple):
    """A table with a row for each cell of the flights that climb from one storey."""

    stairs: Stairs
    foot: Mask  # (n, 4) its COMPASS sides at which the flight begins
    head: Mask  # (n, 4) those at which it ends, on the floor above
    is_doubtful: Mask  # its flight could as well climb in another direction
    is_stacked: Mask  # it lies over a flight from the storey below, and so has a stepped underside

    def take(self, which: Array) -> "Flights":
        """Select cells by index or by mask."""
        return Flights(self.stairs.take(which), *(each[which] for each in self[1:]))

    def sides(self, chosen: Mask, shape: tuple[int, ...]) -> Array:
        """Return (H, W): bit n is set in each cell whose side n is true in (n, 4) `chosen`."""
        grid = np.zeros(shape, np.uint8)
        grid[self.stairs.rows, self.stairs.cols] = chosen @ (1, 2, 4, 8)
        return grid


class StoreyPlan(NamedTuple):
    """What the stairs make of one storey."""

    level: Level  # the storey with holes for the floor that is cut away; only for its own cells
    flights: Flights


_NO_SIDES = np.zeros((0, 4), bool)
_NO_FLIGHTS = Flights(NO_STAIRS, _NO_SIDES, _NO_SIDES, _NO_SIDES[:, 0], _NO_SIDES[:, 0])


@cached_per_stack
def storey_plans(level: Level) -> list[StoreyPlan]:
    """Return the plan of each storey, from the ground up."""
    settings, plans, below = level.settings, [], _NO_FLIGHTS
    stays = settings.of_kind("wall", "door", "secret", "window")
    for storey in level.all_storeys:
        own = lookup(settings.of_kind("stairs"), storey.grid).copy()
        well = np.zeros_like(own)
        well[below.stairs.rows, below.stairs.cols] = True
        if well.any():
            own &= ~well | _equal_regions(own, well)
        flights = _find_flights(storey, own, well, below)
        well[flights.stairs.rows, flights.stairs.cols] = False
        if well.any():
            hole = np.uint8(settings.of_kind("hole").argmax())
            storey = replace(
                storey, grid=np.where(well & ~lookup(stays, storey.grid), hole, storey.grid)
            )
        plans.append(StoreyPlan(storey, below := flights))
    return plans


def _equal_regions(first: Mask, second: Mask) -> Mask:
    """Return the cells of the regions that two masks both have, with just the same outline."""
    regions = find_regions(first | second)
    unequal = regions.label_at(*true_cells(first != second))
    return cells_of(regions, np.bincount(unequal, minlength=len(regions) + 1) == 0)


def _find_flights(level: Level, stairs: Mask, well: Mask, below: Flights) -> Flights:
    """Find which of a storey's (H, W) `stairs` climb. `well` is over the flights `below`."""
    if not (upper := level.above):
        return _NO_FLIGHTS
    marks = lookup(level.settings.of_kind("stairs"), upper.grid)
    if not (stairs & marks).any():
        return _NO_FLIGHTS
    found = find_regions(stairs)
    marked = found.label_at(*true_cells(stairs & marks))
    mask = cells_of(found, np.bincount(marked, minlength=len(found) + 1) > 0)
    cols, rows = true_cells(mask)
    regions, graph = find_regions(mask).label_at(cols, rows) - 1, CornerGraph(mask, cols, rows)

    def beside(grid: Array) -> Array:
        return np.stack([read_cells(grid, cols + x, rows + y) for x, y in COMPASS], axis=1)

    # A flight may begin just where the one below it ends, with no landing between them.
    is_arrival = beside(below.sides(below.head, mask.shape)) & np.array([4, 8, 1, 2]) > 0
    feet = beside(lookup(level.is_passable, level.grid) & ~stairs & ~well) | is_arrival
    heads = beside(lookup(upper.is_passable, upper.grid) & ~mask)
    usual = below.sides(below.foot, mask.shape)[rows, cols, None] & np.array([1, 2, 4, 8]) > 0
    foot, head, is_doubtful = _choose_ends(graph, regions, feet, heads, marks[rows, cols], usual)

    (sectors, cells), (upper_sectors, upper_cells) = _plain_sectors(level), _plain_sectors(upper)
    before = np.where(is_arrival, cells[rows, cols, None], beside(cells))
    low = region_min(np.where(foot, sectors.floor[before], np.inf), regions)
    high = -region_min(np.where(head, -upper_sectors.floor[beside(upper_cells)], np.inf), regions)
    climbs = low < high
    low, high = np.where(climbs, [low, high], 0)

    # All that matters of its own ceiling is whether there is one: the storey above gives the rest.
    is_roofed = np.isfinite(region_min(np.where(foot, sectors.ceiling[before], np.inf), regions))
    for setting in True, False:
        is_set = np.array([tile.ceiling is setting for tile in level.tiles])
        is_roofed[is_set[level.grid[rows, cols]]] = setting
    ceiling = np.where(is_roofed, high + level.settings.wall_height, np.inf)
    to_ends = graph.distances(foot)[graph.nodes], graph.distances(head)[graph.nodes]
    slopes = sloped_stairs(
        level, cols, rows, regions, to_ends, (low, high), np.stack([ceiling, ceiling], axis=1)
    )
    return Flights(slopes, foot, head, is_doubtful, well[rows, cols]).take(climbs)


def _plain_sectors(level: Level) -> tuple[Sectors, Array]:
    """Return `tile_sectors`, and each cell's index into it."""
    return tile_sectors(level), plain_sector_indices(level, level.box)


class _Way(NamedTuple):
    """A direction in which each flight could climb, with a row for each cell."""

    foot: Mask
    head: Mask
    scores: Array  # 0 if the flight cannot climb this way


def _choose_ends(
    graph: CornerGraph, regions: Array, feet: Mask, heads: Mask, is_marked: Mask, usual: Mask
) -> tuple[Mask, Mask, Mask]:
    """Choose each flight's foot and head among the (n, 4) sides that have a floor beside them.

    Each compass direction is tried. Best is the one of the flight below, whose foot is `usual`;
    then one whose far end has stairs painted over it; then the longest. The third result tells
    where another direction is as good.
    """

    def anywhere(values: Mask) -> Mask:
        return np.asarray(region_min(~values, regions) == 0)

    def farthest(sides: Mask, others: Mask) -> Mask:
        away = graph.distances(others)
        sums = np.where(sides, away[graph.nodes] + np.roll(away[graph.nodes], -1, axis=1), -1)
        last = sides & (sums == -region_min(-sums, regions)[:, None])
        return graph.true_ends(sides, away, regions, last) & anywhere(others)[:, None]

    is_under_mark = np.zeros(graph.nodes.max() + 1, bool)
    is_under_mark[graph.nodes[is_marked]] = True
    ways = []
    for facing in np.eye(4, dtype=bool):
        foot = farthest(feet, farthest(heads, feet & facing))
        head, away = farthest(heads, foot), graph.distances(foot)
        is_far, is_hit = graph.peaks(away)[graph.nodes], is_under_mark[graph.nodes]
        length = region_min((away + graph.distances(head))[graph.nodes], regions)
        is_valid = (length > 0) & anywhere(is_far & is_hit) & anywhere(head & is_marked[:, None])
        rank = 2 * anywhere(foot & usual) + ~anywhere(is_far & ~is_hit)
        ways.append(_Way(foot, head, is_valid * (length + rank * len(regions))))
    every = _Way(*map(np.array, zip(*ways, strict=True)))
    picks = every.scores.argmax(axis=0), np.arange(len(regions))
    best = _Way(*(each[picks] for each in every))
    rivals = [(way.scores == best.scores) & ~anywhere(way.foot & best.foot) for way in ways]
    climbs = best.scores[:, None] > 0
    return best.foot & climbs, best.head & climbs, np.any(rivals, axis=0)
