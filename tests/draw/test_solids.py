"""Solid sprites: their meshes, and how they are drawn and exported."""

from pathlib import Path

import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from kit import shot, themed
from PIL import Image
from vox_kit import chunk, ints, model, palette, table, vox, write_sign

import dungeon3d
from dungeon3d.draw.offscreen import draw_picture
from dungeon3d.level.navigation.start import require_start
from dungeon3d.level.voxels import Voxels, picture_voxels
from dungeon3d.mesh.voxels import mesh_voxels
from dungeon3d.visibility.camera import eye_camera
from dungeon3d.world.walker import Input
from dungeon3d.world.world import World

THING = 'decor = false\ntiles.thing = {{ kind = "sprite", symbol = "T", height = 1.5, {} }}\n'
SIGN = THING.format('model = "t.vox"')


def share_of(picture, channel):
    """The fraction of a picture that is of one pure colour."""
    others = np.delete(picture, channel, axis=2).max(axis=2)
    return (picture[..., channel] > 30 + 3 * others).mean()


@settings(max_examples=60)
@given(
    arrays(np.uint8, array_shapes(min_dims=3, max_dims=3, max_side=5), elements=st.integers(0, 2))
)
def test_a_mesh_encloses_its_voxels_and_shows_their_colours(kinds):
    kinds[0, 0, 0] = 1
    channels = np.random.default_rng(0).integers(3, size=kinds.shape)
    mesh = mesh_voxels(Voxels(kinds, 255 * np.eye(3, dtype=np.uint8)[channels]))
    high, deep, wide = kinds.shape
    corners = mesh.corners * (wide, high, wide) + (wide / 2, 0, deep / 2)
    areas = np.cross(corners[:, 1] - corners[:, 0], corners[:, 3] - corners[:, 0])
    assert (areas * corners[:, 0]).sum() / 3 == pytest.approx(np.count_nonzero(kinds), abs=1e-3)
    for weights in 0.96 * np.eye(4) + 0.01:  # just inside each corner
        x, y, z = (weights @ corners - mesh.normals / 2).astype(int).T
        u, v = (weights @ mesh.uvs * mesh.atlas.size).astype(int).T
        assert np.array_equal(mesh.atlas.still[::-1][v, u, :3].argmax(axis=1), channels[y, z, x])
        assert np.array_equal(kinds[y, z, x], 1 + mesh.glows)


def test_a_block_of_many_colours_is_six_quads():
    colors = np.random.default_rng(0).integers(256, size=(9, 8, 7, 3), dtype=np.uint8)
    assert len(mesh_voxels(Voxels(np.ones((9, 8, 7), np.uint8), colors)).corners) == 6


