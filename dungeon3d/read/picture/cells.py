"""Downsample per-pixel tiles to cells, for pictures with several pixels per cell."""

import numpy as np

from ...grid import (
    Array,
    Bytes,
    CellGrid,
    Mask,
    any_around_corners,
    histogram,
    lookup,
    neighbours,
    true_cells,
)
from ...grid.regions import Regions, find_regions
from ...level.settings import Settings
from ...level.tiles import NOTHING
from .colors import UNKNOWN_COLOR

_FILLED = 0.85  # fraction of a cell that counts as full; a disc over four cells fills at most π/4
_SPILLED = 0.2  # fraction of a cell; less is overspill from the cell beside it
_FAINT = 0.3  # fraction of a cell; a smaller spot with no exact colour may be an artefact
_BARRIER = 0.4  # fraction of a small cell that a wall or door must cover to have it
_WIDEST_BLOB = 8  # cells
_STROKE_ASPECT = 3.0  # length / width from which a blob is a row of things, not one


def reduce_to_cells(
    tiles: Array, exact: Array, grid: CellGrid, settings: Settings, lossy: bool
) -> Array:
    """Reduce (H, W) pixel tiles to (rows, cols) cells by majority vote, with one thing per spot.

    `exact` marks the pixels whose colour was certainly painted, and is no blend or artefact. Cells
    at the picture's border may be partial.
    """
    is_thing = np.pad(settings.stands_on_floor, (0, 256 - len(settings.tiles)))
    present = np.flatnonzero(histogram(tiles, 256))
    areas = grid.areas(tiles.shape)

    cells = np.where(areas > 0, settings.index("floor"), NOTHING).astype(np.uint8)
    # Under a thing that fills most of its cell, the few other pixels are its fringe.
    things = grid.sums(lookup(is_thing, tiles))
    most = np.where(things > areas // 2, areas // 3, 0)
    # Ties go to the earlier tile, but never to nothing: that would open a hole.
    is_covered = most > 0
    for tile in sorted(present[~is_thing[present]], key=lambda tile: tile == 0):
        votes = grid.sums(tiles == tile)
        cells[votes > most] = tile
        is_covered &= votes <= most
        most = np.maximum(most, votes)
    if settings.square_cells > 1:
        _keep_thin_barriers(cells, tiles, present, grid, settings)
    _spread_floors(cells, is_covered, settings)

    # Where two spots share a cell, the start wins, then the exit: they are written last.
    rank = {"start": 2, "exit": 1}
    faint = np.zeros_like(cells)
    for tile in sorted(
        present[is_thing[present]], key=lambda i: rank.get(settings.tiles[i].kind, 0)
    ):
        painted = _despeckle(tiles == tile) if lossy else tiles == tile
        cols, rows, is_faint = _thing_cells(find_regions(painted, not lossy), exact, grid, areas)
        cells[rows[~is_faint], cols[~is_faint]] = faint[rows[is_faint], cols[is_faint]] = tile
    # Artefacts arise on walls, doors and other things. On bare floor, a faint spot is deliberate.
    is_bare = lookup(settings.of_kind("floor"), cells) | (cells == UNKNOWN_COLOR)
    return np.where(is_bare & (faint > 0), faint, cells)


def _keep_thin_barriers(
    cells: Bytes, tiles: Array, present: Array, grid: CellGrid, settings: Settings
) -> None:
    """Give walls, gates and windows the floor cells that they nearly half cover, in place.

    One that is a cell thick and lies across two would otherwise lose both votes.
    """
    is_barrier = settings.of_kind("wall", "door", "secret", "window")
    total = most = np.zeros(cells.shape, np.int32)
    winners = cells.copy()
    for tile in present[lookup(is_barrier, present.astype("u1"))]:
        votes = grid.sums(tiles == tile)
        winners[votes > most] = tile
        total, most = total + votes, np.maximum(most, votes)
    is_taken = total > _BARRIER * grid.areas(tiles.shape)
    is_taken &= lookup(settings.of_kind("floor"), cells)
    cells[is_taken] = winners[is_taken]


def _spread_floors(cells: Bytes, is_covered: Mask, settings: Settings) -> None:
    """Give the cells that a blob covers the floor round them, in place; plain floor if in doubt."""
    plain = settings.index("floor")
    for _ in range(_WIDEST_BLOB // 2 if is_covered.any() else 0):
        known = cells * (lookup(settings.of_kind("floor"), cells) & ~is_covered)
        around = np.array([side[is_covered] for side in neighbours(np.pad(known, 1))])
        special = around.max(axis=0) * (around != plain).all(axis=0)
        cells[is_covered] = np.where(special > 0, special, plain)
        is_covered[is_covered] = ~around.any(axis=0)


def open_fractions(
    tiles: Bytes, reduced: Bytes, grid: CellGrid, settings: Settings
) -> Bytes | None:
    """Return the open (not wall) fraction of each cell, from 0 to 255, for wall smoothing.

    Returns None if the painting follows the cell borders.
    """
    fractions = grid.sums(lookup(settings.is_open, tiles)) / np.maximum(grid.areas(tiles.shape), 1)
    is_open = lookup(settings.is_open, reduced)
    if np.abs(fractions - is_open).max() <= _SPILLED:
        return None
    north, east, south, west = neighbours(np.pad(is_open, 1))
    faces = 1 + ((north & south) | (east & west))  # a thin wall's two faces share it
    fractions = np.where(is_open, np.maximum(fractions, 0.5), np.minimum(fractions / faces, 0.5))
    return np.asarray((255 * fractions).round(), np.uint8)


def _despeckle(mask: Array) -> Array:
    """Remove compression specks from a mask by morphological opening with a 2×2 box."""
    return any_around_corners(np.pad(~any_around_corners(~mask), 1))


def _thing_cells(
    blobs: Regions, exact: Array, grid: CellGrid, areas: Array
) -> tuple[Array, Array, Array]:
    """Turn the blobs of one thing into cells: (cols, rows, whether each is only a faint spot).

    A spot gives the cell under its centroid; cell-aligned blobs and long strokes give every cell
    that they cover.
    """
    mask = blobs.mask
    if not len(blobs):
        return np.empty(0, np.intp), np.empty(0, np.intp), np.empty(0, bool)
    blob, length = blobs.run_labels - 1, blobs.run_lengths
    y, x = np.divmod(blobs.run_starts, mask.shape[1])

    def mean(values: Array) -> Array:
        return np.asarray(np.bincount(blob, values * length) / blobs.sizes)

    middle_x, middle_y = mean(x + length / 2), mean(y + 0.5)
    spread = mean((x + length / 2 - middle_x[blob]) ** 2 + length**2.0 / 12)
    spread += mean((y + 0.5 - middle_y[blob]) ** 2)
    # For a rectangle, 12 × spread / area is length / width + width / length.
    is_stroke = 12 * spread / blobs.sizes > _STROKE_ASPECT + 1 / _STROKE_ASPECT

    cover = grid.sums(mask) / np.maximum(areas, 1)
    cols, rows = true_cells(cover > _SPILLED)
    fractions = cover[rows, cols]
    across, down = grid.middles(mask.shape)
    owner = blobs.label_at(across[cols], down[rows])
    in_filled = np.bincount(
        owner, (fractions >= _FILLED) * fractions * areas[rows, cols], len(blobs) + 1
    )
    has_half = np.bincount(owner, fractions >= 0.5, len(blobs) + 1)[1:] > 0
    has_partial = np.bincount(owner, fractions < _FILLED, len(blobs) + 1)[1:] > 0
    aligned = (in_filled[1:] >= _FILLED * blobs.sizes) & ~has_partial
    by_cell = aligned | (is_stroke & has_half)
    kept = lookup(np.append(False, by_cell), owner) & (fractions >= 0.5)
    is_faint = blobs.sizes < _FAINT * grid.cell**2
    is_faint[blobs.label_at(*true_cells(mask & exact)) - 1] = False
    spots = ~by_cell & (middle_x >= grid.xs[0]) & (middle_x < grid.xs[-1])
    spots &= (middle_y >= grid.ys[0]) & (middle_y < grid.ys[-1])
    spot_cols, spot_rows = grid.cells_at(middle_x[spots], middle_y[spots])
    return (
        np.append(cols[kept], spot_cols),
        np.append(rows[kept], spot_rows),
        np.append(np.zeros(np.count_nonzero(kept), bool), is_faint[spots]),
    )
