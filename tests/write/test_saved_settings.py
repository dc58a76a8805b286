"""Exported paintings of levels with a scale or a floor picture, which open as the same place."""

import shlex
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pytest
from kit import EVERY_TILE, ROOT, paint, picture, words
from PIL import Image

from dungeon3d import build_mesh, export, load
from dungeon3d.write.toml import toml_text

SUFFIXES = [".png", ".bmp", ".txt"]
SETTINGS = """
square_cells = 2
cell = 5
ambient = 0.4
sky = "art/sky.png"
halls = [{ width = 2, rise = 1.5 }]
theme = "crypt"
decor.mine = { kind = "prop", texture = "art/sky.png" }
tiles.wall.texture = { file = "art/sky.png", variants = 2 }
tiles."piège \\"x\\"" = { kind = "floor", colors = "#FFAEC9", says = "a\\tb \\\\ \\u007F 🗝" }
"""


def facts(level):
    """All that makes the place, in a form that can be compared."""
    mesh, settings = build_mesh(level), level.settings
    arts = [art for tile in settings.tiles_and_decor for art in tile.arts] + [settings.sky]
    floor = level.floor_picture and level.floor_picture.still.tobytes()
    return (
        (words(level), mesh.positions.tolist(), floor),
        [art.path.resolve() for art in arts if art and art.path],
        [(tile.name, tile.says) for tile in settings.tiles_and_decor],
        (settings.ambient, settings.ceiling, settings.halls, settings.walls),
    )


def noise(name, size=(30, 20)):
    Image.fromarray(np.random.default_rng(0).integers(0, 256, (*size[::-1], 3), "u1")).save(name)


def by_the_note(run, note):
    """Export the level that a note's command opens, and return the OBJ."""
    _, _, *args = shlex.split(note.split("as it is read now: ")[1].splitlines()[0])
    return model(run, *args)


def model(run, *args):
    run("export", *args, "-o", "model/m.obj")
    files = {file.name: file.read_bytes() for file in Path("model").rglob("*.*")}
    shutil.rmtree("model")
    return files


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_flags_are_saved(suffix):
    options = {"seal": True, "ceiling": False, "wall_height": 3, "walls": "smooth", "sky": "dusk"}
    options |= {"theme": "cave", "square_cells": 2}
    level = load(paint(EVERY_TILE, zoom=6), cell=3, **options)
    files = export(level, f"b{suffix}")
    assert files == [Path(f"b{suffix}"), Path("b.toml")]
    assert tomllib.loads(Path("b.toml").read_text()) == options
    assert facts(load(files[0])) == facts(level)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_the_own_settings_are_saved_with_their_paths_moved(suffix):
    Path("in/art").mkdir(parents=True)
    noise("in/art/sky.png")
    Path("in/a.toml").write_text(SETTINGS, "utf-8")
    level = load(paint(EVERY_TILE.replace("~", "T"), "in/a.png", zoom=10), theme="castle")
    export(level, f"out/deep/b{suffix}")
    Path("in/a.toml").unlink()
    assert facts(load(f"out/deep/b{suffix}")) == facts(level)


def test_a_theme_of_ones_own_does_not_bring_back_its_reading():
    Path("mine").mkdir()
    noise("mine/floor.png")
    Path("mine/theme.toml").write_text('cell = 4\nfloor_picture = "floor.png"\nambient = 0.7')
    level = load(
        paint(EVERY_TILE, zoom=8), theme=Path("mine"), square_cells=2, floor_picture="none"
    )
    assert facts(load(export(level, "b.png")[0])) == facts(level)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_tiles_that_share_a_paint_or_a_symbol_stay_apart(suffix):
    Path("a.txt").write_text("XXXXXX\nXX..VV\nXXQQ--\n")
    Path("a.toml").write_text(
        'square_cells = 2\ntiles.wall.symbols = "X"\ntiles.floor.colors = "white"\n'
        'tiles.pit = { kind = "floor", symbol = "V", floor_height = -1 }\n'
        'tiles.quag = { kind = "floor", symbol = "Q", colors = "other" }'
    )
    level = load("a.txt")
    assert words(load(export(level, f"b{suffix}")[0])) == "###### ##..VV ##QQ--"


