"""Build the data of the page's HUD: a level's title, colours, map images and key icons."""

import math

import numpy as np
from PIL import Image

from ...level import Level
from ...level.top_view import minimap_picture
from ...scene.hud_style import Style, style_of
from ..files import encode
from .rules import may_vanish

_PLAN_SIDE = 1024  # pixels; the map image's area is at most this squared, or a pixel a cell
_MAX_PLAN_LENGTH = 8192  # pixels on the map image's longer side; browsers limit a canvas's size
_MAX_ZOOM = 12  # pixels per square in the map image, rounded up to a whole number per cell


def hud_data(level: Level) -> dict[str, object]:
    """Return a level's `HudData`, as declared in `web/data.d.ts`."""
    zoom_limits = _PLAN_SIDE / np.sqrt(level.grid.size), _MAX_PLAN_LENGTH / max(level.grid.shape)
    zoom = max(int(min(*zoom_limits, math.ceil(_MAX_ZOOM / level.square_cells))), 1)
    can_vanish = level.is_gate | may_vanish(level)
    plans = (
        minimap_picture(level, level.box, table[level.grid], zoom)
        for table in (level.chases, level.chases | can_vanish)
    )
    keys = {
        tile.name: Image.fromarray(tile.art.still)
        for tile in level.tiles
        if tile.name in level.settings.keys and tile.art
    }
    return {
        "title": level.title,
        "style": _css_variables(style_of(level.settings)),
        "plans": [encode(plan) for plan in plans],
        "zoom": zoom,
        "keys": {name: encode(image.crop(image.getbbox())) for name, image in keys.items()},
    }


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
