"""What --auto makes of other people's pictures, and the warning that they get without it."""

import json
import shlex
from pathlib import Path

import maps
import numpy as np
import pytest
from kit import EVERY_TILE, EXAMPLES, ROOT, joined, picture, read, words
from maps import Style
from PIL import Image, ImageColor, ImageDraw, ImageFilter, ImageOps
from scipy import ndimage

import dungeon3d
from dungeon3d import DungeonError, load
from dungeon3d.author.check import check_level
from dungeon3d.level.navigation.start import require_start
from dungeon3d.options import STYLES
from dungeon3d.viewer.campaign import Campaign

MAZE, ROOMS = maps.maze(9, 6), maps.rooms(2, 2, seed=1)
BLACK_AND_WHITE = {"wall": "black", "floor": "white"}
DISTORTIONS = {
    "clean": lambda image: image,
    "jpeg": maps.jpeg,
    "titled": lambda image: maps.add_title(image, 40),
    "screenshot": lambda image: maps.screenshot(maps.add_title(image, 40), 1.13),
    "scan": lambda image: maps.jpeg(maps.scanned(maps.add_title(image, 40), 1.3), 85),
}


def auto_rows(image, **options):
    """Read an image with --auto, and return its rows of symbols without the empty margin."""
    image.save("a.png", image.format or "PNG", compress_level=1)
    return trimmed_rows(load("a.png", auto=True, **options))


def symbols_of(level):
    """Return a level as a 2D array of symbols."""
    return np.array([list(row) for row in words(level).split()])


def trimmed_rows(level):
    cells = symbols_of(level)
    return joined(cells[ndimage.find_objects((cells != "-").astype(int))[0]])


def enlarged(image, factor, method=Image.Resampling.NEAREST):
    return image.resize([round(factor * side) for side in image.size], method)


def count_regions(mask):
    return ndimage.label(mask)[1]


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.name)
def test_a_level_is_left_as_it_is_and_gets_no_note(path):
    level, guessed = load(path), load(path, auto=True)
    assert not level.source.verdict and "as it is" in guessed.source.verdict
    assert (words(guessed), guessed.settings.seal) == (words(level), level.settings.seal)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("name", ["a.png", "a.txt"])
def test_a_new_level_is_left_as_it_is_and_gets_no_note(run, style, name):
    run("new", name, "--style", style, "--size", "200x120", "--seed", 1)
    assert not load(name).notes and read(name, auto=True) == read(name)


@pytest.mark.parametrize(
    "colors",
    [("black", "white"), ("white", "black"), ("red", "tan"), ("black", "lime"), ("navy", 0)],
)
@pytest.mark.parametrize("entrances", [False, True])
def test_the_colour_on_the_outline_is_wall(colors, entrances):
    cells = maps.maze(9, 6, entrances=entrances)
    assert auto_rows(maps.two_colours(cells, *colors)) == joined(cells)


@pytest.mark.parametrize("color", ["white", "#CDCDCD"])
@pytest.mark.parametrize("width", [1, 6])
@pytest.mark.parametrize("entrances", [False, True])
def test_a_margin_is_nothing(color, width, entrances):
    cells = maps.maze(9, 6, entrances=entrances)
    level = load(ImageOps.expand(maps.two_colours(cells), width, color), auto=True)
    assert words(level) == joined(np.pad(cells, width, constant_values="-"))
    assert len(level.notes) == 1


def test_thick_rock_is_no_margin():
    cells = np.pad(np.where(ROOMS == "#", "#", "."), 3, constant_values="#")
    assert auto_rows(maps.two_colours(cells)) == joined(cells)
    assert auto_rows(maps.two_colours(cells, "white", "black")) == joined(cells)


