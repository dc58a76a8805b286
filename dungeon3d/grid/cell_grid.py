"""The mapping between cells and pixels, for a picture that has several pixels to a cell."""

import cmath
import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from PIL import Image

from .arrays import Array, Floats, Ints, Mask


@dataclass(frozen=True, eq=False)
class CellGrid:
    """The grid lines between cells, in pixels. They may be fractional, or outside the picture.

    A pixel belongs to the cell that holds its middle.

    >>> cells = CellGrid.over((6, 2), 2.5)
    >>> cells.xs.tolist(), cells.sums(np.ones((2, 6), bool)).tolist()
    ([0.0, 2.5, 5.0], [[4, 6]])
    """

    xs: Floats  # (width + 1,) evenly spaced
    ys: Floats  # (height + 1,)
    # A crooked scan is first turned by `turn` degrees, anticlockwise round the pixel `pivot`.
    turn: float = 0.0
    pivot: tuple[float, float] = (0.0, 0.0)

    @classmethod
    def over(
        cls, size: tuple[int, int], cell: float, offset: tuple[float, float] | None = None
    ) -> Self:
        """Lay cells of `cell` pixels over a picture of (width, height) pixels, from `offset`.

        A last strip of under half a cell is dropped, unless `cell` is an integer and there is no
        offset.
        """
        keeps_strips = offset is None and float(cell).is_integer()
        bounds = []
        for length, first in zip(size, offset or (0, 0), strict=True):
            cells = (length - first) / cell
            count = math.ceil(cells) if keeps_strips else max(math.floor(cells + 0.5), 1)
            bounds.append(first + cell * np.arange(count + 1.0))
        return cls(bounds[0], bounds[1])

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and columns of cells."""
        return len(self.ys) - 1, len(self.xs) - 1

    @property
    def cell(self) -> float:
        """The width of a cell, in pixels."""
        return float(self.xs[1] - self.xs[0])

    @property
    def offset(self) -> tuple[float, float]:
        """The x and y of the first cell's top left corner, in pixels."""
        return float(self.xs[0]), float(self.ys[0])

    @property
    def is_pixels(self) -> bool:
        """Whether cells and pixels correspond one to one."""
        return self.cell == 1 and self.offset == (0, 0)

    def scaled(self, factor: float) -> "CellGrid":
        """Return these grid lines for a picture `factor` times as large, without any `turn`."""
        return CellGrid(self.xs * factor, self.ys * factor)

    def corner_of(self, col: float, row: float) -> tuple[int, int]:
        """Return a cell's top left pixel in the original picture, undoing `turn`."""
        upright = complex(*self.offset) + complex(self.cell * col, (self.ys[1] - self.ys[0]) * row)
        pivot = complex(*self.pivot)
        place = pivot + (upright - pivot) * cmath.rect(1, math.radians(self.turn))
        return math.ceil(place.real - 0.5), math.ceil(place.imag - 0.5)

    def cut_out(self, picture: Image.Image, size: tuple[int, int], fill: str) -> Image.Image:
        """Straighten a picture, and resample the part that the cells cover to `size` pixels.

        What lies outside the picture gets the colour `fill`.
        """
        box = self.xs[0], self.ys[0], self.xs[-1], self.ys[-1]
        if not self.turn and box == (0, 0, *picture.size) and size == picture.size:
            return picture
        smooth = Image.Resampling.BILINEAR if self.cell > 1 else Image.Resampling.NEAREST
        upright = picture.rotate(self.turn, smooth, center=self.pivot, fillcolor=fill)
        # Shrink first, or thin lines would fall between the samples.
        step = max(1, int((box[2] - box[0]) / size[0]))
        extent = [each / step for each in box]
        return upright.reduce(step).transform(
            size, Image.Transform.EXTENT, extent, smooth, fillcolor=fill
        )

    def cells_at(self, x: Array, y: Array) -> tuple[Ints, Ints]:
        """Return the columns and rows of the cells at these pixels, clamped to the grid."""
        return self.xs[1:-1].searchsorted(x, "right"), self.ys[1:-1].searchsorted(y, "right")

    def middles(self, shape: tuple[int, ...]) -> tuple[Ints, Ints]:
        """Return the middle pixel of each column and each row, clamped to a picture's shape."""
        x, y = ((bounds[:-1] + bounds[1:]) // 2 for bounds in (self.xs, self.ys))
        return x.clip(0, shape[1] - 1).astype(np.intp), y.clip(0, shape[0] - 1).astype(np.intp)

    def pixel_bounds(self, shape: tuple[int, ...]) -> tuple[Ints, Ints]:
        """Return the x and y of each column's and row's first pixel, then one past the last."""
        x, y = np.ceil(self.xs - 0.5), np.ceil(self.ys - 0.5)
        return x.clip(0, shape[1]).astype(np.intp), y.clip(0, shape[0]).astype(np.intp)

    def areas(self, shape: tuple[int, ...]) -> Ints:
        """Count the pixels in each cell, for a picture of this shape."""
        x, y = self.pixel_bounds(shape)
        return np.outer(np.diff(y).astype(np.int32), np.diff(x).astype(np.int32))

    def sums(self, pixels: Mask) -> Ints:
        """Count the true pixels in each cell."""
        return self.gather(np.add, pixels, np.min_scalar_type(math.ceil(self.cell + 2) ** 2))

    def gather(self, combine: np.ufunc, pixels: Array, dtype: np.dtype) -> Array:
        """Reduce the pixels of each cell to one value with `combine`, starting from zero."""
        x, y = self.pixel_bounds(pixels.shape)
        for axis, spans in (0, y), (1, x):
            lengths = np.diff(spans)
            shape = (len(lengths), pixels.shape[1]) if axis == 0 else self.shape
            cells = np.zeros(shape, dtype)
            for step in range(lengths.max()):  # far quicker than reduceat
                lines = pixels.take(spans[:-1] + step, axis, mode="clip")
                np.moveaxis(lines, axis, 0)[lengths <= step] = 0
                combine(cells, lines, out=cells)
            pixels = cells
        return pixels
