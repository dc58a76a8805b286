"""Where hums come from. A point is complex, column + i × row."""

import math

import numpy as np

from ..grid import Array, Box, Mask
from ..level import Level
from ..level.body import Player
from ..level.cache import cached_per_block
from ..level.decor.scatter import scatter_in
from ..world.state import State
from .constants import HUM_RANGE

_BLOCK = 16  # squares along the side of the blocks that are computed and cached


def sources_near(state: State, player: Player) -> tuple[Array, Array]:
    """Return the tile and the point of all in a storey that hums within HUM_RANGE, and of more."""
    level = state.level
    reach = math.ceil(HUM_RANGE * level.square_cells)
    box = Box.around(math.floor(player.col), math.floor(player.row), reach)
    tiles, points = fixed_sources(level, box)
    things = state.things.in_box(box, _has_hum(level)[: len(level.tiles)] & level.is_billboard)
    return np.append(tiles, things["tile"]), np.append(points, things["col"] + 1j * things["row"])


def fixed_sources(level: Level, box: Box) -> tuple[Array, Array]:
    """Return the tile and the point of the humming cells and decor in the blocks round a box."""
    tiles, points = zip(*_fixed_in_block(level, box), strict=True)
    return np.concatenate(tiles), np.concatenate(points)


@cached_per_block(_BLOCK, kept=64, in_squares=True)
def _fixed_in_block(level: Level, block: Box) -> tuple[Array, Array]:
    """The cells of one tile in one square count as one source, at their middle."""
    has_hum, side, count = _has_hum(level), level.square_cells, len(level.tiles)
    cols, rows = level.find(has_hum[:count] & ~level.is_billboard, block)
    squares = rows // side % _BLOCK * _BLOCK + cols // side % _BLOCK
    groups, owners = np.unique(squares * count + level.grid[rows, cols], return_inverse=True)
    middles = (np.bincount(owners, cols) + 1j * np.bincount(owners, rows)) / np.bincount(owners)
    tiles, points = groups % count, middles
    if has_hum[count:].any():
        decor = scatter_in(level, block)
        decor = decor.take(has_hum[decor.tiles])
        tiles, points = (
            np.append(tiles, decor.tiles),
            np.append(points, decor.cols + 1j * decor.rows),
        )
    return tiles, points + (0.5 + 0.5j)


def _has_hum(level: Level) -> Mask:
    """Return, for each of `tiles_and_decor`, whether it hums."""
    has_hum = np.zeros(len(level.settings.tiles_and_decor), bool)
    has_hum[list(level.settings.sounds.hums)] = True
    return has_hum
