"""Finding the floor that only a gap leads to, which is too narrow for the player's body."""

import numpy as np

from ..grid import Array, Mask, lookup, max_filter
from ..grid.graphs import UNREACHED, Graph
from ..level import Level
from ..level.navigation.clearance import acting_tiles, is_danger
from ..level.navigation.moves import point_moves
from .search import Search


def narrow_gaps(level: Level, search: Search) -> tuple[Array, Array, Mask]:
    """Return the column and row just beyond each such gap, and which regions lie behind one.

    The mask is indexed by region label, from 0.
    """
    graph, width = search.graph, level.width
    is_lost = ~search.with_every_key & ~search.hurts & ~search.is_nook
    is_lost[0] = False
    if level.square_cells == 1 or not is_lost.any():
        return np.zeros(0, int), np.zeros(0, int), np.zeros_like(is_lost)

    # Search again as a point, from the edge of all that the body reaches.
    labels = graph.regions.labels()
    is_reached = search.with_every_key[labels] & (labels > 0)
    is_reached[search.first_cell[::-1]] = True
    moves = point_moves(level)
    cells = moves.cells & ~lookup(is_danger(level), acting_tiles(level)) & max_filter(~is_reached)
    links = moves._replace(cells=cells).links()
    steps = Graph(cells.size, *(links[1::2] * width + links[::2]))
    distances, labels = steps.distances(np.flatnonzero(is_reached & cells)), labels.ravel()

    found = np.flatnonzero((distances != UNREACHED) & is_lost[labels])
    found = found[np.argsort(distances[found], kind="stable")]
    is_behind = np.bincount(labels[found], minlength=len(is_lost)) > 0
    # Regions that the body can walk between, such as a room and its key's zone, share one gap.
    areas = graph.areas(is_behind)[labels[found]]
    rows, cols = np.divmod(found[np.sort(np.unique(areas, return_index=True)[1])], width)
    return cols, rows, is_behind
