"""Fences: where their panels stand, and what walks, shines and is exported through them."""

import json

import numpy as np
import pytest
import trimesh

import dungeon3d
from dungeon3d.grid import Box
from dungeon3d.level.fences import fence_panels
from dungeon3d.mesh.trim import fence_trim

YARD = ["########", "#@.F...#", "#..F...#", "#..FFFF#", "#......#", "########"]


def fenced(folder, rows, times=1, keys=""):
    rows = ["".join(symbol * times for symbol in row) for row in rows for _ in range(times)]
    (folder / "a.txt").write_text("\n".join(rows) + "\n")
    tile = f'tiles.rail = {{ kind = "fence", symbol = "F"{keys} }}'
    (folder / "a.toml").write_text(f"square_cells = {times}\nwalls = 'square'\n{tile}\n")
    return dungeon3d.load(folder / "a.txt")


def runs(level):
    starts, ends, _ = fence_panels(level, level.box).joined()
    return set(zip(starts / level.square_cells, ends / level.square_cells, strict=True))


@pytest.mark.parametrize("times", [1, 2, 3, 4])
def test_a_fence_runs_along_the_middle_of_its_cells_at_any_scale(tmp_path, times):
    assert runs(fenced(tmp_path, YARD, times)) == {(3.5 + 1j, 3.5 + 3.5j), (3.5 + 3.5j, 7 + 3.5j)}


def test_a_lone_cell_spans_its_gap_and_diagonal_cells_join(tmp_path):
    assert runs(fenced(tmp_path, ["###", "@F.", "###"])) == {(1.5 + 1j, 1.5 + 2j)}
    assert runs(fenced(tmp_path, ["F..", ".F.", "@.F"])) == {(0j, 3 + 3j)}


def test_boxes_share_the_panels_out(tmp_path):
    level = fenced(tmp_path, YARD, 2)
    parts = [fence_panels(level, box).middles for box in level.box.split(3)]
    whole = fence_panels(level, level.box).middles
    assert np.array_equal(np.sort(np.concatenate(parts)), np.sort(whole))
    assert not len(fence_panels(level, Box(0, 0, 2, 2)).tiles)


@pytest.mark.parametrize(("keys", "top"), [("", 1), (", height = 1.5", 1.5), (", height = 9", 2)])
def test_a_fence_has_two_sides_and_stops_at_the_ceiling(tmp_path, keys, top):
    level = fenced(tmp_path, YARD, keys=keys)
    (trim,) = fence_trim(level, [level.box])
    assert trim.material.tile_in(level).is_cut_out and not trim.faces.normals.sum(axis=0).any()
    assert trim.faces.positions[:, 1].max() == top and trim.faces.uvs.max() == 1


def test_a_fence_stops_the_player(tmp_path):
    game = dungeon3d.play(fenced(tmp_path, YARD), yaw=90)
    for _ in range(120):
        game.step(forward=1)
    assert game.player.col == pytest.approx(2.75, abs=0.01)


def test_exports_hold_the_fence(tmp_path):
    level = fenced(tmp_path, YARD)
    assert "usemtl rail" in dungeon3d.export(level, tmp_path / "b.obj")[0].read_text()
    assert b'"MASK"' in dungeon3d.export(level, tmp_path / "b.glb", lights="baked")[0].read_bytes()
    tabletop = dungeon3d.export(level, tmp_path / "b.dd2vtt", square_pixels=20)[0]
    assert [each["closed"] for each in json.loads(tabletop.read_text())["portals"]] == [False] * 2
    with_fence = trimesh.load_mesh(dungeon3d.export(level, tmp_path / "b.stl")[0])
    bare = fenced(tmp_path, [row.replace("F", ".") for row in YARD])
    without = trimesh.load_mesh(dungeon3d.export(bare, tmp_path / "c.stl")[0])
    assert with_fence.is_watertight and with_fence.volume > without.volume
