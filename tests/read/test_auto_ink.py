"""Ink maps that are turned or cluttered, geomorphs and floor plans, and when --auto doubts them."""

import numpy as np
import pytest
from kit import words
from PIL import Image, ImageDraw
from scipy import ndimage

from dungeon3d import load

SQUARE = 32  # pixels
ROOMS = [(2, 2, 8, 8), (8, 4, 12, 5), (12, 2, 18, 9), (4, 8, 5, 11), (2, 11, 9, 15)]
MIDDLES = [(5, 5), (10, 4.5), (15, 5), (4.5, 9.5), (5, 13)]


def pixels(places):
    return [round(SQUARE * each) for each in np.ravel(places)]


def hatched_map(rooms=ROOMS, size=(24, 18), grid="dotted", depth=0.45):
    """Draw rooms, each (left, top, right, bottom) in squares, in heavy walls and hatching."""
    floor = Image.new("1", pixels(size))
    for room in rooms:
        ImageDraw.Draw(floor).rectangle(pixels(room), 1)
    away = ndimage.distance_transform_edt(~np.array(floor)) / SQUARE
    image, rng = Image.new("RGB", floor.size, "white"), np.random.default_rng(0)
    for place in np.ndindex(3 * size[0] + 1, 3 * size[1] + 1):
        way = np.exp(1j * rng.uniform(0, np.pi)) * SQUARE / 3
        for side in -0.35, 0, 0.35:
            a, b = (complex(*place) * SQUARE / 3 + way * complex(end, side) for end in (-0.5, 0.5))
            ImageDraw.Draw(image).line((a.real, a.imag, b.real, b.imag), "#444444")
    picture = np.array(image)
    y, x = np.indices(away.shape)
    picture[(away > depth) | (away == 0)] = 255
    picture[(away > 0) & (away < 0.11)] = 0
    if grid == "dotted":
        picture[(away == 0) & ((x % SQUARE == 0) | (y % SQUARE == 0)) & ((x + y) % 4 < 2)] = 60
    return Image.fromarray(picture)


def draw_door(image, x, y):
    draw = ImageDraw.Draw(image)
    draw.line(pixels([x, y - 0.5, x, y + 0.5]), "black", 3)
    draw.rectangle(pixels([x - 0.15, y - 0.33, x + 0.15, y + 0.33]), "white", "black", 2)


class Read:
    """A level that --auto read, looked at by places in the drawing's squares."""

    def __init__(self, image):
        self.level = load(image, auto=True)
        self.symbols = np.array([list(row) for row in words(self.level).split()])
        self.parts, self.count = ndimage.label(~np.isin(self.symbols, ["#", "-"]))
        self.doors = ndimage.label(self.symbols == "D", np.ones((3, 3)))[1]
        self.note = self.level.source.verdict

    def at(self, places):
        cols, rows = self.level.source.cells.cells_at(*(SQUARE * np.array(places)).T)
        return self.parts[rows, cols].tolist()


