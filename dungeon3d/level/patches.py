"""Patches: which cells make up one thing, gate or window where a square has several cells.

Each patch has an anchor, the cell at its middle. Its state in play is kept at that cell, and its
messages and exported nodes are named after it. With one cell to a square, each cell is a patch.
"""

from typing import NamedTuple

import numpy as np

from ..grid import Array, Mask, true_cells
from ..grid.grouping import distinct_rows
from ..grid.regions import find_regions
from .cache import cached_per_level
from .level import Level


class Patches(NamedTuple):
    """All patches of a level, in the reading order of their anchors."""

    middles: Array  # (patches,) complex, column + i × row; each lies in its anchor
    tiles: Array  # (patches,)
    cells: Array  # (n,) the cells of all patches, as ascending flat indices
    owners: Array  # (n,) the patch of each of those cells

    @property
    def anchors(self) -> tuple[Array, Array]:
        """The column and row of each patch's anchor."""
        return self.middles.real.astype(np.int32), self.middles.imag.astype(np.int32)


def is_doorway(level: Level) -> Mask:
    """Return, for each tile, whether it fills an opening in a wall: a gate or a window."""
    return np.asarray(level.is_gate | level.settings.of_kind("window"))


def patch_middles(level: Level, cols: Array, rows: Array) -> Array:
    """Return the complex middle of each cell's patch, or its own centre if it is in none."""
    centres = np.asarray(cols + 0.5 + 1j * (rows + 0.5))
    if level.square_cells == 1 or not len((patches := find_patches(level)).cells):
        return centres
    owners, is_in_patch = patch_numbers(level, cols, rows)
    return np.where(is_in_patch, patches.middles[owners], centres)


def anchor_cells(level: Level, cols: Array, rows: Array) -> tuple[Array, Array]:
    """Return the anchor of each cell's patch. A cell that is in none is returned as it is."""
    if level.square_cells == 1:
        return cols, rows
    middles = patch_middles(level, cols, rows)
    return np.floor(middles.real).astype(np.int32), np.floor(middles.imag).astype(np.int32)


def anchor_of(level: Level, col: int, row: int) -> tuple[int, int]:
    """Return `anchor_cells` for one cell."""
    cols, rows = anchor_cells(level, np.array([col]), np.array([row]))
    return int(cols[0]), int(rows[0])


def lamp_points(level: Level, cols: Array, rows: Array) -> Array:
    """Return where lamps in these cells shine from: a patch's middle, or the cell's centre."""
    middles = patch_middles(level, cols, rows)
    is_anchor = (middles.real // 1 == cols) & (middles.imag // 1 == rows)
    return np.where(is_anchor, middles, cols + 0.5 + 1j * (rows + 0.5))


def patch_numbers(level: Level, cols: Array, rows: Array) -> tuple[Array, Mask]:
    """Return each cell's index into `find_patches`, and whether the cell is in a patch at all."""
    patches, cells = find_patches(level), rows.astype(np.int64) * level.width + cols
    at = np.minimum(np.searchsorted(patches.cells, cells), len(patches.cells) - 1)
    return patches.owners[at], (patches.cells[at] == cells) & level.box.contains_each(cols, rows)


def patch_counts(level: Level) -> Array:
    """Return (tiles,): how many things, lights, starts, gates and windows each tile has."""
    if level.square_cells == 1:
        return level.cell_counts
    return np.bincount(find_patches(level).tiles, minlength=len(level.tiles))


@cached_per_level
def find_patches(level: Level) -> Patches:
    """Group the cells of things, lights, starts, gates and windows into patches.

    A connected region of a gate or window is one patch. Any other is divided into one to a square.
    """
    is_whole = is_doorway(level)
    is_wanted = is_whole | level.is_billboard | level.is_light | level.settings.of_kind("start")
    found = [np.zeros((5, 0), np.int64)]  # column, row, tile, region, part of the region
    for tile in np.flatnonzero(is_wanted & (level.cell_counts > 0)):
        mask = level.grid == tile
        cols, rows = true_cells(mask)
        labels = find_regions(mask, _thin_corners(mask)).label_at(cols, rows)
        across, down = (_parts(each, labels, level.square_cells) for each in (cols, rows))
        parts = (down * level.width + across) * ~is_whole[tile]
        found.append(np.stack([cols, rows, np.full_like(cols, tile), labels, parts]))
    cols, rows, tiles, labels, parts = np.concatenate(found, axis=1)
    firsts, owners = distinct_rows(tiles, labels, parts)
    middles = _middles(cols + 0.5 + 1j * (rows + 0.5), owners)
    order = np.lexsort([middles.real.astype(int), middles.imag.astype(int)])
    cells = rows * level.width + cols
    by_cell = np.argsort(cells)
    own_tiles = tiles[firsts[order]].astype(np.uint8)
    return Patches(middles[order], own_tiles, cells[by_cell], np.argsort(order)[owners[by_cell]])


def _thin_corners(mask: Mask) -> Mask:
    """Return the inner corners at which cells join: all but those between two blocks of 2×2.

    So a thin slanting stroke is one patch, and two squares that touch at a corner are two.
    """
    blocks = np.pad(mask[:-1, :-1] & mask[:-1, 1:] & mask[1:, :-1] & mask[1:, 1:], 1)
    return np.asarray(~(blocks[:-2, :-2] & blocks[2:, 2:]) & ~(blocks[:-2, 2:] & blocks[2:, :-2]))


def _parts(positions: Array, labels: Array, side: int) -> Array:
    """Divide each region evenly along one axis, into parts of about `side`; number each cell's."""
    low, high = np.full(labels.max() + 1, positions.max()), np.zeros(labels.max() + 1, np.int64)
    np.minimum.at(low, labels, positions)
    np.maximum.at(high, labels, positions)
    lengths = (high - low + 1)[labels]
    return np.asarray(
        (positions - low[labels]) * np.maximum(np.rint(lengths / side), 1) // lengths, int
    )


def _middles(centres: Array, owners: Array) -> Array:
    """Return each patch's centroid or, if that lies outside it, its nearest cell's centre."""
    sums = np.bincount(owners, centres.real) + 1j * np.bincount(owners, centres.imag)
    means = sums / np.bincount(owners)
    anchors = np.floor(means.real) + 1j * np.floor(means.imag) + (0.5 + 0.5j)
    order = np.lexsort([np.abs(centres - anchors[owners]), owners])
    nearest = centres[order[np.searchsorted(owners[order], np.arange(len(means)))]]
    return np.where(nearest == anchors, means, nearest)
