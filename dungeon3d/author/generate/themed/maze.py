"""A maze with clearings in it."""

import numpy as np

from ....grid import Array
from ..common import Random
from ..maze import bare_maze
from .finish import add_monsters_and_secrets
from .prefabs import Slots, island_roles, stamp


def maze(width: int, height: int, rng: Random) -> Array:
    """Generate a maze with prefab clearings stamped over it, as (height, width) symbols."""
    cells, slots = bare_maze(width, height, rng), Slots.of(width, height, rng)
    roles = island_roles(slots, 0.25, rng)
    stamp(cells, "islands", slots, roles, np.zeros_like(roles), rng)
    return add_monsters_and_secrets(cells, rng)
