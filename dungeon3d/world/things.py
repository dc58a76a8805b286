"""The state of all that can change in a level."""

from dataclasses import dataclass

import numpy as np

from ..grids import COMPASS, Box
from ..level import CELL, Level
from ..mesh.things import DOOR_THICKNESS
from .collision import Obstacles
from .sprites import SpriteTable

DOOR_SECONDS = 0.7
DOOR_WAIT = 5.0  # seconds for which a door stays open
SECRET_SECONDS = 1.8
SPRITE_RADIUS = 0.28  # cells; with the player's own, enough to block a corridor
_PASSABLE_DOOR = 0.8 * 255


@dataclass
class _Motion:
    openness: float = 0.0
    wait: float = DOOR_WAIT


class Things:
    def __init__(self, level: Level) -> None:
        self.level = level
        # Pages of zeros cost no memory until they are written to.
        self.opened = np.zeros(level.grid.shape, np.uint8)  # 255: wide open, or picked up
        self.pushes = np.zeros(level.grid.shape, np.uint8)  # 1 + the way that a secret slides
        self.scripted = np.zeros(len(level.tiles), bool)  # tiles whose sprites are in `sprites`
        self.sprites = SpriteTable()
        self.revision = 0  # counts changes of `opened` and `scripted`
        self.moving: dict[tuple[int, int], _Motion] = {}

    def set_opened(self, col: int, row: int, openness: float) -> None:
        if self.opened[row, col] != (value := round(255 * openness)):
            self.opened[row, col] = value
            self.revision += 1

    def open(self, col: int, row: int, side: int | None = None, at_once: bool = False) -> None:
        """Open a door, or push a secret towards the compass `side`."""
        motion = self.moving.setdefault((col, row), _Motion(self.opened[row, col] / 255))
        motion.wait = DOOR_WAIT
        if at_once:
            motion.openness = 1
            self.set_opened(col, row, 1)
        if side is not None and not motion.openness:
            behind = self.level.tile_at(col + COMPASS[side][0], row + COMPASS[side][1])
            self.pushes[row, col] = 0 if behind.kind in ("wall", "nothing") else 1 + side

    def step(self, seconds: float, player_cells: Box) -> None:
        for (col, row), motion in list(self.moving.items()):
            is_door = self.level.tile_at(col, row).kind == "door"
            if player_cells.holds(col, row):
                motion.wait = max(motion.wait, 1.0)
            if is_door and motion.openness == 1:
                motion.wait -= seconds
            change = seconds / (DOOR_SECONDS if is_door else SECRET_SECONDS)
            motion.openness += change if motion.wait > 0 else -change
            motion.openness = min(max(motion.openness, 0), 1)
            self.set_opened(col, row, motion.openness)
            if motion.openness == (0 if is_door else 1):
                del self.moving[col, row]

    def is_solid(self, col: int, row: int) -> bool:
        """Walls, nothing, blocking floors, and gates that are not open."""
        tile = self.level.tile_at(col, row)
        if tile.kind in ("door", "secret"):
            return bool(self.opened[row, col] < (_PASSABLE_DOOR if tile.kind == "door" else 255))
        return tile.kind in ("wall", "nothing") or (tile.kind == "floor" and tile.blocks)

    def obstacles(self, near_col: float, near_row: float) -> Obstacles:
        """What a player in this place could touch."""
        found = Obstacles([], [])
        blocks = ~self.level.is_passable
        stands_fast = blocks & ~self.scripted
        for down, across in np.ndindex(3, 3):
            col, row = int(near_col // 1) + across - 1, int(near_row // 1) + down - 1
            if self.is_solid(col, row):
                found.boxes.append(self._footprint(col, row))
            elif stands_fast[self.level.grid[row, col]]:
                found.circles.append((col + 0.5, row + 0.5, SPRITE_RADIUS))
        for sprite in self.sprites.records[self.sprites.near(near_col, near_row, 1)]:
            if blocks[sprite["tile"]]:
                found.circles.append((sprite["col"], sprite["row"], SPRITE_RADIUS))
        return found

    def _footprint(self, col: int, row: int) -> tuple[float, float, float, float]:
        if self.level.tile_at(col, row).kind != "door":
            return col, row, col + 1, row + 1
        inset = (1 - DOOR_THICKNESS / CELL) / 2
        if self.level.spans_x(np.array([col]), np.array([row]))[0]:
            return col, row + inset, col + 1, row + 1 - inset
        return col + inset, row, col + 1 - inset, row + 1
