"""One level being played, a fixed step at a time. This is where `use` opens a door."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

from ..grid import Box
from ..level import Level
from ..level.body import EYE_HEIGHT, HIGHEST_STEP, Player
from ..level.navigation.start import Start, nearest_free_cell, require_start
from ..level.patches import anchor_of, patch_counts
from ..level.tiles import Tile
from .constants import PUSH_REACH, STEP
from .events import Event
from .rules import chase, danger_touched, send_chasers_home, sign_text, things_met
from .sprites import ahead
from .state import State
from .walker import Input, Walker


@dataclass
class Score:
    """The figures of the last screen. Scores add up over levels."""

    seconds: float = 0.0
    treasure: int = 0
    all_treasure: int = 0
    secrets: int = 0
    all_secrets: int = 0
    hurts: int = 0
    dangers: int = 0  # cells that hurt

    def __add__(self, other: "Score") -> "Score":
        return Score(**{key: value + getattr(other, key) for key, value in vars(self).items()})


class World:
    """Applies the rules to a player and a level's state, and reports what happens as events."""

    def __init__(self, level: Level, start: Start, pitch: float = 0.0) -> None:
        self.level, self.state = level, State(level)
        self.walker = Walker(self.state, Player(*start.point, start.yaw))
        self.walker.put(self.player.col, self.player.row)
        self.walker.look(0, pitch)
        self.finished = False
        self.keys: frozenset[str] = frozenset()
        self.events: list[Event] = []  # since the last step began
        counts = patch_counts(level)
        self.score = Score(
            all_treasure=int(counts[level.is_treasure].sum()),
            all_secrets=int(counts[level.settings.of_kind("secret")].sum()),
            dangers=int(level.cell_counts[level.hurts].sum()),
        )
        self._start = start
        self._may_exit = False  # not before the player has stood somewhere else
        if level.is_gate[level.grid[start.row, start.col]]:
            self.state.doors.open(start.col, start.row, at_once=True)

    @property
    def player(self) -> Player:
        """The player's pose."""
        return self.walker.player

    @property
    def cell(self) -> tuple[int, int]:
        """The column and row of the cell that the player is in."""
        return self.state.collision_map.cell_at(self.player.col, self.player.row)

    @property
    def sign(self) -> str:
        """The text of the sign that the player stands at; empty if there is none."""
        return sign_text(self.state, self.player)

    def is_locked(self, tile: Tile) -> bool:
        """Return whether a tile needs a key that the player does not hold."""
        return bool(tile.needs) and tile.needs not in self.keys

    def moved_to(self, level: Level) -> "World":
        """Return the world of a reloaded level, with the player where they stood or near by."""
        col, row = self.cell
        has_floor = level.tile_at(col, row).kind not in ("wall", "nothing", "secret")
        start = Start(col, row, self.player.yaw) if has_floor else require_start(level)
        world = World(level, start)
        world.walker.player, world.walker.flying = self.player, self.walker.flying
        world.score.seconds, world.score.hurts = self.score.seconds, self.score.hurts
        world.keys = self.keys.intersection(level.settings.keys)
        if not self.walker.flying:
            world._land()
        return world

    def toggle_flight(self) -> None:
        """Take off, or land on the nearest free cell."""
        self.walker.flying = not self.walker.flying
        if not self.walker.flying:
            self._land()

    def step(self, controls: Input) -> None:
        """Play for STEP seconds, and replace `events` with what happened."""
        body, is_walking = self.level.body, not self.walker.flying
        self.events = []
        self.score.seconds += STEP
        self.walker.step(controls)
        if controls.use:
            self._use(body.reach, ("door", "secret"))
        elif controls.forward > 0 and is_walking:
            self._use(PUSH_REACH * body.radius, ("secret",))
        col, row, radius = self.player.col, self.player.row, body.radius
        left, top = math.floor(col - radius), math.floor(row - radius)
        touched = Box(left, top, math.floor(col + radius) + 1, math.floor(row + radius) + 1)
        self.state.doors.step(STEP, touched)
        if is_walking:
            chase(self.state, self.player, STEP)
            self._meet_things()
            if not self.finished and (hurt := danger_touched(self.state, self.player)):
                self._hurt(hurt)

    def gate_ahead(self, reach: float | None = None) -> tuple[int, int] | None:
        """Return a cell of the shut gate in front of the player, within `reach` cells."""
        player, reach = self.player, reach or self.level.body.reach
        col, row = math.floor(player.col), math.floor(player.row)
        near = Box.around(col, row, math.ceil(reach) + 1)  # smooth walls shift a cell by under one
        if not len(self.state.doors.shut_in(near).cols):
            return None
        samples = max(10, math.ceil(7 * reach))  # so that none skips a thin wall
        for sample in range(samples + 1):
            point = ahead(player.col, player.row, player.yaw, reach * sample / samples)
            cell = self.state.collision_map.cell_at(*point)
            if self.state.is_solid(*cell):
                return cell if self.state.doors.is_shut(*cell) and self._is_level(*point) else None
        return None

    def open(self, col: int, row: int, side: int | None = None) -> None:
        """Open a gate, locked or not. A secret slides towards the COMPASS `side`."""
        doors, tile = self.state.doors, self.level.tile_at(col, row)
        col, row = anchor_of(self.level, col, row)
        is_new = (col, row) not in doors.moving and not doors.openness[row, col]
        if is_new:
            self.score.secrets += tile.kind == "secret"
            self.events.append(Event("open", tile, col + 0.5, row + 0.5))
        if is_new or tile.kind == "door":
            doors.open(col, row, side)

    def _is_level(self, col: float, row: float) -> bool:
        """Return whether a point is neither over the player's head nor under their feet."""
        (floor, ceiling), eye = self.state.collision_map.footing(col, row), self.player.height
        return floor < eye + HIGHEST_STEP and ceiling > eye - EYE_HEIGHT

    def _use(self, reach: float, kinds: tuple[str, ...]) -> None:
        """Open the gate ahead, if it is of one of these kinds and is not locked."""
        gate = self.gate_ahead(reach)
        if not gate or (tile := self.level.tile_at(*gate)).kind not in kinds:
            return
        col, row = gate[0] + 0.5, gate[1] + 0.5
        if self.is_locked(tile):
            self.events.append(Event("locked", tile, col, row))
        else:
            bearing = math.degrees(math.atan2(col - self.player.col, self.player.row - row))
            self.open(*gate, side=round(bearing / 90) % 4)

    def _meet_things(self) -> None:
        """Take the pickups that the player is on, and then any exit."""
        things, tiles = things_met(self.state, self.player), self.level.tiles
        met = [(tiles[tile], *place) for tile, *place in things[["tile", "col", "row"]].tolist()]
        taken = [Event("take", *each) for each in met if each[0].pickup]
        if taken:
            self.state.things.remove(things[[each[0].pickup for each in met]])
        for event in taken:
            self.events.append(event)
            if event.tile.name in self.level.settings.keys:
                self.keys |= {event.tile.name}
            else:
                self.score.treasure += 1
        self._try_exits([Event("exit", *each) for each in met if each[0].kind == "exit"])
        harmful = [event for event in taken if event.tile.hurts]
        if harmful and not self.finished:
            self._hurt(harmful[0]._replace(kind="hurt"))

    def _try_exits(self, exits: list[Event]) -> None:
        """Finish the level at the first exit that is not locked."""
        unlocked = [event for event in exits if not self.is_locked(event.tile)]
        if not unlocked:
            self.events += [event._replace(kind="locked") for event in exits]
        elif self._may_exit:
            self.finished = True
            self.events.append(unlocked[0])
        self._may_exit = not unlocked

    def _hurt(self, event: Event) -> None:
        """Send the player back to the start, and the chasers back to their places."""
        self.events.append(event)
        self.score.hurts += 1
        self.walker.put(*self._respawn.point)
        self.walker.player = replace(self.player, yaw=self._respawn.yaw % 360, pitch=0.0)
        send_chasers_home(self.state)

    @cached_property
    def _respawn(self) -> Start:
        """The level's own start, even if play began elsewhere."""
        own = require_start(self.level)
        return self._start if self._start[:2] == own[:2] else own

    def _land(self) -> None:
        """Stand the player where they are or, if that is blocked, in the nearest free cell."""
        col, row = self.player.col, self.player.row
        tile = self.level.tile_at(*self.cell)
        if self.state.is_solid(*self.cell) or (tile.blocks and not tile.pickup):
            found = nearest_free_cell(self.level, *self.cell) or self._start[:2]
            col, row = found[0] + 0.5, found[1] + 0.5
        self.walker.put(col, row)
