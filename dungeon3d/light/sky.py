"""The light that a panorama gives: the glow of the whole sky, and its brightest spot as a sun."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image

from ..grid import Array
from ..level.level import Level
from ..level.tiles import Art, linear_color

_SIZE = 128, 64  # at which a panorama is judged
_LOWEST_SUN = 22.0  # degrees; a lower one would leave all in shadow


class Sky(NamedTuple):
    glow: Array  # linear RGB on a floor in the open
    sun: Array  # on a face turned to it
    towards: Array  # (3,) the way to the sun

    def in_the_open(self, normals: Array) -> Array:
        """(n, 3): the light on faces that nothing shades."""
        return np.asarray((self.glow_on(normals.T) + self.sun_on(normals.T)).T)

    def glow_on(self, normals: Array) -> Array:
        """(3, n) light for (3, n) normals, as is `sun_on`."""
        return np.asarray((0.75 + 0.25 * normals[1]) * self.glow[:, None])

    def sun_on(self, normals: Array) -> Array:
        return np.asarray(np.maximum(self.towards @ normals, 0) * self.sun[:, None])


# With no panorama, this only tells open cells from roofed ones when they are seen from above.
OVERCAST = Sky(np.float32(0.4) * np.ones(3, "f4"), np.zeros(3, "f4"), np.array([0, 1, 0], "f4"))


def sky_of(level: Level) -> Sky | None:
    """None if no daylight reaches the level."""
    level = level.with_roofs or level
    return _judged(level.settings.sky) if level.settings.sky and level.has_sky else None


@lru_cache(maxsize=2)  # a panorama outlasts the saves of its level
def _judged(panorama: Art) -> Sky:
    """Its middle is north."""
    small = Image.fromarray(panorama.still).convert("RGB").resize(_SIZE, Image.Resampling.BOX)
    above = linear_color(np.asarray(small))[: _SIZE[1] // 2]
    heights = (0.5 - (np.arange(len(above)) + 0.5) / _SIZE[1]) * math.pi
    mean = np.average(above.mean(axis=1), axis=0, weights=np.cos(heights))
    row, col = np.unravel_index(above.sum(axis=2).argmax(), above.shape[:2])
    yaw = ((col + 0.5) / _SIZE[0] - 0.5) * math.tau
    pitch = max(float(heights[row]), math.radians(_LOWEST_SUN))
    towards = math.sin(yaw) * math.cos(pitch), math.sin(pitch), -math.cos(yaw) * math.cos(pitch)

    spot, brightness = above[row, col], float(mean.mean())
    glow = 0.02 + 0.55 * (mean + brightness)  # half as tinted as the sky, as the ground adds to it
    sun = spot / max(spot.max(), 1e-3) * min(2.6 * math.sqrt(brightness), 1.7)
    return Sky(*(np.asarray(each, np.float32) for each in (glow, sun, towards)))
