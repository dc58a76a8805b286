"""The constants and formulas of the lighting. Light is linear; shaders get the constants too."""

import math

import numpy as np

from ..grid import Array
from ..level.colors import linear_color
from ..values import Color

SAMPLES = 4  # lightmap texels along a square's side
PEAK = 2.6  # no number of lamps makes a surface brighter than this
AMBIENT_TINT = (0.72, 0.90, 1.25)  # cool, to set off the lamps
SIDE_SHADES = (0.75, 1.0, 1.0)  # ambient and torch factors for faces along x, y and z
CEILING_SHADE = 0.6
CORNER_SHADE = 0.5  # ambient occlusion where a wall meets the floor or the ceiling
CORNER_REACH = 0.5  # world units
TORCH = 0.26  # the player's own light
TORCH_REACH = 3.0  # world units at which half of it is left
LANTERN_POWER = 1.05  # its light on what is close
LAMP_RANGE = 88.0  # world units over which lamplight fades away
FOG_DENSITY = 2.2  # ambient light fades out this many times nearer than LAMP_RANGE
FOG_FLOOR = 0.1  # fraction of the ambient light that is left at any distance

_STRENGTH = 5.0
_HALF_BRIGHT = 0.17  # fraction of a light's radius at which it is half as bright
_WRAP = 0.25  # fraction of the light that reaches a surface at any angle, as if it had bounced


def flicker(time: float) -> float:
    """Return the brightness of flames at a time in seconds, as a factor near 1."""
    return 1 + sum(0.02 * math.sin(math.tau * hertz * time) for hertz in (0.7, 2.3, 5.9))


def ambient_tint(color: Color | None) -> Array:
    """Return a colour as linear RGB with a mean of 1, or the default tint for None."""
    if color is None:
        return np.array(AMBIENT_TINT)
    return np.asarray(linear_color(color) / max(linear_color(color).mean(), 0.01))


def falloff(across: Array, distance: Array, radius: float) -> Array:
    """Return a lamp's attenuation at a 3D `distance`; it ends at `radius` along the floor.

    `across` is the horizontal part of the distance. All three are in world units.
    """
    window = np.maximum(1 - (across / radius) ** 2, 0) ** 2
    return np.asarray(_STRENGTH * window / (1 + (distance / (_HALF_BRIGHT * radius)) ** 2))


def wrap_lighting(cosine: Array) -> Array:
    """Return the diffuse factor for the cosine of the angle of incidence, with a minimum."""
    return _WRAP + (1 - _WRAP) * cosine


def encode_light(light: Array) -> Array:
    """Pack (3, ...) linear light into bytes of √(light / PEAK), which are perceptually even.

    Bright light is compressed towards PEAK, and keeps its hue.
    """
    scale = np.float32(255**2) / np.sqrt(light.max(axis=0) ** 2 + np.float32(PEAK**2))
    levels = np.sqrt(light * scale)
    levels += 0.5
    return np.asarray(levels.astype(np.uint8))


def side_shade(normals: Array) -> Array:
    """Return the fraction of the ambient light and the torch that (n, 3) normals receive."""
    shades = sum(shade * axis**2 for shade, axis in zip(SIDE_SHADES, normals.T, strict=True))
    return np.where(normals[:, 1] < 0, CEILING_SHADE, shades)


def corner_shade(gap: Array) -> Array:
    """Return the ambient occlusion of a wall, `gap` world units from a floor or ceiling."""
    return np.asarray(1 - (1 - CORNER_SHADE) * np.maximum(1 - gap / CORNER_REACH, 0) ** 2)
