"""Read a freehand painting in the tiles' colours, with cells about as wide as the brush."""

import numpy as np
from scipy import ndimage

from ...grid import Bytes, CellGrid, Mask, histogram, lookup
from ...level.tiles import NOTHING, Settings
from ..picture.colors import UNKNOWN_COLOR
from ..picture.misreads import run_lengths
from .cells.fitting import fit_cells
from .guess import Guess
from .morphology import (
    binary_open,
    connected_to_border,
    dilate,
    label_regions,
    label_sizes,
    measure_blobs,
    remove_ornaments,
)
from .palette import Painting

_MIN_CELLS, _MAX_CELLS = 16, 120  # along the longer side
_MAX_FRINGE_WIDTH = 4  # pixels of blend between two colours
_MIN_POND_WIDTH = 2.5  # brush widths
_STROKE_ASPECT = 3  # length / width from which a blob is a row of things, not one


def read_freehand(painting: Painting) -> Guess | None:
    """Fit cells to a large painting and place one thing per spot; None if it is not large."""
    prepared, settings = painting.prepared, painting.prepared.settings
    if not painting.is_large(thinnest=3):
        return None
    tiles = painting.tiles
    is_blank = (tiles == UNKNOWN_COLOR) | (tiles == NOTHING)
    is_drawn = ~connected_to_border(is_blank)  # the paper may be tinted
    is_floor = lookup(settings.of_kind("floor"), tiles)
    tiles = tiles * remove_ornaments(is_drawn, is_floor, _MAX_FRINGE_WIDTH**2)
    cell = _brush_width(tiles, settings)
    if not prepared.dominant.is_exact:
        tiles = _remove_fringes(tiles, min(_MAX_FRINGE_WIDTH, max(2, cell / 3)), settings)
    unknown = bool(np.count_nonzero(tiles == UNKNOWN_COLOR) > cell**2)
    is_thing = settings.of_kind("sprite", "start", "exit")
    ground = np.where(lookup(is_thing, tiles) | (tiles == UNKNOWN_COLOR), UNKNOWN_COLOR, tiles)
    ground = _windows_to_ponds(_fill_under_things(ground, settings), cell, settings)
    guess = fit_cells("a freehand painting", ground, painting.step, prepared, cell)
    _place_things(guess.grid, tiles, guess.cells.scaled(1 / painting.step), settings)
    unsure = ["about colours that mean no tile, which are read as floor"] * unknown
    return guess.with_remarks(["one dab is one thing"], unsure)


def _brush_width(tiles: Bytes, settings: Settings) -> float:
    """Estimate the brush width in pixels, from wall strokes or, if walls are filled, floor ones."""
    widths = []
    for kinds in ("wall",), ("floor", "stairs", "sprite", "start", "exit", "door"):
        lengths, _ = run_lengths(lookup(settings.of_kind(*kinds), tiles), of=True)
        if np.count_nonzero(lengths > 2) > 0.3 * len(lengths):
            lengths = lengths[lengths > 2]  # the rest are fringes
        # Most lines cross a stroke at a slant.
        widths.append(float(np.percentile(lengths, 25)) if len(lengths) else np.inf)
    longest = max(tiles.shape)
    cell = min(widths[0], widths[1] / 1.5)
    return float(np.clip(cell, max(longest / _MAX_CELLS, 1), max(longest / _MIN_CELLS, 1)))


def _remove_fringes(tiles: Bytes, width: float, settings: Settings) -> Bytes:
    """Replace thin bands of blended colour, which look like other tiles, with the nearest tile."""
    is_sure = np.isin(tiles, (NOTHING, settings.index("wall"), settings.index("floor")))
    for tile in np.unique(tiles[~is_sure]):
        is_sure |= dilate(binary_open(tiles == tile, width), 3) & (tiles == tile)
    return _fill_from_nearest(tiles, is_sure)


def _fill_from_nearest(tiles: Bytes, is_sure: Mask) -> Bytes:
    """Give each pixel outside `is_sure` the tile of the nearest pixel inside it."""
    if is_sure.all() or not is_sure.any():
        return tiles
    nearest = ndimage.distance_transform_cdt(~is_sure, return_distances=False, return_indices=True)
    return np.asarray(tiles[tuple(nearest)])


def _fill_under_things(ground: Bytes, settings: Settings) -> Bytes:
    """Fill the pixels marked UNKNOWN_COLOR from their surroundings, so that walls get no holes.

    Where the nearest tile is nothing or a gate, they become floor.
    """
    under = _fill_from_nearest(ground, ground != UNKNOWN_COLOR)
    is_blank = np.isin(under, (UNKNOWN_COLOR, NOTHING)) & (ground == UNKNOWN_COLOR)
    is_gate = lookup(settings.of_kind("door", "secret"), under) & (ground == UNKNOWN_COLOR)
    return np.where(is_blank | is_gate, settings.index("floor"), under).astype(np.uint8)


def _windows_to_ponds(ground: Bytes, cell: float, settings: Settings) -> Bytes:
    """Turn wide areas of the window's pale blue into water, which is what the painter meant."""
    is_window = lookup(settings.of_kind("window"), ground)
    if not is_window.any():
        return ground
    blobs = label_regions(is_window)
    is_pond = is_window & np.isin(blobs, blobs[binary_open(is_window, _MIN_POND_WIDTH * cell)])
    return np.where(is_pond, settings.index("water"), ground).astype(np.uint8)


def _place_things(grid: Bytes, tiles: Bytes, cells: CellGrid, settings: Settings) -> None:
    """Put a thing on the free cell nearest each spot, in place; a long stroke gives a row."""
    is_floor = settings.of_kind("floor")
    x, y = cells.middles(tiles.shape)
    present = histogram(tiles, len(settings.tiles)) > 0
    rank = {"start": 0, "exit": 1}
    things = np.flatnonzero(present & settings.of_kind("sprite", "start", "exit"))
    for tile in sorted(things, key=lambda tile: rank.get(settings.tiles[tile].kind, 2)):
        labels = label_regions(tiles == tile, diagonal=True)
        blobs, is_free = measure_blobs(labels), lookup(is_floor, grid)
        if not is_free.any():
            return
        is_long = blobs.length > _STROKE_ASPECT * np.maximum(blobs.width, cells.cell / 2)
        is_row = is_long & (settings.tiles[tile].kind == "sprite")
        is_speck = blobs.area < min(label_sizes(labels).max(), cells.cell**2) / 12
        middles = blobs.middle[~is_row & ~is_speck]
        cols, rows = cells.cells_at(middles.real, middles.imag)
        nearest = ndimage.distance_transform_edt(
            ~is_free, return_distances=False, return_indices=True
        )
        grid[np.append(False, is_row)[labels[np.ix_(y, x)]] & is_free] = tile
        grid[tuple(nearest[:, rows, cols])] = tile
