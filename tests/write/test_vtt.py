"""Universal VTT, against the format's fields and its own picture."""

import base64
import json
from collections import Counter
from io import BytesIO
from itertools import pairwise
from pathlib import Path
from unittest.mock import ANY

import numpy as np
import pytest
from hypothesis import given
from kit import EVERY_TILE, level_of, paint, rows_of
from PIL import Image

from dungeon3d import export, load
from dungeon3d.grid.outlines import join_segments
from dungeon3d.level.edges import find_edges, is_closed
from dungeon3d.level.sector_map import build_sector_map


def exported(level, **options):
    """Export the level as a.dd2vtt, and return its parsed JSON and its picture."""
    export(level, "a.dd2vtt", **options)
    data = json.loads(Path("a.dd2vtt").read_text())
    return data, Image.open(
        BytesIO(base64.b64decode(data["image"], validate=True)), formats=["PNG"]
    )


def steps(line):
    """Yield the unit segments of an axis-aligned polyline, each as a sorted pair of points."""
    for a, b in pairwise(np.array(line)):
        assert np.count_nonzero(b - a) == 1
        points = np.linspace(a, b, np.abs(b - a).sum() + 1).round().astype(int).tolist()
        yield from (tuple(sorted(map(tuple, pair))) for pair in pairwise(points))


def borders(mask):
    """Count the unit segments between the true and the false cells of a mask."""
    padded = np.pad(mask, 1)
    across = [((x, y), (x + 1, y)) for y, x in np.argwhere(padded[:-1, 1:-1] != padded[1:, 1:-1])]
    down = [((x, y), (x, y + 1)) for y, x in np.argwhere(padded[1:-1, :-1] != padded[1:-1, 1:])]
    return Counter(across + down)


@given(rows_of("###.", side=12))
def test_outlines_run_once_along_every_border_and_have_only_corners(rows):
    mask = np.array([list(row) for row in rows.split()]) == "#"
    found = find_edges(sector_map := build_sector_map(level_of(rows.replace("#", "B", 3))))
    corners, sizes = join_segments(*found.take(is_closed(sector_map, found))[:2])
    loops = np.split(corners, sizes.cumsum())[:-1]
    assert Counter(step for loop in loops for step in steps(loop)) == borders(mask)
    for loop in loops:
        moves = np.diff(loop, axis=0)
        assert (loop[0] == loop[-1]).all() and not (moves * np.roll(moves, 1, axis=0)).any()


def test_the_fields():
    data, picture = exported(level_of("##### #@DL# #S### #.###"))
    assert data["format"] == 0.3 and data["objects_line_of_sight"] == []
    assert data["environment"].keys() == {"baked_lighting", "ambient_light"}
    assert data["resolution"] == {
        "map_origin": {"x": 0, "y": 0},
        "map_size": {"x": 5, "y": 4},
        "pixels_per_grid": picture.width // 5,
    }
    door, secret = data["portals"]
    assert door == {
        "position": {"x": 2.5, "y": 1.5},
        "bounds": [{"x": 2.5, "y": 1}, {"x": 2.5, "y": 2}],
        "rotation": pytest.approx(np.pi / 2),
        "closed": True,
        "freestanding": False,
    }
    assert secret["bounds"] == [{"x": 1, "y": 2.5}, {"x": 2, "y": 2.5}]
    place = {"x": 3.5, "y": 1.5}
    assert data["lights"] == [
        {"position": place, "range": 6, "intensity": 1, "color": "ffffd9a0", "shadows": True}
    ]


def test_the_lines_of_sight_lie_on_the_walls_in_the_picture():
    Image.new("RGB", (1, 1), "red").save("red.png")
    Image.new("RGB", (1, 1), "blue").save("blue.png")
    toml = '[tiles.wall]\ntexture = "red.png"\n[tiles.floor]\ntexture = "blue.png"'
    data, picture = exported(level_of("###### #..#.# #.#... ####.#", toml))
    red, _, blue = np.asarray(picture).transpose(2, 0, 1)
    side = data["resolution"]["pixels_per_grid"]
    lines = [[(p["x"] * side, p["y"] * side) for p in line] for line in data["line_of_sight"]]
    assert Counter(step for line in lines for step in steps(line)) == borders(red > blue)


def test_a_secret_is_a_wall_in_the_picture():
    secret, plain = (exported(level_of(r))[1] for r in (EVERY_TILE, EVERY_TILE.replace("S", "#")))
    assert secret.tobytes() == plain.tobytes()


