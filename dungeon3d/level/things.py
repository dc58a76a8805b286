"""Things: the sprites and exits of a level, as rows of one structured array.

Collision, the rules, lamplight and drawing all read this one record, whether a thing stands where
it was painted or has been moved. What a thing does follows from the flags of its tile.
"""

import numpy as np

from ..grid import Array, Box, Mask
from .level import Level

DEFAULT_YAW = 180.0  # degrees; painted sprites face down the picture
IN_GRID = -1  # the `slot` of a thing that is read from the grid

THING = np.dtype(
    [
        ("tile", "u1"),
        ("col", "f8"),  # grid space
        ("row", "f8"),
        ("yaw", "f8"),  # degrees
        ("lift", "f8"),  # world units from the floor up to its foot
        ("visible", "?"),
        ("home", "f8", 2),  # the column and row at which it was painted or added
        ("is_painted", "?"),  # False if a script added it
        ("slot", "i4"),  # its index among the things that can move, or IN_GRID
    ]
)
NO_THINGS = np.zeros(0, THING)


def new_things(tiles: Array | int, cols: Array, rows: Array, is_painted: bool = True) -> Array:
    """Return (n,) records of visible things that stand at these points in grid space."""
    things = np.zeros(len(cols), THING)
    things["tile"], things["col"], things["row"], things["yaw"] = tiles, cols, rows, DEFAULT_YAW
    things["home"][:, 0], things["home"][:, 1] = cols, rows
    things["visible"], things["is_painted"], things["slot"] = True, is_painted, IN_GRID
    return things


def painted_things(level: Level, tiles: Mask, box: Box) -> Array:
    """Return the things in a box whose tile is true in `tiles`, in reading order."""
    cols, rows = level.find(tiles, box)
    return new_things(level.grid[rows, cols], cols + 0.5, rows + 0.5) if len(cols) else NO_THINGS


def home_cells(things: Array) -> tuple[Array, Array]:
    """Return the columns and rows of the cells in which things were painted."""
    cols, rows = things["home"].astype(np.intp).T
    return cols, rows
