"""The keys of the rules and the story, and ready tiles."""

import re
from pathlib import Path

import pytest
from kit import ruled
from PIL import Image

from dungeon3d import DungeonError, export, load

READY = """
tiles.lever = { kind = "sprite", symbol = false, blocks = true, gives = "lever" }
tiles.gate = { kind = "door", symbol = false, needs = "lever", automatic = true }
"""


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ('"door", needs = ["key", "gme"]', "tiles.it.needs names 'gme', .* did you mean 'gem'"),
        ('"sprite", until = { tresure = 2 }', "tiles.it.until .* did you mean 'treasure'"),
        ('"sprite", says = [{ needs = "keyy", text = "" }]', "tiles.it.says .* mean 'key'"),
        ('"sprite", says = [{ needs = "key" }]', "each entry of tiles.it.says needs a text"),
        ('"sprite", says = [{ txt = "Hi" }]', "did you mean 'text'"),
        ('"door", needs = "lamp"', "is no pickup, and no tile gives it; .* gives = 'lamp'"),
        ('"sprite", gives = "luck", needs = "it"', "that tile gives 'luck'"),
        ('"door", needs = ["key", "key"]', r"write a table such as \{ key = 2 \}"),
        ('"door", needs = { key = 0 }', 'tiles.it.needs.key .* a whole number from 1, or "all"'),
        ('"door", needs = { key = true }', "a whole number from 1"),
        ('"floor", gives = 3', "tiles.it.gives .* a name in quotes"),
        ('"wall", gives = "luck"', "does nothing for the kind 'wall'"),
        ('"floor", leads_to = "watr"', "did you mean 'water'"),
        ('"floor", leads_to = "water"', "tiles.it.leads_to is 'water', which is not painted"),
        ('"floor", leads_to = "wall"', "no one can stand on"),
        ('"sprite", heals = true', "nothing without pickup = true"),
        ('"floor", checkpoint = true, hurts = true', "both checkpoint and hurts"),
        ('"floor", health = 3', r"move it above \[tiles.it\]"),
    ],
)
def test_a_mistake_in_a_rule_names_the_tile_and_the_key(keys, words):
    with pytest.raises(DungeonError) as caught:
        ruled("@I.", f'tiles.it = {{ symbol = "I", kind = {keys} }}')
    assert re.search(words, str(caught.value)) and "\n" not in str(caught.value)


def test_a_teleporter_that_is_not_painted_needs_no_landing():
    assert ruled("@.", 'tiles.pad = { kind = "floor", leads_to = "water" }').width == 4


def test_there_may_be_64_names():
    def settings(count):  # the kit's own are key and gem
        return f"tiles.start.gives = {[f'n{number}' for number in range(count - 2)]}"

    assert len(ruled("@", settings(64)).settings.names) == 65  # treasure is not counted
    with pytest.raises(DungeonError, match=r"65 names .* limit of 64"):
        ruled("@", settings(65))


@pytest.mark.parametrize(
    ("needs", "is_key"), [('"treasure"', True), ('["treasure"]', True), ("{ treasure = 1 }", False)]
)
def test_a_pickup_is_a_key_unless_it_is_named_only_in_tables(needs, is_key):
    assert ("treasure" in ruled("@$D", f"tiles.door.needs = {needs}").settings.keys) == is_key


def with_ready_tiles(toml="", **options):
    Path("ready.toml").write_text(READY)
    Path("a.txt").write_text("#@.#")
    Path("a.toml").write_text(f'theme = "ready.toml"\n{toml}')
    return {tile.name: tile for tile in load("a.txt", **options).tiles}


def test_a_ready_tile_is_absent_until_it_has_a_colour_or_a_symbol():
    assert {"lever", "gate"}.isdisjoint(with_ready_tiles("tiles.lever.height = 1"))
    assert with_ready_tiles('tiles.gate.symbol = "7"')["gate"].automatic
    assert with_ready_tiles('tiles.lever.colors = "cyan"')["lever"].gives == ("lever",)
    assert with_ready_tiles(colors={"lever": "cyan"})["lever"].color == (0, 255, 255)
    assert "lever" in with_ready_tiles(symbols={"lever": "7"})


def test_a_ready_tile_takes_no_letter_from_a_users_tile():
    tiles = with_ready_tiles('tiles.gate.colors = "cyan"\ntiles.goat.kind = "sprite"')
    assert (tiles["goat"].symbol, tiles["gate"].symbol) == ("G", "A")


@pytest.mark.parametrize("own", ['kind = "sprite"', 'like = "treasure"'])
def test_a_users_own_kind_replaces_a_ready_tile_whole(own):
    tiles = with_ready_tiles(f'tiles.axe.kind = "sprite"\ntiles.lever = {{ {own} }}')
    assert (tiles["lever"].gives, tiles["lever"].blocks) == ((), False)
    assert (tiles["axe"].symbol, tiles["lever"].symbol) == ("A", "C")


def test_the_story_is_merged_key_by_key_and_its_cover_is_followed():
    Image.new("RGB", (4, 2)).save("cover.png")
    Path("game.toml").write_text('[story]\ntitle = "Quest"\ncover = "cover.png"')
    level = ruled("@", 'theme = "game.toml"\nsquare_cells = 2\nstory.chapter = "Ænd <b>"')
    assert (level.settings.story.title, level.title) == ("Quest", "Ænd <b>")
    assert Path("cover.png") in level.inputs
    Path("out").mkdir()
    export(level, "out/b.txt")
    assert load("out/b.txt").settings.story.cover.size == (4, 2)


def test_a_story_past_its_limit_is_refused():
    assert len(ruled("@", f'story.intro = "{"a" * 2000}"').settings.story.intro) == 2000
    with pytest.raises(DungeonError, match=r"story\.intro .* at most 2,000 characters"):
        ruled("@", f'story.intro = "{"a" * 2001}"')
