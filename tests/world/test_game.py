"""Playing without a window."""

import subprocess
import sys

import pytest
from kit import level_of, paint, themed, walk

from dungeon3d import DungeonError, play
from dungeon3d.level.navigation.start import require_start
from dungeon3d.viewer.campaign import Campaign
from dungeon3d.world.walker import Input


def test_a_solid_keeps_its_back_to_the_wall_when_a_script_asks_for_it():
    assert [chest.yaw for chest in play(themed("$@$")).sprites("treasure")] == [90, 270]


def test_one_game_lasts_the_run_and_each_level_starts_afresh():
    first, second = level_of("@$D.X"), level_of("X$..@")
    game = play(first, second, yaw=90)
    walk(game, 2)
    assert (game.level, game.treasure, game.keys, game.finished) == (first, 1, frozenset(), False)
    game.step(use=True)
    while game.level is first:
        game.step(forward=1)
    assert (game.treasure, game.time, game.player.col, game.player.yaw) == (0, 0, 4.5, 270)
    walk(game, 3)
    end = game.player, game.time
    walk(game, 1, forward=-1)
    assert game.finished and (game.player, game.time) == end


def test_it_imports_no_opengl():
    code = "import sys, dungeon3d; dungeon3d.play('a.bmp').step(); print(*sys.modules)"
    paint("@.")
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "dungeon3d.world.game" in modules and not {"moderngl", "pyglet"} & set(modules)


def test_amounts_are_held_to_their_range():
    trails = [walk(play(level_of("@..."), yaw=90), 1, turn=turn) for turn in (1, 50)]
    assert (trails[0] == trails[1]).all()


@pytest.mark.parametrize("gate", "DS")
def test_a_script_opens_a_gate_from_afar(gate):
    game = play(level_of(f"@..#{gate}#"))
    game.open(4, 0)
    walk(game, 2, forward=0)
    assert not game.is_solid(4, 0)
    with pytest.raises(DungeonError, match="column 3, row 0 is wall, not a door"):
        game.open(3, 0)


def test_teleporting():
    game = play(level_of("@#..D"))
    game.teleport(3.3, 0.6, yaw=-90)
    assert (game.player.col, game.player.row, game.player.yaw) == (3.3, 0.6, 270)
    game.teleport(2, 0)
    assert (game.player.col, game.player.row, game.player.yaw) == (2.25, 0.25, 270)
    for col in 1.5, 4.5, -3, 1e300:
        with pytest.raises(DungeonError, match="no one can stand there"):
            game.teleport(col, 0.5)


def test_what_a_script_says_is_news_in_the_viewer():
    level = level_of("@.")
    campaign = Campaign([level], require_start(level), on_step=lambda game: game.say("Boo"))
    campaign.advance(0.1, Input())
    assert campaign.message == "Boo"


def test_the_viewer_gives_a_new_game_for_each_level():
    levels, games = [level_of("@X"), level_of("@X")], []
    campaign = Campaign(levels, require_start(levels[0]), on_step=games.append)
    for _ in range(20):
        campaign.advance(0.1, Input(forward=1))
    assert len(set(games)) == 2 and games[-1].finished


@pytest.mark.parametrize(
    "call",
    [
        lambda game: game.step(forward="w"),
        lambda game: game.step(turn=float("nan")),
        lambda game: game.step(run="no"),
        lambda game: game.say(None),
        lambda game: game.open(None, 1),
        lambda game: game.teleport(0.5, 0.5, yaw="north"),
        lambda game: game.is_solid(float("nan"), 1),
        lambda game: game.is_solid(10**400, 1),
        lambda game: game.sprites(["lamp"]),
        lambda game: game.add("lamp", "1", 2),
        lambda game: setattr(game.sprites("lamp")[0], "col", None),
    ],
)
def test_a_wrong_argument_raises_and_changes_nothing(call):
    game = play(level_of("@L"))
    before = game.player
    with pytest.raises(DungeonError):
        call(game)
    assert game.player == before and [lamp.col for lamp in game.sprites("lamp")] == [1.5]
