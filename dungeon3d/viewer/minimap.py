"""The map of the player's surroundings."""

import math
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw

from ..draw.overlay import Panel
from ..grid import Box, Mask, crop
from ..level import Level
from ..level.gates import OPEN
from ..level.top_view import PAPER, minimap_picture
from ..scene.hud_style import style_of
from ..world.world import World
from .explored import Explored
from .labels import arrow

_SMALL_RADIUS = 10  # cells from the player to each edge of the small map
_LARGE_RADIUS = 80  # cells from the middle to each edge of the large map, at most
_STRIDE = 8  # cells of margin on the cached plan, so that walking seldom redraws it


class Minimap:
    """Draws the small or large map, and caches it until what it shows changes."""

    def __init__(self) -> None:
        self._cache_key: object = None
        self._picture = Image.new("RGBA", (1, 1))
        self._draw_plan = lru_cache(maxsize=1)(_draw_plan)

    def panels(
        self, world: World, area: Box, is_large: bool, arrow_size: int, explored: Explored | None
    ) -> list[Panel]:
        """Two panels: the map, centred in the pixel box `area`, and the player's arrow on it.

        With `explored`, the cells that the player has not seen are blank.
        """
        level = world.level
        col, row = world.cell
        cells = _large_box(level, col, row) if is_large else Box.around(col, row, _SMALL_RADIUS)
        zoom = max(1, min(area.width // cells.width, area.height // cells.height))
        left, top = (side // _STRIDE * _STRIDE for side in cells[:2])
        drawn = Box(left, top, left + cells.width + _STRIDE, top + cells.height + _STRIDE)
        gone = crop(world.state.doors.openness, drawn) == OPEN
        gone |= crop(world.state.things.gone, drawn)
        if explored:  # a chaser is seldom where it was painted
            gone |= level.chases[crop(level.grid, drawn)]
        unknown = ~explored.known(cells) if explored else np.zeros((1, 1), bool)
        if (key := (level, cells, zoom, gone.tobytes(), unknown.tobytes())) != self._cache_key:
            style, window = style_of(level.settings), np.multiply(cells.relative_to(drawn), zoom)
            plan = self._draw_plan(level, drawn, gone.tobytes(), zoom).crop(tuple(window))
            self._picture = _mask_and_frame(plan, unknown, style.rim or style.faint)
            self._cache_key = key
        width, height = self._picture.size
        left, top = area.left + (area.width - width) // 2, area.top + (area.height - height) // 2
        x = min(max((world.player.col - cells.left) * zoom, 0), width)
        y = min(max((world.player.row - cells.top) * zoom, 0), height)
        return [
            Panel(self._picture, left, top),
            arrow_panel(left + x, top + y, world.player.yaw, arrow_size),
        ]


def arrow_panel(x: float, y: float, yaw: float, size: int) -> Panel:
    """The player's arrow, centred on pixel x, y. Yaw is rounded to 5° so that it caches."""
    picture = arrow(5 * round(yaw / 5) % 360, size)
    return Panel(picture, math.floor(x - size / 2), math.floor(y - size / 2))


def _large_box(level: Level, col: int, row: int) -> Box:
    """The box of cells on the large map: round a cell, but shifted to stay inside the level."""
    col = max(min(col, level.width - 1 - _LARGE_RADIUS), _LARGE_RADIUS)
    row = max(min(row, level.height - 1 - _LARGE_RADIUS), _LARGE_RADIUS)
    return Box.around(col, row, _LARGE_RADIUS).clipped(level.box)


def _draw_plan(level: Level, cells: Box, gone: bytes, zoom: int) -> Image.Image:
    """Draw `cells` from above. The mask `gone` comes as bytes so that it can key a cache."""
    return minimap_picture(level, cells, np.frombuffer(gone, bool).reshape(cells.height, -1), zoom)


def _mask_and_frame(picture: Image.Image, unknown: Mask, ink: str) -> Image.Image:
    """Blank the `unknown` cells of the picture and outline it, in place."""
    blank = Image.fromarray(unknown).resize(picture.size, Image.Resampling.NEAREST)
    picture.paste(PAPER, mask=blank)
    ImageDraw.Draw(picture).rectangle((0, 0, picture.width - 1, picture.height - 1), outline=ink)
    return picture
