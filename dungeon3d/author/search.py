"""A search of every state that play can reach: a region, and the keys held in it.

A set of keys is a bitmask. Keys are never lost, so the sets can be searched in rising order, each
by a breadth-first search over the regions.
"""

from collections import defaultdict
from functools import cached_property

import numpy as np

from ..grid import Array, Box, Mask, lookup, max_filter, true_cells
from ..level import Level
from ..level.cache import cached_per_level
from ..level.navigation.clearance import acting_tiles, is_danger
from ..level.navigation.reachability import RegionGraph, region_graph
from ..level.navigation.start import require_start
from ..level.things import thing_squares

_EVERY_KEY = 255


class Search:
    """Which regions can be reached and won from. Arrays are indexed by region label, from 0."""

    def __init__(self, level: Level) -> None:
        regions, sources, targets = region_graph(level)
        self.first_cell = _first_cell(level, regions.mask)
        self._home = regions.label_at(*np.array(self.first_cell)[:, None])
        cols, rows = regions.firsts
        grid = acting_tiles(level)
        tiles = np.append(0, grid[rows, cols])

        # A key whose lock is not painted would only double the work.
        painted = (
            tile for tile, count in zip(level.tiles, level.cell_counts, strict=True) if count
        )
        keys = sorted({need.name for tile in painted for need in tile.needs})
        bits = {name: 1 << number for number, name in enumerate(keys)}
        self.needs = np.array(
            [sum(bits.get(need.name, 0) for need in tile.needs) for tile in level.tiles]
        )[tiles]
        self.gives = np.array([bits.get(tile.name, 0) for tile in level.tiles])[tiles]
        self.hurts: Mask = is_danger(level)[tiles]
        self.bars = self.needs * level.is_gate[tiles]  # a locked exit can be walked through
        exits = regions.label_at(*true_cells(lookup(level.settings.of_kind("exit"), grid)))
        self._has_exit = np.bincount(exits[exits > 0], minlength=len(tiles)) > 0
        # The only way out of a danger leads to the start.
        self.graph = RegionGraph(
            regions, sources, np.where(self.hurts[sources], self._home, targets)
        )

        # The body also fits some nooks between things and walls, which are nobody's mistake.
        is_obstacle = level.is_billboard & ((~level.is_passable & ~level.chases) | is_danger(level))
        self.is_nook = np.zeros(len(tiles), bool)
        if level.square_cells > 1:
            cells = true_cells(
                max_filter(
                    thing_squares(level, is_obstacle, level.box) > 0, level.square_cells // 4
                )
            )
            covered = np.bincount(regions.label_at(*cells), minlength=len(tiles))
            self.is_nook[1:] = (covered[1:] == regions.sizes) | (
                8 * regions.sizes <= level.square_cells**2
            )

    @cached_property
    def reached(self) -> dict[int, Mask]:
        """For each set of keys that can be held: the regions that one can be in with just those."""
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
        """The regions that can be reached, with their key if they need one."""
        return self.with_any_keys(
            {held: self.opens(held) & at for held, at in self.reached.items()}
        )

    @cached_property
    def can_be_won(self) -> bool:
        """Whether some exit can be reached and used."""
        return bool((self.entered & self._has_exit).any())

    @cached_property
    def winning(self) -> dict[int, Mask]:
        """For each set of keys: the regions that lead to an exit or, if none can, to the start."""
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
        """The regions that could be reached if no lock were in the way."""
        return self.graph.reached_from(self._home)

    @cached_property
    def winning_with_every_key(self) -> Mask:
        """The regions that would be in `winning` if no lock were in the way."""
        return self.graph.leading_to(self._goals(_EVERY_KEY))

    def opens(self, held: int) -> Mask:
        """Return the regions whose lock, if any, is opened by a set of keys."""
        return np.asarray(self.needs & ~held == 0)

    @staticmethod
    def with_any_keys(by_keys: dict[int, Mask]) -> Mask:
        """Return the union of region masks over all sets of keys."""
        return np.asarray(np.logical_or.reduce(list(by_keys.values())))

    def _goals(self, held: int) -> Array:
        """Return the labels of the usable exits or, if the level cannot be won, of the start."""
        return np.flatnonzero(self._has_exit & self.opens(held)) if self.can_be_won else self._home

    def _links(self, held: int) -> tuple[RegionGraph, RegionGraph]:
        """Return the links that can be walked without gaining a key, and those that gain one."""
        is_barred, is_new = (
            bits[self.graph.targets] & ~held > 0 for bits in (self.bars, self.gives)
        )
        return self.graph.only(~is_barred & ~is_new), self.graph.only(is_new)


def _first_cell(level: Level, passable: Mask) -> tuple[int, int]:
    """Return the start's cell or, if the body does not fit there, the one that it is pushed to."""
    start = require_start(level)
    box = Box.around(start.col, start.row, level.square_cells // 2).clipped(level.box)
    cols, rows = true_cells(passable[box.slices])
    cols, rows = cols + box.left, rows + box.top
    if not len(cols):
        return start.col, start.row
    tiles = acting_tiles(level)[rows, cols]
    is_by_lock = level.is_gate[tiles] & (tiles != level.grid[start.row, start.col])
    nearest = np.lexsort([np.hypot(cols - start.col, rows - start.row), is_by_lock])[0]
    return int(cols[nearest]), int(rows[nearest])


@cached_per_level
def search_of(level: Level) -> Search:
    """Return the level's search, which is made once."""
    return Search(level)
