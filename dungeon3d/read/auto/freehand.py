"""A freehand painting in the tiles' colours: a cell is about as wide as the brush."""

import numpy as np
from scipy import ndimage

from ...grid import Bytes, CellGrid, Mask, histogram, lookup
from ...level.tiles import NOTHING, Settings
from ..picture.colors import STRAY
from ..picture.misreads import stretches
from .blobs import grown, label, measure, opened, reaching_rim, sizes_of, without_ornaments
from .cells.fitting import fit_cells
from .guess import Guess
from .palette import Painting

_FEWEST_CELLS, _MOST_CELLS = 16, 120  # along the longer side
_FRINGE = 4  # pixels that a blend of two paints may be wide
_POND = 2.5  # brushes wide
_STROKE = 3  # a blob this many times longer than wide is a row of things, not a dab


def read_freehand(painting: Painting) -> Guess | None:
    sheet, settings = painting.sheet, painting.sheet.settings
    if not painting.is_large(thinnest=3):
        return None
    tiles = painting.tiles
    is_blank = (tiles == STRAY) | (tiles == NOTHING)
    is_drawn = ~reaching_rim(is_blank)  # the paper may be tinted
    is_floor = lookup(settings.of_kind("floor"), tiles)
    tiles = tiles * without_ornaments(is_drawn, is_floor, _FRINGE**2)
    cell = _brush(tiles, settings)
    if not sheet.paints.is_crisp:
        tiles = _without_fringes(tiles, min(_FRINGE, max(2, cell / 3)), settings)
    unknown = bool(np.count_nonzero(tiles == STRAY) > cell**2)
    is_thing = settings.of_kind("sprite", "start", "exit")
    ground = np.where(lookup(is_thing, tiles) | (tiles == STRAY), STRAY, tiles)
    ground = _with_ponds(_floor_under(ground, settings), cell, settings)
    guess = fit_cells("a freehand painting", ground, painting.step, sheet, cell)
    _place_things(guess.grid, tiles, guess.cells.scaled(1 / painting.step), settings)
    unsure = ["about colours that mean no tile, which are read as floor"] * unknown
    return guess.remarking(["one dab is one thing"], unsure)


def _brush(tiles: Bytes, settings: Settings) -> float:
    """The width of the strokes of wall or, where walls are filled in, of those of floor."""
    widths = []
    for kinds in ("wall",), ("floor", "stairs", "sprite", "start", "exit", "door"):
        lengths, _ = stretches(lookup(settings.of_kind(*kinds), tiles), of=True)
        if np.count_nonzero(lengths > 2) > 0.3 * len(lengths):
            lengths = lengths[lengths > 2]  # the rest are fringes
        # Most lines cross a stroke at a slant.
        widths.append(float(np.percentile(lengths, 25)) if len(lengths) else np.inf)
    longest = max(tiles.shape)
    cell = min(widths[0], widths[1] / 1.5)
    return float(np.clip(cell, max(longest / _MOST_CELLS, 1), max(longest / _FEWEST_CELLS, 1)))


def _without_fringes(tiles: Bytes, width: float, settings: Settings) -> Bytes:
    """Between two paints lie blends that look like other tiles. They go to the nearest paint."""
    is_sure = np.isin(tiles, (NOTHING, settings.index("wall"), settings.index("floor")))
    for tile in np.unique(tiles[~is_sure]):
        is_sure |= grown(opened(tiles == tile, width), 3) & (tiles == tile)
    return _nearest(tiles, is_sure)


def _nearest(tiles: Bytes, is_sure: Mask) -> Bytes:
    if is_sure.all() or not is_sure.any():
        return tiles
    nearest = ndimage.distance_transform_cdt(~is_sure, return_distances=False, return_indices=True)
    return np.asarray(tiles[tuple(nearest)])


def _floor_under(ground: Bytes, settings: Settings) -> Bytes:
    """Things stand on floor. A dab that overlaps a wall does not make a hole in it."""
    under = _nearest(ground, ground != STRAY)
    is_blank = np.isin(under, (STRAY, NOTHING)) & (ground == STRAY)
    is_gate = lookup(settings.of_kind("door", "secret"), under) & (ground == STRAY)
    return np.where(is_blank | is_gate, settings.index("floor"), under).astype(np.uint8)


def _with_ponds(ground: Bytes, cell: float, settings: Settings) -> Bytes:
    """The colour of windows is a pale blue, and a pool of it is meant for water."""
    is_window = lookup(settings.of_kind("window"), ground)
    if not is_window.any():
        return ground
    blobs = label(is_window)
    is_pond = is_window & np.isin(blobs, blobs[opened(is_window, _POND * cell)])
    return np.where(is_pond, settings.index("water"), ground).astype(np.uint8)


def _place_things(grid: Bytes, tiles: Bytes, cells: CellGrid, settings: Settings) -> None:
    """Each dab goes to the free cell nearest to its middle; a long stroke gives a row."""
    is_floor = settings.of_kind("floor")
    x, y = cells.middles(tiles.shape)
    present = histogram(tiles, len(settings.tiles)) > 0
    rank = {"start": 0, "exit": 1}
    things = np.flatnonzero(present & settings.of_kind("sprite", "start", "exit"))
    for tile in sorted(things, key=lambda tile: rank.get(settings.tiles[tile].kind, 2)):
        labels = label(tiles == tile, corners=True)
        blobs, is_free = measure(labels), lookup(is_floor, grid)
        if not is_free.any():
            return
        is_long = blobs.length > _STROKE * np.maximum(blobs.width, cells.cell / 2)
        is_row = is_long & (settings.tiles[tile].kind == "sprite")
        is_speck = blobs.area < min(sizes_of(labels).max(), cells.cell**2) / 12
        middles = blobs.middle[~is_row & ~is_speck]
        cols, rows = cells.cells_at(middles.real, middles.imag)
        nearest = ndimage.distance_transform_edt(
            ~is_free, return_distances=False, return_indices=True
        )
        grid[np.append(False, is_row)[labels[np.ix_(y, x)]] & is_free] = tile
        grid[tuple(nearest[:, rows, cols])] = tile
