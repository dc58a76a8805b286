"""Smooth walls: where the corners of cells lie once the borders between them are smoothed.

They are worked out a block at a time and kept, so that all who ask get the very same numbers.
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
    neighbours,
    take_rows,
)
from ...grid.chains import STEPS, Chains, find_chains, run_to
from ...grid.grouping import distinct_rows, hash_rows
from ..cache import cached_per_block
from ..heights.resolve import resolve_sectors
from ..heights.sectors import VOID
from ..level import Level
from .laplacian import FARTHEST, HEADINGS, Strokes, offsets

_BLOCK = 128  # corners a side
_MARGIN = 28  # cells round a block that have a say in it
_NARROW = 0.22  # cells that a wall may move into a passage one cell wide; the player needs 0.5
_THIN = 0.2  # and into itself, where it is one cell thick and organic
_SHARP = np.cos(np.radians(33))
_SHARP_IF_ORGANIC = np.cos(np.radians(100))
_SHARP_ON_A_HOP = np.cos(np.radians(70))
_FINEST = 1024  # parts of a cell


class CornerOffsets(NamedTuple):
    """A row for each corner that moves, or lies next to one that does."""

    cols: Array
    rows: Array
    offsets: Array  # (n, 2)
    normals: Array  # (n, 2), at right angles to the curve
    us: Array  # how far through its texture a wall is here, if `normals` points out of it
    is_sharp: Mask
    is_split: Mask  # as in Chains


def corner_offsets_in(level: Level, box: Box) -> CornerOffsets:
    """Those of the corners of a box's cells."""
    corners = Box(box.left, box.top, box.right + 1, box.bottom + 1)
    blocks = _blocks(level, corners)
    return concat_rows([take_rows(each, corners.covers(each.cols, each.rows)) for each in blocks])


@cached_per_block(_BLOCK, kept=256)
def _blocks(level: Level, box: Box) -> CornerOffsets:
    area = box.grown(_MARGIN).clipped(level.box) if box.clipped(level.box).width else box
    sectors, cells, *_ = resolve_sectors(level, area)
    area, is_open = area.grown(1), lookup(sectors.is_open, cells)
    heights = distinct_rows(sectors.is_open, sectors.floor * sectors.is_open, sectors.ceiling)[1]
    floors = distinct_rows(heights, sectors.floor_tile)[1]
    chains = find_chains([is_open, cells != VOID, lookup(_narrowed(floors), cells)])

    grid, is_organic = crop(level.grid, area), level.settings.walls == "organic"
    cols, rows = chains.cols + area.left, chains.rows + area.top
    is_pinned = _is_pinned(level, grid, chains) | ~level.box.covers(cols, rows) | (cols * rows == 0)
    moved = offsets(chains, is_pinned, is_organic, _strokes(level, area, chains))
    moved = _leaving_room(level, grid, lookup(_narrowed(heights), cells), chains, moved)
    moved = (np.rint(moved.view(np.float32) * _FINEST) / _FINEST).view(np.complex64)

    sides = HEADINGS.take(chains.leaving) + moved.take(chains.after) - moved
    lengths, is_moved = np.abs(sides), moved != 0
    ways = sides * (1 / lengths)
    normals = 1j * (ways + ways.take(chains.before))
    normals *= 1 / np.maximum(np.abs(normals), 1e-6)
    bending = (ways * ways.take(chains.before).conj()).real
    is_soft = is_moved & (bending > (_SHARP_IF_ORGANIC if is_organic else _SHARP))
    is_kept = is_moved | is_moved.take(chains.before) | is_moved.take(chains.after)
    is_kept[chains.is_split] = is_kept[chains.is_split].reshape(-1, 2).any(axis=1).repeat(2)
    bends = CornerOffsets(
        cols,
        rows,
        np.stack([moved.real, moved.imag], axis=1),
        np.stack([normals.real, normals.imag], axis=1),
        _texture_places(chains, lengths, ~is_moved, cols, rows),
        ~is_soft & (bending < _SHARP),
        chains.is_split,
    )
    return take_rows(bends, is_kept & box.covers(cols, rows))


def _narrowed(numbers: Array) -> Array:
    return numbers.astype(np.min_scalar_type(numbers.max()))


def _round_corners(grid: Array, chains: Chains) -> Array:
    """(4, n): the cells that touch each node."""
    width = grid.shape[1]
    steps = np.array([[width + 1], [width], [1], [0]])
    return np.asarray(grid.take(chains.rows * width + chains.cols - steps))


def _is_pinned(level: Level, grid: Array, chains: Chains) -> Mask:
    """Gates, stairs and blocking floors stay square."""
    is_square = level.is_gate | (level.is_open & ~level.is_passable & ~level.is_billboard)
    stairs = lookup(level.settings.of_kind("stairs"), grid)
    corners = any_around_corners(lookup(is_square, grid) | stairs | adjacent_to(stairs))
    return np.asarray(corners.take((chains.rows - 1) * corners.shape[1] + chains.cols - 1))


