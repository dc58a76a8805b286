"""A level and all that follows from its grid alone: its shape, its gates, its start."""

from .level import CELL, MAX_SIDE, Heightmap, Level, Strays, require_size

__all__ = ["CELL", "MAX_SIDE", "Heightmap", "Level", "Strays", "require_size"]
