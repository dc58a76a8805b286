"""The command line's arguments and help."""

import argparse
import glob
import re
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from .. import values
from ..errors import DungeonError
from ..mesh.surface import MODES
from ..options import (
    CAMERAS,
    ENGINES,
    LIGHTS,
    RANGES,
    SHADINGS,
    SQUARE_CELLS,
    SQUARE_PIXELS,
    STYLES,
    THEME_NAMES,
    WALLS,
)
from ..read.settings.keys import LEVEL_KEYS

_THEME_HELP = f"{', '.join(THEME_NAMES)}, none or a settings file"
_USAGES = {  # argparse's own would list a screenful of options
    name: f"%(prog)s {levels} [options]"
    for levels, names in (("LEVEL [LEVEL ...]", "view export check"), ("LEVEL", "render info"))
    for name in names.split()
}


class _Parser(argparse.ArgumentParser):
    """An argument parser that takes no abbreviations, and reports wrong usage in one line."""

    def __init__(self, **options: Any) -> None:
        # An abbreviation that works today would break when a later flag shares its start.
        super().__init__(allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        """Print the message in one line and exit with status 2."""
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


class _GatherByTile(argparse.Action):
    """Gathers a repeated TILE=A,B into a dict of lists."""

    def __call__(
        self, _parser: Any, args: argparse.Namespace, pair: Any, _flag: Any = None
    ) -> None:
        (tile, listed), gathered = pair, getattr(args, self.dest) or {}
        setattr(args, self.dest, gathered | {tile: [*gathered.get(tile, ()), *listed]})


class _Levels(argparse.Action):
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


def build_parser() -> argparse.ArgumentParser:
    """Build the parser of all commands. The chosen one's name is in `command`."""
    parser = _Parser(
        prog="dungeon3d",
        description="Paint a level in any paint program, walk through it, export it.",
        epilog="To begin: dungeon3d new level.bmp, then dungeon3d view level.bmp",
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, *groups: Callable[[Any], None]) -> Callable[..., object]:
        """Add a command with these groups of options, and return its `add_argument`."""
        sub = commands.add_parser(name, help=summary, description=summary, usage=_USAGES.get(name))
        for add_group in groups:
            add_group(sub)
        return sub.add_argument

    add = command(
        "view", "walk through a level", _add_reading_options, _add_mesh_option, _add_view_options
    )
    add("levels", nargs="+", action=_Levels, metavar="LEVEL", help="an exit leads to the next one")
    add("--play", action="store_true", help="for players: no flying, and a map of what was seen")
    add("--mute", action="store_true", help="start silent; N switches the sound")

    add = command(
        "render",
        "draw a picture, with no window",
        _add_level_argument,
        _add_mesh_option,
        _add_view_options,
    )
    add("-o", "--output", type=Path, metavar="FILE", help="default: LEVEL-CAMERA.png")
    add("--size", type=_pair("x", "1280x720"), default=(1280, 720), help="default: 1280x720")
    add("--camera", choices=CAMERAS, default="eye", help="default: eye")
    add("--time", type=_number("time"), default=0.0, metavar="SECONDS", help="of the animations")

    add = command(
        "export",
        "write a web page, a mesh, a print or a map",
        _add_export_options,
        _add_reading_options,
        _add_mesh_option,
    )
    add("levels", nargs="+", action=_Levels, metavar="LEVEL", help="a web page may hold several")
    add(
        "-o",
        "--output",
        type=Path,
        metavar="OUT",
        help=".obj (default), .html, .glb, .stl, .3mf, .dd2vtt, .txt, .png, .bmp",
    )

    add = command(
        "info", "count a level's tiles and triangles", _add_level_argument, _add_mesh_option
    )
    add("--json", action="store_true", help="print JSON")

    add = command("check", "find the mistakes in levels", _add_reading_options)
    add(
        "levels",
        nargs="+",
        action=_Levels,
        metavar="LEVEL",
        help="pictures, text maps, battlemaps or plans",
    )
    add("--json", action="store_true", help="print JSON")
    add("--picture", type=Path, metavar="FILE", help="draw the level with the findings marked")

    add = command("new", "generate a level to start from")
    add("output", type=Path, metavar="OUT", help="such as level.bmp, level.png or level.txt")
    add("--size", type=_pair("x", "48x32"), default=(48, 32), help="in cells; default: 48x32")
    add("--style", choices=STYLES, default="rooms", help="default: rooms")
    add("--theme", metavar="NAME", help=f"{_THEME_HELP}; also writes OUT.toml")
    add("--seed", type=int, metavar="N", help="the same seed gives the same level")
    add("--force", action="store_true", help="replace the file; your own work is kept as a .bak")

    add = command("palette", "show the colours to paint with")
    add("--theme", metavar="NAME", help="with the colours that a theme adds")
    add("-o", "--output", type=Path, metavar="FILE", help=".gpl (GIMP, Krita, Aseprite) or .png")
    return parser


def _add_level_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "level", action=_Levels, metavar="LEVEL", help="a picture, text map, battlemap or plan"
    )
    _add_reading_options(parser)


