"""Every state that play can get into: a region, and the keys held in it.

A set of keys is a number with one bit for each. Keys are never lost, so the sets can be searched
in rising order, each over the regions alone.
"""

from collections import defaultdict
from functools import cached_property

import numpy as np

from ..grid import Array, Mask
from ..level import Level
from ..level.cache import cached_per_level
from ..level.navigation.reachability import Walkable, is_danger, walkable
from ..level.navigation.start import require_start

_EVERY_KEY = 255


class Search:
    """Each array has an entry for each region's label, from 0."""

    def __init__(self, level: Level) -> None:
        regions, sources, targets = walkable(level)
        start = require_start(level)
        self._home = regions.label_at(np.array([start.col]), np.array([start.row]))
        cols, rows = regions.firsts
        tiles = np.append(0, level.grid[rows, cols])

        # A key whose lock is not painted would only double the work.
        painted = (
            tile for tile, count in zip(level.tiles, level.cell_counts, strict=True) if count
        )
        keys = sorted({tile.needs for tile in painted} - {""})
        bits = {name: 1 << number for number, name in enumerate(keys)}
        self.needs = np.array([bits.get(tile.needs, 0) for tile in level.tiles])[tiles]
        self.gives = np.array([bits.get(tile.name, 0) for tile in level.tiles])[tiles]
        self.hurts: Mask = is_danger(level)[tiles]
        self.bars = self.needs * level.is_gate[tiles]  # a locked exit can be walked through
        exits = regions.label_at(*level.find(level.settings.of_kind("exit")))
        self._has_exit = np.bincount(exits, minlength=len(tiles)) > 0
        # The only way out of a danger leads to the start.
        self.ways = Walkable(regions, sources, np.where(self.hurts[sources], self._home, targets))

    @cached_property
    def reached(self) -> dict[int, Mask]:
        """For each set of keys that can be held: where one can be with just those."""
        found, entries = {}, defaultdict(list, {int(self.gives[self._home[0]]): [self._home]})
        while entries:
            held = min(entries)
            within, to_keys = self._links(held)
            found[held] = within.reached_from(np.concatenate(entries.pop(held)))
            keys = to_keys.targets[found[held][to_keys.sources]]
            for bit in np.unique(self.gives[keys]).tolist():
                entries[held | bit].append(keys[self.gives[keys] == bit])
        return found

    @cached_property
    def entered(self) -> Mask:
        """Reached, and with its key if it needs one."""
        return self.anyhow({held: self.opens(held) & at for held, at in self.reached.items()})

    @cached_property
    def can_be_won(self) -> bool:
        return bool((self.entered & self._has_exit).any())

    @cached_property
    def winning(self) -> dict[int, Mask]:
        """For each set of keys: from where a way leads to an exit or, if none can, to the start."""
        found: dict[int, Mask] = {}
        for held in sorted(self.reached, reverse=True):
            within, (_, sources, keys) = self._links(held)
            goals = [self._goals(held)]
            for bit in np.unique(self.gives[keys]).tolist():
                if held | bit in found:
                    goals.append(sources[(self.gives[keys] == bit) & found[held | bit][keys]])
            found[held] = within.leading_to(np.concatenate(goals))
        return found

    @cached_property
    def with_every_key(self) -> Mask:
        """What could be reached if no lock were in the way."""
        return self.ways.reached_from(self._home)

    @cached_property
    def winning_with_every_key(self) -> Mask:
        return self.ways.leading_to(self._goals(_EVERY_KEY))

    def opens(self, held: int) -> Mask:
        return np.asarray(self.needs & ~held == 0)

    @staticmethod
    def anyhow(by_keys: dict[int, Mask]) -> Mask:
        return np.asarray(np.logical_or.reduce(list(by_keys.values())))

    def _goals(self, held: int) -> Array:
        return np.flatnonzero(self._has_exit & self.opens(held)) if self.can_be_won else self._home

    def _links(self, held: int) -> tuple[Walkable, Walkable]:
        """Those that leave these keys as they are, and those that lead to another."""
        is_barred, is_new = (
            bits[self.ways.targets] & ~held > 0 for bits in (self.bars, self.gives)
        )
        return self.ways.only(~is_barred & ~is_new), self.ways.only(is_new)


@cached_per_level
def searched(level: Level) -> Search:
    return Search(level)
