"""The state that the parts of the GLB exporter share."""

from collections.abc import Callable

import numpy as np

from ...grid import Array
from ...level import Level
from ...level.needs import Needs
from ...level.sector_map import build_sector_map
from ...level.tiles import Tile
from ...light.bake import Baker
from . import godot
from .container import Document, Entry
from .meshes import Meshes

_PLAIN_RULES = "hurts", "chases", "gives", "automatic", "leads_to", "checkpoint", "health", "heals"


class Builder:
    """One GLB export in progress: the storey at hand, the options and the document so far."""

    def __init__(self, level: Level, scale: float, lights: str, for_godot: bool) -> None:
        self.scale, self.lights, self.for_godot = scale, lights, for_godot
        self.baked = lights == "baked"
        self.enter(level)
        self.document = Document()
        self.escape_name: Callable[[str], str] = godot.escape_hints if for_godot else str
        self.meshes = Meshes(self.document, level, scale, self.baked, self.escape_name)
        self.density = 1  # quads along a square's side, for baked light

    def enter(self, level: Level) -> None:
        """Make this the storey whose nodes are added next."""
        self.level, self.sector_map = level, build_sector_map(level)
        self.light_at = Baker(level).light_at

    def place_extras(self, cols: Array | int, rows: Array | int) -> Entry:
        """Return the cell of each node for its `extras`, with any storey above the lowest."""
        storey = {"storey": self.level.storey} if self.level.storey else {}
        return {"col": cols, "row": rows} | storey

    def positions(self, points: Array, lift: Array | float = 0) -> Array:
        """Return (n, 3) scaled positions, `lift` world units above the floor at (n, 2) points."""
        feet = self.sector_map.floor_points(*points.T)
        return np.asarray((feet + np.outer(lift, (0, 1, 0))) * self.scale)


def rule_extras(tile: Tile) -> Entry:
    """Return the gameplay rules that a tile sets, as settings spell them, for a node's `extras`."""
    lines = [{"text": line.text, "needs": _spelt(line.needs)} for line in tile.says]
    is_plain = len(lines) == 1 and not tile.says[0].needs
    rules = {key: getattr(tile, key) for key in _PLAIN_RULES} | {
        "needs": _spelt(tile.needs),
        "until": _spelt(tile.until),
        "says": tile.says[0].text if is_plain else lines,
    }
    return {key: value for key, value in rules.items() if value}


def _spelt(needs: Needs) -> object:
    """Return needs as one key's name, or else as a table of names and counts."""
    if len(needs) == 1 and needs[0].times is None:
        return needs[0].name
    return {name: times or 1 for name, times in needs}
