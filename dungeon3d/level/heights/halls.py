"""Ceilings that rise with the size of the room."""

import numpy as np

from ...grid import Box, Bytes, Mask, crop, lookup
from ..level import Level


def hall_ranks(level: Level, box: Box) -> Bytes:
    """For each cell: how many of the level's `halls` fit round it. Lone pillars do not count."""
    halls = level.settings.halls
    area = box.grown(halls[-1].width)
    is_room = level.is_open & ~level.is_gate & ~level.settings.of_kind("window")
    room = lookup(is_room, crop(level.grid, area))
    room = room | ~_any_round(~room)
    ranks = sum(_under_squares(room, hall.width).view(np.uint8) for hall in halls)
    return np.asarray(ranks)[box.relative_to(area).slices]


def _any_round(mask: Mask) -> Mask:
    """Whether any of the eight cells round each is true."""
    padded = np.pad(mask, 1)
    sides = padded[:, :-2] | padded[:, 2:]
    threes = sides | padded[:, 1:-1]
    return np.asarray(threes[:-2] | sides[1:-1] | threes[2:])


def _under_squares(mask: Mask, side: int) -> Mask:
    """The cells that lie in some square of true cells."""
    corners = ~_widened(~mask, side)
    return _widened(np.pad(corners, (side - 1, 0)), side)[: len(mask), : mask.shape[1]]


def _widened(mask: Mask, side: int) -> Mask:
    """Whether any cell is true in the square that has its top left corner at each.

    The grid is taken as one long line, which is right but for its last `side` columns.
    """
    cells, covered = mask.flatten(), 1
    while step := min(covered, side - covered):
        for stride in step, step * mask.shape[1]:
            cells[:-stride] |= cells[stride:].copy()
        covered += step
    return cells.reshape(mask.shape)
