"""A run against the clock: fixed steps, message, scripts and reloading. No OpenGL."""

import logging
import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from ..errors import DungeonError
from ..level import Level
from ..level.body import Player
from ..level.navigation.start import Start, find_start
from ..world.constants import LONGEST_FRAME, MESSAGE_SECONDS, STEP, STUN_SECONDS
from ..world.events import latest_message
from ..world.game import Game
from ..world.run import Run
from ..world.walker import Input
from ..world.world import Score, World
from .themes import in_next_theme, theme_of
from .watch import Watcher

_ERROR_PATIENCE = 0.3  # seconds; a save that is half written mends itself before then
_LEAP = 0.5  # cells; no frame is drawn part of the way through a longer step

log = logging.getLogger("dungeon3d")


class Campaign:
    def __init__(
        self,
        levels: Sequence[Level],
        start: Start,
        pitch: float = 0,
        on_step: Callable[[Game], object] | None = None,
    ) -> None:
        self._levels, self._start, self._pitch = list(levels), start, pitch
        self._watchers = [Watcher(level) for level in levels]
        self._own_themes = [theme_of(level) for level in levels]
        self._on_step = on_step
        self.time = 0.0
        self.error: str | None = None
        self._trouble: tuple[str, float] | None = None
        self.restart()

    def restart(self) -> None:
        self._run = Run(self._levels, self._start, self._pitch)
        self._message = "", 0.0
        self._accumulator = self._stunned_until = 0.0
        self._wants_use = False
        self._enter()
        self._tell_verdict()

    @property
    def world(self) -> World:
        return self._run.world

    @property
    def final_score(self) -> Score | None:
        return self._run.score if self._run.finished else None

    @property
    def message(self) -> str:
        text, until = self._message
        return text if self.time < until else ""

    @property
    def stun(self) -> float:
        """Falls from 1, at the moment of a hurt, to 0, when play goes on."""
        return max(self._stunned_until - self.time, 0) / STUN_SECONDS

    @property
    def player(self) -> Player:
        """The player between the last two steps, for frames that fall between them."""
        now, before, lag = self.world.player, self._before, 1 - self._accumulator / STEP
        return replace(
            now,
            col=now.col + lag * (before.col - now.col),
            row=now.row + lag * (before.row - now.row),
            height=now.height + lag * (before.height - now.height),
        )

    def announce(self, text: str, seconds: float = MESSAGE_SECONDS) -> None:
        self._message = text, self.time + seconds

    def next_theme(self) -> None:
        number = self._run.number
        try:
            level, message = in_next_theme(self.world.level, self._own_themes[number])
            self._replace_level(level, message)
        except DungeonError as error:
            self.announce(str(error), 2 * MESSAGE_SECONDS)
        else:
            self._watchers[number] = Watcher(level)

    def advance(self, seconds: float, controls: Input) -> None:
        self.time += seconds
        text, until = self._message
        if self.time - seconds < until:  # no one reads during a stall
            self._message = text, until + max(seconds - LONGEST_FRAME, 0)
        if self.final_score or self.stun:
            return
        self._follow_files()
        self._accumulator += min(seconds, LONGEST_FRAME)
        self._wants_use |= controls.use  # a frame may be too short for a step
        while self._accumulator >= STEP and not self.final_score and not self.stun:
            self._accumulator -= STEP
            self._step(controls._replace(use=self._wants_use))
            self._wants_use = False

    def _step(self, controls: Input) -> None:
        world, self._before = self.world, self.world.player
        self._run.step(controls)
        if any(event.kind == "hurt" for event in world.events):
            self._stunned_until, self._accumulator = self.time + STUN_SECONDS, 0
        if self._on_step:
            self._on_step(self._game)
        if message := latest_message(world.level, world.events):
            self.announce(message)
        if self._run.said is not None:
            self.announce(self._run.said)
            self._run.said = None
        self._run.move_on()
        if self.world is not world:
            self._enter()
            self.announce(self.world.level.title)
            self._tell_verdict()
        elif math.dist(*((each.col, each.row) for each in (self._before, world.player))) > _LEAP:
            self._before = world.player

    def _enter(self) -> None:
        self._game, self._before = Game(self._run), self.world.player
        self.error = self._trouble = None

    def _tell_verdict(self) -> None:
        if verdict := self.world.level.source.verdict:
            self.announce(verdict, 4 * MESSAGE_SECONDS)

    def _replace_level(self, level: Level, message: str = "") -> None:
        new_notes = [note for note in level.notes if note not in self.world.level.notes]
        self._run.world = self.world.moved_to(level)
        self._levels[self._run.number] = level
        if not self._run.number:
            self._start = find_start(level) or self._start
        self._enter()
        for note in new_notes:
            log.warning("%s: %s", level.label, note)
        text = "\n".join([message, *new_notes]).strip()
        self.announce(text, MESSAGE_SECONDS * (4 if new_notes or "\n" in text else 1))

    def _follow_files(self) -> None:
        try:
            if level := self._watchers[self._run.number].poll(self.time):
                self._replace_level(level)
        except DungeonError as error:
            if not self._trouble or self._trouble[0] != str(error):
                self._trouble = str(error), self.time + _ERROR_PATIENCE
        if self._trouble and self.time >= self._trouble[1] and self.error != self._trouble[0]:
            self.error = self._trouble[0]
            log.warning("%s", self.error)
