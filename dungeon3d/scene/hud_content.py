"""What the HUDs of the window and of the web page both show: hearts, a swing, names, the goal."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from ..grid import Bytes
from ..level import Level
from ..level.art import Art
from ..level.cache import cached_per_level
from ..level.tiles import WRAPPED, Tile
from ..world import messages
from ..world.inventory import Inventory


class Holdable(NamedTuple):
    """How a name that can be held is shown."""

    label: str
    icon: Art | None  # its pickup's picture, or else its giver's
    is_treasure: bool  # it is part of the treasure counter


def _own_art(name: str, size: tuple[int, int]) -> Art:
    path = Path(__file__).with_name("art") / f"{name}.png"

    def decode() -> Bytes:
        with Image.open(path) as image:
            return np.array(image.convert("RGBA"))[None, None]

    return Art(decode, size, path=path)


HEART = _own_art("heart", (13, 12))
EMPTY_HEART = _own_art("heart_empty", (13, 12))
SLASH = _own_art("slash", (96, 96))  # a quarter circle round its bottom right corner


@cached_per_level
def holdables(level: Level) -> dict[str, Holdable]:
    """Return the label and icon of each name that can be held."""
    flat = [tile for tile in level.tiles if tile.shape not in WRAPPED]  # theirs is no icon
    tiles = sorted(flat, key=lambda tile: tile.name not in level.tile_counts)
    treasure = {level.tiles[index].name for index in np.flatnonzero(level.is_treasure)}
    found = {}
    for name in level.settings.names:
        own = [tile.art for tile in tiles if tile.name == name and tile.pickup]
        givers = [tile for tile in tiles if name in tile.gives and tile.kind != "start"]
        icons = filter(None, own + [tile.used_art or tile.art for tile in givers])
        found[name] = Holdable(messages.spoken(name), next(icons, None), name in treasure)
    return found


@cached_per_level
def weapons(level: Level) -> dict[str, Art]:
    """Return the pickups that can be swung, by name: those that foes need, and then a sword."""
    pickups = {tile.name: tile.art for tile in level.tiles if tile.pickup and tile.art}
    names = [need.name for tile in level.tiles if tile.health for need in tile.needs]
    return {name: pickups[name] for name in (*names, "sword") if name in pickups}


def swing_art(level: Level, inventory: Inventory) -> Art:
    """Return the picture of a blow: the first of `weapons` that is held, or else SLASH."""
    return next((art for name, art in weapons(level).items() if inventory.held[name]), SLASH)


def painted_exits(level: Level) -> list[Tile]:
    """Return the exit tiles that a level has."""
    return [tile for tile in level.tiles if tile.kind == "exit" and tile.name in level.tile_counts]


def aim(level: Level) -> str:
    """Return the part of the goal that never changes: the level's intro, or else to get out."""
    plain = messages.FIND_EXIT if painted_exits(level) else messages.EXPLORE
    return level.settings.story.intro or plain


def goal(level: Level, inventory: Inventory) -> str:
    """Return the `aim` and, while every exit is locked, a line on what the first still needs."""
    missing = [inventory.missing(tile) for tile in painted_exits(level)]
    if not missing or not all(missing):
        return aim(level)
    return f"{aim(level)}\n{messages.EXIT_NEEDS.format(missing[0])}"
