"""Every recipe of docs/rules.md, loaded from the page and played."""

from pathlib import Path

import pytest
from kit import walk
from manual import blocks, page, sections

import dungeon3d

PAGE = page("rules")
RECIPES = {
    title: found for title, text in sections(PAGE).items() if (found := blocks(text, "text|toml"))
}


def saved(title, more=""):
    """Save a recipe as the page says, with `more` at the end of its settings."""
    rows, settings = RECIPES[title]
    Path("level.toml").write_text(settings + more, "utf-8")
    Path("level.txt").write_text(rows, "utf-8")
    return "level.txt"


def started(title, more=""):
    """A recipe in play, facing east."""
    return dungeon3d.play(saved(title, more), yaw=90)


def head(game, yaw, seconds, **controls):
    """Face `yaw`, and run."""
    game.teleport(game.player.col, game.player.row, yaw)
    walk(game, seconds, run=True, **controls)


def test_no_recipe_is_missed():
    assert len(RECIPES) == PAGE.count("```toml") == 6


@pytest.mark.parametrize("title", RECIPES)
def test_check_finds_nothing(run, title):
    assert "no mistakes" in run("check", saved(title)).out


@pytest.mark.parametrize("more", ["", "tiles.portcullis.needs = { lever = 2 }"])
def test_a_lever_and_a_gate(more):
    assert more in PAGE
    game = started("A lever and a gate", more)
    head(game, 90, 1.5, use=True)
    assert game.player.col < 5.5
    walk(game, 0.5, forward=-1)
    head(game, 270, 1.5, use=True)
    head(game, 90, 2)
    assert game.held == {"lever": 1} and game.finished == (not more)


def test_a_key_a_lock_and_lava():
    game = started("A key, a lock and lava")
    head(game, 180, 0.4)
    assert game.message == "Ouch! Back to the start"
    head(game, 270, 1.5)
    head(game, 90, 3, use=True)
    assert game.finished and game.keys == {"key"}


def test_a_fetch_quest():
    game = started("A fetch quest")
    head(game, 90, 1)
    assert game.message.startswith("Nobody passes")
    head(game, 270, 1.5)
    head(game, 90, 1.5)
    assert game.message == "Is that for me?"
    game.step(use=True)
    assert game.message == "Lovely. Off I go."
    head(game, 90, 1)
    assert game.finished


def test_a_boss():
    game = started("A boss")
    head(game, 90, 2)
    assert game.held == {"sword": 1}
    kinds = []
    while not game.finished and game.time < 20:
        game.step(forward="key" in game.held, use=True)
        kinds += [event.kind for event in game.events]
    assert game.finished and kinds.count("strike") == 6 and "hurt" not in kinds


def test_a_teleporter():
    game = started("A teleporter")
    head(game, 90, 1)
    assert game.message.startswith("It carries only") and game.player.col < 4
    for yaw in 180, 270, 0, 90, 90:
        head(game, yaw, 0.8)
    assert game.finished and game.treasure == 1


def test_a_story():
    game = started("A story")
    assert game.level.settings.story[:2] == ("Slime Quest", "The cellar")
    head(game, 90, 1)
    assert game.finished and game.message == "Daylight, at last."


def test_a_start_hands_on_the_sword():
    lines = 'tiles.sword.symbol = "Z"', 'tiles.start.gives = "sword"'
    assert all(line in PAGE for line in lines)
    assert started("A lever and a gate", "\n".join(lines)).held == {"sword": 1}
