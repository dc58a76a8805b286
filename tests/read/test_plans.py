"""The JSON plans of One Page Dungeon and donjon."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dungeon3d
from dungeon3d.author.check import check_level
from dungeon3d.level.things import things_of
from dungeon3d.read import plans
from dungeon3d.read.settings import load_settings


def xy(x, y):
    return {"x": x, "y": y}


def rect(x, y, w=1, h=1, **more):
    return xy(x, y) | {"w": w, "h": h} | more


def note(text, x=3.5, y=0.5, ref="1"):
    return {"text": text, "ref": ref, "pos": xy(x, y)}


# From west to east: the entrance, a hall, a door, a round room, a secret, a closet, stairs down.
DOORS = {(0, 0): 3, (6, 0): 1, (12, 0): 6, (16, 0): 8, (3, 3): 3}
ONE_PAGE = {
    "version": "1.2.4",
    "title": "The Salt Cellar",
    "story": "It is dry.",
    "rects": [
        *(rect(1, -2, 5, 5), rect(7, -2, 5, 5, rotunda=True), rect(13, -1, 3, 3)),
        *(rect(*at) for at in DOORS),
    ],
    "doors": [xy(*at) | {"dir": xy(1, 0), "type": kind} for at, kind in DOORS.items()],
    "notes": [note("A chest.")],
    "columns": [xy(x, -1) for x in (2, 3, 4, 5)],
    "water": [xy(x, y) for x in (1, 2) for y in (1, 2)],
}
BITS = {"room": 2, "corridor": 4, "perimeter": 16, "label": 255 << 24} | {
    name: 1 << shift
    for shift, name in enumerate(
        ["arch", "door", "locked", "trapped", "secret", "portcullis", "stair_down", "stair_up"], 16
    )
}
MARKS = {"#": 0, "%": 16, "r": 2 | 1 << 6, "7": 2 | ord("7") << 24, ".": 4} | {
    mark: 4 | 1 << shift for shift, mark in enumerate("adltspXU", 16)
}


def donjon(rows="#%%%########### #r7ra.d.l.t.s.p %rrr%#########. #U#U#########X.", **more):
    cells = [[MARKS[mark] for mark in row] for row in rows.split()]
    return {"cell_bit": BITS, "cells": cells, "settings": {"name": "Vault", "bleed": 1}} | more


def load(content, **options):
    Path("a.json").write_text(content if isinstance(content, str) else json.dumps(content))
    return dungeon3d.load("a.json", **options)


def cell_at(level, x, y):
    """The point in grid space for one in the file's own squares."""
    squares = level.source.coordinates
    return (x - squares.offset[0]) / squares.cell, (y - squares.offset[1]) / squares.cell


def name_at(level, x, y):
    return level.tile_at(*map(int, cell_at(level, x, y))).name


def signs(level):
    return [
        line.text for tile in level.tiles if tile.name in level.tile_counts for line in tile.says
    ]


def walk(level, x, y, yaw, seconds):
    game = dungeon3d.play(level)
    game.teleport(*cell_at(level, x, y), yaw=yaw)
    for _ in range(round(60 * seconds)):
        game.step(forward=1)
    return game


@pytest.mark.parametrize("theme", [None, "crypt", "cave"])
def test_a_one_page_dungeon_is_a_level_with_no_mistakes(theme):
    level = load(ONE_PAGE, theme=theme)
    names = [name_at(level, x + 0.5, y + 0.5) for x, y in [*DOORS, (1, 2), (3, 0), (6, 1)]]
    assert names == ["start", "door", "secret", "exit", "floor", "water", "note1", "wall"]
    assert level.settings.story.title == "The Salt Cellar"
    assert (level.notes, check_level(level, 9).findings) == ((), [])
    player = dungeon3d.play(level).player
    assert (player.col, player.row, player.yaw) == pytest.approx((*cell_at(level, 0.5, 0.5), 90))


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        *enumerate(
            [
                "floor",
                "door",
                "floor",
                "floor",
                "door",
                "door",
                "secret",
                "door",
                "exit",
                "floor",
                "floor",
            ]
        )
    ],
)
def test_door_types(kind, name):
    doors = [ONE_PAGE["doors"][0], xy(6, 0) | {"type": kind}]
    assert name_at(load(ONE_PAGE | {"doors": doors}), 6.5, 0.5) == name


def test_a_round_room_is_round():
    level, ways = load(ONE_PAGE), np.exp(1j * np.radians(np.arange(20, 71, 5)))
    for radius, is_wall in (2.4, False), (2.7, True):
        points = 9.5 + 0.5j + radius * np.concatenate([ways, -ways])
        assert {name_at(level, at.real, at.imag) == "wall" for at in points} == {is_wall}


def test_a_door_away_from_the_middle_of_a_round_room_still_leads_in():
    level = load(ONE_PAGE | {"rects": [*ONE_PAGE["rects"], rect(7, -4, 1, 2)]})
    assert name_at(level, 7.1, -1.9) == "floor"
    assert not check_level(level, 9).findings


