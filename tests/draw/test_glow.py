"""The lantern, clear water, motes, shining pixels and a foe's frames."""

import numpy as np
import pytest
from kit import changed, relief, shot, themed
from PIL import Image

import dungeon3d
from dungeon3d.draw.offscreen import framebuffer, offscreen_context, read_picture
from dungeon3d.draw.renderer import Renderer
from dungeon3d.grid.jobs import run_to_end
from dungeon3d.level.decor.motes import motes_in
from dungeon3d.level.navigation.start import require_start
from dungeon3d.level.sector_map import build_sector_map
from dungeon3d.level.tiles import Light
from dungeon3d.options import THEME_NAMES
from dungeon3d.scene.geometry import build_geometry
from dungeon3d.visibility.camera import eye_camera
from dungeon3d.world.constants import FALL_STEPS, FLINCH_STEPS
from dungeon3d.world.state import State
from dungeon3d.world.walker import Input
from dungeon3d.world.world import World

SIZE = 160, 90
RED, GREEN, BLUE, YELLOW = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)
THING = 'tiles.thing = {{ kind = "sprite", symbol = "Q", texture = "t.png", {} }}\n'
MOTES = 'decor.m = {{ kind = "motes", texture = "m.png", height = 0.2, {} }}\n'


def strip(name, *colors):
    """Save a picture with one pixel of each colour."""
    Image.fromarray(np.array([colors], np.uint8)).save(name)


def where(picture, color):
    return np.abs(picture - color).max(axis=2) < 70


@pytest.mark.usefixtures("opengl")
@pytest.mark.parametrize("shape", ["billboard", "box"])
def test_the_lantern_lights_near_walls_and_sprites_in_its_colour(shape):
    strip("t.png", (200, 200, 200))
    dark = "ambient = 0\n" + THING.format(f'shape = "{shape}", height = 1.9')
    level = relief("@.......Q", dark + 'lantern = { color = "red", radius = 4 }')
    near, nearer, far = (shot(level, SIZE, at=(col, 1), yaw=90) for col in (6, 7, 3))
    assert nearer[45, 80, 0] > near[45, 80, 0] > 20 and near[45, 5, 0] > 40
    assert near[..., 1:].max() < 3 and far[45, 80].max() < 3
    assert (shot(level, SIZE, at=(7, 1), yaw=90, time=0.3) != nearer).any()
    plain = relief("@.......Q", dark)
    assert (shot(level, SIZE, camera="top") == shot(plain, SIZE, camera="top")).all()


def test_a_level_changes_or_takes_away_its_themes_lantern():
    own = themed("@.", "crypt").settings.lantern
    assert themed("@.", "crypt", "lantern.radius = 9").settings.lantern == Light(own.color, 9)
    assert themed("@.", "crypt", "lantern = false").settings.lantern is None
    assert relief("@.", "lantern = true").settings.lantern.radius == 4


@pytest.mark.parametrize(("opacity", "is_sunk"), [(0.5, True), (1, False)])
def test_a_thing_stands_in_water_whose_bed_shows(opacity, is_sunk):
    level = relief("~~~... ~$~.$. ~~~..@", f"tiles.water.opacity = {opacity}")
    geometry = run_to_end(build_geometry(level, level.box))
    wet, dry = geometry.sprites(State(level))[level.settings.index("treasure")]["in_foot"][:, 1]
    assert dry == 0 and wet == pytest.approx(-0.3 * is_sunk)


@pytest.mark.usefixtures("opengl")
def test_the_bed_lies_deeper_than_the_surface():
    strip("white.png", (100, 100, 100))
    strip("floor.png", RED, GREEN)

    def stripes(rows, opacity):
        toml = f"""tiles.floor.texture = "floor.png"
        tiles.water = {{ texture = "white.png", opacity = {opacity} }}"""
        row = shot(relief(rows, toml), SIZE, at=(3, 2), yaw=0, pitch=-89, shading="unlit")[45]
        return np.count_nonzero(np.diff(row[:, 0] > row[:, 1]))

    pool = "@~~~~ ~~~~~ ~~~~~"
    assert stripes(pool, 0.3) > stripes(pool.replace("~", "."), 0.3) > stripes(pool, 1) == 0


@pytest.mark.parametrize(
    ("toml", "words"),
    [
        ("tiles.floor.opacity = 0.5", "without ripples"),
        ("tiles.water.opacity = 2", "from 0 to 1"),
        ("lantern = 3", "lantern must be a table"),
        ("tiles.lamp.frames = { walk = 0 }", "frames.walk"),
        ("tiles.lamp.frames = { run = 2 }", "unknown key"),
        ("tiles.lamp.frames = { walk = 200, fall = 200 }", "over the limit"),
        (MOTES.format('on = "nobody"'), "nobody"),
        (MOTES.format("light = true"), "does nothing"),
    ],
)
def test_bad_settings_are_named(toml, words):
    strip("m.png", RED)
    with pytest.raises(dungeon3d.DungeonError, match=words):
        relief("@.", toml)


