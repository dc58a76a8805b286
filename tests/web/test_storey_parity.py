"""The web page's storeys against Python's: stairs, falls, chasers, the rules and the saved run."""
# ruff: noqa: F401, F811 - pytest finds the imported fixtures by name

import numpy as np
import pytest
from kit import STACK_RULES, random_stack, stack
from parity_kit import onwards, replay, wandering

from dungeon3d.level.storeys import cut_grid
from dungeon3d.world.walker import Input

QUEST = """
health = 3
tiles.plate = { kind = "floor", symbol = "1", gives = "power", checkpoint = true }
tiles.handle = { kind = "sprite", symbol = "2", blocks = true, gives = "power", says = "Pull" }
tiles.bars = { kind = "door", symbol = "3", needs = "power", automatic = true }
tiles.rat = { kind = "sprite", symbol = "4", chases = 1.5, hurts = true, health = 3 }
tiles.pad = { kind = "floor", symbol = "5", leads_to = "floor" }
tiles.mist = { kind = "sprite", symbol = "6", chases = 1, blocks = true, until = "power" }
tiles.urn = { kind = "sprite", symbol = "7", blocks = true, health = 1 }
"""


def test_a_quest_over_three_storeys(replay):
    storeys = "@1===####!#", "##..=3$7.O#", "##########3"
    level = stack(*storeys, toml=QUEST + STACK_RULES)
    world = replay(level, onwards(6), yaw=90)
    assert replay.kinds >= {"checkpoint", "open", "take", "defeat", "hurt"}
    assert replay.storeys == {0, 1} and world.states[2].doors.openness.any()


def test_a_steep_stair_tower(replay):
    inputs = [Input(forward=1)] * 90 + [Input(forward=-1, run=True)] * 60
    replay(stack("@==#", ".==.", ".==.", "#==."), inputs, at=(1, 1, 1), yaw=90)
    assert replay.storeys == {1, 2}


def test_chasers_climb_and_drop(replay):
    level = stack("Z.====## ......#4", "OO...=.@ ZOOO....", toml=QUEST + STACK_RULES)
    inputs = [Input()] * 200 + [Input(forward=1, use=True)] * 200 + [Input()] * 100
    world = replay(level, inputs, yaw=270)
    assert replay.storeys == {0, 1} and len(world.states[0].things.shown()) == 3


@pytest.mark.parametrize("seed", range(4))
def test_wanders_through_a_random_stack(replay, seed):
    walls, cells = ["square", "smooth"][seed % 2], [1, 1, 2][seed % 3]
    level = random_stack(seed, "YD|ZS$!?1233445566", f'walls = "{walls}"\n{QUEST}', cells)
    rng, top = np.random.default_rng(seed), level.all_storeys[-1]
    for walk in range(2):
        row, col = rng.choice(np.argwhere(level.is_free[cut_grid(top)])).tolist()
        inputs = wandering(2 * seed + walk, 300)
        inputs = [each._replace(use=at % 12 == 0) for at, each in enumerate(inputs)]
        replay(level, inputs, at=(col, row, top.storey))
