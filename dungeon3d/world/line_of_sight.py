"""Line-of-sight tests from the player's eye, for chasers, sound and the map of what was seen."""

import math

import numpy as np

from ..grid import Array, Box, Mask
from ..level.body import Player
from ..level.doorways import Doorways
from .space import cells_around
from .state import State

_EPSILON = 1e-6  # cells; no line slips between two walls that meet at a corner
_GRAZE = 1e-3  # world units; a line this near to a floor or ceiling is stopped by it
_INSET = 1e-3  # cells that the ends of a ray keep from the sides of their own
_NUDGE = 3e-4, 1e-4  # cells, so that no ray from the middle of a cell runs through a corner


def in_sight(state: State, player: Player, cols: Array, rows: Array, ys: Array) -> Mask:
    """Return (n,): whether the player's eye sees each of some points within `Body.sight`.

    `cols` and `rows` are in grid space, and `ys` in world units.
    """
    around = cells_around(player.col, player.row, state.level.body.sight)
    if state.level.stack:
        return _in_sight_across_storeys(state, player, around, cols, rows, ys)
    ends = np.floor([np.append(cols, player.col), np.append(rows, player.row)]).astype(int)
    crossed = Box(*ends.min(axis=1).tolist(), *(ends.max(axis=1) + 1).tolist())
    lines, floors, ceilings = state.collision_map.barriers(crossed.grown(1))
    diagonals = _diagonals(state.doors.shut_in(around))  # with no opening at any height
    floors, ceilings = (np.append(y, np.zeros(len(diagonals))) for y in (floors, ceilings))
    y = _crossings(np.concatenate([lines, diagonals]), player, cols, rows, ys)
    return np.asarray(~((y < floors + _GRAZE) | (y > ceilings - _GRAZE)).any(axis=1))


def _in_sight_across_storeys(
    state: State, player: Player, around: Box, cols: Array, rows: Array, ys: Array
) -> Mask:
    """Return `in_sight`, from the solids and the shut gates of all storeys."""
    is_seen = ~_meets_solid(state, player, cols, rows, ys)
    for each in state.storey_states:
        if len((gates := each.doors.shut_in(around)).cols):
            anchors = zip(gates.cols.tolist(), gates.rows.tolist(), strict=True)
            spans = np.array([each.collision_map.cell_span(*cell) for cell in anchors])
            floors, ceilings = spans.repeat(2, axis=0).T
            y = _crossings(_diagonals(gates), player, cols, rows, ys)
            tops = np.where(np.isinf(ceilings), floors + each.level.settings.wall_height, ceilings)
            is_seen &= ~((y > floors) & (y < tops)).any(axis=1)
    return is_seen


def _meets_solid(state: State, player: Player, cols: Array, rows: Array, ys: Array) -> Mask:
    """Return (n,): whether each ray passes through a solid, in any of the cells on its way."""
    start = _within_cells(state, np.array([[player.col, player.row]]))[0] + _NUDGE
    along = _within_cells(state, np.stack([cols, rows], axis=1)) - start
    # Each ray is cut where it crosses a line between cells, at fractions of its length.
    lengths = np.maximum(np.abs(along), _EPSILON)[:, :, None]
    steps = np.arange(math.ceil(lengths.max(initial=0)))
    cuts = (np.where(along > 0, 1 - start % 1, start % 1)[:, :, None] + steps) / lengths
    ends = np.zeros((len(ys), 1)), np.ones((len(ys), 1))
    cuts = np.sort(np.hstack([*ends, cuts[:, 0], cuts[:, 1]]).clip(max=1), axis=1)
    rays, parts = np.nonzero(cuts[:, 1:] > cuts[:, :-1])
    first, last = cuts[rays, parts, None], cuts[rays, parts + 1, None]
    cells = np.floor(start + along[rays] * (first + last) / 2).astype(np.intp)
    low, high = state.stack_map.solids(*cells.T)
    heights = player.height + np.array([first, last]) * (ys - player.height)[rays, None]
    is_hit = (heights.max(axis=0) > low - _GRAZE) & (heights.min(axis=0) < high + _GRAZE)
    return np.bincount(rays[is_hit.any(axis=1)], minlength=len(ys)) > 0


def _within_cells(state: State, points: Array) -> Array:
    """Move (n, 2) points from where smoothing has taken a wall away into their cells' squares."""
    cells = np.floor(points)
    for index in np.flatnonzero((points - cells != 0.5).any(axis=1)):  # no middle is displaced
        cells[index] = state.collision_map.cell_at(*points[index].tolist())
    return np.asarray(points.clip(cells + _INSET, cells + 1 - _INSET))


def _diagonals(gates: Doorways) -> Array:
    """Return (2n, 4): both diagonals of each gate's doorway."""
    return np.asarray(gates.corners().take([0, 2, 3, 1], axis=1).view(float).reshape(-1, 4))


def _crossings(lines: Array, player: Player, cols: Array, rows: Array, ys: Array) -> Array:
    """Return (points, lines): the y at which each ray from the eye crosses each line, or NaN."""
    from_x, from_y = (lines[:, :2] - (player.col, player.row)).T
    along_x, along_y = (lines[:, 2:] - lines[:, :2]).T
    to_x, to_y = (cols - player.col)[:, None], (rows - player.row)[:, None]
    with np.errstate(divide="ignore", invalid="ignore"):  # parallel lines meet nowhere
        slant = to_x * along_y - to_y * along_x
        on_ray = (from_x * along_y - from_y * along_x) / slant
        on_line = (from_x * to_y - from_y * to_x) / slant
        y = player.height + on_ray * (ys - player.height)[:, None]
    meets = (on_ray > 0) & (on_line > -_EPSILON) & (np.maximum(on_ray, on_line) < 1 + _EPSILON)
    return np.where(meets, y, np.nan)
