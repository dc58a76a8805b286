"""The numbers that make the look. All light is linear; the shaders get these as #defines."""

import numpy as np

from ..grids import Array

SAMPLES = 4  # of the light map, along a cell's side
PEAK = 2.6  # no number of lamps makes a surface brighter than this
AMBIENT_TINT = (0.80, 0.92, 1.20)  # cool, to set off the lamps
CORNER_SHADE = 0.55  # of the light is left where a wall meets the floor or the ceiling
CORNER_REACH = 0.5  # world units
TORCH = (0.50, 0.44, 0.36)  # the player's own light
TORCH_REACH = 4.0  # world units at which half of it is left
FOG_REACH = 20.0  # world units at which half of the light is lost
FOG_FLOOR = 0.06  # of the ambient light is left at any distance
LAMP_RANGE = 96.0  # world units beyond which lit surfaces have faded to the ambient light

_STRENGTH = 3.0
_HALF_BRIGHT = 0.25  # of a light's radius
_WRAP = 0.3  # of the light reaches a surface whatever its angle, as if it had bounced


def falloff(across: Array, distance: Array, radius: float) -> Array:
    """Brightness at a `distance` from a lamp, of which `across` is along the floor."""
    window = np.maximum(1 - (across / radius) ** 2, 0) ** 2
    return np.asarray(_STRENGTH * window / (1 + (distance / (_HALF_BRIGHT * radius)) ** 2))


def wrapped(cosine: Array) -> Array:
    return _WRAP + (1 - _WRAP) * cosine


def corner_shade(gap: Array) -> Array:
    """What is left of the light on a wall, `gap` away from the floor or the ceiling."""
    return np.asarray(1 - (1 - CORNER_SHADE) * np.maximum(1 - gap / CORNER_REACH, 0) ** 2)
