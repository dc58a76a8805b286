"""What a frame draws of one level, and which of that it has to wait for."""

from functools import cached_property, partial
from typing import NamedTuple

import moderngl
import numpy as np

from ..grid import Array, Box
from ..level import CELL, Level
from ..light.model import LAMP_RANGE
from ..light.solid import needs_solid_light
from ..sight.camera import Camera
from ..sight.detail import Chooser
from ..sight.horizon import NO_OCCLUDERS, Horizon
from ..sight.plots import ALL_PLOTS, plots_seen
from ..sight.visibility import PIECE, by_distance, is_block
from ..stage.looks import level_switches
from ..world.state import State
from .buffers import Surfaces
from .far_map import far_map
from .piece import Piece
from .stock import Stock, Wish

_AT_HAND = 3.0  # world units; a frame waits for a piece that is nearer
_NEAR = 24.0  # and for a stand-in that is
_MOST_TRIANGLES = 1_500_000  # in a frame; the far map stands in for what lies beyond them


class View(NamedTuple):
    pieces: list[tuple[Piece, float]]  # with their distances, nearest first
    reach: float  # from this distance on, the far map has to stand in
    sprite_reach: float
    sees_sky: bool
    is_from_within: bool


class Scene:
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
        self._chooser, self.switches = Chooser(level), level_switches(level, shading)
        self._stock, self._is_costly = Stock(ctx, level, mode), needs_solid_light(level)
        self._is_patient = is_live and self._is_costly
        self._shown: list[Piece] = []
        self._wishes: list[Wish] = []
        self._prepared_at: list[float] = []
        self._has_built = False

    def take_over(self, earlier: "Scene") -> None:
        """From the level as it was before a save, so that its looks last until they are renewed."""
        if self._is_patient and self.switches == earlier.switches:
            self._stock.inherit(earlier._shown)

    def view(self, camera: Camera, state: State, everything: bool = False) -> View:
        self._has_built, self._wishes = False, []
        if everything:
            boxes, reach, horizon, sprite_reach = self._chooser.everything(camera)
        else:
            occluders = partial(self._occluders, camera, state)
            boxes, reach, horizon, sprite_reach = self._chooser.seen(
                camera, occluders, state.doors.moving
            )
        pieces, triangles = list[tuple[Piece, float]](), 0
        for distance, box in boxes:
            # These are weighed unbuilt: building a block that is too heavy could take gigabytes.
            is_queued = self._must_queue(box, distance)
            is_unbuilt = is_queued or (is_block(box) and box not in self._stock)
            piece = None if is_unbuilt else self._piece(box, distance, state)
            has_sprites = distance < sprite_reach
            weight = piece.triangle_count if piece else self._chooser.weight(box, has_sprites)
            if pieces and triangles + weight > _MOST_TRIANGLES and not everything:
                reach = distance
                break
            if is_queued:
                self._wishes.insert(0, Wish(box))
                reach = distance
                break
            pieces.append((piece := piece or self._piece(box, distance, state), distance))
            triangles += piece.triangle_count
        self._shown = [piece for piece, _ in pieces]
        self._stock.drop(len(pieces))
        self._choose_plots([piece for piece in self._shown if piece.has_plots], horizon)
        return View(pieces, reach, sprite_reach, not horizon or horizon.sees_sky, bool(horizon))

    def light_of(self, piece: Piece, distance: float) -> moderngl.Texture | None:
        """None where no lamps show."""
        return piece.light if self._is_in_range(distance) else None

    def prepare(self, camera: Camera, state: State, seconds: float) -> None:
        """Work on what the last view lacked, and then on the pieces that may be seen soon."""
        if self._has_built:  # this frame has had its share
            return
        wishes = sorted(self._wishes, key=lambda wish: self._stock.is_inherited(wish.box))
        own = [at // PIECE for at in self.level.to_grid(camera.position[0], camera.position[2])]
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
        if is_block(box) or not self._is_in_range(distance):
            return Wish(box, may_be_bare=self._is_costly or is_block(box))
        return Wish(box, False, state if self._shading == "lit" else None)

    def _must_queue(self, box: Box, distance: float) -> bool:
        """No frame waits for a far stand-in. The far map is there meanwhile."""
        return self._is_patient and distance > _NEAR and box not in self._stock

    def _piece(self, box: Box, distance: float, state: State) -> Piece:
        stock, wish = self._stock, self._wish(box, distance, state)
        if self._is_patient and (distance > _AT_HAND or stock.has_light(box)):
            self._has_built |= box not in stock
            self._wishes.append(wish)
        else:
            stock.finish(wish)
        return stock.use(box)

    def _choose_plots(self, pieces: list[Piece], horizon: Horizon | None) -> None:
        seen = [ALL_PLOTS] * len(pieces)
        if horizon and pieces:
            seen = plots_seen(
                horizon, [piece.box for piece in pieces], self._chooser.widest / 2 / CELL
            )
        for piece, plots in zip(pieces, seen, strict=True):
            piece.plots = plots

    def _occluders(self, camera: Camera, state: State, box: Box) -> Array:
        if box in self._stock:
            return self._stock.use(box).occluders(state)
        # A plain piece hides little, and may then never have to be built by itself.
        has_ways_out = self.level.has_outside and not self.level.is_flat
        if self._chooser.is_plain(box, with_sprites=False) and not has_ways_out:
            return NO_OCCLUDERS
        (distance,) = by_distance(self.level, camera, np.array([box[:2]]) // PIECE).distances
        if self._must_queue(box, distance):
            return NO_OCCLUDERS
        return self._piece(box, distance, state).occluders(state)
