"""Which rock a print can do without."""

import numpy as np

from ...grid import Ints, Mask, max_filter, neighbours, true_cells
from ...grid.grouping import distinct_rows
from ...grid.regions import find_regions


def spare_rock(is_open: Mask, is_wall: Mask) -> tuple[Mask, Mask]:
    """The thick rock, and that part of it whose base must stay to hold the rest together."""
    thick = _in_blocks(is_wall & ~max_filter(is_open)) & is_open.any()
    kept = (is_open | is_wall) & ~thick
    between = thick & _spanned(kept)[:, None] & _spanned(kept.T)
    ties = _ties(kept, thick)
    shorter = _ties(kept, between)
    is_enough = len(find_regions(kept | shorter)) == len(find_regions(kept | ties))
    return thick, shorter if is_enough else ties


def _in_blocks(mask: Mask) -> Mask:
    """The cells of its 2×2 blocks. The sides of a narrower hole would cost more than it saves."""
    blocks = np.pad(mask[:-1, :-1] & mask[1:, :-1] & mask[:-1, 1:] & mask[1:, 1:], 1)
    return np.asarray(blocks[:-1, :-1] | blocks[1:, :-1] | blocks[:-1, 1:] | blocks[1:, 1:])


def _spanned(mask: Mask) -> Mask:
    """The rows from the first with a true cell to the last."""
    line = np.asarray(mask.any(axis=1))
    return np.asarray(np.logical_or.accumulate(line) & np.logical_or.accumulate(line[::-1])[::-1])


def _ties(kept: Mask, rock: Mask) -> Mask:
    """The regions of `rock` that touch more than one region of `kept`."""
    bodies, rocks = (_labels(mask) for mask in (kept, rock))
    beside = np.stack(neighbours(np.pad(bodies, 1)))
    touches = rock & (beside > 0)
    own = np.broadcast_to(rocks, beside.shape)[touches]
    pairs, _ = distinct_rows(own, beside[touches])
    return np.asarray(np.bincount(own[pairs], minlength=rocks.max() + 1)[rocks] > 1)


def _labels(mask: Mask) -> Ints:
    labels = np.zeros(mask.shape, np.int32)
    labels[mask] = find_regions(mask).label_at(*true_cells(mask))
    return labels
