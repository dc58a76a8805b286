"""Reading storeys from each kind of file, and writing them out again."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import trimesh
from geometry import area, triangles
from kit import picture, stack

import dungeon3d
from dungeon3d import load

EXAMPLES = Path(__file__).parents[2] / "examples"
GROUND, UPPER = "##### #@..# #...# #####", "##### #.-L# #.$.# #####"


def painted(name, rows, zoom=1, black=()):
    image = picture(rows, zoom).convert("RGB")
    for col, row in black:
        image.paste("black", (col * zoom, row * zoom, (col + 1) * zoom, (row + 1) * zoom))
    image.save(name)
    return name


@pytest.mark.parametrize(
    ("zoom", "options"), [(1, {}), (8, {"cell": 8}), (8, {"cell": "auto"}), (8, {"auto": True})]
)
def test_black_is_a_hole_in_an_upper_picture(zoom, options):
    upper = painted("b.png", UPPER, zoom, [(2, 1)])
    level = load(painted("a.png", GROUND, zoom), storeys=[upper], **options)
    assert level.above.tile_at(2, 1).kind == "hole" and level.tile_counts["wall"] == 28
    assert {Path("a.png"), Path("b.png")} <= set(level.above.inputs)


def test_a_users_black_and_the_grounds_black_are_no_holes():
    ground, upper = painted("a.png", GROUND, 1, [(2, 2)]), painted("b.png", UPPER, 1, [(2, 1)])
    assert load(ground, storeys=[upper]).tile_at(2, 2).kind == "nothing"
    level = load(ground, storeys=[upper], colors={"brick": "black", "hole": "#FFF200"})
    assert [level.above.tile_at(col, 1).name for col in (2, 3)] == ["brick", "hole"]
    assert "hole" not in load(ground, storeys=[upper], colors={"nothing": "black"}).tile_counts


def test_a_black_background_is_nothing():
    rim = [(col, row) for col in range(5) for row in range(4) if col < 2 or row in (0, 3)]
    level = load(painted("a.png", GROUND), storeys=[painted("b.png", UPPER, 1, rim)])
    assert "hole" not in level.tile_counts and "black round its rim" in level.notes[0]


def test_an_inked_map_is_read_alike_in_every_storey():
    level = load(EXAMPLES / "barrow.png", auto=True, storeys=[EXAMPLES / "barrow.png"])
    assert np.array_equal(level.grid, level.above.grid)


def test_flags_and_info(run):
    ground, upper = painted("a.png", GROUND.replace("@", ".")), painted("b.png", GROUND)
    told = json.loads(run("info", ground, "--storey", upper, "--storey-height", "4", "--json").out)
    assert (told["storeys"], told["start"]["storey"], told["heights"]) == (2, 1, [0, 4])
    assert told["tiles"] == {"wall": 28, "floor": 11, "start": 1}


def test_battlemaps_stack_with_their_own_pictures_and_lights():
    document = json.loads((EXAMPLES / "inn.dd2vtt").read_text())
    for light in document["lights"]:
        light["color"] = "ff2040ff"
    Path("up.dd2vtt").write_text(json.dumps(document))
    shutil.copy(EXAMPLES / "inn.dd2vtt", "a.dd2vtt")
    alone, level = load("a.dd2vtt"), load("a.dd2vtt", storeys=["up.dd2vtt"])
    lamps = [
        {
            each.tiles[tile].light.color
            for tile in np.flatnonzero(each.is_light & (each.cell_counts > 0))
        }
        for each in (alone, *level.all_storeys)
    ]
    assert lamps[0] == lamps[1] and lamps[2] and not lamps[1] & lamps[2]
    assert level.tile_counts["start"] == 1 and level.above.tile_at(0, 0).kind == "nothing"
    assert level.above.floor_picture.path == Path("up.dd2vtt")
    pictures = {file.stem for file in dungeon3d.export(level, "a.obj")}
    assert {"floor_picture", "floor_picture_1"} <= pictures


HOUSE = "@====## .L.D...", "#====.$ .OLD.X."


def test_models_name_what_is_upstairs():
    level = stack(*HOUSE, theme="castle")
    text = dungeon3d.export(level, "a.obj")[0].read_text()
    assert "o door_4_2\n" in text and "o door_4_2_1\n" in text
    materials = [line for line in text.splitlines() if line.startswith("usemtl")]
    assert materials.count("usemtl lamp") == materials.count("usemtl door") == 1
    for options in {}, {"lights": "baked"}, {"engine": "godot"}:
        data = dungeon3d.export(level, "a.glb", **options)[0].read_bytes()
        nodes = json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")])["nodes"]
        named = {node["name"]: node for node in nodes}
        assert {"walls", "walls_1", "lamp_2_2", "door_4_2_1"} <= named.keys()
        assert named["lamp_3_2_1"]["extras"]["storey"] == 1
        assert named["lamp_3_2_1"]["translation"][1] == pytest.approx(3.8)
        assert ("light_3_2_1" in named) == ("lights" not in options)


@pytest.mark.parametrize("suffix", ["txt", "png"])
def test_paintings_open_as_the_same_place(suffix):
    level = stack(*HOUSE, square_cells=2, walls="square")
    files = dungeon3d.export(level, f"out.{suffix}")
    assert files[:2] == [Path(f"out-0.{suffix}"), Path(f"out-1.{suffix}")]
    again = load(files[0])
    assert again.tile_counts == level.tile_counts
    assert area(triangles(again)) == pytest.approx(area(triangles(level)))


def test_each_storey_prints_watertight_and_the_stairs_reach_the_next():
    low, high = map(trimesh.load_mesh, dungeon3d.export(stack(*HOUSE), "a.stl", square=20))
    assert low.is_watertight and high.is_watertight
    assert (low.bounds[1, 2], high.bounds[1, 2]) == pytest.approx((2 + 30, 2 + 22.5), abs=0.01)
