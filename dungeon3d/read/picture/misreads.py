"""Heuristics that warn when a picture was probably read with the wrong colours or cell size."""

import math

import numpy as np

from ...grid import Array, Bytes, CellGrid, Ints, histogram, lookup, read_cells, true_cells
from ...level.settings import Settings
from ...level.tiles import NOTHING
from ..image import IndexedImage
from ..reading import tile_count_warning
from .colors import UNKNOWN_COLOR
from .enlargement import fit_enlargement, sample_cells

_SAMPLED_LINES = 64
_SAMPLED_THINGS = 2000
_MAX_UNKNOWN = 0.25  # fraction of the cells in unknown colours
_MIN_BLACK_AND_WHITE = 0.04  # fraction of a drawing that is black, and that is white
_BLOB_SIDE = 3  # pixels; a start, exit or lamp this large is one thing, not many
_MAX_THIN_RUNS = 0.02  # fraction of the runs in a large painting that are only a pixel or two long
_MAX_LOST_WALLS = 0.4  # fraction of the wall pixels that fall in other cells
_MAX_MISMATCH = 0.08  # fraction of the pixels that differ from their cell's tile


def find_misread_warning(
    picture: IndexedImage,
    counts: Ints,
    tiles: Bytes,
    grid: Bytes,
    cells: CellGrid,
    settings: Settings,
) -> str:
    """Return the first reason to think that `grid` misreads the picture, or "".

    `counts` is the number of pixels of each colour, and `tiles` the tile of each pixel.
    """
    tile_counts = histogram(grid, 256)
    if tile_counts[UNKNOWN_COLOR] > max(_MAX_UNKNOWN * grid.size, 8 * settings.square_cells**2):
        unknown = tile_counts[UNKNOWN_COLOR] / grid.size
        return f"{unknown:.0%} of the picture is in colours that mean no tile"
    if _is_black_and_white(picture, counts, tiles, tile_counts):
        return "it is drawn in black and white, and both mean nothing"
    if cells.is_pixels:
        warning = _scale_warning(tiles, settings)
    else:
        warning = _cell_grid_warning(picture, tiles, grid, cells, settings)
    return warning or tile_count_warning(tile_counts, settings)


def is_painted_large(
    tiles: Bytes, settings: Settings, thinnest: int = 3, blurred: bool = False
) -> bool:
    """Return whether the picture seems to have several pixels per cell.

    It does if things are blobs or, failing that evidence, if almost no run of one tile is shorter
    than `thinnest` pixels. A sharp picture is judged at one pixel to a square.
    """
    if not blurred:
        tiles = tiles[:: settings.square_cells, :: settings.square_cells]
    lone, in_blobs = _thing_pixel_fractions(tiles, settings)
    if in_blobs > 0.2 or (lone > 0.1 and not blurred):
        return in_blobs > lone
    lengths, lines = run_lengths(tiles)
    if blurred and max(tiles.shape) > 100:  # thin runs may be blends, so weight by length
        return bool(
            len(lengths) and np.average(lengths < thinnest, weights=lengths) < _MAX_THIN_RUNS
        )
    return len(lengths) >= max(1.5 * lines, 24) and bool(
        (lengths < thinnest).mean() <= _MAX_THIN_RUNS
    )


