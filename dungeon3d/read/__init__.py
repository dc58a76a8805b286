"""Load a level from a picture or text map, with its settings and art."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, TypeAlias

import numpy as np
from PIL import Image

from .. import values
from ..errors import FileError, repeating_flags
from ..grid import histogram
from ..level import Level, Source, stacked, with_source
from ..level.heights.stairs import require_stairs
from ..level.settings import Settings
from ..level.storeys import require_headroom
from ..options import options_to_flags
from ..values import Color
from .floor_picture import stretch_notes, with_floor_picture
from .formats import read_file
from .heights import with_heights
from .notes import (
    leak_notes,
    misnamed_settings_notes,
    misread_note,
    picture_option_notes,
    upper_storey_notes,
)
from .picture import read_image
from .picture.unknown_colors import unknown_color_notes
from .reading import (
    Reading,
    file_errors,
    is_same_file,
    require_file,
    tile_count_warning,
    warns_of_too_few,
)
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
    # Unlike Path.exists, lexists never raises.
    exists = settings_path and settings_path != path and os.path.lexists(settings_path)
    given: dict[str, object] = {"auto": auto, "cell": cell, "offset": offset}
    given |= {"seal": seal, "ceiling": ceiling, "wall_height": wall_height, "theme": theme}
    given |= {"heights": heights, "height_range": height_range, "sky": sky, "walls": walls}
    given |= {"square_cells": square_cells, "floor_picture": floor_picture}
    given |= {"floor_at": floor_at, "rock_at": rock_at}
    given |= {"storeys": storeys, "storey_height": storey_height}
    keys: dict[str, object] = {key: value for key, value in given.items() if value is not None}
    options = keys | {"colors": colors, "symbols": symbols, "config": config}

    own_file = settings_path if config or exists else None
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
    if upper and warns_of_too_few(reading.misread_warning):  # other storeys may have the rest
        counts = np.sum([histogram(each.grid, 256) for each in (reading, *upper)], axis=0)
        if not warns_of_too_few(tile_count_warning(counts, settings)):
            reading = reading._replace(misread_warning="")
    verdict = reading.guess_note or misread_note(reading.misread_warning, path, settings, options)
    notes = [verdict] * bool(verdict) + reading.notes
    if reading.coordinates or not reading.cells:
        notes += picture_option_notes(settings)
    if path and not config:
        notes += misnamed_settings_notes(path)
    notes += stray_health_notes(settings, own_file)
    for number, (file, each) in enumerate(zip(settings.storeys, upper, strict=True), 1):
        notes += [f"storey {number}, {file.name}: {note}" for note in upper_storey_notes(each)]
    origin = Source(path, settings_path, options, accepted(reading.suggested_settings))
    level = _level_of(reading, settings, replace(origin, verdict=verdict))
    level, height_notes = with_heights(level)
    levels = [with_floor_picture(level, reading.painting)]
    for file, each in zip(settings.storeys, upper, strict=True):
        storey = _level_of(each, settings, replace(origin, path=file))
        storey = replace(storey, heightmap=level.heightmap)
        has_own = each.painting and settings.floor_picture == "own"
        levels.append(with_floor_picture(storey, each.painting) if has_own else storey)
    level, stack_notes = _stack(levels)
    require_landings(level)
    decode_art(level)
    file_notes = (*notes, *stack_notes)
    notes = [*file_notes, *height_notes]
    for storey in level.all_storeys:
        prefix = f"storey {storey.storey}, {Path(storey.label).name}: " * (storey.storey > 0)
        notes += [prefix + note for note in (*unknown_color_notes(storey), *leak_notes(storey))]
    notes += [*art_notes(level), *stretch_notes(level)]
    origin = replace(level.source, notes=tuple(notes), file_notes=file_notes)
    return with_source(level, origin)


def _read_source(source: PathLike | Image.Image, settings: Settings) -> Reading:
    """Read a file or PIL image, and put its name in front of any error."""
    if isinstance(source, Image.Image):
        with file_errors("the picture"):
            return read_image(source, settings)
    with file_errors(path := Path(source)):
        return read_file(path, settings)


def _level_of(reading: Reading, settings: Settings, origin: Source) -> Level:
    """Return one storey as a level, whose source is `origin` with the facts from its reading."""
    reading.grid.flags.writeable = False
    origin = replace(
        origin,
        cells=reading.cells,
        squares=reading.squares,
        coordinates=reading.coordinates,
        unknown_colors=reading.unknown_colors,
        is_sure=reading.is_sure and not reading.misread_warning,
    )
    level = Level(
        reading.grid,
        settings,
        origin,
        floor_coverage=reading.floor_coverage,
        start_yaw=reading.start_yaw,
    )
    require_stairs(level)
    return level


def _stack(levels: list[Level]) -> tuple[Level, list[str]]:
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
