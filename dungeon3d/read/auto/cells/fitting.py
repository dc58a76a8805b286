"""Rasterize free shapes to cells and squares, so that passages stay open and walls closed."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ....grid import Array, Bytes, CellGrid, Mask, lookup
from ....level.settings import Settings
from ....level.tiles import NOTHING
from ....options import SQUARE_CELLS
from ...picture.cells import open_fractions
from ...picture.enlargement import GridAxis, cells_from_axes
from ...picture.misreads import run_lengths
from ..guess import Guess
from ..morphology import binary_open, dilate, label_regions, label_sizes
from ..preprocess import PreparedImage
from .doorways import extend_doors, straighten_doors
from .passages import is_walkable, widen_passages

_CELL_SCALES = 1, 3 / 4, 3 / 5, 1 / 2, 3 / 8  # cell sizes to try, as fractions of the first
_MAX_CELLS = 400  # per side, unless the user or a ruled grid asks for more
_MAX_WALKED_CELLS = 2**20  # in a larger level, passages are not measured
_MIN_SQUARES = 20  # along the longer side of a painting
_MIN_REGION_CELLS = 4  # a smaller isolated floor region is the tip of a corner
_MIN_GAP = 0.3  # fraction of the first cell size; a narrower gap is no passage


class Scale(NamedTuple):
    """What a drawing says about its size. Lengths are in pixels."""

    cell: float  # the largest cell that suits it
    square: float  # the side of a square
    corner: tuple[float, float] | None = None  # a crossing of its ruled grid, if it has one
    is_rough: bool = False  # the square is a loose estimate, which yields to narrow passages


def passage_width(tiles: Bytes, settings: Settings) -> float:
    """Estimate the width of a narrow passage, in pixels of `tiles`."""
    lengths, _ = run_lengths(lookup(settings.of_kind("floor"), tiles), of=True)
    return float(np.percentile(lengths, 20)) if len(lengths) else max(tiles.shape) / 16


def fit_cells(
    kind: str,
    tiles: Bytes,
    step: int,
    prepared: PreparedImage,
    scale: Scale,
    place_things: Callable[[Bytes, CellGrid, int], None] = lambda *_: None,
) -> Guess:
    """Rasterize per-pixel `tiles`, and suggest the `square_cells` at which they can be walked.

    Lengths are in pixels of `tiles`, which is the picture downsampled by `step`. `place_things`
    gets the grid to change in place, its cells on `tiles`, and the cells to a square.
    """
    settings = prepared.settings
    rooms = label_regions(binary_open(lookup(settings.is_open, tiles), _MIN_GAP * scale.cell))
    cells = _choose_cells(tiles, rooms, step, prepared, scale)
    working = cells.scaled(1 / step)
    raster = _rasterize(tiles, working, settings)
    for square_cells, may_widen in _scales_to_try(scale, working, settings):
        grid = raster.copy()
        if square_cells == 1:
            straighten_doors(grid, settings)
        else:
            extend_doors(grid, settings, square_cells)
        cuts = _fill_scraps_and_count_splits(grid, rooms, working, settings)
        drawn, is_measured = grid.copy(), square_cells > 1 and grid.size <= _MAX_WALKED_CELLS
        if is_measured and may_widen:
            widen_passages(grid, settings, square_cells)
        is_widened = grid != drawn
        # The middle of a cell may have fallen just beyond a thin wall.
        grid[dilate(lookup(settings.is_open, grid), 3) & (grid == NOTHING)] = settings.index("wall")
        place_things(grid, working, square_cells)
        is_blocked = is_measured and not is_walkable(grid, settings, square_cells)
        if not is_blocked:
            break
    unsure = ["whether every narrow passage is still open"] * bool(cuts or is_blocked)
    if (fractions := open_fractions(tiles, grid, working, settings)) is not None:
        fractions[is_widened] = 255  # or smoothing would move the walls back to the ink
    suggested: dict[str, object] = {"walls": "smooth"}
    suggested |= {"square_cells": square_cells} if square_cells > 1 else {}
    return Guess(kind, grid, cells, (), unsure, suggested, fractions)


def _scales_to_try(scale: Scale, cells: CellGrid, settings: Settings) -> list[tuple[int, bool]]:
    """List the numbers of cells to a square, best first, and whether to widen passages at each."""
    if "square_cells" in settings.given:
        return [(settings.square_cells, True)]
    # Halves round down: a stroke of floor 1.5 cells wide is only one cell wide in many places.
    most = int(np.clip(scale.square / cells.cell + 0.45, *SQUARE_CELLS))
    if not scale.is_rough:
        return [(most, True)]
    most = min(most, max(max(cells.shape) // _MIN_SQUARES, 1))  # a lone room is no corridor
    # One crack should not shrink the squares to under half their size, so it is then widened.
    return [(n, n <= max((most + 1) // 2, 2)) for n in range(most, 0, -1)]


def _choose_cells(
    tiles: Bytes, rooms: Array, step: int, prepared: PreparedImage, scale: Scale
) -> CellGrid:
    """Return the largest cells that keep each of `rooms` whole, and a way through each door."""
    settings, (x, y) = prepared.settings, scale.corner or (0, 0)
    tried = []
    for each in _cell_sizes(scale, max(tiles.shape), step, settings):
        # Walls on ruled lines get cells of their own, if that leaves a passage two cells wide.
        is_centred = scale.corner and (settings.fixed_cell or scale.square > 2.5 * each)
        shift = each / 2 if is_centred else 0
        axes = [GridAxis(each, x - shift), GridAxis(each, y - shift)]
        size = tiles.shape[1], tiles.shape[0]
        cells = prepared.place_cells(cells_from_axes(axes, size).scaled(step))
        working = cells.scaled(1 / step)
        grid = _rasterize(tiles, working, settings)
        crooked = straighten_doors(grid, settings)
        faults = _fill_scraps_and_count_splits(grid, rooms, working, settings), crooked
        tried.append((faults, cells))
        if not any(faults):
            break
    return min(tried, key=lambda attempt: attempt[0])[1]


def _cell_sizes(scale: Scale, longest: int, step: int, settings: Settings) -> list[float]:
    """List the cell sizes to try, largest first. On a ruled grid, each divides a square."""
    if settings.fixed_cell:
        return [settings.fixed_cell / step]
    if scale.corner and "square_cells" in settings.given:
        return [scale.square / settings.square_cells]
    sizes, finest = [scale.cell * part for part in _CELL_SCALES], max(longest / _MAX_CELLS, 1.0)
    if scale.corner:
        return [sizes[0], *(each for each in sizes[1:] if each >= finest)]
    return list(dict.fromkeys(max(each, finest) for each in sizes))


def _rasterize(tiles: Bytes, cells: CellGrid, settings: Settings) -> Bytes:
    """Give each cell the tile at its centre, then restore thin walls and doors that this missed."""
    x, y = cells.middles(tiles.shape)
    grid: Bytes = tiles[np.ix_(y, x)]
    is_open = ~settings.of_kind("wall", "nothing", "door", "secret")
    for kinds in ("wall", "nothing"), ("door", "secret"):
        is_line = settings.of_kind(*kinds)
        _restore_lines(grid, tiles[y], x, is_line, is_open, settings)
        _restore_lines(grid.T, tiles.T[x], y, is_line, is_open, settings)
    return grid


def _restore_lines(
    grid: Bytes, scans: Bytes, middles: Array, is_line: Mask, is_open: Mask, settings: Settings
) -> None:
    """Where a line passes between two open cell centres of a row, write it to the nearer cell.

    `scans` holds the pixel row through each row of cells. `is_line` and `is_open` are per tile.
    """
    on_line = lookup(is_line, scans)
    counts = on_line.cumsum(axis=1)[:, middles]
    moments = (on_line * np.arange(scans.shape[1])).cumsum(axis=1)[:, middles]
    both_open = is_open[grid[:, :-1]] & is_open[grid[:, 1:]]
    rows, cols = np.nonzero(both_open & (np.diff(counts) > 0))
    x = np.diff(moments)[rows, cols] / np.diff(counts)[rows, cols]
    crossed = scans[rows, x.astype(np.intp)]
    is_known = is_line[crossed] & (crossed != NOTHING)
    nearer = cols + (2 * x > middles[cols] + middles[cols + 1])
    grid[rows, nearer] = np.where(is_known, crossed, settings.index("wall"))


def _fill_scraps_and_count_splits(
    grid: Bytes, rooms: Array, cells: CellGrid, settings: Settings
) -> int:
    """Wall up tiny floor regions in place; return how many extra regions `rooms` broke into."""
    regions = label_regions(lookup(settings.is_open, grid))
    sizes = label_sizes(regions)
    is_scrap = (sizes > 0) & (sizes < min(_MIN_REGION_CELLS, sizes.max()))
    grid[is_scrap[regions]] = settings.index("wall")
    x, y = cells.middles(rooms.shape)
    pairs = np.column_stack([rooms[np.ix_(y, x)].ravel(), (regions * ~is_scrap[regions]).ravel()])
    joined = np.unique(pairs[pairs.all(axis=1)], axis=0)
    return len(joined) - len(np.unique(joined[:, 0]))
