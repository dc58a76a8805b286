"""Where the faces of a level lie, as wall segments and flat rectangles in grid space.

A T-junction is a vertex of one face in the middle of another's edge. To have none, every corner
of every merged face is *marked* on the lattice of cell corners, and every face then gets a vertex
at each mark along its outline.
"""

from typing import NamedTuple

import numpy as np

from ..grids import Array, Box, by_column, crop, lookup, places
from ..level import Level
from .data import EAST, NORTH, SOUTH, WEST


class Walls(NamedTuple):
    """Upright quads. Seen from the front, each runs left to right from `starts` to `ends`."""

    starts: Array  # (n, 2) col, row
    ends: Array  # (n, 2)
    facings: Array  # (n,)
    tiles: Array  # (n,)


class Rects(NamedTuple):
    left: Array
    top: Array
    right: Array
    bottom: Array
    tiles: Array

    def take(self, which: Array) -> "Rects":
        return Rects(*(column[which] for column in self))


class Layout(NamedTuple):
    """Coordinates count from the top left corner of `box`."""

    box: Box
    walls: Walls
    floors: Rects
    roofs: Rects  # ceilings, or the tops of the walls where there are none
    marks: Array  # (H + 1, W + 1) bool


def lay_out(level: Level, mode: str, box: Box, cut: int | None) -> Layout:
    """The faces in `box`.

    With a `cut`, no face crosses a multiple of that many cells, and `box` must begin and end on
    such multiples or the level's edge. Boxes laid out one by one then fit without T-junctions.
    """
    if mode != "merged":
        cut = 1
    # The marks on the rim depend on the neighbouring pieces too.
    area = box.grown(cut or 0).clipped(level.box)
    inner = box.relative_to(area)
    sides = wall_sides(level, area, keep_hidden=mode == "cubes")
    floor_tiles, roof_tiles = flat_tiles(level, area)

    marks = np.zeros((area.height + 1, area.width + 1), bool)
    for facing, tiles in sides.items():
        lines, line_marks = (tiles, marks) if facing in (NORTH, SOUTH) else (tiles.T, marks.T)
        _mark_run_ends(lines, line_marks, cut)
    floors = _stacked_runs(floor_tiles, cut)
    roofs = floors if np.array_equal(floor_tiles, roof_tiles) else _stacked_runs(roof_tiles, cut)
    for rects in (floors,) if roofs is floors else (floors, roofs):
        for rows in rects.top, rects.bottom:
            marks[rows, rects.left] = marks[rows, rects.right] = True

    marks = marks[inner.top : inner.bottom + 1, inner.left : inner.right + 1]
    for facing, tiles in sides.items():
        # A face on the line between two boxes belongs to the later one.
        last_row = facing in (NORTH, SOUTH) and box.bottom == level.height
        last_col = facing in (EAST, WEST) and box.right == level.width
        sides[facing] = tiles[
            inner.top : inner.bottom + last_row, inner.left : inner.right + last_col
        ]
    if inner.width < area.width or inner.height < area.height:
        floors, roofs = _inside(floors, inner), _inside(roofs, inner)
    return Layout(box, split_walls(sides, marks), floors, roofs, marks)


def wall_sides(level: Level, box: Box, keep_hidden: bool = False) -> dict[int, Array]:
    """For each facing, the tile of the face on each grid line; 0 where there is none.

    North and south faces are (H + 1, W), east and west faces (H, W + 1).
    """
    grid = crop(level.grid, box.grown(1))
    is_wall = level.settings.of_kind("wall")
    walls = lookup((np.arange(len(is_wall)) * is_wall).astype(np.uint8), grid)
    exposed = np.broadcast_to(True, grid.shape) if keep_hidden else walls == 0
    above, below = np.s_[:-1, 1:-1], np.s_[1:, 1:-1]
    left, right = np.s_[1:-1, :-1], np.s_[1:-1, 1:]
    pairs = {NORTH: (below, above), EAST: (left, right), SOUTH: (above, below), WEST: (right, left)}
    sides = {facing: walls[back] * exposed[front] for facing, (back, front) in pairs.items()}
    if level.settings.seal:
        empty, is_open = grid == 0, lookup(level.is_open, grid)
        for facing, (back, front) in pairs.items():
            sides[facing][empty[back] & is_open[front]] = level.settings.index("wall")
    return sides


