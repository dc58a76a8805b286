"""Daylight over a heightfield: skylight that spills in under roofs, and the sun's shadows."""

import math
from functools import cached_property
from itertools import pairwise

import numpy as np

from ...grid import Array, Floats, max_filter
from ...grid.jobs import Job
from ...level import SQUARE
from ..shading import SAMPLES
from ..sky import Sky
from .columns import Columns
from .heightfield import Heightfield
from .shadows import Points

REACH = 7  # squares that the sun's shadows, and skylight under a roof, can reach
_SPILL = 0.87  # fraction of the skylight that is left after each quarter square under a roof
_SOFT = 0.5  # world units from full sun to full shadow
_BATCH = 1 << 12  # points that are traced towards the sun together


class Daylight:
    """The daylight in the heightfields of one storey, or of several with their `columns`."""

    def __init__(self, heightfields: list[Heightfield], columns: Columns | None, sky: Sky) -> None:
        self._heightfields, self._columns, self._sky = heightfields, columns, sky
        # Daylight is soft, so the finest rasters are thinned out for it.
        self._stride = 2 if heightfields[0].square >= SAMPLES else 1
        self._samples = heightfields[0].samples // self._stride  # along a cell's side
        self._density = self._samples * heightfields[0].square  # along a square's side

    def at(self, points: Points, layer: int) -> Job[Array]:
        """Return the (3, n) linear light at points that lie in one of the heightfields."""
        heightfield, sky, (x, y, z) = self._heightfields[layer], self._sky, points.probes
        samples = heightfield.indices(x, z)
        is_outdoors = np.isinf(heightfield.ceiling.take(samples)) | (
            y >= heightfield.top.take(samples)
        )
        skylight, indoors = np.ones_like(x), np.flatnonzero(~is_outdoors)
        if len(indoors):
            skylight[indoors] = _bilinear(
                self._skylight[layer], self._samples * points.probes[::2, indoors]
            )
        light = sky.skylight_on(points.normals) * skylight
        if sky.sun.any() and (self._columns or is_outdoors.any()):
            sun, outdoors = np.zeros_like(x), np.flatnonzero(is_outdoors)
            above = y.take(outdoors) - _bilinear(
                self._shadows, self._samples * points.probes[::2, outdoors]
            )
            sun[outdoors] = np.clip(above / _SOFT + 0.7, 0, 1)
            if self._columns:  # it may yet shine in under a bridge
                is_facing = sky.sun_direction @ points.normals > 0
                shaded = np.flatnonzero((sun < 1) & (skylight > 0) & is_facing)
                for some in np.split(shaded, range(_BATCH, len(shaded), _BATCH)):
                    yield
                    traced = _traced_sun(self._columns, points.probes[:, some], layer, sky)
                    sun[some] = np.maximum(sun[some], traced)
            light += sky.sun_on(points.normals) * sun
        return np.asarray(light)

    @cached_property
    def _skylight(self) -> list[Array]:
        thinned = [
            Heightfield(sector_map, *(self._thinned(np.asarray(each)) for each in rasters))
            for sector_map, *rasters in self._heightfields
        ]
        return _spread_skylight(thinned, self._density)

    @cached_property
    def _shadows(self) -> Array:
        own = self._heightfields[0]
        surface = np.where(np.isfinite(own.top), own.top, own.floor)
        surface = self._thinned(self._columns.surface if self._columns else surface)
        return _shadow_heights(surface, self._density, self._sky.sun_direction)

    def _thinned(self, raster: Array) -> Array:
        return raster[:: self._stride, :: self._stride]


def _spread_skylight(heightfields: list[Heightfield], density: int) -> list[Array]:
    """Return the fraction of skylight at each sample, by a flood fill that decays under roofs.

    `density` is the number of samples along a square's side. Storeys share what is in a hole.
    """
    headrooms = [np.clip((f.ceiling - f.floor) / SQUARE, 0, 1) * ~f.is_wall for f in heightfields]
    lights = [np.isinf(f.ceiling) * room for f, room in zip(heightfields, headrooms, strict=True)]
    if not any(each.any() for each in lights):
        return lights
    steps, spill = (REACH - 1) * density, _SPILL ** (SAMPLES / density)
    holes = [(a.floor == b.floor) & (a.ceiling == b.ceiling) for a, b in pairwise(heightfields)]
    for step in range(steps):
        for light, room in zip(lights, headrooms, strict=True):
            # By turns to four neighbours and to eight, which spreads it in a rough circle.
            near = _dilated(light, is_square=bool(step % 2))
            near *= np.float32(spill)
            np.maximum(light, np.minimum(near, room, out=near), out=light)
        for layer in *range(len(holes)), *reversed(range(len(holes) - 1)):
            shared = np.maximum(lights[layer], lights[layer + 1]) * holes[layer]
            for own in layer, layer + 1:
                np.maximum(lights[own], np.minimum(shared, headrooms[own]), out=lights[own])
    # Walls take their neighbours' light, or they would darken their own feet.
    return [
        np.maximum(np.where(room > 0, light, max_filter(light)) - spill**steps, 0)
        for light, room in zip(lights, headrooms, strict=True)
    ]


def _dilated(light: Array, is_square: bool) -> Array:
    """Return the maximum of each sample and its four neighbours, or of the square of nine."""
    found = light.copy()
    np.maximum(found[1:], light[:-1], out=found[1:])
    np.maximum(found[:-1], light[1:], out=found[:-1])
    # Rows are joined end to end, which is much quicker, and the two sides are put right after.
    source = found.copy() if is_square else light
    sides = np.maximum(found[:, [0, -1]], source[:, [1, -2]])
    np.maximum(found.ravel()[1:], source.ravel()[:-1], out=found.ravel()[1:])
    np.maximum(found.ravel()[:-1], source.ravel()[1:], out=found.ravel()[:-1])
    found[:, [0, -1]] = sides
    return found


def _traced_sun(columns: Columns, probes: Floats, layer: int, sky: Sky) -> Array:
    """Return how much sun reaches (3, n) probes in a layer, by a line from each out to the sky."""
    raster, (east, up, south) = columns.heightfields[0], sky.sun_direction.tolist()
    longest = REACH * SQUARE / (math.hypot(east, south) or 1e-6)
    lengths = np.clip((columns.surface.max() + _SOFT - probes[1]) / up, 0, longest)
    cells = raster.square / SQUARE
    ends = probes + np.array([[east * cells], [up], [south * cells]], np.float32) * lengths
    is_out = ends[1] > columns.surface.take(raster.indices(ends[0], ends[2]))
    found = np.zeros(len(is_out), np.float32)
    found[is_out] = columns.visibility(ends[:, is_out], probes[:, is_out], np.s_[layer:])
    return found


def _shadow_heights(solid: Array, density: int, sun_direction: Array) -> Array:
    """Return the y below which each sample is in the sun's shadow, by marching towards it."""
    (height, width), steps = solid.shape, REACH * density
    padded, heights = np.pad(solid, steps, "edge"), np.full_like(solid, solid.min() - _SOFT)
    horizontal = float(np.hypot(sun_direction[0], sun_direction[2])) or 1e-6
    for step in range(1, steps):
        left, top = (steps + round(step * float(axis) / horizontal) for axis in sun_direction[::2])
        drop = step * SQUARE / density * float(sun_direction[1]) / horizontal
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
