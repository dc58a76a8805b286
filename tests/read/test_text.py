"""Text maps: plain, delimited, pasted from source code, and in foreign symbols."""

from pathlib import Path

import pytest
from hypothesis import given
from kit import level_of, read, rows_of, words
from maps import maze

from dungeon3d import DungeonError, export, load


def load_text(text, **options):
    Path("a.txt").write_text(text, "utf-8")
    return load("a.txt", **options)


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
def test_line_endings_case_and_padding_do_not_matter(text):
    Path("a.txt").write_bytes(text)
    assert read("a.txt") == "#L# -.B ##-"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"", "empty"),
        (b"---", "no tile"),
        (b"##\n#?", "line 2, character 2: '\\?'"),
        (b"\t##", "tabs"),
        (b"1,1\n1,37", "line 2, cell 2: '37'.*--symbol"),
        (b"1 1\n1 37", "'37'.*--symbol"),
        (b"#DIV/0!,1,1\n1,0,1\n1,1,1", "line 1, cell 1"),
        (b"1,1,wall\n1,0,1", "line 1, cell 3"),
        (b"1,1\n1,0\nLayer two\n0,0\n0,2", "line 3 .*one map"),
        (b"a = [[1,1],[1,0]]\nb = [[1,1],[0,0]]", "line 2: a second map"),
        (b"m = [1,1,1,1,0,1,1,1,1]", "own line"),
        (b'{"tiledversion": "1.10"}', "Tiled.*CSV"),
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


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("1,1,1\n1,0\n1,1,1", "line 2 has 2 cells"),
        ("1,1\n1,0\n1,1\n\n1,1\n0,1\n1,1", "line 5 on may be another map"),
        ("10 10 1\n1 0 12", "commas"),
        ("#\n\n#\n\n#\n", "every second line"),
    ],
)
def test_what_is_likely_unintended_gets_a_note(text, note):
    assert note in load_text(text).notes[0]


def test_a_cell_size_does_nothing():
    assert "--cell" in load_text("###", cell=4).notes[0]


@pytest.mark.parametrize(
    "text",
    [
        "1,1,1\n0,2,1\n1,1,1\n",
        "1E+00,1,1,\n0,2,1,\n1,1,1",
        "sep=;\nLevel one;;\n;;\n1;1;1\n0;2;1\n1;1;1\n;;\nby me, 2 May\n",
        'col1,col2,col3\n"#","#","#"\n".","L","#"\n"#","#","#"',
        "1\t1\t1\n\n0\t2\t1\n\n1\t1\t1",
        "# the hall\n# # #\n. L #\n# # #\n",
        "The hall\n3 3\n  1  1  1\n  0  2  1\n  1  1  1\n",
        "1.0e+00 1.0e+00 1.0e+00\n0.0e+00 2.0e+00 1.0e+00\n1.0e+00 1.0e+00 1.0e+00",
        "#define W 3\nint m[3][W] = { /* top, {1,2} */\n{1,1,1}, // it's N\n{0,2,1},\n{1,1,1}};",
        "static const char m[] = {\n  1,1,1,\n  0,2,1,\n  1,1,1,\n};\nint start[] = {1, 1};",
        "var m = new int[3, 3] {{1, 1, 1}, {0, 2, 1}, {1, 1, 1}};",
        "m = [\n  ['#', '#', '#'],  # 0\n  ['.', 'L', '#'],\n  ['#', '#', '#'],\n]",
        "[[1 1 1]\n [0 2 1]\n [1 1 1]]",
        "[\n [\n  true,\n  1,\n  1\n ],\n [\n  false,\n  2,\n  1\n ],\n [1, 1, 1]\n]",
        'const level = [\n  "###",\n  ".L#",\n  "###"\n];',
        "-- the hall\nmap = {\n  {1, 1, 1}, -- north\n  {0, 2, 1},\n  {1, 1, 1},\n}",
        "const uint8_t m[] = {\n0x01, 0x01, 0x01,\n0x00, 0x02, 0x01,\n0x01, 0x01, 0x01};",
        'LEVEL = """\\\n    ###\n    .L#\n    ###\n    """\n',
        "const level = `\n###\n.L#\n###\n`;",
        "```csv\n1,1,1\n0,2,1\n1,1,1\n```\n",
        "Hall (3, 3)\n1,1,1\n0,2,1\n1,1,1",
    ],
)
def test_delimited_maps_and_source_code_literals(text):
    level = load_text(text)
    assert (words(level), level.notes) == ("### .L# ###", ())


