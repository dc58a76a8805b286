"""The cells from which a thing can be used or touched."""

import math

import numpy as np

from ...grid import COMPASS, Array, Mask, read_cells
from ..level import Level
from ..things import home_cells
from .moves import point_moves, with_railings
from .roles import is_blocker, is_lock


def cells_within_reach(level: Level, things: Array, reach: Array) -> tuple[Array, Array, Array]:
    """Return the row, column and thing of each cell with a point in reach of a thing's middle.

    `reach` is (n,), in cells. A cell counts if steps across sides lead from it straight towards
    the thing, past nothing that stops walking. Sprites are too thin to be in the way.
    """
    found = [np.zeros((3, 0), np.intp)]
    if not len(things):
        return found[0][0], found[0][1], found[0][2]
    sides = with_railings(level, point_moves(level).sides, is_blocker(level))
    cols, rows = home_cells(things)
    # At one cell to a square, a shut door leaves the corners of its cell free.
    fills_cell = is_lock(level) & (level.settings.of_kind("secret") | (level.square_cells > 1))
    is_clear = (level.is_passable | level.is_billboard) & ~fills_cell

    most = math.ceil(reach.max())
    offsets = [(x - most, y - most) for x, y in np.ndindex(2 * most + 1, 2 * most + 1)]
    leads_on: dict[tuple[int, int], Mask] = {}
    for x, y in sorted(offsets, key=lambda offset: math.hypot(*offset)):
        col, row = cols + x, rows + y
        is_linked = np.full(len(things), x == y == 0)
        for side, (across, down) in enumerate(COMPASS):
            if across * x + down * y < 0:
                is_linked |= leads_on[x + across, y + down] & read_cells(sides[side], col, row)
        leads_on[x, y] = is_linked & is_clear[read_cells(level.grid, col, row)]
        gaps = np.abs([col + 0.5 - things["col"], row + 0.5 - things["row"]]) - 0.5
        is_near = np.hypot(*gaps.clip(0)) < reach
        owners = np.flatnonzero(is_linked & is_near & level.box.contains_each(col, row))
        found.append(np.stack([row[owners], col[owners], owners]))
    rows, cols, owners = np.hstack(found)
    return rows, cols, owners
