"""The light that a panorama gives: diffuse skylight, and its brightest spot as a sun."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image

from ..grid import Array
from ..level.art import Art
from ..level.colors import linear_color
from ..level.level import Level

_SIZE = 128, 64  # pixels to which a panorama is shrunk to find its lights
_LOWEST_SUN = 22.0  # degrees; a lower one would leave all in shadow


class Sky(NamedTuple):
    """A sky as a hemisphere light and a directional light."""

    skylight: Array  # linear RGB on a floor in the open
    sun: Array  # on a face turned to it
    sun_direction: Array  # (3,) the way to the sun

    def unshadowed(self, normals: Array) -> Array:
        """Return the (n, 3) light on faces with (n, 3) normals, if nothing shades them."""
        return np.asarray((self.skylight_on(normals.T) + self.sun_on(normals.T)).T)

    def skylight_on(self, normals: Array) -> Array:
        """Return the (3, n) diffuse light on faces with (3, n) normals."""
        return np.asarray((0.75 + 0.25 * normals[1]) * self.skylight[:, None])

    def sun_on(self, normals: Array) -> Array:
        """Return the (3, n) sunlight on faces with (3, n) normals."""
        return np.asarray(np.maximum(self.sun_direction @ normals, 0) * self.sun[:, None])


# With no panorama, this only tells open cells from roofed ones when they are seen from above.
OVERCAST = Sky(np.float32(0.4) * np.ones(3, "f4"), np.zeros(3, "f4"), np.array([0, 1, 0], "f4"))


def sky_of(level: Level) -> Sky | None:
    """Return the light of a level's panorama; None if no daylight reaches the level."""
    level = level.roofed_original or level
    return _estimate_sky(level.settings.sky) if level.settings.sky and level.has_sky else None


@lru_cache(maxsize=2)  # a panorama outlasts the saves of its level
def _estimate_sky(panorama: Art) -> Sky:
    """Derive the lights from an equirectangular panorama whose middle is north."""
    small = Image.fromarray(panorama.still).convert("RGB").resize(_SIZE, Image.Resampling.BOX)
    above = linear_color(np.asarray(small))[: _SIZE[1] // 2]
    heights = (0.5 - (np.arange(len(above)) + 0.5) / _SIZE[1]) * math.pi
    mean = np.average(above.mean(axis=1), axis=0, weights=np.cos(heights))
    row, col = np.unravel_index(above.sum(axis=2).argmax(), above.shape[:2])
    yaw = ((col + 0.5) / _SIZE[0] - 0.5) * math.tau
    pitch = max(float(heights[row]), math.radians(_LOWEST_SUN))
    sun_direction = (
        math.sin(yaw) * math.cos(pitch),
        math.sin(pitch),
        -math.cos(yaw) * math.cos(pitch),
    )

    spot, brightness = above[row, col], float(mean.mean())
    # It is half as tinted as the sky, since the ground adds to it.
    skylight = 0.02 + 0.55 * (mean + brightness)
    sun = spot / max(spot.max(), 1e-3) * min(2.6 * math.sqrt(brightness), 1.7)
    return Sky(*(np.asarray(each, np.float32) for each in (skylight, sun, sun_direction)))
