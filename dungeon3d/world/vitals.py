"""The player's health, and the checkpoint to which a hurt sends them back."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from ..level import Level
from ..level.body import Place
from ..level.navigation.start import Start, require_start
from . import messages
from .chasers import send_chasers_home
from .constants import IMMUNE_STEPS
from .events import Cause
from .quest import Quest
from .walker import Walker


class _Checkpoint(NamedTuple):
    """Where a hurt leads."""

    owner: object  # identifies its patch or thing; None for the start
    place: Place
    yaw: float


class Vitals:
    """Takes and restores health, and sends the player back when none is left."""

    def __init__(self, level: Level, start: Start, walker: Walker, quest: Quest) -> None:
        self._level, self._start, self._walker, self._quest = level, start, walker, quest
        self.health = level.settings.health
        self.hurts = 0
        self.was_sent_back = False  # by a hurt in the last step
        self._checkpoint: _Checkpoint | None = None
        self._immune_steps = 0  # until a sprite can hurt

    @property
    def is_full(self) -> bool:
        """Whether no health is missing."""
        return self.health == self._level.settings.health

    def step(self) -> None:
        """Begin a step of the world."""
        self.was_sent_back, self._immune_steps = False, max(self._immune_steps - 1, 0)

    def set_checkpoint(self, owner: object, place: Place, cause: Cause) -> None:
        """Make hurts lead to `place`, unless they lead to this patch or thing already."""
        if not self._checkpoint or self._checkpoint.owner != owner:
            self._checkpoint = _Checkpoint(owner, place, self._walker.player.yaw)
            self._quest.report("checkpoint", cause, messages.CHECKPOINT)

    def hurt(self, cause: Cause) -> None:
        """Take one health for a sprite, or all for a floor. At none, send the player back."""
        walker, quest, tile = self._walker, self._quest, cause.tile
        if tile.is_billboard and self._immune_steps:
            return
        self.hurts += 1
        self.health = self.health - 1 if tile.is_billboard else 0
        if self.health:
            self._immune_steps = IMMUNE_STEPS
            quest.report("hurt", cause)
            return
        news = messages.BACK_TO_CHECKPOINT if self._checkpoint else messages.BACK_TO_START
        quest.report("hurt", cause, "" if tile.pickup and quest.inventory.text_of(tile) else news)
        self.health, self._immune_steps, self.was_sent_back = self._level.settings.health, 0, True
        _, place, yaw = self._checkpoint or self._own_start
        walker.put(*place)
        walker.player = replace(walker.player, yaw=yaw % 360, pitch=0.0)
        send_chasers_home(walker.state.storey_states)

    @cached_property
    def _own_start(self) -> _Checkpoint:
        """The level's own start, even if play began elsewhere."""
        own, given = require_start(self._level), self._start
        start = given if (*given[:2], given.storey) == (*own[:2], own.storey) else own
        return _Checkpoint(None, Place(*start.point, start.storey), start.yaw)
