"""A level as one GLB file."""

from pathlib import Path

import numpy as np

from ...errors import DungeonError
from ...grid import Array
from ...level import Level
from ...level.gates import find_gates
from ...level.navigation.start import find_start
from ...level.patches import patch_counts
from ...light.bake import density_for, face_side
from ...mesh.buffers import Mesh
from ...mesh.shapes import sprite_kinds
from ...mesh.surface import mesh_layout, whole_layouts
from ..decor import WholeDecor, decor_within_limit, require_decor_within_limit
from ..files import ByteStream
from ..names import storey_name
from . import godot
from .builder import Builder
from .container import Document
from .lights import light_nodes, note_many_lights
from .surfaces import surface_nodes, trim_nodes
from .things import gate_nodes, scatter_nodes, sprite_nodes, start_node

MAX_THINGS = 1_000_000  # sprites, gates and lights in one file


def glb_files(
    level: Level, path: Path, mesh: str, scale: float, lights: str, engine: str | None
) -> dict[Path, ByteStream]:
    """Export the level as a GLB, or raise `DungeonError` if it is over a limit."""
    is_counted = level.is_billboard | level.is_gate | level.is_light
    things = sum(patch_counts(each)[is_counted].sum() for each in level.all_storeys)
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
    """Add the nodes of all storeys and the scene to the document. `mode` is the mesh mode."""
    level = glb.level
    side = godot.chunk_side(level, glb.lights == "point") if glb.for_godot else None
    meshes = _meshes_for_baking(glb, mode) if glb.baked else _meshes(level, mode, side)
    surfaces = sum(each.triangle_count for each in meshes)
    decor = decor_within_limit(level, surfaces, shares_meshes=True)

    roots, start, lights = list[int](), find_start(level), 0
    for storey, mesh, own in zip(level.all_storeys, meshes, decor, strict=True):
        if storey is not glb.level:
            glb.enter(storey)
        roots += surface_nodes(glb, mesh, side)
        groups = _thing_groups(glb, own, side)
        roots += [
            _group_node(glb, storey_name(storey, name), nodes)
            for name, nodes in groups.items()
            if nodes
        ]
        lights += sum(map(len, groups["lights"]))
        if start and start.storey == storey.storey:
            roots.append(start_node(glb, start))
    note_many_lights(lights, glb.for_godot)
    glb.document.root["scene"] = glb.document.add("scenes", {"name": level.name, "nodes": roots})
    return glb.document


def _thing_groups(glb: Builder, decor: WholeDecor, side: int | None) -> dict[str, list[Array]]:
    """Add the nodes of one storey but for its surfaces; return their indices by parent's name."""
    level, gates = glb.level, find_gates(glb.sector_map)
    is_exit = level.settings.of_kind("exit")
    return {
        "doors": gate_nodes(glb, gates.take(gates.is_door)),
        "secrets": gate_nodes(glb, gates.take(~gates.is_door)),
        "sprites": [sprite_nodes(glb, tile) for tile in sprite_kinds(level) if not is_exit[tile]],
        "exits": [sprite_nodes(glb, tile) for tile in sprite_kinds(level) if is_exit[tile]],
        "trim": [trim_nodes(glb, each, side) for each in decor.trim],
        "scatter": [scatter_nodes(glb, *each) for each in decor.sprites.items()],
        "lights": light_nodes(glb) if glb.lights == "point" else [],
    }


def _meshes(level: Level, mode: str, cut: int | None) -> list[Mesh]:
    """Build the mesh of each storey."""
    return [mesh_layout(each) for each in whole_layouts(level, mode, cut)]


def _meshes_for_baking(glb: Builder, mode: str) -> list[Mesh]:
    """Build meshes whose faces are small enough to take baked light, and set `glb.density`."""
    level, square = glb.level, glb.level.square_cells
    # Faces of one cell are the culled mesh, whose size is checked before it is built.
    meshes = _meshes(level, "culled" if mode == "merged" and square == 1 else mode, square)
    glb.density = density_for(sum(each.triangle_count for each in meshes) // 2)
    side = face_side(level, glb.density)
    return _meshes(level, mode, side) if mode == "merged" and side != square else meshes


def _group_node(glb: Builder, name: str, children: list[Array]) -> int:
    """Add a named parent node over arrays of node indices, and return its index."""
    return glb.document.add("nodes", {"name": name, "children": np.concatenate(children).tolist()})
