"""Tabletop files and prints of levels with several cells to a square, or a floor picture."""

from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from kit import EVERY_TILE, RELIEF, ROOT, joined, level_of, rows_of
from PIL import Image
from scipy.ndimage import binary_dilation, label
from test_solid import printed, read_stl, tops
from test_vtt import exported

from dungeon3d import DungeonError, export, load
from dungeon3d.grid import CellGrid, lookup
from dungeon3d.options import WALLS
from dungeon3d.write.solid.ruled import with_whole_squares


def enlarged(rows, n):
    """Repeat each symbol n times both ways."""
    return " ".join("".join(s * n for s in row) for row in rows.split() for _ in range(n))


def scaled(rows, n, toml="", **options):
    """Load rows as a text map with n cells to a square."""
    Path("a.txt").write_text(rows.replace(" ", "\n"))
    Path("a.toml").write_text(toml)
    return load("a.txt", square_cells=n, **options)


def ruled(level, first, pitch):
    """Give a level the grid of a map that is ruled every `pitch` cells, from `first`."""
    size = level.width + pitch / 2, level.height + pitch / 2
    return replace(level, source=replace(level.source, squares=CellGrid.over(size, pitch, first)))


def points(entries):
    return np.array([complex(each["x"], each["y"]) for each in entries])


def segments(data):
    """Return the (n, 2) complex segments of all wall lines and portals."""
    lines = [*data["line_of_sight"], *(portal["bounds"] for portal in data["portals"])]
    return np.array([pair for line in lines for pair in pairwise(points(line))])


def is_blocked(data, start, ends):
    """Whether the sight from a point to each of some others crosses a wall line or a portal."""
    a, b = (segments(data).T[:, :, None] - start) / (ends - start)
    with np.errstate(all="ignore"):
        crossing = a.real + (b.real - a.real) * a.imag / (a.imag - b.imag)
    return ((a.imag * b.imag <= 0) & (crossing > 0) & (crossing < 1)).any(axis=0)


def slanted_wall(degrees, n, width=1.0, thickness=1.5):
    """Draw a room of 8×8 squares, halved by a wall `thickness` cells thick that has a door."""
    rows, cols = np.indices((8 * n, 8 * n)) + 0.5 - 4 * n
    place = (cols + 1j * rows) / np.exp(1j * np.radians(degrees))
    in_wall = np.where(abs(place.real) < width * n / 2, "D", "#")
    cells = np.where(abs(place.imag - 0.25) < thickness / 2, in_wall, ".")
    cells[[0, -1]] = cells[:, [0, -1]] = "#"
    return joined(cells)


@pytest.mark.parametrize(("n", "pixels"), [(2, 32), (3, 100), (8, 20), (7, 8)])
def test_an_enlarged_level_gives_the_same_tabletop_file(n, pixels):
    (small, expected), (large, seen) = (
        exported(scaled(enlarged(EVERY_TILE, each), each), square_pixels=pixels) for each in (1, n)
    )
    for key in "resolution", "line_of_sight", "portals", "lights":
        assert large[key] == small[key]
    assert np.abs(np.asarray(seen, int) - np.asarray(expected, int)).mean() < 0.5


def test_a_last_part_of_a_square_is_filled_out():
    data, picture = exported(scaled("##### #..L# #####", 4), square_pixels=20)
    assert data["resolution"]["map_size"] == {"x": 2, "y": 1} and picture.size == (40, 20)
    assert data["lights"][0]["position"] == {"x": 0.875, "y": 0.375}
    assert points(data["line_of_sight"][0]).real.max() == 1.25
    is_drawn = (np.asarray(picture) != np.asarray(picture)[-1, -1]).any(axis=2)
    assert is_drawn[:15, :25].mean() > 0.95 and not is_drawn[15:].any()


@pytest.mark.parametrize("walls", WALLS)
@pytest.mark.parametrize(("n", "width"), [(2, 1.5), (3, 1), (4, 2.5), (8, 1)])
def test_a_door_at_any_angle_is_one_portal_that_no_sight_passes(n, width, walls):
    for degrees in range(0, 180, 15):
        level = scaled(slanted_wall(degrees, n, width), n, walls=walls)
        data, axis = exported(level, square_pixels=8)[0], np.exp(1j * np.radians(degrees))
        (portal,) = data["portals"]
        start, end = points(portal["bounds"])
        assert abs(end - start) == pytest.approx(width, abs=1.6 / n)
        assert abs(((end - start) / axis).imag) < 1.1 / n
        assert np.exp(1j * portal["rotation"]) == pytest.approx(
            (end - start) / abs(end - start), abs=0.01
        )
        beyond = 4 + 4j + axis * (np.linspace(-2.5, 2.5, 2001) + 1.5j)
        for eye in -0.7 - 1j, -1j, 0.7 - 1j:
            assert is_blocked(data, 4 + 4j + axis * eye, beyond).all(), degrees


