"""OBJ and GLB exports of levels with several cells to a square, and with a floor picture."""

import io
import re
from pathlib import Path

import numpy as np
import pytest
import trimesh
from geometry import loose_sides
from kit import EVERY_TILE, joined, level_of, random_rows, room, triangle_set
from PIL import Image, ImageDraw, PngImagePlugin
from test_gltf import complaints, document, nodes  # noqa: F401 - a fixture

from dungeon3d import DungeonError, export, load
from dungeon3d.light.bake import face_side, subdivide_surface
from dungeon3d.mesh.buffers import faces_of
from dungeon3d.mesh.surface import whole_mesh
from dungeon3d.write import decor
from dungeon3d.write.gltf import scene

WIDE_DOORS = "####### #@...L# ##DD#D# #..$..# D....X# D.....# #######"


def cells_of(rows, n):
    return np.array([list(row) for row in rows.split()]).repeat(n, axis=0).repeat(n, axis=1)


def enlarged(rows, n, **options):
    return level_of(joined(cells_of(rows, n)), square_cells=n, **options)


def slanted():
    """A round room at 4 cells to a square, cut by a thin slanting wall with a wide door."""
    rows, cols = np.indices((40, 40)) - 19.5
    across, along = 0.8 * cols + 0.6 * rows, 0.8 * rows - 0.6 * cols
    cells = np.where((np.hypot(rows, cols) < 18) & (abs(across) > 0.8), ".", "#")
    cells[(abs(across) <= 0.8) & (abs(along) < 5)] = "D"
    cells[20, 8], cells[12:14, 14:16], cells[25, 28] = "@", "L", "$"
    return joined(cells)


def view_bytes(gltf, view):
    data, view = Path("a.glb").read_bytes(), gltf["bufferViews"][view]
    first = 28 + int.from_bytes(data[12:16], "little") + view["byteOffset"]
    return data[first : first + view["byteLength"]]


def placed(gltf):
    """The tile and translation of each node that has one; a light's tile is "light"."""
    found = [node for node in gltf["nodes"] if "translation" in node]
    return sorted(
        (node.get("extras", {"tile": "light"})["tile"], *np.round(node["translation"], 4).tolist())
        for node in found
    )