def test_pictures_are_cut_to_the_level(run):
    painting = Image.new("RGB", (47, 33), "white")
    painting.paste(picture("#### #..#", 10), (7, 13))
    painting.save("a.png")
    noise("floor.png", painting.size)
    Image.open("floor.png").convert("L").save("heights.png")
    flags = "--cell 10 --offset 7,13 --floor-picture floor.png --heights heights.png"
    done = run("export", "a.png", *flags.split(), "--height-range", "1,70", "-o", "out/b.png")
    assert done.out.startswith("wrote out/b.png, b.toml, b_floor.png and b_heights.png (")
    expected = Image.open("floor.png").crop((7, 13, 47, 33))
    assert np.array_equal(Image.open("out/b_floor.png").convert("RGB"), expected)
    options = {"floor_picture": "floor.png", "heights": "heights.png", "height_range": (1, 70)}
    assert facts(load("out/b.png")) == facts(load("a.png", cell=10, offset=(7, 13), **options))


@pytest.mark.parametrize("stem", ['it\'s "é" 地図', "a\\b", "tab\there", "own", "-x", "n" * 249])
def test_any_name_will_do(stem):
    level = load(paint(EVERY_TILE), floor_picture="own")
    assert facts(load(export(level, f"{stem}.png")[0])) == facts(level)


def test_guesses_are_saved():
    level = load(ROOT / "examples" / "barrow.png", auto=True, floor_picture="own")
    back = load(export(level, "b.png")[0])
    assert level.source.guessed.items() <= tomllib.loads(Path("b.toml").read_text()).items()
    assert words(back) == words(level) and back.floor_picture.size == level.floor_picture.size
    assert not back.notes


def test_a_second_export_leaves_the_settings_and_gives_the_flags(run):
    paint(EVERY_TILE, "a.png", zoom=4)
    run(
        "export",
        "a.png",
        "--square-cells",
        4,
        "--theme",
        "cave",
        "--floor-picture",
        "own",
        "-o",
        "b.png",
    )
    before = Path("b.toml").read_bytes()
    for flags in "--cell 2 --square-cells 2 --seal", "--cell 2 --offset 2,2 --floor-picture own":
        note = run("export", "a.png", *flags.split(), "-o", "b.png").err
        assert "b.toml is there already" in note and Path("b.toml").read_bytes() == before
        assert by_the_note(run, note) == model(run, "a.png", *flags.split())
    assert not list(Path().glob("*.bak"))


def test_the_same_export_again_renews_the_picture(run):
    for size in (30, 20), (20, 10):
        noise("floor.png", size)
        note = run("export", paint(EVERY_TILE), "--floor-picture", "floor.png", "-o", "b.png").err
        assert load("b.png").floor_picture.size == size
    assert "b.toml is there already, and is kept" in note and not list(Path().glob("*.bak"))


@pytest.mark.parametrize("out", ["a.txt", "a.bmp", "b.png"])
def test_the_flags_hold_with_the_settings_of_the_source(run, out):
    paint(EVERY_TILE, "a.png", zoom=4)
    Path("a.toml").write_text('cell = 2\nsquare_cells = 2\nfloor_picture = "own"\ntheme = "cave"')
    Path("b.toml").write_text("not TOML")
    assert by_the_note(run, run("export", "a.png", "-o", out).err) == model(run, "a.png")


def test_the_source_gets_no_settings(run):
    note = run("export", paint(EVERY_TILE), "--square-cells", 2, "-o", Path("a.txt").resolve()).err
    assert "would be the settings of a.bmp too" in note and "a.txt --square-cells 2" in note
    assert sorted(file.name for file in Path().iterdir()) == ["a.bmp", "a.txt"]


def test_a_picture_that_the_level_reads_is_not_replaced():
    noise("b_floor.png")
    files = export(load(paint(EVERY_TILE), floor_picture="b_floor.png"), "b.txt")
    assert files[2] == Path("b_floor_2.png") == load("b.txt").floor_picture.path


def test_a_plain_level_gets_no_settings():
    assert export(load(paint(EVERY_TILE), seal=True), "b.txt") == [Path("b.txt")]


def test_toml_is_read_back_as_it_was():
    document = {"a.b": {"": {}, "c": {"d": [{"e": 1e-7}, "\x00\x7f\n'\"\\𝄞"]}, "f": False}, "g": -3}
    assert tomllib.loads(toml_text(document)) == document
