"""Decorators that memoise what is derived from a level.

A result lives as long as its level, and is shared by all callers, so its arrays are read-only.
"""

from collections.abc import Callable
from functools import lru_cache, wraps
from threading import RLock
from typing import Any, TypeVar

import numpy as np

from ..grid import Box, Mask, concat_rows, crop, lookup, take_rows
from ..grid.jobs import Job
from ..grid.regions import find_regions
from .level import Level

_BLOCK = 128  # cells a side that `cached_per_region` computes together
_MARGINS = 32, 128  # cells round a block, tried in turn until they hold all of its regions
_SMALL_LEVEL, _LARGE_BOX = 4 * _BLOCK**2, 12 * _BLOCK**2  # cells; these are computed whole

Result = TypeVar("Result")
CellTable = TypeVar("CellTable", bound=tuple[Any, ...])  # columns, rows and more, in reading order
_PerBox = Callable[[Level, Box], Result]


def cached_per_level(compute: Callable[[Level], Result]) -> Callable[[Level], Result]:
    """Compute once for each level. A level without roofs shares the result of its original."""

    @wraps(compute)
    def cached(level: Level) -> Result:
        level = level.roofed_original or level
        if compute not in level.memo:
            level.memo[compute] = _read_only(compute(level))
        result: Result = level.memo[compute]
        return result

    return cached


def cached_per_stack(compute: Callable[[Level], Result]) -> Callable[[Level], Result]:
    """Compute once for all the storeys of a level. `compute` is given the lowest."""
    cached = cached_per_level(compute)
    return wraps(compute)(lambda level: cached((level.roofed_original or level).all_storeys[0]))


def cached_per_box(kept: int) -> Callable[[_PerBox[Result]], _PerBox[Result]]:
    """Keep the results for the `kept` most recently used boxes of each level."""

    def decorate(compute: _PerBox[Result]) -> _PerBox[Result]:
        @cached_per_level
        def cache(level: Level) -> Callable[[Box], Result]:
            return lru_cache(kept)(lambda box: _read_only(compute(level, box)))

        return wraps(compute)(lambda level, box: cache(level)(box))

    return decorate


def cached_per_block(
    side: int, kept: int, in_squares: bool = False
) -> Callable[[_PerBox[Result]], _PerBox[list[Result]]]:
    """Compute in aligned blocks of `side` cells or squares, and keep the `kept` most recently used.

    The decorated function takes any box, and returns the result of each block that it overlaps.
    """

    def decorate(compute: _PerBox[Result]) -> _PerBox[list[Result]]:
        cached = cached_per_box(kept)(compute)

        def blocks(level: Level, box: Box) -> list[Result]:
            inside, step = box.clipped(level.box), side * (level.square_cells if in_squares else 1)
            lefts, tops = (
                range(first // step * step, max(stop, first + 1), step)
                for first, stop in (inside[::2], inside[1::2])
            )
            return [cached(level, Box(x, y, x + step, y + step)) for y in tops for x in lefts]

        return blocks

    return decorate


def cached_job_per_block(
    side: int, kept: int
) -> Callable[[_PerBox[Job[Result]]], _PerBox[Job[list[Result]]]]:
    """Like `cached_per_block`, in squares, for work that takes several time slices."""

    def decorate(compute: _PerBox[Job[Result]]) -> _PerBox[Job[list[Result]]]:
        @cached_per_block(side, kept, in_squares=True)
        def entries(level: Level, block: Box) -> tuple[Level, Box, list[Result]]:
            return level, block, []

        def blocks(level: Level, box: Box) -> Job[list[Result]]:
            found = []
            for original, block, results in entries(level, box):
                if not results:
                    results.append(_read_only((yield from compute(original, block))))
                    yield
                found.append(results[0])
            return found

        return blocks

    return decorate


def cached_per_region(
    tiles: Callable[[Level], Mask],
) -> Callable[[_PerBox[CellTable]], _PerBox[CellTable]]:
    """Cache a function whose result for a cell depends on that cell's whole connected region.

    `tiles` selects the tiles that form the regions. The function need only be right for regions
    that lie wholly in its box: it is given one large enough, and the result is cropped.
    """

    def decorate(compute: _PerBox[CellTable]) -> _PerBox[CellTable]:
        lock = RLock()  # so that threads wait for the whole level's result, and do not repeat it

        def whole(level: Level) -> CellTable:
            with lock:
                if compute not in level.memo:
                    level.memo[compute] = compute(level, level.box)
            result: CellTable = level.memo[compute]
            return result

        @cached_per_block(_BLOCK, kept=64)
        def blocks(level: Level, block: Box) -> CellTable:
            for margin in _MARGINS:
                area = block.grown(margin)
                if not _crosses_margin(lookup(tiles(level), crop(level.grid, area)), margin):
                    return _within(compute(level, area), block)
            return _within(whole(level), block)

        @wraps(compute)
        def in_box(level: Level, box: Box) -> CellTable:
            level, is_large = level.roofed_original or level, box.width * box.height > _LARGE_BOX
            if level.grid.size <= _SMALL_LEVEL or is_large or compute in level.memo:
                return _within(whole(level), box)
            found = concat_rows([_within(each, box) for each in blocks(level, box)])
            return take_rows(found, np.lexsort(found[:2]))

        return in_box

    return decorate


def _read_only(result: Result) -> Result:
    """Write-protect an array, or the arrays in a tuple, and return it."""
    for each in result if isinstance(result, tuple) else [result]:
        if isinstance(each, np.ndarray):
            each.flags.writeable = False
    return result


def _crosses_margin(mask: Mask, margin: int) -> bool:
    """Return whether a region of a square mask runs from inside the margin to the outline."""
    regions = find_regions(mask)
    rows, first = np.divmod(regions.run_starts, len(mask))
    last, labels = first + regions.run_lengths - 1, regions.run_labels
    is_outer = (np.minimum(first, rows) == 0) | (np.maximum(last, rows) == len(mask) - 1)
    is_inner = (np.minimum(last, rows) >= margin) & (np.maximum(first, rows) < len(mask) - margin)
    return bool(np.isin(labels[is_outer], labels[is_inner]).any())


def _within(table: CellTable, box: Box) -> CellTable:
    """Return the rows of a table whose cells lie in a box."""
    cols, rows = table[:2]
    first, stop = np.searchsorted(rows, np.array([box.top, box.bottom], np.int32))
    inside = (cols[first:stop] >= box.left) & (cols[first:stop] < box.right)
    return take_rows(table, first + np.flatnonzero(inside))
