"""Finding the floor that only a gap leads to, which is too narrow for the player's body."""

import numpy as np

from ..grid import Array, Mask, lookup, max_filter
from ..grid.graphs import UNREACHED, Graph
from ..level.navigation.clearance import acting_tiles
from ..level.navigation.moves import point_moves
from ..level.navigation.roles import is_danger, is_teleporter
from ..level.navigation.storey_steps import storey_links
from .proof import Proof


def narrow_gaps(proof: Proof) -> tuple[Array, Array, Mask]:
    """Return the column and row just beyond each such gap, and which regions lie behind one.

    The mask is indexed by region label, from 0.
    """
    level, graph, width = proof.level, proof.graph, proof.level.width
    is_lost = ~proof.reached_if_unlocked & ~proof.is_ignored
    is_lost[0] = False
    if level.square_cells == 1 or not is_lost.any():
        return np.zeros(0, int), np.zeros(0, int), np.zeros_like(is_lost)

    # Search again as a point, from the edge of all that the body reaches.
    labels = graph.regions.labels()
    is_reached = proof.reached_if_unlocked[labels] & (labels > 0)
    is_reached[proof.layout.first_cell[::-1]] = True
    moves = point_moves(level)
    stops = lookup(is_danger(level) | is_teleporter(level), acting_tiles(level))
    cells = moves.cells & ~stops & max_filter(~is_reached)
    between = storey_links(level, moves.cells)[0]
    between = between[:, cells[between[1], between[0]] & cells[between[3], between[2]]]
    links = np.hstack([moves._replace(cells=cells).links(), between])
    steps = Graph(cells.size, *(links[1::2] * width + links[::2]))
    distances, labels = steps.distances(np.flatnonzero(is_reached & cells)), labels.ravel()

    found = np.flatnonzero((distances != UNREACHED) & is_lost[labels])
    found = found[np.argsort(distances[found], kind="stable")]
    is_behind = np.bincount(labels[found], minlength=len(is_lost)) > 0
    # Regions that the body can walk between, such as a room and its key's zone, share one gap.
    areas = graph.areas(is_behind)[labels[found]]
    rows, cols = np.divmod(found[np.sort(np.unique(areas, return_index=True)[1])], width)
    return cols, rows, is_behind
