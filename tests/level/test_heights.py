"""Ledges, pits, stairs, halls and open sky: their mesh, their rules and their files."""

import json
import math
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
import trimesh
from geometry import area, cast, loose_sides, normals, point, span, triangles
from hypothesis import given, settings
from hypothesis import strategies as st
from kit import joined, random_rows, relief, rows_of, triangle_set, walk
from PIL import Image

from dungeon3d import DungeonError, build_mesh, export, load, play
from dungeon3d.author.check import check_level
from dungeon3d.grid import Box
from dungeon3d.level.gates import find_gates
from dungeon3d.level.navigation.reachability import region_graph
from dungeon3d.level.sector_map import build_sector_map
from dungeon3d.mesh.layout import lay_out
from dungeon3d.mesh.surface import MODES, measure_mesh, mesh_layout

ROOFED, OPEN = "##B^KVHW===LD", "#P^KVHWGGT===LDS"
levels = rows_of(ROOFED, 7) | rows_of(OPEN, 7)


def inside(level, sides):
    """Return the triangle sides that do not lie on the level's outline."""
    sides = sides.reshape(-1, 2, 3)
    return sides[~(np.abs(sides[..., ::2]) == (level.width, level.height)).all(axis=1).any(axis=1)]


@pytest.mark.parametrize(
    ("tile", "floor", "ceiling"),
    [(".", 0, 2), ("^", 1.5, 3.5), ("V", -2, 2), ("H", 0, 5), ("W", 0.25, 1.25), ("G", 0, np.inf)],
)
def test_each_tile_has_its_floor_and_ceiling(tile, floor, ceiling):
    assert span(relief(f".{tile}^"), 2.4, 1.3, floor + 0.5) == (floor, ceiling)


@given(levels, st.sampled_from(["merged", "culled"]))
def test_the_surface_is_closed_with_no_t_junction(rows, mode):
    level = relief(rows)
    corners = triangles(level, mode)
    assert not len(inside(level, loose_sides(corners)))
    assert area(corners) == pytest.approx(area(triangles(level, "culled")))


@given(levels, st.sampled_from(MODES))
def test_normals_textures_and_counts(rows, mode):
    level = relief(rows)
    mesh = build_mesh(level, mode)
    corners, uvs = mesh.positions[mesh.indices].astype(float), mesh.uvs[mesh.indices]
    facing = normals(corners)
    assert np.allclose(
        facing / np.linalg.norm(facing, axis=1)[:, None],
        mesh.normals[mesh.indices[:, 0]],
        atol=0.01,
    )
    lengths = (
        np.linalg.norm(each - np.roll(each, 1, axis=1), axis=2) for each in (corners / 2, uvs)
    )
    assert np.allclose(*lengths, atol=1e-3), "a texture is stretched"
    assert measure_mesh(level, mode).size == (mesh.vertex_count, mesh.triangle_count)


@settings(max_examples=25)
@given(levels, st.integers(2, 4))
def test_chunks_fit_without_cracks(rows, side):
    level = relief(rows)
    chunks = [mesh_layout(lay_out(level, "merged", box, side)) for box in level.box.split(side)]
    corners = np.concatenate([chunk.positions[chunk.indices] for chunk in chunks])
    assert not len(inside(level, loose_sides(corners)))
    assert area(corners) == pytest.approx(area(triangles(level)), rel=1e-5)


@settings(max_examples=25)
@given(rows_of(OPEN + "--", 6), st.booleans())
def test_no_back_of_a_face_shows(rows, seal):
    level = relief(rows, seal=seal)
    corners, sector_map = triangles(level), build_sector_map(level)
    for col, row in list(zip(*level.find(level.is_free), strict=True))[::3]:
        floor, _ = sector_map.footing(np.array([col + 0.43]), np.array([row + 0.58]))
        rays = np.random.default_rng(col).normal(size=(60, 3))
        distances, is_front = cast(
            corners, point(level, col + 0.43, row + 0.58, floor[0] + 0.6), rays
        )
        assert is_front[np.isfinite(distances)].all()


def test_no_sky_shows_between_a_low_roof_and_a_high_one():
    level = relief("H..HH#G HH=^H#G")
    rays = np.random.default_rng(0).normal(size=(500, 3))
    assert np.isfinite(cast(triangles(level), point(level, 1.4, 1.5, 4), rays)[0]).all()


def test_a_wall_has_its_height_but_is_never_lower_than_a_roof_beside_it():
    level = relief("GPGGPH")
    assert [span(level, col, 1.5, 9)[0] for col in (2.5, 5.5)] == [1, 5.25]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("#^# ^L. #^#", (1.5, 3.5)),
        ("#^# VL# ###", (-2, 2)),
        ("#H# .LH ###", (0, 5)),
        ("#G# #LG ###", (0, np.inf)),
        ("#$^ $L$ ^$^", (1.5, 3.5)),
        ("##^ #L# ###", (0, 2)),
    ],
)
def test_a_thing_inherits_the_floor_round_it(rows, expected):
    assert span(relief(rows), 2.4, 2.3, expected[0] + 0.5) == expected


