"""Where the player stands when a level opens."""

from itertools import product
from typing import NamedTuple

import numpy as np

from ...errors import DungeonError
from ...grid import Array, Box, crop, first_true_cell, lookup, max_filter
from ...grid.grouping import expand_groups
from ...grid.regions import find_regions
from .. import Level
from ..level import require_storey
from ..patches import patch_middles
from ..storeys import cut_grid, landing_storeys
from .moves import crossings, find_moves
from .reachability import walkable_regions
from .unfolding import folded, row_stride

_LOOK_AHEAD = 40  # squares within which heights decide which way a start faces


class Start(NamedTuple):
    """The cell in which the player begins, and their yaw in degrees."""

    col: int
    row: int
    yaw: float
    within: tuple[float, float] = (0.5, 0.5)  # where in the cell; its middle by default
    storey: int = 0

    @property
    def point(self) -> tuple[float, float]:
        """The player's position in grid space."""
        return self.col + self.within[0], self.row + self.within[1]


def find_start(level: Level) -> Start | None:
    """Return the lowest storey's painted start, or else a fit place on the lowest with a floor."""
    for find, storey in product((_painted_start, _unpainted_start), level.all_storeys):
        if start := find(storey):
            return start._replace(storey=storey.storey)
    return None


def _painted_start(level: Level) -> Start | None:
    if not (painted := first_true_cell(lookup(level.settings.of_kind("start"), level.grid))):
        return None
    (middle,) = patch_middles(level, *np.array(painted)[:, None]).tolist()
    col, row = middle.real, middle.imag
    start = facing_longest_line(level, int(col), int(row))._replace(within=(col % 1, row % 1))
    return start if level.start_yaw is None else start._replace(yaw=level.start_yaw)


def _unpainted_start(level: Level) -> Start | None:
    """Return an entrance on the edge, or else the middle of the largest region."""
    # Starting on an exit would end the level at once, so that comes late.
    no_exit = level.is_passable & ~level.settings.of_kind("exit") & ~level.hurts
    if entrance := _entrance(level, no_exit & ~level.settings.of_kind("secret")):
        return entrance
    for table in no_exit & level.is_free, level.is_open:
        if level.cell_counts[table].any():
            return facing_longest_line(level, *_inside_largest_region(level, table))
    return None


def require_start(
    level: Level, at: tuple[int, ...] | None = None, yaw: float | None = None
) -> Start:
    """Return the start, or the cell `at` and the `yaw` if given; raise if there is no floor."""
    start = _chosen_start(level, at) if at is not None else find_start(level)
    if start is None:
        raise DungeonError(f"{level.label}: no floor to stand on; paint some green (#22B14C)")
    return start if yaw is None else start._replace(yaw=yaw)


def storey_of(level: Level, at: tuple[int, ...]) -> Level:
    """Return the storey that a column, a row and an optional storey lie in, or raise."""
    try:
        return level.all_storeys[require_storey(at[2] if len(at) > 2 else 0, level.storeys)]
    except DungeonError as error:
        raise DungeonError(f"{level.label}: {error}") from None


def unfolded_start(level: Level) -> tuple[int, int] | None:
    """Return the cell in which play begins, in a result of `unfolded`; None if it has no floor."""
    if not (start := find_start(stack := folded(level))):
        return None
    (storey,) = landing_storeys(stack.all_storeys[start.storey], *np.array(start[:2])[:, None])
    return start.col, start.row + int(storey) * row_stride(level)


