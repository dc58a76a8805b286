"""The geometry of hearing: how loud a point is, from which side, and through how much wall."""

import math
from typing import NamedTuple

import numpy as np

from ..grid import Array, read_cells
from ..level.body import Player
from ..world.state import State
from .constants import FULL_GAIN_DISTANCE, HUM_RANGE, OWN_RADIUS, PAN_WIDTH


class Heard(NamedTuple):
    """How each of n points reaches the listener."""

    distances: Array  # squares
    gains: Array  # by distance alone, from 0 to 1
    pans: Array  # from -1 on the left to 1 on the right
    muffles: Array  # from 0 in the open to 1 behind a wall or a shut gate


def hear(state: State, player: Player, points: Array) -> Heard:
    """Return how the player hears (n,) points in grid space, each column + i × row."""
    level, ear = state.level, complex(player.col, player.row)
    offsets = (points - ear) / level.square_cells
    distances, yaw = np.abs(offsets), math.radians(player.yaw)
    to_the_right = offsets.real * math.cos(yaw) + offsets.imag * math.sin(yaw)

    # Rays are sampled twice in each cell, and two solid samples are a whole wall.
    along = np.arange(0.5, 2 * HUM_RANGE * level.square_cells) / (2 * level.square_cells)
    rays = ear + (points - ear)[:, None] * along / np.maximum(distances, 1e-9)[:, None]
    cols, rows = np.floor([rays.real, rays.imag]).astype(np.intp)
    tiles = read_cells(level.grid, cols, rows)
    own = read_cells(level.grid, *np.floor([points.real, points.imag]).astype(np.intp))
    left = distances[:, None] - along
    is_between = (left > 0) & ((tiles != own[:, None]) | (left > OWN_RADIUS))
    is_solid = ~level.is_open[tiles] & is_between
    gates = level.is_gate[tiles] & is_between
    is_solid[gates] = list(map(state.doors.is_shut, cols[gates].tolist(), rows[gates].tolist()))
    return Heard(
        distances,
        gains=1 / np.maximum(distances / FULL_GAIN_DISTANCE, 1),
        pans=PAN_WIDTH * to_the_right / np.maximum(distances, 1),  # underfoot, it has no side
        muffles=np.minimum(is_solid.sum(axis=1) / 2, 1),
    )
