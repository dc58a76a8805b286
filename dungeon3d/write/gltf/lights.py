"""GLB point lights (KHR_lights_punctual)."""

import logging

import numpy as np

from ...grid import Array
from ...level import SQUARE
from ...level.colors import linear_color
from ..columns import join_columns
from ..decor import light_points
from ..names import place_names
from . import godot
from .builder import Builder
from .container import Entry

_MANY_LIGHTS = 32  # three.js and other forward renderers pay for every light at every pixel
_CANDELA = 0.14  # candela per squared unit of range: about as bright as in the viewer
_PUNCTUAL = "KHR_lights_punctual"

log = logging.getLogger("dungeon3d")


def light_nodes(glb: Builder) -> list[Array]:
    """Add a point light at each lamp and torch; return node indices, an array for each tile."""
    level, nodes = glb.level, []
    known = glb.document.root.get("extensions", {}).get(_PUNCTUAL, {})  # of the storeys below
    lights: list[Entry] = known.get("lights", [])
    for tile_index, points in light_points(level).items():
        tile = level.settings.tiles_and_decor[tile_index]
        assert tile.light is not None
        reach = tile.light.radius * SQUARE * glb.scale
        # Lift the light above its sprite, whose crossed quads would shadow it.
        lift = max(tile.light_y, tile.lift + 1.02 * tile.sprite_height * tile.is_billboard)
        cols, rows = points.T.astype(np.intp)
        under = glb.sector_map.at(cols, rows)
        lifts = np.minimum(lift, 0.9 * (under.ceiling - under.floor).astype(float))
        node = {
            "name": join_columns(b"light_", place_names(level, cols, rows)),
            "translation": list(glb.positions(points, lifts).T),
            "extensions": {_PUNCTUAL: {"light": len(lights)}},
        }
        nodes.append(glb.document.add_many("nodes", node))
        color = linear_color(tile.light.color).astype(float).round(4).tolist()
        intensity = (godot.ENERGY if glb.for_godot else _CANDELA) * reach**2
        lights.append(
            {
                "name": tile.name,
                "type": "point",
                "color": color,
                "intensity": intensity,
                "range": reach,
            }
        )
    if lights:
        glb.document.root["extensionsUsed"] = [_PUNCTUAL]
        glb.document.root["extensions"] = {_PUNCTUAL: {"lights": lights}}
    return nodes


def note_many_lights(count: int, for_godot: bool) -> None:
    """Warn if a file has more lights than engines take well."""
    if count > (godot.MAX_LIGHTS_IN_VIEW if for_godot else _MANY_LIGHTS):
        log.warning(
            f"{count:,} lights are more than engines take well; "
            "if the level is slow or dark there, use --lights baked"
        )
