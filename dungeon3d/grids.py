"""Small tools for 2D arrays, indexed [row, col]."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

Array: TypeAlias = NDArray[Any]

# (col, row) steps for yaw 0, 90, 180 and 270.
COMPASS = ((0, -1), (1, 0), (0, 1), (-1, 0))
_STRIP = 1 << 16


class Box(NamedTuple):
    """A rectangle of cells. `right` and `bottom` lie just outside it."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, col: int, row: int, reach: int) -> "Box":
        return cls(col, row, col + 1, row + 1).grown(reach)

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def holds(self, col: int, row: int) -> bool:
        return self.left <= col < self.right and self.top <= row < self.bottom

    def grown(self, by: int) -> "Box":
        return Box(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def clipped(self, to: "Box") -> "Box":
        left, top = max(self.left, to.left), max(self.top, to.top)
        right, bottom = min(self.right, to.right), min(self.bottom, to.bottom)
        return Box(left, top, max(left, right), max(top, bottom))

    def relative_to(self, other: "Box") -> "Box":
        col, row = other.left, other.top
        return Box(self.left - col, self.top - row, self.right - col, self.bottom - row)


def crop(grid: Array, box: Box) -> Array:
    """A copy of `box`, with zeros where it lies outside the grid."""
    inside = box.clipped(Box(0, 0, grid.shape[1], grid.shape[0]))
    out = np.zeros((box.height, box.width), grid.dtype)
    if inside.width and inside.height:
        out[inside.relative_to(box).slices] = grid[inside.slices]
    return out


def neighbours(padded: Array) -> tuple[Array, ...]:
    """What lies north, east, south and west of each inner cell of a grid with a rim of one."""
    return padded[:-2, 1:-1], padded[1:-1, 2:], padded[2:, 1:-1], padded[1:-1, :-2]


def pick(grid: Array, cols: Array, rows: Array) -> Array:
    """`grid[rows, cols]`, with zeros for places outside the grid."""
    inside = (cols >= 0) & (cols < grid.shape[1]) & (rows >= 0) & (rows < grid.shape[0])
    values: Array = grid[rows * inside, cols * inside] * inside
    return values


def lookup(table: ArrayLike, grid: Array) -> Array:
    """`table[grid]` for a table of bytes or bools. The result may be read-only."""
    table = np.asarray(table)
    if grid.dtype != np.uint8:
        return np.asarray(table[grid])
    # numpy would first widen every index to eight bytes. Both ways below are far quicker.
    values = table.tobytes().ljust(256, b"\0")
    if grid.size < _STRIP or grid.size % 2:
        return np.frombuffer(grid.tobytes().translate(values), table.dtype).reshape(grid.shape)
    single = np.frombuffer(values, np.uint8).astype(np.uint16)
    pairs = (single[:, None] << 8 | single).ravel()
    source = grid.ravel().view(np.uint16)
    mapped = np.empty_like(source)
    for first in range(0, len(source), _STRIP):
        pairs.take(source[first : first + _STRIP], out=mapped[first : first + _STRIP], mode="clip")
    return mapped.view(table.dtype).reshape(grid.shape)


def histogram(grid: Array, length: int) -> Array:
    """How often each value below `length` occurs."""
    if grid.dtype == np.uint8:
        return np.array(Image.fromarray(grid).histogram()[:length])
    counts = np.zeros(length, np.int64)
    np.add.at(counts, grid.ravel(), 1)
    return counts


def places(mask: Array) -> tuple[Array, Array]:
    """The columns and rows of the true cells, in reading order."""
    flat = np.flatnonzero(mask).astype(np.int32)
    rows = flat // mask.shape[1]  # far quicker than divmod
    return flat - rows * mask.shape[1], rows


def by_column(cols: Array, width: int) -> Array:
    """The order that takes places from reading order to column after column."""
    return np.argsort(cols.astype(np.min_scalar_type(width)), kind="stable")


def first_place(mask: Array) -> tuple[int, int] | None:
    row, col = divmod(int(mask.argmax()), mask.shape[1])
    return (col, row) if mask[row, col] else None
