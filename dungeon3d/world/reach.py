"""What `use` would act on: the nearest gate or sprite that is within the player's reach."""

import math
from typing import NamedTuple

import numpy as np

from ..grid import Array, Box
from ..level.body import EYE_HEIGHT, HIGHEST_STEP, Player
from ..level.patches import patch_middles
from ..level.tiles import Tile
from .collision import Point, is_blocked
from .constants import USE_ANGLE
from .sprites import ahead
from .state import State

_EPSILON = 1e-6


class Target(NamedTuple):
    """A gate or a sprite that `use` would act on."""

    tile: Tile
    col: float  # the middle of a sprite, or of the cell of a gate that the player faces
    row: float
    thing: Array | None = None  # (1,) a sprite's record


def nearest_target(state: State, player: Player) -> Target | None:
    """Return the nearer of the shut gate ahead and the nearest usable sprite in reach."""
    gate, sprite = gate_ahead(state, player, state.level.body.reach), _sprite_ahead(state, player)
    if not gate or not sprite:
        return gate or sprite
    middle = patch_middles(state.level, np.array([int(gate.col)]), np.array([int(gate.row)]))[0]
    here = complex(player.col, player.row)
    return gate if abs(middle - here) < abs(complex(sprite.col, sprite.row) - here) else sprite


def gate_ahead(state: State, player: Player, reach: float) -> Target | None:
    """Return the shut gate in front of the player, within `reach` cells."""
    col, row = math.floor(player.col), math.floor(player.row)
    near = Box.around(col, row, math.ceil(reach) + 1)  # smooth walls shift a cell by under one
    if not len(state.doors.shut_in(near).cols):
        return None
    samples = max(10, math.ceil(7 * reach))  # so that none skips a thin wall
    for sample in range(samples + 1):
        point = ahead(player.col, player.row, player.yaw, reach * sample / samples)
        col, row = state.collision_map.cell_at(*point)
        if state.is_solid(col, row):
            if state.doors.is_shut(col, row) and _is_level(state, player, point):
                return Target(state.level.tile_at(col, row), col + 0.5, row + 0.5)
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
    box = Box.around(math.floor(player.col), math.floor(player.row), math.ceil(reach) + 1)
    near = state.things.in_box(box, level.is_usable)
    offsets = near["col"] - player.col + 1j * (near["row"] - player.row)
    gaps, forwards = np.abs(offsets), (offsets / complex(*ahead(0, 0, player.yaw, 1))).real
    is_ahead = forwards >= gaps * math.cos(math.radians(USE_ANGLE)) - _EPSILON
    is_wanted = is_ahead & (gaps <= reach + _EPSILON) & ~near["is_used"]
    order = np.lexsort((near["col"], near["row"], gaps.round(6)))
    for index in order[is_wanted[order]].tolist():
        tile, col, row = near[["tile", "col", "row"]][index].item()
        if not is_blocked((player.col, player.row), (col, row), state.obstacles):
            return Target(level.tiles[tile], col, row, near[index : index + 1])
    return None
