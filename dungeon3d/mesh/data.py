"""The arrays that every mesher returns and every consumer reads."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..grids import Array
from ..level import Level
from ..tiles import Art

# Ways that a face can point. The first four go round the compass, like yaw.
NORTH, EAST, SOUTH, WEST, UP, DOWN = range(6)
NORMALS = np.array([(0, 0, -1), (1, 0, 0), (0, 0, 1), (-1, 0, 0), (0, 1, 0), (0, -1, 0)], "f4")
QUAD = np.array([(0, 1, 2), (0, 2, 3)], np.uint32)


class Material(NamedTuple):
    tile: int
    is_ceiling: bool = False

    def art(self, level: Level) -> Art:
        tile = level.tiles[self.tile]
        art = tile.ceiling_art if self.is_ceiling else tile.art
        assert art is not None
        return art

    def name(self, level: Level) -> str:
        name = level.tiles[self.tile].name
        if not self.is_ceiling:
            return name
        return "ceiling" if name == "floor" else f"{name}_ceiling"


class Part(NamedTuple):
    """The stretch of a mesh that has one material."""

    group: str  # walls, floors, ceilings or gates
    material: Material
    vertices: slice
    triangles: slice


@dataclass(frozen=True, eq=False, repr=False)
class Mesh:
    """Indexed triangles, counter-clockwise from the front. V runs up the texture."""

    positions: NDArray[np.float32]  # (n, 3)
    uvs: NDArray[np.float32]  # (n, 2)
    facings: NDArray[np.uint8]  # (n,) index into NORMALS
    indices: NDArray[np.uint32]  # (m, 3)
    parts: tuple[Part, ...]

    def __repr__(self) -> str:
        return f"<Mesh, {self.vertex_count} vertices, {self.triangle_count} triangles>"

    @cached_property
    def normals(self) -> NDArray[np.float32]:
        """(n, 3)"""
        return NORMALS.take(self.facings, axis=0)

    @property
    def vertex_count(self) -> int:
        return len(self.positions)

    @property
    def triangle_count(self) -> int:
        return len(self.indices)


class Faces(NamedTuple):
    """A batch of geometry on its way into a mesh; its indices count from its own first vertex."""

    positions: Array
    uvs: Array
    facings: Array | int
    indices: Array


class MeshBuilder:
    """Fills arrays of a size known beforehand, so that no large mesh is ever held twice."""

    def __init__(self, vertex_count: int, triangle_count: int) -> None:
        self._positions = np.empty((vertex_count, 3), np.float32)
        self._uvs = np.empty((vertex_count, 2), np.float32)
        self._facings = np.empty(vertex_count, np.uint8)
        self._indices = np.empty((triangle_count, 3), np.uint32)
        self._parts: list[Part] = []

    @classmethod
    def of(cls, group: str, batches: list[tuple[Material, Faces]]) -> Mesh:
        vertex_count = sum(len(faces.positions) for _, faces in batches)
        builder = cls(vertex_count, sum(len(faces.indices) for _, faces in batches))
        for material, faces in batches:
            builder.add(group, material, faces)
        return builder.finish()

    def add(self, group: str, material: Material, faces: Faces) -> None:
        last = self._parts[-1] if self._parts else Part("", material, slice(0, 0), slice(0, 0))
        vertices = slice(last.vertices.stop, last.vertices.stop + len(faces.positions))
        triangles = slice(last.triangles.stop, last.triangles.stop + len(faces.indices))
        self._positions[vertices], self._uvs[vertices] = faces.positions, faces.uvs
        self._facings[vertices] = faces.facings
        np.add(faces.indices, vertices.start, out=self._indices[triangles], casting="unsafe")
        if (last.group, last.material) == (group, material):
            self._parts.pop()
            vertices = slice(last.vertices.start, vertices.stop)
            triangles = slice(last.triangles.start, triangles.stop)
        self._parts.append(Part(group, material, vertices, triangles))

    def finish(self) -> Mesh:
        return Mesh(self._positions, self._uvs, self._facings, self._indices, tuple(self._parts))


def quad_indices(count: int) -> Array:
    return (4 * np.arange(count, dtype=np.uint32)[:, None] + QUAD.ravel()).reshape(-1, 3)
