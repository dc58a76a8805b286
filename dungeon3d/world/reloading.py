"""Carrying a game over into its level, once that has been saved and read again."""

from dataclasses import replace

from ..level import Level
from ..level.navigation.start import Start, require_start
from ..level.rules import required
from .world import World


def moved_to(world: World, level: Level) -> World:
    """Return the world of a reloaded level, with the player where they stood or near by.

    They stay in their storey, or else go to the top one. They keep the keys and gifts of which one
    is enough; the rest would be counted twice.
    """
    (col, row), storey = world.cell, min(world.player.storey, level.storeys - 1)
    tile = level.all_storeys[storey].tile_at(col, row)
    has_floor = tile.kind not in ("wall", "nothing", "secret", "hole")
    start = Start(col, row, world.player.yaw, storey=storey) if has_floor else require_start(level)
    new = World(level, start)
    new.walker.player, new.walker.flying = replace(world.player, storey=storey), world.walker.flying
    new.seconds, new.vitals.hurts = world.seconds, world.vitals.hurts
    kept = _needed_once(level) - {*new.quest.inventory.held}
    new.quest.gain([name for name in world.quest.inventory.held if name in kept])
    new.quest.finish_opening()
    if not world.walker.flying:
        new.land()
    return new


def _needed_once(level: Level) -> set[str]:
    """Return the names, other than treasure, that some tile needs and none needs twice."""
    conditions = [required(level, needs) for tile in level.tiles for _, needs in tile.conditions]
    counted = {name for counts in conditions for name in counts if counts[name] > 1}
    treasure = {tile.name for tile in level.tiles if tile.pickup} - {*level.settings.keys}
    return set().union(*conditions) - counted - treasure
