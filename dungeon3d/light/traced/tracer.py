"""The sum of lamplight, daylight and ambient occlusion at any points on a level's surfaces."""

import numpy as np

from ...grid import Array, Box, Bytes, Floats, max_filter, true_cells
from ...grid.grouping import group_by, stable_order
from ...grid.jobs import Job
from ...level import Level
from ...level.decor.scatter import scattered_lamps
from ...level.patches import lamp_points
from ...level.tiles import linear_color
from ..interface import LightInputs, initial_inputs, lamp_reach
from ..shading import CORNER_REACH, corner_shade, encode_light
from ..sky import OVERCAST, sky_of
from .daylight import REACH, Daylight
from .heightfield import Heightfield, build_heightfield
from .shadows import Points, lamplight

ON_THE_FLOOR = -4096.0  # a y that stands for the height of the floor at that point
_HANGING = 0.6  # how far up from the floor to the ceiling a hanging lamp is
_HIGHEST_HALL = 200.0  # world units; it stands in for the ceiling under the sky
_OFF_WALLS = 0.2  # squares from a wall to its probes
_OFF_FLOORS = 0.15  # world units
_WALL_TOP_SHADE = 0.4  # for overhead cameras; dark walls make a plan readable
_TREAD_SHADE = 0.3  # at the foot of a riser
_LIT_NOSE = 0.2  # world units over the ramp from which a tread is unshaded
_AROUND = [
    np.exp(1j * np.pi * turn / 6) * (0.2 + 0.22 * (turn % 2)) for turn in range(12)
]  # squares


def traced_reach(level: Level) -> int:
    """Return from how many cells beyond a box a lamp or the sky can affect its light."""
    return max(lamp_reach(level), (REACH + 1) * level.square_cells)


class LightTracer:
    """Lights points in one box. `inputs` covers the box grown by `traced_reach`."""

    def __init__(self, level: Level, box: Box, inputs: LightInputs | None = None) -> None:
        whole, area = level.roofed_original or level, box.grown(traced_reach(level))
        openness, lamps = inputs or initial_inputs(level, area)
        self._level = level
        self._heightfield = heightfield = build_heightfield(whole, area, openness)
        self._lamps = np.where(lamps > 0, lamps, scattered_lamps(level, area))
        sky = sky_of(level) or (OVERCAST if level.roofed_original and whole.has_sky else None)
        self._daylight = Daylight(heightfield, sky) if sky else None

    def at(self, positions: Floats, inset: Floats, normals: Floats) -> Job[Bytes]:
        """Return (n, RGBA) lightmap texels for (n, 3) world positions and normals.

        `inset` are the positions moved in from their faces' outlines, where shadows are tested.
        """
        level, heightfield = self._level, self._heightfield
        # From here on each axis is a row of its own, which numpy runs through far quicker.
        across = _OFF_WALLS * level.square_cells
        off = normals.T * np.array([[across], [_OFF_FLOORS], [across]], np.float32)
        x, _, z = probes = _to_local(level, heightfield, inset) + off
        cells = z.astype(np.intp) * heightfield.box.width + x.astype(np.intp)
        order = stable_order(cells)  # so that each lamp reads long runs of points
        points = Points(_to_local(level, heightfield, positions), probes, normals.T).take(order)
        yield

        counts = np.bincount(cells, minlength=heightfield.box.width * heightfield.box.height)
        light = yield from self._lamplight(points, counts)
        if self._daylight:
            light += self._daylight.at(points)
            yield
        samples = heightfield.indices(*points.probes[::2])
        light *= ~heightfield.is_blacked_out.take(samples) | (
            points.probes[1] >= heightfield.floor.take(samples)
        )
        shade = _ambient_occlusion(heightfield, points, samples)
        if level.roofed_original:
            shade[_is_wall_top(heightfield, points, samples)] = _WALL_TOP_SHADE
        texels = np.column_stack([*encode_light(light), (shade * 255 + 0.5).astype(np.uint8)])
        texels.view(np.uint32).put(order, texels.view(np.uint32).copy())
        return texels

    def _lamplight(self, points: Points, counts: Array) -> Job[Floats]:
        """Return the (3, n) linear light of all lamps."""
        heightfield, light = self._heightfield, np.zeros(points.normals.shape, np.float32)
        cols, rows = true_cells(self._lamps > 0)
        left, top = heightfield.box[:2]
        points_at = lamp_points(self._level, cols + left, rows + top) - complex(left, top)
        for index, own in group_by(self._lamps[rows, cols]):
            tile = self._level.settings.tiles_and_decor[index]
            assert tile.light is not None
            ys = _lamp_ys(heightfield, cols[own], rows[own], tile.light_y)
            lamps = np.stack([points_at[own].real, ys, points_at[own].imag], dtype=np.float32)
            brightness = yield from lamplight(heightfield, points, counts, lamps, tile.light.radius)
            light += brightness * linear_color(tile.light.color).astype(np.float32)[:, None]
        return light


