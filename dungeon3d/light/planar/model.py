"""The planar light model: one top-down lightmap for a box, shared by all of its faces."""

from collections.abc import Iterator

import numpy as np

from ...grid import Array, Box, Bytes, Floats
from ...grid.jobs import Job, run_to_end
from ...level import Level
from ...mesh.buffers import UP, Mesh, repeat_normal
from ..interface import (
    Density,
    LightInputs,
    Lightmap,
    LightModel,
    Sampler,
    StoreyInputs,
    dirty_box,
    lamp_reach,
)
from ..shading import SAMPLES, corner_shade
from .lightmap import LAYERS, light_layers, texel_coordinates


class PlanarModel(LightModel):
    """Lamplight in two dimensions, for a level with square walls, no heights and no sky.

    Each square must be one cell.
    """

    is_slow = varies_with_height = False
    gate_step = 32

    def __init__(self, level: Level) -> None:
        super().__init__(level, lamp_reach(level))

    def lightmap(self, box: Box, meshes: list[Mesh], densities: list[Density]) -> Lightmap:
        """Lay out the four stacked layers of a box. Their density is fixed."""
        return _PlanarLightmap(self.level, box, meshes)

    def sampler(self, box: Box) -> Sampler:
        """Return a function that reads the box's lightmap as the shaders do."""
        level, layers = self.level, light_layers(self.level, box)

        def sample(positions: Floats, _inset: Floats, normals: Floats) -> Array:
            light = _bilinear(layers, texel_coordinates(level, box, positions, normals))
            gap = positions[:, 1]
            if level.settings.ceiling:
                gap = np.minimum(gap, level.settings.wall_height - gap)
            light[3] *= np.where(normals[:, 1] == 0, corner_shade(gap), 1)
            return light

        return sample


class _PlanarLightmap(Lightmap):
    def __init__(self, level: Level, box: Box, meshes: list[Mesh]) -> None:
        self._level, self._box = level, box
        self.size = box.width * SAMPLES + 2, (box.height * SAMPLES + 2) * LAYERS
        self.mesh_uvs = list(map(self.nearest_uvs, meshes))

    def sprite_uvs(self, feet: Array) -> Array:
        return self._uvs(feet, repeat_normal(UP, len(feet)))

    def nearest_uvs(self, mesh: Mesh) -> Array:
        return self._uvs(mesh.positions, mesh.normals)

    def render(self, texels: Bytes, box: Box, inputs: StoreyInputs) -> Job[None]:
        left, top, right, bottom = (SAMPLES * side for side in box.relative_to(self._box))
        layers = texels.reshape(LAYERS, -1, *texels.shape[1:])
        layers[:, top : bottom + 2, left : right + 2] = light_layers(
            self._level, box, inputs[self._level.storey]
        )
        yield

    def render_variants(self, inputs: StoreyInputs, others: list[StoreyInputs]) -> Iterator[Bytes]:
        storey, reach = self._level.storey, lamp_reach(self._level)
        first = np.zeros((*self.size[::-1], 4), np.uint8)
        run_to_end(self.render(first, self._box, inputs))
        yield first
        for other in others:
            texels = first.copy()
            if box := dirty_box(self._box, reach, inputs, other):
                near = box.grown(reach).relative_to(self._box.grown(reach)).slices
                own = LightInputs(*(grid[near] for grid in other[storey]))
                run_to_end(self.render(texels, box, {storey: own}))
            yield texels

    def _uvs(self, positions: Array, normals: Array) -> Array:
        points = texel_coordinates(self._level, self._box, positions, normals)
        return points / np.array(self.size, np.float32)


def _bilinear(layers: Bytes, points: Floats) -> Floats:
    """Return (RGBA, n): the stacked layers filtered at (n, 2) texel coordinates."""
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