@pytest.mark.parametrize("turn", [12, -30, 45, 80])
def test_a_turned_map_lies_as_it_is_drawn(turn):
    image = hatched_map()
    draw_door(image, 9.5, 4.5)
    turned = image.rotate(turn, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    places = (np.array([*MIDDLES, (10, 7), (14, 13)]) @ (1, 1j) - 12 - 9j) / np.exp(
        1j * np.radians(turn)
    ) + complex(*turned.size) / 2 / SQUARE
    read = Read(turned)
    assert read.at(np.column_stack([places.real, places.imag])) == [1] * 5 + [0, 0]
    assert (read.count, read.doors, read.level.source.cells.turn) == (1, 1, 0)
    assert read.level.square_cells * read.level.source.cells.cell == pytest.approx(SQUARE, abs=0.3)
    assert "unsure" not in read.note


@pytest.mark.parametrize(("turn", "corners"), [(12, "black"), (-35, "#444444")])
def test_the_dark_corners_round_a_turned_page_are_no_walls(turn, corners):
    page = Image.new("RGB", (1200, 650), "white")
    small = hatched_map().resize((432, 324), Image.Resampling.LANCZOS)
    page.paste(small.point(lambda value: 110 + value * 145 // 255), (380, 160))  # in pencil
    read = Read(page.rotate(turn, Image.Resampling.BICUBIC, expand=True, fillcolor=corners))
    assert "ink outlines" in read.note and "unsure" not in read.note
    assert read.level.square_cells * read.level.source.cells.cell == pytest.approx(18, abs=0.3)


@pytest.mark.parametrize("zoom", [0.6, 1])
def test_pools_stairs_columns_and_text_boxes_are_no_walls_or_rooms(zoom):
    image = hatched_map()
    draw = ImageDraw.Draw(image)
    shore = [(14 + 0.4 * np.sin(3 * y), y) for y in np.linspace(2, 9, 40)]
    draw.polygon(pixels([*shore, (18, 9), (18, 2)]), "#C8C8C8")
    draw.line(pixels(shore), "black", 2)
    for y in np.arange(8, 9, 0.2):
        draw.line(pixels([4, y, 5, y]), "black")
    for x in range(3, 9):
        draw.circle(pixels([x, 12]), 6, "white", "black", 3)
    draw.rounded_rectangle(pixels([12, 12, 20, 15]), 6, None, "black", 2)
    draw.text(pixels([12.3, 12]), "A chest holds a key\nand some old bread.", "black", font_size=22)
    small = image.resize([round(zoom * side) for side in image.size], Image.Resampling.LANCZOS)
    read = Read(small)
    places = [*MIDDLES, (14, 5), (17, 8), (4.5, 8.5), (16, 14.5)]
    assert read.at(zoom * np.array(places)) == [1] * 8 + [0]
    assert (read.count, read.doors) == (1, 0) and "unsure" not in read.note


def test_a_dead_end_beside_a_room_that_nothing_else_leads_to_is_a_secret():
    read = Read(hatched_map([*ROOMS, (9.45, 12, 10, 13), (10, 11, 15, 15)]))
    assert "1 secret door" in read.note and "unsure" not in read.note
    assert read.level.tile_counts["secret"] > 0 and read.at([(12, 13)]) == [1]


def test_a_room_that_lies_apart_is_doubted():
    read = Read(hatched_map([*ROOMS, (13, 11, 19, 15)]))
    assert read.count == 2 and "unsure whether its 2 parts" in read.note


def test_walls_round_no_floor_are_doubted():
    image = hatched_map(depth=0)
    ImageDraw.Draw(image).rectangle(pixels([12, 9, 22, 16]), None, "black", 4)
    assert "unsure whether rooms are missing" in Read(image).note


@pytest.mark.parametrize("depth", [0.45, 9])
def test_a_geomorph_with_no_grid_runs_off_its_edges(depth):
    rooms = [(4, -1, 5, 21), (15, -1, 16, 21), (-1, 4, 21, 5), (-1, 15, 21, 16), (2, 2, 8, 8)]
    image = hatched_map(rooms, (20, 20), "none", depth)
    draw_door(image, 11.5, 4.5)
    read = Read(image)
    assert read.at([(4.5, 0.2), (19.8, 15.5), (7, 7), (11, 11), (18, 18)]) == [1, 1, 1, 0, 0]
    assert read.doors == 1
    assert read.level.square_cells * read.level.source.cells.cell == pytest.approx(SQUARE, rel=0.15)


def test_a_floor_plan_keeps_its_partitions_and_loses_its_door_swings_and_scale_bar():
    image = Image.new("RGB", pixels([32, 26]), "white")
    draw = ImageDraw.Draw(image)
    draw.rectangle(pixels([3, 3, 29, 21]), None, "black", 12)
    for wall in (3, 11, 29, 11), (16, 3, 16, 11), (3, 13.5, 29, 13.5):
        draw.line(pixels(wall), "black", 7)
    for x, y in (10, 11), (20, 11), (6, 13.5):
        draw.line(pixels([x, y, x + 2, y]), "white", 9)
        draw.line(pixels([x, y, x, y - 2]), "black")
        draw.arc(pixels([x - 2, y - 2, x + 2, y + 2]), 270, 0, "black")
    for x in 6, 20:  # windows
        draw.rectangle(pixels([x, 3, x + 6, 3.37]), "white", "black")
    draw.text(pixels([6, 6]), "KITCHEN", "black", font_size=18)
    draw.line(pixels([3, 23, 29, 23]), "black")
    read = Read(image.resize((900, 731), Image.Resampling.LANCZOS))
    zoom = 900 / image.width
    assert read.at(zoom * np.array([(8, 7), (22, 7), (16, 17), (16, 22.3)])) == [1, 1, 1, 0]
    assert 0 in read.at(zoom * np.array([(x, 7) for x in np.arange(15, 17, 0.2)]))
    assert read.count == 1 and "unsure" in read.note