@pytest.mark.usefixtures("opengl")
def test_motes_rise_from_their_sprite_and_shine():
    strip("t.png", (0, 0, 0))
    strip("m.png", (*RED, 254))
    toml = "ambient = 0\nwall_height = 4\n" + THING.format("height = 1")
    level = relief("..... @..Q. .....", toml + MOTES.format('on = "thing", speed = 0.7'))
    first, later = (where(shot(level, SIZE, yaw=90, time=time), RED) for time in (0, 0.4))
    rows, cols = np.nonzero(first | later)
    assert first.any() and (first != later).any()
    assert np.abs(cols - 80).max() < 9 and 30 < rows.min() < 48 and rows.max() < 61
    assert not where(shot(level, SIZE, camera="top"), RED).any()


def test_motes_keep_to_their_floors_whatever_the_boxes():
    strip("m.png", RED)
    level = relief(" ".join(["@" + "." * 5 + "~" * 9] * 9), MOTES.format('on = "water"'))

    def feet(boxes):
        found = (each for box in boxes for each in motes_in(build_sector_map(level, box), box))
        return sorted(tuple(foot) for _, feet, _ in found for foot in feet.tolist())

    whole = feet([level.box])
    assert whole == feet(level.box.split(5)) and 16 <= len(whole) <= 25
    assert {level.tile_at(*map(int, level.to_grid(x, z))).name for x, _, z in whole} == {"water"}


def test_motes_go_with_the_decor_that_they_were_on():
    def hosts(theme):
        decor = themed("@.", theme, "decor.torch = false").settings.decor
        return [each.on for each in decor if each.tile.name == "sparks"]

    assert hosts("castle") == [("lamp",)] and hosts("crypt") == []


def test_a_decor_of_another_kind_may_have_the_name_of_a_themes_motes():
    strip("m.png", RED)
    level = themed("@.", toml='decor.sparks = { kind = "litter", texture = "m.png" }')
    own = next(each for each in level.settings.decor if each.tile.name == "sparks")
    assert (own.kind, own.height, own.on) == ("litter", 1, ())


@pytest.mark.usefixtures("opengl")
@pytest.mark.parametrize(("other", "shines"), [(255, True), (200, False)])
def test_marked_pixels_shine_unless_the_picture_has_soft_edges(other, shines):
    strip("t.png", (*RED, 254), (*GREEN, other))
    seen = shot(relief("@...Q", "ambient = 0\n" + THING.format("height = 0.9")), SIZE, yaw=90)
    assert where(seen, RED).any() == shines and not where(seen, GREEN).any()


@pytest.mark.usefixtures("opengl")
def test_a_foe_walks_strikes_falls_and_stays():
    strip("t.png", GREEN, RED, BLUE, YELLOW)
    foe = "frames = { strike = 1, fall = 2 }, hurts = true, health = 2, height = 1.9"
    level = relief("@...Q", THING.format(foe))
    with offscreen_context() as ctx:
        target, renderer = framebuffer(ctx, SIZE), Renderer(ctx, "unlit")

        def after(world, steps, strike=False):
            if strike:
                world.quest.strike(world.state.things.of_tile(level.settings.index("thing")))
            for _ in range(steps):
                world.step(Input())
            renderer.draw(target, world.state, eye_camera(level, world.player, SIZE), 0.2)
            return read_picture(target, SIZE).getpixel((80, 50))

        far, near = (World(level, require_start(level, (col, 1), 90)) for col in (3, 4))
        assert after(far, 0) == GREEN and after(near, 0) == RED
        assert after(near, FLINCH_STEPS - 2, strike=True) == BLUE and after(near, 2) == RED
        assert after(near, FALL_STEPS // 3, strike=True) == BLUE
        assert after(near, FALL_STEPS // 3) == YELLOW == after(near, FALL_STEPS)


@pytest.mark.parametrize("theme", THEME_NAMES)
def test_a_themes_foes_have_all_their_frames(theme):
    level = themed("@.MF", theme, symbols={"fiend": "F"})
    monster, fiend = (level.tiles[level.settings.index(name)] for name in ("monster", "fiend"))
    assert fiend.health and fiend.used_art and not (monster.health or monster.used_art)
    for art in monster.art, fiend.art:
        top_row = art.pixels[0].astype(int)
        assert min(art.frames) > 2 and art.has_glow
        assert not art.pixels[:, :, 0, :, 3].any()  # no weapon is cut off at the top
        assert all(changed(*top_row[n : n + 2]).any() for n in range(len(top_row) - 1))