def test_a_door_keeps_its_shape_under_a_lintel_and_a_secret_fills_its_wall():
    level = relief("HHHH #D#S HHHH")
    gates = find_gates(build_sector_map(level))
    assert gates.top.tolist() == [2, 5] and span(level, 2.5, 2.4, 1) == (0, 2)
    tall = relief("GGG #D# GGG", "tiles.door.headroom = 3")
    assert span(tall, 2.5, 2.4, 1) == (0, 3) and find_gates(build_sector_map(tall)).top == 3


STAIRS = {
    "one cell": (".=^", [(1, 1), (3, 1)]),
    "long": (".=====^", [(1, 1), (7, 1)]),
    "in the open": (".....^ ..===^ .....^", [(2, 2), (6, 2)]),
    "in a cutting": (".^^^^ .===^ .^^^^", [(1, 2), (5, 2)]),
    "wide": ("^^^^^ ===== .....", [(1, 3), (1, 1)]),
    "a bend": (".== ##= ##^", [(1, 1), (3, 1), (3, 3)]),
    "a spiral": (".=== ###= ^===", [(1, 1), (4, 1), (4, 3), (1, 3)]),
    "a wide bend": (".==== .==== ###== ###^^", [(1, 1), (5, 1), (5, 4)]),
}


@pytest.mark.parametrize("name", STAIRS)
def test_stairs_climb_evenly_in_low_treads(name):
    rows, way = STAIRS[name]
    level = relief(rows)
    corners, places = triangles(level), np.linspace(0, len(way) - 1, 200)
    cols, rows = (np.interp(places, range(len(way)), axis) + 0.47 for axis in np.transpose(way))
    ramp, ceilings = build_sector_map(level).footing(cols, rows)
    ys = [
        y + 0.5 - cast(corners, point(level, col, row, y + 0.5), (0, -1, 0))[0][0]
        for col, row, y in zip(cols, rows, ramp, strict=True)
    ]
    rises = np.diff(ys).round(3)
    assert (round(ys[0], 3), round(ys[-1], 3)) == (0, 1.5)
    assert 0 <= rises.min() < rises.max() <= 0.25
    assert np.allclose(ceilings - ramp, 2)
    assert not check_level(level, 9).findings


def test_stairs_are_walked_smoothly_up_and_down():
    game = play(relief("@==^^"), yaw=90)
    eye = np.concatenate([walk(game, 3), walk(game, 3, forward=-1)])[:, 2]
    assert (eye.max(), eye[-1]) == (3, 1.5) and np.abs(np.diff(eye)).max() < 0.04


def test_stairs_between_open_cells_are_open_and_those_in_a_hall_keep_its_ceiling():
    assert span(relief("G==T"), 2.6, 1.5, 2.9)[1] == np.inf
    assert span(relief("V==."), 2.6, 1.5, 0.5)[1] == 2


@pytest.mark.parametrize(("tile", "eye"), [("K", 2), ("V", -0.5), ("^", None), ("W", None)])
def test_what_can_be_entered(tile, eye):
    col, _, height = walk(play(relief(f"@.{tile * 2}"), yaw=90), 4)[-1]
    assert (col, height) == pytest.approx((4.75, eye) if eye else (2.75, 1.5))


def test_a_fall_speeds_up_and_no_pit_can_be_run_across():
    trail = walk(play(relief("@.V.."), yaw=90), 2, run=True)
    drops = -np.diff(trail[:, 2])
    assert trail[-1, 0] == pytest.approx(3.75) and (np.diff(drops[drops > 0][:-1]) > 0).all()


def test_the_eye_stoops_before_it_meets_a_low_ceiling():
    level = relief("@.QQ", 'tiles.crawl = { kind = "floor", symbol = "Q", headroom = 1.3 }')
    trail = walk(play(level, yaw=90), 2, run=True)
    assert trail[trail[:, 0] > 2.95, 2].max() < 1.3 and trail[-1, 2] == pytest.approx(1.17)


@settings(max_examples=20)
@given(rows_of("#P^^KVVHWT==", 6), st.integers(0, 99))
def test_a_random_walk_goes_only_where_check_says_and_never_through_a_face(rows, seed):
    level = relief(rows, ceiling=seed % 2 == 0)
    game, ways, sector_map = play(level, at=(1, 1)), region_graph(level), build_sector_map(level)
    inputs = np.random.default_rng(seed).uniform(-1, 1, (12, 2))
    trail = np.concatenate([walk(game, 0.5, right=a, turn=b, run=True) for a, b in inputs])
    floors, ceilings = sector_map.footing(trail[:, 0], trail[:, 1])
    assert ((trail[:, 2] > floors) & (trail[:, 2] < ceilings)).all()
    labels = ways.regions.label_at(*trail.T[:2].astype(int))
    assert labels.all() and ("=" in rows or ways.reached_from(labels[:1])[labels].all())


def test_a_door_far_above_is_out_of_reach():
    game = play(relief("#T# .DT", ceiling=False), at=(1, 2), yaw=90)
    walk(game, 2, use=True)
    assert game.is_solid(2, 2)


