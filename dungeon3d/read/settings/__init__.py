"""Load settings in layers: built-in, then themes, the level's own file, and this run's options."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from ... import values
from ...errors import DungeonError, FileError, require_choice
from ...level import Level
from ...level.settings import Settings, Story
from ...options import THEME_NAMES, THEMES
from ...values import Color
from . import checks
from .art import SheetLayout, decode_all, is_on_white, load_art
from .document import Table, read_document
from .keys import LEVEL_KEYS, parse_settings
from .layers import decor_in_use, is_unused, merge_settings, with_defaults
from .sounds import build_sounds, require_causes
from .tiles import (
    build_decor,
    build_light,
    build_tiles,
    declare_hole,
    invert_assignments,
    put_to_use,
    with_hole,
)

BUILT_IN = THEMES / "built_in.toml"
_DEFAULTS = THEMES / "defaults.toml"
LAYERED_KEYS = "tiles", "story"  # tables that a reader's suggestions lie under, key by key
_MAX_THEME_DEPTH = 16  # themes that inherit from one another


def load_settings(
    path: Path | None,
    options: Table,
    colors: Mapping[str, Any],
    symbols: Mapping[str, Any] | None = None,
    reader_layer: Table | None = None,
) -> Settings:
    """Merge the built-in settings, themes, the file at `path` and `options`; later ones win.

    `options` has keys of LEVEL_KEYS. `colors` and `symbols` map tile names to extra colours and
    text symbols. `reader_layer` has the LAYERED_KEYS that a level's reader adds, which come after
    the themes.
    """
    given = values.table("", options, LEVEL_KEYS)
    table, chosen = _built_in(), {key: dict[Any, str]() for key in ("colors", "symbols")}
    files = _settings_chain(path, given)
    layers = list(files)
    if reader_layer:
        layers.insert(len(files) - bool(path), (BUILT_IN, parse_settings(reader_layer, THEMES)))
    for file, own in layers:
        with _errors_attributed_to(file):
            table = merge_settings(table, own, _built_in()["tiles"])
            # A built-in theme's colours count as built-in shades, not as the user's choices.
            for key in chosen if not file.is_relative_to(THEMES) else ():
                listed = {name: tile.get(key, ()) for name, tile in own.get("tiles", {}).items()}
                chosen[key] |= invert_assignments(listed)
    table = table | {"decor": decor_in_use(table.get("decor", {}))}
    tables = {name: dict(tile) for name, tile in table["tiles"].items()}
    has_storeys = bool((table | given).get("storeys"))
    if has_storeys and any(isinstance(own, Mapping) and "hole" in own for own in (colors, symbols)):
        declare_hole(tables)
    chosen["colors"] |= _parse_tile_assignments("colors", colors, values.paints, [*tables])
    chosen["symbols"] |= _parse_tile_assignments(
        "symbols", symbols or {}, values.symbols, [*tables]
    )
    put_to_use(tables, chosen["colors"] | chosen["symbols"])
    ready = tuple(name for name in tables if is_unused(tables[name]))
    with _errors_attributed_to(files[-1][0] if files else None):
        tiles = build_tiles(tables)
        tiles = with_hole(tiles) if has_storeys else tiles
        names = [tile.name for tile in tiles]
        decor = build_decor(table["decor"], names)
        story = table.get("story", {})
        cover = load_art(story["cover"], SheetLayout()) if "cover" in story else None
    with _errors_attributed_to(files[-1][0] if files else None, "sound"):
        require_causes(files[-1][1] if path else {}, tiles)
        sounds = build_sounds(table, tiles)
    chosen_colors, chosen_symbols = (
        {marker: names.index(name) for marker, name in owners.items()} for owners in chosen.values()
    )
    table, given_keys = table | given, frozenset(given).union(*(own for _, own in files))
    if table.get("square_cells", 1) > 1 and "walls" not in given_keys:
        table["walls"] = "smooth"  # steps of one small cell are aliasing, and never meant
    if table.get("floor_at") or table.get("rock_at"):
        table["auto"] = True
    if table.get("sky"):
        table["sky"] = load_art(table["sky"], SheetLayout())
    table["lantern"] = build_light(table.get("lantern"))
    return Settings(
        tiles,
        chosen_colors,
        chosen_symbols,
        given_keys,
        theme_files=tuple(file for file, _ in files if file != path),
        decor=decor,
        ready=ready,
        sounds=sounds,
        story=Story(**story | {"cover": cover}),
        **{key: table[key] for key in LEVEL_KEYS.keys() - {"theme"} if key in table},
    )


def listed_storeys(path: Path) -> tuple[Path, ...]:
    """Return the files that a settings file names as `storeys`, without loading the rest."""
    return checks.storeys("storeys", read_document(path).get("storeys", ()), path.parent)


def _settings_chain(path: Path | None, given: Table) -> list[tuple[Path, Table]]:
    """Read the level's settings file and the themes it inherits from, base theme first."""
    with _errors_attributed_to(path):
        files = [(path, _read_validated(path))] if path else []
    chain = [] if "theme" in given else list(files)  # an option wins over the level's own theme
    theme = given["theme"] if "theme" in given else next((t.get("theme") for _, t in files), None)
    while theme:
        theme = theme / "theme.toml" if os.path.isdir(theme) else theme  # noqa: PTH112 - never raises
        if os.path.realpath(theme) in (os.path.realpath(file) for file, _ in chain):
            circle = " names ".join(str(file) for file, _ in [*chain, (theme, {})])
            raise DungeonError(f"the themes go round in a circle: {circle}")
        if len(chain) > _MAX_THEME_DEPTH:
            raise FileError(theme, f"the themes are over the limit of {_MAX_THEME_DEPTH} deep")
        read = _read_packaged if theme.is_relative_to(THEMES) else _read_validated
        with _errors_attributed_to(theme):
            chain.append((theme, read(theme)))
        files.insert(0, chain[-1])
        theme = chain[-1][1].get("theme")
    return files