@pytest.mark.parametrize(
    "middle",
    [
        "....DDDD.... ....DDDD.... ####DDDD####",  # a thick door in a thin wall
        "............ ####DDSS#### ......SS....",  # a door that ends at a secret
        "....DDDD.... ####....#### ............",  # a door that touches only at its corners
    ],
)
def test_a_portal_finds_jambs_that_are_not_in_line_with_it(middle):
    floor = " ".join(["." * 12] * 4)
    data, _ = exported(scaled(f"{floor} {middle} {floor}", 4))
    for x in 0.5, 1.5, 2.5:
        assert is_blocked(data, x + 0.2j, np.linspace(0, 3, 1001) + 2.5j).all()


def test_a_slanted_door_is_drawn_along_its_portal():
    Image.new("RGB", (1, 1), "magenta").save("door.png")
    level = scaled(slanted_wall(30, 4, 1.5), 4, 'tiles.door.texture = "door.png"')
    data, picture = exported(level, square_pixels=50)
    red, green, _ = np.asarray(picture, int).transpose(2, 0, 1)
    y, x = np.nonzero((red > 50) & (green < 8))
    start, end = points(data["portals"][0]["bounds"])
    along = ((x + 1j * y) / 50 - start) / (end - start)
    assert np.ptp(along.real) > 0.85 and np.abs(along.imag).max() < 0.13


def test_a_small_dab_is_a_whole_sprite_and_neighbours_are_drawn_over_each_other():
    cells = np.full((12, 12), ".")
    bare = np.asarray(exported(scaled(joined(cells), 4))[1])

    def covered(*cols):
        dabs = cells.copy()
        dabs[5, cols] = "$"
        return (np.asarray(exported(scaled(joined(dabs), 4))[1]) != bare).any(axis=2)

    assert covered(4).any(axis=0).sum() > 50
    assert (covered(4, 6) == covered(4) | covered(6)).mean() > 0.999
    assert covered(0, 11).any()


def test_a_floor_picture_is_the_picture_and_is_extended_in_its_own_colour():
    art = np.full((60, 110, 3), (240, 230, 200), np.uint8)
    art[20:40, 30:50] = 0
    Image.fromarray(art).save("art.png")
    data, picture = exported(scaled(EVERY_TILE, 2, floor_picture="art.png"), square_pixels=20)
    assert picture.size == (120, 60) and np.array_equal(np.asarray(picture)[:, :110], art)
    assert picture.getpixel((115, 30)) == (240, 230, 200) and len(data["portals"]) == 2


@pytest.mark.parametrize("pitch", [3, 3.25])
def test_the_grid_lies_on_the_lines_ruled_on_a_map(pitch):
    Image.new("RGB", (1, 1), "red").save("red.png")
    level = scaled("####### #.....# #..L..# #.....# #######", 3, 'tiles.wall.texture = "red.png"')
    data, picture = exported(ruled(level, (-2.5, -1.5), pitch), square_pixels=78)
    lamp = points([data["lights"][0]["position"]])
    assert lamp == pytest.approx((6 + 4j) / pitch, abs=1e-3)
    red, green, _ = np.asarray(picture).transpose(2, 0, 1)
    y, x = np.nonzero((red > 60) & (green == 0))
    corners = segments(data) * 78
    assert (x.min(), y.max() + 1) == pytest.approx((corners.real.min(), corners.imag.max()), abs=1)
    assert x.min() == 2.5 * 78 / pitch


def test_another_scale_overrules_the_ruled_lines():
    level = ruled(scaled(enlarged("#.", 6), 6), (-1, -1), 3)
    assert exported(level)[0]["resolution"]["map_size"] == {"x": 2, "y": 1}


def test_limits_count_squares():
    assert exported(scaled("." * 2048, 4))[1].size == (10_240, 20)
    with pytest.raises(DungeonError, match="513×1 squares"):
        exported(scaled("." * 2049, 4))
    assert printed(scaled(("#" * 300 + " ") * 300, 8), square=8)
    with pytest.raises(DungeonError, match="257×256 squares"):
        export(level_of(("." * 514 + " ") * 512, square_cells=2), "a.stl")


@given(rows_of("#####..~L^V-", side=8), st.sampled_from([2, 3, 5]), st.booleans())
def test_an_enlarged_level_gives_the_same_print(rows, n, seal):
    rows += " " + "." * len(rows.split()[0])
    small, large = (
        printed(scaled(enlarged(rows, each), each, RELIEF, seal=seal)) for each in (1, n)
    )
    assert large.extents == pytest.approx(small.extents, abs=0.01)
    assert (large.volume, large.area) == pytest.approx((small.volume, small.area), rel=1e-3)


