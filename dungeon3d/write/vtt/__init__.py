"""Universal VTT (.dd2vtt): a picture with its walls, doors and lights, for virtual tabletops."""

import base64
import json
import logging
import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ...errors import DungeonError
from ...grid import Array
from ...grid.grouping import group_starts
from ...grid.outlines import join_segments, simplify_loops
from ...level import Level
from ...level.colors import hex_color
from ...level.doorways import doorways_in
from ...level.edges import find_edges, is_closed
from ...level.fences import fence_panels
from ...level.heights.sectors import VOID
from ...level.patches import is_doorway
from ...level.sector_map import SectorMap, build_sector_map
from ...level.things import things_of
from ..columns import json_column, lines
from ..files import ByteStream
from ..pictures import encode
from ..squares import size_in_squares, square_grid
from .battlemap import battlemap
from .canvas import Canvas
from .portals import join_to_walls

_MIN_PIXELS, _MIN_IN_OLD_FOUNDRY = 20, 50  # pixels to a square that Foundry needs
_FOUNDRY_PIXELS = 100  # to a square: Foundry's default, which some versions of its importer assume
# Default pixels to a square, and the longest side in squares that each is for. The picture stays
# within the 8192 pixels that graphics cards can show, unless Foundry's minimum forces more.
_LONGEST_BY_PIXELS = {_FOUNDRY_PIXELS: 81, 64: 128, 32: 256, _MIN_PIXELS: 512}
_SAFE_SIDE = 4096  # pixels; some programs refuse a longer side
_MAX_SIDE = 10_240  # pixels; the picture may have this side squared in area
_TOLERANCE = 0.08  # squares by which a line of sight may leave a smooth wall
_MAX_TOLERANCE = 0.3  # cells; keeps the two sides of the thinnest wall apart
_JAMB_REACH = 1.5  # cells beyond a doorway's rectangle within which a portal finds its jamb
_CORNER_REACH = 0.9  # cells; the same for a doorway that touches a wall only at a corner
_DECIMALS = 3  # of positions in squares

log = logging.getLogger("dungeon3d")


def _default_pixels(level: Level) -> int:
    """Choose the default pixels to a square by the level's size; raise if it is too large."""
    for pixels, longest in _LONGEST_BY_PIXELS.items():
        if max(square_grid(level).shape) <= longest:
            return pixels
    raise DungeonError(
        f"{level.label}: {size_in_squares(level)} is over the limit of {longest} a side "
        "for a tabletop map; export a part of the picture"
    )


def vtt_files(
    level: Level, path: Path, square_pixels: int | None, engine: str | None
) -> dict[Path, ByteStream]:
    """Export the level as a .dd2vtt file; for Roll20, the picture is a PNG beside it."""
    usual = _default_pixels(level)
    pixels = square_pixels or usual
    squares = square_grid(level)
    down, across = squares.shape
    if down * across * pixels**2 > _MAX_SIDE**2:
        raise DungeonError(
            f"{level.label}: {across * pixels}×{down * pixels} pixels is over the "
            f"limit of {_MAX_SIDE}×{_MAX_SIDE} in area for a tabletop map; use --square-pixels "
            f"{math.isqrt(_MAX_SIDE**2 // (down * across))} or less"
        )
    _note_picture_size(across, down, pixels)
    if level.path and level.path.suffix.lower().endswith("vtt"):
        log.warning(
            f"walls and doors are rounded to cells; a tabletop can take {level.path.name} itself"
        )
    sector_map = build_sector_map(level)
    picture = encode(battlemap(sector_map, Canvas.of(level, squares, pixels)))
    if engine == "roll20":  # its importer cannot use the picture, and the rest is pasted as text
        beside = path.with_name(f"{path.stem}-map.png")
        return {beside: [picture], path: _json_chunks(sector_map, pixels, b"")}
    _note_grid(pixels, is_chosen=bool(square_pixels))
    return {path: _json_chunks(sector_map, pixels, picture)}


