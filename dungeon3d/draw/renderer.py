"""Draws a level into a framebuffer, for the window and for `render` alike."""

import math

import moderngl
import numpy as np

from ..level import Level
from ..light.shading import flicker
from ..mesh.buffers import MaterialId
from ..scene import materials
from ..scene.materials import Material
from ..visibility.camera import Camera
from ..visibility.culling import CHUNK
from ..world.state import State
from .buffers import Buffers, Surfaces
from .chunk import Chunk
from .gpu import Shader, Textures, upload
from .streaming import ChunkStreamer, DrawList


class Renderer:
    """Needs a context whose `gc_mode` is "context_gc": what is dropped is freed after a frame."""

    def __init__(
        self,
        ctx: moderngl.Context,
        shading: str = "lit",
        mode: str = "merged",
        is_live: bool = False,
    ) -> None:
        """`is_live` is for a window: no frame then waits for far decor and light."""
        self._is_live = is_live
        self._ctx, self._shading, self._mode = ctx, shading, mode
        self._textures = Textures(ctx)
        self._no_light = upload(ctx, np.zeros((1, 1, 4), np.uint8))
        self._shaders: dict[tuple[str, ...], Shader] = {}
        self._level: Level | None = None
        self._scenes: dict[bool, ChunkStreamer] = {}
        self._sprite_looks: dict[int, list[Material]] = {}
        self._surface_looks: dict[MaterialId, Material] = {}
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
        """`everything` also draws what cannot be seen; the picture must be the same."""
        ctx, scene = self._ctx, self._scene(state.level, camera.is_survey)
        level = scene.level
        view = scene.view(camera, state, everything)
        self._uniforms, self._up_to_date = _frame_uniforms(level, camera, time), set()
        self._defines = scene.defines
        # From above, a flat far map lies under all else. The sky comes last if it can, so that
        # indoors it costs nothing.
        is_underlaid = view.reach < math.inf and level.is_flat and not view.is_from_within
        self._uniforms["u_far_from"] = 0 if is_underlaid else 0.9 * view.reach

        target.viewport = 0, 0, *camera.size
        target.use()
        red, green, blue = (channel / 255 for channel in level.settings.background)
        target.clear(red, green, blue, 1)
        if is_underlaid:
            ctx.enable_only(moderngl.CULL_FACE)
            self._draw_sky(level, camera)
            self._draw_far_map(scene)
        ctx.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        for chunk, distance in view.chunks:
            (scene.light_of(chunk, distance) or self._no_light).use(1)
            for surfaces in chunk.surfaces(state):
                self._draw_surfaces(level, surfaces)
        if not is_underlaid:
            if view.reach < math.inf:
                self._draw_far_map(scene)
            if view.sees_sky:
                self._draw_sky(level, camera)
        self._draw_sprites(target, scene, view, state, camera, time)
        ctx.gc()

    def prepare(self, state: State, camera: Camera, seconds: float) -> None:
        """Spend about so long on what the next frames may need."""
        self._scene(state.level, camera.is_survey).prepare(camera, state, seconds)

    def _scene(self, level: Level, is_survey: bool) -> ChunkStreamer:
        earlier = self._scenes.get(is_survey)
        if level is not self._level:
            self._level, self._scenes = level, {}
            self._surface_looks, self._sprite_looks = {}, {}
        if is_survey not in self._scenes:
            shown = level.without_roofs() if is_survey else level
            scene = ChunkStreamer(self._ctx, shown, self._mode, self._shading, self._is_live)
            if earlier:
                scene.take_over(earlier)
            self._scenes[is_survey] = scene
        return self._scenes[is_survey]

    def _shader(self, name: str, *defines: str) -> Shader:
        key = name, *self._defines, *defines
        if key not in self._shaders:
            self._shaders[key] = Shader(self._ctx, *key)
        shader = self._shaders[key]
        if shader not in self._up_to_date:
            shader.set(**self._uniforms)
            self._up_to_date.add(shader)
        return shader

    def _use(self, look: Material) -> Shader:
        if look.picture:
            self._textures.of(look.picture).use(0)
        shader = self._shader(look.shader, *look.defines)
        shader.set(**look.uniforms)
        return shader

    def _draw_sky(self, level: Level, camera: Camera) -> None:
        if (
            (look := materials.sky_material(level))
            and not camera.is_survey
            and self._shading != "flat"
        ):
            self._use(look).quad.render(moderngl.TRIANGLE_STRIP, 4)

    def _draw_far_map(self, scene: ChunkStreamer) -> None:
        surfaces, texture = scene.far_map
        texture.use(0)
        self._no_light.use(1)
        surfaces.buffers.array(self._shader("surface", "FAR_MAP")).render()

    def _draw_surfaces(self, level: Level, surfaces: Surfaces) -> None:
        for material, first, count in surfaces.stretches:
            if material not in self._surface_looks:
                self._surface_looks[material] = materials.surface_material(
                    level, material, self._shading
                )
            shader = self._use(self._surface_looks[material])
            surfaces.buffers.array(shader).render(vertices=3 * count, first=3 * first)

    def _draw_sprites(
        self,
        target: moderngl.Framebuffer,
        scene: ChunkStreamer,
        view: DrawList,
        state: State,
        camera: Camera,
        time: float,
    ) -> None:
        level = scene.level
        tallest = max(tile.sprite_height for tile in level.settings.tiles_and_decor)
        batches = [
            (chunk, distance, index, buffers)
            for chunk, distance in view.chunks
            if distance < _sprite_range(tallest, camera, view)
            for index, buffers in chunk.sprites(state).items()
        ]
        blended = []
        for chunk, distance, index, buffers in batches + _scripted_batches(view, state):
            tile = level.settings.tiles_and_decor[index]
            if distance >= (reach := _sprite_range(tile.sprite_height, camera, view)):
                continue
            assert tile.art is not None
            frame = int(time * tile.fps + 1e-6) % tile.art.pixels.shape[1]
            light = scene.light_of(chunk, distance)
            (light or self._no_light).use(1)
            if index not in self._sprite_looks:
                self._sprite_looks[index] = materials.sprite_materials(level, index)
            for look in self._sprite_looks[index]:
                if not look.blend:
                    self._draw_quads(look, buffers, frame, reach)
                elif light:
                    blended.append((look, buffers, frame, reach))
        self._ctx.enable_only(moderngl.DEPTH_TEST | moderngl.BLEND)
        target.depth_mask = False
        for look, buffers, frame, reach in blended:
            self._ctx.blend_func = tuple(getattr(moderngl, name) for name in look.blend or ())
            self._draw_quads(look, buffers, frame, reach)
        target.depth_mask = True

    def _draw_quads(self, look: Material, buffers: Buffers, frame: int, reach: float) -> None:
        shader = self._use(look)
        shader.set(u_frame=frame, u_range=reach)
        buffers.array(shader).render(
            moderngl.TRIANGLE_STRIP, look.vertices, instances=buffers.count
        )