def facing_longest_line(level: Level, col: int, row: int) -> Start:
    """Return a start in this cell, facing the compass direction with the longest walk."""
    across, down = cut_grid(level)[row], cut_grid(level)[:, col]
    lines = down[:row][::-1], across[col + 1 :], down[row + 1 :], across[:col][::-1]
    clear = [np.append(level.is_free[line], False).argmin() for line in lines]
    if level.has_heights:
        clear = np.minimum(clear, _steps_ahead(level, col, row, int(max(clear)))).tolist()
    # In a closet, face the door.
    reach = [np.append(level.is_open[line], False).argmin() for line in lines]
    squares = (np.transpose([clear, reach]) // level.square_cells).tolist()
    return Start(col, row, 90 * squares.index(max(squares)), storey=level.storey)


def nearest_free_cell(level: Level, col: int, row: int) -> tuple[int, int] | None:
    """Return the nearest cell that is safe to stand in and is no exit; None if none is."""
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


def _steps_ahead(level: Level, col: int, row: int, most: int) -> list[int]:
    """Return how many cells the heights let the player walk on, in each COMPASS direction."""
    at = min(most, _LOOK_AHEAD * level.square_cells)
    north, east, south, west = crossings(level, Box.around(col, row, at))
    lines = north[at::-1, at], east[at, at:], south[at:, at], west[at, at::-1]
    return [int(np.append(line, False).argmin()) for line in lines]


def _chosen_start(level: Level, at: tuple[int, ...]) -> Start:
    """Return a start in the cell that the user gave, or raise if it has no floor."""
    if np.shape(at) not in ((2,), (3,)) or np.asarray(at).dtype.kind not in "iu":
        raise DungeonError(f"at must be a column and a row, such as (3, 7), not {at!r}")
    col, row = map(int, at[:2])
    level = storey_of(level, at)
    if not level.box.contains(col, row):
        raise DungeonError(
            f"{level.label}: column {col}, row {row} is outside the level, "
            f"which is {level.width}×{level.height} cells"
        )
    if not level.is_open[level.grid[row, col]]:
        storey = f" of storey {level.storey}" * (level.storeys > 1)
        raise DungeonError(
            f"{level.label}: column {col}, row {row}{storey} is {level.tile_at(col, row).name}; "
            "choose a cell with a floor"
        )
    return facing_longest_line(level, col, row)


def _entrance(level: Level, table: Array) -> Start | None:
    """Return a start that faces in from the picture's edge, on a tile that is true in `table`."""
    right, bottom, side = level.width, level.height, level.square_cells
    edges = {
        0: Box(0, bottom - 1, right, bottom),
        180: Box(0, 0, right, 1),
        90: Box(0, 0, 1, bottom),
        270: Box(right - 1, 0, right, bottom),
    }
    for yaw, edge in edges.items():
        # An entrance is a square of such tiles, or as much of one as the player needs.
        runs = find_regions(lookup(table, crop(level.grid, edge)).reshape(1, -1))
        is_wide = runs.run_lengths > side // 2
        squares = np.maximum(runs.run_lengths[is_wide] // side, 1)
        owners, numbers = expand_groups(squares)
        if len(owners):
            run, number = (each[(len(owners) - 1) // 2] for each in (owners, numbers))
            first, length = runs.run_starts[is_wide][run], runs.run_lengths[is_wide][run]
            along = float(first + length * (number + 0.5) / squares[run])
            col, row = {
                0: (along, max(bottom - side / 2, 0)),
                180: (along, min(side, bottom) / 2),
                90: (min(side, right) / 2, along),
                270: (max(right - side / 2, 0), along),
            }[yaw]
            if table[level.grid[int(row), int(col)]]:
                return Start(int(col), int(row), yaw, (col % 1, row % 1))
    return None


def _inside_largest_region(level: Level, table: Array) -> tuple[int, int]:
    """Return the middle cell of the longest row of `table` tiles in the largest region."""
    moves, cells = find_moves(level), lookup(table, level.grid)
    roomy = moves.cells & ~max_filter(~cells, (level.square_cells - 1) // 2)
    candidates = find_regions(roomy if roomy.any() else cells)
    rows, cols = np.divmod(candidates.run_starts + candidates.run_lengths // 2, level.width)
    regions = walkable_regions(level, moves)[0]
    sizes = np.append(0, regions.sizes)[regions.label_at(cols, rows)]
    lengths = candidates.run_lengths * (sizes == sizes.max())
    longest = np.flatnonzero(lengths == lengths.max())
    best = longest[len(longest) // 2]
    return int(cols[best]), int(rows[best])
