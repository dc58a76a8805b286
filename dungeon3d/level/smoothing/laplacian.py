"""Constrained Laplacian smoothing of boundaries: which corners may move, and how far they do.

Points and offsets are complex numbers here, column + i × row. A *run* is a straight part of a
boundary, a *step* is a jog of one cell, and a *slope* is a series of steps: an aliased diagonal.
"""

from typing import NamedTuple

import numpy as np

from ...grid import Array, Mask
from ...grid.chains import COMPASS_STEPS, Chains, walk_to_goal

MAX_OFFSET = 0.49  # cells on either axis; under a half, so that corners never cross
HEADINGS = (COMPASS_STEPS @ (1, 1j)).astype(np.complex64)  # COMPASS, as complex numbers
_MAX_STEP_SPACING = 8  # cells; two steps in the same direction that are this near form a slope
_LONGEST_ARC = 16  # cells; a longer run between two slopes stays straight
_SHORT_RUN = 3  # cells; a run this short bends along with the corners near it
_PASSES = 12  # of smoothing
_PASSES_IF_PAINTED = 2  # of smoothing, where a large painting gives the edge's true position
_TIP_COS = np.cos(np.radians(72))  # two slopes that meet with a greater turn form a sharp tip


class PaintedEdges(NamedTuple):
    """Where the walls of a large painting really lie, with (n,) values for the nodes of chains."""

    shifts: Array  # complex offset from the cell side after the node to the painted edge
    is_round: Mask  # the painted edge has no corner here
    is_known: Mask  # the painting says where this edge lies


def smooth_chains(
    chains: Chains, is_pinned: Mask, rounding: int, painted_edges: PaintedEdges | None
) -> Array:
    """Smooth chains, and return (n,) the complex offset of each node, in cells.

    With a `rounding` of 0, only slopes move. Otherwise every corner that is not pinned is rounded,
    along with the nodes that many cells from it.
    """
    is_pinned = is_pinned | chains.is_end
    is_corner, ones = (chains.turns != 0) | is_pinned, np.ones(len(is_pinned), np.int8)
    doublings = (rounding or _LONGEST_ARC).bit_length()
    ahead, to_ahead = walk_to_goal(is_corner, chains.after, ones, doublings)
    behind, to_behind = walk_to_goal(is_corner, chains.before, ones, doublings)
    tips = np.zeros(len(ones), np.complex64)
    if rounding:
        is_free = is_corner & ~is_pinned
        for corner, distance in (ahead, to_ahead), (behind, to_behind):
            is_free |= ~is_corner & ~is_pinned[corner] & (distance <= rounding)
        free_x = free_y = is_free
    else:
        is_free = _slope_corners(chains, ahead, to_ahead, behind, to_behind)
        if painted_edges:
            is_free = is_free | (is_corner & painted_edges.is_round)
        is_free = is_free & ~is_pinned
        free_x, free_y = _free_axes(chains, is_corner, is_free, ahead, to_ahead, behind, to_behind)
        tips = _sharpen_tips(chains, free_x & free_y, ahead, to_ahead)
        free_x, free_y = free_x & (tips == 0), free_y & (tips == 0)

    freedom = np.stack([free_x, free_y], axis=1).astype(np.float32)
    kinks = (HEADINGS.take(chains.leaving) - HEADINGS.take(chains.arriving)) / 2
    moved = _laplacian_smooth(chains, tips, kinks, freedom, _PASSES)
    # Laplacian smoothing shrinks curves, so subtract the smoothed displacement.
    moved -= _laplacian_smooth(chains, moved - tips, 0 * kinks, freedom, _PASSES)
    if not painted_edges:
        return moved
    painted = _zero_locked_axes(
        (painted_edges.shifts + painted_edges.shifts[chains.before] + kinks) / 2, freedom
    )
    painted = _laplacian_smooth(chains, tips + painted, kinks, freedom, _PASSES_IF_PAINTED)
    return np.where(painted_edges.is_known, painted, moved)


