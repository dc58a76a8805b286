"""Line-of-sight tests from the player's eye, for chasers and for the map of what was seen."""

import math

import numpy as np

from ..grid import Array, Box, Mask
from ..level import Level
from ..level.body import Player
from .state import State

_EPSILON = 1e-6  # cells; no line slips between two walls that meet at a corner
_GRAZE = 1e-3  # world units; a line this near to a floor or ceiling is stopped by it


def sight_box(level: Level, player: Player) -> Box:
    """Return the cells within the player's range of sight."""
    return Box.around(math.floor(player.col), math.floor(player.row), math.ceil(level.body.sight))


def in_sight(state: State, player: Player, cols: Array, rows: Array, ys: Array) -> Mask:
    """Return (n,): whether the player's eye sees each of some points in `sight_box`.

    `cols` and `rows` are in grid space, and `ys` in world units.
    """
    around = sight_box(state.level, player)
    lines, floors, ceilings = state.collision_map.barriers(around)
    # A shut gate is a cross from corner to corner of its doorway, with no opening at any height.
    crosses = state.doors.shut_in(around).corners().take([0, 2, 3, 1], axis=1).view(float)
    lines = np.concatenate([lines, crosses.reshape(-1, 4)])
    floors, ceilings = (np.append(y, np.zeros(2 * len(crosses))) for y in (floors, ceilings))

    from_x, from_y = (lines[:, :2] - (player.col, player.row)).T
    along_x, along_y = (lines[:, 2:] - lines[:, :2]).T
    to_x, to_y = (cols - player.col)[:, None], (rows - player.row)[:, None]
    with np.errstate(divide="ignore", invalid="ignore"):  # parallel lines meet nowhere
        slant = to_x * along_y - to_y * along_x
        on_ray = (from_x * along_y - from_y * along_x) / slant
        on_line = (from_x * to_y - from_y * to_x) / slant
        y = player.height + on_ray * (ys - player.height)[:, None]
    meets = (on_ray > 0) & (on_line > -_EPSILON) & (np.maximum(on_ray, on_line) < 1 + _EPSILON)
    return np.asarray(~(meets & ((y < floors + _GRAZE) | (y > ceilings - _GRAZE))).any(axis=1))
