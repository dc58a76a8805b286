"""A picture of how the parts of a print lie on the table."""

import numpy as np
from PIL import Image, ImageDraw

from ...grid import Box
from ...level import Level
from ...level.top_view import paint_colors
from ..lettering import font
from .parts import Part
from .plan import Plan

_SIDE = 1000  # pixels across all cells, unless the parts would be too small for their names
_MIN_PART_SIDE, _MAX_CELL_SIDE, _GAP = 64, 48, 14  # pixels


def layout_picture(level: Level, plan: Plan, parts: list[Part]) -> Image.Image:
    """Draw the parts from above in the level's paint colours, labelled and slightly apart."""
    whole, colors = plan.bounds(), paint_colors(level.settings)
    part_side = max(parts[0].box.width, parts[0].box.height)
    cell = min(_SIDE // max(whole.width, whole.height), _MAX_CELL_SIDE)
    cell = max(cell, -(-_MIN_PART_SIDE // part_side))
    places = [_part_rectangle(part, whole, cell) for part in parts]
    right, bottom = np.max(places, axis=0)[2:].tolist()
    sheet = Image.new("RGB", (right + _GAP, bottom + _GAP), "white")
    draw, size = ImageDraw.Draw(sheet), min(max(cell * part_side // 7, 18), 48)
    for part, place in zip(parts, places, strict=True):
        pixels = colors[plan.grid(part.box), :3].repeat(cell, axis=0).repeat(cell, axis=1)
        is_line = np.logical_or.outer(*(np.arange(side) % cell == 0 for side in pixels.shape[:2]))
        pixels[is_line & (cell > 5)] -= pixels[is_line & (cell > 5)] // 8
        sheet.paste(Image.fromarray(pixels), place[:2])
        draw.rectangle(place, outline="black")
        middle = (place.left + place.right) / 2, (place.top + place.bottom) / 2
        draw.text(middle, part.name, "black", font(size), "mm", stroke_width=3, stroke_fill="white")
    return sheet


def _part_rectangle(part: Part, whole: Box, cell: int) -> Box:
    """Return a part's rectangle in the picture, in pixels, at `cell` pixels to a cell."""
    gaps = np.array([part.col + 1, part.row + 1] * 2) * _GAP
    return Box(*(np.array(part.box.relative_to(whole)) * cell + gaps).tolist())