def _note_picture_size(across: int, down: int, pixels: int) -> None:
    """Warn if a map of `across` × `down` squares has more pixels than some programs accept."""
    if pixels > (fitting := _SAFE_SIDE // max(across, down)):
        fewer = f"--square-pixels {fitting} would fit"
        log.warning(
            f"the picture is {across * pixels}×{down * pixels} pixels, and some "
            f"programs refuse more than {_SAFE_SIDE} a side; "
            + (fewer if fitting >= _MIN_PIXELS else "if yours does, export a part of the level")
        )


def _note_grid(pixels: int, is_chosen: bool) -> None:
    """Warn if a square has too few pixels for Foundry, or by default fewer than it may assume."""
    if pixels != _FOUNDRY_PIXELS and not is_chosen:
        log.warning(
            f"Foundry's importer may assume {_FOUNDRY_PIXELS} pixels to a square; if its grid "
            f"does not fit the picture, set the scene's grid size to {pixels}"
        )
    if pixels < _MIN_IN_OLD_FOUNDRY:
        log.warning(
            f"a square is {pixels} pixels; Foundry needs {_MIN_PIXELS} from version 12, and "
            f"{_MIN_IN_OLD_FOUNDRY} before that; --square-pixels sets them"
        )


def _json_chunks(sector_map: SectorMap, pixels: int, picture: bytes) -> Iterator[bytes]:
    """Yield the file's JSON, with the PNG bytes `picture` embedded in base64."""
    level = sector_map.level
    down, across = square_grid(level).shape
    head = {
        "format": 0.3,
        "resolution": {
            "map_origin": {"x": 0, "y": 0},
            "map_size": {"x": across, "y": down},
            "pixels_per_grid": pixels,
        },
        "environment": {"baked_lighting": False, "ambient_light": "ffffffff"},
        "objects_line_of_sight": [],
    }
    yield json.dumps(head).removesuffix("}").encode()
    corners, sizes = _wall_lines(sector_map)
    for key, entries in (
        ("line_of_sight", _line_of_sight(corners, sizes)),
        ("portals", _portals(level, corners, sizes)),
        ("lights", _lights(level)),
    ):
        yield f', "{key}": ['.encode() + entries.removesuffix(b",") + b"]"
    yield b', "image": "' + base64.b64encode(picture) + b'"}\n'


def _in_squares(level: Level, points: Array) -> Array:
    """Convert complex points from grid space to tabletop squares."""
    squares = square_grid(level)
    return np.asarray((points - complex(*squares.offset)) / squares.cell)


def _position(points: Array) -> dict[str, Array]:
    """Return complex points in squares as the format's x and y."""
    return {"x": points.real.round(_DECIMALS), "y": points.imag.round(_DECIMALS)}


def _wall_lines(sector_map: SectorMap) -> tuple[Array, Array]:
    """Return the (n, 2) corners of the loops that block sight, in squares, and each loop's size."""
    level, found = sector_map.level, find_edges(sector_map)
    # With a seal, empty space counts as wall, so only the rooms get an outline.
    is_outside = (found.front == VOID) & level.settings.seal
    is_outside |= sector_map.sectors.is_wall[found.front]
    walls = found.take(is_closed(sector_map, found) & ~is_outside)
    corners, sizes = join_segments(walls.starts, walls.ends)
    if sector_map.corners:  # some programs take only about 5,000 segments
        tolerance = min(_TOLERANCE * level.square_cells, _MAX_TOLERANCE)
        corners, sizes = simplify_loops(corners, sizes, tolerance)
    squares = square_grid(level)
    scaled = ((corners - squares.offset) / squares.cell).round(_DECIMALS)
    is_whole = corners.dtype.kind == "i" and not (scaled % 1).any()
    return scaled.astype(int) if is_whole else scaled, sizes


def _line_of_sight(corners: Array, sizes: Array) -> bytes:
    """Format the result of `_wall_lines` as comma-terminated JSON polylines."""
    opening, closing = np.full(len(corners), b""), np.full(len(corners), b"")
    opening[group_starts(sizes)], closing[sizes.cumsum() - 1] = b"[", b"]"
    return lines(opening, b'{"x":', corners[:, 0], b',"y":', corners[:, 1], b"}", closing, b",")


def _portals(level: Level, corners: Array, sizes: Array) -> bytes:
    """Format doorways and fences as comma-terminated JSON portals that meet the wall lines.

    A window or a fence is a portal that is not closed, which blocks movement but not light.
    """
    found = doorways_in(level, is_doorway(level), level.box)
    halves = (found.axes * found.widths / 2)[:, None] * (-1, 1)
    bounds = _in_squares(level, found.middles[:, None] + halves)
    if level.square_cells > 1:  # a patch's rectangle is only fitted, and may miss its jambs
        points, cell = corners @ (1, 1j), 1 / square_grid(level).cell
        walls = np.delete(np.stack([points, np.roll(points, -1)], 1), sizes.cumsum() - 1, axis=0)
        has_jamb = (level.is_wall | is_doorway(level))[found.jambs]
        to_jamb = _JAMB_REACH + np.minimum(found.depths, level.square_cells)[:, None] / 2
        reach = np.where(has_jamb, to_jamb, _CORNER_REACH)
        bounds = join_to_walls(bounds, walls, reach * cell, _CORNER_REACH * cell)
    fences = np.stack(fence_panels(level, level.box).joined()[:2], axis=1)
    bounds = np.concatenate([bounds, _in_squares(level, fences)])
    portal = {
        "position": _position(bounds.mean(axis=1)),
        "bounds": [_position(ends) for ends in bounds.T],
        "rotation": np.angle(bounds[:, 1] - bounds[:, 0]),
        "closed": np.pad(level.is_gate[level.grid[found.rows, found.cols]], (0, len(fences))),
        "freestanding": False,
    }
    return lines(json_column(portal))


def _lights(level: Level) -> bytes:
    """Format the painted lamps as comma-terminated JSON lights."""
    entries = []
    for index, tile in enumerate(level.tiles):
        if tile.light:
            things = things_of(level, index)
            light = {
                "position": _position(_in_squares(level, things["col"] + 1j * things["row"])),
                "range": float(tile.light.radius),
                "intensity": 1,
                "color": hex_color(tile.light.color).replace("#", "ff").lower(),
                "shadows": True,
            }
            entries.append(lines(json_column(light)))
    return b"".join(entries)
