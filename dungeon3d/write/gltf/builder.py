"""The state that the parts of the GLB exporter share."""

from collections.abc import Callable

import numpy as np

from ...grid import Array
from ...level import Level
from ...level.sector_map import build_sector_map
from ...level.tiles import Tile
from ...light.bake import Baker
from . import godot
from .container import Document, Entry
from .meshes import Meshes


class Builder:
    """One GLB export in progress: the level, the options and the document so far."""

    def __init__(self, level: Level, scale: float, lights: str, for_godot: bool) -> None:
        self.level, self.scale, self.lights, self.for_godot = level, scale, lights, for_godot
        self.sector_map = build_sector_map(level)
        self.baked, self.light_at = lights == "baked", Baker(level).light_at
        self.document = Document()
        self.escape_name: Callable[[str], str] = godot.escape_hints if for_godot else str
        self.meshes = Meshes(self.document, level, scale, self.baked, self.escape_name)
        self.density = 1  # quads along a square's side, for baked light

    def positions(self, points: Array, lift: Array | float = 0) -> Array:
        """Return (n, 3) scaled positions, `lift` world units above the floor at (n, 2) points."""
        feet = self.sector_map.floor_points(*points.T)
        return np.asarray((feet + np.outer(lift, (0, 1, 0))) * self.scale)


def rule_extras(tile: Tile) -> Entry:
    """Return the gameplay rules that a tile sets, for a node's `extras`."""
    keys = "needs", "hurts", "chases", "says"
    return {key: value for key in keys if (value := getattr(tile, key))}
