"""What the tile keys `chases`, `hurts`, `pickup` and `says` do, given where all things are now."""

import math
from itertools import takewhile

import numpy as np

from ..grid import COMPASS, Array, Box
from ..level.body import HIGHEST_STEP, Player, eye_y
from ..level.things import DEFAULT_YAW, square_corners
from ..level.tiles import Tile
from .collision import slide
from .constants import MOST_CHASERS
from .inventory import Inventory
from .line_of_sight import in_sight, sight_box
from .state import State

_FOOT_CORNERS = (-1, -1), (1, -1), (1, 1), (-1, 1)
_RECOVERY = ["slot", "col", "row", "knock", "flinch", "fall"]
_EPSILON = 1e-3


def chase(state: State, player: Player, seconds: float) -> None:
    """Move each chaser that sees the player straight towards them. All move simultaneously."""
    level, things = state.level, state.things
    if not (level.cell_counts.any(where=level.chases) or things.scripted.any(where=level.chases)):
        return
    things.wake_chasers(around := sight_box(level, player))
    near = things.in_box(around, level.chases)
    near = near[(_distances(near, player) < level.body.sight) & (near["flinch"] == 0)]
    if not len(near):
        return
    cols, rows = near["col"], near["row"]
    gaps = np.round((cols - player.col) ** 2 + (rows - player.row) ** 2, 6)
    near = near[np.lexsort((cols, rows, gaps))[:MOST_CHASERS]]
    places = near[["col", "row"]].tolist()
    eyes = np.array([eye_y(*state.collision_map.footing(*place)) for place in places])
    near = near[in_sight(state, player, near["col"], near["row"], eyes)]
    poses = [
        _chaser_step(state, level.tiles[tile], col, row, player, seconds)
        for tile, col, row in near[["tile", "col", "row"]].tolist()
    ]
    if poses:
        cols, rows, yaws = np.transpose(poses)
        things.update(near["slot"], col=cols, row=rows, yaw=yaws)


def recover(state: State) -> None:
    """Advance the foes that reel from a blow or fall by one step."""
    things, radius = state.things, state.level.body.radius
    busy = things.movable[(things.movable["flinch"] | things.movable["fall"]) > 0]
    for slot, col, row, knock, flinch, fall in busy[_RECOVERY].tolist():
        if flinch and knock.any():
            col, row = slide(col, row, tuple(knock.tolist()), radius, state.obstacles)
        things.update(slot, col=col, row=row, flinch=max(flinch - 1, 0), fall=max(fall - 1, 0))


def send_chasers_home(state: State) -> None:
    """Put every chaser that has not fallen back where it was painted or added."""
    movable = state.things.movable
    has_fallen = ~movable["visible"] & (movable["blows"] > 0)
    chasers = movable[state.level.chases[movable["tile"]] & ~has_fallen & ~movable["has_remains"]]
    cols, rows = chasers["home"].T
    state.things.update(chasers["slot"], col=cols, row=rows, yaw=DEFAULT_YAW, flinch=0)


def things_met(state: State, player: Player) -> Array:
    """Return the things that stand as painted in whose squares the player is, and others touched.

    An obstacle fills its square, so it need only be touched too.
    """
    level = state.level
    near = state.things.in_box(_around(state, player), level.is_billboard)
    if not len(near):
        return near
    cell = state.collision_map.cell_at(player.col, player.row)
    is_within = ((cell - square_corners(level, near)) // level.square_cells == 0).all(1)
    is_touched = _distances(near, player) < level.body.touch
    is_free = (level.chases | state.things.scripted | ~level.is_passable)[near["tile"]]
    return np.asarray(near[np.where(is_free, is_touched, is_within)])


def danger_touched(state: State, player: Player) -> tuple[Tile, float, float] | None:
    """Return the tile and the place of a floor or a thing that hurts, if the player touches one.

    A pickup that hurts is left out: it hurts as it is picked up.
    """
    level, body, collision_map = state.level, state.level.body, state.collision_map
    if not level.hurts.any():
        return None
    if len(level.find(level.hurts, _around(state, player))[0]):
        for x, y in _FOOT_CORNERS:
            col, row = collision_map.cell_at(player.col + body.foot * x, player.row + body.foot * y)
            if (tile := level.tile_at(col, row)).hurts and tile.kind == "floor":
                return tile, col + 0.5, row + 0.5
    near = state.things.in_box(_around(state, player), level.hurts & level.is_billboard)
    for index, col, row in near[["tile", "col", "row"]].tolist():
        tile, gap = level.tiles[index], math.hypot(col - player.col, row - player.row)
        if gap < body.touch and not tile.pickup:
            floor = collision_map.footing(player.col, player.row).floor
            if abs(collision_map.footing(col, row).floor - floor) < HIGHEST_STEP + _EPSILON:
                return tile, col, row
    return None


def sign_text(state: State, player: Player, inventory: Inventory) -> str:
    """Return the `says` of where the player stands, or of the nearest obstacle a square away."""
    level, (col, row) = state.level, state.collision_map.cell_at(player.col, player.row)
    if not any(tile.says for tile in level.tiles):
        return ""
    cells = [(col, row)]
    for x, y in COMPASS:
        ray = ((col + x * step, row + y * step) for step in range(1, level.square_cells + 1))
        cells += takewhile(lambda cell: level.tile_at(*cell).kind != "wall", ray)
    signs = []
    for cell in cells:
        painted = level.tile_at(*cell)
        things = state.things.in_box(Box.around(*cell, level.square_cells // 2), level.is_billboard)
        tiles = [level.tiles[index] for index in things["tile"]]
        for tile in tiles if painted.is_billboard else [*tiles, painted]:
            blocks = tile.blocks or (tile is painted and state.doors.is_shut(*cell))
            text = "" if tile.pickup else inventory.text_of(tile)
            if text and (blocks or cell == (col, row)):
                gap = math.hypot(cell[0] + 0.5 - player.col, cell[1] + 0.5 - player.row)
                signs.append((gap, text))
    return min(signs, default=(0, ""))[1]


def _around(state: State, player: Player) -> Box:
    """Return the cells in which something could touch the player."""
    return Box.around(math.floor(player.col), math.floor(player.row), state.level.square_cells)


def _distances(things: Array, player: Player) -> Array:
    return np.asarray(np.hypot(things["col"] - player.col, things["row"] - player.row))


def _chaser_step(
    state: State, tile: Tile, col: float, row: float, player: Player, seconds: float
) -> tuple[float, float, float]:
    """Return a chaser's next column, row and yaw."""
    body, across, down = state.level.body, player.col - col, player.row - row
    gap, stop_at = (
        math.hypot(across, down),
        0 if tile.hurts or tile.pickup else body.follow_distance,
    )
    stride = min(tile.chases * state.level.square_cells * seconds, gap - stop_at)
    if stride > _EPSILON**2:
        by = across * stride / gap, down * stride / gap
        col, row = slide(col, row, by, body.radius, state.obstacles)
    return col, row, math.degrees(math.atan2(across, -down)) % 360
