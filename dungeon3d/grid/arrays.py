"""Array types, and fast numpy idioms for looking up, finding and counting cells."""

from collections.abc import Sequence
from functools import reduce
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

Array: TypeAlias = NDArray[Any]
Mask: TypeAlias = NDArray[np.bool]
Bytes: TypeAlias = NDArray[np.uint8]
Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Table = TypeVar("Table", bound=tuple[Any, ...])  # a named tuple of arrays that have equal lengths

# (col, row) steps for yaw 0, 90, 180 and 270.
COMPASS = ((0, -1), (1, 0), (0, 1), (-1, 0))
STRIP_LENGTH = 1 << 16  # elements that are looked up at a time, to stay in the CPU cache

# glibc maps every large array afresh, at a page fault for each 4 kB, until a larger one has been
# freed; see M_MMAP_THRESHOLD in mallopt(3). This one is never touched, and so takes no memory.
np.empty(31 << 20, np.uint8)


def neighbours(padded: Array) -> tuple[Array, ...]:
    """Return the north, east, south and west neighbours of the inner cells of a padded grid.

    The grid is (H + 2, W + 2), and each result is an (H, W) view of it.
    """
    return padded[:-2, 1:-1], padded[1:-1, 2:], padded[2:, 1:-1], padded[1:-1, :-2]


def pad_zeros(grid: Array, rows: int, cols: int) -> Array:
    """Return a grid with rows of zeros above and below, and columns either side.

    On a small grid, `np.pad` takes ten times as long.
    """
    padded = np.zeros((grid.shape[0] + 2 * rows, grid.shape[1] + 2 * cols), grid.dtype)
    padded[rows : rows + grid.shape[0], cols : cols + grid.shape[1]] = grid
    return padded


def adjacent_to(mask: Mask) -> Mask:
    """Return the mask of cells that share a side with a true cell."""
    north, east, south, west = neighbours(pad_zeros(mask, 1, 1))
    return np.asarray(north | east | south | west)


def rim(like: Array) -> Mask:
    """Return the mask of the outermost cells of a grid."""
    outermost = np.ones(like.shape, bool)
    outermost[1:-1, 1:-1] = False
    return outermost


def any_around_corners(mask: Mask) -> Mask:
    """Return (H − 1, W − 1): whether any of the four cells round each inner corner is true."""
    return np.asarray(mask[:-1, :-1] | mask[1:, :-1] | mask[:-1, 1:] | mask[1:, 1:])


def max_filter(grid: Array, radius: int = 1) -> Array:
    """Return the maximum within `radius` cells of each cell on both axes. Outside counts as 0.

    >>> max_filter(np.array([[0, 0, 0, 5]]), 2).tolist()
    [[0, 5, 5, 5]]
    """
    return max_along(max_along(grid, radius, 0), radius, 1)


def max_along(grid: Array, radius: int, axis: int) -> Array:
    """Return the maximum within `radius` cells of each cell on one axis. Outside counts as 0."""
    padded = pad_zeros(grid, radius * (axis == 0), radius * (axis == 1)).swapaxes(0, axis)
    views = [padded[first : first + grid.shape[axis]] for first in range(2 * radius + 1)]
    return np.asarray(reduce(np.maximum, views).swapaxes(0, axis))


def read_cells(grid: Array, cols: Array, rows: Array) -> Array:
    """Return `grid[rows, cols]`, with zeros for positions outside the grid."""
    inside = (cols >= 0) & (cols < grid.shape[1]) & (rows >= 0) & (rows < grid.shape[0])
    values: Array = grid[rows * inside, cols * inside] * inside
    return values


def stamp(
    grid: Array, middles: Array, radius: float, is_round: bool = True
) -> tuple[Array, Array, Array]:
    """Return the row, column and owner of a grid's cells in a disc or square round each point.

    `middles` are complex, column + i × row.
    """
    reach = int(np.ceil(radius))
    down, across = np.indices((2 * reach + 1,) * 2).reshape(2, 1, -1) - reach
    cols, rows = (
        middles.real.astype(int)[:, None] + across,
        middles.imag.astype(int)[:, None] + down,
    )
    x, y = cols + 0.5 - middles.real[:, None], rows + 0.5 - middles.imag[:, None]
    is_near = (np.minimum(x, y) > -radius) & (np.maximum(x, y) <= radius)
    if is_round:
        is_near &= np.hypot(x, y) < radius
    is_near &= read_cells(np.broadcast_to(True, grid.shape), cols, rows)
    return rows[is_near], cols[is_near], np.nonzero(is_near)[0]