@pytest.mark.parametrize("factor", [1, 9])
def test_a_red_mark_is_the_start(factor):
    cells = maps.maze(9, 6, entrances=False)
    image = enlarged(maps.two_colours(cells), factor)
    ImageDraw.Draw(image).circle((int(3.5 * factor), int(5.5 * factor)), factor // 3, "red")
    image.putpixel((int(3.5 * factor), int(5.5 * factor)), (255, 0, 0))
    cells[5, 3] = "@"
    assert auto_rows(image) == joined(cells)


@pytest.mark.parametrize(
    ("factor", "method"), [(2, 0), (2.6, 0), (7, 2), (12.49, 0), (12.49, 3), (30, 2)]
)
def test_enlarged_and_cropped(factor, method):
    for image, rows in (maps.two_colours(MAZE), joined(MAZE)), (picture(EVERY_TILE), EVERY_TILE):
        large = enlarged(image, factor, method)
        cut = int(factor / 4)
        assert auto_rows(large.crop((cut, 0, large.width, large.height - cut))) == rows


def test_a_lone_room_gets_the_cell_size_that_fills_the_picture():
    cells = np.pad(np.full((8, 8), "."), 1, constant_values="#")
    assert auto_rows(enlarged(maps.two_colours(cells), 16)) == joined(cells)
    assert auto_rows(maps.two_colours(cells)) == joined(cells)


@pytest.mark.parametrize("way", DISTORTIONS)
def test_a_maze_of_blocks(way):
    assert auto_rows(DISTORTIONS[way](enlarged(maps.two_colours(MAZE), 14))) == joined(MAZE)


@pytest.mark.parametrize("way", DISTORTIONS)
@pytest.mark.parametrize(("pitch", "line"), [(10, 1), (20.5, 2), (33, 11)])
def test_a_maze_of_thin_lines(way, pitch, line):
    assert auto_rows(DISTORTIONS[way](maps.line_maze(MAZE, pitch, line))) == joined(MAZE)


@pytest.mark.parametrize("gap", [20, 33])
def test_a_frame_round_a_maze_is_no_wall(gap):
    framed = ImageOps.expand(maps.line_maze(MAZE, 20, 2, margin=gap - 2), 2, "black")
    assert auto_rows(maps.add_title(framed, 20)) == joined(MAZE)


@pytest.mark.parametrize("stretch", [4 / 3, 0.6])
def test_a_maze_that_is_stretched(stretch):
    image = maps.line_maze(MAZE, 28, 3, margin=20)
    assert auto_rows(image.resize((round(image.width * stretch), image.height))) == joined(MAZE)


@pytest.mark.parametrize("ground", ["#202124", "#C9D3E2"])
def test_toolbars_are_no_part_of_the_map(ground):
    maze = enlarged(maps.two_colours(MAZE), 20)
    assert auto_rows(maps.in_a_browser(maze, ground)) == joined(MAZE)
    painting = auto_rows(maps.in_a_browser(maps.freehand(12, soft=True), ground))
    assert [painting.count(thing) for thing in "@L$X"] == [1] * 4


def test_a_title_that_is_bolder_than_the_map():
    image = enlarged(maps.two_colours(MAZE, "#555555", "#99CC99"), 12)
    assert auto_rows(maps.add_title(image, 36)) == joined(MAZE)


def test_a_margin_is_nothing_even_round_the_colours_of_things():
    image = ImageOps.expand(maps.two_colours(MAZE, "#FDE724", "#440154"), 4, "white")
    assert auto_rows(image) == joined(MAZE)


@pytest.mark.parametrize("colors", [("white", "black"), ("green", "white"), ("navy", "wheat")])
def test_a_maze_in_any_ink_with_loops_and_a_solution(colors):
    cells = maps.maze(9, 6, loops=0.2)
    image = maps.line_maze(cells, 20, 3, *colors, margin=10)
    ImageDraw.Draw(image).line(
        (21, 21, 41, 21) if cells[1, 2] == "." else (21, 21, 21, 41), "blue", 2
    )
    assert auto_rows(image) == joined(cells)


BLOCK_STYLES = {
    Style(20): list(DISTORTIONS),  # the smallest squares suffer most
    Style(30.5, ink="#2A6FB5", grid_ink="#2A6FB5", sign="wide"): ["clean", "jpeg", "screenshot"],
    Style(36, grid="dashed", sign="filled"): ["clean", "scan"],
    Style(40, grid="none", sign="barred"): ["jpeg", "titled"],
}


@pytest.mark.parametrize(
    ("style", "way"),
    [(style, way) for style, ways in BLOCK_STYLES.items() for way in ways],
    ids=lambda each: each if isinstance(each, str) else each.sign,
)
def test_a_tabletop_map_of_blocks(way, style):
    assert auto_rows(DISTORTIONS[way](maps.block_map(ROOMS, style))) == joined(
        maps.expected_symbols(ROOMS)
    )


@pytest.mark.parametrize(
    ("style", "way"),
    [
        *[(Style(32), way) for way in DISTORTIONS],
        (Style(33.3, "#EADBB8", "#3B2A1A", "dashed", sign="wood", hatching="slant"), "jpeg"),
        (Style(32, grid_ink="black", pen=0.14, sign="wide", hatching="cross"), "titled"),
        (Style(32, grid="dotted", grid_ink="black", sign="filled", hatching="stipple"), "clean"),
        (Style(32, ink="#2A6FB5", grid_ink="#9CC4E4", sign="barred", hatching="solid"), "clean"),
        (Style(32, grid="everywhere", hatching="none"), "scan"),
        (Style(32, grid="none", hatching="shade"), "clean"),
        (Style(36, sign="double", hatching="slant"), "clean"),
        (Style(40, pen=0.04, sign="wide", hatching="none"), "clean"),
    ],
    ids=lambda each: each if isinstance(each, str) else f"{each.grid}-{each.hatching}",
)
def test_a_tabletop_map_of_outlines(style, way):
    image, floor = maps.outline_map(ROOMS, style, entrance=style.hatching == "tufts")
    level = load(DISTORTIONS[way](image), auto=True)
    cells, squares = symbols_of(level), maps.expected_symbols(ROOMS)
    is_open = ~np.isin(cells, ["#", "-"])
    assert count_regions(is_open) == 1 and count_regions(cells == "D") == count_regions(
        squares == "D"
    )
    assert count_regions(cells == ".") == count_regions(squares == ".")
    area = is_open.sum() * (level.source.cells.cell / (1.13 if way == "screenshot" else 1)) ** 2
    assert 0.7 < area / floor.sum() < 1.1
    assert not check_level(level, 1).findings


def test_a_door_symbol_drawn_in_hairlines():
    assert auto_rows(maps.block_map(ROOMS, Style(60, sign="square"))) == joined(
        maps.expected_symbols(ROOMS)
    )


def test_a_compass_rose_is_no_room():
    image, _ = maps.outline_map(ROOMS, Style(32, grid="none", hatching="none"))
    ImageDraw.Draw(image).circle((image.width - 60, 60), 32, None, "black", 3)
    assert count_regions(~np.isin(symbols_of(load(image, auto=True)), ["#", "-"])) == 1


def test_a_thin_wall_inside_a_room_stays():
    cells = np.pad(np.full((7, 7), "."), 1, constant_values="#")
    image, _ = maps.outline_map(np.pad(cells, (0, 8), constant_values="#"), Style(40))
    level = load(image, auto=True)
    for y, is_walled in (160, True), (300, False):
        (left, right), (row, _) = level.source.cells.cells_at(
            np.array([220, 260]), np.array([y, y])
        )
        assert ("#" in symbols_of(level)[row, left:right]) == is_walled


@pytest.mark.parametrize(
    ("brush", "wall", "soft"), [(5, "grey", False), (12, "black", True), (16, "#880015", True)]
)
@pytest.mark.parametrize("way", ["clean", "jpeg", "scan"])
def test_a_freehand_painting(brush, wall, soft, way):
    image = maps.freehand(brush + 3 * (way != "clean"), brush, wall, soft)
    level = load(DISTORTIONS[way](image), auto=True)
    cells = symbols_of(level)
    assert 0.65 < level.source.cells.cell / (brush + 3 * (way != "clean")) < 1.25
    assert [(cells == thing).sum() for thing in "@L$X"] == [1] * 4
    assert 20 <= level.width / level.square_cells <= 35  # its passage is about a square wide
    caves, _ = ndimage.label(~np.isin(cells, list("#B-D")))
    assert caves[cells == "@"] != caves[cells == "X"]
    assert not check_level(level, 1).findings


def replace_color(image, old, new):
    pixels = np.array(image)
    pixels[(pixels == ImageColor.getrgb(old)).all(axis=2)] = ImageColor.getrgb(new)
    return Image.fromarray(pixels)


@pytest.mark.parametrize("way", ["clean", "jpeg"])
@pytest.mark.parametrize(
    ("old", "new", "theme", "tile"),
    [
        ("#FF7F27", "#FFC90E", "castle", "key"),
        ("#B97A57", "#C8BFE7", "castle", "lock"),
        ("#22B14C", "#B5E61D", "garden", "grass"),
    ],
)
def test_a_painting_in_a_themes_colours_gets_one(way, old, new, theme, tile):
    image = DISTORTIONS[way](replace_color(maps.freehand(12), old, new))
    level = load(image, auto=True)
    assert f"--theme {theme}" in level.source.verdict and "unsure" not in level.source.verdict
    assert tile in level.tile_counts and [level.tile_counts[n] for n in ("start", "exit")] == [1, 1]
    assert "ledge" not in level.tile_counts
    assert load(image, auto=True, theme="cave").settings.theme_files[0].parent.name == "cave"


def test_no_theme_for_tinted_paper_soft_edges_or_whole_cells():
    level = replace_color(picture(EVERY_TILE), "#FF7F27", "#FFC90E")
    paper = replace_color(maps.freehand(12), "white", "#EFE4B0")
    for image in paper, maps.jpeg(maps.freehand(12, soft=True)), level, enlarged(level, 9):
        assert not load(image, auto=True).settings.theme_files
    assert read(paper, auto=True) == read(maps.freehand(12), auto=True)


def test_a_theme_gives_the_greys_of_a_drawing_no_meaning():
    inked, _ = maps.outline_map(ROOMS, Style(24, hatching="shade"))
    for image in inked, ImageOps.expand(maps.two_colours(MAZE), 6, "#CDCDCD"):
        assert read(image, auto=True, theme="crypt") == read(image, auto=True)


def test_rooms_painted_roughly_on_a_grid_are_no_enlargement():
    rows = np.where(ROOMS == "#", "#", ".")
    y, x = np.mgrid[: 30 * len(rows), : 30 * len(rows)]
    wavy = [(y + 3 * np.sin(x / 23)) // 30, (x + 3 * np.sin(y / 21)) // 30]
    floor = ndimage.binary_dilation(ndimage.map_coordinates(rows == ".", wavy, order=0), None, 8)
    image = Image.new("RGB", floor.shape, "white")
    image.paste("grey", mask=Image.fromarray(ndimage.binary_dilation(floor, None, 12)))
    image.paste("#22B14C", mask=Image.fromarray(floor))
    ImageDraw.Draw(image).circle((120, 120), 8, "yellow")
    level = load(maps.jpeg(image), auto=True)
    assert "freehand" in level.source.verdict and level.tile_counts["lamp"] == 1


def test_shapes_in_two_colours_keep_their_narrow_passages_and_thin_walls():
    image = Image.new("RGB", (600, 300))
    draw = ImageDraw.Draw(image)
    for x in 110, 330, 492:
        draw.circle((x, 150), 80, "white")
    draw.line((110, 120, 330, 190), "white", 12)
    cells = symbols_of(load(image, auto=True))
    assert count_regions(cells == ".") == 2 and cells.shape[1] < 200


@pytest.mark.parametrize("blur", [0, 2, 12])
@pytest.mark.parametrize("mode", ["RGB", "L"])
def test_a_photograph_is_refused(blur, mode):
    noise = np.random.default_rng(0).integers(0, 256, (300, 400, 3), np.uint8)
    photo = ImageOps.autocontrast(Image.fromarray(noise).filter(ImageFilter.GaussianBlur(blur)))
    with pytest.raises(DungeonError, match="photograph"):
        load(photo.convert(mode), auto=True)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("subject", ["fur", "stars"])
def test_a_photograph_with_fine_detail_is_refused(subject, seed):
    rng = np.random.default_rng(seed)
    fine, coarse = (ndimage.gaussian_filter(rng.normal(size=(300, 400)), s) * s for s in (1.5, 20))
    light = (
        150 + 130 * fine + 40 * coarse if subject == "fur" else 15 + (2000 * fine - 1200).clip(0)
    )
    with pytest.raises(DungeonError, match="photograph"):
        load(Image.fromarray(light.clip(0, 255).astype(np.uint8)), auto=True)


def test_what_is_given_is_not_guessed():
    image = enlarged(maps.two_colours(MAZE), 6)
    swapped = joined(np.where(MAZE == "#", ".", "#"))
    assert read(image, auto=True, colors={"wall": "white"}) == swapped
    assert load(image, auto=True, cell=1).width == image.width
    assert read(image, auto=True, cell=3) == joined(MAZE.repeat(2, 0).repeat(2, 1))
    assert read(image, cell="auto", colors=BLACK_AND_WHITE) == joined(MAZE)
    with pytest.raises(DungeonError, match="no tile"):
        load(image, cell="auto")
    margin = ImageOps.expand(image, 30, "white")
    assert load(margin, auto=True).settings.seal
    assert not load(margin, auto=True, seal=False).settings.seal


def test_walls_in_many_colours():
    image = maps.two_colours(MAZE)
    for x, color in (4, "teal"), (8, "olive"), (12, "navy"):
        image.paste(color, (x, 0), Image.fromarray(MAZE[:, x : x + 4] == "#"))
    assert read(image, auto=True) == joined(MAZE)
    assert read(image, auto=True, colors={"floor": "#FFFFFF"}) == joined(MAZE)


def add_red_dot(image):
    """Add one start pixel, so that the picture has a tile and loads."""
    image.putpixel((1, 1), (255, 0, 0))
    return image


@pytest.mark.parametrize(
    ("image", "flags", "cause"),
    [
        (add_red_dot(maps.two_colours(MAZE)), "", "black and white"),
        (add_red_dot(maps.two_colours(MAZE, "pink", "black")), "", "colours that mean no tile"),
        (maps.two_colours(MAZE, "grey"), "", "no floor"),
        (maps.two_colours(MAZE, "black", "lime"), "", "no walls"),
        (maps.jpeg(maps.block_map(ROOMS, Style(20, ink="#3399CC"))), "", "walls"),
        (picture(EVERY_TILE, 8), "", "--cell 8"),
        (picture(EVERY_TILE, 8).crop((1, 1, 88, 48)), "", "painted large"),
        (maps.freehand(10), "", "painted large"),
        (picture(EVERY_TILE, 16), "--cell 12", "16 pixels wide"),
        (maps.line_maze(MAZE, 16, 2), "--cell 16 --color wall=black --color floor=white", "lost"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_the_misread_warning_comes_first_with_a_command_that_fixes_it(run, image, flags, cause):
    image.save("my map.png")
    first, *_ = json.loads(run("info", "my map.png", "--json", *flags.split()).out)["notes"]
    checked = run("check", "my map.png", *flags.split(), status=None).err
    assert cause in first and checked.endswith(first.replace("3d info", "3d check") + "\n")
    _, _, *again = shlex.split(first[first.index("dungeon3d info") :])
    facts = json.loads(run("info", *again, "--json").out)
    assert facts["notes"][0].startswith("read as") and {"wall", "floor"} <= facts["tiles"].keys()


def test_the_viewer_shows_the_misread_warning():
    level = load(maps.freehand(6))
    assert "--auto" in Campaign([level], require_start(level)).message


def test_the_reading_is_drawn_over_the_original_and_can_be_saved(run):
    maps.line_maze(MAZE, 16, 2).save("a.png")
    Path("a.toml").write_text("auto = true")
    run("check", "a.png", "--picture", "seen.png")
    seen = Image.open("seen.png")
    cell = (seen.width - 96) // MAZE.shape[1]
    on_line, beside = (seen.getpixel((48 + 3 * cell, 48 + y)) for y in (cell // 2, cell - 3))
    assert max(on_line) < 90 < min(beside)
    assert read(dungeon3d.export("a.png", "b.bmp")[0]) == joined(MAZE)


def test_the_example_map():
    level = load(ROOT / "examples" / "barrow.png", auto=True)
    cells = symbols_of(level)
    assert count_regions(cells == "D") == 5 and not check_level(level, 1).findings
    assert level.settings.walls == "smooth" and "--walls smooth" in level.source.verdict
    assert load(level.path, auto=True, walls="organic").settings.walls == "organic"
    assert count_regions(cells[35:47, 9:28] == "#") == 6, "the pillars"
