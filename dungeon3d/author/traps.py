"""Finding the nodes of a puzzle that play can reach, and then not win from.

A player may leave any gift lying, so there are too many states to try them all. But a game is lost
only by a move that cannot be undone. Most of those are shown to be safe with just what must be held
to get to them. Only the names that are missing after the others are then tried in every order.
"""

from dataclasses import replace

import numpy as np

from ..grid import Array, Mask, take_rows
from ..grid.grouping import distinct, group_by
from .puzzle import ALWAYS, NEVER, Puzzle, Sites
from .search import Budget, Holding, Search


def find_traps(search: Search, goals: Sites) -> tuple[Mask, Mask]:
    """Return the nodes that are shown to be traps, and those that are left in doubt.

    `search` is a complete one from the start.
    """
    puzzle, none = search.puzzle, np.zeros(search.puzzle.count, bool)
    if not len(puzzle.gifts.kinds):
        return search.losing(goals), none
    entries, missing = _unsafe_entries(puzzle, search.reached, goals)
    if not len(entries):
        return none, none
    any_order = Search(puzzle, Budget(puzzle), missing).explore()
    traps = any_order.losing(goals)
    if any_order.is_complete:
        return traps, none
    # The least that was brought to each entry is the likeliest to lose. Play on from that alone.
    seeds: dict[Holding, Array] = {}
    left = entries
    for holding, layer in any_order.layers.items():
        if (is_first := layer.reached[left]).any():
            seeds[holding], left = left[is_first], left[~is_first]
    traps |= Search(puzzle, Budget(puzzle)).explore(seeds).losing(goals)
    doubts = puzzle.flood(entries) & search.reached & ~traps
    nodes, monotone, budget = np.flatnonzero(doubts), _monotone(puzzle), Budget(puzzle)
    for least, own in _by_least_held(puzzle, nodes):
        doubts[nodes[own]] = _may_lose(Search(monotone, budget, least=least), nodes[own], goals)
    return traps, doubts


def _monotone(puzzle: Puzzle) -> Puzzle:
    """Return the puzzle without the links and gifts that can close."""
    links, gifts = puzzle.links, puzzle.gifts
    return replace(
        puzzle,
        links=take_rows(links, links.closes == NEVER),
        gifts=gifts._replace(opens=np.where(gifts.closes == NEVER, gifts.opens, NEVER)),
    )


def _may_lose(search: Search, nodes: Array, goals: Sites) -> Mask:
    """Explore a new search from some nodes, and return those that it does not show to win."""
    winning = search.explore({search.first: nodes}).winning(goals).get(search.first)
    return np.ones(len(nodes), bool) if winning is None else ~winning[nodes]


def _unsafe_entries(puzzle: Puzzle, reached: Mask, goals: Sites) -> tuple[Array, Mask]:
    """Return the ends of one-way links that may lose the game, and the names that decide it."""
    links, monotone, budget = puzzle.links, _monotone(puzzle), Budget(puzzle)
    is_lasting, missing = links.closes == NEVER, np.zeros(len(puzzle.held), bool)
    sources, targets = (each.astype(np.int64) for each in links[:2])
    backwards = (targets * puzzle.count + sources)[is_lasting]
    has_way_back = np.isin(sources * puzzle.count + targets, backwards)
    # A node with a link that closes has another that opens then. Their ends are tried for it.
    passes_on = np.zeros(puzzle.count, bool)
    passes_on[sources[~is_lasting]] = True
    is_one_way = (~has_way_back | passes_on[sources]) & ~passes_on[targets]
    is_one_way &= reached[sources] & reached[targets]
    sources, targets = sources[is_one_way], targets[is_one_way]
    is_sure = ~passes_on[sources]
    if not puzzle.is_monotone:  # then taking a gift can lose the game, too
        sources, targets = np.append(sources, puzzle.start), np.append(targets, puzzle.start)
        is_sure = np.append(is_sure, False)

    unsafe = [np.zeros(0, int)]
    for least, own in _by_least_held(puzzle, targets):
        if not budget.spend():
            return distinct(targets), ~np.zeros_like(missing)
        search = Search(monotone, budget, least=least)
        components = monotone.components(monotone.open_links(puzzle.meets(least)))
        is_undone = is_sure[own] & (components[sources[own]] == components[targets[own]])
        if not len(entries := distinct(targets[own[~is_undone]])):
            continue
        if len(entries := entries[_may_lose(search, entries, goals)]):
            unsafe.append(entries)
            needed = _names_needed_beyond(puzzle, entries, goals)
            missing |= needed & _lacking(search, entries, least)
    return np.concatenate(unsafe), missing


def _by_least_held(puzzle: Puzzle, nodes: Array) -> list[tuple[Array, Array]]:
    """Group nodes by the conditions that every way to them meets.

    Returns the (names,) counts that those imply, with the indices into `nodes`.
    """
    if not len(nodes):
        return []
    conditions, start = distinct(np.append(puzzle.links.opens, ALWAYS)), np.array([puzzle.start])
    passed = [~puzzle.flood(start, puzzle.links.opens != each)[nodes] for each in conditions]
    sets, numbers = np.unique(np.transpose(passed), axis=0, return_inverse=True)
    return [
        (np.vstack([puzzle.needs[conditions[sets[number]]], puzzle.held]).max(axis=0), own)
        for number, own in group_by(numbers.ravel())
    ]


def _names_needed_beyond(puzzle: Puzzle, entries: Array, goals: Sites) -> Mask:
    """Return the names that any link, gift or goal which follows these nodes asks for."""
    beyond, links, gifts = puzzle.flood(entries), puzzle.links, puzzle.gifts
    conditions = (
        links.opens[beyond[links.sources]],
        gifts.opens[puzzle.sites.owners[beyond[puzzle.sites.nodes]]],
        gifts.opens[gifts.is_automatic],
        goals.owners[beyond[goals.nodes]],
    )
    return puzzle.names_in(np.concatenate(conditions))


def _lacking(search: Search, entries: Array, least: Array) -> Mask:
    """Return the names that cannot all be had from some entry without a one-way move."""
    lacking, waiting = np.zeros(len(least), bool), [(search.first, entries)]
    while waiting:
        holding, nodes = waiting.pop()
        if layer := search.layers.get(holding):
            for step in layer.steps:
                if (is_here := np.isin(nodes, step.nodes)).any():
                    waiting.append((step.then, nodes[is_here]))
                    nodes = nodes[~is_here]
        if len(nodes):
            lacking |= np.maximum(holding.held, least) < search.puzzle.enough
    return lacking
