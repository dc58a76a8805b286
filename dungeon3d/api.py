"""The public functions. Each validates its arguments before it imports anything slow."""

from collections.abc import Callable, Collection, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from PIL import Image

from . import values
from .errors import DungeonError, repeating_flags, require_choice
from .level import Level
from .level.hiding import hide_in_levels
from .level.navigation.start import Start, require_start, storey_of
from .mesh.surface import MODES
from .options import (
    CAMERAS,
    ENGINES,
    INCH,
    LIGHTS,
    MAX_PICTURE_SIDE,
    RANGES,
    SHADINGS,
    SQUARE_PIXELS,
    options_to_flags,
)
from .read import PathLike, load
from .read.series import without_storeys
from .world.game import Game
from .world.run import Run


def export(
    level: Level | PathLike | Sequence[Level | PathLike],
    path: PathLike,
    *,
    mesh: str = "merged",
    scale: float = 1.0,
    lights: str = "point",
    engine: str | None = None,
    hide: str | Collection[str] = (),
    square: float = INCH,
    bed: tuple[float, float] | None = None,
    square_pixels: int | None = None,
) -> list[Path]:
    """Write the format that the suffix names. Returns the files, `path` or its parts first.

    `hide` names sprites to leave out, and secrets to wall up with all that only they lead to.
    `lights` (point, baked or none) and `engine="godot"` are for `.glb`; `square_pixels` and
    `engine="roll20"` for `.dd2vtt`; `square` and `bed`, both in millimetres, for `.stl` and `.3mf`.
    A web page, `.html`, may be given a list of levels.
    """
    from .write.formats import export_levels, writer_for

    require_choice("mesh mode", mesh, MODES)
    require_choice("kind of lights", lights, LIGHTS)
    if engine is not None:
        require_choice("engine", engine, ENGINES)
    scale = _in_range("scale", scale)
    options: dict[str, object] = {"mesh": mesh, "scale": scale, "lights": lights, "engine": engine}
    options |= _table_options(square, bed, square_pixels)
    path, hide = values.path("path", path), values.names("hide", hide)
    writer_for(path, is_for_several=isinstance(level, list | tuple))
    return export_levels(_with_hidden(_as_levels(level), hide), path, options)


def render(
    level: Level | PathLike,
    size: tuple[int, int] = (1280, 720),
    *,
    camera: str = "eye",
    shading: str = "lit",
    mesh: str = "merged",
    at: tuple[int, ...] | None = None,
    yaw: float | None = None,
    pitch: float | None = None,
    time: float = 0.0,
    hide: str | Collection[str] = (),
) -> Image.Image:
    """Draw a picture without a window, from the `eye`, the `top` or as an `overview`.

    `at` is the column, row and perhaps storey to stand in, not the start. Angles are in degrees.
    `hide` names sprites and secrets, as for `export`.
    """
    require_choice("camera", camera, CAMERAS)
    yaw, pitch = _checked_view(shading, mesh, yaw, pitch)
    at = _checked_cell(at)
    if not isinstance(size, tuple | list) or len(size) != 2:
        raise values.wrong_value("size", "a width and a height", size)
    width, height = (
        values.integer(1, MAX_PICTURE_SIDE)("each side of size", side) for side in size
    )
    time, hide = _in_range("time", time), values.names("hide", hide)
    (level,) = _with_hidden([_as_level(level)], hide, at if camera == "eye" else None)

    from .draw.offscreen import aim_camera, draw_picture

    state, lens = aim_camera(level, camera, (width, height), at, yaw, pitch)
    return draw_picture(state, lens, time, shading, mesh)


def view(
    level: Level | PathLike,
    *later_levels: Level | PathLike,
    shading: str = "lit",
    mesh: str = "merged",
    at: tuple[int, ...] | None = None,
    yaw: float | None = None,
    pitch: float | None = None,
    on_step: Callable[[Game], object] | None = None,
    play: bool = False,
    hide: str | Collection[str] = (),
    mute: bool = False,
) -> None:
    """Walk through a level in a window, until it is closed. An exit leads to the next level.

    `on_step` is called 60 times a second with the `Game`, and may move, hide and add sprites.
    `play` is for players: a title, a pause, and a map of no more than they have seen.
    `hide` names sprites and secrets, as for `export`. `mute` starts it silent.
    """
    play, hide = values.truth("play", play), values.names("hide", hide)
    mute = values.truth("mute", mute)
    yaw, pitch = _checked_view(shading, mesh, yaw, pitch)
    if on_step and not callable(on_step):
        raise values.wrong_value("on_step", "a function that takes the game", on_step)
    levels, start = _load_with_start((level, *later_levels), at, yaw, hide)

    from .viewer.app import open_window, run
    from .viewer.campaign import Campaign

    looking = {
        "shading": shading,
        "mesh": mesh,
        "at": _checked_cell(at),
        "yaw": yaw,
        "pitch": pitch,
        "hide": hide or None,
    }
    given = {key: value for key, value in looking.items() if value not in ("lit", "merged")}
    with repeating_flags(options_to_flags({**levels[0].source.options} | given)):
        window = open_window(levels[0])
    run(window, Campaign(levels, start, pitch or 0, on_step), shading, mesh, play, mute)


