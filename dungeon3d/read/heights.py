"""Load a heightmap from a greyscale picture: the brighter a cell, the higher its floor."""

from dataclasses import replace

import numpy as np

from ..errors import DungeonError, FileError
from ..grid import Array, Bytes, first_true_cell, histogram, lookup
from ..level import Heightmap, Level
from ..level.heights.stairs import require_stairs
from .image import normalize_mode, open_image, require_area

_HEIGHT_STEP = 0.25  # world units; heights are rounded to multiples of this
_MAX_TINT = 12  # of 255, between a grey's channels; lossy formats leave a little


def with_heights(level: Level) -> Level:
    """Validate the level's stairs, and attach the heightmap that its settings name, if any."""
    try:
        require_stairs(level)
    except DungeonError as error:
        raise FileError(level.label, str(error)) from None
    if (path := level.settings.heights) is None:
        return level
    image = normalize_mode(open_image(path, require_area))
    pixels = _pixel_per_cell(np.asarray(image.convert("RGB")), level)
    if pixels is None:
        size = f"{level.width}×{level.height}"
        is_large = level.source.cells and not level.source.cells.is_pixels
        sizes = f"{size} or that of its picture" if is_large else size
        raise FileError(
            path, f"it is {image.width}×{image.height}, but the level's size is {sizes}"
        )
    red, green, blue = np.moveaxis(pixels, 2, 0)
    tint = np.maximum(np.maximum(red, green), blue) - np.minimum(np.minimum(red, green), blue)
    if colored := first_true_cell(tint > _MAX_TINT):
        place = level.source.place_name(*colored)
        raise FileError(path, f"heights are painted in greys, but it has a colour at {place}")
    return replace(level, heightmap=_heightmap_from_greys(np.ascontiguousarray(green), level))


def _pixel_per_cell(pixels: Array, level: Level) -> Array | None:
    """Return the (rows, cols, 3) pixels at the cell centres.

    Returns None unless the picture has the size of the grid or of the level's own picture.
    """
    if pixels.shape[:2] == level.grid.shape:
        return pixels
    if not (cells := level.source.cells):
        return None
    if max(abs(cells.xs[-1] - pixels.shape[1]), abs(cells.ys[-1] - pixels.shape[0])) >= cells.cell:
        return None
    x, y = cells.middles(pixels.shape)
    return np.asarray(pixels[np.ix_(y, x)])


def _heightmap_from_greys(greys: Bytes, level: Level) -> Heightmap:
    """Map (rows, cols) grey values linearly onto `height_range`, and quantize the heights."""
    each_y = (
        np.rint(np.linspace(*level.settings.height_range, 256) / _HEIGHT_STEP) * _HEIGHT_STEP + 0.0
    )
    ys = np.unique(each_y[histogram(greys, 256) > 0])
    return Heightmap(lookup(np.searchsorted(ys, each_y).astype(np.uint8), greys), ys)
