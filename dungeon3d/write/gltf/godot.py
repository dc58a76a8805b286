"""Adapting a GLB to Godot: avoiding its import hints, and chunking for its light limit."""

import logging
import re

import numpy as np

from ...grid import Array
from ...grid.grouping import expand_groups, group_starts, stable_order
from ...level import Level
from ...mesh.buffers import Faces
from ..decor import light_points

ENERGY = 0.08  # intensity per squared unit of range; Godot uses the intensity as its energy
MAX_LIGHTS_IN_VIEW = 512  # the default of the Forward+ renderer
_MAX_MESH_LIGHTS = 8  # on one mesh, in the Mobile and Compatibility renderers
_CHUNK_SIDES = (32, 16, 8, 4, 2, 1)  # squares
_MAX_CHUNKS = 1 << 16
# Godot's import hints. They count after a $, or as a suffix before any digits and underscores.
_HINTS = "noimp|(?:conv)?col(?:only)?|occ(?:only)?|navmesh|rigid|vehicle|wheel|alpha|vcol"
_HINTED = re.compile(rf"\$(?:{_HINTS})|[-_](?:{_HINTS})[\d_ ]*$", re.IGNORECASE)

log = logging.getLogger("dungeon3d")


def escape_hints(name: str) -> str:
    """Append `_tile` to a name that Godot would read as an import hint, such as `wagon_wheel`."""
    return f"{name.replace('$', '_')}_tile" if _HINTED.search(name) else name


def note_vertex_colors() -> None:
    """Warn that Godot 4.7's importer leaves vertex colours, and so baked light, switched off."""
    # The import hint -vcol would switch them on, but also reads them as sRGB, which is too dark.
    log.warning(
        "if Godot 4.7 shows no baked light, extract the materials and turn on "
        "Vertex Color > Use as Albedo in each"
    )


def chunk_side(level: Level, has_lights: bool) -> int:
    """Choose the largest chunk side, in cells, that keeps within Godot's lights per mesh."""
    sides = [side * level.square_cells for side in _CHUNK_SIDES]
    sides = [side for side in sides if level.grid.size / side**2 <= _MAX_CHUNKS]
    worst = {}
    for side in sides:
        worst[side] = _peak_light_count(level, side) if has_lights else 0
        if worst[side] <= _MAX_MESH_LIGHTS:
            return side
    best = min(worst, key=worst.__getitem__)
    log.warning(
        f"up to {worst[best]} lights reach one piece, and Godot's Mobile and Compatibility "
        f"renderers use only {_MAX_MESH_LIGHTS}; "
        "use Forward+, a smaller light radius or --lights baked"
    )
    return best


def split_into_chunks(
    level: Level, faces: Faces, side: int
) -> tuple[Faces, Array, tuple[Array, Array], Array]:
    """Sort faces into chunks of `side` × `side` cells.

    Returns the sorted faces, with indices relative to each chunk's first vertex; the permutation of
    the vertices; each chunk's vertex and triangle counts; and the (2, n) columns and rows of the
    chunks.
    """
    sizes = faces.side_counts.sum(axis=1)
    firsts = group_starts(sizes)
    middles = np.add.reduceat(faces.positions, firsts, dtype=float) / sizes[:, None]
    middles -= faces.normals[firsts] * level.cell_size / 4  # a wall belongs to the cell behind it
    owners = level.box.chunk_numbers(*level.to_grid(*middles.T[::2]), side).repeat(sizes)
    chunks = owners.take(faces.indices[:, 0])

    vertex_order, triangle_order = stable_order(owners), stable_order(chunks)
    numbers, vertices = np.unique(owners, return_counts=True)
    triangles = np.bincount(chunks)[numbers]
    renumbered = np.empty(len(owners), np.uint32)
    renumbered[vertex_order] = expand_groups(vertices)[1]
    ordered = Faces(
        faces.positions[vertex_order],
        faces.normals[vertex_order],
        faces.uvs[vertex_order],
        renumbered[faces.indices[triangle_order]],
    )
    rows, cols = np.divmod(numbers, level.box.chunk_counts(side)[0])
    return ordered, vertex_order, (vertices, triangles), np.array([cols, rows])


def _peak_light_count(level: Level, side: int) -> int:
    """Return the most lights that reach one chunk, using a 2D difference array.

    Godot pairs a light with every mesh whose bounding box touches its own.
    """
    shape = level.box.chunk_counts(side)[::-1]
    changes = np.zeros((shape[0] + 1, shape[1] + 1), np.int64)
    for tile_index, points in light_points(level).items():
        light, middles = level.settings.tiles_and_decor[tile_index].light, points[:, ::-1]
        assert light is not None
        radius = light.radius * level.square_cells
        first = np.ceil((middles - radius) / side) - 1
        stop = np.floor((middles + radius) / side) + 1
        (top, left), (bottom, right) = (np.clip(e, 0, shape).astype(int).T for e in (first, stop))
        for rows, cols, sign in (
            (top, left, 1),
            (top, right, -1),
            (bottom, left, -1),
            (bottom, right, 1),
        ):
            np.add.at(changes, (rows, cols), sign)
    return int(changes.cumsum(axis=0).cumsum(axis=1).max())
