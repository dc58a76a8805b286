"""The mesh of flat levels: its faces against a plain loop, T-junctions, UVs and size limits."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from kit import joined, level_of, random_rows, relief, room, rows_of
from PIL import Image

from dungeon3d import DungeonError, build_mesh, export, load
from dungeon3d.grid import threads
from dungeon3d.mesh import batches, surface
from dungeon3d.mesh.buffers import faces_of
from dungeon3d.mesh.layout import lay_out
from dungeon3d.mesh.surface import MODES, measure_mesh, mesh_layout

UP, DOWN = (0, 1, 0), (0, -1, 0)
levels = rows_of("###BB..~~-L")
options = st.fixed_dictionaries(
    {"seal": st.booleans(), "ceiling": st.booleans(), "wall_height": st.sampled_from([2, 0.5, 3])}
)


@pytest.mark.parametrize(
    ("rows", "cubes", "culled", "merged"),
    [
        ("#", 16, 16, 16),
        (".", 8, 8, 8),
        ("L", 8, 8, 8),
        ("##", 32, 24, 16),
        ("#B", 32, 24, 24),
        ("... ...", 48, 48, 8),
        ("#- -#", 32, 32, 32),
        ("### #.# ###", 136, 72, 40),
        ("##### #...# #####", 216, 120, 40),
        (".~", 16, 16, 14),  # two floors, and one ceiling with a vertex more on either side
        ("#D#", 40, 40, 40),
    ],
)
def test_vertices_counted_by_hand(rows, cubes, culled, merged):
    counts = [build_mesh(level_of(rows), mode).vertex_count for mode in MODES]
    assert counts == [merged, culled, cubes]


def expected_squares(rows, mode, seal, ceiling, wall_height):
    """Yield the (material, normal, middle) of each cell's faces, found by plain loops."""
    rows = rows.split()
    width, height = len(rows[0]), len(rows)
    names = {"#": "wall", "B": "brick"}

    def at(col, row):
        return rows[row][col] if 0 <= col < width and 0 <= row < height else "-"

    for row in range(-1, height + 1):
        for col in range(-1, width + 1):
            own, x, z = at(col, row), 2 * col - width + 1, 2 * row - height + 1
            steps = (0, -1), (1, 0), (0, 1), (-1, 0)
            for dx, dz in steps:
                other = at(col + dx, row + dz)
                is_exposed = own in names and (mode == "cubes" or other not in names)
                if is_exposed or (seal and own == "-" and other not in "#B-"):
                    yield names.get(own, "wall"), (dx, 0, dz), (x + dx, wall_height / 2, z + dz)
            if own in names and not ceiling:
                yield names[own], UP, (x, wall_height, z)
            if own not in "#B-":
                around = {at(col + dx, row + dz) for dx, dz in steps}
                is_wet = own == "~" or (own == "L" and "~" in around and "." not in around)
                yield "water" if is_wet else "floor", UP, (x, 0, z)
                if ceiling:
                    yield "ceiling", DOWN, (x, wall_height, z)


def turns(corners, normals, point):
    """Return (triangles, 3): positive where `point` is on the inner side of an edge."""
    edges = np.roll(corners, -1, axis=1) - corners
    return (np.cross(edges, point - corners) * normals[:, None]).sum(axis=2)


@given(levels, st.sampled_from(MODES), options)
def test_the_surface_is_that_of_the_plain_loop(rows, mode, options):
    level = level_of(rows, **options)
    mesh = build_mesh(level, mode)
    squares = list(expected_squares(rows, mode, **options))
    corners, normals = mesh.positions[mesh.indices], mesh.normals[mesh.indices[:, 0]]
    names = np.empty(mesh.triangle_count, object)
    for part in mesh.parts:
        names[part.triangles] = part.material.name(level)

    areas = turns(corners, normals, corners[:, 2:])[:, 0] / 2
    assert (areas > 0).all(), "a triangle is flat or wound the wrong way"
    assert areas.sum() == sum(4 if n[1] else 2 * options["wall_height"] for _, n, _ in squares)
    for name, normal, middle in squares:
        point = np.add(middle, np.multiply((0.113, 0.037, 0.291), np.equal(normal, 0)))
        in_plane = (normals == normal).all(axis=1) & ((corners[:, 0] - point) @ normal == 0)
        covering = in_plane & (turns(corners, normals, point) > 0).all(axis=1)
        assert names[covering].tolist() == [name]
    assert measure_mesh(level, mode).size == (mesh.vertex_count, mesh.triangle_count)
    if mode != "merged":
        assert mesh.vertex_count == 4 * len(squares)


