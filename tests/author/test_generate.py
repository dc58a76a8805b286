"""The commands `new` and `palette`."""

import hashlib
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from kit import COLORS, read, rgb
from PIL import Image

from dungeon3d import Level, load
from dungeon3d.author.check import check_level
from dungeon3d.author.generate import generate
from dungeon3d.author.generate.themed.prefabs import ROLES, prefabs
from dungeon3d.level.body import Body
from dungeon3d.level.navigation.start import find_start
from dungeon3d.options import STYLES, THEME_NAMES
from dungeon3d.read.settings import load_settings


@pytest.mark.parametrize("style", STYLES)
@given(st.integers(5, 70), st.integers(5, 70), st.integers(0, 1 << 30))
@example(5, 5, 0)
def test_new_levels_are_clean_and_furnished(style, width, height, seed):
    width = max(width, 9) if style == "rooms" and height < 9 else width
    built_in = load_settings(None, {}, {})
    level = Level(generate(style, width, height, seed, built_in), built_in)
    counts = level.tile_counts
    assert (level.width, level.height, counts["start"], counts["exit"]) == (width, height, 1, 1)
    assert counts.keys() >= ({"lamp", "door", "treasure"} if style == "rooms" else {"lamp"})
    assert check_level(level, 3).findings == []
    assert not level.is_open[np.append(level.grid[[0, -1]], level.grid[:, [0, -1]])].any()


@pytest.mark.parametrize(
    ("style", "digest"),
    [("rooms", "c41ddb67"), ("caves", "5ef94725"), ("maze", "f9513f91"), ("blank", "ef1bd168")],
)
def test_a_seed_gives_the_level_that_it_always_gave(style, digest):
    built_in = load_settings(None, {}, {})
    grids = [generate(style, *size, 7, built_in) for size in ((48, 32), (21, 40))]
    assert hashlib.sha256(b"".join(map(np.ndarray.tobytes, grids))).hexdigest()[:8] == digest


@cache
def theme_settings(name):
    return load_settings(None, {"theme": name}, {})


def themed(style, theme="castle", size=(48, 32), seed=0):
    """A level as `new --theme` generates it."""
    return Level(generate(style, *size, seed, theme_settings(theme)), theme_settings(theme))


def codes(level):
    """The codes of all that `check` finds in a level."""
    return {finding.code for finding in check_level(level, 1).findings}


@pytest.mark.parametrize("style", STYLES)
@settings(max_examples=24)
@given(
    st.sampled_from(THEME_NAMES),
    st.tuples(*[st.integers(13, 24) | st.integers(13, 70)] * 2),
    st.integers(0, 1 << 30),
)
@example("cave", (13, 13), 0)
def test_themed_levels_are_clean_and_need_their_key(style, theme, size, seed):
    level = themed(style, theme, size, seed)
    counts, index = level.tile_counts, level.settings.index
    assert [counts[name] for name in ("start", "key", "lock", "exit")] == [1] * 4
    assert (level.width, level.height) == size and "stairs" in counts and not codes(level)
    assert not level.is_open[np.append(level.grid[[0, -1]], level.grid[:, [0, -1]])].any()

    start, (rows, cols) = find_start(level), np.nonzero(level.grid == index("monster"))
    assert (np.hypot(cols - start.col, rows - start.row) > Body().sight).all()
    keyless = np.where(level.grid == index("key"), index("treasure"), level.grid).astype(np.uint8)
    assert "unreachable-exit" in codes(Level(keyless, level.settings))


@pytest.mark.parametrize("seed", range(8))
def test_rooms_of_the_usual_size_use_every_tile(seed):
    level = themed("rooms", seed=seed)
    assert {tile.name for tile in level.tiles[1:]} - level.tile_counts.keys() <= {"brick"}
    assert level.tile_counts["monster"] <= 6


