"""The traced light model: a lightmap atlas with a grid of samples on every face."""

from collections.abc import Iterator

import numpy as np

from ...grid import Array, Box, Bytes, Floats, max_filter, take_rows
from ...grid.grouping import distinct_keys, hash_rows
from ...grid.jobs import Job, run_to_end
from ...level import Level
from ...mesh.buffers import UP, Mesh, corner_vertices, repeat_normal
from ..atlas import Atlas, Charts, Samples, face_charts, face_coordinates
from ..interface import (
    Density,
    LightInputs,
    Lightmap,
    LightModel,
    Sampler,
    StoreyInputs,
    changed_cells,
)
from .columns import joined_storeys
from .tracer import ON_THE_FLOOR, LightTracer, traced_reach

_PROBES = 2  # samples along a square's side in the chart that lights sprites
_OFF_WALLS = 0.6  # world units from a wall to where that chart is clear of its shadow
_SPARSE = 7  # one sample in so many is tried, to find where gates and lamps matter


class TracedModel(LightModel):
    """Lamplight, daylight and ambient occlusion in three dimensions, for any level."""

    is_slow = varies_with_height = True
    gate_step = 96

    def __init__(self, level: Level) -> None:
        super().__init__(level, traced_reach(level))

    def storeys_lighting(self, box: Box) -> range:
        """Return the storeys that holes, stairs or open air join to this one near a box."""
        return joined_storeys(self.level.roofed_original or self.level, box.grown(self.reach))

    def lightmap(self, box: Box, meshes: list[Mesh], densities: list[Density]) -> Lightmap:
        """Pack an atlas with a chart for each face, and one more over the floor for sprites."""
        return _AtlasLightmap(self.level, box, meshes, densities)

    def sampler(self, box: Box) -> Sampler:
        """Return a function that traces the light at each point that it is given."""
        tracer = LightTracer(self.level, box)

        def sample(positions: Floats, inset: Floats, normals: Floats) -> Array:
            return run_to_end(tracer.at(positions, inset, normals)).T

        return sample


def probe_inset(level: Level, box: Box) -> float:
    """Return how many cells inside a box the outermost samples that light its sprites lie."""
    return min(0.5 / _PROBES * level.square_cells, min(box.width, box.height) / 4)


def _extremes(inputs: StoreyInputs, others: list[StoreyInputs]) -> list[StoreyInputs]:
    """Return the inputs with all that the others open opened, and with all their lamps put out."""
    brightest, darkest = {}, {}
    for storey, own in inputs.items():
        openness, lamps = zip(own, *(each[storey] for each in others), strict=True)
        brightest[storey] = LightInputs(np.max(openness, axis=0), own.lamps)
        darkest[storey] = LightInputs(own.openness, np.min(lamps, axis=0))
    return [brightest, darkest]


