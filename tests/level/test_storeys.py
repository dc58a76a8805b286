"""Storeys: heights, openings, stairs between them, their queries, decor and hiding."""

from dataclasses import replace

import numpy as np
import pytest
from geometry import solid_intervals, span
from kit import enlarged, stack
from PIL import Image

from dungeon3d import DungeonError
from dungeon3d.author.stairs import check_stairs
from dungeon3d.grid import COMPASS
from dungeon3d.level.decor.scatter import scatter_in
from dungeon3d.level.heights.flights import storey_plans
from dungeon3d.level.hiding import without_tiles
from dungeon3d.level.navigation.start import find_start
from dungeon3d.level.navigation.unfolding import row_stride, unfolded
from dungeon3d.level.sector_map import build_sector_map
from dungeon3d.level.storeys import falls_through, landing_storeys

SKY = np.inf


def stair_links(level):
    """(4, n): each cell at the head of a storey's flights, and the one that it leads to above."""
    flights = storey_plans(level)[level.storey].flights
    heads, sides = np.nonzero(flights.head)
    starts = np.array(flights.stairs[:2], int)[:, heads]
    return np.concatenate([starts, starts + np.array(COMPASS)[sides].T])


def spans(level, *places):
    return [span(level, col + 0.4, row + 0.6, y) for col, row, y in places]


def cells(table):
    return sorted(map(tuple, np.transpose(table).tolist()))


