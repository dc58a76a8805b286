"""Doors and secrets in motion: how far each is open, and when a door shuts again."""

from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from ..grid import COMPASS, Array, Box
from ..level import Level
from ..level.gates import DOOR_SECONDS, OPEN, SECRET_SECONDS
from .constants import DOOR_PASSABLE, DOOR_WAIT

_PASSABLE = {"door": DOOR_PASSABLE * OPEN, "secret": OPEN}  # the least openness, by kind


@dataclass
class _Motion:
    openness: float = 0.0  # from 0 to 1
    wait: float = DOOR_WAIT  # seconds until it begins to shut


class Doors:
    """The state of all gates in a level."""

    def __init__(self, level: Level) -> None:
        self._level = level
        # Pages of zeros cost no memory until they are written to.
        self.openness = np.zeros(level.grid.shape, np.uint8)  # from 0 to OPEN
        self.pushes = np.zeros(
            level.grid.shape, np.uint8
        )  # 1 + the COMPASS side a secret slides to
        self.moving: dict[tuple[int, int], _Motion] = {}
        self.revision = 0  # counts changes of `openness`
        self._gates_in = lru_cache(maxsize=8)(partial(_gates_in, level))

    def set_openness(self, col: int, row: int, share: float) -> None:
        """Put a gate `share` of the way open, from 0 to 1."""
        if self.openness[row, col] != (value := round(OPEN * share)):
            self.openness[row, col] = value
            self.revision += 1

    def open(self, col: int, row: int, side: int | None = None, at_once: bool = False) -> None:
        """Start to open a gate. A secret slides towards the COMPASS `side`, if there is room."""
        motion = self.moving.setdefault((col, row), _Motion(self.openness[row, col] / OPEN))
        motion.wait = DOOR_WAIT
        if at_once:
            motion.openness = 1
            self.set_openness(col, row, 1)
        if side is not None and not motion.openness:
            behind = self._level.tile_at(col + COMPASS[side][0], row + COMPASS[side][1])
            self.pushes[row, col] = 0 if behind.kind in ("wall", "nothing") else 1 + side

    def step(self, seconds: float, player_cells: Box) -> None:
        """Advance all moving gates. A door in `player_cells` does not shut."""
        for (col, row), motion in list(self.moving.items()):
            is_door = self._level.tile_at(col, row).kind == "door"
            if player_cells.contains(col, row):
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
        """Return whether a cell holds a gate that is not open far enough to pass."""
        least = _PASSABLE.get(self._level.tile_at(col, row).kind)
        return least is not None and bool(self.openness[row, col] < least)

    def shut_in(self, box: Box) -> tuple[Array, Array]:
        """Return the columns and rows of the shut gates in a box."""
        cols, rows, least = self._gates_in(box)
        is_shut = self.openness[rows, cols] < least
        return cols[is_shut], rows[is_shut]


def _gates_in(level: Level, box: Box) -> tuple[Array, Array, Array]:
    """Return the columns and rows of the gates in a box, and the openness needed to pass each."""
    cols, rows = level.find(level.is_gate, box)
    least = np.array([_PASSABLE.get(tile.kind, 0) for tile in level.tiles])
    return cols, rows, least[level.grid[rows, cols]]
