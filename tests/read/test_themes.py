"""Themes as layers of settings, and the halls, windows and variants that they bring."""

import itertools
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from kit import changed, joined, rows_of, shot, themed, walk, words
from PIL import Image

import dungeon3d
from dungeon3d import DungeonError, load
from dungeon3d.grid import Box
from dungeon3d.level.heights.halls import hall_ranks
from dungeon3d.level.sector_map import build_sector_map
from dungeon3d.options import THEME_NAMES, THEMES

# Written out, not read from the package: pictures in these colours must open in every release.
ADDED = {
    "grass": ("G", "B5E61D"), "ledge": ("^", "C3C3C3"), "pit": ("V", "7092BE"),
    "stairs": ("=", "EFE4B0"), "window": ("W", "99D9EA"), "key": ("K", "FFC90E"),
    "lock": ("+", "C8BFE7"), "monster": ("M", "FFAEC9"),
}  # fmt: skip
HALL = " ".join(["." * 9 + "#" * 5] * 4 + ["@" + "." * 13] + ["." * 9 + "#" * 5] * 4)


def toolbar():
    """Save a row of floor and the eight theme colours, and return the file's name."""
    codes = ["22B14C", *(code for _, code in ADDED.values())]
    Image.frombytes("RGB", (9, 1), bytes.fromhex("".join(codes))).save("a.png")
    return "a.png"


def floor_and_ceiling(level, col, row):
    """Return a cell's (floor, ceiling) heights, for approximate comparison."""
    own = build_sector_map(level).at(np.array([col]), np.array([row]))
    return pytest.approx((own.floor[0], own.ceiling[0]))


@pytest.mark.parametrize("theme", THEME_NAMES)
def test_every_theme_adds_the_same_tiles(theme):
    level = load(toolbar(), theme=theme)
    assert words(level) == "." + "".join(symbol for symbol, _ in ADDED.values())
    assert list(level.tile_counts) == ["floor", *ADDED] and level.settings.seal


def test_without_a_theme_the_note_says_what_one_would_make_of_a_colour(run):
    assert any("#B5E61D" in n and "--theme" in n and "grass" in n for n in load(toolbar()).notes)
    assert "#FFC90E" in run("palette", "--theme", "cave").out
    assert "#FFC90E" not in run("palette").out


def test_each_file_wins_over_the_theme_that_it_names():
    Path("looks").mkdir()
    Path("looks/mine.toml").write_text(
        'theme = "crypt"\nambient = 0.5\nfog = "red"\n'
        'tiles.idol = { kind = "sprite", colors = ["#FFAEC9", "#B5E61D"], symbol = "k" }'
    )
    Path("a.toml").write_text(
        'theme = "looks/mine.toml"\nambient = 0.6\n'
        'tiles.moss = { kind = "floor", colors = "#B5E61D" }'
    )
    level = load(toolbar())
    assert (level.settings.ambient, level.settings.fog) == (0.6, (255, 0, 0))
    assert [level.tile_at(col, 0).name for col in (1, 6, 8)] == ["moss", "key", "idol"]
    assert len({tile.symbol.upper() for tile in level.tiles}) == len(level.tiles)
    assert Path("looks/mine.toml") in level.inputs
    assert load("a.png", theme="garden").tile_at(8, 0).name == "monster"
    assert "monster" not in [tile.name for tile in load("a.png", theme="none").tiles]


def test_a_redefined_tile_drops_the_themes_kind_and_sheet_layout():
    Image.new("RGB", (9, 7), "red").save("mine.png")
    toml = """tiles.window = { kind = "wall" }
    tiles.treasure.texture = "mine.png"
    tiles.monster.texture = "mine.png"
    """
    level = themed("@W$M", toml=toml)
    window, treasure, monster = (level.tile_at(col, 1) for col in (2, 3, 4))
    assert (window.kind, treasure.shape) == ("wall", "billboard")
    assert monster.art.pixels.shape[:2] == (1, 1) and monster.chases


@pytest.mark.usefixtures("opengl")
def test_a_copy_of_a_theme_looks_the_same():
    shutil.copytree(THEMES / "cave", "mine")
    assert np.array_equal(shot(themed(HALL, "./mine")), shot(themed(HALL, "cave")))


