"""Furniture: how rooms are found and furnished, and where nothing may stand."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from kit import enlarged, joined, rows_of, themed
from vox_kit import write_sign

from dungeon3d import DungeonError
from dungeon3d.grid import COMPASS
from dungeon3d.level.decor.scatter import scatter_in
from dungeon3d.level.things import home_cells, painted_yaws, things_of
from dungeon3d.options import THEME_NAMES

HALL = "....... " * 5 + "###D### ###@###"  # 7 across and 5 down, with a door in the south


def furnished(rows, arrangement, keys="", **options):
    """Return the (column, row, yaw) of each piece of the only furniture, in squares."""
    write_sign()
    names = [each.tile.name for each in themed("@").settings.decor]
    toml = 'walls = "square"\n' + "".join(f"decor.{name} = false\n" for name in names)
    prop = f'kind = "prop", model = "t.vox", height = 1, rooms.any = "{arrangement}"{keys}'
    level = themed(rows, toml=f"{toml}decor.thing = {{ {prop} }}", **options)
    found = scatter_in(level, level.box)
    points = (np.array(level.to_grid(*found.feet.T[::2].astype(float))) - 1) / level.square_cells
    return sorted(zip(*points.round(2).tolist(), found.yaws.tolist(), strict=True))


@pytest.mark.parametrize("cells", [1, 2, 3, 4])
def test_the_end_is_opposite_the_door(cells):
    rows = enlarged("###### " + "#....# " * 6 + "##D### ##@###", cells)
    assert furnished(rows, "end", square_cells=cells) == [(3, 1.08, 180)]


def test_one_stands_in_the_middle_and_one_in_each_corner():
    assert [each[:2] for each in furnished(HALL, "middle")] == [(3.5, 2.5)]
    corners = np.array(furnished(HALL, "corner"))[:, :2]
    assert len(corners) == 4 and (np.minimum(corners, (7, 5) - corners) < 0.3).all()


def test_the_long_walls_are_lined_but_for_the_door():
    north = {(col + 0.5, 0.08, 180) for col in range(7)}
    south = {(col + 0.5, 4.92, 0) for col in range(7) if col != 3}
    assert set(furnished(HALL, "wall")) == north | south


def test_rows_face_the_end_and_leave_an_aisle():
    found = furnished("..... " * 7 + "##D## ##@##", "rows", ", spacing = 2")
    assert found == [(col, row, 0) for col in (1.5, 3.5) for row in (1.5, 3.5, 5.5)]


def test_a_purpose_keeps_to_its_floor_and_passages_stay_empty():
    assert furnished("...#GGG ...#GGG ...#GGG", "middle", ', on = ["grass"]')[0][:2] == (5.5, 1.5)
    assert not furnished("........ @.......", "wall")


def test_a_wrong_place_is_refused():
    with pytest.raises(DungeonError, match=r"decor\.thing\.rooms.*roof"):
        furnished(HALL, "roof")


def test_painting_in_one_room_moves_no_furniture_in_others():
    down, across = np.indices((90, 90))
    cells = np.where((across % 7 == 6) | (down % 6 == 5), "#", ".")
    cells[(across % 7 == 6) & (down % 6 == 2)] = "D"

    def furniture():
        level = themed(joined(cells), toml="decor.torch = false")
        found = scatter_in(level, level.box)
        is_furniture = np.array([bool(each.rooms) for each in level.settings.decor])
        found = found.take(is_furniture[found.tiles - len(level.tiles)])
        return set(map(tuple, np.c_[found.tiles, found.feet].tolist())), level

    before, level = furniture()
    cells[60:62, 63:65] = "#"  # in a room that two blocks share
    moved = np.array(list(before ^ furniture()[0]))
    cols, rows = level.to_grid(moved[:, 1], moved[:, 3])
    assert len({each[0] for each in before}) >= 10
    assert 64 <= cols.min() <= cols.max() <= 70 and 61 <= rows.min() <= rows.max() <= 66


@settings(max_examples=25)
@given(rows_of("." * 24 + "GG##DS~=$^V", side=12), st.sampled_from(THEME_NAMES))
def test_solids_stand_alone_on_plain_floor_and_tall_ones_by_a_wall(rows, theme):
    level = themed(rows, theme, 'walls = "square"')
    found = scatter_in(level, level.box)
    decor = [level.settings.decor[tile - len(level.tiles)] for tile in found.tiles]
    taken = set()
    for each, foot, *cell in zip(decor, found.feet, found.cols, found.rows, strict=True):
        if each.tile.is_solid and each.kind != "pendant":
            col, row = map(int, cell)
            under = level.tile_at(col, row)
            around = {level.tile_at(col + x, row + y).kind for x, y in COMPASS}
            assert under.symbol in ".G^V" and foot[1] == pytest.approx(under.floor_height)
            assert not around & {"door", "stairs"} and (col, row) not in taken
            assert each.height < 1.4 or "wall" in around
            taken.add((col, row))


@pytest.mark.parametrize(
    ("rows", "yaw"), [("~~~~~~ @...X~ ~~~~~~", 270), ("@DX", 270), (".XX. .... .... .@..", 180)]
)
def test_an_exit_faces_the_way_to_it(rows, yaw):
    level = themed(rows)
    exits = things_of(level, level.settings.index("exit"))
    assert set(painted_yaws(level, *home_cells(exits))) == {yaw}
