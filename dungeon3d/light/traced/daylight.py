"""The light of the sky over a field of heights: its glow, and the shadows of the sun."""

from functools import cached_property, reduce

import numpy as np

from ...grid import Array, max_filter, neighbours
from ...level import CELL
from ..shading import SAMPLES
from ..sky import Sky
from .heightfield import Heightfield
from .shadows import Points

REACH = 7  # cells: of the longest shadow, and of the glow under a roof
_SPILL = 0.87  # of the glow is left after each sample further in
_SOFT = 0.5  # world units from full sun to full shadow


class Daylight:
    def __init__(self, field: Heightfield, sky: Sky) -> None:
        self._field, self._sky = field, sky

    def at(self, points: Points) -> Array:
        """(3, n)"""
        field, sky, (x, y, z) = self._field, self._sky, points.probes
        samples = field.indices(x, z)
        is_outdoors = np.isinf(field.ceiling.take(samples)) | (y >= field.top.take(samples))
        glow, indoors = np.ones_like(x), np.flatnonzero(~is_outdoors)
        if len(indoors):
            glow[indoors] = _filtered(self._glow, x.take(indoors), z.take(indoors))
        light = sky.glow_on(points.normals) * glow
        if sky.sun.any():
            sun, outdoors = np.zeros_like(x), np.flatnonzero(is_outdoors)
            above = y.take(outdoors) - _filtered(self._shadows, x.take(outdoors), z.take(outdoors))
            sun[outdoors] = np.clip(above / _SOFT + 0.7, 0, 1)
            light += sky.sun_on(points.normals) * sun
        return np.asarray(light)

    @cached_property
    def _glow(self) -> Array:
        return _spill(self._field)

    @cached_property
    def _shadows(self) -> Array:
        return _shadow_heights(self._field, self._sky.towards)


def _spill(field: Heightfield) -> Array:
    """The share of the glow that gets to each sample. A low opening lets less of it by."""
    room = np.clip((field.ceiling - field.floor) / CELL, 0, 1) * ~field.is_wall
    glow = np.isinf(field.ceiling) * room
    if not glow.any():
        return np.asarray(glow)
    steps = (REACH - 1) * SAMPLES
    for step in range(steps):
        # By turns to four neighbours and to eight, which spreads it in a rough circle.
        near = max_filter(glow) if step % 2 else reduce(np.maximum, neighbours(np.pad(glow, 1)))
        glow = np.maximum(glow, np.minimum(near * np.float32(_SPILL), room))
    glow = np.where(room > 0, glow, max_filter(glow))  # or walls would darken their own feet
    return np.asarray(np.maximum(glow - _SPILL**steps, 0))


def _shadow_heights(field: Heightfield, towards: Array) -> Array:
    """The y below which each sample lies in the shadow of a floor, a wall or a roof."""
    solid = np.where(np.isfinite(field.top), field.top, field.floor)
    (height, width), steps = solid.shape, REACH * SAMPLES
    padded, heights = np.pad(solid, steps, "edge"), np.full_like(solid, solid.min() - _SOFT)
    level = float(np.hypot(towards[0], towards[2])) or 1e-6
    for step in range(1, steps):
        left, top = (steps + round(step * float(axis) / level) for axis in towards[::2])
        drop = step * CELL / SAMPLES * float(towards[1]) / level
        np.maximum(heights, padded[top : top + height, left : left + width] - drop, out=heights)
    return np.asarray(heights)


def _filtered(raster: Array, cols: Array, rows: Array) -> Array:
    height, width = raster.shape
    x = np.clip(cols * SAMPLES - 0.5, 0, width - 1.01)
    y = np.clip(rows * SAMPLES - 0.5, 0, height - 1.01)
    first = y.astype(np.intp) * width + x.astype(np.intp)
    right, down = x - np.floor(x), y - np.floor(y)
    upper, lower = (
        raster.take(start) * (1 - right) + raster.take(start + 1) * right
        for start in (first, first + width)
    )
    return np.asarray(upper * (1 - down) + lower * down)