def photograph(size=(900, 600)):
    noise = np.random.default_rng(0).integers(0, 256, (size[1] // 5, size[0] // 5, 3), "u1")
    return Image.fromarray(noise).resize(size, Image.BICUBIC)


def floor_image(gltf):
    (image,) = [each for each in gltf["images"] if "picture" in each["name"]]
    return view_bytes(gltf, image["bufferView"])


@pytest.mark.parametrize("n", [2, 3, 4])
def test_an_enlarged_level_has_the_same_nodes_lights_and_camera(n):
    small, large = (document(enlarged(EVERY_TILE, each), scale=0.5) for each in (1, n))
    assert placed(large) == placed(small) and len(placed(small)) == 7
    assert large["extensions"] == small["extensions"]
    lenses = [each["cameras"][0]["perspective"] for each in (small, large)]
    assert lenses[1] == pytest.approx(lenses[0])
    assert nodes(large)["start"]["rotation"] == nodes(small)["start"]["rotation"]


@pytest.mark.parametrize("engine", [None, "godot"])
def test_one_animation_parts_both_leaves_of_a_wide_door(engine):
    gltf = document(enlarged(WIDE_DOORS, 2), engine=engine)
    assert len(nodes(gltf)) == len(gltf["nodes"])
    moves = {}
    for animation in gltf["animations"]:
        for channel in animation["channels"]:
            node = gltf["nodes"][channel["target"]["node"]]
            track = gltf["accessors"][animation["samplers"][channel["sampler"]]["output"]]
            data = view_bytes(gltf, track["bufferView"])[track["byteOffset"] :]
            shut, opened = np.frombuffer(data, "f4", 6).reshape(2, 3)
            assert np.allclose(shut, node["translation"])
            moves[animation["name"], node["name"]] = [shut[0], shut[2], *(opened - shut)[::2]]
    assert len(gltf["animations"]) == 3
    expected = {
        ("open_6_5", "door_6_5_a"): [-2, -2, -1.88, 0],
        ("open_6_5", "door_6_5_b"): [0, -2, 1.88, 0],
        ("open_1_10", "door_1_10_a"): [-6, 2, 0, -1.88],
        ("open_1_10", "door_1_10_b"): [-6, 4, 0, 1.88],
    }
    assert moves.pop(("open_11_5", "door_11_5"))[:2] == [4, -2]
    assert moves == {key: pytest.approx(value, abs=1e-5) for key, value in expected.items()}


def test_an_obj_has_an_object_for_each_leaf():
    text = export(enlarged(WIDE_DOORS, 2), "a.obj")[0].read_text()
    names = "door_11_5 door_1_10_a door_1_10_b door_6_5_a door_6_5_b"
    assert sorted(re.findall("^o (door.*)", text, re.MULTILINE)) == names.split()


@pytest.mark.parametrize("options", [{}, {"theme": "crypt", "walls": "smooth"}])
def test_the_obj_and_the_glb_have_the_same_triangles(options):
    level = level_of(slanted(), square_cells=4, **options)
    glb, obj = (
        trimesh.load_scene(export(level, name)[0], process=False) for name in ("a.glb", "a.obj")
    )
    ours, theirs = (np.sort(each.triangles.sum(axis=1) @ (1, 3, 7)) for each in (glb, obj))
    assert ours == pytest.approx(theirs, abs=0.001)


def test_the_validator_passes_scaled_levels_with_a_picture(complaints):  # noqa: F811
    photograph((90, 60)).save("floor.jpg", dpi=(72, 300))
    photograph((90, 60)).save("floor.png", dpi=(72, 300))
    levels = [
        level_of(
            slanted(), square_cells=4, walls="smooth", theme="crypt", floor_picture="floor.jpg"
        ),
        level_of(slanted(), square_cells=8, floor_picture="floor.png"),
        level_of(random_rows(20, 20, "#..DSL$X-"), square_cells=3, floor_picture="own"),
        enlarged(WIDE_DOORS, 2),
    ]
    for number, level in enumerate(levels):
        export(level, f"{number}a.glb", engine="godot")
        export(level, f"{number}b.glb", lights="baked", engine=[None, "godot"][number % 2])
    assert complaints() == []


def test_godot_gets_the_same_chunks():
    rows = random_rows(20, 20, "#" * 4 + "." * 16)
    cells = cells_of(rows, 1)
    cells[::5, ::5] = "L"
    chunks = []
    for n in 1, 3:
        gltf = document(enlarged(joined(cells), n), engine="godot")
        chunks.append({name for name in nodes(gltf) if "_piece_" in name})
    assert chunks[0] == chunks[1] and len(chunks[0]) > 10


@pytest.mark.parametrize("theme", [None, "castle"])
@pytest.mark.parametrize("n", [2, 3, 4, 8])
def test_baked_light_costs_and_looks_what_it_does_in_the_original(n, theme):
    cells = room(12, 9)
    cells[2, 3], cells[4, 5:11], cells[4, 7] = "L", "#", "D"
    found = []
    for each in 1, n:
        export(enlarged(joined(cells), each, theme=theme), "a.glb", lights="baked")
        meshes = trimesh.load_scene("a.glb", process=False).geometry
        floors = meshes["floors"]
        light = floors.visual.vertex_attributes["color"][floors.faces].mean(axis=(1, 2))
        triangles = sum(len(mesh.faces) for mesh in meshes.values())
        found.append((triangles, np.average(light, weights=floors.area_faces)))
    assert 0.5 < found[1][0] / found[0][0] < 1.3
    assert found[1][1] == pytest.approx(found[0][1], rel=0.2)


@pytest.mark.parametrize("walls", ["square", "smooth"])
@pytest.mark.parametrize(("n", "density"), [(2, 4), (3, 4), (4, 4), (4, 2), (8, 4), (3, 1)])
def test_baking_opens_no_crack_beside_thin_walls(n, density, walls):
    level = level_of(slanted(), square_cells=n, walls=walls)
    mesh = whole_mesh(level, "merged", face_side(level, density))
    parts = [subdivide_surface(level, faces_of(mesh, part), density) for part in mesh.parts]
    corners = np.concatenate([faces.positions[faces.indices] for faces, _ in parts])
    is_inside = np.abs(corners[..., ::2]).max(axis=2).min(axis=1) < 19.9 * level.cell_size
    # Thirds of a square are not exact, so compare in fine steps of a cell.
    assert not len(loose_sides((corners[is_inside] / level.cell_size * 4096).round()))
    assert all(np.abs(faces.positions - inset).max() < 0.5 for faces, inset in parts)


def test_limits_count_squares_and_things(monkeypatch):
    monkeypatch.setattr(decor, "MAX_SIDE", 3)
    monkeypatch.setattr(scene, "MAX_THINGS", 2)
    export(enlarged("L.$ ... ...", 4, theme="cave"), "a.glb")
    with pytest.raises(DungeonError, match="16×12 cells is over the limit of 12×12"):
        export(enlarged(".... .... ....", 4, theme="cave"), "a.obj")
    with pytest.raises(DungeonError, match="3 sprites, doors and lights"):
        export(enlarged("L.$ ... ..$", 4), "a.glb")


def test_hidden_sprites_leave_their_floor():
    rows = "~~~... ~$~.L. ~~~..."
    export(enlarged(rows, 4), "a.obj", hide=["treasure", "lamp"])
    export(enlarged(rows.replace("$", "~").replace("L", "."), 4), "b.obj")
    hidden, bare = (trimesh.load_scene(name, process=False) for name in ("a.obj", "b.obj"))
    assert triangle_set(hidden.triangles) == triangle_set(bare.triangles)


@pytest.mark.parametrize("lights", ["point", "baked"])
@pytest.mark.parametrize("name", ["floor.png", "floor.jpg"])
def test_all_floors_share_the_file_of_the_picture(name, lights):
    photograph().save(name)
    gltf = document(level_of("..~~", floor_picture=name), lights=lights)
    assert floor_image(gltf) == Path(name).read_bytes()
    floors = [each for each in gltf["materials"] if each["name"].endswith("_picture")]
    (texture,) = {each["pbrMetallicRoughness"]["baseColorTexture"]["index"] for each in floors}
    sampler = gltf["samplers"][gltf["textures"][texture]["sampler"]]
    assert len(floors) == 2 and list(sampler.values()) == [9729, 9987, 33071, 33071]
    export(level_of("..~~", floor_picture=name), "a.obj")
    (file,) = Path("a_textures").glob("*picture*")
    assert file.suffix == Path(name).suffix and Path("a.mtl").read_text().count(file.name) == 2
    assert np.array_equal(Image.open(file), Image.open(name))


def test_a_dark_picture_is_brightened_for_baked_light():
    Image.new("RGB", (4, 4), (40, 50, 60)).save("floor.png")
    gltf = document(level_of("L.", floor_picture="floor.png"), lights="baked")
    assert Image.open(io.BytesIO(floor_image(gltf))).convert("RGB").getpixel((0, 0))[0] > 50


def test_the_tags_of_a_picture_stay_behind():
    tags, text = Image.Exif(), PngImagePlugin.PngInfo()
    tags[0x010E] = "private"
    text.add_text("Comment", "private")
    photograph().save("floor.jpg", exif=tags, comment="private", progressive=True)
    photograph().save("floor.png", pnginfo=text)
    for name in "floor.jpg", "floor.png":
        data = floor_image(document(level_of("..", floor_picture=name)))
        assert b"private" not in data
        assert np.array_equal(Image.open(io.BytesIO(data)), Image.open(name))


@pytest.mark.parametrize("kind", ["turned", "cmyk", "clear", "webp", "gif", "bmp", "changed"])
def test_other_pictures_are_encoded_as_the_viewer_shows_them(kind):
    image, tags = photograph(), Image.Exif()
    tags[0x0112] = 3
    name, picture, options = {
        "turned": ("f.jpg", image, {"exif": tags}),
        "cmyk": ("f.jpg", image.convert("CMYK"), {}),
        "clear": ("f.png", Image.merge("RGBA", [*image.split(), image.split()[0]]), {}),
        "changed": ("f.png", image, {}),
    }.get(kind, (f"f.{kind}", image, {}))
    picture.save(name, **options)
    level, size = level_of("..", floor_picture=name), Path(name).stat().st_size
    if kind == "changed":
        Path(name).write_bytes(Path(name).read_bytes()[:-5000])
    seen = Image.open(io.BytesIO(floor_image(document(level)))).convert("RGB")
    error = np.abs(np.array(seen, int) - level.floor_picture.still[..., :3]).mean()
    assert error <= (0 if kind in ("gif", "bmp", "changed") else 10)
    assert Path("a.glb").stat().st_size < 1.5 * size + 500_000


@pytest.mark.parametrize("name", ["floor.jpg", "floor.png", "ink.png"])
def test_a_picture_that_is_cut_stays_small(name):
    size, rng = (2000, 1500), np.random.default_rng(0)
    Image.new("RGB", size, "#22B14C").save("level.png")
    ink = Image.new("1", size, 1)
    ImageDraw.Draw(ink).line(rng.integers(0, 2000, 1200).tolist(), 0, 2)
    (ink if name == "ink.png" else photograph(size)).save(name, quality=60)
    level = load("level.png", cell=100, offset=(30.5, 20.5), floor_picture=name)
    seen = Image.open(io.BytesIO(floor_image(document(level)))).convert("RGB")
    assert Path("a.glb").stat().st_size < 1.5 * Path(name).stat().st_size + 500_000
    assert np.abs(np.array(seen, int) - level.floor_picture.still[..., :3]).mean() < 10


def test_a_picture_from_outside_the_folder_is_named(run):
    Path("in").mkdir()
    Path("in/a.txt").write_text("#..#")
    Path("in/a.toml").write_text('floor_picture = "../mine.png"')
    photograph((36, 9)).save("mine.png")
    for out in "a.glb", "b.txt":
        assert "mine.png" in run("export", "in/a.txt", "-o", out).err
    assert "mine.png" not in run("export", "in/a.txt", "--floor-picture", "mine.png").err