def t_junctions(corners):
    """Count the vertices that lie inside a side of one of (n, 3, 3) triangles."""
    points = np.unique(corners.reshape(-1, 3), axis=0)
    starts, ends = corners.reshape(-1, 1, 3), np.roll(corners, 1, axis=1).reshape(-1, 1, 3)
    in_line = ~np.cross(ends - starts, points - starts).any(axis=2)
    return np.count_nonzero(in_line & (((points - starts) * (points - ends)).sum(axis=2) < 0))


def test_the_search_for_t_junctions_finds_one():
    flat = np.array([[(0, 0), (2, 0), (1, 1)], [(0, 0), (1, -1), (1, 0)]])
    assert t_junctions(np.pad(flat, ((0, 0), (0, 0), (0, 1)))) == 1


@given(levels, options)
def test_merged_has_no_t_junction(rows, options):
    mesh = build_mesh(level_of(rows, **options))
    assert t_junctions(mesh.positions[mesh.indices]) == 0


@given(levels, options, st.integers(2, 4))
def test_chunks_fit_without_cracks(rows, options, side):
    level = level_of(rows, **options)
    boxes = [level.box.chunk(col, row, side) for col, row in level.box.chunks(side).tolist()]
    chunks = [mesh_layout(lay_out(level, "merged", box, side)) for box in boxes]
    corners = np.concatenate([chunk.positions[chunk.indices] for chunk in chunks])
    whole = build_mesh(level, "culled")
    assert t_junctions(corners) == 0
    assert area(corners) == area(whole.positions[whole.indices])


def area(corners):
    """Return twice the total area of axis-aligned triangles."""
    return np.abs(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])).sum()


@given(levels, st.sampled_from(MODES), options)
def test_textures_repeat_once_a_cell_upright_and_unmirrored(rows, mode, options):
    mesh = build_mesh(level_of(rows, **options), mode)
    normals = mesh.normals[mesh.indices[:, 0]]
    ups = np.where(normals[:, 1:2] == 0, UP, normals[:, 1:2] * (0, 0, -1))
    axes = np.stack([np.cross(ups, normals), ups], axis=2)
    corners, uvs = mesh.positions[mesh.indices], mesh.uvs[mesh.indices]
    assert np.allclose((corners - corners[:, :1]) @ axes / 2, uvs - uvs[:, :1])
    assert (uvs[..., 0] % 1 == 0).all()


@pytest.mark.parametrize("rows", ["#", "#. .#", "#.# ###"])
def test_the_level_is_centred_on_the_origin(rows):
    positions, size = (
        build_mesh(level_of(rows)).positions,
        (len(rows.split()[0]), len(rows.split())),
    )
    assert positions.min(axis=0).tolist() == [-size[0], 0, -size[1]]
    assert positions.max(axis=0).tolist() == [size[0], 2, size[1]]


def test_the_public_arrays():
    mesh = build_mesh(level_of(random_rows(150, 150, "#B.~")))
    n, m = mesh.vertex_count, mesh.triangle_count
    arrays = mesh.positions, mesh.normals, mesh.uvs, mesh.indices
    assert [array.shape for array in arrays] == [(n, 3), (n, 3), (n, 2), (m, 3)]
    assert [array.dtype.name for array in arrays] == ["float32"] * 3 + ["uint32"]
    assert set(Counter(part.material for part in mesh.parts).values()) == {1}
    for faces in (faces_of(mesh, part) for part in mesh.parts):
        assert np.array_equal(np.unique(faces.indices), np.arange(len(faces.positions)))


