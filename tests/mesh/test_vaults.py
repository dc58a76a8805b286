"""Vaults, roofs and the beams under them: their shape, and that they leave no gap."""

from pathlib import Path

import numpy as np
import pytest
from kit import random_rows, themed

from dungeon3d.grid.jobs import run_to_end
from dungeon3d.level.decor.scatter import scatter_in
from dungeon3d.level.decor.shells import roof_in, vault_in
from dungeon3d.level.gates import door_travel, find_gates
from dungeon3d.level.sector_map import build_sector_map, y_range
from dungeon3d.mesh.shapes import gate_shape
from dungeon3d.mesh.trim import trim_in
from dungeon3d.mesh.trim.bays import find_bay_lines
from dungeon3d.scene.geometry import build_geometry

KEEP = """
.......#GGGG .@.....DGGGG ...#...WGGGG .......#GGGG ##.##S##GGGG ##.#...#####
.....=^^^#.. ##.#VV^^^... ...#........
"""
ONLY_SHELLS = "".join(
    f"decor.{name} = false\n"
    for name in [
        "skirting",
        "cornice",
        "pillar",
        "arch",
        "beam",
        "bars",
        "banner",
        "shield",
        "tapestry",
    ]
)


def room(width, height):
    return " ".join(["." * width] * height)


def enlarged(rows, times):
    rows = rows.replace("@", ".").split()
    return " ".join("".join(each * times for each in row) for row in rows for _ in range(times))


def drawn_triangles(level):
    """Return the (n, 3, 3) triangles that are drawn of all storeys, with their gates open."""
    chunks = [run_to_end(build_geometry(each, each.box)) for each in level.all_storeys]
    meshes = [lit.mesh for each in chunks for lit in each.static_meshes]
    return np.concatenate([each.positions[each.indices] for each in meshes]).astype(float)


def first_hits(triangles, origin, rays):
    """Return how far each ray goes, and whether it then meets the front of a triangle."""
    first, second = (triangles[:, 1:] - triangles[:, :1]).swapaxes(0, 1)
    normals, offsets = np.cross(first, second), origin - triangles[:, 0]
    facing = -rays @ normals.T
    with np.errstate(all="ignore"):
        u, v = (
            rays @ np.cross(second, offsets).T / facing,
            rays @ np.cross(offsets, first).T / facing,
        )
        lengths = (offsets * normals).sum(axis=1) / facing
        lengths[~((u >= 0) & (v >= 0) & (u + v <= 1) & (lengths > 0))] = np.inf
    front, back = (np.where(side, lengths, np.inf).min(axis=1) for side in (facing > 0, facing < 0))
    return np.minimum(front, back), front <= back + 0.01


def eyes_of(level, count):
    cols, rows = level.find(level.settings.of_kind("floor", "door", "secret"))
    some = np.random.default_rng(0).permutation(len(cols))[:count]
    feet = build_sector_map(level).floor_points(cols[some] + 0.5, rows[some] + 0.5)
    return feet + np.array([0, 1.5, 0])


def directions(count, seed=1):
    rays = np.random.default_rng(seed).normal(size=(count, 3))
    rays[:, 1] = np.abs(rays[:, 1])
    return rays / np.linalg.norm(rays, axis=1, keepdims=True)


@pytest.mark.parametrize(
    ("walls", "cells", "rough"),
    [("square", 1, 0), ("smooth", 1, 0), ("organic", 1, 1), ("smooth", 3, 0), ("square", 4, 1)],
)
def test_no_gap_or_back_face_shows_from_inside_or_from_above(walls, cells, rough):
    toml = f'walls = "{walls}"\nsquare_cells = {cells}\n{ONLY_SHELLS}'
    toml += f"decor.vault.rough = {rough}\ndecor.roof.rough = {rough}\n"
    indoors, outdoors = (
        themed(enlarged(rows, cells), toml=toml) for rows in (KEEP.replace("G", "."), KEEP)
    )
    triangles = drawn_triangles(indoors)
    for seed, eye in enumerate(eyes_of(indoors, 12)):
        lengths, is_front = first_hits(triangles, eye, directions(60, seed))
        assert np.isfinite(lengths).all() and is_front.all()
    triangles = drawn_triangles(outdoors)
    assert triangles[..., 1].max() <= y_range(outdoors)[1] + 1e-3
    for eye in [*eyes_of(outdoors, 6), np.array([9.0, 20, 7]), np.array([-9.0, 20, -7])]:
        rays = directions(150) * (1, 1 if eye[1] < 10 else -4, 1)
        assert first_hits(triangles, eye, rays)[1].all()


def test_shells_keep_out_of_holes_and_of_the_storey_above():
    Path("upper.txt").write_text(
        "#####\n#...#\n#.O.#\n#...#\n#####\n".replace("\n", "----\n") + "---------\n" * 2
    )
    toml = (
        f'storeys = ["upper.txt"]\ntiles.shaft = {{ kind = "hole", symbol = "O" }}\n{ONLY_SHELLS}'
    )
    level = themed("...#GGG .@.DGGG ...#GGG ...#### .......", toml=toml)
    triangles, up = drawn_triangles(level), np.array([(0.0, 1, 0)])
    x, z = level.to_world(2.45, 2.4)
    assert first_hits(triangles, np.array([x, 1.5, z]), up)[0] + 1.5 > level.above.y + 2
    for eye in eyes_of(level, 8):
        assert first_hits(triangles, eye, directions(80))[1].all()
    roof = roof_in(level, level.box)
    assert np.isinf(roof.ys_at(np.array([1.5 + 1.5j, 4.5 + 2.5j]))).all()
    assert np.isfinite(roof.ys_at(np.array([6.5 + 5.5j]))).all()


