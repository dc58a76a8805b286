"""The grid of squares that a tabletop map or a print is measured by."""

from ..grid import CellGrid
from ..level import Level
from ..options import SQUARE_CELLS


def square_grid(level: Level) -> CellGrid:
    """Return grid lines, in cells, that cover the level with whole squares.

    They are the lines ruled on its map, which may begin outside the level and lie a fractional
    number of cells apart, unless `square_cells` has been set to another scale than theirs.
    """
    ruled = level.source.squares
    if ruled and abs(min(ruled.cell, SQUARE_CELLS[1]) - level.square_cells) <= 0.5:
        return ruled
    return CellGrid.over((level.width, level.height), level.square_cells)


def size_in_squares(level: Level) -> str:
    """Describe a level's size for a message about a limit."""
    down, across = square_grid(level).shape
    return f"{across}×{down} {'cells' if level.square_cells == 1 else 'squares'}"
