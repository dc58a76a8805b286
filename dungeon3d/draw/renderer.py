"""The renderer: draws a level into a framebuffer, for the window and for `render` alike."""

import math
from collections.abc import Iterator
from functools import cached_property
from time import perf_counter

import moderngl
import numpy as np

from ..grid import Array
from ..grid.jobs import Job
from ..level import Level
from ..mesh.buffers import MaterialId
from ..scene import materials
from ..scene.materials import Material
from ..scene.shaders import Uniforms
from ..visibility.camera import Camera
from ..visibility.storeys import bounding_boxes, lies_behind, storeys_by_distance
from ..world.state import State
from .binder import MaterialBinder
from .buffers import MeshBuffers
from .occlusion_query import OcclusionQuery
from .sprites import SpriteRenderer
from .streaming import ChunkStreamer, DrawList

_CLIP_DISTANCE0 = 0x3000  # a capability of OpenGL for which moderngl has no name


class Renderer:
    """Draws sprites, opaque surfaces, the far map, the sky, and then shadows and halos.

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
        self._binder = MaterialBinder(ctx)
        self._level: Level | None = None
        self._streamers: dict[bool, list[ChunkStreamer]] = {}
        self.drawn_storeys: list[int] = []  # in the last frame, nearest first
        self._surface_materials: dict[MaterialId, Material] = {}
        self._sprites: SpriteRenderer  # made for each level, by `_streamers_of`

    def draw(
        self,
        target: moderngl.Framebuffer,
        state: State,
        camera: Camera,
        time: float,
        everything: bool = False,
    ) -> None:
        """Draw one frame of all storeys, given the state of the one that the eye is in.

        `everything` turns culling off, which must not change the picture.
        """
        ctx, streamers = self._ctx, self._streamers_of(state.level, camera.is_overhead)
        home = streamers[state.level.storey]
        level = home.level
        self._binder.begin_frame(home.defines, _frame_uniforms(level, camera, time))

        target.viewport = 0, 0, *camera.size
        target.use()
        red, green, blue = (channel / 255 for channel in level.settings.background)
        target.clear(red, green, blue, 1)
        self.drawn_storeys, blended, needs_sky = [], [], False
        for number in self._visible_storeys(target, state, camera, everything):
            streamer, own = streamers[number], state.storey_states[number]
            draw_list = streamer.draw_list(camera, own, everything, home)
            is_underlaid = self._draw_underlay(streamer, draw_list, camera)
            # Sprites come before surfaces, as they cost less to shade than what they hide.
            ctx.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
            blended += self._sprites.draw_opaque(streamer, draw_list, own, camera, time)
            self._draw_chunks(streamer, draw_list, own)
            if draw_list.far_map_distance < math.inf and not is_underlaid:
                self._draw_far_map(streamer, camera, 0.9 * draw_list.far_map_distance)
            needs_sky |= draw_list.horizon.sees_sky if draw_list.horizon else not is_underlaid
            self.drawn_storeys.append(number)
        if needs_sky:  # it comes last if it can, so that indoors it costs nothing
            self._draw_sky(level, camera)
        self._sprites.draw_blended(target, blended)
        ctx.gc()

    def preload(self, target: moderngl.Framebuffer, state: State, camera: Camera) -> Job[None]:
        """Build the chunks that the first frame would wait for, and warm up their materials.

        A driver compiles a shader when it is first drawn with, which would stall a later frame.
        """
        streamer = self._streamers_of(state.level, camera.is_overhead)[state.level.storey]
        for chunk in (yield from streamer.preload(camera, state)):
            yield
            self._binder.begin_frame(streamer.defines, _frame_uniforms(streamer.level, camera, 0))
            viewport, target.viewport = target.viewport, (0, 0, 1, 1)
            target.use()
            self._ctx.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
            whole = DrawList([(chunk, 0)], math.inf, math.inf, None)
            blended = self._sprites.draw_opaque(streamer, whole, state, camera, 0)
            self._draw_chunks(streamer, whole, state)
            self._draw_sky(streamer.level, camera)
            self._sprites.draw_blended(target, blended)
            target.viewport = viewport

    def prepare(self, state: State, camera: Camera, seconds: float) -> None:
        """Spend about so many seconds on building chunks that the next frames may need."""
        streamers = self._streamers_of(state.level, camera.is_overhead)
        deadline = perf_counter() + seconds
        for number in self.drawn_storeys or [state.level.storey]:
            streamers[number].prepare(camera, state.storey_states[number], seconds)
            if (seconds := deadline - perf_counter()) <= 0:
                break

    def _streamers_of(self, level: Level, is_overhead: bool) -> list[ChunkStreamer]:
        """Return a streamer for each storey. An overhead camera has its own, without roofs."""
        earlier, ground = self._streamers.get(is_overhead, []), level.all_storeys[0]
        if ground is not self._level:
            self._level, self._streamers, self.drawn_storeys = ground, {}, []
            self._surface_materials = {}
            self._sprites = SpriteRenderer(self._ctx, self._binder, ground)
        if is_overhead not in self._streamers:
            self._streamers[is_overhead] = streamers = [
                ChunkStreamer(self._ctx, storey, self._mode, self._shading, self._is_live)
                for storey in (ground.without_roofs() if is_overhead else ground).all_storeys
            ]
            for streamer, before in zip(streamers, earlier, strict=False):
                streamer.inherit(before)
        return self._streamers[is_overhead]

    def _visible_storeys(
        self, target: moderngl.Framebuffer, state: State, camera: Camera, everything: bool
    ) -> Iterator[int]:
        """Yield the storeys to draw, nearest first. Draw each before asking for the next.

        One is skipped if those before it hide its bounds.
        """
        if state.level.storeys == 1:
            yield 0
            return
        hidden: list[Array] = []
        lifted = [_highest_movable(each) for each in state.storey_states]
        for place, (number, bounds) in enumerate(storeys_by_distance(state.level, camera, lifted)):
            if everything or not place:
                yield number
            elif not any(lies_behind(camera, bounds, each) for each in hidden):
                boxes = bounding_boxes(state.level.all_storeys[number], camera, bounds)
                if self._occlusion.shows(target, camera, boxes):
                    yield number
                else:
                    hidden.append(boxes[0])

    @cached_property
    def _occlusion(self) -> OcclusionQuery:
        return OcclusionQuery(self._ctx)

    def _draw_underlay(self, streamer: ChunkStreamer, draw_list: DrawList, camera: Camera) -> bool:
        """From above, draw the sky and a flat far map under all else; return whether it did."""
        level = streamer.level
        if draw_list.far_map_distance == math.inf or level.has_heights or draw_list.horizon:
            return False
        self._ctx.enable_only(moderngl.CULL_FACE)
        self._draw_sky(level, camera)
        self._draw_far_map(streamer, camera, 0)
        return True

    def _draw_chunks(self, streamer: ChunkStreamer, draw_list: DrawList, state: State) -> None:
        for chunk, distance in draw_list.chunks:
            self._binder.bind_lightmap(streamer.lightmap_of(chunk, distance))
            for surfaces in chunk.surfaces(state):
                self._draw_surfaces(streamer.level, surfaces)

    def _draw_sky(self, level: Level, camera: Camera) -> None:
        material = materials.sky_material(level)
        if material and not camera.is_overhead and self._shading != "flat":
            self._ctx.depth_func = "<="  # it lies on the far plane, where the depth was cleared to
            self._binder.bind(material).quad.render(moderngl.TRIANGLE_STRIP, 4)
            self._ctx.depth_func = "<"

    def _draw_far_map(self, streamer: ChunkStreamer, camera: Camera, far_from: float) -> None:
        surfaces, texture = streamer.far_map
        texture.use(0)
        self._binder.bind_lightmap(None)
        cosine = camera.focal / math.hypot(camera.focal, *np.divide(camera.size, 2))  # at a corner
        depth = 0 if camera.is_overhead else far_from * cosine
        uniforms: Uniforms = {"u_far_from": far_from, "u_far_depth": depth}
        shader = self._binder.bind(Material("surface", ("FAR_MAP",), uniforms))
        self._ctx.enable_direct(_CLIP_DISTANCE0)
        surfaces.buffers.array(shader).render()
        self._ctx.disable_direct(_CLIP_DISTANCE0)

    def _draw_surfaces(self, level: Level, surfaces: MeshBuffers) -> None:
        for material_id, first, count in surfaces.draw_ranges:
            if material_id not in self._surface_materials:
                self._surface_materials[material_id] = materials.surface_material(
                    level, material_id, self._shading
                )
            shader = self._binder.bind(self._surface_materials[material_id])
            surfaces.buffers.array(shader).render(vertices=3 * count, first=3 * first)


def _frame_uniforms(level: Level, camera: Camera, time: float) -> Uniforms:
    """Return the uniforms that all shaders share in a frame."""
    right, up, _ = map(tuple, camera.axes.tolist())
    flickers = materials.flickers(level, time)
    # From above, the highest storey that is shown keeps its brightness.
    top = level.all_storeys[-1 if camera.top_storey is None else camera.top_storey]
    return materials.level_uniforms(top, camera.is_overhead, flickers) | {
        "u_matrix": tuple(camera.matrix.ravel().tolist()),
        "u_eye": camera.position,
        "u_right": right,
        "u_up": up if camera.is_overhead else (0, 1, 0),
        "u_time": time % 3600,
    }


def _highest_movable(state: State) -> float:
    """Return how far above its floor any movable thing reaches, as when it falls; 0 for none."""
    if not len(things := state.things.shown()):
        return 0
    heights = np.array([tile.sprite_height for tile in state.level.tiles])
    return float((things["lift"] + heights[things["tile"]]).max())
