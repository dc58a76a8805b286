"""Parse and validate a Universal VTT file. Points are complex, in squares from the map's corner."""

import base64
import json
import math
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from ...errors import DungeonError, FileError, short_repr
from ...grid import Array, Mask
from ..image import MAX_SIDE, normalize_mode, translate_image_errors
from ..reading import read_text_file

MAX_SQUARES = 512  # along a side
MAX_POINTS = 1_000_000  # of all lines of sight
MAX_ITEMS = 10_000  # portals, and lights
_MAX_MEGABYTES = 256
_MAX_PICTURE_SIDE = 13_000  # pixels; the limit is on the area
_FARTHEST = 1e6  # squares; no coordinate is larger


class Battlemap(NamedTuple):
    """What a Universal VTT file says."""

    origin: complex  # of the map's top left corner, in the file's own coordinates
    size: complex
    walls: Array  # (n, 2): the ends of each segment of a line of sight
    wall_lines: Array  # (n,): the polyline that each belongs to
    portals: Array  # (m, 2): the ends of each
    is_closed: Mask  # (m,)
    lights: Array  # (k,)
    light_ranges: Array  # (k,) squares
    light_colors: Array  # (k, RGB)
    light_intensities: Array  # (k,) 1 is the usual
    is_prelit: bool  # the picture has its lighting painted in
    picture: Image.Image | None


def read_battlemap_file(path: Path) -> Battlemap:
    """Read a file, or raise an error that names its kind and its fault."""
    try:
        text = read_text_file(path, _MAX_MEGABYTES << 20, f"{_MAX_MEGABYTES} MB")
        return _parse(json.loads(text))
    except FileError as error:
        fault = error.cause
    except DungeonError as error:
        fault = str(error)
    except (json.JSONDecodeError, RecursionError):
        fault = "it is cut off, or is not JSON; export it again"
    except ValueError:  # Python refuses a number of thousands of digits
        fault = "it holds a number that is far too long"
    raise FileError(path, f"this Universal VTT file cannot be read: {fault}")


def _parse(file: Any) -> Battlemap:
    resolution = _field(file, "resolution", dict)
    size = _point("map_size", _field(resolution, "map_size", dict))
    origin = _point("map_origin", _field(resolution, "map_origin", dict, {"x": 0, "y": 0}))
    if not all(1 <= side <= MAX_SQUARES for side in (size.real, size.imag)):
        raise DungeonError(
            f"its map_size is {size.real:g}×{size.imag:g}, and the limit is 1 to {MAX_SQUARES} "
            "squares a side"
        )
    lines = [
        line
        for key in ("line_of_sight", "objects_line_of_sight")
        for line in _items(file, key, list, MAX_POINTS)
    ]
    lengths = np.array([len(line) for line in lines], int)
    if lengths.sum() > MAX_POINTS:
        raise DungeonError(f"its lines are over the limit of {MAX_POINTS:,} points")
    points = _points("line_of_sight", [point for line in lines for point in line]) - origin
    owners = np.arange(len(lines)).repeat(lengths)
    firsts = np.flatnonzero(owners[:-1] == owners[1:])

    portals, lights = (_items(file, key, dict, MAX_ITEMS) for key in ("portals", "lights"))
    bounds = [_field(portal, "bounds", list) for portal in portals]
    if any(len(ends) != 2 for ends in bounds):
        raise DungeonError("the bounds of a portal must be two points")
    lights = [each for each in lights if _number("intensity", each.get("intensity", 1)) > 0]
    return Battlemap(
        origin,
        size,
        np.stack([points[firsts], points[firsts + 1]], axis=1),
        owners[firsts],
        _points("bounds", [end for ends in bounds for end in ends]).reshape(-1, 2) - origin,
        np.array([_field(portal, "closed", bool, True) for portal in portals], bool),
        _points("lights", [_field(each, "position", dict) for each in lights]) - origin,
        np.array([_number("range", each.get("range")) for each in lights]),
        np.array([_color(_field(each, "color", str, "ffffff")) for each in lights]).reshape(-1, 3),
        np.array([each.get("intensity", 1) for each in lights], float),
        _field(file, "environment", dict, {}).get("baked_lighting") is True,
        _picture(_field(file, "image", str, "")),
    )


def _field(table: Any, key: str, kind: type, default: Any = None) -> Any:
    """Return a JSON object's value of a given type. A missing or null one gives any `default`."""
    value = table.get(key) if isinstance(table, dict) else None
    if value is None and default is None:
        raise DungeonError(f"it has no {key}")
    if value is not None and not isinstance(value, kind):
        raise DungeonError(f"its {key} cannot be {short_repr(value)}")
    return default if value is None else value


def _items(file: Any, key: str, kind: type, most: int) -> list[Any]:
    """Return an optional list of at most `most` values of one type."""
    items: list[Any] = _field(file, key, list, [])
    if len(items) > most:
        raise DungeonError(f"its {key} are over the limit of {most:,}")
    if wrong := [each for each in items if not isinstance(each, kind)]:
        raise DungeonError(f"its {key} cannot hold {short_repr(wrong[0])}")
    return items


def _number(key: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) < _FARTHEST:
        raise DungeonError(f"{key} has {short_repr(value)} in place of a number")
    return float(value)


def _point(key: str, point: Any) -> complex:
    if not isinstance(point, dict):
        raise DungeonError(f"{key} has {short_repr(point)} in place of a point")
    return complex(_number(key, point.get("x")), _number(key, point.get("y")))


def _points(key: str, points: list[Any]) -> Array:
    return np.array([_point(key, point) for point in points], complex)


def _color(text: str) -> list[int]:
    """Parse AARRGGBB or RRGGBB to RGB."""
    try:
        *_, red, green, blue = bytes.fromhex(text.removeprefix("#"))
    except ValueError:
        raise DungeonError(f"a light's color cannot be {short_repr(text)}") from None
    return [red, green, blue]


def _picture(encoded: str) -> Image.Image | None:
    """Decode the picture, and shrink it by a whole factor if a floor picture must be smaller."""
    if not encoded:
        return None
    try:
        with translate_image_errors("its image"):
            stream = BytesIO(base64.b64decode(encoded.rpartition(",")[2]))
            image: Image.Image = Image.open(stream, formats=["PNG", "WEBP", "JPEG"])
            if (area := image.width * image.height) <= _MAX_PICTURE_SIDE**2:
                image.load()
                factor = math.ceil(math.sqrt(area) / MAX_SIDE)
                return (
                    normalize_mode(image) if factor == 1 else image.convert("RGBA").reduce(factor)
                )
    except FileError as error:
        if not isinstance(error.__context__, Image.DecompressionBombError):
            raise DungeonError("its image is damaged, or no PNG, WebP or JPEG") from None
    raise DungeonError(
        f"its image is over the limit of {_MAX_PICTURE_SIDE:,}×{_MAX_PICTURE_SIDE:,} pixels in "
        "area; export it with fewer pixels to a square"
    )
