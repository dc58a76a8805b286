"""Facts that depend on a whole patch of cells, worked out only near where they are asked for."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

import numpy as np

from ..grid import Box, Mask, concat_rows, crop, lookup, take_rows, true_cells
from ..grid.regions import find_regions
from .level import Level, cached_per_block, cached_per_level

_BLOCK = 128  # cells a side
_MARGINS = 32, 128  # round it; if a patch leaves them all, the whole level is worked out
_SMALL, _LARGE = 4 * _BLOCK**2, 12 * _BLOCK**2  # cells in a level, and in a box

Cells = TypeVar("Cells", bound=tuple[Any, ...])  # columns, rows and more, in reading order
_Compute = Callable[[Level, Box], Cells]


def cached_per_region(
    tiles: Callable[[Level], Mask],
) -> Callable[[_Compute[Cells]], _Compute[Cells]]:
    """For a function that is right for each patch of these tiles that lies wholly in its box.

    It becomes right for all cells in any box.
    """

    def decorate(compute: _Compute[Cells]) -> _Compute[Cells]:
        @cached_per_level
        @wraps(compute)
        def whole(level: Level) -> Cells:
            return compute(level, level.box)

        def block(level: Level, square: Box) -> Cells:
            for margin in _MARGINS:
                area = square.grown(margin)
                if not _reaches_rim(lookup(tiles(level), crop(level.grid, area)), margin):
                    return _within(compute(level, area), square)
            return _within(whole(level), square)

        block.__qualname__ += compute.__qualname__  # the name that its results are kept under
        blocks = cached_per_block(_BLOCK, kept=64)(block)

        @wraps(compute)
        def in_box(level: Level, box: Box) -> Cells:
            if level.grid.size <= _SMALL or box.width * box.height > _LARGE:
                return _within(whole(level), box)
            found = concat_rows([_within(each, box) for each in blocks(level, box)])
            return take_rows(found, np.lexsort(found[:2]))

        return in_box

    return decorate


def _reaches_rim(mask: Mask, margin: int) -> bool:
    """Whether a patch runs from the block in its middle to its outline."""
    cols, rows = true_cells(mask)
    labels = find_regions(mask).label_at(cols, rows)
    depths = np.minimum(np.minimum(cols, rows), len(mask) - 1 - np.maximum(cols, rows))
    return bool(np.isin(labels[depths == 0], labels[depths >= margin]).any())


def _within(found: Cells, box: Box) -> Cells:
    cols, rows = found[:2]
    first, stop = np.searchsorted(rows, np.array([box.top, box.bottom], np.int32))
    inside = (cols[first:stop] >= box.left) & (cols[first:stop] < box.right)
    return take_rows(found, first + np.flatnonzero(inside))