def flat_tiles(level: Level, box: Box) -> tuple[Array, Array]:
    """The tile of each cell's floor, and of its ceiling or wall top; 0 where there is none."""
    floors = level.floors(box)
    indices = np.arange(len(level.tiles), dtype=np.uint8)
    if not level.settings.ceiling:
        return floors, lookup(indices * level.settings.of_kind("wall"), crop(level.grid, box))
    has_own = np.array([tile.ceiling_art is not None for tile in level.tiles])
    ceilings = np.where(has_own, indices, level.settings.index("floor")) * level.is_open
    return floors, lookup(ceilings.astype(np.uint8), floors)


def split_walls(sides: dict[int, Array], marks: Array) -> Walls:
    """Join the faces on each line into segments from mark to mark."""
    batches = []
    for facing, tiles in sides.items():
        across = facing in (NORTH, SOUTH)
        present = tiles != 0
        if across:
            first, line = places(present & marks[: len(tiles), :-1])
            last = places(present & marks[: len(tiles), 1:])[0] + 1
            own = tiles.take(line * tiles.shape[1] + first)
        else:
            width = tiles.shape[1]
            line, first = _down_columns(present & marks[:-1, :width])
            last = _down_columns(present & marks[1:, :width])[1] + 1
            own = tiles.take(first * width + line)
        ends = np.empty((2, len(line), 2), np.int32)
        along = 0 if across else 1
        ends[:, :, 1 - along] = line
        low, high = ends if facing in (SOUTH, WEST) else ends[::-1]
        low[:, along], high[:, along] = first, last
        batches.append((*ends, np.full(len(line), facing, np.uint8), own))
    return Walls(*map(np.concatenate, zip(*batches, strict=True)))


def _down_columns(mask: Array) -> tuple[Array, Array]:
    cols, rows = places(mask)
    order = by_column(cols, mask.shape[1])
    return cols.take(order), rows.take(order)


def _mark_run_ends(lines: Array, marks: Array, cut: int | None) -> None:
    marks[:, 1:-1] |= lines[:, 1:] != lines[:, :-1]
    marks[:, -1] |= lines[:, -1] != 0
    step = cut or lines.shape[1]
    marks[:, :-1:step] |= lines[:, ::step] != 0


def _stacked_runs(tiles: Array, cut: int | None) -> Rects:
    """Cover the tiles with rectangles: runs along rows, stacked where they are alike."""
    width = tiles.shape[1]
    breaks, present = np.ones((len(tiles), width + 1), bool), tiles != 0
    np.not_equal(tiles[:, 1:], tiles[:, :-1], out=breaks[:, 1:-1])
    breaks[:, :: cut or width] = True
    cols, rows = places(breaks[:, :-1] & present)
    extents = places(breaks[:, 1:] & present)[0] - cols
    run_tiles = tiles.take(rows * width + cols)

    # In column order, the runs of a stack follow one another.
    order = by_column(cols, width)
    rows, cols, extents, run_tiles = (each.take(order) for each in (rows, cols, extents, run_tiles))
    is_top = np.ones(len(cols) + 1, bool)
    is_top[1:-1] = (np.diff(rows) != 1) | (np.diff(cols) != 0) | (np.diff(extents) != 0)
    is_top[1:-1] |= run_tiles[1:] != run_tiles[:-1]
    if cut:
        is_top[:-1] |= rows % cut == 0
    tops, bottoms = np.flatnonzero(is_top[:-1]), np.flatnonzero(is_top[1:])
    left = cols[tops]
    return Rects(left, rows[tops], left + extents[tops] + 1, rows[bottoms] + 1, run_tiles[tops])


def _inside(rects: Rects, box: Box) -> Rects:
    within = (rects.left >= box.left) & (rects.right <= box.right)
    left, top, right, bottom, tiles = rects.take(
        within & (rects.top >= box.top) & (rects.bottom <= box.bottom)
    )
    return Rects(left - box.left, top - box.top, right - box.left, bottom - box.top, tiles)
