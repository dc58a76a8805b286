"""The mesh of a level's walls, floors and ceilings."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..errors import DungeonError, require_choice
from ..grids import Array, Box
from ..level import CELL, Level
from .data import DOWN, UP, Faces, Material, Mesh, MeshBuilder, quad_indices
from .layout import Layout, Rects, flat_tiles, lay_out, wall_sides
from .triangulate import Lattice, triangulate

MODES = ("merged", "culled", "cubes")
MAX_TRIANGLES = 20_000_000
_BATCH = 1 << 14  # faces built at a time, to stay in the processor's cache


class MeshSize(NamedTuple):
    vertices: int
    triangles: int


def build_mesh(level: Level, mode: str = "merged") -> Mesh:
    """The walls, floors and ceilings of a level, as `cubes`, `culled` or `merged`."""
    if not isinstance(level, Level):
        raise DungeonError("build_mesh takes the level that dungeon3d.load returns")
    return whole_mesh(level, mode)


def whole_mesh(level: Level, mode: str, cut: int | None = None) -> Mesh:
    require_choice("mesh mode", mode, MODES)
    # No cell has more than twelve triangles, so most levels need no count beforehand.
    if mode != "merged" and 12 * level.grid.size > MAX_TRIANGLES:
        require_triangles(level, measure_mesh(level, mode).triangles)
    return mesh_layout(level, lay_out(level, mode, level.box, cut))


def measure_mesh(level: Level, mode: str) -> MeshSize:
    """The size of a mesh, without building it."""
    if mode == "merged":
        layout = lay_out(level, mode, level.box, None)
        return _size(layout, Lattice(layout.marks))
    sides = wall_sides(level, level.box, keep_hidden=mode == "cubes")
    quads = sum(map(np.count_nonzero, (*sides.values(), *flat_tiles(level, level.box))))
    return MeshSize(4 * int(quads), 2 * int(quads))


def require_triangles(level: Level, count: int) -> None:
    if count > MAX_TRIANGLES:
        raise DungeonError(
            f"{level.label}: {count:,} triangles are over the limit of 20 million for a whole "
            "mesh; make the level smaller or plainer (--mesh merged needs the fewest)"
        )


def mesh_layout(level: Level, layout: Layout) -> Mesh:
    require_triangles(level, 2 * len(layout.walls.tiles))  # spares the lattice's memory
    lattice = Lattice(layout.marks)
    size = _size(layout, lattice)
    require_triangles(level, size.triangles)
    mesh = MeshBuilder(*size)
    height, has_ceiling = level.settings.wall_height, level.settings.ceiling

    def flats(rects: Rects, tile: int, y: float) -> Iterator[Faces]:
        for batch in _batches(rects.tiles, tile):
            yield _flat_faces(level, layout.box, rects.take(batch), lattice, y)

    tops = () if has_ceiling else (layout.roofs.tiles,)
    for tile in _present(layout.walls.tiles, *tops):
        for batch in _batches(layout.walls.tiles, tile):
            mesh.add("walls", Material(tile), _wall_faces(level, layout, batch))
        for faces in () if has_ceiling else flats(layout.roofs, tile, height):
            mesh.add("walls", Material(tile), faces)
    floors = [
        (tile, mesh.add("floors", Material(tile), faces))
        for tile in _present(layout.floors.tiles)
        for faces in flats(layout.floors, tile, 0)
    ]
    if has_ceiling:
        ceilings: Iterator[tuple[int, Faces]]
        if layout.roofs is layout.floors:
            ceilings = ((tile, mesh.faces(part)) for tile, part in floors)
        else:
            tiles = _present(layout.roofs.tiles)
            ceilings = ((tile, faces) for tile in tiles for faces in flats(layout.roofs, tile, 0))
        for tile, faces in ceilings:
            mesh.add("ceilings", Material(tile, is_ceiling=True), _overhead(faces, height))
    return mesh.finish()


def _size(layout: Layout, lattice: Lattice) -> MeshSize:
    quads = len(layout.walls.tiles)
    flat = lattice.count_vertices(layout.floors)
    flat += flat if layout.roofs is layout.floors else lattice.count_vertices(layout.roofs)
    rects = len(layout.floors.tiles) + len(layout.roofs.tiles)
    return MeshSize(4 * quads + flat, 2 * quads + flat - 2 * rects)


def _present(*tiles: Array) -> list[int]:
    return np.flatnonzero(np.bincount(np.concatenate(tiles))).tolist()


def _batches(tiles: Array, tile: int) -> Iterator[Array]:
    chosen = np.flatnonzero(tiles == tile)
    return (chosen[first : first + _BATCH] for first in range(0, len(chosen), _BATCH))


def _wall_faces(level: Level, layout: Layout, batch: Array) -> Faces:
    origin = np.array(level.to_world(layout.box.left, layout.box.top), np.float32)
    starts, ends = (
        points.take(batch, axis=0).astype(np.float32) * np.float32(CELL) + origin
        for points in (layout.walls.starts, layout.walls.ends)
    )
    height = level.settings.wall_height
    positions = np.zeros((len(batch), 4, 3), np.float32)
    for corner, foot in enumerate((starts, ends, ends, starts)):
        positions[:, corner, 0], positions[:, corner, 2] = foot.T
    positions[:, 2, 1] = positions[:, 3, 1] = height
    uvs = np.zeros((len(batch), 4, 2), np.float32)
    uvs[:, 1, 0] = uvs[:, 2, 0] = np.abs(np.add(*(ends - starts).T)) / CELL
    uvs[:, 2, 1] = uvs[:, 3, 1] = height / CELL
    facings = layout.walls.facings.take(batch).repeat(4)
    return Faces(positions.reshape(-1, 3), uvs.reshape(-1, 2), facings, quad_indices(len(batch)))


def _flat_faces(level: Level, box: Box, rects: Rects, lattice: Lattice, y: float) -> Faces:
    cols, rows, counts, triangles = triangulate(rects, lattice)
    positions = np.full((len(cols), 3), y, np.float32)
    left, top = level.to_world(box.left, box.top)
    positions[:, 0] = cols.astype(np.float32) * CELL + left
    positions[:, 2] = rows.astype(np.float32) * CELL + top
    # UVs count from each rectangle's own corner: small numbers stay exact in a shader.
    uvs = np.empty((len(cols), 2), np.float32)
    uvs[:, 0], uvs[:, 1] = cols - rects.left.repeat(counts), rects.bottom.repeat(counts) - rows
    return Faces(positions, uvs, UP, triangles)


def _overhead(floor: Faces, y: float) -> Faces:
    """The same faces as a ceiling, whose texture is unmirrored when seen from below."""
    positions, uvs, indices = floor.positions.copy(), floor.uvs.copy(), floor.indices.copy()
    positions[:, 1], uvs[:, 1] = y, 1 - floor.uvs[:, 1]
    indices[:, 0], indices[:, 2] = floor.indices[:, 2], floor.indices[:, 0]
    return Faces(positions, uvs, DOWN, indices)
