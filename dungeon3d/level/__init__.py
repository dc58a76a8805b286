"""The level, and all that is derived from its grid: heights, edges, gates, decor and the start."""

from .level import CELL, MAX_SIDE, Heightmap, Level, require_size
from .source import Source, UnknownColors

__all__ = ["CELL", "MAX_SIDE", "Heightmap", "Level", "Source", "UnknownColors", "require_size"]
