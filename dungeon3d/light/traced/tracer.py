"""The sum of lamplight, daylight and ambient occlusion at any points on a level's surfaces."""

from copy import copy
from functools import cache, cached_property, partial

import numpy as np

from ...grid import Array, Box, Bytes, Floats, Mask, max_filter, true_cells
from ...grid.grouping import group_by, stable_order
from ...grid.jobs import Job
from ...level import SQUARE, Level
from ...level.colors import linear_color
from ...level.decor.scatter import place_scatter, scattered_lamps
from ...level.patches import lamp_points
from ...level.tiles import Light
from ..interface import StoreyInputs, initial_inputs, lamp_reach
from ..shading import CORNER_REACH, corner_shade, encode_light
from ..sky import OVERCAST, sky_of
from .columns import joined_storeys, openings, stack_heightfields
from .daylight import REACH, Daylight
from .heightfield import FAR, Heightfield, rasterize
from .shadows import Points, lamplight

ON_THE_FLOOR = -4096.0  # a y that stands for the height of the floor at that point
_HANGING = 0.6  # how far up from the floor to the ceiling a hanging lamp is
_HIGHEST_HALL = 200.0  # world units; it stands in for the ceiling under the sky
_OFF_WALLS = 0.2  # squares from a wall to its probes
_OFF_FLOORS = 0.15  # world units
_LEAN = 0.45  # the most y in the normal of a face that is shaded as a wall is
_WALL_TOP_SHADE = 0.4  # for overhead cameras; dark walls make a plan readable
_TREAD_SHADE = 0.3  # at the foot of a riser
_LIT_NOSE = 0.2  # world units over the ramp from which a tread is unshaded
# The offsets, in squares, at which the occlusion of a floor is sampled.
_AROUND = [np.exp(1j * np.pi * turn / 6) * (0.2 + 0.22 * (turn % 2)) for turn in range(12)]


def traced_reach(level: Level) -> int:
    """Return from how many cells beyond a box a lamp or the sky can affect its light."""
    return max(lamp_reach(level), (REACH + 1) * level.square_cells)


