"""Writing a level's grid back out as a text map, or as a picture with one pixel to a cell."""

import logging
import os
import sys
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from ..errors import FileError, shell_command
from ..grid import Array
from ..level import Heightmap, Level
from ..level.art import Art
from ..level.settings import Settings
from ..level.top_view import grid_picture, paint_colors
from ..options import READING_FLAGS, options_to_flags
from .files import ByteStream, numbered
from .floor_picture import PictureFile, encode_floor_picture
from .names import safe_name, storey_path
from .pictures import encode, picture_format
from .saved_settings import (
    distinct_paints,
    own_settings_path,
    place_options,
    read_settings,
    reader_tiles,
    settings_file,
)

_LONGEST_STEM = 200  # bytes; leaves room in a file's name for an ending
# The flags that undo a key of a settings file, for those keys that have one.
_RESETS = {"cell": 1, "offset": (0, 0), "theme": "none", "floor_picture": "none"}

log = logging.getLogger("dungeon3d")


def painting_files(level: Level, path: Path) -> dict[Path, ByteStream]:
    """Export the level as .txt, .png or .bmp.

    A level with a scale, a floor picture, tiles from its reader or tiles that need a new colour
    also gets its settings file, and the pictures that this names. Where settings are lost, a note
    gives the flags for them. No flag stands for a reader's own tiles, so those go to a file of
    another name, for `--config`.
    """
    if level.storeys > 1:
        level = _naming_storeys(level, path)
    has_flags = level.source.guessed.keys() <= READING_FLAGS.keys()
    is_ambiguous = painting_format(path) != "text" and _has_ambiguous_colors(level)
    if level.square_cells == 1 and not level.floor_picture and has_flags and not is_ambiguous:
        if level.source.guessed:
            _note_flags(path, "", level.source.guessed)
        return {path: [painting(level.grid, level.settings, path)]}
    pictures = _cell_pictures(level)
    named = {key: _beside(level, path, key, each.suffix) for key, each in pictures.items()}
    files = {named[key]: each.data for key, each in pictures.items()}
    settings_path = path.with_suffix(".toml")
    obstacle = _obstacle(level, settings_path)
    is_blocked = obstacle and not _is_saved(level, settings_path, named)
    if is_blocked and not has_flags:
        spare = _spare_settings_path(level, path, named)
        _note_flags(path, f", as {obstacle}", {"config": spare})
        if not os.path.lexists(spare):
            files[spare] = settings_file(level, path.parent, named)
    elif is_blocked:
        # A picture that needs no cutting is named where it is.
        uncut = {key: each.original for key, each in pictures.items() if each.original}
        _note_flags(path, f", as {obstacle}", _flags(level, settings_path, named | uncut))
        files = {named[key]: each.data for key, each in pictures.items() if key not in uncut}
    elif obstacle:
        flags = " ".join(_flag_words(place_options(level) | named))
        log.warning(f"{obstacle}, and is kept; it has the right settings: {flags}")
    else:
        files[settings_path] = settings_file(level, path.parent, named)
    # Only a settings file can give a tile a new colour.
    colors = None if is_blocked and has_flags else distinct_paints(level)
    files[path] = painting(level.grid, level.settings, path, colors)
    return {file: [data] for file, data in files.items()}


def _has_ambiguous_colors(level: Level) -> bool:
    """Return whether a tile in any storey would be read back as another, by its colour."""
    is_moved = (distinct_paints(level) != paint_colors(level.settings)).any(axis=1)
    return bool(level.stack_counts[is_moved & ~level.settings.of_kind("hole")].any())


def _naming_storeys(level: Level, path: Path) -> Level:
    """Return a storey whose `storeys` option names the exported files, if it is the lowest."""
    whole = path.with_stem(path.stem.rpartition("-")[0])
    files = None if level.storey else [storey_path(each, whole) for each in level.all_storeys[1:]]
    options = {**level.source.options, "storeys": files}
    return replace(level, source=replace(level.source, options=options))


def _cell_pictures(level: Level) -> dict[str, PictureFile]:
    """Encode the floor picture and the heightmap, cut to the level, by their keys in settings.

    The textures that the level's reader made are there too, by their tiles' names.
    """
    pictures = {
        name: PictureFile(encode(Image.fromarray(table["texture"].still)))
        for name, table in reader_tiles(level).items()
        if isinstance(table.get("texture"), Art)
    }
    if level.floor_picture:
        pictures["floor_picture"] = encode_floor_picture(level.floor_picture)
    if level.heightmap:
        pictures["heights"] = PictureFile(_greys(level.heightmap, level.settings.height_range))
    return pictures