def test_an_enlarged_level_loses_the_same_rock_and_has_the_same_parts():
    rows = joined(np.pad([list(".#####..D.")], 4, constant_values="#"))
    found = []
    for n in 1, 4:
        *parts, layout = export(scaled(enlarged(rows, n), n), "p.stl", square=20, bed=(90, 90))
        found.append(([read_stl(each).volume for each in parts], layout.read_bytes()))
    assert len(found[0][0]) == 3 and found[1][0] == pytest.approx(found[0][0], rel=1e-4)
    assert found[1][1] == found[0][1]


@pytest.mark.parametrize("walls", WALLS)
@pytest.mark.parametrize("n", [3, 8])
def test_thin_slanted_walls_are_watertight_whole_and_in_parts(n, walls):
    level = scaled(slanted_wall(33, n, thickness=1), n, walls=walls)
    whole = printed(level)
    parts = [read_stl(each) for each in export(level, "p.stl", square=20, bed=(60, 60))[:-1]]
    assert whole.body_count == 1 and whole.extents == pytest.approx((160, 160, 22), abs=0.1)
    assert sum(part.volume for part in parts) == pytest.approx(whole.volume, rel=2e-3)


def test_the_engraved_grid_lies_on_the_ruled_lines():
    mesh = printed(ruled(scaled(enlarged("....", 4), 4), (-1, 0), 4))
    assert mesh.bounds[:, 0].tolist() == pytest.approx([5, 85], abs=0.05)
    assert tops(mesh, [(x, 10) for x in (10, 20, 25, 30, 40)])[1].tolist() == [2, 1.5, 2, 2, 1.5]


def floor_span(mesh, start, step):
    """Return the mm of floor between the walls on either side of a point, along a unit step."""
    along = np.arange(-30, 30, 0.1) + 0.03
    is_wall = tops(mesh, np.add(start, along[:, None] * step))[1] > 10
    return along[is_wall & (along > 0)].min() - along[is_wall & (along < 0)].max()


def test_the_walls_of_an_ink_map_stand_outside_its_squares(run):
    Image.open(ROOT / "examples" / "barrow.png").save("a.png")
    level = load("a.png", auto=True)
    drawn, widened = (
        lookup(each.is_open & ~each.settings.of_kind("secret"), each.grid)
        for each in (level, with_whole_squares(level))
    )
    assert label(widened)[1] == label(drawn)[1] and widened[drawn].all()
    assert "may not fit" not in run("export", "a.png", "--auto", "-o", "a.stl").err

    corridor = "------ -####- -#..#- -#..#- -#..#- -#..#- -#..#- -####- ------"
    mesh = printed(ruled(scaled(corridor, 3), (-1.5, -1.5), 3), square=24)
    assert mesh.bounds[:, :2].ravel() == pytest.approx([16, 16, 56, 80], abs=0.1)
    assert floor_span(mesh, (36, 40), (1, 0)) == pytest.approx(24, abs=0.3)
    assert floor_span(mesh, (36, 48), (0, 1)) == pytest.approx(48, abs=0.3)


@given(rows_of("###-.S", side=6), st.integers(1, 3))
def test_moving_walls_back_opens_no_way_and_leaves_no_floor_unwalled(rows, n):
    cells = np.pad([list(row) for row in enlarged(rows, n).split()], 1, constant_values="#")
    level = ruled(scaled(joined(cells), 3), (-0.5, -0.5), 3)
    moved = with_whole_squares(level)
    drawn, widened = (each.grid == level.settings.index("floor") for each in (level, moved))
    assert label(widened)[1] == label(drawn)[1] and widened[drawn].all()
    assert moved.grid[binary_dilation(widened & ~drawn)].all()


def test_a_note_tells_of_a_passage_too_narrow_for_a_miniature(run):
    def notes(width, square):
        scaled(" ".join(["#" + "." * width + "#"] * 9), 4)
        return run("export", "a.txt", "-o", "a.stl", "--square-cells", 4, "--square", square).err

    assert "25 mm may not fit" in notes(3, 25.4)
    assert not (notes(4, 25.4) or notes(3, 34) or notes(3, 10))


def test_a_note_tells_of_walls_too_thin_to_print(run):
    def notes(rows, square):
        scaled(rows, 8)
        return run("export", "a.txt", "-o", "a.stl", "--square-cells", 8, "--square", square).err

    assert "--square 6.4 or more" in notes(slanted_wall(0, 8, thickness=1), 5)
    assert not notes(slanted_wall(0, 8, thickness=1), 6.4)
    assert not notes(enlarged("### #.# ###", 3), 5)
