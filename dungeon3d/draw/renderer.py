"""The renderer: draws a level into a framebuffer, for the window and for `render` alike."""

import math

import moderngl
import numpy as np

from ..level import Level
from ..light.shading import flicker
from ..mesh.buffers import MaterialId
from ..scene import materials
from ..scene.materials import Material
from ..visibility.camera import Camera
from ..visibility.culling import chunk_side
from ..world.state import State
from .buffers import MeshBuffers, VertexBuffers
from .chunk import Chunk
from .gpu import Shader, Textures, upload
from .streaming import ChunkStreamer, DrawList


class Renderer:
    """Draws opaque surfaces, the far map, the sky, and then sprites with their shadows and halos.

    The context's `gc_mode` must be "context_gc": dropped objects are freed after each frame.
    """

    def __init__(
        self,
        ctx: moderngl.Context,
        shading: str = "lit",
        mode: str = "merged",
        is_live: bool = False,
    ) -> None:
        """With `is_live`, for a window, no frame waits for distant decor or light."""
        self._is_live = is_live
        self._ctx, self._shading, self._mode = ctx, shading, mode
        self._textures = Textures(ctx)
        self._no_light = upload(ctx, np.zeros((1, 1, 4), np.uint8))
        self._shaders: dict[tuple[str, ...], Shader] = {}
        self._level: Level | None = None
        self._streamers: dict[bool, ChunkStreamer] = {}
        self._sprite_materials: dict[tuple[int, bool], list[Material]] = {}
        self._surface_materials: dict[MaterialId, Material] = {}
        self._uniforms: dict[str, object] = {}
        self._defines: tuple[str, ...] = ()
        self._up_to_date: set[Shader] = set()

    def draw(
        self,
        target: moderngl.Framebuffer,
        state: State,
        camera: Camera,
        time: float,
        everything: bool = False,
    ) -> None:
        """Draw one frame. `everything` turns culling off, which must not change the picture."""
        ctx, streamer = self._ctx, self._streamer(state.level, camera.is_overhead)
        level = streamer.level
        draw_list = streamer.draw_list(camera, state, everything)
        self._uniforms, self._up_to_date = _frame_uniforms(level, camera, time), set()
        self._defines = streamer.defines
        # From above, a flat far map lies under all else. The sky comes last if it can, so that
        # indoors it costs nothing.
        is_underlaid = (
            draw_list.far_map_distance < math.inf
            and not level.has_heights
            and not draw_list.is_from_within
        )
        self._uniforms["u_far_from"] = 0 if is_underlaid else 0.9 * draw_list.far_map_distance

        target.viewport = 0, 0, *camera.size
        target.use()
        red, green, blue = (channel / 255 for channel in level.settings.background)
        target.clear(red, green, blue, 1)
        if is_underlaid:
            ctx.enable_only(moderngl.CULL_FACE)
            self._draw_sky(level, camera)
            self._draw_far_map(streamer)
        ctx.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        for chunk, distance in draw_list.chunks:
            (streamer.lightmap_of(chunk, distance) or self._no_light).use(1)
            for surfaces in chunk.surfaces(state):
                self._draw_surfaces(level, surfaces)
        if not is_underlaid:
            if draw_list.far_map_distance < math.inf:
                self._draw_far_map(streamer)
            if draw_list.sees_sky:
                self._draw_sky(level, camera)
        self._draw_sprites(target, streamer, draw_list, state, camera, time)
        ctx.gc()

    def prepare(self, state: State, camera: Camera, seconds: float) -> None:
        """Spend about so many seconds on building chunks that the next frames may need."""
        self._streamer(state.level, camera.is_overhead).prepare(camera, state, seconds)

    def _streamer(self, level: Level, is_overhead: bool) -> ChunkStreamer:
        """Return the streamer of a level. An overhead camera has its own, without roofs."""
        earlier = self._streamers.get(is_overhead)
        if level is not self._level:
            self._level, self._streamers = level, {}
            self._surface_materials, self._sprite_materials = {}, {}
        if is_overhead not in self._streamers:
            shown = level.without_roofs() if is_overhead else level
            streamer = ChunkStreamer(self._ctx, shown, self._mode, self._shading, self._is_live)
            if earlier:
                streamer.inherit(earlier)
            self._streamers[is_overhead] = streamer
        return self._streamers[is_overhead]

    def _shader(self, name: str, *defines: str) -> Shader:
        """Return a compiled shader, with this frame's uniforms set."""
        key = name, *self._defines, *defines
        if key not in self._shaders:
            self._shaders[key] = Shader(self._ctx, *key)
        shader = self._shaders[key]
        if shader not in self._up_to_date:
            shader.set(**self._uniforms)
            self._up_to_date.add(shader)
        return shader

    def _use(self, material: Material) -> Shader:
        """Bind a material's texture, and return its shader with its uniforms set."""
        if material.picture:
            self._textures.of(material.picture).use(0)
        shader = self._shader(material.shader, *material.defines)
        shader.set(**material.uniforms)
        return shader

    def _draw_sky(self, level: Level, camera: Camera) -> None:
        if (
            (material := materials.sky_material(level))
            and not camera.is_overhead
            and self._shading != "flat"
        ):
            self._ctx.depth_func = "<="  # it lies on the far plane, where the depth was cleared to
            self._use(material).quad.render(moderngl.TRIANGLE_STRIP, 4)
            self._ctx.depth_func = "<"

    def _draw_far_map(self, streamer: ChunkStreamer) -> None:
        surfaces, texture = streamer.far_map
        texture.use(0)
        self._no_light.use(1)
        surfaces.buffers.array(self._shader("surface", "FAR_MAP")).render()

    def _draw_surfaces(self, level: Level, surfaces: MeshBuffers) -> None:
        for material_id, first, count in surfaces.draw_ranges:
            if material_id not in self._surface_materials:
                self._surface_materials[material_id] = materials.surface_material(
                    level, material_id, self._shading
                )
            shader = self._use(self._surface_materials[material_id])
            surfaces.buffers.array(shader).render(vertices=3 * count, first=3 * first)

    def _draw_sprites(
        self,
        target: moderngl.Framebuffer,
        streamer: ChunkStreamer,
        draw_list: DrawList,
        state: State,
        camera: Camera,
        time: float,
    ) -> None:
        """Draw the alpha-tested sprites, and then their blended shadows and halos."""
        level = streamer.level
        tallest = max(tile.sprite_height for tile in level.settings.tiles_and_decor)
        batches = [
            (chunk, distance, index, buffers)
            for chunk, distance in draw_list.chunks
            if distance < _sprite_range(tallest, camera, draw_list)
            for index, buffers in chunk.sprites(state).items()
        ]
        blended = []
        for chunk, distance, index, buffers in batches + _movable_batches(draw_list, state):
            tile = level.settings.tiles_and_decor[index]
            if distance >= (reach := _sprite_range(tile.sprite_height, camera, draw_list)):
                continue
            assert tile.art is not None
            frame = int(time * tile.fps + 1e-6) % tile.art.pixels.shape[1]
            light = streamer.lightmap_of(chunk, distance)
            (light or self._no_light).use(1)
            if (key := (index, buffers.has("in_struck"))) not in self._sprite_materials:
                self._sprite_materials[key] = materials.sprite_materials(level, *key)
            for material in self._sprite_materials[key]:
                if not material.blend:
                    self._draw_quads(material, buffers, frame, reach)
                elif light:
                    blended.append((material, buffers, frame, reach))
        self._ctx.enable_only(moderngl.DEPTH_TEST | moderngl.BLEND)
        target.depth_mask = False
        for material, buffers, frame, reach in blended:
            self._ctx.blend_func = tuple(getattr(moderngl, name) for name in material.blend or ())
            self._draw_quads(material, buffers, frame, reach)
        target.depth_mask = True

    def _draw_quads(
        self, material: Material, buffers: VertexBuffers, frame: int, reach: float
    ) -> None:
        """Draw one batch of instances. They shrink away at `reach` world units."""
        shader = self._use(material)
        shader.set(u_frame=frame, u_range=reach)
        buffers.array(shader).render(
            moderngl.TRIANGLE_STRIP, material.vertices, instances=buffers.count
        )


def _frame_uniforms(level: Level, camera: Camera, time: float) -> dict[str, object]:
    """Return the uniforms that all shaders share in a frame."""
    right, up, _ = map(tuple, camera.axes.tolist())
    brightness = flicker(time) if materials.flickers(level) else 1
    return materials.level_uniforms(level, camera.is_overhead, brightness) | {
        "u_matrix": tuple(camera.matrix.ravel().tolist()),
        "u_eye": camera.position,
        "u_right": right,
        "u_up": up if camera.is_overhead else (0, 1, 0),
        "u_time": time % 3600,
    }


def _sprite_range(height: float, camera: Camera, draw_list: DrawList) -> float:
    """Return the distance, in world units, past which a sprite of this height is not drawn."""
    smallest_at = 1e9 if camera.is_overhead else height * camera.focal / materials.SMALLEST_SPRITE
    return min(smallest_at, draw_list.sprite_reach)


def _movable_batches(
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
        instances = chunk.geometry.thing_instances(sprites[owners == number])
        batches += [
            (chunk, distance, tile, buffers)
            for tile, buffers in chunk.upload_sprites(instances).items()
        ]
    return batches
