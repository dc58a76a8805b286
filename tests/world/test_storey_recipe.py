"""The maps, settings and commands of docs/storeys.md, taken from the page and run."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from kit import ROOT, walk
from manual import blocks, commands, page

import dungeon3d
from dungeon3d.grid import Box
from dungeon3d.level.sector_map import build_sector_map

PAGE = page("storeys")


@pytest.fixture(autouse=True)
def _saved(_in_an_empty_folder):
    (maps,), (settings,) = blocks(PAGE, "text"), blocks(PAGE, "toml")
    for name, *rows in zip(*map(str.split, maps.splitlines()), strict=True):
        Path(name).write_text("\n".join(rows) + "\n")
    Path("ground.toml").write_text(settings)


@pytest.mark.parametrize("command", commands(PAGE))
def test_each_command_runs(run_documented, command):
    for folder in "inn", "castle":
        shutil.copytree(ROOT / "examples" / folder, f"examples/{folder}")
    run_documented(command)


def test_the_way_leads_over_a_bridge_with_no_roof():
    game = dungeon3d.play("ground.txt", yaw=90)
    plan = build_sector_map(game.level.above, Box.around(10, 2, 0))
    assert plan.sectors.ceiling[plan.locate(*np.full((2, 1), 0.5))] == np.inf
    walk(game, 3, run=True)
    for _ in range(60):
        game.step(right=int(game.player.row < 2.45))
    walk(game, 6, use=True)
    assert game.finished and game.player.storey == 1
