"""Validators for the values of settings and arguments.

Each takes the key to name in an error and the value. It returns the value in its normal form, or
raises `DungeonError`.
"""

import math
import os
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from numbers import Integral, Real
from pathlib import Path
from typing import Any, TypeAlias, cast

from PIL import ImageColor

from .errors import DungeonError, UnknownKeyError, near_miss, require_choice, short_repr, suggest

Color: TypeAlias = tuple[int, int, int]
Paint: TypeAlias = Color | str  # a colour, or one of PAINT_WORDS
PAINT_WORDS = ("transparent", "other")
Check: TypeAlias = Callable[[str, Any], Any]


def wrong_value(key: str, expected: str, value: object) -> DungeonError:
    """Return, for the caller to raise, the error "KEY must be EXPECTED, not VALUE"."""
    return DungeonError(f"{key} must be {expected}, not {short_repr(value)}")


def number(low: float, high: float) -> Callable[[str, Any], float]:
    """Make a validator for a real number from `low` to `high` inclusive."""

    def check(key: str, value: Any) -> float:
        if (
            isinstance(value, bool)
            or not isinstance(value, Real)
            or not low <= cast(float, value) <= high
        ):
            raise wrong_value(key, f"a number from {low:g} to {high:g}", value)
        return float(value)

    return check


def finite(key: str, value: Any) -> float:
    """Validate a finite number of any type that converts to float, such as numpy's."""
    with suppress(TypeError, ValueError, OverflowError):
        if math.isfinite(value):
            return float(value)
    raise wrong_value(key, "a finite number", value)


def truth(key: str, value: Any) -> bool:
    """Convert a script's value to bool, refusing strings because "no" would be true."""
    if not isinstance(value, str):
        with suppress(TypeError, ValueError):
            return bool(value)
    raise wrong_value(key, "True or False", value)


def integer(low: int, high: int) -> Callable[[str, Any], int]:
    """Make a validator for an integer from `low` to `high` inclusive; 3.0 counts as 3."""

    def check(key: str, value: Any) -> int:
        is_whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
        if isinstance(value, bool) or not is_whole or not low <= value <= high:
            raise wrong_value(key, f"a whole number from {low} to {high}", value)
        return int(value)

    return check


def choice(known: Sequence[str]) -> Callable[[str, Any], str]:
    """Make a validator for one of the `known` strings."""

    def check(key: str, value: Any) -> str:
        require_choice(key, value, known)
        return str(value)

    return check


def boolean(key: str, value: Any) -> bool:
    """Validate a setting that must be exactly true or false."""
    if not isinstance(value, bool):
        raise wrong_value(key, "true or false", value)
    return value


def path(key: str, value: Any) -> Path:
    """Validate a file path that this system can encode. The file need not exist."""
    with suppress(TypeError, UnicodeError):
        if b"\0" not in os.fsencode(name := Path(value)):
            return name
    raise wrong_value(key, "the path of a file", value)


def color(key: str, value: Any) -> Color:
    """Parse a CSS colour, hex with or without #, or three channels from 0 to 255, as RGB."""
    if isinstance(value, tuple | list) and len(value) == 3:
        red, green, blue = (integer(0, 255)(key, channel) for channel in value)
        return red, green, blue
    if not isinstance(value, str):
        raise wrong_value(key, 'a colour such as "#FFD9A0" or "gold"', value)
    text = re.sub(r"^(?=([0-9a-f]{3}){1,2}$)", "#", value.strip().lower())
    try:
        red, green, blue, *_ = ImageColor.getrgb(text)
    except (ValueError, OverflowError):
        advice = near_miss(text, ImageColor.colormap) or "use a CSS name, or hex such as #FFD9A0"
        raise DungeonError(f"{key}: {short_repr(value)} is not a colour; {advice}") from None
    return color(key, (red, green, blue))


def paint(key: str, value: Any) -> Paint:
    """Parse a colour, or one of the words `transparent` and `other`."""
    word = value.strip().lower() if isinstance(value, str) else ""
    return word if word in PAINT_WORDS else color(key, value)


def paints(key: str, value: Any) -> tuple[Paint, ...]:
    """Parse one paint, a list of paints or a comma-separated string of them."""
    if isinstance(value, str):
        value = re.split(r",(?![^(]{0,40}\))", value)
    elif not isinstance(value, tuple | list) or (value and isinstance(value[0], Integral)):
        value = [value]
    return tuple(paint(key, item) for item in value)


def symbol(key: str, value: Any) -> str:
    """Parse a text map's symbol: a character, a whole number, `space` or `other`."""
    if isinstance(value, Integral) and not isinstance(value, bool):
        return str(integer(-(2**63), 2**63)(key, value))
    text = (value.strip() or value) if isinstance(value, str) else ""
    if re.fullmatch(r"-?[0-9]{1,18}", text):
        return str(int(text))
    if text.lower() in ("space", "other"):
        return " " if text.lower() == "space" else "other"
    if len(text) != 1 or not text.isprintable():
        raise wrong_value(key, "a character, a number, space or other", value)
    return text


def symbols(key: str, value: Any) -> tuple[str, ...]:
    """Parse one symbol, a list of symbols or a comma-separated string; `#,,` is # and a comma."""
    if isinstance(value, str) and value:
        value = re.findall(r"(,|[^,]+),?", value)
    return tuple(
        symbol(key, item) for item in (value if isinstance(value, tuple | list) else [value])
    )


def names(key: str, value: Any) -> tuple[str, ...]:
    """Parse a collection of names, or a comma-separated string of them."""
    listed = [each.strip() for each in value.split(",")] if isinstance(value, str) else value
    if not isinstance(listed, Collection) or not all(isinstance(each, str) for each in listed):
        raise wrong_value(key, 'names such as ["treasure", "lamp"]', value)
    return tuple(listed)


def table(key: str, value: Any, checks: Mapping[str, Check]) -> dict[str, Any]:
    """Validate each entry of a table by `checks`. `key` is its dotted name, or empty at the top."""
    if not isinstance(value, Mapping):
        raise wrong_value(key, f"a table with keys such as {next(iter(checks))}", value)
    prefix = f"{key}." if key else ""
    for name in value:
        if name not in checks:
            message = f"unknown key {short_repr(prefix + name)}; {suggest(name, checks)}"
            raise UnknownKeyError(message, key, name)
    return {name: checks[name](prefix + name, item) for name, item in value.items()}
