"""Axis-aligned rectangles of cells, and their division into square chunks."""

from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from .arrays import Array, Ints


class Box(NamedTuple):
    """A rectangle of cells. `right` and `bottom` lie just outside it."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, col: int, row: int, reach: int) -> "Box":
        """Return the square that extends `reach` cells from a cell in every direction."""
        return cls(col, row, col + 1, row + 1).grown(reach)

    @property
    def width(self) -> int:
        """The number of columns."""
        return self.right - self.left

    @property
    def height(self) -> int:
        """The number of rows."""
        return self.bottom - self.top

    @property
    def slices(self) -> tuple[slice, slice]:
        """The row and column slices that select this box from a grid."""
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def contains(self, col: int, row: int) -> bool:
        """Return whether one cell lies in this box."""
        return self.left <= col < self.right and self.top <= row < self.bottom

    def contains_each(self, cols: Array, rows: Array) -> Array:
        """Return whether each of many cells lies in this box."""
        return (cols >= self.left) & (cols < self.right) & (rows >= self.top) & (rows < self.bottom)

    def grown(self, by: int) -> "Box":
        """Return this box, extended by `by` cells on every side."""
        return Box(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def clipped(self, to: "Box") -> "Box":
        """Return the intersection with another box, which may be empty."""
        left, top = max(self.left, to.left), max(self.top, to.top)
        right, bottom = min(self.right, to.right), min(self.bottom, to.bottom)
        return Box(left, top, max(left, right), max(top, bottom))

    def relative_to(self, other: "Box") -> "Box":
        """Return this box in coordinates whose origin is the top left of `other`."""
        col, row = other.left, other.top
        return Box(self.left - col, self.top - row, self.right - col, self.bottom - row)

    def chunk(self, col: int, row: int, side: int) -> "Box":
        """Return the part of this box in chunk (col, row), for chunks of `side` × `side` cells."""
        return Box(col * side, row * side, (col + 1) * side, (row + 1) * side).clipped(self)

    def chunk_counts(self, side: int) -> tuple[int, int]:
        """Return how many chunks lie across and down, counting from the grid's origin."""
        return -(-self.right // side), -(-self.bottom // side)

    def chunks(self, side: int) -> Ints:
        """Return (n, 2): the column and row of every chunk, column by column."""
        return np.indices(self.chunk_counts(side)).reshape(2, -1).T

    def split(self, side: int) -> list["Box"]:
        """Cut this box, which begins at the grid's origin, into chunks of `side` cells a side."""
        return [self.chunk(col, row, side) for col, row in self.chunks(side).tolist()]

    def divide(self, across: int, down: int) -> list["Box"]:
        """Divide this box into `across` × `down` nearly equal boxes, in reading order."""
        cols = [self.left + self.width * number // across for number in range(across + 1)]
        rows = [self.top + self.height * number // down for number in range(down + 1)]
        spans = product(pairwise(rows), pairwise(cols))
        return [Box(left, top, right, bottom) for (top, bottom), (left, right) in spans]

    def chunk_numbers(self, cols: Array, rows: Array, side: int) -> Ints:
        """Return the index, in reading order, of the chunk nearest to each point."""
        across = np.clip(cols, self.left, self.right - 1).astype(np.int32) // side
        down = np.clip(rows, self.top, self.bottom - 1).astype(np.int32) // side
        return np.asarray(down * self.chunk_counts(side)[0] + across)


def crop(grid: Array, box: Box) -> Array:
    """Copy a box out of a grid, with zeros where the box lies outside it."""
    inside = box.clipped(Box(0, 0, grid.shape[1], grid.shape[0]))
    out = np.zeros((box.height, box.width), grid.dtype)
    if inside.width and inside.height:
        out[inside.relative_to(box).slices] = grid[inside.slices]
    return out
