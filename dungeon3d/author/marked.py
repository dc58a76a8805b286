"""The level, enlarged, with the findings of `check` ringed and numbered."""

from collections.abc import Sequence

from PIL import Image, ImageDraw

from ..grid import CellGrid
from ..level import Level
from ..level.top_view import map_picture, paint_colors
from ..write.lettering import font
from .check import Finding
from .route import draw_keys, draw_way

_SIDE = 1024  # pixels aimed at
_LARGEST = 4096
_MARGIN = 48  # room for the rings of cells on the edge
_PAPER = "#E8E8E8"
_TINT = 0.55
_INKS = {"error": "#D00000", "warning": "#101010"}


def marked_picture(
    level: Level, findings: Sequence[Finding], original: Image.Image | None = None
) -> Image.Image:
    """With the `original` picture, the level is drawn over it, for the reading to be judged."""
    cells = (
        _over(original, level, level.source.cells)
        if original and level.source.cells
        else _enlarged(level)
    )
    zoom = cells.width / level.width
    picture = Image.new("RGB", (cells.width + 2 * _MARGIN, cells.height + 2 * _MARGIN), _PAPER)
    picture.paste(cells, (_MARGIN, _MARGIN))

    draw, radius = ImageDraw.Draw(picture), max(12, 0.7 * zoom)

    def middle(col: int, row: int) -> tuple[float, float]:
        x, y = (col + 0.5) * cells.width / level.width, (row + 0.5) * cells.height / level.height
        return _MARGIN + x, _MARGIN + y

    draw_way(draw, level, middle)
    draw_keys(draw, findings, middle, radius)
    badges = []
    for index, finding in enumerate(findings):
        x, y = middle(finding.col, finding.row)
        ink = _INKS[finding.severity]
        draw.circle((x, y), radius + 2, outline="white", width=8)
        draw.circle((x, y), radius, outline=ink, width=4)
        earlier = sum(other[2:4] == finding[2:4] for other in findings[:index])
        badges.append(((x + radius - 26 * earlier, y - radius), ink))
    for number, (badge, ink) in enumerate(badges, 1):  # last, so that no ring hides a number
        draw.circle(badge, 13, ink, "white", 2)
        draw.text(badge, str(number), "white", font(15), anchor="mm")
    return picture


def _enlarged(level: Level) -> Image.Image:
    cells = map_picture(level, paint_colors(level.settings), _LARGEST).convert("RGB")
    if level.source.unknown_colors and cells.size == (level.width, level.height):
        colors = level.source.unknown_colors.cells[..., None].repeat(3, axis=2).astype("u1")
        colors[level.source.unknown_colors.cells] = level.source.unknown_colors.colors
        cells.paste(
            Image.fromarray(colors), mask=Image.fromarray(level.source.unknown_colors.cells)
        )
    longest = max(cells.size)
    zoom = min(48, max(_SIDE // longest, min(4, _LARGEST // longest)))
    return cells.resize((cells.width * zoom, cells.height * zoom), Image.Resampling.NEAREST)


def _over(original: Image.Image, level: Level, cells: CellGrid) -> Image.Image:
    """The part of the picture that the cells cover, tinted with their tiles."""
    tints = _enlarged(level)
    page = Image.new("RGBA", original.size, "white")
    page.alpha_composite(original.convert("RGBA"))
    page = page.convert("RGB").rotate(cells.turn, Image.Resampling.BILINEAR, fillcolor="white")
    # Shrink first, or thin lines would fall between the samples.
    step = max(1, int((cells.xs[-1] - cells.xs[0]) / tints.width))
    extent = [each / step for each in (cells.xs[0], cells.ys[0], cells.xs[-1], cells.ys[-1])]
    smooth = Image.Resampling.BILINEAR if cells.cell > 1 else Image.Resampling.NEAREST
    page = page.reduce(step).transform(
        tints.size, Image.Transform.EXTENT, extent, smooth, fillcolor=_PAPER
    )
    return Image.blend(page, tints, _TINT)
