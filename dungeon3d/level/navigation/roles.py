"""What each tile means to pathfinding. Each mask has a bool for each tile."""

from itertools import compress

import numpy as np

from ...grid import Mask
from ..cache import cached_per_level
from ..level import Level
from ..rules import required


@cached_per_level
def is_danger(level: Level) -> Mask:
    """Return the tiles that hurt and never leave their cell."""
    return np.array([tile.hurts and not (tile.chases or tile.pickup) for tile in level.tiles])


@cached_per_level
def is_teleporter(level: Level) -> Mask:
    """Return the floors that lead somewhere else."""
    return np.array([bool(tile.leads_to) for tile in level.tiles])


def is_lock(level: Level) -> Mask:
    """Return the gates that need something."""
    return np.asarray(level.is_gate & [bool(tile.needs) for tile in level.tiles])


def is_blocker(level: Level) -> Mask:
    """Return the sprites that stand in the way, and never leave their cell."""
    return level.is_billboard & ~level.is_passable & ~level.chases


@cached_per_level
def is_removable(level: Level) -> Mask:
    """Return the blockers that vanish, or can be felled."""
    return np.asarray(is_blocker(level) & [bool(tile.until or tile.health) for tile in level.tiles])


@cached_per_level
def most_needed(level: Level) -> dict[str, int]:
    """Return the names that a painted tile's `needs` or `until` asks for, and the most of each."""
    found: dict[str, int] = {}
    for tile in compress(level.tiles, level.cell_counts):
        for needs in filter(None, (tile.needs, tile.until)):
            for name, count in required(level, needs).items():
                found[name] = max(found.get(name, 0), count)
    return found


@cached_per_level
def is_giver(level: Level) -> Mask:
    """Return the tiles that give a name which is needed."""
    needed = most_needed(level).keys()
    return np.array([not needed.isdisjoint(tile.names_gained) for tile in level.tiles])


@cached_per_level
def affects_winning(level: Level) -> Mask:
    """Return the tiles whose rules bear on winning. They form regions of their own."""
    names = {*level.settings.keys, *(tile.leads_to for tile in level.tiles)}
    acts = [
        bool(tile.needs or tile.checkpoint)
        or (tile.name in names and (tile.pickup or tile.kind == "exit"))
        for tile in level.tiles
    ]
    gives = is_giver(level) & ~level.settings.of_kind("start") & level.is_passable
    return np.asarray(is_danger(level) | is_teleporter(level) | is_removable(level) | gives | acts)


def is_counted(level: Level) -> Mask:
    """Return the things and gates that give a name which is needed more than once."""
    names = {name for name, count in most_needed(level).items() if count > 1}
    gives = [not names.isdisjoint(tile.names_gained) for tile in level.tiles]
    return np.asarray((level.is_billboard | level.is_gate) & affects_winning(level) & gives)
