from pathlib import Path

import pytest
from hypothesis import given
from kit import level_of, read, rows_of, words

from dungeon3d import DungeonError, export, load


@pytest.mark.parametrize(
    "text",
    [
        b"#L#\n-.B\n##-\n",
        b"#L#\r\n-.B\r\n##-",
        b"#L#\r-.B\r##-\r",
        b"\xef\xbb\xbf#L#\n-.B\n##-\n",
        b"#l#  \n .b\n##\n\n\n",
        b"121\n\xc2\xa00B\n11\n",
    ],
)
def test_as_people_type_it(text):
    Path("a.txt").write_bytes(text)
    assert read("a.txt") == "#L# -.B ##-"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"", "empty"),
        (b"---", "no tile"),
        (b"##\n#?", "line 2, character 2: '\\?'"),
        (b"\t##", "tabs"),
        ("##".encode("utf-16"), "UTF-8"),
        ("##".encode("utf-16-le"), "UTF-8"),
        (b"#" * 5000 + b"\n#" * 5000, "4096×4096"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_faults_are_named(text, message):
    Path("a.txt").write_bytes(text)
    with pytest.raises(DungeonError, match=f"a.txt: .*{message}"):
        load("a.txt")


def test_what_is_likely_unintended_gets_a_note():
    Path("a.txt").write_text("# # #\n# # #\n")
    assert "spaces" in load("a.txt").notes[0]
    Path("a.txt").write_text("###\n")
    assert "--cell" in load("a.txt", cell=4).notes[0]


@given(rows_of("#.L@B~DS$X-"))
def test_written_and_read_again(rows):
    export(level_of(rows), "a.txt")
    assert Path("a.txt").read_text().split() == rows.split()
    assert read("a.txt") == rows


def test_a_new_tile_has_a_symbol_even_if_it_names_none():
    toml = '[tiles.table]\nkind = "sprite"\ncolors = ["#FFAEC9"]'
    export(level_of("#T.", toml), "settings.txt")
    level = load("settings.txt")
    assert (words(level), level.tile_counts["table"]) == ("#T.", 1)
