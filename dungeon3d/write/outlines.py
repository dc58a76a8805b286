"""The outlines of a mask, as closed loops of its corners."""

import numpy as np

from ..grids import Array, places
from ..regions import lowest_linked


def outlines(mask: Array) -> tuple[Array, Array]:
    """(n, 2) corners, loop after loop, and how many each loop has. Each ends where it began."""
    padded = np.pad(mask, 1)
    a, b, c, d = padded[:-1, :-1], padded[:-1, 1:], padded[1:, 1:], padded[1:, :-1]
    # An outline keeps the mask on its right. It heads north, east, south or west ...
    leaving = np.stack([b & ~a, c & ~b, d & ~c, a & ~d])
    arriving = np.stack([c & ~d, d & ~a, a & ~b, b & ~c])
    # ... in stretches, which pair up in the order of the lines that they lie on.
    starts, ends = list[Array](), list[Array]()
    for heading in range(4):
        for found, turns in (starts, leaving & ~arriving), (ends, arriving & ~leaving):
            x, y = places(turns[heading]) if heading % 2 else places(turns[heading].T)[::-1]
            found.append((y * a.shape[1] + x) * 4 + heading)
    start, end = np.concatenate(starts), np.concatenate(ends)

    # Where two cells meet at a corner, the outline has a choice, and turns right.
    corner, heading_in = np.divmod(end, 4)
    turns_right = leaving.reshape(4, -1)[(heading_in + 1) % 4, corner]
    order = np.argsort(start)
    wanted = corner * 4 + (heading_in + np.where(turns_right, 1, 3)) % 4
    following = order[np.searchsorted(start, wanted, sorter=order)]

    stretches = np.arange(len(start))
    loops = lowest_linked(len(start), stretches, following)
    # Pointer jumping counts the stretches from each to its loop's first.
    remaining, jump = (
        (loops != stretches).astype(np.intp),
        np.where(loops == stretches, loops, following),
    )
    while (jump != loops).any():
        remaining, jump = remaining + remaining[jump], jump[jump]
    firsts, sizes = np.unique(loops, return_counts=True)
    keys = np.append(-remaining, -sizes), np.append(loops, firsts)
    corners = np.append(start, start[firsts])[np.lexsort(keys)] // 4
    return np.stack([corners % a.shape[1], corners // a.shape[1]], axis=1), sizes + 1
