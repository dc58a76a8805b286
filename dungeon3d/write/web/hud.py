"""What the page lays over a level: its title and colours, its map, and the keys' pictures."""

import numpy as np
from PIL import Image

from ...level import Level
from ...level.top_view import plan_picture
from ...scene.hud_style import Style, style_of
from ..files import encode

_PLAN_SIDE = 1024  # pixels, for a square level
_LONGEST_PLAN = 8192  # for a long one; browsers limit a canvas's sides
_MOST_ZOOM = 12  # pixels to a cell


def hud_data(level: Level) -> dict[str, object]:
    fitting = _PLAN_SIDE / np.sqrt(level.grid.size), _LONGEST_PLAN / max(level.grid.shape)
    zoom = max(int(min(*fitting, _MOST_ZOOM)), 1)
    may_go = level.is_gate | np.array([tile.pickup for tile in level.tiles])
    plans = (
        plan_picture(level, level.box, table[level.grid], zoom)
        for table in (level.chases, level.chases | may_go)
    )
    keys = {
        tile.name: Image.fromarray(tile.art.still)
        for tile, count in zip(level.tiles, level.cell_counts, strict=True)
        if count and tile.name in level.settings.keys and tile.art
    }
    return {
        "title": level.title,
        "style": _variables(style_of(level.settings)),
        "plans": [encode(plan) for plan in plans],
        "zoom": zoom,
        "keys": {name: encode(image.crop(image.getbbox())) for name, image in keys.items()},
    }


def _variables(style: Style) -> dict[str, str]:
    """Those of `page/style.css`."""
    return {
        "--ink": style.ink,
        "--accent": style.accent,
        "--faint": style.faint,
        "--paper": "{} {} {}".format(*style.paper),
        "--rim": style.rim or "transparent",
        "--corner": "0.15rem" if style.rim else "0.35rem",
    }
