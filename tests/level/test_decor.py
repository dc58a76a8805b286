"""Trim and scatter: where they are, where they never are, and how they are exported."""

from pathlib import Path

import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st
from kit import changed, joined, random_rows, rows_of, shot, themed

import dungeon3d
from dungeon3d.grid.jobs import run_to_end
from dungeon3d.level.decor.scatter import scatter_in
from dungeon3d.level.sector_map import build_sector_map
from dungeon3d.mesh.trim import NO_SECRET, trim_in
from dungeon3d.options import THEME_NAMES

ROOMS = """
.....#...#GGG ..@..D...WGGG .....#.$.#GGG ..~~.#...#GGG .....##.###S# ##=####.....L ^^^^^#VV=...X
"""


def trim_of(level, boxes=None):
    """Return a level's trim by the name of its decor."""
    found = run_to_end(trim_in(level, boxes or [level.box]))
    return {each.material.name(level): each for each in found}


def area(faces):
    """Return the total area of faces."""
    a, b, c = faces.positions[faces.indices].astype(float).swapaxes(0, 1)
    return np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2


def scattered(level):
    """Return the (tile, col, row) of all of a level's scatter."""
    found = scatter_in(level, level.box)
    return set(zip(found.tiles.tolist(), found.cols.tolist(), found.rows.tolist(), strict=True))


@settings(max_examples=25)
@given(rows_of("....##BDSW~G^V=L+"), st.sampled_from(THEME_NAMES))
def test_trim_is_valid_and_the_same_in_chunks_as_whole(rows, theme):
    level = themed(rows, theme)
    whole, chunks = trim_of(level), trim_of(level, level.box.split(4))
    assert whole.keys() == chunks.keys()
    for name, (_, faces, *_) in whole.items():
        assert np.isfinite(faces.positions).all() and np.isfinite(faces.uvs).all()
        assert np.allclose(np.linalg.norm(faces.normals, axis=1), 1, atol=1e-4)
        if name not in ("beam", "rib"):  # which are capped where a chunk ends
            assert area(chunks[name].faces) == pytest.approx(area(faces), rel=4e-3)


@settings(max_examples=25)
@given(rows_of("....##BDS~G"), st.sampled_from(["castle", "crypt", "garden"]))
def test_no_trim_comes_near_the_eye(rows, theme):
    level = themed(rows, theme)
    cols, rows = level.find(level.is_free)
    eyes = build_sector_map(level).floor_points(cols + 0.5, rows + 0.5) + np.float32([0, 1.5, 0])
    for each in trim_of(level).values():
        assert np.linalg.norm(each.faces.positions[:, None] - eyes, axis=2).min() > 0.6


def test_decor_changes_neither_the_mesh_nor_a_walk():
    levels = themed(ROOMS), themed(ROOMS, toml="decor = false")
    decorated, bare = map(dungeon3d.build_mesh, levels)
    assert np.array_equal(decorated.positions, bare.positions)
    games = [dungeon3d.play(level, yaw=300) for level in levels]
    for _ in range(240):
        for game in games:
            game.step(forward=1, turn=0.2)
    assert games[0].player == games[1].player


def test_trim_goes_where_it_belongs():
    level = themed("...#. .@.D. ...#.", toml="decor.vault = false")
    found = {name: each.faces.positions for name, each in trim_of(level).items()}
    assert (found["skirting"][:, 1].min(), found["skirting"][:, 1].max()) == pytest.approx(
        (0, 0.34)
    )
    assert found["cornice"][:, 1].max() == pytest.approx(3.5)
    cols, rows = level.to_grid(*found["arch"].T[::2])
    assert set(np.rint(cols)) == {4, 5} and abs(rows - 2.5).max() < 0.7
    corners = {(1, 1), (4, 1), (1, 4), (4, 4), (5, 1), (6, 1), (5, 4), (6, 4)}
    spots = set(zip(*np.rint(level.to_grid(*found["pillar"].T[::2])).tolist(), strict=True))
    assert spots == corners


def test_an_edit_moves_no_decor_far_from_it():
    cells = np.array([list(row) for row in random_rows(70, 70, "....#").split()])
    before = scattered(themed(joined(cells)))
    cells[3:6, 3:6] = "#"
    moved = before ^ scattered(themed(joined(cells)))
    assert moved and len(before) > 300 and max(max(col, row) for _, col, row in moved) < 23


