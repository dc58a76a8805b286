"""`check` under gifts, counts, foes, teleporters and checkpoints, held to play."""

import re

import numpy as np
import pytest
from bot import follow, has_squeeze
from hypothesis import event, given, note, settings
from hypothesis import strategies as st
from kit import joined, ruled, scaled
from PIL import Image, ImageColor

from dungeon3d import play
from dungeon3d.author import search
from dungeon3d.author.check import check_level
from dungeon3d.author.marked import ROUTE_INK
from dungeon3d.author.proof import proof_of
from dungeon3d.author.route import winning_route
from dungeon3d.options import WALLS

QUEST = """
wall_height = 4
tiles.handle = { kind = "sprite", symbol = "h", blocks = true, gives = "power" }
tiles.plate = { kind = "floor", symbol = "p", gives = "power" }
tiles.hatch = { kind = "door", symbol = "d", gives = "power" }
tiles.grate = { kind = "door", symbol = "g", needs = "power", automatic = true }
tiles.sluice = { kind = "door", symbol = "u", needs = { power = 2 }, automatic = true }
tiles.relay = { kind = "secret", symbol = "y", needs = "gem", automatic = true, gives = "key" }
tiles.toll = { kind = "door", symbol = "3", needs = { treasure = 3 } }
tiles.hoard = { kind = "door", symbol = "a", needs = { treasure = "all" } }
tiles.rat = { kind = "sprite", symbol = "r", blocks = true, health = 1, gives = "key" }
tiles.ogre = { kind = "sprite", symbol = "n", blocks = true, health = 2, needs = "key" }
tiles.bat = { kind = "sprite", symbol = "b", health = 1, chases = 2, gives = "key" }
tiles.fire = { kind = "sprite", symbol = "f", hurts = true, until = "power" }
tiles.chest = { kind = "sprite", symbol = "x", pickup = true, needs = "power", gives = "key" }
tiles.pad = { kind = "floor", symbol = "t", leads_to = "landing" }
tiles.rune = { kind = "floor", symbol = "q", leads_to = "landing", needs = "key" }
tiles.landing = { kind = "floor", symbol = "z" }
tiles.east = { kind = "floor", symbol = "e", leads_to = "west" }
tiles.west = { kind = "floor", symbol = "w", leads_to = "east" }
tiles.flag = { kind = "floor", symbol = "c", checkpoint = true }
tiles.sunk_flag = { kind = "floor", symbol = "k", checkpoint = true, floor_height = -2 }
tiles.embers = { kind = "floor", symbol = "m", hurts = true, floor_height = -2 }
tiles.troll = { kind="sprite", symbol="l", blocks=true, needs="gem", gives="power", until="power" }
"""
OTHER_LETTERS = {ord("a") + number: 0x4E00 + number for number in range(26)}


def quest(rows, cells=1, health=1, **options):
    # Symbols ignore case and the capitals are taken, so each small letter stands for another one.
    rows = rows.translate(OTHER_LETTERS)
    tiles = re.sub('"[a-z]"', lambda letter: letter[0].translate(OTHER_LETTERS), QUEST)
    toml = f"health = {health}{tiles}"
    return ruled(rows, toml, **options) if cells == 1 else scaled(rows, cells, toml, **options)


def codes(level):
    found = {each.code for each in check_level(level, 10).findings}
    return found - {"loose-door", "unreachable-area"}


NEVER = {"unreachable-exit", "locked-out"}
CASES = [
    ("h@gX", set()), ("@gXh", NEVER), ("h@puX", set()), ("@ppuX", NEVER), ("@duX", NEVER),
    ("h@duX", set()), ("y#J@+X", set()), ("$$@$3X", set()), ("$$@3$X", NEVER), ("$#@$aX", NEVER),
    ("@aX", set()), ("@r+X", set()), ("@nrX", NEVER), ("F@nX", set()), ("J@lX", set()),
    ("@lJX", NEVER), ("lJ@luX", NEVER), ("h@.fX", set()), ("@.fhX", NEVER), ("xp@+X", set()),
    ("x@+pX", NEVER), ("@t#zX", set()), ("@t.X#z", {"unreachable-exit", "trap"}),
    ("F@q#zX", set()), ("F@q.X#z", {"trap"}), ("@Fq.X#z", {"unreachable-exit", "trap"}),
    ("X+@w#e.F", set()), ("X+@.w#e#F", NEVER | {"trap"}), ("$$$@.V3VX", {"trap"}),
    ("@$$$.V3VX", set()), ("X@.VVm", set()), ("X@.VkVm", {"trap"}), ("X+@cVFVm", set()),
    ("X+@.kFVm", NEVER | {"trap"}), ("h!@gX", NEVER),
]  # fmt: skip


