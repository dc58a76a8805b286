"""The keys of the rules and the story: their validators, and the checks that span several tiles."""

import re
from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import Any

from ... import values
from ...errors import DungeonError, FileError, near_miss, short_repr, shorten, suggest
from ...level import Level
from ...level.needs import MAX_NAMES, Line, Need, Needs
from ...level.rules import landings
from ...level.settings import Settings
from ...level.tiles import Tile
from . import checks as check
from .document import Table, last_key

MAX_TEXT_LENGTH = 240  # characters of a tile's `says`
MAX_STORY_LENGTH = 2000  # characters of each text in [story]
MAX_HEALTH = 20  # of the player
STORY_TEXTS = "title", "chapter", "intro", "ending"
_MAX_ENTRIES = 64  # of a `gives` or a `says`
_MAX_TIMES = 1 << 24  # as many as a level has cells
_MAX_BLOWS = 100
# Pairs of keys that one tile cannot have both of.
_CONFLICTS = ("health", "pickup"), ("checkpoint", "hurts"), ("leads_to", "hurts")


def name(key: str, value: Any) -> str:
    """Parse a name that can be held."""
    if not isinstance(value, str) or not value.strip() or not value.isprintable():
        raise values.wrong_value(key, 'a name in quotes, such as "key"', value)
    return value


def gives(key: str, value: Any) -> tuple[str, ...]:
    """Parse a name or a list of them; false gives none."""
    listed = value if isinstance(value, list) else [] if value is False or value == "" else [value]
    if len(listed) > _MAX_ENTRIES:
        raise DungeonError(f"{key}: {len(listed):,} names are over the limit of {_MAX_ENTRIES}")
    return tuple(name(key, each) for each in listed)


def needs(key: str, value: Any) -> Needs:
    """Parse a name, a list of names, or a table of names and counts; false gives none."""
    if isinstance(value, dict):
        return tuple(
            Need(name(key, each), _times(f"{key}.{shorten(each)}", value[each])) for each in value
        )
    names = gives(key, value)
    if repeated := next((each for each in names if names.count(each) > 1), None):
        raise DungeonError(
            f"{key} lists {short_repr(repeated)} more than once; to need several, "
            f"write a table such as {{ {shorten(repeated)} = {names.count(repeated)} }}"
        )
    return tuple(map(Need, names))


def _times(key: str, value: Any) -> Any:
    try:
        return value if value == "all" else values.integer(1, _MAX_TIMES)(key, value)
    except DungeonError:
        raise values.wrong_value(key, 'a whole number from 1, or "all"', value) from None


def says(key: str, value: Any) -> tuple[Line, ...]:
    """Parse a text, or a list of { text, needs } tables; false gives none."""
    text = partial(_text, MAX_TEXT_LENGTH)
    if not isinstance(value, list | dict):
        return () if value is False or not text(key, value) else (Line(text(key, value)),)
    entries = value if isinstance(value, list) else [value]
    if len(entries) > _MAX_ENTRIES:
        raise DungeonError(f"{key}: {len(entries):,} texts are over the limit of {_MAX_ENTRIES}")
    tables = [values.table(key, each, {"text": text, "needs": needs}) for each in entries]
    if not all("text" in table for table in tables):
        raise DungeonError(f'each entry of {key} needs a text, as in {{ text = "Hello." }}')
    return tuple(Line(**table) for table in tables)


def leads_to(key: str, value: Any) -> str:
    """Parse the name of the tile that a teleporter leads to; false gives ""."""
    return "" if value is False else check.tile_name(key, value)


def blows(key: str, value: Any) -> int:
    """Parse a sprite's `health`; false gives 0, for one that cannot be struck."""
    return 0 if value is False else int(values.integer(1, _MAX_BLOWS)(key, value))


def story(folder: Path, key: str, value: Any) -> Table:
    """Parse the [story] table, with its cover relative to `folder`."""
    texts = dict.fromkeys(STORY_TEXTS, partial(_text, MAX_STORY_LENGTH))
    return values.table(key, value, {**texts, "cover": partial(check.path, folder)})


