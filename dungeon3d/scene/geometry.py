"""A chunk's geometry as the arrays that the shaders read: static meshes, gates and instances."""

from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ..grid import Array, Box
from ..grid.jobs import Job
from ..level import Level
from ..level.decor.scatter import place_scatter
from ..level.gates import OPEN, Gates, find_gates, gate_offsets
from ..level.sector_map import SectorMap
from ..level.things import home_cells, painted_yaws
from ..light.interface import Density
from ..light.models import light_model
from ..light.planar.model import PlanarModel
from ..light.shading import SAMPLES
from ..light.sky import sky_of
from ..mesh.buffers import MaterialId, Mesh, MeshBuilder, without_faces
from ..mesh.layout import lay_out
from ..mesh.shapes import gate_shape, instance_shape
from ..mesh.surface import mesh_layout
from ..mesh.trim import NO_SECRET, Trim, bend_normals, fence_trim, hidden_faces, trim_in
from ..visibility.culling import chunk_side, is_superchunk
from ..visibility.occlusion import occluders
from ..world.state import State
from .instances import InstanceBuilder
from .lighting import ChunkLighting, daylight_attribute
from .shaders import Attributes

_MOST_DETAILED_SQUARES = 128 * 128  # from above, a larger level gets coarse light and no decor
_TRIM_DENSITY = Density(2, thinnest=0.7)


class LitMesh(NamedTuple):
    """A mesh with the vertex attributes that light it."""

    mesh: Mesh
    light: Attributes

    def attributes(self, shifts: Array | float = 0) -> Attributes:
        """Return all vertex attributes, with the positions moved by (n, 3) `shifts`."""
        mesh = self.mesh
        shape = {
            "in_position": mesh.positions + shifts,
            "in_uv": mesh.uvs,
            "in_normal": mesh.normals,
        }
        return shape | self.light


class _Meshes(NamedTuple):
    mesh: Mesh
    as_lit: Mesh  # the same faces, moved to where their light is sampled


@dataclass(frozen=True, eq=False)
class ChunkGeometry:
    """All that the CPU computes for one chunk."""

    level: Level
    box: Box
    is_bare: bool  # see ChunkStage.BARE
    occluders: Array
    static_meshes: list[LitMesh]  # trim comes first, since it hides some of the rest
    gates: Gates
    shut_gates: LitMesh  # in their shut places, whose light they keep as they move
    gate_of_vertex: Array
    lighting: ChunkLighting
    instances: InstanceBuilder
    decor: dict[int, Attributes]  # the instances of scatter and motes, by tile

    def gate_displacements(self, state: State) -> Array:
        """Return (n, 3): how far each vertex of `shut_gates` has moved from its shut place."""
        gates, doors = self.gates, state.doors
        openness, pushes = (grid[gates.rows, gates.cols] for grid in (doors.openness, doors.pushes))
        return gate_offsets(self.level, gates, openness / OPEN, pushes)[self.gate_of_vertex]

    def sprites(self, state: State) -> dict[int, Attributes]:
        """Return the instance attributes of the painted and scattered sprites, by tile."""
        things = state.things.in_grid(self.box, self.level.is_billboard).copy()
        things["yaw"] = painted_yaws(self.level, *home_cells(things))
        return self.instances.things(things) | self.decor


