"""The findings about where the player can get to: exits, areas, locks and traps."""

from collections.abc import Iterator

import numpy as np

from ..errors import count_with_noun
from ..grid import Mask, first_true_cell, lookup, true_cells
from ..level import Level
from ..level.body import HIGHEST_STEP, LOWEST_OPENING
from ..level.navigation.clearance import acting_cells
from ..level.navigation.roles import is_blocker, is_danger, is_teleporter
from ..level.navigation.start import unfolded_start
from ..level.navigation.unfolding import folded
from ..level.patches import anchor_cells
from ..level.rules import name_totals
from ..level.tiles import NOTHING
from .findings import FindingGroup, first_cells
from .gaps import narrow_gaps
from .locks import locked_out
from .proof import Proof, proof_of
from .traps import find_traps

_TOO_LARGE = "there are too many orders of play to try them all"
_SIMPLIFY = "use fewer one-way moves, or fewer things that are counted"


def check_ways(level: Level) -> Iterator[FindingGroup]:
    """Find exits and areas that cannot be reached, needs that are never met, and traps."""
    if unfolded_start(level) is None or not level.cell_counts[level.is_free].any():
        cols, rows = np.array([first_true_cell(level.grid != NOTHING) or (0, 0)]).T
        message = "there is no floor to stand on; paint some green (#22B14C) between the walls"
        yield FindingGroup("no-floor", cols, rows, message)
        return
    proof = proof_of(folded(level))
    yield _unreachable_exits(proof)
    if proof.is_complete:
        yield locked_out(proof)
    yield from _unreachable_areas(proof)
    if proof.is_complete:
        yield from _traps(proof)
    elif proof.can_be_won:
        yield _unproved(proof, "the level can be won, but may have a trap or a need never met")
    else:
        yield _unproved(proof, "it is not known whether the level can be won")


def _no_way(level: Level) -> str:
    """Return what follows "cannot be reached" when no need is to blame."""
    cure = "paint a way to it" + _or_move(level, "that blocks one")
    if level.source.coordinates:
        cure = "if it should be, give it a door in the program that made the map"
    elif level.has_heights:
        cure += f"; a step may be {HIGHEST_STEP} high, and an opening must be {LOWEST_OPENING}"
    if folded(level).stack:
        cure += "; stairs reach the next storey only if they are painted there too"
    if level.cell_counts[is_danger(level)].any():
        cure += "; no way leads through what hurts"
    if level.cell_counts[is_teleporter(level)].any():
        cure += "; a teleporter cannot be walked across"
    return f"from the start; {cure}"


def _or_move(level: Level, which: str) -> str:
    """Return the advice to move a sprite that is in the way; "" if none is painted."""
    painted = np.flatnonzero(is_blocker(level) & level.settings.of_kind("sprite"))
    names = {level.tiles[index].name for index in painted if level.cell_counts[index]}
    return f", or move the {'lamp' if 'lamp' in names else 'sprite'} {which}" * bool(names)


def _wanted(level: Level) -> str:
    """Return "a key" if the level has one, and otherwise "something"."""
    return "a key" if name_totals(level)["key"] else "something"


def _unreachable_exits(proof: Proof) -> FindingGroup:
    level, at_exits = proof.level, proof.layout.exit_cells
    exits = lookup(level.settings.of_kind("exit"), level.grid)
    labels, anchors = proof.graph.regions.label_at(*at_exits), acting_cells(level, *at_exits)

    def exits_in(chosen: Mask) -> Mask:
        """Return (H, W): the cells of the exits that can be used from some chosen region."""
        found, is_chosen = np.zeros_like(exits), chosen[labels] & (labels > 0)
        found[anchors[1][is_chosen], anchors[0][is_chosen]] = True
        found[exits] = found[anchor_cells(level, *true_cells(exits))[::-1]]
        return found

    possible = proof.usable_exits if proof.is_complete else proof.reached_if_unlocked
    cols, rows = first_cells(exits & ~exits_in(possible))
    wants_key = exits_in(proof.reached_if_unlocked)[rows, cols]
    causes = _no_way(level), f"or used without {_wanted(level)} that is out of reach"
    return FindingGroup(
        "unreachable-exit",
        cols,
        rows,
        lambda number: f"this exit cannot be reached {causes[int(wants_key[number])]}",
    )


def _unreachable_areas(proof: Proof) -> Iterator[FindingGroup]:
    level, regions = proof.level, proof.graph.regions
    cols, rows, is_behind_gap = narrow_gaps(proof)
    narrow = (
        "the only way to the floor here is too narrow; "
        f"make it at least {level.square_cells // 2 + 1} cells wide{_or_move(level, 'in it')}"
    )
    yield FindingGroup("too-narrow", cols, rows, narrow)
    exit_cells = np.bincount(regions.label_at(*proof.layout.exit_cells), minlength=len(regions) + 1)
    is_lost = ~(proof.reached_if_unlocked | proof.is_ignored | is_behind_gap)
    is_lost[1:] &= exit_cells[1:] != regions.sizes
    yield _areas(proof, "unreachable-area", is_lost, f"cannot be reached {_no_way(level)}")


def _traps(proof: Proof) -> Iterator[FindingGroup]:
    goals, by_region = proof.goals, proof.layout.by_region
    traps, doubts = find_traps(proof.search, goals)
    if traps.any():
        goal = "to an exit" if proof.can_be_won else "back to the start"
        dead_end = by_region(traps & ~proof.puzzle.flood(goals.nodes, backwards=True))
        advice = f"can be entered, but no way leads from it {goal}; paint stairs out of it"
        yield _areas(proof, "trap", dead_end, advice)
        advice = (
            f"can be entered without {_wanted(proof.level)} that the way from it {goal} needs; "
            "paint stairs back"
        )
        if not proof.puzzle.is_monotone:
            advice = f"can be entered holding too little, or too much, for the way from it {goal}"
        yield _areas(proof, "trap", by_region(traps) & ~dead_end, advice)
    if (by_region(doubts) & ~by_region(traps)).any():
        verdict = "the level can be won, but may" if proof.can_be_won else "the level may"
        yield _unproved(proof, f"{verdict} have a trap that is not listed")


def _unproved(proof: Proof, verdict: str) -> FindingGroup:
    cols, rows = np.array([proof.layout.first_cell]).T
    return FindingGroup("unproved", cols, rows, f"{_TOO_LARGE}: {verdict}; {_SIMPLIFY}")


def _areas(proof: Proof, code: str, chosen: Mask, fault: str) -> FindingGroup:
    """Report the chosen regions, largest first. Those that a drop links count as one area."""
    graph, side, chosen = proof.graph, proof.level.square_cells, chosen[1:]
    regions, firsts = graph.regions, graph.areas(np.append(False, chosen))[1:] - 1
    sizes = np.bincount(firsts, regions.sizes * chosen).astype(int)
    areas = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    cols, rows = regions.firsts

    def describe(number: int) -> str:
        size = int(sizes[areas[number]])
        if side == 1:
            return f"an area of {count_with_noun(size, 'cell')} {fault}"
        squares = max(round((size**0.5 / side + 0.4) ** 2), 1)  # with the strip along its walls
        return f"an area of about {count_with_noun(squares, 'square')} {fault}"

    return FindingGroup(code, cols[areas], rows[areas], describe)
