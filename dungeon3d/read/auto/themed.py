"""Choose a theme for a freehand painting that uses the colours which only themes define."""

import numpy as np

from ...grid import Bytes, Mask, lookup
from ...level.tiles import NOTHING
from ...values import Color
from ..image import index_colors, thumbnail
from ..picture.colors import UNKNOWN_COLOR, classify_colors
from ..settings import theme_colors
from .morphology import binary_open, border_values
from .palette import Painting
from .preprocess import PreparedImage

_COLOR_TOLERANCE = 16  # of 255 per channel
_WORKING_SIDE = 1000  # pixels; larger pictures are downsampled
_MIN_SPOT_SIDE = 4  # pixels; a thinner region is a blend of other colours


def suggest_theme(prepared: PreparedImage, painting: Painting | None) -> str | None:
    """Return "garden" if grass outweighs floor, "castle" for other theme colours, or None.

    `painting` is the picture as interpreted without a theme.
    """
    settings, (colors, fractions, _) = prepared.settings, prepared.dominant
    tiles = classify_colors(colors, settings).tiles
    grass = fractions @ _matches_any(
        colors, [c for c, name in theme_colors().items() if name == "grass"]
    )
    if grass > fractions @ (tiles == settings.index("floor")):
        has_walls = fractions @ (tiles == settings.index("wall")) > grass / 25
        return "garden" if painting or has_walls else None
    if not painting:
        return None

    picture = index_colors(thumbnail(prepared.image, _WORKING_SIDE)[0])
    is_free = np.isin(classify_colors(picture.colors, settings).tiles, (UNKNOWN_COLOR, NOTHING))
    for color in theme_colors():
        painted = lookup(_matches_any(picture.colors, [color]) & is_free, picture.pixels)
        is_paper = border_values(painted).mean() > 0.5
        if painted.any() and not is_paper and binary_open(painted, _MIN_SPOT_SIDE).any():
            return "castle"
    return None


def _matches_any(colors: Bytes, shades: list[Color]) -> Mask:
    """Mark the (n, 3) colours that are close to any of the shades."""
    gaps = np.abs(colors[:, None] - np.array(shades)).max(axis=2)
    return np.asarray((gaps <= _COLOR_TOLERANCE).any(axis=1))
