"""Build the data of the page's HUD: a level's texts, colours, map images and icons."""

import base64
import math
from collections.abc import Sequence

import numpy as np
from PIL import Image

from ...level import Level
from ...level.art import Art
from ...level.rules import name_totals
from ...level.top_view import minimap_picture
from ...scene import hud_content
from ...scene.hud_style import Style, style_of
from ..pictures import encode
from .rules import may_vanish
from .stamp import game_stamp

_PLAN_SIDE = 1024  # pixels; the map image's area is at most this squared, or a pixel a cell
_MAX_PLAN_LENGTH = 8192  # pixels on the map image's longer side; browsers limit a canvas's size
_MAX_ZOOM = 12  # pixels per square in the map image, rounded up to a whole number per cell
_MAX_ICON_SIDE = 128  # pixels
_MAX_COVER_SIDE = 1920
_SMALL_COVER = 512 * 512  # pixels; a cover with more is stored as a JPEG


def hud_data(level: Level) -> dict[str, object]:
    """Return a level's `HudData`, as declared in `web/data.d.ts`."""
    zoom_limits = _PLAN_SIDE / np.sqrt(level.grid.size), _MAX_PLAN_LENGTH / max(level.grid.shape)
    zoom = max(int(min(*zoom_limits, math.ceil(_MAX_ZOOM / level.square_cells))), 1)
    can_vanish = level.is_gate | may_vanish(level)
    hidden = level.chases, level.chases | can_vanish
    plans = [
        [encode(minimap_picture(each, level.box, gone[each.grid], zoom)) for gone in hidden]
        for each in level.all_storeys
    ]
    story, holdables = level.settings.story, hud_content.holdables(level)
    return {
        "title": level.title,
        "style": _css_variables(style_of(level.settings)),
        "plans": plans,
        "zoom": zoom,
        "story": {"chapter": story.chapter, "intro": story.intro, "ending": story.ending},
        "aim": hud_content.aim(level),
        "exits": [level.settings.index(tile.name) for tile in hud_content.painted_exits(level)],
        "holdables": [
            {
                "name": name,
                "label": each.label,
                "icon": each.icon and _icon_url(each.icon),
                "isTreasure": each.is_treasure,
            }
            for name, each in holdables.items()
            if name_totals(level)[name]
        ],
        "weapons": [
            {"name": name, "icon": _icon_url(art)}
            for name, art in hud_content.weapons(level).items()
        ],
    }


def game_data(levels: Sequence[Level]) -> dict[str, object]:
    """Return the `GameData`: what the HUD and the saved run need of the game as a whole."""
    cover = levels[0].settings.story.cover
    own = {"heart": hud_content.HEART, "emptyHeart": hud_content.EMPTY_HEART}
    own["slash"] = hud_content.SLASH
    return {
        "stamp": game_stamp(levels),
        "names": [level.name for level in levels],
        "cover": cover and _cover_url(cover),
        "pictures": {name: _data_url(Image.fromarray(art.still)) for name, art in own.items()},
    }


def _icon_url(art: Art) -> str:
    """Return a picture without its transparent margin, and small enough for an icon."""
    image = Image.fromarray(art.still)
    image = image.crop(image.getbbox())
    image.thumbnail((_MAX_ICON_SIDE,) * 2)
    return _data_url(image)


def _cover_url(art: Art) -> str:
    image = Image.fromarray(art.still)
    if image.width * image.height <= _SMALL_COVER:
        return _data_url(image)
    image.thumbnail((_MAX_COVER_SIDE,) * 2)
    on_black = Image.alpha_composite(Image.new("RGBA", image.size, "black"), image)
    return _data_url(on_black.convert("RGB"), "JPEG")


def _data_url(image: Image.Image, format: str = "PNG") -> str:
    return f"data:image/{format.lower()};base64,{base64.b64encode(encode(image, format)).decode()}"


def _css_variables(style: Style) -> dict[str, str]:
    """Return a HUD style as the custom properties that `web/style.css` reads."""
    return {
        "--ink": style.ink,
        "--accent": style.accent,
        "--faint": style.faint,
        "--paper": "{} {} {}".format(*style.paper),
        "--rim": style.rim or "transparent",
        "--corner": "0.15rem" if style.rim else "0.35rem",
    }
