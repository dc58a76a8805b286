"""The map of the player's surroundings."""

import math
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw

from ..draw.overlay import Panel
from ..grid import Array, Box, Mask, crop
from ..level import Level
from ..level.gates import OPEN
from ..level.patches import anchor_cells
from ..level.things import home_cells
from ..level.top_view import PAPER, minimap_picture
from ..scene.hud_style import style_of
from ..world.state import State
from ..world.world import World
from .explored import Explored
from .labels import arrow

_SMALL_RADIUS = 10  # squares from the player to each edge of the small map
_LARGE_RADIUS = 80  # squares from the middle to each edge of the large map, at most
_STRIDE = 8  # squares of margin on the cached plan, so that walking seldom redraws it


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
        level, side = world.level, world.level.square_cells
        col, row = world.cell
        cells = (
            _large_box(level, col, row)
            if is_large
            else _squares_around(level, col, row, _SMALL_RADIUS)
        )
        # A whole number of pixels to a square, which need not be one to a cell.
        zoom = (
            max(1, min(area.width * side // cells.width, area.height * side // cells.height)) / side
        )
        stride = _STRIDE * side
        left, top = (first // stride * stride for first in cells[:2])
        drawn = Box(left, top, left + cells.width + stride, top + cells.height + stride)
        gone = _gone(world.state, drawn)
        if explored:  # a chaser is seldom where it was painted
            gone |= level.chases[crop(level.grid, drawn)]
        unknown = ~explored.known(cells) if explored else np.zeros((1, 1), bool)
        if (key := (level, cells, zoom, gone.tobytes(), unknown.tobytes())) != self._cache_key:
            style, fine = style_of(level.settings), math.ceil(zoom)
            plan = self._draw_plan(level, drawn, gone.tobytes(), fine)
            plan = plan.crop(tuple(np.multiply(cells.relative_to(drawn), fine)))
            size = math.ceil(cells.width * zoom), math.ceil(cells.height * zoom)
            plan = plan.resize(size, Image.Resampling.BOX)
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
    radius = _LARGE_RADIUS * level.square_cells
    col = max(min(col, level.width - 1 - radius), radius)
    row = max(min(row, level.height - 1 - radius), radius)
    return _squares_around(level, col, row, _LARGE_RADIUS).clipped(level.box)


def _squares_around(level: Level, col: int, row: int, radius: int) -> Box:
    """The box of the whole squares within `radius` squares of a cell's."""
    side = level.square_cells
    return Box(*(side * edge for edge in Box.around(col // side, row // side, radius)))


def _gone(state: State, box: Box) -> Mask:
    """(H, W): the cells of the gates that stand wide open, and of the things that have left."""
    level, gone = state.level, np.zeros((box.height, box.width), bool)
    cols, rows = level.find(level.is_gate | level.is_billboard, box)
    anchors = anchor_cells(level, cols, rows)[::-1]
    is_open = state.doors.openness[anchors] == OPEN
    has_left = state.things.gone[anchors]
    if has_left.any():
        has_left &= ~np.isin(np.ravel_multi_index(anchors, level.grid.shape), _still_home(state))
    gone[rows - box.top, cols - box.left] = is_open | has_left
    return gone


def _still_home(state: State) -> Array:
    """The flat cell indices of the things that have been used or struck, and stand as painted."""
    things = state.things.movable
    stays = things["visible"] & things["is_painted"] & ~state.level.chases[things["tile"]]
    stays &= (things["col"] == things["home"][:, 0]) & (things["row"] == things["home"][:, 1])
    return np.asarray(np.ravel_multi_index(home_cells(things[stays])[::-1], state.level.grid.shape))


def _draw_plan(level: Level, cells: Box, gone: bytes, zoom: int) -> Image.Image:
    """Draw `cells` from above. The mask `gone` comes as bytes so that it can key a cache."""
    return minimap_picture(level, cells, np.frombuffer(gone, bool).reshape(cells.height, -1), zoom)


def _mask_and_frame(picture: Image.Image, unknown: Mask, ink: str) -> Image.Image:
    """Blank the `unknown` cells of the picture and outline it, in place."""
    blank = Image.fromarray(unknown).resize(picture.size, Image.Resampling.NEAREST)
    picture.paste(PAPER, mask=blank)
    ImageDraw.Draw(picture).rectangle((0, 0, picture.width - 1, picture.height - 1), outline=ink)
    return picture