def build_geometry(
    level: Level,
    box: Box,
    mode: str = "merged",
    is_bare: bool = False,
    earlier: ChunkGeometry | None = None,
) -> Job[ChunkGeometry]:
    """Mesh a chunk and lay out its lightmap, in time slices.

    A bare one gets no decor and no light of its own, but may borrow both from its `earlier` self,
    from before a save.
    """
    # A superchunk is always merged: the modes look alike that far away.
    layout = lay_out(level, "merged" if is_superchunk(level, box) else mode, box, chunk_side(level))
    sector_map = layout.sector_map
    walls = occluders(sector_map, box, layout.edges, layout.walls)
    yield
    own = mesh_layout(layout)
    yield
    is_coarse = (
        bool(level.roofed_original)
        and level.grid.size > _MOST_DETAILED_SQUARES * level.square_cells**2
    )
    has_decor, gates = not (is_bare or is_coarse), find_gates(sector_map, box)
    model = light_model(level)
    if has_decor:  # its lamps are cached now, in slices, so that no frame stalls for them later
        yield from place_scatter(level, box.grown(model.reach))
    trim = (yield from trim_in(level, [box])) if has_decor else fence_trim(level, [box])
    for shell in filter(None, (each.shell for each in trim)):
        own = without_faces(own, hidden_faces(own, shell))
    shut, owners = _gate_meshes(sector_map, gates, trim)
    meshes = [_trim_meshes(trim), _Meshes(own, own), shut]
    yield
    as_lit, density = [each.as_lit for each in meshes], Density(1 if is_coarse else SAMPLES)
    if earlier:
        lighting, uvs = earlier.lighting, list(map(earlier.lighting.lightmap.nearest_uvs, as_lit))
    else:
        model = PlanarModel(level) if is_bare else model  # never lit, it takes the cheapest layout
        # The trim on a secret is sampled as that beside it is, or its shade would give it away.
        of_gates = density._replace(thinnest=_TRIM_DENSITY.thinnest * bool(level.settings.decor))
        lightmap = model.lightmap(box, as_lit, [_TRIM_DENSITY, density, of_gates])
        lighting, uvs = ChunkLighting(model, box, lightmap), lightmap.mesh_uvs
    yield
    *static_meshes, moving = map(partial(_lit, sector_map), meshes, uvs)
    static_meshes = [each for each in static_meshes if each.mesh.triangle_count]
    yield
    instances = InstanceBuilder(sector_map, box, lighting.lightmap)
    decor = earlier.decor if earlier else {}
    if has_decor and level.settings.decor:
        decor = instances.decor()
        yield
    return ChunkGeometry(
        level, box, is_bare, walls, static_meshes, gates, moving, owners, lighting, instances, decor
    )


def _lit(sector_map: SectorMap, meshes: _Meshes, uvs: Array) -> LitMesh:
    """Attach lightmap coordinates to a mesh and, under a sky, its unshadowed daylight."""
    (mesh, as_lit), light = meshes, {"in_light_uv": uvs}
    if sky_of(sector_map.level):
        light |= daylight_attribute(sector_map, _towards_centres(as_lit), mesh.normals)
    return LitMesh(mesh, light)


def _towards_centres(mesh: Mesh) -> Array:
    """Return the vertices moved a little towards their faces' centres, off any cell's border."""
    counts = mesh.sides @ np.ones(4, np.int32)
    middles = np.add.reduceat(mesh.positions, mesh.face_starts) / counts[:, None].astype("f4")
    return np.asarray(0.95 * mesh.positions + 0.05 * middles.repeat(counts, axis=0))


def _trim_meshes(trim: list[Trim]) -> _Meshes:
    """Return the trim that never moves, as one mesh."""
    return _meshes("trim", [each.take(each.secrets == NO_SECRET) for each in trim])


def _gate_meshes(sector_map: SectorMap, gates: Gates, trim: list[Trim]) -> tuple[_Meshes, Array]:
    """Return the shut gates and the trim on them as one mesh, and each vertex's gate."""
    level, parts, owners = sector_map.level, [], [np.zeros(0, np.intp)]
    for which in gates.by_shape(level):
        some = gates.take(which)
        shape = gate_shape(level, some)
        faces = instance_shape(shape, some.feet(level))
        owners.append(which.repeat(len(shape.positions)))
        parts.append(
            Trim(MaterialId(int(some.texture_tiles[0])), faces, faces.positions, owners[-1])
        )
    for each in trim:
        parts.append(each.take(each.secrets != NO_SECRET))
        cells = gates.rows.astype(np.int64) * level.width + gates.cols
        owners.append(np.searchsorted(cells, parts[-1].secrets.repeat(4)))
    return _meshes("gates", parts), np.concatenate(owners)


def _meshes(group: str, parts: list[Trim]) -> _Meshes:
    """Join parts into one mesh, and into its twin at the positions where it is lit."""
    mesh = MeshBuilder.of(
        group, [(part.material, part.faces) for part in parts if len(part.light_points)]
    )
    light_points = np.concatenate([mesh.positions[:0], *(part.light_points for part in parts)])
    normals = bend_normals(mesh.normals, light_points - mesh.positions)
    return _Meshes(mesh, replace(mesh, positions=light_points, normals=normals))
