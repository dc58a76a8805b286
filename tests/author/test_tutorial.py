"""docs/tutorial.md, followed step by step: its paintings, settings and commands, then its game."""

import math
from pathlib import Path

from bot import follow
from manual import blocks, commands, follow_tutorial, page

import dungeon3d
from dungeon3d.author.route import winning_route
from dungeon3d.viewer.watch import Watcher


def steer(game, col, row, **controls):
    """Take one step, turning towards a place."""
    wanted = math.degrees(math.atan2(col - game.player.col, game.player.row - row))
    game.step(turn=((wanted - game.player.yaw + 180) % 360 - 180) / 5, **controls)


def test_each_step_works_and_leaves_no_mistake(run_documented):
    done = []
    for step in follow_tutorial():
        run_documented("dungeon3d check game.png")
        for command in commands(step):
            run_documented(command)
            done.append(command)
    assert done == commands(page("tutorial"))
    assert Path("game.toml").read_text("utf-8") == "".join(blocks(page("tutorial"), "toml"))
    assert Path("route.png").exists() and "The Headsman" in Path("index.html").read_text("utf-8")


def test_a_window_that_is_left_open_follows_every_step():
    steps = follow_tutorial()
    next(steps)
    watcher = Watcher(level := dungeon3d.load("game.png"))
    for step in steps:
        if blocks(step, "toml"):
            level = watcher.poll(0)
            assert level, step
    assert level.storeys == 2 and level.settings.sounds.music.path.name == "music.mp3"


def test_the_game_is_won_by_two_levers_and_a_fight():
    list(follow_tutorial())
    level = dungeon3d.load("game.png")
    route = winning_route(level)
    gate = next(n for n, each in enumerate(route) if each.cell == (9, 7))
    game = follow(level, route[: gate + 4])  # the bot cannot fight a foe that moves
    assert game.held == {"lever": 2, "sword": 1} and game.player.col > 11

    (fiend,), kinds = game.sprites("fiend"), []
    while "key" not in game.held and game.time < 60:
        steer(game, fiend.col, fiend.row, use=True)
        kinds += [event.kind for event in game.events]
    assert kinds.count("strike") == 4 and "defeat" in kinds

    while not game.finished and game.time < 60:
        steer(game, 18.5, 7.5, forward=1, use=True)
    assert game.finished
