"""Doors and secrets in motion."""

from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from ..grid import COMPASS, Array, Box
from ..level import Level
from ..level.gates import DOOR_SECONDS, OPEN, SECRET_SECONDS

DOOR_WAIT = 5.0  # seconds for which a door stays open
_PASSABLE = {"door": 0.8 * OPEN, "secret": OPEN}


@dataclass
class _Motion:
    openness: float = 0.0
    wait: float = DOOR_WAIT


class Doors:
    def __init__(self, level: Level) -> None:
        self._level = level
        # Pages of zeros cost no memory until they are written to.
        self.openness = np.zeros(level.grid.shape, np.uint8)  # up to OPEN
        self.pushes = np.zeros(level.grid.shape, np.uint8)  # 1 + the way that a secret slides
        self.moving: dict[tuple[int, int], _Motion] = {}
        self.revision = 0  # counts changes of `openness`
        self._gates_in = lru_cache(maxsize=8)(partial(_gates_in, level))

    def set_openness(self, col: int, row: int, share: float) -> None:
        if self.openness[row, col] != (value := round(OPEN * share)):
            self.openness[row, col] = value
            self.revision += 1

    def open(self, col: int, row: int, side: int | None = None, at_once: bool = False) -> None:
        """Open a door, or push a secret towards the compass `side`."""
        motion = self.moving.setdefault((col, row), _Motion(self.openness[row, col] / OPEN))
        motion.wait = DOOR_WAIT
        if at_once:
            motion.openness = 1
            self.set_openness(col, row, 1)
        if side is not None and not motion.openness:
            behind = self._level.tile_at(col + COMPASS[side][0], row + COMPASS[side][1])
            self.pushes[row, col] = 0 if behind.kind in ("wall", "nothing") else 1 + side

    def step(self, seconds: float, player_cells: Box) -> None:
        for (col, row), motion in list(self.moving.items()):
            is_door = self._level.tile_at(col, row).kind == "door"
            if player_cells.holds(col, row):
                motion.wait = max(motion.wait, 1.0)
            if is_door and motion.openness == 1:
                motion.wait -= seconds
            change = seconds / (DOOR_SECONDS if is_door else SECRET_SECONDS)
            motion.openness += change if motion.wait > 0 else -change
            motion.openness = min(max(motion.openness, 0), 1)
            self.set_openness(col, row, motion.openness)
            if motion.openness == (0 if is_door else 1):
                del self.moving[col, row]

    def is_shut(self, col: int, row: int) -> bool:
        """Whether there is a gate here that is not open far enough to pass."""
        least = _PASSABLE.get(self._level.tile_at(col, row).kind)
        return least is not None and bool(self.openness[row, col] < least)

    def shut_in(self, box: Box) -> tuple[Array, Array]:
        """The columns and rows of all such gates in a box."""
        cols, rows, least = self._gates_in(box)
        is_shut = self.openness[rows, cols] < least
        return cols[is_shut], rows[is_shut]


def _gates_in(level: Level, box: Box) -> tuple[Array, Array, Array]:
    """Their columns and rows, and how far each has to open."""
    cols, rows = level.find(level.is_gate, box)
    least = np.array([_PASSABLE.get(tile.kind, 0) for tile in level.tiles])
    return cols, rows, least[level.grid[rows, cols]]
