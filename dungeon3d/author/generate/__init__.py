"""The level generators of `dungeon3d new`. Every level is connected, and passes `check`."""

import logging

import numpy as np

from ...errors import DungeonError
from ...grid import Array
from ...level import require_size
from ...level.settings import Settings
from . import themed
from .blank import blank
from .caves import caves
from .maze import maze
from .rooms import rooms

_STYLES = {"rooms": rooms, "caves": caves, "maze": maze, "blank": blank}
_SMALLEST = 5  # cells a side
# Each word is a symbol that the styles draw with, then its tile's name. Tiles are looked up by
# name, as a theme may give the symbol to another tile.
_BUILT_IN_SYMBOLS = "#wall .floor Llamp @start Bbrick ~water Ddoor Ssecret $treasure Xexit"
_THEME_SYMBOLS = "Ggrass ^ledge Vpit =stairs Wwindow Kkey +lock Mmonster"

log = logging.getLogger("dungeon3d")


def generate(style: str, width: int, height: int, seed: int, settings: Settings) -> Array:
    """Generate a (height, width) grid of tile indices in one of the styles.

    Under a theme, the generators in `themed` are used, which add heights, a key, a lock and
    monsters.
    """
    require_size(width, height)
    is_themed = bool(settings.theme_files) and _has_theme_tiles(settings)
    styles, smallest = (themed.STYLES, themed.SMALLEST) if is_themed else (_STYLES, _SMALLEST)
    if min(width, height) < smallest:
        what = "a new level with a theme" if is_themed else "a new level"
        raise DungeonError(f"{what} must be at least {smallest}×{smallest} cells")
    symbols = styles[style](width, height, np.random.default_rng(seed))
    indices = np.zeros(256, np.uint8)
    for word in _BUILT_IN_SYMBOLS.split() + _THEME_SYMBOLS.split() * is_themed:
        indices[ord(word[0])] = settings.index(word[1:])
    return np.asarray(indices[symbols])


def _has_theme_tiles(settings: Settings) -> bool:
    """Whether all eight theme tiles have a colour to paint with; logs a warning if not."""
    paintable = {tile.name for tile in settings.tiles if tile.colors}
    if lacking := [word[1:] for word in _THEME_SYMBOLS.split() if word[1:] not in paintable]:
        log.warning(
            f"the theme has no colour for {', '.join(lacking)}, "
            "so this level has only the built-in tiles"
        )
    return not lacking
