"""GLB, judged by the Khronos validator and read back by trimesh."""

import json
import struct
import subprocess
from itertools import product
from pathlib import Path

import numpy as np
import pytest
import trimesh
from kit import (
    EVERY_TILE,
    EXAMPLES,
    ROOT,
    joined,
    level_of,
    paint,
    random_rows,
    room,
    shot,
    themed,
    triangle_set,
)

from dungeon3d import build_mesh, export, load
from dungeon3d.level.body import FIELD_OF_VIEW
from dungeon3d.light.shading import falloff
from dungeon3d.options import THEME_NAMES

OPTIONS = [
    *(f"--lights {a} {b}" for a, b in product(("point", "baked", "none"), ("", "--engine godot"))),
    "--mesh cubes --lights baked",
    "--mesh culled --engine godot",
    "--no-ceiling --seal",
    "--walls organic --lights baked --engine godot",
    "--scale 0.013 --wall-height 3.3",
]


def document(level, **options):
    """Export the level as a.glb, and return the file's parsed JSON."""
    export(level, "a.glb", **options)
    data = Path("a.glb").read_bytes()
    return json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])


def nodes(gltf):
    return {node["name"]: node for node in gltf["nodes"]}


@pytest.fixture
def complaints(need):
    """A function that lists the validator's errors and warnings for every GLB in the folder."""
    need("node")
    installed = (ROOT / ".ci" / "node_modules" / "gltf-validator").exists()
    need(lacking="the validator: npm install --prefix .ci" * (not installed))
    script = Path(__file__).with_name("validate_glb.cjs")
    return lambda: json.loads(subprocess.check_output(["node", script, *Path().glob("*.glb")]))


@pytest.mark.parametrize("theme", THEME_NAMES)
def test_the_validator_passes_every_theme(complaints, theme):
    level = themed(random_rows(12, 9, "....##BDSW~G^V=L+$KM"), theme)
    export(level, "a.glb")
    export(level, "b.glb", lights="baked", engine="godot")
    assert complaints() == []


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_the_validator_passes_every_example_and_option(run, complaints, example):
    """The examples take turns, so that each option meets two of them."""
    for number, options in enumerate(OPTIONS[EXAMPLES.index(example) % 3 :: 3]):
        run("export", example, "-o", f"{number}.glb", *options.split())
    assert complaints() == []


def test_the_validator_passes_odd_levels(run, complaints):
    for number, rows in enumerate(["#", ".", "D", "S", "L", "X-", random_rows(20, 20, "#.DSL$X-")]):
        for flags in OPTIONS[:4]:
            run("export", paint(rows), "-o", f"{number}{flags}.glb", *flags.split())
    run("export", paint(random_rows(200, 200, "#.")), "-o", "large.glb", "--mesh", "cubes")
    assert complaints() == []


def test_the_validator_does_complain(complaints):
    export(level_of("#."), "a.glb")
    Path("a.glb").write_bytes(Path("a.glb").read_bytes().replace(b'"mesh":0', b'"mesh":9'))
    assert complaints()


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_trimesh_reads_the_same_triangles_as_in_the_obj(example):
    for name in "a.glb", "a.obj":
        export(example, name, scale=0.5)
    glb, obj = (trimesh.load_scene(name, process=False) for name in ("a.glb", "a.obj"))
    assert triangle_set(glb.triangles) == triangle_set(obj.triangles)


@pytest.mark.parametrize("engine", [None, "godot"])
def test_past_65535_vertices(engine):
    level = level_of(random_rows(120, 120, "#."))
    export(level, "a.glb", mesh="cubes", engine=engine)
    mesh, back = build_mesh(level, "cubes"), trimesh.load_scene("a.glb", process=False)
    assert triangle_set(back.triangles) == triangle_set(mesh.positions[mesh.indices])


def test_materials_are_one_for_each_tile_crisp_and_not_metallic():
    gltf = document(level_of(EVERY_TILE))
    names = "brick ceiling door exit floor lamp treasure wall water"
    assert sorted(material["name"] for material in gltf["materials"]) == names.split()
    assert {each["pbrMetallicRoughness"]["metallicFactor"] for each in gltf["materials"]} == {0}
    assert {(each["magFilter"], each["minFilter"]) for each in gltf["samplers"]} == {(9728, 9984)}
    assert all("uri" not in each for each in gltf["images"] + gltf["buffers"])


def test_textures_are_upright():
    export(level_of("#"), "a.glb")
    (walls,) = trimesh.load_scene("a.glb", process=False).geometry.values()
    assert np.allclose(walls.visual.uv[:, 1], walls.vertices[:, 1] / 2)  # trimesh turns V upwards


