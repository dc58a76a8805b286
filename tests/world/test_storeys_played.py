"""Playing a level of several storeys: stairs, falls, bridges, chasers, the rules and scripts."""

from dataclasses import replace

import numpy as np
import pytest
from geometry import solid_intervals
from kit import STACK_RULES, random_stack, stack, walk

import dungeon3d
from dungeon3d import DungeonError
from dungeon3d.level.storeys import cut_grid
from dungeon3d.world.reloading import moved_to
from dungeon3d.world.walker import Input

STAIRS = "@.====##", "##...=.."


def game_in(*storeys, toml="", at=None, yaw=90, **options):
    return dungeon3d.play(stack(*storeys, toml=toml + STACK_RULES, **options), at=at, yaw=yaw)


def events(game, seconds, **controls):
    """Play, forwards by default; return each event but footfalls as its kind, tile and storey."""
    found = []
    for _ in range(round(60 * seconds)):
        game.step(**{"forward": 1} | controls)
        found += [(it.kind, it.tile, it.storey) for it in game.events if it.kind != "step"]
    return found


@pytest.mark.parametrize("run", [False, True])
@pytest.mark.parametrize("length", [2, 3, 5])
def test_the_eye_follows_a_flight_up_and_down(length, run):
    game = game_in(f"@.{'=' * length}...", f"..{'.' * (length - 1)}=...")
    for forward, end in (1, (length + 5.75, 4.5, 1)), (-1, (1.25, 1.5, 0)):
        trail = walk(game, 5, forward=forward, run=run)
        assert (*trail[-1, ::2], game.player.storey) == pytest.approx(end, abs=0.01)
        assert np.abs(np.diff(trail[:, 2])).max() < 0.13


def test_a_stair_tower_is_climbed_flight_over_flight():
    rooms = [".===. .###. ....."] * 2
    game = game_in("@===# ##### #####", *rooms, "#===. ##### #####")
    for storey in 1, 2, 3:
        trail = walk(game, 2.5)
        assert (game.player.storey, game.player.height) == (storey, 3 * storey + 1.5)
        assert np.abs(np.diff(trail[:, 2])).max() < 0.13
        if storey < 3:
            game.teleport(1.5, 1.5)
    walk(game, 2.5, forward=-1)
    assert (game.player.storey, game.player.col) == (2, pytest.approx(1.25))


def test_the_eye_stoops_in_time_under_a_steep_flight():
    game = game_in("@==#", ".==.", ".==.", "#==.", at=(1, 1, 1))
    trail = np.concatenate([walk(game, 1.5), walk(game, 1.5, forward=-1)])
    assert trail[:, 2].max() == 7.5 and np.abs(np.diff(trail[:, 2])).max() < 0.2


def test_a_fall_passes_each_storey_and_takes_nothing_on_the_way():
    game = game_in("#$#", "$O$", ".O#", at=(1, 1, 2))
    seen = []
    for _ in range(90):
        game.step(forward=1)
        seen.append((game.player.storey, game.treasure, game.player.height))
    assert list(dict.fromkeys(each[:2] for each in seen)) == [(2, 0), (1, 0), (0, 1)]
    assert all(3 * storey - 0.3 < height for storey, _, height in seen) and seen[-1][2] == 1.5


@pytest.mark.parametrize("below", "#Y|D")
def test_no_one_drops_onto_a_wall_or_an_obstacle(below):
    game = game_in(f"GG{below}G", "@.O.")
    assert walk(game, 2)[-1, 0] <= 3 and game.player.storey == 1


def test_a_fall_is_no_leap_over_lava():
    game = game_in("#!...", "#OOOO", "@OOOO")
    assert events(game, 1.1, run=True) == [("hurt", "lava", 0)]


@pytest.mark.parametrize(("head", "kind"), [("D", "open"), ("S", "open"), ("U", "give")])
def test_what_stands_at_the_head_of_stairs_stops_the_player_and_is_used_from_them(head, kind):
    lever = (
        'tiles.troll = { kind = "sprite", symbol = "U", blocks = true, gives = "a", until = "a" }'
    )
    # A flight needs a head that nothing blocks, so this one is two cells wide.
    game = game_in("@.===!!! ..===!!!", f"##..={head}.. ##..=...", toml=lever)
    found = events(game, 3)
    assert head == "S" or (game.player.col < 6.2 and not found)
    found += events(game, 0.02, use=True) + events(game, 4)
    assert [(it[0], it[2]) for it in found] == [(kind, 1)] and game.player.col > 8


def test_nothing_is_read_used_or_hurt_by_through_a_floor():
    game = game_in("@.====*?D!", "##...=....")
    assert not events(game, 5, use=True) and game.player.col > 10 and game.message is None
    game = game_in("@.....", ".?*$D!")
    assert not events(game, 3, use=True) and game.player.col > 6


def test_a_chaser_climbs_after_the_player_and_is_sent_home():
    game = game_in("M.====##", "OO...=.@")
    (ghost,), storeys = game.sprites("ghost"), set()
    while not game._run.world.score.hurts and game.time < 8:
        storeys.add(ghost.storey)
        game.step()
    assert storeys == {0, 1} and (ghost.col, ghost.storey, ghost.visible) == (1.5, 0, True)
    assert game.sprites("ghost") == [ghost] and not len(game._run.world.states[1].things.shown())


def test_a_chaser_drops_through_a_hole_by_gravity():
    game = game_in(".....@", "ZOOOOO")
    (pet,), lifts = game.sprites("pet"), []
    for _ in range(150):
        game.step()
        lifts.append(3 * pet.storey + pet.lift)
    assert lifts[0] == 3 and (pet.storey, pet.lift) == (0, pytest.approx(0)) and pet.col > 5
    assert np.diff(lifts).min() > -0.2 and np.diff(lifts).max() < 1e-6


