"""What `chases`, `hurts` and `says` do. Each depends only on where things are now."""

import math

import numpy as np

from ..grid import COMPASS, Box
from ..level.body import HIGHEST_STEP, Player, eye_y
from ..level.tiles import Tile
from .collision import slide
from .line_of_sight import SIGHT, in_sight
from .sprites import DEFAULT_YAW
from .state import State

TOUCH = 0.55  # cells between the middles of the player and a sprite
MOST_CHASERS = 24  # only so many, the nearest, look for the player
_HEEL = 0.8  # cells; a chaser that has no reason to touch the player stops here
# The corners of a square that is wider than a step, so that none skips between two floors.
_SOLE = (-0.05, -0.05), (0.05, -0.05), (0.05, 0.05), (-0.05, 0.05)
_SLACK = 1e-3


def chase(state: State, player: Player, seconds: float) -> None:
    """Each chaser that sees the player walks straight at them. All move at once."""
    level = state.level
    if not (level.cell_counts.any(where=level.chases) or state.scripted.any(where=level.chases)):
        return
    state.wake(Box.around(math.floor(player.col), math.floor(player.row), SIGHT))
    near = state.sprites.near(player.col, player.row, SIGHT)
    near = near[level.chases[state.sprites.records["tile"][near]]]
    if not len(near):
        return
    tiles, cols, rows = (state.sprites.records[field][near] for field in ("tile", "col", "row"))
    gaps = np.round((cols - player.col) ** 2 + (rows - player.row) ** 2, 6)
    nearest = np.lexsort((cols, rows, gaps))[:MOST_CHASERS]
    near, tiles, cols, rows = near[nearest], tiles[nearest], cols[nearest], rows[nearest]
    eyes = np.array(
        [eye_y(*state.collision_map.footing(*at)) for at in zip(cols, rows, strict=True)]
    )
    sees = in_sight(state, player, cols, rows, eyes)
    poses = [
        _stepped(state, level.tiles[tile], float(col), float(row), player, seconds)
        for tile, col, row in zip(tiles[sees], cols[sees], rows[sees], strict=True)
    ]
    if poses:
        cols, rows, yaws = np.transpose(poses)
        state.sprites.set(near[sees], col=cols, row=rows, yaw=yaws)


def send_chasers_home(state: State) -> None:
    which = np.flatnonzero(state.level.chases[state.sprites.records["tile"]])
    cols, rows = state.sprites.records["home"][which].T
    state.sprites.set(which, col=cols, row=rows, yaw=DEFAULT_YAW)


def touches_danger(state: State, player: Player) -> bool:
    """A pickup that hurts is left out: it does so as it is picked up."""
    level, ground = state.level, state.collision_map
    if not level.hurts.any():
        return False
    around = Box.around(math.floor(player.col), math.floor(player.row), 1)
    if len(level.find(level.hurts, around)[0]):
        under = (level.tile_at(*ground.cell_at(player.col + x, player.row + y)) for x, y in _SOLE)
        if any(tile.hurts and tile.kind == "floor" for tile in under):
            return True
    for tile, col, row in state.sprites_in(around):
        is_close = math.hypot(col - player.col, row - player.row) < TOUCH
        if is_close and tile.hurts and not tile.pickup:
            rise = ground.footing(col, row).floor - ground.footing(player.col, player.row).floor
            if abs(rise) < HIGHEST_STEP + _SLACK:
                return True
    return False


def sign_text(state: State, player: Player) -> str:
    """What the player's own cell says, or else the nearest thing that blocks a cell beside it."""
    level, (col, row) = state.level, state.collision_map.cell_at(player.col, player.row)
    if not any(tile.says for tile in level.tiles):
        return ""
    signs = []
    for x, y in (0, 0), *COMPASS:
        painted = level.tile_at(col + x, row + y)
        tiles = [tile for tile, _, _ in state.sprites_in(Box.around(col + x, row + y, 0))]
        for tile in tiles if painted.is_billboard else [*tiles, painted]:
            blocks = tile.blocks or (tile is painted and state.doors.is_shut(col + x, row + y))
            if tile.says and not tile.pickup and (blocks or x == y == 0):
                gap = math.hypot(col + x + 0.5 - player.col, row + y + 0.5 - player.row)
                signs.append((gap, tile.says))
    return min(signs, default=(0, ""))[1]


def _stepped(
    state: State, tile: Tile, col: float, row: float, player: Player, seconds: float
) -> tuple[float, float, float]:
    """A chaser's next column, row and yaw."""
    across, down = player.col - col, player.row - row
    gap = math.hypot(across, down)
    stride = min(tile.chases * seconds, gap - (0 if tile.hurts or tile.pickup else _HEEL))
    if stride > _SLACK**2:
        col, row = slide(col, row, (across * stride / gap, down * stride / gap), state.obstacles)
    return col, row, math.degrees(math.atan2(across, -down)) % 360
