"""`--auto` on freehand paintings in any colours."""

import re
import shlex
from io import BytesIO

import maps
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageOps
from scipy import ndimage

import dungeon3d
from dungeon3d.cli import main

LAWN, PURPLE = (126, 217, 87), (140, 82, 255)
KIND = "a painting in any colours"
CREATURE, HOUSE, POND = (420, 250), (700, 180), (210, 170)


def creature(pen, x, y, color):
    pen.ellipse((x - 28, y - 32, x + 28, y + 32), color, "black", 4)
    for side in -11, 11:
        pen.circle((x + side, y - 8), 8, "white")
        pen.circle((x + side, y - 8), 4, "black")
        pen.line((x + side, y + 28, x + 2 * side, y + 50), "black", 4)


def painting(lawn=LAWN, path="#A0522D", pond="#38B6FF", doorway=80, is_scribbled=False):
    image = Image.new("RGB", (960, 640), "white" if is_scribbled else lawn)
    pen = ImageDraw.Draw(image)
    pen.line([(30 + 900 * (k % 2), 30 + 13 * k) for k in range(46)], lawn, 16)
    pen.line([(60, 560), (300, 520), (480, 420), (680, 340)], path, 50, "curve")
    pen.ellipse((90, 90, 330, 250), pond)
    outline = [(640, 300), (540, 304), (546, 60), (860, 50), (866, 300), (640 + doorway, 300)]
    pen.polygon(outline, "#FFF3C4")
    pen.line(outline, "black", 12, "curve")
    creature(pen, *CREATURE, PURPLE)
    pen.circle((800, 520), 14, "#FFF200")
    return image


def as_jpeg(image):
    image.save(stream := BytesIO(), "JPEG", quality=55)
    return Image.open(stream)


def in_crayon(image):
    pixels = np.array(image)
    pixels[np.random.default_rng(1).random((320, 480)).repeat(2, 0).repeat(2, 1) < 0.2] = 255
    return Image.fromarray(pixels)


def in_streaky_crayon(image):
    """Lay the paint on cream paper, more thickly in some specks than in others."""
    grain = ndimage.gaussian_filter(np.random.default_rng(1).normal(size=image.size[::-1]), 2)
    cover = (0.85 + 0.25 * grain / grain.std()).clip(0, 1)[..., None]
    return Image.fromarray((cover * image + (1 - cover) * (250, 247, 238)).astype(np.uint8))


def shaded(image):
    """Light a picture in broad patches, as in a photograph."""
    y, x = np.mgrid[0:9:640j, 0:13:960j]
    light = 1 - 0.3 * (np.sin(x) * np.sin(y)).clip(0)[..., None]
    return Image.fromarray((light * image).astype(np.uint8))


def cell_at(level, pixel):
    return tuple(int(each / level.source.cells.cell) for each in pixel[::-1])


def names(level):
    return np.array([tile.name for tile in level.tiles])[level.grid]


def drawings(level):
    return [tile for tile in level.tiles if tile.name.startswith("drawing")]


@pytest.mark.parametrize(
    "image",
    [
        painting(),
        as_jpeg(painting().filter(ImageFilter.GaussianBlur(2))),
        painting(is_scribbled=True),
        in_crayon(painting()),
        painting(lawn="white"),
        painting("#22B14C", "#B97A57", "#00A2E8"),
    ],
    ids=["flat", "soft JPEG", "scribbled", "crayon", "on paper", "in the tiles' colours"],
)
def test_a_painting_becomes_the_place_that_it_shows(image):
    level = dungeon3d.load(image, auto=True)
    assert KIND in level.source.verdict
    assert "unsure" not in level.source.verdict
    assert level.width / level.square_cells == 24
    places = HOUSE, POND, (700, 55), (300, 520), (60, 380)
    found = [names(level)[cell_at(level, place)] for place in places]
    assert found == ["floor", "water", "wall", "outdoors", "outdoors"]
    assert [tile.name for tile in drawings(level)] == ["drawing_1"]
    for name, place in ("drawing_1", (420, 259)), ("lamp", (800, 520)):
        (cell,) = np.argwhere(names(level) == name)
        assert np.abs(cell - cell_at(level, place)).max() <= 2


def test_grain_is_no_shading():
    level = dungeon3d.load(in_streaky_crayon(painting()), auto=True)
    assert KIND in level.source.verdict and level.source.is_sure


def test_shading_is_doubted_and_its_flag_gives_another_kind_of_reading(run):
    shaded(painting()).save("a.png")
    note = run("info", "a.png", "--auto").err
    assert "whether it is a painting of a place, as it is shaded like a photograph" in note
    flags = shlex.split(note.rpartition(" add ")[2])
    assert (
        flags[0] == "--color"
        and KIND not in run("info", "a.png", "--auto", *flags, status=None).err
    )


@pytest.mark.parametrize("answer", ["rock_at", "floor_at"])
def test_a_doubt_that_was_answered_is_not_raised_again(answer):
    (image := painting()).paste("#60B0FF", (0, 0, 960, 40))
    note = dungeon3d.load(image, auto=True).source.verdict
    pixel = tuple(map(int, note.rpartition("add --rock-at ")[2].split(",")))
    assert "not sky" in note and dungeon3d.load(image, **{answer: [pixel]}).source.is_sure


