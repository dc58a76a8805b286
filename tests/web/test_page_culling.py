"""The page's culling leaves out much, and nothing that shows."""
# ruff: noqa: F401, F811 - pytest finds the imported fixtures by name

from pathlib import Path

import numpy as np
import pytest
from kit import RELIEF, ROOT, enlarged, level_of, random_rows, random_stack, relief, themed
from page_kit import TIMEOUT, browser, wait_for
from posing import posing_page, random_poses

import dungeon3d

LEVELS = {
    "flat, two chunks": lambda: level_of(random_rows(44, 14, "#######.........DSL$")),
    "heights, curves and sky": lambda: relief(
        random_rows(16, 16, "####....GGGTT^V=DL$"), 'sky = "dusk"\nwalls = "organic"'
    ),
    "fine cells": lambda: level_of(
        enlarged(random_rows(12, 12, "#######.........DSL$"), 3), "square_cells = 3"
    ),
    "castle": lambda: dungeon3d.load(ROOT / "examples/keep/keep.png", theme="castle"),
    "garden": lambda: themed(random_rows(14, 14, "#####GGGG....DW$"), "garden"),
    "inn": lambda: dungeon3d.load(ROOT / "examples/inn/inn.png"),
    "storeys": lambda: random_stack(1, "DL$"),
    "storeys under a sky": lambda: random_stack(2, "DL$", 'sky = "dusk"\nwalls = "smooth"'),
}


@pytest.mark.parametrize("name", LEVELS)
def test_culling_leaves_the_picture_as_it_is(browser, name):
    (exported,) = dungeon3d.export(level := LEVELS[name](), "a.html")
    with browser.new_page(viewport={"width": 240, "height": 135}) as page:
        page.set_default_timeout(TIMEOUT)
        page.goto(posing_page(exported, Path("b.html")).resolve().as_uri())
        wait_for(page, "window.compare !== undefined")
        for seed, fractions in enumerate([[0], [1, 0, 0.3, 0.7]]):
            page.evaluate("openGates", fractions)
            poses = random_poses(level, 20, most_pitch=80 if seed else 30, seed=seed)
            changed, culled, unculled = np.array([page.evaluate("compare", p) for p in poses]).T
            assert not changed.any(), poses[changed.argmax()]
            assert 0 < culled.sum() < 0.8 * unculled.sum()
