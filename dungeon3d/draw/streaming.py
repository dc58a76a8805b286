"""What a frame draws of one level, and which of that it has to wait for."""

from functools import cached_property, partial
from typing import NamedTuple

import moderngl
import numpy as np

from ..grid import Array, Box
from ..level import CELL, Level
from ..light.shading import LAMP_RANGE
from ..light.traced.tracer import needs_solid_light
from ..scene.materials import level_defines
from ..visibility.camera import Camera
from ..visibility.culling import CHUNK, is_superchunk, sort_by_distance
from ..visibility.lod import LodSelector
from ..visibility.occlusion import NO_OCCLUDERS, OcclusionHorizon
from ..visibility.subchunks import ALL_SUBCHUNKS, visible_subchunks
from ..world.state import State
from .buffers import Surfaces
from .chunk import Chunk
from .chunk_cache import ChunkCache, Wish
from .far_map import far_map

_AT_HAND = 3.0  # world units; a frame waits for a piece that is nearer
_NEAR = 24.0  # and for a stand-in that is
_MOST_TRIANGLES = 1_500_000  # in a frame; the far map stands in for what lies beyond them


class DrawList(NamedTuple):
    chunks: list[tuple[Chunk, float]]  # with their distances, nearest first
    reach: float  # from this distance on, the far map has to stand in
    sprite_reach: float
    sees_sky: bool
    is_from_within: bool


class ChunkStreamer:
    """A live one, for a window, leaves what is costly to `prepare`. Others stand in meanwhile."""

    def __init__(
        self,
        ctx: moderngl.Context,
        level: Level,
        mode: str,
        shading: str = "lit",
        is_live: bool = False,
    ) -> None:
        self._ctx, self.level, self._shading = ctx, level, shading
        self._chooser, self.defines = LodSelector(level), level_defines(level, shading)
        self._stock, self._is_costly = ChunkCache(ctx, level, mode), needs_solid_light(level)
        self._is_patient = is_live and self._is_costly
        self._shown: list[Chunk] = []
        self._wishes: list[Wish] = []
        self._prepared_at: list[float] = []
        self._has_built = False

    def take_over(self, earlier: "ChunkStreamer") -> None:
        """From the level as it was before a save, so that its looks last until they are renewed."""
        if self._is_patient and self.defines == earlier.defines:
            self._stock.inherit(earlier._shown)

    def view(self, camera: Camera, state: State, everything: bool = False) -> DrawList:
        self._has_built, self._wishes = False, []
        if everything:
            boxes, reach, horizon, sprite_reach = self._chooser.everything(camera)
        else:
            occluders = partial(self._occluders, camera, state)
            boxes, reach, horizon, sprite_reach = self._chooser.seen(
                camera, occluders, state.doors.moving
            )
        chunks, triangles = list[tuple[Chunk, float]](), 0
        for distance, box in boxes:
            # These are weighed unbuilt: building a block that is too heavy could take gigabytes.
            is_queued = self._must_queue(box, distance)
            is_unbuilt = is_queued or (is_superchunk(box) and box not in self._stock)
            chunk = None if is_unbuilt else self._chunk(box, distance, state)
            has_sprites = distance < sprite_reach
            weight = chunk.triangle_count if chunk else self._chooser.weight(box, has_sprites)
            if chunks and triangles + weight > _MOST_TRIANGLES and not everything:
                reach = distance
                break
            if is_queued:
                self._wishes.insert(0, Wish(box))
                reach = distance
                break
            chunks.append((chunk := chunk or self._chunk(box, distance, state), distance))
            triangles += chunk.triangle_count
        self._shown = [chunk for chunk, _ in chunks]
        self._stock.drop(len(chunks))
        self._choose_plots([chunk for chunk in self._shown if chunk.has_subchunks], horizon)
        return DrawList(chunks, reach, sprite_reach, not horizon or horizon.sees_sky, bool(horizon))

    def light_of(self, chunk: Chunk, distance: float) -> moderngl.Texture | None:
        """None where no lamps show."""
        return chunk.light if self._is_in_range(distance) else None

    def prepare(self, camera: Camera, state: State, seconds: float) -> None:
        """Work on what the last view lacked, and then on the pieces that may be seen soon."""
        if self._has_built:  # this frame has had its share
            return
        wishes = sorted(self._wishes, key=lambda wish: self._stock.is_inherited(wish.box))
        own = [at // CHUNK for at in self.level.to_grid(camera.position[0], camera.position[2])]
        if not camera.is_survey and own != self._prepared_at:
            around = [self._wish(box, 0, state) for box in self._chooser.around(camera)]
            if all(map(self._stock.meets, around)):
                self._prepared_at = own
            wishes += around
        self._stock.improve(wishes, seconds)

    @cached_property
    def far_map(self) -> tuple[Surfaces, moderngl.Texture]:
        return far_map(self._ctx, self.level, self._shading == "flat")

    def _is_in_range(self, distance: float) -> bool:
        return bool(self.level.with_roofs) or distance < LAMP_RANGE

    def _wish(self, box: Box, distance: float, state: State) -> Wish:
        if is_superchunk(box) or not self._is_in_range(distance):
            return Wish(box, may_be_bare=self._is_costly or is_superchunk(box))
        return Wish(box, False, state if self._shading == "lit" else None)

    def _must_queue(self, box: Box, distance: float) -> bool:
        """No frame waits for a far stand-in. The far map is there meanwhile."""
        return self._is_patient and distance > _NEAR and box not in self._stock

    def _chunk(self, box: Box, distance: float, state: State) -> Chunk:
        stock, wish = self._stock, self._wish(box, distance, state)
        if self._is_patient and (distance > _AT_HAND or stock.has_light(box)):
            self._has_built |= box not in stock
            self._wishes.append(wish)
        else:
            stock.finish(wish)
        return stock.use(box)

    def _choose_plots(self, chunks: list[Chunk], horizon: OcclusionHorizon | None) -> None:
        seen = [ALL_SUBCHUNKS] * len(chunks)
        if horizon and chunks:
            seen = visible_subchunks(
                horizon, [chunk.box for chunk in chunks], self._chooser.widest / 2 / CELL
            )
        for chunk, subchunks in zip(chunks, seen, strict=True):
            chunk.subchunks = subchunks

    def _occluders(self, camera: Camera, state: State, box: Box) -> Array:
        if box in self._stock:
            return self._stock.use(box).occluders(state)
        # A plain piece hides little, and may then never have to be built by itself.
        has_ways_out = self.level.has_outside and not self.level.is_flat
        if self._chooser.is_plain(box, with_sprites=False) and not has_ways_out:
            return NO_OCCLUDERS
        (distance,) = sort_by_distance(self.level, camera, np.array([box[:2]]) // CHUNK).distances
        if self._must_queue(box, distance):
            return NO_OCCLUDERS
        return self._chunk(box, distance, state).occluders(state)
