"""What the player touches: the things that they meet, the dangers, and the signs beside them."""

import math

import numpy as np

from ..grid import COMPASS, Array, Box
from ..level.body import HIGHEST_STEP, Player
from ..level.things import square_corners
from .events import Cause
from .inventory import Inventory
from .space import cells_around
from .state import State

_FOOT_CORNERS = (-1, -1), (1, -1), (1, 1), (-1, 1)
_EPSILON = 1e-3


def things_met(state: State, player: Player) -> Array:
    """Return the things that the player sets off.

    One that blocks, chases or is scripted must be touched. Any other acts in its whole square.
    """
    level, here = state.level, (player.col, player.row)
    near = state.things_beside(here, cells_around(*here, level.square_cells), level.is_billboard)
    if not len(near):
        return near
    cell = state.collision_map.cell_at(*here)
    is_within = ((cell - square_corners(level, near)) // level.square_cells == 0).all(1)
    is_touched = np.hypot(near["col"] - player.col, near["row"] - player.row) < level.body.touch
    needs_touch = (level.chases | state.things.scripted | ~level.is_passable)[near["tile"]]
    return np.asarray(near[np.where(needs_touch, is_touched, is_within)])


def danger_touched(state: State, player: Player) -> Cause | None:
    """Return a floor or a thing that hurts, if the player touches one.

    A pickup that hurts is left out: it hurts as it is picked up.
    """
    level, body, here = state.level, state.level.body, (player.col, player.row)
    if not level.hurts.any():
        return None
    around = cells_around(*here, level.square_cells)
    if len(level.find(level.hurts, around)[0]):
        for x, y in _FOOT_CORNERS:
            point = player.col + body.foot * x, player.row + body.foot * y
            col, row = state.collision_map.cell_at(*point)
            tile = state.tile_at(col, row)
            if tile.hurts and tile.kind == "floor" and state.beside(here, *point) is state:
                return Cause(tile, col + 0.5, row + 0.5, level.storey)
    near = state.things_beside(here, around, level.hurts & level.is_billboard)
    for index, col, row, storey in near[["tile", "col", "row", "storey"]].tolist():
        tile, gap = level.tiles[index], math.hypot(col - player.col, row - player.row)
        if gap < body.touch and not tile.pickup:
            floor = state.storey_states[storey].collision_map.footing(col, row).floor
            if abs(floor - state.collision_map.footing(*here).floor) < HIGHEST_STEP + _EPSILON:
                return Cause(tile, col, row, storey)
    return None


def sign_text(state: State, player: Player, inventory: Inventory) -> str:
    """Return the `says` of where the player stands, or of the nearest obstacle a square away."""
    level, here = state.level, (player.col, player.row)
    if not any(tile.says for tile in level.tiles):
        return ""
    col, row = state.collision_map.cell_at(*here)
    cells = [(state, (col, row))]
    for x, y in COMPASS:
        for step in range(1, level.square_cells + 1):
            cell = col + x * step, row + y * step
            there = state.beside(here, cell[0] + 0.5, cell[1] + 0.5)
            if not there or there.tile_at(*cell).kind == "wall":
                break
            cells.append((there, cell))
    signs = []
    for there, cell in cells:
        painted, box = there.tile_at(*cell), Box.around(*cell, level.square_cells // 2)
        things = state.things_beside(here, box, level.is_billboard)
        tiles = [level.tiles[index] for index in things["tile"]]
        for tile in tiles if painted.is_billboard else [*tiles, painted]:
            blocks = tile.blocks or (tile is painted and there.doors.is_shut(*cell))
            text = "" if tile.pickup else inventory.text_of(tile)
            if text and (blocks or cell == (col, row)):
                gap = math.hypot(cell[0] + 0.5 - player.col, cell[1] + 0.5 - player.row)
                signs.append((gap, text))
    return min(signs, default=(0, ""))[1]
