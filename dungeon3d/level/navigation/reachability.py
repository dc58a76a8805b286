"""Where the player can get to. Drops and high steps make some ways one-way."""

from typing import NamedTuple

import numpy as np

from ...grid import COMPASS, Array, Box, Mask, lookup, read_cells, true_cells
from ...grid.graphs import UNREACHED, Graph
from ...grid.regions import Regions, find_regions
from ..edges import edges, is_barrier
from ..level import Level
from ..sector_map import build_sector_map

_STRIP = 512  # cells a side that are looked at together, to spare memory
_NARROWEST = 2.2  # body radii along a cell's side that must be free
_SIGHT = 40  # cells


class Walkable(NamedTuple):
    """Regions within which all ways go both ways, and the links between them."""

    regions: Regions
    sources: Array  # (n,) labels
    targets: Array

    def reached_from(self, labels: Array) -> Mask:
        """A bool for each label, from 0."""
        return self._search(self.sources, self.targets, labels)

    def leading_to(self, labels: Array) -> Mask:
        return self._search(self.targets, self.sources, labels)

    def only(self, links: Mask) -> "Walkable":
        return Walkable(self.regions, self.sources[links], self.targets[links])

    def _search(self, sources: Array, targets: Array, labels: Array) -> Mask:
        graph = Graph(len(self.regions) + 1, sources, targets)
        return np.asarray(graph.distances(labels) != UNREACHED)


class Moves(NamedTuple):
    """The steps from cell to cell that walls, heights and blocking sprites allow."""

    cells: Mask  # (H, W): can be entered, with the right key or at the cost of being hurt
    sides: Mask  # (4, H, W): the heights allow a step in each compass direction
    corners: Mask  # (H - 1, W - 1): one can slip across this corner

    def links(self) -> Array:
        """(4, n): the column and row from which each step goes, and those to which."""
        found = []
        for side, (x, y) in enumerate(COMPASS):
            cols, rows = true_cells(self.cells & self.sides[side])
            found.append([cols, rows, cols + x, rows + y])
        cols, rows = true_cells(self.corners)
        found += [[cols + x, rows + y, cols + 1 - x, rows + 1 - y] for x, y in np.ndindex(2, 2)]
        links: Array = np.concatenate(found, axis=1)
        return links[:, read_cells(self.cells, *links[:2]) & read_cells(self.cells, *links[2:])]


def is_danger(level: Level) -> Mask:
    """For each tile: it hurts, and never leaves its cell."""
    return np.array([tile.hurts and not (tile.chases or tile.pickup) for tile in level.tiles])


def moves(level: Level) -> Moves:
    is_passable = level.is_passable | level.chases
    # Sprites are round: the player slips between two that meet at a corner.
    round_ = lookup(level.is_billboard & (~is_passable | is_danger(level)), level.grid)
    corners = (round_[:-1, :-1] & round_[1:, 1:]) | (round_[:-1, 1:] & round_[1:, :-1])
    sides = np.broadcast_to(True, (4, level.height, level.width))
    if not level.is_flat:
        sides = np.empty(sides.shape, bool)
        for box in level.box.split(_STRIP):
            sides[:, *box.slices] = crossings(level, box)
        across, down = _both_ways(sides)
        corners &= across[:-1] & across[1:] & down[:, :-1] & down[:, 1:]
    return Moves(lookup(is_passable, level.grid), sides, corners)


def walkable(level: Level) -> Walkable:
    """Keys, locks and dangers are regions of their own, so that a search can treat them apart."""
    cells, sides, corners = moves(level)
    keys = level.settings.keys
    is_apart = is_danger(level) | [bool(tile.needs) or tile.name in keys for tile in level.tiles]
    if level.is_flat and not level.cell_counts[is_apart].any():
        regions = find_regions(cells, corners if corners.any() else False)
        return Walkable(regions, *np.zeros((2, 0), np.int32))

    kinds = lookup((is_apart * np.arange(len(is_apart))).astype(np.uint8), level.grid)
    across, down = _both_ways(sides)
    across &= kinds[:, :-1] == kinds[:, 1:]
    down &= kinds[:-1] == kinds[1:]
    joining = corners & across[:-1] & across[1:] & down[:, :-1] & down[:, 1:]
    regions = find_regions(cells, joining if joining.any() else False, (across, down))
    others = sides.copy()
    north, east, south, west = others
    for way, joined in (
        (east[:, :-1], across),
        (west[:, 1:], across),
        (south[:-1], down),
        (north[1:], down),
    ):
        way &= ~joined
    links = Moves(cells, others, corners & ~joining).links()
    return Walkable(regions, regions.label_at(*links[:2]), regions.label_at(*links[2:]))


def _both_ways(sides: Mask) -> tuple[Mask, Mask]:
    """The joins eastwards, (H, W - 1), and southwards, (H - 1, W)."""
    north, east, south, west = sides
    return east[:, :-1] & west[:, 1:], south[:-1] & north[1:]


def crossings(level: Level, box: Box) -> Mask:
    """(4, H, W): whether the heights let the player go from each cell in each compass direction."""
    sector_map = build_sector_map(level, box.grown(1), square=True)
    found = edges(sector_map, cut=1)
    found = found.take(is_barrier(sector_map, found))
    (x, y), middles = (found.ends - found.starts).T, (found.starts + found.ends) / 2
    sides = np.select([x > 0, y > 0, x < 0], [0, 1, 2], 3)
    barred = np.zeros((4, box.height + 4, box.width + 4), np.float32)
    cols, rows = np.floor(middles - np.array(COMPASS)[sides] / 2).astype(np.intp).T + 1
    np.add.at(barred, (sides, rows, cols), np.abs(x + y).astype(np.float32))
    return np.asarray(barred[:, 2:-2, 2:-2] <= 1 - _NARROWEST * level.body.radius)


def steps_ahead(level: Level, col: int, row: int, most: int) -> list[int]:
    """In each compass direction: how many cells on from this one the heights let the player go."""
    north, east, south, west = crossings(level, Box.around(col, row, at := min(most, _SIGHT)))
    lines = north[at::-1, at], east[at, at:], south[at:, at], west[at, at::-1]
    return [int(np.append(line, False).argmin()) for line in lines]
