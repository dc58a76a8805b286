"""Validators for the values that occur only in settings, in the style of `dungeon3d.values`.

Each takes the key's name and its raw value, and returns the parsed value or raises DungeonError.
"""

import os
import re
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ... import values
from ...errors import DungeonError, near_miss, require_choice, short_repr
from ...level.art import Art, Frames
from ...level.settings import MAX_STOREYS, Hall
from ...level.tiles import ARRANGEMENTS, KINDS
from ...options import SIGNPOST, THEME_NAMES, THEMES
from .art import MAX_PICTURES, MOSAIC, ColorKey
from .document import Table

MAX_HALLS = 4
_MAX_PURPOSES = 8  # of one prop
_MAX_HINTS = 64  # each may take a flood fill of the picture
_MAX_PIXELS = 8192  # of a cell size or an offset
SKIES = ("day", "dusk", "night")
height = values.number(-100, 100)


def cell(key: str, value: Any) -> float | str:
    """Parse a cell size in pixels, or "auto"."""
    if isinstance(value, str) and value == "auto":
        return value
    try:
        return values.number(1, _MAX_PIXELS)(key, value)
    except DungeonError:
        raise values.wrong_value(
            key, f'a number from 1 to {_MAX_PIXELS}, or "auto"', value
        ) from None


def offset(key: str, value: Any) -> tuple[float, ...]:
    """Parse an (x, y) offset in pixels."""
    if not isinstance(value, tuple | list) or len(value) != 2:
        raise values.wrong_value(key, "two numbers of pixels, such as [4, 0]", value)
    return tuple(values.number(-_MAX_PIXELS, _MAX_PIXELS)(key, each) for each in value)


def pixels(key: str, value: Any) -> tuple[tuple[int, ...], ...]:
    """Parse a list of (x, y) pixels."""
    if not isinstance(value, tuple | list) or not all(
        isinstance(pair, tuple | list) and len(pair) == 2 for pair in value
    ):
        raise values.wrong_value(key, "a list of pixels, such as [[120, 80]]", value)
    if len(value) > _MAX_HINTS:
        raise DungeonError(f"{key}: {len(value):,} pixels are over the limit of {_MAX_HINTS}")
    return tuple(tuple(values.integer(0, 10**12)(key, each) for each in pair) for pair in value)


def height_range(key: str, value: Any) -> tuple[float, float]:
    """Parse the heights, in world units, of a heightmap's black and white."""
    if not isinstance(value, tuple | list) or len(value) != 2:
        raise values.wrong_value(key, "the heights of black and of white, such as [0, 8]", value)
    return height(key, value[0]), height(key, value[1])


def sky(key: str, value: Any) -> Path | None:
    """Parse a built-in sky's name or a file to a path; "background" gives None."""
    if isinstance(value, str) and "." not in value and "/" not in value:
        require_choice(key, value, (*SKIES, "background"))
        return THEMES / "skies" / f"{value}.jpg" if value in SKIES else None
    return values.path(key, value)


def theme(key: str, value: Any) -> Path | None:
    """Parse a built-in theme's name or a file to a path; "none" gives None."""
    if isinstance(value, str) and not re.search(r"[./\\]", value):
        if value not in (*THEME_NAMES, "none"):
            raise DungeonError(
                f"unknown theme {short_repr(value)}; choose from {', '.join(THEME_NAMES)}, "
                "or name a settings file, such as mine/theme.toml"
            )
        return THEMES / value / "theme.toml" if value in THEME_NAMES else None
    return values.path(key, value)


def floor_picture(key: str, value: Any) -> Path | str | None:
    """Parse a picture's file to a path; "own" is kept as it is, and "none" gives None."""
    if isinstance(value, str) and value in ("own", "none"):
        return value if value == "own" else None
    if not isinstance(value, str | os.PathLike) or not os.fspath(value):
        raise values.wrong_value(key, 'a picture\'s file, "own" or "none"', value)
    return values.path(key, value)


def tile_name(key: str, value: Any) -> str:
    """Parse the name of a tile, which is looked up later."""
    if not isinstance(value, str):
        raise values.wrong_value(key, 'the name of a tile, such as "floor"', value)
    return value


def halls(key: str, value: Any) -> tuple[Hall, ...]:
    """Parse a list of { width, rise } tables, and sort it by width."""
    expected = f"a list of at most {MAX_HALLS} tables such as {{ width = 4, rise = 1.5 }}"
    if not isinstance(value, list) or len(value) > MAX_HALLS:
        raise values.wrong_value(key, expected, value)
    checks: dict[str, values.Check] = {
        "width": values.integer(2, 16),
        "rise": values.number(0, 100),
    }
    tables = [values.table(key, each, checks) for each in value]
    if any(table.keys() != checks.keys() for table in tables):
        raise values.wrong_value(key, expected, value)
    return tuple(sorted(Hall(**table) for table in tables))


def optional_color(key: str, value: Any) -> values.Color | None:
    """Parse a colour; false gives None."""
    return None if value is False else values.color(key, value)


