"""Estimate the noise that a scanner, a filter or a textured brush leaves on flat colour."""

import numpy as np

from ...grid import Bytes
from ...level.tiles import NOTHING
from ..image import IndexedImage

_SAMPLED_ROWS = 64
_MEDIAN_GAP = 0.954  # median difference of two normal samples, in standard deviations


def estimate_noise(picture: IndexedImage, tiles: Bytes) -> float:
    """Estimate the noise's standard deviation, out of 255, from adjacent pixels of one tile.

    `tiles` holds the tile of each of the picture's colours.
    """
    rows = picture.pixels[:: 1 + len(picture.pixels) // _SAMPLED_ROWS]
    left, right = rows[:, :-1], rows[:, 1:]
    same_tile = (tiles[left] == tiles[right]) & (tiles[left] != NOTHING)
    if not same_tile.any():
        return 0.0
    gaps = picture.colors[left[same_tile]].astype(np.int16) - picture.colors[right[same_tile]]
    # Edges and gradients are the smaller part of a picture, so they do not move the median.
    return float(np.median(np.abs(gaps))) / _MEDIAN_GAP
