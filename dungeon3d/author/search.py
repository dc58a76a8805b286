"""A search of the states that play can reach: a node of a puzzle, and what is held there.

No name is ever lost, so the holdings can be searched in rising order, each by one flood of the
graph. To hold more is nearly always better. So all that a strongly connected component gives is
taken at once, and the search branches only where one-way links lead to different components.

The exceptions are the names that close something, such as those that wake a teleporter in a
corridor. Their gifts are optional: every order of taking them, or not, is tried.
"""

import heapq
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ..grid import Array, Mask
from ..grid.grouping import distinct, group_by
from .puzzle import Puzzle, Sites

_WORK = 30_000_000  # links, nodes and sites that one budget may visit
_OVERHEAD = 8_000  # of one flood, in those units
_LEAST_FLOODS = 1024  # enough for every set of eight keys, in a level of any size
_STEP_COST, _COMPONENT_COST = 1 / 8, 1 / 4096  # in floods


class Budget:
    """A limit on work, which bounds the time of all searches that share it."""

    def __init__(self, puzzle: Puzzle) -> None:
        size = puzzle.count + len(puzzle.links.sources) + len(puzzle.sites.nodes)
        self._floods: float = max(_WORK // (size + _OVERHEAD), _LEAST_FLOODS)

    def spend(self, floods: float = 1) -> bool:
        """Account for some work, and return whether there was enough left for it."""
        self._floods -= floods
        return self._floods >= 0


class Holding(NamedTuple):
    """What has been gained. Holdings sort in an order in which play could come to them."""

    total: int
    counts: bytes  # (names,) int64, up to `Puzzle.enough`
    remaining: bytes  # packed bits: the gifts that have not been taken, and are still of use

    @property
    def held(self) -> Array:
        """(names,): the counts."""
        return np.frombuffer(self.counts, np.int64)


class Step(NamedTuple):
    """The taking of gifts, which leads from one holding to the next."""

    nodes: Array  # at any of which it can be taken, and the player then is
    gifts: Array  # all those of use are taken
    then: Holding


class Layer(NamedTuple):
    """All the states that have one holding."""

    met: Mask  # by condition
    reached: Mask  # by node
    is_stop: Mask  # by node: there is something to take before going on
    steps: list[Step]


class Search:
    """Explores a puzzle from some states, until it is done or its budget is spent."""

    def __init__(
        self, puzzle: Puzzle, budget: Budget, optional: Mask | None = None, least: Array | int = 0
    ) -> None:
        """Prepare a search in which the gifts of the `optional` names may be left, too.

        `least` are counts that are known to be held, though not which gifts gave them.
        """
        self.puzzle, self._budget, self._least = puzzle, budget, least
        self.layers: dict[Holding, Layer] = {}
        self.is_complete = True
        names = _closing_names(puzzle) | (False if optional is None else optional)
        self._is_optional = _gifts_leading_to(puzzle, names)
        # Gifts of a kind of which one is enough all have the same effect. Any other has its own.
        amounts, kinds = puzzle.amounts, puzzle.gifts.kinds
        is_enough = ((amounts == 0) | (amounts >= puzzle.enough)).all(axis=1)
        self._effects = np.where(is_enough[kinds], kinds, len(amounts) + np.arange(len(kinds)))
        everything = np.ones(len(kinds), bool)
        self.first = self._holding(puzzle.held, everything, np.zeros(0, int))

    def explore(self, entries: dict[Holding, Array] | None = None) -> "Search":
        """Find all states that follow from nodes with each holding, by default from the start."""
        entries = entries or {self.first: np.array([self.puzzle.start])}
        waiting = {holding: [nodes] for holding, nodes in entries.items()}
        queue = sorted(waiting)
        while queue:
            holding = heapq.heappop(queue)
            layer = self._layer(holding, np.concatenate(waiting.pop(holding)))
            if layer is None:
                self.is_complete = False
                break
            self.layers[holding] = layer
            for step in layer.steps:
                if step.then not in waiting:
                    heapq.heappush(queue, step.then)
                waiting.setdefault(step.then, []).append(step.nodes)
        return self

    @property
    def reached(self) -> Mask:
        """The nodes that are reached with any holding."""
        found = np.zeros(self.puzzle.count, bool)
        for layer in self.layers.values():
            found |= layer.reached
        return found

    @property
    def ever_met(self) -> Mask:
        """The conditions that are met with any holding."""
        return np.asarray(np.any([layer.met for layer in self.layers.values()], axis=0))

    def met_at(self, conditions: Array, nodes: Array) -> Mask:
        """Return, for (n,) pairs, whether the node is reached while the condition is met."""
        found = np.zeros(len(nodes), bool)
        for layer in self.layers.values():
            found |= layer.met[conditions] & layer.reached[nodes]
        return found

    def winning(self, goals: Sites, unexplored: bool = False) -> dict[Holding, Mask]:
        """Return, for each holding, the nodes that lead to a goal; see `Puzzle.exits`.

        `unexplored` is what to assume of the holdings that the budget did not stretch to.
        """
        found: dict[Holding, Mask] = {}
        for holding, layer in reversed(self.layers.items()):
            ends = np.zeros(self.puzzle.count, bool)
            ends[goals.nodes[layer.met[goals.owners]]] = True
            for nodes, _, then in layer.steps:
                ends[nodes] |= found[then][nodes] if then in found else unexplored
            if (layer.reached & ~ends).any():
                ends = self.puzzle.flood(np.flatnonzero(ends), self.usable(layer), backwards=True)
            found[holding] = ends
        return found

    def losing(self, goals: Sites) -> Mask:
        """Return the nodes that are shown to be reached in a state that leads to no goal."""
        found = np.zeros(self.puzzle.count, bool)
        for holding, winning in self.winning(goals, unexplored=True).items():
            found |= self.layers[holding].reached & ~winning
        return found

    def usable(self, layer: Layer) -> Mask:
        """Return the links that can be taken without leaving a layer."""
        return self.puzzle.open_links(layer.met) & ~layer.is_stop[self.puzzle.links.sources]

    def _layer(self, holding: Holding, entries: Array) -> Layer | None:
        """Flood the graph with one holding. Returns None if the budget runs out."""
        if not self._budget.spend():
            return None
        puzzle, (owners, nodes, is_forced) = self.puzzle, self.puzzle.sites
        met = puzzle.meets(np.maximum(holding.held, self._least))
        remaining = np.unpackbits(np.frombuffer(holding.remaining, np.uint8)).view(bool)
        remaining = remaining[: len(puzzle.gifts.kinds)]
        is_ready = (remaining & met[puzzle.gifts.opens])[owners]
        is_optional = is_ready & self._is_optional[owners]

        is_stop = np.zeros(puzzle.count, bool)
        is_stop[nodes[is_optional & is_forced]] = True
        usable = puzzle.open_links(met) & ~is_stop[puzzle.links.sources]
        # The sites whose gifts are taken together: all in a component, or else the forced ones.
        is_due = is_ready & (~is_optional | is_forced)
        has_plain_gifts = (is_ready & ~is_optional).any()
        components = puzzle.components(usable) if has_plain_gifts else np.arange(puzzle.count)
        is_stop = _in_components(components, nodes[is_due])
        reached = np.zeros(puzzle.count, bool)
        reached[entries] = True
        if not is_stop[entries].all():
            reached = puzzle.flood(entries, usable & ~is_stop[puzzle.links.sources])
        reached = _in_components(components, reached)

        # Components that give the same are one step, however many there are.
        due, alike = np.flatnonzero(is_due & reached[nodes]), defaultdict[bytes, list[Array]](list)
        for _, own in group_by(components[nodes[due]]):
            alike[distinct(self._effects[owners[due[own]]]).tobytes()].append(due[own])
        free = np.flatnonzero(is_optional & (reached & ~is_stop)[nodes])
        singly = group_by(self._effects[owners[free]])
        cost = _STEP_COST * (len(alike) + len(singly))
        if not self._budget.spend(cost + _COMPONENT_COST * sum(map(len, alike.values()))):
            return None

        def step(places: Array, sites: Array) -> Step:
            gifts = distinct(owners[sites])
            return Step(places, gifts, self._holding(holding.held, remaining, gifts))

        steps = [step(nodes[free[own]], free[own]) for _, own in singly]
        for sites in map(np.concatenate, alike.values()):
            steps.append(step(np.flatnonzero(_in_components(components, nodes[sites])), sites))
        return Layer(met, reached, is_stop, steps)

    def _holding(self, held: Array, remaining: Mask, taken: Array) -> Holding:
        """Return the holding after some gifts are taken, and the automatic ones that follow."""
        puzzle, gifts, remaining = self.puzzle, self.puzzle.gifts, remaining.copy()
        while True:
            remaining[taken] = False
            held = np.minimum(held + puzzle.amounts[gifts.kinds[taken]].sum(axis=0), puzzle.enough)
            known = np.maximum(held, self._least)
            met, is_useful = puzzle.meets(known), puzzle.amounts @ (known < puzzle.enough) > 0
            remaining &= is_useful[gifts.kinds] & ~met[gifts.closes]
            taken = np.flatnonzero(remaining & gifts.is_automatic & met[gifts.opens])
            if not len(taken):
                return Holding(int(held.sum()), held.tobytes(), np.packbits(remaining).tobytes())


def _in_components(components: Array, nodes: Array) -> Mask:
    """Return all the nodes that share a component with one of `nodes`."""
    is_chosen = np.zeros(len(components), bool)
    is_chosen[components[nodes]] = True
    return np.asarray(is_chosen[components])


def _closing_names(puzzle: Puzzle) -> Mask:
    """Return the names that close a link, or take a gift away."""
    return puzzle.names_in(np.append(puzzle.links.closes, puzzle.gifts.closes))


def _gifts_leading_to(puzzle: Puzzle, names: Mask) -> Mask:
    """Return the gifts of these names, and of any name that may force such a gift on the player."""
    gifts, sites = puzzle.gifts, puzzle.sites
    is_forced = gifts.is_automatic.copy()
    is_forced[sites.owners[sites.is_forced]] = True
    while True:
        found = np.asarray(puzzle.amounts @ names > 0)[gifts.kinds]
        more = puzzle.names_in(gifts.opens[found & is_forced]) & ~names
        if not more.any():
            return np.asarray(found)
        names = names | more
