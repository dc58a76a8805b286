"""What --auto's notes offer, how far a hint reaches, and paintings that look like other kinds."""

import json
import re
import shlex
from pathlib import Path

import maps
import numpy as np
import pytest
from kit import ROOT
from PIL import Image, ImageDraw, ImageFilter
from scipy import ndimage

from dungeon3d import load
from dungeon3d.read import auto

GREEN, GREY, BLUE, BROWN = "#22B14C", "#7F7F7F", "#3F48CC", "#B97A57"


def tile_names(level):
    return np.array([tile.name for tile in level.tiles])[level.grid]


def three_rooms():
    """Draw rooms on white, in three kinds of wall, at a pixel to a cell."""
    pen = ImageDraw.Draw(image := Image.new("RGB", (50, 24), "white"))
    for left, wall in (4, GREY), (18, BLUE), (32, "#4A3123"):
        pen.rectangle((left, 4, left + 13, 19), outline=wall)
    pen.line((10, 12, 40, 12), "white")
    return image


def test_a_hint_on_one_wall_of_a_sure_reading_opens_only_that():
    before, after = load(three_rooms(), auto=True), load(three_rooms(), floor_at=[(4, 8)])
    assert before.source.is_sure and tile_names(after)[8, 4] == "floor"
    assert (tile_names(before) == tile_names(after))[:, 19:].all()
    assert "--floor-at 4,8 opens" in after.source.verdict


def test_a_hint_on_most_of_the_wall_swaps_the_colours_and_says_so():
    cells = maps.maze(7, 5, entrances=False)
    level = load(maps.two_colours(cells), floor_at=[(0, 0)])
    assert ((tile_names(level) == "floor") == (cells == "#")).all()
    assert "--floor-at 0,0 chooses the other reading" in level.source.verdict


def test_the_note_names_the_colours():
    assert "#7F7F7F, #4A3123 and #3F48CC are wall" in load(three_rooms(), auto=True).notes[0]


def test_the_note_counts_the_doors_that_a_hint_leaves():
    assert "; 4 doors;" in load(ROOT / "examples" / "barrow.png", floor_at=[(321, 233)]).notes[0]


def inn(wall=20, dab=14, blur=0.6):
    """Paint two rooms with ruled walls, a door, and round dabs that follow no grid."""
    pen = ImageDraw.Draw(image := Image.new("RGB", (700, 500), "white"))
    pen.rectangle((100, 100, 599 + wall, 399 + wall), GREEN, GREY, wall)
    pen.rectangle((300, 100, 299 + wall, 400), GREY)
    pen.rectangle((300, 200, 299 + wall, 299), BROWN)
    for place, color in ((190, 330), "#ED1C24"), ((433, 187), "#FFF200"), ((505, 310), "#A349A4"):
        pen.circle(place, dab, color)
    return image.filter(ImageFilter.GaussianBlur(blur))


@pytest.mark.parametrize("image", [inn(), inn(dab=22, blur=3), maps.jpeg(inn(dab=22), 70)])
def test_a_ruled_painting_with_round_dabs_is_freehand(image):
    level = load(image, auto=True)
    assert "a freehand painting" in level.source.verdict
    assert [level.tile_counts[name] for name in ("start", "lamp", "exit")] == [1, 1, 1]
    assert ndimage.label(tile_names(level) == "wall")[1] == 1  # no ring round the exit


def stained_inn():
    ImageDraw.Draw(image := inn(dab=22)).ellipse((380, 250, 450, 380), "#00FFC0")
    return image


def sketch(sky="white"):
    pen = ImageDraw.Draw(image := Image.new("RGB", (720, 480), "white"))
    pen.rectangle((0, 0, 720, 70), sky)
    pen.line([(30 + 300 * (k % 2), 260 + 12 * k) for k in range(17)], "#3FA535", 14)
    pen.ellipse((480, 340, 690, 450), "#2F7FE0")
    pen.line([(400, 470), (410, 350), (520, 290)], "#E09030", 36, "curve")
    pen.line([(490, 270), (400, 274), (404, 100), (660, 94), (666, 270), (560, 270)], "black", 8)
    pen.ellipse((150, 120, 200, 180), "#E040A0", "black", 3)
    pen.circle((175, 145), 5, "black")
    return image


def floor_plan():
    pen = ImageDraw.Draw(image := Image.new("RGB", (900, 600), "white"))
    image.paste(maps.outline_map(maps.rooms(2, 2), maps.Style(24, hatching="none", grid="none"))[0])
    pen.rectangle((700, 100, 860, 260), None, "black", 3)
    return image


@pytest.mark.parametrize("draw", [stained_inn, lambda: sketch(sky="#60B0FF"), floor_plan])
def test_an_unsure_note_ends_with_a_flag_that_changes_the_reading(run, draw):
    draw().save("a.png")
    first = json.loads(run("info", "a.png", "--auto", "--json").out)
    assert not first["reading"]["sure"]
    flags = shlex.split(first["notes"][0].rpartition(" add ")[2])
    second = json.loads(run("info", "a.png", "--auto", *flags, "--json").out)
    assert len(flags) == 2 and second["tiles"] != first["tiles"]


def test_a_hint_that_was_given_is_not_offered_again_or_contradicted():
    level = load(floor_plan(), auto=True)
    hints = {"floor_at": [], "rock_at": []}
    while found := re.search(r"add --(floor|rock)-at (\d+),(\d+)$", level.source.verdict):
        pixel = int(found[2]), int(found[3])
        assert pixel not in hints["floor_at"] + hints["rock_at"]
        hints[f"{found[1]}_at"].append(pixel)
        level = load(floor_plan(), **hints)
    assert any(hints.values()) and "floor" in level.tile_counts


def test_a_painting_in_dim_uneven_light_is_read_as_on_white_paper():
    y, x = np.mgrid[0:1:480j, 0:1:720j]
    light = (1 - 0.22 * (x**2 + y**2))[..., None] * (0.74, 0.72, 0.66)
    level = load(Image.fromarray((np.asarray(sketch()) * light).astype(np.uint8)), auto=True)
    assert (tile_names(level) == tile_names(load(sketch(), auto=True))).mean() > 0.99
    assert level.floor_picture.still[-8, -8, :3].min() > 240


def test_a_level_of_single_pixels_is_not_searched_for_ink(monkeypatch):
    monkeypatch.setattr(auto, "read_gridless_outlines", lambda *_: pytest.fail("searched"))
    cells = np.tile(maps.maze(9, 9), (10, 10))
    assert load(maps.two_colours(cells), auto=True).grid.shape == cells.shape


@pytest.mark.parametrize(("option", "value"), [("cell", 4), ("offset", (1, 1))])
def test_a_pictures_options_do_nothing_for_a_battlemap(option, value):
    size = {"map_origin": {"x": 0, "y": 0}, "map_size": {"x": 4, "y": 3}, "pixels_per_grid": 8}
    Path("a.dd2vtt").write_text(json.dumps({"resolution": size, "line_of_sight": []}))
    note = f"--{option} does nothing for a map that is no picture"
    assert note in load("a.dd2vtt", **{option: value}).notes
