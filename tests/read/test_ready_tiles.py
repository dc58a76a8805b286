"""The themes' ready tiles, and doors that are seen through."""

import json
from pathlib import Path

import pytest
from kit import changed, level_of, shot, themed, walk
from PIL import Image, ImageDraw

import dungeon3d
from dungeon3d.options import THEME_NAMES

READY = {
    "lever": "Y",
    "portcullis": "P",
    "potion": "I",
    "sword": "Z",
    "checkpoint": "C",
    "fence": "F",
    "fiend": "N",
}


@pytest.mark.parametrize("theme", THEME_NAMES)
def test_the_ready_tiles_play(theme):
    level = themed("Y.@ICZP.F.X", theme, symbols=READY)
    game = dungeon3d.play(level, yaw=90)
    walk(game, 3)
    assert game.held == {"sword": 1} and game.player.col < 7.5
    game.teleport(2.5, 1.5, 270)
    game.step(use=True)
    assert 8 < walk(game, 5, forward=-1)[-1, 0] < 9.5
    for name in "lever", "checkpoint":
        tile = level.tiles[level.settings.index(name)]
        assert tile.used_art.pixels.shape == tile.art.pixels.shape
    assert level.tiles[level.settings.index("portcullis")].is_cut_out


def test_palette_names_the_ready_tiles_and_gives_them_no_colour(run):
    lines = run("palette", "--theme", "crypt").out.splitlines()
    assert lines[-3].endswith(", ".join(READY)) and "--color lever=cyan" in lines[-2]
    assert not any(line.startswith("lever") for line in lines)
    assert "ready" not in run("palette").out


def door_with(alpha):
    """Settings for a red door whose middle has this alpha."""
    picture = Image.new("RGBA", (16, 16), (0, 0, 255, alpha))
    ImageDraw.Draw(picture).rectangle((0, 0, 15, 15), outline="red", width=2)
    picture.save(f"door{alpha}.png")
    return f'tiles.door.texture = "door{alpha}.png"\n'


@pytest.mark.usefixtures("opengl")
@pytest.mark.parametrize("alpha", [0, 200, 255])
@pytest.mark.parametrize("more", ["", 'theme = "castle"'])
def test_a_door_hides_what_is_behind_it_unless_it_has_holes(alpha, more):
    near, far = (
        shot(level_of(f"####### #@D..{end}# #######", door_with(alpha) + more), yaw=90)
        for end in "#B"
    )
    assert changed(near, far).any() == (alpha == 0)


@pytest.mark.usefixtures("opengl")
@pytest.mark.parametrize("more", ["", "tiles.water.floor_height = -0.3"])  # both models of light
def test_light_passes_a_door_with_holes(more):
    def gain(alpha):
        dark, lit = (
            shot(level_of(f"###### #~@D{end}# ######", door_with(alpha) + more), yaw=270).mean()
            for end in ".L"
        )
        return lit - dark

    assert gain(0) > 5 > gain(255)


@pytest.mark.parametrize(("alpha", "mode"), [(0, "MASK"), (200, None)])
def test_a_door_with_holes_is_masked_in_the_glb(alpha, mode):
    dungeon3d.export(level_of("##### #@D.# #####", door_with(alpha)), "a.glb")
    data = Path("a.glb").read_bytes()
    materials = json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")])["materials"]
    assert [each.get("alphaMode") for each in materials if each["name"] == "door"] == [mode]
