"""Where hums come from. A point is complex, column + i × row."""

import numpy as np

from ..grid import Array, Box, Mask
from ..level import Level
from ..level.body import Player
from ..level.cache import cached_per_block
from ..level.decor.scatter import scatter_in
from ..world.space import cells_around
from ..world.state import State
from .constants import HUM_RANGE

_BLOCK = 16  # squares along the side of the blocks that are computed and cached


def sources_near(state: State, player: Player) -> tuple[Array, Array]:
    """Return the tile and point of each source in a storey, at least as far as HUM_RANGE."""
    level = state.level
    box = cells_around(player.col, player.row, HUM_RANGE * level.square_cells)
    tiles, points = fixed_sources(level, box)
    things = state.things.in_box(box, _has_hum(level)[: len(level.tiles)] & level.is_billboard)
    return np.append(tiles, things["tile"]), np.append(points, things["col"] + 1j * things["row"])


def fixed_sources(level: Level, box: Box) -> tuple[Array, Array]:
    """Return the tile and the point of the humming cells and decor in the blocks round a box."""
    tiles, points = zip(*_fixed_in_block(level, box), strict=True)
    return np.concatenate(tiles), np.concatenate(points)


@cached_per_block(_BLOCK, kept=64, in_squares=True)
def _fixed_in_block(level: Level, block: Box) -> tuple[Array, Array]:
    """Return a block's `fixed_sources`. A tile's cells in one square are one, at their middle."""
    has_hum, side, count = _has_hum(level), level.square_cells, len(level.tiles)
    cols, rows = level.find(has_hum[:count] & ~level.is_billboard, block)
    squares = rows // side % _BLOCK * _BLOCK + cols // side % _BLOCK
    groups, owners = np.unique(squares * count + level.grid[rows, cols], return_inverse=True)
    tiles = groups % count
    points = (np.bincount(owners, cols) + 1j * np.bincount(owners, rows)) / np.bincount(owners)
    if has_hum[count:].any():
        decor = scatter_in(level, block)
        decor = decor.take(has_hum[decor.tiles])
        tiles = np.append(tiles, decor.tiles)
        points = np.append(points, decor.cols + 1j * decor.rows)
    return tiles, points + (0.5 + 0.5j)


def _has_hum(level: Level) -> Mask:
    """Return, for each of `tiles_and_decor`, whether it hums."""
    has_hum = np.zeros(len(level.settings.tiles_and_decor), bool)
    has_hum[list(level.settings.sounds.hums)] = True
    return has_hum
