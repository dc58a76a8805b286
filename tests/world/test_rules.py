"""Keys, locks, dangers, chasers and signs. F is the key of + and O, and J that of & and %."""

import json
import struct
from pathlib import Path

import pytest
from kit import ruled, walk

from dungeon3d import DungeonError, export, play
from dungeon3d.world.reloading import moved_to


def game_of(rows, toml="", **options):
    return play(ruled(rows, toml), **{"yaw": 90} | options)


def events_of(game, seconds, **controls):
    events = []
    while game.time < seconds and not game.finished:
        game.step(forward=1, **controls)
        events += [event for event in game.events if event.kind != "step"]
    return events


def world_of(game):
    return game._run.world


@pytest.mark.parametrize(
    ("row", "wins"),
    [
        ("@.+X", False), ("@J+X", False), ("@F+.+X", True), ("@F%X", False), ("@J%X", True),
        ("@.O.", False), ("@FO.", True),
    ],
)  # fmt: skip
def test_a_lock_opens_to_its_own_key_alone(row, wins):
    game = game_of(row)
    events = events_of(game, 5, use=True)
    assert game.finished == wins and game.treasure == world_of(game).score.all_treasure == 0
    assert events[-1].kind == ("exit" if wins else "locked")


def test_each_event_names_its_tile_and_place_and_has_its_message():
    game = game_of("@+")
    events_of(game, 1, use=True)
    assert game.message == "Locked: it needs the key"
    game, told = game_of("@$F..+S!"), []
    while len(told) < 5:
        game.step(forward=1, use=True)
        news = world_of(game).quest.news or ""
        told += [(kind, tile, col, news) for kind, tile, col, *_ in game.events if kind != "step"]
    assert told == [
        ("take", "treasure", 2.5, ""),
        ("take", "key", 3.5, "You found the key"),
        ("open", "lock", 6.5, ""),
        ("open", "secret", 7.5, "You found a secret"),
        ("hurt", "lava", 8.5, "Ouch! Back to the start"),
    ]


def test_a_key_stays_in_its_level_and_survives_a_reload():
    first = ruled("@F$X")
    game = play(first, first, yaw=90)
    walk(game, 1)
    assert (game.keys, game.treasure) == ({"key"}, 1)
    assert moved_to(world_of(game), ruled("@..X")).quest.inventory.keys == {"key"}
    walk(game, 0.4)
    assert game.player.col < 2 and game.keys == frozenset()


def test_a_script_opens_a_lock_and_hands_out_a_key():
    game = game_of("@+X")
    game.open(2, 1)
    game.add("gem", 1.5, 1.5)
    walk(game, 2)
    assert game.finished and game.keys == {"gem"} and game.treasure == 0


@pytest.mark.parametrize("danger", "!*M")
def test_a_danger_sends_the_player_to_the_start_with_all_they_hold(danger):
    game = game_of(f"@.F$..{danger}X", at=(2, 1))
    while not world_of(game).score.hurts:
        game.step(forward=1, run=True)
    assert (game.player.col, game.player.row, game.keys, game.treasure) == (1.5, 1.5, {"key"}, 1)
    assert [(ghost.col, ghost.row) for ghost in game.sprites("ghost")] == [(7.5, 1.5)] * (
        danger == "M"
    )


def test_a_pickup_that_hurts_does_so_once():
    game = game_of("@.$X", "tiles.treasure.hurts = true")
    walk(game, 3)
    assert game.finished and game.treasure == world_of(game).score.hurts == 1


@pytest.mark.parametrize("run", [False, True])
def test_no_one_slips_between_lava_that_meets_at_a_corner(run):
    game = game_of("@! !X", yaw=135)
    walk(game, 2, run=run)
    assert not game.finished and world_of(game).score.hurts


def test_a_thing_beside_lava_is_safe_and_no_start_is_found_on_lava():
    for rows in "@!", "!!!!.!":
        game = game_of(rows)
        walk(game, 0.2, forward=0)
        assert not world_of(game).score.hurts


@pytest.mark.parametrize(
    ("rows", "toml", "comes"),
    [
        ("@....M", "", True),
        ("@.#..M", "", False),
        ("@.D..M", "", False),
        ("@.S..M", "", False),
        ("@.-..M", "seal = true", False),
        ("@.-..M", "", True),
        ("@.^..M", "", False),
        ("@.V..M", "", True),
        ("@GPGGM", "ceiling = false", True),
        ("@.## ..## ##.. ##.M", "", False),
        ("@" + "." * 14 + "M", "", True),
        ("@" + "." * 16 + "M", "", False),
    ],
)
def test_a_chaser_comes_when_it_sees(rows, toml, comes):
    game = game_of(rows, toml)
    (ghost,) = game.sprites("ghost")
    before = ghost.col
    walk(game, 0.5, forward=0)
    assert before - ghost.col == pytest.approx(0.75 * comes)
    assert ghost.yaw == (270 if comes else 180)


