"""The level, and all that is derived from its grid: heights, edges, gates, decor and the start."""

from .level import MAX_SIDE, SQUARE, Heightmap, Level, require_size, stacked, with_source
from .source import Source, UnknownColors

__all__ = [
    "MAX_SIDE",
    "SQUARE",
    "Heightmap",
    "Level",
    "Source",
    "UnknownColors",
    "require_size",
    "stacked",
    "with_source",
]
