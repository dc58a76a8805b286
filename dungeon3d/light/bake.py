"""Baking the viewer's light into vertex colours, for programs that take no lightmap."""

from functools import lru_cache

import numpy as np

from ..grid import Array, Floats
from ..grid.grouping import group_by
from ..grid.threads import parallel_map
from ..level import Level
from ..mesh.buffers import QUAD, Faces, corner_vertices
from . import shading
from .atlas import face_charts, interpolate
from .models import light_model

_BOX = 64  # squares a side of the boxes that are lit together
_BOXES_KEPT = 64  # samplers in the cache, at one to three megabytes each
_TORCH_SHARE = 0.15  # fraction of the player's light that is added everywhere
_BUDGET = 1_000_000  # triangles that subdivision may make


def subdivision_for(quads: int) -> int:
    """Return into how many strips each side of a cell can be cut, within the triangle budget."""
    return next((cuts for cuts in (shading.SAMPLES, 2) if 2 * quads * cuts**2 <= _BUDGET), 1)


def subdivide(level: Level, faces: Faces, cuts: int) -> tuple[Faces, Floats]:
    """Cut each face into a grid of quads, so that vertex colours can show light on it.

    Return the new faces, and their vertices moved in from the old outlines, for shadow tests.
    """
    varies_with_height = light_model(level).varies_with_height
    if cuts == 1 and not varies_with_height:
        return faces, faces.positions
    charts = face_charts(faces.positions, faces.normals, faces.side_counts, cuts)
    # Neighbours are cut alike, or cracks would open. Only a wall's height may need more.
    is_upright = (charts.normals[:, 0, 1] == 0) & varies_with_height
    charts.sizes[:, 0] = charts.sizes[~is_upright, 1] = cuts + 1
    owners, across, up, positions, inset, normals = charts.samples()
    sizes = charts.sizes.take(owners, axis=0)
    fractions = np.stack([across, up], axis=1, dtype=np.float32) / (sizes - 1).astype(np.float32)
    uvs = interpolate(faces.uvs.take(corner_vertices(faces.side_counts), axis=0), owners, fractions)

    firsts = np.flatnonzero((across < sizes[:, 0] - 1) & (up < sizes[:, 1] - 1))
    above = firsts + sizes[firsts, 0]
    quads = np.stack([firsts, firsts + 1, above + 1, above], axis=1).astype(np.uint32)
    # A ceiling lists its outline as the floor under it does, so clockwise from its own front.
    a, b, c, d = charts.corners.swapaxes(0, 1)
    is_clockwise = (np.cross(c - a, d - b) * charts.normals[:, 0]).sum(axis=1) < 0
    quads = np.where(is_clockwise[owners[firsts], None], quads[:, ::-1], quads)
    triangles = quads[:, QUAD].reshape(-1, 3)
    first, second, third = (positions.take(corner, axis=0) for corner in triangles.T)
    has_area = np.abs(np.cross(second - first, third - first)) @ np.ones(3) > 1e-7
    normals /= np.sqrt(normals**2 @ np.ones((3, 1), np.float32))
    sides = np.zeros((len(charts.sizes), 4), np.int32)
    sides[:, 0] = charts.sizes[:, 0] * charts.sizes[:, 1]  # no outline now, but still one face
    return Faces(positions, normals, uvs, triangles[has_area], sides), inset


class Baker:
    """Samples a level's light at vertices, and caches the work for each box of cells."""

    def __init__(self, level: Level) -> None:
        self._level = level
        self._sampler = lru_cache(_BOXES_KEPT)(light_model(level).sampler)

    def light_at(self, positions: Floats, inset: Floats, normals: Floats) -> Array:
        """Return (n, 3) linear light at world positions, as `gather_light` in common.glsl does."""
        level, light = self._level, np.empty((3, len(positions)), np.float32)
        even: Array = level.settings.ambient * shading.ambient_tint(level.settings.ambient_color)
        even = (even + _TORCH_SHARE * shading.TORCH).astype(np.float32)[:, None]

        side = _BOX * level.square_cells

        def light_chunk(chunk: tuple[int, Array]) -> None:
            number, own = chunk
            row, col = divmod(number, level.box.chunk_counts(side)[0])
            box = level.box.chunk(col, row, side)
            points, facing = positions.take(own, axis=0), normals.take(own, axis=0)
            mapped = self._sampler(box)(points, inset.take(own, axis=0), facing)
            mapped = np.multiply(mapped, np.float32(1 / 255), order="C")
            lamps = shading.PEAK * mapped[:3] ** 2
            lit = (shading.side_shade(facing) * even + lamps) * mapped[3]
            for channel, values in zip(light, lit, strict=True):
                channel[own] = values

        chunks = level.box.chunk_numbers(*level.to_grid(positions[:, 0], positions[:, 2]), side)
        parallel_map(light_chunk, group_by(chunks), len(positions))
        return light.T
