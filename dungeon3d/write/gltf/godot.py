"""Suiting Godot: names that it leaves alone, and pieces that few lights reach."""

import logging
import re

import numpy as np

from ...grid import Array
from ...grid.grouping import expand_groups, group_starts, stable_order
from ...level import Level
from ...mesh.buffers import Faces
from ..decor import light_cells

ENERGY = 0.08  # times the square of a light's range; Godot takes the intensity as its energy
MOST_LIGHTS_IN_VIEW = 512
_MOST_LIGHTS = 8  # on one mesh, in the Mobile and Compatibility renderers
_SIDES = (32, 16, 8, 4, 2, 1)
_MOST_CHUNKS = 1 << 16
# Its importer acts on these after a $, or at the end of a name but for digits and underscores.
_HINTS = "noimp|(?:conv)?col(?:only)?|occ(?:only)?|navmesh|rigid|vehicle|wheel|alpha|vcol"
_HINTED = re.compile(rf"\$(?:{_HINTS})|[-_](?:{_HINTS})[\d_ ]*$", re.IGNORECASE)

log = logging.getLogger("dungeon3d")


def unhinted(name: str) -> str:
    """The name, changed only if Godot would take it for an order: `wagon_wheel` for a wheel."""
    return f"{name.replace('$', '_')}_tile" if _HINTED.search(name) else name


def chunk_side(level: Level, has_lights: bool) -> int:
    """The largest pieces that few enough lights reach."""
    sides = [side for side in _SIDES if level.grid.size / side**2 <= _MOST_CHUNKS]
    worst = {}
    for side in sides:
        worst[side] = _most_lights(level, side) if has_lights else 0
        if worst[side] <= _MOST_LIGHTS:
            return side
    best = min(worst, key=worst.__getitem__)
    log.warning(
        f"up to {worst[best]} lights reach one piece, and Godot's Mobile and Compatibility "
        f"renderers use only {_MOST_LIGHTS}; use Forward+, a smaller light radius or --lights baked"
    )
    return best


def split(level: Level, faces: Faces, side: int) -> tuple[Faces, Array, tuple[Array, Array], Array]:
    """Sort faces by piece.

    Returns them with indices that count within each piece, the order that their vertices were put
    in, each piece's numbers of vertices and triangles, and the pieces' columns and rows.
    """
    sizes = faces.side_counts.sum(axis=1)
    firsts = group_starts(sizes)
    middles = np.add.reduceat(faces.positions, firsts, dtype=float) / sizes[:, None]
    middles -= faces.normals[firsts] / 2  # a wall belongs to the cell behind it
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


def _most_lights(level: Level, side: int) -> int:
    """Godot pairs a light with every mesh whose box its own box touches."""
    shape = level.box.chunk_counts(side)[::-1]
    changes = np.zeros((shape[0] + 1, shape[1] + 1), np.int64)
    for look, cells in light_cells(level).items():
        light, middles = level.settings.tiles_and_decor[look].light, np.array(cells[::-1]).T + 0.5
        assert light is not None
        first = np.ceil((middles - light.radius) / side) - 1
        stop = np.floor((middles + light.radius) / side) + 1
        (top, left), (bottom, right) = (np.clip(e, 0, shape).astype(int).T for e in (first, stop))
        for rows, cols, sign in (
            (top, left, 1),
            (top, right, -1),
            (bottom, left, -1),
            (bottom, right, 1),
        ):
            np.add.at(changes, (rows, cols), sign)
    return int(changes.cumsum(axis=0).cumsum(axis=1).max())