def test_a_level_with_no_wall_has_lines_only_if_sealed():
    assert exported(level_of(".."))[0]["line_of_sight"] == []
    assert len(exported(level_of("..", seal=True))[0]["line_of_sight"][0]) == 5


def test_large_levels_get_fewer_pixels_and_then_a_refusal(run):
    assert exported(level_of("." * 500))[1].size == (10_000, 20)
    assert "512" in run("export", paint("." * 513), "-o", "b.dd2vtt", status=1).err


@pytest.mark.parametrize(("side", "pixels"), [(2, 100), (81, 100), (82, 64), (129, 32)])
def test_a_square_has_the_100_pixels_that_foundry_assumes_or_a_note(run, side, pixels):
    err = run("export", paint("." * side), "-o", "a.dd2vtt").err
    assert json.loads(Path("a.dd2vtt").read_text())["resolution"]["pixels_per_grid"] == pixels
    assert (f"grid size to {pixels}" in err) == (pixels != 100)


def test_notes_name_what_a_tabletop_may_refuse(run):
    path = paint("." * 100)
    err = run("export", path, "-o", "a.dd2vtt").err
    assert "6400×64" in err and "--square-pixels 40" in err and "Foundry needs" not in err
    err = run("export", path, "-o", "a.dd2vtt", "--square-pixels", 40).err
    assert "Foundry" in err and "4096" not in err
    assert not run("export", paint("#."), "-o", "a.dd2vtt", "--square-pixels", 50).err
    large = paint(("." * 100 + " ") * 100)
    assert (
        "102 or less"
        in run("export", large, "-o", "b.dd2vtt", "--square-pixels", 103, status=1).err
    )


@pytest.mark.parametrize("pixels", [8, 20, 71])
def test_curves_lie_in_the_same_place_at_any_size(pixels):
    rows = " ".join("#" * row + "." * (70 - row) for row in range(1, 6))
    usual, own = (
        exported(level_of(rows, walls="organic"), square_pixels=n)[1] for n in (32, pixels)
    )
    assert own.size == (70 * pixels, 5 * pixels)
    a, b = (np.asarray(each.resize((280, 20), Image.Resampling.BOX), int) for each in (usual, own))
    assert np.abs(a - b)[:, :28].mean() < 4


def test_for_roll20_the_picture_goes_beside_the_text(run):
    data, picture = exported(level_of(EVERY_TILE))
    for rows in "#.", EVERY_TILE:
        assert "b-map.png" in run("export", paint(rows), "-o", "b.dd2vtt", "--engine", "roll20").out
    assert json.loads(Path("b.dd2vtt").read_text()) == data | {"image": "", "software": ANY}
    assert Image.open("b-map.png").tobytes() == picture.tobytes() and not list(Path().glob("*.bak"))
    picture.rotate(180).save("b-map.png")
    assert "b-map.png.bak" in run("export", "a.bmp", "-o", "b.dd2vtt", "--engine", "roll20").err
    assert (
        "--engine does nothing" in run("export", "a.bmp", "-o", "b.glb", "--engine", "roll20").err
    )


def test_a_lock_is_a_closed_door_and_a_window_lets_light_through():
    Path("a.txt").write_text("#######\n#K+.W.#\n#######\n")
    data, picture = exported(load("a.txt", theme="castle"), square_pixels=20)
    lock, window = data["portals"]
    assert lock["closed"] is True and window["closed"] is False
    assert window["bounds"] == [{"x": 4.5, "y": 1}, {"x": 4.5, "y": 2}]
    assert {point["x"] for line in data["line_of_sight"] for point in line} <= {0, 1, 6, 7}
    pane, sill = (np.array(picture.getpixel((x, 30)), int) for x in (90, 84))
    assert pane[2] > sill[2] + 40


def test_each_square_shows_one_variant_of_a_texture():
    Image.fromarray(np.uint8([[(255, 0, 0), (0, 0, 255)]])).save("two.png")
    toml = 'tiles.floor.texture = { file = "two.png", variants = 2 }'
    squares = np.asarray(exported(level_of("....", toml), square_pixels=8)[1]).reshape(8, 4, 8, 3)
    assert not np.ptp(squares, axis=(0, 2)).any() and len(np.unique(squares[0, :, 0], axis=0)) == 2
