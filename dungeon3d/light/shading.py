"""The numbers that make the look. All light is linear; the shaders get these as #defines."""

import math

import numpy as np

from ..grid import Array
from ..level.tiles import linear_color
from ..values import Color

SAMPLES = 4  # of the light map, along a cell's side
PEAK = 2.6  # no number of lamps makes a surface brighter than this
AMBIENT_TINT = (0.72, 0.90, 1.25)  # cool, to set off the lamps
SIDE_SHADES = (0.75, 1.0, 1.0)  # of the ambient light and the torch, by axis, to show the form
CEILING_SHADE = 0.6
CORNER_SHADE = 0.5  # of the light is left where a wall meets the floor or the ceiling
CORNER_REACH = 0.5  # world units
TORCH = 0.26  # the player's own light
TORCH_REACH = 3.0  # world units at which half of it is left
LAMP_RANGE = 88.0  # world units over which lamplight fades away
FOG_DENSITY = 2.2  # the ambient light is gone this many times sooner than that,
FOG_FLOOR = 0.1  # but for this share, which is left at any distance

_STRENGTH = 5.0
_HALF_BRIGHT = 0.17  # of a light's radius
_WRAP = 0.25  # of the light reaches a surface whatever its angle, as if it had bounced


def flicker(time: float) -> float:
    """The brightness of the flames, around 1."""
    return 1 + sum(0.02 * math.sin(math.tau * hertz * time) for hertz in (0.7, 2.3, 5.9))


def ambient_tint(color: Color | None) -> Array:
    """A colour's hue, at the brightness of white."""
    if color is None:
        return np.array(AMBIENT_TINT)
    return np.asarray(linear_color(color) / max(linear_color(color).mean(), 0.01))


def falloff(across: Array, distance: Array, radius: float) -> Array:
    """Brightness at a `distance` from a lamp, of which `across` is along the floor."""
    window = np.maximum(1 - (across / radius) ** 2, 0) ** 2
    return np.asarray(_STRENGTH * window / (1 + (distance / (_HALF_BRIGHT * radius)) ** 2))


def wrapped(cosine: Array) -> Array:
    return _WRAP + (1 - _WRAP) * cosine


def encoded(light: Array) -> Array:
    """(3, ...) light as bytes of √(light / PEAK), which are spread evenly for the eye.

    Many lights together level off at PEAK, and keep their hue.
    """
    scale = np.float32(255**2) / np.sqrt(light.max(axis=0) ** 2 + np.float32(PEAK**2))
    levels = np.sqrt(light * scale)
    levels += 0.5
    return np.asarray(levels.astype(np.uint8))


def side_shade(normals: Array) -> Array:
    """The share of the ambient light and the torch that each of (n, 3) normals gets."""
    shades = sum(shade * axis**2 for shade, axis in zip(SIDE_SHADES, normals.T, strict=True))
    return np.where(normals[:, 1] < 0, CEILING_SHADE, shades)


def corner_shade(gap: Array) -> Array:
    """What is left of the light on a wall, `gap` away from the floor or the ceiling."""
    return np.asarray(1 - (1 - CORNER_SHADE) * np.maximum(1 - gap / CORNER_REACH, 0) ** 2)
