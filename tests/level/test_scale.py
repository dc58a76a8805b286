"""Several cells to a square: an enlarged level is the same place, and thin walls are walls."""

import numpy as np
import pytest
from geometry import area, loose_sides, normals, triangles
from hypothesis import given, settings
from hypothesis import strategies as st
from kit import enlarged, fine, joined, rows_of, scaled, shot, walk
from PIL import Image, ImageDraw

from dungeon3d import DungeonError, build_mesh, load, play
from dungeon3d.author.check import check_level
from dungeon3d.level.decor.scatter import scatter_in
from dungeon3d.level.gates import door_travel, find_gates
from dungeon3d.level.navigation.start import find_start
from dungeon3d.level.sector_map import build_sector_map
from dungeon3d.mesh.trim.pillars import pillars
from dungeon3d.write.decor import whole_decor

SIDES = st.sampled_from([2, 3, 4, 5, 8])


def codes(level):
    return {finding.code for finding in check_level(level, 20).findings}


def thin_wall(degrees, door=0.5, symbol="D", squares=10):
    """Cells, 4 to a square, of a room halved by a thin wall; a door reaches `door` squares out."""
    rows, cols = np.indices((4 * squares,) * 2) - (2 * squares - 0.5)
    turn = np.exp(-1j * np.radians(degrees))
    at = (cols + 1j * rows) * turn + 0.01j
    cells = np.where(abs(at.imag - 0.3) < max(abs(turn.real), abs(turn.imag)) / 2, "#", ".")
    cells[(cells == "#") & (abs(at.real) < 4 * door)] = symbol
    cells[[0, -1]] = cells[:, [0, -1]] = "#"
    return cells


def put(cells, symbol, point):
    cells[int(point.imag), int(point.real)] = symbol


@settings(max_examples=25)
@given(rows_of("...##DSL$KVHG~", side=4), SIDES)
def test_an_enlarged_level_has_the_same_surface(rows, side):
    small, large = (triangles(scaled(rows, each)) for each in (1, side))
    assert area(large) == pytest.approx(area(small), rel=1e-3)
    assert np.ptp(large, axis=(0, 1)) == pytest.approx(np.ptp(small, axis=(0, 1)), abs=1e-3)


@pytest.mark.parametrize("side", [2, 4, 8])
def test_enlarged_stairs_are_the_same_stairs(side):
    small, large = (scaled("@===^ ####^", each, "wall_height = 4") for each in (1, side))
    heights = [
        np.unique(each[normals(each)[:, 1] != 0][..., 1]) for each in map(triangles, (small, large))
    ]
    assert heights[1] == pytest.approx(heights[0])
    trails = [walk(play(level, yaw=90), 2.5) for level in (small, large)]
    assert trails[1] / (side, side, 1) == pytest.approx(trails[0], abs=0.2)
    assert trails[0][-1, 2] == pytest.approx(3)


@pytest.mark.parametrize("theme", ["none", "castle"])
@pytest.mark.parametrize("side", [2, 3])
def test_an_enlarged_level_looks_the_same(opengl, side, theme):
    rows = "@.$.D..... ..L.#..L.. ~~..B....."
    levels = [scaled(rows, each, theme=theme) for each in (1, side)]
    for view in {"yaw": 115}, {"camera": "top"}:
        small, large = (shot(level, **view).reshape(30, 6, 40, 8, 3) for level in levels)
        assert np.abs((small - large).mean(axis=(1, 3))).mean() < 5


def test_an_enlarged_level_has_the_same_decor():
    rows = " ".join(["@" + "." * 11, *["." * 12] * 7])
    small, large = (scaled(rows, side, theme="castle") for side in (1, 4))
    found = [scatter_in(level, level.box) for level in (small, large)]
    assert len(found[0].tiles) > 8 and sorted(found[1].tiles) == sorted(found[0].tiles)
    gaps = np.abs(np.sort(found[1].feet, 0) - np.sort(found[0].feet, 0))
    assert (gaps < (0.01, 0.05, 0.01)).all()  # pendants follow the vault, whose facets differ


@pytest.mark.parametrize("side", [2, 3, 4, 8])
def test_an_enlarged_level_plays_the_same(side):
    trails = []
    for cells in 1, side:
        game = play(scaled("@$F+.D.!X", cells), yaw=90)
        trail = [walk(game, 2.5), walk(game, 4, use=True)]
        assert (game.treasure, game.keys, game.finished) == (1, {"key"}, False)
        assert game._run.world.score.hurts == 1 == game._run.world.score.all_treasure
        trails.append(np.concatenate(trail)[:240] / (cells, cells, 1))
    assert trails[1] == pytest.approx(trails[0], abs=0.1)