@pytest.mark.parametrize(("shape", "volume"), [("round", np.pi / 4), ("box", 1), ("slab", 1 / 8)])
@pytest.mark.parametrize("side", [32, 250])
def test_a_shape_keeps_its_outline_and_has_its_volume(shape, volume, side):
    is_opaque = np.ones((side, side), bool)
    is_opaque[: side // 2] = False
    voxels = picture_voxels(np.full((side, side, 3), 99, np.uint8), is_opaque, shape)
    width, front = voxels.kinds.shape[2], voxels.front_view()
    assert width <= 64 and voxels.kinds.sum() / width**3 == pytest.approx(volume / 2, rel=0.05)
    assert (front[width // 2 + 1 :] == (99, 99, 99, 255)).all()
    assert not front[: width // 2 - 1, :, 3].any()


@pytest.mark.usefixtures("opengl")
class TestDrawing:
    @pytest.mark.parametrize(("rows", "yaw"), [("T.@", 270), ("@.T", 90), ("T . @", 0)])
    def test_a_solid_backs_onto_its_wall(self, rows, yaw):
        write_sign()
        seen = shot(themed(rows, toml=SIGN), yaw=yaw)
        assert share_of(seen, 0) > 0.02 and share_of(seen, 2) == 0

    def test_the_side_towards_a_lamp_is_brighter(self):
        Path("t.vox").write_bytes(vox(model((4, 4, 4)), palette((200, 0, 0))))
        level = themed("....... ...T... ....... ...L... @......", toml=SIGN)
        near, far = (
            shot(level, at=(4, row), yaw=yaw, pitch=-30)[90, 160, 0]
            for row, yaw in ((3, 0), (1, 180))
        )
        assert near > 1.2 * far > 0

    def test_emissive_voxels_glow_in_the_dark(self):
        brightness = []
        for more in [], [chunk("MATL", ints(1) + table(type="_emit"))]:
            write_sign("t.vox", *more)
            brightness.append(shot(themed("T..@", toml=SIGN), yaw=270, pitch=-5)[90, 160, 0])
        assert brightness[0] < 160 and brightness[1] > 220

    def test_a_used_solid_changes_its_model_and_stays_turned(self):
        write_sign()
        Path("u.vox").write_bytes(vox(model((8, 1, 8)), palette((0, 255, 0))))
        keys = 'model = "t.vox", used_texture = "u.vox", blocks = true, gives = "bell"'
        level = themed("T@", toml=THING.format(keys))
        world = World(level, require_start(level, yaw=270))

        def picture():
            camera = eye_camera(level, world.player, (160, 90))
            return np.asarray(draw_picture(world.state, camera, 0, "lit", "merged")).astype(int)

        before = picture()
        world.step(Input(use=True))
        after = picture()
        assert share_of(after, 1) == pytest.approx(share_of(before, 0), rel=0.25)
        assert share_of(after, 0) == 0 < share_of(before, 0)

    def test_a_clear_picture_is_an_empty_solid(self):
        Image.new("RGBA", (4, 4)).save("t.png")
        level = themed("T.@", toml=THING.format('texture = "t.png", shape = "round"'))
        assert shot(level, yaw=270).any() and dungeon3d.export(level, "a.glb")


@pytest.mark.parametrize("suffix", ["obj", "glb"])
def test_exports_turn_painted_solids_and_props(suffix):
    write_sign()
    prop = '{ kind = "prop", model = "t.vox", height = 0.6, spacing = 1, on = ["brick"] }'
    Path("a.txt").write_text("######\n#...T#\nB....#\n#.@..#\n#....#\n######")
    Path("a.toml").write_text(SIGN.replace("decor = false", f"decor.sign = {prop}"))
    dungeon3d.export("a.txt", f"a.{suffix}")
    found = {each.visual.material.name: each for each in trimesh.load_scene(f"a.{suffix}").dump()}
    assert found["thing"].extents == pytest.approx((1.5, 1.5, 0.375), abs=1e-3)
    assert found["sign"].extents == pytest.approx((0.15, 0.6, 0.6), abs=1e-3)
    assert found["sign"].bounds[0, 0] == pytest.approx(-4, abs=0.05)


def test_solid_scatter_that_is_too_much_for_an_obj_is_left_out(monkeypatch, caplog):
    level = themed("...... " * 5 + "@.....", "cave")
    monkeypatch.setattr("dungeon3d.write.decor.MAX_TRIANGLES", 100)
    names = []
    for path in "a.glb", "a.obj":
        dungeon3d.export(level, path)
        names.append({each.visual.material.name for each in trimesh.load_scene(path).dump()})
    assert "stalactites" in names[0] - names[1] and "a .glb holds it" in caplog.text


@pytest.mark.usefixtures("opengl")
def test_a_solid_foe_falls_when_it_is_struck():
    write_sign()
    level = themed("T@", toml=THING.format('model = "t.vox", blocks = true, health = 1'))
    world, shares = World(level, require_start(level, yaw=270)), []
    for step in range(61):
        if step in (0, 12, 60):
            camera = eye_camera(level, world.player, (160, 90))
            picture = draw_picture(world.state, camera, 0, "lit", "merged")
            shares.append(share_of(np.asarray(picture).astype(int), 0))
        world.step(Input(use=not step))
    assert shares[0] > shares[1] > shares[2] == 0
