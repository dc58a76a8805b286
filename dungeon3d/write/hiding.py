"""Leaving sprites out of an export."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ..errors import DungeonError, require_choice
from ..grid import lookup
from ..level import Level
from ..level.heights.sectors import floor_tiles


def without_sprites(level: Level, names: Collection[str]) -> Level:
    """Return a copy of the level with the named sprites replaced by the floor under them."""
    if not names:
        return level
    sprites = [tile.name for tile in level.tiles if tile.is_billboard]
    for name in names:
        if name not in sprites and any(tile.name == name for tile in level.tiles):
            raise DungeonError(f"only sprites can be hidden, not {name}: {', '.join(sprites)}")
        require_choice("sprite to hide", name, sprites)
    is_hidden = lookup([tile.name in names for tile in level.tiles], level.grid)
    grid = np.where(is_hidden, floor_tiles(level, level.box), level.grid)
    grid.flags.writeable = False
    return replace(level, grid=grid)
