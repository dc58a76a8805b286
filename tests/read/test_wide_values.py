"""Numbers of more than 8 bits: Tiled's flipped tiles, and measured heights."""

from pathlib import Path

import numpy as np
import pytest
from kit import level_of, read
from PIL import Image

from dungeon3d import DungeonError


def test_flip_bits_are_ignored_unless_a_symbol_names_them():
    Path("a.csv").write_text("3,-1610612733,1073741827,268435459\n2684354563,-1,-2147483648,-2\n")
    symbols = {"floor": -1, "wall": 3, "water": 0, "lamp": -2}
    assert read("a.csv", symbols=symbols) == "#### #.~L"
    assert read("a.csv", symbols=symbols | {"brick": -1610612733}) == "#B## #.~L"
    assert read("a.csv", symbols={"wall": 3, "floor": "other"}) == "#### #..."


def ground(values, dtype, name="hill.tif", **save):
    """The heights and the notes that a picture of one row gives."""
    Image.fromarray(np.array([values], dtype)).save(name, **save)
    level = level_of("." * len(values), heights=name, height_range=(1, 9), seal=True)
    return level.heightmap.ys[level.heightmap.steps][0].tolist(), " ".join(level.notes)


@pytest.mark.parametrize(
    ("values", "dtype", "heights"),
    [
        ([0.2, 0.3, 0.6], "f4", [1, 3, 9]),
        ([-30, 470, 1970], "f4", [1, 3, 9]),
        ([-3e38, 0, 3e38], "f4", [1, 5, 9]),
        ([64, 128, 191.5], "f4", [3, 5, 7]),
        ([0.5, 0.5], "f4", [1, 1]),
        ([-400, 0, 1200], "i4", [1, 3, 9]),
        ([64, 128], "i4", [3, 5]),
        ([16384, 32768], "u2", [3, 5]),
    ],
)
def test_heights_of_wide_values(values, dtype, heights):
    assert ground(values, dtype) == (heights, "")


def test_pixels_with_no_height_take_the_lowest():
    heights, note = ground([np.nan, 300, 700, -9999], "f4", tiffinfo={42113: "-9999"})
    assert heights == [1, 1, 9, 1] and "no height at 2 pixels" in note
    with pytest.raises(DungeonError, match="none of its pixels"):
        ground([np.nan, np.inf], "f4")


@pytest.mark.parametrize("name", ["hill.png", "hill.tif", "hill.pgm"])
def test_sixteen_bits_of_little_contrast_get_a_note(name):
    heights, note = ground([30000, 33000], "u2", name)
    assert heights == [4.75, 5] and "30,000 to 33,000" in note and "--height-range" in note
