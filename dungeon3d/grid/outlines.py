"""Joining segments into closed outlines."""

import numpy as np

from .arrays import Array
from .grouping import distinct_rows, expand_groups, group_starts, run_begins
from .regions import union_find


def outlines(starts: Array, ends: Array) -> tuple[Array, Array]:
    """(n, 2) corners, loop after loop, and how many each loop has. Each ends where it began.

    As many of the (m, 2) segments must start at any point as end there.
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


def simplified(corners: Array, sizes: Array, tolerance: float) -> tuple[Array, Array]:
    """The same loops with fewer corners, and nowhere further off than `tolerance`.

    Douglas and Peucker's method, on all stretches at once.
    """
    is_kept = np.zeros(len(corners), bool)
    is_kept[group_starts(sizes)] = is_kept[sizes.cumsum() - 1] = True
    points = corners @ (1, 1j)
    while not is_kept.all():
        kept, stretch = np.flatnonzero(is_kept), is_kept.cumsum() - 1
        start, chord = points[kept][stretch], np.diff(points[kept], append=0)[stretch]
        along = np.clip(((points - start) * chord.conj()).real / (np.abs(chord) ** 2 + 1e-12), 0, 1)
        gaps = np.abs(points - start - along * chord)
        worst = (gaps == np.maximum.reduceat(gaps, kept)[stretch]) & (gaps > tolerance)
        if not worst.any():
            break
        is_kept[np.flatnonzero(worst)[run_begins(stretch[worst])]] = True
    return corners[is_kept], np.bincount(expand_groups(sizes)[0][is_kept], minlength=len(sizes))


def _steps_to(goals: Array, following: Array) -> Array:
    """How far each node is from its goal along `following`, by pointer jumping."""
    is_goal = goals == np.arange(len(goals))
    steps, jump = (~is_goal).astype(np.intp), np.where(is_goal, goals, following)
    while (jump != goals).any():
        steps, jump = steps + steps[jump], jump[jump]
    return np.asarray(steps)
