"""The map of the player's surroundings."""

import math
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw

from ..draw.overlay import Panel
from ..grid import Box, Mask, crop
from ..level import Level
from ..level.gates import OPEN
from ..level.top_view import PAPER, plan_picture
from ..scene.hud_style import style_of
from ..world.world import World
from .explored import Explored
from .labels import arrow

_NEAR = 10  # cells each way on the small map
_FAR = 80  # and on the large one, if the level does not fit
_STRIDE = 8  # cells that the player walks before the plan has to be drawn again


class Minimap:
    def __init__(self) -> None:
        self._key: object = None
        self._picture = Image.new("RGBA", (1, 1))
        self._plan = lru_cache(maxsize=1)(_plan)

    def panels(
        self, world: World, area: Box, enlarged: bool, marker: int, explored: Explored | None
    ) -> list[Panel]:
        """The map, as large as fits the middle of `area`, and the player's arrow on it."""
        level = world.level
        cells = _large_area(level, *world.cell) if enlarged else Box.around(*world.cell, _NEAR)
        zoom = max(1, min(area.width // cells.width, area.height // cells.height))
        left, top = (side // _STRIDE * _STRIDE for side in cells[:2])
        drawn = Box(left, top, left + cells.width + _STRIDE, top + cells.height + _STRIDE)
        gone = (crop(world.state.doors.openness, drawn) == OPEN) | crop(
            world.state.things.gone, drawn
        )
        if explored:  # a chaser is seldom where it was painted
            gone |= level.chases[crop(level.grid, drawn)]
        unknown = ~explored.known(cells) if explored else np.zeros((1, 1), bool)
        if (key := (level, cells, zoom, gone.tobytes(), unknown.tobytes())) != self._key:
            style, window = style_of(level.settings), np.multiply(cells.relative_to(drawn), zoom)
            plan = self._plan(level, drawn, gone.tobytes(), zoom).crop(tuple(window))
            self._key, self._picture = key, _framed(plan, unknown, style.rim or style.faint)
        width, height = self._picture.size
        left, top = area.left + (area.width - width) // 2, area.top + (area.height - height) // 2
        x = min(max((world.player.col - cells.left) * zoom, 0), width)
        y = min(max((world.player.row - cells.top) * zoom, 0), height)
        return [
            Panel(self._picture, left, top),
            pointer(left + x, top + y, world.player.yaw, marker),
        ]


def pointer(x: float, y: float, yaw: float, size: int) -> Panel:
    picture = arrow(5 * round(yaw / 5) % 360, size)
    return Panel(picture, math.floor(x - size / 2), math.floor(y - size / 2))


def _large_area(level: Level, col: int, row: int) -> Box:
    """It stops at the level's edges, so that none of the panel is wasted."""
    col, row = min(col, level.width - 1 - _FAR), min(row, level.height - 1 - _FAR)
    return Box.around(max(col, _FAR), max(row, _FAR), _FAR).clipped(level.box)


def _plan(level: Level, cells: Box, gone: bytes, zoom: int) -> Image.Image:
    return plan_picture(level, cells, np.frombuffer(gone, bool).reshape(cells.height, -1), zoom)


def _framed(picture: Image.Image, unknown: Mask, ink: str) -> Image.Image:
    """With the unknown cells blanked, and a line all round."""
    blank = Image.fromarray(unknown).resize(picture.size, Image.Resampling.NEAREST)
    picture.paste(PAPER, mask=blank)
    ImageDraw.Draw(picture).rectangle((0, 0, picture.width - 1, picture.height - 1), outline=ink)
    return picture
