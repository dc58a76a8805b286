"""A level as the page draws it: finished vertex buffers, lightmaps and materials."""

from collections.abc import Callable
from functools import cache
from itertools import product
from typing import TypeAlias

import numpy as np

from ...grid import Array
from ...grid.jobs import run_to_end
from ...level import Level
from ...level.body import FIELD_OF_VIEW, Player
from ...level.gates import door_travel, sink_depths
from ...level.heights.sectors import ROOF_THICKNESS
from ...level.sector_map import y_range
from ...level.storeys import y_bounds
from ...level.things import home_cells, painted_things
from ...light import shading
from ...mesh.buffers import MaterialId
from ...progress import with_progress
from ...scene import materials
from ...scene.geometry import ChunkGeometry, build_geometry
from ...scene.shaders import Attributes
from ...visibility.camera import eye_camera
from ...visibility.culling import chunk_side
from ...visibility.storeys import has_faces, slab_openings
from ...world.state import State
from .library import Library, float_columns
from .light import light_data
from .meshes import mesh_data
from .occlusion import occluder_data, roofed_cells
from .rules import cell_numbers

_FLICKER_SECONDS = 10  # after which it repeats
_OVERHANG = 2  # squares by which smooth walls and sprites may stand out of their chunk

Data: TypeAlias = dict[str, object]


def scene_data(level: Level, library: Library) -> tuple[Data, list[Data]]:
    """Return a level's `Scene` of data.d.ts, and the `ChunkContent` of each of its chunks.

    Its shaders and textures are added to the library.
    """
    defines, state = materials.level_defines(level, "lit"), State(level)
    surface_materials: list[object] = []

    @cache
    def material_number(material: MaterialId) -> int:
        surface_materials.append(
            library.describe(materials.surface_material(level, material), defines)
        )
        return len(surface_materials) - 1

    def sprite_data(index: int) -> Data:
        tile = level.settings.tiles_and_decor[index]
        assert tile.art is not None
        # A foe that has not been struck has no `in_struck`, which WebGL then reads as zeros.
        own = materials.sprite_materials(level, index, is_struck=bool(tile.health))
        return {
            "materials": [library.describe(each, defines) for each in own],
            "fps": tile.fps,
            "frames": tile.art.frames.walk,
            "range": tile.sprite_height / materials.SMALLEST_SPRITE,
            "farthest": materials.farthest_sprite(level, index),
            "radius": materials.bounding_radius(tile),
        }

    sky = materials.sky_material(level)
    flickers = np.array(
        [materials.flickers(level, step / 60) for step in range(60 * _FLICKER_SECONDS)], np.float32
    )
    places = product(level.box.split(chunk_side(level)), state.storey_states)
    places_used = [(box, own) for box, own in places if has_faces(own.level, box)]
    chunks, contents, sprites = [], [], set[int]()
    for box, own in with_progress(places_used, "lighting chunk"):
        geometry = run_to_end(build_geometry(own.level, box))
        batches = geometry.sprites(own)
        chunks.append(_chunk_data(geometry, batches))
        contents.append(_chunk_content(geometry, material_number))
        sprites.update(batches)
    sprites.update([level.settings.used_tiles[i].item() for i in sprites if i < len(level.tiles)])
    in_a_corner = eye_camera(level, Player(0, 0, 0, height=y_range(level)[1]), (1, 1))
    scene: Data = {
        "chunks": chunks,
        "materials": surface_materials,
        "sprites": {index: sprite_data(index) for index in sorted(sprites)},
        "sky": sky and library.describe(sky, defines),
        "background": [channel / 255 for channel in level.settings.background],
        "uniforms": materials.level_uniforms(level, is_overhead=False),
        "flicker": flickers if (flickers != 1).any() else flickers[:1],
        "lampRange": shading.LAMP_RANGE,
        "lens": {"fov": FIELD_OF_VIEW, "near": in_a_corner.near, "far": in_a_corner.far},
        "storeys": [_storey_data(storey) for storey in level.all_storeys],
        "yRange": y_range(level),
    }
    return scene, contents


def _storey_data(level: Level) -> Data:
    """Return one `StoreyView`."""
    low, high = y_bounds(level)
    if not level.stack:
        high += max(tile.sprite_height for tile in level.settings.tiles_and_decor)
    return {
        "yRange": (low, high) if low <= high else (level.y, level.y),
        "slab": {
            "ys": (level.y - ROOF_THICKNESS, level.y),
            "openings": slab_openings(level).tolist(),
        }
        if level.storey
        else None,
        "isRoofed": roofed_cells(level).tobytes(),
    }


def _chunk_data(geometry: ChunkGeometry, sprites: dict[int, Attributes]) -> Data:
    """Return one `ChunkData`."""
    level = geometry.level
    radii = (materials.bounding_radius(level.settings.tiles_and_decor[n]) for n in sprites)
    widest = max(radii, default=0) / level.cell_size
    # An open leaf ends up to twice its width from its door's anchor.
    leaves = 2 * geometry.gates.widths.max(initial=0)
    return {
        "storey": level.storey,
        "box": geometry.box,
        "overhang": max(_OVERHANG * level.square_cells, leaves, widest),
        "occluders": occluder_data(geometry),
        "sprites": [
            {"tile": tile, "cells": _anchors(geometry, tile), "columns": float_columns(attributes)}
            for tile, attributes in sprites.items()
        ],
    }


def _chunk_content(geometry: ChunkGeometry, material_number: Callable[[MaterialId], int]) -> Data:
    """Return one `ChunkContent`. `material_number` indexes the scene's materials."""
    level, gates = geometry.level, geometry.gates
    return {
        "meshes": [mesh_data(geometry, lit, material_number) for lit in geometry.static_meshes],
        "gates": {
            "mesh": mesh_data(geometry, geometry.shut_gates, material_number),
            "owners": geometry.gate_of_vertex.astype(np.uint32),
            "cells": cell_numbers(level, gates.cols, gates.rows),
            "travels": door_travel(level, gates).astype(np.float32),
            "depths": sink_depths(gates).astype(np.float32),
        }
        if len(gates.cols)
        else None,
        "light": light_data(geometry),
    }


def _anchors(geometry: ChunkGeometry, tile: int) -> Array:
    """Return the numbers of the anchors of a chunk's sprites of one tile; none for decor."""
    level = geometry.level
    things = painted_things(level, np.arange(len(level.tiles)) == tile, geometry.box)
    return cell_numbers(level, *home_cells(things))
