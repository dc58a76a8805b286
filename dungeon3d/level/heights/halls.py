"""Halls: ceilings that rise with the size of the room."""

import numpy as np

from ...grid import Box, Bytes, Mask, crop, lookup, max_along, pad_zeros
from ..level import Level


def hall_ranks(level: Level, box: Box) -> Bytes:
    """Return (H, W): how many of the settings' `halls` fit at each cell, ignoring lone pillars."""
    halls, square = level.settings.halls, level.square_cells
    area = box.grown(halls[-1].width * square)
    is_room = level.is_open & ~level.is_gate & ~level.settings.of_kind("window")
    is_room |= level.settings.of_kind("hole")
    room = lookup(is_room, crop(level.grid, area))
    room = room | ~_any_on_ring(~room, square)
    ranks = sum(_morphological_opening(room, hall.width * square).view(np.uint8) for hall in halls)
    return np.asarray(ranks)[box.relative_to(area).slices]


def _any_on_ring(mask: Mask, radius: int) -> Mask:
    """Return whether any cell is true on the outline of the square `radius` cells round each."""
    found = np.zeros_like(mask)
    across, down = max_along(mask, radius, 1), max_along(mask, radius, 0)
    found[radius:] |= across[:-radius]
    found[:-radius] |= across[radius:]
    found[:, radius:] |= down[:, :-radius]
    found[:, :-radius] |= down[:, radius:]
    return found


def _morphological_opening(mask: Mask, side: int) -> Mask:
    """Keep only the true cells that lie in some `side` × `side` square of true cells."""
    corners = pad_zeros(~_dilate(~mask, side), side - 1, side - 1)
    return _dilate(corners, side)[: len(mask), : mask.shape[1]]


def _dilate(mask: Mask, side: int) -> Mask:
    """Return whether any cell is true in the `side` × `side` square whose top left is each cell.

    The grid is treated as one flat array, so the result is wrong in its last `side` columns.
    """
    cells, covered = mask.flatten(), 1
    while step := min(covered, side - covered):
        for stride in step, step * mask.shape[1]:
            cells[:-stride] |= cells[stride:]
        covered += step
    return cells.reshape(mask.shape)
