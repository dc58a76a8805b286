"""Baking the viewer's light into vertex colours, for programs that take no lightmap."""

from functools import lru_cache

import numpy as np

from ..grid import Array, Floats, Mask, concat_rows
from ..grid.grouping import group_by, group_starts
from ..grid.threads import parallel_map
from ..level import Level
from ..mesh.buffers import QUAD, Faces, corner_vertices
from . import shading
from .atlas import face_charts, face_coordinates, interpolate
from .models import light_model

_BOX = 64  # squares a side of the boxes that are lit together
_BOXES_KEPT = 64  # samplers in the cache, at one to three megabytes each
_TORCH_SHARE = 0.15  # fraction of the player's light that is added everywhere
_BUDGET = 1_000_000  # triangles that subdivision may make
_ON_LATTICE = 0.002  # cells; allows for the rounding of positions


def density_for(quads: int) -> int:
    """Return into how many strips a square's side can be cut, within the triangle budget."""
    return next((cuts for cuts in (shading.SAMPLES, 2) if 2 * quads * cuts**2 <= _BUDGET), 1)


def face_side(level: Level, density: int) -> int:
    """Return the most cells along a side of the faces that `subdivide_surface` is to be given."""
    square = level.square_cells
    return square if _strips_per_cell(level, density) else round(square / density)


def subdivide_surface(level: Level, faces: Faces, density: int) -> tuple[Faces, Floats]:
    """Do as `subdivide` for walls, floors and ceilings, with cuts that meet across their sides.

    The cuts follow the cells. Where those are finer than `density`, the mesh itself has a vertex
    every `face_side` cells, and only walls are cut, across their height.
    """
    if per_cell := _strips_per_cell(level, density):
        return subdivide(level, faces, density, per_cell * _cells_along(level, faces))
    sizes = faces.side_counts.sum(axis=1)
    is_wall = faces.normals[group_starts(sizes), 1] == 0
    flat = _take_faces(faces, ~is_wall)
    if not is_wall.any():
        return flat, _inset_vertices(flat)
    walls, inset = subdivide(level, _take_faces(faces, is_wall), density, 1)
    flat = flat._replace(indices=flat.indices + np.uint32(len(inset)))
    return concat_rows([walls, flat]), np.concatenate([inset, _inset_vertices(flat)])


def subdivide(
    level: Level, faces: Faces, density: int, strips: Array | int | None = None
) -> tuple[Faces, Floats]:
    """Cut each face into a grid of quads, so that vertex colours can show light on it.

    `strips` is (faces, 2), or one number: the quads along each face's first side and its second.
    By default it is `density`, which also sets the strips up a wall, for each square of height.
    Return the new faces, and their vertices moved in from the old outlines, for shadow tests.
    """
    varies_with_height = light_model(level).varies_with_height
    if density == 1 and not varies_with_height:
        return faces, faces.positions
    charts = face_charts(faces.positions, faces.normals, faces.side_counts, density)
    # Neighbours are cut alike, or cracks would open. Only a wall's height may need more.
    is_upright = charts.normals[:, 0, 1] == 0
    heights = charts.sizes[is_upright, 1] if varies_with_height else density + 1
    charts.sizes[:] = 1 + (density if strips is None else strips)
    charts.sizes[is_upright, 1] = heights
    owners, across, up, positions, inset, normals = charts.samples()
    sizes = charts.sizes.take(owners, axis=0)
    fractions = np.stack([across, up], axis=1, dtype=np.float32) / (sizes - 1).astype(np.float32)
    uvs = interpolate(faces.uvs.take(corner_vertices(faces.side_counts), axis=0), owners, fractions)

    firsts = np.flatnonzero((across < sizes[:, 0] - 1) & (up < sizes[:, 1] - 1))
    above = firsts + sizes[firsts, 0]
    quads = np.stack([firsts, firsts + 1, above + 1, above], axis=1).astype(np.uint32)
    # A ceiling lists its outline as the floor under it does, so clockwise from its own front.
    a, b, c, d = charts.corners.swapaxes(0, 1)
    is_clockwise = (np.cross(c - a, d - b) * charts.normals[:, 0]).sum(axis=1) < 0
    quads = np.where(is_clockwise[owners[firsts], None], quads[:, ::-1], quads)
    triangles = quads[:, QUAD].reshape(-1, 3)
    first, second, third = (positions.take(corner, axis=0) for corner in triangles.T)
    has_area = np.abs(np.cross(second - first, third - first)) @ np.ones(3) > 1e-7
    normals /= np.sqrt(normals**2 @ np.ones((3, 1), np.float32))
    sides = np.zeros((len(charts.sizes), 4), np.int32)
    sides[:, 0] = charts.sizes[:, 0] * charts.sizes[:, 1]  # no outline now, but still one face
    return Faces(positions, normals, uvs, triangles[has_area], sides), inset


