"""Load a heightmap from a greyscale picture: the brighter a cell, the higher its floor."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from ..errors import FileError, count_with_noun
from ..grid import Array, Bytes, first_true_cell, histogram, lookup
from ..level import Heightmap, Level
from .image import normalize_mode, open_image, require_area

_HEIGHT_STEP = 0.25  # world units; heights are rounded to multiples of this
_MAX_TINT = 12  # of 255, between a grey's channels; lossy formats leave a little
_MAX_16_BITS = 65535
_NO_DATA_TAG = 42113  # of a TIFF: the value that GDAL writes where it has no height


def with_heights(level: Level) -> tuple[Level, list[str]]:
    """Return the level with the heightmap that its settings name, if any, and notes on that."""
    if (path := level.settings.heights) is None:
        return level, []
    image, notes = _to_eight_bits(open_image(path, require_area), path)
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
    heightmap = _heightmap_from_greys(np.ascontiguousarray(green), level)
    return replace(level, heightmap=heightmap), notes


def _to_eight_bits(image: Image.Image, path: Path) -> tuple[Image.Image, list[str]]:
    """Return a picture as `normalize_mode` does, with measured heights stretched, and notes."""
    if not image.mode.startswith(("F", "I")):
        return normalize_mode(image), []
    values = np.asarray(image)
    is_known = np.isfinite(values)
    with suppress(KeyError, TypeError, ValueError), np.errstate(over="ignore"):
        is_known &= values != float(image.getexif()[_NO_DATA_TAG])
    if not is_known.any():
        raise FileError(path, "none of its pixels holds a height")
    known, notes = values[is_known], []
    low, high = float(known.min()), float(known.max())
    if missing := values.size - known.size:
        values = np.where(is_known, values, known.min())
        image = Image.fromarray(values)
        notes.append(
            f"{path.name} has no height at {count_with_noun(missing, 'pixel')}; the lowest is used"
        )
    is_float = image.mode == "F"
    if low < 0 or high > (255 if is_float else _MAX_16_BITS) or (is_float and high <= 1):
        greys = np.rint((values.astype(float) - low) * (255 / (high - low or 1)))
        return Image.fromarray(greys.astype(np.uint8)), notes
    is_16_bits = image.mode.startswith("I;16") or high > 255
    if is_16_bits and high - low < _MAX_16_BITS / 10:
        notes.append(
            f"{path.name} uses only the values {low:,.0f} to {high:,.0f} of {_MAX_16_BITS:,}, so "
            "the ground is nearly flat; stretch its contrast, or give a wider --height-range"
        )
    return normalize_mode(image), notes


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
