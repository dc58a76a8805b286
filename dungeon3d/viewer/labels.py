"""The RGBA pictures that the HUD is made of. They are cached, so that each is uploaded once."""

import textwrap
from collections.abc import Sequence
from functools import lru_cache
from itertools import product

from PIL import Image, ImageDraw

from ..level.tiles import Art
from ..scene.hud_style import PLAIN, Style
from ..world.sprites import ahead
from ..write.lettering import choose_font, font

_SUPERSAMPLE = 3  # antialiases, and spaces small letters more evenly than hinting does


@lru_cache(maxsize=32)
def label(
    text: str, size: int, style: Style = PLAIN, ink: str | None = None, width: int = 10_000
) -> Image.Image:
    """Draw text of font size `size` on a rounded card, wrapped at about `width` pixels."""
    text, face = choose_font(text)
    typeface = font(size * _SUPERSAMPLE, face)
    lines = []
    for paragraph in text.split("\n"):
        letter_width = typeface.getlength(paragraph) / max(len(paragraph), 1) / _SUPERSAMPLE
        line_length = max(12, int(width / max(0.56 * size, 1.1 * letter_width)))
        lines += textwrap.wrap(paragraph, line_length, max_lines=6)
    size *= _SUPERSAMPLE
    line_height = 1.4 * size
    text_width = max(map(typeface.getlength, lines), default=0)
    card, draw = _blank_card(
        text_width + 1.4 * size, len(lines) * line_height + 0.6 * size, size, style
    )
    ink = ink or style.ink
    for number, line in enumerate(lines):
        draw.text(
            (0.7 * size, 0.3 * size + (number + 0.5) * line_height), line, ink, typeface, "lm"
        )
    return card.reduce(_SUPERSAMPLE)


@lru_cache(maxsize=4)
def table(title: str, rows: Sequence[tuple[str, str]], size: int, style: Style) -> Image.Image:
    """Draw a card with a title above two columns of (name, value) rows."""
    size *= _SUPERSAMPLE
    title, face = choose_font(title)
    left, right = (max(font(size).getlength(row[side]) for row in rows) for side in (0, 1))
    line_height, heading = 1.55 * size, font(round(1.5 * size), face)
    width = max(left + right + 1.5 * size, heading.getlength(title)) + 4 * size
    card, draw = _blank_card(
        width, (len(rows) + 3.2) * line_height, size, style._replace(paper=(*style.paper[:3], 230))
    )
    if style.rim:
        _draw_ornaments(draw, card.size, size, 2.05 * line_height, style)
    draw.text((width / 2, 1.3 * line_height), title, style.accent, heading, "mm")
    gutter = (width + left - right) / 2
    for number, (name, value) in enumerate(rows):
        middle = (number + 2.8) * line_height
        draw.text((gutter - 0.75 * size, middle), name, style.accent, font(size), "rm")
        draw.text((gutter + 0.75 * size, middle), value, style.ink, font(size), "lm")
    return card.reduce(_SUPERSAMPLE)


@lru_cache(maxsize=16)
def badge(art: Art, side: int, style: Style) -> Image.Image:
    """Draw a sprite on a square card of `side` pixels."""
    side *= _SUPERSAMPLE
    card = _blank_card(side, side, side // 3, style)[0]
    sprite = Image.fromarray(art.still)
    sprite = sprite.crop(sprite.getbbox())
    zoom = 0.8 * card.width / max(sprite.size)
    width, height = (max(1, round(zoom * length)) for length in sprite.size)
    sprite = sprite.resize((width, height), Image.Resampling.NEAREST)
    card.alpha_composite(sprite, ((card.width - width) // 2, (card.height - height) // 2))
    return card.reduce(_SUPERSAMPLE)


@lru_cache(maxsize=128)
def arrow(yaw: int, size: int) -> Image.Image:
    """Draw the player's arrow, `size` pixels square, pointing `yaw` degrees clockwise from up."""
    side = size * _SUPERSAMPLE
    picture = Image.new("RGBA", (side, side))
    shape = (0, 0.48), (140, 0.46), (180, 0.15), (220, 0.46)
    points = [ahead(side / 2, side / 2, yaw + turn, reach * side) for turn, reach in shape]
    ImageDraw.Draw(picture).polygon(points, "#FF3B30", "white", max(1, side // 14))
    return picture.reduce(_SUPERSAMPLE)


def _blank_card(
    width: float, height: float, size: int, style: Style
) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    """An empty rounded card, and a context to draw on it. The font `size` scales its corners."""
    card = Image.new("RGBA", (round(width), round(height)))
    draw = ImageDraw.Draw(card)
    whole, radius = (0, 0, card.width - 1, card.height - 1), size // (8 if style.rim else 3)
    draw.rounded_rectangle(whole, radius, style.paper, style.rim, max(size // 16, _SUPERSAMPLE))
    return card, draw


def _draw_ornaments(
    draw: ImageDraw.ImageDraw, card: tuple[int, int], size: int, rule_y: float, style: Style
) -> None:
    """Draw a themed card's inner frame, its corner studs and the rule under its title."""
    (width, height), inset = card, 0.45 * size
    xs, ys = (inset, width - 1 - inset), (inset, height - 1 - inset)
    draw.rectangle((xs[0], ys[0], xs[1], ys[1]), outline=style.rim, width=_SUPERSAMPLE)
    draw.line((0.2 * width, rule_y, 0.8 * width, rule_y), style.rim, _SUPERSAMPLE)
    for x, y in (*product(xs, ys), (width / 2, rule_y)):
        draw.polygon([ahead(x, y, yaw, 0.26 * size) for yaw in range(0, 360, 90)], style.accent)
