"""Playing levels in real time: a fixed timestep, messages, scripts and hot reloading. No OpenGL."""

import logging
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from ..errors import DungeonError
from ..level import Level
from ..level.body import LOWEST_OPENING, Player
from ..level.navigation.start import Start, find_start, require_start
from ..read.notes import in_brief
from ..world.constants import LONGEST_FRAME, MESSAGE_SECONDS, READING_SPEED, STEP, STUN_SECONDS
from ..world.events import EventKind
from ..world.game import Game
from ..world.reloading import moved_to
from ..world.run import Run
from ..world.walker import Input
from ..world.world import Score, World
from .themes import load_in_next_theme, theme_of
from .watch import Watcher

_ERROR_DELAY = 0.3  # seconds without a change, after which a broken file is no half-written save
_TELEPORT_DISTANCE = 0.5  # squares; a longer move in one step is not interpolated

log = logging.getLogger("dungeon3d")


class Card(NamedTuple):
    """A screen that holds up the game. Its words are read from its level as it is drawn."""

    kind: Literal["title", "intro", "ending", "pause", "end"]
    number: int  # of its level
    exit_text: str = ""  # what the exit said, to go before an ending


class Campaign:
    """Drives a `Run` of levels by the clock, and reloads the current level when it is saved.

    `on_step` is the user's script, which is called after every fixed step.
    """

    def __init__(
        self,
        levels: Sequence[Level],
        start: Start,
        pitch: float = 0,
        on_step: Callable[[Game], object] | None = None,
    ) -> None:
        self.levels, self._start, self._pitch = list(levels), start, pitch
        self._first_level = levels[0]
        self._watchers = [Watcher(level) for level in levels]
        self._own_themes = [theme_of(level) for level in levels]
        self._on_step = on_step
        self.on_events: Callable[[World], object] | None = None  # is called after the script
        self.time = 0.0  # seconds
        self.error: str | None = None  # why the level's files cannot be reloaded
        self._pending_error: str | None = None  # held back while a save may be under way
        self.restart()

    def restart(self) -> None:
        """Start again from the first level, with no score."""
        if self.levels[0] is not self._first_level:  # it has been saved since
            self._start = find_start(self.levels[0]) or self._start
        self._run = Run(self.levels, self._start, self._pitch)
        self._begin()

    def restart_level(self) -> None:
        """Start the current level again, as a way out of a trap."""
        if self.number:
            self._run.restart_level(require_start(self.world.base))
            self._begin()
        else:
            self.restart()

    def _begin(self) -> None:
        """Forget all that was shown or under way in the world before."""
        self._message = "", 0.0  # its text, and when it expires
        self._accumulator = self._stunned_until = 0.0
        self._wants_use = False
        self._event_times: dict[EventKind, float] = {}  # of the last of each kind
        self.cards: list[Card] = []  # that wait to be shown, in order; the viewer removes them
        self.exit_text = ""  # what the last exit said as it was taken
        self._enter_level()
        self._announce_verdict()

    @property
    def world(self) -> World:
        """The world of the current level."""
        return self._run.world

    @property
    def number(self) -> int:
        """The index of the current level in `levels`."""
        return self._run.number

    @property
    def own_cards(self) -> list[Card]:
        """The cards that the current level's story has: its title or intro, and its ending."""
        number, story = self.number, self.world.base.settings.story
        has_first = story.intro or (not number and (story.title or story.cover))
        first = [Card("intro" if number else "title", number)] if has_first else []
        return first + [Card("ending", number)] * bool(story.ending)

    @property
    def final_score(self) -> Score | None:
        """The score once the last exit has been reached; None until then."""
        return self._run.score if self._run.finished else None

    @property
    def message(self) -> str:
        """The message to show on the HUD, or "" once it has expired."""
        text, until = self._message
        return text if self.time < until else ""

    @property
    def stun(self) -> float:
        """The fraction left of the freeze after a hurt: 1 when it happens, 0 when play resumes."""
        return max(self._stunned_until - self.time, 0) / STUN_SECONDS

    @property
    def player(self) -> Player:
        """The player to draw, with the position interpolated between the last two steps."""
        now, before, lag = self.world.player, self._previous_player, 1 - self._accumulator / STEP
        return replace(
            now,
            col=now.col + lag * (before.col - now.col),
            row=now.row + lag * (before.row - now.row),
            height=now.height + lag * (before.height - now.height),
        )

    def seconds_since(self, kind: EventKind) -> float:
        """Return how long ago the last event of a kind was; infinite if there has been none."""
        return self.time - self._event_times.get(kind, -math.inf)

    def announce(self, text: str, seconds: float = MESSAGE_SECONDS) -> None:
        """Show a message on the HUD in place of any other: for `seconds`, or until it is read."""
        self._message = text, self.time + max(seconds, len(text) / READING_SPEED)

    def next_theme(self) -> None:
        """Reload the current level in the next theme, or announce why that is impossible."""
        number = self._run.number
        try:
            level, message = load_in_next_theme(self.world.base, self._own_themes[number])
            self._replace_level(level, message)
        except DungeonError as error:
            self.announce(str(error), 2 * MESSAGE_SECONDS)
        else:
            self._watchers[number] = Watcher(level)

    def advance(self, seconds: float, controls: Input | None) -> None:
        """Let `seconds` pass: reload any saved files, then run the fixed steps that are due.

        With no `controls` the world stands still.
        """
        self.time += seconds
        text, until = self._message
        if self.time - seconds < until:  # a stalled frame does not use up the message's time
            self._message = text, until + max(seconds - LONGEST_FRAME, 0)
        if self.final_score or self.stun:
            return
        self._reload_if_saved()
        if controls is None:
            return
        self._accumulator += min(seconds, LONGEST_FRAME)
        self._wants_use |= controls.use  # a frame may be too short for a step
        while self._accumulator >= STEP and not self.final_score and not self.stun:
            self._accumulator -= STEP
            self._step(controls._replace(use=self._wants_use))
            self._wants_use = False

    def _step(self, controls: Input) -> None:
        """Run one fixed step and the script, show their messages, and follow a reached exit."""
        world, self._previous_player = self.world, self.world.player
        self._run.step(controls)
        if world.vitals.was_sent_back:
            self._stunned_until, self._accumulator = self.time + STUN_SECONDS, 0
        if self._on_step:
            self._on_step(self._game)
        if self.on_events:
            self.on_events(world)
        if world.quest.news is not None:
            self.announce(world.quest.news)
        for event in world.events:
            self._event_times[event.kind] = self.time
            if event.kind == "exit":
                tile = world.base.tiles[world.base.settings.index(event.tile)]
                self.exit_text = world.quest.inventory.text_of(tile)
        self._run.move_on()
        if self.world is not world:
            self._enter_level()
            self._tell_story(world.base)
        elif (
            _distance(self._previous_player, world.player)
            > _TELEPORT_DISTANCE * world.base.square_cells
        ):
            self._previous_player = world.player

    def _tell_story(self, left: Level) -> None:
        """Queue the cards between two levels. With none, the exit's text becomes a message."""
        level, number, said = self.world.base, self.number, self.exit_text
        ending, story = left.settings.story.ending, level.settings.story
        if ending or (said and story.intro):
            self.cards.append(Card("ending", number - 1, said))
            said = ""
        if story.intro:
            self.cards.append(Card("intro", number))
        if self.cards:
            self._accumulator = 0  # the new level waits for them
        lines = said, level.title * (not story.chapter)  # a chapter has a place of its own
        self.announce("\n".join(filter(None, lines)))
        self._announce_verdict(said)

    def _enter_level(self) -> None:
        """Reset the script's `Game`, the interpolation and any error, for a new world."""
        self._game, self._previous_player = Game(self._run), self.world.player
        self.error = self._pending_error = None

    def _announce_verdict(self, after: str = "") -> None:
        """Show the reader's warning, if any, that the level was guessed at or looks misread."""
        if verdict := self.world.base.source.verdict:
            self.announce(f"{after}\n{in_brief(verdict)}".strip(), 2 * MESSAGE_SECONDS)

    def _replace_level(self, level: Level, message: str = "") -> None:
        """Swap in a reloaded level, keeping the player, and announce any new notes on it."""
        old_notes = self.world.base.notes
        self._run.world = moved_to(self.world, level)
        self.levels[self._run.number] = level
        self._enter_level()
        for note in level.notes:
            if note not in old_notes:
                log.warning("%s: %s", level.label, note)
        shown = set(map(in_brief, old_notes))
        news = [line for line in map(in_brief, level.notes) if line not in shown]
        text = "\n".join([message, *news]).strip()
        self.announce(text, MESSAGE_SECONDS * (4 if news or "\n" in text else 1))

    def _reload_if_saved(self) -> None:
        """Reload the level if its files changed. Report a failure only once they are at rest."""
        watcher = self._watchers[self._run.number]
        try:
            if level := watcher.poll(self.time):
                self._replace_level(level)
        except DungeonError as error:
            self._pending_error = str(error)
        if self.error != self._pending_error and self.time >= watcher.changed_at + _ERROR_DELAY:
            self.error = self._pending_error
            log.warning("%s", self.error)


def _distance(a: Player, b: Player) -> float:
    """Return the cells between two poses, or infinity for a jump to another storey."""
    if a.storey != b.storey and abs(a.height - b.height) > LOWEST_OPENING:
        return math.inf
    return math.dist((a.col, a.row), (b.col, b.row))
