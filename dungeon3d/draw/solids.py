"""The solids of a chunk on the GPU. Each is a whole mesh, so they are culled one by one."""

import moderngl
import numpy as np

from ..grid import Mask
from ..level import Level
from ..scene.materials import bounding_radius, farthest_sprite
from ..scene.shaders import Attributes
from ..visibility.camera import Camera
from ..visibility.occlusion import OcclusionHorizon
from .buffers import VertexBuffers

_SMALLEST = 8  # pixels across, of solid scatter that is seen from above


class SolidInstances:
    """Instance buffers by tile, for one or more tiles, that hold only what may be seen."""

    def __init__(self, ctx: moderngl.Context, level: Level, by_tile: dict[int, Attributes]) -> None:
        self._buffers = {
            tile: VertexBuffers(ctx, attributes, is_culled=True)
            for tile, attributes in by_tile.items()
        }
        counts = [len(each["in_foot"]) for each in by_tile.values()]
        self._firsts = np.cumsum([0, *counts]).tolist()
        self._feet = np.concatenate([each["in_foot"] for each in by_tile.values()])
        self._points = np.stack(level.to_grid(*self._feet.T[::2]), axis=1)
        tiles = [level.settings.tiles_and_decor[tile] for tile in by_tile]
        spans, radii = np.array([(tile.sprite_span, bounding_radius(tile)) for tile in tiles]).T
        self._radii = radii.repeat(counts) / level.cell_size
        self._ranges = np.repeat([farthest_sprite(level, tile) for tile in by_tile], counts)
        is_scatter = np.array(list(by_tile)) >= len(level.tiles)
        self._spans = np.where(is_scatter, spans, np.inf).repeat(counts)
        self._is_shown = np.ones(len(self._feet), bool)

    def visible(self, camera: Camera, horizon: OcclusionHorizon | None) -> dict[int, VertexBuffers]:
        """Cull what is out of range or behind the horizon; return the buffers that hold any."""
        is_shown = np.linalg.norm(self._feet - camera.position, axis=1) < self._ranges
        if camera.is_overhead:
            is_shown &= self._is_large_in_view(camera)
        elif horizon:
            is_shown[is_shown] = ~horizon.hides(self._points[is_shown], 0, self._radii[is_shown])
        changed = np.logical_or.reduceat(is_shown != self._is_shown, self._firsts[:-1])
        self._is_shown = is_shown
        for number, buffers in enumerate(self._buffers.values()):
            if changed[number]:
                buffers.keep(np.flatnonzero(is_shown[slice(*self._firsts[number : number + 2])]))
        return {tile: buffers for tile, buffers in self._buffers.items() if buffers.count}

    def _is_large_in_view(self, camera: Camera) -> Mask:
        """Return whether each is enough pixels across to be worth drawing. Painted ones all are."""
        _, clip_y, _, clip_w = camera.matrix.T
        depths = (self._feet - camera.position) @ clip_w[:3] + clip_w[3]
        scale = np.linalg.norm(clip_y[:3]) * camera.size[1] / 2
        return np.asarray(self._spans * scale > _SMALLEST * depths)
