"""Colour classification, for flat colours and for the antialiased edges of a soft brush."""

import shlex

import numpy as np
import pytest
from kit import EVERY_TILE, ROOT, joined, level_of, picture, read, rgb, room, words
from PIL import Image, ImageDraw, ImageFilter

from dungeon3d import DungeonError, export, load

SHADES = {
    "#": "787878 7F7F7F 808080 6A6A6A 909090 757A80",
    ".": "22B14C 4CB122 20C040 00FF00 008000 008080 3C9A30 66DD66 0B5D1E",
    "L": "FFF200 FFFF00 F5E81A",
    "@": "ED1C24 FF0000 E02040 DD1111",
    "B": "880015 800000 990030",
    "~": "00A2E8 00A0C0 00B7EF 00FFFF 1E9BE0",
    "D": "B97A57 C08040 9C5A3C 804000 8B4513",
    "S": "3F48CC 4040C0 0000FF 2F3699",
    "$": "FF7F27 E08040 FF8000",
    "X": "A349A4 A040C0 800080 6F3198",
    "-": "FFFFFF 000000 C0C0C0 C3C3C3 404040 FFAEC9 FFC90E EFE4B0 B5E61D 99D9EA 7092BE C8BFE7",
}


def strip(codes):
    """Make a one-row image from hex colour codes."""
    return Image.frombytes("RGB", (len(codes.split()), 1), bytes.fromhex(codes))


@pytest.mark.parametrize("symbol", SHADES)
def test_shades(symbol):
    for code in SHADES[symbol].split():
        assert read(strip(f"787878 {code}")) == "#" + symbol, code


def test_all_shades_in_one_picture():
    pairs = [(symbol, code) for symbol, codes in SHADES.items() for code in codes.split()]
    for seed in range(5):
        symbols, codes = np.random.default_rng(seed).choice(pairs, 400).T
        image = Image.frombytes("RGB", (20, 20), bytes.fromhex("".join(codes)))
        assert read(image) == joined(symbols.reshape(20, 20))


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("per_pixel", [False, True])
def test_slightly_wrong_shades(seed, per_pixel):
    pixels, rng = np.asarray(picture(EVERY_TILE)).astype(int), np.random.default_rng(seed)
    errors = rng.integers(-9, 10, (256, 3))[pixels.sum(axis=2) % 256]
    errors = rng.integers(-6, 7, pixels.shape) if per_pixel else errors
    assert read(Image.fromarray(np.clip(pixels + errors, 0, 255).astype("u1"))) == EVERY_TILE


def test_an_unknown_colour_is_reported_with_its_count_and_first_pixel():
    (note,) = load(picture("##T T## ---")).notes
    assert all(part in note for part in ("#FFAEC9", "2 pixels", "column 2, row 0"))


def test_a_chosen_colour_wins_over_its_built_in_meaning():
    colors = {"wall": ["#22B14C", "#FFAEC9"], "floor": "787878", "nothing": (255, 242, 0)}
    assert read(picture("#.LT~"), colors=colors) == ".#-#~"


def test_a_colour_cannot_mean_two_tiles():
    with pytest.raises(DungeonError, match="both wall and floor"):
        load(picture("#"), colors={"wall": "black", "floor": "#000"})


def test_a_picture_with_no_tile_offers_a_command_that_works(run):
    strip("000000 FFFFFF 000000").save("my maze.png")
    error = run("info", "my maze.png", status=1).err
    assert "#000000 (67%), #FFFFFF (33%)" in error
    run("export", *shlex.split(error.split("dungeon3d info")[1]), "-o", "a.txt")
    assert read("a.txt") == "#.#"


def test_transparent_pixels_and_all_other_colours_can_be_a_tile():
    image = strip("FFFFFF 787878 22B14C FFAEC9 F9F9F9 000000").convert("RGBA")
    image.putpixel((5, 0), (0, 0, 0, 0))
    assert read(image, colors={"floor": "white", "wall": "other"}) == ".###.-"
    assert read(image, colors={"water": "transparent"}) == "-#.--~"
    assert read(image, colors={"floor": ["transparent", "white"], "brick": "other"}) == ".BBB.."


def test_a_tile_whose_only_colour_is_other_keeps_a_colour_for_export():
    level = level_of("#.T", 'tiles.floor.colors = ["other"]\ntiles.wall.colors = ["#787878"]')
    assert read(export(level, "b.png")[0]) == "#.."


