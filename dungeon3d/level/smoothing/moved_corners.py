"""Geometric queries on a box of cells whose corners smoothing has moved."""

from functools import cached_property

import numpy as np

from ...grid import Array, Box, Mask, any_around_corners, true_cells
from ..heights.stairs import CORNERS
from .corner_offsets import CornerOffsets

_COUNTER_CLOCKWISE = CORNERS[[3, 2, 1, 0]]  # a cell's corners from above, from the bottom left


class MovedCorners:
    """The corner offsets of a box and one cell of padding. Points are relative to the box.

    A cell with a moved corner is *deformed*. A split corner (see Chains) has an upper and a lower
    half, between which `is_lower` arguments choose.
    """

    def __init__(self, box: Box, offsets: CornerOffsets, is_open: Mask) -> None:
        """`is_open` is (H + 2, W + 2): the cells of the padded box that are outside all walls."""
        self.is_open = is_open
        # Row 0 stands for every corner that does not move.
        self.table = CornerOffsets(*(np.insert(column, 0, 0, axis=0) for column in offsets))
        self._moves = np.ascontiguousarray(self.table.offsets.T)
        self._rows = np.zeros((box.height + 3, box.width + 3), np.int32)
        cells = offsets.rows - box.top + 1, offsets.cols - box.left + 1
        self._rows[cells] = np.arange(1, len(offsets.cols) + 1)
        halves = np.flatnonzero(offsets.is_split)[::2]
        self._rows[cells[0][halves], cells[1][halves]] = halves + 1
        moves = np.zeros(self._rows.shape, bool)
        moving = (offsets.offsets != 0) @ np.ones(2, bool)
        moves[cells[0][moving], cells[1][moving]] = True
        self.is_deformed: Mask = any_around_corners(moves)  # (H + 2, W + 2): the deformed cells

    @cached_property
    def touches_deformed(self) -> Mask:
        """(H + 1, W + 1): whether each corner belongs to a deformed cell."""
        return any_around_corners(self.is_deformed)

    def table_rows(self, corners: Array, is_lower: Array | bool) -> Array:
        """Return the rows of `table` for (..., 2) integer corners."""
        return self._rows_of(self._flat_indices(corners[..., 0], corners[..., 1]), is_lower)

    def table_rows_at(self, points: Array) -> Array:
        """Return the rows of `table` for (2, n) moved corners, and 0 for any other point."""
        corners = np.rint(points)
        moves = points - corners
        numbers = self._rows.take(self._flat_indices(*corners.astype(np.intp)))

        def is_elsewhere() -> Array:
            return np.asarray(np.add(*np.abs(self._moves.take(numbers, axis=1) - moves)) > 1e-4)

        numbers += self.table.is_split.take(numbers) & is_elsewhere()
        return np.asarray(numbers * ~is_elsewhere())

    def moved_positions(self, corners: Array, is_lower: Array | bool) -> Array:
        """Return the moved positions of (..., 2) integer corners."""
        moves = self.table.offsets.take(self.table_rows(corners, is_lower), axis=0)
        return np.asarray(corners + moves)

    def outlines(self, cells: Array) -> Array:
        """Return (n, 4, 2): the moved corners of (n, 2) cells, counter-clockwise from above."""
        (cols, rows), outlines = cells.T, np.empty((len(cells), 4), np.complex64)
        is_open = self.is_open.take((rows + 1) * self.is_open.shape[1] + cols + 1)
        own, moves = (
            each.astype(np.float32).view(np.complex64)[:, 0] for each in (cells, self.table.offsets)
        )
        for corner, (x, y) in enumerate(_COUNTER_CLOCKWISE.tolist()):
            numbers = self._rows_of(self._flat_indices(cols + x, rows + y), is_open & (y == 0))
            outlines[:, corner] = own + complex(x, y) + moves.take(numbers)
        return outlines.view(np.float32).reshape(-1, 4, 2)

    def gap_quads(self, cells: Array) -> tuple[Array, Array]:
        """Return the quads that fill the gaps beside (n, 2) solid cells at split corners.

        The results are each quad's index into `cells`, and the (quads, 4, 2) outlines.
        """
        corners = cells[:, None] + _COUNTER_CLOCKWISE
        owners = np.flatnonzero(self.table.is_split[self.table_rows(corners, False)].any(axis=1))
        starts, ends = corners[owners, :, None], np.roll(corners[owners], -1, axis=1)[:, :, None]
        sides = np.concatenate([starts, ends], axis=2)
        rows_beyond = cells[owners, 1, None] + np.array([1, 0, -1, 0])
        inner, outer = (
            self.moved_positions(sides, False),
            self.moved_positions(sides, sides[..., 1] == rows_beyond[..., None]),
        )
        which, side = np.nonzero((inner != outer).any(axis=(2, 3)))
        outlines = np.concatenate([outer[which, side], inner[which, side, ::-1]], axis=1)
        return owners[which], outlines

    def splits(self) -> tuple[Array, Array, Array]:
        """Return (n, 2) each: the split corners that have moved apart, and their two halves."""
        numbers = self._rows[1:-1, 1:-1]
        corners = np.stack(true_cells(self.table.is_split.take(numbers)), axis=1)
        upper, lower = self.moved_positions(corners, False), self.moved_positions(corners, True)
        is_apart = upper[:, 0] != lower[:, 0]
        return corners[is_apart], upper[is_apart], lower[is_apart]

    def cells_under(self, x: Array, y: Array, plain: Array) -> Array:
        """Return the flat index, in the padded box, of the deformed cell that holds each point.

        `plain` is the answer for square cells, which stands wherever no corner has moved.
        """
        deformed = np.flatnonzero(self.is_deformed.take(plain))
        if not len(deformed):
            return plain
        x, y, found = x.take(deformed), y.take(deformed), plain.copy()
        height, width = self.is_deformed.shape
        # No corner moves half a cell, so a point is in one of the four cells round the nearest.
        cols, rows = np.clip(np.rint(x), 0, width - 2), np.clip(np.rint(y), 0, height - 2)
        x, y, cols, rows = x - cols, y - rows, cols.astype(np.intp), rows.astype(np.intp)
        first = rows * width + cols
        east, south = self._quadrant(cols, rows, x, y, False)
        is_split = self.table.is_split.take(self._rows[rows + 1, cols + 1])
        again = np.flatnonzero(is_split & south & self.is_open.take(first + width + east))
        if len(again):
            beside, below = self._quadrant(cols[again], rows[again], x[again], y[again], True)
            east[again] = np.where(below, beside, east[again])  # between the halves, all is solid
            south[again] = below
        found[deformed] = first + south * width + east
        return found

    def _flat_indices(self, cols: Array, rows: Array) -> Array:
        return np.asarray((rows + 1) * self._rows.shape[1] + (cols + 1))

    def _rows_of(self, corners: Array, is_lower: Array | bool) -> Array:
        """Return the rows of `table` for corners that are given as flat indices."""
        numbers = self._rows.take(corners)
        return np.asarray(numbers + (self.table.is_split.take(numbers) & is_lower))

    def _quadrant(
        self, cols: Array, rows: Array, x: Array, y: Array, is_lower: bool
    ) -> tuple[Mask, Mask]:
        """Return whether points lie east, and south, of the cell sides that meet at a corner.

        `x` and `y` are relative to the unmoved corner at `cols`, `rows`.
        """
        stride, corners = self._rows.shape[1], self._flat_indices(cols, rows)

        def moves(corners: Array, is_lower: Array | bool) -> Array:
            return self._moves.take(self._rows_of(corners, is_lower), axis=1)

        own_x, own_y = moves(corners, is_lower)
        x, y = x - own_x, y - own_y
        across, down = 2 * (x >= 0) - 1, 2 * (y >= 0) - 1
        is_open_below = self.is_open.take((rows + 1) * (stride - 1) + cols + (x >= 0))
        side_x, side_y = moves(corners + across, is_open_below)
        end_x, end_y = moves(corners + down * stride, y < 0)
        return (
            x >= y * (end_x - own_x) / (down + end_y - own_y),
            y >= x * (side_y - own_y) / (across + side_x - own_x),
        )
