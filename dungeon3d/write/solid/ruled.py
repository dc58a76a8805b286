"""Making room for miniatures on a map whose walls are lines on its grid."""

from dataclasses import replace

import numpy as np

from ...grid import Bytes, CellGrid, Mask, lookup, max_filter
from ...level import Level
from ...level.tiles import NOTHING
from ..squares import square_grid
from .rock import binary_open

_MIN_CELLS = 3  # to a square; with fewer, a wall has no cell of its own on the line


def with_whole_squares(level: Level) -> Level:
    """Return a ruled map with its walls moved off the floor's squares, where rock is behind them.

    Such a wall fills the cell that holds its line. With the lines moved to the top left of those
    cells, only the walls above and left of a floor stand on it, and those go back by one cell.
    """
    lines, side = square_grid(level), level.square_cells
    if lines is not level.source.squares or abs(lines.cell - side) > 1e-6 or side < _MIN_CELLS:
        return level
    x, y = np.subtract(lines.offset, np.floor(np.round(lines.offset, 2)))
    source = replace(level.source, squares=CellGrid(lines.xs - x, lines.ys - y))

    is_floor = level.is_open & ~level.settings.of_kind("secret")
    is_solid = np.pad(~lookup(is_floor, level.grid), side, constant_values=True)
    is_rock = binary_open(is_solid, side)[side:-side, side:-side]
    grid = _grown_left(_grown_left(level.grid.T, is_floor, is_rock.T).T, is_floor, is_rock)
    grid[max_filter(grid != level.grid) & (grid == NOTHING)] = level.settings.index("wall")
    return replace(level, grid=grid, source=source, floor_coverage=None)


def _grown_left(grid: Bytes, is_floor: Mask, is_rock: Mask) -> Bytes:
    """Extend floors a cell left into rock, unless that opens a way. `is_floor` is for each tile."""
    padded = np.pad(lookup(is_floor, grid), 1)
    left, own, right = padded[:, :-2], padded[:, 1:-1], padded[:, 2:]
    # Any floor in the rows above and below must lead on to the right, so that it is the same one.
    is_parted = (left & ~own) | (own & ~right)
    is_taken = is_rock & (right & ~own & ~left)[1:-1] & ~is_parted[:-2] & ~is_parted[2:]
    is_taken[:, 0] = False  # there is no cell for the wall to move to
    return np.ascontiguousarray(np.where(is_taken, np.roll(grid, -1, axis=1), grid))