def test_the_note_counts_the_drawings_that_a_hint_leaves():
    assert "; 0 drawings stood up" in dungeon3d.load(painting(), rock_at=[(420, 262)]).notes[0]


def test_info_says_where_each_drawing_is(run):
    creature(ImageDraw.Draw(image := painting()), 140, 400, "#F040F0")
    image.save("a.png")
    places = re.findall(
        r"drawing_\d is at .*pixel (\d+), (\d+)", run("info", "a.png", "--auto").out
    )
    found = sorted((int(x), int(y)) for x, y in places)
    assert np.abs(np.subtract(found, [(140, 409), (420, 259)])).max() < 15


def test_a_drawing_is_cut_out_and_painted_over():
    level = dungeon3d.load(painting(), auto=True)
    (tile,) = drawings(level)
    sprite = tile.art.still
    assert tile.sprite_height == pytest.approx(82 / 20, abs=0.2)
    assert sprite[0, 0, 3] == 0
    assert sprite[len(sprite) // 2, sprite.shape[1] // 2].tolist() == [112, 66, 204, 255]
    assert (level.floor_picture.still[200:320, 380:460, :3] == LAWN).all()


@pytest.mark.parametrize("doorway", [0, 14])
def test_a_house_with_no_way_in_gets_one(doorway):
    level = dungeon3d.load(painting(doorway=doorway), auto=True)
    assert "1 doorway cut or widened" in level.source.verdict
    assert names(level)[cell_at(level, HOUSE)] == "floor"
    assert ndimage.label(ndimage.binary_erosion(names(level) != "wall", np.ones((4, 4))))[1] == 1


def test_a_creature_that_touches_a_wall_stands_up():
    creature(ImageDraw.Draw(image := painting()), 898, 200, "#F040F0")
    level = dungeon3d.load(image, auto=True)
    assert len(drawings(level)) == 2
    assert "wall" not in names(level)[:, cell_at(level, (900, 0))[1] :]


def test_a_fence_round_a_lawn_and_the_outline_of_a_pond_make_no_rooms():
    pen = ImageDraw.Draw(image := painting())
    pen.rounded_rectangle((12, 12, 948, 628), 60, outline="black", width=8)
    pen.ellipse((90, 90, 330, 250), outline="black", width=5)
    level = dungeon3d.load(image, auto=True)
    assert names(level)[cell_at(level, (60, 380))] == "outdoors"
    assert "wall" not in names(level)[cell_at(level, POND)[0], 6:54]


@pytest.mark.parametrize("blur", [0, 4])
def test_a_walled_level_in_the_tiles_colours_is_no_sketch(blur):
    pen = ImageDraw.Draw(image := Image.new("RGB", (600, 400), "white"))
    pen.ellipse((20, 20, 580, 380), "#22B14C", "black", 14)
    pen.circle((200, 200), 50, "#00A2E8")
    pen.circle((400, 200), 14, "#FFF200")
    pen.circle((420, 210), 14, "#FF7F27")
    pen.circle((320, 120), 18, "#ED1C24")
    image = image.filter(ImageFilter.GaussianBlur(blur))
    assert "a freehand painting" in dungeon3d.load(image, auto=True).source.verdict


def test_settings_can_give_a_drawing_rules(tmp_path):
    painting().save(path := tmp_path / "a.png")
    path.with_suffix(".toml").write_text('[tiles.drawing_1]\nkind = "sprite"\nhurts = true\n')
    (tile,) = drawings(dungeon3d.load(path, auto=True))
    assert tile.hurts
    assert tile.art.size[1] > 100


@pytest.mark.parametrize("suffix", ["png", "txt"])
def test_an_export_opens_as_the_same_place(tmp_path, suffix):
    painting().save(path := tmp_path / "a.png")
    main(["export", str(path), "--auto", "-o", str(out := tmp_path / f"out.{suffix}")])
    level, again = dungeon3d.load(path, auto=True), dungeon3d.load(out)
    assert (names(again) == names(level)).all()
    assert (drawings(again)[0].art.still == drawings(level)[0].art.still).all()
    assert (again.floor_picture.still == level.floor_picture.still).all()


def test_an_export_beside_its_source_keeps_its_drawings(tmp_path, capsys):
    painting().save(path := tmp_path / "a.png")
    main(["export", str(path), "--auto", "-o", str(out := tmp_path / "a.bmp")])
    assert "--config" in capsys.readouterr().err
    again = dungeon3d.load(out, config=tmp_path / "a_settings.toml")
    assert again.tile_counts == dungeon3d.load(path, auto=True).tile_counts


def test_a_small_closed_box_is_a_hut_and_no_drawing():
    ImageDraw.Draw(image := painting()).rectangle((600, 440, 770, 600), None, "black", 8)
    level = dungeon3d.load(image, auto=True)
    assert names(level)[cell_at(level, (685, 520))] == "floor" and len(drawings(level)) == 1


def test_a_path_in_the_doors_colour_across_an_open_lawn_is_ground():
    pen = ImageDraw.Draw(image := Image.new("RGB", (960, 640), "#22B14C"))
    pen.line([(60, 560), (300, 520), (480, 420), (680, 340)], "#B97A57", 50, "curve")
    pen.line([(640, 300), (540, 304), (546, 60), (860, 50), (866, 300), (720, 300)], "black", 12)
    level = dungeon3d.load(image, auto=True)
    assert names(level)[cell_at(level, (300, 520))] == "outdoors"


def house_and_pond(ground="white", lawn="#8FCF60", pond="#3A7FD5", pen_width=12):
    pen = ImageDraw.Draw(image := Image.new("RGB", (960, 640), ground))
    pen.ellipse((60, 330, 480, 610), lawn or ground)
    pen.ellipse((90, 90, 330, 250), pond or ground)
    outline = [(640, 300), (540, 304), (546, 60), (860, 50), (866, 300), (720, 300)]
    pen.line(outline, "#222222", pen_width, "curve")
    return image


@pytest.mark.parametrize("has_lamp", [False, True])
@pytest.mark.parametrize(
    "colors",
    [
        {},
        {"ground": "#8FCF60"},
        {"ground": "#F4E3A1"},
        {"lawn": "#22B14C", "pond": "#00A2E8"},
        {"lawn": None},
        {"pond": None},
    ],
    ids=["on paper", "on grass", "on sand", "in the tiles' colours", "no lawn", "no pond"],
)
def test_a_house_in_the_open_needs_no_creature(colors, has_lamp):
    image = house_and_pond(**colors)
    if has_lamp:
        ImageDraw.Draw(image).circle((780, 120), 14, "#FFF200")
    level = dungeon3d.load(image, auto=True)
    assert KIND in level.source.verdict and level.source.is_sure
    found = [names(level)[cell_at(level, place)] for place in (HOUSE, (700, 55), (270, 470))]
    assert found == ["floor", "wall", "outdoors"]
    assert (names(level) == "lamp").sum() == has_lamp


def test_a_fence_may_go_round_a_house_and_its_pond():
    image = house_and_pond(LAWN, None)
    ImageDraw.Draw(image).polygon([(10, 40), (950, 8), (915, 630), (45, 600)], None, "black", 8)
    assert KIND in dungeon3d.load(image, auto=True).source.verdict


def test_a_house_on_the_floors_own_green_is_a_level():
    ImageDraw.Draw(image := house_and_pond("#22B14C", None, "#00A2E8")).circle(HOUSE, 14, "#FFF200")
    assert "a freehand painting" in dungeon3d.load(image, auto=True).source.verdict


@pytest.mark.parametrize("style", [maps.Style(32), maps.Style(32, hatching="none")])
def test_an_ink_map_beside_a_lake_is_no_sketch(style):
    image, _ = maps.outline_map(maps.rooms(2, 2, seed=1), style)
    page = ImageOps.expand(image, (0, 0, 256, 0), "white")
    ImageDraw.Draw(page).ellipse((image.width, 40, page.width - 10, 400), "#80B8F0")
    assert KIND not in dungeon3d.load(page, auto=True).source.verdict


@pytest.mark.parametrize("zoom", [1, 4])
def test_another_programs_level_with_a_lawn_and_a_lake_is_no_sketch(zoom):
    image = house_and_pond("#F4E3A1", pen_width=4).resize((240, 160), Image.Resampling.NEAREST)
    pixels = np.array(image)
    pixels[np.random.default_rng(0).random((160, 240)) < 0.01] = 143, 207, 96  # tufts of grass
    image = Image.fromarray(pixels).resize((240 * zoom, 160 * zoom), Image.Resampling.NEAREST)
    assert dungeon3d.load(image, auto=True).grid.shape == (160, 240)


@pytest.mark.parametrize("left_out", ["dab", "stroke"])
def test_a_level_is_unsure_of_what_it_leaves_out(run, left_out):
    pen = ImageDraw.Draw(image := Image.new("RGB", (600, 400), "white"))
    pen.ellipse((120, 20, 580, 380), "#22B14C", "#7F7F7F", 14)
    if left_out == "dab":
        pen.circle((60, 200), 12, "#FFF200")
    else:
        pen.line((50, 60, 70, 330), "black", 12)
    image.save("a.png")
    note = run("info", "a.png", "--auto").err
    assert "unsure about the strokes or dabs that have no floor beside them" in note
    again = run("info", "a.png", "--auto", *shlex.split(note.rpartition(" add ")[2]))
    assert "unsure" not in again.err and ("1 lamp" in again.out) == (left_out == "dab")


def test_a_margin_does_not_hide_shading():
    level = dungeon3d.load(ImageOps.expand(shaded(painting()), 400, "white"), auto=True)
    assert "as it is shaded like a photograph" in level.source.verdict


def test_a_hint_may_name_the_last_row_of_pixels():
    level = dungeon3d.load(painting().crop((0, 0, 960, 636)), floor_at=[(300, 635)])
    assert names(level)[cell_at(level, (300, 635))] == "floor"
