"""The offsets by which smooth and organic walls move the corners of cells.

They are computed in fixed blocks and cached, so that every caller gets identical numbers.
"""

from typing import NamedTuple

import numpy as np

from ...grid import (
    Array,
    Box,
    Mask,
    adjacent_to,
    any_around_corners,
    concat_rows,
    crop,
    lookup,
    max_filter,
    neighbours,
    pad_zeros,
    take_rows,
    true_cells,
)
from ...grid.chains import COMPASS_STEPS, Chains, find_chains, walk_to_goal
from ...grid.grouping import distinct_rows, hash_rows
from ..cache import cached_per_block
from ..doorways import slanted_cells
from ..heights.resolve import resolve_sectors
from ..level import Level
from .laplacian import HEADINGS, MAX_OFFSET, PaintedEdges, smooth_chains

_BLOCK = 128  # corners along the side of the blocks that are computed and cached
_MARGIN = 28  # cells round a block that can affect its result
_MAX_INTO_PASSAGE = 0.22  # cells that a wall may move into a one-cell passage; the player needs 0.5
_MAX_INTO_THIN_WALL = 0.2  # cells that an organic wall one cell thick may move into itself
_SHARP_COS = np.cos(np.radians(33))  # a curve that turns by more has a crease in its shading
_SHARP_COS_ORGANIC = np.cos(np.radians(100))  # crease angle at the moved corners of organic walls
_SHARP_COS_AT_JOG = np.cos(np.radians(70))  # crease angle where a painted edge jogs by one cell
_SNAP_DIVISIONS = 1024  # to a cell; offsets are rounded to these


class CornerOffsets(NamedTuple):
    """A table with a row for each corner that moves, or is next to one on its boundary."""

    cols: Array
    rows: Array
    offsets: Array  # (n, 2) cells
    normals: Array  # (n, 2) unit normals of the curve
    us: Array  # texture U of the wall that faces along `normals`; negated for the other side
    is_sharp: Mask  # walls keep their own normals here, instead of the curve's
    is_split: Mask  # it is one half of a split corner; see Chains


def corner_offsets_in(level: Level, box: Box) -> CornerOffsets:
    """Return the offsets of the corners of a box's cells, including those on its outline."""
    corners = Box(box.left, box.top, box.right + 1, box.bottom + 1)
    blocks = (_shared_blocks if level.stack else _smooth_blocks)(level, corners)
    return concat_rows(
        [take_rows(each, corners.contains_each(each.cols, each.rows)) for each in blocks]
    )


class _Surfaces(NamedTuple):
    """The cells round a block, (H, W) each, as smoothing tells them apart."""

    area: Box
    grid: Array  # with slanted doorways as walls
    is_slanted: Mask
    layers: list[Array]  # the grids whose boundaries are smoothed, most important first
    spaces: Array  # equal where floor and ceiling are


def _surfaces(level: Level, box: Box) -> _Surfaces:
    area = box.grown(_MARGIN).clipped(level.box) if box.clipped(level.box).width else box
    sectors, cells, *_ = resolve_sectors(level, area)
    area, wall = area.grown(1), level.settings.index("wall")
    sectors = sectors.take(np.arange(max(int(cells.max()), wall) + 1))  # not the many treads
    grid, is_slanted = crop(level.grid, area), slanted_cells(level, area)
    grid[is_slanted] = wall
    is_open = lookup(sectors.is_open, cells) & ~is_slanted
    heights = distinct_rows(sectors.is_open, sectors.floor * sectors.is_open, sectors.ceiling)[1]
    floors = _to_smallest_dtype(distinct_rows(heights, sectors.floor_tile)[1])
    layers = [is_open, lookup(sectors.is_open | sectors.is_wall, cells), lookup(floors, cells)]
    spaces = lookup(_to_smallest_dtype(heights), np.where(is_slanted, wall, cells))
    return _Surfaces(area, grid, is_slanted, layers, spaces)


@cached_per_block(_BLOCK, kept=256)
def _shared_blocks(level: Level, box: Box) -> CornerOffsets:
    """Return a storey's offsets, with the moves that all storeys share in place of its own."""
    (own,), (moves,) = _smooth_blocks(level, box), _shared_moves(level.all_storeys[0], box)
    own, is_foreign = take_rows(own, ~own.is_split), np.asarray(moves.any(axis=2))
    is_foreign[own.rows - box.top, own.cols - box.left] = False
    cols, rows = true_cells(is_foreign)
    zeros = (np.zeros((len(cols), *each.shape[1:]), each.dtype) for each in own[2:])
    table = concat_rows([own, CornerOffsets(cols + box.left, rows + box.top, *zeros)])
    return table._replace(offsets=moves[table.rows - box.top, table.cols - box.left])


