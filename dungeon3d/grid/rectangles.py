"""Greedy meshing: merging the cells of a grid into runs and rectangles."""

from typing import NamedTuple

import numpy as np

from .arrays import Array, Mask, take_rows, true_cells
from .box import Box
from .grouping import run_begins, stable_order


class Rects(NamedTuple):
    """Rectangles, (n,) each, with sides as in a Box and the value that each one holds."""

    left: Array
    top: Array
    right: Array
    bottom: Array
    values: Array

    def take(self, which: Array) -> "Rects":
        """Select rectangles by index or by mask."""
        return take_rows(self, which)

    def within(self, box: Box) -> "Rects":
        """Select the rectangles that lie wholly in a box."""
        inside = (self.left >= box.left) & (self.right <= box.right)
        return self.take(inside & (self.top >= box.top) & (self.bottom <= box.bottom))


def runs_along_rows(mask: Mask, stops: Mask) -> tuple[Array, Array, Array]:
    """Return the left, right and row of each horizontal run of true cells, in reading order.

    Runs are cut wherever `stops`, (H, W + 1), is true. It must be true at both ends of every run.
    """
    padded = np.zeros((len(mask), mask.shape[1] + 2), bool)
    padded[:, 1:-1] = mask
    cols, rows = true_cells(stops & (padded[:, :-1] | padded[:, 1:]))
    begins = np.flatnonzero(padded.take(rows * padded.shape[1] + cols + 1))
    return cols.take(begins), cols[1:].take(begins), rows.take(begins)


def runs_down_columns(mask: Mask, stops: Mask) -> tuple[Array, Array, Array]:
    """Return the top, bottom and column of each vertical run of true cells, column by column.

    Runs are cut wherever `stops`, (H + 1, W), is true. It must be true at both ends of every run.
    """
    padded = np.zeros((len(mask) + 2, mask.shape[1]), bool)
    padded[1:-1] = mask
    cols, rows = true_cells(stops & (padded[:-1] | padded[1:]))
    order = stable_order(cols)  # quicker than transposing the mask
    cols, rows = cols.take(order), rows.take(order)
    begins = np.flatnonzero(padded[1:].take(rows * mask.shape[1] + cols))
    return rows.take(begins), rows[1:].take(begins), cols.take(begins)


def greedy_rectangles(grid: Array, cut: int | None = None) -> Rects:
    """Cover the non-zero cells with rectangles of one value each, by stacking equal row runs.

    No rectangle crosses a multiple of `cut` cells. They are sorted by `left`, and then by `top`.
    """
    if not grid.size:
        return Rects(*np.zeros((5, 0), np.int32))
    width = grid.shape[1]
    breaks, present = np.ones((len(grid), width + 1), bool), grid != 0
    np.not_equal(grid[:, 1:], grid[:, :-1], out=breaks[:, 1:-1])
    breaks[:, :: cut or width] = True
    left, right, rows = runs_along_rows(present, breaks)
    values = grid.take(rows * width + left)

    # In column order, the runs of a stack follow one another, and their rows count up in step.
    order = stable_order(left)
    left, right, rows, values = (each.take(order) for each in (left, right, rows, values))
    is_top = run_begins(left, right, values, rows - np.arange(len(rows), dtype=np.int32))
    if cut:
        is_top |= rows % cut == 0
    tops, bottoms = np.flatnonzero(is_top), np.flatnonzero(np.roll(is_top, -1))
    return Rects(left[tops], rows[tops], right[tops], rows[bottoms] + 1, values[tops])


def match_rectangles(some: Rects, others: Rects) -> tuple[Array, Array]:
    """Find the rectangles that two `greedy_rectangles` results share; return indices into both."""
    own, other = (each.left.astype(np.int64) << 32 | each.top for each in (some, others))
    twins = np.searchsorted(other, own)
    which = np.flatnonzero(twins < len(other))
    twins = twins.take(which)
    sides = zip(some[:4], others[:4], strict=True)
    is_same = np.logical_and.reduce([a.take(which) == b.take(twins) for a, b in sides])
    return which.compress(is_same), twins.compress(is_same)
