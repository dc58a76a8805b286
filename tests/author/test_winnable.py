"""`check` under the rules, held to a bot that plays. The tiles are those of test_rules.py."""

import cmath
import json
import math
from pathlib import Path

import numpy as np
import pytest
from bot import follow, has_squeeze
from hypothesis import given
from hypothesis import strategies as st
from kit import joined, paint, ruled, walk
from PIL import Image, ImageColor

from dungeon3d import play
from dungeon3d.author.check import check_level
from dungeon3d.author.marked import KEY_INK, ROUTE_INK
from dungeon3d.author.proof import proof_of
from dungeon3d.author.route import winning_route
from dungeon3d.level.body import Player
from dungeon3d.level.navigation.start import require_start
from dungeon3d.options import WALLS
from dungeon3d.world.collision import slide
from dungeon3d.world.state import State
from dungeon3d.world.touch import danger_touched


def findings(rows):
    return check_level(ruled(rows), 10).findings


@pytest.mark.parametrize(
    ("rows", "found"),
    [
        ("@F+J&X", []),
        ("J+F@&X", []),
        ("@FO", []),
        ("@L LF #+ #X", []),
        ("@* *X", []),
        ("@MX", []),
        ("@+FX", [("unreachable-exit", 4), ("locked-out", 2)]),
        ("J+@&FX", [("unreachable-exit", 6), ("locked-out", 2), ("locked-out", 4)]),
        ("@OF", []),
        ("@.O", [("unreachable-exit", 3), ("locked-out", 3)]),
        ("X@%$", [("locked-out", 3)]),
        ("@L L+ #X", [("unreachable-exit", 2), ("locked-out", 2), ("loose-door", 2)]),
        ("@!X", [("unreachable-exit", 3)]),
        ("@*X", [("unreachable-exit", 3)]),
        ("X@!!..", [("unreachable-area", 5)]),
        ("VFV.@+X", [("unreachable-exit", 7), ("locked-out", 6), ("trap", 1)]),
        ("@F.VV+VX", []),
        ("F@.VV+VX", [("trap", 4)]),
    ],
)
def test_findings(rows, found):
    assert [(each.code, each.col) for each in findings(rows)] == found


def test_being_hurt_is_a_way_out_of_a_pit():
    level = ruled("*VFV.@+X")
    assert not check_level(level, 10).findings and follow(level, winning_route(level)).finished


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("@+.F", "this lock needs the key at column 4, row 1, which cannot be reached"),
        ("VFV.@+", "this lock needs the key at column 2, row 1, which cannot be brought here"),
        ("@&", "this vault needs the gem, and none is painted"),
    ],
)
def test_the_message_names_the_lock_and_its_key(rows, message):
    assert findings(rows)[0].message.startswith(message)


@given(
    st.integers(0, 1 << 30),
    st.sampled_from(["....##+&%!*LD", "......#+&!*VVK^="]),
    st.sampled_from(["square", "smooth", "organic"]),
)
def test_what_check_calls_winnable_can_be_won(seed, symbols, walls):
    rng = np.random.default_rng(seed)
    cells = rng.choice(list(symbols), (rng.integers(2, 5), 6))
    cells.flat[rng.choice(cells.size, 4, replace=False)] = [*"@FJ", rng.choice(["X", "O", "O"])]
    level = ruled(joined(cells), "wall_height = 4", walls=walls)
    way = winning_route(level)
    assert bool(way) == (not check_level(level, 10).errors)
    if way and not has_squeeze(level, way):
        assert follow(level, way).finished


