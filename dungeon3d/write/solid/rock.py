"""Finding the solid rock that a print can leave out to save plastic."""

import numpy as np

from ...grid import Ints, Mask, max_filter, neighbours, true_cells
from ...grid.grouping import distinct_rows
from ...grid.regions import find_regions


def spare_rock(is_open: Mask, is_wall: Mask) -> tuple[Mask, Mask]:
    """Return masks of the rock that can be left out, and of the bridges within that rock.

    A bridge keeps its base, so that the rooms which it joins stay one body.
    """
    thick = _open_2x2(is_wall & ~max_filter(is_open)) & is_open.any()
    kept = (is_open | is_wall) & ~thick
    between = thick & _row_span(kept)[:, None] & _row_span(kept.T)
    bridges = _bridges(kept, thick)
    shorter = _bridges(kept, between)
    is_enough = len(find_regions(kept | shorter)) == len(find_regions(kept | bridges))
    return thick, shorter if is_enough else bridges


def _open_2x2(mask: Mask) -> Mask:
    """Keep only the cells that lie in a full 2×2 square (morphological opening).

    The sides of a narrower hole would take more plastic than it saves.
    """
    squares = np.pad(mask[:-1, :-1] & mask[1:, :-1] & mask[:-1, 1:] & mask[1:, 1:], 1)
    return np.asarray(squares[:-1, :-1] | squares[1:, :-1] | squares[:-1, 1:] | squares[1:, 1:])


def _row_span(mask: Mask) -> Mask:
    """Return a (rows,) mask that runs from the first row with a true cell to the last."""
    line = np.asarray(mask.any(axis=1))
    return np.asarray(np.logical_or.accumulate(line) & np.logical_or.accumulate(line[::-1])[::-1])


def _bridges(kept: Mask, rock: Mask) -> Mask:
    """Return a mask of the regions of `rock` that touch more than one region of `kept`."""
    bodies, rocks = (_labels(mask) for mask in (kept, rock))
    beside = np.stack(neighbours(np.pad(bodies, 1)))
    touches = rock & (beside > 0)
    own = np.broadcast_to(rocks, beside.shape)[touches]
    pairs, _ = distinct_rows(own, beside[touches])
    return np.asarray(np.bincount(own[pairs], minlength=rocks.max() + 1)[rocks] > 1)


def _labels(mask: Mask) -> Ints:
    """Label the connected regions of a mask from 1, with 0 outside them."""
    labels = np.zeros(mask.shape, np.int32)
    labels[mask] = find_regions(mask).label_at(*true_cells(mask))
    return labels
