"""The ceiling rules that let a pond or a path in a lawn share its open sky.

A region of tiles with `ceiling = "around"` has no roof if it touches more roofless floor than
roofed. A tile with `ceiling = "between"` has none where it is a narrow path between roofless cells.
"""

from typing import NamedTuple

import numpy as np

from ...grid import Array, Box, Mask, adjacent_to, crop, lookup, neighbours, pad_zeros, true_cells
from ...grid.regions import cells_of, find_regions
from ..cache import cached_per_region
from ..level import Level

_WIDEST_PATH = 3  # squares across which the "between" rule reaches


class _Cells(NamedTuple):
    """A table of cells, (n,) each, in level coordinates."""

    cols: Array
    rows: Array


def tiles_with_ceiling_rule(level: Level, *rules: str) -> Mask:
    """Return the tiles in use that have one of these rules; none unless there are roofs and sky."""
    follows = np.array([tile.ceiling in rules for tile in level.tiles]) & (level.cell_counts > 0)
    return np.asarray(follows & (level.settings.ceiling and level.has_sky))


def open_sky_cells(level: Level, box: Box) -> Mask:
    """Return (H, W): the cells left roofless by their tile or a rule, and things among them."""
    widest = _WIDEST_PATH * level.square_cells
    area = box.grown(2 * widest)
    grid = crop(level.grid, area)
    is_roofless = lookup(_roofless_tiles(level), grid).copy()
    if tiles_with_ceiling_rule(level, "around").any():
        cols, rows = _roofless_regions(level, area)
        is_roofless[rows - area.top, cols - area.left] = True
    if (paths := tiles_with_ceiling_rule(level, "between")).any() and is_roofless.any():
        is_path = lookup(paths | level.settings.stands_on_floor, grid)
        for _ in range(2):  # the second time for where two paths cross
            across = _paths_between(is_roofless.T, is_path.T, widest).T
            is_roofless |= _paths_between(is_roofless, is_path, widest) | across
    return np.asarray(is_roofless[box.relative_to(area).slices])


def _paths_between(ends: Mask, is_path: Mask, widest: int) -> Mask:
    """Return the short vertical runs of path that have a cell of `ends` both above and below."""
    found = np.zeros_like(ends)
    begun = ends
    for width in range(1, widest + 1):
        begun = begun[:-1] & is_path[width:]
        for row in range(1, width + 1):
            found[row : row - width - 1] |= begun[:-1] & ends[width + 1 :]
    return found


def _roofless_tiles(level: Level) -> Mask:
    return np.array([tile.ceiling is False for tile in level.tiles])


@cached_per_region(
    lambda level: tiles_with_ceiling_rule(level, "around") | level.settings.stands_on_floor
)
def _roofless_regions(level: Level, box: Box) -> _Cells:
    """Return the cells of the "around" regions that touch more roofless floor than roofed."""
    follows, grid = tiles_with_ceiling_rule(level, "around"), crop(level.grid, box)
    votes = np.where(_roofless_tiles(level), 1, -1).astype(np.int8) * (
        level.settings.of_kind("floor") & ~follows
    )
    has_rule, is_thing = lookup(follows, grid), lookup(level.settings.stands_on_floor, grid)
    for _ in range(level.square_cells):
        has_rule = has_rule | (is_thing & adjacent_to(has_rule))
    regions = find_regions(has_rule)
    north, east, south, west = neighbours(pad_zeros(lookup(votes, grid), 1, 1))
    ballots = (north + east + south + west).take(np.flatnonzero(regions.mask))
    labels = regions.run_labels.repeat(regions.run_lengths)
    cols, rows = true_cells(cells_of(regions, np.bincount(labels, ballots) > 0))
    return _Cells(cols + box.left, rows + box.top)
