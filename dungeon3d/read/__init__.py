"""Load a level from a picture or text map, with its settings and art."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, TypeAlias

import numpy as np
from PIL import Image

from .. import values
from ..errors import DungeonError, FileError, repeating_flags, shell_command
from ..grid import first_true_cell, histogram
from ..level import Level, Source, stacked, with_source
from ..level.heights.stairs import require_stairs
from ..level.storeys import leaks, require_headroom
from ..level.tiles import Settings
from ..options import options_to_flags
from ..values import Color
from .floor_picture import stretch_notes, with_floor_picture
from .formats import read_file
from .heights import with_heights
from .picture import read_image
from .picture.unknown_colors import unknown_color_notes
from .reading import Reading, is_same_file, require_file, tile_count_warning
from .settings import LAYERED_KEYS, art_notes, decode_art, load_settings
from .settings.rules import require_landings, stray_health_notes
from .storeys import ground_settings, read_storeys, without_floating_things, without_ground_holes

PathLike: TypeAlias = str | os.PathLike[str]


def load(
    source: PathLike | Image.Image,
    *,
    auto: bool | None = None,
    colors: Mapping[str, str | Color | Sequence[str | Color]] | None = None,
    symbols: Mapping[str, str | int | Sequence[str | int]] | None = None,
    cell: float | Literal["auto"] | None = None,
    offset: tuple[float, float] | None = None,
    floor_at: Sequence[tuple[int, int]] | None = None,
    rock_at: Sequence[tuple[int, int]] | None = None,
    seal: bool | None = None,
    ceiling: bool | None = None,
    wall_height: float | None = None,
    config: PathLike | None = None,
    heights: PathLike | None = None,
    height_range: tuple[float, float] | None = None,
    sky: PathLike | None = None,
    walls: str | None = None,
    theme: PathLike | None = None,
    square_cells: int | None = None,
    floor_picture: PathLike | None = None,
    storeys: Sequence[PathLike] | None = None,
    storey_height: float | None = None,
) -> Level:
    """Read a level from a picture, a text map or a PIL image.

    The keywords are the command's options and win over the settings file `config`, which by
    default is the level's name with `.toml`, if it is there. `colors` gives tiles further
    colours: `{"wall": "black", "floor": ["white", "#EEEEEE"]}`, and `symbols` does the same
    for a text map. `auto` works out whatever is not given; `floor_at` and `rock_at` imply it, and
    list (x, y) pixels whose areas are open and solid. `square_cells` cells make the width of a
    corridor, and `floor_picture` is a file to lay over all floors, or "own" for the level's.
    `storeys` are the files of the storeys above this one, `storey_height` from floor to floor.
    """
    path = None if isinstance(source, Image.Image) else values.path("a level", source)
    if path:
        require_file(path)
    config = values.path("config", config) if config else None
    settings_path = config or (path and path.with_suffix(".toml"))
    has_settings = config or (settings_path and settings_path != path and _exists(settings_path))
    given: dict[str, object] = {"auto": auto, "cell": cell, "offset": offset}
    given |= {"seal": seal, "ceiling": ceiling, "wall_height": wall_height, "theme": theme}
    given |= {"heights": heights, "height_range": height_range, "sky": sky, "walls": walls}
    given |= {"square_cells": square_cells, "floor_picture": floor_picture}
    given |= {"floor_at": floor_at, "rock_at": rock_at}
    given |= {"storeys": storeys, "storey_height": storey_height}
    keys: dict[str, object] = {key: value for key, value in given.items() if value is not None}
    options = keys | {"colors": colors, "symbols": symbols, "config": config}

    own_file = settings_path if has_settings else None
    settings = load_settings(own_file, keys, colors or {}, symbols or {})
    taken = settings.given - {*LAYERED_KEYS}

    def accepted(suggested: Mapping[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in suggested.items() if key not in taken}

    def with_suggested(suggested: Mapping[str, Any]) -> Settings:
        others = accepted(suggested)
        layer = {key: others.pop(key) for key in LAYERED_KEYS if key in others}
        return load_settings(own_file, others | keys, colors or {}, symbols or {}, layer)

    with repeating_flags(options_to_flags(options)):
        for_readers = replace(settings, with_suggested=with_suggested)
        reading = _read_source(source, ground_settings(for_readers))
        upper: list[Reading] = []
        if settings.storeys:
            reading, *upper = read_storeys(reading, for_readers, _read_source)
    if reading.suggested_settings:
        settings = with_suggested(reading.suggested_settings)
    reading = reading._replace(grid=without_ground_holes(reading.grid, settings))
    if upper and _is_lack(reading.misread_warning):  # the other storeys may make up for it
        counts = np.sum([histogram(each.grid, 256) for each in (reading, *upper)], axis=0)
        if not _is_lack(tile_count_warning(counts, settings)):
            reading = reading._replace(misread_warning="")
    verdict = reading.guess_note or _misread_note(reading.misread_warning, path, settings, options)
    notes = [verdict] * bool(verdict) + reading.notes
    if reading.coordinates or not reading.cells:
        notes += _picture_option_notes(settings)
    if path and not config:
        notes += _misnamed_settings_notes(path)
    notes += stray_health_notes(settings, own_file)
    for number, (file, each) in enumerate(zip(settings.storeys, upper, strict=True), 1):
        notes += [f"storey {number}, {file.name}: {note}" for note in _upper_notes(each)]
    origin = Source(path, settings_path, options, accepted(reading.suggested_settings))
    level = _level_of(reading, settings, replace(origin, verdict=verdict))
    level, height_notes = with_heights(level)
    levels = [with_floor_picture(level, reading.painting)]
    for file, each in zip(settings.storeys, upper, strict=True):
        storey = _level_of(each, settings, replace(origin, path=file))
        levels.append(_on_ground(storey, level, each.painting))
    level, stack_notes = _joined(levels)
    require_landings(level)
    decode_art(level)
    file_notes = notes = notes + stack_notes
    notes = notes + height_notes
    for storey in level.all_storeys:
        prefix = f"storey {storey.storey}, {Path(storey.label).name}: " * (storey.storey > 0)
        notes += [prefix + note for note in (*unknown_color_notes(storey), *_leak_notes(storey))]
    notes += [*art_notes(level), *stretch_notes(level)]
    origin = replace(level.source, notes=tuple(notes), file_notes=tuple(file_notes))
    return with_source(level, origin)


def _level_of(reading: Reading, settings: Settings, origin: Source) -> Level:
    """Make a level of one file's reading, adding what that knows of the file to `origin`."""
    reading.grid.flags.writeable = False
    origin = replace(
        origin,
        cells=reading.cells,
        squares=reading.squares,
        coordinates=reading.coordinates,
        unknown_colors=reading.unknown_colors,
        is_sure=reading.is_sure and not reading.misread_warning,
    )
    return Level(
        reading.grid,
        settings,
        origin,
        floor_coverage=reading.floor_coverage,
        start_yaw=reading.start_yaw,
    )


