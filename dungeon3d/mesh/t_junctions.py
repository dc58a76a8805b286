"""The points at which faces need a vertex, so that there is no T-junction.

A T-junction is a vertex of one face in the middle of another's side. To have none, every corner of
every face is *marked*, and every face gets a vertex at each mark along its outline. Marks are kept
in sorted lists, so that those along any side follow one another: a side is a range of a list.
"""

from typing import NamedTuple

import numpy as np

from ..grid import Array, Mask, take_rows, true_cells
from ..grid.grouping import distinct, distinct_keys, stable_order, weld
from ..grid.rectangles import Rects
from ..level.edges import Edges, Spans


class Ranges(NamedTuple):
    """(faces, 4): where in a list each side begins, and how many marks on it ends; < 0 is back."""

    starts: Array
    lengths: Array

    def take(self, which: Array) -> "Ranges":
        return take_rows(self, which)


class Lattice:
    """Marks as seen from above, listed by rows and then again by columns."""

    def __init__(self, corners: Mask, between: Array) -> None:
        """`between` are (n, 2) further points; those on a cell's side are marked."""
        cols, rows = true_cells(corners)
        self._stride, order = corners.shape[1], stable_order(cols)
        is_whole = between % 1 == 0
        on_rows, on_columns = (
            between[is_whole[:, axis] & ~is_whole[:, 1 - axis]] for axis in (1, 0)
        )
        *by_row, row_ranks = _merged(rows, cols, on_rows[:, ::-1], self._stride)
        in_order = cols.take(order), rows.take(order)
        *by_column, column_ranks = _merged(*in_order, on_columns, len(corners))
        self.cols = np.concatenate([by_row[1], by_column[0]], dtype=np.float32)
        self.rows = np.concatenate([by_row[0], by_column[1]], dtype=np.float32)
        self._row_rank = np.empty(corners.size, np.int32)
        self._row_rank[(rows * self._stride + cols).astype(np.intp)] = row_ranks
        self._column_rank = np.empty(len(by_row[0]), np.int32)
        self._column_rank[row_ranks.take(order).astype(np.intp)] = column_ranks + len(by_row[0])

    def ranges(self, rects: Rects) -> Ranges:
        """The sides are bottom, right, top and left: counter-clockwise seen from above."""
        top, bottom = rects.top * self._stride, rects.bottom * self._stride
        cells = bottom + rects.left, bottom + rects.right, top + rects.right, top + rects.left
        across = [self._row_rank.take(corner) for corner in cells]
        down = [self._column_rank.take(rank) for rank in across]
        starts = np.stack([across[0], down[1], across[2], down[3]], axis=1)
        return Ranges(starts, np.stack([across[1], down[2], across[3], down[0]], axis=1) - starts)


def _merged(lines: Array, along: Array, more: Array, stride: int) -> tuple[Array, Array, Array]:
    """Sorted points with (n, 2) more put among them, and where the first ones now are."""
    ranks = np.arange(len(lines), dtype=np.int32)
    if not len(more):
        return lines, along, ranks
    keys = distinct(more[:, 0] * stride + more[:, 1])
    slots = np.searchsorted(lines * float(stride) + along, keys)
    ranks += np.bincount(slots, minlength=len(lines) + 1).cumsum(dtype=np.int32)[:-1]
    more_lines, more_along = np.divmod(keys, stride)
    lines, along = lines.astype(np.float32), along.astype(np.float32)
    return np.insert(lines, slots, more_lines), np.insert(along, slots, more_along), ranks


class UprightMarks(NamedTuple):
    """The heights that meet at each point, and the spans that need more than four of them."""

    ys: Array  # the list of marks
    ranges: Ranges  # their sides are bottom, right, top and left
    rows: Array  # for each span: its row in `ranges`, or −1 if it is a plain quad


def upright_marks(edges: Edges, walls: Spans, stride: int) -> UprightMarks:
    points = np.stack([ends.take(walls.edges, axis=0) for ends in (edges.starts, edges.ends)])
    nearest = np.rint(points).astype(np.int32) if points.dtype.kind == "f" else points
    corners = (nearest[..., 1] * stride + nearest[..., 0]).astype(np.intp)
    spans = np.stack([walls.low, walls.high], axis=1, dtype=np.float32)
    mixed = _meeting_others(corners, spans)

    # A corner's number names the place. Only those between corners have to be told apart.
    places, spans = corners.take(mixed, axis=1), spans.take(mixed, axis=0)
    if points.dtype.kind == "f":
        points = points.take(mixed, axis=1).astype(np.float32)
        is_between = (points != np.rint(points)).view(np.uint16)[..., 0] != 0
        between = weld(points[is_between] + np.float32(0))[1]
        places[is_between] = places.max(initial=0) + 1 + between
    ys = distinct(spans.ravel())
    keys = places.repeat(2, axis=1) * len(ys) + np.searchsorted(ys, spans.ravel())
    firsts, numbers = distinct_keys(keys.ravel())
    (left_foot, left_head), (right_foot, right_head) = numbers.reshape(2, -1, 2).swapaxes(1, 2)
    split = np.flatnonzero(right_head - right_foot + left_head - left_foot > 2)
    sides = [side[split] for side in (left_foot, right_foot, right_head, left_head)]
    ones = np.ones_like(sides[0])
    lengths = [ones, sides[2] - sides[1], ones, sides[0] - sides[3]]
    rows = np.full(len(walls.edges), -1, np.int32)
    rows[mixed.take(split)] = np.arange(len(split))
    ranges = Ranges(np.stack(sides, axis=1), np.stack(lengths, axis=1))
    return UprightMarks(np.tile(spans.ravel(), 2).take(firsts), ranges, rows)


def _meeting_others(corners: Array, spans: Array) -> Array:
    """Which of (n, 2) spans share one of their (2, n) corners with a span of other heights."""
    some_span = np.empty(corners.max(initial=0) + 1, np.int32)
    some_span[corners] = np.arange(len(spans), dtype=np.int32)
    heights = spans.view(np.int64)[:, 0]  # the two as one number
    differs = heights.take(some_span.take(corners)) != heights
    is_mixed = np.zeros(len(some_span), bool)
    is_mixed[corners.compress(differs.ravel())] = True
    return np.flatnonzero(np.logical_or(*is_mixed.take(corners)))
