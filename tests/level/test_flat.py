"""The shortcuts for flat levels give what the general code gives."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from kit import RULES, level_of, rows_of, triangle_set

from dungeon3d import build_mesh, play
from dungeon3d.author.check import check_level
from dungeon3d.level.cache import cached_per_level
from dungeon3d.mesh.surface import MODES, measure_mesh

OPTIONS = st.fixed_dictionaries(
    {
        "seal": st.booleans(),
        "ceiling": st.booleans(),
        "wall_height": st.sampled_from([1, 2, 3.5]),
        "walls": st.sampled_from(["square", "square", "organic"]),
    }
)


def both_ways(rows, options):
    level = level_of(rows, RULES, **options)
    general = replace(level)
    vars(general)["is_flat"] = False
    assert level.is_flat
    return level, general


@settings(max_examples=25)
@given(rows_of("##B~LDS$X-"), OPTIONS, st.sampled_from(MODES))
def test_the_mesh(rows, options, mode):
    levels = both_ways(rows, options)
    flat, general = (build_mesh(level, mode) for level in levels)
    assert areas(flat) == pytest.approx(areas(general), abs=1e-3)
    if mode != "merged":  # the general code may merge fewer faces round a gate
        assert triangle_set(flat.positions[flat.indices]) == triangle_set(
            general.positions[general.indices]
        )
        assert measure_mesh(levels[0], mode).size == measure_mesh(levels[1], mode).size


def areas(mesh):
    """For each material: its area as seen along each axis, weighted by its position."""
    found = Counter()
    for part in mesh.parts:
        a, b, c = mesh.positions[mesh.indices[part.triangles].T].astype(float)
        weighted = np.abs(np.cross(b - a, c - a)).T @ (100 + (a + b + c) @ (1, 2, 3)) / 100
        found.update({(part.group, part.material, axis): weighted[axis] for axis in range(3)})
    return found


@settings(max_examples=20)
@given(rows_of("##~LDS$X-"), OPTIONS)
def test_a_walk_and_the_findings(rows, options):
    def trail(level):
        game = play(level)
        for step in range(150):
            game.step(forward=1, turn=np.sin(step / 20), use=step % 30 == 0, run=True)
            yield game.player.col, game.player.row, game.player.height, game.treasure

    flat, general = both_ways(rows, options)
    assert np.allclose(list(trail(flat)), list(trail(general)))
    assert check_level(flat, 9) == check_level(general, 9)


def test_cached_results_are_read_only_and_belong_to_their_own_function():
    def constant(value):
        return cached_per_level(lambda _level: np.array([value]))

    level, one, two = level_of("@."), constant(1), constant(2)
    assert (one(level), two(level)) == (1, 2) and one(level) is one(level.without_roofs())
    with pytest.raises(ValueError, match="read-only"):
        one(level)[0] = 3
