"""How --auto tells wall from floor by shape, knows when it is unsure, and obeys hints."""

import json
import re
import shlex
from pathlib import Path

import maps
import numpy as np
import pytest
from kit import ROOT, joined, read, words
from maps import Style
from PIL import Image, ImageColor, ImageDraw, ImageOps
from scipy import ndimage

from dungeon3d import DungeonError, export, load

MAZE = maps.maze(7, 5)
PLAN = """
    ####################
    #.....###aaaaaaaaaa#
    #.*...###aaaaa*aaaa#
    #.....+bbaaaaaaaaaa#
    #.....###aaaaaaaaaa#
    ###b###########+####
    ###b######.........#
    ###bbbbbb+....*....#
    ##########.........#
    ####################
"""
CELLS = np.pad([list(row) for row in PLAN.split()], 5, constant_values="#")
IS_LINING = ndimage.binary_dilation(CELLS != "#", np.ones((3, 3))) & (CELLS == "#")
HALVES = np.array([list("#" * 8 + "." * 8)] * 10)


def painted(cells, colors):
    """Paint each symbol in its colour, and any other like the floor."""
    table = np.array([ImageColor.getrgb(colors.get(chr(n), colors["."])) for n in range(128)])
    return Image.fromarray(table[np.vectorize(ord)(cells)].astype(np.uint8))


def symbols_of(level):
    return np.array([list(row) for row in words(level).split()])


def symbol_at(level, x, y):
    col, row = level.source.cells.cells_at(x, y)
    return symbols_of(level)[row, col]


def load_text(text, **options):
    Path("a.txt").write_text(text, "utf-8")
    return load("a.txt", **options)


def as_text(cells, wall="#", floor=" ", between=""):
    return "\n".join(between.join(row) for row in np.where(cells == "#", wall, floor))


@pytest.mark.parametrize("factor", [1, 6])
@pytest.mark.parametrize(
    "colors",
    [
        {"#": "white", ".": "black", "+": "olive", "*": "blue"},
        {"#": "black", ".": "#2020FF", "a": "magenta", "b": "#C0C0C0", "+": "pink", "*": "navy"},
        {"#": "black", ".": "#B97A57", "a": "#3F48CC", "b": "white", "*": "#804000"},
        {"#": "black", ".": "#2020FF", "a": "lime", "b": "#808080", "+": "#0000C0"},
    ],
)
def test_rock_round_floors_in_any_colours(colors, factor):
    level = load(painted(CELLS.repeat(factor, 0).repeat(factor, 1), colors), auto=True)
    assert words(level) == joined(np.where(CELLS == "#", "#", "."))
    assert level.source.is_sure


@pytest.mark.parametrize(("ground", "wall"), [("black", "white"), ("white", "black")])
def test_thin_walls_with_one_colour_on_both_sides(ground, wall):
    cells = np.where(IS_LINING, "w", CELLS)
    level = load(painted(cells, {".": ground, "w": wall, "+": "#B97A57"}), auto=True)
    assert (symbols_of(level)[IS_LINING] == "#").all() and symbols_of(level)[0, 0] == "-"
    assert (symbols_of(level)[CELLS == "."] == ".").all() and level.tile_counts["door"] == 3


