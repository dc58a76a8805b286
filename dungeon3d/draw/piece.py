"""One box of a level on the graphics card: its surfaces, gates, sprites and light."""

import moderngl
import numpy as np

from ..grid import Array, lookup
from ..grid.steps import Steps
from ..level import CELL
from ..mesh.buffers import Mesh
from ..sight.horizon import gate_occluders
from ..sight.plots import ALL_PLOTS, plots_under
from ..sight.visibility import is_block
from ..stage.scenery import Columns, Scenery
from ..world.state import State
from .buffers import Buffers, Surfaces
from .gpu import upload

_MANY_TRIANGLES = 3000  # with fewer, drawing them all is quicker than choosing
_SPRITE = 4  # triangles that take as long as one


class Piece:
    """Gates and sprites are built when they are first needed, and again only if they change."""

    def __init__(self, ctx: moderngl.Context, scenery: Scenery) -> None:
        self._ctx, self.box, self.scenery = ctx, scenery.box, scenery
        meshes = *scenery.still, scenery.shut_gates
        self.triangle_count = sum(lit.mesh.triangle_count for lit in meshes)
        sprites = lookup(scenery.level.is_billboard, scenery.level.grid[self.box.slices])
        weight = self.triangle_count + _SPRITE * int(np.count_nonzero(sprites))
        self.has_plots = not is_block(self.box) and weight > _MANY_TRIANGLES
        self.plots = ALL_PLOTS  # those to draw
        self._still = [
            Surfaces(ctx, lit, plots=self._triangle_plots(lit.mesh)) for lit in scenery.still
        ]
        self.scenery.still.clear()  # the card has them now
        self._version: tuple[State, int] | None = None
        self._shown = b""
        self._gates: Surfaces | None = None
        self._occluders: Array | None = None
        self._sprites: dict[int, Buffers] | None = None
        self.light: moderngl.Texture | None = None

    def surfaces(self, state: State) -> list[Surfaces]:
        self._follow(state)
        scenery = self.scenery
        if self._gates is None and len(scenery.gate_of_vertex):
            self._gates = Surfaces(self._ctx, scenery.shut_gates, scenery.gate_shifts(state))
        for surfaces in self._still:
            surfaces.show(self.plots)
        return [self._gates, *self._still] if self._gates else self._still

    def sprites(self, state: State) -> dict[int, Buffers]:
        """The painted and the scattered sprites that show, by look."""
        self._follow(state)
        if self._sprites is None:
            self._sprites = {
                look: Buffers(
                    self._ctx, columns, plots=self._sprite_plots(look, columns["in_foot"])
                )
                for look, columns in self.scenery.sprites(state).items()
            }
        for buffers in self._sprites.values():
            buffers.show(self.plots)
        return {look: buffers for look, buffers in self._sprites.items() if buffers.count}

    def occluders(self, state: State) -> Array:
        """Its walls, and the gates that are shut."""
        self._follow(state)
        if self._occluders is None:
            gates = self.scenery.gates
            shut = gate_occluders(gates.take(state.doors.openness[gates.rows, gates.cols] == 0))
            self._occluders = np.vstack([self.scenery.occluders, *shut.swapaxes(0, 1)])
        return self._occluders

    def uploaded(self, sprites: dict[int, Columns]) -> dict[int, Buffers]:
        return {tile: Buffers(self._ctx, columns) for tile, columns in sprites.items()}

    def relighting(self, state: State) -> Steps[None]:
        """Brings `light` up to date."""
        if (texels := (yield from self.scenery.lighting.catching_up(state))) is None:
            return
        if self.light:
            self.light.write(texels)
        else:
            self.light = upload(self._ctx, texels)

    def _triangle_plots(self, mesh: Mesh) -> Array | None:
        if not self.has_plots:
            return None
        corners = mesh.positions[:, ::2].take(mesh.indices.T, axis=0)
        return plots_under(self.scenery.level, self.box, corners.min(axis=0), corners.max(axis=0))

    def _sprite_plots(self, look: int, feet: Array) -> Array | None:
        if not self.has_plots:
            return None
        level = self.scenery.level
        # Its shadow and its halo may fill its cell.
        radius = max(level.settings.looks[look].sprite_width, CELL) / 2
        return plots_under(level, self.box, feet[:, ::2] - radius, feet[:, ::2] + radius)

    def _follow(self, state: State) -> None:
        if self._version == (state, state.revision):
            return
        self._version = state, state.revision
        grids = state.doors.openness[self.box.slices], state.taken[self.box.slices], state.scripted
        if (shown := b"".join(grid.tobytes() for grid in grids)) != self._shown:
            self._shown, self._gates, self._sprites, self._occluders = shown, None, None, None