def run_lengths(labels: Array, of: object = None) -> tuple[Ints, int]:
    """Return the run lengths along sampled rows and columns, and how many lines have any.

    Runs that touch the border are left out. With `of`, only runs of that label count.
    """
    lengths, lines = [], 0
    for whole in labels, labels.T:
        sample = whole[:: 1 + len(whole) // _SAMPLED_LINES]
        rows, cols = np.nonzero(sample[:, 1:] != sample[:, :-1])
        in_one_line = rows[1:] == rows[:-1]
        if of is not None:
            in_one_line &= sample[rows[1:], cols[1:]] == of
        lengths.append(np.diff(cols)[in_one_line])
        lines += len(np.unique(rows[1:][in_one_line]))
    return np.concatenate(lengths), lines


def _is_black_and_white(
    picture: IndexedImage, counts: Ints, tiles: Bytes, tile_counts: Ints
) -> bool:
    """Return whether the picture is mostly a drawing in two of black, white and transparent.

    A blank margin round a level does not count, nor do a few black lines.
    """
    if tile_counts[NOTHING] < 0.7 * tile_counts.sum():
        return False
    light = picture.colors.mean(axis=1)
    black, white = ((side & ~picture.transparent) @ counts for side in (light < 32, light > 223))
    blanks = sorted([black, white, picture.transparent @ counts])
    painted = tiles.size - histogram(tiles, 256)[NOTHING]
    return bool(blanks[1] > max(_MIN_BLACK_AND_WHITE * tiles.size, painted))


def _scale_warning(tiles: Bytes, settings: Settings) -> str:
    """Warn if a picture read at one pixel per cell seems to be enlarged or painted large."""
    size, side = _block_size(tiles), settings.square_cells
    if size > side and size % side == 0:
        each = f"each a {'cell' if side == 1 else 'square'} under --cell {size // side}"
        return f"the picture consists of {size}×{size} blocks, {each}"
    if is_painted_large(tiles, settings):
        return "it seems painted large, but each pixel is read as a cell"
    return ""


def _block_size(tiles: Bytes) -> int:
    """Return the largest N for which the picture consists of N×N blocks; 1 if there is none."""
    size = math.gcd(*tiles.shape)
    changed = False
    for lines in tiles, tiles.T:
        if size > 1:
            changes = np.flatnonzero((lines[1:] != lines[:-1]).any(axis=1)) + 1
            size = math.gcd(size, int(np.gcd.reduce(changes)))
            changed |= len(changes) > 0
    return size if changed else 1


def _thing_pixel_fractions(tiles: Bytes, settings: Settings) -> tuple[float, float]:
    """Return the fractions of thing pixels that are isolated, and that lie inside a blob.

    Pickups are left out of the second, since they are often painted in heaps.
    """
    is_thing = settings.stands_on_floor
    rows = np.flatnonzero(lookup(is_thing, tiles).any(axis=1))
    rows = rows[:: 1 + len(rows) // _SAMPLED_LINES]
    cols, which = true_cells(lookup(is_thing, tiles[rows]))
    cols, rows = (each[:: 1 + len(cols) // _SAMPLED_THINGS] for each in (cols, rows[which]))
    if not len(cols):
        return 0, 0
    own, near = tiles[rows, cols], range(-(_BLOB_SIDE // 2), _BLOB_SIDE // 2 + 1)
    alike = np.sum(
        [read_cells(tiles, cols + x, rows + y) == own for x in near for y in near], axis=0
    )
    non_pickups = alike[~np.array([tile.pickup for tile in settings.tiles])[own]]
    in_blobs = np.count_nonzero(non_pickups > 2 * _BLOB_SIDE)
    return float(np.mean(alike == 1)), int(in_blobs) / max(len(non_pickups), 1)


def _cell_grid_warning(
    picture: IndexedImage, tiles: Bytes, grid: Bytes, cells: CellGrid, settings: Settings
) -> str:
    """Warn if the given cells lose most walls, or do not match the picture's own grid."""
    is_wall = settings.of_kind("wall")
    wall_pixels = cells.sums(lookup(is_wall, tiles))
    if wall_pixels[~lookup(is_wall, grid)].sum() > _MAX_LOST_WALLS * wall_pixels.sum():
        return "most of its walls are thinner than a cell, and are lost"
    samples = sample_cells(tiles, cells, min(4, int(cells.cell)))
    if (samples != grid[..., None, None]).mean() < _MAX_MISMATCH:
        return ""
    found, *_ = fit_enlargement(picture.colors[picture.pixels]) or (None,)
    if found and _max_misalignment(found, cells) > 0.3:
        return (
            f"its cells are {found.cell:.4g} pixels wide and start at "
            "{:.0f},{:.0f}, which does not fit the cells as given".format(*found.offset)
        )
    return ""


def _max_misalignment(found: CellGrid, given: CellGrid) -> float:
    """Return the largest distance, in given cells, from a found border to the nearest given one."""
    positions = np.append(found.xs[1:-1] - given.xs[0], found.ys[1:-1] - given.ys[0]) / given.cell
    return float(np.abs(positions - positions.round()).max())
