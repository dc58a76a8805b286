"""The commands and their options, in the groups that --help shows."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NoReturn, TypeAlias

from .. import values
from ..mesh.surface import MODES
from ..options import CAMERAS, ENGINES, LIGHTS, SHADINGS, SQUARE_PIXELS, STYLES, THEME_NAMES, WALLS
from .arguments import (
    GatherByTile,
    Levels,
    PrintVersion,
    cell,
    height_range,
    number,
    offset,
    pair,
    place,
    square_cells,
    tile_assignment,
    validated_number,
)

_AddArgument: TypeAlias = Callable[..., object]  # of a parser, or of one of its groups

_THEME_HELP = f"{', '.join(THEME_NAMES)}, none or a settings file"
_LEVEL_HELP = "a picture, text map, battlemap or plan"


class _Parser(argparse.ArgumentParser):
    """An argument parser that takes no abbreviations, and reports wrong usage in one line."""

    def __init__(self, **options: Any) -> None:
        # An abbreviation that works today would break when a later flag shares its start.
        super().__init__(allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        """Print the message in one line and exit with status 2."""
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def build_parser() -> argparse.ArgumentParser:
    """Build the parser of all commands. The chosen one's name is in `command`."""
    parser = _Parser(
        prog="dungeon3d",
        description="Paint a level in any paint program, walk through it, export it.",
        epilog="To begin: dungeon3d new level.bmp, then dungeon3d view level.bmp",
    )
    parser.add_argument(
        "--version",
        action=PrintVersion,
        nargs=0,
        default=argparse.SUPPRESS,
        help="show the version and exit",
    )
    commands = parser.add_subparsers(
        title="commands", dest="command", required=True, metavar="COMMAND"
    )
    for name, summary, add_arguments in (
        ("new", "generate a level to start from", _new),
        ("palette", "show the colours to paint with", _palette),
        ("view", "walk through a level", _view),
        ("render", "draw a picture, with no window", _render),
        ("check", "find the mistakes in levels", _check),
        ("info", "count a level's tiles and triangles", _info),
        ("export", "write a web page, a mesh, a print or a map", _export),
    ):
        add_arguments(commands.add_parser(name, help=summary, description=summary))
    return parser


