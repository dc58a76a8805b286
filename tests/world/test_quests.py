"""Names that are held, and all that gives or needs them."""

import math
from pathlib import Path

import numpy as np
import pytest
from kit import enlarged, fine, ruled, walk
from PIL import Image

from dungeon3d import DungeonError, play
from dungeon3d.level.rules import name_totals
from dungeon3d.world.reloading import moved_to

QUESTS = """
tiles.crank = { kind = "sprite", symbol = "C", blocks = true, gives = "power" }
tiles.plate = { kind = "floor", symbol = "_", gives = "power" }
tiles.grate = { kind = "door", symbol = "|", needs = { power = 2 }, automatic = true }
tiles.rat = { kind = "sprite", symbol = "R", blocks = true, health = 2, gives = "tail" }
tiles.pad = { kind = "floor", symbol = "A", leads_to = "landing" }
tiles.landing = { kind = "floor", symbol = "Z", gives = "stamp" }
tiles.flag = { kind = "sprite", symbol = "Y", checkpoint = true }
tiles.tonic = { kind = "sprite", symbol = "U", pickup = true, heals = true }
tiles.rail = { kind = "fence", symbol = "N" }
"""


def game_of(rows, toml="", **options):
    return play(ruled(rows, f"{toml}\n{QUESTS}"), **{"yaw": 90} | options)


def it(keys):
    return f'tiles.it = {{ symbol = "I", {keys} }}'


def happenings(game, seconds, **controls):
    """Walk forwards, and return the kind and tile of all events but footfalls."""
    found = []
    for _ in range(round(60 * seconds)):
        if not game.finished:
            game.step(**{"forward": 1} | controls)
            found += [event[:2] for event in game.events if event.kind != "step"]
    return found


def test_each_patch_and_thing_gives_once_and_a_far_gate_opens_for_good():
    game = game_of("@__..C##### ..........|")
    assert happenings(game, 3) == [("give", "plate")] and game.is_solid(11.5, 2.5)
    game.teleport(5.5, 1.5)
    assert happenings(game, 0.1, use=True) == [("give", "crank"), ("open", "grate")]
    assert game.message == "Somewhere, the grate opens"
    assert happenings(game, 8, forward=-1, use=True) == []
    assert game.held == {"power": 2} and not game.is_solid(11.5, 2.5) and game.message is None


def test_a_door_gives_only_the_first_time_that_it_opens():
    game = game_of("@I.", it('kind = "door", gives = "luck"'))
    told = happenings(game, 0.1, forward=0, use=True)
    told += happenings(game, 8, forward=0) + happenings(game, 0.1, forward=0, use=True)
    assert told == [("open", "it"), ("give", "it"), ("open", "it")]


def test_all_counts_things_patches_and_one_start():
    level = ruled("@$$_._C ..._..@", 'tiles.start.gives = ["power", "treasure"]\n' + QUESTS)
    assert +name_totals(level) == {"power": 4, "treasure": 3}
    game = play(level)
    assert (game.held, game.treasure, game.events) == ({"power": 1, "treasure": 1}, 1, [])


def test_all_of_none_is_met_from_the_start():
    game = game_of("@I.", it('kind = "door", automatic = true, needs = { treasure = "all" }'))
    assert not game.is_solid(2.5, 1.5)


def test_a_lock_says_what_is_still_missing():
    lock = it('kind = "door", needs = { treasure = "all", power = 2, key = 1 }')
    game = game_of("@$I$$", lock)
    happenings(game, 1, use=True)
    assert game.message == "Locked: it needs 2 more treasure, 2 power and the key"


def test_hundreds_of_automatic_gates_all_open_and_all_give():
    gates = it('kind = "secret", automatic = true, needs = "power", gives = "luck"')
    game = game_of("@_" + "I" * 200, gates)
    happenings(game, 0.5)
    happenings(game, 3, forward=0)
    assert game.held["luck"] == game._run.score.secrets == 200
    assert not any(game.is_solid(col, 1) for col in range(3, 203))


def test_one_who_vanishes_leaves_their_last_words():
    says = '[{ text = "Fish?" }, { needs = "thanks", text = "Bye." }]'
    troll = 'kind = "sprite", blocks = true, needs = "gem", gives = "thanks", until = "thanks"'
    game = game_of("@I.", it(f"{troll}, says = {says}"))
    assert happenings(game, 1 / 60, use=True) == [("locked", "it")] and game.message == "Fish?"
    game.give("gem")
    happenings(game, 1.5, use=True)
    assert game.message == "Bye." and game.player.col > 3
    assert not game.add("it", 1.5, 1.5).visible


@pytest.mark.parametrize(
    ("between", "is_used"), [(".", True), ("#", False), ("N", False), ("D", False), ("L", False)]
)
def test_nothing_is_used_through_what_stops_walking(between, is_used):
    # At four cells to a square, a thin wall fits between the player and the sprite.
    rows = ["#" * 12, *["#" + f"....{between}....." + "#"] * 5, "#" * 12]
    rows[3] = rows[3][:7] + "C" + rows[3][8:]
    game = play(fine(" ".join(rows), 4, 'walls = "square"\n' + QUESTS), at=(2, 3), yaw=90)
    game.teleport(3.2, 3.5)
    game.step(use=True)
    assert bool(game.held) == is_used


