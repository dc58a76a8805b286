"""Universal VTT battlemaps. Points are complex, in squares; a square is 4 cells."""

import base64
import json
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from kit import ROOT, walk
from PIL import Image

from dungeon3d import DungeonError, build_mesh, export, load, play
from dungeon3d.author.check import check_level
from dungeon3d.level.gates import find_gates
from dungeon3d.level.sector_map import build_sector_map
from dungeon3d.level.things import painted_things
from dungeon3d.read.battlemap import document
from dungeon3d.viewer.watch import Watcher
from dungeon3d.write.solid.ruled import with_whole_squares

INN = ROOT / "examples" / "inn.dd2vtt"
# Two rooms in a yard, with gaps at 1 + 3.5j and 5 + 3.5j.
HOUSE = [1 + 3j, 1 + 1j, 9 + 1j, 9 + 6j, 1 + 6j, 1 + 4j], [5 + 1j, 5 + 3j], [5 + 4j, 5 + 6j]
FRONT, INNER = (1 + 3j, 1 + 4j), (5 + 3j, 5 + 4j)


def noise(size=(160, 112)):
    coarse = np.random.default_rng(1).integers(60, 220, (14, 20, 3), "u1")
    return Image.fromarray(coarse).resize(size)


def battlemap(walls=HOUSE, doors=(FRONT, INNER), windows=(), lights=(), image=None, origin=0j):
    def point(at):
        return {"x": (at + origin).real, "y": (at + origin).imag}

    file = {
        "resolution": {"map_origin": point(0), "map_size": {"x": 10, "y": 7}},
        "line_of_sight": [[*map(point, line)] for line in walls],
        "portals": [
            {"bounds": [*map(point, ends)], "closed": ends in doors} for ends in (*doors, *windows)
        ],
        "lights": [{"position": point(at), "range": far, "color": hue} for at, far, hue in lights],
    }
    if image:
        image.save(stream := BytesIO(), "PNG")
        file["image"] = base64.b64encode(stream.getvalue()).decode()
    return file


def opened(file, encoding="utf-8", **options):
    Path("a.dd2vtt").write_text(json.dumps(file), encoding)
    return load("a.dd2vtt", **options)


def tile(level, at):
    return level.tile_at(int(4 * at.real), int(4 * at.imag))


def codes(level):
    return {finding.code for finding in check_level(level, 9).findings}


def test_walls_doors_sky_and_start_are_where_the_file_has_them():
    level = opened(battlemap(image=noise()))
    assert (level.width, level.height, level.square_cells) == (40, 28, 4)
    kinds = [tile(level, x + 3.5j).kind for x in (0.5, 1.1, 3, 5.1, 9.1)]
    assert kinds == ["floor", "door", "floor", "door", "wall"]
    assert [tile(level, x + 2j).ceiling for x in (0.5, 3)] == [False, None]
    assert np.array_equal(level.floor_picture.still[..., :3], noise())
    assert codes(level) == set() and level.notes == ()
    assert level.source.place_name(6, 14) == "column 6, row 14 (square 1.6, 3.6)"
    game = play(level)
    assert 1.5 < game.player.col / 4 < 2.5 and game.player.yaw == pytest.approx(90, abs=20)
    game.teleport(8, 14, yaw=90)
    assert walk(game, 3)[-1, 0] < 20 and walk(game, 3, use=True)[-1, 0] > 34


def test_the_origin_and_a_byte_order_mark_change_nothing(run):
    plain = opened(battlemap())
    assert np.array_equal(opened(battlemap(origin=-4 + 20j), "utf-8-sig").grid, plain.grid)
    reading = json.loads(run("info", "a.dd2vtt", "--json").out)["reading"]
    assert reading == {"cell": 0.25, "offset": [-4, 20], "square_cells": 4, "sure": True}


def test_an_open_portal_is_a_window_unless_it_is_the_only_way_in():
    walls = HOUSE[0], [5 + 1j, 5 + 1.5j], [5 + 2.5j, 5 + 3j], HOUSE[2]
    hatch = 5 + 1.5j, 5 + 2.5j
    with_door = opened(battlemap(walls, windows=[hatch]))
    assert tile(with_door, 5.1 + 2j).kind == "window"
    without = opened(battlemap(walls, [FRONT], [hatch, INNER]))
    assert {tile(without, 5.1 + y).kind for y in (2j, 3.5j)} == {"window", "floor"}
    assert codes(without) == set()


@pytest.mark.parametrize(
    ("outside", "kind"),
    [("black", "wall"), ("white", "wall"), ((9, 9, 9, 0), "wall"), (None, "floor")],
)
def test_a_plain_part_that_no_portal_leads_to_is_rock(outside, kind):
    image = noise().convert("RGBA")
    if outside:
        image = Image.new("RGBA", image.size, outside)
        image.paste(noise().crop((16, 16, 144, 96)), (16, 16))
    level = opened(battlemap([*HOUSE, FRONT], [INNER], image=image))
    assert tile(level, 0.3 + 0.3j).kind == kind and tile(level, 7 + 2j).kind == "floor"


