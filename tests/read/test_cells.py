"""Pictures with several pixels per cell."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from kit import EVERY_TILE, joined, picture, read, rgb, room, rows_of
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from dungeon3d import load


@given(rows_of("#.L@B~DS$X-"), st.sampled_from([2, 3, 8]))
def test_an_enlargement_gives_the_same_level(rows, size):
    assert read(picture(rows, size), cell=size) == rows


def test_an_enlargement_gets_a_note_with_its_cell_size():
    assert "--cell 12" in load(picture(EVERY_TILE, 12)).notes[0]
    assert load(picture(EVERY_TILE, 12), cell=12).notes == ()


def test_a_size_that_does_not_divide():
    assert read(picture("#.B .~#", 10).crop((0, 0, 24, 13)), cell=10) == "#.B .~#"


def test_a_cell_takes_its_majority_tile():
    assert read(picture("##.... ##..#. ...~~B"), cell=3) == ".."
    assert read(picture("##.#.. ##..#. #..BBB"), cell=3) == "#."


@given(
    st.sampled_from("L@$X"),
    st.integers(16, 63),
    st.integers(16, 63),
    st.integers(0, 11),
    st.booleans(),
)
def test_a_spot_is_one_thing_at_its_centre(symbol, x, y, radius, is_round):
    image = picture(joined(room(5, 5)), 16)
    draw = ImageDraw.Draw(image)
    shape = draw.ellipse if is_round and radius else draw.rectangle
    shape((x - radius, y - radius, x + radius, y + radius), rgb(symbol))
    expected = room(5, 5)
    expected[y // 16, x // 16] = symbol
    assert read(image, cell=16) == joined(expected)


@pytest.mark.parametrize("name", ["a.png", "a.jpg"])
def test_antialiased_spots_are_one_thing_each(name):
    large = picture(joined(room(6, 5)), 64)
    draw = ImageDraw.Draw(large)
    for symbol, middle, radius in ("L", (132, 132), 36), ("@", (96, 224), 20), ("X", (290, 90), 24):
        draw.circle(middle, radius, rgb(symbol))
    large.resize((96, 80), Image.Resampling.LANCZOS).save(name)
    assert read(name, cell=16) == "###### #...X# #.L..# #@...# ######"


def test_blends_on_walls_are_not_things():
    rows = "B~B#S ~B.@B BS$L~"  # brick and water mix to the exit's purple
    assert read(picture(rows, 16).filter(ImageFilter.GaussianBlur(1.5)), cell=16) == rows


def test_a_stroke_is_a_row_of_things():
    image = picture("......", 10)
    ImageDraw.Draw(image).rectangle((11, 1, 48, 8), rgb("$"))
    assert read(image, cell=10) == ".$$$$."


def test_notes_count_cells_as_check_does():
    unknown, leak = load(picture("##### #...# #...T #####", 8), cell=8).notes
    assert "column 4, row 2 (pixel 32, 16)" in unknown and "column 3, row 2 (pixel 24, 16)" in leak


@pytest.mark.parametrize("cell", [1.5, 2.25, 12.49])
def test_a_fractional_cell_size(cell):
    pixels = np.asarray(picture(EVERY_TILE))
    y, x = (np.arange(0.5, cell * side) // cell for side in pixels.shape[:2])
    large = Image.fromarray(pixels[np.ix_(y.astype(int), x.astype(int))])
    assert read(large, cell=cell) == EVERY_TILE


def test_an_offset_drops_a_last_strip_under_half_a_cell(run):
    ImageOps.expand(picture("#.B .L#", 10), (3, 14, 4, 0), rgb("~")).save("a.png")
    assert read("a.png", cell=10, offset=(3, 14)) == "#.B .L#"
    assert read("a.png", cell=10, offset=(-17, 4)) == "-~~~~ -~#.B -~.L#"
    facts = json.loads(run("info", "a.png", "--cell", 10, "--offset=-7,4", "--json").out)
    assert facts["reading"] == {"cell": 10, "offset": [-7, 4], "square_cells": 1, "sure": True}
    assert load("a.png", cell=10, offset=(3, 14)).source.pixel_of(2, 1) == (23, 24)
    assert "offset" in run("info", "a.png", "--offset", "99,0", status=1).err