def _frame_uniforms(level: Level, camera: Camera, time: float) -> dict[str, object]:
    right, up, _ = map(tuple, camera.axes.tolist())
    brightness = flicker(time) if materials.flickers(level) else 1
    return materials.level_uniforms(level, camera.is_survey, brightness) | {
        "u_matrix": tuple(camera.matrix.ravel().tolist()),
        "u_eye": camera.position,
        "u_right": right,
        "u_up": up if camera.is_survey else (0, 1, 0),
        "u_time": time % 3600,
    }


def _sprite_range(height: float, camera: Camera, view: DrawList) -> float:
    smallest_at = 1e9 if camera.is_survey else height * camera.focal / materials.SMALLEST_SPRITE
    return min(smallest_at, view.sprite_reach)


def _scripted_batches(view: DrawList, state: State) -> list[tuple[Chunk, float, int, Buffers]]:
    """Each of a script's sprites is drawn with the piece in sight that is nearest to it."""
    sprites = state.things.movable[state.things.movable["visible"]]
    if not len(sprites) or not view.chunks:
        return []
    cols, rows = sprites["col"], sprites["row"]
    owners, gaps = np.full(len(sprites), -1), np.full(len(sprites), float(CHUNK))
    for number, (chunk, _) in enumerate(view.chunks):
        left, top, right, bottom = chunk.box
        gap = np.hypot(np.clip(cols, left, right) - cols, np.clip(rows, top, bottom) - rows)
        owners[gap < gaps] = number
        gaps = np.minimum(gaps, gap)
    batches = []
    for number in np.unique(owners[owners >= 0]).tolist():
        chunk, distance = view.chunks[number]
        instances = chunk.geometry.thing_instances(sprites[owners == number])
        batches += [
            (chunk, distance, tile, buffers) for tile, buffers in chunk.uploaded(instances).items()
        ]
    return batches