class LightTracer:
    """Lights points in one box of a storey, by the lamps of all storeys.

    `inputs` covers the box grown by `traced_reach`, for each of its `joined_storeys`.
    """

    def __init__(self, level: Level, box: Box, inputs: StoreyInputs | None = None) -> None:
        whole, area = level.roofed_original or level, box.grown(traced_reach(level))
        inputs = inputs or {
            number: initial_inputs(level.all_storeys[number], area)
            for number in joined_storeys(whole, area)
        }
        self._level = level
        self._storeys = [level.all_storeys[number] for number in inputs]
        self._own = level.storey - min(inputs)  # a layer is an index into the heightfields
        self._rasters = {number: rasterize(whole.all_storeys[number], area) for number in inputs}
        self._sky = sky_of(level) or (OVERCAST if level.roofed_original and whole.has_sky else None)
        self._set_gates(inputs)
        self._set_lamps(inputs)

    def with_inputs(self, inputs: StoreyInputs) -> "LightTracer":
        """Return a tracer of the same box for other inputs, which shares what they leave alone."""
        twin, pairs = copy(self), [(own, inputs[number]) for number, own in self._inputs.items()]
        if any((own.openness != other.openness).any() for own, other in pairs):
            twin._set_gates(inputs)
        if any((own.lamps != other.lamps).any() for own, other in pairs):
            twin._set_lamps(inputs)
        twin._inputs = inputs
        return twin

    def _set_gates(self, inputs: StoreyInputs) -> None:
        fields = [self._rasters[number](own.openness) for number, own in inputs.items()]
        self._columns = stack_heightfields(fields) if self._level.stack else None
        self._heightfields = self._columns.heightfields if self._columns else fields
        self._daylight = self._sky and Daylight(self._heightfields, self._columns, self._sky)

    def _set_lamps(self, inputs: StoreyInputs) -> None:
        self._inputs, self._lamps = inputs, cache(self._find_lamps)

    def at(self, positions: Floats, inset: Floats, normals: Floats) -> Job[Bytes]:
        """Return (n, RGBA) lightmap texels for (n, 3) world positions and normals.

        `inset` are the positions moved in from their faces' outlines, where shadows are tested.
        """
        level, heightfield = self._level, self._heightfields[self._own]
        # From here on each axis is a row of its own, which numpy runs through far quicker.
        across = _OFF_WALLS * level.square_cells
        off = normals.T * np.array([[across], [_OFF_FLOORS], [across]], np.float32)
        x, _, z = probes = _to_local(level, heightfield, inset) + off
        cells = z.astype(np.intp) * heightfield.box.width + x.astype(np.intp)
        order = stable_order(cells)  # so that each lamp reads long runs of points
        groups = {0: order}
        if self._columns:
            layers = self._columns.layers_of(probes).take(order)
            groups = {layer: order[layers == layer] for layer in np.unique(layers).tolist()}
        everywhere = Points(_to_local(level, heightfield, positions), probes, normals.T)
        texels = np.empty((len(order), 4), np.uint8)
        for layer, own in groups.items():
            points = everywhere.take(own)
            yield
            counts = np.bincount(
                cells.take(own), minlength=heightfield.box.width * heightfield.box.height
            )
            lit = yield from self._texels(points, counts, layer)
            texels.view(np.uint32).put(own, lit.view(np.uint32))
        return texels

    def _texels(self, points: Points, counts: Array, layer: int) -> Job[Bytes]:
        """Return (n, RGBA) for points in the air of one layer, whichever storey they belong to."""
        heightfield, own = self._heightfields[layer], self._heightfields[self._own]
        light = yield from self._lamplight(points, counts, layer)
        if self._daylight:
            light += yield from self._daylight.at(points, layer)
            yield
        samples = heightfield.indices(*points.probes[::2])
        light *= ~heightfield.is_blacked_out.take(samples) | (
            points.probes[1] >= heightfield.floor.take(samples)
        )
        shade = _ambient_occlusion(heightfield, points, samples)
        if self._level.roofed_original:
            is_top = _is_wall_top(own, points, samples)
            shade[is_top] = _WALL_TOP_SHADE
            light[:, is_top & (own.floor.take(samples) == FAR)] = 0  # inside the floor above
        return np.column_stack([*encode_light(light), (shade * 255 + 0.5).astype(np.uint8)])

    def _lamplight(self, points: Points, counts: Array, layer: int) -> Job[Floats]:
        """Return the (3, n) linear light of all lamps."""
        heightfield, light = self._heightfields[layer], np.zeros(points.normals.shape, np.float32)
        for source, storey in enumerate(self._storeys):
            trace, near = None, None
            if self._columns and source != layer:
                layers = slice(min(source, layer), max(source, layer) + 1)
                trace = partial(self._columns.visibility, layers=layers)
                near = np.logical_and.reduce(self._near_openings[layers.start : layers.stop - 1])
                if not near.any():
                    continue
            if source != self._own:  # or finding its lamps would place all its decor in one slice
                yield from place_scatter(storey, heightfield.box)
            for emitter, lamps in self._lamps(source):
                if near is not None:
                    ys = points.positions[1]
                    gaps = np.abs(lamps[1].clip(ys.min(), ys.max()) - lamps[1])
                    is_near = near[lamps[2].astype(int), lamps[0].astype(int)]
                    lamps = lamps[:, is_near & (gaps < emitter.radius * SQUARE)]
                if lamps.size:
                    lit = yield from lamplight(
                        heightfield, points, counts, lamps, emitter.radius, trace
                    )
                    light += lit * linear_color(emitter.color).astype(np.float32)[:, None]
        return light

    @cached_property
    def _near_openings(self) -> list[Mask]:
        """For each layer but the lowest, (H, W): the cells within a lamp's reach of an opening."""
        return [
            max_filter(openings(each.sector_map.level, each.box), lamp_reach(self._level))
            for each in self._heightfields[1:]
        ]

    def _find_lamps(self, layer: int) -> list[tuple[Light, Floats]]:
        """Return each kind of light in a layer, with its (3, n) lamps, placed as `Points` are."""
        level, heightfield, found = self._storeys[layer], self._heightfields[layer], []
        tiles = self._inputs[level.storey].lamps
        tiles = np.where(tiles > 0, tiles, scattered_lamps(level, heightfield.box))
        cols, rows = true_cells(tiles > 0)
        left, top = heightfield.box[:2]
        points_at = lamp_points(level, cols + left, rows + top) - complex(left, top)
        for index, own in group_by(tiles[rows, cols]):
            tile = level.settings.tiles_and_decor[index]
            assert tile.light is not None
            ys = _lamp_ys(heightfield, cols[own], rows[own], tile.light_y)
            lamps = np.stack([points_at[own].real, ys, points_at[own].imag], dtype=np.float32)
            found.append((tile.light, lamps))
        return found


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
        vault = heightfield.sector_map.level.settings.last_decor("vault")
        highest = min(vault.height, _HIGHEST_HALL) if vault else _HIGHEST_HALL
        return np.asarray(floor + _HANGING * np.minimum(ceiling - floor, highest))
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
    walls = np.flatnonzero(np.abs(upward) <= _LEAN)
    shade[walls] = _wall_occlusion(heightfield, points.take(walls), samples.take(walls))
    for is_up, which in (
        (True, np.flatnonzero(upward > _LEAN)),
        (False, np.flatnonzero(upward < -_LEAN)),
    ):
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
            ceiling = heightfield.ceiling.take(near, mode="clip")
            is_secret = heightfield.is_wall.take(near, mode="clip") & (ceiling < y)
            depth = np.maximum(y - ceiling, (depth >= 0) | is_secret)
        hidden += depth.clip(0, CORNER_REACH)
    return np.asarray(1 - np.minimum(1.15 * hidden / (CORNER_REACH * len(_AROUND)), 0.62))
