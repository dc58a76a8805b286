"""Ways round obstacles that do not fill their cells.

A sprite that blocks or hurts, and a shut door, leave the four corners of their cell free. A body
can pass from one such free quarter to the next: round the corner that they share, or along the face
of a door. It may overhang a floor that hurts or teleports as it does so. Each connected set of
quarters links the cells that it touches. With several cells to a square, `clearance.py` finds these
ways instead.
"""

import numpy as np

from ...grid import Array, Mask, lookup, true_cells
from ...grid.graphs import Graph
from ...grid.grouping import distinct_rows
from ...grid.regions import union_find
from ..doorways import doorways_at
from ..level import Level
from .moves import Moves
from .roles import is_blocker, is_danger, is_lock, is_teleporter

# The four cells at a corner, clockwise from the north-west one. Cell n reaches the next through
# the side COMPASS[(n + 1) % 4], and the one before through COMPASS[(n + 2) % 4].
_COLS, _ROWS = np.array([(0, 1, 1, 0), (0, 0, 1, 1)])
_QUARTERS = np.arange(4)


def squeezes(level: Level, moves: Moves) -> Array:
    """Return (4, n) links, as `Moves.links` does, that lead through the corners of other cells."""
    is_door = level.settings.of_kind("door") & is_lock(level)
    blocks = is_blocker(level)
    is_partial = blocks | is_door | is_teleporter(level) | (is_danger(level) & level.is_passable)
    if level.square_cells > 1 or not level.cell_counts[is_partial].any():
        return np.zeros((4, 0), np.int32)
    is_plain = (level.is_passable | level.chases) & ~is_partial & ~is_lock(level)
    cols, rows = _corners(level, moves, is_partial, is_plain, is_door)
    cols, rows = cols[:, None] + _COLS, rows[:, None] + _ROWS  # (n, 4) quarters from here on
    tiles, quarters = level.grid[rows, cols], np.arange(cols.size).reshape(-1, 4)
    onward, back = (moves.sides[(_QUARTERS + turn) % 4, rows, cols] for turn in (1, 2))
    # A body keeps its radius from a rise, so it cannot stand in a quarter at the foot of one.
    is_free = (is_partial & ~level.settings.of_kind("floor"))[tiles] & onward & back
    is_free &= np.roll(onward, -1, axis=1) | np.roll(back, 1, axis=1)

    a = np.concatenate([quarters.ravel(), np.roll(quarters, -1, axis=1).ravel()])
    b = np.roll(a, quarters.size)
    can_go = np.concatenate([onward.ravel(), np.roll(back, -1, axis=1).ravel()])
    can_go &= ~blocks[tiles.take(b)] | np.roll(can_go, quarters.size)  # no drop onto a sprite
    a, b = a[can_go], b[can_go]
    faces = _door_faces(level, cols, rows, is_free & is_door[tiles])
    is_within = is_free.take(a) & is_free.take(b)
    groups = union_find(quarters.size, *np.hstack([[a[is_within], b[is_within]], faces]))

    # A quarter also leads into its own cell, to be hurt there or to open it with a key.
    a, b = (np.concatenate([each, quarters.ravel()]) for each in (a, b))
    is_cell, cells = moves.cells[rows, cols], rows * level.width + cols
    enters, leaves = is_cell.take(a) & is_free.take(b), is_free.take(a) & is_cell.take(b)
    ways_in = np.array([groups[b[enters]], cells.take(a[enters])])
    ways_out = np.array([groups[a[leaves]], cells.take(b[leaves])])
    ways_in, ways_out = (each[:, distinct_rows(*each)[0]] for each in (ways_in, ways_out))
    which, targets = Graph(quarters.size, *ways_out).follow(ways_in[0])
    ends = ways_in[1, which], targets
    return np.concatenate([np.divmod(each, level.width)[::-1] for each in ends])


def _corners(
    level: Level, moves: Moves, is_partial: Mask, is_plain: Mask, is_door: Mask
) -> tuple[Array, Array]:
    """Return the north-west cells of the corners at which a free quarter may open a new way."""
    # Added up over a corner's cells, these count partial cells, plain ones and doors in base 5.
    counts = lookup((is_partial + 5 * is_plain + 25 * is_door).astype(np.uint8), level.grid)
    counts = counts[:-1, :-1] + counts[:-1, 1:] + counts[1:, :-1] + counts[1:, 1:]
    doors, plain, partial = np.indices((5, 5, 5)).reshape(3, -1)
    is_open = (partial + plain == 4) & (partial > 0) & (plain + doors > 0)
    is_useful = is_open & ((partial > 1) | level.has_heights)
    return true_cells(lookup(is_useful, counts) & ~(moves.corners & (counts == 2 + 5 * 2)))


def _door_faces(level: Level, cols: Array, rows: Array, is_door: Mask) -> Array:
    """Return (2, n) pairs of quarters that lie on the same face of one door."""
    quarters = np.flatnonzero(is_door)
    cols, rows = cols.take(quarters), rows.take(quarters)
    faces = np.where(
        doorways_at(level, cols, rows).spans_x, _ROWS[quarters % 4], _COLS[quarters % 4]
    )
    firsts, numbers = distinct_rows(cols, rows, faces)
    return np.stack([quarters, quarters[firsts[numbers]]])
