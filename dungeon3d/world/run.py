"""One play through a list of levels."""

from collections.abc import Sequence

from ..level import Level
from ..level.navigation.start import Start, require_start
from .world import Input, Score, World


class Run:
    def __init__(self, levels: Sequence[Level], start: Start, pitch: float = 0) -> None:
        first, *self._later = levels
        self.number = 0  # of the level being played
        self.world = World(first, start, pitch)
        self._earlier = Score()

    @property
    def finished(self) -> bool:
        return self.world.finished and not self._later

    @property
    def score(self) -> Score:
        """Of all levels so far."""
        return self._earlier + self.world.score

    def step(self, controls: Input) -> None:
        if not self.world.finished:
            self.world.step(controls)

    def move_on(self) -> None:
        """Enter the next level, if the player has reached this one's exit."""
        if self.world.finished and self._later:
            level = self._later.pop(0)
            self._earlier, self.number = self.score, self.number + 1
            self.world = World(level, require_start(level))
            self.world.messages.append(level.title)