def flood(level, spacing=1 / 16):
    """The cells that a body with no keys gets into unhurt, by trying each way from each place."""
    state, start = State(level), require_start(level)
    waiting, seen, cells = [(start.col + 0.5, start.row + 0.5)], set(), set()
    while waiting:
        place = waiting.pop()
        cells.add(state.collision_map.cell_at(*place))
        if danger_touched(state, Player(*place, 0)):
            continue
        for eighth in range(8):
            by = cmath.rect(0.073, eighth * math.tau / 8 + 0.1)
            then = slide(*place, (by.real, by.imag), level.body.radius, state.obstacles)
            if (key := (then[0] // spacing, then[1] // spacing)) not in seen:
                seen.add(key)
                waiting.append(then)
    return cells


def cells_that_check_reaches(level):
    proof, (rows, cols) = proof_of(level), np.indices(level.grid.shape).reshape(2, -1)
    is_reached = proof.reached[proof.graph.regions.label_at(cols, rows)]
    return set(zip(cols[is_reached].tolist(), rows[is_reached].tolist(), strict=True))


@pytest.mark.parametrize(
    ("rows", "is_reached"),
    [
        ("@. +. XL", True), ("@. +. X+", True), ("@! LX", True), ("@L VL #X", False),
        ("LLLLL @+++X LLLLL", True), ("@! !X", False), ("@# LX", False), ("@.L #^. #^X", False),
        ("@=V #.# #X#", True), ("@=^ #^# #X#", True), ("@LV #VX", False),
    ],
)  # fmt: skip
def test_check_and_collision_agree_on_tight_places(rows, is_reached):
    level = ruled(rows, "wall_height = 4")
    (goal,) = zip(*level.find(level.settings.of_kind("exit")), strict=True)
    assert (goal in flood(level)) == (goal in cells_that_check_reaches(level)) == is_reached


@pytest.mark.parametrize("seed", range(24))
def test_random_play_goes_only_where_check_says_and_never_sticks(seed):
    rng = np.random.default_rng(seed)
    cells = rng.choice(list("......#-+&%DSLLL!*?FJVVVK^W==="), (5, 5))
    cells[2, 2] = "@"
    level = ruled(joined(cells), "wall_height = 4", walls=WALLS[seed % 3])
    game, allowed = play(level), cells_that_check_reaches(level)
    is_floor = level.settings.of_kind("floor", "stairs") & ~level.hurts
    for right, turn in rng.uniform(-1, 1, (25, 2)):
        for step in range(20):
            game.step(forward=1, right=right, turn=turn, run=True, use=step == 0)
            col, row = game._run.world.cell
            assert (col, row) in allowed or not is_floor[level.grid[row, col]]
        assert room_to_move(game) > 0.1


def room_to_move(game):
    state, place = game._run.world.state, (game.player.col, game.player.row)
    ways = (cmath.rect(0.5, eighth * math.tau / 8) for eighth in range(8))
    ends = (slide(*place, (by.real, by.imag), 0.25, state.obstacles) for by in ways)
    return max(math.dist(place, end) for end in ends)


@pytest.mark.parametrize("yaw", range(150, 250, 15))
def test_no_one_falls_between_a_lamp_and_the_side_of_a_pit(yaw):
    game = play(ruled("@.. LV. VV#"), yaw=yaw)
    walk(game, 1.5)
    assert room_to_move(game) > 0.3


def test_the_picture_draws_the_way_and_rings_the_key(run):
    ruled("X.@.+.F")
    run("check", "relief.txt", "--picture", "a.png")
    pixels = np.asarray(Image.open("a.png"))
    for ink, first, last in (ROUTE_INK, 1, 3), (KEY_INK, 6, 8):
        cols = (np.nonzero((pixels == ImageColor.getrgb(ink)).all(axis=2))[1] - 48) // 48
        assert (cols.min(), cols.max()) == (first, last)


def test_several_levels_are_each_checked(run):
    good, bad = paint("@X", "good.bmp"), paint("@#X", "bad.bmp")
    assert run("check", good, good).out.count("no mistakes") == 2
    done = run("check", bad, "none.bmp", good, "--json", status=1)
    reports = [json.loads(line) for line in done.out.splitlines()]
    assert [(r["level"], len(r["findings"])) for r in reports] == [("bad.bmp", 1), ("good.bmp", 0)]
    assert "none.bmp: no such file" in done.err
    run("check", good, bad, "--picture", "a.png", status=1)
    assert not Path("a.png").exists()
