"""OBJ, read back by trimesh and line by line."""

import shutil
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st
from kit import EVERY_TILE, level_of, random_rows, rows_of, triangle_set
from PIL import Image

from dungeon3d import build_mesh, export
from dungeon3d.mesh.surface import MODES
from dungeon3d.write.columns import column, lines
from dungeon3d.write.files import write_files
from dungeon3d.write.obj import mesh_files


def entries(path, keyword):
    """Return the arguments of each line of an OBJ or MTL file that starts with `keyword`."""
    words = (line.split() for line in Path(path).read_text().splitlines())
    return [rest for first, *rest in filter(None, words) if first == keyword]


@settings(max_examples=20)
@given(rows_of("#B.~-"), st.sampled_from(MODES), st.sampled_from([1, 0.25]), st.booleans())
def test_trimesh_reads_the_same_triangles(rows, mode, scale, ceiling):
    level = level_of(rows, ceiling=ceiling, wall_height=2.5)
    export(level, "a.obj", mesh=mode, scale=scale)
    mesh, back = build_mesh(level, mode), trimesh.load_scene("a.obj", process=False)
    assert triangle_set(back.triangles) == triangle_set(mesh.positions[mesh.indices] * scale)


def test_each_corner_keeps_its_uv_and_normal_in_a_large_file():
    level = level_of(random_rows(200, 200, "#B.~"))
    export(level, "a.obj")
    mesh = build_mesh(level)
    corners = np.array(
        [corner.split("/") for face in entries("a.obj", "f") for corner in face], int
    )
    for keyword, numbers, expected in zip(
        ("v", "vt", "vn"), corners.T, (mesh.positions, mesh.uvs, mesh.normals), strict=True
    ):
        table = np.array(entries("a.obj", keyword), float)
        assert np.array_equal(table[numbers - 1], expected[mesh.indices.ravel()])
        assert len(np.unique(table, axis=0)) == len(table), "vertices are shared"


def test_it_writes_the_mesh_that_it_is_given():
    level = level_of("#.~")
    mesh = build_mesh(level)
    turn = np.float32([(0.6, 0, 0.8), (0, 1, 0), (-0.8, 0, 0.6)])
    mesh = replace(mesh, positions=mesh.positions @ turn + 0.5, normals=mesh.normals @ turn)
    write_files(mesh_files(level, mesh, Path("a.obj"), 1))
    back = trimesh.load_scene("a.obj", process=False)
    assert triangle_set(back.triangles) == triangle_set(mesh.positions[mesh.indices])
    assert ["0.6", "0.0", "0.8"] in entries("a.obj", "vn")


def test_things_are_objects_of_their_own():
    export(level_of(EVERY_TILE), "a.obj")
    names = "walls floors ceilings secret_7_3 door_3_3 lamp treasure exit"
    assert [name for (name,) in entries("a.obj", "o")] == names.split()
    used = Counter(name for (name,) in entries("a.obj", "usemtl"))
    assert used == Counter(name for (name,) in entries("a.mtl", "newmtl"))
    assert set(used.values()) == {1}
    lamp = trimesh.load_scene("a.obj").geometry["lamp"]
    assert len(lamp.faces) == 4 and np.allclose(lamp.bounds.mean(axis=0), (-2, 0.8, -3))


@pytest.mark.parametrize("stem", ["plain", "my level #2", "żółć", "迷宮", "a.b", "-s 1\nf 1 2 3"])
def test_any_name_works_and_the_folder_can_be_moved(stem):
    export(level_of("#L"), Path("here", f"{stem}.obj"))
    shutil.move("here", "there")
    ((library,),) = entries(f"there/{stem}.obj", "mtllib")
    maps = [*entries(f"there/{library}", "map_Kd"), *entries(f"there/{library}", "map_d")]
    assert len(maps) == 5 and all(Image.open(f"there/{file}").width > 1 for (file,) in maps)
    assert len(trimesh.load_scene(f"there/{stem}.obj").triangles) == 16


def test_a_tile_name_stays_a_name():
    toml = '[tiles."../my \\"odd\\" wall"]\nkind = "wall"\ncolors = ["#FFAEC9"]'
    files = export(level_of("T.", toml), "out/a.obj")
    assert {file.parent for file in files} == {Path("out"), Path("out/a_textures")}
    assert all(len(words) == 1 for words in entries("out/a.obj", "usemtl"))


@given(st.lists(st.integers(-5, 10**9) | st.integers(0, 20_000), min_size=1))
def test_numbers_are_written_as_python_writes_them(numbers):
    assert lines(column(np.array(numbers)), b" ").decode().split() == list(map(str, numbers))


@pytest.mark.parametrize("name", ["ceiling", "lamp_mask", "secret_wall", "Wall", "aux", "COM1"])
def test_no_tile_takes_the_name_or_texture_of_another(name):
    plain = export(level_of("#S.L"), "plain/a.obj")[2:]
    toml = f'tiles.{name} = {{ kind = "floor", colors = "#FFAEC9" }}'
    textures = export(level_of("#S.LT", toml), "a.obj")[2:]
    for file in plain:
        assert file.read_bytes() == Path("a_textures", file.name).read_bytes()
    assert len({file.stem.lower() for file in textures} - {"aux", "com1"}) == len(plain) + 1
    parts = trimesh.load_scene("a.obj").geometry.values()
    corners = [part.visual.material.image.getpixel((0, 0)) for part in parts]
    assert corners.count((0xFF, 0xAE, 0xC9)) == 1


def test_godot_finds_no_metal():
    """It takes its metalness from whichever of Ns and Ks comes last."""
    export(level_of("#"), "a.obj")
    keys = [line for line in Path("a.mtl").read_text().splitlines() if line[:2] in ("Ns", "Ks")]
    assert keys[-1] == "Ks 0 0 0"
