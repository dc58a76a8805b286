"""A chunk's geometry as the arrays that the shaders read: static meshes, gates and sprites."""

from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np

from ..grid import Array, Box
from ..grid.grouping import group_by
from ..grid.jobs import Job
from ..level import Level
from ..level.decor.motes import motes_in
from ..level.decor.scatter import place_scatter, scattered_sprites
from ..level.gates import OPEN, Gates, find_gates, gate_offsets
from ..level.sector_map import SectorMap
from ..level.things import home_cells, painted_yaws
from ..light.interface import Density
from ..light.models import light_model
from ..light.planar.model import PlanarModel
from ..light.shading import SAMPLES
from ..light.sky import sky_of
from ..mesh.buffers import UP, MaterialId, Mesh, MeshBuilder, repeat_normal, without_faces
from ..mesh.layout import lay_out
from ..mesh.shapes import gate_shape, instance_shape
from ..mesh.surface import mesh_layout
from ..mesh.trim import NO_SECRET, Trim, bend_normals, fence_trim, hidden_faces, trim_in
from ..visibility.culling import chunk_side, is_superchunk
from ..visibility.occlusion import occluders
from ..world.constants import FALL_STEPS, FLINCH_STEPS
from ..world.state import State
from .lighting import ChunkLighting

_MOST_DETAILED_SQUARES = 128 * 128  # from above, a larger level gets coarse light and no decor
_LIGHT_PROBE = np.array([0.7, 0, 0.7])  # world units from a solid's foot to the light of its sides
_DEPTH = 0.35  # world units; the most that water hides of a thing
_TRIM_DENSITY = Density(2, thinnest=0.7)

Attributes: TypeAlias = dict[str, Array]  # (n, width) for each input of a vertex shader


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
    as_lit: Mesh  # the same faces, moved to where they are lit


@dataclass(frozen=True, eq=False)
class ChunkGeometry:
    """All that the CPU computes for one chunk."""

    level: Level
    box: Box
    is_bare: bool  # see ChunkStage.BARE
    sector_map: SectorMap
    occluders: Array
    static_meshes: list[LitMesh]  # trim comes first, since it hides some of the rest
    gates: Gates
    shut_gates: LitMesh  # in their shut places, whose light they keep as they move
    gate_of_vertex: Array
    lighting: ChunkLighting
    scatter: dict[int, Attributes]  # the instances of decor, by tile

    def gate_displacements(self, state: State) -> Array:
        """Return (n, 3): how far each vertex of `shut_gates` has moved from its shut place."""
        gates, doors = self.gates, state.doors
        openness, pushes = (grid[gates.rows, gates.cols] for grid in (doors.openness, doors.pushes))
        return gate_offsets(self.level, gates, openness / OPEN, pushes)[self.gate_of_vertex]

    def sprites(self, state: State) -> dict[int, Attributes]:
        """Return the instance attributes of the painted and scattered sprites, by tile."""
        things = state.things.in_grid(self.box, self.level.is_billboard).copy()
        things["yaw"] = painted_yaws(self.level, *home_cells(things))
        return self.thing_instances(things) | self.scatter

    def thing_instances(self, things: Array) -> dict[int, Attributes]:
        """Return the instance attributes of things in or near this chunk, by tile.

        While any reels or falls, all get `in_struck`: the fractions that are left of each.
        """
        level, box, cols, rows = self.level, self.sector_map.box, things["col"], things["row"]
        x, z = level.to_world(cols, rows)
        feet = np.stack([x, things["lift"], z], axis=1, dtype=np.float32)
        if level.has_heights:  # without, one that a script moves into a wall does not climb on it
            feet[:, 1] += self.sector_map.footing(cols - box.left, rows - box.top)[0]
        feet[:, 1] -= _submerged(self.sector_map, things)
        is_changed = things["is_used"] & (things["fall"] == 0)
        tiles = np.where(is_changed, level.settings.used_tiles[things["tile"]], things["tile"])
        struck = None
        if things["flinch"].any() or things["fall"].any():
            struck = np.stack([things["flinch"] / FLINCH_STEPS, things["fall"] / FALL_STEPS], 1)
        return self.instances(tiles, feet, things["yaw"], things["lift"], struck)

    def decor_instances(self) -> dict[int, Attributes]:
        """Return the instance attributes of the chunk's scatter and motes, by tile."""
        found = scattered_sprites(self.level, self.box)
        sprites = self.instances(found.tiles, found.feet, found.yaws)
        for tile, feet, heights in motes_in(self.sector_map, self.box):
            sprites |= self.instances(np.full(len(feet), tile), feet, np.zeros(len(feet)))
            sprites[tile]["in_height"] = heights[:, None]
        return sprites

    def instances(
        self,
        tiles: Array,
        feet: Array,
        yaws: Array,
        lifts: Array | None = None,
        struck: Array | None = None,
    ) -> dict[int, Attributes]:
        """Return the instance attributes of sprites, by tile.

        `feet` are (n, 3) world points, `yaws` are in degrees, and `lifts` are heights above the
        floor.
        """
        attributes = {"in_foot": feet, "in_yaw": np.radians(yaws)[:, None]}
        if self.level.settings.shadows:
            attributes["in_lift"] = (0 * yaws if lifts is None else lifts)[:, None]
        if struck is not None:
            attributes["in_struck"] = struck
        attributes["in_light_uv"] = self.lighting.lightmap.sprite_uvs(feet)
        attributes |= _daylight(self.sector_map, feet, repeat_normal(UP, len(feet)))
        by_tile = {
            tile: {name: rows[own] for name, rows in attributes.items()}
            for tile, own in group_by(tiles)
        }
        for tile, own in by_tile.items():
            if self.level.settings.tiles_and_decor[tile].is_solid:
                own["in_light_span"] = self._light_span(own["in_foot"], own["in_light_uv"])
        return by_tile

    def _light_span(self, feet: Array, uvs: Array) -> Array:
        """Return (n, 4): the lightmap offsets to where a solid's sides are lit, lowest first."""
        (west, north), (east, south) = (self.level.to_world(*self.box[n : n + 2]) for n in (0, 2))
        low, high = (west, -np.inf, north), (east, np.inf, south)
        probes = (np.clip(feet + sign * _LIGHT_PROBE, low, high) for sign in (-1, 1))
        return np.hstack([self.lighting.lightmap.sprite_uvs(each) - uvs for each in probes])


