"""Read a freehand painting in the tiles' colours, with cells about as wide as the brush."""

from functools import partial

import numpy as np
from scipy import ndimage

from ...grid import Array, Bytes, CellGrid, Ints, Mask, histogram, lookup
from ...grid.regions import connected_to_border
from ...level.colors import hex_color
from ...level.settings import Settings
from ...level.tiles import NOTHING
from ..picture.colors import UNKNOWN_COLOR
from ..picture.misreads import run_lengths
from .cells.fitting import Scale, fit_cells, passage_width
from .guess import Guess
from .morphology import (
    Blobs,
    binary_open,
    dilate,
    label_regions,
    label_sizes,
    largest_region,
    measure_blobs,
    nearest_true,
    remove_ornaments,
)
from .palette import Painting

_MIN_CELLS, _MAX_CELLS = 16, 120  # along the longer side
_MAX_FRINGE_WIDTH = 4  # pixels of blend between two colours
_MIN_POND_WIDTH = 2.5  # brush widths
_MAX_ORNAMENT = 0.15  # length of a letter or a compass rose, as a fraction of the longer side
_MAX_CROWD = 16  # spots that compete for one cell and still each get one near it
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
    is_kept = remove_ornaments(is_drawn, is_floor, _MAX_FRINGE_WIDTH**2)
    tiles, dropped = tiles * is_kept, tiles * (is_drawn & ~is_kept)
    cell = _brush_width(tiles, settings)
    if not prepared.dominant.is_exact:
        tiles = _remove_fringes(tiles, min(_MAX_FRINGE_WIDTH, max(2, cell / 3)), settings)
        tiles = _remove_halos(tiles, cell, settings)
    is_unknown, is_thing = tiles == UNKNOWN_COLOR, settings.stands_on_floor
    ground = np.where(lookup(is_thing, tiles) | is_unknown, UNKNOWN_COLOR, tiles)
    ground = _windows_to_ponds(_fill_under_things(ground, settings), cell, settings)
    scale = Scale(cell, passage_width(ground, settings), is_rough=True)
    place_things = partial(_place_things, _find_spots(tiles, settings), settings)
    guess = fit_cells("a freehand painting", ground, painting.step, prepared, scale, place_things)
    guess = guess.with_remarks(["one blob is one thing"])
    doubts = {}
    if _is_more_than_ornament(dropped, settings):
        doubt = "about the strokes or dabs that have no floor beside them, and are left out"
        doubts[doubt] = f'add --color "floor={_color_of(painting, ~is_drawn)}"'
    if np.count_nonzero(is_unknown) > cell**2:
        color = _color_of(painting, is_unknown)
        doubt = f"about colours such as {color}, which mean no tile and are read as floor"
        doubts[doubt] = f'add --color "wall={color}"'
    remedy = next(iter(doubts.values()), guess.remedy)
    return guess.with_remarks([], list(doubts))._replace(remedy=remedy)


def _color_of(painting: Painting, area: Mask) -> str:
    """Return the hex code of the usual colour in the largest part of an area."""
    pixels = np.asarray(painting.thumbnail)[largest_region(area)]
    return hex_color(np.median(pixels, axis=0).astype(np.uint8))


def _is_more_than_ornament(tiles: Bytes, settings: Settings) -> bool:
    """Return whether some pixels hold a dab, or a stroke that is too long for a letter."""
    longest = max(tiles.shape)
    strokes = label_regions(lookup(settings.of_kind("wall"), tiles), diagonal=True)
    if strokes.any() and measure_blobs(strokes).length.max() > _MAX_ORNAMENT * longest:
        return True
    dab_width = max(longest / _MAX_CELLS, _MAX_FRINGE_WIDTH)
    return bool(binary_open(lookup(settings.stands_on_floor, tiles), dab_width).any())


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


def _remove_halos(tiles: Bytes, cell: float, settings: Settings) -> Bytes:
    """Remove the ring of wall round a soft dab: the exit's purple blends with green to grey."""
    by_dab = dilate(lookup(settings.stands_on_floor, tiles), 1.5 * cell)
    walls = label_regions(lookup(settings.of_kind("wall", "secret"), tiles), diagonal=True)
    return _fill_from_nearest(tiles, (label_sizes(walls, ~by_dab) > 0)[walls] | (walls == 0))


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


def _find_spots(tiles: Bytes, settings: Settings) -> dict[int, tuple[Ints, Blobs]]:
    """Label and measure the blobs of each thing's tile. The start comes first, then the exit."""
    present = histogram(tiles, len(settings.tiles)) > 0
    rank = {"start": 0, "exit": 1}
    things = np.flatnonzero(present & settings.stands_on_floor).tolist()
    things.sort(key=lambda tile: rank.get(settings.tiles[tile].kind, 2))
    labelled = {tile: label_regions(tiles == tile, diagonal=True) for tile in things}
    return {tile: (labels, measure_blobs(labels)) for tile, labels in labelled.items()}


def _place_things(
    spots: dict[int, tuple[Ints, Blobs]],
    settings: Settings,
    grid: Bytes,
    cells: CellGrid,
    square_cells: int,
) -> None:
    """Put a thing on the free cell nearest each spot, in place; a long stroke gives a row."""
    for tile, (labels, blobs) in spots.items():
        is_free = lookup(settings.of_kind("floor"), grid)
        x, y = cells.middles(labels.shape)
        is_long = blobs.length > _STROKE_ASPECT * np.maximum(blobs.width, cells.cell / 2)
        is_row = is_long & (settings.tiles[tile].kind == "sprite")
        is_speck = blobs.area < min(blobs.area.max(), cells.cell**2) / 12
        grid[np.append(False, is_row)[labels[np.ix_(y, x)]] & is_free] = tile
        middles = blobs.middle[~is_row & ~is_speck]
        cols, rows = cells.cells_at(middles.real, middles.imag)
        if square_cells > 1:
            _place_apart(grid, tile, cols, rows, is_free)
        elif is_free.any():
            grid[tuple(nearest_true(is_free)[:, rows, cols])] = tile


def _place_apart(grid: Bytes, tile: int, cols: Array, rows: Array, is_free: Mask) -> None:
    """Put a thing near each cell, in place, so that no two touch and merge into one patch."""
    for _ in range(_MAX_CROWD):
        is_free = is_free & ~dilate(grid == tile, 3)
        if not len(cols) or not is_free.any():
            return
        nearest, numbers = tuple(nearest_true(is_free)[:, rows, cols]), np.arange(1, len(cols) + 1)
        claims = np.zeros(grid.shape, int)
        claims[nearest] = numbers
        wins = ndimage.maximum_filter(claims, 3)[nearest] == numbers
        grid[nearest[0][wins], nearest[1][wins]] = tile
        cols, rows = cols[~wins], rows[~wins]
