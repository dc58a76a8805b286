"""Choices that the command and the Python functions share, known without importing OpenGL."""

import sys
from collections.abc import Mapping
from numbers import Integral
from pathlib import Path

THEMES = Path(__file__).parent / "themes"  # the settings and art that come with the package
SHADINGS = ("lit", "unlit", "flat")
CAMERAS = ("eye", "top", "overview")
LIGHTS = ("point", "baked", "none")
ENGINES = {"godot": ".glb", "roll20": ".dd2vtt"}  # each engine, and the suffix that it applies to
WALLS = ("square", "smooth", "organic")
SIGNPOST = "signpost"  # as a `texture`, it names this built-in picture
THEME_NAMES = ("castle", "crypt", "cave", "garden")
STYLES = ("rooms", "caves", "maze", "blank")
# The lowest and highest values of numeric options. Time is in seconds, and angles in degrees.
RANGES = {"scale": (1e-4, 1e4), "time": (0, 1e9), "yaw": (-1e6, 1e6), "pitch": (-90, 90)}
RANGES |= {"square": (1, 500), "bed": (1, 10_000)}  # mm
SQUARE_PIXELS = (8, 1024)  # the range of pixels to a tabletop square
SQUARE_CELLS = (1, 8)  # the range of cells along a square's side
INCH = 25.4  # mm: the square that miniatures are made for
MAX_PICTURE_SIDE = 8192  # pixels

# The keywords of `load`, and their flags.
READING_FLAGS = {
    "auto": "--auto",
    "colors": "--color",
    "symbols": "--symbol",
    "cell": "--cell",
    "offset": "--offset",
    "floor_at": "--floor-at",
    "rock_at": "--rock-at",
    "seal": "--seal",
    "ceiling": "--no-ceiling",
    "wall_height": "--wall-height",
    "config": "--config",
    "heights": "--heights",
    "height_range": "--height-range",
    "sky": "--sky",
    "walls": "--walls",
    "theme": "--theme",
    "square_cells": "--square-cells",
    "floor_picture": "--floor-picture",
    "storeys": "--storey",
    "storey_height": "--storey-height",
}
# The keywords that `view` and `render` share, and their flags.
VIEW_FLAGS = {key: f"--{key}" for key in ("shading", "mesh", "at", "yaw", "pitch", "hide")}


def options_to_flags(options: Mapping[str, object]) -> list[str]:
    """Convert keywords of `load` or `view` to the equivalent command-line arguments."""
    words: list[str] = []
    for key, value in options.items():
        flag = (READING_FLAGS | VIEW_FLAGS)[key]
        if isinstance(value, bool):
            words += [flag] * (value != flag.startswith("--no-"))
        elif isinstance(value, Mapping):
            for tile, listed in value.items():
                words += _flag_words(flag, f"{tile}={_flag_value(listed, key == 'colors')}")
        elif key in ("floor_at", "rock_at", "storeys") and isinstance(value, tuple | list):
            words += [word for each in value for word in _flag_words(flag, _flag_value(each))]
        elif value not in (None, [], ()):
            words += _flag_words(flag, _flag_value(value))
    return words


def _flag_words(flag: str, text: str) -> list[str]:
    """Return a flag and its value, joined by = if argparse would take the value for a flag."""
    return [f"{flag}={text}"] if text.startswith("-") else [flag, text]


def _flag_value(value: object, is_color: bool = False) -> str:
    """Format a value as it is typed on the command line: lists with commas, colours in hex."""
    if not isinstance(value, tuple | list):
        return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
    if is_color and len(value) == 3 and all(isinstance(each, Integral) for each in value):
        return "#{:02X}{:02X}{:02X}".format(*map(int, value))
    return ",".join(_flag_value(each, is_color) for each in value)


def install_advice() -> str:
    """Return this system's advice on getting OpenGL, for an error message."""
    if sys.platform == "linux":
        return (
            "install Mesa (on Debian and Ubuntu: sudo apt install libegl1 libgl1 libgl1-mesa-dri)"
        )
    return "install the newest driver for the graphics card"
