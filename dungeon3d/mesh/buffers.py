"""The vertex and index buffers that every mesher returns, and a builder that joins them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..grid import Array, Mask
from ..grid.grouping import group_starts
from ..level import Level
from ..level.art import Art
from ..level.tiles import Tile
from .voxels import voxel_mesh

UP, DOWN = np.array([(0, 1, 0), (0, -1, 0)], np.float32)
QUAD = np.array([(0, 1, 2), (0, 2, 3)], np.uint32)  # the two triangles of a quad


class MaterialId(NamedTuple):
    """Identifies a texture by its tile, and by which of that tile's textures it is."""

    tile: int  # index into the settings' `tiles_and_decor`
    role: str = ""  # "ceiling" or "side" for a tile's other textures; "picture" for the floor's
    storey: int = 0  # whose floor picture it is

    def tile_in(self, level: Level) -> Tile:
        """Return the tile, or the decor's tile, that this refers to."""
        return level.settings.tiles_and_decor[self.tile]

    def art(self, level: Level) -> Art:
        """Return the texture that this refers to."""
        tile = self.tile_in(level)
        picture = level.all_storeys[self.storey].floor_picture
        if tile.has_voxels and not self.role:
            return voxel_mesh(tile).atlas
        arts = {"ceiling": tile.ceiling_art, "side": tile.side_art, "picture": picture}
        art = arts[self.role] if self.role else tile.art
        assert art is not None
        return art

    def name(self, level: Level) -> str:
        """Return the material's name in exported files."""
        name = self.tile_in(level).name
        if (name, self.role) == ("floor", "ceiling"):
            return self.role
        return "_".join([name, *(str(each) for each in self[1:] if each)])


class Part(NamedTuple):
    """The ranges of a mesh's vertices and triangles that have one group and material."""

    group: str  # walls, floors, ceilings, gates or trim
    material: MaterialId
    vertices: slice
    triangles: slice


@dataclass(frozen=True, eq=False, repr=False)
class Mesh:
    """Indexed triangles, counter-clockwise from the front. V runs up the texture."""

    positions: NDArray[np.float32]  # (n, 3)
    normals: NDArray[np.float32]  # (n, 3)
    uvs: NDArray[np.float32]  # (n, 2)
    indices: NDArray[np.uint32]  # (m, 3)
    parts: tuple[Part, ...]
    side_batches: tuple[Array, ...] = ()  # `sides`, not yet concatenated

    def __repr__(self) -> str:
        return f"<Mesh, {self.vertex_count} vertices, {self.triangle_count} triangles>"

    @cached_property
    def sides(self) -> Array:
        """(faces, 4): the number of vertices on each side of each face; see Faces."""
        return np.concatenate([np.zeros((0, 4), np.int32), *self.side_batches])

    @cached_property
    def face_starts(self) -> Array:
        """(faces,): the index of each face's first vertex."""
        return group_starts(self.sides @ np.ones(4, np.int32))

    @property
    def vertex_count(self) -> int:
        """The number of vertices."""
        return len(self.positions)

    @property
    def triangle_count(self) -> int:
        """The number of triangles."""
        return len(self.indices)


