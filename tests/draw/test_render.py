"""Rendered pixels."""

from pathlib import Path

import numpy as np
import pytest
from kit import ROOT, changed, joined, level_of, paint, rgb, room, shot
from PIL import Image

import dungeon3d
from dungeon3d.draw import offscreen
from dungeon3d.draw.offscreen import offscreen_context

pytestmark = pytest.mark.usefixtures("opengl")

BACKGROUND = (0x2F,) * 3
RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)
HALL = "####### #.....# #..T..# #.....# #.....# #..@..# #######"


def with_art(
    rows, pixels, keys="", tile='statue]\nkind = "sprite"\ncolors = ["#FFAEC9"', **options
):
    Image.fromarray(np.array(pixels, np.uint8)).save("art.png")
    return level_of(rows, f'[tiles.{tile}]\ntexture = "art.png"\n{keys}', **options)


def extent(mask):
    rows, cols = np.nonzero(mask)
    return cols.min(), rows.min(), cols.max() + 1, rows.max() + 1


def showing(picture, color):
    return (picture == color).all(axis=2)


def test_from_the_top_the_level_lies_as_it_was_painted():
    picture = shot(level_of("#.B ~-."), (300, 200), camera="top", shading="flat")
    expected = [[rgb("#"), rgb("."), rgb("B")], [rgb("~"), BACKGROUND, rgb(".")]]
    assert np.array_equal(picture[50::100, 50::100], expected)


@pytest.mark.parametrize("yaw", [0, 90, 180, 270])
def test_wall_textures_are_upright_unmirrored_and_crisp(yaw):
    level = with_art("### #@# ###", [[RED, GREEN], [BLUE, WHITE]], tile="wall")
    picture = shot(level, (200, 200), shading="unlit", yaw=yaw)
    assert np.array_equal(picture[20::170, 20::170], [[RED, GREEN], [BLUE, WHITE]])
    assert len(np.unique(picture[20:].reshape(-1, 3), axis=0)) == 4


def test_far_textures_are_averaged():
    checks = np.indices((64, 64)).sum(axis=0) % 2 * 255
    level = with_art("### " * 1 + "#.# " * 20 + "#@#", checks, tile="wall")
    assert np.abs(shot(level, shading="unlit")[88:92, 158:162] - 128).max() < 4


@pytest.mark.parametrize(("at", "yaw"), [((3, 4), 0), ((1, 2), 90), ((5, 2), 270)])
def test_a_sprite_faces_the_eye_stands_on_the_floor_and_keeps_its_shape(at, yaw):
    level = with_art(HALL, np.full((8, 4, 3), BLUE), "height = 1.5")
    picture = shot(level, (400, 400), shading="unlit", at=at, yaw=yaw)
    size = 1.5 / 4 * 200 / np.tan(np.radians(31))
    expected = 200 - size / 4, 200, 200 + size / 4, 200 + size
    assert np.allclose(extent(showing(picture, BLUE)), expected, atol=1)


def test_a_sprite_has_no_rim_and_is_hidden_by_walls_and_nearer_sprites():
    pixels = np.pad(np.full((20, 20, 4), 255), ((22, 22), (22, 22), (0, 0)))
    level = with_art("#T# " + "#.# " * 9 + "#@#", pixels)
    picture = shot(level, shading="unlit")
    sprite = changed(picture, shot(level_of("#.# " * 10 + "#@#"), shading="unlit"), by=0)
    assert sprite.any() and picture[sprite].min() > 245
    for rows, is_seen in ("T . . @", True), ("T # . @", False):
        assert (
            showing(shot(with_art(rows, [[BLUE]]), shading="unlit", yaw=0), BLUE).any() == is_seen
        )
    both, near = (
        shot(with_art(rows, [[BLUE]]), shading="unlit") for rows in ("L T . @", ". T . @")
    )
    assert not changed(both, near).any()


def test_frames_follow_the_time_and_directions_the_eye():
    sheet = [[(50 * row + 50, 100 * frame, 255) for frame in range(2)] for row in range(4)]
    level = with_art(HALL, sheet, "frames = 2\ndirections = 4\nfps = 2")
    places = [((3, 4), 0), ((1, 2), 90), ((3, 1), 180), ((5, 2), 270)]
    for colors, (at, yaw) in zip(sheet, places, strict=True):
        for color, time in zip(colors, (1.1, 0.6), strict=True):
            assert tuple(shot(level, shading="unlit", at=at, yaw=yaw, time=time)[95, 160]) == color


@pytest.mark.parametrize(("tile", "moves"), [("~", True), ("$", True), ("X", True), (".", False)])
def test_what_moves(tile, moves):
    level = level_of(HALL.replace("T", tile))
    early, late = (shot(level, shading="unlit", time=time) for time in (0, 0.45))
    assert changed(early, late).any() == moves


