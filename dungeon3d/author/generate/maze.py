"""A perfect maze: there is one path between any two places."""

import numpy as np

from ...grid import Array
from .common import (
    BRICK,
    EXIT,
    FLOOR,
    START,
    TREASURE,
    WALL,
    Random,
    degrees,
    place_wall_lamps,
    spanning_tree,
    value_noise,
)


def bare_maze(width: int, height: int, rng: Random) -> Array:
    """Generate the maze's walls and paths, with treasure in some dead ends and nothing else."""
    across, down = (width - 1) // 2, (height - 1) // 2
    east, south = spanning_tree(across, down, rng)
    cells = np.full((height, width), WALL, np.uint8)
    cells[value_noise(width, height, 12, rng) > 0.62] = BRICK
    junctions = cells[1 : 2 * down : 2, 1 : 2 * across : 2]
    junctions[:] = FLOOR
    cells[1 : 2 * down : 2, 2 : 2 * across : 2][east] = FLOOR
    cells[2 : 2 * down : 2, 1 : 2 * across : 2][south] = FLOOR
    junctions[(degrees(east, south) == 1) & (rng.random((down, across)) < 0.2)] = TREASURE
    return cells


def maze(width: int, height: int, rng: Random) -> Array:
    """Generate a maze with lamps, a start and an exit, as (height, width) symbols."""
    cells = bare_maze(width, height, rng)
    place_wall_lamps(cells, 6, rng)
    junctions = cells[1:-1:2, 1:-1:2]
    junctions[-1, 0], junctions[0, -1] = START, EXIT
    return cells
