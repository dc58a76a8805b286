"""Lamp shadows over a heightfield, by horizon mapping along rays from each lamp.

Rays leave a lamp in all horizontal directions, and keep the steepest slope to any floor and the
lowest slope to any ceiling that they have passed. A point is lit if it lies between those two
slopes. Each lamp is a ring of point lights, which softens its shadows.

Two slopes cannot hold the light on both sides of a floor, so that of another storey is traced.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...grid import Array, Floats
from ...grid.grouping import group_starts
from ...grid.jobs import Job
from ...level import SQUARE
from ..shading import falloff, wrap_lighting
from .heightfield import Heightfield

_RING = 0.15 * np.exp(1j * math.tau * (np.arange(3) + 0.1) / 3)  # squares, as x + iy
_FINE = 2  # points along a sample's side whose nearest ray is precomputed
_SHADOW_BIAS = 1.2  # samples before a point in which occluders are ignored, against acne
_LEEWAY = 0.3  # squares of margin, since probes are offset from their surfaces
_SOFT = 0.35  # world units from full light to full shadow, across a horizon
_LEAST_DISTANCE = 0.6  # world units, to avoid a burnt spot
_STEEPEST = 1e5  # in place of an infinite slope
_BATCH = 1 << 16  # ray steps or lit points that are processed together
_TRACED_BATCH = 1 << 15


class Points(NamedTuple):
    """Surface points, (3, n) each. x and z are in cells from the heightfield's corner."""

    positions: Floats
    probes: Floats  # a little way off the surface: where its shadows are judged
    normals: Floats

    def take(self, which: Array) -> "Points":
        """Return some of the points, by index."""
        return Points(*(each.take(which, axis=1) for each in self))


class _Rays(NamedTuple):
    """The rays of one radius of lamp, relative to the corner of the square of cells round it."""

    reach: int  # cells from the lamp's own to the square's rim
    samples: int  # along a cell's side
    cols: Array  # (steps, ring × rays): the samples of the field that they pass
    rows: Array
    distances: Array  # (steps, 1, 1) in cells
    arrivals: Array  # (ring, fine places): which step of which ray tells whether each is lit
    cells: Array  # (2, cells): the columns and rows of those in range
    cell_steps: Array  # (some, cells): the steps that are tested to skip wholly shadowed cells


@lru_cache(maxsize=16)
def _rays(radius: float, square: int, samples: int) -> _Rays:
    """Precompute the rays of a lamp whose light reaches `radius` squares.

    A square is `square` cells wide, and a cell `samples` samples.
    """
    count, ring, per_cell = 8 * math.ceil(3 * (radius + 1)), _RING * square, _FINE * samples
    reach = math.ceil(radius := radius * square)
    middle = (reach + 0.5) * (1 + 1j)
    distances = (np.arange(math.ceil(radius * samples) + 1) + 0.5) / samples
    headings = np.exp(1j * math.tau * (np.arange(count) + 0.5) / count)
    passed = (middle + ring[:, None] + distances[:, None, None] * headings) * samples

    side = 2 * reach + 1
    fine = (np.arange(side * per_cell) + 0.5) / per_cell
    offsets = (fine + 1j * fine[:, None]).ravel() - middle - ring[:, None]
    steps = np.clip(
        (np.abs(offsets) - _SHADOW_BIAS / samples) * samples - 0.5, 0, len(distances) - 1
    ).astype(int)
    rays = (np.angle(offsets) / math.tau % 1 * count).astype(int) % count
    arrivals = (steps * len(_RING) + np.arange(len(_RING))[:, None]) * count + rays
    rim = arrivals.reshape(-1, side, per_cell, side, per_cell)[
        :, :, :: per_cell - 1, :, :: per_cell - 1
    ]
    middles = arrivals.reshape(-1, side, per_cell, side, per_cell)[
        :, :, per_cell // 2, :, per_cell // 2
    ]
    cell_steps = np.dstack([*rim.transpose(0, 2, 4, 1, 3).reshape(-1, side, side), *middles])
    cols, rows = (np.floor(axis).astype(np.intp) for axis in (passed.real, passed.imag))
    cells = np.indices((side, side))[::-1].reshape(2, -1)
    in_range = np.hypot(*np.maximum(np.abs(cells - reach) - (0.5 + _LEEWAY * square), 0)) < radius
    return _Rays(
        reach,
        samples,
        cols.reshape(len(distances), -1),
        rows.reshape(len(distances), -1),
        distances.astype(np.float32)[:, None, None],
        arrivals,
        cells[:, in_range],
        cell_steps.reshape(side * side, -1)[in_range].T.copy(),
    )