def _add_reading_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading the level").add_argument
    add("--auto", action="store_const", const=True, help="work out what is not given below")
    add(
        "--color",
        dest="colors",
        type=_tile_assignment(values.paints, "wall=black"),
        action=_GatherByTile,
        metavar="TILE=COLOR[,COLOR...]",
        help="what a colour means, such as wall=black, floor=transparent or wall=other",
    )
    add(
        "--symbol",
        dest="symbols",
        type=_tile_assignment(values.symbols, "wall=X"),
        action=_GatherByTile,
        metavar="TILE=S[,S...]",
        help="likewise for a text map: a character, a number, space or other",
    )
    add("--cell", type=_cell, metavar="N", help="N×N pixels are one cell; a fraction, or auto")
    add("--offset", type=_offset, metavar="X,Y", help="the pixel at the top left of cell 0,0")
    for flag, meaning in ("--floor-at", "open"), ("--rock-at", "solid"):
        add(
            flag,
            type=_pair(",", "120,80"),
            action="append",
            metavar="X,Y",
            help=f"the area round this pixel is {meaning}; repeatable, and implies --auto",
        )
    add(
        "--square-cells",
        type=_square_cells,
        metavar="N",
        help="N×N cells are one square, the width of a corridor; 1 (default) to 8",
    )
    add("--seal", action="store_const", const=True, help="put walls where floor meets nothing")
    add("--no-ceiling", dest="ceiling", action="store_const", const=False, help="leave it open")
    add("--wall-height", type=_number("wall_height"), metavar="H", help="default: 2")
    add("--config", type=Path, metavar="FILE", help="settings; default: LEVEL.toml, if it is there")
    add = parser.add_argument_group("shaping the level").add_argument
    add("--theme", metavar="NAME", help=_THEME_HELP)
    add("--heights", type=Path, metavar="FILE", help="a grey picture: the brighter, the higher")
    add(
        "--height-range",
        type=_height_range,
        metavar="LOW,HIGH",
        help="of black and white; default: 0,8",
    )
    add("--walls", choices=WALLS, help="curves for pixel staircases, or for all; default: square")
    add(
        "--floor-picture",
        metavar="FILE",
        help="lay it over all floors; own for the level's, or none",
    )
    add(
        "--storey",
        dest="storeys",
        type=Path,
        action="append",
        metavar="FILE",
        help="the next storey up; repeatable",
    )
    add(
        "--storey-height",
        type=_number("storey_height"),
        metavar="H",
        help="from floor to floor; default: 1 more than the walls",
    )
    add("--sky", metavar="SKY", help="day, dusk, night or a panorama's file")


def _add_hide_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--hide",
        type=partial(values.names, "it"),
        action="extend",
        default=[],
        metavar="TILE[,TILE...]",
        help="keep sprites from players, or secret: every secret and what it leads to",
    )