def build_geometry(
    level: Level,
    box: Box,
    mode: str = "merged",
    is_bare: bool = False,
    earlier: ChunkGeometry | None = None,
) -> Job[ChunkGeometry]:
    """Mesh a chunk and lay out its lightmap, in time slices.

    A bare one gets no decor and no light of its own, but may borrow the scatter and the lightmap
    of its `earlier` self, from before a save.
    """
    # A superchunk is always merged: the modes look alike that far away.
    layout = lay_out(level, "merged" if is_superchunk(level, box) else mode, box, chunk_side(level))
    sector_map, chunk_occluders = (
        layout.sector_map,
        occluders(layout.sector_map, box, layout.edges, layout.walls),
    )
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
    geometry = ChunkGeometry(
        level,
        box,
        is_bare,
        sector_map,
        chunk_occluders,
        static_meshes,
        gates,
        moving,
        owners,
        lighting,
        earlier.scatter if earlier else {},
    )
    if has_decor and level.settings.decor:
        geometry = replace(geometry, scatter=geometry.decor_instances())
        yield
    return geometry


def _submerged(sector_map: SectorMap, things: Array) -> Array | float:
    """Return how many world units of each thing lie under water whose bed shows; 0 for a chaser."""
    tiles, (left, top) = sector_map.level.tiles, sector_map.box[:2]
    has_bed = np.array([tile.ripples and tile.opacity < 1 for tile in tiles])
    depths = np.array([min(_DEPTH, it.sprite_height / 3) * (not it.chases) for it in tiles])
    if not (has_bed.any() and (depths := depths[things["tile"]]).any()):
        return 0
    under = sector_map.locate(things["col"] - left, things["row"] - top)
    return np.asarray(depths * has_bed[sector_map.sectors.floor_tile[under]])


def _lit(sector_map: SectorMap, meshes: _Meshes, uvs: Array) -> LitMesh:
    """Attach lightmap coordinates to a mesh and, under a sky, its unshadowed daylight."""
    (mesh, as_lit), light = meshes, {"in_light_uv": uvs}
    if sky_of(sector_map.level):
        light |= _daylight(sector_map, _inset_vertices(as_lit), mesh.normals)
    return LitMesh(mesh, light)


def _daylight(sector_map: SectorMap, positions: Array, normals: Array) -> Attributes:
    """Return the `in_daylight` attribute, which lights what has no lightmap; none with no sky."""
    if not (sky := sky_of(sector_map.level)):
        return {}
    x, y, z = (positions + normals / 4).T
    cols, rows = sector_map.level.to_grid(x, z)
    is_from_above, sector_map = bool(sector_map.level.roofed_original), sector_map.roofed()
    over = sector_map.locate(cols - sector_map.box.left, rows - sector_map.box.top)
    floor, ceiling, top = (ys.take(over) for ys in sector_map.sectors[:3])
    is_in_air = (y >= floor) | (sector_map.sectors.bottom.take(over) >= floor)
    is_outdoors = (np.isinf(ceiling) & is_in_air) | (y >= top)
    if is_from_above:  # dark walls make a plan readable
        is_outdoors &= ~sector_map.sectors.is_wall.take(over)
    return {"in_daylight": sky.unshadowed(normals) * is_outdoors[:, None]}


def _inset_vertices(mesh: Mesh) -> Array:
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