@pytest.mark.parametrize(
    ("group", "role"),
    [("rooms", role) for role in ROLES if role != "clearing"]
    + [("islands", role) for role in ROLES[:4]],
)
def test_each_prefab_is_clean_by_itself(group, role):
    for prefab, *_ in prefabs(group, role):
        cells = np.pad(prefab.cells, 2, constant_values=ord("#"))
        cells[cells == ord("-")] = ord("#")
        (row, col), side = (
            np.array(cells.shape) // 2,
            (prefab.entrances & -prefab.entrances).bit_length(),
        )
        if role != "start":
            cells[[(1, col), (row, -2), (-2, col), (row, 1)][side - 1]] = ord("@")
        Path("a.txt").write_bytes(b"\n".join(map(bytes, cells)).replace(b"+", b"D"))
        level = load("a.txt", theme="castle")
        assert not codes(level), Path("a.txt").read_text()
        assert role != "start" or find_start(level).yaw == 0  # it faces the rest of the prefab


def test_a_theme_is_named_from_where_the_level_lies(run):
    Path("themes").mkdir()
    Path("themes/zámek.toml").write_text('theme = "crypt"\ntiles.key.symbol = "Q"')
    assert "a.toml" in run("new", "levels/a.txt", "--theme", "themes/zámek.toml").out
    assert Path("levels/a.toml").read_text("utf-8") == 'theme = "../themes/zámek.toml"\n'
    assert "Q" in Path("levels/a.txt").read_text() and not codes(load("levels/a.txt"))


def test_the_users_settings_are_never_lost(run):
    mine = 'theme = "cave"\nambient = 0.9\n'
    Path("a.toml").write_text(mine)
    assert "--force" in run("new", "a.bmp", "--theme", "crypt", status=1).err
    assert not Path("a.bmp").exists()
    for theme in "cave", "a.toml":
        run("new", "a.bmp", "--theme", theme, "--force")
        assert Path("a.toml").read_text() == mine
    assert "a.toml.bak" in run("new", "a.bmp", "--theme", "crypt", "--force").err
    run("new", "a.bmp", "--theme", "garden", "--force")
    assert [path.read_text() for path in Path().glob("*.bak")] == [mine]
    assert Path("a.toml").read_text() == 'theme = "garden"\n'


def test_a_theme_without_the_eight_tiles_gets_a_plain_level(run):
    Path("mine.toml").write_text('theme = "cave"\ntiles.wall.colors = ["#FFC90E"]')
    assert "no colour for key" in run("new", "a.bmp", "--theme", "mine.toml").err
    assert "lock" not in load("a.bmp").tile_counts and not codes(load("a.bmp"))


def test_the_seed_decides(run):
    for name, seed in ("a.bmp", 7), ("b.txt", 7), ("c.png", 8):
        run("new", name, "--seed", seed)
    assert read("a.bmp") == read("b.txt") != read("c.png")
    assert load("a.bmp").grid.shape == (32, 48)


def test_an_existing_file_needs_force(run):
    Path("a.bmp").write_text("mine")
    assert "--force" in run("new", "a.bmp", status=1).err
    assert Path("a.bmp").read_text() == "mine"
    run("new", "a.bmp", "--force")
    assert load("a.bmp").tile_counts["start"] == 1


@pytest.mark.parametrize(
    "args",
    [
        "a.jpg",
        "a.obj",
        "a.bmp --size 4x9",
        "a.bmp --size 5000x5000",
        "a.bmp --theme none.toml",
        "a.bmp --theme cave --size 12x40",
    ],
)
def test_refusals_write_nothing(run, args):
    run("new", *args.split(), status=1)
    assert not list(Path().iterdir())


def test_the_palette_in_its_three_forms(run):
    table = run("palette").out
    run("palette", "-o", "a.gpl")
    run("palette", "-o", "a.png")
    head, *lines = Path("a.gpl").read_text().splitlines()
    listed = {tuple(map(int, line.split()[:3])) for line in lines[3:-1]}
    swatches = {Image.open("a.png").getpixel((50, y)) for y in range(20, 440, 40)}
    assert head == "GIMP Palette"
    assert listed == swatches == {rgb(symbol) for symbol in COLORS if symbol != "T"}
    assert all(COLORS[symbol] in table for symbol in "#.L@B~DS$X")
