"""One level being played, a fixed step at a time. This is where the player sets things off."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..grid import Array, Box
from ..level import Level
from ..level.body import Player
from ..level.heights.sectors import floor_tiles
from ..level.navigation.start import Start, nearest_free_cell, require_start
from ..level.patches import anchor_of, patch_counts
from ..level.rules import acts_underfoot, floor_patches, landings, name_totals, required, start_tile
from ..level.tiles import Tile
from . import messages
from .constants import IMMUNE_STEPS, PUSH_REACH, STEP, STRIKE_STEPS
from .events import Event
from .inventory import count_treasure
from .quest import Quest
from .reach import Target, gate_ahead, nearest_target
from .rules import chase, danger_touched, recover, send_chasers_home, sign_text, things_met
from .sprites import ahead
from .state import State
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


class _Checkpoint(NamedTuple):
    """Where a hurt leads."""

    owner: object  # identifies its patch or thing; None for the start
    col: float
    row: float
    yaw: float


class World:
    """Applies the rules to a player and a level's state, and reports what happens as events."""

    def __init__(self, level: Level, start: Start, pitch: float = 0.0) -> None:
        self.level, self.state = level, State(level)
        self.walker = Walker(self.state, Player(*start.point, start.yaw))
        self.walker.put(self.player.col, self.player.row)
        self.walker.look(0, pitch)
        self.quest = Quest(self.state, self.walker)
        self.health = level.settings.health
        self.finished = False
        self.was_sent_back = False  # by a hurt in the last step
        self.seconds, self.hurts = 0.0, 0
        self.all_treasure = count_treasure(level, name_totals(level))
        self._start = start
        self._checkpoint: _Checkpoint | None = None
        self._may_exit = False  # not before the player has stood somewhere else
        self._immune_steps = self._rest_steps = 0  # until a sprite can hurt, and the next blow
        # The patch that the player was put on, which sets nothing off until they leave it.
        self._arrival = self._patch if level.tile_at(*self.cell).leads_to else 0
        if level.is_gate[level.grid[start.row, start.col]]:
            self.state.doors.open(start.col, start.row, at_once=True)
        self.quest.gain(level.tiles[start_tile(level) or 0].gives)
        self.state.doors.finish_opening()
        self.quest.events, self.quest.news = [], None

    @property
    def player(self) -> Player:
        """The player's pose."""
        return self.walker.player

    @property
    def cell(self) -> tuple[int, int]:
        """The column and row of the cell that the player is in."""
        return self.state.collision_map.cell_at(self.player.col, self.player.row)

    @property
    def events(self) -> list[Event]:
        """What has happened since the last step began."""
        return self.quest.events

    @property
    def score(self) -> Score:
        """The figures of this level so far."""
        level = self.level
        return Score(
            self.seconds,
            self.quest.inventory.treasure,
            self.all_treasure,
            self.quest.secrets,
            int(patch_counts(level)[level.settings.of_kind("secret")].sum()),
            self.hurts,
            int(level.cell_counts[level.hurts].sum()),
        )

    @property
    def sign(self) -> str:
        """The text of the sign that the player stands at; empty if there is none."""
        return sign_text(self.state, self.player, self.quest.inventory)

    @property
    def prompt(self) -> tuple[str, str]:
        """The verb for what `use` would do, or else what it still needs. Secrets get neither."""
        player, target = self.player, nearest_target(self.state, self.player)
        if not target or target.tile.kind == "secret":
            return "", ""
        if (tile := target.tile).kind == "door":
            anchor = anchor_of(self.level, int(target.col), int(target.row))
            to_door = target.col - player.col, target.row - player.row
            if anchor in self.state.doors.moving or np.dot(to_door, ahead(0, 0, player.yaw, 1)) < 0:
                return "", ""  # it is in motion, or they stand in the doorway with their back to it
        if refusal := self.quest.inventory.refusal(tile):
            return "", refusal
        if tile.kind == "door":
            return messages.TO_OPEN, ""
        return messages.TO_STRIKE if tile.health else messages.TO_USE, ""

    def moved_to(self, level: Level) -> "World":
        """Return the world of a reloaded level, with the player where they stood or near by.

        They keep the keys and gifts of which one is enough. The rest would be counted twice.
        """
        col, row = self.cell
        has_floor = level.tile_at(col, row).kind not in ("wall", "nothing", "secret")
        start = Start(col, row, self.player.yaw) if has_floor else require_start(level)
        world = World(level, start)
        world.walker.player, world.walker.flying = self.player, self.walker.flying
        world.seconds, world.hurts = self.seconds, self.hurts
        held, kept = world.quest.inventory.held, _needed_once(level)
        world.quest.gain([name for name in self.quest.inventory.held if name in kept - {*held}])
        world.state.doors.finish_opening()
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
        self.quest.events, self.quest.news, self.was_sent_back = [], None, False
        self.seconds += STEP
        self._immune_steps = max(self._immune_steps - 1, 0)
        self._rest_steps = max(self._rest_steps - 1, 0)
        if self.walker.step(controls):
            floor = self.level.tiles[floor_tiles(self.level, Box.around(*self.cell, 0)).item()]
            self.quest.report("step", floor, self.player.col, self.player.row)
        if controls.use:
            self._use(nearest_target(self.state, self.player))
        elif controls.forward > 0 and is_walking:
            gate = gate_ahead(self.state, self.player, PUSH_REACH * body.radius)
            self._use(gate if gate and gate.tile.kind == "secret" else None)
        col, row, radius = self.player.col, self.player.row, body.radius
        left, top = math.floor(col - radius), math.floor(row - radius)
        touched = Box(left, top, math.floor(col + radius) + 1, math.floor(row + radius) + 1)
        self.state.doors.step(STEP, touched)
        recover(self.state)
        if is_walking:
            chase(self.state, self.player, STEP)
            self._touch()

    def _use(self, target: Target | None) -> None:
        """Open a gate, strike a foe or make a sprite give, if its needs are met."""
        if not target or not self.quest.is_unlocked(*target[:3]):
            return
        tile, col, row, thing = target
        if thing is None:
            bearing = math.degrees(math.atan2(col - self.player.col, self.player.row - row))
            self.quest.open(int(col), int(row), side=round(bearing / 90) % 4)
        elif not tile.health:
            self.quest.use(thing)
        elif not self._rest_steps:
            self._rest_steps = STRIKE_STEPS
            self.quest.strike(thing)

    def _touch(self) -> None:
        """Set off what the player is on: things, then exits, dangers, and the floor."""
        if self._arrival and self._arrival != self._patch:
            self._arrival = 0
        idle = self.level.tile_at(*self.cell) if self._arrival else None
        things = things_met(self.state, self.player)
        exits, dangers = [], []
        for number in range(len(things)):
            tile, col, row = met = self.quest.describe(thing := things[number : number + 1])
            if tile is idle:
                self._may_exit &= tile.kind != "exit"
            elif self._meet(thing) and tile.hurts:
                dangers.append(met)
            elif tile.kind == "exit":
                exits.append(met)
        self._try_exits(exits)
        if self.finished:
            return
        dangers += filter(None, [danger_touched(self.state, self.player)])
        for tile, col, row in dangers:
            if tile is not idle and not self.was_sent_back:
                self._hurt(tile, col, row)
        if not self.was_sent_back and not idle:
            self._tread()

    def _meet(self, thing: Array) -> bool:
        """Set off a (1,) thing that the player touches, and return whether it was picked up."""
        quest, (tile, col, row) = self.quest, self.quest.describe(thing)
        if tile.checkpoint:
            place = (self.player.col, self.player.row) if tile.blocks else (col, row)
            self._set_checkpoint((tile.name, *thing["home"][0].tolist()), tile, place, (col, row))
        if tile.pickup:
            is_wanted = not tile.heals or self.health < self.level.settings.health
            if is_wanted and quest.is_unlocked(tile, col, row):
                self.health += tile.heals
                quest.take(thing)
                return True
            return False
        is_due = (tile.gives or tile.checkpoint) and not tile.is_usable and not thing["is_used"][0]
        if is_due and quest.inventory.meets(tile.needs):
            quest.use(thing)
        return False

    def _tread(self) -> None:
        """Set off the floor under the player's middle."""
        level, (col, row) = self.level, self.cell
        if not level.box.contains(col, row) or not acts_underfoot(level)[level.grid[row, col]]:
            return
        tile, middle = level.tile_at(col, row), (col + 0.5, row + 0.5)
        if tile.checkpoint:
            self._set_checkpoint(self._patch, tile, middle, middle)
        if self.quest.inventory.meets(tile.needs):
            self.quest.give_once(self._patch, tile, *middle)
            if landing := landings(level).get(tile.leads_to):
                self.quest.report("teleport", tile, *middle)
                self._put(*landing)

    def _try_exits(self, exits: list[tuple[Tile, float, float]]) -> None:
        """Finish the level at the first exit that is not locked."""
        quest = self.quest
        unlocked = [each for each in exits if quest.inventory.meets(each[0].needs)]
        if not unlocked:
            for each in exits:
                quest.is_unlocked(*each)
        elif self._may_exit:
            self.finished = True
            quest.report("exit", *unlocked[0], quest.inventory.text_of(unlocked[0][0]))
        self._may_exit = not unlocked

    def _set_checkpoint(
        self, owner: object, tile: Tile, place: tuple[float, float], cause: tuple[float, float]
    ) -> None:
        """Make hurts lead to `place`, unless they lead to this patch or thing already."""
        if not self._checkpoint or self._checkpoint.owner != owner:
            self._checkpoint = _Checkpoint(owner, *place, self.player.yaw)
            self.quest.report("checkpoint", tile, *cause, messages.CHECKPOINT)

    def _hurt(self, tile: Tile, col: float, row: float) -> None:
        """Take one health for a sprite, or all for a floor. At none, send the player back."""
        if tile.is_billboard and self._immune_steps:
            return
        self.hurts += 1
        self.health = self.health - 1 if tile.is_billboard else 0
        if self.health:
            self._immune_steps = IMMUNE_STEPS
            self.quest.report("hurt", tile, col, row)
            return
        news = messages.BACK_TO_CHECKPOINT if self._checkpoint else messages.BACK_TO_START
        has_own_text = tile.pickup and self.quest.inventory.text_of(tile)
        self.quest.report("hurt", tile, col, row, "" if has_own_text else news)
        self.health, self._immune_steps, self.was_sent_back = self.level.settings.health, 0, True
        _, col, row, yaw = self._checkpoint or self._own_start
        self._put(col, row)
        self.walker.player = replace(self.player, yaw=yaw % 360, pitch=0.0)
        send_chasers_home(self.state)

    def _put(self, col: float, row: float) -> None:
        """Move the player at once, onto a patch that sets nothing off until they leave it."""
        self.walker.put(col, row)
        self._arrival = self._patch

    @property
    def _patch(self) -> int:
        """The label in `floor_patches` of the player's cell; 0 if it is in none."""
        if not self.level.cell_counts[acts_underfoot(self.level)].any():
            return 0
        return int(floor_patches(self.level).label_at(*np.array([self.cell]).T)[0])

    @cached_property
    def _own_start(self) -> _Checkpoint:
        """The level's own start, even if play began elsewhere."""
        own = require_start(self.level)
        start = self._start if self._start[:2] == own[:2] else own
        return _Checkpoint(None, *start.point, start.yaw)

    def _land(self) -> None:
        """Stand the player where they are or, if that is blocked, in the nearest free cell."""
        col, row = self.player.col, self.player.row
        tile = self.level.tile_at(*self.cell)
        if self.state.is_solid(*self.cell) or (tile.blocks and not tile.pickup):
            found = nearest_free_cell(self.level, *self.cell) or self._start[:2]
            col, row = found[0] + 0.5, found[1] + 0.5
        self.walker.put(col, row)


def _needed_once(level: Level) -> set[str]:
    """Return the names, other than treasure, that some tile needs and none needs twice."""
    conditions = [required(level, needs) for tile in level.tiles for _, needs in tile.conditions]
    counted = {name for counts in conditions for name in counts if counts[name] > 1}
    treasure = {tile.name for tile in level.tiles if tile.pickup} - {*level.settings.keys}
    return set().union(*conditions) - counted - treasure
