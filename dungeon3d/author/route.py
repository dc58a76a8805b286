"""A winning route, by way of all that must be fetched, used and struck."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..grid import COMPASS, Array, Mask
from ..grid.graphs import cheapest_path
from ..grid.regions import find_regions
from ..level import Level
from ..level.navigation.moves import Moves, find_moves, whole_sides
from ..level.navigation.reachability import RegionGraph
from ..level.navigation.squeezes import squeezes
from ..level.navigation.start import find_start
from ..level.navigation.storey_steps import storey_links
from ..level.navigation.unfolding import unfolded
from .findings import Cell
from .layout import HURT, JUMP, LAST_RESORT, Layout
from .proof import proof_of
from .puzzle import ALWAYS, NEVER, Puzzle
from .search import Budget, Search

MOST_CELLS = 512 * 512  # beyond this, the line could not be followed and is slow to find
_MOST_FETCHED = 256  # gifts; likewise


class Waypoint(NamedTuple):
    """A cell of a route, in the unfolded level."""

    cell: Cell
    is_jump: bool = False  # a teleporter or a hurt puts the player here
    fetches: Cell | None = None  # the cell of what is taken, used or struck from here


def winning_route(level: Level) -> list[Waypoint]:
    """Return a winning route from the start; none if none is found, or it is too long to show."""
    is_too_large = level.grid.size * level.storeys > MOST_CELLS
    if is_too_large or find_start(level) is None or not proof_of(level).can_be_won:
        return []
    layout = _cell_layout(unfolded(level))
    puzzle = _without(layout.puzzle, _needless_conditions(proof_of(level).puzzle))
    search = Search(puzzle, Budget(puzzle)).explore()
    winning, holding, walk = search.winning(puzzle.exits), search.first, _Walk(layout, puzzle)
    if not winning[holding][puzzle.start]:
        return []
    while True:
        layer, exits = search.layers[holding], puzzle.exits
        if walk.go(exits.nodes[layer.met[exits.owners]], search.usable(layer)):
            return walk.waypoints
        ends = [
            (step, step.nodes[winning[step.then][step.nodes]])
            for step in layer.steps
            if step.then in winning
        ]
        walk.go(np.concatenate([nodes for _, nodes in ends]), search.usable(layer))
        step = next(step for step, nodes in ends if walk.node in nodes)
        is_inside = np.isin(puzzle.links[:2], step.nodes).all(axis=0)
        is_inside &= puzzle.open_links(layer.met)
        components = puzzle.components(is_inside)
        held, gifts = holding.held, step.gifts
        owners, nodes, _ = puzzle.sites
        while True:
            is_useful = (puzzle.amounts @ (held < puzzle.enough) > 0)[puzzle.gifts.kinds]
            is_wanted = np.isin(owners, gifts) & is_useful[owners]
            is_wanted &= components[nodes] == components[walk.node]
            if not is_wanted.any():
                break
            walk.go(nodes[is_wanted], is_inside)
            gift = owners[is_wanted & (nodes == walk.node)][0]
            if not walk.fetch(gift):
                return []
            held, gifts = held + puzzle.amounts[puzzle.gifts.kinds[gift]], gifts[gifts != gift]
        holding = step.then


class _Walk:
    """A route that grows, through a puzzle in which each cell is a region."""

    def __init__(self, layout: Layout, puzzle: Puzzle) -> None:
        self._layout, self._puzzle, self._fetched = layout, puzzle, 0
        self.node = puzzle.start
        self._home = puzzle.start % len(layout.regions)  # where a hurt leads
        self.waypoints = [Waypoint(layout.first_cell)]
        self._count, ends = len(layout.regions), np.transpose(puzzle.links[:2])
        self._hurts, self._jumps = (
            set(map(tuple, ends[puzzle.links.costs == cost].tolist())) for cost in (HURT, JUMP)
        )
        owners, nodes, is_forced = layout.checkpoints
        self._homes = dict(zip(nodes[is_forced].tolist(), owners[is_forced].tolist(), strict=True))

    def go(self, goals: Array, usable: Mask) -> bool:
        """Walk to the nearest goal by the usable links, and return whether there was a way."""
        puzzle, links = self._puzzle, self._puzzle.links
        if self.node in goals or not len(goals):
            return bool(len(goals))
        sources, targets, *_, costs = (each[usable] for each in links)
        path = cheapest_path(puzzle.count, sources, targets, costs, self.node, goals)
        for before, node in pairwise(path):
            if (before, node) in self._hurts:
                # Checkpoints share a copy of the graph, so walk on from the one that was touched.
                self._add(node - node % self._count + self._home, is_jump=True)
                self.go(np.array([node]), puzzle.is_free & (links.costs != HURT))
            else:
                self._add(node, is_jump=(before, node) in self._jumps)
        return bool(path)

    def fetch(self, gift: int) -> bool:
        """Note that a gift is taken here, and return whether the route is still short enough."""
        givers = self._layout.givers
        cell = int(givers.cols[gift]), int(givers.rows[gift])
        self.waypoints.append(Waypoint(self.waypoints[-1].cell, fetches=cell))
        self._fetched += 1
        return self._fetched <= _MOST_FETCHED

    def _add(self, node: int, is_jump: bool) -> None:
        layout, own, self.node = self._layout, node % self._count, node
        self._home = self._homes.get(own, self._home)
        col, row = (int(each[layout.regions[own] - 1]) for each in layout.graph.regions.firsts)
        if is_jump or (col, row) != self.waypoints[-1].cell:
            self.waypoints.append(Waypoint((col, row), is_jump))


def cell_links(level: Level) -> tuple[Moves, Array, Mask]:
    """Return an unfolded level's moves, all its (4, n) links, and which of those take fine aim.

    Those are the squeezes, and the steps across only part of a side, as at the side of stairs.
    """
    moves = find_moves(level)
    steps, tight = moves.links(), squeezes(level, moves)
    between, is_partial = storey_links(level, moves.cells)
    is_awkward = np.zeros(steps.shape[1], bool)
    if level.cell_counts[level.settings.of_kind("stairs")].any():
        for is_whole, (x, y) in zip(whole_sides(level), COMPASS, strict=True):
            is_side = (steps[2] - steps[0] == x) & (steps[3] - steps[1] == y)
            is_awkward |= is_side & ~is_whole[steps[1], steps[0]]
    is_awkward = np.concatenate([is_awkward, np.ones(tight.shape[1], bool), is_partial])
    return moves, np.hstack([steps, tight, between]), is_awkward


def _cell_layout(level: Level) -> Layout:
    """Return a level's layout with a region for each cell. Awkward links and corners cost more."""
    (moves, links, is_awkward), (height, width) = cell_links(level), level.grid.shape
    apart = np.zeros((height, width - 1), bool), np.zeros((height - 1, width), bool)
    regions = find_regions(moves.cells, sides=apart)
    is_diagonal = (np.abs(links[:2] - links[2:]) == 1).all(axis=0)
    corner = LAST_RESORT // 1024 if level.square_cells == 1 else 3
    costs = np.select([is_awkward, is_diagonal], [LAST_RESORT, corner], 2)
    graph = RegionGraph(regions, regions.label_at(*links[:2]), regions.label_at(*links[2:]))
    return Layout(level, graph, costs)


def _needless_conditions(puzzle: Puzzle) -> list[int]:
    """Return conditions that need never be met to win, so that nothing is fetched for them."""
    closing = np.concatenate([puzzle.links.closes, puzzle.gifts.closes, [ALWAYS, NEVER]])
    # What is set off unasked must stay as it is, if it may close something.
    if (closing > NEVER).any():
        closing = np.append(closing, puzzle.gifts.opens)
    needless, budget = list[int](), Budget(puzzle)
    for condition in np.setdiff1d(np.arange(len(puzzle.needs)), closing).tolist():
        trial, exits = _without(puzzle, [*needless, condition]), puzzle.exits
        if Search(trial, budget).explore().met_at(exits.owners, exits.nodes).any():
            needless.append(condition)
    return needless


def _without(puzzle: Puzzle, conditions: list[int]) -> Puzzle:
    """Return a puzzle in which some conditions are never met."""
    needs = puzzle.needs.copy()
    needs[conditions] = needs[NEVER]
    return replace(puzzle, needs=needs)
