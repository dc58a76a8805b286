"""Read a freehand painting in any colours: it lies underfoot, and its small drawings stand up."""

from dataclasses import replace
from typing import Any

import numpy as np
from PIL import Image
from scipy import ndimage

from ....errors import count_with_noun
from ....grid import Bytes, CellGrid, Ints, Mask, lookup, rim
from ....level import require_size
from ....level.colors import hex_color
from ....level.settings import Settings
from ....level.tiles import DRAWING_PREFIX
from ....options import SQUARE_CELLS
from ...image import on_white
from ..cells.doorways import extend_doors
from ..guess import Guess, drawing_count_phrase
from ..hints import hint_for, is_hinted
from ..morphology import binary_open, bounding_box, dilate, label_regions
from ..palette import find_painting
from ..preprocess import PreparedImage
from .cutouts import cut_out, paint_out
from .figures import Figure, Figures, find_figures
from .layers import SQUARE, SQUARES, Layers, box_mean, split_layers, working_copy
from .paper import whiten_paper
from .recognition import (
    SURE_FLATNESS,
    follows_a_grid,
    is_flat,
    is_house_in_the_open,
    is_sketch,
    may_be_a_sketch,
)
from .rooms import cut_openings, find_roofs

_MIN_SIDE = 200  # pixels; a smaller picture is taken to have a pixel to a cell
_SQUARE_CELLS = 6
_MAX_DRAWINGS = 60  # each is a tile
_MAX_DRAWN = 0.18  # the fraction of a painting that is no ground; more is doubted
_SQUARE_WIDTH = 2  # world units
_WALL_HEIGHT, _RIM_HEIGHT = 3.0, 0.5  # world units
_SPRITE_HEIGHTS = 0.5, 6  # world units
_SUNLIT_BRIGHTNESS = 0.8  # of a sprite under the sky, whose light would bleach pale paint
_OUTDOORS_COLOR, _DRAWING_COLOR = "#C8E664", "#F050C8"  # on maps, and in an exported painting
_DAYLIGHT = {"sky": "day", "ambient": 0.38, "ambient_color": "#FFFFFF", "shadows": True}


def read_sketch(prepared: PreparedImage, has_tile_colors: bool) -> Guess | None:
    """Read a painting of a place; None if the picture is not one.

    `has_tile_colors` says that it could be read as a painted level, which is then preferred.
    """
    settings, size = prepared.settings, prepared.original.size
    if not settings.auto or settings.chosen_colors or max(size) < _MIN_SIDE:
        return None
    least, most = SQUARE_CELLS
    if (
        settings.fixed_cell
        and not least <= round(max(size) / SQUARES / settings.fixed_cell) <= most
    ):
        return None  # the user has another scale in mind
    picture = on_white(prepared.original)
    if not may_be_a_sketch(pixels := working_copy(picture)):
        return None
    if (whitened := whiten_paper(picture, pixels)) is not picture:
        picture, pixels = whitened, working_copy(whitened)
        even = replace(prepared, original=picture, image=picture, known_dominant=None)
        has_tile_colors = has_tile_colors or bool(find_painting(even, ""))
    if not is_flat(layers := split_layers(picture, pixels)):
        return None
    figures = find_figures(layers, settings)
    if is_sketch(layers, figures, has_tile_colors, settings) or (
        is_house_in_the_open(layers, figures, has_tile_colors, settings)
        and not follows_a_grid(prepared)
    ):
        return _build(prepared, picture, layers, figures)
    return None


