"""Light in three dimensions, and the sky."""

import numpy as np
import pytest
from geometry import point, span
from hypothesis import given, settings
from kit import changed, relief, rows_of, shot
from PIL import Image
from scipy import ndimage

from dungeon3d import load
from dungeon3d.grid import Box
from dungeon3d.grid.jobs import run_to_end
from dungeon3d.level.gates import OPEN
from dungeon3d.light.interface import initial_inputs
from dungeon3d.light.sky import sky_of
from dungeon3d.light.traced.tracer import LightTracer, traced_reach
from dungeon3d.scene.geometry import build_geometry
from dungeon3d.scene.lighting import ChunkLighting
from dungeon3d.world.state import State

UP, WEST, EAST = (0, 1, 0), (-1, 0, 0), (1, 0, 0)


def light(level, places, normal=UP, openness=None):
    """The brightest channel at each column, row and y."""
    points = np.float32([point(level, *place) for place in places])
    changes = None
    if openness is not None:
        grid = np.pad(np.uint8(openness) * level.is_gate[level.grid], traced_reach(level))
        changes = initial_inputs(level, level.box.grown(traced_reach(level)))._replace(
            openness=grid
        )
        changes = {0: changes}
    normals = np.tile(np.float32(normal), (len(points), 1))
    texels = run_to_end(LightTracer(level, level.box, changes).at(points, points, normals))
    return texels[:, :3].max(axis=1).astype(int)


@settings(max_examples=25)
@given(rows_of("###SLLH", 8))
def test_no_light_reaches_a_cell_that_no_lamp_is_connected_to(rows):
    level, cells = relief(rows), np.array([list(row) for row in rows.split()])
    regions, _ = ndimage.label(np.isin(cells, list(".LH")))
    is_dark = (regions > 0) & ~np.isin(regions, regions[cells == "L"])
    for mask, is_lit in (is_dark, False), (cells == "L", True):
        within = (1.1, 1.1), (1.9, 1.1), (1.1, 1.9), (1.9, 1.9)
        places = [(col + x, row + y, 0) for row, col in np.argwhere(mask) for x, y in within]
        assert not places or light(level, places).any() == is_lit


def test_a_lamp_in_a_pit_lights_the_pit_and_the_ceiling_but_not_the_floor_above():
    level = relief("VLVV....")
    assert light(level, [(4.5, 1.5, -2)]) > 70 and light(level, [(5.5, 1.5, 2)], (0, -1, 0)) > 40
    assert not light(level, [(5.5, 1.5, 0), (7.5, 1.5, 0)]).any()


def test_a_ledge_casts_a_shadow():
    behind = [light(relief(f"HLH{tile}HH"), [(5.5, 1.5, 0)]) for tile in "^H"]
    assert behind[0] == 0 < behind[1]


def test_a_tall_wall_fades_towards_its_top():
    up = light(
        relief("HLH", "tiles.floor.headroom = 5"), [(4, 1.5, y) for y in (1.5, 3, 4.5)], WEST
    )
    assert up[0] > up[1] > up[2] > 0


def test_light_comes_through_as_a_door_opens():
    behind = [light(relief("HLDHH"), [(4.9, 1.5, 0)], openness=amount)[0] for amount in (0, 255)]
    assert behind[0] == 0 < behind[1]


def test_daylight_spills_in_and_a_shut_door_stops_it():
    inside = [(col, 1.5, 0) for col in (3.5, 4.5, 5.5, 11.5)]
    spilt = light(relief("GG.........", sky="day"), inside)
    assert (np.diff(spilt) < 0).all() and spilt[-1] == 0
    assert not light(relief("GGD........", sky="day"), inside[1:]).any()


def test_a_roof_is_in_daylight_however_far_from_open_ground():
    level = relief(" ".join(["G" + "." * 30] * 31), sky="day")
    roof, up = np.float32([point(level, 16.5, 16.5, 3)]), np.float32([UP])
    boxes = level.box, Box(16, 16, 17, 17)
    whole, far = (run_to_end(LightTracer(level, box).at(roof, roof, up))[0, :3] for box in boxes)
    assert whole.all() and np.array_equal(whole, far)


