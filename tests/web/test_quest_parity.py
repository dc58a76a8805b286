"""The web page's quests against Python's: names, fights, teleporters and checkpoints."""
# ruff: noqa: F401, F811 - pytest finds the imported fixtures by name

from typing import get_args

import numpy as np
import pytest
from kit import joined, ruled
from parity_kit import enlarged, onwards, quest_settings, replay, wandering

from dungeon3d.world.events import EventKind


@pytest.mark.parametrize("n", [1, 2, 3])
def test_a_quest_with_every_kind_of_event_is_won(replay, n):
    rows = "@1$1.3.8*7.R.A.5#6.9..4.0FO"
    world = replay(enlarged(rows, n, quest_settings()), onwards(16), yaw=90)
    assert world.finished and world.score.secrets == 1
    assert {"power": 2, "thanks": 1, "tail": 1}.items() <= world.quest.inventory.held.items()
    assert replay.kinds == {*get_args(EventKind)}


def test_a_lock_names_all_that_is_missing(replay):
    world = replay(ruled("@$Z.$$4 5#6####", quest_settings()), onwards(2), yaw=90)
    assert world.prompt == ("", "Locked: it needs 2 more treasure, 2 tail and the gem")


@pytest.mark.parametrize(("says", "refusal"), [("", "It needs thanks"), ("Hello.", "")])
def test_a_sprite_speaks_for_itself(replay, says, refusal):
    nan = 'kind = "sprite", symbol = "N", blocks = true, needs = "thanks", gives = "thanks"'
    world = replay(ruled("@.N", f'tiles.nan = {{ {nan}, says = "{says}" }}'), onwards(2), yaw=90)
    assert world.prompt == ("", refusal) and "locked" in replay.kinds


def test_more_gates_open_than_can_move(replay):
    world = replay(ruled("@1.1" + "3" * 70, quest_settings()), onwards(2), yaw=90)
    assert world.quest.inventory.held["map"] == 71


@pytest.mark.parametrize("seed", range(9))
def test_a_wander_through_a_random_quest(replay, seed):
    n, walls = [1, 2, 3][seed % 3], ["square", "smooth", "organic"][seed // 3]
    rng, cells = np.random.default_rng(seed), np.full((8 * n, 8 * n), ".")
    for symbol in [*rng.choice(list("#DS$$!*1112233447890ZQRRAA^="), 30), *"56"]:
        (row, col), (down, across) = rng.integers(0, 7 * n + 1, 2), rng.integers(1, n + 1, 2)
        cells[row : row + down, col : col + across] = symbol
    cells[0, 0], cells[-1, -1] = "5", "6"
    cells[4 * n : 5 * n, 4 * n : 5 * n] = "@"
    level = ruled(joined(cells), f'walls = "{walls}"\n{quest_settings()}', square_cells=n)
    inputs = [each._replace(use=at % 12 == 0) for at, each in enumerate(wandering(seed, 600))]
    replay(level, inputs)
    assert replay.kinds > {"step"}
