"""Turning hidden cells into the rock that lies round the rest of a level."""

from dataclasses import replace

import numpy as np

from ...grid import Mask, histogram, lookup, max_filter, rim, true_cells
from ...grid.regions import cells_of, find_regions, touching
from ..doorways import nearest_walls
from ..level import Heightmap, Level
from ..patches import is_doorway
from ..tiles import NOTHING

_THICKEST_OUTLINE = 2  # squares; thicker walls count as solid rock
_LEAST_VOID = 0.4  # the fraction of "nothing" just beyond the walls that makes them outlines


def filled_with_rock(level: Level, hidden: Mask) -> Level:
    """Return the level with rock in the (H, W) hidden cells, and in the walls that only they have.

    Rock is the commonest wall or, where walls are drawn as outlines on nothing, nothing.
    """
    is_open = lookup(level.is_open, level.grid)
    shown, outline = is_open & ~hidden, _outline_thickness(level, is_open)
    thickness = level.square_cells if outline is None else outline
    near = max_filter(hidden, level.square_cells + (outline or 0))
    islands = find_regions(~near)
    near |= cells_of(islands, ~touching(islands, shown | rim(near)))
    lining = max_filter(shown, thickness)  # the walls of the rooms that stay
    rock = near & ~lining

    grid = level.grid.copy()
    grid[hidden | (rock & (grid != NOTHING))] = _commonest_wall(level, ~near & ~lining, ~hidden)
    cols, rows = true_cells(hidden & lining & lookup(is_doorway(level), level.grid))
    grid[rows, cols] = nearest_walls(level, cols, rows)
    if outline is not None:
        # A hollow in the midst of a building would show where the room was.
        hollows = find_regions(rock | (level.grid == NOTHING))
        grid[cells_of(hollows, touching(hollows, level.grid == NOTHING))] = NOTHING
    grid.flags.writeable = False

    coverage = level.floor_coverage
    if coverage is not None:
        coverage = coverage * ~(hidden | (near & ~max_filter(shown)))
    heightmap = level.heightmap
    if heightmap and level.storeys == 1:  # storeys share it, and the others may need it there
        heightmap = _levelled(heightmap, hidden | rock)
    return replace(level, grid=grid, floor_coverage=coverage, heightmap=heightmap)


def _outline_thickness(level: Level, is_open: Mask) -> int | None:
    """Return the cells of wall that lie between floor and nothing; None if the rock is wall."""
    is_void, within = level.grid == NOTHING, is_open
    if not is_void.any():
        return None
    for thickness in range(_THICKEST_OUTLINE * level.square_cells + 1):
        ring = (grown := max_filter(within)) & ~within
        if np.count_nonzero(ring & is_void) > _LEAST_VOID * np.count_nonzero(ring):
            return max(thickness, int(not level.settings.seal))
        within = grown
    return None


def _commonest_wall(level: Level, *places: Mask) -> int:
    """Return the commonest wall tile in the first of these masks that has any wall."""
    for cells in places:
        counts = histogram(level.grid * cells, len(level.tiles)) * level.settings.of_kind("wall")
        if counts.any():
            return int(counts.argmax())
    return level.settings.index("wall")


def _levelled(heightmap: Heightmap, cells: Mask) -> Heightmap:
    """Give each of `cells` the height of the nearest other cell in its row or column."""
    steps = heightmap.steps.copy()
    far = 2 * max(cells.shape)
    best = np.where(cells, np.int32(far), np.int32(0))
    for turns in range(4):
        is_hole, old, new, least = (
            np.rot90(each, turns) for each in (cells, heightmap.steps, steps, best)
        )
        places = np.arange(is_hole.shape[1], dtype=np.int32)
        last = np.maximum.accumulate(np.where(is_hole, -far, places), axis=1)
        rows, cols = np.nonzero(places - last < least)
        sources = last[rows, cols]
        new[rows, cols], least[rows, cols] = old[rows, sources], cols - sources
    if not cells.all():
        steps[best == far] = histogram(steps[~cells][None], 256).argmax()
    is_used = histogram(steps, len(heightmap.ys)) > 0
    return Heightmap(lookup((is_used.cumsum() - 1).astype(np.uint8), steps), heightmap.ys[is_used])
