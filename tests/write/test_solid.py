"""STL and 3MF, read back from their bytes."""

import subprocess
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st
from kit import EVERY_TILE, ROOT, joined, level_of, paint, random_rows, relief, rows_of
from PIL import Image

from dungeon3d import DungeonError, export, load
from dungeon3d.grid import Box
from dungeon3d.level.sector_map import build_sector_map
from dungeon3d.options import THEME_NAMES, WALLS
from dungeon3d.write.solid.body import _separate_duplicates
from dungeon3d.write.solid.parts import Part

CORE = {"": "http://schemas.microsoft.com/3dmanufacturing/core/2015/02"}


def closed(points, triangles):
    """Weld by position, assert that the mesh is watertight with no overhang, and return it."""
    points, numbers = np.unique(points, axis=0, return_inverse=True)
    mesh = trimesh.Trimesh(points, numbers.ravel()[triangles], process=False)
    there, back = (np.sort(mesh.edges @ way) for way in ((len(points), 1), (1, len(points))))
    assert np.array_equal(there, back) and np.diff(there).all()
    assert (mesh.edges[:, 0] != mesh.edges[:, 1]).all()
    in_the_air = mesh.triangles[..., 2].max(axis=1) > 0
    assert -np.minimum(mesh.triangles_cross[in_the_air, 2], 0).sum() < 1e-5 * mesh.area
    assert mesh.volume > 0 and mesh.bounds[0, 2] == 0
    return mesh


def read_stl(path):
    points = trimesh.load_mesh(path, process=False).triangles.reshape(-1, 3)
    return closed(points, np.arange(len(points)).reshape(-1, 3))


def printed(level, **options):
    """Export the level as STL with squares of 20 mm, and read it back as a checked mesh."""
    return read_stl(export(level, "a.stl", **{"square": 20} | options)[0])


def tops(mesh, points):
    """Return the highest triangle over each of (n, 2) points, and its z or 0 if there is none."""
    up = np.flatnonzero(mesh.face_normals[:, 2] > 0.9)
    corners = mesh.triangles[up, :, :2] @ (1, 1j) - (np.array(points) @ (1, 1j))[:, None, None]
    is_over = ((corners.conj() * np.roll(corners, -1, axis=2)).imag >= 0).all(axis=2)
    z = is_over * mesh.triangles[up, 0, 2]
    return up[z.argmax(axis=1)], z.max(axis=1)


def cell_tops(mesh, width, height):
    """Return the print's height at the centre of each 20 mm cell, as rows of the picture."""
    rows, cols = np.indices((height, width)).reshape(2, -1)
    middles = np.stack([cols + 0.5, height - rows - 0.5], axis=1) * 20
    return tops(mesh, middles)[1].reshape(height, width).round(2).tolist()


def test_doors_are_gaps_and_secrets_walls_and_sprites_and_nothing_are_not_there():
    mesh = printed(level_of("#D#S# L$~.-"))
    assert cell_tops(mesh, 5, 2) == [[22, 2, 22, 22, 22], [2, 2, 2, 2, 0]]
    assert mesh.bounds.tolist() == [[0, 0, 0], [100, 40, 22]]


def test_heights_keep_their_proportion_over_the_lowest_floor():
    assert cell_tops(printed(relief("V.^", "ceiling = false")), 5, 3)[1] == [42, 2, 22, 37, 42]


def test_a_secret_is_as_high_as_its_wall_and_stairs_climb_to_it():
    rows = "HHHHH #SSS# ....."
    secret, plain = (cell_tops(printed(relief(r)), 7, 5) for r in (rows, rows.replace("S", "#")))
    assert secret == plain
    _, *flight, _, _, _ = cell_tops(printed(relief(".==S^")), 7, 3)[1]
    assert flight[0] < flight[1] < flight[2] < 17


def test_a_window_is_a_notch_in_its_wall():
    level = relief(".O.", 'tiles.window = { kind = "window", symbol = "O" }\nceiling = false')
    mesh = printed(level)
    assert tops(mesh, [(30, 30), (50, 30), (50, 20.2)])[1].tolist() == [2, 11, 11]


