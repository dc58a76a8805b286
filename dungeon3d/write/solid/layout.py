"""A picture of how the parts of a print lie on the table."""

import numpy as np
from PIL import Image, ImageDraw

from ...grid import Array, Box, Bytes, CellGrid, read_cells
from ...level import Level
from ...level.top_view import paint_colors
from ..lettering import font
from ..squares import square_grid
from .parts import Part

_SIDE = 1000  # pixels across all squares, unless the parts would be too small for their names
_MIN_PART_SIDE, _MAX_SQUARE_SIDE, _GAP = 64, 48, 14  # pixels


def layout_picture(level: Level, footprint: Bytes, whole: Box, parts: list[Part]) -> Image.Image:
    """Draw the parts from above in the level's paint colours, labelled and slightly apart.

    `footprint` is the tile printed in each cell, and `whole` the box of squares that was cut.
    """
    colors, squares = paint_colors(level.settings), square_grid(level)
    has_no_paint = np.array([not tile.colors for tile in level.tiles])
    colors[has_no_paint & level.is_open] = colors[level.settings.index("floor")]
    part_side = max(parts[0].box.width, parts[0].box.height)
    zoom = min(_SIDE // max(whole.width, whole.height), _MAX_SQUARE_SIDE)
    zoom = max(zoom, -(-_MIN_PART_SIDE // part_side))
    places = [_part_rectangle(part, whole, zoom) for part in parts]
    right, bottom = np.max(places, axis=0)[2:].tolist()
    sheet = Image.new("RGB", (right + _GAP, bottom + _GAP), "white")
    draw, size = ImageDraw.Draw(sheet), min(max(zoom * part_side // 7, 18), 48)
    for part, place in zip(parts, places, strict=True):
        pixels = colors[_sample(footprint, squares, part.box, zoom), :3]
        is_line = np.logical_or.outer(*(np.arange(side) % zoom == 0 for side in pixels.shape[:2]))
        pixels[is_line & (zoom > 5)] -= pixels[is_line & (zoom > 5)] // 8
        sheet.paste(Image.fromarray(pixels), place[:2])
        draw.rectangle(place, outline="black")
        middle = (place.left + place.right) / 2, (place.top + place.bottom) / 2
        draw.text(middle, part.name, "black", font(size), "mm", stroke_width=3, stroke_fill="white")
    return sheet


def _sample(grid: Bytes, squares: CellGrid, box: Box, zoom: int) -> Array:
    """Sample a grid of cells over a box of squares, at `zoom` pixels to a square."""
    cols, rows = (
        np.floor(first + (np.arange(low * zoom, high * zoom) + 0.5) * squares.cell / zoom)
        for first, low, high in zip(squares.offset, box[:2], box[2:], strict=True)
    )
    return read_cells(grid, cols.astype(np.intp), rows.astype(np.intp)[:, None])


def _part_rectangle(part: Part, whole: Box, zoom: int) -> Box:
    """Return a part's rectangle in the picture, in pixels, at `zoom` pixels to a square."""
    gaps = np.array([part.col + 1, part.row + 1] * 2) * _GAP
    return Box(*(np.array(part.box.relative_to(whole)) * zoom + gaps).tolist())
