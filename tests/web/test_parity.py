"""The web page's copy of the rules is held to the same walks as Python's, step by step."""
# ruff: noqa: F401, F811 - pytest finds the imported fixtures by name

import numpy as np
import pytest
from kit import ROOT, joined, level_of, ruled
from parity_kit import MORE, onwards, replay, wandering

import dungeon3d
from dungeon3d.world.walker import Input


def test_a_level_is_won(replay):
    world = replay(ruled("@$F+JS.==^^O"), onwards(14), yaw=90)
    assert (
        world.finished and world.quest.inventory.keys == {"key", "gem"} and world.score.secrets == 1
    )


def test_a_lock_holds(replay):
    assert replay(ruled("@.+.F"), onwards(2), yaw=90).player.col < 3.2


@pytest.mark.parametrize("rows", ["@..!.", "@..*.", "@....M", "@Y.N."])
def test_a_danger_sends_the_player_back(replay, rows):
    assert replay(ruled(rows, MORE), onwards(3), yaw=90).score.hurts >= 1


def test_a_door_shuts_again(replay):
    world = replay(level_of("##### #@D.# #####"), [Input(use=True), *[Input()] * 400], (2, 1))
    assert world.state.doors.moving  # not on a player who stands in it
    world = replay(level_of("##### #@D.# #####"), [Input(use=True), *[Input()] * 400])
    assert world.state.doors.revision > 80 and not world.state.doors.moving


@pytest.mark.parametrize("name", ["forge/forge.png", "castle/3-crypt.bmp"])
def test_a_wander_through_an_example(replay, name):
    replay(dungeon3d.load(ROOT / "examples" / name), wandering(1, 600))


@pytest.mark.parametrize("seed", range(9))
def test_a_wander_through_a_random_level(replay, seed):
    symbols = ["##-D+&S%F$J?!*UMCYNO", "#^KVHWGTP==DS$IMC-", "##^=K=VS"][seed % 3]
    rng, cells = np.random.default_rng(seed), np.full((20, 22), ".")
    for _ in range(60):
        (row, col), symbol = rng.integers(cells.shape), rng.choice(list(symbols))
        down, across = (1, 1) if symbol in "MCY" else rng.choice([1, 1, 1, 2, 3], 2)
        cells[row : row + down, col : col + across] = symbol
    cells[14, 14] = "."  # where four blocks of barriers meet
    walls = ["square", "smooth", "organic"][seed // 3 % 3]
    shape = f'walls = "{walls}"\nseal = {"true" if seed % 2 else "false"}'
    replay(ruled(joined(cells), f"{shape}\n{MORE}"), wandering(seed, 200), at=(15, 15))