@pytest.mark.parametrize("theme", THEME_NAMES)
def test_scatter_keeps_off_things_water_and_secrets(theme):
    level = themed(random_rows(40, 40, "....##SD~$="), theme)
    found = scatter_in(level, level.box)
    kinds = np.array([decor.kind for decor in level.settings.decor])[found.tiles - len(level.tiles)]
    symbols = np.array([tile.symbol for tile in level.tiles])
    under = symbols[level.grid[found.rows, found.cols]]
    assert set(under[(kinds != "pendant") & (kinds != "tree")]) == {"."}
    x, y = np.rint(found.normals).astype(int).T
    on_walls = np.isin(kinds, ["banner", "sconce"]) & (abs(found.normals).max(axis=1) == 1)
    assert set(symbols[level.grid[found.rows - y, found.cols - x]][on_walls]) == {"#"}


@pytest.mark.usefixtures("opengl")
@pytest.mark.parametrize("theme", THEME_NAMES)
@pytest.mark.parametrize("wall", "#B")
def test_a_secret_cannot_be_told_from_its_wall(theme, wall):
    # Turn off scatter, which is dealt differently but reveals nothing. Curves stop at a secret.
    decor = themed("@", theme).settings.decor
    off = [each.tile.name for each in decor if each.kind in ("banner", "sconce", "prop", "tree")]
    toml = 'walls = "square"\n' + "".join(f"decor.{name} = false\n" for name in off)
    rows = "....... {0}{0}{0}{1}{0}{0}{0} ....... L...... ...@... ......."
    secret, plain = (
        shot(themed(rows.format(wall, each), theme, toml), yaw=0) for each in "S" + wall
    )
    assert changed(secret, plain).mean() < 0.004


def test_the_trim_on_a_secret_moves_with_it():
    level = themed("... #S# .@.")
    skirting = trim_of(level)["skirting"]
    moving = skirting.take(skirting.secrets != NO_SECRET)
    cols, rows = level.to_grid(*moving.faces.positions.T[::2])
    assert (cols.min(), cols.max()) == (2, 3) and abs(rows - 2.5).max() < 0.6


@pytest.mark.usefixtures("opengl")
def test_a_torch_lights_its_room():
    rows = " ".join(["." * 6] * 5 + ["@....."])
    lit, unlit = (
        shot(themed(rows, toml=toml), yaw=45) for toml in ("", "decor.torch.light = false")
    )
    assert lit.mean() > unlit.mean() + 8


@pytest.mark.parametrize("suffix", ["obj", "glb"])
def test_exports_hold_the_decor_as_named_parts(suffix):
    level = themed(ROOMS)
    dungeon3d.export(level, f"a.{suffix}")
    scene = trimesh.load_scene(f"a.{suffix}")
    areas = {each.visual.material.name: each.area for each in scene.geometry.values()}
    for name, each in trim_of(level).items():
        assert areas[name] == pytest.approx(area(each.faces), rel=1e-3)
    names = scene.graph.nodes if suffix == "glb" else Path("a.obj").read_text().split()
    wanted = {"trim", "scatter", "arch"} if suffix == "glb" else {"trim_arch", "scatter_torch"}
    assert wanted <= set(names) and "torch" in areas


@pytest.mark.parametrize("suffix", ["obj", "glb"])
def test_a_chest_is_a_solid_with_its_back_to_the_wall(suffix):
    dungeon3d.export(themed("... $.@ ...", toml="decor = false"), f"a.{suffix}")
    meshes = trimesh.load_scene(f"a.{suffix}").dump()
    (chest,) = (each for each in meshes if each.visual.material.name == "treasure")
    assert chest.extents == pytest.approx((0.75, 0.75, 1.125), abs=1e-3)


def test_a_level_too_large_to_decorate_is_refused_at_once():
    level = themed(" ".join(["." * 1030] * 1030))
    with pytest.raises(dungeon3d.DungeonError, match=r"1024×1024.*decor = false"):
        dungeon3d.export(level, "a.glb")