def test_columns_block_and_the_player_fits_between_them():
    level = load(ONE_PAGE)
    column_row = cell_at(level, 0, -1)[1]
    assert walk(level, 3, 0, 0, 0.6).player.row > column_row
    assert walk(level, 3.5, 0, 0, 1.5).player.row < column_row - 2


def test_water_stays_in_its_squares_and_has_a_round_shore():
    level = load(ONE_PAGE)
    points = (1.05, 2.95), (2.5, 1.5), (2.95, 1.05), (3.05, 2.5)
    assert [name_at(level, *at) for at in points] == ["water", "water", "floor", "floor"]


def test_a_sign_shows_its_text_and_blocks_nothing():
    level = load(ONE_PAGE)
    world = walk(level, 3.5, 0.5, 90, 0)._run.world
    assert world.sign == "1. A chest."
    assert walk(level, 2.5, 0.5, 90, 2).player.col > cell_at(level, 4.5, 0)[0]


def test_notes_in_one_place_or_in_rock_each_get_a_sign():
    level = load(ONE_PAGE | {"notes": [note("a"), note("b"), note("c", 900, 900), note(" ")]})
    assert signs(level) == ["1. a", "1. b", "1. c"]
    assert [len(things_of(level, level.settings.index(f"note{n}"))) for n in (1, 2, 3)] == [1] * 3


def test_long_and_odd_text_stays_text():
    words, odd = " ".join(f"word{n}" for n in range(90)), '<b>"é" \\ {0} 🐐</b>'
    notes = [note(words, ref=""), note(f"\0\ud800{odd}\n", ref=None)]
    *parts, last = signs(load(ONE_PAGE | {"notes": notes}))
    assert (len(parts), " ".join(parts), last) == (3, words, odd)


@pytest.mark.parametrize(("side", "count"), [(30, 150), (3, 9)])
def test_too_many_notes_get_a_note(side, count):
    level = load({"rects": [rect(0, 0, side, side)], "notes": [note("a")] * 300}, theme="castle")
    assert len(signs(level)) == count
    assert level.notes == (
        f"there is room for {count} signs, so the plan's last notes are left out",
    )


def test_rooms_have_lamps_and_a_theme_keeps_its_own_ambient_light():
    plain, crypt = load(ONE_PAGE), load(ONE_PAGE, theme="crypt")
    assert plain.settings.ambient == 0.45
    assert crypt.settings.ambient == load_settings(None, {"theme": "crypt"}, {}).ambient < 0.45
    lamps = things_of(plain, plain.settings.index("room_lamp"))
    xs = lamps["col"] / plain.square_cells + plain.source.coordinates.offset[0]
    assert np.histogram(xs, [1, 6, 12, 16])[0].tolist() == [2, 2, 1]
    assert not plain.tiles[lamps["tile"][0]].blocks


@pytest.mark.parametrize("side", range(1, 9))
def test_any_scale_can_be_won(side):
    level = load(ONE_PAGE, square_cells=side)
    assert level.width == 19 * side
    assert not check_level(level, 9).findings
    assert any("columns are left out" in each for each in level.notes) == (side < 5)


@pytest.mark.parametrize("suffix", [".png", ".txt"])
@pytest.mark.parametrize("plan", [ONE_PAGE | {"notes": [note("a"), note('"b"')]}, donjon()])
def test_an_exported_plan_opens_as_the_same_place(plan, suffix):
    level = again = load(plan, theme="crypt")
    for name in "out", "deeper/out":
        Path(name).parent.mkdir(exist_ok=True)
        dungeon3d.export(again, name + suffix)
        again = dungeon3d.load(name + suffix)
        assert (again.grid == level.grid).all()
        assert (signs(again), again.notes) == (signs(level), ())
        assert "themes" not in Path(f"{name}.toml").read_text("utf-8")


@pytest.mark.parametrize("side", [1, 6])
def test_a_painting_named_as_its_plan_gets_settings_of_another_name(side, caplog):
    level = load(ONE_PAGE, square_cells=side)
    for name in "a.png", "a.png", "b.png", "b.png":
        dungeon3d.export(level, name)
    assert sorted(map(str, Path().glob("*.toml"))) == ["a_settings.toml", "b.toml"]
    assert "view a.png --config a_settings.toml" in caplog.text
    again = dungeon3d.load("a.png", config="a_settings.toml")
    assert (again.grid == level.grid).all()
    assert signs(again) == ["1. A chest."]


def test_a_donjon_dungeon():
    level = load(donjon())
    assert [name_at(level, x + 0.5, 1.5) for x in (0, 2, 4, 6, 8, 10, 12, 14)] == (
        ["wall", "floor", "floor", "door", "door", "door", "secret", "door"]
    )
    assert [name_at(level, x + 0.5, 3.5) for x in (1, 3, 13)] == ["start", "floor", "exit"]
    assert (level.settings.story.title, level.notes, dungeon3d.play(level).player.yaw) == (
        "Vault",
        (),
        0,
    )


