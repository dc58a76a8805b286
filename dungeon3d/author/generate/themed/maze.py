"""A maze with clearings in it."""

import numpy as np

from ....grid import Array
from ..kit import Random
from ..maze import bare_maze
from .finish import finished
from .prefabs import Plots, island_roles, stamp


def maze(width: int, height: int, rng: Random) -> Array:
    cells, plots = bare_maze(width, height, rng), Plots.of(width, height, rng)
    roles = island_roles(plots, 0.25, rng)
    stamp(cells, "islands", plots, roles, np.zeros_like(roles), rng)
    return finished(cells, rng)