def _add_export_options(parser: argparse.ArgumentParser) -> None:
    _add_hide_option(parser)
    add = parser.add_argument_group("for other programs").add_argument
    add(
        "--scale", type=_number("scale"), metavar="S", help="of an .obj or .glb: multiplies lengths"
    )
    add("--lights", choices=LIGHTS, help="of a .glb; default: point")
    add("--engine", choices=ENGINES, help="suit a .glb to Godot, or a .dd2vtt to Roll20")
    add = parser.add_argument_group("for the gaming table").add_argument
    add("--square", type=_number("square"), metavar="MM", help="of a printed square; default: 25.4")
    add("--bed", type=_pair("x", "220x220"), metavar="WxD", help="cut a print to fit, in mm")
    pixels = _validated_number(values.integer(*SQUARE_PIXELS))
    add("--square-pixels", type=pixels, metavar="N", help="of a square in a .dd2vtt")


def _add_mesh_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--mesh", choices=MODES, default="merged", help="how faces are joined; default: merged"
    )


def _add_view_options(parser: argparse.ArgumentParser) -> None:
    _add_hide_option(parser)
    add = parser.add_argument_group("looking").add_argument
    add("--shading", choices=SHADINGS, default="lit", help="default: lit")
    add("--at", type=_place, metavar="COL,ROW[,STOREY]", help="stand here, not at the start")
    add("--yaw", type=_number("yaw"), metavar="D", help="degrees clockwise from the picture's top")
    add("--pitch", type=_number("pitch"), metavar="D", help="degrees upwards")


def _pair(separator: str, example: str) -> Callable[[str], tuple[int, int]]:
    """Make an argument type for two whole numbers with `separator` between them."""

    def parse(text: str) -> tuple[int, int]:
        digits = r"\s*(\d{1,12})\s*"
        match = re.fullmatch(digits + separator + digits, text.lower().replace("×", "x"))
        if not match:
            raise argparse.ArgumentTypeError(f"expected something like {example}, not {text!r}")
        return int(match[1]), int(match[2])

    return parse


def _place(text: str) -> tuple[int, ...]:
    """Parse a column, a row and an optional storey."""
    if not re.fullmatch(r"\s*\d{1,12}\s*(,\s*\d{1,12}\s*){1,2}", text):
        raise argparse.ArgumentTypeError(f"expected something like 3,7 or 3,7,1, not {text!r}")
    return tuple(map(int, text.split(",")))


def _number(key: str) -> Callable[[str], object]:
    """Make an argument type for a number within the range of the setting or option `key`."""
    return _validated_number(LEVEL_KEYS.get(key) or values.number(*RANGES[key]))


def _validated_number(check: values.Check) -> Callable[[str], object]:
    """Make an argument type that parses a number and validates it with `check`."""

    def parse(text: str) -> object:
        try:
            return check("it", float(text))
        except ValueError:
            raise argparse.ArgumentTypeError(f"{text!r} is not a number such as 2.5") from None
        except DungeonError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return parse


def _height_range(text: str) -> tuple[float, float]:
    try:
        low, high = map(float, text.split(","))
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected something like 0,8, not {text!r}") from None
    return low, high


def _cell(text: str) -> object:
    return text if text == "auto" else _number("cell")(text)


def _square_cells(text: str) -> int:
    least, most = SQUARE_CELLS
    if text.strip() not in map(str, range(least, most + 1)):
        raise argparse.ArgumentTypeError(
            f"expected a whole number from {least} to {most}, not {text!r}; "
            "--cell gives the pixels to a cell, and --auto works out both"
        )
    return int(text)


def _offset(text: str) -> object:
    try:
        return LEVEL_KEYS["offset"]("it", [float(each) for each in text.split(",")])
    except (ValueError, DungeonError):
        raise argparse.ArgumentTypeError(f"expected something like 4,0, not {text!r}") from None


def _tile_assignment(check: values.Check, example: str) -> Callable[[str], tuple[str, object]]:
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