def test_a_donjon_dungeon_with_no_stairs_starts_at_its_egress():
    level = load(donjon("##### #rr.. #rr##", egress=[{"col": 3, "row": 0, "dir": "east"}]))
    assert name_at(level, 4.5, 1.5) == "start"
    assert dungeon3d.play(level).player.yaw == 270


def test_donjon_cells_may_be_quoted_null_or_short():
    level = load(donjon() | {"cells": [["4", None, 4], [4]]})
    assert [name_at(level, x + 0.5, y + 0.5) for y in (0, 1) for x in (0, 1, 2)] == (
        ["floor", "wall", "floor", "floor", "wall", "wall"]
    )


@pytest.mark.parametrize("key", [None, "cells", "map"])
def test_an_array_is_still_a_text_map(key):
    rows = [[1, 1, 1], [1, 0, 1], [1, 1, 1]]
    level = load({"version": 1, "title": "a", key: rows} if key else rows)
    assert level.tile_counts == {"wall": 8, "floor": 1}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (ONE_PAGE | {"rects": []}, "damaged One Page Dungeon plan: it has no rects"),
        (ONE_PAGE | {"rects": [rect(0, "top")]}, "y in rects is 'top'; expected a whole number"),
        (ONE_PAGE | {"rects": [rect(0, 0, 0)]}, "no area"),
        (ONE_PAGE | {"rects": [rect(0, 0)]}, "doors is in none of its rects"),
        (ONE_PAGE | {"columns": [xy(float("nan"), 0)]}, "x in columns is nan"),
        (ONE_PAGE | {"rects": [rect(0, 0, 501)]}, "One Page Dungeon plan: 501×1 squares is over"),
        ({"rects": [rect(0, 0, 500, 500, rotunda=True)] * 2}, "round rooms are over the limit"),
        (donjon() | {"cells": [[0, "rock"]]}, "damaged donjon plan: cells holds"),
        (donjon() | {"cells": [[0]]}, "no room and no corridor"),
        (donjon() | {"cells": [[4]] * 501}, "donjon plan: 1×501 squares is over"),
        (donjon() | {"cell_bit": {}}, "cell_bit does not name"),
        ('{"cell_bit": ' + "[" * 100_000, "damaged donjon plan"),
        ({"resolution": {}, "line_of_sight": []}, r"rename it to end in \.dd2vtt"),
    ],
    ids=lambda each: each if isinstance(each, str) and len(each) < 60 else "",
)
def test_refusals(content, message):
    with pytest.raises(dungeon3d.DungeonError, match=message):
        load(content)


@pytest.mark.parametrize(("option", "value"), [("cell", 4), ("offset", (1, 1))])
def test_an_option_for_pictures_gets_one_note(option, value):
    notes = load(ONE_PAGE, **{option: value}).notes
    assert notes == (f"--{option} does nothing for a map that is no picture",)


def test_the_limit_of_a_files_size(monkeypatch):
    monkeypatch.setattr(plans, "MAX_BYTES", 200)
    with pytest.raises(dungeon3d.DungeonError, match="donjon plan: the file is over the limit"):
        load(donjon())


@pytest.mark.parametrize(("plan", "kind"), [(ONE_PAGE, "One Page Dungeon"), (donjon(), "donjon")])
def test_a_plan_that_is_cut_off_names_its_kind(plan, kind):
    whole = json.dumps(plan)
    for length in range(12, len(whole), 23):
        with pytest.raises(dungeon3d.DungeonError, match=f"damaged {kind} plan: it is cut off"):
            load(whole[:length])


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-9, 9) | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("xywh"), inner),
    max_leaves=5,
)


@pytest.mark.parametrize("plan", [ONE_PAGE, donjon("rr. rr#", egress=[{"col": 1, "row": 0}])])
@given(st.data())
def test_any_altered_value_gives_a_level_or_one_line(plan, data):
    holder = altered = json.loads(json.dumps(plan))
    while True:
        key = data.draw(st.sampled_from([*holder] if type(holder) is dict else range(len(holder))))
        if not isinstance(holder[key], dict | list) or data.draw(st.integers(0, 3)) == 3:
            break
        holder = holder[key]
    holder[key] = data.draw(VALUES)
    try:
        message = load(altered).name + " plan"
    except dungeon3d.DungeonError as error:
        message = str(error)
    assert " plan" in message
    assert "\n" not in message


def test_a_page_shows_the_title_and_the_story_as_text():
    level = load(ONE_PAGE | {"story": "It is <b>dry</b> & costs $5."})
    page = dungeon3d.export(level, "out.html")[0].read_text("utf-8")
    assert "<title>The Salt Cellar</title>" in page
    assert ">It is &lt;b&gt;dry&lt;/b&gt; &amp; costs $5.</p>" in page


def test_all_notes_can_be_hidden_by_one_name():
    level = load(ONE_PAGE)
    assert any(name.startswith("note") for name in level.tile_counts)
    hidden = dungeon3d.load(dungeon3d.export(level, "b.txt", hide="note")[0])
    assert not any(name.startswith("note") for name in hidden.tile_counts)
    assert not any(tile.says for tile in hidden.tiles)
