"""GLB nodes for walls, floors, ceilings and trim."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from ...grid import Array
from ...light.bake import subdivide, subdivide_surface
from ...mesh.buffers import Faces, MaterialId, Mesh, faces_of
from ...mesh.trim import Trim, bend_normals
from ...progress import with_progress
from ..columns import join_columns
from ..names import place_names, safe_name, storey_name
from . import godot
from .builder import Builder, rule_extras
from .container import Entry


def surface_nodes(glb: Builder, mesh: Mesh, side: int | None) -> Iterator[int]:
    """Add the `walls`, `floors` and `ceilings` nodes, and yield their indices.

    With a `side`, for Godot, each is split into child chunks of that many cells a side.
    """
    add_many = glb.document.add_many
    for group, parts in groupby(mesh.parts, lambda part: part.group):
        primitives, chunks = [], []
        for part in with_progress(list(parts), f"{group}, material"):
            faces, light = faces_of(mesh, part), None
            if glb.baked:
                faces, inner = subdivide_surface(glb.level, faces, glb.density)
                light = glb.light_at(faces.positions, inner, faces.normals)
            tile = glb.level.tiles[part.material.tile]
            rules = rule_extras(tile) if group == "floors" else {}
            extras = {"extras": {"tile": tile.name} | rules} if rules else {}
            if side is None:
                primitive = glb.meshes.primitives(part.material, faces, light)
                if rules:  # such a floor needs a node of its own
                    node = _mesh_node(glb, safe_name(tile.name), [primitive]) | extras
                    chunks.append(add_many("nodes", node))
                else:
                    primitives.append(primitive)
                continue
            chunks.append(_chunk_nodes(glb, part.material, faces, light, side, b"-col", extras))
        node = (
            _mesh_node(glb, group, primitives)
            if primitives
            else {"name": storey_name(glb.level, group)}
        )
        if chunks:
            node["children"] = np.concatenate(chunks).tolist()
        yield glb.document.add("nodes", node)


def trim_nodes(glb: Builder, trim: Trim, side: int | None) -> Array:
    """Add one kind of trim, whole or in chunks of `side` cells; return the node indices."""
    level, faces, light = glb.level, trim.faces, None
    if glb.baked:
        faces, inner = subdivide(level, faces, 1)
        shifts = (trim.light_points - trim.faces.positions)[::4].repeat(
            faces.side_counts.sum(axis=1), axis=0
        )
        light = glb.light_at(
            faces.positions + shifts, inner + shifts, bend_normals(faces.normals, shifts)
        )
    if side:
        return _chunk_nodes(glb, trim.material, faces, light, side, b"", {})
    primitive = glb.meshes.primitives(trim.material, faces, light)
    node = _mesh_node(glb, safe_name(trim.material.name(level)), [primitive])
    return glb.document.add_many("nodes", node)


def _chunk_nodes(
    glb: Builder,
    material: MaterialId,
    faces: Faces,
    light: Array | None,
    side: int,
    hint: bytes,
    extras: Entry,
) -> Array:
    """Add a mesh and a node for each chunk of `side` × `side` cells; return the node indices."""
    faces, order, counts, (cols, rows) = godot.split_into_chunks(glb.level, faces, side)
    template = glb.meshes.primitives(
        material, faces, None if light is None else light[order], counts
    )
    names = join_columns(
        f"{safe_name(material.name(glb.level))}_piece_".encode(), place_names(glb.level, cols, rows)
    )
    meshes = glb.document.add_many("meshes", {"name": names, "primitives": [template]})
    node = {"name": join_columns(names, hint) if hint else names, "mesh": meshes}
    return glb.document.add_many("nodes", node | extras)


def _mesh_node(glb: Builder, name: str, primitives: list[Entry]) -> Entry:
    """Add a mesh, and return the entry of a node that shows it, for the caller to add."""
    name = storey_name(glb.level, name)
    mesh = glb.document.add("meshes", {"name": name, "primitives": primitives})
    return {"name": name, "mesh": mesh}