def _parse_tile_assignments(
    key: str, given: Mapping[str, Any], check: values.Check, names: list[str]
) -> dict[Any, str]:
    """Validate the `colors` or `symbols` option, and invert it to {colour or symbol: tile name}."""
    if not isinstance(given, Mapping):
        example = "black" if key == "colors" else "X"
        raise values.wrong_value(key, f'a dict such as {{"wall": "{example}"}}', given)
    for name in given:
        require_choice("tile", name, ["nothing", *names])
    return invert_assignments({name: check(name, given[name]) for name in given})


def decode_art(level: Level) -> None:
    """Decode the art that the level uses, so that a damaged texture fails at load, not mid-game."""
    used = {"wall", "floor", *level.tile_counts}  # those two stand in for other tiles
    arts = [art for tile in level.tiles if tile.name in used for art in tile.arts]
    arts += [art for decor in level.settings.decor for art in decor.tile.arts]
    arts += filter(None, (level.settings.sky, level.settings.story.cover))
    with _errors_attributed_to(level.source.settings_path):
        decode_all(list(dict.fromkeys(arts)))


def art_notes(level: Level) -> list[str]:
    """Warn of sprites that still have an opaque white background."""
    tiles = level.settings.tiles_and_decor
    shown = (tile for tile in tiles if tile.kind != "door" and tile.is_cut_out)
    return [
        f'{tile.name} shows in a white box; to cut it out, give it transparent = "white"'
        for tile in shown
        if tile.art and tile.art.is_decoded and is_on_white(tile.art)
    ]


def theme_colors() -> dict[Color, str]:
    """Map each colour that has a meaning only under a theme to its tile's name."""
    tiles = _read_packaged(LEVEL_KEYS["theme"]("theme", THEME_NAMES[0]))["tiles"]
    return {color: name for name, tile in tiles.items() for color in tile.get("colors", ())}


def _built_in() -> Table:
    return _read_packaged(BUILT_IN)


@cache
def _read_packaged(path: Path) -> Table:
    """Read and cache a settings file that ships with the package."""
    table = _read_validated(path)
    if path.parent.name not in THEME_NAMES:
        return table
    defaults = read_document(_DEFAULTS)[path.parent.name]
    return with_defaults(table, parse_settings(defaults, path.parent))


def _read_validated(path: Path) -> Table:
    return parse_settings(read_document(path), path.parent)


@contextmanager
def _errors_attributed_to(path: Path | None, what: str = "texture") -> Iterator[None]:
    """Name the settings file `path` in any error raised inside the block."""
    try:
        yield
    except FileError as error:
        if error.path == path or not path:
            raise
        what = "model" if str(error.path).lower().endswith(".vox") else what
        raise FileError(error.path, f"{error.cause} (a {what} named in {path})") from None
    except DungeonError as error:
        raise FileError(path or BUILT_IN, str(error)) from None
