"""Convert a picture to ink density, whatever the colours of its ink and paper."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PIL import Image

from ....grid import Bytes, Floats, Mask
from ..morphology import binary_open
from ..preprocess import PreparedImage
from ..preprocess.scans import fill_corners

_MIN_PAPER_FRACTION = 0.03  # of the picture
_MIN_INK_CONTRAST = 50  # of 255, from the paper
WORKING_AREA = 3.1e6  # pixels; larger pictures are downsampled
_LUMA = np.array([0.299, 0.587, 0.114])


@dataclass(frozen=True, eq=False)
class Drawing:
    """A picture interpreted as ink on paper."""

    prepared: PreparedImage
    darkness: Bytes  # (H, W) from 0 on paper to 255 in ink
    is_negative: bool  # light ink on dark paper

    @property
    def step(self) -> int:
        """The downsampling factor from the picture to `density`."""
        return math.ceil(math.sqrt(self.darkness.size / WORKING_AREA))

    @cached_property
    def density(self) -> Floats:
        """The ink density from 0 to 1, downsampled so that it is quick to filter."""
        return np.asarray(Image.fromarray(self.darkness).reduce(self.step), np.float32) / 255

    @cached_property
    def brown_mask(self) -> Mask:
        """The brown pixels (likely doors), sized like `density`; none if the ink is brown."""
        inked = self.density > 0.3
        colors = self.prepared.pixels[:: self.step, :: self.step][inked]
        red, green, blue = colors.T.astype(np.int16)
        is_brown = (red - blue > 60) & (red - green > 25) & (green - blue > 15)
        brown = np.zeros_like(inked)
        brown[inked] = is_brown
        return binary_open(brown, 2) if 0 < is_brown.sum() < len(colors) / 4 else brown & False


def candidate_drawings(prepared: PreparedImage) -> list[Drawing]:
    """Return the interpretations: dark ink on light paper first, then light on dark.

    The dark corners round a turned page may outweigh its ink, so it is also tried without them.
    """
    dominant, grey = prepared.dominant, prepared.image.convert("L")
    lumas = dominant.colors @ _LUMA
    lightest = int(np.where(dominant.fractions >= _MIN_PAPER_FRACTION, lumas, -1).argmax())
    views = [(lightest, grey)]
    if page := fill_corners(grey, round(lumas[lightest])):
        views.append((lightest, page))
    views += [(0, grey)] * (lightest != 0)
    drawings = []
    for paper, view in views:
        if prepared.chosen_tiles[paper] == prepared.settings.index("wall"):
            continue
        is_negative = bool(paper != lightest or lumas[paper] < 110) and lumas[paper] < 160
        contrasts = np.maximum((np.arange(256) - lumas[paper]) * (1 if is_negative else -1), 0)
        ink = _ink_contrast(contrasts, np.array(view.histogram()))
        if ink >= _MIN_INK_CONTRAST and (is_negative or paper == lightest):
            darkness = np.array(
                view.point((contrasts / ink * 255).clip(0, 255).astype(int).tolist())
            )
            if prepared.red is not None:
                darkness[prepared.red] = 0
            drawings.append(Drawing(prepared, darkness, is_negative))
    return drawings


def _ink_contrast(contrasts: Floats, counts: Floats) -> float:
    """Estimate the ink's contrast with the paper from a histogram, discounting faint tones."""
    weights = counts * np.maximum(contrasts - _MIN_INK_CONTRAST / 2, 0) ** 2
    if not weights.any():
        return 0
    return float(np.quantile(contrasts, 0.6, weights=weights, method="inverted_cdf"))
