"""Lamp shadows on a flat level, by marching a precomputed stencil of rays through the grid.

Lamps stand in the middle of cells, so the cells that a ray crosses are the same for every lamp.
Each ray steps only between cells that share a side, so none slips through a diagonal join. Rays lie
so close together that the one nearest to a sample passes through that sample's own cell: a cell
that no ray reaches stays wholly dark. Each lamp is a ring of point lights, which softens its
shadows.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...grid import Array
from ...grid.grouping import distinct_rows
from ..shading import SAMPLES

_RING_POINTS = 6
IN_FULL = 255 * _RING_POINTS  # the visibility of a lamp that nothing hides
_RING_RADIUS = 0.24  # cells
_RAYS_PER_CELL = 28  # of radius; over 2π × SAMPLES, to pass within half a sample of each


class Stencil(NamedTuple):
    """The cells within a lamp's radius, and the rays to them, relative to the lamp's cell."""

    reach: int
    cols: Array  # (cells,)
    rows: Array
    x: Array  # (cells, SAMPLES²): where the samples lie
    y: Array
    paths: Array  # (steps, rays): index into the square of side 2 × reach + 1
    arrivals: Array  # (ring, cells, SAMPLES²): index into `paths`, flattened

    @property
    def squares(self) -> Array:
        """Each cell's flat index into the square of side 2 × reach + 1."""
        return np.asarray((self.rows + self.reach) * (2 * self.reach + 1) + self.cols + self.reach)


@lru_cache(maxsize=16)
def stencil(radius: float) -> Stencil:
    """Return the stencil of a lamp whose light reaches `radius` cells."""
    reach = math.ceil(radius)
    rows, cols = np.mgrid[-reach : reach + 1, -reach : reach + 1].reshape(2, -1)
    within = (np.indices((SAMPLES, SAMPLES)).reshape(2, -1) + 0.5) / SAMPLES - 0.5
    y, x = rows[:, None] + within[0], cols[:, None] + within[1]
    lit = np.hypot(x, y).min(axis=1) <= max(radius, 0.5)
    cols, rows, x, y = cols[lit], rows[lit], x[lit], y[lit]
    steps = np.abs(cols) + np.abs(rows)

    ray_count = 4 * math.ceil(_RAYS_PER_CELL * (radius + 1.5) / 4)
    paths, arrivals = [], []
    for point in range(_RING_POINTS):
        turn = math.tau * (point + 0.25) / _RING_POINTS
        from_x, from_y = _RING_RADIUS * math.cos(turn), _RING_RADIUS * math.sin(turn)
        paths.append(_paths(from_x, from_y, ray_count, reach)[: steps.max() + 1])
        rays = np.floor(np.arctan2(y - from_y, x - from_x) / math.tau * ray_count) % ray_count
        arrivals.append(point * ray_count + rays.astype(int))
    # Most rays cross the very cells that their neighbours do.
    every = np.hstack(paths)
    firsts, numbers = distinct_rows(*every)
    ends = steps[:, None] * len(firsts) + numbers.take(arrivals)
    return Stencil(reach, cols, rows, x, y, every[:, firsts], ends)


def visibility(rays: Stencil, clear: Array) -> Array:
    """Return (cells, SAMPLES², lamps): how much of each lamp each sample sees, to IN_FULL.

    `clear` is (square, lamps) uint8: the transmittance of each cell round each lamp. A sample's own
    cell is not counted.
    """
    left = np.empty((*rays.paths.shape, clear.shape[1]), np.uint8)
    left[:2] = 255
    for step in range(2, len(left)):
        np.minimum(left[step - 1], clear.take(rays.paths[step - 1], axis=0), out=left[step])
    arrived = left.reshape(-1, clear.shape[1]).take(rays.arrivals, axis=0)
    return np.asarray(arrived.sum(axis=0, dtype=np.uint16))


def _paths(from_x: float, from_y: float, ray_count: int, reach: int) -> Array:
    """Return (steps, rays): the cells that rays from a point cross, in order (grid DDA)."""
    angles = (np.arange(ray_count) + 0.5) / ray_count * math.tau
    heading = np.stack([np.cos(angles), np.sin(angles)])
    signs = np.sign(heading).astype(int)
    lines = np.arange(2 * reach)[:, None] + 0.5
    crossings = [
        (lines - signs[axis] * start) / np.abs(heading[axis])
        for axis, start in enumerate((from_x, from_y))
    ]
    is_sideways = np.argsort(np.vstack(crossings), axis=0)[: 2 * reach] < 2 * reach
    cols, rows = (
        np.pad(np.minimum(np.cumsum(moves, axis=0), reach), ((1, 0), (0, 0))) * sign
        for moves, sign in zip((is_sideways, ~is_sideways), signs, strict=True)
    )
    return np.asarray((rows + reach) * (2 * reach + 1) + cols + reach)
