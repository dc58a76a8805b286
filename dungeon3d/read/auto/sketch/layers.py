"""Separate a painting into dark strokes, broad areas of ground, water, and all that is left."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageChops
from scipy import ndimage

from ....grid import Array, Bytes, Mask
from ..morphology import (
    binary_close,
    binary_open,
    border_values,
    bounding_box,
    dilate,
    label_regions,
    upsample_mask,
)

SQUARES = 24  # along a painting's longer side
SQUARE = 32  # pixels of the working copy to a square
MAX_DRAWING = 7 * SQUARE  # pixels; anything longer is ground or wall
_MIN_GROUND = 5 * SQUARE  # pixels along an area of one colour
_MAX_COLORS = 12
_TOLERANCE = 36  # RGB distance within which a pixel has a colour, or a blend of two
_MIN_DENSITY = 0.3  # the part of its area that a scribble covers
_GRAIN = 7  # pixels across which a crayon's grain evens out
_PAPER = np.full(3, 255, np.float32)


class Layers(NamedTuple):
    """The working copy of a painting, and (H, W) masks on it."""

    pixels: Bytes  # (H, W, 3)
    dark: Mask  # dark or grey paint, however broad
    ink: Mask  # the strokes of `dark`, and all that is black
    figure: Mask  # ink, and all else that differs from the ground round it
    blue: Mask
    green: Mask
    content: tuple[slice, slice]  # the rows and columns within any margin of one colour
    palette: Array  # (n, 3) the main colours, commonest first
    flatness: float  # the fraction of the paint in `content` that is a tint of a main colour


def working_copy(picture: Image.Image) -> Bytes:
    """Resample an RGB picture to (H, W, 3), with SQUARE pixels to a square."""
    scale = SQUARES * SQUARE / max(picture.size)
    width, height = (max(round(side * scale), 1) for side in picture.size)
    return np.asarray(picture.resize((width, height), Image.Resampling.HAMMING, reducing_gap=2))


def split_layers(picture: Image.Image, pixels: Bytes) -> Layers:
    """Find the layers of an RGB picture, whose `working_copy` is `pixels`."""
    smooth = ndimage.uniform_filter(pixels, (3, 3, 1)).astype(np.float32)
    dark = binary_close(_dark_paint(picture, pixels), 3)
    is_black = smooth.max(axis=2) < 50
    ink = dark & ~dilate(binary_open(dark & ~is_black, 0.7 * SQUARE), SQUARE / 2) | dark & is_black
    is_paint = ~dilate(ink, 3)
    palette = _main_colors(smooth[::3, ::3][is_paint[::3, ::3]])
    # A crayon's grain blurs away, but a photograph's shading is broad and stays.
    content = _within_margin(smooth)
    blurred = ndimage.uniform_filter(pixels, (_GRAIN, _GRAIN, 1))[content][::3, ::3]
    tints = _tint_fraction(blurred[is_paint[content][::3, ::3]].astype(np.float32), palette[:6])
    red, green, blue = np.moveaxis(smooth, 2, 0)
    is_blue = (blue > red + 35) & (blue > green - 12) & (green > red - 12) & ~ink
    is_green = pixels[..., 1] > pixels[..., ::2].max(axis=2).astype(np.int16) + 20
    figure = ink | ~_is_ground(pixels.astype(np.float32), smooth, ink, palette)
    return Layers(pixels, dark, ink, figure, is_blue, is_green, content, palette, tints)


def box_mean(mask: Mask, size: int = SQUARE // 2) -> Array:
    """Return the fraction of true pixels in a box of this size round each pixel."""
    return np.asarray(ndimage.uniform_filter(mask.astype(np.float32), size))


def extents(labels: Array) -> Array:
    """Return the longer side of each label's bounding box; the background gets 0."""
    boxes = ndimage.find_objects(labels)
    return np.array([0, *(max(y.stop - y.start, x.stop - x.start) for y, x in boxes)])


def _within_margin(smooth: Array) -> tuple[slice, slice]:
    """Return the rows and columns that bound all that differs from the border's colour."""
    differs = np.abs(smooth - np.median(border_values(smooth), axis=0)).max(axis=2) > _TOLERANCE / 2
    return bounding_box(differs if differs.any() else ~differs)


