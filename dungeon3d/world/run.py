"""One playthrough of a list of levels."""

from collections.abc import Sequence

from ..level import Level
from ..level.navigation.start import Start, require_start
from .walker import Input
from .world import Score, World


class Run:
    """Holds the world of the current level, and replaces it with the next one's at an exit."""

    def __init__(self, levels: Sequence[Level], start: Start, pitch: float = 0) -> None:
        first, *self._later = levels
        self.number = 0  # of the level being played, from 0
        self.world = World(first, start, pitch)
        self.said: str | None = None  # by a script, until a viewer shows it
        self._earlier = Score()

    @property
    def finished(self) -> bool:
        """Whether the player has reached the last level's exit."""
        return self.world.finished and not self._later

    @property
    def score(self) -> Score:
        """The total of all levels so far."""
        return self._earlier + self.world.score

    def step(self, controls: Input) -> None:
        """Play one step, unless the level is finished."""
        if not self.world.finished:
            self.world.step(controls)

    def move_on(self) -> None:
        """Enter the next level, if the player has reached this one's exit."""
        if self.world.finished and self._later:
            level = self._later.pop(0)
            self._earlier, self.number = self.score, self.number + 1
            self.world = World(level, require_start(level))
