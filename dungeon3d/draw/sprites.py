"""Drawing sprites as instances: billboards and solids, and their shadows, halos and motes."""

from functools import cache, partial
from typing import NamedTuple

import moderngl
import numpy as np

from ..level import Level
from ..scene import materials
from ..scene.materials import Material, SolidMesh
from ..visibility.camera import Camera
from ..visibility.culling import chunk_side
from ..world.state import State
from .binder import MaterialBinder
from .buffers import VertexBuffers
from .chunk import Chunk
from .streaming import ChunkStreamer, DrawList


class Batch(NamedTuple):
    """The instances of one draw call."""

    material: Material
    instances: VertexBuffers
    frame: int  # of their animation
    range: float  # world units at which they have shrunk away


class SpriteRenderer:
    """Draws the sprites of all storeys of one level."""

    def __init__(self, ctx: moderngl.Context, binder: MaterialBinder, level: Level) -> None:
        self._ctx, self._binder = ctx, binder
        self._materials = cache(partial(materials.sprite_materials, level))
        self._tallest = max(tile.sprite_height for tile in level.settings.tiles_and_decor)
        self._meshes: dict[SolidMesh, VertexBuffers] = {}

    def draw_opaque(
        self,
        streamer: ChunkStreamer,
        draw_list: DrawList,
        state: State,
        camera: Camera,
        time: float,
    ) -> list[Batch]:
        """Draw a storey's alpha-tested sprites, and return their shadows and halos."""
        level = streamer.level
        standing = [
            (chunk, distance, index, instances)
            for chunk, distance in draw_list.chunks
            if distance < _draw_distance(self._tallest, camera, draw_list)
            for index, instances in chunk.sprites(state, camera, draw_list.horizon).items()
        ]
        blended = []
        for chunk, distance, index, instances in standing + _movable_instances(draw_list, state):
            tile = level.settings.tiles_and_decor[index]
            limit = _draw_distance(tile.sprite_height, camera, draw_list)
            if distance >= (limit := min(limit, materials.farthest_sprite(level, index))):
                continue
            assert tile.art is not None
            frame = int(time * tile.fps + 1e-6) % tile.art.frames.walk
            self._binder.bind_lightmap(lightmap := streamer.lightmap_of(chunk, distance))
            for material in self._materials(index, instances.has("in_struck")):
                if not material.blend:
                    self._draw(Batch(material, instances, frame, limit))
                elif lightmap:
                    blended.append(Batch(material, instances, frame, limit))
        return blended

    def draw_blended(self, target: moderngl.Framebuffer, batches: list[Batch]) -> None:
        """Draw what `draw_opaque` left, over all else."""
        self._ctx.enable_only(moderngl.DEPTH_TEST | moderngl.BLEND)
        target.depth_mask = False
        for batch in batches:
            factors = batch.material.blend or ()
            self._ctx.blend_func = tuple(getattr(moderngl, name) for name in factors)
            self._draw(batch)
        target.depth_mask = True

    def _draw(self, batch: Batch) -> None:
        shader, instances = self._binder.bind(batch.material), batch.instances
        shader.set(u_frame=batch.frame, u_range=batch.range)
        if not (mesh := batch.material.mesh):
            instances.array(shader).render(moderngl.TRIANGLE_STRIP, 4, instances=instances.count)
            return
        if mesh not in self._meshes:
            self._meshes[mesh] = VertexBuffers(self._ctx, mesh.attributes, mesh.indices)
        instances.array(shader, self._meshes[mesh]).render(instances=instances.count)


def _draw_distance(height: float, camera: Camera, draw_list: DrawList) -> float:
    """Return the distance, in world units, past which a sprite of this height is not drawn."""
    smallest_at = 1e9 if camera.is_overhead else height * camera.focal / materials.SMALLEST_SPRITE
    return min(smallest_at, draw_list.sprite_range)


def _movable_instances(
    draw_list: DrawList, state: State
) -> list[tuple[Chunk, float, int, VertexBuffers]]:
    """Return instance buffers for the movable things, each lit by its nearest drawn chunk."""
    sprites = state.things.shown()
    if not len(sprites) or not draw_list.chunks:
        return []
    cols, rows = sprites["col"], sprites["row"]
    owners, gaps = np.full(len(sprites), -1), np.full(len(sprites), float(chunk_side(state.level)))
    for number, (chunk, _) in enumerate(draw_list.chunks):
        left, top, right, bottom = chunk.box
        gap = np.hypot(np.clip(cols, left, right) - cols, np.clip(rows, top, bottom) - rows)
        owners[gap < gaps] = number
        gaps = np.minimum(gaps, gap)
    batches = []
    for number in np.unique(owners[owners >= 0]).tolist():
        chunk, distance = draw_list.chunks[number]
        own = chunk.movable_sprites(sprites[owners == number])
        batches += [(chunk, distance, tile, buffers) for tile, buffers in own.items()]
    return batches
