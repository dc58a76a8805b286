"""Looking cells up, finding them and counting them."""

from collections.abc import Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

Array: TypeAlias = NDArray[Any]
Mask: TypeAlias = NDArray[np.bool]
Bytes: TypeAlias = NDArray[np.uint8]
Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Table = TypeVar("Table", bound=tuple[Any, ...])

# (col, row) steps for yaw 0, 90, 180 and 270.
COMPASS = ((0, -1), (1, 0), (0, 1), (-1, 0))
_STRIP = 1 << 16


def neighbours(padded: Array) -> tuple[Array, ...]:
    """What lies north, east, south and west of each inner cell of a grid with a rim of one."""
    return padded[:-2, 1:-1], padded[1:-1, 2:], padded[2:, 1:-1], padded[1:-1, :-2]


def adjacent_to(mask: Mask) -> Mask:
    """The cells that share a side with a true one."""
    return np.asarray(np.logical_or.reduce(neighbours(np.pad(mask, 1))))


def any_around_corners(mask: Mask) -> Mask:
    """For each inner corner of a grid, whether a cell round it is true."""
    return np.asarray(mask[:-1, :-1] | mask[1:, :-1] | mask[:-1, 1:] | mask[1:, 1:])


def max_filter(grid: Array) -> Array:
    """The maximum over each cell and the eight round it."""
    padded = np.pad(grid, 1)
    columns = np.maximum(np.maximum(padded[:-2], padded[2:]), padded[1:-1])
    return np.asarray(np.maximum(np.maximum(columns[:, :-2], columns[:, 2:]), columns[:, 1:-1]))


def read_cells(grid: Array, cols: Array, rows: Array) -> Array:
    """`grid[rows, cols]`, with zeros for places outside the grid."""
    inside = (cols >= 0) & (cols < grid.shape[1]) & (rows >= 0) & (rows < grid.shape[0])
    values: Array = grid[rows * inside, cols * inside] * inside
    return values


def lookup(table: ArrayLike, grid: Array) -> Array:
    """`table[grid]`, and quicker for a table of bytes or bools. The result may be read-only.

    >>> lookup(np.array([7, 300]), np.array([1, 0], np.uint8)).tolist()
    [300, 7]
    """
    table = np.asarray(table)
    if grid.dtype != np.uint8 or table.itemsize > 1:
        return _taken(table, grid)
    # Both ways below are far quicker, as no index is widened to eight bytes for a single byte.
    values = table[:256].tobytes().ljust(256, b"\0")
    if grid.size < _STRIP or grid.size % 2:
        return np.frombuffer(grid.tobytes().translate(values), table.dtype).reshape(grid.shape)
    single = np.frombuffer(values, np.uint8).astype(np.uint16)
    pairs = (single[:, None] << 8 | single).ravel()
    return _taken(pairs, grid.ravel().view(np.uint16)).view(table.dtype).reshape(grid.shape)


def _taken(table: Array, grid: Array) -> Array:
    """A strip at a time, so that numpy's widened copy of the indices stays in the cache."""
    source, found = grid.ravel(), np.empty((grid.size, *table.shape[1:]), table.dtype)
    for first in range(0, len(source), _STRIP):
        found[first : first + _STRIP] = table.take(source[first : first + _STRIP], axis=0)
    return found.reshape(grid.shape + table.shape[1:])


def take_rows(table: Table, which: Array) -> Table:
    """Some rows, by index or by mask, of a named tuple whose fields are columns."""
    indices = np.flatnonzero(which) if which.dtype == bool else which
    return type(table)(*(column.take(indices, axis=0) for column in table))


def concat_rows(tables: Sequence[Table]) -> Table:
    """One such table after another."""
    return type(tables[0])(*map(np.concatenate, zip(*tables, strict=True)))


def histogram(grid: Array, length: int) -> Array:
    """How often each value below `length` occurs."""
    if grid.dtype == np.uint8:
        return np.array(Image.fromarray(grid).histogram()[:length])
    counts = np.zeros(length, np.int64)
    np.add.at(counts, grid.ravel(), 1)
    return counts


def true_cells(mask: Mask) -> tuple[Array, Array]:
    """The columns and rows of the true cells, in reading order."""
    flat = np.flatnonzero(mask).astype(np.int32)
    rows = flat // mask.shape[1]  # far quicker than divmod
    return flat - rows * mask.shape[1], rows


def first_true_cell(mask: Mask) -> tuple[int, int] | None:
    row, col = divmod(int(mask.argmax()), mask.shape[1])
    return (col, row) if mask[row, col] else None
