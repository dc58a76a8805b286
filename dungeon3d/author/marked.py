"""The picture of `check --picture`: the level, enlarged, with each finding ringed and numbered."""

from collections.abc import Sequence

from PIL import Image, ImageDraw

from ..grid import CellGrid
from ..level import Level
from ..level.top_view import map_picture, paint_colors
from ..read.image import on_white
from ..write.lettering import font
from .findings import Finding
from .route import draw_keys, draw_route

_TARGET_SIDE = 1024  # pixels that a small level's longer side is enlarged to, roughly
_MAX_SIDE = 4096  # pixels
_MARGIN = 48  # pixels; room for the rings round cells on the edge
_BACKGROUND = "#E8E8E8"
_TINT_OPACITY = 0.55  # of the tiles' colours over the original picture
_SEVERITY_COLORS = {"error": "#D00000", "warning": "#101010"}


def marked_picture(
    level: Level, findings: Sequence[Finding], original: Image.Image | None = None
) -> Image.Image:
    """Draw the level from above, with the route to its exit and a numbered ring on each finding.

    Given the `original` picture, the tiles are blended over it, to show how it was read.
    """
    cells = (
        _overlay_on_original(original, level, level.source.cells)
        if original and level.source.cells
        else _draw_cells(level)
    )
    if level.floor_picture and level.source.coordinates:  # a battlemap's own art
        art = Image.fromarray(level.floor_picture.still).convert("RGB").resize(cells.size)
        cells = Image.blend(art, cells, _TINT_OPACITY)
    zoom = cells.width / level.width
    picture = Image.new("RGB", (cells.width + 2 * _MARGIN, cells.height + 2 * _MARGIN), _BACKGROUND)
    picture.paste(cells, (_MARGIN, _MARGIN))

    draw, radius = ImageDraw.Draw(picture), max(12, 0.7 * zoom * level.square_cells)

    def middle(col: int, row: int) -> tuple[float, float]:
        x, y = (col + 0.5) * cells.width / level.width, (row + 0.5) * cells.height / level.height
        return _MARGIN + x, _MARGIN + y

    draw_route(draw, level, middle)
    draw_keys(draw, findings, middle, radius)
    badges = []
    for index, finding in enumerate(findings):
        x, y = middle(finding.col, finding.row)
        ink = _SEVERITY_COLORS[finding.severity]
        draw.circle((x, y), radius + 2, outline="white", width=8)
        draw.circle((x, y), radius, outline=ink, width=4)
        earlier = sum(other[2:4] == finding[2:4] for other in findings[:index])
        badges.append(((x + radius - 26 * earlier, y - radius), ink))
    for number, (badge, ink) in enumerate(badges, 1):  # last, so that no ring hides a number
        draw.circle(badge, 13, ink, "white", 2)
        draw.text(badge, str(number), "white", font(15), anchor="mm")
    return picture


def _draw_cells(level: Level) -> Image.Image:
    """Draw each cell as a square of its paint colour; unknown colours stay as painted."""
    cells = map_picture(level, paint_colors(level.settings), _MAX_SIDE).convert("RGB")
    if level.source.unknown_colors and cells.size == (level.width, level.height):
        colors = level.source.unknown_colors.cells[..., None].repeat(3, axis=2).astype("u1")
        colors[level.source.unknown_colors.cells] = level.source.unknown_colors.colors
        cells.paste(
            Image.fromarray(colors), mask=Image.fromarray(level.source.unknown_colors.cells)
        )
    longest = max(cells.size)
    zoom = min(48, max(_TARGET_SIDE // longest, min(4, _MAX_SIDE // longest)))
    return cells.resize((cells.width * zoom, cells.height * zoom), Image.Resampling.NEAREST)


def _overlay_on_original(original: Image.Image, level: Level, cells: CellGrid) -> Image.Image:
    """Straighten and crop the original picture to the cell grid, and tint it with the tiles."""
    tints = _draw_cells(level)
    page = cells.cut_out(on_white(original), tints.size, _BACKGROUND)
    return Image.blend(page, tints, _TINT_OPACITY)
