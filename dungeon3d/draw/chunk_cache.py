"""The pieces of one level that are on the graphics card: built, improved a little at a time, and
dropped again."""

import time
from collections import OrderedDict
from collections.abc import Iterable
from typing import NamedTuple

import moderngl

from ..grid import Box
from ..grid.jobs import Job, run_to_end
from ..level import Level
from ..scene.geometry import build_geometry
from ..world.state import State
from .chunk import Chunk

_SPARE_CHUNKS = 96  # kept although out of sight
_LIGHT, _LIGHT_SHARE = 2000, 0.25  # triangles, and what an unlit piece with fewer counts for


class Wish(NamedTuple):
    box: Box
    may_be_bare: bool = True
    lit_for: State | None = None


class ChunkCache:
    """Until a piece is ready, a bare one stands in, or the one from before the level was saved."""

    def __init__(self, ctx: moderngl.Context, level: Level, mode: str) -> None:
        self._ctx, self._level, self._mode = ctx, level, mode
        self._chunks: OrderedDict[Box, Chunk] = OrderedDict()
        self._begun: dict[Box, Job[None]] = {}

    def __contains__(self, box: Box) -> bool:
        return box in self._chunks

    def use(self, box: Box) -> Chunk:
        """The best that there is at once."""
        if box not in self._chunks:
            geometry = run_to_end(build_geometry(self._level, box, self._mode, is_bare=True))
            self._chunks[box] = Chunk(self._ctx, geometry)
        self._chunks.move_to_end(box)
        return self._chunks[box]

    def inherit(self, chunks: Iterable[Chunk]) -> None:
        """Keep those of an earlier save whose own cells have not changed."""
        for chunk in chunks:
            if self._level.matches(chunk.geometry.level, chunk.box):
                self._chunks[chunk.box] = chunk

    def is_inherited(self, box: Box) -> bool:
        return box in self._chunks and self._chunks[box].geometry.level is not self._level

    def has_light(self, box: Box) -> bool:
        return box in self._chunks and self._chunks[box].light is not None

    def meets(self, wish: Wish) -> bool:
        if wish.box in self._begun or not self._is_built(wish):
            return False
        lighting = self._chunks[wish.box].geometry.lighting
        return not (wish.lit_for and lighting.is_behind(wish.lit_for))

    def finish(self, wish: Wish) -> None:
        while not self.meets(wish):
            self._step(wish)

    def improve(self, wishes: Iterable[Wish], seconds: float) -> None:
        """Work on these in turn, and then on what is half done, for about so long."""
        deadline = time.perf_counter() + seconds
        for wish in [*wishes, *map(Wish, self._begun)]:
            while not self.meets(wish):
                self._step(wish)
                if time.perf_counter() > deadline:
                    return

    def drop(self, in_use: int) -> None:
        """Those that were used longest ago. A light one, such as a plain block, counts less."""
        if len(self._chunks) <= in_use + _SPARE_CHUNKS:
            return
        spare = list(self._chunks.values())[: -in_use or None]
        weights = [
            1 if chunk.light or chunk.triangle_count > _LIGHT else _LIGHT_SHARE for chunk in spare
        ]
        excess = sum(weights) - _SPARE_CHUNKS
        for chunk, weight in zip(spare, weights, strict=True):
            if excess <= 0:
                break
            excess -= weight
            del self._chunks[chunk.box]
            self._begun.pop(chunk.box, None)

    def _is_built(self, wish: Wish) -> bool:
        if wish.box not in self or self.is_inherited(wish.box):
            return False
        return wish.may_be_bare or not self._chunks[wish.box].geometry.is_bare

    def _step(self, wish: Wish) -> None:
        if wish.box not in self._begun:
            self._begun[wish.box] = self._making(wish)
        try:
            next(self._begun[wish.box])
        except StopIteration:
            del self._begun[wish.box]

    def _making(self, wish: Wish) -> Job[None]:
        if self._is_built(wish):
            chunk = self._chunks[wish.box]
        else:
            geometry = yield from build_geometry(
                self._level, wish.box, self._mode, wish.may_be_bare
            )
            chunk = Chunk(self._ctx, geometry)
            self._chunks.setdefault(wish.box, chunk)  # unlit, it is still better than none
            yield
        if wish.lit_for:
            yield from chunk.relighting(wish.lit_for)
        self._chunks[wish.box] = chunk
