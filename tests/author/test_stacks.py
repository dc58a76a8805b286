"""`check` and `--hide` in levels of several storeys, held to play."""

import json
from itertools import groupby
from pathlib import Path

import numpy as np
import pytest
from bot import follow, has_squeeze
from hypothesis import event, given, note, reject, settings
from hypothesis import strategies as st
from kit import enlarged, joined, stack
from PIL import Image, ImageColor

from dungeon3d import DungeonError, export, load, play
from dungeon3d.author.check import check_level
from dungeon3d.author.marked import ROUTE_INK
from dungeon3d.author.proof import proof_of
from dungeon3d.author.route import winning_route
from dungeon3d.level.hiding import without_tiles
from dungeon3d.level.navigation.unfolding import row_stride

TILES = """
tiles.key = { kind = "sprite", symbol = "F", pickup = true }
tiles.lock = { kind = "door", symbol = "+", needs = "key" }
tiles.handle = { kind = "sprite", symbol = "Y", blocks = true, gives = "power" }
tiles.grate = { kind = "door", symbol = "|", needs = "power", automatic = true }
tiles.hoard = { kind = "door", symbol = "A", needs = { treasure = "all" } }
tiles.lava = { kind = "floor", symbol = "!", hurts = true }
tiles.flag = { kind = "floor", symbol = "C", checkpoint = true }
tiles.pad = { kind = "floor", symbol = ">", leads_to = "landing" }
tiles.landing = { kind = "floor", symbol = "Z" }
tiles.rail = { kind = "fence", symbol = "N" }
tiles.shelf = { kind = "floor", symbol = "U", floor_height = 3 }
"""


def house(text, cells=1, toml="", **options):
    """Load storeys that part at slashes, with a wall round each and so many cells to a square."""
    grids = [np.array([list(row) for row in rows.split()]) for rows in text.split("/")]
    storeys = [enlarged(joined(np.pad(each, 1, constant_values="#")), cells) for each in grids]
    return stack(*storeys, toml=f"square_cells = {cells}\n{toml}{TILES}", walled=False, **options)


def found(level):
    return {(each.code, each.storey) for each in check_level(level, 10).findings}


NO_EXIT = ("unreachable-exit", 1)
WON = [
    "@.====## / ##====.X",
    "X.====## / ##...=.@",
    "X+@====## / ###====.F",
    "X|@====### / ###====..Y",
    "$@====#### / ##====.$AX",
    "##..X / #@.O#",
    "##.X / ##O# / @.O#",
    "@>## / #Z.X",
    "+@====# X###### / #.====. #...... / ##====F #######",
    "@===U### / #OOOO..X",
    "#GGGX / @G--- ",
]


@pytest.mark.parametrize("cells", [1, 4])
@pytest.mark.parametrize("text", WON)
def test_the_way_through_the_storeys_is_found_and_walked(text, cells):
    level = house(text, cells)
    assert not {code for code, _ in found(level)} - {"unreachable-area", "loose-door"}
    assert follow(level, winning_route(level)).finished


@pytest.mark.parametrize("cells", [1, 4])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("@... / ...X", {NO_EXIT, ("unreachable-area", 1)}),
        ("##... / X@.O#", {("trap", 0)}),
        ("###.F / X+@O#", {NO_EXIT, ("locked-out", 1), ("trap", 0)}),
        ("###.! / X.@O#", set()),
        ("###C! / X.@O#", {("trap", 0)}),
        ("###.F> / X+ZO@#", set()),
        ("##.X / @NO#", {("unreachable-exit", 0), ("unreachable-area", 0)}),
        ("##LX / @.O#", {("unreachable-exit", 0)}),
        ("@.====##F / ##====+X#", {NO_EXIT, ("locked-out", 1), ("unreachable-area", 0)}),
        ("X+@====## / ###.F.=..", {("unreachable-exit", 0), ("locked-out", 0)}),
        ("@.==# / ....#", {("stairs-to-nowhere", 0), ("unreachable-area", 1)}),
        ("@.====. ....... / #.====. X......", {("doubtful-stairs", 0)}),
        ("#### / @.OX", {("blocked-hole", 1), NO_EXIT}),
        ("@.====## / ##====@X", {("many-starts", 1)}),
        ("@.====#### ########## / ##====.D.X ######....", {("loose-door", 1)}),
        ("@.====### / ##====.X-", {("leak", 1)}),
    ],
)
def test_findings_and_their_storeys(text, expected, cells):
    assert found(house(text, cells)) == expected


@pytest.mark.parametrize("cells", [1, 2])
@pytest.mark.parametrize(
    ("length", "rise", "is_gentle"), [(1, 3, False), (2, 4, True), (2, 5, False), (3, 5, True)]
)
def test_a_flight_is_left_sideways_by_a_wall_only_if_it_is_gentle(length, rise, is_gentle, cells):
    text = f"@{'=' * length}# ##{'#' * length} / {'.' * length}=. X{'.' * length}#"
    level = house(text, cells, storey_height=rise)
    assert (NO_EXIT not in found(level)) == is_gentle
    game, rows = play(level), []
    for yaw in 120, 150, 180:
        for back in 0.05, 0.26, 0.3:
            game.teleport((2 + length - back) * cells, 1.5 * cells, yaw)
            for _ in range(40):
                game.step(forward=1)
                rows.append(game.player.row / cells)
    assert (max(rows) > 2.2) == is_gentle


