"""One chunk of a level on the GPU: its static meshes, gates, sprites and lightmap."""

import moderngl
import numpy as np

from ..grid import Array
from ..grid.jobs import Job
from ..level import SQUARE
from ..level.things import count_things
from ..mesh.buffers import Mesh
from ..scene.geometry import ChunkGeometry
from ..scene.shaders import Attributes
from ..visibility.camera import Camera
from ..visibility.culling import is_superchunk
from ..visibility.occlusion import OcclusionHorizon, gate_occluders
from ..visibility.subchunks import ALL_SUBCHUNKS, subchunks_under
from ..world.state import State
from .buffers import MeshBuffers, VertexBuffers
from .gpu import upload
from .solids import SolidInstances

_MANY_TRIANGLES = 3000  # a chunk with fewer is drawn whole, which beats culling it
_SPRITE_COST = 4  # triangles that take as long to draw as one sprite


class Chunk:
    """The buffers of a chunk. Those of gates and sprites are rebuilt only when they change."""

    def __init__(
        self, ctx: moderngl.Context, geometry: ChunkGeometry, earlier: "Chunk | None" = None
    ) -> None:
        """Upload a chunk. One that borrows from its `earlier` self gets that trim and light."""
        self._ctx, self.box, self.geometry = ctx, geometry.box, geometry
        meshes = *geometry.static_meshes, geometry.shut_gates
        self.triangle_count = sum(lit.mesh.triangle_count for lit in meshes)
        sprites = count_things(geometry.level, geometry.level.is_billboard, self.box)
        weight = self.triangle_count + _SPRITE_COST * sprites
        self.has_subchunks = (
            not is_superchunk(geometry.level, self.box) and weight > _MANY_TRIANGLES
        )
        self.subchunks = ALL_SUBCHUNKS  # those to draw
        self._trim: list[MeshBuffers] = []
        self._surfaces: list[MeshBuffers] = []
        for lit in geometry.static_meshes:
            buffers = MeshBuffers(ctx, lit, subchunks=self._triangle_subchunks(lit.mesh))
            (self._trim if lit.mesh.parts[0].group == "trim" else self._surfaces).append(buffers)
        self.geometry.static_meshes.clear()  # they are on the GPU now
        self._version: tuple[State, int] | None = None
        self._built_from = b""  # the part of the state that the gates and sprites were built from
        self._gates: MeshBuffers | None = None
        self._occluders: Array | None = None
        self._sprites: dict[int, VertexBuffers] | None = None
        self._movable: tuple[bytes, dict[int, VertexBuffers]] = b"", {}
        self._solids: SolidInstances | None = None
        self.light: moderngl.Texture | None = None
        if earlier:
            self._trim, self.light = earlier._trim, earlier.light

    def surfaces(self, state: State) -> list[MeshBuffers]:
        """Return the meshes to draw: the gates where they now stand, then the static ones."""
        self._sync(state)
        geometry = self.geometry
        if self._gates is None and len(geometry.gate_of_vertex):
            self._gates = MeshBuffers(
                self._ctx, geometry.shut_gates, geometry.gate_displacements(state)
            )
        static = self._trim + self._surfaces  # trim comes first, since it hides some of the rest
        for surfaces in static:
            surfaces.show(self.subchunks)
        return [self._gates, *static] if self._gates else static

    def sprites(
        self, state: State, camera: Camera, horizon: OcclusionHorizon | None
    ) -> dict[int, VertexBuffers]:
        """Return the instance buffers of the visible painted and scattered sprites, by tile."""
        self._sync(state)
        if self._sprites is None:
            level, by_tile = self.geometry.level, self.geometry.sprites(state)
            tiles = level.settings.tiles_and_decor
            solids = {
                tile: by_tile.pop(tile)
                for tile in list(by_tile)
                if tiles[tile].is_solid or "in_height" in by_tile[tile]  # motes are meshes too
            }
            self._solids = SolidInstances(self._ctx, level, solids) if solids else None
            self._sprites = {tile: self._sprite_buffers(tile, own) for tile, own in by_tile.items()}
        shown = self._solids.visible(camera, horizon) if self._solids else {}
        for buffers in self._sprites.values():
            buffers.show(self.subchunks)
        return shown | {tile: buffers for tile, buffers in self._sprites.items() if buffers.count}

    def occluders(self, state: State) -> Array:
        """Return (n, 7): the chunk's walls and shut gates, for the occlusion horizon."""
        self._sync(state)
        if self._occluders is None:
            gates = self.geometry.gates.opaque(self.geometry.level)
            gates = gates.take(state.doors.openness[gates.rows, gates.cols] == 0)
            shut = gate_occluders(gates, state.level.storey)
            self._occluders = np.vstack([self.geometry.occluders, *shut.swapaxes(0, 1)])
        return self._occluders

    def movable_sprites(self, things: Array) -> dict[int, VertexBuffers]:
        """Return instance buffers for movable things in or near the chunk, by tile."""
        if (key := things.tobytes()) != self._movable[0]:
            instances = self.geometry.instances.things(things).items()
            self._movable = key, {tile: VertexBuffers(self._ctx, own) for tile, own in instances}
        return self._movable[1]

    def update_light(self, state: State) -> Job[None]:
        """Relight the chunk for a state, and upload the result to `light`."""
        if (texels := (yield from self.geometry.lighting.update(state))) is None:
            return
        if self.light:
            self.light.write(texels)
        else:
            self.light = upload(self._ctx, texels)

    def _triangle_subchunks(self, mesh: Mesh) -> Array | None:
        """Return each triangle's bitmask of subchunks; None if this chunk has none."""
        if not self.has_subchunks:
            return None
        level, corners = self.geometry.level, mesh.positions[:, ::2].take(mesh.indices.T, axis=0)
        return subchunks_under(level, self.box, corners.min(axis=0), corners.max(axis=0))

    def _sprite_buffers(self, tile: int, attributes: Attributes) -> VertexBuffers:
        """Upload the billboards of one tile, with their subchunks if this chunk has any."""
        level, feet, subchunks = self.geometry.level, attributes["in_foot"][:, ::2], None
        if self.has_subchunks:  # a sprite's shadow and its halo may fill its square
            radius = max(level.settings.tiles_and_decor[tile].sprite_width, SQUARE) / 2
            subchunks = subchunks_under(level, self.box, feet - radius, feet + radius)
        return VertexBuffers(self._ctx, attributes, subchunks=subchunks)

    def _sync(self, state: State) -> None:
        """Drop the gates, sprites and occluders if this chunk's part of the state has changed."""
        if self._version == (state, state.revision):
            return
        self._version = state, state.revision
        grids = (
            state.doors.openness[self.box.slices],
            state.things.gone[self.box.slices],
            state.things.scripted,
        )
        if (key := b"".join(grid.tobytes() for grid in grids)) != self._built_from:
            self._built_from, self._gates, self._sprites, self._occluders = key, None, None, None
