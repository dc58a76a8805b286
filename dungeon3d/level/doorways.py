"""The orientation, height and surrounding wall of doors, secrets and windows."""

import numpy as np

from ..grid import COMPASS, Array, Bytes, Mask, read_cells
from .level import Level

_WALL_SEARCH_DISTANCE = 4  # cells from a gate within which its wall is searched for


def spans_x(level: Level, cols: Array, rows: Array) -> Mask:
    """Return whether the gates at these cells run west to east, rather than north to south."""
    solidity = 2 * level.is_wall + level.is_gate - level.is_free
    north, east, south, west = (
        solidity[read_cells(level.grid, cols + x, rows + y)] for x, y in COMPASS
    )
    return np.asarray(east + west >= north + south)


def door_heights(level: Level) -> Array:
    """Return each tile's height as a door or window, in world units, if the ceiling allows."""
    return np.array([tile.headroom or level.settings.wall_height for tile in level.tiles])


def nearest_walls(level: Level, cols: Array, rows: Array) -> Bytes:
    """Return the tile of the wall that each gate is set in, or the default wall if none is near."""
    found = np.zeros(len(cols), np.uint8)
    is_wall, along_x = level.settings.of_kind("wall"), spans_x(level, cols, rows)
    for distance in range(1, _WALL_SEARCH_DISTANCE + 1):
        for in_line in along_x, ~along_x:
            for step in -distance, distance:
                near = read_cells(level.grid, cols + step * in_line, rows + step * ~in_line)
                found = np.where((found == 0) & is_wall[near], near, found)
            if found.all():
                return found
    return np.where(found == 0, np.uint8(level.settings.index("wall")), found)
