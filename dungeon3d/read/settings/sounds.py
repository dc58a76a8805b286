"""The keys `music`, `sounds`, `sound` and `hum`: parsing them, layering them, and loading files."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from ... import values
from ...errors import DungeonError, shorten
from ...level.sounds import Sounds
from ...level.tiles import Tile
from ..sound_files import load_sound
from . import checks as check
from .document import Table

MAX_TAKES = 16
MAX_MINUTES = 60  # of all of a level's sounds, which are held decoded
# Each kind of event, and whether a tile can be its cause.
EVENT_CAUSES: dict[str, Callable[[Tile], object]] = {
    "step": lambda tile: tile.kind in ("floor", "stairs"),
    "open": lambda tile: tile.kind in ("door", "secret"),
    "locked": lambda tile: tile.needs,
    "take": lambda tile: tile.pickup,
    "give": lambda tile: tile.gives,
    "hurt": lambda tile: tile.hurts,
    "strike": lambda tile: tile.health,
    "defeat": lambda tile: tile.health,
    "teleport": lambda tile: tile.leads_to,
    "checkpoint": lambda tile: tile.checkpoint,
    "exit": lambda tile: tile.kind == "exit",
}

FilesByKind: TypeAlias = dict[str, tuple[Path, ...]]  # a kind with no files is silent


class _ForEveryKind(FilesByKind):
    """A tile's `sound` that names no kind."""


def loop(folder: Path, key: str, value: Any) -> Path | None:
    """Parse the file of a `music` or a `hum`; false gives None."""
    if value is not False and not isinstance(value, str):
        raise values.wrong_value(key, 'a file in quotes, such as "wind.mp3", or false', value)
    return None if value is False else check.path(folder, key, value)


def level_sounds(folder: Path, key: str, value: Any) -> FilesByKind | None:
    """Parse the [sounds] table; false gives None."""
    if value is False:
        return None
    if not isinstance(value, dict):
        raise values.wrong_value(key, 'a table such as { open = "creak.wav" }, or false', value)
    return values.table(key, value, dict.fromkeys(EVENT_CAUSES, partial(_takes, folder)))


def tile_sound(folder: Path, key: str, value: Any) -> FilesByKind:
    """Parse a tile's `sound`: one for all of its events, or a table like [sounds]."""
    if isinstance(value, dict):
        return level_sounds(folder, key, value) or {}
    return _ForEveryKind(dict.fromkeys(EVENT_CAUSES, _takes(folder, key, value)))


def _takes(folder: Path, key: str, value: Any) -> tuple[Path, ...]:
    """Parse a file, a list of files, or false."""
    listed = [] if value is False else value if isinstance(value, list) else [value]
    if len(listed) > MAX_TAKES or not all(isinstance(name, str) for name in listed):
        expected = f'a file such as "creak.wav", a list of up to {MAX_TAKES}, or false'
        raise values.wrong_value(key, expected, value)
    return tuple(check.path(folder, key, name) for name in listed)


def silenced(settings: Table, override: Table) -> Table:
    """Return inherited settings without the sounds of tiles and decor that `override` turns off.

    A theme's decor is part of its ambience, so its hums go with the `music`.
    """
    sounds = override.get("sounds", {})
    if sounds == {} and "music" not in override:
        return settings
    kinds = [kind for kind in EVENT_CAUSES if sounds is None or sounds.get(kind) == ()]
    tiles, decor = {}, {}
    for name, tile in settings["tiles"].items():
        own = {kind: files for kind, files in tile.get("sound", {}).items() if kind not in kinds}
        tiles[name] = tile | {"sound": own} | ({"hum": None} if sounds is None else {})
    for name, table in settings.get("decor", {}).items():
        is_silent = sounds is None or not override.get("music", True)
        decor[name] = table | {"hum": None} if is_silent else table
    return settings | {"tiles": tiles, "decor": decor}


def merge_sounds(base: Table, override: Table, merged: Table) -> Table:
    """Return `merged` with the [sounds] of two layers, kind by kind. `false` silences all."""
    if (own := override.get("sounds", {})) is None:
        return silenced(merged, override) | {"sounds": {}}
    return merged | {"sounds": base.get("sounds", {}) | own}


def require_causes(own: Table, tiles: Sequence[Tile]) -> None:
    """Raise if one file's settings give a tile a sound for a kind of event that it never causes."""
    for tile in tiles:
        named = own.get("tiles", {}).get(tile.name, {}).get("sound", {})
        kinds = [kind for kind, causes in EVENT_CAUSES.items() if causes(tile)]
        idle = [kind for kind in named if named[kind] and kind not in kinds]
        if idle and not isinstance(named, _ForEveryKind):
            cure = f"choose from {', '.join(kinds)}" if kinds else "it causes none, but can hum"
            raise DungeonError(
                f"tiles.{shorten(tile.name)}.sound.{idle[0]} would never play, as this tile "
                f"causes no such event; {cure}"
            )


def build_sounds(settings: Table, tiles: Sequence[Tile]) -> Sounds:
    """Check every file that the merged settings name, and resolve what each tile plays."""
    loaded = {path: load_sound(path) for path in dict.fromkeys(_files(settings))}
    events = {}
    for tile in tiles[1:]:
        files = settings.get("sounds", {}) | settings["tiles"].get(tile.name, {}).get("sound", {})
        kinds = [kind for kind in files if files[kind] and EVENT_CAUSES[kind](tile)]
        if kinds:
            events[tile.name] = {kind: tuple(loaded[it] for it in files[kind]) for kind in kinds}
    tables = [settings["tiles"].get(tile.name, {}) for tile in tiles[1:]]
    tables += settings.get("decor", {}).values()
    hums = {index: loaded[it["hum"]] for index, it in enumerate(tables, 1) if it.get("hum")}
    sounds = Sounds(loaded.get(settings.get("music", Path())), events, hums)
    if sum(sound.seconds for sound in sounds.all()) > 60 * MAX_MINUTES:
        raise DungeonError(f"its sounds are over the limit of {MAX_MINUTES} minutes in all")
    return sounds


def _files(settings: Table) -> Iterator[Path]:
    """Yield every sound file that merged settings name."""
    tables = *settings["tiles"].values(), *settings.get("decor", {}).values()
    yield from filter(None, [settings.get("music"), *(table.get("hum") for table in tables)])
    for by_kind in settings.get("sounds", {}), *(table.get("sound", {}) for table in tables):
        for files in by_kind.values():
            yield from files