def _new(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("output", type=Path, metavar="OUT", help="such as level.bmp, level.png or level.txt")
    add("--force", action="store_true", help="replace the file; your own work is kept as a .bak")
    add = parser.add_argument_group("the level").add_argument
    add("--size", type=pair("x", "48x32"), default=(48, 32), help="in cells; default: 48x32")
    add("--style", choices=STYLES, default="rooms", help="default: rooms")
    add("--theme", metavar="NAME", help=f"{_THEME_HELP}; also writes OUT.toml")
    add("--seed", type=int, metavar="N", help="the same seed gives the same level")


def _palette(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--theme", metavar="NAME", help="with the colours that a theme adds")
    add("-o", "--output", type=Path, metavar="FILE", help=".gpl (GIMP, Krita, Aseprite) or .png")


def _view(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("playing").add_argument
    add("--play", action="store_true", help="for players: no flying, and a map of what was seen")
    add("--mute", action="store_true", help="start silent; N switches the sound")
    _add_view_options(parser)
    _add_levels(parser, several="an exit leads to the next one")


def _render(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the picture").add_argument
    add("-o", "--output", type=Path, metavar="FILE", help="default: LEVEL-CAMERA.png")
    add("--size", type=pair("x", "1280x720"), default=(1280, 720), help="default: 1280x720")
    add("--camera", choices=CAMERAS, default="eye", help="default: eye")
    add("--time", type=number("time"), default=0.0, metavar="SECONDS", help="of the animations")
    _add_view_options(parser)
    _add_levels(parser)


def _check(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the report").add_argument
    add("--json", action="store_true", help="print JSON")
    add("--picture", type=Path, metavar="FILE", help="draw the level with the findings marked")
    _add_levels(parser, several="each is checked alone")


def _info(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the report").add_argument
    add("--json", action="store_true", help="print JSON")
    _add_mesh_option(add)
    _add_levels(parser)


def _export(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("for every format").add_argument
    formats = ".obj (default), .html, .glb, .stl, .3mf, .dd2vtt, .txt, .png, .bmp"
    add("-o", "--output", type=Path, metavar="OUT", help=formats)
    _add_hide_option(add)
    add = parser.add_argument_group("for other programs").add_argument
    _add_mesh_option(add)
    add("--scale", type=number("scale"), metavar="S", help="of an .obj or .glb: multiplies lengths")
    add("--lights", choices=LIGHTS, help="of a .glb; default: point")
    add("--engine", choices=ENGINES, help="suit a .glb to Godot, or a .dd2vtt to Roll20")
    add = parser.add_argument_group("for the gaming table").add_argument
    add("--square", type=number("square"), metavar="MM", help="of a printed square; default: 25.4")
    add("--bed", type=pair("x", "220x220"), metavar="WxD", help="cut a print to fit, in mm")
    pixels = validated_number(values.integer(*SQUARE_PIXELS))
    add("--square-pixels", type=pixels, metavar="N", help="of a square in a .dd2vtt")
    _add_levels(parser, several="a web page may hold several")


def _add_view_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the viewpoint").add_argument
    add("--at", type=place, metavar="COL,ROW[,STOREY]", help="stand here, not at the start")
    add("--yaw", type=number("yaw"), metavar="D", help="degrees clockwise from the picture's top")
    add("--pitch", type=number("pitch"), metavar="D", help="degrees upwards")
    add = parser.add_argument_group("what is drawn").add_argument
    add("--shading", choices=SHADINGS, default="lit", help="default: lit")
    _add_mesh_option(add)
    _add_hide_option(add)


def _add_mesh_option(add: _AddArgument) -> None:
    add("--mesh", choices=MODES, default="merged", help="how faces are joined; default: merged")


def _add_hide_option(add: _AddArgument) -> None:
    add(
        "--hide",
        type=partial(values.names, "it"),
        action="extend",
        default=[],
        metavar="TILE[,TILE...]",
        help="keep sprites from players, or secret: every secret and what it leads to",
    )


def _add_levels(parser: argparse.ArgumentParser, several: str = "") -> None:
    """Add the argument LEVEL and the options of `load`. `several` is the help for more than one."""
    add = partial(parser.add_argument, action=Levels, metavar="LEVEL")
    if several:
        add("levels", nargs="+", help=f"{_LEVEL_HELP}; {several}")
    else:
        add("level", help=_LEVEL_HELP)
    # Argparse's own usage would list a screenful of options.
    parser.usage = f"%(prog)s LEVEL {'[LEVEL ...] ' if several else ''}[options]"
    _add_look_options(parser.add_argument_group("the level's look").add_argument)
    _add_reading_options(parser.add_argument_group("reading the file").add_argument)
    _add_height_options(parser.add_argument_group("heights and storeys").add_argument)


def _add_look_options(add: _AddArgument) -> None:
    add("--theme", metavar="NAME", help=_THEME_HELP)
    add("--config", type=Path, metavar="FILE", help="settings; default: LEVEL.toml, if it is there")
    add("--walls", choices=WALLS, help="curves for pixel staircases, or for all; default: square")
    add("--seal", action="store_const", const=True, help="put walls where floor meets nothing")
    add("--floor-picture", metavar="FILE", help="art for all floors; own for the level's, or none")
    add("--sky", metavar="SKY", help="day, dusk, night or a panorama's file")


def _add_reading_options(add: _AddArgument) -> None:
    add("--auto", action="store_const", const=True, help="work out what is not given below")
    add(
        "--color",
        dest="colors",
        type=tile_assignment(values.paints, "wall=black"),
        action=GatherByTile,
        metavar="TILE=COLOR[,COLOR...]",
        help="what a colour means, such as wall=black, floor=transparent or wall=other",
    )
    add(
        "--symbol",
        dest="symbols",
        type=tile_assignment(values.symbols, "wall=X"),
        action=GatherByTile,
        metavar="TILE=S[,S...]",
        help="likewise for a text map: a character, a number, space or other",
    )
    add("--cell", type=cell, metavar="N", help="N×N pixels are one cell; a fraction, or auto")
    add("--offset", type=offset, metavar="X,Y", help="the pixel at the top left of cell 0,0")
    for flag, meaning in ("--floor-at", "open"), ("--rock-at", "solid"):
        add(
            flag,
            type=pair(",", "120,80"),
            action="append",
            metavar="X,Y",
            help=f"the area round this pixel is {meaning}; repeatable, and implies --auto",
        )
    add(
        "--square-cells",
        type=square_cells,
        metavar="N",
        help="N×N cells are one square, the width of a corridor; 1 (default) to 8",
    )


def _add_height_options(add: _AddArgument) -> None:
    add("--wall-height", type=number("wall_height"), metavar="H", help="default: 2")
    add("--no-ceiling", dest="ceiling", action="store_const", const=False, help="leave it open")
    add("--heights", type=Path, metavar="FILE", help="a grey picture: the brighter, the higher")
    add(
        "--height-range",
        type=height_range,
        metavar="LOW,HIGH",
        help="of black and white; default: 0,8",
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
        type=number("storey_height"),
        metavar="H",
        help="from floor to floor; default: 1 more than the walls",
    )
