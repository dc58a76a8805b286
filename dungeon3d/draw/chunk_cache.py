"""The chunks of one level that are on the GPU: built in time slices, and evicted when unused."""

import time
from collections import OrderedDict
from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

import moderngl

from ..grid import Box
from ..grid.jobs import Job, run_to_end
from ..level import Level
from ..scene.geometry import build_geometry
from ..world.state import State
from .chunk import Chunk

_SPARE_CHUNKS = 96  # the budget for chunks that are out of sight
_SMALL_TRIANGLES, _SMALL_COST = 2000, 0.25  # an unlit chunk with fewer counts for this much
_SMALL_EDIT = 0.1  # the fraction of its cells that may change for a chunk to keep its old decor


class ChunkStage(IntEnum):
    """How far a chunk has got. Each stage but MISSING can be drawn."""

    MISSING = 0
    STALE = 1  # kept from before the level was saved, until it is rebuilt
    BARE = 2  # walls and floors only: quick to build, with no decor or light of its own
    UNLIT = 3  # all geometry, but no light yet
    DIRTY = 4  # lit, but a gate or a lamp has changed since
    LIT = 5


class Request(NamedTuple):
    """The stage that a chunk should be brought to."""

    box: Box
    target: ChunkStage  # BARE, UNLIT or LIT


class ChunkCache:
    """A least-recently-used cache of chunks, with one unfinished job for each at most."""

    def __init__(self, ctx: moderngl.Context, level: Level, mode: str) -> None:
        self._ctx, self._level, self._mode = ctx, level, mode
        self._chunks: OrderedDict[Box, Chunk] = OrderedDict()
        self._jobs: dict[Box, Job[None]] = {}

    def __contains__(self, box: Box) -> bool:
        return box in self._chunks

    def stage_of(self, box: Box, state: State) -> ChunkStage:
        """Return the stage of the chunk that `get` would return now."""
        if not (chunk := self._chunks.get(box)):
            return ChunkStage.MISSING
        if chunk.geometry.level is not self._level:
            return ChunkStage.STALE
        if chunk.geometry.is_bare:
            return ChunkStage.BARE
        if not chunk.light:
            return ChunkStage.UNLIT
        return ChunkStage.LIT if chunk.geometry.lighting.is_current(state) else ChunkStage.DIRTY

    def get(self, box: Box) -> Chunk:
        """Return a chunk at whatever stage it is, building a bare one if it is missing."""
        if box not in self._chunks:
            self._chunks[box] = self._bare(box)
        self._chunks.move_to_end(box)
        return self._chunks[box]

    def inherit(self, chunks: Iterable[Chunk]) -> None:
        """Keep chunks from before a save until they are rebuilt.

        One whose cells are unchanged stays as it is. One with a small edit gets its new walls at
        once, under its old decor and light.
        """
        for chunk in chunks:
            cells = chunk.box.grown(1).clipped(self._level.box)  # a wall shows in the next chunk
            if not (edited := self._level.changed_fraction(chunk.geometry.level, cells)):
                self._chunks[chunk.box] = chunk
            elif edited < _SMALL_EDIT and chunk.light:
                self._chunks[chunk.box] = self._bare(chunk.box, chunk)

    def has_light(self, box: Box) -> bool:
        """Return whether a chunk has a lightmap to show, even an outdated one."""
        return box in self._chunks and self._chunks[box].light is not None

    def is_done(self, request: Request, state: State) -> bool:
        """Return whether a chunk has reached the requested stage, and has no job under way."""
        return request.box not in self._jobs and self.stage_of(request.box, state) >= request.target

    def work_on(self, requests: Iterable[Request], state: State, seconds: float) -> None:
        """Serve requests in order, and then any unfinished jobs, for about so many seconds."""
        deadline = time.perf_counter() + seconds
        unfinished = [Request(box, ChunkStage.BARE) for box in self._jobs]
        for request in [*requests, *unfinished]:
            for _ in self.serve(request, state):
                if time.perf_counter() > deadline:
                    return

    def serve(self, request: Request, state: State) -> Job[None]:
        """Bring a chunk to the requested stage. If this is left unfinished, nothing is lost."""
        while not self.is_done(request, state):
            self._advance(request, state)
            yield

    def evict(self, in_use: int) -> None:
        """Free the least recently used chunks until the cache fits its budget.

        The `in_use` most recently used are kept, and do not count towards it.
        """
        if len(self._chunks) <= in_use + _SPARE_CHUNKS:
            return
        spare = list(self._chunks.values())[: -in_use or None]
        costs = [
            1 if chunk.light or chunk.triangle_count > _SMALL_TRIANGLES else _SMALL_COST
            for chunk in spare
        ]
        excess = sum(costs) - _SPARE_CHUNKS
        for chunk, cost in zip(spare, costs, strict=True):
            if excess <= 0:
                break
            excess -= cost
            del self._chunks[chunk.box]
            self._jobs.pop(chunk.box, None)

    def _bare(self, box: Box, earlier: Chunk | None = None) -> Chunk:
        lender = earlier.geometry if earlier else None
        geometry = run_to_end(build_geometry(self._level, box, self._mode, True, lender))
        return Chunk(self._ctx, geometry, earlier)

    def _advance(self, request: Request, state: State) -> None:
        """Run one slice of a chunk's job, starting one for this request if there is none."""
        if request.box not in self._jobs:
            self._jobs[request.box] = self._build(request, state)
        try:
            next(self._jobs[request.box])
        except StopIteration:
            del self._jobs[request.box]

    def _build(self, request: Request, state: State) -> Job[None]:
        """Build and light a chunk. It replaces a stale or bare one only when it is complete."""
        box, target = request
        if self.stage_of(box, state) >= min(target, ChunkStage.UNLIT):
            chunk = self._chunks[box]
        else:
            is_bare = target == ChunkStage.BARE
            geometry = yield from build_geometry(self._level, box, self._mode, is_bare)
            chunk = Chunk(self._ctx, geometry)
            self._chunks.setdefault(box, chunk)  # unlit, it is still better than none
            yield
        if target == ChunkStage.LIT:
            yield from chunk.update_light(state)
        self._chunks[box] = chunk
