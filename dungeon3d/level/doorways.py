"""What follows from the cells round a gate: which way it runs, and what wall it is set in."""

import numpy as np

from ..grid import COMPASS, Array, Bytes, Mask, read_cells
from .level import Level

_SEARCH = 4  # cells along which a gate looks for its wall


def spans_x(level: Level, cols: Array, rows: Array) -> Mask:
    """Whether the gates at these cells run west to east, rather than north to south."""
    grip = 2 * level.is_wall + level.is_gate - level.is_free
    north, east, south, west = (
        grip[read_cells(level.grid, cols + x, rows + y)] for x, y in COMPASS
    )
    return np.asarray(east + west >= north + south)


def door_heights(level: Level) -> Array:
    """For each tile: how tall it is as a door, if there is room."""
    return np.array([tile.headroom or level.settings.wall_height for tile in level.tiles])


def nearest_walls(level: Level, cols: Array, rows: Array) -> Bytes:
    """The tile of the wall that each gate is set in."""
    found = np.zeros(len(cols), np.uint8)
    is_wall, along_x = level.settings.of_kind("wall"), spans_x(level, cols, rows)
    for distance in range(1, _SEARCH + 1):
        for in_line in along_x, ~along_x:
            for step in -distance, distance:
                near = read_cells(level.grid, cols + step * in_line, rows + step * ~in_line)
                found = np.where((found == 0) & is_wall[near], near, found)
            if found.all():
                return found
    return np.where(found == 0, np.uint8(level.settings.index("wall")), found)
