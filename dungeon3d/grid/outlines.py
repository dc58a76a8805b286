"""Joining line segments into closed polylines, and simplifying those."""

import numpy as np

from .arrays import Array
from .grouping import distinct_rows, expand_groups, group_starts, run_begins
from .regions import union_find


def join_segments(starts: Array, ends: Array) -> tuple[Array, Array]:
    """Join directed segments, given by (m, 2) ends, into closed loops without collinear points.

    Returns the (n, 2) corners, loop after loop, and the number in each loop. A loop repeats its
    first corner at its end. As many segments must start at any point as end there.
    """
    points = distinct_rows(*np.concatenate([starts, ends]).T)[1].reshape(2, -1)
    leaving, arriving = np.argsort(points, axis=1, kind="stable")
    following = np.empty_like(leaving)
    following[arriving] = leaving

    (x, y), (next_x, next_y) = (ends - starts).T, (ends - starts)[following].T
    turns = x * next_y != y * next_x
    loops = union_find(len(starts), np.arange(len(starts)), following)
    order = np.lexsort((-_steps_to(loops, following), loops))
    order = order[turns[order]]
    sizes = np.unique(loops[order], return_counts=True)[1]
    loop, number = expand_groups(sizes + 1)
    closed = order[group_starts(sizes)[loop] + number % sizes[loop]]
    return ends[closed], sizes + 1


def simplify_loops(corners: Array, sizes: Array, tolerance: float) -> tuple[Array, Array]:
    """Simplify all the loops from `join_segments` at once, by the Douglas-Peucker algorithm.

    No corner that is dropped lies further than `tolerance` from the result.
    """
    is_kept = np.zeros(len(corners), bool)
    is_kept[group_starts(sizes)] = is_kept[sizes.cumsum() - 1] = True
    points = corners @ (1, 1j)
    while not is_kept.all():
        kept, segment = np.flatnonzero(is_kept), is_kept.cumsum() - 1
        start, chord = points[kept][segment], np.diff(points[kept], append=0)[segment]
        along = np.clip(((points - start) * chord.conj()).real / (np.abs(chord) ** 2 + 1e-12), 0, 1)
        gaps = np.abs(points - start - along * chord)
        worst = (gaps == np.maximum.reduceat(gaps, kept)[segment]) & (gaps > tolerance)
        if not worst.any():
            break
        is_kept[np.flatnonzero(worst)[run_begins(segment[worst])]] = True
    return corners[is_kept], np.bincount(expand_groups(sizes)[0][is_kept], minlength=len(sizes))


def _steps_to(goals: Array, following: Array) -> Array:
    """Count the steps along `following` from each node to its goal, by pointer jumping."""
    is_goal = goals == np.arange(len(goals))
    steps, jump = (~is_goal).astype(np.intp), np.where(is_goal, goals, following)
    while (jump != goals).any():
        steps, jump = steps + steps[jump], jump[jump]
    return np.asarray(steps)
