"""The public interface through which scripts, tests and bots play."""

import math
from collections.abc import Mapping

from .. import values
from ..errors import DungeonError, require_choice
from ..level import Level
from ..level.body import Player
from ..level.level import require_storey
from ..level.things import DEFAULT_YAW
from .constants import STEP
from .events import Event
from .run import Run
from .sprites import Sprite
from .state import State
from .walker import Input


class Game:
    """A game in play: what `play` returns, and what `view` passes to `on_step`.

    Where a method takes a `storey`, its default is the player's.
    """

    dt = STEP
    """Seconds from one step to the next."""

    def __init__(self, run: Run) -> None:
        self._run = run

    @property
    def level(self) -> Level:
        """The level now being played."""
        return self._run.world.base

    @property
    def time(self) -> float:
        """Seconds played in this level."""
        return self._run.world.seconds

    @property
    def player(self) -> Player:
        """Where the player is: `col`, `row`, `storey`, `yaw` and the eye's `height`. Read-only."""
        return self._run.world.player

    @property
    def treasure(self) -> int:
        """How much has been picked up in this level."""
        return self._run.world.quest.inventory.treasure

    @property
    def keys(self) -> frozenset[str]:
        """The tiles of the keys held in this level."""
        return self._run.world.quest.inventory.keys

    @property
    def held(self) -> Mapping[str, int]:
        """How many times each name is held in this level, if at all. It is a copy."""
        return self._run.world.quest.inventory.held.copy()

    @property
    def health(self) -> int:
        """The player's health, from 1."""
        return self._run.world.health

    @property
    def message(self) -> str | None:
        """The sign beside the player, or else the news of the last few seconds, or None."""
        return self._run.world.sign or self._run.news or None

    @property
    def events(self) -> list[Event]:
        """What the last step set off. Each has a `kind`, `tile`, `col`, `row` and `storey`."""
        return list(self._run.events)

    @property
    def finished(self) -> bool:
        """Whether the player has reached the last level's exit."""
        return self._run.finished

    def step(
        self,
        forward: float = 0,
        right: float = 0,
        turn: float = 0,
        run: bool = False,
        use: bool = False,
    ) -> None:
        """Play for `dt` seconds. The amounts are held to −1 to 1; `use` is the E key."""
        amounts = _amount("forward", forward), _amount("right", right), _amount("turn", turn)
        self._run.step(Input(*amounts, values.truth("run", run), values.truth("use", use)))
        self._run.move_on()

    def say(self, text: str) -> None:
        """Show a message for a few seconds, if there is a window."""
        if not isinstance(text, str):
            raise values.wrong_value("text", "a string", text)
        self._run.world.quest.news = text

    def give(self, name: str) -> None:
        """Hold a name once more, as if a tile had given it."""
        require_choice("name", name, self.level.settings.names)
        self._run.world.quest.gain([name])

    def open(self, col: float, row: float, *, storey: int | None = None) -> None:
        """Open the door or secret in this cell, from any distance, even if it is locked."""
        level = self._state(storey).level
        cell = math.floor(values.finite("col", col)), math.floor(values.finite("row", row))
        if (tile := level.tile_at(*cell)).kind not in ("door", "secret"):
            raise DungeonError(f"{level.place_name(*cell)} is {tile.name}, not a door or secret")
        self._run.world.quest.open(*cell, level.storey)

    def teleport(
        self, col: float, row: float, yaw: float | None = None, *, storey: int | None = None
    ) -> None:
        """Put the player here at once."""
        world, state, cell = self._run.world, self._state(storey), self._cell(col, row)
        turn = 0 if yaw is None else values.finite("yaw", yaw) - world.player.yaw
        if self.is_solid(col, row, storey=storey):
            place, name = state.level.place_name(*cell), state.level.tile_at(*cell).name
            raise DungeonError(f"{place} is {name}; no one can stand there")
        world.walker.put(float(col), float(row), state.level.storey)
        world.walker.look(turn, 0)

    def is_solid(self, col: float, row: float, *, storey: int | None = None) -> bool:
        """Whether this place is a wall, a shut door or secret, or has no floor.

        Stairs that come up from the storey below count as a floor wherever one is painted.
        """
        state, cell = self._state(storey), self._cell(col, row)
        painted = state.level.tile_at(*cell)
        if painted is not state.tile_at(*cell) and painted.kind not in ("hole", "nothing"):
            return False  # a stairwell
        return state.is_solid(*cell)

    def sprites(self, tile: str) -> list[Sprite]:
        """All sprites of a tile in all storeys, painted or added, the hidden ones too."""
        index = self._index(tile)
        return [sprite for state in self._run.world.states for sprite in state.handles(index)]

    def add(
        self,
        tile: str,
        col: float,
        row: float,
        yaw: float = DEFAULT_YAW,
        *,
        storey: int | None = None,
    ) -> Sprite:
        """Put a new sprite into the level."""
        world, index = self._run.world, self._index(tile)
        pose = values.finite("col", col), values.finite("row", row), values.finite("yaw", yaw)
        sprite = self._state(storey).add_sprite(index, *pose[:2])
        sprite.yaw = pose[2]
        world.all_treasure += int(self.level.is_treasure[index])
        world.quest.gain([])  # its `until` may be met already
        return sprite

    def _state(self, storey: int | None) -> State:
        """Return the state of a storey given by a script, or of the player's."""
        world = self._run.world
        if storey is None:
            return world.state
        return world.states[require_storey(storey, len(world.states))]

    def _cell(self, col: float, row: float) -> tuple[int, int]:
        """Return the cell that holds a point given by a script, after checking its numbers."""
        collision_map = self._run.world.state.collision_map
        return collision_map.cell_at(values.finite("col", col), values.finite("row", row))

    def _index(self, tile: str) -> int:
        """Return the index of a sprite tile by its name, or raise DungeonError."""
        level = self.level
        require_choice("sprite", tile, (each.name for each in level.tiles if each.is_billboard))
        return level.settings.index(tile)


def _amount(name: str, value: float) -> float:
    """Check that a control is a number, and clamp it to −1 to 1."""
    return min(max(values.finite(name, value), -1), 1)
