"""What the search shows of one level, by region: what can be reached, and whether it can be won."""

from functools import cached_property

import numpy as np

from ..grid import Mask, max_filter, true_cells
from ..level import Level
from ..level.cache import cached_per_stack
from ..level.navigation.reachability import region_graph
from ..level.navigation.roles import is_blocker, is_danger, is_removable
from ..level.navigation.unfolding import unfolded
from ..level.things import thing_squares
from .layout import Layout
from .puzzle import ALWAYS, Sites
from .search import Budget, Search


class Proof:
    """An unfolded level's layout and its search. Masks are indexed by region label, from 0."""

    def __init__(self, level: Level) -> None:
        self.level, self.graph = level, region_graph(level)
        self.layout = Layout(level, self.graph)
        self.puzzle = self.layout.puzzle
        self.search = Search(self.puzzle, Budget(self.puzzle)).explore()
        # If it is not complete, what was reached is still right, but more may be.
        self.is_complete = self.search.is_complete and self.layout.is_exact
        self.reached = self.layout.by_region(self.search.reached)

    @cached_property
    def usable_exits(self) -> Mask:
        """The regions with an exit that can be reached and used."""
        exits, found = self.puzzle.exits, np.zeros(self.puzzle.count, bool)
        found[exits.nodes[self.search.met_at(exits.owners, exits.nodes)]] = True
        return self.layout.by_region(found)

    @property
    def can_be_won(self) -> bool:
        """Whether a way to win has been found."""
        return bool(self.usable_exits.any())

    @property
    def goals(self) -> Sites:
        """The exits or, if the level cannot be won, the start."""
        if self.can_be_won:
            return self.puzzle.exits
        layout = self.layout
        home = layout.regions[self.puzzle.start % len(layout.regions)]
        nodes = layout.copies(np.flatnonzero(layout.regions == home)).ravel()
        return Sites(np.full(len(nodes), ALWAYS), nodes, nodes >= 0)

    @cached_property
    def reached_if_unlocked(self) -> Mask:
        """The regions that could be reached if no need were in the way."""
        starts = np.array([self.puzzle.start])
        if not self.layout.is_exact:
            starts = np.append(starts, self.layout.checkpoints.owners)
        return self.layout.by_region(self.puzzle.flood(starts))

    @cached_property
    def is_ignored(self) -> Mask:
        """The regions that need not be reached: dangers, blockers, and nooks beside things."""
        level, regions, side = self.level, self.graph.regions, self.level.square_cells
        found = (is_danger(level) | is_removable(level))[self.layout.tiles]
        if side > 1:
            is_obstacle = is_blocker(level) | (level.is_billboard & is_danger(level))
            squares = thing_squares(level, is_obstacle, level.box) > 0
            labels = regions.label_at(*true_cells(max_filter(squares, side // 4)))
            covered = np.bincount(labels, minlength=len(found))
            found[1:] |= (covered[1:] == regions.sizes) | (8 * regions.sizes <= side**2)
        return np.asarray(found)


@cached_per_stack
def proof_of(level: Level) -> Proof:
    """Return the proof of all of a level's storeys, which is made once."""
    return Proof(unfolded(level))
