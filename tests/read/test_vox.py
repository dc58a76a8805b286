"""MagicaVoxel files, and the settings that name them."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from kit import themed
from vox_kit import chunk, group, ints, model, palette, shape, table, transform, vox, write_sign

import dungeon3d
from dungeon3d.errors import DungeonError
from dungeon3d.level.voxels import GLOWING, MATTE
from dungeon3d.read.vox import default_palette, parse_vox

THING = 'tiles.thing = {{ kind = "sprite", symbol = "T", {} }}'
BAR = model((4, 1, 1), [(x, 0, 0, 1 + x) for x in range(4)])
REDS = palette(*((n, 0, 0) for n in range(1, 9)))


def scene(*more, **second):
    """A bar along x, and a single voxel that is placed by `second`."""
    nodes = transform(0, 1), group(1, 2, 4), transform(2, 3), shape(3, 0), shape(5, 1)
    return vox(BAR, model((1, 1, 1), color=8), *nodes, transform(4, 5, **second), REDS, *more)


def test_z_is_up_and_the_front_is_at_the_lowest_y():
    voxels = [(5, 5, 5, 1), (6, 5, 5, 2), (5, 6, 5, 3), (6, 6, 5, 4), (5, 5, 7, 5)]
    found = parse_vox(vox(model((126, 126, 126), voxels), REDS))
    assert found.front_view()[..., 0].tolist() == [[5, 0], [0, 0], [1, 2]]
    assert found.top_view()[..., 0].tolist() == [[3, 4], [5, 2]]


def test_a_file_without_a_palette_has_the_default():
    colors = default_palette()
    assert len(colors) == 256
    assert [bytes(colors[n]).hex() for n in (1, 2, 7, 37, 215, 216, 226, 245, 255)] == [
        *("ffffff", "ffffcc", "ffccff", "ccffff", "000033", "ee0000", "00ee00", "000011", "111111")
    ]
    assert parse_vox(vox(model((1, 1, 1), color=216))).colors.ravel().tolist() == [238, 0, 0]


def test_a_scene_is_joined_without_what_is_hidden():
    assert parse_vox(scene(t="1 0 1")).front_view()[..., 0].tolist() == [[0, 0, 0, 8], [1, 2, 3, 4]]
    hidden_layer = chunk("LAYR", ints(3) + table(hidden=1) + ints(-1))
    for data in scene(t="1 0 1", hidden=1), scene(hidden_layer, t="1 0 1", layer=3):
        assert parse_vox(data).kinds.shape == (1, 1, 4)


def test_a_transform_turns_a_model():
    x_to_minus_z = 1 | 2 << 2 | 1 << 5 | 1 << 6
    found = parse_vox(vox(BAR, transform(0, 1, r=x_to_minus_z), shape(1, 0), REDS))
    assert found.front_view()[..., 0].tolist() == [[1], [2], [3], [4]]


def test_frames_without_a_scene_show_the_first():
    frames = chunk("PACK", ints(2)), BAR, model((2, 2, 2))
    assert parse_vox(vox(*frames)).kinds.shape == (1, 1, 4)


def test_an_emissive_material_glows():
    found = parse_vox(vox(BAR, chunk("MATL", ints(2) + table(type="_emit")), chunk("rCAM", b"x")))
    assert found.kinds.ravel().tolist() == [MATTE, GLOWING, MATTE, MATTE]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"\x89PNG", "not a MagicaVoxel"),
        (vox(BAR)[:-1], "damaged"),
        (vox(), "damaged"),
        (vox(model((2, 2, 2), [(2, 0, 0, 1)])), "damaged"),
        (vox(model((2, 2, 2), [])), "no voxels"),
        (vox(model((65, 1, 1))), "65×1×1 voxels are over the limit of 64"),
        (scene(t="0 0 2000000000"), "over the limit of 64"),
        (scene(r=0), "damaged"),
        (vox(BAR, transform(0, 1), group(1, 0, 0)), "limit of 1000 parts"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_in_one_line(data, words):
    Path("t.vox").write_bytes(data)
    with pytest.raises(DungeonError, match=rf"^t\.vox: [^\n]*{words}[^\n]*a model named in"):
        themed("@T", toml=THING.format('model = "t.vox"'))


def test_a_model_that_is_given_as_a_texture():
    write_sign()
    with pytest.raises(DungeonError, match="give it as the tile's model"):
        themed("@T", toml=THING.format('texture = "t.vox"'))


@settings(max_examples=400)
@given(st.data())
def test_any_damage_gives_a_model_or_an_error(data):
    damaged = bytearray(scene(chunk("MATL", ints(2) + table(type="_emit")), t="1 0 1", r=17))
    structure = st.integers(0, damaged.index(b"RGBA") + 12) | st.integers(-50, -1)
    extremes = st.sampled_from([ints(n) for n in (-1, 0, 1, 3, 255, 2**31 - 1, -(2**31))])
    for at, patch in data.draw(st.lists(st.tuples(structure, st.binary(max_size=4) | extremes))):
        start = at % len(damaged)
        damaged[start : start + len(patch)] = patch
    try:
        found = parse_vox(bytes(damaged[: data.draw(st.none() | structure)]))
    except DungeonError as error:
        assert "\n" not in str(error)
    else:
        assert found.kinds.any() and max(found.kinds.shape) <= 64


def test_a_model_and_a_picture_replace_each_other():
    write_sign()
    level = themed("@$", toml='tiles.treasure.model = "t.vox"')
    chest = level.tile_at(2, 1)
    assert (chest.sprite_width, chest.sprite_depth) == pytest.approx((0.75, 0.75 / 4))
    flat = themed("@T", toml='tiles.t = { like = "treasure", symbol = "T", texture = "signpost" }')
    assert not flat.tile_at(2, 1).is_solid
    with pytest.raises(DungeonError, match="has a model, so its shape does nothing"):
        themed("@T", toml=THING.format('model = "t.vox", shape = "box"'))


def test_a_tint_recolours_a_model():
    write_sign()
    tile = themed("@T", toml=THING.format('model = "t.vox", tint = "#00C800"')).tile_at(2, 1)
    assert (tile.art.voxels.colors == (0, 200, 0)).all()


def test_a_model_is_followed_and_saved_settings_find_it():
    write_sign()
    level = themed("@T", toml=THING.format('model = "t.vox"'), square_cells=2)
    assert Path("t.vox") in level.inputs
    Path("out").mkdir()
    dungeon3d.export(level, "out/copy.txt")
    again = dungeon3d.load("out/copy.txt").tile_at(2, 1)
    assert np.array_equal(again.art.still, level.tile_at(2, 1).art.still)
