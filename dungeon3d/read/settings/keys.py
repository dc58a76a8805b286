"""The schema of a settings file: each key's validator, and the kinds of tile it applies to."""

from functools import partial
from pathlib import Path
from typing import Any

from ... import values
from ...errors import DungeonError, UnknownKeyError, short_repr, shorten
from ...level.tiles import KINDS, MOTES, SCATTER, SHAPES, TRIM
from ...options import SQUARE_CELLS, WALLS
from . import checks as check
from . import rules, sounds
from .art import MAX_PICTURES
from .document import Table

MAX_TILES = 200
MAX_DECOR = 40


LEVEL_KEYS: dict[str, values.Check] = {
    "auto": values.boolean,
    "cell": check.cell,
    "offset": check.offset,
    "floor_at": check.pixels,
    "rock_at": check.pixels,
    "square_cells": values.integer(*SQUARE_CELLS),
    "floor_picture": check.floor_picture,
    "wall_height": values.number(0.01, 1000),
    "storeys": check.storeys,
    "storey_height": values.number(0.01, 1000),
    "ceiling": values.boolean,
    "seal": values.boolean,
    "background": values.color,
    "ambient": values.number(0, 1),
    "heights": values.path,
    "height_range": check.height_range,
    "sky": check.sky,
    "walls": values.choice(WALLS),
    "theme": check.theme,
    "halls": check.halls,
    "ambient_color": check.optional_color,
    "lantern": check.light,
    "fog": check.optional_color,
    "fog_distance": values.number(1, 10_000),
    "shadows": values.boolean,
    "accent": values.color,
    "health": values.integer(1, rules.MAX_HEALTH),
}

# The kinds of tile for which a key means something; other keys apply to every kind.
TILE_KEY_KINDS = {
    "texture": ("wall", "floor", "stairs", "sprite", "door", "secret", "exit", "window", "fence"),
    "ceiling_texture": ("floor", "stairs", "window"),
    "side_texture": ("floor", "stairs"),
    "floor_height": ("floor", "window"),
    "headroom": ("floor", "stairs", "door", "secret", "window"),
    "shape": ("sprite", "exit"),
    "model": ("sprite", "exit"),
    "ceiling": ("floor", "stairs"),
    "height": ("sprite", "exit", "wall", "fence"),
    "transparent": ("sprite", "exit", "fence"),
    "ripples": ("wall", "floor"),
    "opacity": ("floor",),
    "blocks": ("sprite", "floor"),
    "pickup": ("sprite",),
    "needs": ("door", "secret", "exit", "floor", "sprite"),
    "gives": tuple(kind for kind in KINDS if kind != "wall"),
    "until": ("sprite",),
    "automatic": ("door", "secret"),
    "leads_to": ("floor",),
    "checkpoint": ("floor", "sprite"),
    "health": ("sprite",),
    "heals": ("sprite",),
    "used_texture": ("sprite",),
    "hurts": ("floor", "sprite"),
    "chases": ("sprite",),
    "says": tuple(kind for kind in KINDS if kind != "wall"),
} | dict.fromkeys(("frames", "directions", "fps"), ("sprite", "exit"))
_BILLBOARDS = tuple(kind for kind in SCATTER if kind != "banner")
_STANDING = ("prop", "litter", "pendant", "tree")
# The kinds of decor for which a key means something; other keys apply to every kind.
DECOR_KEY_KINDS = {
    "height": ("skirting", "cornice", "arch", "beam", "vault", "roof", MOTES, *SCATTER),
    "depth": ("skirting", "cornice", "pillar", "arch", "beam"),
    "curve": ("arch", "beam"),
    "lift": ("banner", "sconce", "vault"),
    "rough": ("skirting", "arch", "vault", "roof"),
    "hum": SCATTER,
    "speed": (MOTES,),
    "spacing": ("pillar", "beam", MOTES, *SCATTER),
    "on": ("skirting", "cornice", "pillar", "roof", MOTES, *SCATTER),
    "light": ("prop", "litter", "pendant", "sconce"),
    "rooms": ("prop",),
    "transparent": ("bars", MOTES, *SCATTER),
    "shape": _STANDING,
    "model": _STANDING,
} | dict.fromkeys(("frames", "fps"), (*_BILLBOARDS, MOTES))


def parse_settings(document: Table, folder: Path) -> Table:
    """Validate a settings document and parse its values, resolving paths against `folder`."""
    checks: dict[str, values.Check] = LEVEL_KEYS | {
        "heights": partial(check.path, folder),
        "story": partial(rules.story, folder),
        "music": partial(sounds.loop, folder),
        "sounds": partial(sounds.level_sounds, folder),
        "storeys": partial(check.storeys, folder=folder),
        "tiles": partial(_parse_tile_tables, folder),
        "decor": partial(_parse_decor_tables, folder),
    }
    try:
        table = values.table("", document, checks)
    except UnknownKeyError as error:
        _refuse_misplaced(error.table, error.key)
        raise
    for key in "sky", "theme", "floor_picture":  # the paths of built-in ones are absolute
        if isinstance(table.get(key), Path):
            table[key] = check.path(folder, key, str(table[key]))
    return table