@pytest.mark.parametrize(
    ("rows", "codes"),
    [
        ("@.K^X", {"unreachable-exit", "unreachable-area"}),
        ("@.W.X", {"unreachable-exit", "unreachable-area"}),
        ("X.@.VV", {"trap"}),
        ("@.VV", {"trap"}),
        ("@.VX", set()),
        ("X.@.VV ###.#V ###==V", set()),
        ("@==X", {"flat-stairs"}),
    ],
)
def test_check_finds_unreachable_areas_traps_and_flat_stairs(rows, codes):
    assert {finding.code for finding in check_level(relief(rows), 9).findings} == codes


def test_a_slope_that_is_cut_off_is_one_finding():
    assert len(check_level(relief("@#TT^^..VV", ceiling=False), 9).findings) == 1


def test_a_heightmap_sets_the_floors(run):
    Image.fromarray(np.tile(np.uint8([0, 0, 15, 33, 255, 0]), (3, 1))).save("hill.png")
    level = relief("@...", 'heights = "hill.png"\nheight_range = [-1, 7]')
    floors = [span(level, col + 0.5, 1.5, y) for col, y in ((1, 0), (2, 0), (3, 1), (4, 8))]
    assert floors == [(-1, 1), (-0.5, 1.5), (0, 2), (7, 9)]
    assert Path("hill.png") in level.inputs
    assert json.loads(run("info", "relief.txt", "--json").out)["heights"] == [-1, 7]
    assert "from 0 to 4" in run("info", "relief.txt", "--height-range", "0,4").out


def test_heights_may_have_the_size_of_a_large_painting():
    Image.new("RGB", (16, 8), "#22B14C").save("a.png")
    Image.fromarray(np.uint8([[0, 64]])).resize((16, 8), Image.NEAREST).save("hill.png")
    assert span(load("a.png", cell=8, heights="hill.png"), 1.5, 0.4, 3) == (2, 4)


@pytest.mark.parametrize(
    ("picture", "cause"), [(("L", (5, 4)), "5×4.*4×3"), (("RGB", (4, 3), "red"), "greys")]
)
def test_a_wrong_heightmap_is_named(picture, cause):
    Image.new(*picture).save("hill.png")
    with pytest.raises(DungeonError, match=f"hill.png: .*{cause}"):
        relief("@.", heights="hill.png")


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ('sky = "nigth"', "did you mean 'night'"),
        ('sky = "none.png"', "none.png: no such file"),
        ("height_range = 8", "such as .0, 8."),
        ("tiles.wall.ceiling = false", "move it above"),
        ("tiles.lamp.floor_height = 1", "it is for floor"),
        ("tiles.floor.headroom = 0", "from 0.01 to 100"),
    ],
)
def test_wrong_settings(toml, cause):
    with pytest.raises(DungeonError, match=cause):
        relief("@.", toml)


def test_a_lamp_made_into_a_wall_does_not_keep_its_height():
    assert relief("@L", 'tiles.lamp.kind = "wall"').is_flat


@pytest.mark.parametrize("name", ["a.obj", "a.glb"])
def test_exports_hold_the_same_triangles(name):
    level = relief("..==^ VVK=G .WH=G")
    scene = trimesh.load_scene(export(level, name)[0], process=False)
    assert triangle_set(scene.triangles) == triangle_set(triangles(level))


def test_sprites_and_the_camera_stand_on_their_floors_in_a_glb():
    export(relief("^L^@^#VDV"), "a.glb")
    graph = trimesh.load_scene("a.glb").graph
    ys = [graph[name][0][1, 3] for name in ("lamp_2_1", "door_8_1")]
    assert ys == [1.5, -2] and b'"translation":[-2.0,3.0,0.0]' in Path("a.glb").read_bytes()


def test_in_a_tabletop_file_a_ledge_does_not_block_sight():
    ledges, plain = (
        json.loads(export(relief(rows), "a.dd2vtt")[0].read_text())
        for rows in (".=^V G#^V", ".... .#..")
    )
    lengths = [
        sum(
            math.dist(a.values(), b.values())
            for line in each["line_of_sight"]
            for a, b in pairwise(line)
        )
        for each in (ledges, plain)
    ]
    assert lengths[0] == lengths[1] and ledges["image"] != plain["image"]


def test_stairs_and_ponds_of_a_large_level_are_the_same_near_by_as_in_the_whole():
    cells = np.array([list(row) for row in random_rows(300, 260, "...GGG~~==^#L").split()])
    cells[100, 60:200], cells[140:143, 5:295] = "=", "~"  # longer than the margins
    level = relief(joined(cells), 'tiles.water.ceiling = "around"')
    whole = build_sector_map(level)
    for box in Box(100, 90, 140, 150), Box(250, 200, 302, 262), Box(0, 0, 40, 40):
        part = build_sector_map(level, box)
        own, expected = part.sectors.take(part.cells), whole.sectors.take(whole.cells[box.slices])
        assert all(map(np.array_equal, own, expected))
