"""The RGBA pictures that the HUD is made of. They are cached, so that each is uploaded once."""

from functools import lru_cache
from itertools import product
from typing import NamedTuple, TypeAlias

from PIL import Image, ImageDraw

from ..level.art import Art
from ..scene.hud_content import EMPTY_HEART, HEART
from ..scene.hud_style import PLAIN, Style
from ..world.space import ahead
from .typeset import Typeset

_SUPERSAMPLE = 3  # antialiases, and spaces small letters more evenly than hinting does
_MEASURE = 36  # font sizes along a line of a sheet's text, at most
_HEARTS_ACROSS = 10

Rows: TypeAlias = tuple[tuple[str, str], ...]  # a name and a value each


class Item(NamedTuple):
    """An entry of a list of things."""

    icon: Art | None
    caption: str


@lru_cache(maxsize=32)
def label(
    text: str, size: int, style: Style = PLAIN, ink: str | None = None, width: int = 10_000
) -> Image.Image:
    """Draw text of font size `size` on a rounded card, wrapped at `width` pixels."""
    size *= _SUPERSAMPLE
    words, line_height = Typeset(text, size, width * _SUPERSAMPLE), 1.4 * size
    height = len(words.lines) * line_height + 0.6 * size
    card, draw = _blank_card(words.width + 1.4 * size, height, size, style)
    words.draw(draw, 0.7 * size, 0.3 * size, line_height, ink or style.ink)
    return card.reduce(_SUPERSAMPLE)