def _strips_per_cell(level: Level, density: int) -> int:
    """Return the strips along a cell's side for about `density` to a square; 0 if one is many."""
    return (3 * density + level.square_cells) // (3 * level.square_cells)


def _cells_along(level: Level, faces: Faces) -> Array | int:
    """Return (faces, 2): the cells along each face's first side and its second, in plan."""
    if level.square_cells == 1:
        return 1
    corners = faces.positions.take(corner_vertices(faces.side_counts), axis=0)
    points = np.stack(level.to_grid(corners[..., 0], corners[..., 2]), axis=2)
    cells = np.rint(np.abs(points[:, 1:3] - points[:, :2]).max(axis=2)).astype(np.int32)
    # A face with a corner off the lattice is a tread or on a curve, and so is of one cell.
    is_merged = np.abs(points - np.rint(points)).max(axis=(1, 2)) < _ON_LATTICE
    return np.asarray(np.maximum(cells * is_merged[:, None], 1))


def _take_faces(faces: Faces, which: Mask) -> Faces:
    """Select whole faces by a mask."""
    kept = which.repeat(faces.side_counts.sum(axis=1))
    numbers = np.cumsum(kept, dtype=np.uint32) - kept
    indices = numbers[faces.indices[kept[faces.indices[:, 0]]]]
    positions, normals, uvs = (each[kept] for each in faces[:3])
    return Faces(positions, normals, uvs, indices, faces.side_counts[which])


def _inset_vertices(faces: Faces) -> Floats:
    """Return (n, 3): the vertices of faces, moved in from their outlines for shadow tests."""
    if not len(faces.positions):
        return faces.positions
    charts = face_charts(faces.positions, faces.normals, faces.side_counts, density=0)
    corners = charts.samples().inset.reshape(-1, 4, 3)[:, [0, 1, 3, 2]]
    return interpolate(corners, *face_coordinates(faces.positions, faces.side_counts)).astype("f4")


class Baker:
    """Samples a level's light at vertices, and caches the work for each box of cells."""

    def __init__(self, level: Level) -> None:
        self._level = level
        self._sampler = lru_cache(_BOXES_KEPT)(light_model(level).sampler)

    def light_at(self, positions: Floats, inset: Floats, normals: Floats) -> Array:
        """Return (n, 3) linear light at world positions, as `gather_light` in common.glsl does."""
        level, light = self._level, np.empty((3, len(positions)), np.float32)
        even: Array = level.settings.ambient * shading.ambient_tint(level.settings.ambient_color)
        even = (even + _TORCH_SHARE * shading.TORCH).astype(np.float32)[:, None]

        side = _BOX * level.square_cells

        def light_chunk(chunk: tuple[int, Array]) -> None:
            number, own = chunk
            row, col = divmod(number, level.box.chunk_counts(side)[0])
            box = level.box.chunk(col, row, side)
            points, facing = positions.take(own, axis=0), normals.take(own, axis=0)
            mapped = self._sampler(box)(points, inset.take(own, axis=0), facing)
            mapped = np.multiply(mapped, np.float32(1 / 255), order="C")
            lamps = shading.PEAK * mapped[:3] ** 2
            lit = (shading.side_shade(facing) * even + lamps) * mapped[3]
            for channel, values in zip(light, lit, strict=True):
                channel[own] = values

        chunks = level.box.chunk_numbers(*level.to_grid(positions[:, 0], positions[:, 2]), side)
        parallel_map(light_chunk, group_by(chunks), len(positions))
        return light.T