def _text(most: int, key: str, value: Any) -> str:
    if not isinstance(value, str) or len(value) > most:
        raise values.wrong_value(key, f"text in quotes, of at most {most:,} characters", value)
    if re.search(r"[\0-\10\16-\37]", value):
        raise values.wrong_value(key, "text with no control characters", value)
    return value.strip()


def validate_rules(tiles: Collection[Tile], unused: Collection[Tile]) -> None:
    """Raise if a rule can mean nothing, or if there are too many names.

    `unused` are the ready tiles that have no colour or symbol yet. Rules may name what they give.
    """
    every = {tile.name: tile for tile in (*tiles, *unused)}
    known = list(dict.fromkeys(each for tile in every.values() for each in tile.names_gained))
    for tile in tiles:
        title = f"tiles.{shorten(tile.name)}"
        for key, conditions in tile.conditions:
            for need in conditions:
                if need.name not in known:
                    raise DungeonError(
                        f"{title}.{key} names {short_repr(need.name)}, which is no pickup, "
                        f"and no tile gives it; {_name_advice(need.name, known, every)}"
                    )
        if tile.leads_to and tile.leads_to not in every:
            raise DungeonError(
                f"{title}.leads_to is {short_repr(tile.leads_to)}, which is no tile; "
                + suggest(tile.leads_to, every)
            )
        if tile.heals and not tile.pickup:
            raise DungeonError(f"{title}.heals does nothing without pickup = true")
        for first, second in _CONFLICTS:
            if getattr(tile, first) and getattr(tile, second):
                raise DungeonError(f"{title} cannot have both {first} and {second}")
    names = {each for tile in tiles for each in (*tile.gives, *tile.names_needed)}
    if len(names) > MAX_NAMES:
        raise DungeonError(
            f"{len(names)} names are needed or given, which is over the limit of {MAX_NAMES}"
        )


def _name_advice(wrong: str, known: list[str], tiles: dict[str, Tile]) -> str:
    """Suggest a fix for a name that cannot be held."""
    if wrong not in tiles:
        return suggest(wrong, known) if known else "a key is a sprite with pickup = true"
    if tiles[wrong].gives:
        return f"that tile gives {short_repr(tiles[wrong].gives[0])}"
    if tiles[wrong].heals:
        return "a pickup that heals is not held"
    cure = f"a key is a sprite with pickup = true, or add gives = {short_repr(wrong)} to a tile"
    return near_miss(wrong, known) or cure


def stray_health_notes(settings: Settings, path: Path | None) -> list[str]:
    """Warn of a `health` at the end of the file `path` that seems to be meant for the player."""
    harmless: dict[tuple[str, ...], Tile] = {
        ("tiles", tile.name, "health"): tile
        for tile in settings.tiles
        if 0 < tile.health <= MAX_HEALTH and not (tile.hurts or tile.chases)
    }
    if not path or not harmless or "health" in settings.given:
        return []
    if not (tile := harmless.get(last_key(path))):
        return []
    own = shorten(tile.name)
    return [
        f"health = {tile.health} at the end of {path.name} lets the player strike the {own} down; "
        f"if it is the player's, move it above all tables, and if not, further up in [tiles.{own}]"
    ]


def require_landings(level: Level) -> None:
    """Raise if a painted teleporter leads to a tile that is not painted, or is not open."""
    painted = level.tile_counts
    for tile in level.tiles:
        if tile.leads_to and tile.name in painted:
            fault = ""
            if tile.leads_to not in painted:
                fault = f"is not painted in {level.label}"
            elif not level.is_free[level.settings.index(tile.leads_to)]:
                fault = "no one can stand on; name a floor"
            elif tile.leads_to not in landings(level):
                fault = "is painted only over stairs that cut its floor away"
            if fault:
                raise FileError(
                    level.source.settings_path or level.label,
                    f"tiles.{shorten(tile.name)}.leads_to is {short_repr(tile.leads_to)}, "
                    f"which {fault}",
                )