def test_lines_beyond_a_cropped_edge_keep_a_room_roofed_and_open_there():
    level = opened(battlemap([[2 + 2j, 30 + 2j, 30 + 5j, 2 + 5j, 2 + 2j]], []))
    assert tile(level, 8 + 3j).ceiling is None and tile(level, 8 + 1j).ceiling is False
    assert tile(level, 9.9 + 3j).kind == "floor" and "leak" not in codes(level)


@pytest.mark.parametrize("width", [1, 0.75])
def test_doors_side_by_side_stay_apart_unless_they_lead_to_one_room(width):
    jambs = 3 + width * np.arange(4) + 3j
    doors = [(jambs[n], jambs[n + 1]) for n in (2, 0, 1)]
    front = [jambs[0], 1 + 3j, 1 + 1j, 9 + 1j, 9 + 3j, jambs[3]]
    for walls, count in ([front], 1), ([front, *([at, at - 2j] for at in jambs[1:3])], 3):
        (path,) = export(opened(battlemap(walls, doors)), "b.dd2vtt", square_pixels=8)
        assert len(json.loads(path.read_text())["portals"]) == count


def test_a_round_trip_points_to_the_original(run):
    opened(battlemap())
    assert "can take a.dd2vtt itself" in run("export", "a.dd2vtt", "-o", "b.dd2vtt").err


def test_a_print_has_whole_squares_beside_rock():
    image = Image.new("RGB", (160, 112))
    image.paste(noise().crop((32, 32, 48, 80)), (32, 32))
    level = opened(battlemap([[2 + 2j, 3 + 2j, 3 + 5j, 2 + 5j, 2 + 2j]], [], image=image))
    is_floor = level.is_open[with_whole_squares(level).grid]
    assert is_floor[8:20, 8:12].all() and is_floor.sum() == 12 * 4


def test_the_picture_of_a_print_s_parts_shows_the_yard_as_floor():
    layout = Image.open(export(opened(battlemap()), "a.stl", bed=(300, 300))[-1])
    assert layout.getpixel((30, 30)) == layout.getpixel((130, 130)) == (34, 177, 76)


def test_narrow_doors_can_be_passed_and_two_in_a_corner_stay_two():
    walls = [5 + 1j, 5 + 3.25j], [5 + 3.75j, 5 + 6j]
    assert codes(opened(battlemap([HOUSE[0], *walls], [FRONT, (5 + 3.25j, 5 + 3.75j)]))) == set()
    corner = opened(
        battlemap([[3 + 2j, 6 + 2j, 6 + 5j, 2 + 5j, 2 + 3j]], [(2 + 3j, 2 + 2j), (2 + 2j, 3 + 2j)])
    )
    assert sorted(find_gates(build_sector_map(corner)).boxes.spans_x) == [False, True]


def test_lights_keep_colour_range_and_side_of_the_wall_and_block_nothing():
    lights = (3 + 2j, 3.5, "ffff8020"), (4.99 + 5j, 6, "2040ff"), (0.4 + 0.4j, 2, "80102030")
    level = opened(battlemap(lights=[*lights, (50 + 1j, 1, "ffffff")], image=noise()))
    things = painted_things(level, level.is_light, level.box)
    found = [
        (level.tiles[each].light.color, level.tiles[each].light.radius) for each in things["tile"]
    ]
    assert found == [((16, 32, 48), 2), ((255, 128, 32), 3.5), ((32, 64, 255), 6)]
    assert things["col"][-1] < 20 and level.is_passable[things["tile"]].all()
    assert level.tiles[things["tile"][0]].ceiling is False and level.notes == ()


def test_hundreds_of_unlike_lights_all_shine():
    spots = [complex(1.4 + x / 2, 1.4 + y / 2) for x in range(15) for y in range(9)]
    colors = np.random.default_rng(1).integers(1 << 24, size=len(spots))
    lights = [
        (at, 1 + at.real / 3, f"{color:06x}") for at, color in zip(spots, colors, strict=True)
    ]
    level = opened(battlemap(lights=lights))
    assert len(painted_things(level, level.is_light, level.box)) > 0.9 * len(spots)
    assert max(max(tile.light.color) for tile in level.tiles[11:] if tile.light) < 140


def test_walls_take_the_colour_of_the_art_unless_there_is_a_theme():
    image = Image.new("RGB", (160, 112), (150, 40, 30))
    image.paste((30, 40, 150), (70, 20, 90, 92))
    level = opened(file := battlemap(image=image))
    outer, inner = (tile(level, at).art.mean_color for at in (3 + 1.1j, 5.1 + 2j))
    assert outer[0] > 2 * outer[2] and inner[2] > 2 * inner[0]
    themed = opened(file, theme="castle")
    assert tile(themed, 3 + 1.1j).art is tile(themed, 5.1 + 2j).art


