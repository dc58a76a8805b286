"""Conversions of colours."""

import numpy as np

from ..grid import Array
from ..values import Color

GAMMA = 2.2  # the exponent that converts sRGB to linear light


def hex_color(color: Color | Array) -> str:
    """Format a colour as #RRGGBB."""
    return "#{:02X}{:02X}{:02X}".format(*color[:3])


def linear_color(color: Color | Array) -> Array:
    """Convert an sRGB colour, 0 to 255, to linear light, 0 to 1."""
    return (np.asarray(color, np.float32) / 255) ** GAMMA