@pytest.mark.parametrize("cells", [1, 4])
@pytest.mark.parametrize(("rows", "found"), CASES)
def test_findings(rows, found, cells):
    level = quest(rows, cells)
    assert codes(level) == found
    assert bool(winning_route(level)) == ("unreachable-exit" not in found)


@pytest.mark.parametrize(
    ("rows", "cells"),
    [("h@duX", 1), ("J@lX", 1), ("F@nX", 1), ("X+@w#e.F", 1), ("X+@cVFVm", 1), ("h@r+.t#zgX", 3)],
)
def test_the_route_can_be_walked(rows, cells):
    level = quest(rows, cells)
    assert follow(level, winning_route(level)).finished


@pytest.mark.parametrize(
    ("rows", "is_won"),
    [
        ("h! !@ #g #X", True),
        ("h# #@ #g #X", False),
        ("h^# ^.@ ##g ##X", False),
        ("h%@ ##g ##X", False),
    ],
)
def test_a_handle_is_used_across_a_corner_but_not_through_one(rows, is_won):
    level = quest(rows)
    assert (codes(level) == set()) == is_won
    assert not is_won or follow(level, winning_route(level)).finished


def test_no_blow_is_struck_down_past_a_sprite_in_a_pit():
    level = quest("rnmk.. F@gV.r #zJVO#")
    assert follow(level, winning_route(level)).finished


def test_no_step_leads_off_steep_stairs_through_a_gap_narrower_than_the_body():
    level = quest("z=^X @k##")
    assert "unreachable-exit" in codes(level)
    game = play(level)
    game.teleport(2.5, 1.5, yaw=80)
    for _ in range(60):
        game.step(forward=1)
    assert game.player.col < 3
    assert "unreachable-exit" not in codes(quest("#=^X #=## @k##"))


def test_a_chaser_comes_over_lava_to_be_struck():
    assert codes(quest("b.!.@+X")) == set()
    assert codes(quest("b.#.@+X")) == NEVER


def test_with_health_to_spare_a_sprite_that_hurts_is_walked_through():
    assert codes(quest("@.*.X")) == codes(quest("@.!.X", health=3)) == {"unreachable-exit"}
    level = quest("@.*.X", health=2)
    assert codes(level) == set() and follow(level, winning_route(level)).finished


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("@g", "this grate needs power, and none is given; paint one that gives it"),
        ("$@3", "this toll needs 3 of treasure, and only 1 is painted; paint 2 more"),
        ("$$@3#$", "only 2 of 3 can be reached: the treasure at column 6, row 1 cannot be"),
        ("@g.h", "from the handle at column 4, row 1, which cannot be reached: it lies behind "
                 "this very grate"),
        ("g@.VhV", "power from the handle at column 5, row 1, which cannot be brought here"),
        ("@f#h", "this fire stays until the player has power from the handle at column 4"),
        ("+@x", "the key from the chest at column 3, row 1, which never gives"),
    ],
)  # fmt: skip
def test_the_message_says_why(rows, message):
    findings = check_level(quest(rows), 9).findings
    assert message in next(each.message for each in findings if each.code == "locked-out")


def test_the_route_fetches_only_what_it_must():
    route = winning_route(quest("F.h.@.g.t#z.X"))
    assert [each.fetches for each in route if each.fetches] == [(3, 1)]
    assert [each.cell for each in route if each.is_jump] == [(11, 1)]
    assert min(each.cell for each in route) == (4, 1)


