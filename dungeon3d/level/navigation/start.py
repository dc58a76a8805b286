"""Where the player stands when a level opens."""

from typing import NamedTuple

import numpy as np

from ...errors import DungeonError
from ...grid import Array, Box, crop, first_true_cell, lookup, true_cells
from ...grid.regions import find_regions
from .. import Level
from .reachability import steps_ahead, walkable


class Start(NamedTuple):
    col: int
    row: int
    yaw: float


def find_start(level: Level) -> Start | None:
    """The painted start, else an entrance on the edge, else the largest walkable region."""
    painted = first_true_cell(lookup(level.settings.of_kind("start"), level.grid))
    if painted:
        return facing_longest_line(level, *painted)
    # Starting on an exit would end the level at once, so that comes late.
    no_exit = level.is_passable & ~level.settings.of_kind("exit") & ~level.hurts
    if entrance := _entrance(level, no_exit & ~level.settings.of_kind("secret")):
        return entrance
    for table in no_exit & level.is_free, level.is_open:
        if level.cell_counts[table].any():
            return facing_longest_line(level, *_inside_largest_region(level, table))
    return None


def require_start(
    level: Level, at: tuple[int, int] | None = None, yaw: float | None = None
) -> Start:
    """The start, or the cell that the user asked for in its place."""
    start = _chosen_start(level, at) if at is not None else find_start(level)
    if start is None:
        raise DungeonError(f"{level.label}: no floor to stand on; paint some green (#22B14C)")
    return start if yaw is None else start._replace(yaw=yaw)


def facing_longest_line(level: Level, col: int, row: int) -> Start:
    across, down = level.grid[row], level.grid[:, col]
    lines = down[:row][::-1], across[col + 1 :], down[row + 1 :], across[:col][::-1]
    clear = [np.append(level.is_free[line], False).argmin() for line in lines]
    if level.has_heights:
        clear = np.minimum(clear, steps_ahead(level, col, row, int(max(clear)))).tolist()
    # In a closet, face the door.
    reach = [np.append(level.is_open[line], False).argmin() for line in lines]
    return Start(col, row, 90 * max(range(4), key=lambda side: (clear[side], reach[side])))


def nearest_free_cell(level: Level, col: int, row: int) -> tuple[int, int] | None:
    col, row = min(max(col, 0), level.width - 1), min(max(row, 0), level.height - 1)
    table = level.is_free & ~level.settings.of_kind("exit") & ~level.hurts
    reach = 4
    while level.cell_counts[table].any():
        cols, rows = level.find(table, Box.around(col, row, reach))
        distances = np.hypot(cols - col, rows - row)
        if len(cols) and distances.min() <= reach:
            return int(cols[distances.argmin()]), int(rows[distances.argmin()])
        reach *= 4
    return None


def _chosen_start(level: Level, at: tuple[int, int]) -> Start:
    if np.shape(at) != (2,) or np.asarray(at).dtype.kind not in "iu":
        raise DungeonError(f"at must be a column and a row, such as (3, 7), not {at!r}")
    col, row = map(int, at)
    if not level.box.holds(col, row):
        raise DungeonError(
            f"{level.label}: column {col}, row {row} is outside the level, "
            f"which is {level.width}×{level.height} cells"
        )
    if not level.is_open[level.grid[row, col]]:
        raise DungeonError(
            f"{level.label}: column {col}, row {row} is {level.tile_at(col, row).name}; "
            "choose a cell with a floor"
        )
    return facing_longest_line(level, col, row)


def _entrance(level: Level, table: Array) -> Start | None:
    right, bottom = level.width, level.height
    edges = {
        0: Box(0, bottom - 1, right, bottom),
        180: Box(0, 0, right, 1),
        90: Box(0, 0, 1, bottom),
        270: Box(right - 1, 0, right, bottom),
    }
    for yaw, edge in edges.items():
        cols, rows = true_cells(lookup(table, crop(level.grid, edge)))
        if len(cols):
            middle = (len(cols) - 1) // 2
            return Start(int(cols[middle]) + edge.left, int(rows[middle]) + edge.top, yaw)
    return None


def _inside_largest_region(level: Level, table: Array) -> tuple[int, int]:
    """A cell of `table` in the middle of the longest stretch of the largest region."""
    candidates = find_regions(lookup(table, level.grid))
    rows, cols = np.divmod(candidates.run_starts + candidates.run_lengths // 2, level.width)
    regions = walkable(level).regions
    sizes = np.append(0, regions.sizes)[regions.label_at(cols, rows)]
    lengths = candidates.run_lengths * (sizes == sizes.max())
    longest = np.flatnonzero(lengths == lengths.max())
    best = longest[len(longest) // 2]
    return int(cols[best]), int(rows[best])
