"""The scale that --auto gives a drawing, and the misread warnings at several cells to a square."""

import maps
import numpy as np
import pytest
from kit import EVERY_TILE, ROOT, joined, picture, words
from maps import Style
from PIL import Image, ImageDraw
from scipy import ndimage

import dungeon3d
from dungeon3d import load
from dungeon3d.author.check import check_level
from dungeon3d.level.doorways import doorways_in
from dungeon3d.read.auto.cells.doorways import extend_doors
from dungeon3d.read.auto.cells.passages import is_walkable, widen_passages

BARROW = ROOT / "examples" / "barrow.png"  # 44 pixels to a square
MAZE, ROOMS = maps.maze(9, 6), maps.rooms(2, 2, seed=1)
GREEN, GREY, BROWN = "#22B14C", "#7F7F7F", "#B97A57"


def findings(level):
    return [each.code for each in check_level(level, 9).findings]


def doors(level):
    return doorways_in(level, level.settings.of_kind("door"), level.box)


def edited(rows, edit, *args):
    """Apply an edit in place to rows of symbols, and return the new rows."""
    level = load(picture(rows))
    grid = level.grid.copy()
    edit(grid, level.settings, *args)
    return joined(np.array([tile.symbol for tile in level.tiles])[grid])


def walkable(rows, square_cells):
    level = load(picture(rows))
    return is_walkable(level.grid, level.settings, square_cells)


def test_a_ruled_square_is_a_square():
    level = load(BARROW, auto=True)
    assert (level.square_cells, level.settings.wall_height) == (3, 2)
    assert 3 * level.source.cells.cell == pytest.approx(44, abs=0.1)
    assert "--square-cells 3" in level.source.verdict and doors(level).widths.tolist() == [2] * 5


@pytest.mark.parametrize("n", [1, 2, 4, 6, 8])
def test_the_users_scale_divides_the_ruled_square(n):
    level = load(BARROW, auto=True, square_cells=n)
    assert n * level.source.cells.cell == pytest.approx(44, abs=0.1)
    assert len(doors(level).widths) == 5 and (doors(level).widths > n / 2).all()
    assert not findings(level) and "--square-cells" not in level.source.verdict


def test_the_users_cell_gives_the_scale():
    assert load(BARROW, auto=True, cell=11).square_cells == 4
    with pytest.raises(dungeon3d.DungeonError, match="cells of 900 pixels"):
        load(BARROW, auto=True, cell=900)


def test_with_no_grid_a_passage_is_a_square():
    image, _ = maps.outline_map(ROOMS, Style(32, grid="none", hatching="shade"))
    level = load(image, auto=True)
    assert level.square_cells * level.source.cells.cell == pytest.approx(32, abs=2)


@pytest.mark.parametrize(
    "image",
    [maps.block_map(ROOMS, Style(30)), maps.line_maze(MAZE, 20, 2), maps.two_colours(MAZE)],
    ids=["blocks", "maze", "pixels"],
)
def test_maps_of_whole_squares_stay_at_one_cell_each(image):
    assert load(image, auto=True).square_cells == 1


@pytest.mark.parametrize("image", [maps.block_map(ROOMS, Style(30)), maps.line_maze(MAZE, 20, 2)])
def test_whole_squares_are_divided_on_request(image):
    whole, divided = (load(image, auto=True, square_cells=n) for n in (1, 3))
    assert np.array_equal(divided.grid, whole.grid.repeat(3, 0).repeat(3, 1))
    assert divided.source.cells.xs[::3] == pytest.approx(whole.source.cells.xs)


def house(gap=50):
    """Paint three rooms with a thin brush: a slanted door, a short door, and an open doorway."""
    image = Image.new("RGB", (900, 600), "white")
    draw = ImageDraw.Draw(image)
    draw.ellipse((20, 15, 880, 585), GREEN, GREY, 8)
    for wall in (25, 344, 322, 23), (420, 18, 420, 250), (420, 310, 420, 582), (420, 340, 600, 340):
        draw.line(wall, GREY, 8)
    draw.line((600 + gap, 340, 872, 340), GREY, 8)
    draw.line((160, 198, 198, 157), BROWN, 9)
    draw.line((420, 250, 420, 298), BROWN, 9)
    draw.circle((200, 400), 40, "#ED1C24")
    draw.circle((600, 150), 45, "#FFF200")
    draw.circle((650, 460), 30, "#A349A4")
    for place in (700, 200), (710, 200), (705, 210):
        draw.circle(place, 3, "#FF7F27")
    return image


