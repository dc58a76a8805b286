"""Daylight over a heightfield: skylight that spills in under roofs, and the sun's shadows."""

from functools import cached_property, reduce

import numpy as np

from ...grid import Array, max_filter, neighbours
from ...level import SQUARE
from ..shading import SAMPLES
from ..sky import Sky
from .heightfield import Heightfield
from .shadows import Points

REACH = 7  # squares that the sun's shadows, and skylight under a roof, can reach
_SPILL = 0.87  # fraction of the skylight that is left after each quarter square under a roof
_SOFT = 0.5  # world units from full sun to full shadow


class Daylight:
    """The daylight in one heightfield."""

    def __init__(self, heightfield: Heightfield, sky: Sky) -> None:
        self._heightfield, self._sky = heightfield, sky
        # Daylight is soft, so the finest rasters are thinned out for it.
        self._stride = 2 if heightfield.square >= SAMPLES else 1
        self._samples = heightfield.samples // self._stride  # along a cell's side

    def at(self, points: Points) -> Array:
        """Return the (3, n) linear light at points."""
        heightfield, sky, (x, y, z) = self._heightfield, self._sky, points.probes
        samples = heightfield.indices(x, z)
        is_outdoors = np.isinf(heightfield.ceiling.take(samples)) | (
            y >= heightfield.top.take(samples)
        )
        skylight, indoors = np.ones_like(x), np.flatnonzero(~is_outdoors)
        if len(indoors):
            skylight[indoors] = _bilinear(
                self._skylight, self._samples * points.probes[::2, indoors]
            )
        light = sky.skylight_on(points.normals) * skylight
        if sky.sun.any():
            sun, outdoors = np.zeros_like(x), np.flatnonzero(is_outdoors)
            above = y.take(outdoors) - _bilinear(
                self._shadows, self._samples * points.probes[::2, outdoors]
            )
            sun[outdoors] = np.clip(above / _SOFT + 0.7, 0, 1)
            light += sky.sun_on(points.normals) * sun
        return np.asarray(light)

    @cached_property
    def _skylight(self) -> Array:
        return _spread_skylight(self._thinned(), self._samples * self._heightfield.square)

    @cached_property
    def _shadows(self) -> Array:
        density = self._samples * self._heightfield.square
        return _shadow_heights(self._thinned(), density, self._sky.sun_direction)

    def _thinned(self) -> Heightfield:
        sector_map, *rasters = self._heightfield
        return Heightfield(
            sector_map, *(np.asarray(each)[:: self._stride, :: self._stride] for each in rasters)
        )


def _spread_skylight(heightfield: Heightfield, density: int) -> Array:
    """Return the fraction of skylight at each sample, by a flood fill that decays under roofs.

    `density` is the number of samples along a square's side.
    """
    room = np.clip((heightfield.ceiling - heightfield.floor) / SQUARE, 0, 1) * ~heightfield.is_wall
    skylight = np.isinf(heightfield.ceiling) * room
    if not skylight.any():
        return np.asarray(skylight)
    steps, spill = (REACH - 1) * density, _SPILL ** (SAMPLES / density)
    for step in range(steps):
        # By turns to four neighbours and to eight, which spreads it in a rough circle.
        near = (
            max_filter(skylight)
            if step % 2
            else reduce(np.maximum, neighbours(np.pad(skylight, 1)))
        )
        skylight = np.maximum(skylight, np.minimum(near * np.float32(spill), room))
    skylight = np.where(
        room > 0, skylight, max_filter(skylight)
    )  # or walls would darken their own feet
    return np.asarray(np.maximum(skylight - spill**steps, 0))


def _shadow_heights(heightfield: Heightfield, density: int, sun_direction: Array) -> Array:
    """Return the y below which each sample is in the sun's shadow, by marching towards it."""
    solid = np.where(np.isfinite(heightfield.top), heightfield.top, heightfield.floor)
    (height, width), steps = solid.shape, REACH * density
    padded, heights = np.pad(solid, steps, "edge"), np.full_like(solid, solid.min() - _SOFT)
    level = float(np.hypot(sun_direction[0], sun_direction[2])) or 1e-6
    for step in range(1, steps):
        left, top = (steps + round(step * float(axis) / level) for axis in sun_direction[::2])
        drop = step * SQUARE / density * float(sun_direction[1]) / level
        np.maximum(heights, padded[top : top + height, left : left + width] - drop, out=heights)
    return np.asarray(heights)


def _bilinear(raster: Array, points: Array) -> Array:
    """Return a raster's filtered values at (2, n) points that are given in samples."""
    height, width = raster.shape
    x = np.clip(points[0] - 0.5, 0, width - 1.01)
    y = np.clip(points[1] - 0.5, 0, height - 1.01)
    first = y.astype(np.intp) * width + x.astype(np.intp)
    right, down = x - np.floor(x), y - np.floor(y)
    upper, lower = (
        raster.take(start) * (1 - right) + raster.take(start + 1) * right
        for start in (first, first + width)
    )
    return np.asarray(upper * (1 - down) + lower * down)