def add_soft_spot(image, symbol, x, y, radius, softness, linear=False):
    """Blend a soft-edged disc of a tile's colour into an image, optionally in linear light."""
    across, down = np.meshgrid(np.arange(image.width) - x, np.arange(image.height) - y)
    cover = np.clip((radius - np.hypot(across, down)) / softness + 0.5, 0, 1)[..., None]
    gamma = 2.2 if linear else 1
    mixed = np.asarray(image, float) ** gamma * (1 - cover) + np.power(rgb(symbol), gamma) * cover
    return Image.fromarray((mixed ** (1 / gamma)).round().astype(np.uint8))


@pytest.mark.parametrize("under", ".#~")
@pytest.mark.parametrize("symbol", "#.L@B~DS$X-")
@pytest.mark.parametrize("linear", [False, True])
def test_a_soft_spot_invents_no_tile(under, symbol, linear):
    for radius, softness in (2, 1), (4, 3), (7, 8):
        image = add_soft_spot(picture(under, 31), symbol, 15.3, 14.8, radius, softness, linear)
        level = load(image)
        assert set(words(level)) == {under, symbol, " "}, (radius, softness)
        assert level.source.unknown_colors is None


@pytest.mark.parametrize("blur", [0.6, 1, 2])
def test_a_blurred_painting_keeps_its_crisp_single_pixels(blur):
    image = picture(joined(room(6, 6)), 10)
    draw = ImageDraw.Draw(image)
    draw.ellipse((14, 14, 28, 28), rgb("@"))
    draw.rectangle((36, 5, 50, 26), rgb("~"))
    image = image.filter(ImageFilter.GaussianBlur(blur))
    dots = {(20, 40): "L", (40, 40): "D", (10, 35): "$", (30, 49): "L"}  # the last two on edges
    for place, symbol in dots.items():
        image.putpixel(place, rgb(symbol))
    level = load(image)
    assert {name: level.tile_counts[name] for name in ("lamp", "door", "treasure")} == {
        "lamp": 2,
        "door": 1,
        "treasure": 1,
    }
    assert set(words(level)) == set("#.@~LD$ ") and level.source.unknown_colors is None


@pytest.mark.parametrize("seed", range(5))
def test_a_soft_spot_leaves_noisy_walls_alone(seed):
    cells = room(24, 24)
    cells[:, 12] = "#"
    pixels = np.asarray(picture(joined(np.pad(cells, 1, constant_values="-")))).astype(int)
    pixels += np.random.default_rng(seed).integers(-6, 7, pixels.shape) * (pixels == 120)
    level = load(add_soft_spot(Image.fromarray(pixels.astype(np.uint8)), "@", 7, 12, 2, 2))
    assert level.tile_counts.keys() == {"wall", "floor", "start"}
    assert level.tile_counts["wall"] == np.count_nonzero(cells == "#")


def add_noise(image, sigma, seed):
    """Add Gaussian noise with a standard deviation of `sigma`, out of 255."""
    noise = np.random.default_rng(seed).normal(0, sigma, (image.height, image.width, 3))
    return Image.fromarray((np.asarray(image) + noise).clip(0, 255).round().astype(np.uint8))


@pytest.mark.parametrize(("cell", "sigma"), [(1, 5), (4, 5), (4, 10), (8, 5)])
def test_noise_is_not_taken_for_antialiasing(cell, sigma):
    rows = read(ROOT / "examples" / "showcase.bmp")
    for seed in range(4):
        assert read(add_noise(picture(rows, cell), sigma, seed), cell=cell) == rows


def test_noise_gets_a_note_only_if_cells_are_small():
    assert "grainy" in load(add_noise(picture(EVERY_TILE), 9, 0)).notes[0]
    assert not load(add_noise(picture(EVERY_TILE, 8), 9, 0), cell=8).notes


def test_a_photo_gets_only_a_few_lines_of_output(run):
    noise = np.random.default_rng(0).integers(0, 256, (30, 40, 3), np.uint8)
    Image.fromarray(noise).resize((640, 480), Image.Resampling.BICUBIC).save("photo.jpg")
    assert len("".join(run("info", "photo.jpg")).splitlines()) <= 12
