"""The picture of `check --picture`: each storey, enlarged, with its findings and the route."""

import math
from collections.abc import Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from ..grid import Array
from ..level import Level
from ..level.navigation.unfolding import row_stride
from ..level.top_view import map_picture, paint_colors
from ..read.image import on_white
from ..write.lettering import font
from .findings import Finding
from .route import winning_route

ROUTE_INK, KEY_INK = "#0050FF", "#B06000"
_TARGET_SIDE = 1024  # pixels that a small level's longer side is enlarged to, roughly
_MAX_SIDE = 4096  # pixels, of all the storeys in a row
_MOST_ACROSS = 4  # storeys in a row
_MARGIN = 48  # pixels; room for the rings round cells on the edge
_BACKGROUND = "#E8E8E8"
_WITHOUT_PAINT = 0.7  # of the colour of the first tile of its kind
_TINT_OPACITY = 0.55  # of the tiles' colours over the original picture
_SEVERITY_COLORS = {"error": "#D00000", "warning": "#101010"}


class _Panels(NamedTuple):
    """Where the storeys lie in the picture, in pixels."""

    corners: Array  # (storeys, 2): the top left of each
    cell: Array  # (2,): the size of a cell
    square: float  # the side of a square

    def middle(self, col: int, row: int, storey: int = 0) -> Array:
        """Return the (2,) pixel at the middle of a cell."""
        return np.asarray(self.corners[storey] + (col + 0.5, row + 0.5) * self.cell)


def marked_picture(
    level: Level, findings: Sequence[Finding], *originals: Image.Image | None
) -> Image.Image:
    """Draw the storeys side by side, with the route to the exit and a ring on each finding.

    Given a storey's original picture, its tiles are blended over it, to show how it was read.
    """
    down = math.ceil(level.storeys / _MOST_ACROSS)
    across = math.ceil(level.storeys / down)
    plans = [
        _draw_storey(storey, original, _MAX_SIDE // across)
        for storey, original in zip_longest(level.all_storeys, originals)
    ]
    size = np.array(plans[0].size)
    slots = np.transpose(np.divmod(range(level.storeys), across)[::-1])
    cell = size / (level.width, level.height)
    panels = _Panels(_MARGIN + slots * (size + _MARGIN), cell, cell[0] * level.square_cells)
    width, height = (_MARGIN + (across, down) * (size + _MARGIN)).tolist()
    draw = ImageDraw.Draw(picture := Image.new("RGB", (width, height), _BACKGROUND))
    for storey, (left, top) in enumerate(panels.corners.tolist()):
        picture.paste(plans[storey], (left, top))
        if level.stack:
            draw.text((left, top - 10), f"storey {storey}", "black", font(22), anchor="ls")

    radius = max(12, 0.7 * panels.square)
    _draw_route(draw, level, panels)
    _draw_keys(draw, findings, panels, radius)
    _draw_rings(draw, findings, panels, radius)
    return picture


def _draw_storey(level: Level, original: Image.Image | None, most: int) -> Image.Image:
    """Draw one storey's cells, at most `most` pixels a side, over any picture that it has."""
    cells = _draw_cells(level, most)
    if original and level.source.cells:
        page = level.source.cells.cut_out(on_white(original), cells.size, _BACKGROUND)
        cells = Image.blend(page, cells, _TINT_OPACITY)
    if level.floor_picture and level.source.coordinates:  # a battlemap's own art
        art = Image.fromarray(level.floor_picture.still).convert("RGB").resize(cells.size)
        cells = Image.blend(art, cells, _TINT_OPACITY)
    return cells


def _draw_cells(level: Level, most: int) -> Image.Image:
    """Draw each cell as a square of its paint colour; unknown colours stay as painted."""
    colors, kinds = paint_colors(level.settings), [tile.kind for tile in level.tiles]
    for index, tile in enumerate(level.tiles[1:], 1):
        if not tile.colors:  # it has only a symbol, and its grey would pass for a wall
            colors[index, :3] = colors[kinds.index(tile.kind), :3] * _WITHOUT_PAINT
    cells = map_picture(level, colors, most).convert("RGB")
    if (unknown := level.source.unknown_colors) and cells.size == (level.width, level.height):
        pixels = np.array(cells)
        pixels[unknown.cells] = unknown.colors
        cells = Image.fromarray(pixels)
    longest = max(cells.size)
    zoom = min(48, max(_TARGET_SIDE // longest, min(4, most // longest)))
    return cells.resize((cells.width * zoom, cells.height * zoom), Image.Resampling.NEAREST)


def _draw_route(draw: ImageDraw.ImageDraw, level: Level, panels: _Panels) -> None:
    """Draw a winning route through the middles of its cells.

    A jump is a dotted line. A step to another storey is drawn in both, and ends in a triangle that
    points up or down.
    """
    lines, dots, arrows, square = [], list[Array](), [], panels.square
    for here, there in pairwise(winning_route(level)):
        cols, rows = np.transpose([here.cell, there.fetches or there.cell])
        places = list(zip(cols, *np.divmod(rows, row_stride(level))[::-1], strict=True))
        start, end = (panels.middle(*place) for place in places)
        first, last = (place[2] for place in places)
        if there.is_jump:
            count = 2 + int(np.hypot(*(end - start)) / max(square / 3, 6))
            dots += list(np.linspace(start, end, count))
            continue
        shift = panels.corners[last] - panels.corners[first]
        lines.append((start, end - shift))
        if first != last:
            lines.append((start + shift, end))
            arrows += [(at, 0 if last > first else 180) for at in (end - shift, start + shift)]
    for ink, width in ("white", square / 3.5), (ROUTE_INK, square / 7):
        for start, end in lines:
            draw.line([*start, *end], ink, max(1, round(width)))
        for point in [end for _, end in lines] + dots:
            draw.circle(point.tolist(), max(width / 2 - 0.5, 0), ink)
    for point, turn in arrows:
        draw.regular_polygon(
            (*point.tolist(), max(square / 2.2, 8)), 3, turn, ROUTE_INK, "white", 2
        )


def _draw_keys(
    draw: ImageDraw.ImageDraw, findings: Sequence[Finding], panels: _Panels, radius: float
) -> None:
    """Ring the key of each lock among the findings, and draw a line from it to the lock."""
    for finding in findings:
        lock = panels.middle(finding.col, finding.row, finding.storey)
        if finding.key and ((key := panels.middle(*finding.key)) != lock).any():
            rim = (lock - key) * radius / np.hypot(*(lock - key))
            for ink, spread in ("white", 2), (KEY_INK, 0):
                draw.line([*key + rim, *lock - rim], ink, 2 + spread)
                draw.circle(key.tolist(), radius + spread, outline=ink, width=4 + 2 * spread)


def _draw_rings(
    draw: ImageDraw.ImageDraw, findings: Sequence[Finding], panels: _Panels, radius: float
) -> None:
    """Draw a numbered ring round the cell of each finding."""
    middles = [panels.middle(each.col, each.row, each.storey).tolist() for each in findings]
    badges = []
    for index, (x, y) in enumerate(middles):
        ink = _SEVERITY_COLORS[findings[index].severity]
        draw.circle((x, y), radius + 2, outline="white", width=8)
        draw.circle((x, y), radius, outline=ink, width=4)
        badges.append(((x + radius - 26 * middles[:index].count([x, y]), y - radius), ink))
    for number, (badge, ink) in enumerate(badges, 1):  # last, so that no ring hides a number
        draw.circle(badge, 13, ink, "white", 2)
        draw.text(badge, str(number), "white", font(15), anchor="mm")