class _AtlasLightmap(Lightmap):
    def __init__(
        self, level: Level, box: Box, meshes: list[Mesh], densities: list[Density]
    ) -> None:
        self._level, self._box, inset = level, box, probe_inset(level, box)
        cols, rows = np.array(
            [(box.left + inset, box.right - inset), (box.top + inset, box.bottom - inset)]
        )
        x, z = level.to_world(cols[[0, 1, 1, 0]], rows[[0, 0, 1, 1]])
        self._corners = np.stack([x, np.full(4, ON_THE_FLOOR), z], axis=1).astype(np.float32)
        sizes = np.maximum(
            np.array([[box.width, box.height]], np.int32) * _PROBES // level.square_cells, 2
        )
        charts = [
            face_charts(mesh.positions, mesh.normals, mesh.sides, *density)
            for mesh, density in zip(meshes, densities, strict=True)
        ]
        self._atlas = Atlas(
            [*charts, Charts(self._corners[None], repeat_normal(UP, 2)[None], sizes)]
        )
        from_above = np.ascontiguousarray(self._atlas.charts.corners[..., ::2].swapaxes(0, 1))
        self._bounds = from_above.min(axis=0), from_above.max(axis=0)  # (faces, 2): x and z
        self.size = self._atlas.size
        self.mesh_uvs = [
            self._atlas.uvs(number, *face_coordinates(mesh.positions, mesh.sides))
            for number, mesh in enumerate(meshes)
        ]

    def sprite_uvs(self, feet: Array) -> Array:
        first, last = self._corners[::2, ::2]
        fractions = np.clip((feet[:, ::2] - first) / (last - first), 0, 1)
        return self._atlas.uvs(len(self.mesh_uvs), np.zeros(len(feet), np.intp), fractions)

    def nearest_uvs(self, mesh: Mesh) -> Array:
        """A face takes the chart that has its corners, or else the light of the floor before it."""
        corners = mesh.positions.take(corner_vertices(mesh.sides), axis=0)
        known = self._atlas.charts.corners
        keys = hash_rows(*np.concatenate([known, corners]).reshape(-1, 12).view(np.uint32).T)
        firsts, numbers = distinct_keys(keys)
        faces, fractions = face_coordinates(mesh.positions, mesh.sides)
        charts = firsts[numbers[len(known) :]][faces]
        is_known = charts < len(known)
        uvs = self.sprite_uvs(mesh.positions + _OFF_WALLS * mesh.normals)
        uvs[is_known] = self._atlas.uvs(0, charts[is_known], fractions[is_known])
        return uvs

    def render(self, texels: Bytes, box: Box, inputs: StoreyInputs) -> Job[None]:
        (low, high), (lows, highs) = self._extent(box), self._bounds
        faces = np.flatnonzero(((highs >= low) & (lows <= high)).all(axis=1))
        samples = take_rows(self._atlas.charts, faces).samples()
        if box != self._box:
            x, _, z = samples.positions.T
            is_inside = (x >= low[0]) & (x <= high[0]) & (z >= low[1]) & (z <= high[1])
            samples = take_rows(samples, is_inside)
        yield
        tracer = LightTracer(self._level, box, inputs)
        yield
        light = yield from tracer.at(*samples[3:])
        texels.view(np.uint32).put(self._places(faces, samples), light.view(np.uint32))

    def render_variants(self, inputs: StoreyInputs, others: list[StoreyInputs]) -> Iterator[Bytes]:
        """Only the cells that any of `others` could affect are relit, as walls shield the rest."""
        level, reach, samples = self._level, traced_reach(self._level), self._atlas.charts.samples()
        area, tracer = self._box.grown(reach), LightTracer(level, self._box, inputs)
        places = self._places(np.s_[:], samples)

        def light_of(variant: StoreyInputs, which: Array) -> Array:
            points = (each.T.take(which, axis=1).T for each in samples[3:])
            return run_to_end(tracer.with_inputs(variant).at(*points)).view(np.uint32).ravel()

        first = np.zeros((*self.size[::-1], 4), np.uint8)
        light = run_to_end(tracer.at(*samples[3:])).view(np.uint32).ravel()
        first.view(np.uint32).put(places, light)
        yield first

        cols, rows = level.to_grid(samples.positions[:, 0], samples.positions[:, 2])
        cells = (rows - area.top).astype(np.intp) * area.width + (cols - area.left).astype(np.intp)
        is_affected = np.zeros((area.height, area.width), bool)
        for extreme in _extremes(inputs, others):
            is_changed = changed_cells(inputs, extreme)
            if is_changed.any():
                tried = np.flatnonzero(max_filter(is_changed, reach).take(cells))[::_SPARSE]
                is_affected |= is_changed
                is_affected.put(cells[tried[light_of(extreme, tried) != light[tried]]], True)
        affected = np.flatnonzero(max_filter(is_affected, level.square_cells).take(cells))
        for other in others:
            texels = first.copy()
            near = affected[max_filter(changed_cells(inputs, other), reach).take(cells[affected])]
            if len(near):
                texels.view(np.uint32).put(places[near], light_of(other, near))
            yield texels

    def _places(self, faces: Array | slice, samples: Samples) -> Array:
        """Return the flat texel index of each sample of some faces."""
        left, top = self._atlas.origins[faces].T
        corners = (top * self.size[0] + left).take(samples.faces)
        return np.asarray(corners + samples.up * self.size[0] + samples.across)

    def _extent(self, box: Box) -> Array:
        """Return (2, 2): the lowest and the highest world x and z that are relit with a box.

        Smooth walls stand up to half a cell outside it, and an arch may reach out of the chunk.
        """
        margins = np.where(np.equal(box, self._box), np.inf, 0.5) * (-1, -1, 1, 1)
        return np.stack(self._level.to_world(*(box + margins).reshape(2, 2).T), axis=1)
