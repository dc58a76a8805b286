"""A level as the page draws it: finished buffers and light, and a list of looks to draw them in."""

from collections.abc import Callable
from functools import cache

import numpy as np

from ...grid import Array
from ...grid.steps import finished
from ...level import Level
from ...level.body import FIELD_OF_VIEW, Player
from ...level.gates import door_travel, sunk
from ...level.terrain import y_range
from ...light import model
from ...mesh.buffers import Material
from ...progress import tallied
from ...sight.camera import eye_camera
from ...sight.visibility import PIECE
from ...stage import looks
from ...stage.scenery import Columns, LitMesh, Scenery, scenery_of
from ...world.state import State
from .library import Library
from .light import light_data
from .rules import cell_numbers

_FLICKER_SECONDS = 10  # after which it repeats


def scene_data(level: Level, library: Library) -> dict[str, object]:
    switches, state = looks.level_switches(level, "lit"), State(level)
    surface_looks: list[object] = []

    @cache
    def look_number(material: Material) -> int:
        surface_looks.append(library.described(looks.surface_look(level, material), switches))
        return len(surface_looks) - 1

    def sprite_data(index: int) -> dict[str, object]:
        tile = level.settings.looks[index]
        assert tile.art is not None
        return {
            "looks": [
                library.described(look, switches) for look in looks.sprite_looks(level, index)
            ],
            "fps": tile.fps,
            "frames": tile.art.pixels.shape[1],
            "range": tile.sprite_height / looks.SMALLEST_SPRITE,
        }

    sky, times = looks.sky_look(level), range(60 * _FLICKER_SECONDS * looks.flickers(level) or 1)
    pieces, sprites = [], set[int]()
    for box in tallied(level.box.split(PIECE), "lighting piece"):
        scenery = finished(scenery_of(level, box))
        batches = scenery.sprites(state)
        pieces.append(_piece_data(scenery, batches, look_number))
        sprites.update(batches)
    lowest, highest = y_range(level)
    in_a_corner = eye_camera(level, Player(0, 0, 0, height=highest), (1, 1))
    return {
        "pieces": pieces,
        "looks": surface_looks,
        "sprites": {index: sprite_data(index) for index in sorted(sprites)},
        "sky": sky and library.described(sky, switches),
        "background": [channel / 255 for channel in level.settings.background],
        "uniforms": looks.level_uniforms(level, is_survey=False),
        "flicker": np.array([model.flicker(step / 60) for step in times], np.float32),
        "lampRange": model.LAMP_RANGE,
        "lens": {"field": FIELD_OF_VIEW, "near": in_a_corner.near, "far": in_a_corner.far},
        "yRange": (lowest, highest + max(look.sprite_height for look in level.settings.looks)),
    }


def _piece_data(
    scenery: Scenery, sprites: dict[int, Columns], look_number: Callable[[Material], int]
) -> dict[str, object]:
    def mesh_data(lit: LitMesh) -> dict[str, object]:
        parts = [
            (look_number(part.material), part.triangles.start, part.triangles.stop)
            for part in lit.mesh.parts
        ]
        return {"columns": _floats(lit.columns()), "indices": lit.mesh.indices, "parts": parts}

    level, gates = scenery.level, scenery.gates
    return {
        "box": scenery.box,
        "meshes": [mesh_data(lit) for lit in scenery.still],
        "gates": {
            "mesh": mesh_data(scenery.shut_gates),
            "owners": scenery.gate_of_vertex.astype(np.uint32),
            "cells": cell_numbers(level, gates.cols, gates.rows),
            "travels": door_travel(level, gates).astype(np.float32),
            "depths": sunk(gates).astype(np.float32),
        }
        if len(gates.cols)
        else None,
        "sprites": [
            {"tile": tile, "cells": _cells(level, tile, columns), "columns": _floats(columns)}
            for tile, columns in sprites.items()
        ],
        "light": light_data(scenery),
    }


def _floats(columns: Columns) -> dict[str, object]:
    return {
        name: {"width": rows.shape[1], "values": rows.astype(np.float32)}
        for name, rows in columns.items()
    }


def _cells(level: Level, look: int, sprites: Columns) -> Array:
    """Those that they are painted in. What a theme scatters has none, and is never taken."""
    x, _, z = sprites["in_foot"].T
    cols, rows = level.to_grid(x, z)
    cells = cell_numbers(level, cols.astype(int), rows.astype(int))
    return cells if look < len(level.tiles) else cells[:0]
