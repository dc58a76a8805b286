"""All storeys of a level in one grid, so that ways are searched for as if it had only one.

The storeys follow one another down the rows, from the ground up, with blank rows between them.
Reading order is therefore that of the rules: lowest storey first.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ...grid import Array, lookup
from ..cache import cached_per_stack
from ..level import Level
from ..storeys import cut_grid, falls_through
from ..tiles import NOTHING


@dataclass(frozen=True, eq=False, repr=False)
class UnfoldedLevel(Level):
    """The tiles of a stack, in which a hole is just where a body falls through.

    It has no sector maps: ask the storeys of `folded` about heights.
    """

    folded: Level = field(kw_only=True)
    has_heights = True

    def place_name(self, col: int, row: int) -> str:
        """Describe a cell for a message, by its storey and its row there."""
        storey, row = divmod(row, row_stride(self))
        return self.folded.all_storeys[storey].place_name(col, row)


def unfolded(level: Level) -> Level:
    """Return a level's storeys as an `UnfoldedLevel`, or the level itself if it has only one."""
    return _unfolded_stack(level) if level.stack else level


def folded(level: Level) -> Level:
    """Return the level that `unfolded` was given."""
    return level.folded if isinstance(level, UnfoldedLevel) else level


def row_stride(level: Level) -> int:
    """Return the rows from one storey to the next, once unfolded. Nothing reaches over the gap."""
    return folded(level).height + 2 * level.square_cells + 1


def unfold(level: Level, grids: Sequence[Array]) -> Array:
    """Join a (..., H, W) array for each storey into one, with zeros in the gaps."""
    if len(grids) == 1:
        return grids[0]
    *leading, height, width = grids[0].shape
    gap = np.zeros((*leading, row_stride(level) - height, width), grids[0].dtype)
    return np.concatenate([part for grid in grids for part in (gap, grid)][1:], axis=-2)


def fold(level: Level, grid: Array) -> list[Array]:
    """Split an unfolded grid into one of (H, W) for each storey."""
    tops = range(0, len(grid), row_stride(level))
    return [grid[top : top + folded(level).height] for top in tops]


@cached_per_stack
def _unfolded_stack(level: Level) -> UnfoldedLevel:
    is_hole, storeys = level.settings.of_kind("hole"), level.all_storeys
    grid = unfold(level, [cut_grid(each) for each in storeys])
    grid[lookup(is_hole, grid)] = NOTHING
    grid[unfold(level, [falls_through(each) for each in storeys])] = is_hole.argmax()
    grid.flags.writeable = False
    return UnfoldedLevel(grid, level.settings, level.source, folded=level)
