"""Light between storeys."""

import numpy as np
import pytest
from geometry import point
from hypothesis import given, settings
from hypothesis import strategies as st
from kit import random_rows, stack

from dungeon3d.grid.jobs import run_to_end
from dungeon3d.level.decor import scatter
from dungeon3d.light.bake import Baker
from dungeon3d.light.traced.tracer import LightTracer
from dungeon3d.scene.geometry import build_geometry
from dungeon3d.world.state import State

UP, DOWN, WEST = (0, 1, 0), (0, -1, 0), (-1, 0, 0)


def light(level, storey, places, normal=UP):
    """The brightest channel at each column, row and y on a face of a storey."""
    points = np.float32([point(level, *place) for place in places])
    normals = np.tile(np.float32(normal), (len(points), 1))
    tracer = LightTracer(level.all_storeys[storey], level.box)
    return run_to_end(tracer.at(points, points, normals))[:, :3].max(axis=1).astype(int)


def test_a_lamp_lights_the_floor_under_a_hole_as_far_as_it_sees_it():
    level = stack("......", "LOOO..")
    under_lamp, in_view, under_ledge = light(level, 0, [(x, 1.5, 0) for x in (1.5, 4.5, 6.8)])
    assert in_view > 40 and under_lamp == 0 < under_ledge < in_view
    assert not light(stack("......", "L....."), 0, [(x, 1.5, 0) for x in (1.5, 4.5)]).any()


def test_a_lamp_lights_the_ceiling_and_wall_of_the_gallery_above_it():
    level = stack("L...", "OOO.")
    assert light(level, 1, [(3.5, 1.5, 5)], DOWN) > 40
    assert light(level, 1, [(5, 1.5, 4.8)], WEST) > 30
    assert light(stack("L...", "O..."), 1, [(5, 1.5, 3.2)], WEST) == 0


def test_a_wall_is_lit_alike_just_below_and_above_where_its_storeys_meet():
    level = stack("L...", "OOOO")
    below, above = light(level, 0, [(5, 1.5, 2.7)], WEST), light(level, 1, [(5, 1.5, 2.8)], WEST)
    assert below > 40 and abs(above - below) <= 2


def test_light_passes_two_holes_only_if_they_line_up():
    places = [(2.5, 1.5, 0)]
    assert light(stack("....", "OO..", "LO.."), 0, [(2.9, 1.5, 0)]) == 0  # its own floor is between
    assert light(stack(".L..", ".O..", ".O.."), 2, [(2.5, 1.5, 8)], DOWN) > 10
    assert not light(stack(".L..", "...O", ".O.."), 2, [(2.5, 1.5, 8)], DOWN).any()
    assert light(stack(".L..", "...O", ".O.."), 0, places) > 100


@settings(max_examples=12)
@given(st.integers(0, 999), st.sampled_from(["L...##H", "L..#D"]))
def test_no_light_passes_a_solid_floor_beside_a_walled_shaft(seed, symbols):
    def with_shaft(rows, cell):
        return " ".join(f"{row}#{cell}" for row in rows.split())

    lit, dark = random_rows(5, 4, symbols, seed), " ".join(["....."] * 4)
    for storey, rows in (0, (dark, lit)), (1, (lit, dark)):
        level = stack(with_shaft(rows[0], "."), with_shaft(rows[1], "O"))
        spots = [(x, z) for x in np.arange(1.1, 6, 0.4) for z in np.arange(1.1, 5, 0.4)]
        for lift, normal in (0, UP), (2, DOWN):
            places = [(*spot, 3 * storey + lift) for spot in spots]
            assert not light(level, storey, places, normal).any()


def test_a_bridge_casts_a_shadow_and_the_sun_passes_under_it():
    yard, nothing = " ".join(["G" * 15] * 15), "-" * 15
    places = [(x, z, 0) for x in np.arange(5.1, 12, 0.25) for z in np.arange(3.1, 14, 0.25)]
    plain, bridged = (
        light(
            stack(yard, " ".join([nothing] * 7 + [row] + [nothing] * 7), walled=False, sky="day"),
            0,
            places,
        )
        for row in ("G" + nothing[1:], "G" * 15)
    )
    assert np.ptp(plain) <= 1
    shadowed = (bridged < 0.8 * plain).mean() * 11  # squares across
    assert 0.7 < shadowed < 1.8


def test_skylight_falls_through_an_open_hole():
    def below(middle):
        rows = "GGGGG", f"GG{middle}GG", "GGGGG"
        level = stack("..... ..G.. .....", " ".join(rows), sky="day")
        return light(level, 0, [(3.5, 2.5, 0), (5.5, 2.5, 0)])

    assert not below("G").any()
    under, aside = below("O")
    assert under > aside > 20


@pytest.mark.parametrize("storey", [0, 1])
def test_doors_and_lamps_of_one_storey_relight_the_other(storey):
    level = stack("LD...", "##OOO") if storey else stack("##...", "LDOOO")
    states = State(level).storey_states
    lighting = run_to_end(build_geometry(states[storey].level, level.box)).lighting
    own, other = states[storey], states[1 - storey]
    assert not run_to_end(lighting.update(own))[..., :3].any()
    other.doors.open(2, 1, at_once=True)
    assert not lighting.is_current(own) and run_to_end(lighting.update(own))[..., :3].max() > 30
    other.handles(level.settings.index("lamp"))[0].visible = False
    assert not run_to_end(lighting.update(own))[..., :3].any()


def test_the_decor_of_other_storeys_is_placed_one_block_to_a_slice(monkeypatch):
    level = stack(40 * ".", *2 * [10 * "..OO"], toml='theme = "castle"\n')
    lighting = run_to_end(build_geometry(level, level.box)).lighting
    slices = [[]]

    def furniture(storey, candidates):
        slices[-1].append(storey.storey)
        return ()

    monkeypatch.setattr(scatter, "furniture", furniture)
    for _ in lighting.update(State(level)):
        slices.append([])
    assert [each for each in slices if each] == [[1], [1], [2], [2]]  # two blocks wide


def test_baked_light_comes_through_a_hole_too():
    def baked(above):
        level = stack("....", above)
        spot = np.float32([point(level, 4.5, 1.5, 0)])
        return Baker(level).light_at(spot, spot, np.float32([UP])).sum()

    assert baked("LOOO") > 1.3 * baked(".OOO") and baked("L...") == baked("....")
