"""What the rules come to in one level: how many of each name it has, its patches and landings.

Play, `check` and the web page all start from these, so they agree on the counts. Each
function takes any storey, and only `floor_patches` is of that storey alone.
"""

from collections import Counter

import numpy as np

from ..grid import Array, Mask, first_true_cell, lookup
from ..grid.regions import Regions, find_regions
from .body import Place
from .cache import cached_per_level, cached_per_stack
from .level import Level
from .needs import Needs
from .patches import patch_counts, patch_middles
from .storeys import cut_storey


def required(level: Level, needs: Needs) -> dict[str, int]:
    """Return how many times each name must be held, with "all" counted out."""
    counts = Counter[str]()
    for name, times in needs:
        counts[name] = name_totals(level)[name] if times == "all" else times or 1
    return dict(+counts)


@cached_per_stack
def name_totals(level: Level) -> Counter[str]:
    """Return how many of each name are painted as pickups or given by what is painted."""
    counts = np.sum([_giver_counts(each) for each in level.all_storeys], axis=0)
    is_start = level.settings.of_kind("start")
    counts[is_start] = np.flatnonzero(is_start) == start_tile(level)  # only the first start counts
    totals = Counter[str]()
    for tile, count in zip(level.tiles, counts.tolist(), strict=True):
        for name in tile.names_gained:
            totals[name] += count
    return totals


def _giver_counts(level: Level) -> Array:
    """Return (tiles,): how many things, gates and patches of floor one storey has."""
    counts = patch_counts(cut_storey(level)).copy()
    if level.cell_counts[is_floor := acts_underfoot(level)].any():
        cols, rows = floor_patches(level).firsts
        counts[is_floor] = np.bincount(level.grid[rows, cols], minlength=len(counts))[is_floor]
    return counts


def start_tile(level: Level) -> int | None:
    """Return the tile of the first painted start, or None if there is none."""
    is_start = level.settings.of_kind("start")
    for storey in level.all_storeys:
        if storey.cell_counts[is_start].any():
            col, row = first_true_cell(lookup(is_start, storey.grid)) or (0, 0)
            return int(storey.grid[row, col])
    return None


@cached_per_level
def acts_underfoot(level: Level) -> Mask:
    """Return the tiles, other than things, that give, teleport or are checkpoints when stood on."""
    acts = [bool(tile.gives or tile.leads_to or tile.checkpoint) for tile in level.tiles]
    return np.asarray(level.settings.of_kind("floor", "stairs", "window") & acts)


@cached_per_stack
def has_acting_floors(level: Level) -> bool:
    """Return whether any storey has a cell that acts underfoot."""
    return bool(level.stack_counts[acts_underfoot(level)].any())


@cached_per_level
def floor_patches(level: Level) -> Regions:
    """Label a storey's patches of the tiles that act underfoot, or that a teleporter leads to.

    A patch is the cells of one tile that are joined by their sides.
    """
    targets, grid = {tile.leads_to for tile in level.tiles}, cut_storey(level).grid
    tiles = acts_underfoot(level) | [tile.name in targets for tile in level.tiles]
    alike = grid[:, :-1] == grid[:, 1:], grid[:-1] == grid[1:]
    return find_regions(lookup(tiles, grid), sides=alike)


@cached_per_stack
def landings(level: Level) -> dict[str, Place]:
    """Return where the painted teleporters put the player, by the painted tile that they name."""
    found, painted = {}, level.tile_counts
    for name in {tile.leads_to for tile in level.tiles if tile.name in painted} & {*painted}:
        places = (_landing(cut_storey(each), name) for each in level.all_storeys)
        if place := next(filter(None, places), None):
            found[name] = place
    return found


def _landing(level: Level, name: str) -> Place | None:
    """Return the middle of a tile's first cell in reading order, or of the square it begins."""
    if not (cell := first_true_cell(level.grid == level.settings.index(name))):
        return None
    col, row = (each + level.square_cells / 2 for each in cell)
    if level.tile_at(int(col), int(row)).name != name:
        (middle,) = patch_middles(level, *np.array(cell)[:, None]).tolist()
        col, row = middle.real, middle.imag
    return Place(col, row, level.storey)