class Faces(NamedTuple):
    """Four-sided faces that are not yet part of a Mesh. Indices count from their first vertex."""

    positions: Array
    normals: Array
    uvs: Array
    indices: Array
    # Vertices are stored face by face, in order round the outline. This is (faces, 4): how many lie
    # on each side, counting its first corner but not its last. None means plain quads.
    sides: Array | None = None

    @property
    def side_counts(self) -> Array:
        """(faces, 4): `sides`, or all ones for plain quads."""
        if self.sides is None:
            return np.broadcast_to(np.int32(1), (len(self.positions) // 4, 4))
        return self.sides


class MeshSize(NamedTuple):
    """The numbers of vertices and triangles in a mesh."""

    vertices: int
    triangles: int


class MeshBuilder:
    """Fills one preallocated mesh from batches, which may arrive in any order and on any thread.

    Sizes are given up front, so that no large mesh is ever held in memory twice.
    """

    def __init__(self, batches: Iterable[tuple[str, MaterialId, MeshSize]]) -> None:
        self._slots: list[Part] = []
        vertices = triangles = slice(0, 0)
        for group, material, size in batches:
            vertices = slice(vertices.stop, vertices.stop + size.vertices)
            triangles = slice(triangles.stop, triangles.stop + size.triangles)
            self._slots.append(Part(group, material, vertices, triangles))
        self._sides: dict[int, Array] = {}
        # One allocation, so that it gets huge pages: small ones take longer to map than to fill.
        block = np.empty(8 * vertices.stop + 3 * triangles.stop, np.float32)
        positions, normals, uvs, indices = np.split(block, np.multiply(vertices.stop, (3, 6, 8)))
        self._mesh = Mesh(
            positions.reshape(-1, 3),
            normals.reshape(-1, 3),
            uvs.reshape(-1, 2),
            indices.view(np.uint32).reshape(-1, 3),
            parts=(),
        )

    @classmethod
    def of(cls, group: str, batches: list[tuple[MaterialId, Faces]]) -> Mesh:
        """Join batches that are already built into one mesh, all in the same group."""
        builder = cls(
            (group, material, MeshSize(len(faces.positions), len(faces.indices)))
            for material, faces in batches
        )
        for number, (_, faces) in enumerate(batches):
            builder.put(number, faces)
        return builder.finish()

    def put(self, number: int, faces: Faces) -> None:
        """Copy the faces of batch `number` into their slot."""
        mesh, (_, _, vertices, triangles) = self._mesh, self._slots[number]
        mesh.positions[vertices], mesh.uvs[vertices] = faces.positions, faces.uvs
        mesh.normals[vertices] = faces.normals
        np.add(faces.indices, vertices.start, out=mesh.indices[triangles], casting="unsafe")
        self._sides[number] = faces.side_counts

    def finish(self) -> Mesh:
        """Return the mesh, merging consecutive batches of one group and material into parts."""
        parts = []
        for (group, material), alike in groupby(self._slots, attrgetter("group", "material")):
            slots = list(alike)
            first, last = slots[0], slots[-1]
            vertices = slice(first.vertices.start, last.vertices.stop)
            triangles = slice(first.triangles.start, last.triangles.stop)
            parts.append(Part(group, material, vertices, triangles))
        sides = tuple(self._sides[number] for number in range(len(self._slots)))
        return replace(self._mesh, parts=tuple(parts), side_batches=sides)


def faces_of(mesh: Mesh, part: Part) -> Faces:
    """Extract one part of a mesh, with indices that count from its first vertex."""
    own = part.vertices
    indices = mesh.indices[part.triangles] - np.uint32(own.start)
    first, stop = np.searchsorted(mesh.face_starts, np.array([own.start, own.stop], np.int32))
    sides = mesh.sides[first:stop]
    return Faces(mesh.positions[own], mesh.normals[own], mesh.uvs[own], indices, sides)


def without_faces(mesh: Mesh, dropped: Mask) -> Mesh:
    """Return a mesh less some of its faces."""
    is_kept = (~dropped).repeat(mesh.sides @ np.ones(4, np.int32))
    has_triangle = is_kept[mesh.indices[:, 0]]
    vertices, triangles = (np.append(0, each.cumsum()) for each in (is_kept, has_triangle))
    parts = [
        part._replace(
            vertices=slice(*vertices[[part.vertices.start, part.vertices.stop]].tolist()),
            triangles=slice(*triangles[[part.triangles.start, part.triangles.stop]].tolist()),
        )
        for part in mesh.parts
    ]
    return Mesh(
        mesh.positions[is_kept],
        mesh.normals[is_kept],
        mesh.uvs[is_kept],
        vertices[mesh.indices[has_triangle]].astype(np.uint32),
        tuple(part for part in parts if part.triangles.stop > part.triangles.start),
        (mesh.sides[~dropped],),
    )


def corner_vertices(sides: Array) -> Array:
    """Return (faces, 4): the vertex index of each face's corners, given its side counts.

    A triangle has an empty side, and so repeats a corner.
    """
    firsts = group_starts(sides.ravel()).reshape(-1, 4)
    for last in 3, 2:  # empty sides at the end wrap round to the face's first vertex
        wraps = (sides[:, last] | sides[:, 3]) == 0
        firsts[wraps, last] = firsts[wraps, 0]
    return firsts


def repeat_normal(normal: Array, count: int) -> Array:
    """Return (count, 3): the same normal for every vertex."""
    normals = np.zeros((count, 3), np.float32)
    for axis in np.flatnonzero(normal):
        normals[:, axis] = normal[axis]
    return normals


def quad_indices(count: int) -> Array:
    """Return the (2 × count, 3) triangles of `count` quads. The array is shared: never write it."""
    return _quad_indices(1 << count.bit_length())[: 2 * count]


@lru_cache(maxsize=8)
def _quad_indices(count: int) -> Array:
    firsts = np.arange(0, 4 * count, 4, dtype=np.uint32)
    return (firsts.repeat(QUAD.size) + np.tile(QUAD.ravel(), count)).reshape(-1, 3)