@pytest.mark.parametrize("above", ["Z.....", "ZDOOOO", "Z#OOOO"])
def test_no_chaser_sees_through_a_floor_a_door_or_a_wall(above):
    game = game_in(".....@", above)
    walk(game, 1, forward=0)
    assert game.sprites("pet")[0].col == 1.5


def test_the_rules_count_and_act_on_all_storeys():
    rules = """
    tiles.start.gives = "torch"
    tiles.grate = { kind = "door", symbol = "A", automatic = true, needs = { treasure = "all" } }
    tiles.mist = { kind = "sprite", symbol = "U", blocks = true, until = { treasure = 2 } }
    tiles.pad = { kind = "floor", symbol = "1", leads_to = "mark" }
    tiles.mark = { kind = "floor", symbol = "2" }
    """
    game = game_in("A#2$U.# #.===##", "@$1#..A ##$.=.#", "2.....A #######", toml=rules)
    assert game.held == {"torch": 1} and game._run.score.all_treasure == 2  # one is cut away
    assert events(game, 3) == [
        ("take", "treasure", 1),
        ("teleport", "pad", 1),
        ("take", "treasure", 0),
        *[("open", "grate", storey) for storey in (2, 1, 0)],
    ]
    assert game.player.place[::2] == (pytest.approx(6.75), 0)


def test_a_hurt_leads_to_the_checkpoint_in_its_storey():
    flag = 'tiles.flag = { kind = "floor", symbol = "C", checkpoint = true }'
    game = game_in("@#!#", "#CO#", toml=flag, at=(2, 1, 1))
    assert [each[::2] for each in events(game, 0.75)] == [("checkpoint", 1), ("hurt", 0)]
    assert (game.player.storey, game.player.height) == (1, 4.5)


def test_scripts_name_storeys():
    game = game_in("@L.", "LDO", at=(1, 1, 1))
    assert game.level.storey == 0 and [it.storey for it in game.sprites("lamp")] == [0, 1]
    lamp = game.add("lamp", 3.5, 1.5, storey=0)
    lamp.storey = 1
    assert (lamp.storey, lamp.col, lamp.visible) == (1, 3.5, True)
    assert len(game.sprites("lamp")) == 3
    for wrong, message in [
        (lambda: game.teleport(3.5, 1.5), "of storey 1 is hole; no one can stand there"),
        (lambda: game.open(2, 1, storey=0), "of storey 0 is lamp, not a door"),
        (lambda: game.is_solid(1, 1, storey=-1), "no storey -1; the level has storeys 0 to 1"),
        (lambda: game.add("lamp", 1, 1, storey=0.5), "storey must be a whole number"),
        (lambda: dungeon3d.play(game.level, at=(1, 1, 2)), "storey0.txt: there is no storey 2"),
        (lambda: dungeon3d.play(game.level, at=(3, 1, 1)), "row 1 of storey 1 is hole"),
        (lambda: dungeon3d.play(game.level, at=(1, 1, 1, 1)), "at must be a column and a row"),
    ]:
        with pytest.raises(DungeonError, match=message):
            wrong()


def test_flight_and_reloading_keep_the_storey():
    world = game_in("@...", "..O#", "....", at=(1, 1, 1))._run.world
    for col, pitch, place in (1.5, 0, (1.5, 1)), (3.5, 0, (3.5, 0)), (1.5, 89, (1.5, 2)):
        world.toggle_flight()
        world.walker.player = replace(world.player, col=col, pitch=pitch)
        for _ in range(60):
            world.step(Input(forward=pitch > 0))
        world.toggle_flight()
        assert world.player.place[::2] == pytest.approx(place, abs=0.3)
    for storeys, place in [
        (("@...", "....", "#..."), (2.5, 2)),
        (("@...", "....", "O..."), (1.5, 1)),
        (("@...", "...."), (1.5, 1)),
        (("@...",), (1.5, 0)),
    ]:
        player = moved_to(world, stack(*storeys)).player
        assert (*player.place[::2], player.height) == pytest.approx(
            (*place, 3 * place[1] + 1.5), abs=0.3
        )


@pytest.mark.parametrize(
    ("seed", "options"),
    [
        (0, {}),
        (1, {}),
        (2, {"toml": 'walls = "smooth"'}),
        (3, {"cells": 3}),
        (4, {"toml": "seal = true"}),
    ],
)
def test_random_walks_stay_in_the_air_above_a_floor(seed, options):
    level, rng = random_stack(seed, "YD|Z$S", **options), np.random.default_rng(seed)
    game, trail = dungeon3d.play(level), []
    for _ in range(8):
        storey = level.all_storeys[rng.integers(level.storeys)]
        row, col = rng.choice(np.argwhere(level.is_free[cut_grid(storey)]))
        game.teleport(col + 0.5, row + 0.5, storey=storey.storey)
        for _ in range(5):
            controls = rng.choice([1, 1, -1]), rng.integers(-1, 2), rng.uniform(-1, 1)
            run = bool(rng.integers(2))
            for step in range(30):
                before = game.player.height
                game.step(*controls, run=run, use=not step)
                trail.append((*game.player.place, game.player.height, game.player.height - before))
    cols, rows, storeys, ys, rises = np.transpose(trail)
    low, high = solid_intervals(level, cols, rows)
    assert not ((low < ys[:, None]) & (ys[:, None] < high)).any()
    assert ys.min() > 1 and len(set(storeys)) > 1 and rises.min() > -0.4 and rises.max() < 0.25
    for pet in game.sprites("pet"):
        assert not level.all_storeys[pet.storey].tile_at(int(pet.col), int(pet.row)).blocks_cell