@pytest.mark.parametrize(
    ("mine", "message"),
    [
        ('theme = "a.toml"', "circle: a.toml names mine.toml names a.toml"),
        ('theme = "mine.toml"', "circle: .*mine.toml names mine.toml"),
        ('theme = "castel"', "^mine.toml: unknown theme 'castel'.*castle, crypt, cave, garden"),
        ('theme = "gone.toml"', "^gone.toml: no such file"),
        ("halls = [{ width = 4 }]", "^mine.toml: halls must be"),
        ("halls = [{ width = 99, rise = 1 }]", "^mine.toml: halls.width"),
        ("tiles.wall.texture = { variants = 2 }", "^mine.toml: tiles.wall.texture must be"),
        ('tiles.wall.texture = { file = "a.png", variants = 2 }', "do not divide"),
        ('tiles.door.texture = { file = "a.png", variants = 3 }', "door .* no variants"),
        ("[decor]\nfog = 'red'", r"move it above \[decor\]"),
        ("fog = #FF0000", "in quotes"),
        ("decor.moss = {}", "^mine.toml: decor.moss is new and needs a kind"),
        ('theme = "castle"\ndecor.torh = false', "did you mean 'torch'"),
        ('theme = "castle"\ndecor.torch.curve = 1', "does nothing for the kind 'sconce'"),
        ('theme = "castle"\ndecor.torch.on = "brik"', "did you mean 'brick'"),
    ],
)
def test_a_mistake_in_a_theme_is_named(mine, message):
    Path("a.toml").write_text('theme = "mine.toml"')
    Path("mine.toml").write_text(mine)
    with pytest.raises(DungeonError, match=message):
        load(toolbar())


@pytest.mark.parametrize("theme", THEME_NAMES[:3])
def test_ceilings_rise_with_the_room(theme):
    level = themed(HALL, theme)
    assert (floor_and_ceiling(level, 5, 5), floor_and_ceiling(level, 13, 5)) == ((0, 5.5), (0, 2.8))
    # A pillar does not count.
    assert floor_and_ceiling(themed(".... .#.. .... ...@", theme), 1, 1) == (0, 4.3)


@settings(max_examples=20)
@given(rows_of(".....#D~", side=14))
def test_a_cell_is_in_a_hall_if_a_square_of_that_width_covers_it(rows):
    level = themed(rows)
    room = np.pad(level.is_free[level.grid], 1)
    squares = np.lib.stride_tricks.sliding_window_view
    room = room[1:-1, 1:-1] | (squares(room, (3, 3)).sum(axis=(2, 3)) - room[1:-1, 1:-1] == 8)
    expected = np.zeros(room.shape, int)
    for width, _ in level.settings.halls:
        covered = np.zeros_like(room)
        for row, col in np.ndindex(room.shape):
            square = np.s_[row : row + width, col : col + width]
            covered[square] |= room[square].sum() == width**2
        expected += covered
    part = Box(2, 1, 7, 5).clipped(level.box)
    assert np.array_equal(hall_ranks(level, level.box), expected)
    assert np.array_equal(hall_ranks(level, part), expected[part.slices])


@pytest.mark.parametrize("theme", THEME_NAMES)
def test_water_lies_below_its_banks_and_is_waded_through(theme):
    trail = walk(dungeon3d.play(themed("@.~~~..", theme), yaw=90), 4)
    assert trail[:, 2].min() == pytest.approx(1.1, abs=0.02) and trail[-1, 0] > 7


def test_a_pond_has_a_roof_only_if_the_floor_round_it_has():
    level = themed("GGGG#.... G~$G#.~~G G~~G#.~V. GGGG#.@..")
    assert floor_and_ceiling(level, 2, 2) == (-0.4, np.inf) and floor_and_ceiling(level, 3, 3) == (
        -0.4,
        np.inf,
    )
    assert floor_and_ceiling(level, 7, 2) == (-0.4, 4.3) and floor_and_ceiling(level, 8, 3) == (
        -2,
        4.3,
    )


