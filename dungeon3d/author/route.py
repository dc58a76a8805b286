"""A winning route, by way of all that must be fetched, used and struck, and its drawing."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PIL import ImageDraw

from ..grid import Array, Mask
from ..grid.graphs import cheapest_path
from ..grid.grouping import distinct
from ..grid.regions import find_regions
from ..level import Level
from ..level.navigation.moves import find_moves
from ..level.navigation.reachability import RegionGraph
from ..level.navigation.squeezes import squeezes
from ..level.navigation.start import find_start
from .findings import Finding
from .layout import HURT, JUMP, LAST_RESORT, Layout
from .proof import proof_of
from .puzzle import ALWAYS, NEVER, Puzzle
from .search import Budget, Search

MOST_CELLS = 512 * 512  # beyond this, the line could not be followed and is slow to find
_MOST_FETCHED = 256  # gifts; likewise
ROUTE_INK, KEY_INK = "#0050FF", "#B06000"

Cell = tuple[int, int]
Middle = Callable[[int, int], tuple[float, float]]  # the pixel at the middle of a cell


class Waypoint(NamedTuple):
    """A cell of a route."""

    cell: Cell
    is_jump: bool = False  # a teleporter or a hurt puts the player here
    fetches: Cell | None = None  # the cell of what is taken, used or struck from here


def winning_route(level: Level) -> list[Waypoint]:
    """Return a winning route from the start; none if none is found, or it is too long to show."""
    if find_start(level) is None or level.grid.size > MOST_CELLS or not proof_of(level).can_be_won:
        return []
    layout = _cell_layout(level)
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
        parts = puzzle.parts(is_inside := is_inside & search.open_links(layer.met))
        held, gifts = holding.held, step.gifts
        owners, nodes, _ = puzzle.sites
        while True:
            is_useful = (puzzle.amounts @ (held < puzzle.enough) > 0)[puzzle.gifts.kinds]
            is_wanted = np.isin(owners, gifts) & is_useful[owners]
            if not (is_wanted := is_wanted & (parts[nodes] == parts[walk.node])).any():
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
                self.go(
                    np.array([node]),
                    (links.opens == ALWAYS) & (links.closes == NEVER) & (links.costs != HURT),
                )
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


def _cell_layout(level: Level) -> Layout:
    """Return a level's layout with a region for each cell. Squeezes and corners cost more."""
    moves, (height, width) = find_moves(level), level.grid.shape
    apart = np.zeros((height, width - 1), bool), np.zeros((height - 1, width), bool)
    regions, steps = find_regions(moves.cells, sides=apart), moves.links()
    links = np.hstack([steps, squeezes(level, moves)])
    costs = np.where((links[:2] != links[2:]).all(axis=0), 3, 2)
    if level.square_cells == 1:
        costs[costs == 3] = LAST_RESORT // 1024
    costs[steps.shape[1] :] = LAST_RESORT
    graph = RegionGraph(regions, regions.label_at(*links[:2]), regions.label_at(*links[2:]))
    return Layout(level, graph, costs)


def _needless_conditions(puzzle: Puzzle) -> list[int]:
    """Return conditions that need never be met to win, so that nothing is fetched for them."""
    closing = np.concatenate([puzzle.links.closes, puzzle.gifts.closes, [ALWAYS, NEVER]])
    # What is set off unasked must stay as it is, if it may close something.
    if (closing > NEVER).any():
        closing = np.append(closing, puzzle.gifts.opens)
    needless, budget = list[int](), Budget(puzzle)
    for condition in np.setdiff1d(np.arange(len(puzzle.needs)), distinct(closing)).tolist():
        trial, exits = _without(puzzle, [*needless, condition]), puzzle.exits
        if Search(trial, budget).explore().met_at(exits.owners, exits.nodes).any():
            needless.append(condition)
    return needless


def _without(puzzle: Puzzle, conditions: list[int]) -> Puzzle:
    """Return a puzzle in which some conditions are never met."""
    needs = puzzle.needs.copy()
    needs[conditions] = needs[NEVER]
    return replace(puzzle, needs=needs)


def draw_keys(
    draw: ImageDraw.ImageDraw, findings: Sequence[Finding], middle: Middle, radius: float
) -> None:
    """Ring the key of each lock among the findings, and draw a line from it to the lock."""
    for finding in findings:
        if finding.key and finding.key != (finding.col, finding.row):
            key, lock = np.array(middle(*finding.key)), np.array(middle(finding.col, finding.row))
            rim = (lock - key) * radius / np.hypot(*(lock - key))
            for ink, spread in ("white", 2), (KEY_INK, 0):
                draw.line([*key + rim, *lock - rim], ink, 2 + spread)
                draw.circle(key.tolist(), radius + spread, outline=ink, width=4 + 2 * spread)


def draw_route(draw: ImageDraw.ImageDraw, level: Level, middle: Middle) -> None:
    """Draw a winning route through the middles of its cells. A jump is a dotted line."""
    square = middle(level.square_cells, 0)[0] - middle(0, 0)[0]
    lines, dots = [], list[Array]()
    for here, there in pairwise(winning_route(level)):
        start, end = np.array([middle(*here.cell), middle(*there.fetches or there.cell)])
        if there.is_jump:
            dots += list(
                np.linspace(start, end, 2 + int(np.hypot(*(end - start)) / max(square / 3, 6)))
            )
        else:
            lines.append((start, end))
    for ink, width in ("white", square / 3.5), (ROUTE_INK, square / 7):
        for start, end in lines:
            draw.line([*start, *end], ink, max(1, round(width)))
        for point in [end for _, end in lines] + dots:
            draw.circle(point.tolist(), max(width / 2 - 0.5, 0), ink)