def _strokes(level: Level, area: Box, chains: Chains) -> Strokes | None:
    if level.floor_shares is None:
        return None
    shares = crop(level.floor_shares, area) / np.float32(255)
    way, across = STEPS[chains.leaving], STEPS[(chains.leaving + 1) % 4]
    right, left = (
        shares[chains.rows + (y - 1) // 2, chains.cols + (x - 1) // 2]
        for x, y in ((way + across).T, (way - across).T)
    )
    shifts = 1j * HEADINGS[chains.leaving] * np.clip(1 - right - left, -FARTHEST, FARTHEST)
    around = _round_corners(shares, chains)
    normals = np.array([-1 - 1j, 1 - 1j, -1 + 1j, 1 + 1j]) @ around
    bending = normals[chains.after] * normals[chains.before].conj()
    # A true corner has a quarter or three of the cells round it. An edge that hops has half.
    sharp = np.where(np.abs(around.mean(axis=0) - 0.5) < 0.17, _SHARP_ON_A_HOP, _SHARP)
    return Strokes(shifts, (bending.real > sharp * np.abs(bending)) & (chains.layers == 0))


def _leaving_room(level: Level, grid: Array, heights: Array, chains: Chains, moved: Array) -> Array:
    """Cut moves short so that no passage closes, none opens, and no thing ends up in a wall."""
    is_thing = level.is_open & ~level.settings.of_kind("floor")
    is_open, blocks = lookup(level.is_open, grid), lookup(level.is_open & ~level.is_passable, grid)
    thin_wall = _THIN if level.settings.walls == "organic" else FARTHEST
    width, moves = grid.shape[1], np.stack([moved.real, moved.imag])
    # The two halves of a split corner part along its diagonal, each into its own cell.
    split = np.flatnonzero(chains.is_split)
    own_cell = (STEPS[chains.leaving[split]] - STEPS[chains.arriving[split]]).T
    moves[:, split] = own_cell * np.maximum(moves[:, split] * own_cell, 0).mean(axis=0)
    sizes, is_back, strides = np.abs(moves), moves < 0, np.array([[1], [width]], np.int32)
    ahead = chains.rows * width + chains.cols - is_back[0] - is_back[1] * strides[1]

    north, east, south, west = (side != heights for side in neighbours(np.pad(heights, 1)))
    is_tight = lookup(is_thing, grid) | (north & south) | (east & west)
    # How far a corner may move into each cell, going east, west, south and north.
    is_narrow = np.stack([east, west, south, north]) | is_tight
    kinds = is_narrow * (is_open + np.uint8(1))
    rooms = np.array([FARTHEST, thin_wall, _NARROW], np.float32)

    steps, limits = strides - 2 * strides * is_back, np.empty_like(sizes)
    for axis in 0, 1:
        way = (is_back[axis] + np.int32(2 * axis)) * grid.size
        next_to, behind = ahead - steps[1 - axis], ahead - steps[axis]
        in_front, aside = (rooms.take(kinds.take(way + cells)) for cells in (ahead, next_to))
        # The cell beside is entered only as far as the move does not lead away from it.
        aside += np.minimum(sizes[1 - axis], _NARROW) * 1.25
        is_leaving_a_block = blocks.take(behind) | blocks.take(behind - steps[1 - axis])
        limits[axis] = np.minimum(in_front, aside) * ~is_leaving_a_block
    limits[:, split] = limits[:, split].min(axis=0)
    x, y = np.copysign(np.minimum(sizes, limits), moves)
    return np.asarray(x + 1j * y, np.complex64)


def _texture_places(
    chains: Chains, lengths: Array, is_still: Mask, cols: Array, rows: Array
) -> Array:
    """A texture begins anew at each anchor, and repeats a whole number of times between two.

    Along a curve, the anchors are the corners whose place hashes higher than any near them. So
    they lie far enough apart that no stretch shows, and yet do not depend on anything far away.
    """
    hashes = highest = np.where(is_still, np.iinfo(np.uint32).max, hash_rows(cols, rows))
    for _ in range(6):
        highest = np.maximum(
            highest, np.maximum(highest.take(chains.before), highest.take(chains.after))
        )
    is_anchor = hashes == highest
    anchors, gone = run_to(is_anchor, chains.before, lengths.take(chains.before), 6)
    whole = gone + run_to(is_anchor, chains.after, lengths, 6)[1]
    first = hashes.take(anchors) % 4  # which variant of the texture comes first
    return np.where(is_anchor, hashes % 4, first + gone * np.maximum(np.rint(whole), 1) / whole)
