"""What the rules come to in one level: how many of each name it has, its patches and landings.

Play, `check` and the web page all start from these, so they agree on the counts.
"""

from collections import Counter

import numpy as np

from ..grid import Mask, first_true_cell, lookup
from ..grid.regions import Regions, find_regions
from .cache import cached_per_level
from .level import Level
from .needs import Needs
from .patches import patch_counts, patch_middles


def required(level: Level, needs: Needs) -> dict[str, int]:
    """Return how many times each name must be held, with "all" counted out."""
    counts = Counter[str]()
    for name, times in needs:
        counts[name] = name_totals(level)[name] if times == "all" else times or 1
    return dict(+counts)


@cached_per_level
def name_totals(level: Level) -> Counter[str]:
    """Return how many of each name are painted as pickups or given by what is painted."""
    counts = patch_counts(level).copy()
    if level.cell_counts[is_floor := acts_underfoot(level)].any():
        cols, rows = floor_patches(level).firsts
        counts[is_floor] = np.bincount(level.grid[rows, cols], minlength=len(counts))[is_floor]
    is_start = level.settings.of_kind("start")
    counts[is_start] = np.flatnonzero(is_start) == start_tile(level)  # only the first start counts
    totals = Counter[str]()
    for tile, count in zip(level.tiles, counts.tolist(), strict=True):
        for name in tile.names_gained:
            totals[name] += count
    return totals


def start_tile(level: Level) -> int | None:
    """Return the tile of the first painted start, or None if there is none."""
    is_start = level.settings.of_kind("start")
    if not level.cell_counts[is_start].any():
        return None
    col, row = first_true_cell(lookup(is_start, level.grid)) or (0, 0)
    return int(level.grid[row, col])


@cached_per_level
def acts_underfoot(level: Level) -> Mask:
    """Return the tiles, other than things, that give, teleport or are checkpoints when stood on."""
    acts = [bool(tile.gives or tile.leads_to or tile.checkpoint) for tile in level.tiles]
    return np.asarray(level.settings.of_kind("floor", "stairs", "window") & acts)


@cached_per_level
def floor_patches(level: Level) -> Regions:
    """Label the patches of the tiles that act underfoot, or that a teleporter leads to.

    A patch is the cells of one tile that are joined by their sides.
    """
    targets, grid = {tile.leads_to for tile in level.tiles}, level.grid
    tiles = acts_underfoot(level) | [tile.name in targets for tile in level.tiles]
    alike = grid[:, :-1] == grid[:, 1:], grid[:-1] == grid[1:]
    return find_regions(lookup(tiles, grid), sides=alike)


@cached_per_level
def landings(level: Level) -> dict[str, tuple[float, float]]:
    """Return where the painted teleporters put the player, by the painted tile that they name.

    That is the middle of the tile's first cell in reading order, or of the square that it begins.
    """
    found, half, painted = {}, level.square_cells / 2, level.tile_counts
    for name in {tile.leads_to for tile in level.tiles if tile.name in painted} - {""}:
        if name in painted:
            col, row = first_true_cell(level.grid == level.settings.index(name)) or (0, 0)
            if level.tile_at(int(col + half), int(row + half)).name == name:
                found[name] = col + half, row + half
            else:
                (middle,) = patch_middles(level, np.array([col]), np.array([row])).tolist()
                found[name] = middle.real, middle.imag
    return found
