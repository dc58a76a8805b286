"""Cut small drawings out of a painting as sprites, and paint over the places where they were."""

from collections.abc import Sequence

import numpy as np
from PIL import Image
from scipy import ndimage

from ....level.art import Art
from ..morphology import bounding_box, dilate, nearest_true
from .figures import Figure
from .layers import SQUARE, Layers

_MAX_SPRITE_SIDE = 384  # pixels


def cut_out(picture: Image.Image, layers: Layers, figure: Figure, brightness: float) -> Art:
    """Return a figure as a sprite, at the resolution of the RGB picture that it is in."""
    scale = np.divide(picture.size, layers.ink.shape[::-1])
    rows, cols = tight = bounding_box(figure.mask)
    corner = figure.box[1].start, figure.box[0].start
    ends = (np.array([[cols.start, rows.start], [cols.stop, rows.stop]]) + corner) * scale
    ends = np.minimum(ends, picture.size)
    sides = ends[1] - ends[0]
    width, height = np.ceil(sides * min(2, _MAX_SPRITE_SIDE / sides.max())).astype(int).tolist()
    sprite = picture.resize((width, height), Image.Resampling.BICUBIC, tuple(ends.ravel()))
    sprite = sprite.point(lambda value: round(value * brightness))
    soft = ndimage.gaussian_filter(np.pad(figure.mask[tight], 2) * 255.0, 0.7)[2:-2, 2:-2]
    alpha = Image.fromarray(soft.astype(np.uint8)).resize(sprite.size, Image.Resampling.BILINEAR)
    sprite.putalpha(alpha.point(lambda value: 255 * (value > 135)))
    pixels = np.asarray(sprite)[None, None]
    return Art(lambda: pixels, sprite.size)


def paint_out(picture: Image.Image, layers: Layers, figures: Sequence[Figure]) -> Image.Image:
    """Return an RGB picture with the ground round each figure continued over it."""
    if not figures:
        return picture
    covered = np.zeros_like(layers.ink)
    for figure in figures:
        covered[figure.box] |= figure.mask
    covered = dilate(covered, SQUARE / 3)
    is_source = ~covered & ~dilate(layers.figure, 5)
    nearest = nearest_true(is_source)[:, covered]
    # Mirroring keeps the grain of a crayon, where the nearest pixel alone would give streaks.
    limits = np.array(covered.shape)[:, None] - 1
    mirrored = (2 * nearest - np.nonzero(covered)).clip(0, limits)
    smooth = ndimage.uniform_filter(layers.pixels, (7, 7, 1)).astype(np.int16)
    is_alike = np.abs(smooth[tuple(mirrored)] - smooth[tuple(nearest)]).max(axis=1) < 60
    sources = np.where(is_source[tuple(mirrored)] & is_alike, mirrored, nearest)
    patch = layers.pixels.copy()
    patch[covered] = layers.pixels[tuple(sources)]
    mask = Image.fromarray(covered).resize(picture.size, Image.Resampling.NEAREST)
    enlarged = Image.fromarray(patch).resize(picture.size, Image.Resampling.BILINEAR)
    return Image.composite(enlarged, picture, mask)
