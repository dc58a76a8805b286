"""Doors and secrets in motion: how far each is open, and when a door shuts again."""

from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from ..grid import Array, Box
from ..level import Level
from ..level.doorways import Doorways, doorways_at, doorways_touching
from ..level.gates import DOOR_SECONDS, OPEN, SECRET_SECONDS, slide_room
from ..level.patches import anchor_of
from .constants import DOOR_PASSABLE, DOOR_WAIT

_PASSABLE = {"door": DOOR_PASSABLE * OPEN, "secret": OPEN}  # the least openness, by kind


@dataclass
class _Motion:
    openness: float = 0.0  # from 0 to 1
    wait: float = DOOR_WAIT  # seconds until it begins to shut


class Doors:
    """The state of all gates in a level. Each gate's is kept at its anchor cell."""

    def __init__(self, level: Level) -> None:
        self._level = level
        # Pages of zeros cost no memory until they are written to.
        self.openness = np.zeros(level.grid.shape, np.uint8)  # from 0 to OPEN
        self.pushes = np.zeros(level.grid.shape, np.uint8)  # 1 + the COMPASS side it slides to
        self.moving: dict[tuple[int, int], _Motion] = {}
        self.revision = 0  # counts changes of `openness`
        self._gates_in = lru_cache(maxsize=8)(partial(_gates_in, level))
        self._anchor = lru_cache(maxsize=1024)(partial(anchor_of, level))

    def set_openness(self, col: int, row: int, share: float) -> None:
        """Put the gate with this anchor `share` of the way open, from 0 to 1."""
        if self.openness[row, col] != (value := round(OPEN * share)):
            self.openness[row, col] = value
            self.revision += 1

    def open(self, col: int, row: int, side: int | None = None, at_once: bool = False) -> None:
        """Start to open a gate. A secret slides towards the COMPASS `side`, if there is room."""
        col, row = self._anchor(col, row)
        motion = self.moving.setdefault((col, row), _Motion(self.openness[row, col] / OPEN))
        motion.wait = DOOR_WAIT
        if at_once:
            motion.openness = 1
            self.set_openness(col, row, 1)
        if side is not None and not motion.openness:
            doorway = doorways_at(self._level, np.array([col]), np.array([row]))
            self.pushes[row, col] = (1 + side) * slide_room(self._level, doorway)[side, 0]

    def open_at_once(self, cols: Array, rows: Array) -> None:
        """Put the gates with these anchors wide open, for good."""
        self.openness[rows, cols] = OPEN
        self.revision += bool(len(cols))

    def finish_opening(self) -> None:
        """Put the automatic gates that are in motion wide open."""
        for col, row in list(self.moving):
            if self._level.tile_at(col, row).automatic:
                self.set_openness(col, row, 1)
                del self.moving[col, row]

    def step(self, seconds: float, player_cells: Box | None) -> None:
        """Advance all moving gates. A door that reaches into `player_cells` does not shut."""
        if not self.moving:
            return
        held = set()
        if player_cells:
            cols, rows = self._gates_in(player_cells)[0][:2]
            held = set(zip(cols.tolist(), rows.tolist(), strict=True))
        for (col, row), motion in list(self.moving.items()):
            tile = self._level.tile_at(col, row)
            shuts = tile.kind == "door" and not tile.automatic
            if (col, row) in held:
                motion.wait = max(motion.wait, 1.0)
            if shuts and motion.openness == 1:
                motion.wait -= seconds
            change = seconds / (DOOR_SECONDS if tile.kind == "door" else SECRET_SECONDS)
            motion.openness += change if motion.wait > 0 else -change
            motion.openness = min(max(motion.openness, 0), 1)
            self.set_openness(col, row, motion.openness)
            if motion.openness == (0 if shuts else 1):
                del self.moving[col, row]

    def is_shut(self, col: int, row: int) -> bool:
        """Return whether a cell is part of a gate that is not open far enough to pass."""
        least = _PASSABLE.get(self._level.tile_at(col, row).kind)
        return least is not None and bool(self.openness[self._anchor(col, row)[::-1]] < least)

    def shut_in(self, box: Box) -> Doorways:
        """Return the shut gates that reach into a box."""
        gates, least = self._gates_in(box)
        return gates.take(self.openness[gates.rows, gates.cols] < least) if len(least) else gates


def _gates_in(level: Level, box: Box) -> tuple[Doorways, Array]:
    """Return the gates that reach into a box, and the openness that is needed to pass each."""
    gates = doorways_touching(level, level.is_gate, box)
    least = np.array([_PASSABLE.get(tile.kind, 0) for tile in level.tiles])
    return gates, least[level.grid[gates.rows, gates.cols]]
