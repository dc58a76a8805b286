"""One level being played, a fixed step at a time."""

import math
from dataclasses import dataclass

import numpy as np

from ..grid import Box
from ..level import Level
from ..level.body import Player
from ..level.heights.sectors import floor_tiles
from ..level.navigation.start import Start, nearest_free_cell
from ..level.patches import anchor_of, patch_counts
from ..level.rules import name_totals, start_tile
from ..level.storeys import cut_storey
from . import messages
from .chasers import chase, recover
from .constants import PUSH_REACH, STEP, STRIKE_STEPS
from .events import Cause, Event
from .inventory import count_treasure
from .quest import Quest
from .reach import Target, gate_ahead, nearest_target
from .space import ahead, bearing
from .state import State
from .touch import sign_text
from .triggers import Triggers
from .vitals import Vitals
from .walker import Input, Walker


@dataclass(frozen=True)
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
    """Applies the rules to a player and a level's storeys, and reports what happens as events."""

    def __init__(self, level: Level, start: Start, pitch: float = 0.0) -> None:
        self.states = State(level).storey_states
        self.base = self.states[0].level  # as `load` returned it
        state = self.states[start.storey]
        self.walker = Walker(state, Player(*start.point, start.yaw, storey=start.storey))
        self.walker.put(*self.player.place)
        self.walker.look(0, pitch)
        self.quest = Quest(state, self.walker)
        self.vitals = Vitals(level, start, self.walker, self.quest)
        self.seconds = 0.0
        self.all_treasure = count_treasure(level, name_totals(level))
        self._triggers = Triggers(self.walker, self.quest, self.vitals)
        self._start = start
        self._rest_steps = 0  # until the next blow
        if level.is_gate[state.level.grid[start.row, start.col]]:
            state.doors.open(start.col, start.row, at_once=True)
        self.quest.gain(level.tiles[start_tile(level) or 0].gives)
        self.quest.finish_opening()
        self.quest.events, self.quest.news = [], None

    @property
    def player(self) -> Player:
        """The player's pose."""
        return self.walker.player

    @property
    def state(self) -> State:
        """The state of the player's storey."""
        return self.walker.state

    @property
    def level(self) -> Level:
        """The player's storey."""
        return self.walker.state.level

    @property
    def cell(self) -> tuple[int, int]:
        """The column and row of the cell that the player is in."""
        return self.walker.cell

    @property
    def health(self) -> int:
        """The player's health."""
        return self.vitals.health

    @property
    def finished(self) -> bool:
        """Whether the player has taken an exit."""
        return self._triggers.has_exited

    @property
    def events(self) -> list[Event]:
        """What has happened since the last step began."""
        return self.quest.events

    @property
    def score(self) -> Score:
        """The figures of this level so far."""
        storeys, is_secret = self.base.all_storeys, self.base.settings.of_kind("secret")
        return Score(
            self.seconds,
            self.quest.inventory.treasure,
            self.all_treasure,
            self.quest.secrets,
            sum(int(patch_counts(each)[is_secret].sum()) for each in storeys),
            self.vitals.hurts,
            int(self.base.stack_counts[self.base.hurts].sum()),
        )

    @property
    def sign(self) -> str:
        """The text of the sign that the player stands at; empty if there is none."""
        if self.walker.is_aloft:
            return ""
        return sign_text(self.state, self.player, self.quest.inventory)

    @property
    def prompt(self) -> tuple[str, str]:
        """The verb for what `use` would do, or else what it still needs. Secrets get neither."""
        if not (target := self._target) or target.cause.tile.kind == "secret":
            return "", ""
        player, (tile, col, row, storey) = self.player, target.cause
        if tile.kind == "door":
            state, to_door = self.states[storey], (col - player.col, row - player.row)
            is_moving = anchor_of(state.level, int(col), int(row)) in state.doors.moving
            if is_moving or np.dot(to_door, ahead(0, 0, player.yaw, 1)) < 0:
                return "", ""  # it is in motion, or they stand in the doorway with their back to it
        if not self.quest.inventory.meets(tile.needs):
            return "", self.quest.refusal(tile)
        if tile.kind == "door":
            return messages.TO_OPEN, ""
        return messages.TO_STRIKE if tile.health else messages.TO_USE, ""

    def toggle_flight(self) -> None:
        """Take off, or land."""
        self.walker.flying = not self.walker.flying
        if not self.walker.flying:
            self.land()

    def land(self) -> None:
        """Stand the player on the floor under them or, if that is blocked, in a free cell near by.

        That cell is in the same storey, unless it has none.
        """
        state, (col, row, _) = self.walker.ground, self.player.place
        tile, storey = state.tile_at(*self.cell), state.level.storey
        if state.is_solid(*self.cell) or (tile.blocks and not tile.pickup):
            found = nearest_free_cell(cut_storey(state.level), *self.cell)
            (col, row), storey = (found, storey) if found else (self._start[:2], self._start.storey)
            col, row = col + 0.5, row + 0.5
        self.walker.put(col, row, storey)

    def step(self, controls: Input) -> None:
        """Play for STEP seconds, and replace `events` with what happened."""
        walker, radius = self.walker, self.base.body.radius
        self.quest.events, self.quest.news = [], None
        self.seconds += STEP
        self.vitals.step()
        self._rest_steps = max(self._rest_steps - 1, 0)
        if walker.is_aloft and self._triggers.is_over_trigger:  # a fall is no leap over it
            controls = walker.halt(controls)
        if walker.step(controls):
            floor = self.level.tiles[floor_tiles(self.level, Box.around(*self.cell, 0)).item()]
            self.quest.report("step", Cause(floor, *self.player.place))
        is_walking = not (walker.flying or walker.is_aloft)
        if controls.use:
            self._use(self._target)
        elif controls.forward > 0 and is_walking:
            gate = gate_ahead(self.state, self.player, PUSH_REACH * radius)
            self._use(gate if gate and gate.cause.tile.kind == "secret" else None)
        col, row, storey = self.player.place
        left, top = math.floor(col - radius), math.floor(row - radius)
        touched = Box(left, top, math.floor(col + radius) + 1, math.floor(row + radius) + 1)
        for number, state in enumerate(self.states):
            state.doors.step(STEP, touched if number == storey else None)
        recover(self.states)
        if not walker.flying:
            chase(self.states, self.player)
        if is_walking:
            self._triggers.step()

    @property
    def _target(self) -> Target | None:
        """What `use` would act on."""
        return None if self.walker.is_aloft else nearest_target(self.state, self.player)

    def _use(self, target: Target | None) -> None:
        """Open a gate, strike a foe or make a sprite give, if its needs are met."""
        if not target or not self.quest.is_unlocked(target.cause):
            return
        (tile, col, row, storey), thing = target
        if thing is None:
            yaw = bearing(col - self.player.col, row - self.player.row)
            self.quest.open(int(col), int(row), storey, side=round(yaw / 90) % 4)
        elif not tile.health:
            self.quest.use(thing)
        elif not self._rest_steps:
            self._rest_steps = STRIKE_STEPS
            self.quest.strike(thing)
