"""Hot reloading, and changing the theme, while a level is played."""

import gc
import weakref
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

import maps
import pytest
from kit import level_of, paint, words
from PIL import Image

from dungeon3d import export, load
from dungeon3d.level.navigation.start import require_start
from dungeon3d.viewer.campaign import Campaign
from dungeon3d.world.walker import Input


@pytest.fixture
def game():
    level = load(paint("#@...#"), wall_height=3)
    return Campaign([level], require_start(level, (3, 0), 77))


def themes_in_turn(game, count):
    """Change the theme `count` times; return the first line of each message."""
    return [game.next_theme() or game.message.split("\n")[0] for _ in range(count)]


def after_half_a_second(game):
    """Let the game run for half a second; return its level as rows of symbols."""
    for _ in range(5):
        game.advance(0.1, Input())
    return words(game.world.level)


@pytest.mark.parametrize("by_renaming", [False, True])
def test_the_player_and_the_options_stay(game, by_renaming):
    before = game.world.player
    paint("B@..LB", "new.bmp" if by_renaming else "a.bmp").replace("a.bmp")
    assert after_half_a_second(game) == "B@..LB"
    assert (game.world.player, game.world.level.settings.wall_height) == (before, 3)


@pytest.mark.parametrize(("rows", "col"), [("@###.#", 4), ("@##L.#", 4), ("@.", 1), ("@.#S##", 1)])
def test_a_player_who_is_painted_over_moves_to_the_nearest_floor(game, rows, col):
    paint(rows)
    after_half_a_second(game)
    assert (game.world.cell, game.world.player.yaw) == ((col, 0), 77)


def test_a_save_never_wedges_the_player():
    level = load(paint("##### #@..# #...# #####"))
    game = Campaign([level], require_start(level, yaw=270))
    game.world.walker.player = replace(game.world.player, col=2.99, row=1.95)
    paint("##### #@.D# #.#.# #####")
    for _ in range(10):
        game.advance(0.1, Input(forward=1))
    assert game.world.cell == (1, 1)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.unlink(), "no such file"),
        (lambda path: path.write_bytes(path.read_bytes()[:60]), "cut off"),
        (lambda path: paint("###"), "no floor"),
    ],
)
def test_the_last_good_level_stays_with_the_error(game, spoil, cause):
    spoil(Path("a.bmp"))
    assert after_half_a_second(game) == "#@...#" and cause in game.error
    paint("@....B")
    assert after_half_a_second(game) == "@....B" and game.error is None


def test_a_slow_save_is_no_error(game, caplog):
    whole = paint("B@..LB", "new.png").read_bytes()
    for size in range(44, 50):
        Path("a.bmp").write_bytes(whole[:size])
        game.advance(0.5, Input())
    Path("a.bmp").write_bytes(whole)
    assert after_half_a_second(game) == "B@..LB" and not caplog.messages


def test_a_guess_is_shown_in_one_line_and_not_again_after_a_save(caplog):
    maps.two_colours(maps.maze(7, 5)).save("a.png")
    game = Campaign([level := load("a.png", auto=True)], require_start(level))
    assert game.message.startswith("Read as ") and len(game.message) < 60
    maps.two_colours(maps.maze(9, 5)).save("a.png")
    after_half_a_second(game)
    assert not game.message and "19×11 cells" in caplog.text


def test_settings_and_textures_are_followed_even_before_they_exist(game):
    Path("a.toml").write_text('[tiles.wall]\ntexture = "mine.png"')
    after_half_a_second(game)
    assert "mine.png" in game.error
    for side in 4, 9:
        Image.new("RGB", (side, side)).save("mine.png")
        after_half_a_second(game)
        assert game.world.level.tile_at(0, 0).art.still.shape == (side, side, 4)


def test_a_file_that_was_locked_is_read_again(game, monkeypatch):
    paint("B@..LB")
    with monkeypatch.context() as patch:
        locked = Mock(side_effect=PermissionError(13, "Permission denied"))
        patch.setattr(Path, "open", locked)
        after_half_a_second(game)
    assert "permission denied" in game.error and locked.call_count < 4
    assert after_half_a_second(game) == "B@..LB" and game.error is None


def test_old_levels_are_let_go(game):
    levels = []
    for number in range(100):
        paint("#@..." + "#B"[number % 2], "new.bmp").replace("a.bmp")
        game.advance(0.1, Input())
        levels.append(weakref.ref(game.world.level))
    gc.collect()
    assert [level() for level in levels] == [None] * 99 + [game.world.level]


def test_the_themes_come_round_and_saves_still_show(game):
    before = game.world.player
    names = "castle crypt cave garden none castle"
    assert themes_in_turn(game, 6) == [f"Theme: {name}" for name in names.split()]
    paint("B@..LB")
    assert after_half_a_second(game) == "B@..LB" and game.world.player == before
    assert game.world.level.settings.decor and game.world.level.settings.wall_height == 3


@pytest.mark.parametrize("name", ["a.txt", "a.png"])
def test_a_level_that_needs_a_theme_keeps_one_and_its_own_comes_back(name):
    Path("mine.toml").write_text('theme = "cave"')
    Path("a.toml").write_text('theme = "mine.toml"')
    Path("map.txt").write_text("@KG+X")
    export(load("map.txt", theme="cave"), name)
    game = Campaign([level := load(name)], require_start(level, (1, 0)))
    after_half_a_second(game)
    game.next_theme()
    assert game.message.startswith("Theme: castle\nSkipped none: ")
    assert themes_in_turn(game, 4)[2:] == ["Theme: garden", "Theme: mine.toml"]
    assert (game.world.quest.inventory.keys, game.world.cell) == ({"key"}, (1, 0))


def test_the_themes_name_outlasts_a_slow_first_frame(game):
    game.next_theme()
    game.advance(10, Input())
    assert game.message == "Theme: castle"
    for _ in range(6):
        after_half_a_second(game)
    assert not game.message


def test_no_other_theme_leaves_the_level_as_it_is(game):
    before = game.world
    Path("a.bmp").write_bytes(b"BM")
    game.next_theme()
    assert game.world is before and "cannot be read" in game.message
    game = Campaign([level := level_of("@.")], require_start(level))
    game.next_theme()
    assert "no file" in game.message
