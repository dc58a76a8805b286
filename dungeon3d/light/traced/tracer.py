"""Light in three dimensions, at any points on a level's surfaces.

A flat, square level under no sky takes its light from `lightmap`, which is several times quicker.
"""

import numpy as np

from ...grid import Array, Box, Bytes, Floats, crop, max_filter, true_cells
from ...grid.grouping import group_by, stable_order
from ...grid.jobs import Job
from ...level import Level
from ...level.decor.scatter import scattered_lamps
from ...level.tiles import linear_color
from ..planar.lightmap import Changes, as_painted, light_reach
from ..shading import CORNER_REACH, SAMPLES, corner_shade, encoded
from ..sky import OVERCAST, sky_of
from .daylight import REACH, Daylight
from .heightfield import Heightfield, build_heightfield
from .shadows import Points, lamplight

ON_THE_FLOOR = -4096.0  # in place of a y
_HANGING = 0.6  # of the way from the floor to the ceiling
_HIGHEST_HALL = 200.0
_OFF_WALLS = 0.2  # cells from a wall to its probes
_OFF_FLOORS = 0.15  # world units
_WALL_TOP_SHADE = 0.4  # from above; dark walls make a plan readable
_TREAD_SHADE = 0.3  # at the foot of a riser
_LIT_NOSE = 0.2  # world units over the ramp from which a tread is unshaded
_AROUND = [np.exp(1j * np.pi * turn / 6) * (0.2 + 0.22 * (turn % 2)) for turn in range(12)]  # cells


def needs_solid_light(level: Level) -> bool:
    return level.has_heights or level.settings.walls != "square" or sky_of(level) is not None


def solid_reach(level: Level) -> int:
    """How many cells beyond a box have a say in its light."""
    return max(light_reach(level), REACH + 1)


class LightTracer:
    """The light in a box. `changes` covers `box.grown(solid_reach(level))`."""

    def __init__(self, level: Level, box: Box, changes: Changes | None = None) -> None:
        whole, area = level.with_roofs or level, box.grown(solid_reach(level))
        openness, lamps = changes or as_painted(level, crop(level.grid, area))
        self._level = level
        self._field = field = build_heightfield(whole, area, openness)
        self._lamps = np.where(lamps > 0, lamps, scattered_lamps(level, area))
        sky = sky_of(level) or (OVERCAST if level.with_roofs and whole.has_sky else None)
        self._daylight = Daylight(field, sky) if sky else None

    def at(self, places: Floats, inner: Floats, normals: Floats) -> Job[Bytes]:
        """(n, RGBA) as in a light map, at (n, 3) world places.

        `inner` are the same places drawn in from their face's outline, where shadows are uncertain.
        """
        level, field = self._level, self._field
        # From here on each axis is a row of its own, which numpy runs through far quicker.
        off = normals.T * np.array([[_OFF_WALLS], [_OFF_FLOORS], [_OFF_WALLS]], np.float32)
        x, _, z = probes = _in_field(level, field, inner) + off
        cells = z.astype(np.intp) * field.box.width + x.astype(np.intp)
        order = stable_order(cells)  # so that each lamp reads long runs of points
        points = Points(_in_field(level, field, places), probes, normals.T).take(order)
        yield

        counts = np.bincount(cells, minlength=field.box.width * field.box.height)
        light = yield from self._lamplight(points, counts)
        if self._daylight:
            light += self._daylight.at(points)
            yield
        samples = field.indices(*points.probes[::2])
        light *= ~field.is_dam.take(samples) | (points.probes[1] >= field.floor.take(samples))
        shade = _corner_shade(field, points, samples)
        if level.with_roofs:
            shade[_is_on_top(field, points, samples)] = _WALL_TOP_SHADE
        texels = np.column_stack([*encoded(light), (shade * 255 + 0.5).astype(np.uint8)])
        texels.view(np.uint32).put(order, texels.view(np.uint32).copy())
        return texels

    def _lamplight(self, points: Points, counts: Array) -> Job[Floats]:
        field, light = self._field, np.zeros(points.normals.shape, np.float32)
        cols, rows = true_cells(self._lamps > 0)
        for index, own in group_by(self._lamps[rows, cols]):
            tile = self._level.settings.tiles_and_decor[index]
            assert tile.light is not None
            ys = _lamp_ys(field, cols[own], rows[own], tile.light_y)
            lamps = np.stack([cols[own] + 0.5, ys, rows[own] + 0.5], dtype=np.float32)
            brightness = yield from lamplight(field, points, counts, lamps, tile.light.radius)
            light += brightness * linear_color(tile.light.color).astype(np.float32)[:, None]
        return light