def mistakes(level):
    """The code, storey, column and row of each finding about stairs and holes."""
    stride = row_stride(level)
    return [
        (code, row // stride, col, row % stride)
        for code, cols, rows, *_ in check_stairs(unfolded(level))
        for col, row in zip(cols, rows, strict=True)
    ]


def test_ceilings_drop_under_floors_and_rise_through_holes():
    level = stack(".HG.GH", "...OO-", "-.-O--")
    assert spans(level, (1, 1, 1), (2, 1, 1), (3, 1, 1), (4, 1, 1), (5, 1, 1), (6, 1, 1)) == [
        (0, 2), (0, 2.75), (0, 2.75), (0, 8), (0, SKY), (0, 5),
    ]  # fmt: skip
    assert [(each.storey, each.y) for each in level.all_storeys] == [(0, 0), (1, 3), (2, 6)]
    assert level.above.above.below is level.above and level.below is None


def test_an_underside_drops_to_meet_a_lower_floor_beside_it():
    assert spans(stack("@HHHH", ".KKK."), (2, 1, 1))[0] == (0, 2.75)
    level = stack("@HHHH " * 3, ".KKK. " * 3)
    assert spans(level, (3, 2, 1), (3, 2, 4)) == [(0, 3.25), (3.5, 5.5)]


def test_a_heightmap_lifts_every_storey():
    Image.fromarray(np.full((3, 4), 255, "u1")).save("up.png")
    level = stack("@.", "..", heights="up.png", height_range=(0, 2))
    assert spans(level, (1, 1, 3), (1, 1, 6)) == [(2, 4), (5, 7)]


def test_bodies_fall_through_holes_and_open_air_only():
    level = stack("@.#G.GD", "O.O--..", "O.---O-")
    first, second = level.all_storeys[1:]
    assert np.flatnonzero(falls_through(first)).tolist() == [10, 13]
    assert not falls_through(level).any()
    assert landing_storeys(second, np.array([1, 2]), np.array([1, 1])).tolist() == [0, 2]
    assert [each for each in mistakes(level) if each[1] == 1] == [("blocked-hole", 1, 3, 1)]


def test_the_solids_of_a_column():
    level = stack(".G.", "..O")
    low, high = solid_intervals(level, np.array([1.5, 2.5, 3.5]), np.full(3, 1.5))
    solids = [
        [pair for pair in zip(*each, strict=True) if pair[0] < pair[1]]
        for each in zip(low, high, strict=True)
    ]
    assert solids == [
        [(-SKY, 0), (2, 2.75), (2.75, 3), (5, 5.25)],
        [(-SKY, 0), (2.75, 3), (5, 5.25)],
        [(-SKY, 0), (5, 5.25)],
    ]


OPEN = "...... .====. ......"


@pytest.mark.parametrize(
    ("ground", "above", "links"),
    [
        ("@====#", "#====.", [(5, 1, 6, 1)]),
        ("#====@", ".=...#", [(2, 1, 1, 1)]),
        (OPEN, "...... ....=. ......", [(5, 2, 6, 2)]),
        (OPEN, "...... .=.... ......", [(2, 2, 1, 2)]),
        ("##### .===. .===. .....", "..... .===. ..... .....",
         [(2, 2, 2, 1), (3, 2, 3, 1), (4, 2, 4, 1)]),
        ("@==== ####= #####", "#.... ####= ####.", [(5, 2, 5, 3)]),
        ("@==== #####", "#==== .....", [(5, 1, 5, 2)]),
    ],
    ids=["all", "top", "east", "west", "wide", "bend", "sideways"],
)  # fmt: skip
def test_a_flight_climbs_to_the_stairs_painted_over_it(ground, above, links):
    level = stack(ground, above)
    assert cells(stair_links(level)) == links
    assert not mistakes(level)
    col, row = links[0][:2]
    assert falls_through(level.above)[row, col]
    assert build_sector_map(level).sectors.floor[build_sector_map(level).treads.sectors].max() == 3


def test_flights_stack_in_a_tower_and_turn_with_no_landing():
    tower = stack("@====# ......", *[".====. ......"] * 3)
    assert [cells(stair_links(each)) for each in tower.all_storeys] == [[(5, 1, 6, 1)]] * 3 + [[]]
    assert span(tower, 2.05, 1.5, 1) == (0.25, 2.75) and span(tower, 5.95, 1.5, 4) == (3, 5)
    turning = stack("@==== #####", "#...= #====", "##### .=...")
    assert [cells(stair_links(each)) for each in turning.all_storeys[:2]] == [
        [(5, 1, 5, 2)],
        [(2, 2, 1, 2)],
    ]


def test_stairs_in_doubt_and_stairs_to_nowhere_are_recorded():
    assert mistakes(stack(OPEN, OPEN)) == [("doubtful-stairs", 0, 2, 2)]
    assert mistakes(stack("@===#", ".....")) == [("stairs-to-nowhere", 0, 2, 1)]
    assert mistakes(stack("@===#", "#===#")) == [("stairs-to-nowhere", n, 2, 1) for n in (0, 1)]
    assert not mistakes(stack("@=K", "..."))


def test_a_stairwell_in_a_roof_terrace_is_open_to_the_sky():
    assert spans(stack("@===# .....", "G===G GGGGG"), (3, 1, 2.9))[0][1] == SKY


def test_an_enlarged_stack_is_the_same_place():
    storeys = "@====# ......", "#...=. .OO..."
    fine = stack(*(enlarged(each, 3) for each in storeys), square_cells=3, walls="square")
    assert len(stair_links(fine).T) == 3 and falls_through(fine.above).sum() == 6 * 9


@pytest.mark.parametrize(
    ("storeys", "words"),
    [
        (("@.T", "..."), "storey1.txt: storey 1 leaves less than 1.2 of room over column 3, row 1"),
        (("@====#", "####=."), "column 4, row 1 of storey 0"),
        (("@..", "...", "...."), "storey2.txt: storey 2 is 6×3 cells, but storey 0 is 5×3"),
        (("@O.", "..."), "'O' is no tile"),
        (("@",) * 9, "over the limit of 7"),
    ],
)
def test_refusals_name_the_file_the_storey_and_the_cell(storeys, words):
    with pytest.raises(DungeonError, match=words):
        stack(*storeys)


def test_a_thing_over_a_flight_is_left_out_with_a_note():
    level = stack("@===#", "#$.=.")
    assert "treasure" not in level.tile_counts and "treasure at column 2, row 1" in level.notes[0]


def test_a_bridge_is_no_leak_but_the_edge_of_a_roof_is():
    assert not stack("@GG", "-G-").notes
    assert "storey 1, storey1.txt: the floor meets nothing" in stack("@..", "-.-").notes[0]


def test_the_start_may_be_upstairs():
    assert find_start(stack("...", "..@"))[:2] == (3, 1)
    assert [
        find_start(stack(*each)).storey for each in (("..", ".@"), ("##", ".."), ("..", ".."))
    ] == [1, 1, 0]


def test_a_changed_copy_has_storeys_of_its_own():
    level = stack("@..", ".O.")
    changed = replace(level.above, grid=level.grid)
    assert changed.below.above is changed and level.above.below is level
    assert not falls_through(changed).any() and level.changed_fraction(changed.below, level.box) > 0
    assert level.without_roofs().above.roofed_original is level.above


@pytest.mark.parametrize("theme", ["castle", "garden"])
def test_no_scatter_floats_hangs_from_nothing_or_pierces_a_floor(theme):
    ground = " ".join(["." * 12 + "G" * 4 + "#" * 8] * 16)
    level = stack(ground, " ".join(["..OOOOOOOO..----" + "-" * 3 + "....."] * 16), theme=theme)
    seen = set()
    for storey in level.all_storeys:
        found = scatter_in(storey, level.box)
        kinds = np.array([each.kind for each in level.settings.decor])[
            found.tiles - len(level.tiles)
        ]
        under = build_sector_map(storey).at(found.cols, found.rows)
        assert (under.is_open | (kinds == "tree")).all()
        assert under.ceiling_tile[kinds == "pendant"].all()
        assert not (under.is_covered & (kinds == "tree")).any()
        seen |= {*kinds}
    assert len(seen) > 2


def test_hiding_follows_stairs_and_holes():
    def hidden(*storeys):
        return without_tiles(stack(*storeys), ["secret"]).tile_counts

    assert (
        not {"treasure", "steps", "hole"} & hidden("@S===### ########", "##===.$O ########").keys()
    )
    assert "treasure" in hidden("@===#S$#", "#===..O#")
    assert "treasure" not in hidden("@===###", "#===.S$")
    assert "lamp" not in without_tiles(stack("@L", "L."), ["lamp"]).tile_counts