class Texture(NamedTuple):
    """A texture's file, and the number of variants that lie side by side in it."""

    source: Path | Art  # a reader's tiles may bring art that has no file
    variants: int = 1


def names(key: str, value: Any) -> tuple[str, ...]:
    """Parse one tile name or a list of them."""
    listed = value if isinstance(value, list) else [value]
    if not all(isinstance(name, str) for name in listed):
        raise values.wrong_value(key, 'names of tiles, such as ["floor", "grass"]', value)
    return tuple(listed)


def rooms(key: str, value: Any) -> tuple[tuple[str, str], ...]:
    """Parse a table from the purposes of rooms to where a prop stands in each."""
    if not isinstance(value, dict) or len(value) > _MAX_PURPOSES:
        example = f'a table of up to {_MAX_PURPOSES} rooms, such as {{ chapel = "end" }}'
        raise values.wrong_value(key, example, value)
    check = values.choice(ARRANGEMENTS)
    return tuple((name, check(f"{key}.{short_repr(name)}", each)) for name, each in value.items())


def texture(folder: Path, key: str, value: Any) -> Texture:
    """Parse a file name or a { file, variants } table, relative to `folder`."""
    if isinstance(value, Art):
        return Texture(value)
    if value == SIGNPOST and not os.path.lexists(folder / SIGNPOST):
        return Texture(THEMES / "art" / f"{SIGNPOST}.png")
    if not isinstance(value, dict):
        return Texture(path(folder, key, value))
    checks: dict[str, values.Check] = {
        "file": partial(path, folder),
        "variants": values.integer(1, MOSAIC**2),
    }
    table = values.table(key, value, checks)
    if "file" not in table:
        raise values.wrong_value(key, 'a table such as { file = "wall.png", variants = 4 }', value)
    return Texture(table["file"], table.get("variants", 1))


def path(folder: Path, key: str, value: Any) -> Path:
    """Parse a file name relative to `folder`."""
    if not isinstance(value, str) or not value or not value.isprintable():
        raise values.wrong_value(key, "a file name in quotes, with / between folders", value)
    return folder / value.replace("\\", "/")


def storeys(key: str, value: Any, folder: Path | None = None) -> tuple[Path, ...]:
    """Parse the files of the upper storeys; those of a settings file are relative to `folder`."""
    listed = [value] if isinstance(value, str | os.PathLike) else value
    if not isinstance(listed, list | tuple):
        raise values.wrong_value(key, 'files, such as ["first.png", "attic.png"]', value)
    if len(listed) >= MAX_STOREYS:
        raise DungeonError(
            f"{len(listed)} storeys above the level's own are over the limit of {MAX_STOREYS - 1}"
        )
    return tuple(path(folder, key, each) if folder else values.path(key, each) for each in listed)


def kind(key: str, value: Any) -> str:
    """Parse a tile's kind, which is one of KINDS."""
    if value not in KINDS:
        question = near_miss(value, KINDS)
        listed = f"{question} The" if question else "the"
        raise DungeonError(
            f"{key} cannot be {short_repr(value)}; {listed} kinds are {', '.join(KINDS)}"
        )
    return str(value)


def symbol(key: str, value: Any) -> str:
    """Parse the character that stands for a tile in text maps; false gives "", for a ready tile."""
    if value is False:
        return ""
    if not isinstance(value, str) or len(value) != 1 or not value.isprintable() or value in " -":
        raise values.wrong_value(key, "one character in quotes, other than a space or -", value)
    return value


def ceiling(key: str, value: Any) -> bool | str:
    """Parse a tile's ceiling rule: true, false, "around" or "between"."""
    if not isinstance(value, bool) and value not in ("around", "between"):
        raise values.wrong_value(key, 'true, false, "around" or "between"', value)
    return value if isinstance(value, bool) else str(value)


def transparent(key: str, value: Any) -> ColorKey:
    """Parse a colour key: a colour, a palette index, "alpha" or "none"."""
    if value in ("alpha", "none"):
        return "alpha" if value == "alpha" else "none"
    return (
        values.integer(0, 255)(key, value) if isinstance(value, int) else values.color(key, value)
    )


def chases(key: str, value: Any) -> float:
    """Parse a chase speed in squares a second; false gives 0."""
    if value is True:
        raise values.wrong_value(key, "a speed in squares a second, such as 1.5", value)
    return 0 if value is False else values.number(0, 20)(key, value)


def frames(key: str, value: Any) -> Frames:
    """Parse a number of frames, or a { walk, strike, fall } table of them."""
    if not isinstance(value, dict):
        return Frames(values.integer(1, MAX_PICTURES)(key, value))
    checks = {name: values.integer(int(name == "walk"), MAX_PICTURES) for name in Frames._fields}
    return Frames(**values.table(key, value, checks))


def light(key: str, value: Any) -> Table | bool:
    """Parse a { color, radius } table; true gives an empty table, which means the defaults."""
    if isinstance(value, bool):
        return value and {}
    return values.table(key, value, {"color": values.color, "radius": values.number(0, 64)})
