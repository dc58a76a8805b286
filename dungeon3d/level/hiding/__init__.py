"""A level as players may see it: without some sprites, or its secrets and what lies behind them."""

import logging
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from ...errors import DungeonError, require_choice
from ...grid import Bytes, Mask, lookup
from ..doorways import nearest_walls
from ..heights.sectors import floor_tiles
from ..level import Level, stacked
from .behind import cells_behind
from .retouch import painted_out
from .rock import filled_with_rock

log = logging.getLogger("dungeon3d")


def hide_in_levels(levels: Sequence[Level], names: Collection[str]) -> list[Level]:
    """Return `without_tiles` of each level. A name must be a sprite or secret of one of them."""
    tiles = [tile for level in levels for tile in level.tiles]
    known = dict.fromkeys(each.name for each in tiles if each.is_billboard or each.kind == "secret")
    known |= dict.fromkeys(map(_family, known))
    for name in names:
        if name not in known and any(tile.name == name for tile in tiles):
            raise DungeonError(
                f"only sprites and secrets can be hidden, not {name}: {', '.join(known)}"
            )
        require_choice("tile to hide", name, known)
    results = [without_tiles(level, names) for level in levels]
    for level, result in zip(levels, results, strict=True):
        if result is not level:
            _note_losses(level, result, names)
    return results


def without_tiles(level: Level, names: Collection[str]) -> Level:
    """Return the level with the named sprites as floor, and the named secrets as wall.

    What only those secrets lead to is rock. "secret" names every tile of that kind, and a name
    that the level lacks is ignored. The names are kept in the result's `source`, for reloading.
    """
    if not names:
        return level
    is_named = np.array(
        [not {tile.name, _family(tile.name)}.isdisjoint(names) for tile in level.tiles]
    )
    is_sprite = is_named & level.is_billboard
    is_secret = level.settings.of_kind("secret") & (is_named | ("secret" in names))
    result = stacked([_without_sprites(each, is_sprite) for each in level.all_storeys])
    if level.stack_counts[is_secret].any():
        result = _without_secrets(result, is_secret)
    # A web page holds the text of every tile, such as that of a note in a hidden room.
    is_gone = (level.stack_counts > 0) & (result.stack_counts == 0)
    tiles = tuple(
        replace(tile, says=()) if gone else tile
        for tile, gone in zip(level.tiles, is_gone, strict=True)
    )
    settings, hidden = replace(level.settings, tiles=tiles), tuple(names)
    return stacked(
        [
            replace(each, settings=settings, source=replace(each.source, hidden=hidden))
            for each in result.all_storeys
        ]
    )


def _without_sprites(level: Level, is_sprite: Mask) -> Level:
    if not level.cell_counts[is_sprite].any():
        return level
    floors = floor_tiles(level, level.box)
    return _with_grid(level, np.where(lookup(is_sprite, level.grid), floors, level.grid))


def _family(name: str) -> str:
    """Return "note" for any of a plan's numbered notes, and any other name as it is."""
    return "note" if re.fullmatch(r"note\d+", name) else name


def _without_secrets(level: Level, is_secret: Mask) -> Level:
    """Wall up the tiles that are true in `is_secret`, and remove what only they lead to."""
    sealed = stacked([_walled_up(each, is_secret) for each in level.all_storeys])
    pairs = zip(level.all_storeys, cells_behind(level, sealed), strict=True)
    return stacked([_without_cells(each, is_secret, behind) for each, behind in pairs])


def _walled_up(level: Level, is_secret: Mask) -> Level:
    grid, (cols, rows) = level.grid.copy(), level.find(is_secret)
    grid[rows, cols] = nearest_walls(level, cols, rows)
    return _with_grid(level, grid)


def _without_cells(level: Level, is_secret: Mask, behind: Mask) -> Level:
    """Turn one storey's secrets, and the (H, W) cells behind them, into rock."""
    secrets = lookup(is_secret, level.grid)
    if not (hidden := secrets | behind).any():
        return level
    result = filled_with_rock(level, hidden)
    picture = level.floor_picture and painted_out(level, hidden, secrets)
    # The reader's verdict, which the viewer shows, may count the secrets.
    return replace(result, floor_picture=picture, source=replace(level.source, verdict=""))


def _with_grid(level: Level, grid: Bytes) -> Level:
    grid.flags.writeable = False
    return replace(level, grid=grid)


def _note_losses(level: Level, result: Level, names: Collection[str]) -> None:
    """Warn if most of the floor, the only exit or a key that is needed was behind the secrets."""
    before, after = level.stack_counts, result.stack_counts
    needed = {need.name for tile in compress(level.tiles, after) for need in tile.needs}
    is_unnamed = np.array([tile.name not in names for tile in level.tiles])
    wanted = {name: [name in tile.names_gained for tile in level.tiles] for name in sorted(needed)}
    lost = [
        f"the {name}"
        for name, table in (wanted | {"exit": level.settings.of_kind("exit").tolist()}).items()
        if before[is_unnamed & table].any() and not after[table].any()
    ]
    if 2 * after[level.is_open].sum() < before[level.is_open].sum():
        lost.append("most of the floor")
    if lost:
        log.warning(f"{level.label}: hidden too, as only secrets lead there: {', '.join(lost)}")