@pytest.mark.parametrize("shading", ["lit", "unlit", "flat"])
@pytest.mark.parametrize("wall", "#B")
def test_a_secret_looks_like_its_wall(shading, wall):
    rows = "#.L.# ##S## #...# #L..# #.@.#".replace("#", wall)
    secret, plain = (shot(level_of(r), shading=shading) for r in (rows, rows.replace("S", wall)))
    assert changed(secret, plain, by=3).mean() < 0.001


@pytest.mark.parametrize("between", ["#####", "##D##", "##S##"])
def test_a_lamp_is_neither_seen_nor_felt_through_anything_shut(between):
    lit, dark = (shot(level_of(f"##### #.{tile}.# {between} #...# #.@.#"), yaw=0) for tile in "L.")
    assert not changed(lit, dark, by=1).any()


def test_lamps_and_ambient_brighten_a_level_that_is_visible_without_them():
    dark, lit = (shot(level_of(HALL.replace("T", tile))).mean() for tile in ".L")
    assert 30 < dark < 0.75 * lit
    assert shot(level_of(HALL.replace("T", "."), "ambient = 0.8")).mean() > 1.3 * dark


@pytest.mark.parametrize("mesh", ["cubes", "culled"])
def test_every_mesh_mode_looks_the_same(mesh):
    level = dungeon3d.load(ROOT / "examples" / "showcase.bmp")
    assert changed(shot(level, mesh=mesh, yaw=17), shot(level, yaw=17)).mean() < 0.002


def test_seal_and_no_ceiling_show():
    def sky(**options):
        return showing(shot(level_of("... .@. ...", **options), shading="unlit"), BACKGROUND).mean()

    assert sky(seal=True) == 0 < sky(seal=True, ceiling=False) < sky(ceiling=False)


@pytest.mark.parametrize("camera", ["top", "overview"])
@pytest.mark.parametrize("size", [(5, 5), (90, 4), (1500, 400)])
def test_cameras_from_above_show_the_whole_level(camera, size):
    picture = shot(level_of(joined(room(*size))), camera=camera)
    left, top, right, bottom = extent(~showing(picture, BACKGROUND))
    assert left > 0 and top > 0 and right < 320 and bottom < 180
    assert right - left > 0.85 * 320 or bottom - top > 0.85 * 180


def test_flat_shading_stays_flat_when_cells_are_tiny():
    picture = shot(level_of(joined(room(900, 600))), camera="top", shading="flat")
    assert tuple(picture[90, 160]) == rgb(".")


def test_each_picture_can_have_a_context_of_its_own(monkeypatch):
    """As it has outside the tests."""
    level = level_of(HALL.replace("T", "L"))
    shared = shot(level)
    monkeypatch.setattr(offscreen, "offscreen_context", offscreen_context)
    assert all(np.array_equal(shot(level), shared) for _ in range(2))


def test_the_command(run):
    run("render", paint("#@#"), "--size", "33x17", "--pitch", "90")
    assert Image.open("a-eye.png").size == (33, 17)
    assert "no floor" in run("render", paint("###"), status=1).err
    run("render", "a.bmp", "--camera", "overview")
    assert "read from this file" in run("render", paint("@"), "-o", "a.bmp", status=1).err


REFERENCES = {
    "hall": ("showcase.bmp", {"at": (13, 15), "yaw": 20}),
    "door": ("showcase.bmp", {"at": (15, 21), "yaw": 283}),
    "exit": ("showcase.bmp", {"at": (13, 4), "yaw": 0}),
    "overview": ("showcase.bmp", {"camera": "overview"}),
    "unlit": ("lochy.bmp", {"shading": "unlit"}),
    "courtyard": ("keep/keep.png", {"at": (9, 16), "yaw": 40}),
    "pit": ("keep/keep.png", {"at": (4, 8), "yaw": 50, "pitch": -12}),
    "castle": ("castle/2-great-hall.bmp", {}),
    "moat": ("castle/1-gatehouse.bmp", {}),
    "crypt": ("crypt/crypt.png", {"at": (4, 7), "yaw": 300}),
}


@pytest.mark.parametrize("name", REFERENCES)
def test_the_look_has_not_changed(name, opengl, need, request):
    need(lacking="llvmpipe, which drew the references" * ("llvmpipe" not in opengl))
    example, options = REFERENCES[name]
    picture = dungeon3d.render(ROOT / "examples" / example, (320, 180), time=1.25, **options)
    path = Path(__file__).with_name("references") / f"{name}.png"
    if request.config.getoption("--renew-references"):
        picture.save(path, optimize=True)
    gaps = np.abs(np.asarray(picture).astype(int) - np.asarray(Image.open(path)))
    assert gaps.mean() < 1 and (gaps > 24).mean() < 0.005