@pytest.mark.parametrize("theme", ["none", "castle", "cave"])
def test_relighting_round_a_door_gives_what_lighting_the_whole_chunk_does(run, theme):
    run("new", "a.png", "--size=96x96", "--seed=1", f"--theme={theme}")
    level = load("a.png")
    box = level.box.split(32)[3]
    lighting = run_to_end(build_geometry(level, box)).lighting
    painted = run_to_end(lighting.update(State(level))).copy()
    cols, rows = level.find(level.is_gate, box.grown(lighting.model.reach))
    assert len(cols)
    states = [State(level) for _ in cols]
    for state, col, row in zip(states, cols, rows, strict=True):
        state.doors.openness[row, col] = OPEN
    first, *variants = lighting.variants(State(level), states)
    assert np.array_equal(first, painted) and np.not_equal(variants, painted).any()
    for state, variant in zip(states[:4], variants, strict=False):
        whole = run_to_end(
            ChunkLighting(lighting.model, box, lighting.lightmap).update(state)
        ).astype(int)
        assert np.abs(run_to_end(lighting.update(state)) - whole).max() <= 1
        assert np.abs(variant - whole).max() <= 1
    assert np.array_equal(run_to_end(lighting.update(State(level))), painted)


def test_the_brightest_spot_of_a_panorama_casts_the_shadows():
    pixels = np.full((64, 128, 3), 120, np.uint8)
    pixels[15:17, 95:97] = 255  # in the east, half-way up
    Image.fromarray(pixels).save("sky.png")
    level = relief(" ".join(["GGGGG#GGGGG"] * 3), 'sky = "sky.png"')
    assert np.allclose(sky_of(level).sun_direction, (0.7, 0.7, 0), atol=0.04)
    far, shaded, sunny = light(level, [(col, 2.5, 0) for col in (3.5, 5.6, 7.6)])
    assert shaded < 0.7 * far and far == sunny


def test_the_built_in_skies_grow_darker():
    day, dusk, night = (
        light(relief("GGG", sky=sky), [(2.5, 1.5, 9)]) for sky in ("day", "dusk", "night")
    )
    assert day > dusk > night > 20


@pytest.mark.parametrize("shading", ["lit", "unlit"])
def test_the_sky_shows_only_where_it_is_open(opengl, shading):
    def above(sky, col):
        return shot(relief("GG#..", sky=sky), at=(col, 1), pitch=89, shading=shading)

    assert above("day", 1).mean() > 2 * above("night", 1).mean()
    assert not changed(above("day", 4), above("night", 4), by=1).any()


@pytest.mark.parametrize("shading", ["lit", "unlit", "flat"])
def test_from_the_top_a_pit_is_darker_than_a_ledge(opengl, shading):
    def brightness(y):
        tile = f'tiles.it = {{ kind = "floor", symbol = "Q", floor_height = {y} }}'
        return shot(relief("...Q...", tile), camera="top", shading=shading)[90, 160].sum()

    assert brightness(-2) < 0.85 * brightness(1)


def test_each_tread_darkens_towards_the_next():
    level = relief(".==^", "tiles.floor.headroom = 4")
    cols = np.arange(2.02, 4, 0.04)
    ys = [span(level, col, 1.5, 1.9)[0] for col in cols]
    points = np.float32([point(level, col, 1.5, y) for col, y in zip(cols, ys, strict=True)])
    solid = LightTracer(level, level.box)
    shades = run_to_end(solid.at(points, points, 0 * points + np.float32(UP)))[:, 3]
    risers = np.flatnonzero(np.diff(ys) > 0)
    assert len(risers) > 3 and (shades[risers] < shades[risers + 1] / 2).all()


SKIRTING = 'decor.foot = { kind = "skirting", texture = "a.png" }\n'


def test_with_decor_a_face_that_turns_from_a_lamp_is_not_black():
    Image.new("RGB", (8, 8)).save("a.png")
    plain, trimmed = (relief("HLHH", toml) for toml in ("", SKIRTING))
    towards, away = (light(trimmed, [(3.5, 1.5, 1)], normal) for normal in (WEST, EAST))
    assert light(plain, [(3.5, 1.5, 1)], EAST) == 0 and towards / 2 < away < towards


@pytest.mark.parametrize("barrier", "#DS")
@pytest.mark.parametrize("cells", [1, 2, 4, 8])
def test_light_that_wraps_round_comes_through_no_wall_or_gate(barrier, cells):
    Image.new("RGB", (8, 8)).save("a.png")
    room = "H" * 2 * cells
    rows = [f"{room}H{barrier}{room}"] * 2 * cells
    rows[cells] = f"{room}L{barrier}{room}"
    level = relief(" ".join(rows), f"square_cells = {cells}\n{SKIRTING}")
    near_side, far_side = 2 * cells + 2, 2 * cells + 3 - 0.4 * (barrier == "D")
    assert light(level, [(near_side, cells + 1.5, 1)], WEST) > 100
    places = [(far_side, row, y) for row in np.arange(1.5, 2 * cells + 1) for y in (0.2, 1, 1.8)]
    assert not light(level, places, EAST).any()
