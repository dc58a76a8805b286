"""Settings files: their keys, art, limits and error messages."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from kit import level_of, paint, picture, words
from PIL import Image

from dungeon3d import DungeonError, export, load

STATUE = '[tiles.statue]\nkind = "sprite"\ncolors = ["#FFAEC9"]\nsymbol = "T"\n'
MAGENTA, TEAL = (255, 0, 255), (0, 128, 128)


def test_flags_win_over_the_file_beside_the_level():
    Path("a.toml").write_text("wall_height = 3\nseal = true\nambient = 0.5")
    settings = load(paint("."), wall_height=4, seal=False).settings
    assert (settings.wall_height, settings.seal, settings.ambient) == (4, False, 0.5)


def test_every_key_of_the_format():
    Path("art").mkdir()
    Image.new("RGB", (7, 5), TEAL).save("art/wall.tga")
    Image.new("RGB", (12, 48), TEAL).save("art/statue.bmp")
    text = f"""
        cell = 2
        wall_height = 2.5
        ceiling = false
        seal = true
        background = "navy"
        ambient = 0.3
        [tiles.wall]
        texture = "wall.tga"
        [tiles.floor]
        ceiling_texture = "wall.tga"
        ripples = true
        {STATUE}
        texture = "statue.bmp"
        frames = 4
        directions = 8
        fps = 3
        height = 1.5
        transparent = "magenta"
        blocks = true
        pickup = false
        light = {{ color = "#102030", radius = 4 }}
    """
    Path("art/own.toml").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    level = load(picture("#T.", 2), config="art/own.toml")
    wall, statue, floor = (level.tile_at(col, 0) for col in range(3))
    assert (words(level), level.settings.background) == ("#T.", (0, 0, 128))
    assert wall.art.still.shape == floor.ceiling_art.still.shape == (5, 7, 4)
    assert statue.art.pixels.shape == (8, 4, 6, 3, 4)
    assert (statue.sprite_width, statue.fps, statue.blocks, statue.light.radius) == (
        0.75,
        3,
        True,
        4,
    )


def sprite_alpha(image, name, extra=""):
    """Load an image as a sprite, and return the alpha of its first row."""
    image.save(name)
    level = level_of("T", f'{STATUE}texture = "{name}"\n{extra}')
    return level.tile_at(0, 0).art.still[0, :, 3].tolist()


def test_what_is_transparent():
    plain = Image.fromarray(np.array([[TEAL, MAGENTA, (0, 0, 0)]], np.uint8))
    indexed = Image.fromarray(np.array([[0, 1, 2]], np.uint8))
    indexed.putpalette([*TEAL, *MAGENTA, *TEAL])
    with_alpha = plain.copy()
    with_alpha.putalpha(Image.fromarray(np.array([[255, 255, 0]], np.uint8)))
    assert sprite_alpha(plain, "a.bmp") == [255, 0, 255]
    assert sprite_alpha(plain, "b.bmp", 'transparent = "teal"') == [0, 255, 255]
    assert sprite_alpha(plain, "c.bmp", 'transparent = "none"') == [255, 255, 255]
    assert sprite_alpha(indexed, "d.bmp") == [0, 255, 255]
    assert sprite_alpha(indexed, "e.bmp", "transparent = 2") == [255, 255, 0]
    assert sprite_alpha(with_alpha, "f.tga") == [255, 255, 0]


def test_a_lamp_with_a_new_picture_is_not_cut_into_the_old_frames():
    Image.new("RGB", (5, 9)).save("lamp.png")
    lamp = level_of("L", '[tiles.lamp]\ntexture = "lamp.png"').tile_at(0, 0)
    assert lamp.art.pixels.shape == (1, 1, 9, 5, 4) and lamp.light


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("wall_hieght = 3", "did you mean 'wall_height'"),
        ("[tile.wall]", "did you mean 'tiles'"),
        ('[tiles.wall]\ntextur = "a"', "'tiles.wall.textur'; did you mean 'texture'"),
        ('[tiles.wal]\nsymbol = "W"', "did you mean 'wall'"),
        ('[tiles.imp]\nkind = "sprit"', "did you mean 'sprite'"),
        ("[tiles.wall]\nseal = true", "move it above"),
        ('ambient = "0.5"', "ambient must be a number from 0 to 1"),
        ("ambient = nan", "ambient must be"),
        ("cell = 0.5", "a number from 1"),
        ("seal = 1", "true or false"),
        ('background = "blak"', "did you mean 'black'"),
        ("tiles = 3", "tables"),
        ("[tiles.lamp]\nlight = 3", "a table"),
        ("[tiles.lamp]\nlight = { radius = 65 }", "0 to 64"),
        ("[tiles.wall]\nframes = 2", "does nothing"),
        ('[tiles.lamp]\nsymbol = "b"', "already that of"),
        ('[tiles.wall]\ntexture = "C:\\Users\\a.png"', "write / in paths"),
        ("background = \u201cred\u201d", "straight quotes"),
        ("cell =\u00a02", "no-break space"),
        ("cell = ", "not valid TOML"),
        ('[tiles.wall]\ntexture = "gone.png"', "gone.png: no such file"),
        ('[tiles.wall]\ntexture = "wide.png"', "4096 pixels a side"),
        ('[tiles.lamp]\ntexture = "odd.png"\nframes = 2', "do not divide"),
        pytest.param("#" * (2**20 + 1), "1 MB", id="large"),
    ],
)
def test_faults_are_named_with_their_file(toml, message):
    Image.new("1", (4097, 1)).save("wide.png")
    Image.new("1", (5, 5)).save("odd.png")
    with pytest.raises(DungeonError) as raised:
        level_of(".", toml)
    assert message in str(raised.value) and "settings.toml" in str(raised.value)


@pytest.mark.parametrize(
    "options",
    [{"cell": 0}, {"wall_height": -1}, {"seal": "yes"}, {"colors": "wall"}, {"config": "gone"}],
)
def test_wrong_options(options):
    with pytest.raises(DungeonError):
        level_of(".", **options)


@pytest.mark.parametrize(
    "toml",
    [
        "cell = 0x" + "f" * 6000,
        "cell = " + "9" * 6000,
        "[tiles.a]\nkind = [0x" + "f" * 6000 + "]",
        "ambient" + ".a" * 2000 + " = 1",
        "[" + "'a' . \"b\"." * 20_000 + "c]",
        "a = {" + "b." * 40_000 + "c = 1}",
        "ambient = " + "[" * 300 + "]" * 300,
        "ambient = " + "[" * 9000,
        "a" * 9000 + " = 1",
        f"[tiles.{'a' * 9000}]\n" * 2,
        f"[tiles.{'a' * 9000}]",
        f"background = 'hsl(1,1%,{'9' * 400}%)'",
        'a = """' + '\\"' * 200_000 + "\\",
    ],
    ids=lambda toml: toml[:20],
)
def test_huge_and_deep_values_get_a_short_message(toml):
    with pytest.raises(DungeonError, match=r"^settings\.toml: .{1,400}$"):
        level_of(".", toml)


