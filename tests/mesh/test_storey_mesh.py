"""The mesh of random stacks is the closed surface of their solids."""

import numpy as np
import pytest
from geometry import area, cast, loose_sides, point, solid_intervals, triangles
from kit import enlarged, random_rows, stack
from PIL import Image

import dungeon3d
from dungeon3d.level.heights.sectors import VOID
from dungeon3d.level.sector_map import build_sector_map
from dungeon3d.mesh.layout import lay_out
from dungeon3d.mesh.surface import measure_mesh, mesh_layout

WINDOW = 'tiles.pane = { kind = "window", symbol = "N" }\n'
CASES = {
    "rooms": ("#...HDLN", "#...OOHDSN-", {}),
    "outdoors": ("#..GGGP-D", "#.GOO---P", {}),
    "heights": ("#..KVHG", "#..K^OG-", {}),
    "stairs": ("#...==G", "#...==O", {"storey_height": 4}),
    "sealed": ("#...G", "#..OO--", {"seal": True}),
    "curved": ("##...GH", "##..OO-", {"walls": "organic"}),
    "curved stairs": ("#....=", "#....=O", {"walls": "organic", "storey_height": 4}),
    "halls": ("#.......", "#....OO-", {"theme": "castle"}),
    "hills": ("#..GG", "#..O--", {"heights": "hills.png", "height_range": (0, 1)}),
    "fine": ("#...GH=", "#..OO-=", {"square_cells": 2, "storey_height": 4}),
}


def random_stack(case, seed):
    """A stack of three storeys, from the first seed in a series that leaves room everywhere."""
    ground, upper, options = CASES[case]
    times = options.get("square_cells", 1)
    Image.fromarray(np.random.default_rng(seed).integers(0, 256, (7, 8), "u1")).save("hills.png")
    for attempt in range(100):
        storeys = [
            enlarged(random_rows(6, 5, symbols, [seed, attempt, number]), times)
            for number, symbols in enumerate([ground, upper, upper])
        ]
        try:
            return stack(*storeys, toml=WINDOW, **options)
        except dungeon3d.DungeonError as error:
            if "leaves less than" not in str(error):
                raise
    raise AssertionError("no stack fits")


def cracks(level, corners):
    """The loose sides, but for those at the foot of the level, which has no underside."""
    sides = loose_sides(corners)
    foot = build_sector_map(level).sectors.floor[VOID]
    return sides[(sides[..., 1] != foot).any(axis=1)]


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("seed", range(3))
def test_the_surface_is_closed_with_no_t_junction(case, seed):
    level = random_stack(case, seed)
    merged, culled = triangles(level), triangles(level, "culled")
    boxes = level.box.split(4)
    chunks = mesh_layout(
        *(lay_out(s, "merged", box, 4) for s in level.all_storeys for box in boxes)
    )
    for corners in merged, culled, chunks.positions[chunks.indices].astype(float):
        assert cracks(level, corners).tolist() == []
        assert area(corners) == pytest.approx(area(merged))
    assert measure_mesh(level, "merged").size.triangles == len(merged) <= len(culled)


@pytest.mark.parametrize("case", CASES)
def test_from_the_air_only_fronts_show_and_solids_lie_behind_them(case):
    level, rng = random_stack(case, 7), np.random.default_rng(0)
    corners, (cols, rows) = triangles(level), rng.uniform(0, level.box[2:], (40, 2)).T
    low, high = solid_intervals(level, cols, rows)
    ys = rng.uniform(0.1, 10, 40)
    in_air = ~((low <= ys[:, None]) & (ys[:, None] <= high)).any(axis=1)
    assert 5 < in_air.sum() < 40
    for n in np.flatnonzero(in_air):
        rays = np.vstack([(0, 1, 0), rng.normal(size=(30, 3))])
        distances, is_front = cast(corners, point(level, cols[n], rows[n], ys[n]), rays)
        assert is_front[np.isfinite(distances) & (rays[:, 1] > 0)].all()
        assert ys[n] + distances[0] == pytest.approx(low[n][low[n] > ys[n]].min(initial=np.inf))


@pytest.mark.parametrize("case", CASES)
def test_fitting_part_by_part_changes_nothing(case, monkeypatch):
    whole = dungeon3d.build_mesh(random_stack(case, 0))
    monkeypatch.setattr("dungeon3d.level.heights.stacking._PART_SIDE", 3)
    monkeypatch.setattr("dungeon3d.level.heights.sectors._PART_SIDE", 3)
    in_parts = dungeon3d.build_mesh(random_stack(case, 0))
    assert np.array_equal(in_parts.positions, whole.positions)
    assert np.array_equal(in_parts.indices, whole.indices) and in_parts.parts == whole.parts


def test_a_stair_tower_is_closed():
    level = stack("@====# ......", *[".====. ......"] * 3)
    assert cracks(level, triangles(level)).tolist() == []
