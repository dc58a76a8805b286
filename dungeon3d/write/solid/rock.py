"""Finding the solid rock that a print can leave out to save plastic."""

from functools import reduce

import numpy as np

from ...grid import Mask, max_filter, neighbours
from ...grid.grouping import distinct_rows
from ...grid.regions import find_regions


def spare_rock(is_open: Mask, is_wall: Mask, square_cells: int) -> tuple[Mask, Mask]:
    """Return masks of the rock that can be left out, and of the bridges within that rock.

    A bridge keeps its base, so that the rooms which it joins stay one body.
    """
    # The sides of a hole under two squares wide would take more plastic than it saves.
    thick = (
        binary_open(is_wall & ~max_filter(is_open, square_cells), 2 * square_cells) & is_open.any()
    )
    kept = (is_open | is_wall) & ~thick
    between = thick & _row_span(kept)[:, None] & _row_span(kept.T)
    bridges = _bridges(kept, thick)
    shorter = _bridges(kept, between)
    is_enough = len(find_regions(kept | shorter)) == len(find_regions(kept | bridges))
    return thick, shorter if is_enough else bridges


def binary_open(mask: Mask, side: int) -> Mask:
    """Keep only the cells that lie in a full block of `side` × `side` (morphological opening)."""
    padded = np.pad(mask, side - 1)
    for combine in np.logical_and, np.logical_and, np.logical_or, np.logical_or:
        length = len(padded) - side + 1
        padded = reduce(combine, (padded[first : first + length] for first in range(side))).T
    return padded


def _row_span(mask: Mask) -> Mask:
    """Return a (rows,) mask that runs from the first row with a true cell to the last."""
    line = np.asarray(mask.any(axis=1))
    return np.asarray(np.logical_or.accumulate(line) & np.logical_or.accumulate(line[::-1])[::-1])


def _bridges(kept: Mask, rock: Mask) -> Mask:
    """Return a mask of the regions of `rock` that touch more than one region of `kept`."""
    bodies, rocks = (find_regions(mask).labels() for mask in (kept, rock))
    beside = np.stack(neighbours(np.pad(bodies, 1)))
    touches = rock & (beside > 0)
    own = np.broadcast_to(rocks, beside.shape)[touches]
    pairs, _ = distinct_rows(own, beside[touches])
    return np.asarray(np.bincount(own[pairs], minlength=rocks.max() + 1)[rocks] > 1)