def lamplight(
    heightfield: Heightfield,
    points: Points,
    counts: Array,
    lamps: Array,
    radius: float,
    trace: Callable[[Floats, Floats], Floats] | None = None,
) -> Job[Array]:
    """Return the (n,) shadowed brightness that (3, m) lamps of one radius cast on points.

    Lamps are placed as points are, and cast their shadows from the middles of their cells. The
    points must be sorted by the cells of their probes, and `counts` says how many each cell has.
    `trace` takes the place of the horizons: it returns how much of each source its probe sees.
    """
    rays, box = _rays(radius, heightfield.square, heightfield.samples), heightfield.box
    wraps_round = bool(heightfield.sector_map.level.settings.decor)
    firsts, total = group_starts(counts), np.zeros(points.positions.shape[1], np.float32)

    origins = lamps.copy()  # of the shadow rays
    origins[::2] = lamps[::2] // 1 + 0.5

    # (lamps, cells in range): their numbers, and how many points lie in each.
    left, top = lamps[::2].astype(np.intp) - rays.reach
    near_cols, near_rows = left[:, None] + rays.cells[0], top[:, None] + rays.cells[1]
    near = near_rows * box.width + near_cols
    sizes = counts.take(near, mode="clip") * box.contains_each(
        near_cols + box.left, near_rows + box.top
    )
    useful = np.flatnonzero(sizes.any(axis=1))
    budget = _TRACED_BATCH if trace else _BATCH
    size = max(1, budget // max(rays.cols.size, sizes.sum(axis=1).max()))
    for first in range(0, len(useful), size):
        batch = useful[first : first + size]
        lit = sizes[batch]
        if not trace:
            low, high = _horizons(heightfield, rays, left[batch], top[batch], lamps[1, batch])
            lit *= (low < high).take(rays.cell_steps, axis=1).any(axis=1)
        skips = firsts.take(near[batch], mode="clip").ravel() - group_starts(lit.ravel())
        which = skips.astype(np.intp).repeat(lit.ravel())
        which += np.arange(len(which))

        positions = points.positions.take(which, axis=1)
        positions -= lamps[:, batch].repeat(lit.sum(axis=1), axis=1)
        positions[::2] *= np.float32(SQUARE / heightfield.square)
        light = _direct_light(positions, points.normals.take(which, axis=1), radius, wraps_round)
        kept = np.flatnonzero(light > 0)
        per_lamp = np.diff(np.searchsorted(kept, lit.sum(axis=1).cumsum()), prepend=0)
        which, owners = which.take(kept), np.arange(len(batch)).repeat(per_lamp)
        probes = points.probes.take(which, axis=1)
        sources = origins[:, batch].repeat(per_lamp, axis=1)
        if trace:
            ring = np.stack([_RING.real, 0 * _RING.real, _RING.imag]) * heightfield.square
            sources = (sources[:, None] + ring[:, :, None]).reshape(3, -1)
            seen = trace(sources, np.tile(probes, len(_RING))).reshape(len(_RING), -1).mean(axis=0)
        else:
            seen = _visibility(probes - sources, rays, owners, low, high)
        np.add.at(total, which, light.take(kept) * seen)
        yield
    return total


def _horizons(
    heightfield: Heightfield, rays: _Rays, left: Array, top: Array, ys: Array
) -> tuple[Array, Array]:
    """Return the lower and upper slopes that bound the light, as (lamps, steps × rays) each.

    Slopes are in world units to a cell.
    """
    width = heightfield.floor.shape[1]
    # A ray that leaves the field wraps round, but there is then nothing left for it to light.
    passed = (rays.rows * width + rays.cols)[:, None] + (top * width + left)[:, None] * rays.samples
    horizons = []
    for heights, steepest in (heightfield.floor, np.maximum), (heightfield.ceiling, np.minimum):
        slopes = heights.take(passed, mode="clip")
        slopes -= ys[:, None]
        slopes /= rays.distances
        np.minimum(slopes[0], _STEEPEST, out=slopes[0])
        for step in range(1, len(slopes)):
            steepest(slopes[step], slopes[step - 1], out=slopes[step])
        horizons.append(slopes.swapaxes(0, 1).reshape(len(ys), -1))
    return horizons[0], horizons[1]


def _visibility(probes: Floats, rays: _Rays, lamps: Array, low: Array, high: Array) -> Array:
    """Return the fraction of its lamp that each of (3, n) probes sees, relative to that lamp."""
    (x, y, z), middle, per_cell = probes, rays.reach + 0.5, _FINE * rays.samples
    side = (2 * rays.reach + 1) * per_cell
    fine = np.floor((z + middle) * per_cell) * side + np.floor((x + middle) * per_cell)
    distances = np.maximum(np.sqrt(x * x + z * z), 0.5 / rays.samples)  # where the first step lies
    steps = rays.arrivals.take(fine.astype(np.intp), axis=1, mode="clip")
    steps += lamps * low.shape[1]
    lowest, highest = low.take(steps) * distances, high.take(steps) * distances
    clearance = np.minimum(y + _SOFT / 2 - lowest, highest - (y - _SOFT / 2))
    clearance = np.clip(np.minimum(clearance, highest - lowest), 0, _SOFT)
    return np.asarray(clearance.sum(axis=0) / (_SOFT * len(_RING)))


def _direct_light(positions: Floats, normals: Floats, radius: float, wraps_round: bool) -> Array:
    """Return the unshadowed light at (3, n) world offsets from a lamp.

    With `wraps_round`, faces that turn away get the bounced light too. Trim needs that: it has
    such faces in the middle of lit stone, where they would look like holes.
    """
    x, y, z = positions
    distances = np.sqrt(x * x + y * y + z * z + _LEAST_DISTANCE**2)
    in_front = -(x * normals[0] + y * normals[1] + z * normals[2])
    shading = wrap_lighting(np.maximum(in_front, 0) / distances)
    if not wraps_round:
        shading *= np.clip(1 + in_front / _SOFT, 0, 1)
    return np.asarray(falloff(distances, distances, radius * SQUARE) * shading)