@pytest.mark.parametrize("theme", THEME_NAMES)
def test_themed_levels_are_one_body(theme):
    Path("a.txt").write_text(random_rows(12, 9, "###.....~DGG^V=WW+KMS").replace(" ", "\n"))
    assert printed(load("a.txt", theme=theme)).body_count == 1


def test_squares_are_engraved_in_floors_of_any_height_but_not_in_walls():
    mesh = printed(relief("..^^"))
    lines = [(40, 30), (41, 30), (80, 30), (81, 30), (40, 10)]
    assert tops(mesh, lines)[1].tolist() == [1.5, 2, 16.5, 17, 37]


@given(
    rows_of("###B.~DSL^^VHGTP==--", side=7),
    st.sampled_from(WALLS),
    st.sampled_from(["", "seal = true", "ceiling = false"]),
    st.sampled_from([3, 20, 25.4]),
)
def test_any_level_is_closed_and_follows_its_sector_map(rows, walls, toml, square):
    level = relief(rows, toml, walls=walls)
    mesh, sector_map = printed(level, square=square), build_sector_map(level)
    places = np.random.default_rng(0).uniform(1, (level.width - 1, level.height - 1), (60, 2))
    around = places[:, None] + 0.05 * np.array([(0, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)])
    sectors = sector_map.locate(*around.reshape(-1, 2).T).reshape(-1, 5)
    is_clear = (sectors[:, 0] == sectors.T).all(axis=0) & (np.abs(places % 1 - 0.5) < 0.45).all(1)
    is_clear &= sector_map.sectors.is_open[sectors[:, 0]]
    is_clear &= np.array([level.tile_at(*map(int, each)).kind != "secret" for each in places])
    if is_clear.any() and not ("-" in rows and "seal" in toml):
        bottom = mesh.bounds[1, 1] / square  # spare rock may be gone from the foot of the picture
        found = tops(mesh, (places[is_clear] * (1, -1) + (0, round(bottom))) * square)[1]
        base = found - sector_map.sectors.floor[sectors[is_clear, 0]] * square / 2
        assert np.ptp(base) < 0.01 and found.min() >= 2


@pytest.mark.parametrize("walls", WALLS)
def test_chunks_join_into_one_body(walls):
    mesh = printed(relief(random_rows(70, 3, "##...~^V"), walls=walls))
    assert mesh.body_count == 1 and mesh.euler_number == 2
    is_at_a_seam = (np.abs(mesh.triangles[..., 0] - 24 * 20) < 1e-3).all(axis=1)
    assert mesh.area_faces[is_at_a_seam].sum() < 1


def test_walls_that_touch_at_a_corner_are_bridged():
    for rows, way in ("#. .#", 1), (".# #.", -1):
        across = [(20 + way * step, 20 + step) for step in (-1, -0.5, 0.5, 1)]
        assert tops(printed(level_of(rows)), across)[1].tolist() == [2, 22, 22, 2]


def test_points_that_rounding_made_equal_are_separated():
    points = np.float32([(0, 0, 0)] * 3 + [(6000, 1, 2)] * 2)
    parted = _separate_duplicates(points.copy())
    assert len(np.unique(parted, axis=0)) == 5 and np.abs(parted - points).max() < 0.01


def test_the_seal_is_a_thin_wall_on_the_floor():
    mesh = printed(level_of("..- ...", seal=True))
    places = [(1, 1), (10, 10), (39, 19), (39, 30), (41, 30), (35, 30)]
    assert tops(mesh, places)[1].tolist() == [22, 2, 22, 22, 0, 2]


def in_rock(rows):
    """Make a level of these rows with five cells of wall all round."""
    return level_of(joined(np.pad([list(row) for row in rows.split()], 5, constant_values="#")))


def test_thick_rock_is_left_out_but_its_base_holds_rooms_together():
    assert cell_tops(printed(in_rock("..")), 4, 3) == [[22] * 4, [22, 2, 2, 22], [22] * 4]
    mesh = printed(in_rock(".#####."))
    assert mesh.body_count == 1 and mesh.extents.tolist() == [180, 60, 22]
    assert cell_tops(mesh, 9, 3)[1] == [22, 2, 22, 2, 2, 2, 22, 2, 22]
    assert printed(level_of("### ###")).volume == pytest.approx(60 * 40 * 22)


