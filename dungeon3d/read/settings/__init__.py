"""Settings: the built-in file, then themes, then the level's own, then the options of this run."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from ... import values
from ...errors import DungeonError, FileError, require_choice
from ...level import Level
from ...level.tiles import Settings
from ...options import THEME_NAMES, THEMES
from ...values import Color
from .art import Sheet, decode_all, is_on_white, load_art
from .document import Table, read_document
from .keys import LEVEL_KEYS, checked
from .layers import overlaid
from .tiles import build_decor, build_tiles, owners_of

BUILT_IN = THEMES / "built_in.toml"
_MOST_THEMES = 16


def load_settings(
    path: Path | None,
    options: Table,
    colors: Mapping[str, Any],
    symbols: Mapping[str, Any] | None = None,
) -> Settings:
    """`options` holds LEVEL_KEYS; `colors` and `symbols` give further ones to tiles, by name."""
    given = values.table("", options, LEVEL_KEYS)
    table, chosen = _built_in(), {key: dict[Any, str]() for key in ("colors", "symbols")}
    files = _files(path, given)
    for file, own in files:
        with _blaming(file):
            table = overlaid(table, own, _built_in()["tiles"])
            # The colours of the built-in themes are shades, like those of the built-in tiles.
            for key in chosen if not file.is_relative_to(THEMES) else ():
                listed = {name: tile.get(key, ()) for name, tile in own.get("tiles", {}).items()}
                chosen[key] |= owners_of(listed)
    with _blaming(files[-1][0] if files else None):
        tiles = build_tiles({name: dict(tile) for name, tile in table["tiles"].items()})
        names = [tile.name for tile in tiles]
        decor = build_decor(table.get("decor", {}), names)
    chosen["colors"] |= _given_owners("colors", colors, values.paints, names)
    chosen["symbols"] |= _given_owners("symbols", symbols or {}, values.symbols, names)
    chosen_colors, chosen_symbols = (
        {sign: names.index(name) for sign, name in owners.items()} for owners in chosen.values()
    )
    table = table | given
    if table.get("sky"):
        table["sky"] = load_art(table["sky"], Sheet())
    return Settings(
        tiles,
        chosen_colors,
        chosen_symbols,
        frozenset(given).union(*(own for _, own in files)),
        theme_files=tuple(file for file, _ in files if file != path),
        decor=decor,
        **{key: table[key] for key in LEVEL_KEYS.keys() - {"theme"} if key in table},
    )


def _files(path: Path | None, given: Table) -> list[tuple[Path, Table]]:
    """Each settings file and its table, after the theme that it names."""
    with _blaming(path):
        files = [(path, _read(path))] if path else []
    chain = [] if "theme" in given else list(files)  # an option wins over the level's own theme
    theme = given["theme"] if "theme" in given else next((t.get("theme") for _, t in files), None)
    while theme:
        theme = theme / "theme.toml" if os.path.isdir(theme) else theme  # noqa: PTH112 - never raises
        if os.path.realpath(theme) in (os.path.realpath(file) for file, _ in chain):
            circle = " names ".join(str(file) for file, _ in [*chain, (theme, {})])
            raise DungeonError(f"the themes go round in a circle: {circle}")
        if len(chain) > _MOST_THEMES:
            raise FileError(theme, f"the themes are over the limit of {_MOST_THEMES} deep")
        with _blaming(theme):
            chain.append(
                (theme, _packaged(theme) if theme.is_relative_to(THEMES) else _read(theme))
            )
        files.insert(0, chain[-1])
        theme = chain[-1][1].get("theme")
    return files


def _given_owners(
    key: str, given: Mapping[str, Any], check: values.Check, names: list[str]
) -> dict[Any, str]:
    if not isinstance(given, Mapping):
        example = "black" if key == "colors" else "X"
        raise values.wrong(key, f'a dict such as {{"wall": "{example}"}}', given)
    for name in given:
        require_choice("tile", name, names)
    return owners_of({name: check(name, given[name]) for name in given})


def decode_art(level: Level) -> None:
    """Decode what the level shows, so that a damaged texture is found now and not in a frame."""
    used = {"wall", "floor", *level.tile_counts}  # those two stand in for other tiles
    arts = [art for tile in level.tiles if tile.name in used for art in tile.arts]
    arts += [art for decor in level.settings.decor for art in decor.tile.arts]
    arts += [level.settings.sky] if level.settings.sky else []
    with _blaming(level.source.settings_path):
        decode_all(list(dict.fromkeys(arts)))


def art_notes(level: Level) -> list[str]:
    shown = (look for look in level.settings.tiles_and_decor if look.is_cut_out)
    return [
        f'{look.name} shows in a white box; to cut it out, give it transparent = "white"'
        for look in shown
        if look.art and look.art.is_decoded and is_on_white(look.art)
    ]


def theme_colors() -> dict[Color, str]:
    """The colours that only a theme gives a meaning to, and the tile that each then is."""
    tiles = _packaged(LEVEL_KEYS["theme"]("theme", THEME_NAMES[0]))["tiles"]
    return {color: name for name, tile in tiles.items() for color in tile.get("colors", ())}


def _built_in() -> Table:
    return _packaged(BUILT_IN)


@cache
def _packaged(path: Path) -> Table:
    return _read(path)


def _read(path: Path) -> Table:
    return checked(read_document(path), path.parent)


@contextmanager
def _blaming(path: Path | None) -> Iterator[None]:
    try:
        yield
    except FileError as error:
        if error.path == path or not path:
            raise
        raise FileError(error.path, f"{error.cause} (a texture named in {path})") from None
    except DungeonError as error:
        raise FileError(path or BUILT_IN, str(error)) from None
