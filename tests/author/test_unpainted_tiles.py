"""Tiles that have a symbol and no colour, in findings and in pictures."""

import numpy as np
import pytest
from kit import themed, words
from PIL import Image

from dungeon3d import export, load
from dungeon3d.author.check import check_level

SYMBOLS = 'tiles.lever.symbol = "Y"\ntiles.portcullis.symbol = "P"\n'


@pytest.mark.parametrize("name", ["out.png", "out.bmp"])
def test_a_painting_keeps_them_apart_from_walls(name):
    level = themed("Y.@.P.X", toml=SYMBOLS)
    export(level, name)
    assert words(load(name)) == words(level)


def test_the_picture_of_check_keeps_them_apart_from_walls(run):
    level = themed("Y.@X.P.", toml=SYMBOLS)
    run("check", level.path, "--picture", "seen.png")
    picture = np.asarray(Image.open("seen.png").convert("RGB")).astype(int)
    zoom = picture.shape[1] // level.width
    wall, lever, gate = (picture[zoom + 4, col * zoom + 4] for col in (0, 1, 6))
    assert min(np.abs(each - wall).max() for each in (lever, gate)) > 30


def test_a_potion_that_is_never_needed_gives_nothing():
    level = themed("@.I.+X", toml='tiles.potion = { symbol = "I", gives = "key" }')
    assert any(
        "no health is ever missing" in each.message for each in check_level(level, 9).findings
    )
