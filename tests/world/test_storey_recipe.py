"""The maps, settings and commands of docs/storeys.md, taken from the page and run."""

import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
from kit import ROOT, walk

import dungeon3d
from dungeon3d import api
from dungeon3d.grid import Box
from dungeon3d.level.sector_map import build_sector_map

PAGE = (ROOT / "docs" / "storeys.md").read_text("utf-8")


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)


@pytest.fixture(autouse=True)
def _saved(_in_an_empty_folder):
    (maps,), (settings,) = blocks("text"), blocks("toml")
    for name, *rows in zip(*map(str.split, maps.splitlines()), strict=True):
        Path(name).write_text("\n".join(rows) + "\n")
    Path("ground.toml").write_text(settings)


@pytest.mark.parametrize("command", "".join(blocks("sh")).splitlines())
def test_each_command_runs(run, request, monkeypatch, command):
    for folder in "inn", "castle":
        shutil.copytree(ROOT / "examples" / folder, f"examples/{folder}")
    monkeypatch.setattr(api, "view", lambda level, at, **_: api.play(level, at=at))  # no window
    _, *words = shlex.split(command, comments=True)
    if words[0] == "render":
        request.getfixturevalue("opengl")
        words += ["--size", "64x36"]
    done = run(*words)
    assert not done.err and (words[0] != "check" or "no mistakes" in done.out)


def test_the_way_leads_over_a_bridge_with_no_roof():
    game = dungeon3d.play("ground.txt", yaw=90)
    plan = build_sector_map(game.level.above, Box.around(10, 2, 0))
    assert plan.sectors.ceiling[plan.locate(*np.full((2, 1), 0.5))] == np.inf
    walk(game, 3, run=True)
    for _ in range(60):
        game.step(right=int(game.player.row < 2.45))
    walk(game, 6, use=True)
    assert game.finished and game.player.storey == 1
