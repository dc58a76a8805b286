"""Chunk streaming: which chunks a frame draws, which it waits for, and which are built later."""

from functools import cached_property, partial
from typing import NamedTuple

import moderngl
import numpy as np

from ..grid import Array, Box
from ..grid.jobs import Job, run_to_end
from ..level import SQUARE, Level
from ..light.models import light_model
from ..light.shading import LAMP_RANGE
from ..scene.materials import level_defines
from ..visibility.camera import Camera
from ..visibility.culling import chunk_side, is_superchunk, sort_by_distance
from ..visibility.lod import LodSelector
from ..visibility.occlusion import NO_OCCLUDERS, OcclusionHorizon
from ..visibility.subchunks import ALL_SUBCHUNKS, visible_subchunks
from ..world.state import State
from .buffers import MeshBuffers
from .chunk import Chunk
from .chunk_cache import ChunkCache, ChunkStage, Request
from .far_map import build_far_map

_WAIT_FOR_LIGHT = 3.0  # world units within which a frame waits for a chunk to be lit
_WAIT_FOR_BARE = 24.0  # world units within which it waits for a bare chunk
_MOST_TRIANGLES = 1_500_000  # in a frame; the far map replaces what lies beyond them


class DrawList(NamedTuple):
    """What one frame draws. Distances are in world units from the camera."""

    chunks: list[tuple[Chunk, float]]  # with their distances, nearest first
    far_map_distance: float  # the distance from which the far map is drawn in place of chunks
    sprite_range: float  # the distance past which sprites are left out
    horizon: OcclusionHorizon | None  # None unless the level is seen from within


