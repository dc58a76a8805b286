"""Smooth and organic walls."""

import base64
import json
from dataclasses import replace
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from geometry import area, cast, loose_sides, normals, point, triangles
from hypothesis import given, settings
from hypothesis import strategies as st
from kit import joined, random_rows, relief, shot, walk
from PIL import Image, ImageDraw
from scipy import ndimage, spatial

from dungeon3d import Level, build_mesh, export, load, play
from dungeon3d.author.generate import generate
from dungeon3d.level.body import Body
from dungeon3d.level.edges import find_edges, is_barrier
from dungeon3d.level.navigation.reachability import region_graph
from dungeon3d.level.sector_map import build_sector_map
from dungeon3d.light.bake import subdivide
from dungeon3d.mesh.buffers import faces_of
from dungeon3d.mesh.layout import lay_out
from dungeon3d.mesh.surface import measure_mesh, mesh_layout
from dungeon3d.read.settings import load_settings

modes = st.sampled_from(["smooth", "organic"])
coverage_seeds = st.none() | st.integers(0, 999)


def shape(size, is_floor, floor=".", other="#", **options):
    """Make a smooth level whose floor is where `is_floor(x, y)`, in cells from its middle."""
    x, y = np.meshgrid(*[np.arange(size) + 0.5 - size / 2] * 2)
    return relief(joined(np.where(is_floor(x, y), floor, other)), **{"walls": "smooth"} | options)