def _in_field(level: Level, field: Heightfield, places: Floats) -> Floats:
    cols, rows = level.to_grid(places[:, 0], places[:, 2])
    found = np.stack([cols - field.box.left, places[:, 1], rows - field.box.top])
    standing = np.flatnonzero(found[1] == ON_THE_FLOOR)
    found[1, standing] = np.minimum(field.floor.take(field.indices(*found[::2, standing])), 1e3)
    return found


def _lamp_ys(field: Heightfield, cols: Array, rows: Array, lift: float) -> Array:
    middles = rows * SAMPLES + SAMPLES // 2, cols * SAMPLES + SAMPLES // 2
    floor, ceiling = field.floor[middles], field.ceiling[middles]
    if np.isinf(lift):
        return np.asarray(floor + _HANGING * np.minimum(ceiling - floor, _HIGHEST_HALL))
    return np.asarray(floor + np.minimum(lift, 0.8 * (ceiling - floor)))


def _is_on_top(field: Heightfield, points: Points, samples: Array) -> Array:
    """Of a wall. Along a curve the raster cannot tell, but the floors near by can."""
    floors = max_filter(np.where(field.is_wall, ON_THE_FLOOR, field.floor)).take(samples)
    is_above = (points.places[1] > floors + _OFF_FLOORS) & (points.normals[1] > 0)
    return np.asarray(is_above & max_filter(field.is_wall).take(samples))


def _corner_shade(field: Heightfield, points: Points, samples: Array) -> Array:
    """What the corners leave of all light. `samples` are those of the probes."""
    shade, upward = np.ones(len(samples), np.float32), points.normals[1]
    walls = np.flatnonzero(upward == 0)
    shade[walls] = _on_walls(field, points.take(walls), samples.take(walls))
    for is_up, which in (True, np.flatnonzero(upward > 0)), (False, np.flatnonzero(upward < 0)):
        shade[which] = _on_flats(field, samples.take(which), points.places[1].take(which), is_up)
    treads = np.flatnonzero(field.is_tread.take(samples) & (upward > 0))
    shade[treads] = np.sqrt(shade[treads]) * _on_treads(field, points.take(treads))
    return shade


def _on_treads(field: Heightfield, points: Points) -> Array:
    """They are too narrow for the raster. Each darkens towards the next, as it nears the ramp."""
    x, _, z = points.places + (points.probes - points.places) / 10
    over_ramp = points.places[1] - field.sector_map.footing(x, z)[0]
    return np.asarray(np.interp(over_ramp, (0, _LIT_NOSE), (_TREAD_SHADE, 1)))


def _on_walls(field: Heightfield, points: Points, samples: Array) -> Array:
    (_, y, _), (x, _, z), (normal_x, _, normal_z) = points
    floor, ceiling, top = (each.take(samples) for each in (field.floor, field.ceiling, field.top))
    gap = np.where(y >= top, y - top, np.minimum(y - floor, ceiling - y))
    shade = corner_shade(np.clip(gap, 0, CORNER_REACH))
    for step in -0.2, 0.2:  # along the wall, to find one that stands across it
        beside = field.indices(
            x + 0.15 * normal_x - step * normal_z, z + 0.15 * normal_z + step * normal_x
        )
        shade *= 1 - 0.3 * (field.floor.take(beside) > y + CORNER_REACH)
    return shade


def _on_flats(field: Heightfield, samples: Array, y: Array, is_up: bool) -> Array:
    hidden, width = np.zeros(len(y), np.float32), field.floor.shape[1]
    for offset in _AROUND:
        near = samples + (round(offset.imag * SAMPLES) * width + round(offset.real * SAMPLES))
        depth = field.floor.take(near, mode="clip") - y
        if not is_up:
            depth = np.maximum(y - field.ceiling.take(near, mode="clip"), depth >= 0)
        hidden += depth.clip(0, CORNER_REACH)
    return np.asarray(1 - np.minimum(1.15 * hidden / (CORNER_REACH * len(_AROUND)), 0.62))