def play(
    level: Level | PathLike,
    *later_levels: Level | PathLike,
    at: tuple[int, ...] | None = None,
    yaw: float | None = None,
) -> Game:
    """Start a game with no window, for tests and bots. Nothing moves until `Game.step`."""
    return Game(Run(*_load_with_start((level, *later_levels), at, _checked_angle("yaw", yaw))))


def _load_with_start(
    sources: Sequence[Level | PathLike],
    at: tuple[int, ...] | None,
    yaw: float | None,
    hide: Collection[str] = (),
) -> tuple[list[Level], Start]:
    """Load the levels, require each to have a start, and return them with the first one's."""
    at = _checked_cell(at)
    levels = _with_hidden([_as_level(each) for each in without_storeys(sources)], hide, at)
    start = require_start(levels[0], at, yaw)
    for later in levels[1:]:
        require_start(later)
    return levels, start


def _with_hidden(
    levels: list[Level], names: Collection[str], at: tuple[int, ...] | None = None
) -> list[Level]:
    """Hide the named tiles in each level; raise if that takes the floor at `at` from the first."""
    results = hide_in_levels(levels, names)
    if not at:
        return results
    before, after = (storey_of(each[0], at).tile_at(*at[:2]).kind for each in (levels, results))
    if before not in (solid := ("wall", "nothing")) and after in solid:
        raise DungeonError(
            f"{levels[0].label}: column {at[0]}, row {at[1]} is hidden with the secrets; "
            "choose a cell in front of them, or paint the start there"
        )
    return results


def _as_level(level: Level | PathLike) -> Level:
    """Load a path; a `Level` is returned as it is."""
    return level if isinstance(level, Level) else load(level)


def _as_levels(given: Level | PathLike | Sequence[Level | PathLike]) -> list[Level]:
    """Load one level or a list of them, and return a list."""
    sources: Sequence[Any] = given if isinstance(given, list | tuple) else [given]
    if not sources:
        raise values.wrong_value("level", "a level, or a list of one or more", given)
    return [_as_level(each) for each in without_storeys(sources)]


def _in_range(name: str, value: float) -> float:
    """Validate a number against `RANGES[name]`."""
    return values.number(*RANGES[name])(name, value)


def _table_options(
    square: float, bed: tuple[float, float] | None, pixels: int | None
) -> dict[str, object]:
    """Validate the options for prints and tabletop maps, and return them by keyword."""
    if bed is not None:
        if not isinstance(bed, tuple | list) or len(bed) != 2:
            raise values.wrong_value("bed", "a width and a depth, such as (220, 220)", bed)
        bed = _in_range("bed", bed[0]), _in_range("bed", bed[1])
    if pixels is not None:
        pixels = values.integer(*SQUARE_PIXELS)("square_pixels", pixels)
    return {"square": _in_range("square", square), "bed": bed, "square_pixels": pixels}


def _checked_angle(name: str, value: float | None) -> float | None:
    """Validate an optional yaw or pitch, in degrees."""
    return None if value is None else _in_range(name, value)


def _checked_cell(at: tuple[int, ...] | None) -> tuple[int, ...] | None:
    """Validate the optional argument `at` as a column, a row and perhaps a storey."""
    if at is None:
        return None
    try:
        cell = tuple(values.integer(-(10**12), 10**12)("at", each) for each in islice(at, 4))
    except (TypeError, ValueError, DungeonError):
        cell = ()
    if len(cell) not in (2, 3):
        wanted = "a column and a row, such as (3, 7), or with a storey, (3, 7, 1)"
        raise values.wrong_value("at", wanted, at)
    return cell


def _checked_view(
    shading: str, mesh: str, yaw: float | None, pitch: float | None
) -> tuple[float | None, float | None]:
    """Validate the options that `render` and `view` share, and return the yaw and pitch."""
    require_choice("shading", shading, SHADINGS)
    require_choice("mesh mode", mesh, MODES)
    return _checked_angle("yaw", yaw), _checked_angle("pitch", pitch)
