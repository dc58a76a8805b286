"""A level as one GLB file."""

from pathlib import Path

import numpy as np

from ...errors import DungeonError
from ...grid import Array
from ...level import Level
from ...level.gates import find_gates
from ...level.patches import patch_counts
from ...light.bake import density_for, face_side
from ...mesh.buffers import Mesh
from ...mesh.shapes import shape_triangles, sprite_kinds
from ...mesh.surface import require_triangles, whole_mesh
from ..decor import require_decor_within_limit, whole_decor
from ..files import ByteStream
from . import godot
from .builder import Builder
from .container import Document
from .lights import light_nodes
from .surfaces import surface_nodes, trim_nodes
from .things import gate_nodes, scatter_nodes, sprite_nodes, start_nodes

MAX_THINGS = 1_000_000  # sprites, gates and lights in one file


def glb_files(
    level: Level, path: Path, mesh: str, scale: float, lights: str, engine: str | None
) -> dict[Path, ByteStream]:
    """Export the level as a GLB, or raise `DungeonError` if it is over a limit."""
    things = patch_counts(level)[level.is_billboard | level.is_gate | level.is_light].sum()
    if things > MAX_THINGS:
        raise DungeonError(
            f"{level.label}: {things:,} sprites, doors and lights are over the limit of "
            f"{MAX_THINGS:,} for a GLB"
        )
    require_decor_within_limit(level)
    if engine == "godot" and lights == "baked":
        godot.note_vertex_colors()
    return {path: _build_scene(Builder(level, scale, lights, engine == "godot"), mesh).glb()}


def _build_scene(glb: Builder, mode: str) -> Document:
    """Add all of the level's nodes and the scene to the document. `mode` is the mesh mode."""
    level = glb.level
    side = godot.chunk_side(level, glb.lights == "point") if glb.for_godot else None
    mesh = _mesh_for_baking(glb, mode) if glb.baked else whole_mesh(level, mode, side)
    decor = whole_decor(level)
    require_triangles(level, mesh.triangle_count + shape_triangles(level) + decor.triangle_count)

    roots = list(surface_nodes(glb, mesh, side))
    gates = find_gates(glb.sector_map)
    is_exit = level.settings.of_kind("exit")
    groups = {
        "doors": gate_nodes(glb, gates.take(gates.is_door)),
        "secrets": gate_nodes(glb, gates.take(~gates.is_door)),
        "sprites": [sprite_nodes(glb, tile) for tile in sprite_kinds(level) if not is_exit[tile]],
        "exits": [sprite_nodes(glb, tile) for tile in sprite_kinds(level) if is_exit[tile]],
        "trim": [trim_nodes(glb, each, side) for each in decor.trim],
        "scatter": [scatter_nodes(glb, *each) for each in decor.sprites.items()],
        "lights": light_nodes(glb) if glb.lights == "point" else [],
    }
    roots += [_group_node(glb, name, nodes) for name, nodes in groups.items() if nodes]
    roots += start_nodes(glb)
    glb.document.root["scene"] = glb.document.add("scenes", {"name": level.name, "nodes": roots})
    return glb.document


def _mesh_for_baking(glb: Builder, mode: str) -> Mesh:
    """Build a mesh whose faces are small enough to take baked light, and set `glb.density`."""
    level, square = glb.level, glb.level.square_cells
    # Faces of one cell are the culled mesh, whose size is checked before it is built.
    mesh = whole_mesh(level, "culled" if mode == "merged" and square == 1 else mode, square)
    glb.density = density_for(mesh.triangle_count // 2)
    side = face_side(level, glb.density)
    return whole_mesh(level, mode, side) if mode == "merged" and side != square else mesh


def _group_node(glb: Builder, name: str, children: list[Array]) -> int:
    """Add a named parent node over arrays of node indices, and return its index."""
    return glb.document.add("nodes", {"name": name, "children": np.concatenate(children).tolist()})
