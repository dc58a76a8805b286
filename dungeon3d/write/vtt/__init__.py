"""Universal VTT (.dd2vtt): a picture with its walls, doors and lights, for virtual tabletops."""

import base64
import json
import logging
import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from ...errors import DungeonError
from ...grid import Array, CellGrid
from ...grid.grouping import group_starts
from ...grid.outlines import join_segments, simplify_loops
from ...level import Level
from ...level.doorways import doorways_at
from ...level.edges import find_edges, is_closed
from ...level.heights.sectors import VOID
from ...level.sector_map import SectorMap, build_sector_map
from ...level.things import home_cells, things_of
from ...level.tiles import hex_color
from ...options import SQUARE_PIXELS
from ..columns import json_column, lines
from ..files import Chunks, encode
from .battlemap import battlemap

_MIN_PIXELS, _MIN_IN_OLD_FOUNDRY = 20, 50  # pixels to a square that Foundry needs
_FOUNDRY_PIXELS = 100  # to a square: Foundry's default, which some versions of its importer assume
# Default pixels to a square, and the longest side in squares that each is for. The picture stays
# within the 8192 pixels that graphics cards can show, unless Foundry's minimum forces more.
_LONGEST_BY_PIXELS = {_FOUNDRY_PIXELS: 81, 64: 128, 32: 256, _MIN_PIXELS: 512}
_SAFE_SIDE = 4096  # pixels; some programs refuse a longer side
_MAX_SIDE = 10_240  # pixels; the picture may have this side squared in area
_TOLERANCE = 0.08  # cells by which a line of sight may leave a smooth wall

log = logging.getLogger("dungeon3d")


def _tabletop_grid(level: Level) -> CellGrid:
    """Return the tabletop's grid: the cells, or the squares ruled on a map with finer cells."""
    return level.source.squares or CellGrid.over((level.width, level.height), 1)


def _in_squares(level: Level, cols: Array, rows: Array) -> dict[str, Array]:
    """Convert positions in cells to the format's x and y, in tabletop squares."""
    if not (squares := level.source.squares):
        return {"x": cols, "y": rows}
    x, y = (
        (each - first) / squares.cell
        for each, first in zip((cols, rows), squares.offset, strict=True)
    )
    return {"x": x.round(3), "y": y.round(3)}


def _default_pixels(level: Level) -> int:
    """Choose the default pixels to a square by the level's size; raise if it is too large."""
    for pixels, longest in _LONGEST_BY_PIXELS.items():
        if max(_tabletop_grid(level).shape) <= longest:
            return pixels
    raise DungeonError(
        f"{level.label}: {level.width}×{level.height} cells is over the limit of {longest} a side "
        "for a tabletop map; export a part of the picture"
    )


def vtt_files(
    level: Level, path: Path, square_pixels: int | None, engine: str | None
) -> dict[Path, Chunks]:
    """Export the level as a .dd2vtt file; for Roll20, the picture is a PNG beside it."""
    usual = _default_pixels(level)
    pixels = square_pixels or usual
    down, across = _tabletop_grid(level).shape
    if down * across * pixels**2 > _MAX_SIDE**2:
        raise DungeonError(
            f"{level.label}: {across * pixels}×{down * pixels} pixels is over the "
            f"limit of {_MAX_SIDE}×{_MAX_SIDE} in area for a tabletop map; use --square-pixels "
            f"{math.isqrt(_MAX_SIDE**2 // (down * across))} or less"
        )
    _note_picture_size(across, down, pixels)
    sector_map = build_sector_map(level)
    picture = encode(_picture(sector_map, pixels))
    if engine == "roll20":  # its importer cannot use the picture, and the rest is pasted as text
        beside = path.with_name(f"{path.stem}-map.png")
        return {beside: [picture], path: _json_chunks(sector_map, pixels, b"")}
    _note_grid(pixels, is_chosen=bool(square_pixels))
    return {path: _json_chunks(sector_map, pixels, picture)}


def _picture(sector_map: SectorMap, pixels: int) -> Image.Image:
    """Draw the map at `pixels` to a tabletop square, resampling if squares are not cells."""
    level = sector_map.level
    if not (squares := level.source.squares):
        return battlemap(sector_map, pixels)
    cell_pixels = max(math.ceil(pixels / squares.cell), SQUARE_PIXELS[0])
    extent = np.array([*squares.offset, squares.xs[-1], squares.ys[-1]]) * cell_pixels
    size = pixels * squares.shape[1], pixels * squares.shape[0]
    return battlemap(sector_map, cell_pixels).transform(
        size,
        Image.Transform.EXTENT,
        extent.tolist(),
        Image.Resampling.BILINEAR,
        fillcolor=level.settings.background,
    )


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
    down, across = _tabletop_grid(sector_map.level).shape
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
    for key, entries in (
        ("line_of_sight", _line_of_sight),
        ("portals", _portals),
        ("lights", _lights),
    ):
        yield f', "{key}": ['.encode() + entries(sector_map).removesuffix(b",") + b"]"
    yield b', "image": "' + base64.b64encode(picture) + b'"}\n'


def _line_of_sight(sector_map: SectorMap) -> bytes:
    """Format the walls that block sight as comma-terminated JSON polylines."""
    found = find_edges(sector_map)
    # With a seal, empty space counts as wall, so only the rooms get an outline.
    is_outside = (found.front == VOID) & sector_map.level.settings.seal
    is_outside |= sector_map.sectors.is_wall[found.front]
    walls = found.take(is_closed(sector_map, found) & ~is_outside)
    corners, sizes = join_segments(walls.starts, walls.ends)
    if sector_map.corners:  # some programs take only about 5,000 segments
        corners, sizes = simplify_loops(corners, sizes, _TOLERANCE)
        corners = corners.round(3)
    opening, closing = np.full(len(corners), b""), np.full(len(corners), b"")
    opening[group_starts(sizes)], closing[sizes.cumsum() - 1] = b"[", b"]"
    x, y = _in_squares(sector_map.level, *corners.T).values()
    return lines(opening, b'{"x":', x, b',"y":', y, b"}", closing, b",")


def _portals(sector_map: SectorMap) -> bytes:
    """Format doors, secrets and windows as comma-terminated JSON portals.

    A window is a portal that is not closed: importers let it block movement but not light.
    """
    level = sector_map.level
    cols, rows = level.find(level.is_gate | level.settings.of_kind("window"))
    x, y, along_x = cols + 0.5, rows + 0.5, doorways_at(level, cols, rows).spans_x
    half_x, half_y = along_x / 2, ~along_x / 2
    portal = {
        "position": _in_squares(level, x, y),
        "bounds": [_in_squares(level, x + side * half_x, y + side * half_y) for side in (-1, 1)],
        "rotation": ~along_x * math.pi / 2,
        "closed": level.is_gate[level.grid[rows, cols]],
        "freestanding": False,
    }
    return lines(json_column(portal))


def _lights(sector_map: SectorMap) -> bytes:
    """Format the painted lamps as comma-terminated JSON lights."""
    level, entries = sector_map.level, []
    for index, tile in enumerate(level.tiles):
        if tile.light:
            cols, rows = home_cells(things_of(level, index))
            light = {
                "position": _in_squares(level, cols + 0.5, rows + 0.5),
                "range": tile.light.radius / _tabletop_grid(level).cell,
                "intensity": 1,
                "color": hex_color(tile.light.color).replace("#", "ff").lower(),
                "shadows": True,
            }
            entries.append(lines(json_column(light)))
    return b"".join(entries)
