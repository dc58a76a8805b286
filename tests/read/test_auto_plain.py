"""How --auto reads plain colours that are padded, blurred, in pieces or nearly alike."""

import shlex

import maps
import numpy as np
import pytest
from kit import joined, words
from PIL import Image, ImageColor, ImageDraw, ImageOps
from scipy import ndimage

from dungeon3d import load

ROOMS = np.pad(np.where(maps.rooms(3, 3, seed=1) == "#", "#", "."), 5, constant_values="#")
ROOMS[ndimage.binary_fill_holes(ROOMS == ".")] = "."  # no rock is walled in
LINED = np.where(ndimage.binary_dilation(ROOMS == ".", np.ones((3, 3))), ROOMS, "o")
HEDGES, PATHS = "#22A040", "#808080"


def painted(cells, colors):
    pixels = np.zeros((*cells.shape, 4), np.uint8)
    for symbol, color in colors.items():
        pixels[cells == symbol] = ImageColor.getcolor(color, "RGBA")
    return Image.fromarray(pixels)


def is_open(level):
    return level.settings.is_open[level.grid]


def is_open_at(level, x, y):
    col, row = level.source.cells.cells_at(x, y)
    return is_open(level)[row, col]


def robot_map():
    """Draw a white floor with thin black walls and round pillars, on a large grey ground."""
    image = Image.new("RGB", (380, 380), "#CDCDCD")
    draw = ImageDraw.Draw(image)
    draw.regular_polygon((190, 190, 60), 6, 7, "white", "black", 2)
    for x in 168, 212:
        draw.circle((x, 180), 4, "#CDCDCD", "black", 2)
    return image


def grid_of_rooms(pitch):
    """Draw a maze with walls of one cell, and rooms `pitch` cells apart."""
    cells = maps.maze(5, 4, loops=0.3, entrances=False)
    rows, cols = (np.where(np.arange(side) % 2, pitch - 1, 1) for side in cells.shape)
    return cells.repeat(rows, 0).repeat(cols, 1)


@pytest.mark.parametrize("margin", ["white", "black", "#00000000", "plum"])
@pytest.mark.parametrize(
    ("cells", "colors"),
    [
        (ROOMS, {"#": "grey", ".": "wheat"}),
        (LINED, {"#": "black", ".": "white", "o": "#CDCDCD"}),
        (LINED, {"#": "#3F48CC", ".": "white", "o": "white"}),
    ],
)
def test_a_margin_round_a_picture_with_a_ground_of_its_own(cells, colors, margin):
    image = ImageOps.expand(painted(cells, colors), 5, ImageColor.getcolor(margin, "RGBA"))
    level = load(image, auto=True)
    assert (is_open(level) == np.pad(cells == ".", 5)).all() and level.source.is_sure


def test_a_thin_frame_is_unsure_and_its_flag_leaves_it_out():
    image = painted(LINED, {"#": "black", ".": "white", "o": "white"})
    image = ImageOps.expand(image, 1, "black")
    source = load(image, auto=True).source
    assert not source.is_sure
    pixel = tuple(map(int, source.verdict.rpartition("--rock-at ")[2].split(",")))
    assert (is_open(load(image, rock_at=[pixel])) == np.pad(LINED == ".", 1)).all()


@pytest.mark.parametrize("inside", ["#", "."])
@pytest.mark.parametrize("thickness", [1, 3])
def test_the_wall_of_a_hall_is_no_margin(thickness, inside):
    cells = np.full((30, 36), ".")
    cells[8:22, 8:26] = "#"
    cells[9:21, 9:25] = cells[8, 14] = inside
    cells = np.pad(cells, thickness, constant_values="#")
    level = load(maps.two_colours(cells), auto=True)
    assert words(level) == joined(cells) and level.source.is_sure


def test_a_carpet_leaves_a_hall_its_thick_wall():
    cells = np.pad(np.full((31, 37), "."), 3, constant_values="#")
    cells[9:24, 10:27] = "c"
    level = load(painted(cells, {"#": "navy", ".": "grey", "c": "wheat"}), auto=True)
    assert (is_open(level) == (cells != "#")).all()


@pytest.mark.parametrize("margin", [0, 30])
@pytest.mark.parametrize("scale", [0.3, 0.4, 0.6])
def test_thin_walls_that_are_scaled_down_stay_walls(scale, margin):
    image = ImageOps.expand(robot_map(), margin, "white")
    image = image.resize([round(scale * image.width)] * 2, Image.Resampling.LANCZOS)
    level, middle = load(image, auto=True), image.width / 2
    assert is_open_at(level, middle, middle) and not is_open_at(level, middle, middle / 2)
    assert level.source.is_sure and "are floor" not in level.source.verdict


def test_a_floor_in_large_pieces_is_unsure_and_its_flag_swaps_the_colours():
    cells = np.full((17, 16), ".")
    cells[5:11, 7:14] = cells[6:12, 2:4] = cells[2, 3:9] = "#"
    source = load(maps.two_colours(cells), auto=True).source
    assert not source.is_sure and "pieces" in source.verdict
    pixel = tuple(map(int, source.verdict.rpartition("--floor-at ")[2].split(",")))
    assert words(load(maps.two_colours(cells), floor_at=[pixel])) == joined(cells)


@pytest.mark.parametrize("pitch", [3, 5, 9])
def test_a_doorway_of_one_pixel_makes_a_level_and_no_maze(pitch):
    cells = grid_of_rooms(pitch)
    assert "thin lines" in load(maps.two_colours(cells), auto=True).source.verdict
    cells[pitch, 1 + pitch * np.argmax(cells[pitch, 1::pitch] == "#")] = "."
    assert words(load(maps.two_colours(cells), auto=True)) == joined(cells)


@pytest.mark.parametrize("factor", [1, 8])
def test_hedges_round_grey_paths_are_unsure_and_the_flags_swap_them(run, factor):
    cells = ROOMS[5:-5, 5:-5].copy()
    cells[1:-1, 1:12] = "."
    maps.two_colours(cells.repeat(factor, 0).repeat(factor, 1), HEDGES, PATHS).save("a.png")
    level = load("a.png", auto=True)
    assert (is_open(level) == (cells == "#")).all() and not level.source.is_sure
    flags = shlex.split(level.source.verdict.rpartition(" add ")[2])
    colors = dict(each.split("=") for each in flags[1::2])
    assert words(load("a.png", auto=True, colors=colors)) == joined(cells)


def test_a_house_on_a_lawn_is_sure():
    cells = np.full((14, 16), ".")
    cells[2:12, 2:14] = "#"
    cells[3:11, 3:13] = cells[2, 6] = "."
    assert load(maps.two_colours(cells, PATHS, HEDGES), auto=True).source.is_sure


def test_a_hint_leaves_a_picture_readable():
    level = load(maps.jpeg(robot_map(), 90), floor_at=[(60, 190)])
    assert is_open_at(level, 60, 190) and is_open_at(level, 190, 190)


@pytest.mark.parametrize("colors", [{}, {"wall": "#010101"}])
def test_a_mask_of_noughts_and_ones(colors):
    image = Image.fromarray((ROOMS == "#").astype(np.uint8))
    assert words(load(image, auto=True, colors=colors)) == joined(ROOMS)
