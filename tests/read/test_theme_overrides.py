"""What a settings file states takes effect, whatever art and decor its theme has."""

import tomllib
from pathlib import Path

import pytest
from kit import themed
from PIL import Image

from dungeon3d import DungeonError
from dungeon3d.level.decor.scatter import scatter_in
from dungeon3d.options import THEME_NAMES, THEMES

LISTED = tomllib.loads((THEMES / "defaults.toml").read_text("utf-8"))


@pytest.fixture(autouse=True)
def _own_picture():
    Image.new("RGB", (8, 8), "red").save("a.png")


def decor_of(theme, toml=""):
    return {each.tile.name: each for each in themed("@X", theme, toml).settings.decor}


def tile_of(name, toml):
    settings = themed("@X", "castle", toml).settings
    return settings.tiles[settings.index(name)]


def own_props(count):
    return "".join(f'decor.d{n} = {{ kind = "prop", texture = "a.png" }}\n' for n in range(count))


def test_unused_decor_is_built_only_if_it_is_named():
    assert not {"cove", "props"} & decor_of("cave").keys()
    decor = decor_of("cave", "decor.cove = false\ndecor.props.depth = 0.3")
    assert "cove" not in decor and (decor["props"].kind, decor["props"].depth) == ("arch", 0.3)


@pytest.mark.parametrize(
    ("theme", "toml", "gone"),
    [
        ("castle", "decor.cornice.height = 0.5", {"vault"}),
        ("castle", "decor.cornice.height = 0.5\ndecor.vault = {}", set()),
        ("castle", "decor.vault = {}\ndecor.cornice.height = 0.5", set()),
        ("cave", "decor.props.depth = 0.3", {"mouth"}),
        ("cave", 'decor.scree.texture = "a.png"', {"spoil"}),
        ("cave", "decor.scree.height = 1", set()),
        ("castle", 'decor.torch.kind = "skirting"\ndecor.sparks.on = ["lamp"]', set()),
        ("cave", 'decor.torch.kind = "pillar"', {"sparks"}),
    ],
)
def test_a_themes_decor_gives_way_to_a_files(theme, toml, gone):
    assert decor_of(theme).keys() - decor_of(theme, toml).keys() == gone


@pytest.mark.parametrize("theme", THEME_NAMES)
def test_a_whole_decor_inherits_nothing_by_its_name(theme):
    names = ["mine", *(decor_of(theme).keys() - LISTED[theme]["decor"].keys())]
    toml = "".join(f'decor.{name} = {{ kind = "prop", texture = "a.png" }}\n' for name in names)
    decor = decor_of(theme, toml)
    found = {(decor[name]._replace(tile=None), decor[name].tile.light) for name in names}
    assert len(names) > 5 and len(found) == 1


def test_a_listed_decor_keeps_its_light_under_a_new_picture():
    torch = decor_of("cave", 'decor.torch = { kind = "sconce", texture = "a.png" }')["torch"]
    assert (torch.tile.light.radius, torch.height, torch.spacing) == (4, 0.8, 5)


def test_a_picture_is_not_sized_as_the_art_that_it_replaces():
    assert tile_of("monster", 'tiles.monster.texture = "a.png"').sprite_height == 1.6
    door = tile_of("way", 'tiles.way = { like = "exit", texture = "a.png" }')
    assert (door.sprite_height, door.light, door.is_solid) == (1.9, None, False)
    scree = decor_of("cave", 'decor.scree.texture = "a.png"')["scree"]
    assert (scree.height, scree.rough, scree.on) == (0.45, 0, ())


def test_a_picture_inherits_what_a_users_theme_states():
    Path("mine.toml").write_text('theme = "cave"\ndecor.stalagmite.spacing = 9')
    spike = decor_of("mine.toml", 'decor.stalagmite.texture = "a.png"')["stalagmite"]
    assert (spike.height, spike.spacing) == (1.5, 9)


def test_a_number_of_frames_does_not_cut_a_foes_sheet_wrongly():
    assert (
        tile_of("monster", "tiles.monster.frames = 4").art.size == tile_of("monster", "").art.size
    )


def test_a_model_on_a_banner_shows_its_front():
    barrel = decor_of("castle", 'decor.barrel.kind = "banner"')["barrel"].tile
    assert barrel.art.path.name == "barrel.vox" and not barrel.is_solid


def test_trees_stand_by_the_walls_that_they_are_on():
    toml = 'tiles.hedge = { kind = "wall", symbol = "H" }\ndecor.tree.on = ["hedge"]\n'
    toml += "decor.cherry = false\ndecor.cypress = false\ndecor.tree.spacing = 2"
    level = themed(" ".join(["H" * 12, "@" + "." * 11, *["." * 12] * 4]), "garden", toml)
    found = scatter_in(level, level.box)
    tree = [tile.name for tile in level.settings.tiles_and_decor].index("tree")
    assert set(found.rows[found.tiles == tree]) == {2}


@pytest.mark.parametrize("theme", THEME_NAMES)
def test_a_theme_leaves_room_for_all_of_a_files_tiles_and_decor(theme):
    toml = "".join(f"decor.{name} = false\n" for name in LISTED[theme]["decor"]) + own_props(40)
    toml += "".join(f'tiles.t{n}.kind = "floor"\n' for n in range(192))
    settings = themed("@X", theme, toml).settings
    assert len(settings.tiles) + len(settings.decor) <= 256
    assert sum(each.tile.art.path.name == "a.png" for each in settings.decor) == 40


def test_only_a_files_own_decor_counts_towards_the_limit():
    assert len(decor_of("castle", own_props(40))) == len(decor_of("castle")) + 40
    with pytest.raises(DungeonError, match="41 kinds of decor"):
        decor_of("castle", own_props(41))
