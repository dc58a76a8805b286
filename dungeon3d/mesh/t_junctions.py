"""Finding the extra vertices that faces need, so that a mesh has no T-junctions.

A T-junction is a vertex of one face in the middle of another's side. To have none, every corner of
every face is *marked*, and every face gets a vertex at each mark along its outline. Marks are kept
in sorted lists, so that those along any side follow one another: a side is a range of a list.
"""

from typing import NamedTuple

import numpy as np

from ..grid import Array, Mask, take_rows, true_cells
from ..grid.grouping import distinct, key_ranks, stable_order, weld
from ..grid.rectangles import Rects
from ..level.edges import Edges, Spans


class SideRanges(NamedTuple):
    """The marks along the four sides of faces, as ranges of a list of marks: (faces, 4) each."""

    starts: Array  # index of the mark at which the side begins
    lengths: Array  # index of the mark at which it ends, minus `starts`; may be negative

    def take(self, which: Array) -> "SideRanges":
        """Select faces by index or by mask."""
        return take_rows(self, which)


class PlanMarks:
    """The marks of horizontal faces. `cols` and `rows` list them by row, then again by column."""

    def __init__(self, corners: Mask, between: Array) -> None:
        """Mark the true `corners`, and those (n, 2) points `between` that lie on a cell's side."""
        cols, rows = true_cells(corners)
        self._stride, order = corners.shape[1], stable_order(cols)
        is_whole = between == np.rint(between)
        on_rows, on_columns = (
            between.compress(is_whole[:, axis] & ~is_whole[:, 1 - axis], axis=0) for axis in (1, 0)
        )
        *by_row, row_ranks = _insert_sorted(rows, cols, on_rows[:, ::-1], self._stride)
        in_order = cols.take(order), rows.take(order)
        *by_column, column_ranks = _insert_sorted(*in_order, on_columns, len(corners))
        self.cols = np.concatenate([by_row[1], by_column[0]], dtype=np.float32)
        self.rows = np.concatenate([by_row[0], by_column[1]], dtype=np.float32)
        self._row_rank = np.empty(corners.size, np.int32)
        self._row_rank[(rows * self._stride + cols).astype(np.intp)] = row_ranks
        self._column_rank = np.empty(len(by_row[0]), np.int32)
        self._column_rank[row_ranks.take(order).astype(np.intp)] = column_ranks + len(by_row[0])

    def ranges(self, rects: Rects) -> SideRanges:
        """Return the marks along the bottom, right, top and left side of each rectangle."""
        top, bottom = rects.top * self._stride, rects.bottom * self._stride
        cells = bottom + rects.left, bottom + rects.right, top + rects.right, top + rects.left
        across = [self._row_rank.take(corner) for corner in cells]
        down = [self._column_rank.take(rank) for rank in across]
        starts = np.stack([across[0], down[1], across[2], down[3]], axis=1)
        return SideRanges(
            starts, np.stack([across[1], down[2], across[3], down[0]], axis=1) - starts
        )


def _insert_sorted(
    lines: Array, along: Array, more: Array, stride: int
) -> tuple[Array, Array, Array]:
    """Insert (n, 2) `more` points among sorted ones; return both axes and the old ones' indices."""
    ranks = np.arange(len(lines), dtype=np.int32)
    if not len(more):
        return lines, along, ranks
    keys = distinct(more[:, 0] * stride + more[:, 1])
    slots = np.searchsorted(lines * float(stride) + along, keys)
    ranks += np.bincount(slots, minlength=len(lines) + 1).cumsum(dtype=np.int32)[:-1]
    more_lines, more_along = np.divmod(keys, stride)
    lines, along = lines.astype(np.float32), along.astype(np.float32)
    return np.insert(lines, slots, more_lines), np.insert(along, slots, more_along), ranks


class WallMarks(NamedTuple):
    """The marks on the vertical sides of walls, for the spans that need over four vertices."""

    ys: Array  # world y of each mark, sorted by position and then by height
    ranges: SideRanges  # for the sides bottom, right, top and left
    rows: Array  # for each span: its row in `ranges`, or −1 if it is a plain quad


def find_wall_marks(edges: Edges, walls: Spans, corners: Array) -> WallMarks:
    """Find the heights at which wall spans touch the vertical sides of other spans.

    `corners` is (2, n): the flat index of the cell corner nearest to either end of each span.
    """
    spans = np.stack([walls.low, walls.high], axis=1, dtype=np.float32)
    mixed = _spans_meeting_other_heights(corners, spans)

    places, spans = corners.take(mixed, axis=1), spans.take(mixed, axis=0)
    if edges.starts.dtype.kind == "f":
        which = walls.edges.take(mixed)
        points = np.concatenate([ends.take(which, axis=0) for ends in edges[:2]], dtype=np.float32)
        points += np.float32(0)  # so that no zero is negative
        # A corner's index identifies one position. Other points near it need indices of their own.
        others = np.flatnonzero(_differs_at_corner(places.ravel(), points.view(np.int64)[:, 0]))
        numbers = weld(points.take(others, axis=0))[1]
        places.ravel()[others] = places.max(initial=0) + 1 + numbers
    ys = distinct(spans.ravel())
    places *= len(ys)
    keys = places + np.searchsorted(ys, np.ascontiguousarray(spans.T))[:, None]
    numbers = key_ranks(keys.ravel()).reshape(keys.shape)
    (left_foot, right_foot), (left_head, right_head) = numbers
    split = np.flatnonzero(right_head - right_foot + left_head - left_foot > 2)
    sides = [side[split] for side in (left_foot, right_foot, right_head, left_head)]
    ones = np.ones_like(sides[0])
    lengths = [ones, sides[2] - sides[1], ones, sides[0] - sides[3]]
    rows = np.full(len(walls.edges), -1, np.int32)
    rows[mixed.take(split)] = np.arange(len(split))
    mark_ys = np.empty(numbers.max(initial=0) + 1, np.float32)
    mark_ys[numbers] = spans.T[:, None]
    return WallMarks(mark_ys, SideRanges(np.stack(sides, axis=1), np.stack(lengths, axis=1)), rows)


def _spans_meeting_other_heights(corners: Array, spans: Array) -> Array:
    """Return the indices of the (n, 2) spans that share a corner with a span of other heights."""
    differs = _differs_at_corner(corners, spans.view(np.int64)[:, 0])  # the two as one number
    is_mixed = np.zeros(corners.max(initial=0) + 1, bool)
    is_mixed[corners.compress(differs.ravel())] = True
    return np.flatnonzero(np.logical_or(*is_mixed.take(corners)))


def _differs_at_corner(corners: Array, values: Array) -> Mask:
    """Pick one of the (n,) values at each of (..., n) corners; return where another differs."""
    picked = np.empty(corners.max(initial=0) + 1, np.int32)
    picked[corners] = np.arange(len(values), dtype=np.int32)
    return np.asarray(values.take(picked.take(corners)) != values)
