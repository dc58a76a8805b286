"""What a script sees of the world."""

import math

import numpy as np

from ..errors import require_choice
from .sprites import DEFAULT_YAW, Sprite
from .world import STEP, Player, World


class Game:
    """Passed to `on_step`, 60 times a second. Each level, and each save of it, has a new one."""

    dt = STEP
    """Seconds from one step to the next."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._sprites: dict[int, list[Sprite]] = {}

    @property
    def time(self) -> float:
        """Seconds played in this level."""
        return self._world.score.seconds

    @property
    def player(self) -> Player:
        """Where the player is now: `col`, `row` and `yaw`. It cannot be changed."""
        return self._world.player

    def is_solid(self, col: float, row: float) -> bool:
        """Whether this place is a wall, a shut door or secret, or has no floor."""
        return self._world.things.is_solid(math.floor(col), math.floor(row))

    def sprites(self, tile: str) -> list[Sprite]:
        """All sprites of a tile, painted or added, the hidden ones too."""
        return list(self._taken_over(self._index(tile)))

    def add(self, tile: str, col: float, row: float, yaw: float = DEFAULT_YAW) -> Sprite:
        """Put a new sprite into the level."""
        index = self._index(tile)
        known = self._taken_over(index)
        (sprite,) = self._world.things.sprites.add(index, np.zeros(1), np.zeros(1), painted=False)
        sprite.col, sprite.row, sprite.yaw = col, row, yaw
        known.append(sprite)
        self._world.score.all_treasure += self._world.level.tiles[index].pickup
        return sprite

    def _index(self, tile: str) -> int:
        level = self._world.level
        require_choice("sprite", tile, (each.name for each in level.tiles if each.is_billboard))
        return level.settings.index(tile)

    def _taken_over(self, index: int) -> list[Sprite]:
        if index not in self._sprites:
            things = self._world.things
            cols, rows = things.level.cells_of(index)
            left = things.opened[rows, cols] == 0
            self._sprites[index] = things.sprites.add(
                index, cols[left] + 0.5, rows[left] + 0.5, True
            )
            things.scripted[index] = True
            things.revision += 1
        return self._sprites[index]
