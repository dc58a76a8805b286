"""Which corners of a border move, and how far: less than half a cell on either axis.

Points are complex numbers here, column + i × row.
"""

from typing import NamedTuple

import numpy as np

from ...grid import Array, Mask
from ...grid.chains import STEPS, Chains, run_to

FARTHEST = 0.49
HEADINGS = (STEPS @ (1, 1j)).astype(np.complex64)
_LIKE_STEP = 8  # cells within which a second step makes a slope of the first
_LONGEST_ARC = 16  # a straight run between two slopes that is longer than this stays straight
_SHORT_RUN = 3
_PASSES = 12
_PASSES_ON_A_STROKE = 2
_TIP = np.cos(np.radians(72))  # two slopes that meet at more than this angle make a corner


class Strokes(NamedTuple):
    """What a large painting tells of each node of its walls."""

    shifts: Array  # from the side after it to the painted edge
    is_round: Mask  # that edge has no corner here


def offsets(chains: Chains, is_pinned: Mask, is_organic: bool, strokes: Strokes | None) -> Array:
    """How far each node moves."""
    is_pinned = is_pinned | chains.is_end
    is_corner, ones = (chains.turns != 0) | is_pinned, np.ones(len(is_pinned), np.int8)
    doublings = (_SHORT_RUN if is_organic else _LONGEST_ARC).bit_length()
    ahead, to_ahead = run_to(is_corner, chains.after, ones, doublings)
    behind, to_behind = run_to(is_corner, chains.before, ones, doublings)
    tips = np.zeros(len(ones), np.complex64)
    if is_organic:
        is_free = is_corner & ~is_pinned
        for corner, distance in (ahead, to_ahead), (behind, to_behind):
            is_free |= ~is_corner & ~is_pinned[corner] & (distance <= _SHORT_RUN)
        free_x = free_y = is_free
    else:
        is_free = _on_slopes(chains, ahead, to_ahead, behind, to_behind)
        is_free = (is_free | (is_corner & strokes.is_round) if strokes else is_free) & ~is_pinned
        free_x, free_y = _freedoms(chains, is_corner, is_free, ahead, to_ahead, behind, to_behind)
        tips = _tips(chains, free_x & free_y, ahead, to_ahead)
        free_x, free_y = free_x & (tips == 0), free_y & (tips == 0)

    freedom = np.stack([free_x, free_y], axis=1).astype(np.float32)
    kinks = (HEADINGS.take(chains.leaving) - HEADINGS.take(chains.arriving)) / 2
    moved = _relaxed(chains, tips, kinks, freedom, _PASSES)
    # Relaxing shrinks every curve. What is left of the offsets when they are relaxed is that.
    moved -= _relaxed(chains, moved - tips, 0 * kinks, freedom, _PASSES)
    if not strokes:
        return moved
    painted = _allowed((strokes.shifts + strokes.shifts[chains.before] + kinks) / 2, freedom)
    painted = _relaxed(chains, tips + painted, kinks, freedom, _PASSES_ON_A_STROKE)
    return np.where(chains.layers == 0, painted, moved)


def _on_slopes(
    chains: Chains, ahead: Array, to_ahead: Array, behind: Array, to_behind: Array
) -> Mask:
    """The corners of pixel staircases: those of a step one cell long that has a like step near."""
    turns = chains.turns
    is_step = (to_ahead == 1) & (turns * turns[ahead] == -1)
    next_step = ahead[ahead]
    is_near = to_ahead[ahead] <= _LIKE_STEP
    corners = np.flatnonzero(is_step & is_step[next_step] & is_near & (turns[next_step] == turns))
    is_free = np.zeros(len(turns), bool)
    for _ in range(4):
        is_free[corners], corners = True, ahead[corners]
    # On a circle of 9 or 10 cells, the two steps are unlike, and a corner of 2 by 2 parts them.
    is_arc = is_step & (to_ahead[ahead] == 2) & (to_ahead[next_step] == 2)
    corners = np.flatnonzero(is_arc & (turns[next_step] == turns))
    last_step = ahead[next_step[corners]]
    corners = corners[is_step[last_step] & (turns[last_step] == -turns[corners])]
    for _ in range(5):
        is_free[corners], corners = True, ahead[corners]
    is_short = (turns != 0) & (to_ahead <= _SHORT_RUN) & (to_behind <= _SHORT_RUN)
    return np.asarray(is_free | (is_short & is_free[ahead] & is_free[behind]))


def _freedoms(
    chains: Chains,
    is_corner: Mask,
    is_free: Mask,
    ahead: Array,
    to_ahead: Array,
    behind: Array,
    to_behind: Array,
) -> tuple[Mask, Mask]:
    """On each axis. A run that has to stay straight lets its corners only slide along it."""
    longest = np.where(chains.turns == chains.turns[ahead], _LONGEST_ARC, _LIKE_STEP)
    bends = is_free & is_free[ahead] & (to_ahead <= longest)  # of the run after each corner
    is_free = np.where(is_corner, is_free, bends[behind] & (to_behind <= _LONGEST_ARC))
    stiff_runs = (is_corner & ~bends, chains.leaving), (is_corner & ~bends[behind], chains.arriving)
    free_x, free_y = (
        is_free & ~np.logical_or.reduce([stiff & (way % 2 == axis) for stiff, way in stiff_runs])
        for axis in (0, 1)
    )
    return free_x, free_y


def _tips(chains: Chains, is_free: Mask, ahead: Array, to_ahead: Array) -> Array:
    """Fixed offsets that draw out the blunt end between two slopes into a sharp corner."""
    turns, points = chains.turns, chains.cols + 1j * chains.rows
    firsts = np.flatnonzero(
        is_free & is_free[ahead] & (turns * turns[ahead] == 1) & (to_ahead <= 2)
    )
    early, late = firsts, ahead[firsts]
    for _ in range(4):
        early, late = chains.before[early], chains.after[late]
    arriving, leaving = points[firsts] - points[early], points[late] - points[ahead[firsts]]
    is_sharp = (leaving * arriving.conj()).real < _TIP * np.abs(leaving * arriving)
    firsts = firsts[is_sharp & is_free[early] & is_free[late]]

    tips, is_single = np.zeros(len(points), np.complex64), to_ahead[firsts] == 1
    along, outwards = (
        FARTHEST * HEADINGS[way[firsts]] for way in (chains.leaving, chains.arriving)
    )
    tips[firsts], tips[chains.after[firsts]] = (
        along * is_single,
        np.where(is_single, -along, outwards),
    )
    return tips


def _relaxed(chains: Chains, moved: Array, kinks: Array, freedom: Array, passes: int) -> Array:
    """Each pass takes every node half-way to the middle of its two neighbours."""
    moved, quarters = moved.astype(np.complex64), freedom.ravel() / 4
    kept, pulls = 1 - 2 * quarters, 2 * kinks.view(np.float32) * quarters
    pairs = moved.view(np.float32)
    for _ in range(passes):
        near = (moved.take(chains.before) + moved.take(chains.after)).view(np.float32)
        pairs *= kept
        pairs += near * quarters + pulls
    return moved


def _allowed(moves: Array, freedom: Array) -> Array:
    pairs = moves.astype(np.complex64).view(np.float32).reshape(-1, 2)
    return np.asarray((pairs * freedom).view(np.complex64).ravel())