def _to_local(level: Level, heightfield: Heightfield, positions: Floats) -> Floats:
    """Convert (n, 3) world positions to the (3, n) of Points, resolving ON_THE_FLOOR."""
    cols, rows = level.to_grid(positions[:, 0], positions[:, 2])
    found = np.stack([cols - heightfield.box.left, positions[:, 1], rows - heightfield.box.top])
    standing = np.flatnonzero(found[1] == ON_THE_FLOOR)
    found[1, standing] = np.minimum(
        heightfield.floor.take(heightfield.indices(*found[::2, standing])), 1e3
    )
    return found


def _lamp_ys(heightfield: Heightfield, cols: Array, rows: Array, lift: float) -> Array:
    """Return the y of the lamps in some cells: `lift` over the floor, or hung if it is infinite."""
    samples = heightfield.samples
    middles = rows * samples + samples // 2, cols * samples + samples // 2
    floor, ceiling = heightfield.floor[middles], heightfield.ceiling[middles]
    if np.isinf(lift):
        return np.asarray(floor + _HANGING * np.minimum(ceiling - floor, _HIGHEST_HALL))
    return np.asarray(floor + np.minimum(lift, 0.8 * (ceiling - floor)))


def _is_wall_top(heightfield: Heightfield, points: Points, samples: Array) -> Array:
    """Return whether each point lies on top of a wall, judged by the floors near it."""
    floors = max_filter(np.where(heightfield.is_wall, ON_THE_FLOOR, heightfield.floor)).take(
        samples
    )
    is_above = (points.positions[1] > floors + _OFF_FLOORS) & (points.normals[1] > 0)
    return np.asarray(is_above & max_filter(heightfield.is_wall).take(samples))


def _ambient_occlusion(heightfield: Heightfield, points: Points, samples: Array) -> Array:
    """Return the fraction of light that corners leave. `samples` index the probes."""
    shade, upward = np.ones(len(samples), np.float32), points.normals[1]
    walls = np.flatnonzero(upward == 0)
    shade[walls] = _wall_occlusion(heightfield, points.take(walls), samples.take(walls))
    for is_up, which in (True, np.flatnonzero(upward > 0)), (False, np.flatnonzero(upward < 0)):
        shade[which] = _floor_occlusion(
            heightfield, samples.take(which), points.positions[1].take(which), is_up
        )
    treads = np.flatnonzero(heightfield.is_tread.take(samples) & (upward > 0))
    shade[treads] = np.sqrt(shade[treads]) * _tread_occlusion(heightfield, points.take(treads))
    return shade


def _tread_occlusion(heightfield: Heightfield, points: Points) -> Array:
    """Return the occlusion of stair treads, which darken towards the next riser."""
    x, _, z = points.positions + (points.probes - points.positions) / 10
    over_ramp = points.positions[1] - heightfield.sector_map.footing(x, z)[0]
    return np.asarray(np.interp(over_ramp, (0, _LIT_NOSE), (_TREAD_SHADE, 1)))


def _wall_occlusion(heightfield: Heightfield, points: Points, samples: Array) -> Array:
    """Return the occlusion of points on walls, near floors, ceilings and inner corners."""
    (_, y, _), (x, _, z), (normal_x, _, normal_z) = points
    floor, ceiling, top = (
        each.take(samples) for each in (heightfield.floor, heightfield.ceiling, heightfield.top)
    )
    gap = np.where(y >= top, y - top, np.minimum(y - floor, ceiling - y))
    shade = corner_shade(np.clip(gap, 0, CORNER_REACH))
    normal_x, normal_z = normal_x * heightfield.square, normal_z * heightfield.square
    for step in -0.2, 0.2:  # along the wall, to find one that stands across it
        beside = heightfield.indices(
            x + 0.15 * normal_x - step * normal_z, z + 0.15 * normal_z + step * normal_x
        )
        shade *= 1 - 0.3 * (heightfield.floor.take(beside) > y + CORNER_REACH)
    return shade


def _floor_occlusion(heightfield: Heightfield, samples: Array, y: Array, is_up: bool) -> Array:
    """Return the occlusion of floors or ceilings, from a ring of heights round each point."""
    hidden, width = np.zeros(len(y), np.float32), heightfield.floor.shape[1]
    density = heightfield.samples * heightfield.square
    for offset in _AROUND:
        near = samples + (round(offset.imag * density) * width + round(offset.real * density))
        depth = heightfield.floor.take(near, mode="clip") - y
        if not is_up:
            depth = np.maximum(y - heightfield.ceiling.take(near, mode="clip"), depth >= 0)
        hidden += depth.clip(0, CORNER_REACH)
    return np.asarray(1 - np.minimum(1.15 * hidden / (CORNER_REACH * len(_AROUND)), 0.62))
