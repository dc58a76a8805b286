"""A run through one or more levels: fixed steps, exits and reloading. No OpenGL."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace

from ..errors import DungeonError
from ..level import Level
from ..start import Start, require_start
from ..world.game import Game
from ..world.world import STEP, Input, Player, Score, World
from .watch import Watcher

_LONGEST_FRAME = 0.5  # seconds; after a longer stall the world does not try to catch up
_ERROR_PATIENCE = 0.3  # seconds; a save that is half written mends itself before then
_NEWS_SECONDS = 3.0

log = logging.getLogger("dungeon3d")


class Campaign:
    def __init__(
        self,
        levels: Sequence[Level],
        start: Start,
        pitch: float = 0,
        on_step: Callable[[Game], object] | None = None,
    ) -> None:
        self._waiting = [(level, Watcher(level)) for level in levels]
        self._on_step = on_step
        self.time = 0.0
        self.final_score: Score | None = None
        self.error: str | None = None
        self._trouble: tuple[str, float] | None = None
        self._news = "", 0.0
        self._earlier = Score()
        self._spare = 0.0
        self._wants_use = False
        level, self._watcher = self._waiting.pop(0)
        self._enter(World(level, start, pitch))

    @property
    def news(self) -> str:
        text, until = self._news
        return text if self.time < until else ""

    @property
    def player(self) -> Player:
        """The player between the last two steps, for frames that fall between them."""
        now, before, lag = self.world.player, self._before, 1 - self._spare / STEP
        return replace(
            now,
            col=now.col + lag * (before.col - now.col),
            row=now.row + lag * (before.row - now.row),
            height=now.height + lag * (before.height - now.height),
        )

    def announce(self, text: str, seconds: float = _NEWS_SECONDS) -> None:
        self._news = text, self.time + seconds

    def advance(self, seconds: float, wish: Input) -> None:
        self.time += seconds
        if self.final_score:
            return
        self._follow_files()
        self._spare += min(seconds, _LONGEST_FRAME)
        self._wants_use |= wish.use  # a frame may be too short for a step
        while self._spare >= STEP and not self.final_score:
            self._spare -= STEP
            self._step(wish._replace(use=self._wants_use))
            self._wants_use = False

    def _step(self, wish: Input) -> None:
        world = self.world
        self._before, secrets = world.player, world.score.secrets
        world.step(wish)
        if self._on_step:
            self._on_step(self._game)
        if world.score.secrets > secrets:
            self.announce("You found a secret")
        if not world.finished:
            return
        self._earlier += world.score
        if not self._waiting:
            self.final_score = self._earlier
            return
        level, self._watcher = self._waiting.pop(0)
        self._enter(World(level, require_start(level)))
        self.announce(level.name)

    def _enter(self, world: World) -> None:
        self.world, self._game, self._before = world, Game(world), world.player
        self.error = self._trouble = None

    def _follow_files(self) -> None:
        try:
            if level := self._watcher.poll():
                new_notes = [note for note in level.notes if note not in self.world.level.notes]
                self._enter(self.world.moved_to(level))
                for note in new_notes:
                    log.warning("%s: %s", level.label, note)
                self.announce("\n".join(new_notes), 4 * _NEWS_SECONDS)
        except DungeonError as error:
            self._trouble = str(error), self.time + _ERROR_PATIENCE
        if self._trouble and self.time >= self._trouble[1] and self.error != self._trouble[0]:
            self.error = self._trouble[0]
            log.warning("%s", self.error)