def test_dots_in_comments_and_strings_are_no_keys():
    name = "a." * 40 + "png"
    Image.new("RGB", (3, 3)).save(name)
    level = level_of("#.", f'# {name}\ntiles.wall.texture = """{name}"""')
    assert level.tile_at(0, 0).art.path.name == name


@pytest.mark.parametrize(("kind", "is_close"), [("stone", False), ("star", True), ("foo", False)])
def test_an_unknown_kind_lists_the_kinds(kind, is_close):
    with pytest.raises(DungeonError, match="kinds are wall, floor, stairs, sprite") as raised:
        level_of(".", f'tiles.imp.kind = "{kind}"')
    assert ("did you mean" in str(raised.value)) == is_close


def test_a_ceiling_tile_points_to_the_right_key():
    with pytest.raises(DungeonError, match=r"ceiling_texture in \[tiles.floor\]"):
        level_of(".", '[tiles.ceiling]\ntexture = "a.png"')


def test_a_new_door_looks_like_a_door():
    level = level_of("TD", 'tiles.gate = { kind = "door", colors = "#FFAEC9" }')
    assert level.tile_at(0, 0).art is level.tile_at(1, 0).art


@pytest.mark.parametrize("name", ["a.toml.txt", "a.bmp.toml"])
def test_misnamed_settings_get_a_note(run, name):
    Path(name).write_text("seal = true")
    assert f"{name} is not read" in run("check", paint("#@X#")).err


@pytest.mark.parametrize(
    "args", ["pipe.png", "pipe.txt", "a.bmp --config pipe.txt", "a.bmp", "/dev/zero"]
)
def test_pipes_and_devices_are_refused(run, need, args):
    need("mkfifo")
    os.mkfifo("pipe.png")
    os.mkfifo("pipe.txt")
    paint("#.").with_suffix(".toml").write_text('tiles.wall.texture = "pipe.png"')
    assert "a pipe or a device" in run("info", *args.split(), status=1).err


def test_art_is_decoded_only_where_it_is_painted():
    Image.effect_noise((64, 64), 50).save("cut.png")
    Path("cut.png").write_bytes(Path("cut.png").read_bytes()[:200])
    toml = f'{STATUE}texture = "cut.png"\nlight = true'
    level = level_of("#@L", toml)
    for name in "a.obj", "a.glb", "a.dd2vtt":
        assert export(level, name)
    with pytest.raises(DungeonError, match=r"cut.png: .*cut off.*named in settings.toml"):
        level_of("#@T", toml)


def test_all_art_together_has_a_limit():
    Image.new("1", (4096, 4096)).save("large.png")
    for number in range(17):
        shutil.copy("large.png", f"{number}.png")
    symbols = "acefghijkmnopqrtu"
    tile = 'tiles.{1} = {{ kind = "floor", symbol = "{1}", texture = "{0}.png" }}\n'
    Path("a.toml").write_text("".join(tile.format(*each) for each in enumerate(symbols)))
    Path("a.txt").write_text(symbols)
    with pytest.raises(DungeonError, match=r"a\.toml: .* limit of 16 pictures"):
        load("a.txt")


def test_a_tile_can_be_like_another_and_tinted():
    level = level_of("#.", 'tiles.moss = { like = "brick", tint = "#306030", symbol = "M" }')
    moss, brick = (level.tiles[level.settings.index(name)] for name in ("moss", "brick"))
    assert (moss.kind, moss.symbol, moss.colors) == ("wall", "M", ())
    assert moss.art.mean_color == pytest.approx((48, 96, 48), abs=2)
    shades = [each.art.still[..., :3].mean(axis=2).ravel() for each in (moss, brick)]
    assert np.corrcoef(shades)[0, 1] > 0.99
    with pytest.raises(DungeonError, match=r"tiles\.moss\.like.*'brik'.*brick"):
        level_of("#.", 'tiles.moss.like = "brik"')