def test_a_path_through_a_lawn_has_no_roof_but_a_cloister_and_a_hall_have():
    level = themed(".GG..GG....G .GG..GG....G ...L...####G .GG..GG....G .GG.@GG....G")
    is_open = np.isinf(build_sector_map(level).at(*level.find(level.is_open)).ceiling)
    drawn = np.full(level.grid.shape, "#")
    drawn[level.is_open[level.grid]] = np.where(is_open, "o", ".")
    assert joined(drawn[1:4, 1:-1]) == ".oooooo....o .oooooo....o .oooooo####o"


@pytest.mark.parametrize("toml", ["", "tiles.window = { floor_height = 0, headroom = 2.5 }"])
def test_no_one_gets_through_a_window(toml):
    game = dungeon3d.play(themed("@.W..", toml=toml), yaw=90)
    assert walk(game, 2)[-1, 0] == pytest.approx(2.75, abs=0.01)
    with pytest.raises(DungeonError):
        game.teleport(3.5, 1.5)


def test_a_window_has_its_sill_above_the_floor_beside_it():
    assert floor_and_ceiling(themed("@.W.."), 3, 1) == (0.9, 2.05)
    assert floor_and_ceiling(themed("@=^W^"), 4, 1) == (2.4, 3.55)


@pytest.mark.usefixtures("opengl")
def test_light_and_sight_pass_a_window():
    def seen(rows, **view):
        return shot(themed(rows, toml="decor = false"), **view)

    assert changed(seen("@.W.X", yaw=90), seen("@.W..", yaw=90)).mean() > 0.002
    assert seen("@.WL", yaw=270).mean() > seen("@.#L", yaw=270).mean() + 4


def test_variants_are_chosen_by_place_and_all_occur():
    colors = np.array([[(255, 0, 0), (0, 255, 0), (0, 0, 255)]], np.uint8)
    Image.fromarray(colors).save("three.png")

    def floors(rows):
        level = themed(rows, toml='tiles.floor.texture = { file = "three.png", variants = 3 }')
        mesh, texture = dungeon3d.build_mesh(level), level.tile_at(8, 8).art.still[::-1]
        (part,) = (part for part in mesh.parts if part.group == "floors")
        found = {}
        for corners in mesh.indices[part.triangles]:
            plane = np.column_stack([mesh.positions[corners][:, ::2], np.ones(3)])
            for col, row in itertools.product(range(4, 9), repeat=2):
                barycentric = np.linalg.solve(plane.T, [*level.to_world(col + 0.4, row + 0.55), 1])
                if (barycentric >= 0).all():
                    u, v = (barycentric @ mesh.uvs[corners] % 1 * 4).astype(int)
                    found[col, row] = texture[v, u, :3].argmax()
        return found

    cells = np.full((8, 8), ".")
    before = floors(joined(cells))
    cells[1, 2] = cells[5, 0] = "#"  # which merges the floor into other faces
    assert floors(joined(cells)) == before and set(before.values()) == {0, 1, 2}


@pytest.mark.usefixtures("opengl")
def test_each_theme_renders_differently_and_needs_no_lamp():
    levels = [themed(HALL, theme) for theme in THEME_NAMES]
    shots = [shot(level) for level in levels]
    assert all(picture.mean() > 40 for picture in shots)
    assert all(np.abs(a - b).mean() > 12 for a, b in itertools.combinations(shots, 2))
    assert all(shot(level, camera="top")[40:140, 60:160].mean() > 70 for level in levels)


@pytest.mark.usefixtures("opengl")
def test_far_walls_take_the_colour_of_the_fog():
    toml = 'decor = false\nfog = "#0000FF"\nfog_distance = 8'
    picture = shot(themed("@" + "." * 30, toml=toml), yaw=90)
    assert np.abs(picture[90, 160] - (0, 0, 255)).max() < 8 and picture[90, 0, 2] < 100


@pytest.mark.usefixtures("opengl")
def test_a_sprite_has_a_shadow_at_its_foot():
    lit, plain = (
        shot(themed("@.K..", toml=f"decor = false\nshadows = {each}"), yaw=90)
        for each in ("true", "false")
    )
    rows, cols = np.nonzero(changed(lit, plain))
    assert (lit <= plain).all() and rows.min() > 130 and abs(cols.mean() - 160) < 3
