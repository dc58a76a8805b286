"""One box of a level on the graphics card: its surfaces, gates, sprites and light."""

import moderngl
import numpy as np

from ..grid import Array, lookup
from ..grid.jobs import Job
from ..level import CELL
from ..mesh.buffers import Mesh
from ..scene.geometry import ChunkGeometry, Columns
from ..visibility.culling import is_superchunk
from ..visibility.occlusion import gate_occluders
from ..visibility.subchunks import ALL_SUBCHUNKS, subchunks_under
from ..world.state import State
from .buffers import Buffers, Surfaces
from .gpu import upload

_MANY_TRIANGLES = 3000  # with fewer, drawing them all is quicker than choosing
_SPRITE = 4  # triangles that take as long as one


class Chunk:
    """Gates and sprites are built when they are first needed, and again only if they change."""

    def __init__(self, ctx: moderngl.Context, geometry: ChunkGeometry) -> None:
        self._ctx, self.box, self.geometry = ctx, geometry.box, geometry
        meshes = *geometry.still, geometry.shut_gates
        self.triangle_count = sum(lit.mesh.triangle_count for lit in meshes)
        sprites = lookup(geometry.level.is_billboard, geometry.level.grid[self.box.slices])
        weight = self.triangle_count + _SPRITE * int(np.count_nonzero(sprites))
        self.has_subchunks = not is_superchunk(self.box) and weight > _MANY_TRIANGLES
        self.subchunks = ALL_SUBCHUNKS  # those to draw
        self._still = [
            Surfaces(ctx, lit, subchunks=self._triangle_plots(lit.mesh)) for lit in geometry.still
        ]
        self.geometry.still.clear()  # the card has them now
        self._version: tuple[State, int] | None = None
        self._shown = b""
        self._gates: Surfaces | None = None
        self._occluders: Array | None = None
        self._sprites: dict[int, Buffers] | None = None
        self.light: moderngl.Texture | None = None

    def surfaces(self, state: State) -> list[Surfaces]:
        self._follow(state)
        geometry = self.geometry
        if self._gates is None and len(geometry.gate_of_vertex):
            self._gates = Surfaces(self._ctx, geometry.shut_gates, geometry.gate_shifts(state))
        for surfaces in self._still:
            surfaces.show(self.subchunks)
        return [self._gates, *self._still] if self._gates else self._still

    def sprites(self, state: State) -> dict[int, Buffers]:
        """The painted and the scattered sprites that show, by look."""
        self._follow(state)
        if self._sprites is None:
            self._sprites = {
                look: Buffers(
                    self._ctx, columns, subchunks=self._sprite_plots(look, columns["in_foot"])
                )
                for look, columns in self.geometry.sprites(state).items()
            }
        for buffers in self._sprites.values():
            buffers.show(self.subchunks)
        return {look: buffers for look, buffers in self._sprites.items() if buffers.count}

    def occluders(self, state: State) -> Array:
        """Its walls, and the gates that are shut."""
        self._follow(state)
        if self._occluders is None:
            gates = self.geometry.gates
            shut = gate_occluders(gates.take(state.doors.openness[gates.rows, gates.cols] == 0))
            self._occluders = np.vstack([self.geometry.occluders, *shut.swapaxes(0, 1)])
        return self._occluders

    def uploaded(self, sprites: dict[int, Columns]) -> dict[int, Buffers]:
        return {tile: Buffers(self._ctx, columns) for tile, columns in sprites.items()}

    def relighting(self, state: State) -> Job[None]:
        """Brings `light` up to date."""
        if (texels := (yield from self.geometry.lighting.catching_up(state))) is None:
            return
        if self.light:
            self.light.write(texels)
        else:
            self.light = upload(self._ctx, texels)

    def _triangle_plots(self, mesh: Mesh) -> Array | None:
        if not self.has_subchunks:
            return None
        corners = mesh.positions[:, ::2].take(mesh.indices.T, axis=0)
        return subchunks_under(
            self.geometry.level, self.box, corners.min(axis=0), corners.max(axis=0)
        )

    def _sprite_plots(self, look: int, feet: Array) -> Array | None:
        if not self.has_subchunks:
            return None
        level = self.geometry.level
        # Its shadow and its halo may fill its cell.
        radius = max(level.settings.tiles_and_decor[look].sprite_width, CELL) / 2
        return subchunks_under(level, self.box, feet[:, ::2] - radius, feet[:, ::2] + radius)

    def _follow(self, state: State) -> None:
        if self._version == (state, state.revision):
            return
        self._version = state, state.revision
        grids = (
            state.doors.openness[self.box.slices],
            state.things.gone[self.box.slices],
            state.things.scripted,
        )
        if (shown := b"".join(grid.tobytes() for grid in grids)) != self._shown:
            self._shown, self._gates, self._sprites, self._occluders = shown, None, None, None