def test_a_corridor_has_a_barrel_vault_and_a_crossing_a_groin():
    level = themed("##.## ##.## ..@.. ##.## ##.##")
    ys_at = vault_in(level, level.box).ys_at
    across = ys_at(np.array([3.0001, 3.15, 3.5, 3.85]) + 2j)
    assert across == pytest.approx([2.135, 2.588, 2.77, 2.588], abs=2e-3)
    assert ys_at(np.array([3.15 + 3.15j, 3.15 + 3.5j])) == pytest.approx([2.588, 2.77], abs=2e-3)


def test_a_roof_is_hipped_and_stops_at_its_height():
    for height, ridge in (4, 3.2), (1, 1):
        level = themed("......#G .@....DG", toml=f"decor.roof.height = {height}")
        ys = roof_in(level, level.box).ys_at(np.array([4 + 2j, 4 + 0.5j, 0.5 + 2j]))
        assert ys - 3.05 == pytest.approx([ridge, 0.8, 0.8], abs=1e-3)


@pytest.mark.parametrize("theme", ["castle", "crypt", "cave"])
def test_a_vault_clears_heads_and_stays_put(theme):
    rows = random_rows(30, 12, "......#^V=")
    level, edited = themed(rows, theme), themed("#####" + rows[5:], theme)
    points = np.random.default_rng(0).uniform(1, (31, 13), (2000, 2))
    floor, ceiling = build_sector_map(level).footing(*points.T)
    ys = vault_in(level, level.box).ys_at(points @ (1, 1j))
    under = np.isfinite(ys) & np.isfinite(ceiling)
    assert under.mean() > 0.5 and (ys < ceiling)[under].all()
    assert (ys >= np.minimum(floor + 1.7, ceiling - 0.04))[under].all()
    is_far = points[:, 0] > 20
    after = vault_in(edited, edited.box).ys_at(points @ (1, 1j))
    assert after[is_far] == pytest.approx(ys[is_far], abs=1e-4)


def test_pendants_hang_from_a_low_vault_and_hide_no_ceiling_behind_it():
    level = themed(room(24, 24), "crypt")
    found = scatter_in(level, level.box)
    decor = [level.settings.decor[tile - len(level.tiles)] for tile in found.tiles]
    tops = [
        y + d.height for d, y in zip(decor, found.feet[:, 1], strict=True) if d.kind == "pendant"
    ]
    assert tops and max(tops) < 4 and drawn_triangles(level)[..., 1].mean(axis=1).max() < 5


@pytest.mark.parametrize(
    ("width", "lines"), [(3, []), (4, [2]), (6, [2, 4]), (7, [2, 5]), (9, [2, 4, 5, 7])]
)
@pytest.mark.parametrize("shift", [0, 1])
def test_bays_are_symmetric_wherever_their_room_lies(width, lines, shift):
    level = themed(" ".join(["#" * shift + "." * width] * 3))
    ends = find_bay_lines(level, level.box, 2)[1].ends
    assert (ends[:, 0].real - 1 - shift).tolist() == lines and (ends.imag == (1, 4)).all()


@pytest.mark.parametrize("toml", ["", "decor.vault = false"])
def test_no_beam_ends_in_the_open(toml):
    level = themed("....GG ....GG ....GG ....GG", toml=toml)
    (beams,) = (
        each
        for each in run_to_end(trim_in(level, [level.box]))
        if each.material.name(level) == "beam"
    )
    cols, rows = level.to_grid(*beams.faces.positions.T[::2])
    assert abs(cols - 3).max() < 0.1 and (rows.min(), rows.max()) == pytest.approx((1, 5))


@pytest.mark.parametrize("rows", [".@.. #DD# ....", ".#. @D. .D. .#."])
def test_the_handles_of_a_double_door_meet_on_both_sides(rows):
    level = themed(rows)
    gates = find_gates(build_sector_map(level))
    feet = gates.feet(level)
    assert len(gates.by_shape(level)) == 2
    for number, foot in enumerate(feet):
        shape = gate_shape(level, gates.take(np.array([number])))
        handles = (shape.positions + foot)[shape.uvs[:, 0] == 1] - feet.mean(axis=0)
        assert len(handles) == 4 and abs(handles @ (feet[1] - feet[0])).max() < 1e-4


def test_a_portcullis_rises_and_a_door_slides():
    level = themed(".@... #P#D# .....", toml='tiles.portcullis.symbol = "P"')
    rising, sliding = door_travel(level, find_gates(build_sector_map(level)))
    assert rising == pytest.approx((0, 0.94 * 2.25, 0)) and sliding == pytest.approx((-1.88, 0, 0))


def test_no_sky_shows_through_crags_where_a_high_wall_meets_a_low_one():
    rows = "....### " * 4 + "####### GG##..# GG##..# GGG####"
    level = themed(rows, "cave", "decor.scree = false")
    (x, z), to_north_east = level.to_world(1.5, 7.5), np.abs(directions(1500)) * (1, 0.6, -1)
    assert first_hits(drawn_triangles(level), np.array([x, 1.5, z]), to_north_east)[1].all()
