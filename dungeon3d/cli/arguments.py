"""Argparse types and actions, which turn the words of a command line into values."""

import argparse
import glob
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .. import values
from ..errors import DungeonError
from ..options import RANGES, SQUARE_CELLS
from ..read.settings.keys import LEVEL_KEYS


class GatherByTile(argparse.Action):
    """Gathers a repeated TILE=A,B into a dict of lists."""

    def __call__(
        self, _parser: Any, args: argparse.Namespace, given: Any, _flag: Any = None
    ) -> None:
        (tile, listed), gathered = given, getattr(args, self.dest) or {}
        setattr(args, self.dest, gathered | {tile: [*gathered.get(tile, ()), *listed]})


class Levels(argparse.Action):
    """Stores one level's path or a list of them, with wildcards expanded."""

    def __call__(
        self, _parser: Any, args: argparse.Namespace, given: Any, _flag: Any = None
    ) -> None:
        paths = [path for name in (given if self.nargs else [given]) for path in _expand(name)]
        if not self.nargs and len(paths) > 1:
            raise argparse.ArgumentError(self, f"{given!r} matches {len(paths)} files; name one")
        setattr(args, self.dest, paths if self.nargs else paths[0])


def _expand(name: str) -> list[Path]:
    """Expand * and ? in sorted order on Windows, whose shells leave that to the program."""
    if sys.platform != "win32" or not re.search(r"[*?]", name):
        return [Path(name)]
    # Brackets are ordinary characters there. Path.glob would refuse an absolute pattern.
    matches = glob.glob(name.replace("[", "[[]"))  # noqa: PTH207
    return sorted(map(Path, matches or [name]))


class PrintVersion(argparse.Action):
    """Prints the installed version, and exits."""

    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib import metadata  # only now, as it is slow to import

        try:
            print(parser.prog, metadata.version("dungeon3d"))
        except metadata.PackageNotFoundError:
            raise DungeonError("this copy has no version until pip installs it") from None
        parser.exit()


def pair(separator: str, example: str) -> Callable[[str], tuple[int, int]]:
    """Make an argument type for two whole numbers with `separator` between them."""

    def parse(text: str) -> tuple[int, int]:
        digits = r"\s*(\d{1,12})\s*"
        match = re.fullmatch(digits + separator + digits, text.lower().replace("×", "x"))
        if not match:
            raise argparse.ArgumentTypeError(f"expected something like {example}, not {text!r}")
        return int(match[1]), int(match[2])

    return parse


def place(text: str) -> tuple[int, ...]:
    """Parse a column, a row and an optional storey."""
    if not re.fullmatch(r"\s*\d{1,12}\s*(,\s*\d{1,12}\s*){1,2}", text):
        raise argparse.ArgumentTypeError(f"expected something like 3,7 or 3,7,1, not {text!r}")
    return tuple(map(int, text.split(",")))


def number(key: str) -> Callable[[str], object]:
    """Make an argument type for a number within the range of the setting or option `key`."""
    return validated_number(LEVEL_KEYS.get(key) or values.number(*RANGES[key]))


def validated_number(check: values.Check) -> Callable[[str], object]:
    """Make an argument type that parses a number and validates it with `check`."""

    def parse(text: str) -> object:
        try:
            return check("it", float(text))
        except ValueError:
            raise argparse.ArgumentTypeError(f"{text!r} is not a number such as 2.5") from None
        except DungeonError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return parse


def height_range(text: str) -> tuple[float, float]:
    """Parse the heights of black and of white."""
    try:
        low, high = map(float, text.split(","))
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected something like 0,8, not {text!r}") from None
    return low, high


def cell(text: str) -> object:
    """Parse a cell size in pixels, or "auto"."""
    return text if text == "auto" else number("cell")(text)


def square_cells(text: str) -> int:
    """Parse the number of cells along a square's side."""
    least, most = SQUARE_CELLS
    if text.strip() not in map(str, range(least, most + 1)):
        raise argparse.ArgumentTypeError(
            f"expected a whole number from {least} to {most}, not {text!r}; "
            "--cell gives the pixels to a cell, and --auto works out both"
        )
    return int(text)


def offset(text: str) -> object:
    """Parse an x and a y in pixels."""
    try:
        return LEVEL_KEYS["offset"]("it", [float(each) for each in text.split(",")])
    except (ValueError, DungeonError):
        raise argparse.ArgumentTypeError(f"expected something like 4,0, not {text!r}") from None


def tile_assignment(check: values.Check, example: str) -> Callable[[str], tuple[str, object]]:
    """Make an argument type for TILE=A,B, whose colours or symbols `check` parses."""

    def parse(text: str) -> tuple[str, object]:
        tile, equals, listed = text.partition("=")
        if not equals:
            raise argparse.ArgumentTypeError(f"expected something like {example}, not {text!r}")
        try:
            return tile.strip(), check(tile, listed)
        except DungeonError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return parse