def test_spaces_are_separators_only_if_no_symbols_are_adjacent():
    assert words(load_text("# # #\n#   .\n")) == "### #-."
    assert words(load_text("# # #\n#LL #\n# # #")) == "#-#-# #LL-# #-#-#"
    assert words(load_text("# # #\n. . .", symbols={"floor": "space"})) == "#.#.# ....."


def test_a_tile_symbol_is_never_a_separator():
    assert words(load_text("#,#\n#,#", symbols={"floor": ","})) == "#.# #.#"


def test_chosen_symbols_apply_to_reading_but_not_to_export(run):
    Path("a.csv").write_text("37,-1,X\n5,,#")
    flags = "floor=-1,X", "water=space", "wall=other"
    run("export", "a.csv", *(f"--symbol={flag}" for flag in flags), "-o", "b.txt")
    assert Path("b.txt").read_text() == "#..\n#~#\n"
    Path("a.toml").write_text('tiles.floor.symbols = [-1, "X", 5]\ntiles.brick.symbols = [37]')
    assert read("a.csv") == "B.. .-#"
    assert read("a.csv", symbols={"lamp": [5, 37, 9]}) == "L.. L-#"


def test_moving_ai():
    assert words(load_text("type octile\nheight 2\nwidth 4\nmap\n@OTW\n.GS.\n")) == "###~ ...."


@pytest.mark.parametrize(("name", "editor"), [("a.tmx", "Tiled"), ("a.ldtk", "LDtk")])
def test_an_editor_project_is_refused_with_export_advice(name, editor):
    Path(name).write_text("{}")
    with pytest.raises(DungeonError, match=f"{editor}.*CSV"):
        load(name)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("XXXXXX\nX....X\nX.XX..\nX....X\nXXXXXX", "###### #....# #.##.. #....# ######"),
        ("####\n#@\n####", "#### #@.. ####"),
        ("*,*,*\n*,o,*\n*,*,*", "### #.# ###"),
        ("#####\n#,,,#\n#####", "##### #...# #####"),
        ("9 9 9\n9 4 9\n9 9 9", "### #.# ###"),
        ("+--+--+\n|     |\n+  +--+", "####### #.....# #..####"),
        ("    ###\n#####  #\n#      #\n########", "----###- #####..# #......# ########"),
        ("#X#\n#.L", "#X# #.L"),
        ("The first level\n\n####\n#@ #\n####", "#### #@.# ####"),
    ],
)
def test_other_symbols_are_worked_out(text, rows):
    assert words(load_text(text, auto=True)) == rows


def test_a_border_of_zeros_gets_an_unsure_note():
    assert "unsure" in load_text("0,0,0\n0,1,0\n0,0,0", auto=True).source.verdict
    assert "unsure" not in load_text("1,1,1\n1,0,1\n1,1,1", auto=True).source.verdict


@pytest.mark.parametrize(("symbols", "cause"), [("X.", "exits"), ("# ", "no floor")])
def test_other_symbols_get_a_note(symbols, cause):
    text = "\n".join(map("".join, maze(5, 4))).translate(str.maketrans("#.", symbols))
    level = load_text(text)
    assert cause in level.notes[0] and level.notes[0].endswith("a.txt --auto")


@given(rows_of("#.L@B~DS$X-"))
def test_round_trip(rows):
    export(level_of(rows), "a.txt")
    assert Path("a.txt").read_text().split() == rows.split()
    assert read("a.txt") == rows


def test_a_new_tile_has_a_symbol_even_if_it_names_none():
    toml = '[tiles.table]\nkind = "sprite"\ncolors = ["#FFAEC9"]'
    export(level_of("#T.", toml), "settings.txt")
    level = load("settings.txt")
    assert (words(level), level.tile_counts["table"]) == ("#T.", 1)