def _refuse_misplaced(table: str, key: object) -> None:
    """Raise if a key that is out of place in a table is one of the story's or of the level's."""
    if key in (*rules.STORY_TEXTS, "cover"):
        raise DungeonError(f"{key} belongs under [story]; move it there") from None
    # In a tile, `sounds` is more likely its `sound`.
    if key in (*LEVEL_KEYS, "music") or (key == "sounds" and "." not in table):
        raise DungeonError(
            f"{key} is a key of the level; move it above [{table}], to the top of the file"
        ) from None


def _tile_validators(folder: Path) -> dict[str, values.Check]:
    """Return the validator of each key of a [tiles.NAME] table."""
    return {
        "texture": partial(check.texture, folder),
        "ceiling_texture": partial(check.texture, folder),
        "side_texture": partial(check.texture, folder),
        "shape": values.choice(SHAPES),
        "model": partial(check.path, folder),
        "kind": check.kind,
        "like": check.tile_name,
        "tint": values.color,
        "colors": values.paints,
        "symbol": check.symbol,
        "symbols": values.symbols,
        "frames": check.frames,
        "directions": values.integer(1, MAX_PICTURES),
        "fps": values.number(0, 240),
        "height": values.number(0.01, 100),
        "floor_height": check.height,
        "headroom": values.number(0.01, 100),
        "ceiling": check.ceiling,
        "transparent": check.transparent,
        "blocks": values.boolean,
        "pickup": values.boolean,
        "ripples": values.boolean,
        "opacity": values.number(0, 1),
        "light": check.light,
        "needs": rules.needs,
        "gives": rules.gives,
        "until": rules.needs,
        "automatic": values.boolean,
        "leads_to": rules.leads_to,
        "checkpoint": values.boolean,
        "health": rules.blows,
        "heals": values.boolean,
        "used_texture": partial(check.texture, folder),
        "hurts": values.boolean,
        "chases": check.chases,
        "says": rules.says,
        "sound": partial(sounds.tile_sound, folder),
        "hum": partial(sounds.loop, folder),
    }


def _parse_tile_tables(folder: Path, key: str, tables: Any) -> dict[str, Table]:
    """Validate and parse all [tiles.NAME] tables."""
    if not isinstance(tables, dict):
        raise values.wrong_value(key, "tables such as [tiles.wall]", tables)
    if len(tables) > MAX_TILES:
        raise DungeonError(f"{len(tables)} tiles are over the limit of {MAX_TILES}")
    checks = _tile_validators(folder)
    for name, table in tables.items():
        if name == "nothing" or not name.isprintable() or not name.strip():
            raise DungeonError(f"a tile cannot be called {short_repr(name)}")
        if not isinstance(table, dict):
            _refuse_misplaced(key, name)
    return {
        name: values.table(f"{key}.{shorten(name)}", table, checks)
        for name, table in tables.items()
    }


def _parse_decor_tables(folder: Path, key: str, tables: Any) -> dict[str, Table | None] | None:
    """Validate and parse all [decor.NAME] tables.

    `false` becomes None, which removes one of a theme's decor, or all of it.
    """
    if tables is False:
        return None
    if not isinstance(tables, dict):
        raise values.wrong_value(key, "tables such as [decor.torch]", tables)
    for name, table in tables.items():
        if not isinstance(table, dict) and (table is not False or name != "cover"):
            _refuse_misplaced(key, name)
    shared = _tile_validators(folder)
    checks: dict[str, values.Check] = {
        "kind": values.choice((*TRIM, *SCATTER, MOTES)),
        **{name: shared[name] for name in ("texture", "frames", "fps", "transparent", "light")},
        "height": values.number(0.01, 8),
        "depth": values.number(0.01, 1),
        "curve": values.number(0, 8),
        "rough": values.number(0, 1),
        "lift": values.number(0, 100),
        "spacing": values.integer(1, 32),
        "on": check.names,
        "rooms": check.rooms,
        "speed": values.number(-20, 20),
        **{name: shared[name] for name in ("hum", "shape", "model")},
    }
    if unfit := [name for name in tables if not name.isprintable() or not name.strip()]:
        raise DungeonError(f"a decor cannot be called {short_repr(unfit[0])}")
    return {
        name: None if table is False else values.table(f"{key}.{shorten(name)}", table, checks)
        for name, table in tables.items()
    }
