"""One playthrough of a list of levels."""

from collections.abc import Sequence

from ..level import Level
from ..level.navigation.start import Start, require_start
from .constants import MESSAGE_SECONDS, STEP
from .events import Event
from .walker import Input
from .world import Score, World


class Run:
    """Holds the world of the current level, and replaces it with the next one's at an exit."""

    def __init__(self, levels: Sequence[Level], start: Start, pitch: float = 0) -> None:
        first, *self._later = levels
        self.number = 0  # of the level being played, from 0
        self.world = World(first, start, pitch)
        self.events: list[Event] = self.world.events  # of the last step, in whichever level
        self._earlier = Score()
        self._news = "", 0  # the latest message, and the number of steps since

    @property
    def finished(self) -> bool:
        """Whether the player has reached the last level's exit."""
        return self.world.finished and not self._later

    @property
    def score(self) -> Score:
        """The total of all levels so far."""
        return self._earlier + self.world.score

    @property
    def news(self) -> str:
        """The latest message, until it is MESSAGE_SECONDS old."""
        (text, age), latest = self._news, self.world.quest.news
        return text * (age * STEP < MESSAGE_SECONDS) if latest is None else latest

    def step(self, controls: Input) -> None:
        """Play one step, unless the level is finished."""
        if not self.world.finished:
            self._keep_news()
            self.world.step(controls)
            self.events = self.world.events

    def restart_level(self, start: Start) -> None:
        """Begin the current level again. The score of the earlier ones stays."""
        self.world = World(self.world.base, start)

    def move_on(self) -> None:
        """Enter the next level, if the player has reached this one's exit."""
        if self.world.finished and self._later:
            self._keep_news()
            level = self._later.pop(0)
            self._earlier, self.number = self.score, self.number + 1
            self.world = World(level, require_start(level))

    def _keep_news(self) -> None:
        """Take over the world's news, before it forgets it."""
        (text, age), latest = self._news, self.world.quest.news
        self._news = (text, age + 1) if latest is None else (latest, 1)
