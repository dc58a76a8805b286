"""Hiding secrets, and what only they lead to, from players."""

from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from kit import enlarged, fine, paint, words
from PIL import Image, ImageDraw

from dungeon3d import DungeonError, export, load, render
from dungeon3d.level.hiding import without_tiles
from dungeon3d.level.navigation.start import require_start
from dungeon3d.viewer.campaign import Campaign
from dungeon3d.world.walker import Input

TILES = """
tiles.shelf = { kind = "secret", symbol = "Z" }
tiles.pane = { kind = "window", symbol = "O" }
tiles.tower = { kind = "wall", symbol = "T", height = 6 }
tiles.statue = { like = "treasure", symbol = "I", pickup = false, blocks = true }
tiles.note = { like = "treasure", symbol = "N", pickup = false, says = "The vault of Orn" }
tiles.ledge = { kind = "floor", symbol = "^", floor_height = 1.5 }
tiles.low = { kind = "floor", symbol = "K", floor_height = 0.5 }
tiles.high = { kind = "floor", symbol = "J", floor_height = 1 }
"""
VAULT = "########## #@..S...$# #...#....# #...#....# #...###### ##########"
MAGENTA = 255, 0, 255


def text_level(rows, toml="", **options):
    """Load rows with the TILES."""
    Path("a.txt").write_text(rows.replace(" ", "\n"), "utf-8")
    Path("a.toml").write_text(toml + TILES, "utf-8")
    return load("a.txt", **options)


CASES = {
    "a room": ("#@.S.$L#", "#@.#####"),
    "a chain": ("#@S.D.Z$#", "#@#######"),
    "a shortcut": ("#@S.# #.#.# #...#", "#@#.# #.#.# #...#"),
    "a passage": ("#@S.S.# #.###.# #.....#", "#@###.# #.###.# #.....#"),
    "cut off anyway": ("#@S$#..#", "#@###..#"),
    "cut off, with a secret": ("#@#...S$#", "#@#...###"),
    "a window": ("#@S.# #.O$#", "#@### #.###"),
    "a statue inside": ("#@S.I$#", "#@#####"),
    "a statue in the way": ("#@SI$#", "#@####"),
    "a garden": ("#@O..S$#", "#@O..###"),
    "a statue between": ("#@S.# #.I$#", "#@### #.I##"),
    "a drop from it": ("#@S.K# #.^^J#", "#@#### #.####"),
    "no start": ("######## #...S$.# ########", "######## #...#### ########"),
    "the start behind": ("#...S@#", "#####@#"),
    "the wall beside": ("##T## #@S$# ##T##", "##T## #@T## ##T##"),
    "its own walls": ("####TTT# #@.S..T# ####TTT#", "######## #@.##### ########"),
    "outlines": ("--------- -###-###- -#@###$#- -#.S...#- -#######- ---------",
                 "--------- -###----- -#@#----- -#.#----- -###----- ---------"),
    "only secrets": ("SS", "##"),
}  # fmt: skip


@pytest.mark.parametrize(("rows", "expected"), CASES.values(), ids=CASES)
def test_what_is_left(rows, expected):
    assert words(without_tiles(text_level(rows), ["secret"])) == expected


@pytest.mark.parametrize(
    "case", ["a chain", "a passage", "a window", "a statue inside", "outlines"]
)
def test_what_is_left_at_four_cells_to_a_square(case):
    rows, expected = (enlarged(each, 4) for each in CASES[case])
    assert words(without_tiles(text_level(rows, square_cells=4), ["secret"])) == expected


def test_a_slanted_secret_in_a_thin_wall():
    diagonal = np.add(*np.indices((16, 16)))
    cells = np.where(diagonal == 18, "#", ".")
    cells[(diagonal == 18) & (abs(np.arange(16) - 9) < 3)] = "S"
    cells[2:6, 2:6] = "@"
    level = fine(" ".join(map("".join, cells)), 4)
    hidden = without_tiles(level, ["secret"])
    assert (hidden.is_open[hidden.grid] == (diagonal < 18)).all()


def test_one_kind_of_secret_can_be_hidden_alone():
    assert words(without_tiles(text_level("#$Z@S$Z$#"), ["shelf"])) == "###@S$###"


