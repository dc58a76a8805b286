"""The rules of the world, with no OpenGL."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from kit import joined, level_of, room, rows_of
from scipy import ndimage

from dungeon3d import DungeonError
from dungeon3d.level.body import Body
from dungeon3d.level.gates import gate_textures
from dungeon3d.level.navigation.start import require_start
from dungeon3d.viewer.campaign import Campaign
from dungeon3d.world.constants import DOOR_WAIT
from dungeon3d.world.walker import Input

FORWARD, USE, WAIT = Input(forward=1), Input(use=True), Input()


def game_of(rows, *later, at=None, yaw=None, on_step=None, **options):
    levels = [level_of(each, **options) for each in (rows, *later)]
    return Campaign(levels, require_start(levels[0], at, yaw), on_step=on_step)


def play(game, seconds, controls=WAIT):
    for _ in range(round(seconds * 10)):
        game.advance(0.1, controls)
    return game.world.player


def turned(rows, quarters):
    """Clockwise, like yaw."""
    return joined(np.rot90(np.array([list(row) for row in rows.split()]), -quarters))


@given(rows_of("###L-", side=7), st.lists(st.floats(0, 360), min_size=3, max_size=8))
def test_the_player_touches_nothing_solid_even_in_half_second_frames(rows, yaws):
    game = game_of(rows, at=(0, 0))
    cells = np.pad(np.array([list(row) for row in rows.split()]), 1, constant_values="-")
    regions, _ = ndimage.label(np.isin(cells, list(".L")))
    for yaw in yaws:
        game.world.walker.look(yaw, 0)
        game.advance(0.5, Input(forward=1, run=True))
        place = np.array([game.world.player.row, game.world.player.col]) + 1
        assert regions[tuple(place.astype(int))] == regions[1, 1]
        to_boxes = np.maximum(np.abs(np.argwhere(regions == 0) + 0.5 - place) - 0.5, 0)
        to_lamps = np.argwhere(cells == "L") + 0.5 - place
        assert np.hypot(*to_boxes.T).min() > Body().radius - 1e-4
        assert np.hypot(*to_lamps.T).min(initial=9) > Body().radius + Body().sprite_radius - 1e-4


@pytest.mark.parametrize("quarters", range(4))
@pytest.mark.parametrize("side", [-1, 1])
def test_sliding_along_a_wall_does_not_snag_on_seams(quarters, side):
    game = game_of(turned("#.B B.# " * 6 + "#@#", quarters), yaw=90 * quarters + 40 * side)
    before = play(game, 1, FORWARD)
    after = play(game, 4, FORWARD)
    covered = math.hypot(after.col - before.col, after.row - before.row)
    assert covered == pytest.approx(4 * Body().walk_speed * math.cos(math.radians(40)), rel=0.01)


@pytest.mark.parametrize("quarters", range(4))
def test_a_diagonal_join_is_shut_and_a_lamp_is_walked_round(quarters):
    game = game_of(turned("#. @#", quarters), yaw=45 + 90 * quarters)
    home = game.world.cell
    play(game, 2, Input(forward=1, run=True))
    assert game.world.cell == home
    game = game_of(turned(".X. ... .L. ... .@.", quarters), yaw=90 * quarters + 3)
    start, end = game.world.player, play(game, 3, FORWARD)
    assert math.hypot(end.col - start.col, end.row - start.row) > 3.5


def test_running_and_walking_diagonally():
    def covered(controls):
        player = play(game_of(joined(room(40, 40)), at=(20, 20)), 3, controls)
        return math.hypot(player.col - 20.5, player.row - 20.5)

    assert covered(Input(forward=1, right=1)) == pytest.approx(covered(FORWARD))
    assert covered(FORWARD._replace(run=True)) / covered(FORWARD) == pytest.approx(
        Body().run_speed / Body().walk_speed
    )


def test_the_frame_rate_does_not_change_the_walk():
    slow, fast = (game_of(joined(room(9, 9)), yaw=70) for _ in range(2))
    for game, frames in (slow, 5), (fast, 500):
        for _ in range(frames):
            game.advance(2.005 / frames, FORWARD)
    assert slow.world.player == fast.world.player


@pytest.mark.parametrize("quarters", range(4))
def test_a_door_blocks_until_it_is_opened(quarters):
    game = game_of(turned("#X# #D# #@#", quarters), yaw=90 * quarters)
    play(game, 3, FORWARD)
    assert not game.final_score
    play(game, 0.1, USE)
    play(game, 3, FORWARD)
    assert game.final_score


def test_a_door_closes_after_a_while_but_never_on_the_player():
    game = game_of("#.# #D# #@#", yaw=0)
    state = game.world.state
    play(game, 1, USE)
    play(game, 0.4, FORWARD)
    play(game, 3 * DOOR_WAIT)
    assert game.world.cell == (1, 1) and state.doors.openness[1, 1] == 255
    play(game, 1, FORWARD)
    play(game, DOOR_WAIT)
    assert state.is_solid(1, 1) and not state.doors.moving


def test_a_door_behind_a_wall_is_out_of_reach():
    game = game_of("#D# ### #@#", yaw=0)
    play(game, 1, FORWARD)
    play(game, 1, USE)
    assert not game.world.state.doors.openness.any()


@pytest.mark.parametrize("controls", [FORWARD, USE])
def test_a_secret_is_pushed_counted_once_and_stays_open(controls):
    game = game_of("#.# #S# #@#", yaw=0)
    play(game, 1, controls)
    assert game.world.state.is_solid(1, 1) and "secret" in game.message
    play(game, 20, controls)
    assert not game.world.state.is_solid(1, 1)
    assert (game.world.score.secrets, game.world.score.all_secrets) == (1, 1)


def test_a_secret_wears_the_wall_beside_it():
    level = level_of("#.#B.B #S#BSB #.#B.B")
    worn = gate_textures(level, np.array([1, 4]), np.array([1, 1]))
    assert [level.tiles[skin].name for skin in worn] == ["wall", "brick"]


def test_exits_lead_on_and_the_scores_add_up():
    game = game_of("@$~$X$", "@$.X", yaw=90)
    play(game, 1.8, FORWARD)
    assert game.world.level.width == 4 and not game.final_score
    play(game, 5, FORWARD)
    score = game.final_score
    assert (score.treasure, score.all_treasure) == (3, 4) and 2.5 < score.seconds < 3.5


def test_standing_on_the_exit_at_first_does_not_end_the_level():
    game = game_of("@X", at=(1, 0))
    play(game, 1)
    assert not game.final_score


def test_flying_passes_walls_and_lands_on_the_nearest_floor():
    game = game_of("@$####.##", yaw=90)
    game.world.toggle_flight()
    play(game, 1.1, FORWARD)
    assert game.world.cell == (5, 0) and game.world.score.treasure == 0
    game.world.toggle_flight()
    assert game.world.cell == (6, 0)


def test_a_script_moves_hides_and_adds_sprites():
    seen = []
    game = game_of("@.L....", yaw=90, on_step=seen.append)
    assert play(game, 2, FORWARD).col < 2 and len(seen) == pytest.approx(120, abs=1)
    script = seen[0]
    (lamp,) = script.sprites("lamp")
    assert (lamp.col, lamp.row, script.player) == (2.5, 0.5, game.world.player)
    assert script.time == pytest.approx(len(seen) * script.dt)
    assert script.is_solid(7.1, 0.5) and not script.is_solid(6.9, 0.5)

    lamp.col = 4.5
    script.add("treasure", 3.2, 0.5)
    assert 3.9 < play(game, 2, FORWARD).col < 4
    assert (game.world.score.treasure, script.sprites("treasure")[0].visible) == (1, False)
    lamp.visible = False
    assert play(game, 2, FORWARD).col > 6
    with pytest.raises(DungeonError, match="did you mean 'lamp'"):
        script.add("lamb", 0, 0)
    with pytest.raises(DungeonError, match="col must be a finite number"):
        lamp.col = math.nan


def test_a_sprite_that_walks_into_the_player_does_not_trap_them():
    game = game_of("@...", yaw=90, on_step=lambda g: g.sprites("lamp") or g.add("lamp", 0.6, 0.5))
    assert play(game, 1, FORWARD).col > 2
