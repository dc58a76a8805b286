"""cub3D's `.cub` scenes."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from kit import words

import dungeon3d
from dungeon3d import DungeonError

HEADER = "NO ./n_1.xpm\nSO s.xpm\nWE ./w\n\nEA ./e.xpm\nF 220,100,0\nC 1, 1, 1\n\n"
MAP = "    1111\n111110E1\n1000001\n1111111\n"
ROWS = "----#### #####.@# #.....#- #######-"


def load(text, **options):
    Path("a.cub").write_bytes(text if isinstance(text, bytes) else text.encode())
    return dungeon3d.load("a.cub", **options)


@pytest.mark.parametrize(("letter", "yaw"), [("N", 0), ("E", 90), ("S", 180), ("W", 270)])
def test_the_start_faces_its_letter(letter, yaw):
    player = dungeon3d.play(load(HEADER + MAP.replace("E", letter))).player
    assert (player.col, player.row, player.yaw % 360) == (6.5, 1.5, yaw)


FORMS = {
    "plain": HEADER + MAP,
    "no header": MAP.rstrip(),
    "windows": "\ufeff" + (HEADER + MAP).replace("\n", "\r\n"),
    "tabs": HEADER.replace(" ", "\t") + MAP.replace("    ", "\t"),
    "trailing blanks": (HEADER + MAP).replace("\n", " \t\n") + "\n\n",
    "double-spaced": (HEADER + MAP).replace("\n", "\n\n"),
    "any order": "C 0,0,0\n   EA   e.xpm\nF0,0,0\nR 1920 1080\nS ./barrel.xpm\n" + MAP,
    "bonus header": "# my level\n// 1\nDO door\nT1 0xFF00FF\n2 ./wall.xpm\nMAP:\n" + MAP,
    "header last": MAP + HEADER,
    "spaced cells": HEADER + "\n".join(map(" ".join, MAP.split("\n"))),
}


@pytest.mark.parametrize("form", FORMS)
def test_files_as_they_come(form):
    assert words(load(FORMS[form])) == ROWS


BONUS = "11311111\n1N010E01\n100200E1\n1D110C01\n10011111\n11111"


def test_bonus_symbols_are_guessed_by_their_place():
    level = load(HEADER + BONUS)
    assert words(level) == "######## #@.#.$.# #..D..$# #D##.$.# #..##### #####---"
    assert level.start_yaw == 0
    assert "2 as door, 3 as wall, C as treasure, E as treasure" in level.notes[0]
    assert words(load("S ./barrel.xpm\n" + BONUS)).split()[2] == "#..$..$#"


def test_the_users_symbols_win():
    level = load(BONUS, symbols={"brick": "3", "lamp": ["C", "E"], "secret": "2"})
    assert words(level) == "##B##### #@.#.L.# #..S..L# #D##.L.# #..##### #####---"
    assert not level.notes


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no rows"),
        (HEADER, "no rows"),
        ("111\nF 1,2,3\n111", "line 2 is not a row"),
        ("the density\nof water\n 3 0.000 1.000 0.000\n", "line 3 starts no map"),
        (b"\xff\xfe1\0", "UTF-8"),
        ("1" * 100_000 + "\n1" * 1000, "limit"),
        ("1\n" * 100_000, "limit"),
    ],
    ids=range(7),
)
def test_other_files_are_named(text, cause):
    with pytest.raises(DungeonError, match=f"cub3D.*{cause}"):
        load(text)


@settings(max_examples=200)
@given(st.text('111100NEDx2  \t\n\n\r,./#"é\x0c', max_size=40))
def test_any_text_gives_a_level_or_one_line(text):
    try:
        assert load(HEADER + text).grid.any()
    except DungeonError as error:
        assert "cub3D" in str(error) and "\n" not in str(error)
