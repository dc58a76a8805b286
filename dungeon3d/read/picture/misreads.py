"""Signs that a picture is not what it was read as."""

import math

import numpy as np

from ...grid import Array, Bytes, CellGrid, Ints, histogram, lookup, read_cells, true_cells
from ...level.tiles import NOTHING, Settings
from ..image import Indexed
from ..reading import tile_doubt
from .colors import STRAY
from .enlargement import fit_enlargement, probes

_SAMPLED_LINES = 64
_SAMPLED_THINGS = 2000
_DROPPED = 0.25  # of the picture
_BOTH_BLANKS = 0.04  # of the picture: the least of black, and of white, in a drawing
_BLOB = 3  # pixels a side: no one paints a start, an exit or a lamp this large as so many cells
_THIN = 0.02  # of all stretches of one tile, at most, are under three pixels in a large painting
_LOST = 0.4  # of the walls' pixels
_MISFIT = 0.08  # of the pixels are not of their cell's tile


def picture_doubt(
    picture: Indexed, counts: Ints, tiles: Bytes, grid: Bytes, cells: CellGrid, settings: Settings
) -> str:
    """The first reason to mistrust `grid`, if there is one. `tiles` holds each pixel's."""
    census = histogram(grid, 256)
    if census[STRAY] > max(_DROPPED * grid.size, 8):
        return f"{census[STRAY] / grid.size:.0%} of the picture is in colours that mean no tile"
    if _is_black_and_white(picture, counts, tiles, census):
        return "it is drawn in black and white, and both mean nothing"
    if cells.is_pixels:
        return _size_doubt(tiles, settings) or tile_doubt(census, settings)
    return _cell_doubt(picture, tiles, grid, cells, settings) or tile_doubt(census, settings)


def is_painted_large(
    tiles: Bytes, settings: Settings, thinnest: int = 3, blurred: bool = False
) -> bool:
    """Whether things are blobs or, if there are none, next to nothing is thinner than this."""
    lone, in_blobs = _thing_shares(tiles, settings)
    if in_blobs > 0.2 or (lone > 0.1 and not blurred):
        return in_blobs > lone
    lengths, lines = stretches(tiles)
    if blurred and max(tiles.shape) > 100:  # the thin stretches may be blends, and are then rare
        return bool(len(lengths) and np.average(lengths < thinnest, weights=lengths) < _THIN)
    return len(lengths) >= max(1.5 * lines, 24) and bool((lengths < thinnest).mean() <= _THIN)


def stretches(labels: Array, of: object = None) -> tuple[Ints, int]:
    """The lengths between edges, along some rows and columns; and how many of those have any.

    With `of`, only the stretches of that label count.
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


def _is_black_and_white(picture: Indexed, counts: Ints, tiles: Bytes, census: Ints) -> bool:
    """Blank paper round a level is no sign, nor are black lines on it that are part of a level."""
    if census[NOTHING] < 0.7 * census.sum():
        return False
    light = picture.colors.mean(axis=1)
    black, white = ((side & ~picture.erased) @ counts for side in (light < 32, light > 223))
    blanks = sorted([black, white, picture.erased @ counts])
    painted = tiles.size - histogram(tiles, 256)[NOTHING]
    return bool(blanks[1] > max(_BOTH_BLANKS * tiles.size, painted))


def _size_doubt(tiles: Bytes, settings: Settings) -> str:
    if (size := _block_size(tiles)) > 1:
        return f"the picture consists of {size}×{size} blocks, each a cell under --cell {size}"
    if is_painted_large(tiles, settings):
        return "it seems painted large, but each pixel is read as a cell"
    return ""


def _block_size(tiles: Bytes) -> int:
    """The N for which the picture consists of N×N blocks; 1 if there is none."""
    size = math.gcd(*tiles.shape)
    changed = False
    for lines in tiles, tiles.T:
        if size > 1:
            changes = np.flatnonzero((lines[1:] != lines[:-1]).any(axis=1)) + 1
            size = math.gcd(size, int(np.gcd.reduce(changes)))
            changed |= len(changes) > 0
    return size if changed else 1


def _thing_shares(tiles: Bytes, settings: Settings) -> tuple[float, float]:
    """Of the pixels of things: those with no neighbour like them, and those that are in a blob."""
    is_thing = settings.of_kind("sprite", "start", "exit")
    rows = np.flatnonzero(lookup(is_thing, tiles).any(axis=1))
    rows = rows[:: 1 + len(rows) // _SAMPLED_LINES]
    cols, which = true_cells(lookup(is_thing, tiles[rows]))
    cols, rows = (each[:: 1 + len(cols) // _SAMPLED_THINGS] for each in (cols, rows[which]))
    if not len(cols):
        return 0, 0
    own, near = tiles[rows, cols], range(-(_BLOB // 2), _BLOB // 2 + 1)
    alike = np.sum(
        [read_cells(tiles, cols + x, rows + y) == own for x in near for y in near], axis=0
    )
    no_hoard = alike[~np.array([tile.pickup for tile in settings.tiles])[own]]
    return float(np.mean(alike == 1)), int(np.sum(no_hoard > 2 * _BLOB)) / max(len(no_hoard), 1)


def _cell_doubt(
    picture: Indexed, tiles: Bytes, grid: Bytes, cells: CellGrid, settings: Settings
) -> str:
    is_wall = settings.of_kind("wall")
    wall_pixels = cells.sums(lookup(is_wall, tiles))
    if wall_pixels[~lookup(is_wall, grid)].sum() > _LOST * wall_pixels.sum():
        return "most of its walls are thinner than a cell, and are lost"
    if (probes(tiles, cells, min(4, int(cells.cell))) != grid[..., None, None]).mean() < _MISFIT:
        return ""
    found, *_ = fit_enlargement(picture.colors[picture.pixels]) or (None,)
    if found and _strays_from(found, cells) > 0.3:
        return (
            f"its cells are {found.cell:.4g} pixels wide and start at "
            "{:.0f},{:.0f}, which does not fit the cells as given".format(*found.offset)
        )
    return ""


def _strays_from(found: CellGrid, given: CellGrid) -> float:
    """How far, in given cells, a border that was found lies from the nearest given one, at most."""
    places = np.append(found.xs[1:-1] - given.xs[0], found.ys[1:-1] - given.ys[0]) / given.cell
    return float(np.abs(places - places.round()).max())