def test_use_acts_on_the_nearest_thing_alone():
    game = game_of("@.D ..C", at=(2, 1))
    game.teleport(2.7, 1.9, yaw=95)
    assert happenings(game, 1 / 60, forward=0, use=True) == [("open", "door")]
    game = game_of("@.D ..C", at=(2, 1))
    game.teleport(2.7, 2.1, yaw=80)
    assert happenings(game, 1 / 60, forward=0, use=True) == [("give", "crank")]


def test_blows_take_half_a_second_and_the_fallen_stay_down():
    game = game_of("@R!")
    assert happenings(game, 0.5, use=True) == [("strike", "rat")]
    assert happenings(game, 1 / 60, use=True) == [
        ("strike", "rat"),
        ("defeat", "rat"),
        ("give", "rat"),
    ]
    assert happenings(game, 2).count(("hurt", "lava")) > 1


@pytest.mark.parametrize(("rows", "col"), [("@I..", 3.0), ("@I#.", 2.75)])
def test_a_blow_knocks_a_chaser_back_but_not_into_a_wall(rows, col):
    game = game_of(rows, it('kind = "sprite", chases = 0.001, health = 2'))
    happenings(game, 0.3, forward=0, use=True)
    assert game.sprites("it")[0].col == pytest.approx(col, abs=0.01)


def test_a_used_texture_outlasts_its_foe():
    Image.new("RGBA", (4, 4), "red").save("down.png")
    game = game_of(
        "@I.", it('kind = "sprite", blocks = true, health = 1, used_texture = "down.png"')
    )
    happenings(game, 2, use=True)
    (remains,), settings = game._run.world.state.things.shown(), game.level.settings
    drawn = settings.tiles_and_decor[settings.used_tiles[remains["tile"]]]
    assert remains["is_used"] and drawn.art.path == Path("down.png") and game.player.col > 3


def test_a_solid_that_is_used_does_not_turn():
    game = game_of("@I ##", it('kind = "sprite", shape = "box", blocks = true, gives = "luck"'))
    happenings(game, 0.1, use=True)
    assert game._run.world.state.things.shown()["yaw"].tolist() == [270]


@pytest.mark.parametrize("cells", [1, 3])
def test_arriving_sets_nothing_off_until_the_player_has_stepped_away(cells):
    rows = enlarged("######### #@A#.ZZ.# #########", cells)
    game = play(fine(rows, cells, QUESTS), yaw=90)
    while not happenings(game, 1 / 60):
        pass
    assert (game.player.col / cells, game.player.row / cells, game.player.yaw) == (5.5, 1.5, 90)
    assert happenings(game, 2) == [] and happenings(game, 1, forward=-1) == [("give", "landing")]


def test_sprites_take_one_health_a_second_and_then_lead_to_the_checkpoint():
    game = game_of("@Y..*", "health = 3")
    healths = []
    while len(healths) < 3:
        if ("hurt", "spikes") in happenings(game, 1 / 60):
            healths.append((game.health, game.time))
    assert [health for health, _ in healths] == [2, 1, 3]
    assert np.diff([time for _, time in healths]) == pytest.approx(1)
    assert (game.player.col, game.message) == (2.5, "Ouch! Back to the checkpoint")


def test_a_foe_stops_in_view_and_in_reach_as_it_hurts():
    game = game_of("@.M", "health = 5")
    assert happenings(game, 2.5, forward=0) == [("hurt", "ghost")] * 2
    assert game.sprites("ghost")[0].col - game.player.col == pytest.approx(0.5)


def test_potions_are_taken_only_as_they_are_needed():
    game = game_of("@U.*..UU.", "health = 3")
    assert happenings(game, 5) == [("hurt", "spikes"), ("take", "tonic")]
    assert (game.health, game.held, game.treasure) == (3, {}, 0)


def test_footfalls_name_the_floor_and_stop_at_a_wall():
    game, steps = game_of("@~~~$~~"), []
    for _ in range(400):
        game.step(forward=1)
        steps += [event.tile for event in game.events if event.kind == "step"]
    assert steps == ["water"] * math.floor((game.player.col - 1.5) / 1.1)


def test_an_exits_event_and_text_outlast_the_change_of_level():
    game = play(ruled("@X", 'tiles.exit.says = "Onwards."'), ruled("@..X"), yaw=90)
    while game.level.width == 4:
        game.step(forward=1)
    assert (game.events[-1].kind, game.message) == ("exit", "Onwards.")
    walk(game, 3.1, forward=0)
    assert game.message is None


def test_a_reload_keeps_only_the_names_that_cannot_be_counted_twice():
    game = game_of("@F$_", it('kind = "door", needs = "tail"'))
    game.give("tail")
    walk(game, 2)
    assert moved_to(game._run.world, game.level).quest.inventory.held == {"key": 1, "tail": 1}


def test_a_script_cannot_give_a_misspelt_name():
    with pytest.raises(DungeonError, match="did you mean 'power'"):
        game_of("@").give("powr")
