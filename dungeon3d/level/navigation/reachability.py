"""Where the player can get to, as a directed graph of regions. Drops make some links one-way."""

from typing import NamedTuple

import numpy as np

from ...grid import Array, Mask, lookup
from ...grid.graphs import reachable
from ...grid.regions import Regions, find_regions, union_find
from ..level import Level
from .clearance import acting_tiles, find_clearance
from .moves import Moves, find_moves, limit_sides, open_corners, two_way_sides
from .roles import affects_winning, is_counted
from .squeezes import squeezes
from .storey_steps import storey_links


class RegionGraph(NamedTuple):
    """Regions within which every move can be undone, and the links between them."""

    regions: Regions
    sources: Array  # (n,) labels
    targets: Array

    def reached_from(self, labels: Array) -> Mask:
        """Return, for each label from 0, whether a path leads to it from one of `labels`."""
        return reachable(len(self.regions) + 1, self.sources, self.targets, labels)

    def areas(self, chosen: Mask) -> Array:
        """Return, for each label from 0, the lowest that it is linked to by chosen regions."""
        inside = chosen[self.sources] & chosen[self.targets]
        return union_find(len(chosen), self.sources[inside], self.targets[inside])


def region_graph(level: Level) -> RegionGraph:
    """Return a level's graph. Whatever has a part in the rules is a region of its own.

    For the graph of all storeys, give it the unfolded level.
    """
    moves = find_moves(level)
    regions, links = walkable_regions(level, moves)
    links = np.hstack([links, squeezes(level, moves), storey_links(level, moves.cells)[0]])
    sources, targets = regions.label_at(*links[:2]), regions.label_at(*links[2:])
    return RegionGraph(regions, sources[sources != targets], targets[sources != targets])


def walkable_regions(level: Level, moves: Moves) -> tuple[Regions, Array]:
    """Return the regions that two-way moves join, and the other moves as (4, n) links."""
    (cells, sides, corners, flanks), matters = moves, affects_winning(level)
    if level.is_flat and level.square_cells == 1 and not level.cell_counts[matters].any():
        return find_regions(cells, corners if corners.any() else False), np.zeros((4, 0), np.int32)

    kinds = lookup((matters * np.arange(len(matters))).astype(np.uint8), acting_tiles(level))
    across, down = two_way_sides(sides)
    across &= kinds[:, :-1] == kinds[:, 1:]
    down &= kinds[:-1] == kinds[1:]
    if level.cell_counts[counted := is_counted(level)].any():  # each of these is a region
        is_shared = ~lookup(counted, kinds)
        owners = np.indices(cells.shape, np.int16).sum(axis=0, dtype=np.int16)  # neighbours differ
        owners = owners if level.square_cells == 1 else find_clearance(level).zones
        across &= is_shared[:, 1:] | (owners[:, :-1] == owners[:, 1:])
        down &= is_shared[1:] | (owners[:-1] == owners[1:])
    joining = corners & open_corners(across, down)
    regions = find_regions(cells, joining if joining.any() else False, (across, down))
    others = sides.copy()
    limit_sides(others, ~across, ~down)
    return regions, Moves(cells, others, corners & ~joining, flanks).links()