def _slope_corners(
    chains: Chains, ahead: Array, to_ahead: Array, behind: Array, to_behind: Array
) -> Mask:
    """Return the corners of slopes: those of each step that has one near it in the same direction.

    The corners of small circles, and short runs between two slopes, count too.
    `ahead` and `behind` are the nearest corners along the chain, and `to_...` their distances.
    """
    turns = chains.turns
    is_step = (to_ahead == 1) & (turns * turns[ahead] == -1)
    next_step = ahead[ahead]
    is_near = to_ahead[ahead] <= _MAX_STEP_SPACING
    corners = np.flatnonzero(is_step & is_step[next_step] & is_near & (turns[next_step] == turns))
    is_free = np.zeros(len(turns), bool)
    for _ in range(4):
        is_free[corners], corners = True, ahead[corners]
    # A circle of 9 or 10 cells has no slope, but two opposite steps round a corner of 2 by 2.
    is_arc = is_step & (to_ahead[ahead] == 2) & (to_ahead[next_step] == 2)
    corners = np.flatnonzero(is_arc & (turns[next_step] == turns))
    last_step = ahead[next_step[corners]]
    corners = corners[is_step[last_step] & (turns[last_step] == -turns[corners])]
    for _ in range(5):
        is_free[corners], corners = True, ahead[corners]
    is_short = (turns != 0) & (to_ahead <= _SHORT_RUN) & (to_behind <= _SHORT_RUN)
    return np.asarray(is_free | (is_short & is_free[ahead] & is_free[behind]))


def _free_axes(
    chains: Chains,
    is_corner: Mask,
    is_free: Mask,
    ahead: Array,
    to_ahead: Array,
    behind: Array,
    to_behind: Array,
) -> tuple[Mask, Mask]:
    """Return whether each node may move in x, and in y. Straight runs allow only sliding along."""
    longest = np.where(chains.turns == chains.turns[ahead], _LONGEST_ARC, _MAX_STEP_SPACING)
    may_bend = is_free & is_free[ahead] & (to_ahead <= longest)  # of the run after each corner
    is_free = np.where(is_corner, is_free, may_bend[behind] & (to_behind <= _LONGEST_ARC))
    stiff_runs = (
        (is_corner & ~may_bend, chains.leaving),
        (is_corner & ~may_bend[behind], chains.arriving),
    )
    free_x, free_y = (
        is_free & ~np.logical_or.reduce([stiff & (way % 2 == axis) for stiff, way in stiff_runs])
        for axis in (0, 1)
    )
    return free_x, free_y


def _sharpen_tips(chains: Chains, is_free: Mask, ahead: Array, to_ahead: Array) -> Array:
    """Return fixed offsets that pull the blunt end between two slopes into a sharp corner."""
    turns, points = chains.turns, chains.cols + 1j * chains.rows
    firsts = np.flatnonzero(
        is_free & is_free[ahead] & (turns * turns[ahead] == 1) & (to_ahead <= 2)
    )
    early, late = firsts, ahead[firsts]
    for _ in range(4):
        early, late = chains.before[early], chains.after[late]
    arriving, leaving = points[firsts] - points[early], points[late] - points[ahead[firsts]]
    is_sharp = (leaving * arriving.conj()).real < _TIP_COS * np.abs(leaving * arriving)
    firsts = firsts[is_sharp & is_free[early] & is_free[late]]

    tips, is_single = np.zeros(len(points), np.complex64), to_ahead[firsts] == 1
    along, outwards = (
        MAX_OFFSET * HEADINGS[way[firsts]] for way in (chains.leaving, chains.arriving)
    )
    tips[firsts], tips[chains.after[firsts]] = (
        along * is_single,
        np.where(is_single, -along, outwards),
    )
    return tips


def _laplacian_smooth(
    chains: Chains, moved: Array, kinks: Array, freedom: Array, passes: int
) -> Array:
    """Move each node half-way to its neighbours' midpoint, `passes` times; return the offsets.

    `kinks` lead from each unmoved node to that midpoint. `freedom` is (n, 2): 1 on a free axis.
    """
    moved, quarters = moved.astype(np.complex64), freedom.ravel() / 4
    kept, pulls = 1 - 2 * quarters, 2 * kinks.view(np.float32) * quarters
    pairs = moved.view(np.float32)
    for _ in range(passes):
        near = (moved[chains.before] + moved[chains.after]).view(np.float32)
        near *= quarters
        near += pulls
        pairs *= kept
        pairs += near
    return moved


def _zero_locked_axes(moves: Array, freedom: Array) -> Array:
    """Return complex offsets with zeros on the axes where (n, 2) `freedom` is 0."""
    pairs = moves.astype(np.complex64).view(np.float32).reshape(-1, 2)
    return np.asarray((pairs * freedom).view(np.complex64).ravel())