@settings(max_examples=40)
@given(rows_of("....##DSXV^!", side=4), SIDES)
def test_an_enlarged_level_has_the_same_mistakes(rows, side):
    small, large = (codes(scaled("@" + rows[1:], each, "wall_height = 4")) for each in (1, side))
    assert large - {"loose-door"} == small - {"loose-door"}


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("@F+X", set()),
        ("@+FX", {"locked-out", "unreachable-exit"}),
        ("@LX", {"unreachable-exit"}),
        ("@*X", {"unreachable-exit"}),
        ("@.L .L. L.X", set()),
        ("@..X #%#. #J..", set()),
        ("@.@.X", {"many-starts"}),
        ("@.. .D. ..X", {"loose-door"}),
    ],
)
@pytest.mark.parametrize("side", [2, 3, 4, 8])
def test_check_knows_keys_lamps_and_dangers_at_any_scale(rows, expected, side):
    assert codes(scaled(rows, side)) == expected


def test_a_lock_and_its_key_are_reported_where_they_are_painted():
    level = scaled("@+FX", 4)
    (lock,) = (each for each in check_level(level, 9).findings if each.code == "locked-out")
    assert level.tile_at(lock.col, lock.row).name == "lock"
    assert level.tile_at(*lock.key).name == "key"


@pytest.mark.parametrize("side", range(2, 9))
@pytest.mark.parametrize("wall", "#^")
def test_a_gap_must_be_over_half_a_square_for_the_player_and_for_check(side, wall):
    for gap in side // 2, side // 2 + 1:
        cells = np.array([list(row) for row in enlarged("##### #@.X# #...# #####", side).split()])
        cells[side : 3 * side, 2 * side + side // 2] = wall
        cells[2 * side : 2 * side + gap, 2 * side + side // 2] = "."
        level = fine(joined(cells), side, "wall_height = 4")
        game = play(level)
        game.teleport(1.5 * side, 2 * side + gap / 2, yaw=90)
        passes = walk(game, 1.5)[-1, 0] > 3 * side
        assert passes == (gap > side / 2)
        found = codes(level) - {"unreachable-area" * (wall == "^")}  # the top of the ledge
        assert found == (set() if passes else {"too-narrow", "unreachable-exit"})


def test_a_patch_is_one_thing_and_the_start_is_its_middle():
    cells = np.pad(np.full((12, 24), "."), 1, constant_values="#")
    cells[2, 2] = cells[2:4, 6:8] = cells[8:12, 14:22] = "$"
    cells[7:9, 3:6] = "@"
    game = play(fine(joined(cells), 4))
    places = [(each.col, each.row) for each in game.sprites("treasure")]
    assert places == [(2.5, 2.5), (7, 3), (16, 10), (20, 10)]
    assert (game.player.col, game.player.row) == (4.5, 8)


def test_an_entrance_is_wide_enough_to_stand_in():
    cells = np.pad(np.full((10, 14), "."), 1, constant_values="#")
    cells[-1, 2] = cells[0, 8:12] = "."
    start = find_start(fine(joined(cells), 4))
    assert (start.point, start.yaw) == ((10, 2), 180)


@pytest.mark.parametrize("degrees", [0, 18, 30, 45, 63, 90, 110, 135, 160])
def test_a_door_in_a_thin_wall_fits_it_and_seals_it(degrees):
    cells, along = thin_wall(degrees, symbol="+"), np.exp(1j * np.radians(degrees))
    put(cells, "@", 20 + 20j - 6j * along)
    put(cells, "X", 20 + 20j + 8j * along)
    level = fine(joined(cells), 4, "wall_height = 3")
    gates = find_gates(build_sector_map(level))
    assert len(gates.cols) == 1 and abs((gates.axes[0] / along).imag) < 0.2
    assert 3.3 < gates.widths[0] < 5.5 and abs(gates.middles[0] - (20 + 20j)) < 0.8
    assert codes(level) == {"locked-out", "unreachable-exit"}
    cracks = loose_sides(triangles(fine(joined(cells), 4, "halls = [{width=2, rise=1}]")))
    assert (np.abs(cracks).max(axis=(1, 2)) > 9).all(), "only the level's outside may be open"

    game = play(level, yaw=degrees + 180)
    walk(game, 2, use=True)
    assert not game.finished
    game.open(int(gates.cols[0]), int(gates.rows[0]))
    walk(game, 2)
    assert game.finished


@pytest.mark.parametrize("degrees", [18, 30, 45, 63])
def test_a_thin_slanted_wall_is_straight_and_evenly_thick(degrees):
    level = fine(joined(thin_wall(degrees, door=0)), 4)
    mesh = build_mesh(level)
    corners = mesh.positions[mesh.normals[:, 1] == 0]
    at = (corners[:, 0] + 1j * corners[:, 2]) * np.exp(-1j * np.radians(degrees)) * 2  # cells
    across = at.imag[(abs(at.real) < 10) & (abs(at.imag) < 2)]
    near, far = across[across < 0.3], across[across > 0.3]
    assert max(np.ptp(near), np.ptp(far)) < 0.45 and 0.4 < far.mean() - near.mean() < 1.2


@pytest.mark.parametrize("degrees", [0, 30, 45])
def test_no_light_leaks_through_a_thin_wall_or_its_door(opengl, degrees):
    cells, along = thin_wall(degrees), np.exp(1j * np.radians(degrees))
    put(cells, "@", 20 + 20j - 8j * along)
    dark = shot(fine(joined(cells), 4), yaw=degrees + 180)
    for step in -8, 0, 8:
        put(cells, "L", 20 + 20j + (step + 3j) * along)
    lit = fine(joined(cells), 4)
    assert (np.abs(shot(lit, yaw=degrees + 180) - dark).max(axis=2) > 12).mean() < 0.007
    assert (
        shot(lit, camera="top").mean()
        > 1.05 * shot(fine(joined(thin_wall(0)), 4), camera="top").mean()
    )


def test_a_wide_door_has_two_leaves_that_part():
    level = fine(joined(thin_wall(0, door=1)), 4)
    gates = find_gates(build_sector_map(level))
    assert gates.widths.tolist() == [4, 4] and len({*gates.cols}) == 1
    assert np.sign(door_travel(level, gates)).tolist() == [[-1, 0, 0], [1, 0, 0]]
    assert (gates.depths < 0.5).all(), "it must slide inside a wall that is one cell thick"


def test_a_thin_wall_has_one_pillar_at_its_end_and_none_at_its_steps(monkeypatch):
    spots = []

    def recording(context, walls, spacing):
        spots.append(found := real(context, walls, 10**6))
        return found

    real = pillars.__globals__["_pillar_spots"]
    monkeypatch.setitem(pillars.__globals__, "_pillar_spots", recording)
    cells = thin_wall(30, door=0)
    cells[1:-1, 24:-1] = "."
    level = fine(joined(cells), 4, theme="castle")
    whole_decor(level)
    places = np.concatenate([each.places for each in spots])
    inner = places[
        (np.minimum(places.real, places.imag) > 4) & (np.maximum(places.real, places.imag) < 36)
    ]
    assert len(inner) == 1 and abs(inner[0] - (24 + 22.5j)) < 1.2


@pytest.mark.parametrize("value", [0, 9, 2.5, "two", True])
def test_a_wrong_scale_is_refused(value):
    with pytest.raises(DungeonError, match="square_cells must be a whole number from 1 to 8"):
        fine("@.", 1, square_cells=value)


def test_a_door_that_lies_across_two_cells_is_kept_with_its_wall():
    painting = Image.new("RGB", (256, 256), "#787878")
    brush = ImageDraw.Draw(painting)
    brush.rectangle((16, 16, 239, 239), "#22B14C")
    brush.rectangle((0, 121, 255, 134), "#787878")
    brush.rectangle((96, 121, 159, 134), "#B97A57")
    level = load(painting, cell=16, square_cells=4)
    assert [level.tile_at(col, 7).name for col in (5, 6, 9, 10)] == ["wall", "door", "door", "wall"]


def test_a_large_blob_leaves_no_hole_in_the_floor_round_it():
    painting = Image.new("RGB", (256, 256), "#00A2E8")
    ImageDraw.Draw(painting).circle((128, 128), 27, "#FF7F27")
    level = load(painting, cell=16, square_cells=4)
    assert level.tile_counts == {"water": 255, "treasure": 1}


@pytest.mark.parametrize("col", range(2, 6))
def test_the_nook_behind_a_lamp_is_no_mistake(col):
    cells = np.pad(np.full((14, 14), "."), 1, constant_values="#")
    cells[3, col], cells[10, 10] = "L", "@"
    assert codes(fine(joined(cells), 4)) == set()
