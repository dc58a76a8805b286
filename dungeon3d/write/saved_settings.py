"""The settings file with which an exported painting opens as the place that it was made from."""

import math
import os
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import Any, TypeAlias, cast

import numpy as np

from ..errors import FileError
from ..grid import Array
from ..level import Level
from ..level.colors import hex_color
from ..level.top_view import paint_colors
from ..options import SIGNPOST, THEMES
from .toml import toml_text

Table: TypeAlias = dict[str, Any]

# How to find cells in a picture. An exported painting has one to a pixel, and so needs these.
_PLAIN_READING: Table = {"auto": False, "cell": 1, "offset": (0, 0), "floor_at": (), "rock_at": ()}
_ART_KEYS = "texture", "ceiling_texture", "side_texture", "used_texture", "model"
_MAX_BYTES = 1 << 20  # of a settings file
# Steps in RGB, shortest first. They are large enough to see, and small enough to keep a hue.
_NUDGES = np.array(
    sorted(product(range(-96, 97, 12), repeat=3), key=lambda step: math.hypot(*step))
)


def place_options(level: Level) -> Table:
    """Return the guessed and given keywords of `load` that shape the place, and not its reading."""
    given = {key: value for key, value in level.source.options.items() if value is not None}
    of_reading = *_PLAIN_READING, "colors", "symbols", "config", "floor_picture", "heights"
    of_reading += "tiles", "story"
    options = {**level.source.guessed, **given, "square_cells": level.square_cells}
    return {key: value for key, value in options.items() if key not in of_reading}


def reader_tiles(level: Level) -> dict[str, Table]:
    """Return the [tiles.NAME] tables that the level's reader added to its settings."""
    return cast(Table, level.source.guessed.get("tiles", {}))


def own_settings_path(level: Level) -> Path | None:
    """Return the settings file that the level was read with, if any."""
    path = level.source.settings_path
    return path if path and path != level.path and os.path.lexists(path) else None


def read_settings(path: Path) -> Table:
    """Parse a settings file without validating it, or raise `FileError`."""
    try:
        if not path.is_file() or path.stat().st_size > _MAX_BYTES:
            raise ValueError
        return tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise FileError(path, error) from None
    except (ValueError, RecursionError):
        raise FileError(path, "it is no longer a settings file that can be read") from None


def settings_file(level: Level, folder: Path, pictures: Mapping[str, Path]) -> bytes:
    """Return the level's own settings and options as one file that is to lie in `folder`.

    `pictures` gives the files for the keys `floor_picture` and `heights`, if the level has them,
    and under a tile's name the file for a texture that its reader made.
    """
    own: Table = {}
    if source := own_settings_path(level):
        own = read_settings(source)
        own.pop("storeys", None)
        _move_paths(own, source.parent, folder)
    from_reader = {
        name: each
        | ({"texture": relative_name(pictures[name], folder)} if name in pictures else {})
        for name, each in reader_tiles(level).items()
    }
    options = place_options(level)
    options |= {key: path for key, path in pictures.items() if key not in from_reader}
    _move_paths(options, Path(), folder)
    resets = _PLAIN_READING | {"floor_picture": "none"}
    table = {key: value for key, value in own.items() if key not in resets}
    if any(not file.is_relative_to(THEMES) for file in level.settings.theme_files):
        table |= {key: value for key, value in resets.items() if key in level.settings.given}
    table["story"] = cast(Table, level.source.guessed.get("story", {})) | table.get("story", {})
    tiles = table.setdefault("tiles", {})
    tiles |= {name: each | tiles.get(name, {}) for name, each in from_reader.items()}
    for tile in level.tiles:
        if not tile.says and tiles.get(tile.name, {}).get("says"):  # the tile is hidden
            tiles[tile.name] = {
                key: each for key, each in tiles[tile.name].items() if key != "says"
            }
    _settle_paints(level, tiles)
    return toml_text(
        {key: value for key, value in (table | options).items() if value != {}}
    ).encode()


def distinct_paints(level: Level) -> Array:
    """Return (tiles, RGBA): the paint of each tile, moved to a free colour if another has it too.

    That is so of a white floor, as white is nothing, and of tiles that have only a symbol.
    """
    colors, taken = paint_colors(level.settings), set[str]()
    listed = {hex_color(color) for tile in level.tiles for color in tile.colors}
    for color in colors[:, :3]:
        if hex_color(color) in taken:
            nearby = (color + _NUDGES).clip(0, 255)
            color[:] = next(each for each in nearby if hex_color(each) not in taken | listed)
        taken.add(hex_color(color))
    return colors


def _move_paths(table: Table, origin: Path, folder: Path) -> None:
    """Rewrite the file names in settings from `origin`, so that they hold in `folder`."""
    slots: list[tuple[Any, str | int]] = [
        (table, key)
        for key in ("sky", "theme", "heights", "floor_picture")
        if key in table and not _is_built_in(key, table[key])
    ]
    if "cover" in table.get("story", {}):
        slots.append((table["story"], "cover"))
    for each in *table.get("tiles", {}).values(), *(table.get("decor") or {}).values():
        for key in _ART_KEYS:
            if each and key in each and each[key] != SIGNPOST:
                slots.append((each[key], "file") if isinstance(each[key], dict) else (each, key))
    if "storeys" in table:
        table["storeys"] = [relative_name(origin / name, folder) for name in table["storeys"]]
    slots += _sound_slots(table)
    for holder, slot in slots:
        name = holder[slot]
        path = origin / (name.replace("\\", "/") if isinstance(name, str) else name)
        holder[slot] = relative_name(path, folder)


def _sound_slots(table: Table) -> Iterator[tuple[Any, str | int]]:
    """Yield the table or list, and the key in it, of each sound file that settings name."""

    def names_under(holder: Any, key: str | int) -> Iterator[tuple[Any, str | int]]:
        if isinstance(value := holder[key], str):
            yield holder, key
        elif value:
            for inner in value if isinstance(value, dict) else range(len(value)):
                yield from names_under(value, inner)

    for each in table, *table.get("tiles", {}).values(), *(table.get("decor") or {}).values():
        for key in {"music", "sounds", "sound", "hum"}.intersection(each or ()):
            yield from names_under(each, key)


def _is_built_in(key: str, value: object) -> bool:
    """Return whether a value names a built-in theme or sky, and so is no file."""
    return key in ("sky", "theme") and isinstance(value, str) and not {*"./\\"} & {*value}


def relative_name(path: Path, folder: Path) -> str:
    """Return the name by which settings in `folder` refer to a file."""
    # A theme's own name may be a link: its textures are looked for beside that.
    name = Path(os.path.realpath(path.parent), path.name).as_posix()
    with suppress(ValueError):  # on another drive
        name = Path(os.path.relpath(name, os.path.realpath(folder))).as_posix()
    if not name.isprintable() or "\\" in name:
        raise FileError(path, "a settings file cannot name this path; rename it")
    return name if "." in name or "/" in name else f"./{name}"


def _settle_paints(level: Level, tables: dict[str, Table]) -> None:
    """Take from each tile in `tables` the further colours and symbols that it has in the source.

    They might be those in which another tile is exported.
    """
    usual = paint_colors(level.settings)
    for tile, color, own in zip(level.tiles, distinct_paints(level), usual, strict=True):
        table = tables.get(tile.name, {})
        table.pop("symbols", None)
        if "colors" in table or ((color != own).any() and tile.kind != "hole"):
            tables[tile.name] = table | {"colors": hex_color(color)}
