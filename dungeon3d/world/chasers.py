"""How the sprites that chase move: towards the player, back from a blow, and down through holes."""

import math

import numpy as np

from ..grid import Array
from ..level.body import HIGHEST_STEP, Player, eye_y
from ..level.things import DEFAULT_YAW
from .constants import GRAVITY, MOST_CHASERS, STEP
from .line_of_sight import in_sight
from .space import Point, bearing, cells_around
from .state import Mover, State
from .things import joined

_RECOVERY = ["slot", "col", "row", "knock", "flinch", "fall", "drop", "drop_speed", "lift"]
_EPSILON = 1e-6


def chase(states: tuple[State, ...], player: Player) -> None:
    """Move each chaser that sees the player a step straight towards them, all simultaneously."""
    if not (own := [state.things for state in states if state.things.may_chase]):
        return
    level = states[0].level
    around = cells_around(player.col, player.row, level.body.sight)
    for things in own:
        things.wake_chasers(around)
    near = joined(things.in_box(around, level.chases) for things in own)
    gaps = np.hypot(near["col"] - player.col, near["row"] - player.row)
    near = near[(gaps < level.body.sight) & (near["flinch"] == 0) & (near["drop"] == 0)]
    if not len(near):
        return
    cols, rows, storeys = near["col"], near["row"], near["storey"].astype(int)
    gaps = np.round((cols - player.col) ** 2 + (rows - player.row) ** 2, 6)
    near = near[np.lexsort((cols, rows, gaps, abs(storeys - player.storey)))[:MOST_CHASERS]]
    places = near[["col", "row", "storey"]].tolist()
    eyes = np.array([eye_y(*states[n].collision_map.footing(*place)) for *place, n in places])
    near = near[in_sight(states[player.storey], player, near["col"], near["row"], eyes)]
    steps = [
        _step_towards(states[storey], tile, (col, row), player)
        for tile, col, row, storey in near[["tile", "col", "row", "storey"]].tolist()
    ]
    for (slot, storey), (mover, yaw) in zip(near[["slot", "storey"]].tolist(), steps, strict=True):
        states[storey].things.update(slot, yaw=yaw)
        _arrive(states[storey], slot, mover)


def recover(states: tuple[State, ...]) -> None:
    """Advance by a step the foes that reel from a blow or fall, and the chasers that drop."""
    movable = [(state, state.things.movable) for state in states if len(state.things.movable)]
    for state, busy in [(state, _recovering(things)) for state, things in movable]:
        for slot, col, row, knock, flinch, fall, drop, speed, lift in busy[_RECOVERY].tolist():
            fallen = min(drop, (speed := speed + GRAVITY * STEP) * STEP)
            state.things.update(
                slot,
                flinch=max(flinch - 1, 0),
                fall=max(fall - 1, 0),
                lift=lift - fallen,
                drop=drop - fallen,
                drop_speed=speed * (drop > fallen),
            )
            if flinch and knock.any() and not drop:
                _arrive(state, slot, Mover(state, col, row).slide(tuple(knock.tolist())))


def send_chasers_home(states: tuple[State, ...]) -> None:
    """Put every chaser that has not been felled back where it was painted or added."""
    for state in states:
        things, movable = state.things, state.things.movable
        is_felled = (~movable["visible"] & (movable["blows"] > 0)) | movable["has_remains"]
        chasers = movable[state.level.chases[movable["tile"]] & ~is_felled]
        (cols, rows), lifts = chasers["home"].T, chasers["lift"] - chasers["drop"]
        pose = {"col": cols, "row": rows, "yaw": DEFAULT_YAW, "lift": lifts}
        things.update(chasers["slot"], **pose, flinch=0, drop=0, drop_speed=0)
        things.send_home(chasers["slot"])


def _recovering(movable: Array) -> Array:
    return np.asarray(movable[((movable["flinch"] | movable["fall"]) > 0) | (movable["drop"] > 0)])


def _step_towards(state: State, index: int, point: Point, player: Player) -> tuple[Mover, float]:
    """Return where a chaser of one tile is after a step, and its yaw."""
    level, tile, mover = state.level, state.level.tiles[index], Mover(state, *point)
    across, down = player.col - point[0], player.row - point[1]
    gap = math.hypot(across, down)
    body = level.body
    stop_at = 0 if tile.pickup else body.attack_distance if tile.hurts else body.follow_distance
    stride = min(tile.chases * level.square_cells * STEP, gap - stop_at)
    if stride > _EPSILON:
        mover.slide((across * stride / gap, down * stride / gap))
    return mover, bearing(across, down)


def _arrive(state: State, slot: int, mover: Mover) -> None:
    """Move a thing to where its mover is. If that is far below in another storey, it drops."""
    things = state.things
    if mover.state is not state:
        col, row, lift = things.movable[["col", "row", "lift"]][slot].item()
        drop = state.floor_at(col, row) - mover.floor
        if drop > HIGHEST_STEP:
            things.update(slot, drop=drop, lift=lift + drop)
    things.update(slot, col=mover.col, row=mover.row)
    things.send(slot, mover.state.things)
