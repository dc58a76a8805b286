"""What the parts of one GLB share while it is put together."""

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
    def __init__(self, level: Level, scale: float, lights: str, for_godot: bool) -> None:
        self.level, self.scale, self.lights, self.for_godot = level, scale, lights, for_godot
        self.sector_map = build_sector_map(level)
        self.baked, self.light_at = lights == "baked", Baker(level).light_at
        self.document = Document()
        self.named: Callable[[str], str] = godot.unhinted if for_godot else str
        self.meshes = Meshes(self.document, level, scale, self.baked, self.named)
        self.cuts = 1  # strips to a cell's side, if it is baked

    def positions(self, cols: Array, rows: Array, lift: Array | float = 0) -> Array:
        return np.asarray(
            (self.sector_map.centres(cols, rows) + np.outer(lift, (0, 1, 0))) * self.scale
        )


def rules_of(tile: Tile) -> Entry:
    """Those that a tile has, for a game's own code to act on."""
    keys = "needs", "hurts", "chases", "says"
    return {key: value for key in keys if (value := getattr(tile, key))}