def test_a_bridge_may_be_narrower_than_the_body_but_a_gap_between_fences_may_not():
    yard, toml = " ".join(["GGGGGGGG"] * 3), "square_cells = 2" + TILES
    assert proof_of(stack(yard, "@.----.. ........ ..----.X", toml=toml)).can_be_won
    assert not proof_of(stack(yard, "@.NNNN.. ........ ..NNNN.X", toml=toml)).can_be_won


def test_a_wall_over_a_flight_is_named_as_the_cause():
    with pytest.raises(DungeonError, match="move the wall that stands over it"):
        house("@.===## / ####=.X")


def test_a_storey_of_only_holes_is_left_out_of_a_print(caplog):
    files = export(stack("##### #@.X# #####", "----- --O-- -----", walled=False), "out.stl")
    assert [each.name for each in files] == ["out-0.stl"] and "nothing to print" in caplog.text


def test_text_json_and_picture_tell_the_storey(run):
    house("X+@====#### / ###====.#F#")
    text = run("check", "storey0.txt", status=1).out
    assert "at column 2, row 1: this lock needs the key at column 10, row 1 of storey 1" in text
    assert "warning at column 10, row 1 of storey 1: an area" in text
    told = json.loads(run("check", "storey0.txt", "--json", status=1).out)["findings"]
    assert [(each["storey"], each.get("key")) for each in told] == [
        (0, None), (0, [10, 1, 1]), (1, None),
    ]  # fmt: skip

    house("@.====## / ##====.X")
    run("check", "storey0.txt", "--picture", "a.png")
    pixels = np.asarray(Image.open("a.png"))
    assert pixels.shape[:2] == (3 * 48 + 2 * 48, 2 * 10 * 48 + 3 * 48)
    is_ink = (pixels[48 + 72, 24::48] == ImageColor.getrgb(ROUTE_INK)).all(axis=1)
    assert np.flatnonzero(is_ink).tolist() == [2, 3, 4, 5, 6, 7, 8, 18, 19, 20]


@pytest.mark.parametrize("cells", [1, 4])
@pytest.mark.parametrize(
    ("text", "is_shown"),
    [("@.S.> / ##Z.$", False), ("@>S.. / ##Z.$", True), ("@>### / .SZ.$", True),
     ("@>### / Z.S.$", False), ("@S>#Z.$", False), ("@>.SZ.$", True)],
)  # fmt: skip
def test_hiding_follows_teleporters(text, is_shown, cells):
    assert ("treasure" in without_tiles(house(text, cells), ["secret"]).tile_counts) == is_shown


def test_the_inn_has_no_mistake_and_its_quest_leads_through_all_of_it():
    level = load(Path(__file__).parents[2] / "examples" / "inn" / "inn.png")
    assert not found(level) and not level.notes
    route = winning_route(level)
    storeys = [each.cell[1] // row_stride(level) for each in route]
    assert [storey for storey, _ in groupby(storeys)] == [0, 1, 2, 1, 0]
    game = follow(level, route)
    assert game.finished and game.held.keys() >= {"lever", "key"}


MIXES = [("......#", "....OOO#N"), ("....#!C+|Y$L", ".....OO#+|Y$A>C"), ("GGG.#KV", "GG--ON#K")]


def random_house(seed, symbols, cells=1):
    """Two or three storeys, often with a flight between each pair."""
    rng = np.random.default_rng(seed)
    count = rng.integers(2, 4)
    grids = np.array([rng.choice(list(symbols[n > 0]), (3, 6)) for n in range(count)])
    for lower in range(count - 1):
        if rng.random() < 0.7:
            row, col, length = rng.integers((0, 1, 2), (3, 3, 4))
            grids[lower, row, col - 1 : col + length] = [".", *"=" * length]
            grids[lower + 1, row, col + length - 1 : col + length + 1] = [*"=."]
    grids.flat[rng.choice(np.flatnonzero(grids != "="), 4, replace=False)] = [*"@FZX"]
    note(text := " / ".join(map(joined, grids)))
    try:
        return house(text, cells, storey_height=4), rng
    except DungeonError:  # too little room, or a landing that is cut away
        reject()


HOUSES = st.integers(0, 1 << 30), st.sampled_from(MIXES)


@settings(max_examples=20)
@given(*HOUSES)
def test_the_way_that_check_finds_can_be_walked(seed, symbols):
    level, _ = random_house(seed, symbols)
    route = winning_route(level)
    assert bool(route) == proof_of(level).can_be_won
    if route and not has_squeeze(level, route):
        event("walked")
        assert follow(level, route).finished


@settings(max_examples=15)
@given(*HOUSES, st.sampled_from([1, 1, 1, 3]))
def test_random_play_goes_and_wins_only_where_check_says(seed, symbols, cells):
    level, rng = random_house(seed, symbols, cells)
    game, proof = play(level), proof_of(level)
    for right, turn in rng.uniform(-1, 1, (20, 2)):
        for step in range(16):
            if not game.finished:
                game.step(forward=1, right=right, turn=turn, run=True, use=step % 4 == 0)
        col, row, storey = game.player.place
        cell = np.array([[col], [row + storey * row_stride(level)]], int)
        (label,) = proof.graph.regions.label_at(*cell)
        assert not label or proof.reached_if_unlocked[label] or proof.is_ignored[label]
    event(f"won: {game.finished}")
    assert proof.can_be_won or not game.finished