def test_nodes():
    gltf = document(level_of("##### #@.L# ##D## #L.X# #####"), scale=2)
    named = nodes(gltf)
    assert named.keys() >= {"walls", "floors", "ceilings", "exit_3_3"}
    assert not any(name.endswith("col") for name in named)
    assert named["lamp_3_1"]["translation"] == [4, 0, -4]
    assert named["lamp_3_1"]["extras"] == {"tile": "lamp", "col": 3, "row": 1}
    assert named["lamp_3_1"]["mesh"] == named["lamp_1_3"]["mesh"]
    (animation,) = gltf["animations"]
    assert gltf["nodes"][animation["channels"][0]["target"]["node"]] == named["door_2_2"]
    x, y, z, w = named["start"]["rotation"]
    looks = trimesh.transformations.quaternion_matrix([w, x, y, z])[:3, :3] @ (0, 0, -1)
    assert np.allclose(looks, (1, 0, 0)) and named["start"]["translation"] == [-4, 3, -4]
    assert gltf["cameras"][named["start"]["camera"]]["type"] == "perspective"


def test_point_lights(run):
    gltf = document(level_of("L.L"))
    (light,) = gltf["extensions"]["KHR_lights_punctual"]["lights"]
    assert light["range"] == 12 and sum("extensions" in node for node in gltf["nodes"]) == 2
    assert "extensions" not in document(level_of("L.L"), lights="none")
    assert "--lights baked" in run("export", paint("L" * 40), "-o", "a.glb").err


def test_godot_gets_collision_and_at_most_eight_lights_on_a_chunk():
    level = load(ROOT / "examples" / "lamps.bmp")
    gltf = document(level, engine="godot")
    lights = np.array([node["translation"] for node in gltf["nodes"] if "extensions" in node])
    chunks = [node for node in gltf["nodes"] if "mesh" in node and "_piece_" in node["name"]]
    assert len(lights) == 12 and len(chunks) > 3
    for chunk in chunks:
        (primitive,) = gltf["meshes"][chunk["mesh"]]["primitives"]
        bounds = gltf["accessors"][primitive["attributes"]["POSITION"]]
        touching = (lights + 12 >= bounds["min"]) & (lights - 12 <= bounds["max"])
        assert chunk["name"].endswith("-col") and touching.all(axis=1).sum() <= 8


def test_baked_light_for_godot_comes_with_the_setting_that_shows_it(run):
    for flags in OPTIONS[:4]:
        err = run("export", paint("#.L"), "-o", "a.glb", *flags.split()).err
        assert ("Use as Albedo" in err) == (flags == "--lights baked --engine godot")


def test_baked_light_looks_as_it_does_in_the_viewer(opengl):
    """An unlit glTF viewer shows texture × vertex colour. Compare that on a plain far wall."""
    cells = room(13, 6)
    cells[1, 4], cells[4, 6] = "L", "@"
    level = level_of(
        joined(cells), '[tiles.wall]\ntexture = "grey.bmp"' * bool(paint("#", "grey.bmp"))
    )
    gltf = document(level, lights="baked")
    assert all("KHR_materials_unlit" in each["extensions"] for each in gltf["materials"])
    walls = trimesh.load_scene("a.glb", process=False).geometry["walls"]
    texel = walls.visual.material.baseColorTexture.getpixel((0, 0))
    colors = walls.visual.vertex_attributes["color"]
    picture, depth = shot(level, (640, 360), yaw=0), 7
    focal = 180 / np.tan(np.radians(FIELD_OF_VIEW / 2))
    for x in -6, -2.5, 0, 3, 6:
        (vertex, *_) = np.flatnonzero((walls.vertices == (x, 1, -4)).all(axis=1))
        ours = picture[round(180 + 0.5 * focal / depth), round(320 + x * focal / depth)]
        assert np.allclose(texel * colors[vertex] ** (1 / 2.2), ours, atol=10), x


@pytest.mark.parametrize(
    ("name", "node", "mesh", "material"),
    [
        ("wagon_wheel", "wagon_wheel_tile", "wagon_wheel_tile", "wagon_wheel_tile"),
        ("Big-NoImp_2", "Big-NoImp_2_tile", "Big-NoImp_2_tile", "Big-NoImp_2_tile"),
        ("col", "col", "col_tile", "col"),
        ("cartwheel", "cartwheel", "cartwheel", "cartwheel"),
    ],
)
def test_a_tile_name_is_no_hint_to_godot(name, node, mesh, material):
    level = level_of("T", f'tiles.{name} = {{ kind = "sprite", colors = "#FFAEC9" }}')
    assert f"{name}_0_0" in nodes(document(level))
    gltf = document(level, engine="godot")
    thing = nodes(gltf)[f"{node}_0_0"]
    assert thing["extras"]["tile"] == name and gltf["meshes"][thing["mesh"]]["name"] == mesh
    assert material in [each["name"] for each in gltf["materials"]]


@pytest.mark.parametrize(("radius", "scale"), [(6, 1), (3, 1), (6, 0.5)])
def test_lamps_are_as_bright_by_godots_formula_as_by_ours(radius, scale):
    level = level_of("L", f"tiles.lamp.light.radius = {radius}")
    gltf = document(level, engine="godot", scale=scale)
    (light,) = gltf["extensions"]["KHR_lights_punctual"]["lights"]
    fractions = np.linspace(1 / 6, 2 / 3, 7)
    theirs = light["intensity"] * (1 - fractions**4) ** 2 / (fractions * light["range"]) ** 2
    assert np.allclose(theirs, falloff(fractions, fractions, 1), rtol=0.25)