@cached_per_block(_BLOCK, kept=256)
def _shared_moves(level: Level, box: Box) -> Array:
    """Return (H, W, 2): the one offset of each corner in all storeys, so that their cells coincide.

    Of the storeys that have a boundary at a corner or pin it, the one that moves it least wins.
    """
    least = np.full((box.height, box.width, 2), np.inf, np.float32)
    most = -least
    for storey in level.all_storeys:
        (table,), own = _smooth_blocks(storey, box), np.zeros_like(least)
        own[table.rows - box.top, table.cols - box.left] = table.offsets * ~table.is_split[:, None]
        area, grid, _, layers, _ = _surfaces(storey, box)
        has_say = any_around_corners(_pinned_cells(storey, grid))
        for each in layers:
            has_say |= (each[:-1, :-1] != each[1:, 1:]) | (each[:-1, 1:] != each[1:, :-1])
            has_say |= each[:-1, :-1] != each[:-1, 1:]
        inner = box.relative_to(Box(area.left + 1, area.top + 1, area.right, area.bottom))
        has_say = crop(has_say, inner)[..., None]
        np.minimum(least, own, out=least, where=has_say)
        np.maximum(most, own, out=most, where=has_say)
    least[np.isinf(least)] = most[np.isinf(most)] = 0
    return np.asarray(np.maximum(least, 0) + np.minimum(most, 0))


@cached_per_block(_BLOCK, kept=256)
def _smooth_blocks(level: Level, box: Box) -> CornerOffsets:
    """Trace the boundaries of walls, heights and floors round a block, and smooth them."""
    area, grid, is_slanted, layers, spaces = _surfaces(level, box)
    chains = find_chains(layers)

    is_organic = level.settings.walls == "organic"
    cols, rows = chains.cols + area.left, chains.rows + area.top
    is_pinned = (
        _is_pinned(level, grid, chains) | ~level.box.contains_each(cols, rows) | (cols * rows == 0)
    )
    # Three small cells from a corner, a wall would move too little to be worth its faces.
    rounding = (3 if level.square_cells == 1 else 2) * is_organic
    moved = smooth_chains(
        chains, is_pinned, rounding, _painted_edges(level, area, chains, is_slanted)
    )
    moved = _clamp_offsets(level, grid, spaces, chains, moved)
    moved = (np.rint(moved.view(np.float32) * _SNAP_DIVISIONS) / _SNAP_DIVISIONS).view(np.complex64)

    sides = HEADINGS.take(chains.leaving) + moved.take(chains.after) - moved
    lengths, is_moved = np.abs(sides), moved != 0
    directions = sides * (1 / lengths)
    normals = 1j * (directions + directions.take(chains.before))
    normals *= 1 / np.maximum(np.abs(normals), 1e-6)
    bending = (directions * directions.take(chains.before).conj()).real
    is_soft = is_moved & (bending > (_SHARP_COS_ORGANIC if is_organic else _SHARP_COS))
    is_kept = is_moved | is_moved.take(chains.before) | is_moved.take(chains.after)
    is_kept[chains.is_split] = is_kept[chains.is_split].reshape(-1, 2).any(axis=1).repeat(2)
    table = CornerOffsets(
        cols,
        rows,
        np.stack([moved.real, moved.imag], axis=1),
        np.stack([normals.real, normals.imag], axis=1),
        _texture_us(chains, lengths, ~is_moved, cols + 1j * rows, level.square_cells),
        ~is_soft & (bending < _SHARP_COS),
        chains.is_split,
    )
    return take_rows(table, is_kept & box.contains_each(cols, rows))


def _to_smallest_dtype(numbers: Array) -> Array:
    return numbers.astype(np.min_scalar_type(numbers.max()))


def _cells_around_nodes(grid: Array, chains: Chains) -> Array:
    """Return (4, n): the values of the four cells that touch each node."""
    width = grid.shape[1]
    steps = np.array([[width + 1], [width], [1], [0]])
    return np.asarray(grid.take(chains.rows * width + chains.cols - steps))


def _pinned_cells(level: Level, grid: Array) -> Mask:
    """Return the cells that must stay square: gates, blocking floors, stairs and landings."""
    is_square = level.is_gate | (level.is_open & ~level.is_passable & ~level.is_billboard)
    stairs = lookup(level.settings.of_kind("stairs"), grid)
    return np.asarray(lookup(is_square, grid) | stairs | adjacent_to(stairs))


def _is_pinned(level: Level, grid: Array, chains: Chains) -> Mask:
    """Return the nodes that must not move."""
    corners = any_around_corners(_pinned_cells(level, grid))
    return np.asarray(corners.take((chains.rows - 1) * corners.shape[1] + chains.cols - 1))


