"""Writing a level's grid back out as a text map, or as a picture with one pixel to a cell."""

import logging
from pathlib import Path

import numpy as np

from ..errors import FileError, shell_command
from ..grid import Array
from ..level import Level
from ..level.tiles import Settings
from ..level.top_view import grid_picture, paint_colors
from ..options import options_to_flags
from .files import Chunks, encode, picture_format

log = logging.getLogger("dungeon3d")


def painting_files(level: Level, path: Path) -> dict[Path, Chunks]:
    """Export the level as .txt, .png or .bmp, noting any guessed settings that the file loses."""
    if level.source.guessed:
        command = shell_command("view", path, *options_to_flags(level.source.guessed))
        log.warning(f"{path} holds only the cells; to see it as it is read now: {command}")
    return {path: [painting(level.grid, level.settings, path)]}


def text_map(grid: Array, settings: Settings) -> bytes:
    """Encode a (rows, cols) grid of tile indices as UTF-8 lines of the tiles' symbols."""
    codes = np.full((grid.shape[0], grid.shape[1] + 1), ord("\n"), "<u4")
    codes[:, :-1] = np.array([ord(tile.symbol) for tile in settings.tiles], "<u4")[grid]
    return codes.tobytes().decode("utf-32-le").encode()


def painting_format(path: Path) -> str:
    """Return "text" or a picture format, by the suffix of `path`. JPEG is refused."""
    format = "text" if path.suffix.lower() == ".txt" else picture_format(path)
    if format == "JPEG":
        raise FileError(path, "JPEG would smear the colours; use .bmp or .png")
    return format


def painting(grid: Array, settings: Settings, path: Path) -> bytes:
    """Encode a grid of tile indices as the text map or picture that the suffix of `path` names."""
    if (format := painting_format(path)) == "text":
        return text_map(grid, settings)
    # Full colour, because paint programs restrict painting in an indexed picture.
    return encode(grid_picture(grid, paint_colors(settings)).convert("RGB"), format)