def test_the_user_s_settings_win():
    Path("a.toml").write_text("wall_height = 5\nambient = 0\ntiles.door.says = 'Knock'")
    level = opened(battlemap(image=noise()), floor_picture="none", square_cells=6)
    assert (level.settings.wall_height, level.settings.ambient, level.width) == (5, 0, 60)
    assert level.floor_picture is None and level.tile_at(6, 20).says[0].text == "Knock"


@pytest.mark.parametrize("suffix", [".png", ".txt"])
def test_a_saved_battlemap_opens_as_the_same_place(suffix):
    level = load(INN)
    again = load(export(level, f"b{suffix}")[0])
    assert again.tile_counts == level.tile_counts and again.floor_picture.size == (1280, 720)
    assert np.array_equal(build_mesh(again).positions, build_mesh(level).positions)
    assert [each.light for each in again.tiles] == [each.light for each in level.tiles]


@pytest.mark.parametrize("suffix", [".obj", ".glb", ".html", ".stl", ".dd2vtt"])
def test_the_example_has_no_mistake_and_exports(suffix):
    level = load(INN)
    assert codes(level) == set() and export(level, f"a{suffix}")[0].stat().st_size > 50_000


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.dungeondraft_map", "{}"),
        ("a.dam", "PK"),
        ("a.dd2vtt.txt", json.dumps(battlemap(), indent=1)),
        ("a.json", '{"grid": 100, "walls": [{"_id": "a", "c": [0, 0, 100, 0]}]}'),
    ],
    ids=range(4),
)
def test_the_working_files_of_map_makers_point_to_universal_vtt(name, text):
    Path(name).write_text(text)
    with pytest.raises(DungeonError, match=f"^{name}: .*Universal VTT.*dd2vtt"):
        load(name, auto=True)


def test_a_save_is_followed():
    watcher = Watcher(opened(battlemap()))
    opened(battlemap(HOUSE[:1], [FRONT]))
    assert tile(watcher.poll(1), 5.1 + 2j).kind == "floor"


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"resolution": None}, "it has no resolution"),
        ({"resolution": {"map_size": {"x": 513, "y": 4}}}, "the limit is 1 to 512 squares"),
        ({"line_of_sight": [[{"x": "left", "y": 1}]]}, "'left' in place of a number"),
        ({"line_of_sight": [[{"x": float("nan"), "y": 1}]]}, "nan in place of a number"),
        ({"portals": [{"bounds": []}]}, "must be two points"),
        ({"portals": [{}] * 10_001}, "over the limit of 10,000"),
        ({"lights": [{"position": {"x": 1, "y": 1}, "range": 1, "color": "red"}]}, "color cannot"),
        ({"image": "bm8gcGljdHVyZQ=="}, "its image is damaged"),
        ({"image": "é"}, "its image is damaged"),
    ],
)
def test_a_damaged_file_gets_a_line_that_names_its_kind(change, fault):
    with pytest.raises(DungeonError, match=f"^a.dd2vtt: this Universal VTT file .*{fault}"):
        opened(battlemap() | change)


def test_a_large_picture_is_shrunk_and_a_huge_one_refused_before_it_is_decoded(monkeypatch):
    monkeypatch.setattr(document, "MAX_SIDE", 100)
    assert opened(battlemap(image=noise())).floor_picture.size == (80, 56)
    with pytest.raises(DungeonError, match="over the limit of 13,000×13,000"):
        opened(battlemap(image=Image.new("1", (13_001, 13_001))))


POINTS = st.builds(complex, st.floats(-3, 13), st.floats(-3, 10)) | st.sampled_from(
    [0j, 10 + 7j, 9e5j]
)
PAIRS = st.lists(st.tuples(POINTS, POINTS), max_size=4)


@settings(max_examples=40)
@given(
    st.lists(st.lists(POINTS, max_size=6), max_size=5), PAIRS, PAIRS, st.lists(POINTS, max_size=3)
)
def test_any_lines_make_a_level_that_can_be_checked_and_meshed(walls, doors, windows, spots):
    lights = [(at, 2, "ffffff") for at in spots]
    level = opened(battlemap(walls, doors, windows, lights, noise() if len(spots) % 2 else None))
    assert "no-floor" not in codes(level) and np.isfinite(build_mesh(level).positions).all()


JUNK = st.sampled_from(["", "null", "[]", "{}", "-1", "1e999", '"x"', "true", "[[", "9" * 5000])


@given(st.data())
def test_a_mangled_file_opens_or_names_its_kind(data):
    text = json.dumps(battlemap(lights=[(3 + 2j, 3, "ffff8020")]), separators=(" , ", " : "))
    words = text.replace("}", " }").split(" ")
    words[data.draw(st.integers(0, len(words) - 1))] = data.draw(JUNK)
    Path("a.uvtt").write_text(" ".join(words))
    try:
        assert load("a.uvtt").square_cells == 4
    except DungeonError as error:
        assert "Universal VTT" in str(error) and "\n" not in str(error)
