"""How the themes' scatter fits its place: what hangs, what the eye could enter, and purposes."""

import numpy as np
import pytest
from kit import shot, themed

from dungeon3d.grid.regions import find_regions
from dungeon3d.level.body import EYE_HEIGHT, HEAD_CLEARANCE
from dungeon3d.level.decor.furniture import depth_at_eye
from dungeon3d.level.decor.scatter import scatter_in
from dungeon3d.level.level import SQUARE
from dungeon3d.mesh.shapes import sprite_shape
from dungeon3d.options import THEME_NAMES


def rooms(room, count=6):
    """Return count × count copies of a room's rows, with walls between them."""
    rows = ["#".join([row] * count) for row in room.split()]
    return " ".join([*rows, "#" * len(rows[0])] * count)


def placed(level):
    """Return a level's scatter, and the decor of each item."""
    found = scatter_in(level, level.box)
    return found, [level.settings.decor[tile - len(level.tiles)] for tile in found.tiles]


def front_at_eye(tile):
    """Return how far ahead of its middle a solid's mesh reaches, from just under the eye up."""
    shape = sprite_shape(tile)
    corners = shape.positions[shape.indices]
    along_sides = np.linspace(corners, np.roll(corners, 1, axis=1), 32)
    _, y, z = along_sides.reshape(-1, 3).T
    return z[y > EYE_HEIGHT - HEAD_CLEARANCE].max(initial=-tile.sprite_depth / 2)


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
        front = from_wall + front_at_eye(decor[n].tile)
        assert 0 < front < SQUARE / 4, decor[n].tile.name


@pytest.mark.parametrize(("name", "way"), [("stalagmite", 1), ("dripstone", -1)])
def test_spikes_taper_away_from_the_rock_that_they_grow_on(name, way):
    (tile,) = (it.tile for it in themed("@", "cave").settings.decor if it.tile.name == name)
    positions, normals, uvs, *_ = sprite_shape(tile)
    x, y, z = (positions / (tile.sprite_width, tile.sprite_height, tile.sprite_depth)).T
    assert np.abs([x, y - 0.5, z]).max() == pytest.approx(0.5)
    assert (way * normals[:, 1] > 0).all()
    assert len(np.unique(positions[way * (y - 0.5) > 0.49], axis=0)) == 1
    assert (uvs.min(), uvs.max()) == (0, 1)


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