def test_a_house_fits_a_person_and_each_blob_is_one_thing():
    level = load(house(), auto=True)
    game = dungeon3d.play(level)
    assert (level.width, level.square_cells) == (113, 5) and not findings(level)
    assert [len(game.sprites(name)) for name in ("lamp", "treasure")] == [1, 3]
    assert sorted(doors(level).is_slanted) == [False, True]


@pytest.mark.parametrize(("gap", "cells"), [(17, 2), (9, 3)])
def test_a_narrow_doorway_lowers_the_scale_by_half_at_most_and_is_then_widened(gap, cells):
    level = load(house(gap), auto=True)
    assert level.square_cells == 3 and not findings(level)
    assert (level.grid[42, 70:85] == level.settings.index("floor")).sum() == cells


def test_shapes_get_a_square_as_wide_as_their_passages():
    image = Image.new("RGB", (900, 500))
    draw = ImageDraw.Draw(image)
    draw.line([(70, 80), (420, 130), (300, 400), (820, 330), (700, 70)], "white", 31, "curve")
    level = load(image, auto=True)
    assert level.square_cells * level.source.cells.cell == pytest.approx(33, abs=4)
    assert not findings(level)


@pytest.mark.parametrize("middle", [".", "D"])
@pytest.mark.parametrize("n", [2, 3, 4, 8])
def test_a_narrow_way_is_widened_and_its_door_with_it(n, middle):
    cells = np.full((3 * n + 2, 7 * n + 2), "#")
    cells[1:-1, 1 : 2 * n] = cells[1:-1, -2 * n : -1] = cells[3 * n // 2, 1:-1] = "."
    cells[3 * n // 2, 7 * n // 2] = middle
    after = edited(joined(cells), widen_passages, n)
    assert not walkable(joined(cells), n) and walkable(after, n)
    widened = np.array([list(row) for row in after.split()])
    assert n / 2 < (widened[:, 7 * n // 2] == middle).sum() <= n + 1
    assert ndimage.label(widened == ".")[1] == 1 + (middle == "D")


def test_widening_breaches_no_wall():
    rows = """########### #.........# #.........# ########### #..#####..# #.........#
    ########### #.........# #.........# ###########"""
    rows = " ".join(rows.split())
    after = edited(rows, widen_passages, 3).split()
    assert after[4] == "#.........#" and after[3] == after[6] == "#" * 11


def test_widening_leaves_corners_nooks_and_the_gap_behind_a_pillar():
    rows = "########## ####.##### #........# #.#......# #........# #........# ##########"
    assert edited(rows, widen_passages, 3) == rows


def test_a_lamp_can_block_a_passage():
    rows = "########### #.........# #....{}....# #.........# ###########"
    assert walkable(rows.format("$"), 3) and not walkable(rows.format("L"), 3)


def test_a_short_door_is_lengthened():
    rows = "......... ##.DDD.## ......... ......... ....DD... ........."
    assert edited(rows, extend_doors, 3) == rows.replace(".DDD.", "DDDDD")


@pytest.mark.parametrize("turn", [0, 3, -2])
def test_the_own_floor_picture_lies_under_the_walls(turn):
    image = Image.open(BARROW).convert("RGB")
    image = maps.scanned(image, turn) if turn else maps.screenshot(image, 1.13)
    level = load(image, auto=True, floor_picture="own")
    floor = Image.fromarray(level.floor_picture.still).convert("L")
    darkest = Image.fromarray(ndimage.minimum_filter(np.asarray(floor), 7))
    is_inked = np.asarray(darkest.resize(level.grid.shape[::-1], Image.Resampling.NEAREST)) < 128
    assert is_inked[level.grid == level.settings.index("wall")].mean() > 0.95
    assert is_inked[level.grid == level.settings.index("floor")].mean() < 0.06


@pytest.mark.parametrize("n", [2, 3, 4, 8])
def test_an_enlarged_level_at_its_scale_gets_no_note(tmp_path, n):
    level = load(picture(EVERY_TILE, n), square_cells=n)
    (tmp_path / "a.txt").write_text(words(level).replace(" ", "\n"))
    assert not level.notes and not load(tmp_path / "a.txt", square_cells=n).notes
    assert words(load(picture(EVERY_TILE, n), square_cells=n, auto=True)) == words(level)
    assert load(picture(joined(MAZE), n), square_cells=n, auto=True).width == n * MAZE.shape[1]


def test_misreads_are_still_noticed_in_squares(tmp_path):
    assert "each a square under --cell 4" in load(picture(EVERY_TILE, 12), square_cells=3).notes[0]
    (tmp_path / "a.txt").write_text(("#" + "@" * 18 + "..#\n") * 2)
    assert "it has 9 starts" in load(tmp_path / "a.txt", square_cells=2).notes[0]
