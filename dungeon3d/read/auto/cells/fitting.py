"""Rasterize free shapes to cells while preserving topology: passages stay open, walls closed."""

import numpy as np

from ....grid import Array, Bytes, CellGrid, Mask, lookup
from ....level.tiles import NOTHING, Settings
from ...picture.cells import open_fractions
from ...picture.enlargement import GridAxis, cells_from_axes
from ..guess import Guess
from ..morphology import binary_open, dilate, label_regions, label_sizes
from ..preprocess import PreparedImage
from .doorways import straighten_doors

_CELL_SCALES = 1, 3 / 4, 3 / 5, 1 / 2, 3 / 8  # cell sizes to try, as fractions of the first
_MAX_CELLS = 400  # per side, unless the user asks for more
_MIN_REGION_CELLS = 4  # a smaller isolated floor region is the tip of a corner
_MIN_GAP = 0.3  # fraction of the first cell size; a narrower gap is no passage


def fit_cells(
    kind: str,
    tiles: Bytes,
    step: int,
    prepared: PreparedImage,
    cell: float,
    through: tuple[float, float] | None = None,
) -> Guess:
    """Rasterize per-pixel `tiles` with the largest cell size, up to `cell`, that keeps passages.

    Lengths are in pixels of `tiles`, which is the picture downsampled by `step`. One cell is
    centred on the point `through`. The guess suggests smooth walls.
    """
    settings, size = prepared.settings, (tiles.shape[1], tiles.shape[0])
    x, y = through or (0, 0)
    sizes = [max(cell * part, max(size) / _MAX_CELLS, 1.0) for part in _CELL_SCALES]
    if settings.fixed_cell:
        sizes = [settings.fixed_cell / step]
    rooms = label_regions(binary_open(lookup(settings.is_open, tiles), _MIN_GAP * cell))
    tried = []
    for each in dict.fromkeys(sizes):
        shift = each / 2 if through else 0
        axes = [GridAxis(each, x - shift), GridAxis(each, y - shift)]
        cells = prepared.place_cells(cells_from_axes(axes, size).scaled(step))
        working = cells.scaled(1 / step)
        grid = _rasterize(tiles, working, settings)
        crooked = straighten_doors(grid, settings)
        faults = _fill_scraps_and_count_splits(grid, rooms, working, settings), crooked
        tried.append((faults, grid, cells))
        if not any(faults):
            break
    (cuts, _), grid, cells = min(tried, key=lambda attempt: attempt[0])
    # The middle of a cell may have fallen just beyond a thin wall.
    grid[dilate(lookup(settings.is_open, grid), 3) & (grid == NOTHING)] = settings.index("wall")
    unsure = ["whether every narrow passage is still open"] * bool(cuts)
    fractions = open_fractions(tiles, grid, cells.scaled(1 / step), settings)
    return Guess(kind, grid, cells, (), unsure, {"walls": "smooth"}, fractions)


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
