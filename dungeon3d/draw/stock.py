"""The pieces of one level that are on the graphics card: built, improved a little at a time, and
dropped again."""

import time
from collections import OrderedDict
from collections.abc import Iterable
from typing import NamedTuple

import moderngl

from ..grid import Box
from ..grid.steps import Steps, finished
from ..level import Level
from ..stage.scenery import scenery_of
from ..world.state import State
from .piece import Piece

_SPARE_PIECES = 96  # kept although out of sight
_LIGHT, _LIGHT_SHARE = 2000, 0.25  # triangles, and what an unlit piece with fewer counts for


class Wish(NamedTuple):
    box: Box
    may_be_bare: bool = True
    lit_for: State | None = None


class Stock:
    """Until a piece is ready, a bare one stands in, or the one from before the level was saved."""

    def __init__(self, ctx: moderngl.Context, level: Level, mode: str) -> None:
        self._ctx, self._level, self._mode = ctx, level, mode
        self._pieces: OrderedDict[Box, Piece] = OrderedDict()
        self._begun: dict[Box, Steps[None]] = {}

    def __contains__(self, box: Box) -> bool:
        return box in self._pieces

    def use(self, box: Box) -> Piece:
        """The best that there is at once."""
        if box not in self._pieces:
            scenery = finished(scenery_of(self._level, box, self._mode, is_bare=True))
            self._pieces[box] = Piece(self._ctx, scenery)
        self._pieces.move_to_end(box)
        return self._pieces[box]

    def inherit(self, pieces: Iterable[Piece]) -> None:
        """Keep those of an earlier save whose own cells have not changed."""
        for piece in pieces:
            if self._level.matches(piece.scenery.level, piece.box):
                self._pieces[piece.box] = piece

    def is_inherited(self, box: Box) -> bool:
        return box in self._pieces and self._pieces[box].scenery.level is not self._level

    def has_light(self, box: Box) -> bool:
        return box in self._pieces and self._pieces[box].light is not None

    def meets(self, wish: Wish) -> bool:
        if wish.box in self._begun or not self._is_built(wish):
            return False
        lighting = self._pieces[wish.box].scenery.lighting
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
        if len(self._pieces) <= in_use + _SPARE_PIECES:
            return
        spare = list(self._pieces.values())[: -in_use or None]
        weights = [
            1 if piece.light or piece.triangle_count > _LIGHT else _LIGHT_SHARE for piece in spare
        ]
        excess = sum(weights) - _SPARE_PIECES
        for piece, weight in zip(spare, weights, strict=True):
            if excess <= 0:
                break
            excess -= weight
            del self._pieces[piece.box]
            self._begun.pop(piece.box, None)

    def _is_built(self, wish: Wish) -> bool:
        if wish.box not in self or self.is_inherited(wish.box):
            return False
        return wish.may_be_bare or not self._pieces[wish.box].scenery.is_bare

    def _step(self, wish: Wish) -> None:
        if wish.box not in self._begun:
            self._begun[wish.box] = self._making(wish)
        try:
            next(self._begun[wish.box])
        except StopIteration:
            del self._begun[wish.box]

    def _making(self, wish: Wish) -> Steps[None]:
        if self._is_built(wish):
            piece = self._pieces[wish.box]
        else:
            scenery = yield from scenery_of(self._level, wish.box, self._mode, wish.may_be_bare)
            piece = Piece(self._ctx, scenery)
            self._pieces.setdefault(wish.box, piece)  # unlit, it is still better than none
            yield
        if wish.lit_for:
            yield from piece.relighting(wish.lit_for)
        self._pieces[wish.box] = piece
