"""One empty room."""

import numpy as np

from ...grid import Array
from .common import EXIT, LAMP, START, Random, surround_with_walls


def blank(width: int, height: int, _: Random) -> Array:
    """Generate one room with a start, an exit and two lamps, as (height, width) symbols."""
    cells = surround_with_walls(np.ones((height - 2, width - 2), bool))
    cells[1, 1] = cells[1, -2] = LAMP
    cells[1, width // 2], cells[-2, width // 2] = EXIT, START
    return cells
