"""How the themes' scatter fits its place: what hangs, what the eye could enter, and purposes."""

import numpy as np
import pytest
from kit import shot, themed

from dungeon3d.grid.regions import find_regions
from dungeon3d.level.decor.furniture import depth_at_eye
from dungeon3d.level.decor.scatter import scatter_in
from dungeon3d.level.level import SQUARE
from dungeon3d.options import THEME_NAMES


def rooms(room, count=6):
    """Return count × count copies of a room's rows, with walls between them."""
    rows = ["#".join([row] * count) for row in room.split()]
    return " ".join([*rows, "#" * len(rows[0])] * count)


def placed(level):
    """Return a level's scatter, and the decor of each item."""
    found = scatter_in(level, level.box)
    return found, [level.settings.decor[tile - len(level.tiles)] for tile in found.tiles]


def names(rows, theme="castle"):
    return {each.tile.name for each in placed(themed(rows, theme))[1]}


@pytest.mark.parametrize("theme", ["castle", "crypt"])
def test_a_chandelier_is_one_piece_up_to_its_top(theme):
    (art,) = (
        it.tile.art for it in themed("@", theme).settings.decor if it.tile.name == "chandelier"
    )
    is_drawn = art.still[..., 3] > 0
    labels = find_regions(is_drawn).labels()
    top, *_, bottom = (row[row > 0] for row in labels if row.any())
    assert is_drawn[0].any() and set(top) & set(bottom)


@pytest.mark.parametrize("theme", THEME_NAMES)
def test_the_eye_cannot_enter_a_tall_prop(theme):
    level = themed(rooms("..... " * 4), theme, 'walls = "square"')
    found, decor = placed(level)
    tall = [n for n, each in enumerate(decor) if each.kind == "prop" and depth_at_eye(each.tile)]
    assert tall
    for n in tall:
        cell = np.array(level.to_world(found.cols[n] + 0.5, found.rows[n] + 0.5))
        from_wall = (found.feet[n, ::2] - cell) @ found.normals[n] + SQUARE / 2
        front = from_wall - decor[n].tile.sprite_depth / 2 + depth_at_eye(decor[n].tile)
        assert 0 < front < SQUARE / 4, decor[n].tile.name


def test_trees_keep_out_of_passages():
    trees = {"tree", "cherry", "cypress"}
    assert trees <= names(rooms("..... " * 5), "garden")
    assert not trees & names(" ".join(["." * 31, ".#" * 15 + "."] * 15), "garden")


def test_a_pool_is_no_library_and_a_large_room_no_barracks():
    assert {"shelf", "bed"} <= names(rooms("..... " * 5))
    assert not {"shelf", "bed"} & names(rooms("..... " + ".~~~. " * 3 + "....."))
    assert {"table", "bed"} & names(rooms("......... " * 8)) == {"table"}


def test_the_chambers_of_a_cave_differ():
    assert {"quartz", "toadstools", "spires", "nest"} <= names(rooms("...... " * 6), "cave")


@pytest.mark.usefixtures("opengl")
def test_the_runes_on_a_door_show_in_the_dark():
    off = "".join(f"decor.{it.tile.name} = false\n" for it in themed("@", "crypt").settings.decor)
    brightest = [
        shot(themed(f". {each} . . @", "crypt", off + "lantern = false"), yaw=0)[..., 1].max()
        for each in "D#"
    ]
    assert brightest[0] > brightest[1] + 30
