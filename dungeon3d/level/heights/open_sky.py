"""Tiles whose ceiling follows the floor near them: a pond or a path in a lawn has no roof."""

from typing import NamedTuple

import numpy as np

from ...grid import COMPASS, Array, Box, Mask, adjacent_to, crop, lookup, read_cells, true_cells
from ...grid.regions import find_regions
from ..cache import cached_per_region
from ..level import Level

_WIDEST_PATH = 3  # cells


class _Cells(NamedTuple):
    cols: Array
    rows: Array


def may_open(level: Level, *rules: str) -> Mask:
    """The tiles that have one of these rules, if the level has both roofs and sky."""
    follows = np.array([tile.ceiling in rules for tile in level.tiles]) & (level.cell_counts > 0)
    return np.asarray(follows & (level.settings.ceiling and level.has_sky))


def open_sky_cells(level: Level, box: Box) -> Mask:
    """The cells that these rules open to the sky, and the things that stand among them."""
    area = box.grown(2 * _WIDEST_PATH)
    grid = crop(level.grid, area)
    is_open = lookup(_is_open(level), grid).copy()
    if may_open(level, "around").any():
        cols, rows = _open_patches(level, area)
        is_open[rows - area.top, cols - area.left] = True
    if (paths := may_open(level, "between")).any() and is_open.any():
        is_path = lookup(paths | _things(level), grid)
        for _ in range(2):  # the second time for where two paths cross
            is_open |= _between(is_open, is_path) | _between(is_open.T, is_path.T).T
    return np.asarray(is_open[box.relative_to(area).slices])


def _between(ends: Mask, is_path: Mask) -> Mask:
    """The short runs of path that have one of `ends` above them and one below."""
    found = np.zeros_like(ends)
    begun = ends
    for width in range(1, _WIDEST_PATH + 1):
        begun = begun[:-1] & is_path[width:]
        for row in range(1, width + 1):
            found[row : row - width - 1] |= begun[:-1] & ends[width + 1 :]
    return found


def _is_open(level: Level) -> Mask:
    return np.array([tile.ceiling is False for tile in level.tiles])


def _things(level: Level) -> Mask:
    return level.settings.of_kind("sprite", "start", "exit")


@cached_per_region(lambda level: may_open(level, "around") | _things(level))
def _open_patches(level: Level, box: Box) -> _Cells:
    """The cells of those patches that touch more open floor than roofed."""
    follows, grid = may_open(level, "around"), crop(level.grid, box)
    votes = np.where(_is_open(level), 1, -1).astype(np.int8) * (
        level.settings.of_kind("floor") & ~follows
    )
    patches = lookup(follows, grid)
    regions = find_regions(patches | (lookup(_things(level), grid) & adjacent_to(patches)))
    cols, rows = true_cells(regions.mask)
    labels = regions.run_labels.repeat(regions.run_lengths)
    ballots = sum(votes[read_cells(grid, cols + x, rows + y)] for x, y in COMPASS)
    won = (np.bincount(labels, ballots) > 0)[labels]
    return _Cells(cols[won] + box.left, rows[won] + box.top)