def test_the_picture_dots_a_jump(run):
    quest("@t###zX")
    run("check", "relief.txt", "--picture", "a.png")
    row = np.asarray(Image.open("a.png"))[48 + 72, 48:]
    is_ink = (row == ImageColor.getrgb(ROUTE_INK)).all(axis=1)
    assert is_ink[72:120].all() and 0.2 < is_ink[144:288].mean() < 0.7


def many_names(row, count):
    """Load a row with `count` keys and their locks."""
    keys, locks = ([chr(first + n) for n in range(count)] for first in (0x4E00, 0x4F00))
    toml = "".join(
        f'tiles.k{n} = {{ kind = "sprite", symbol = "{key}", pickup = true }}\n'
        f'tiles.d{n} = {{ kind = "door", symbol = "{lock}", needs = "k{n}" }}\n'
        for n, (key, lock) in enumerate(zip(keys, locks, strict=True))
    )
    return ruled(row.format(keys="".join(keys), locks="".join(locks)), toml + "wall_height = 4")


@pytest.mark.parametrize("rows", ["{keys}@{locks}X", "{keys}@{locks}.VVX"])
def test_sixty_names_need_no_branch(rows):
    level = many_names(rows, 60)
    assert not codes(level) and len(proof_of(level).search.layers) <= 2


def test_a_trap_is_shown_among_too_many_orders_of_play(monkeypatch):
    monkeypatch.setattr(search, "_WORK", 0)
    monkeypatch.setattr(search, "_LEAST_FLOODS", 40)
    level = quest("$$$$$$@.VVaVX $$$$$$..VV#V#")
    assert codes(level) == {"trap"}


def test_a_search_that_is_cut_short_claims_nothing(monkeypatch):
    monkeypatch.setattr(search, "_WORK", 0)
    monkeypatch.setattr(search, "_LEAST_FLOODS", 2)
    level = quest("@F+J&pgX#X")
    found = [(each.code, each.col) for each in check_level(level, 9).findings]
    assert found == [("unreachable-exit", 10), ("unproved", 1)]  # only the one behind the wall


MIXES = [".......##hpdgu$$ar+nl&", "......#!*fhpgtq+rxc", "......#VVV^=kmhg+rnt"]


def random_quest(seed, symbols, walls, cells=1):
    rng = np.random.default_rng(seed)
    grid = rng.choice(list(symbols), (rng.integers(2, 4), 6))
    grid.flat[rng.choice(grid.size, 5, replace=False)] = [*"@FJz", rng.choice(["X", "O", "O"])]
    note(joined(grid))
    return quest(joined(grid), cells, health=rng.choice([1, 20]), walls=walls), rng


QUESTS = st.integers(0, 1 << 30), st.sampled_from(MIXES), st.sampled_from(WALLS)


@settings(max_examples=25)
@given(*QUESTS)
def test_the_way_that_check_finds_can_be_walked(seed, symbols, walls):
    level, _ = random_quest(seed, symbols, walls)
    route = winning_route(level)
    assert bool(route) == (not check_level(level, 9).errors)
    if route and not has_squeeze(level, route):
        event("walked")
        assert follow(level, route).finished


@settings(max_examples=20)
@given(*QUESTS, st.sampled_from([1, 1, 1, 3]))
def test_random_play_wins_and_gains_only_what_check_says(seed, symbols, walls, cells):
    level, rng = random_quest(seed, symbols, walls, cells)
    game, proof = play(level), proof_of(level)
    most = np.max([holding.held for holding in proof.search.layers], axis=0)
    for right, turn in rng.uniform(-1, 1, (25, 2)):
        for step in range(16):
            if not game.finished:
                game.step(forward=1, right=right, turn=turn, run=True, use=step % 4 == 0)
    held = [game.held.get(name, 0) for name in [*proof.layout.names, ""]]
    event(f"won: {game.finished}")
    assert (np.minimum(held, proof.puzzle.enough) <= most).all()
    assert proof.can_be_won or not game.finished
