"""Turn a plan into a grid of tiles, with the settings that it needs."""

import numpy as np

from ...errors import count_with_noun, shorten
from ...grid import Array, Bytes, CellGrid, lookup
from ...level import require_size
from ...level.settings import Settings
from ...options import SIGNPOST
from ..reading import Reading
from .furniture import corner_lamps, round_room_lamps, sign_squares, sign_texts
from .plan import Plan, Square
from .shapes import MIN_CELLS_FOR_COLUMNS, enlarged, floor_coverage, pools

MAX_SIGNS = 150  # each is a tile, and a theme and the user's settings need some too
_MAX_TITLE, _MAX_STORY = 120, 1000  # characters
_AMBIENT = 0.45  # with no theme, nothing else lights the corridors
_LAMP = "room_lamp"
_LAMP_TILE = {"like": "lamp", "blocks": False, "colors": "#FFE680"}
_SIGN_TILE = {"kind": "sprite", "texture": SIGNPOST, "height": 1.3, "colors": "#F5DEB3"}


def lay_out(plan: Plan, settings: Settings) -> Reading:
    """Draw a plan at its own scale, or at the user's `square_cells`, and furnish it."""
    side = settings.square_cells if "square_cells" in settings.given else plan.square_cells
    height, width = plan.squares.shape
    require_size(width * side, height * side)
    coverage = floor_coverage(plan, side)
    middle = slice((side - 1) // 2, side // 2 + 1)
    is_free = coverage.reshape(height, side, width, side)[:, middle, :, middle].min((1, 3)) == 255
    is_free &= np.isin(plan.squares, (Square.FLOOR, Square.WATER))

    room = min(MAX_SIGNS, int(is_free.sum()))
    signs = sign_texts(plan.notes, room + 1)
    notes = _omission_notes(plan, side, room if len(signs) > room else None)
    del signs[room:]
    sign_tiles = {f"note{n}": _SIGN_TILE | {"says": sign.text} for n, sign in enumerate(signs, 1)}
    own_tiles = {_LAMP: _LAMP_TILE, **sign_tiles}
    suggested = {"square_cells": side, "ambient": _AMBIENT, "tiles": own_tiles}
    assert settings.with_suggested
    settings = settings.with_suggested(suggested)

    tiles = np.array([settings.index(each.name.lower()) for each in Square], np.uint8)
    drained = np.where(plan.squares == Square.WATER, Square.FLOOR, plan.squares)
    grid = enlarged(lookup(tiles, drained), side)
    grid[pools(plan, side)] = tiles[Square.WATER]
    grid[coverage < 128] = tiles[Square.WALL]
    cols, rows = places = sign_squares([sign.point for sign in signs], is_free)
    _place(grid, side, places, np.array([*map(settings.index, sign_tiles)], np.uint8))
    is_free[rows, cols] = False
    lamp = np.array([settings.index(_LAMP)], np.uint8)
    _place(grid, side, corner_lamps(plan, is_free), lamp)
    points = round_room_lamps(plan) * side
    cells = points.imag.astype(int), points.real.astype(int)
    is_bare = np.isin(grid[cells], tiles[[Square.FLOOR, Square.WATER]])
    grid[cells] = np.where(is_bare, lamp, grid[cells])

    left, top = plan.origin
    xs, ys = left + np.arange(width * side + 1) / side, top + np.arange(height * side + 1) / side
    return Reading(
        grid,
        notes,
        suggested_settings=suggested | _story(plan),
        floor_coverage=coverage if plan.round_rooms or len(plan.columns) else None,
        coordinates=CellGrid(xs, ys),
        start_yaw=plan.start_yaw,
    )


def _story(plan: Plan) -> dict[str, object]:
    """Return the [story] table of a plan that has a title or a story, as a setting."""
    title = shorten(plan.title, _MAX_TITLE)
    texts = {"title": title, "chapter": title, "intro": shorten(plan.story, _MAX_STORY)}
    return {"story": texts} if any(texts.values()) else {}


def _place(grid: Bytes, side: int, squares: Array, tiles: Bytes) -> None:
    """Paint things on the middle cells of (2, n) squares, so that any water round them stays."""
    cols, rows = squares
    middle = slice((side - 1) // 2, side // 2 + 1)
    by_square = grid.reshape(len(grid) // side, side, -1, side)
    by_square[rows, middle, cols, middle] = tiles[:, None, None]


def _omission_notes(plan: Plan, side: int, sign_limit: int | None) -> list[str]:
    """Tell of the parts of a plan that are left out."""
    notes = []
    if sign_limit is not None:
        notes.append(
            f"there is room for {count_with_noun(sign_limit, 'sign')}, "
            "so the plan's last notes are left out"
        )
    if len(plan.columns) and side < MIN_CELLS_FOR_COLUMNS:
        notes.append(
            f"columns are left out: they need --square-cells {MIN_CELLS_FOR_COLUMNS} or more"
        )
    return notes
