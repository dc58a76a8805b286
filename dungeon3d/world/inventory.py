"""The names that the player holds, and the conditions that they meet."""

from collections import Counter

from ..level import Level
from ..level.needs import Needs
from ..level.rules import required
from ..level.tiles import Tile
from . import messages


class Inventory:
    """Counts the names that are held. No count ever falls."""

    def __init__(self, level: Level) -> None:
        self._level = level
        self.held = Counter[str]()  # in the order in which they were first gained

    @property
    def keys(self) -> frozenset[str]:
        """The names of the keys that are held."""
        return frozenset(self.held).intersection(self._level.settings.keys)

    @property
    def treasure(self) -> int:
        """The number of pickups held that are not keys."""
        return count_treasure(self._level, self.held)

    def meets(self, needs: Needs) -> bool:
        """Return whether enough of each name is held."""
        return all(self.held[name] >= n for name, n in required(self._level, needs).items())

    def text_of(self, tile: Tile) -> str:
        """Return the last entry of a tile's `says` whose needs are met; empty if there is none."""
        return next((line.text for line in reversed(tile.says) if self.meets(line.needs)), "")

    def refusal(self, tile: Tile) -> str:
        """Return the message that says what a tile still needs; empty if it needs no more."""
        message = messages.NEEDS if tile.kind == "sprite" else messages.LOCKED
        return (missing := self.missing(tile)) and message.format(missing)

    def missing(self, tile: Tile) -> str:
        """Return what a tile still needs, as a list in words; empty if it needs no more."""
        things = {each.name for each in self._level.tiles}  # "the lever", but not "the thanks"
        parts = [
            _missing(messages.spoken(name), self.held[name], count, name in things)
            for name, count in required(self._level, tile.needs).items()
            if self.held[name] < count
        ]
        return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def count_treasure(level: Level, counts: Counter[str]) -> int:
    """Return the sum of the counts of those names that are treasure."""
    pairs = zip(level.tiles, level.is_treasure, strict=True)
    return sum(counts[tile.name] for tile, is_treasure in pairs if is_treasure)


def _missing(name: str, held: int, wanted: int, is_thing: bool) -> str:
    if wanted == 1:
        return messages.MISSING_ONE.format(name) if is_thing else name
    return (messages.MISSING_MORE if held else messages.MISSING_ALL).format(wanted - held, name)
