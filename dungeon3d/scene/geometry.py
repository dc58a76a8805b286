"""One box of a level as the arrays that the shaders read: its surfaces, gates and sprites."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple, TypeAlias

import numpy as np

from ..grid import Array, Box
from ..grid.grouping import group_by
from ..grid.jobs import Job
from ..level import Level
from ..level.decor.scatter import scatter_in, scattered_sprites
from ..level.gates import OPEN, Gates, find_gates, gate_offsets
from ..level.sector_map import SectorMap
from ..level.things import home_cells
from ..light.shading import SAMPLES
from ..light.sky import sky_of
from ..light.traced.tracer import needs_solid_light, solid_reach
from ..mesh.buffers import UP, MaterialId, Mesh, MeshBuilder, facing
from ..mesh.layout import lay_out
from ..mesh.shapes import gate_shape, painted_yaws, repeated
from ..mesh.surface import mesh_layout
from ..mesh.trim import STILL, Trim, bent, trim_in
from ..visibility.culling import CHUNK, is_superchunk
from ..visibility.occlusion import occluders
from ..world.state import State
from .lighting import AtlasLighting, Grain, Lighting, MapLighting

_SURVEYED_CELLS = 128 * 128  # from above, a larger level is lit more coarsely, with no decor
_TRIM_GRAIN = Grain(2, thinnest=0.7)

Columns: TypeAlias = dict[str, Array]  # (n, width) for each input of a vertex shader


class LitMesh(NamedTuple):
    mesh: Mesh
    light: Columns

    def columns(self, shifts: Array | float = 0) -> Columns:
        mesh = self.mesh
        shape = {
            "in_position": mesh.positions + shifts,
            "in_uv": mesh.uvs,
            "in_normal": mesh.normals,
        }
        return shape | self.light


class _Meshes(NamedTuple):
    mesh: Mesh
    as_lit: Mesh  # the same faces, where they take their light


@dataclass(frozen=True, eq=False)
class ChunkGeometry:
    level: Level
    box: Box
    is_bare: bool  # it has no decor, and is never lit by lamps
    has_decor: bool
    sector_map: SectorMap
    occluders: Array
    still: list[LitMesh]  # trim comes first, since it hides some of the rest
    gates: Gates
    shut_gates: LitMesh  # they keep the light of these places, however they move
    gate_of_vertex: Array
    lighting: Lighting

    def gate_shifts(self, state: State) -> Array:
        """(n, 3): where each vertex of `shut_gates` now is, from its place there."""
        gates, doors = self.gates, state.doors
        openness, pushes = (grid[gates.rows, gates.cols] for grid in (doors.openness, doors.pushes))
        return gate_offsets(self.level, gates, openness / OPEN, pushes)[self.gate_of_vertex]

    def sprites(self, state: State) -> dict[int, Columns]:
        """The painted and the scattered sprites, by look."""
        things = state.things.in_grid(self.box, self.level.is_billboard).copy()
        things["yaw"] = painted_yaws(self.level, *home_cells(things))
        return self.thing_instances(things) | self._scattered

    def thing_instances(self, things: Array) -> dict[int, Columns]:
        """Return the instance attributes of things in or near this chunk, by tile."""
        level, box, cols, rows = self.level, self.sector_map.box, things["col"], things["row"]
        x, z = level.to_world(cols, rows)
        feet = np.stack([x, things["lift"], z], axis=1, dtype=np.float32)
        if level.has_heights:  # without, one that a script moves into a wall does not climb on it
            feet[:, 1] += self.sector_map.footing(cols - box.left, rows - box.top)[0]
        return self.instances(things["tile"], feet, things["yaw"], things["lift"])

    @cached_property
    def _scattered(self) -> dict[int, Columns]:
        if not self.has_decor or not self.level.settings.decor:
            return {}
        found = scattered_sprites(self.level, self.box)
        return self.instances(found.tiles, found.feet, np.zeros(len(found.tiles)))

    def instances(
        self, tiles: Array, feet: Array, yaws: Array, lifts: Array | None = None
    ) -> dict[int, Columns]:
        """`lifts` are how far the feet are above the floor."""
        columns = {"in_foot": feet, "in_yaw": np.radians(yaws)[:, None]}
        if self.level.settings.shadows:
            columns["in_lift"] = (0 * yaws if lifts is None else lifts)[:, None]
        columns["in_light_uv"] = self.lighting.sprite_uvs(feet)
        columns |= _daylight(self.sector_map, feet, facing(UP, len(feet)))
        return {
            tile: {name: rows[own] for name, rows in columns.items()}
            for tile, own in group_by(tiles)
        }


def build_geometry(
    level: Level, box: Box, mode: str = "merged", is_bare: bool = False
) -> Job[ChunkGeometry]:
    """A bare one is quick to build."""
    # In a far block, no mesh mode can be told from another.
    layout = lay_out(level, "merged" if is_superchunk(box) else mode, box, CHUNK)
    sector_map, hiding = (
        layout.sector_map,
        occluders(layout.sector_map, box, layout.edges, layout.walls),
    )
    yield
    own = mesh_layout(layout)
    yield
    is_coarse = bool(level.with_roofs) and level.grid.size > _SURVEYED_CELLS
    has_decor, gates = not (is_bare or is_coarse), find_gates(sector_map, box)
    for quarter in box.grown(solid_reach(level)).divided(2, 2) if has_decor else ():
        scatter_in(level, quarter)  # which keeps it; dealt all at once, it would stall a frame
        yield
    trim = (yield from trim_in(level, [box])) if has_decor else []
    shut, owners = _shut(sector_map, gates, trim)
    meshes = [_trim_meshes(trim), _Meshes(own, own), shut]
    yield
    lighting: Lighting
    as_lit, grain = [each.as_lit for each in meshes], Grain(1 if is_coarse else SAMPLES)
    if is_bare or not needs_solid_light(level):
        lighting = MapLighting(level, box, as_lit)
    else:
        lighting = AtlasLighting(level, box, as_lit, [_TRIM_GRAIN, grain, grain])
    yield
    *still, moving = map(partial(_lit, sector_map), meshes, lighting.mesh_uvs)
    still = [each for each in still if each.mesh.triangle_count]
    yield
    return ChunkGeometry(
        level, box, is_bare, has_decor, sector_map, hiding, still, gates, moving, owners, lighting
    )


def _lit(sector_map: SectorMap, meshes: _Meshes, uvs: Array) -> LitMesh:
    (mesh, as_lit), light = meshes, {"in_light_uv": uvs}
    if sky_of(sector_map.level):
        light |= _daylight(sector_map, _drawn_in(as_lit), mesh.normals)
    return LitMesh(mesh, light)


def _daylight(sector_map: SectorMap, positions: Array, normals: Array) -> Columns:
    """What stands in for the light's texture: the sky's light, with no shadows."""
    if not (sky := sky_of(sector_map.level)):
        return {}
    x, y, z = (positions + normals / 4).T
    cols, rows = sector_map.level.to_grid(x, z)
    is_from_above, sector_map = bool(sector_map.level.with_roofs), sector_map.roofed()
    over = sector_map.locate(cols - sector_map.box.left, rows - sector_map.box.top)
    floor, ceiling, top = (ys.take(over) for ys in sector_map.sectors[:3])
    is_outdoors = (np.isinf(ceiling) & (y >= floor)) | (y >= top)
    if is_from_above:  # dark walls make a plan readable
        is_outdoors &= ~sector_map.sectors.is_wall.take(over)
    return {"in_daylight": sky.in_the_open(normals) * is_outdoors[:, None]}


def _drawn_in(mesh: Mesh) -> Array:
    """The vertices a little way into their faces: on a corner, the next cell could claim them."""
    counts = mesh.sides @ np.ones(4, np.int32)
    middles = np.add.reduceat(mesh.positions, mesh.face_starts) / counts[:, None].astype("f4")
    return np.asarray(0.95 * mesh.positions + 0.05 * middles.repeat(counts, axis=0))


def _trim_meshes(trim: list[Trim]) -> _Meshes:
    return _meshes("trim", [each.take(each.secrets == STILL) for each in trim])


def _shut(sector_map: SectorMap, gates: Gates, trim: list[Trim]) -> tuple[_Meshes, Array]:
    """The gates with the trim on them, and each vertex's gate."""
    level, parts, owners = sector_map.level, [], [np.zeros(0, np.intp)]
    for which in gates.by_shape():
        some = gates.take(which)
        shape = gate_shape(level, some)
        faces = repeated(shape, sector_map.centres(some.cols, some.rows))
        owners.append(which.repeat(len(shape.positions)))
        parts.append(Trim(MaterialId(int(some.skins[0])), faces, faces.positions, owners[-1]))
    for each in trim:
        parts.append(each.take(each.secrets != STILL))
        cells = gates.rows.astype(np.int64) * level.width + gates.cols
        owners.append(np.searchsorted(cells, parts[-1].secrets.repeat(4)))
    return _meshes("gates", parts), np.concatenate(owners)


def _meshes(group: str, parts: list[Trim]) -> _Meshes:
    mesh = MeshBuilder.of(
        group, [(part.material, part.faces) for part in parts if len(part.lit_at)]
    )
    lit_at = np.concatenate([mesh.positions[:0], *(part.lit_at for part in parts)])
    normals = bent(mesh.normals, lit_at - mesh.positions)
    return _Meshes(mesh, replace(mesh, positions=lit_at, normals=normals))