def _dark_paint(picture: Image.Image, pixels: Bytes) -> Mask:
    """Mark what is dark, but for the green of leaves, or grey. Hairlines are found at full size."""
    picture = picture.reduce(1 + max(picture.size) // 2400)
    red, green, blue = picture.split()
    others = ImageChops.lighter(red, blue)
    is_dark = np.asarray(picture.convert("L")) < 76
    is_dark &= (np.asarray(others) < 145) & (np.asarray(ImageChops.subtract(green, others)) < 40)
    cover = Image.fromarray(is_dark * np.uint8(255)).resize(
        pixels.shape[1::-1], Image.Resampling.BOX
    )
    brightest = pixels.max(axis=2)
    is_grey = (brightest < 160) & (brightest - pixels.min(axis=2) < 28)
    # Where red meets green, the blend is a thin grey line.
    return np.asarray((np.asarray(cover) > 50) | binary_open(is_grey, 3))


def _main_colors(samples: Array) -> Array:
    """Return the modes of (n, 3) colours, commonest first."""
    found: list[Array] = []
    left = samples
    while len(found) < _MAX_COLORS and len(left) > len(samples) / 400:
        bins = (left // 16).astype(int) @ np.array([256, 16, 1])
        found.append(np.median(left[bins == np.bincount(bins).argmax()], axis=0))
        left = left[np.linalg.norm(left - found[-1], axis=1) > _TOLERANCE]
    return np.array(found, np.float32).reshape(-1, 3)


def _tint_fraction(samples: Array, palette: Array) -> float:
    """Return the fraction of (n, 3) colours that are a blend of paper and one of `palette`."""
    gaps = [_blend_distance(samples, _PAPER, color) for color in palette]
    return float((np.min(gaps, axis=0) < _TOLERANCE / 3).mean()) if gaps and len(samples) else 0


def _is_ground(pixels: Array, smooth: Array, ink: Mask, palette: Array) -> Mask:
    """Mark the pixels in the colour of a broad area near by, or in a blend of two such, or paper.

    So the gaps of a scribble, the grain of a crayon and the edge of a soft brush are all ground.
    """
    nearby = [(_PAPER, np.ones_like(ink))]
    for color in palette:
        step = color - _PAPER
        gaps = _blend_distance(smooth[::2, ::2], color - step / 4, color + step / 4)
        areas = label_regions(
            box_mean((gaps < _TOLERANCE) & ~ink[::2, ::2], SQUARE // 4) > _MIN_DENSITY
        )
        if (is_broad := extents(areas) > _MIN_GROUND / 2).any():
            near = upsample_mask(dilate(is_broad[areas], SQUARE), 2, ink.shape)
            nearby.append((_full_strength(color, pixels[::2, ::2][is_broad[areas]]), near))
    is_ground = np.zeros_like(ink)
    for (first, here), (second, there) in combinations(nearby, 2):
        asked = here & there & ~is_ground
        is_ground[asked] = _blend_distance(pixels[asked], first, second) < _TOLERANCE
    return is_ground


def _full_strength(color: Array, samples: Array) -> Array:
    """Return the paint that `color` is a tint of, judging by (n, 3) colours from its area."""
    step = color - _PAPER
    along = (samples - _PAPER) @ step / max(float(step @ step), _TOLERANCE**2)
    is_tint = _blend_distance(samples, _PAPER, _PAPER + 4 * step) < _TOLERANCE
    return np.asarray(_PAPER + step * np.percentile(np.append(along[is_tint], 1), 97).clip(1, 4))


def _blend_distance(colors: Array, first: Array, second: Array) -> Array:
    """Return the RGB distance from each of (..., 3) colours to the nearest blend of two others."""
    step, offsets = second - first, colors - first
    along = (offsets @ step / max(float(step @ step), 1)).clip(0, 1)
    gaps = offsets - along[..., None] * step
    return np.asarray(np.sqrt(np.einsum("...i,...i", gaps, gaps)))
