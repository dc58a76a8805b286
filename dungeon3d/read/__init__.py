"""Reading a level: picture or text map, settings and art."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeAlias

import numpy as np
from PIL import Image, ImageOps

from ..errors import DungeonError, FileError
from ..grids import first_place, lookup, neighbours
from ..level import Level
from ..tiles import NOTHING, Color, Settings
from .image import explained, open_image
from .picture import Reading, read_picture, require_picture_size, stray_notes
from .settings import load_settings
from .text import read_text_map

PathLike: TypeAlias = str | os.PathLike[str]

_TEXT_SUFFIXES = (".txt", ".map", ".text", "")


def load(
    source: PathLike | Image.Image,
    *,
    colors: Mapping[str, str | Color | Sequence[str | Color]] | None = None,
    cell: int | None = None,
    seal: bool | None = None,
    ceiling: bool | None = None,
    wall_height: float | None = None,
    config: PathLike | None = None,
) -> Level:
    """Read a level from a picture, a text map or a PIL image.

    The keywords are the command's options and win over the settings file `config`, which by
    default is the level's name with `.toml`, if it is there. `colors` gives tiles further
    colours: `{"wall": "black", "floor": ["white", "#EEEEEE"]}`.
    """
    if not isinstance(source, str | os.PathLike | Image.Image):
        raise DungeonError(f"a level is read from a path or a PIL image, not {type(source)}")
    path = None if isinstance(source, Image.Image) else Path(source)
    if path and not path.name:
        raise FileError(path, "is a directory")
    settings_path = Path(config) if config else path and path.with_suffix(".toml")
    has_settings = config or (settings_path and settings_path != path and _exists(settings_path))
    given = {"cell": cell, "seal": seal, "ceiling": ceiling, "wall_height": wall_height}
    options: dict[str, object] = {key: value for key, value in given.items() if value is not None}
    settings = load_settings(settings_path if has_settings else None, options, colors or {})

    try:
        if isinstance(source, Image.Image):
            grid, notes, strays = _read_image(source, settings)
        else:
            settings, (grid, notes, strays) = _read_file(Path(source), settings)
    except FileError:
        raise
    except DungeonError as error:
        raise FileError(path or "the picture", str(error)) from None
    grid.flags.writeable = False
    unknown = stray_notes(strays, settings.cell) if strays else []
    return Level(
        grid,
        settings,
        name=path.stem if path else "level",
        notes=(*notes, *unknown, *_leak_notes(grid, settings)),
        save_notes=tuple(notes),
        path=path,
        settings_path=settings_path,
        options=options | {"colors": colors, "config": config},
        strays=strays,
    )


def _exists(path: Path) -> bool:
    return os.path.lexists(path)  # unlike Path.exists, this never raises


def _read_image(image: Image.Image, settings: Settings) -> Reading:
    with explained("the picture"):
        require_picture_size(*image.size, settings.cell)
        upright = ImageOps.exif_transpose(image)
    return read_picture(upright, settings, "LEVEL")


def _read_file(path: Path, settings: Settings) -> tuple[Settings, Reading]:
    try:
        image = open_image(path, partial(require_picture_size, cell=settings.cell))
    except FileError:
        if path.suffix.lower() not in _TEXT_SUFFIXES:
            raise
        return replace(settings, cell=1), read_text_map(path, settings)
    return settings, read_picture(image, settings, str(path))


def _leak_notes(grid: np.ndarray, settings: Settings) -> list[str]:
    if settings.seal or grid.all():
        return []
    by_nothing = np.logical_or.reduce(neighbours(np.pad(grid == NOTHING, 1)))
    leak = first_place(by_nothing & lookup(~settings.of_kind("wall", "nothing"), grid))
    if not leak:
        return []
    col, row = (settings.cell * index for index in leak)
    return [
        f"the floor meets nothing, first at column {col}, row {row}; "
        "paint a wall there, or use --seal to close every such gap"
    ]
