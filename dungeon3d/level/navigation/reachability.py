"""Where the player can get to, as a directed graph of regions. Drops make some links one-way."""

from typing import NamedTuple

import numpy as np

from ...grid import Array, Mask, lookup
from ...grid.graphs import UNREACHED, Graph
from ...grid.regions import Regions, find_regions, union_find
from ..level import Level
from .clearance import acting_tiles, is_danger
from .moves import Moves, find_moves, limit_sides, two_way_sides
from .squeezes import squeezes


class RegionGraph(NamedTuple):
    """Regions within which every move can be undone, and the links between them."""

    regions: Regions
    sources: Array  # (n,) labels
    targets: Array

    def reached_from(self, labels: Array) -> Mask:
        """Return, for each label from 0, whether a path leads to it from one of `labels`."""
        return self._search(self.sources, self.targets, labels)

    def leading_to(self, labels: Array) -> Mask:
        """Return, for each label from 0, whether a path leads from it to one of `labels`."""
        return self._search(self.targets, self.sources, labels)

    def only(self, links: Mask) -> "RegionGraph":
        """Return the graph with only some of its links."""
        return RegionGraph(self.regions, self.sources[links], self.targets[links])

    def areas(self, chosen: Mask) -> Array:
        """Return, for each label from 0, the lowest that it is linked to by chosen regions."""
        inside = chosen[self.sources] & chosen[self.targets]
        return union_find(len(chosen), self.sources[inside], self.targets[inside])

    def _search(self, sources: Array, targets: Array, labels: Array) -> Mask:
        graph = Graph(len(self.regions) + 1, sources, targets)
        return np.asarray(graph.distances(labels) != UNREACHED)


def region_graph(level: Level) -> RegionGraph:
    """Return a level's graph. Keys, locks and dangers are regions of their own, for the search."""
    moves = find_moves(level)
    regions, links = walkable_regions(level, moves)
    links = np.hstack([links, squeezes(level, moves)])
    sources, targets = regions.label_at(*links[:2]), regions.label_at(*links[2:])
    return RegionGraph(regions, sources, targets).only(sources != targets)


def walkable_regions(level: Level, moves: Moves) -> tuple[Regions, Array]:
    """Return the regions that two-way moves join, and the other moves as (4, n) links."""
    (cells, sides, corners), keys = moves, level.settings.keys
    is_apart = is_danger(level) | [bool(tile.needs) or tile.name in keys for tile in level.tiles]
    if level.is_flat and level.square_cells == 1 and not level.cell_counts[is_apart].any():
        return find_regions(cells, corners if corners.any() else False), np.zeros((4, 0), np.int32)

    kinds = lookup((is_apart * np.arange(len(is_apart))).astype(np.uint8), acting_tiles(level))
    across, down = two_way_sides(sides)
    across &= kinds[:, :-1] == kinds[:, 1:]
    down &= kinds[:-1] == kinds[1:]
    joining = corners & across[:-1] & across[1:] & down[:, :-1] & down[:, 1:]
    regions = find_regions(cells, joining if joining.any() else False, (across, down))
    others = sides.copy()
    limit_sides(others, ~across, ~down)
    return regions, Moves(cells, others, corners & ~joining).links()
