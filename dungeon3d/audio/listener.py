"""The geometry of hearing: how loud a point is, from which side, and through how much wall."""

import math
from typing import NamedTuple

import numpy as np

from ..grid import Array, read_cells
from ..level.body import Player, eye_y
from ..level.level import SQUARE
from ..world.line_of_sight import in_sight
from ..world.state import State
from .constants import FULL_GAIN_DISTANCE, HUM_RANGE, OWN_RADIUS, PAN_WIDTH


class Heard(NamedTuple):
    """How each of n points reaches the listener."""

    distances: Array  # squares
    gains: Array  # by distance alone, from 0 to 1
    pans: Array  # from -1 on the left to 1 on the right
    muffles: Array  # from 0 in the open to 1 behind a wall, a floor or a shut gate


def hear(state: State, player: Player, points: Array) -> Heard:
    """Return how the player hears (n,) points of any one storey, each column + i × row."""
    level, yaw = state.level, math.radians(player.yaw)
    offsets = (points - complex(player.col, player.row)) / level.square_cells
    distances = np.abs(offsets)
    to_the_right = offsets.real * math.cos(yaw) + offsets.imag * math.sin(yaw)
    if level.stack:
        rises, muffles = _across_storeys(state, player, points, distances)
        distances = np.hypot(distances, rises / SQUARE)
    else:
        muffles = _through_walls(state, player, points, distances)
    return Heard(
        distances,
        gains=1 / np.maximum(distances / FULL_GAIN_DISTANCE, 1),
        pans=PAN_WIDTH * to_the_right / np.maximum(distances, 1),  # underfoot, it has no side
        muffles=muffles,
    )


def _across_storeys(
    state: State, player: Player, points: Array, distances: Array
) -> tuple[Array, Array]:
    """Return how far above the ear each point sounds, and 1 if it is out of sight, or else 0."""
    level, ear = state.level, complex(player.col, player.row)
    rises, is_solid = np.zeros(len(points)), np.zeros(len(points), bool)
    usual = (level.storey - player.storey) * level.storey_height
    for number, point in enumerate(points.tolist()):
        span = state.collision_map.span(point.real, point.imag)
        rises[number] = eye_y(*span) - player.height if span else usual
        is_solid[number] = state.is_solid(*state.collision_map.cell_at(point.real, point.imag))
    # A ray ends at the range of hearing, and short of a source that would stop it itself.
    lengths = np.maximum(distances, 1e-9)
    shares = np.minimum(HUM_RANGE / lengths, 1)
    ends = ear + (points - ear) * np.clip(1 - is_solid * OWN_RADIUS / lengths, 0, shares)
    is_seen = in_sight(state, player, ends.real, ends.imag, player.height + rises * shares)
    return rises, 1.0 - is_seen


def _through_walls(state: State, player: Player, points: Array, distances: Array) -> Array:
    """Return how much of a wall lies before each point of a level of one storey, up to 1."""
    level, ear = state.level, complex(player.col, player.row)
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
    return np.asarray(np.minimum(is_solid.sum(axis=1) / 2, 1))
