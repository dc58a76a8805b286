"""What `use` would act on: the nearest gate or sprite that is within the player's reach."""

import math
from typing import NamedTuple

import numpy as np

from ..grid import Array
from ..level.body import EYE_HEIGHT, HIGHEST_STEP, Player
from ..level.patches import patch_middles
from .collision import is_blocked
from .constants import USE_ANGLE
from .events import Cause
from .space import Point, ahead, cells_around
from .state import Mover, State

_EPSILON = 1e-6


class Target(NamedTuple):
    """A gate or a sprite that `use` would act on."""

    cause: Cause  # at the middle of a sprite, or of the cell of a gate that the player faces
    thing: Array | None = None  # (1,) a sprite's record


def nearest_target(state: State, player: Player) -> Target | None:
    """Return the nearer of the shut gate ahead and the nearest usable sprite in reach."""
    gate, sprite = gate_ahead(state, player, state.level.body.reach), _sprite_ahead(state, player)
    if not gate or not sprite:
        return gate or sprite
    _, col, row, storey = gate.cause
    level, here = state.storey_states[storey].level, complex(player.col, player.row)
    middle = patch_middles(level, np.array([int(col)]), np.array([int(row)]))[0]
    return gate if abs(middle - here) < abs(complex(*sprite.cause.place[:2]) - here) else sprite


def gate_ahead(state: State, player: Player, reach: float) -> Target | None:
    """Return the shut gate in front of the player, within `reach` cells."""
    near = cells_around(player.col, player.row, reach + 1)  # smoothing shifts a cell by under one
    if not any(len(each.doors.shut_in(near).cols) for each in state.neighbours):
        return None
    samples = max(10, math.ceil(7 * reach))  # so that none skips a thin wall
    for sample in range(samples + 1):
        point = ahead(player.col, player.row, player.yaw, reach * sample / samples)
        col, row = state.collision_map.cell_at(*point)
        if not (there := state.beside((player.col, player.row), *point)):
            break
        if there.is_solid(col, row):
            if there.doors.is_shut(col, row) and _is_level(there, player, point):
                tile = there.tile_at(col, row)
                return Target(Cause(tile, col + 0.5, row + 0.5, there.level.storey))
            break
    return None


def _is_level(state: State, player: Player, point: Point) -> bool:
    """Return whether a point is neither over the player's head nor under their feet."""
    floor, ceiling = state.collision_map.footing(*point)
    return floor < player.height + HIGHEST_STEP and ceiling > player.height - EYE_HEIGHT


def _sprite_ahead(state: State, player: Player) -> Target | None:
    """Return the nearest sprite in reach that can be struck, or that has yet to give."""
    level, reach = state.level, state.level.body.use_reach
    if not level.is_usable.any():
        return None
    box = cells_around(player.col, player.row, reach + 1)
    near = state.things_beside(here := (player.col, player.row), box, level.is_usable)
    offsets = near["col"] - player.col + 1j * (near["row"] - player.row)
    gaps, forwards = np.abs(offsets), (offsets / complex(*ahead(0, 0, player.yaw, 1))).real
    is_ahead = forwards >= gaps * math.cos(math.radians(USE_ANGLE)) - _EPSILON
    is_wanted = is_ahead & (gaps <= reach + _EPSILON) & ~near["is_used"]
    order = np.lexsort((near["col"], near["row"], gaps.round(6)))
    for index in order[is_wanted[order]].tolist():
        tile, col, row, storey = near[["tile", "col", "row", "storey"]][index].item()
        if not is_blocked(here, (col, row), Mover(state, *here).obstacles):
            return Target(Cause(level.tiles[tile], col, row, storey), near[index : index + 1])
    return None