def test_rock_that_leads_round_a_gap_still_holds():
    assert printed(level_of("#.#--#.# ###--### ###--### ######## ########")).body_count == 1


def test_the_command_gives_the_size_and_the_volume(run):
    out, err = run("export", paint("#.... ....."), "-o", "a.stl", "--square", 20)
    assert f"100.0×40.0×22.0 mm, {read_stl('a.stl').volume / 1000:.1f} cm³" in out and not err
    err = run("export", paint("#" + "." * 19), "-o", "a.stl").err
    assert "--bed 220x220" in err and "--square 11" in err
    err = run("export", paint("#..-- ---.- -----"), "-o", "a.3mf").err
    assert "2 islands" in err and "column 3, row 1" in err


@pytest.mark.parametrize("walls", ["square", "organic"])
def test_parts_fit_the_bed_and_add_up(walls):
    level = relief(random_rows(13, 7, "#...^~"), walls=walls)
    *files, picture = export(level, "p.stl", bed=(127, 130))
    assert [file.stem[2:] for file in files] == ["A1", "B1", "C1", "A2", "B2", "C2"]
    parts = [read_stl(file) for file in files]
    sizes = np.array([part.bounds[1, :2] for part in parts]) / 25.4
    assert sizes == pytest.approx(np.array([(5, 4)] * 3 + [(5, 5)] * 3))
    whole = printed(level, square=25.4)
    assert sum(part.volume for part in parts) == pytest.approx(whole.volume, rel=1e-3)
    assert Image.open(picture).size > (600, 400) and not Path("p.stl").exists()


def test_a_cut_leaves_no_film_of_the_wall_beyond_it_and_no_empty_part():
    files = export(level_of("..##--.."), "a.stl", square=20, bed=(40, 40))[:-1]
    heights = {file.stem: read_stl(file).extents[2] for file in files}
    assert heights == {"a-A1": 2, "a-B1": 22, "a-D1": 2}


@pytest.mark.parametrize("walls", WALLS)
def test_each_part_is_one_body_that_fits_the_bed(walls):
    level = relief(random_rows(14, 10, "#.^---"), walls=walls)
    for file in export(level, "p.stl", square=20, bed=(80, 80))[:-1]:
        part = read_stl(file)
        assert part.body_count == 1 and part.bounds[1, :2].max() < 80.001


def test_a_sheet_joins_the_pieces_that_a_cut_parts():
    top, *_ = export(level_of("#-. ..."), "a.stl", square=20, bed=(60, 20))
    assert cell_tops(read_stl(top), 3, 1) == [[22, 1.5, 2]]


def test_notes_tell_of_a_strip_and_of_a_3mf_that_needs_several_plates(run):
    flags = paint(" ".join(["....#"] * 4)), "--square-cells", 4, "--bed", "30x30"
    assert "thin strip is in B1;" in run("export", *flags, "-o", "a.stl").err
    assert "export a.stl" in run("export", *flags, "-o", "a.3mf").err


def test_parts_are_named_like_a_spreadsheet():
    assert [Part(Box(0, 0, 1, 1), col, 9).name for col in (0, 25, 26)] == ["A10", "Z10", "AA10"]


def test_a_new_export_replaces_its_parts_and_keeps_a_changed_one(run):
    run("export", paint("#....."), "-o", "a.stl", "--bed", "60x60")
    Path("a-B1.stl").write_bytes(mine := Path("a-B1.stl").read_bytes() + b"\0")
    out, err = run("export", paint(".#.#"), "-o", "a.stl", "--bed", "60x60")
    assert "a-A1.stl to a-B1.stl and a-parts.png" in out and "in 2 parts" in out
    assert [file.read_bytes() for file in Path().glob("*.bak")] == [mine]
    assert "no part of this print: a-C1.stl" in err