def _flag_words(options: Mapping[str, object]) -> list[str]:
    """Return the flags for those of some settings that have one."""
    return options_to_flags({key: each for key, each in options.items() if key in READING_FLAGS})


def _greys(heightmap: Heightmap, height_range: tuple[float, float]) -> bytes:
    """Encode a heightmap as a PNG of the greys that give its heights."""
    greys = np.abs(np.linspace(*height_range, 256) - heightmap.ys[:, None]).argmin(axis=1)
    return encode(Image.fromarray(greys.astype(np.uint8)[heightmap.steps]))


def _beside(level: Level, path: Path, key: str, suffix: str) -> Path:
    """Return the name of a painting's picture: OUT_floor.png, numbered if the level reads that."""
    stem = path.stem
    if not stem.isprintable() or "\\" in stem or len(stem.encode()) > _LONGEST_STEM:
        stem = safe_name(stem)
    stem += f"_{key.removesuffix('_picture')}"
    names = (path.with_name(name + suffix) for name in numbered(stem))
    inputs = set(map(_identity, level.inputs))
    return next(name for name in names if _identity(name) not in inputs)


def _spare_settings_path(level: Level, path: Path, pictures: Mapping[str, Path]) -> Path:
    """Return OUT_settings.toml, numbered if a file of that name holds other settings."""
    names = (_beside(level, path, key, ".toml") for key in numbered("settings"))
    return next(
        name for name in names if not _obstacle(level, name) or _is_saved(level, name, pictures)
    )


def _obstacle(level: Level, settings_path: Path) -> str:
    """Say why this settings file may not be written, or return ""."""
    if os.path.lexists(settings_path):
        return f"{settings_path.name} is there already"
    if level.path and _identity(level.path.with_suffix(".toml")) == _identity(settings_path):
        return f"{settings_path.name} would be the settings of {level.path.name} too"
    return ""


def _is_saved(level: Level, settings_path: Path, pictures: Mapping[str, Path]) -> bool:
    """Return whether a settings file already has all that would be written to it."""
    with suppress(FileError):
        wanted = settings_file(level, settings_path.parent, pictures)
        return read_settings(settings_path) == tomllib.loads(wanted.decode())
    return False


def _identity(path: Path) -> str:
    """Return a name that is the same for all paths of one file, which need not exist."""
    name = os.path.realpath(path)
    return name if sys.platform == "linux" else name.casefold()


def _flags(level: Level, settings_path: Path, pictures: Mapping[str, Path]) -> dict[str, object]:
    """Return the keywords of `load` for a painting whose settings file was not written."""
    source = own_settings_path(level)
    is_elsewhere = source and _identity(source) != _identity(settings_path)
    keys = set[str]()  # of the file that the painting will be read with
    with suppress(FileError):
        keys = {*read_settings(source or settings_path)}
    # The source's own theme is wanted, and a cell must be given, or `auto` would guess one.
    keys = (keys - {"theme"} if source else keys) | ({"cell"} if "auto" in keys else set())
    resets = {key: value for key, value in _RESETS.items() if key in keys}
    config = {"config": source} if is_elsewhere else {}
    return config | resets | place_options(level) | dict(pictures)


def _note_flags(path: Path, reason: str, options: Mapping[str, object]) -> None:
    """Give the command that opens a painting with these keywords of `load`."""
    command = shell_command("view", path, *_flag_words(options))
    log.warning(f"{path} holds only the cells{reason}; to see it as it is read now: {command}")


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


def painting(grid: Array, settings: Settings, path: Path, colors: Array | None = None) -> bytes:
    """Encode a grid of tile indices as the text map or picture that the suffix of `path` names.

    `colors` is (tiles, RGBA), if the tiles' usual paints are not to be used.
    """
    if (format := painting_format(path)) == "text":
        return text_map(grid, settings)
    colors = paint_colors(settings) if colors is None else colors
    # Full colour, because paint programs restrict painting in an indexed picture.
    return encode(grid_picture(grid, colors).convert("RGB"), format)
