"""The viewer's light as vertex colours, for programs that have no light map."""

from functools import lru_cache, partial

import numpy as np

from ..grid import Array, Box, Bytes, Floats
from ..grid.grouping import group_by
from ..grid.jobs import run_to_end
from ..grid.threads import parallel_map
from ..level import Level
from ..mesh.buffers import QUAD, Faces, corner_vertices
from . import shading
from .atlas import between, charts_of
from .planar.lightmap import light_map, map_points
from .traced.tracer import LightTracer, needs_solid_light

_BOX = 64  # cells a side that are lit at a time
_BOXES_KEPT = 64  # at one to three megabytes each
_TORCH_SHARE = 0.15  # of the player's light is added everywhere, as no one carries it here
_BUDGET = 1_000_000  # triangles


def fineness(quads: int) -> int:
    """Into how many strips each side of a cell can be cut."""
    return next((cuts for cuts in (shading.SAMPLES, 2) if 2 * quads * cuts**2 <= _BUDGET), 1)


def subdivided(level: Level, faces: Faces, cuts: int) -> tuple[Faces, Floats]:
    """Each face as a grid of quads, and its vertices drawn in from its outline."""
    if cuts == 1 and not needs_solid_light(level):  # a light map is sure right up to the outline
        return faces, faces.positions
    charts = charts_of(faces.positions, faces.normals, faces.side_counts, cuts)
    # Neighbours are cut alike, or cracks would open. Only a wall's height may need more.
    is_upright = (charts.normals[:, 0, 1] == 0) & needs_solid_light(level)
    charts.sizes[:, 0] = charts.sizes[~is_upright, 1] = cuts + 1
    owners, across, up, places, inner, normals = charts.samples()
    sizes = charts.sizes.take(owners, axis=0)
    shares = np.stack([across, up], axis=1, dtype=np.float32) / (sizes - 1).astype(np.float32)
    uvs = between(faces.uvs.take(corner_vertices(faces.side_counts), axis=0), owners, shares)

    firsts = np.flatnonzero((across < sizes[:, 0] - 1) & (up < sizes[:, 1] - 1))
    above = firsts + sizes[firsts, 0]
    quads = np.stack([firsts, firsts + 1, above + 1, above], axis=1).astype(np.uint32)
    triangles = np.where(normals[firsts, 1:2] < 0, quads[:, ::-1], quads)[:, QUAD].reshape(-1, 3)
    first, second, third = (places.take(corner, axis=0) for corner in triangles.T)
    has_area = np.abs(np.cross(second - first, third - first)) @ np.ones(3) > 1e-7
    normals /= np.sqrt(normals**2 @ np.ones((3, 1), np.float32))
    sides = np.zeros((len(charts.sizes), 4), np.int32)
    sides[:, 0] = charts.sizes[:, 0] * charts.sizes[:, 1]  # no outline now, but still one face
    return Faces(places, normals, uvs, triangles[has_area], sides), inner


class Baker:
    """Keeps the light of each box, as walls, floors, doors and sprites all ask for the same."""

    def __init__(self, level: Level) -> None:
        self._level = level
        self._light_map = lru_cache(_BOXES_KEPT)(partial(light_map, level))
        self._solid = lru_cache(_BOXES_KEPT)(partial(LightTracer, level))

    def light_at(self, positions: Floats, inner: Floats, normals: Floats) -> Array:
        """(n, 3): the light at these places, as `gather_light` in common.glsl has it."""
        level, light = self._level, np.empty((3, len(positions)), np.float32)
        even: Array = level.settings.ambient * shading.ambient_tint(level.settings.ambient_color)
        even = (even + _TORCH_SHARE * shading.TORCH).astype(np.float32)[:, None]

        def light_chunk(chunk: tuple[int, Array]) -> None:
            number, own = chunk
            row, col = divmod(number, level.box.chunk_counts(_BOX)[0])
            box = level.box.chunk(col, row, _BOX)
            places, facing = positions.take(own, axis=0), normals.take(own, axis=0)
            mapped: Array
            if needs_solid_light(level):
                mapped = run_to_end(self._solid(box).at(places, inner.take(own, axis=0), facing)).T
            else:
                mapped = self._from_light_map(box, places, facing)
            mapped = np.multiply(mapped, np.float32(1 / 255), order="C")
            lamps = shading.PEAK * mapped[:3] ** 2
            lit = (shading.side_shade(facing) * even + lamps) * mapped[3]
            for channel, values in zip(light, lit, strict=True):
                channel[own] = values

        chunks = level.box.chunk_numbers(*level.to_grid(positions[:, 0], positions[:, 2]), _BOX)
        parallel_map(light_chunk, group_by(chunks), len(positions))
        return light.T

    def _from_light_map(self, box: Box, positions: Floats, normals: Floats) -> Floats:
        settings, gap = self._level.settings, positions[:, 1]
        mapped = _filtered(self._light_map(box), map_points(self._level, box, positions, normals))
        if settings.ceiling:
            gap = np.minimum(gap, settings.wall_height - gap)
        mapped[3] *= np.where(normals[:, 1] == 0, shading.corner_shade(gap), 1)
        return mapped


def _filtered(layers: Bytes, points: Floats) -> Floats:
    """(RGBA, n): bilinear look-ups, as a graphics card makes them."""
    width, texels = layers.shape[2], layers.reshape(-1, 4)
    x = np.clip(points[:, 0] - 0.5, 0, width - 1.001)
    y = np.clip(points[:, 1] - 0.5, 0, len(texels) // width - 1.001)
    cols, rows = np.floor(x), np.floor(y)
    firsts = (rows * width + cols).astype(np.intp)
    a, b, c, d = (
        texels.take(firsts + step, axis=0).T.astype(np.float32, order="C")
        for step in (0, 1, width, width + 1)
    )
    upper, lower = a + (b - a) * (x - cols), c + (d - c) * (x - cols)
    return np.asarray(upper + (lower - upper) * (y - rows))
