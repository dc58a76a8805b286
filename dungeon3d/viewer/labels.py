"""The pictures that the HUD is made of. They are cached, so that each is uploaded once."""

import textwrap
from collections.abc import Sequence
from functools import lru_cache
from itertools import product

from PIL import Image, ImageDraw

from ..level.tiles import Art
from ..scene.hud_style import PLAIN, Style
from ..world.sprites import ahead
from ..write.lettering import font, legible

_SUPERSAMPLE = 3  # also spaces small letters more evenly than hinting does


@lru_cache(maxsize=32)
def label(
    text: str, size: int, style: Style = PLAIN, ink: str | None = None, width: int = 10_000
) -> Image.Image:
    """Text on a rounded card that is at most about `width` pixels wide."""
    text, face = legible(text)
    typeface = font(size * _SUPERSAMPLE, face)
    lines = []
    for paragraph in text.split("\n"):
        mean = typeface.getlength(paragraph) / max(len(paragraph), 1) / _SUPERSAMPLE
        letters = max(12, int(width / max(0.56 * size, 1.1 * mean)))
        lines += textwrap.wrap(paragraph, letters, max_lines=6)
    size *= _SUPERSAMPLE
    step = 1.4 * size
    text_width = max(map(typeface.getlength, lines), default=0)
    card, draw = _card(text_width + 1.4 * size, len(lines) * step + 0.6 * size, size, style)
    ink = ink or style.ink
    for number, line in enumerate(lines):
        draw.text((0.7 * size, 0.3 * size + (number + 0.5) * step), line, ink, typeface, "lm")
    return card.reduce(_SUPERSAMPLE)


@lru_cache(maxsize=4)
def table(title: str, rows: Sequence[tuple[str, str]], size: int, style: Style) -> Image.Image:
    size *= _SUPERSAMPLE
    title, face = legible(title)
    left, right = (max(font(size).getlength(row[side]) for row in rows) for side in (0, 1))
    step, heading = 1.55 * size, font(round(1.5 * size), face)
    width = max(left + right + 1.5 * size, heading.getlength(title)) + 4 * size
    card, draw = _card(
        width, (len(rows) + 3.2) * step, size, style._replace(paper=(*style.paper[:3], 230))
    )
    if style.rim:
        _adorn(draw, card.size, size, 2.05 * step, style)
    draw.text((width / 2, 1.3 * step), title, style.accent, heading, "mm")
    between = (width + left - right) / 2
    for number, (name, value) in enumerate(rows):
        middle = (number + 2.8) * step
        draw.text((between - 0.75 * size, middle), name, style.accent, font(size), "rm")
        draw.text((between + 0.75 * size, middle), value, style.ink, font(size), "lm")
    return card.reduce(_SUPERSAMPLE)


@lru_cache(maxsize=16)
def badge(art: Art, side: int, style: Style) -> Image.Image:
    """A sprite on a square card."""
    side *= _SUPERSAMPLE
    card = _card(side, side, side // 3, style)[0]
    sprite = Image.fromarray(art.still)
    sprite = sprite.crop(sprite.getbbox())
    zoom = 0.8 * card.width / max(sprite.size)
    width, height = (max(1, round(zoom * length)) for length in sprite.size)
    sprite = sprite.resize((width, height), Image.Resampling.NEAREST)
    card.alpha_composite(sprite, ((card.width - width) // 2, (card.height - height) // 2))
    return card.reduce(_SUPERSAMPLE)


@lru_cache(maxsize=128)
def arrow(yaw: int, size: int) -> Image.Image:
    side = size * _SUPERSAMPLE
    picture = Image.new("RGBA", (side, side))
    shape = (0, 0.48), (140, 0.46), (180, 0.15), (220, 0.46)
    points = [ahead(side / 2, side / 2, yaw + turn, reach * side) for turn, reach in shape]
    ImageDraw.Draw(picture).polygon(points, "#FF3B30", "white", max(1, side // 14))
    return picture.reduce(_SUPERSAMPLE)


def _card(
    width: float, height: float, size: int, style: Style
) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    card = Image.new("RGBA", (round(width), round(height)))
    draw = ImageDraw.Draw(card)
    whole, radius = (0, 0, card.width - 1, card.height - 1), size // (8 if style.rim else 3)
    draw.rounded_rectangle(whole, radius, style.paper, style.rim, max(size // 16, _SUPERSAMPLE))
    return card, draw


def _adorn(
    draw: ImageDraw.ImageDraw, card: tuple[int, int], size: int, rule_y: float, style: Style
) -> None:
    """A second frame with a stud at each corner, and a rule under the title."""
    (width, height), inset = card, 0.45 * size
    xs, ys = (inset, width - 1 - inset), (inset, height - 1 - inset)
    draw.rectangle((xs[0], ys[0], xs[1], ys[1]), outline=style.rim, width=_SUPERSAMPLE)
    draw.line((0.2 * width, rule_y, 0.8 * width, rule_y), style.rim, _SUPERSAMPLE)
    for x, y in (*product(xs, ys), (width / 2, rule_y)):
        draw.polygon([ahead(x, y, yaw, 0.26 * size) for yaw in range(0, 360, 90)], style.accent)