@lru_cache(maxsize=4)
def sheet(
    title: str,
    rows: Rows,
    size: int,
    style: Style,
    text: str = "",
    items: tuple[Item, ...] = (),
    widest: int = 10_000,
) -> Image.Image:
    """Draw a card of at most `widest` pixels: a title, a text, items, and two columns of rows.

    Each part may be empty.
    """
    size *= _SUPERSAMPLE
    line, measure = 1.55 * size, min(widest * _SUPERSAMPLE - 4 * size, _MEASURE * size)
    heading, words = Typeset(title, round(1.5 * size), measure), Typeset(text, size, measure)
    table = [(Typeset(name, size), Typeset(value, size)) for name, value in rows]
    left, right = (max((row[side].width for row in table), default=0) for side in (0, 1))
    captions = [Typeset(item.caption, size, measure / 2 - 3 * size) for item in items]
    pitch = max((caption.width for caption in captions), default=0) + 3 * size
    across = max(min(int(measure // pitch), len(items)), 1)
    item_height = (max((len(each.lines) for each in captions), default=0) + 0.25) * line
    width = max(left + right + 1.5 * size, heading.width, words.width, across * pitch) + 4 * size

    gap = 0.5 * line
    text_top = (1.4 * len(heading.lines) + 0.9) * line if title else 0.9 * line
    items_top = text_top + (len(words.lines) * line + gap) * bool(text)
    table_top = items_top + (-(-len(items) // across) * item_height + gap) * bool(items)
    height = table_top + (len(rows) * line if rows else -gap) + 0.9 * line
    card, draw = _blank_card(width, height, size, style._replace(paper=(*style.paper[:3], 230)))
    if style.rim:
        _draw_ornaments(draw, card.size, size, text_top - 0.25 * line if title else None, style)
    heading.draw(draw, (width - heading.width) / 2, 0.6 * line, 1.4 * line, style.accent, True)
    is_short = len(words.lines) <= text.count("\n") + 1  # no paragraph of it wraps
    words.draw(draw, (width - words.width) / 2, text_top, line, style.ink, is_short)
    for number, (item, caption) in enumerate(zip(items, captions, strict=True)):
        x = (width - across * pitch + size) / 2 + number % across * pitch
        y = items_top + number // across * item_height
        if item.icon:
            _paste_centred(card, trimmed(item.icon, round(line)), x + line / 2, y + line / 2)
        caption.draw(draw, x + 2 * size, y, line, style.ink)
    gutter = (width + left - right) / 2
    for number, (name, value) in enumerate(table):
        top = table_top + number * line
        name.draw(draw, gutter - 0.75 * size - name.width, top, line, style.accent)
        value.draw(draw, gutter + 0.75 * size, top, line, style.ink)
    return card.reduce(_SUPERSAMPLE)


@lru_cache(maxsize=32)
def badge(icon: Art | None, name: str, count: int, side: int, style: Style) -> Image.Image:
    """Draw an icon, or else the start of a name, on a square card. A count over 1 shows too."""
    side *= _SUPERSAMPLE
    card, draw = _blank_card(side, side, side // 3, style)
    if icon:
        _paste_centred(card, trimmed(icon, round(0.8 * side)), side / 2, side / 2)
    else:
        letters = Typeset(name[:3], side // 3)
        letters.draw(draw, (side - letters.width) / 2, 0, side, style.ink)
    if count > 1:
        digits = Typeset(str(count) if count < 1000 else "999+", side // 3)
        left, top = 0.88 * side - digits.width, 0.58 * side
        box = left - 0.06 * side, top, 0.94 * side, 0.94 * side
        draw.rounded_rectangle(box, side // 12, (*style.paper[:3], 255))
        digits.draw(draw, left, top, 0.36 * side, style.accent)
    return card.reduce(_SUPERSAMPLE)


@lru_cache(maxsize=2)
def hearts(health: int, most: int) -> Image.Image:
    """Draw `most` hearts in rows, of which `health` are full, at the size of their art."""
    width, height = (length + 1 for length in HEART.size)
    rows = -(-most // _HEARTS_ACROSS)
    picture = Image.new("RGBA", (min(most, _HEARTS_ACROSS) * width, rows * height))
    for number in range(most):
        row, col = divmod(number, _HEARTS_ACROSS)
        heart = HEART if number < health else EMPTY_HEART
        picture.paste(Image.fromarray(heart.still), (col * width, row * height))
    return picture


def trimmed(art: Art, side: int) -> Image.Image:
    """Return a sprite without its clear margins, scaled to `side` pixels along its longer side."""
    sprite = Image.fromarray(art.still)
    sprite = sprite.crop(sprite.getbbox())
    width, height = (max(1, round(side * length / max(sprite.size))) for length in sprite.size)
    return sprite.resize((width, height), Image.Resampling.NEAREST)


@lru_cache(maxsize=128)
def arrow(yaw: int, size: int) -> Image.Image:
    """Draw the player's arrow, `size` pixels square, pointing `yaw` degrees clockwise from up."""
    side = size * _SUPERSAMPLE
    picture = Image.new("RGBA", (side, side))
    shape = (0, 0.48), (140, 0.46), (180, 0.15), (220, 0.46)
    points = [ahead(side / 2, side / 2, yaw + turn, reach * side) for turn, reach in shape]
    ImageDraw.Draw(picture).polygon(points, "#FF3B30", "white", max(1, side // 14))
    return picture.reduce(_SUPERSAMPLE)


def _paste_centred(card: Image.Image, picture: Image.Image, x: float, y: float) -> None:
    card.alpha_composite(picture, (round(x - picture.width / 2), round(y - picture.height / 2)))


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
    draw: ImageDraw.ImageDraw, card: tuple[int, int], size: int, rule_y: float | None, style: Style
) -> None:
    """Draw a themed card's inner frame, its corner studs and any rule under its title."""
    (width, height), inset = card, 0.45 * size
    xs, ys = (inset, width - 1 - inset), (inset, height - 1 - inset)
    draw.rectangle((xs[0], ys[0], xs[1], ys[1]), outline=style.rim, width=_SUPERSAMPLE)
    studs = list(product(xs, ys))
    if rule_y:
        draw.line((0.2 * width, rule_y, 0.8 * width, rule_y), style.rim, _SUPERSAMPLE)
        studs.append((width / 2, rule_y))
    for x, y in studs:
        draw.polygon([ahead(x, y, yaw, 0.26 * size) for yaw in range(0, 360, 90)], style.accent)
