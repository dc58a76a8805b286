"""The notes and files that a user gets when reading or exporting a level."""

import json
from pathlib import Path

import maps
import numpy as np
import pytest
from kit import level_of, paint
from PIL import Image, ImageDraw

from dungeon3d import load


def test_an_ink_map_keeps_its_own_squares_on_the_table(run):
    image, _ = maps.outline_map(maps.rooms(2, 1), maps.Style(30))
    image.save("a.png")
    run("export", "a.png", "--auto", "-o", "a.dd2vtt", "--square-pixels", 50)
    data = json.loads(Path("a.dd2vtt").read_text())
    size = data["resolution"]["map_size"]
    assert (size["x"], size["y"]) == pytest.approx(np.divide(image.size, 30), abs=1.5)
    corners = np.array([(at["x"], at["y"]) for line in data["line_of_sight"] for at in line])
    # The first room's wall is a third of a square thick, and lies on the grid's lines.
    assert corners.min(axis=0) % 1 == pytest.approx([5 / 6] * 2, abs=0.02)


def test_a_game_that_cannot_be_won_is_noted(run):
    won, lost = paint("##### #@.X# #####"), paint("##### #@#X# #####", "b.bmp")
    notes = run("export", won, lost, "-o", "a.html").err
    assert "b.bmp: this exit cannot be reached" in notes and "a.bmp" not in notes


def test_a_sprite_left_on_white_paper_is_noted():
    picture = Image.new("RGB", (9, 9), "white")
    picture.putpixel((4, 4), (0, 99, 0))
    picture.save("slime.png")
    toml = 'tiles.lamp.texture = "slime.png"\n'
    assert 'transparent = "white"' in level_of("#L.#", toml, seal=True).notes[0]
    assert not level_of("#L.#", toml + 'tiles.lamp.transparent = "white"', seal=True).notes


def test_a_pool_of_pale_blue_is_water_and_a_dab_of_it_a_window():
    picture = Image.new("RGB", (400, 300), "white")
    brush = ImageDraw.Draw(picture)
    brush.rounded_rectangle((20, 20, 380, 280), 30, "#22B14C", "#787878", 12)
    brush.ellipse((200, 100, 300, 190), "#99D9EA")
    brush.rectangle((100, 20, 125, 31), "#99D9EA")
    counts = load(picture, auto=True, theme="castle").tile_counts
    assert counts["water"] > 30 and 1 <= counts["window"] <= 4