def _painted_edges(
    level: Level, area: Box, chains: Chains, is_slanted: Mask
) -> PaintedEdges | None:
    """Estimate where a large painting's walls lie within their cells, from the cells' coverage."""
    if level.floor_coverage is None:
        return None
    coverage = crop(level.floor_coverage, area) / np.float32(255)
    way, across = COMPASS_STEPS[chains.leaving], COMPASS_STEPS[(chains.leaving + 1) % 4]
    right, left = (
        coverage[chains.rows + (y - 1) // 2, chains.cols + (x - 1) // 2]
        for x, y in ((way + across).T, (way - across).T)
    )
    shifts = 1j * HEADINGS[chains.leaving] * np.clip(1 - right - left, -MAX_OFFSET, MAX_OFFSET)
    around = _cells_around_nodes(coverage, chains)
    normals = np.array([-1 - 1j, 1 - 1j, -1 + 1j, 1 + 1j]) @ around
    bending = normals[chains.after] * normals[chains.before].conj()
    # At a true corner, 1/4 or 3/4 of the four cells is open. At a mere jog, about half is.
    sharp = np.where(np.abs(around.mean(axis=0) - 0.5) < 0.17, _SHARP_COS_AT_JOG, _SHARP_COS)
    # A doorway counts as open in the coverage, which so says nothing of its outline.
    is_known = (chains.layers == 0) & ~_cells_around_nodes(max_filter(is_slanted), chains).any(
        axis=0
    )
    return PaintedEdges(shifts, (bending.real > sharp * np.abs(bending)) & is_known, is_known)


def _clamp_offsets(
    level: Level, grid: Array, heights: Array, chains: Chains, moved: Array
) -> Array:
    """Shorten offsets so that no passage closes, none opens, and no thing ends up in a wall."""
    is_thing = level.is_open & ~level.settings.of_kind("floor")
    is_open = lookup(level.is_open, grid)
    is_blocking = lookup(level.is_open & ~level.is_passable, grid)
    thin_wall = _MAX_INTO_THIN_WALL if level.settings.walls == "organic" else MAX_OFFSET
    width, moves = grid.shape[1], np.stack([moved.real, moved.imag])
    # The two halves of a split corner move apart diagonally, each into its own cell.
    split = np.flatnonzero(chains.is_split)
    own_cell = (COMPASS_STEPS[chains.leaving[split]] - COMPASS_STEPS[chains.arriving[split]]).T
    moves[:, split] = own_cell * np.maximum(moves[:, split] * own_cell, 0).mean(axis=0)
    sizes, is_back, strides = np.abs(moves), moves < 0, np.array([[1], [width]], np.int32)
    ahead = chains.rows * width + chains.cols - is_back[0] - is_back[1] * strides[1]

    north, east, south, west = (side != heights for side in neighbours(pad_zeros(heights, 1, 1)))
    is_tight = lookup(is_thing, grid) | (north & south) | (east & west)
    # How far a corner may move into each cell, going east, west, south and north.
    is_narrow = np.stack([east, west, south, north]) | is_tight
    kinds = is_narrow * (is_open + np.uint8(1))
    max_moves = np.array([MAX_OFFSET, thin_wall, _MAX_INTO_PASSAGE], np.float32)

    steps, limits = strides - 2 * strides * is_back, np.empty_like(sizes)
    for axis in 0, 1:
        way = (is_back[axis] + np.int32(2 * axis)) * grid.size
        next_to, behind = ahead - steps[1 - axis], ahead - steps[axis]
        in_front, aside = (max_moves.take(kinds.take(way + cells)) for cells in (ahead, next_to))
        # The cell beside limits the move less, the further the other axis moves away from it.
        aside += np.minimum(sizes[1 - axis], _MAX_INTO_PASSAGE) * 1.25
        leaves_blocking_cell = is_blocking.take(behind) | is_blocking.take(behind - steps[1 - axis])
        limits[axis] = np.minimum(in_front, aside) * ~leaves_blocking_cell
    limits[:, split] = limits[:, split].min(axis=0)
    x, y = np.copysign(np.minimum(sizes, limits), moves)
    return np.asarray(x + 1j * y, np.complex64)


def _texture_us(
    chains: Chains, lengths: Array, is_still: Mask, points: Array, square: int
) -> Array:
    """Return each node's texture U: arc length in squares, stretched to meet the next anchor's.

    The anchors are the nodes that stay still, and those whose position hashes higher than any near
    them. So they lie far enough apart that no stretching shows, yet depend on nothing far away.
    """
    own = hash_rows(points.real.astype(np.int64), points.imag.astype(np.int64))
    hashes = highest = np.where(is_still, np.iinfo(np.uint32).max, own)
    for _ in range(6 * min(square, 3)):
        highest = np.maximum(
            highest, np.maximum(highest.take(chains.before), highest.take(chains.after))
        )
    is_anchor = hashes == highest
    behind, from_anchor = walk_to_goal(is_anchor, chains.before, lengths.take(chains.before), 6)
    ahead, to_anchor = walk_to_goal(is_anchor, chains.after, lengths, 6)
    # The whole part chooses a variant. A still node has the fraction of a straight wall there.
    along = (points * HEADINGS.take(chains.leaving).conj()).real
    us = hashes % 4 + is_still * (along % square / square)
    length, gap = (from_anchor + to_anchor) / square, (us.take(ahead) - us.take(behind)) % 1
    fitted = np.maximum(gap + np.rint(length - gap), square == 1)
    fitted = np.where((square == 1) | (np.abs(fitted - length) < 0.3 * length), fitted, length)
    between = us.take(behind) + from_anchor / square * fitted / length
    return np.asarray(np.where(is_anchor, us, between))