def test_a_plain_room_of_any_size_is_twenty_triangles():
    assert build_mesh(level_of(joined(room(300, 200)))).triangle_count == 20


def test_a_mesh_over_the_limit_is_refused():
    with pytest.raises(DungeonError, match="20 million"):
        build_mesh(load(Image.new("RGB", (2000, 2000), "grey")), "cubes")


def test_a_huge_level_with_heights_is_never_laid_out_whole(monkeypatch):
    level = relief(random_rows(64, 64, "##...^V"))
    exact, laid_out = build_mesh(level).triangle_count, []
    monkeypatch.setattr(surface, "_COUNTED_SIDE", 16)
    monkeypatch.setattr(surface, "MAX_TRIANGLES", exact)
    assert measure_mesh(level, "merged").size.triangles == build_mesh(level).triangle_count == exact

    monkeypatch.setattr(surface, "MAX_TRIANGLES", exact // 2)
    monkeypatch.setattr(
        surface, "lay_out", lambda *args: laid_out.append(args[2]) or lay_out(*args)
    )
    assert measure_mesh(level, "merged").size.triangles == pytest.approx(exact, rel=0.1)
    with pytest.raises(DungeonError, match="20 million"):
        build_mesh(level)
    assert laid_out and level.box not in laid_out


def test_counting_on_threads_gives_the_same_measures(monkeypatch):
    rows = random_rows(64, 64, "##...^V=")
    floors = measure_mesh(relief(rows), "merged").floors
    monkeypatch.setattr(surface, "_COUNTED_SIDE", 16)
    monkeypatch.setattr(surface, "MAX_TRIANGLES", 100)
    in_turn = measure_mesh(relief(rows), "merged")
    monkeypatch.setattr("dungeon3d.grid.threads._MIN_PARALLEL_SIZE", 1)
    assert measure_mesh(relief(rows), "merged") == in_turn
    assert in_turn.floors == floors and floors[0] < 0 < floors[1]


def test_an_unknown_mode_is_named():
    with pytest.raises(DungeonError, match="did you mean 'cubes'"):
        build_mesh(level_of("."), "cube")


@pytest.mark.parametrize("walls", ["square", "smooth"])
def test_threads_do_not_change_a_baked_export(walls, monkeypatch):
    level = relief(random_rows(70, 4, "##B..~L^"), walls=walls)
    monkeypatch.setattr(batches, "_MAX_BATCH_FACES", 50)
    alone = export(level, "a.glb", lights="baked")[0].read_bytes()
    monkeypatch.setattr(threads, "_MIN_PARALLEL_SIZE", 0)
    assert export(level, "a.glb", lights="baked")[0].read_bytes() == alone


@pytest.mark.parametrize("crowded", ["on the diagonal", "off it"])
def test_a_mesh_far_over_the_limit_is_estimated_wherever_its_detail_lies(monkeypatch, crowded):
    cells = np.array([list(row) for row in random_rows(126, 126, "#...").split()])
    rows, cols = (np.indices(cells.shape) + 1) // 16
    is_calm = (rows == cols) == (crowded == "off it")
    cells[is_calm & (np.indices(cells.shape) % 3 > 0).any(axis=0)] = "."
    cells[100, 3], cells[3, 100] = "^", "V"
    level = relief(joined(cells))
    exact = measure_mesh(level, "merged")
    monkeypatch.setattr(surface, "_COUNTED_SIDE", 16)
    monkeypatch.setattr(surface, "MAX_TRIANGLES", exact.size.triangles // 2)
    estimate = measure_mesh(level, "merged")
    assert estimate.is_estimate and not exact.is_estimate and estimate.floors == exact.floors
    assert estimate.size.triangles == pytest.approx(exact.size.triangles, rel=0.2)
