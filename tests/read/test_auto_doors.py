"""Doors, secrets and pools on ink maps, and the marks that only look like them."""

import numpy as np
import pytest
from PIL import ImageDraw
from scipy import ndimage
from test_auto_ink import MIDDLES, ROOMS, SQUARE, Read, draw_door, hatched_map, pixels

from dungeon3d import load

LOOP = [*ROOMS, (9, 13, 16, 14), (15, 9, 16, 14)]


def secrets(read):
    return ndimage.label(read.symbols == "S", np.ones((3, 3)))[1]


def test_a_blank_strip_of_rock_behind_a_dead_end_is_no_door_symbol():
    image = hatched_map([*ROOMS, (9.45, 12, 10, 13), (10, 11, 15, 15)])
    ImageDraw.Draw(image).rectangle(pixels([9.13, 12, 9.3, 13]), "white", "#444444")
    read = Read(image)
    assert (read.doors, secrets(read), read.count) == (0, 1, 1)
    assert "1 secret door" in read.note and "unsure" not in read.note


def test_a_door_of_any_style_is_found_where_there_is_another_way_round():
    image = hatched_map(LOOP)
    for x in 9.8, 10, 10.2:
        ImageDraw.Draw(image).line(pixels([x, 4, x, 5]), "black", 3)
    read = Read(image)
    assert (read.doors, secrets(read)) == (1, 0) and "unsure" not in read.note


@pytest.mark.parametrize(
    ("rooms", "letter", "count"), [(ROOMS, "", 1), (LOOP, "S", 1), (LOOP, "", 0)]
)
def test_a_line_across_a_passage_is_a_secret_or_is_doubted(rooms, letter, count):
    image = hatched_map(rooms)
    draw = ImageDraw.Draw(image)
    draw.line(pixels([4, 9.5, 5, 9.5]), "black", 3)
    draw.text(pixels([4.5, 9.5]), letter, "black", anchor="mm", font_size=24)
    read = Read(image)
    assert (read.doors, secrets(read), read.count) == (0, count, 1)
    assert ("unsure whether a wall across a passage hides a door" in read.note) == (not count)


def test_a_door_symbol_that_can_be_walked_round_is_no_door():
    image = hatched_map()
    draw_door(image, 15.5, 5.5)
    for y in 4.9, 6.1:
        ImageDraw.Draw(image).circle(pixels([15.5, y]), 6, "black")
    read = Read(image)
    assert (read.doors, read.count) == (0, 1)


@pytest.mark.parametrize(("shape", "shore"), [("rectangle", 2), ("rectangle", 4), ("ellipse", 4)])
def test_a_small_pool_is_floor_whatever_its_shore(shape, shore):
    image = hatched_map()
    getattr(ImageDraw.Draw(image), shape)(pixels([14, 5, 16, 7]), "#C8C8C8", "black", shore)
    read = Read(image)
    assert set(read.at([(x, 6) for x in np.arange(13, 17, 0.2)])) == {1}
    assert "unsure" not in read.note


def test_a_dark_pool_is_doubted():
    image = hatched_map()
    ImageDraw.Draw(image).ellipse(pixels([14, 5, 16, 7]), "#5A8FD0", "black", 2)
    assert "unsure whether a dark patch is rock or a pool" in Read(image).note


def test_the_hatched_wall_of_one_large_room_is_no_frame():
    image = hatched_map([(2, 2, 22, 16)])
    ImageDraw.Draw(image).line(pixels([7, 9, 17, 9, 17, 5]), "black", 4)
    read = Read(image)
    assert "ink outlines" in read.note
    assert read.at([(3, 3), (21, 15), (12, 9), (1, 1)]) == [1, 1, 0, 0]


def test_a_given_cell_and_offset_keep_their_places_and_set_the_scale():
    level = load(hatched_map(), auto=True, cell=SQUARE / 5, offset=(-2.75, -2.5))
    cells = level.source.cells
    assert (cells.cell, *cells.offset) == pytest.approx((SQUARE / 5, -2.75, -2.5))
    assert level.square_cells == 5
    cols, rows = cells.cells_at(*(SQUARE * np.array(MIDDLES)).T)
    assert level.is_passable[level.grid[rows, cols]].all()
