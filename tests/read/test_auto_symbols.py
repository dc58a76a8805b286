"""How --auto reads text maps of numbers, and finds the first of several maps."""

from pathlib import Path

import maps
import numpy as np
import pytest
from kit import joined, words

from dungeon3d import load

PLAN = """
    ##############
    #....#.......#
    #....#..###..#
    #.......#....#
    #....#..#....#
    ###.##..######
    #....#.......#
    #............#
    ##############
"""
CELLS = np.array([list(row) for row in PLAN.split()])
IS_WALL = CELLS == "#"
IS_INNER = np.pad(IS_WALL[1:-1, 1:-1], 1)


def read(text, **options):
    Path("a.txt").write_text(text, "utf-8")
    return load("a.txt", auto=True, **options)


def as_text(cells, between=""):
    return "\n".join(between.join(map(str, row)) for row in cells)


@pytest.mark.parametrize(
    ("walls", "floors"),
    [
        ([1, 2], [0]),
        ([0, 1], [2]),
        ([1], [2, 2, 2, 0]),
        ([3, 4, 5], [12, 13]),
        ([1], range(48, 52)),
    ],
)
def test_variants_of_wall_and_floor(walls, floors):
    rng = np.random.default_rng(1)
    numbers = np.where(IS_WALL, rng.choice(walls, CELLS.shape), rng.choice(floors, CELLS.shape))
    level = read(as_text(numbers, ","))
    assert words(level) == joined(CELLS) and level.source.is_sure == (len(floors) == 1)


@pytest.mark.parametrize("number", [2, 7])
def test_inner_walls_of_a_raycaster_are_walls_until_the_advice_is_taken(number):
    text = as_text(np.where(IS_INNER, number, IS_WALL))
    level = read(text)
    assert words(level) == joined(CELLS) and f'--symbol "floor={number}"' in level.source.verdict
    opened = read(text, symbols={"floor": [str(number)]})
    assert words(opened) == joined(np.where(IS_INNER, ".", CELLS))


@pytest.mark.parametrize(("letter", "read_as"), [("@", "@"), ("P", ".")])
def test_a_letter_among_the_numbers(letter, read_as):
    level = read(f"11111111\n10{letter}02001\n10002001\n10000001\n22222222")
    assert words(level) == f"######## #.{read_as}.#..# #...#..# #......# ########"


def test_twos_that_stand_alone_stay_lamps():
    level = read("11111111\n12020201\n10000221\n12000001\n11111111")
    assert level.tile_counts["lamp"] == 6 and level.source.is_sure


@pytest.mark.parametrize("divider", ["2", "9 14", "===", 30 * "*", "```\n\nNext\n\n```text"])
@pytest.mark.parametrize("cells", [CELLS, IS_WALL.astype(int)])
def test_a_divider_parts_two_maps(divider, cells):
    level = read(f"{divider}\n{as_text(cells)}\n{divider}\n{as_text(cells.T)}")
    assert words(level) == joined(CELLS) and "first of 2 maps" in level.source.verdict


def test_a_wall_of_equals_signs_is_no_divider():
    assert words(read("======\n|....|\n|....|\n======")) == "###### #....# #....# ######"


@pytest.mark.parametrize("name", ["a.xsb", "a.SOK"])
def test_a_sokoban_collection_opens_under_its_own_suffix(name):
    Path(name).write_text(f"; 1\n\n{as_text(CELLS)}\n\n; 2\n\n{as_text(CELLS.T)}".replace(".", " "))
    assert words(load(name, auto=True)) == joined(CELLS)


def test_a_banner_is_no_map():
    maze = maps.maze(7, 5)
    level = read(f"#############\n# Level one #\n#############\n\n{as_text(maze)}")
    assert words(level) == joined(maze)
