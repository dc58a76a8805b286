"""What the web page shows with several cells to a square, and with a floor picture."""
# ruff: noqa: F401, F811 - pytest finds the imported fixtures by name

import base64
import io

import numpy as np
import pytest
from kit import joined, level_of, ruled, shot
from page_kit import SIZE, advance, browser, image_difference, opened, play_until, state, until
from parity_kit import enlarged
from PIL import Image

import dungeon3d
from dungeon3d.draw.offscreen import draw_picture
from dungeon3d.level.navigation.start import require_start
from dungeon3d.visibility.camera import eye_camera
from dungeon3d.world.walker import Input
from dungeon3d.world.world import World
from dungeon3d.write.web.library import Library
from dungeon3d.write.web.scene import scene_data

HALL = "GG.^^.X. GG.==..D ..L..$.. .~~..K.+ .~~..... @....VV."
CASTLE = 'theme = "castle"'


def map_pixels(page):
    """Return the map's canvas as (height, width, RGBA)."""
    png = base64.b64decode(page.evaluate("map.toDataURL()").partition(",")[2])
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGBA"), int)


def library_of(*levels):
    library = Library()
    for level in levels:
        scene_data(level, library)
    return library


@pytest.mark.parametrize("n", [3, 4])
def test_the_page_shows_what_render_draws(opengl, opened, n):
    page = opened(level := enlarged(HALL, n, CASTLE), "yaw=40&hud=0")
    assert image_difference(page, shot(level, SIZE, yaw=40)) < 1.2
    assert image_difference(page, shot(level, SIZE, yaw=43)) > 1.2
    assert (state(page)["col"], state(page)["row"]) == (1.5 * n, 6.5 * n)


def test_two_leaves_part_and_things_go_in_a_later_chunk(opengl, opened):
    things = """ambient = 0.02
    tiles.dog = { kind = "sprite", symbol = "C", chases = 9, height = 1.5 }
    tiles.wisp = { kind = "sprite", symbol = "Y", chases = 9, pickup = true, light.radius = 5 }
    """
    rows = " ".join("#" * 33 + row for row in (".Y#.L", "@.D.C", "..D.L", "..#.."))
    level = enlarged(rows, 2, things)
    page, game = opened(level, "yaw=100&hud=0"), World(level, require_start(level, yaw=100))
    for step in range(120):
        game.step(Input(use=step == 0))
    after = draw_picture(game.state, eye_camera(level, game.player, SIZE), 0, "lit", "merged")
    assert game.score.treasure == 1 and image_difference(page, after) > 10
    advance(page)  # only starts the clock
    page.keyboard.press("e")
    advance(page, 20)
    assert image_difference(page, after) < 1.5


def test_the_map_spans_the_same_place_and_things_vanish_whole(opened):
    maps = []
    for n in 1, 4:
        page = opened(enlarged("..#.... @$D.... ..#....", n), "yaw=90")
        page.keyboard.down("w")
        until(page, f"s.col > {3.1 * n}")
        page.keyboard.press("e")
        until(page, f"s.col > {7.7 * n}")
        advance(page, 2)
        maps.append(map_pixels(page))
        page.keyboard.press("m")
        advance(page)
        maps.append(map_pixels(page))
    for small, large in maps[::2], maps[1::2]:
        differs = np.abs(small - large).max(axis=2) > 40
        assert differs.sum() < 0.02 * np.count_nonzero(small[..., 3])


def test_a_slanted_door_and_a_dot_leave_no_specks_on_the_map(opened):
    rows, cols = np.indices((24, 24))
    place = (cols - 11.5 + 1j * (rows - 11.5)) / np.exp(1j * np.radians(30))
    cells = np.where(abs(place.real) < 0.7, np.where(abs(place.imag) < 4, "D", "#"), ".")
    cells[9, 7] = "$"
    page = opened(ruled(joined(cells), CASTLE, square_cells=4), "at=5,8&yaw=120")

    def orange_pixels():
        red, green, blue, _ = map_pixels(page).T  # the arrow is red and white
        return np.count_nonzero((red > blue + 60) & (green > blue + 30))

    page.keyboard.press("m")
    play_until(page, lambda: orange_pixels() > 100)
    page.keyboard.down("w")
    until(page, "s.treasure == 1 && s.col > 11")
    page.keyboard.press("e")
    until(page, "s.col > 20")
    assert not orange_pixels()


def test_an_enlarged_level_makes_a_page_of_about_the_same_size():
    small, large = (dungeon3d.export(enlarged(HALL, n, CASTLE), f"{n}.html")[0] for n in (1, 4))
    assert large.stat().st_size < 1.1 * small.stat().st_size


def test_the_limit_is_in_squares():
    assert dungeon3d.export(level_of(joined(np.full((260, 260), ".")), square_cells=8), "a.html")
    with pytest.raises(dungeon3d.DungeonError, match=r"256\.5×256 squares is over .* 256×256"):
        dungeon3d.export(level_of(joined(np.full((512, 513), ".")), square_cells=2), "b.html")


def test_a_floor_picture_lies_and_is_filtered_as_in_render(opengl, opened):
    rows, cols = np.indices((900, 1200))
    fine = 60 * ((rows // 2 + cols // 2) % 2)  # shimmers without mipmaps
    Image.fromarray(np.uint8(np.dstack([cols // 7, rows // 5, 0 * rows]) + fine[..., None])).save(
        "floor.png"
    )
    level = enlarged("....~~ .L..~~ @.....", 2, 'floor_picture = "floor.png"')
    page = opened(level, "yaw=70&hud=0")
    assert image_difference(page, shot(level, SIZE, yaw=70)) < 1.2
    assert image_difference(page, shot(enlarged("....~~ .L..~~ @.....", 2), SIZE, yaw=70)) > 4


def test_a_floor_picture_is_held_once_as_a_jpeg_of_limited_size():
    Image.linear_gradient("L").resize((5000, 300)).save("floor.png")
    level = ruled("@.~K!", floor_picture="floor.png")
    (photo,) = (each for each in library_of(level, level).pictures() if not each["isPixelArt"])
    assert photo["hasMipmaps"] and not any(photo["repeats"])
    image = Image.open(io.BytesIO(photo["bytes"]))
    assert (image.format, image.size) == ("JPEG", (4096, 300))