def read_3mf(path):
    """Read each object of a 3MF as its placed mesh and the material of each triangle."""
    with zipfile.ZipFile(path) as archive:
        types, links = (archive.read(name) for name in ("[Content_Types].xml", "_rels/.rels"))
        assert {each.get("Extension") for each in ElementTree.fromstring(types)} == {
            "rels",
            "model",
        }
        model = ElementTree.fromstring(
            archive.read(ElementTree.fromstring(links)[0].get("Target")[1:])
        )
    assert model.get("unit") == "millimeter"
    materials = np.array([base.attrib for base in model.iterfind(".//base", CORE)])
    found = {}
    for item in model.iterfind("build/item", CORE):
        own = model.find(f"resources/object[@id='{item.get('objectid')}']", CORE)
        vertices, triangles = own.find("mesh", CORE)
        points = np.array([[float(each.get(axis)) for axis in "xyz"] for each in vertices])
        faces = np.array(
            [[int(each.get(key)) for key in ("v1", "v2", "v3", "p1")] for each in triangles]
        )
        points += np.array(item.get("transform").split()[9:], float)
        found[own.get("name")] = closed(points, faces[:, :3]), materials[faces[:, 3]]
    return found


def test_3mf_colours_water_floor_and_walls():
    ((mesh, materials),) = read_3mf(export(level_of("#.~B"), "a.3mf", square=20)[0]).values()
    seen = materials[tops(mesh, [(x, 10) for x in (10, 30, 50, 70)])[0]]
    assert [each["name"] for each in seen] == ["wall", "floor", "water", "brick"]
    assert len({each["displaycolor"] for each in seen}) == 4
    assert mesh.volume == pytest.approx(printed(level_of("#.~B")).volume)


def test_3mf_holds_the_parts_apart_as_they_lie_on_the_table():
    files = export(level_of("#. .."), "a.3mf", square=20, bed=(20, 20))
    assert [file.name for file in files] == ["a.3mf", "a-parts.png"]
    corners = {name: mesh.bounds[1].tolist() for name, (mesh, _) in read_3mf("a.3mf").items()}
    assert corners == {"A1": [20, 45, 22], "B1": [45, 45, 2], "A2": [20, 20, 2], "B2": [45, 20, 2]}


@pytest.mark.parametrize("name", ["a.stl", "a.3mf"])
def test_the_same_level_gives_the_same_bytes_whatever_its_name(name):
    level = load(paint(EVERY_TILE, '<a & "b">.bmp'), walls="organic")
    first, second = (export(level, name)[0].read_bytes() for _ in range(2))
    assert first == second and (read_stl if name == "a.stl" else read_3mf)(name)


@pytest.mark.parametrize("name", ["a.stl", "a.3mf"])
def test_prusaslicer_slices_it_and_repairs_nothing(need, name):
    need("prusa-slicer")
    export(load(ROOT / "examples" / "keep" / "keep.png", walls="smooth"), name, square=3)
    slicing = "--export-gcode", "--center", "100,100", "-o", "a.gcode"
    said = subprocess.check_output(["prusa-slicer", "--info", *slicing, name], text=True)
    assert "manifold = yes" in said and "number_of_parts =  1" in said
    assert not any(word in said for word in ("degenerate", "fixed", "removed", "reversed"))
    assert Path("a.gcode").read_text().count(";LAYER_CHANGE") > 20


@pytest.mark.parametrize(
    ("rows", "options", "words"),
    [
        (("." * 257 + " ") * 256, {}, "256×256"),
        ("#.", {"bed": (8, 8)}, "millimetres"),
        (("." * 50 + " ") * 50, {"bed": (30, 30)}, "2,500 parts"),
        ("#.", {"bed": 220}, "a width and a depth"),
        ("#.", {"square": 0}, "square"),
    ],
    ids=range(5),
)
def test_refusals(rows, options, words):
    with pytest.raises(DungeonError, match=words):
        export(level_of(rows), "a.stl", **options)
    assert not list(Path().iterdir())


def test_too_many_treads_are_refused():
    with pytest.raises(DungeonError, match="treads"):
        export(relief(("V=T=" * 20 + " ") * 80), "a.stl")