def test_the_heights_and_coverage_of_a_hidden_room_are_gone():
    greys = np.full((6, 10), 64, np.uint8)
    greys[1:4, 5:9] = 0
    Image.fromarray(greys).save("heights.png")
    level = load(paint(VAULT, zoom=8), cell=8, heights="heights.png", walls="smooth")
    hidden = without_tiles(level, ["secret"])
    assert hidden.heightmap.ys.tolist() == [2]
    assert hidden.floor_coverage is None or not hidden.floor_coverage[:, 4:].any()


def inked(rock="white"):
    """VAULT with a picture: a black outline, a magenta mark, and magenta in and round the room."""
    picture = Image.new("RGB", (320, 192), rock) if isinstance(rock, str) else rock
    draw = ImageDraw.Draw(picture)
    draw.rectangle((140, 12, 307, 147), MAGENTA)
    draw.rectangle((26, 26, 133, 165), "grey", "black", 6)
    draw.rectangle((122, 36, 160, 60), MAGENTA)
    picture.save("floor.png")
    return text_level(VAULT, 'floor_picture = "floor.png"')


def test_the_room_is_painted_out_and_the_outline_runs_on():
    level = inked()
    old, new = level.floor_picture.still, without_tiles(level, ["secret"]).floor_picture.still
    assert (new[:, 140:] == 255).all()
    assert (new[48, 110:140] == new[120, 110:140]).all() and not new[48, 130, :3].any()
    assert (new[:, :120] == old[:, :120]).all()


def test_patterned_rock_is_all_made_plain():
    noise = np.random.default_rng(1).integers(0, 200, (192, 320, 3), np.uint8)
    new = without_tiles(inked(Image.fromarray(noise)), ["secret"]).floor_picture.still
    assert (new[:, 164:] == new[0, -1]).all()


@pytest.mark.parametrize("name", ["out.obj", "out.glb", "out.png"])
def test_no_export_holds_the_original_picture(name):
    files = export(inked(), name, hide="secret")
    if name == "out.glb":
        parts = files[0].read_bytes().split(b"\x89PNG")[1:]
        pictures = [Image.open(BytesIO(b"\x89PNG" + part)) for part in parts]
    else:
        pictures = [Image.open(file) for file in files if file.suffix == ".png"]
    (floor,) = (np.asarray(each.convert("RGB")) for each in pictures if each.size == (320, 192))
    assert np.ptp(floor, axis=2).max() == 0


def test_a_page_is_that_of_a_level_which_never_had_the_room(monkeypatch):
    monkeypatch.setattr("dungeon3d.write.web.hud.game_stamp", lambda _: "")  # a hash of the files
    export(text_level("#@.S.N$#"), "a.html", hide="secret")
    hidden = Path("a.html").read_bytes()
    level = text_level("#@.#####")
    Path("a.toml").write_text(TILES.replace(', says = "The vault of Orn"', ""), "utf-8")
    export(level.path, "a.html")
    assert Path("a.html").read_bytes() == hidden


def test_saved_settings_lack_the_text_of_a_hidden_note():
    export(text_level(enlarged("#@.S.N$#", 2), square_cells=2), "out.txt", hide="secret")
    assert "Orn" not in Path("out.toml").read_text("utf-8")


def test_hiding_holds_through_saves_and_themes():
    level = without_tiles(load(paint("#@.S$#")), ["secret"])
    game = Campaign([level], require_start(level))
    game.next_theme()
    assert game.world.level.settings.theme_files and words(game.world.level) == "#@.###"
    paint("#@..S$L#")
    game.advance(0.1, Input())
    assert words(game.world.level) == "#@..####"


def test_no_one_can_stand_in_a_hidden_room():
    with pytest.raises(DungeonError, match="column 5, row 1 is hidden"):
        render(paint(VAULT), at=(5, 1), hide="secret")


def test_a_wrong_name_and_a_hidden_exit_get_a_line(run):
    path = paint("#@..SX#")
    assert "'secret'?" in run("render", path, "--hide", "secrets", status=1).err
    assert "lead there: the exit\n" in run("export", path, "--hide", "secret").err