@st.composite
def noise(draw, symbols, side=13):
    """Draw random rows, from single specks to blobs, with a little of each further symbol."""
    rng, blur = (
        np.random.default_rng(draw(st.integers(0, 999))),
        draw(st.sampled_from([0, 0.7, 1.2])),
    )
    cells = np.full((side, side), ".")
    for number, symbol in enumerate(symbols):
        field = ndimage.gaussian_filter(rng.random(cells.shape), blur * (symbol not in "LD$"))
        cells[
            field > np.quantile(field, 0.55 if number == 0 else 0.98 if symbol in "LD$" else 0.85)
        ] = symbol
    cells[side // 2, side // 2] = "."
    return joined(cells)


def on_strokes(level, seed):
    """Return a level as if it were painted large, with its edges anywhere in their cells."""
    if seed is None:
        return level
    misses = np.random.default_rng(seed).integers(0, 128, level.grid.shape, np.uint8)
    return replace(level, floor_coverage=np.where(level.is_open[level.grid], 255 - misses, misses))


def rays(angles):
    """Return horizontal unit vectors at these angles, in radians."""
    return np.stack([np.cos(angles), 0 * angles, np.sin(angles)], axis=1)


@pytest.mark.parametrize("radius", [8, 11, 14, 20, 33])
def test_a_circle_is_round(radius):
    corners = triangles(shape(2 * radius + 2, lambda x, y: np.hypot(x, y) < radius))
    distances, _ = cast(corners, np.array([0, 1.1, 0]), rays(np.arange(0.01, 6.28, 0.02)))
    walls = corners[normals(corners)[:, 1] == 0]
    walls = walls[np.hypot(*walls.mean(axis=1).T[::2]) < 2 * radius + 1]
    inwards, facing = (
        each[:, 0] + 1j * each[:, 2] for each in (-walls.mean(axis=1), normals(walls))
    )
    assert np.abs(distances / 2 - radius).max() <= 0.25
    assert np.average(np.angle(facing / inwards, deg=True) ** 2, weights=np.abs(facing)) <= 4**2


@pytest.mark.parametrize("run", [1, 2, 3, 4, 5])
@pytest.mark.parametrize("thickness", [1, 99])
def test_a_staircase_of_pixels_is_straight_even_if_it_is_one_pixel_thick(run, thickness):
    level = shape(80, lambda x, y: (y * run > x + 0.1) | ((y + thickness) * run < x + 0.1))
    xs, corners = np.arange(-30.03, 30, 1.7), triangles(level)
    zs = [70 - cast(corners, np.array([x, 1.1, 70]), (0, 0, -1))[0][0] for x in xs]
    line = np.polyfit(xs, zs, 1)
    assert line[0] == pytest.approx(1 / run, abs=0.01)
    assert np.abs(np.polyval(line, xs) - zs).max() / 2 <= 0.06


@pytest.mark.parametrize("options", [{"cell": 12, "walls": "smooth"}, {"auto": True}], ids=str)
@pytest.mark.parametrize("radius", [66, 70, 100])
def test_walls_follow_the_stroke_within_their_cells(options, radius):
    image, middle = Image.new("RGB", (264, 264), "white"), np.array([135, 127])
    ImageDraw.Draw(image).circle(middle - 0.5, radius + 14, "#22B14C", "#7F7F7F", 14)

    def misses(level):
        cells, turns = level.source.cells, np.arange(0.01, 6.28, 0.02)
        x, z = 2 * (middle - cells.offset) / cells.cell - (level.width, level.height)
        distances, _ = cast(triangles(level), np.array([x, 1.1, z]), rays(turns))
        return np.sqrt(np.mean((distances / 2 - radius / cells.cell) ** 2))

    level = load(image, **options)
    assert misses(level) < min(0.15, 0.75 * misses(replace(level, floor_coverage=None)))
    assert load(image, cell=12).floor_coverage is None


def test_square_rooms_pillars_and_jambs_do_not_move():
    made = load_settings(None, {"walls": "smooth"}, {})
    assert build_sector_map(Level(generate("rooms", 90, 60, 1, made), made)).corners is None


def test_organic_walls_move_all_but_the_jambs_and_long_walls_stay_merged():
    level = relief(
        " ".join(["." * 40] * 9 + ["#" * 20 + "D" + "#" * 19, "." * 40]), walls="organic"
    )
    points = {tuple(each) for each in build_mesh(level).positions[:, ::2].tolist()}
    assert {level.to_world(col, row) for col in (21, 22) for row in (10, 11)} <= points
    assert level.to_world(1, 1) not in points and len(points) < 150


def test_the_tips_of_a_diamond_are_sharp():
    mesh = build_mesh(shape(30, lambda x, y: np.abs(x) + np.abs(y) < 12.5))
    is_wall = (mesh.normals[:, 1] == 0) & (np.abs(mesh.positions).max(axis=1) < 30)
    assert np.allclose(np.abs(mesh.normals[is_wall][:, ::2]), 0.707, atol=0.1)


def test_a_curve_has_continuous_normals_and_uvs():
    mesh = build_mesh(shape(44, lambda x, y: np.hypot(x, y) < 20))
    on_wall = (mesh.normals[:, 1] == 0) & (np.hypot(*mesh.positions.T[::2]) < 42)
    quads = [
        each[on_wall].reshape(-1, 4, each.shape[1])
        for each in (mesh.positions, mesh.normals, mesh.uvs)
    ]
    places, facing, uvs = quads
    following = spatial.KDTree(places[:, 0]).query(places[:, 1])[1]
    assert np.allclose(facing[following, 0], facing[:, 1])
    assert np.allclose((uvs[following, 0, 0] - uvs[:, 1, 0] + 0.5) % 1, 0.5, atol=1e-3)
    stretch = (
        2 * (uvs[:, 1, 0] - uvs[:, 0, 0]) / np.linalg.norm(places[:, 1] - places[:, 0], axis=1)
    )
    assert np.abs(stretch - 1).max() < 0.1


@pytest.mark.parametrize("tile", "V^~")
def test_pits_ledges_and_shores_are_smoothed_too(tile):
    level = shape(22, lambda x, y: np.hypot(x, y) < 8, tile, "H")
    sector_map = build_sector_map(level)
    radii = np.hypot(*(find_edges(sector_map).starts - 12).T)
    assert np.abs(radii[radii < 10] - 8).max() < 0.25


@given(noise("#") | noise("#V^G=~LDP"), modes, st.booleans(), coverage_seeds)
def test_no_gap_and_no_fold(rows, walls, ceiling, seed):
    level = on_strokes(relief(rows, walls=walls, ceiling=ceiling), seed)
    mesh = build_mesh(level)
    corners = mesh.positions[mesh.indices].astype(float)
    sides = loose_sides(corners).reshape(-1, 2, 3)
    assert (np.abs(sides[..., ::2]) == 15).all(axis=1).any(axis=1).all()
    assert ((normals(corners) * mesh.normals[mesh.indices[:, 0]]).sum(axis=1) > 0).all()
    assert measure_mesh(level, "merged").size == (mesh.vertex_count, mesh.triangle_count)
    if not ceiling:  # no two outlines cross
        assert normals(corners)[:, 1].sum() / 2 == pytest.approx(30**2)


@settings(max_examples=12)
@given(noise("#V-G="), modes, st.integers(3, 5))
def test_chunks_fit_without_cracks(rows, walls, side):
    level = relief(rows, walls=walls, seal=True)
    chunks = [mesh_layout(lay_out(level, "merged", box, side)) for box in level.box.split(side)]
    corners = np.concatenate([chunk.positions[chunk.indices] for chunk in chunks])
    assert area(corners) == pytest.approx(area(triangles(level)), rel=1e-5)
    assert len(loose_sides(corners)) < 2 * len(loose_sides(triangles(level, "culled")))


def test_there_is_no_seam_between_the_blocks_that_are_smoothed_apart():
    made = load_settings(None, {"walls": "organic"}, {})
    grid = generate("caves", 260, 40, 1, made)
    whole, shifted = (
        build_sector_map(Level(each, made)).corners.table for each in (grid, grid[:, 100:])
    )
    offsets = (
        each.offsets[(each.cols > left) & (each.cols < left + 40)]
        for each, left in ((whole, 170), (shifted, 70))
    )
    assert np.allclose(*(np.sort(each, axis=0) for each in offsets), atol=0.002)


@settings(max_examples=25)
@given(noise("#") | noise("#L$D"), modes, coverage_seeds)
def test_the_same_cells_can_be_reached(rows, walls, seed):
    """Compare where the body fits, on a fine raster, with the regions of whole cells."""
    level, fine = on_strokes(relief(rows, walls=walls), seed), 24
    sector_map = build_sector_map(level)
    found = find_edges(sector_map)
    starts, ends, _, _ = found.take(is_barrier(sector_map, found))
    dots = (starts + np.linspace(0, 1, 300)[:, None, None] * (ends - starts)).reshape(-1, 2)
    places = (np.indices((15 * fine,) * 2)[::-1].reshape(2, -1).T + 0.5) / fine
    is_free = sector_map.sectors.is_open[sector_map.rasterize(fine)].ravel()
    nearest, _ = spatial.KDTree(dots).query(places[is_free], distance_upper_bound=Body().radius)
    is_free[is_free] = np.isinf(nearest)
    for lamp in np.transpose(np.nonzero(level.grid == level.settings.index("lamp"))[::-1]):
        is_free &= np.hypot(*(places - lamp - 0.5).T) > 0.53
    labels, _ = ndimage.label(is_free.reshape(15 * fine, -1), np.ones((3, 3)))
    cols, rows = level.find(level.is_passable)
    owners = sector_map.upsample(np.arange(15 * 15).reshape(15, 15), fine)
    found = [
        np.bincount(labels[(owners == row * 15 + col) & (labels > 0)], minlength=1).argmax()
        for col, row in zip(cols, rows, strict=True)
    ]
    expected = region_graph(level).regions.label_at(cols, rows)
    assert all(found) and len(set(zip(found, expected, strict=True))) == len(set(found)) == len(
        set(expected)
    )


def test_the_player_slides_round_the_wall_that_is_drawn_without_catching():
    level = shape(18, lambda x, y: np.hypot(x, y) < 8)
    game, corners = play(level, at=(10, 3), yaw=40), triangles(level)
    trail = walk(game, 12, turn=0.095)[200:]
    assert np.hypot(*np.diff(trail[:, :2], axis=0).T).min() > 0.02
    for col, row, _ in trail[::60]:
        nearest = cast(corners, point(level, col, row, 1), rays(np.arange(0, 6.28, 0.02)))[0].min()
        assert nearest / 2 == pytest.approx(Body().radius, abs=0.01)


@settings(max_examples=8)
@given(noise("#V^$"), modes, st.integers(0, 99))
def test_a_random_walk_never_enters_a_wall_or_floor(rows, walls, seed):
    level = relief(rows, walls=walls)
    game, inputs = play(level, at=(7, 7)), np.random.default_rng(seed).uniform(-1, 1, (10, 2))
    trail = np.concatenate([walk(game, 0.4, right=a, turn=b, run=True) for a, b in inputs])
    sector_map = build_sector_map(level)
    under = sector_map.sectors.take(sector_map.locate(trail[:, 0], trail[:, 1]))
    assert under.is_open.all() and (trail[:, 2] > under.floor).all()
    game.teleport(game.player.col, game.player.row)
    assert not game.is_solid(game.player.col, game.player.row)


@pytest.mark.parametrize("run", [1, 3])
def test_light_does_not_stripe_a_slanting_wall(opengl, run):
    Image.new("RGB", (8, 8), "#AAAAAA").save("plain.png")
    x, y = np.meshgrid(*[np.arange(30) - 14.5] * 2)
    cells = np.where(y * run > x + 0.1, ".", "#")
    cells[16, 11] = "L"
    level = relief(joined(cells), 'tiles.wall.texture = "plain.png"', walls="smooth")
    line = shot(level, at=(15, 17), yaw=45 / run)[98:104].mean(axis=(0, 2))
    xs = np.linspace(-1, 1, len(line))
    assert np.abs(np.polyval(np.polyfit(xs, line, 5), xs) - line).max() < 0.03 * line.mean()


def test_the_tabletop_picture_and_its_few_walls_follow_the_curve():
    for name in "red", "blue":
        Image.new("RGB", (1, 1), name).save(f"{name}.png")
    toml = 'tiles.wall.texture = "red.png"\ntiles.floor.texture = "blue.png"'
    export(shape(18, lambda x, y: np.hypot(x, y) < 8, toml=toml), "a.dd2vtt")
    data = json.loads(Path("a.dd2vtt").read_text())
    radii = np.array(
        [np.hypot(p["x"] - 10, p["y"] - 10) for line in data["line_of_sight"] for p in line]
    )
    assert 12 < len(radii) < 45 and np.abs(radii[radii < 9] - 8).max() < 0.25
    red, _, blue = np.asarray(Image.open(BytesIO(base64.b64decode(data["image"])))).T
    radii = np.hypot(*(np.indices(red.shape) / data["resolution"]["pixels_per_grid"] - 10))
    assert radii[blue > red].max() < 8.25 and radii[red > blue].min() > 7.75


@pytest.mark.parametrize("size", [7, 8, 9, 10, 11])
def test_a_small_circle_is_rounded_too(size):
    picture = Image.new("1", (size + 2, size + 2))
    ImageDraw.Draw(picture).ellipse((1, 1, size, size), 1)
    corners = triangles(shape(size + 2, lambda *_: np.asarray(picture)))
    distances, _ = cast(corners, np.array([0, 1.1, 0]), rays(np.arange(0.01, 6.28, 0.05)))
    assert np.ptp(distances / 2) < 0.55


def test_baking_opens_no_crack():
    level = shape(14, lambda x, y: np.hypot(x, y) < 6, seal=True)
    mesh = build_mesh(level, "culled")
    parts = [subdivide(level, faces_of(mesh, part), 4)[0] for part in mesh.parts]
    corners = np.concatenate([faces.positions[faces.indices] for faces in parts])
    assert not len(loose_sides(corners[np.hypot(*corners.mean(axis=1).T[::2]) < 13]))


def test_wrong_walls_are_named(run):
    relief(random_rows(3, 3, "."))
    assert "smooth" in run("info", "relief.txt", "--walls", "round", status=2).err