def lookup(table: ArrayLike, grid: Array) -> Array:
    """Return `table[grid]`, with a fast path for one-byte values. The result may be read-only.

    >>> lookup(np.array([7, 300]), np.array([1, 0], np.uint8)).tolist()
    [300, 7]
    """
    table = np.asarray(table)
    if grid.dtype != np.uint8 or table.itemsize > 1:
        return _lookup_in_strips(table, grid)
    # numpy widens every index to eight bytes. Avoid that, or halve it by looking up pairs.
    values = table[:256].tobytes().ljust(256, b"\0")
    if grid.size < STRIP_LENGTH or grid.size % 2:
        return np.frombuffer(grid.tobytes().translate(values), table.dtype).reshape(grid.shape)
    single = np.frombuffer(values, np.uint8).astype(np.uint16)
    pairs = (single[:, None] << 8 | single).ravel()
    return (
        _lookup_in_strips(pairs, grid.ravel().view(np.uint16)).view(table.dtype).reshape(grid.shape)
    )


def _lookup_in_strips(table: Array, grid: Array) -> Array:
    """Return `table[grid]` strip by strip, so that numpy's widened indices stay in the cache."""
    source, found = grid.ravel(), np.empty((grid.size, *table.shape[1:]), table.dtype)
    for first in range(0, len(source), STRIP_LENGTH):
        found[first : first + STRIP_LENGTH] = table.take(
            source[first : first + STRIP_LENGTH], axis=0
        )
    return found.reshape(grid.shape + table.shape[1:])


def upsample(grid: Array, times: int) -> Array:
    """Repeat each cell of a grid `times` × `times` times.

    >>> upsample(np.array([[1, 2]]), 2).tolist()
    [[1, 1, 2, 2], [1, 1, 2, 2]]
    """
    return grid.repeat(times, axis=1).repeat(times, axis=0)


def take_rows(table: Table, which: Array) -> Table:
    """Select rows, by index or by mask, from a named tuple whose fields are columns."""
    indices = np.flatnonzero(which) if which.dtype == bool else which
    return type(table)(*(column.take(indices, axis=0) for column in table))


def concat_rows(tables: Sequence[Table]) -> Table:
    """Concatenate the rows of named tuples whose fields are columns."""
    return type(tables[0])(*map(np.concatenate, zip(*tables, strict=True)))


def histogram(grid: Array, length: int) -> Array:
    """Count how often each value below `length` occurs in a grid.

    >>> histogram(np.uint8([[255, 255]]), 300)[255:258].tolist()
    [2, 0, 0]
    """
    if grid.dtype == np.uint8:
        # As the four bands of a picture, a run of equal cells does not queue for one counter.
        cells, rest = np.split(grid.ravel(), [grid.size // 4 * 4])
        bands = Image.fromarray(cells.reshape(1, -1, 4)).histogram() if len(cells) else [0] * 256
        found = np.reshape(bands, (-1, 256)).sum(axis=0) + np.bincount(rest, minlength=256)
        return np.append(found, np.zeros(length, int))[:length]
    counts = np.zeros(length, np.int64)
    np.add.at(counts, grid.ravel(), 1)
    return counts


def true_cells(mask: Mask) -> tuple[Array, Array]:
    """Return the columns and rows of the true cells, in reading order."""
    flat = np.flatnonzero(mask).astype(np.int32)
    rows = flat // mask.shape[1]  # far quicker than divmod
    return flat - rows * mask.shape[1], rows


def first_true_cell(mask: Mask) -> tuple[int, int] | None:
    """Return the column and row of the first true cell in reading order, or None."""
    row, col = divmod(int(mask.argmax()), mask.shape[1])
    return (col, row) if mask[row, col] else None