def test_kinds_of_wall_and_dozens_of_things():
    cells = np.where(IS_LINING, np.where(np.arange(CELLS.shape[1]) < 14, "v", "w"), CELLS)
    image = painted(cells, {".": "white", "v": "grey", "w": "#3F48CC"})
    for n, (row, col) in enumerate(np.argwhere(CELLS == "a")[::2]):
        image.putpixel((col, row), (60 * (n % 4), 45 * (n // 4), 120))
    assert ((symbols_of(load(image, auto=True)) == "#") == IS_LINING).all()


@pytest.mark.parametrize("margin", [0, 30])
def test_a_thin_maze_gets_its_missing_border(margin):
    cells = maps.maze(12, 9, entrances=False)
    image = maps.line_maze(cells, 12, 2, margin=0)
    bare = ImageOps.expand(ImageOps.crop(image, 3), margin, "white")
    level = load(bare, auto=True)
    assert words(level) == joined(cells) and "border" in level.source.verdict


def test_a_toss_up_is_unsure_and_its_flags_give_the_other_reading(run):
    maps.two_colours(HALVES).save("a.png")
    first = json.loads(run("info", "a.png", "--auto", "--json").out)
    assert not first["reading"]["sure"] and "unsure" in first["notes"][0]
    flags = shlex.split(first["notes"][0].rpartition(" add ")[2])
    assert json.loads(run("info", "a.png", *flags, "--json").out)["reading"]["sure"]
    before = symbols_of(load("a.png", auto=True))
    after = symbols_of(load("a.png", floor_at=[tuple(map(int, flags[1].split(",")))]))
    assert (before != after).all()


def test_a_plain_maze_is_sure_and_a_misread_one_is_not():
    image = maps.two_colours(MAZE, "grey")
    assert load(image, auto=True).source.is_sure
    assert not load(image).source.is_sure and "unsure" in load(image).notes[0]


def test_a_hint_about_one_area_leaves_the_rest():
    cells = np.where(CELLS == "#", "#", ".")
    cells[1:3, 1:4] = "."
    level = load(maps.two_colours(cells), rock_at=[(2, 1)])
    assert words(level) == joined(np.where(CELLS == "#", "#", "."))
    assert "--rock-at 2,1 fills 6" in level.source.verdict


def test_hints_repair_an_ink_map():
    image = Image.new("RGB", (900, 600), "white")
    image.paste(maps.outline_map(maps.rooms(2, 2, seed=1), Style(24, hatching="none"))[0])
    ImageDraw.Draw(image).rectangle((700, 100, 860, 260), None, "black", 4)
    before, after = load(image, auto=True), load(image, floor_at=[(780, 180)])
    assert [symbol_at(before, x, 180) for x in (720, 840)] == ["-", "-"]
    assert [symbol_at(after, x, 180) for x in (720, 840, 890)] == [".", ".", "-"]
    assert (symbols_of(before) == symbols_of(after))[:, : before.width * 3 // 4].all()


@pytest.mark.parametrize(
    ("hints", "message"),
    [
        ({"floor_at": [(16, 0)]}, "--floor-at 16,0 lies outside its 16×10 pixels"),
        ({"floor_at": [(1, 1)], "rock_at": [(1, 1)]}, "contradict"),
        ({"floor_at": [(1, 1)], "rock_at": [(3, 7)]}, "contradict"),
        ({"rock_at": (1, 1)}, re.escape("such as [[120, 80]]")),
        ({"rock_at": [(-1, 1)]}, "whole number"),
        ({"rock_at": [(1, 1)] * 65}, "limit of 64"),
    ],
)
def test_bad_hints_get_one_line(hints, message):
    with pytest.raises(DungeonError, match=message):
        load(maps.two_colours(HALVES), **hints)


def test_a_floor_hint_on_a_door_removes_that_door():
    barrow = ROOT / "examples" / "barrow.png"
    before, after = load(barrow, auto=True), load(barrow, floor_at=[(321, 233)])
    assert (symbol_at(before, 321, 233), symbol_at(after, 321, 233)) == ("D", ".")
    assert after.tile_counts["door"] == before.tile_counts["door"] * 4 / 5


def test_a_saved_reading_carries_no_hints():
    maps.two_colours(HALVES).save("a.png")
    Path("a.toml").write_text("floor_at = [[1, 1]]")
    level = load("a.png", rock_at=[(12, 1)], square_cells=2)
    export(level, "b.png")
    assert "_at" not in Path("b.toml").read_text() and read("b.png") == words(level)


def test_hints_do_nothing_for_a_text_map():
    assert "does nothing" in load_text(as_text(MAZE), floor_at=[(0, 0)]).notes[-1]


@pytest.mark.parametrize(
    "header",
    ["; 7", "# A small maze", "15 11", "Title: Keep\nAuthor: me\n", "R 640 480\nF 2,3,4\nC 9,9,9"],
)
@pytest.mark.parametrize("symbols", ["# ", "10", "WF"])
def test_a_text_map_under_a_header(header, symbols):
    level = load_text(f"{header}\n{as_text(MAZE, *symbols)}\nThe end", auto=True)
    assert words(level) == joined(MAZE) and "skipped" in level.source.verdict


def test_a_header_is_never_the_map():
    with pytest.raises(DungeonError, match=r"line 1.*--auto"):
        load_text("; 7\n" + as_text(MAZE))


@pytest.mark.parametrize("between", ["", ","])
@pytest.mark.parametrize(("gap", "is_sure"), [("\n\n; next\n", True), ("\n\n", False)])
def test_the_first_of_several_maps(between, gap, is_sure):
    texts = [as_text(cells, "1", "0", between) for cells in (MAZE, maps.maze(9, 9), MAZE.T)]
    level = load_text(gap.join(texts), auto=True)
    assert words(level) == joined(MAZE) and "first of 3 maps" in level.source.verdict
    assert level.source.is_sure == is_sure


def test_the_first_of_several_arrays():
    text = "a = [[1,1,1],[1,0,1],[1,1,1]]\nb = [[1,1],[0,0]]"
    assert words(load_text(text, auto=True)) == "### #.# ###"


def test_the_blanks_of_a_sokoban_level_are_floor():
    text = "; 1\n\n####\n# .#\n#  ###\n#$@  #\n#    #\n######\n"
    assert words(load_text(text, auto=True)) == "####-- #..#-- #..### #$@..# #....# ######"


def test_a_tiled_layer_of_walls_in_many_tiles():
    numbers = np.arange(CELLS.size).reshape(CELLS.shape) % 40
    text = "\n".join(",".join(map(str, row)) for row in np.where(IS_LINING, numbers, -1))
    level = load_text(text, auto=True)
    assert ((symbols_of(level) == "#") == IS_LINING).all() and level.source.is_sure
    assert (symbols_of(level)[CELLS != "#"] == ".").all()


@pytest.mark.parametrize("lining", [-1, 9])
def test_a_tiled_layer_of_floor(lining):
    numbers = np.select([IS_LINING, CELLS != "#"], [lining, 30], -1)
    level = load_text("\n".join(",".join(map(str, row)) for row in numbers), auto=True)
    assert ((symbols_of(level) == ".") == (CELLS != "#")).all()