def _on_ground(storey: Level, ground: Level, painting: Image.Image | None) -> Level:
    """Give an upper storey the ground's heightmap, and its own floor picture if that is wanted."""
    require_stairs(storey)
    storey = replace(storey, heightmap=ground.heightmap)
    has_own = painting and storey.settings.floor_picture == "own"
    return with_floor_picture(storey, painting) if has_own else storey


def _joined(levels: list[Level]) -> tuple[Level, list[str]]:
    """Stack the storeys, or raise if they do not fit; return the lowest, and any notes."""
    ground, *upper = stacked(levels).all_storeys
    results = [without_floating_things(each) for each in upper]
    if notes := [note for _, own in results for note in own]:
        ground = stacked([ground, *(each for each, _ in results)])
    try:
        require_headroom(ground)
    except FileError as error:
        if not any(is_same_file(ground.path, each.path) for each in upper):
            raise
        cure = "it is listed among its own storeys; list only those above it"
        raise FileError(ground.label, f"{cure} ({error.cause.partition(';')[0]})") from None
    return ground, notes


def _upper_notes(reading: Reading) -> list[str]:
    """Return the notes on an upper storey's file. It may well lack floors or walls."""
    warning = reading.misread_warning
    is_odd = warning and not _is_lack(warning)
    doubts = [reading.guess_note] if not reading.is_sure else []
    return [f"this may be misread: {warning}"] * bool(is_odd) + doubts + reading.notes


def _is_lack(warning: str) -> bool:
    """Return whether a misread warning is only of too few floors or walls."""
    return warning.startswith(("it has no ", "it has next to no "))


def _read_source(source: PathLike | Image.Image, settings: Settings) -> Reading:
    """Read a file or PIL image, and put its name in front of any error."""
    try:
        if isinstance(source, Image.Image):
            return read_image(source, settings)
        return read_file(Path(source), settings)
    except FileError:
        raise
    except DungeonError as error:
        name = "the picture" if isinstance(source, Image.Image) else Path(source)
        raise FileError(name, str(error)) from None


def _misread_note(
    warning: str, path: Path | None, settings: Settings, options: Mapping[str, object]
) -> str:
    """Turn a misread warning into a note with the `--auto` command to try; "" if there is none."""
    if not warning:
        return ""
    # An explicit cell or offset may be the fault, and `--auto` would keep it, so leave both out.
    kept = {key: value for key, value in options.items() if key not in ("auto", "cell", "offset")}
    flags = ["--auto"] + ["--cell", "auto"] * ("cell" in settings.given and "cell" not in options)
    command = shell_command("view", path or "LEVEL", *options_to_flags(kept), *flags)
    return (
        f"this may be misread: {warning}. The reading is unsure; to have it worked out: {command}"
    )


def _picture_option_notes(settings: Settings) -> list[str]:
    """Warn of given options that a text map, a battlemap or a plan has no use for."""
    options: dict[str, object] = {"--cell": settings.cell != 1, "--offset": settings.offset}
    options |= {"--floor-at": settings.floor_at, "--rock-at": settings.rock_at}
    return [
        f"{flag} does nothing for a map that is no picture"
        for flag, is_given in options.items()
        if is_given
    ]


def _exists(path: Path) -> bool:
    return os.path.lexists(path)  # unlike Path.exists, this never raises


def _misnamed_settings_notes(path: Path) -> list[str]:
    """Warn of settings files with a wrong name, such as `level.toml.txt`.

    Notepad and TextEdit add a suffix of their own, and the file manager then hides it.
    """
    right = f"{path.stem}.toml"
    wrong = f"{right}.txt", f"{right}.rtf", f"{right}.toml", f"{path.name}.toml"
    return [
        f"{name} is not read; to be this level's settings, it must be called {right}"
        for name in wrong
        if name != right and _exists(path.with_name(name))
    ]


def _leak_notes(level: Level) -> list[str]:
    """Warn of the first floor cell that borders on empty space with no wall between."""
    leak = (found := leaks(level)) is not None and first_true_cell(found)
    if not leak:
        return []
    return [
        f"the floor meets nothing, first at {level.source.place_name(*leak)}; "
        "paint a wall there, or use --seal to close every such gap"
    ]