def _build(
    prepared: PreparedImage, picture: Image.Image, layers: Layers, figures: Figures
) -> Guess:
    """Lay cells over an RGB painting, and give them tiles."""
    settings = prepared.settings
    assert settings.with_suggested
    cells, side = _choose_cells(prepared)
    working = cells.scaled(SQUARES * SQUARE / max(picture.size))
    x, y = working.middles(layers.ink.shape)
    middles = np.ix_(y, x)
    is_green = box_mean(layers.green)[middles] > 0.3
    strokes = _thickened(figures.walls, working.cell + 1)
    drawn = strokes[middles]
    gates = figures.gates[middles] * ~drawn
    roofs = find_roofs(drawn | (gates > 0), is_green, side)
    walls, openings = cut_openings(drawn, side)

    drawings = [figure for figure in figures.standing if not figure.tile]
    dabs = [figure for figure in figures.standing if figure.tile]
    drawings, flat = drawings[:_MAX_DRAWINGS], len(drawings[_MAX_DRAWINGS:]) + figures.attached
    tiles: dict[str, Any] = {
        "outdoors": {"like": "floor", "ceiling": False, "colors": _OUTDOORS_COLOR},
        "water": {"ceiling": "around"},
        "rim": {"like": "wall", "height": _RIM_HEIGHT},
    }
    sprites = {
        f"{DRAWING_PREFIX}{number}": _sprite_tile(
            picture, layers, figure, roofs[_cell_of(figure, working)]
        )
        for number, figure in enumerate(drawings, 1)
    }
    suggested = {"tiles": tiles | sprites, "floor_picture": "own", "square_cells": side}
    suggested |= {} if settings.theme_files else _DAYLIGHT | {"wall_height": _WALL_HEIGHT}
    index = (own := settings.with_suggested(suggested)).index

    grid = np.select(
        [walls, rim(walls), gates > 0, figures.water[middles], roofs],
        [
            index("wall"),
            index("rim"),
            _same_tiles(settings, own)[gates],
            index("water"),
            index("floor"),
        ],
        index("outdoors"),
    ).astype(np.uint8)
    extend_doors(grid, own, side)
    things = [*(settings.tiles[dab.tile].name for dab in dabs), *sprites]
    for name, figure in zip(things, dabs + drawings, strict=True):
        _place(grid, index(name), _cell_of(figure, working), own, side)
    if "start" not in things:
        _place(grid, index("start"), _viewpoint(grid, own, side), own, side)

    findings = [
        count_with_noun(int(label_regions(roofs).max()), "roofed room"),
        drawing_count_phrase(grid, own),
    ]
    findings += [f"{flat} left flat"] * bool(flat)
    findings += [f"{count_with_noun(openings, 'doorway')} cut or widened"] * bool(openings)
    doubts = _doubts(layers, figures, figures.water[middles], cells, own)
    return Guess(
        "a painting in any colours",
        grid,
        cells,
        findings,
        list(doubts),
        suggested,
        _floor_coverage(strokes, working, drawn, lookup(own.is_open, grid)),
        remedy=next(iter(doubts.values()), ""),
        floor_picture=paint_out(picture, layers, dabs + drawings),
    )


def _choose_cells(prepared: PreparedImage) -> tuple[CellGrid, int]:
    """Return the cells, and how many make a square. The user may have given either."""
    settings, size = prepared.settings, prepared.original.size
    square, is_given = max(size) / SQUARES, "square_cells" in settings.given
    side = settings.square_cells if is_given else _SQUARE_CELLS
    cells = prepared.place_cells(CellGrid.over(size, square / side, (0, 0)))
    # A last strip of under half a cell is part of the painting too.
    xs, ys = (
        np.append(lines, lines[-1] + cells.cell) if lines[-1] < length - 0.5 else lines
        for lines, length in zip((cells.xs, cells.ys), size, strict=True)
    )
    cells = replace(cells, xs=xs, ys=ys)
    require_size(*cells.shape[::-1])
    return cells, side if is_given else round(square / cells.cell)


def _thickened(strokes: Mask, width: float) -> Mask:
    """Widen what is thinner than `width` pixels, or it could pass between the middles of cells."""
    return strokes | dilate(strokes & ~dilate(binary_open(strokes, width), 5), width)


def _floor_coverage(strokes: Mask, cells: CellGrid, drawn: Mask, is_open: Mask) -> Bytes:
    """Return `Guess.floor_coverage`, with which walls follow their strokes between the cells."""
    coverage = 1 - cells.sums(strokes) / np.maximum(cells.areas(strokes.shape), 1)
    return np.asarray(255 * np.where(drawn == is_open, is_open, coverage), np.uint8)


