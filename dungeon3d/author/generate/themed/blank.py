"""One empty room, with a key in a corner and the exit in a locked niche above a dais."""

import numpy as np

from ....grid import Array
from ..common import EXIT, KEY, LAMP, LEDGE, LOCK, STAIRS, START, WALL, Random, surround_with_walls


def blank(width: int, height: int, _: Random) -> Array:
    """Generate the room, as (height, width) symbols."""
    cells, middle = surround_with_walls(np.ones((height - 2, width - 2), bool)), width // 2
    cells[1:3] = WALL
    cells[1:3, middle] = EXIT, LOCK
    cells[3:6, middle - 3 : middle + 4] = LEDGE
    cells[4, [middle - 2, middle + 2]] = LAMP
    cells[6, middle - 1 : middle + 2] = STAIRS
    cells[3, 1] = KEY
    # With lamps on three sides, the start faces the dais however large the room.
    cells[10, middle - 1 : middle + 2], cells[11, middle] = (LAMP, START, LAMP), LAMP
    return cells
