"""The lightmap, with no OpenGL."""

import numpy as np
import pytest
from hypothesis import given
from kit import joined, level_of, random_rows, room, rows_of
from scipy import ndimage

from dungeon3d.grid import Box
from dungeon3d.light.interface import initial_inputs, lamp_reach
from dungeon3d.light.planar.lightmap import FLOOR_LAYER, light_layers
from dungeon3d.light.shading import SAMPLES


def on_the_floor(level, openness=None):
    changes = None
    if openness is not None:
        openness = np.pad(np.array(openness, np.uint8), lamp_reach(level))
        painted = initial_inputs(level, level.box.grown(lamp_reach(level)))
        changes = painted._replace(openness=openness)
    return light_layers(level, level.box, changes)[FLOOR_LAYER, 1:-1, 1:-1].astype(int)


def by_cell(samples):
    return samples[..., 0].reshape(len(samples) // SAMPLES, SAMPLES, -1, SAMPLES).max(axis=(1, 3))


@given(rows_of("###SDLL."))
def test_no_light_reaches_a_cell_that_no_lamp_is_connected_to(rows):
    cells = np.array([list(row) for row in rows.split()])
    regions, _ = ndimage.label(np.isin(cells, list(".L")))
    light = by_cell(on_the_floor(level_of(rows, seal=True)))
    assert not light[(regions > 0) & ~np.isin(regions, regions[cells == "L"])].any()
    assert light[cells == "L"].all()


def test_light_is_warm_and_fades_to_nothing_at_its_radius():
    samples = on_the_floor(level_of("L........"))
    along = by_cell(samples)[0]
    assert (np.diff(along[:7]) < 0).all() and not along[7:].any()
    assert samples[2, 2, 0] > samples[2, 2, 1] > samples[2, 2, 2]


def test_a_tile_sets_colour_and_radius():
    level = level_of("L....", '[tiles.lamp]\nlight = { color = "blue", radius = 2 }')
    samples = on_the_floor(level)
    assert not samples[..., :2].any() and samples[2, 6, 2] and not samples[:, 10:, 2].any()


def test_a_pillar_throws_a_soft_shadow():
    rows = "...... ...... L.#... ...... ......"
    shaded, open_ = (on_the_floor(level_of(r))[:, 17, 0] for r in (rows, rows.replace("#", ".")))
    fractions = (shaded / open_)[:10]
    assert (
        fractions[0] == 1
        and fractions[-1] == 0
        and ((fractions > 0.1) & (fractions < 0.95)).sum() >= 2
    )


@pytest.mark.parametrize("gate", "DS")
def test_light_comes_through_as_a_gate_opens(gate):
    level = level_of(f"#### L{gate}.. ####")
    behind = [
        by_cell(on_the_floor(level, [[0] * 4, [0, amount, 0, 0], [0] * 4]))[1, 2]
        for amount in (0, 128, 255)
    ]
    assert 0 == behind[0] < behind[1] < behind[2]


def test_corners_are_darker():
    left = on_the_floor(level_of(joined(room(7, 7))))[..., 3]
    assert left[4, 4] < left[4, 14] < left[14, 14] == 255


def test_a_box_is_lit_as_it_is_in_the_whole():
    level = level_of(random_rows(40, 40, "###.......DL"))
    whole, part = light_layers(level, level.box), light_layers(level, Box(12, 9, 25, 30))
    same = whole[:, 9 * SAMPLES : 30 * SAMPLES + 2, 12 * SAMPLES : 25 * SAMPLES + 2]
    assert np.abs(same.astype(int) - part).max() <= 1