def _same_tiles(old: Settings, new: Settings) -> Ints:
    """Return the index in `new` of each tile in `old`."""
    return np.array([new.index(tile.name) for tile in old.tiles])


def _cell_of(figure: Figure, cells: CellGrid) -> tuple[int, int]:
    """Return the row and the column of a figure's middle."""
    col, row = cells.cells_at(np.array(figure.middle.real), np.array(figure.middle.imag))
    return int(row), int(col)


def _sprite_tile(
    picture: Image.Image, layers: Layers, figure: Figure, is_roofed: bool
) -> dict[str, Any]:
    """Return the table of a drawing's tile. It is as tall as it is drawn, if there is room."""
    drawn = len(figure.mask[bounding_box(figure.mask)]) / SQUARE * _SQUARE_WIDTH
    lowest, highest = _SPRITE_HEIGHTS
    height = min(max(drawn, lowest), 0.9 * _WALL_HEIGHT if is_roofed else highest)
    art = cut_out(picture, layers, figure, 1 if is_roofed else _SUNLIT_BRIGHTNESS)
    return {"kind": "sprite", "colors": _DRAWING_COLOR, "texture": art, "height": round(height, 2)}


def _free_cells(grid: Bytes, settings: Settings, side: int) -> Mask:
    """Return the floor that is far enough from walls and things for the player to stand on."""
    return ~dilate(~lookup(settings.of_kind("floor"), grid), 2 * (side // 3) + 1)


def _place(grid: Bytes, tile: int, cell: tuple[int, int], settings: Settings, side: int) -> None:
    """Put a thing on the free cell that is nearest to the (row, column) `cell`, in place."""
    rows, cols = np.nonzero(_free_cells(grid, settings, side))
    if len(rows):
        nearest = np.hypot(rows - cell[0], cols - cell[1]).argmin()
        grid[rows[nearest], cols[nearest]] = tile


def _viewpoint(grid: Bytes, settings: Settings, side: int) -> tuple[int, int]:
    """Return the row and the column of a start: in the open, near the middle of the lower edge."""
    is_open = lookup(settings.of_kind("floor"), grid) & (grid != settings.index("water"))
    clearance = np.minimum(ndimage.distance_transform_edt(is_open), 1.5 * side)
    rows, cols = np.indices(grid.shape)
    away = np.hypot(rows - grid.shape[0], cols - grid.shape[1] / 2)
    scores = 20 * clearance + 10 * side * (grid == settings.index("outdoors")) - away
    row, col = np.unravel_index(scores.argmax(), grid.shape)
    return int(row), int(col)


def _doubts(
    layers: Layers, figures: Figures, water: Mask, cells: CellGrid, settings: Settings
) -> dict[str, str]:
    """Return each phrase for `Guess.unsure` with its remedy. `water` is (rows, cols)."""
    doubts = {}
    is_shaded = layers.flatness < SURE_FLATNESS
    drawn = layers.figure | layers.dark
    # A pale margin must not hide how much is drawn, and a dark one is read as wall.
    if is_shaded or max(drawn.mean(), drawn[layers.content].mean()) > _MAX_DRAWN:
        cause = "it is shaded like a photograph" if is_shaded else "so much is drawn on it"
        strokes = layers.pixels[figures.walls]
        color = hex_color(np.median(strokes, axis=0).astype(np.uint8)) if len(strokes) else "black"
        remedy = f'to read it as a map with walls of one colour, add --color "wall={color}"'
        doubts[f"whether it is a painting of a place, as {cause}"] = remedy
    top = water & (np.arange(len(water)) < 2 * settings.square_cells)[:, None]
    sky = ndimage.binary_propagation(top, mask=water)
    if top.any(axis=0).mean() > 0.8 and not is_hinted(sky, cells, settings):
        doubts["whether the blue at the top is water, and not sky"] = hint_for(top, cells, False)
    if not figures.walls.any() and not settings.rock_at:
        remedy = "draw the walls in black, or name a pixel to make solid with --rock-at X,Y"
        doubts["what is wall, as it has no long dark strokes"] = remedy
    return doubts