def test_a_chaser_comes_through_a_door_once_it_is_open():
    game = game_of("@.D.M")
    game.open(3, 1)
    walk(game, 3.5, forward=0)
    assert world_of(game).score.hurts == 1


def test_a_chaser_neither_climbs_a_ledge_nor_reaches_up_it():
    game = game_of("@^HHHM", "wall_height = 5")
    game.teleport(2.99, 1.5)
    walk(game, 4, forward=0)
    assert game.sprites("ghost")[0].col == pytest.approx(3.25) and not world_of(game).score.hurts


def test_a_harmless_chaser_stays_at_heel_and_a_hidden_one_stays_put():
    game = game_of("L.@..L", "tiles.lamp.chases = 3")
    hidden, shown = game.sprites("lamp")
    hidden.visible = False
    walk(game, 2, forward=0)
    assert (hidden.col, shown.col) == (1.5, pytest.approx(4.3))


def test_chasers_do_the_same_whether_or_not_a_script_looks_at_them():
    rows = "M" + "." * 20 + "M... " + "." * 23 + "@. " + ".." + "M" * 10 + "." * 13
    places = []
    for looks_first in True, False:
        game = game_of(rows, yaw=270)
        if looks_first:
            game.sprites("ghost")
        walk(game, 3)
        places.append([(ghost.col, ghost.row) for ghost in game.sprites("ghost")])
    assert places[0] == places[1] and len(places[0]) == 12 and places[0][0] == (1.5, 1.5)


def test_far_chasers_are_left_as_painted():
    game = game_of("@#" + "M" * 500)
    game.step()
    assert len(world_of(game).state.things.movable) == 15


def test_a_sign_is_read_on_it_or_beside_it():
    game = game_of("@.?.~.D. ........", 'tiles.water.says = "Cold"\ntiles.door.says = "Pull"')
    read = []
    for col, row in (1, 1), (2, 1), (2, 2), (3, 2), (5, 2), (5, 1), (6, 1):
        game.teleport(col + 0.5, row + 0.5)
        read.append(world_of(game).sign)
    assert read == ["", "Keep out", "", "Keep out", "", "Cold", "Pull"]


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        (
            'tiles.door.needs = "kye"',
            "tiles.door.needs names 'kye', which is no pickup.* mean 'key'",
        ),
        ('tiles.door.needs = "lamp"', "no pickup.*; a key is a sprite with pickup = true"),
        ('tiles.wall.needs = "key"', "it is for door and secret and exit"),
        ("tiles.lamp.chases = true", "a speed in squares a second"),
        ("tiles.lamp.chases = -1", "from 0 to 20"),
        ("tiles.door.hurts = true", "does nothing for the kind 'door'"),
        ('tiles.wall.says = "Hi"', "does nothing for the kind 'wall'"),
        ("tiles.lamp.says = 5", "text in quotes"),
        ('tiles.lamp.says = "\\u0000"', "no control characters"),
    ],
)
def test_a_wrong_rule_is_refused(toml, cause):
    with pytest.raises(DungeonError, match=cause):
        ruled("@.", toml)


@pytest.mark.parametrize("engine", [None, "godot"])
def test_rules_arrive_in_a_glb_as_extras(engine):
    door = 'tiles.door = { needs = { key = 2, treasure = "all" }, gives = "luck" }'
    level = ruled("@F+!?MD", f'tiles.start.says = "Go \\"on\\", Żuk"\n{door}')
    export(level, "a.glb", engine=engine)
    data = Path("a.glb").read_bytes()
    nodes = json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])["nodes"]
    extras = {node["extras"]["tile"]: node["extras"] for node in nodes if "extras" in node}
    assert extras["key"] == {"tile": "key", "col": 2, "row": 1}
    assert extras["lava"] == {"tile": "lava", "hurts": True}
    assert (extras["lock"]["needs"], extras["sign"]["says"]) == ("key", "Keep out")
    assert extras["door"]["needs"] == {"key": 2, "treasure": "all"}
    assert extras["door"]["gives"] == ["luck"]
    assert (extras["ghost"]["chases"], extras["start"]["says"]) == (1.5, 'Go "on", Żuk')
