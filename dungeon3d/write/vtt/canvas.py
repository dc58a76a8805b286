"""Where a level lies in a tabletop's picture, and pasting many copies of an image into that."""

from typing import NamedTuple, Self

import numpy as np
from PIL import Image

from ...grid import Array, CellGrid, Mask, true_cells
from ...grid.grouping import conflict_free_batches, distinct_rows, group_by
from ...level import Level
from ...values import Color

PIXELS_PER_BATCH = 1 << 20  # drawn at a time, to bound memory


class Canvas(NamedTuple):
    """The pixels that a level covers, within a picture of whole squares."""

    squares: CellGrid  # in cells
    pixels: int  # to a square
    corner: tuple[int, int]  # the level's top left pixel
    size: tuple[int, int]  # the level's width and height in pixels

    @classmethod
    def of(cls, level: Level, squares: CellGrid, pixels: int) -> Self:
        """Lay out a level at `pixels` to each of its `squares`."""
        cells = np.array([(0, 0), (level.width, level.height)]) - squares.offset
        first, stop = np.rint(cells * pixels / squares.cell).astype(int)
        return cls(squares, pixels, tuple(first.tolist()), tuple((stop - first).tolist()))

    @property
    def cell_pixels(self) -> float:
        """The pixels along a cell's side."""
        return self.pixels / self.squares.cell

    def framed(self, picture: Image.Image, fill: Color) -> Image.Image:
        """Extend a picture of the level to whole squares, with the colour `fill`."""
        down, across = self.squares.shape
        if (size := (across * self.pixels, down * self.pixels)) == picture.size:
            return picture
        whole = Image.new("RGB", size, fill)
        whole.paste(picture, self.corner)
        return whole


def blit(picture: Array, image: Image.Image, middles: Array, is_covered: Mask) -> None:
    """Blend an RGBA image into an (h, w, 3) picture in place, centred on each complex pixel.

    Nothing is drawn where the (h, w) mask `is_covered` is true.
    """
    (height, width), texels = is_covered.shape, np.asarray(image)
    cols, rows = true_cells(texels[..., 3] > 0)
    lefts = np.floor(middles.real - image.width / 2 + 0.5).astype(np.intp)
    tops = np.floor(middles.imag - image.height / 2 + 0.5).astype(np.intp)
    for batch in _disjoint_batches(lefts // image.width, tops // image.height, len(cols)):
        x, y = lefts[batch, None] + cols, tops[batch, None] + rows
        is_shown = (x >= 0) & (x < width) & (y >= 0) & (y < height)
        is_shown[is_shown] = ~is_covered[y[is_shown], x[is_shown]]
        if is_shown.any():
            x, y = x[is_shown], y[is_shown]
            over = np.broadcast_to(texels[rows, cols], (*is_shown.shape, 4))[is_shown]
            under = Image.fromarray(picture[y, x][None]).convert("RGBA")
            under.alpha_composite(Image.fromarray(over[None]))
            picture[y, x] = np.asarray(under)[0, :, :3]


def _disjoint_batches(cols: Array, rows: Array, area: int) -> list[Array]:
    """Batch the indices of images of `area` pixels, so that no two in a batch can overlap.

    `cols` and `rows` are their places on a grid whose pitch is their own size.
    """
    batches, most = [], max(1, PIXELS_PER_BATCH // max(area, 1))
    for _, spaced in group_by(cols % 2 + 2 * (rows % 2)):
        for apart in conflict_free_batches(distinct_rows(cols[spaced], rows[spaced])[1]):
            batches += np.split(spaced[apart], range(most, len(spaced[apart]), most))
    return batches
