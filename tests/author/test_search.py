"""The search and its shortcuts, held to a search of every state of random puzzles."""

from unittest.mock import patch

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from dungeon3d.author import search as searching
from dungeon3d.author.puzzle import ALWAYS, NEVER, TOO_MANY, Gifts, Puzzle, Sites, links_between
from dungeon3d.author.search import Budget, Search
from dungeon3d.author.traps import find_traps

NEEDS = np.array([(0, 0, 0), (TOO_MANY, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1), (2, 0, 0)])
NODES, GIFTS = 9, 6


def random_puzzle(seed):
    """A tree of nodes, some of them gates, with drops, and perhaps a teleporter that wakes."""
    rng = np.random.default_rng(seed)
    gates = rng.choice([ALWAYS] * 8 + [2, 3, 4, 5], NODES) * (np.arange(NODES) > 0)
    pairs = [(rng.integers(node), node) for node in range(1, NODES)]
    pairs += [pair[::-1] for pair in pairs if rng.random() < 0.8]
    pairs += list(rng.integers(NODES, size=(rng.integers(3), 2)))
    links = [(a, b, gates[b], NEVER) for a, b in pairs if a != b]
    if rng.random() < 0.4:
        pad, wakes = rng.integers(1, NODES), rng.integers(2, 6)
        links = [(NODES if a == pad else a, *rest) for a, *rest in links]
        links += [(pad, NODES, ALWAYS, wakes), (pad, 0, wakes, NEVER)]
    kinds = rng.integers(3, size=GIFTS)
    opens, closes = (rng.choice([none] * 12 + [2, 3, 5], GIFTS) for none in (ALWAYS, NEVER))
    gifts = Gifts(kinds, opens, closes, rng.random(GIFTS) < 0.1)
    sites = Sites(np.arange(GIFTS), rng.permutation(NODES)[:GIFTS], rng.random(GIFTS) < 0.5)
    exits = Sites(rng.choice([ALWAYS, 3], 1), np.array([NODES - 1]), np.array([True]))
    links, amounts = links_between(*np.array(links).T), np.eye(3, dtype=np.int64)
    return Puzzle(NODES + 1, 0, links, NEEDS, amounts, 0 * amounts[0], gifts, sites, exits)


def every_state(puzzle):
    """Return each state (node, gifts taken) with those that follow it, and the states that win."""
    gifts, sites = puzzle.gifts, puzzle.sites
    follows, won, waiting = {}, set(), [(0, frozenset())]
    while waiting:
        node, taken = state = waiting.pop()
        if state in follows:
            continue
        met = puzzle.meets(puzzle.amounts[gifts.kinds[list(taken)]].sum(axis=0))
        ready = set(np.flatnonzero(met[gifts.opens] & ~met[gifts.closes]).tolist()) - taken
        here = {gift for gift in ready if sites.nodes[gift] == node}
        due = {gift for gift in ready if gifts.is_automatic[gift]}
        if due := due or {gift for gift in here if sites.is_forced[gift]}:
            follows[state] = [(node, taken | due)]
        else:
            follows[state] = [(node, taken | {gift}) for gift in here] + [
                (target, taken)
                for source, target, opens, closes, _ in np.transpose(puzzle.links).tolist()
                if source == node and met[opens] and not met[closes]
            ]
        if node == puzzle.exits.nodes[0] and met[puzzle.exits.owners[0]]:
            won.add(state)
        waiting += follows[state]
    while more := {state for state, then in follows.items() if not won.isdisjoint(then)} - won:
        won |= more
    return follows, won


@settings(max_examples=150)
@given(st.integers(0, 1 << 30))
def test_reach_wins_and_traps_are_those_of_every_state(seed):
    puzzle = random_puzzle(seed)
    states, won = every_state(puzzle)
    search = Search(puzzle, Budget(puzzle)).explore()
    assert set(np.flatnonzero(search.reached)) == {node for node, _ in states}
    assert search.met_at(*puzzle.exits[:2]).any() == bool(won)
    if won:
        traps, doubts = find_traps(search, puzzle.exits)
        assert set(np.flatnonzero(traps)) == {node for node, _ in states.keys() - won}
        assert not doubts.any()
        with patch.multiple(searching, _WORK=0, _LEAST_FLOODS=1 + seed % 6):
            shown, doubts = find_traps(search, puzzle.exits)
        assert (shown <= traps).all() and (traps <= shown | doubts).all()  # if it is cut short