class ChunkStreamer:
    """Turns a camera into a draw list for one storey, building chunks as they are needed.

    With `is_live`, for a window, slow work is left to `prepare` and the best chunks at hand are
    drawn meanwhile. Without it, every chunk in a draw list is complete.
    """

    def __init__(
        self,
        ctx: moderngl.Context,
        level: Level,
        mode: str,
        shading: str = "lit",
        is_live: bool = False,
    ) -> None:
        self._ctx, self.level, self._shading = ctx, level, shading
        self._lod, self.defines = LodSelector(level), level_defines(level, shading)
        self._cache, is_slow = ChunkCache(ctx, level, mode), light_model(level).is_slow
        self._defers = is_live and is_slow
        self._far_stage = ChunkStage.BARE if is_slow else ChunkStage.UNLIT
        self._near_stage = ChunkStage.LIT if shading == "lit" else ChunkStage.UNLIT
        self._drawn: list[Chunk] = []
        self._requests: list[Request] = []  # for the chunks that the last draw list lacked
        self._prefetched_at: list[float] = []  # the chunk whose neighbours are all ready
        self._built_this_frame = False

    def inherit(self, earlier: "ChunkStreamer") -> None:
        """Keep drawing the chunks from before a save until their replacements are ready."""
        if self._defers and self.defines == earlier.defines:
            self._cache.inherit(earlier._drawn)

    def preload(self, camera: Camera, state: State) -> Job[list[Chunk]]:
        """Complete and return the chunks at the camera's feet; none if they are quick to build."""
        boxes = self._lod.chunks_around(camera, _WAIT_FOR_LIGHT) if self._defers else []
        for box in boxes:
            yield from self._cache.serve(self._request(box, 0), state)
        return list(map(self._cache.get, boxes))

    def draw_list(
        self,
        camera: Camera,
        state: State,
        everything: bool = False,
        home: "ChunkStreamer | None" = None,
    ) -> DrawList:
        """Return the chunks that a camera sees. `everything` turns all culling off.

        `home` streams the storey that the eye is in, whose walls hide things; by default this one.
        """
        self._built_this_frame, self._requests = False, []
        if everything:
            selection = self._lod.select_all(camera)
        else:
            home = home or self
            occluders = partial(home._occluders, camera, state.storey_states[home.level.storey])
            selection = self._lod.select(camera, occluders, state.doors.moving, home._lod)
        boxes, far_map_distance, horizon, sprite_range = selection
        chunks, triangles = list[tuple[Chunk, float]](), 0
        for distance, box in boxes:
            # Estimate these before building: a superchunk over the budget could take gigabytes.
            is_queued = self._must_queue(box, distance)
            is_unbuilt = is_queued or (is_superchunk(self.level, box) and box not in self._cache)
            chunk = None if is_unbuilt else self._chunk(box, distance, state)
            has_sprites = distance < sprite_range
            cost = chunk.triangle_count if chunk else self._lod.triangle_estimate(box, has_sprites)
            if chunks and triangles + cost > _MOST_TRIANGLES and not everything:
                far_map_distance = distance
                break
            if is_queued:
                self._requests.insert(0, Request(box, ChunkStage.BARE))
                far_map_distance = distance
                break
            chunks.append((chunk := chunk or self._chunk(box, distance, state), distance))
            triangles += chunk.triangle_count
        self._drawn = [chunk for chunk, _ in chunks]
        self._cache.evict(len(chunks))
        self._cull_subchunks([chunk for chunk in self._drawn if chunk.has_subchunks], horizon)
        return DrawList(chunks, far_map_distance, sprite_range, horizon)

    def lightmap_of(self, chunk: Chunk, distance: float) -> moderngl.Texture | None:
        """Return a chunk's lightmap; None if it has none, or is too far for lamps to show."""
        return chunk.light if self._lamps_show_at(distance) else None

    def prepare(self, camera: Camera, state: State, seconds: float) -> None:
        """Spend about so long on what the last draw list lacked, and then on nearby chunks."""
        if self._built_this_frame:
            return
        cache = self._cache
        requests = sorted(
            self._requests, key=lambda each: cache.stage_of(each.box, state) == ChunkStage.STALE
        )
        own = [
            at // chunk_side(self.level)
            for at in self.level.to_grid(camera.position[0], camera.position[2])
        ]
        if not camera.is_overhead and own != self._prefetched_at:
            around = [self._request(box, 0) for box in self._lod.chunks_around(camera)]
            if all(cache.is_done(request, state) for request in around):
                self._prefetched_at = own
            requests += around
        cache.work_on(requests, state, seconds)

    @cached_property
    def far_map(self) -> tuple[MeshBuffers, moderngl.Texture]:
        """The impostor for the whole level: its mesh and its texture."""
        return build_far_map(self._ctx, self.level, self._shading == "flat")

    def _lamps_show_at(self, distance: float) -> bool:
        return bool(self.level.roofed_original) or distance < LAMP_RANGE

    def _request(self, box: Box, distance: float) -> Request:
        """Return the stage that a chunk needs in order to look right at this distance."""
        if is_superchunk(self.level, box):
            return Request(box, ChunkStage.BARE)
        return Request(box, self._near_stage if self._lamps_show_at(distance) else self._far_stage)

    def _must_queue(self, box: Box, distance: float) -> bool:
        """Return whether a missing chunk is far enough for the far map to cover it meanwhile."""
        return self._defers and distance > _WAIT_FOR_BARE and box not in self._cache

    def _chunk(self, box: Box, distance: float, state: State) -> Chunk:
        """Return a chunk to draw: a complete one, or else the best at hand, with a request."""
        cache, request = self._cache, self._request(box, distance)
        if self._defers and (distance > _WAIT_FOR_LIGHT or cache.has_light(box)):
            self._built_this_frame |= box not in cache
            self._requests.append(request)
        else:
            run_to_end(cache.serve(request, state))
        return cache.get(box)

    def _cull_subchunks(self, chunks: list[Chunk], horizon: OcclusionHorizon | None) -> None:
        masks = [ALL_SUBCHUNKS] * len(chunks)
        if horizon and chunks:
            overhang = self._lod.widest_sprite / 2 / SQUARE
            masks = visible_subchunks(
                self.level, horizon, [chunk.box for chunk in chunks], overhang
            )
        for chunk, mask in zip(chunks, masks, strict=True):
            chunk.subchunks = mask

    def _occluders(self, camera: Camera, state: State, box: Box) -> Array:
        """Return a chunk's occluders, or none if they are not worth building it for."""
        if box in self._cache:
            return self._cache.get(box).occluders(state)
        # A sparse chunk hides little, and may end up being drawn as part of a superchunk.
        if self._lod.is_sparse(box, with_sprites=False) and not self.level.has_skyline:
            return NO_OCCLUDERS
        (distance,) = sort_by_distance(
            self.level, camera, np.array([box[:2]]) // chunk_side(self.level)
        ).distances
        if self._must_queue(box, distance):
            return NO_OCCLUDERS
        return self._chunk(box, distance, state).occluders(state)
