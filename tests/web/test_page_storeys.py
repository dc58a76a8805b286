"""What the exported page draws of storeys, in Chromium."""
# ruff: noqa: F401, F811 - pytest finds the imported fixtures by name

from io import BytesIO

import numpy as np
import pytest
from kit import shot, stack
from page_kit import SIZE, STEPPED, advance, browser, image_difference, opened
from PIL import Image

from dungeon3d.draw.offscreen import aim_camera, draw_picture
from dungeon3d.level.navigation.start import require_start
from dungeon3d.visibility.camera import eye_camera
from dungeon3d.world.walker import Input
from dungeon3d.world.world import World

BELOW = 176, 119, 184, 124  # pixels of the far wall that are in storey 0
COUNT_DRAWS = """{
    const draw = WebGL2RenderingContext.prototype.drawElements;
    window.draws = 0;
    WebGL2RenderingContext.prototype.drawElements = function (...args) {
        window.draws++;
        return draw.apply(this, args);
    };
}"""
VIEWS = {
    "gallery": (("@.... ..... ....L", "OOOO. OOOD. OOOO$"), "", 110),
    "bridge": (("@GGGGG GGGGGG", "---GB- ---G--", "----B- ---G--"), 'sky = "day"\n', 100),
}


@pytest.mark.parametrize("view", VIEWS)
def test_the_page_shows_the_storeys_that_render_draws(opengl, opened, view):
    rows, toml, yaw = VIEWS[view]
    level = stack(*rows, toml=toml)
    page = opened(level, f"yaw={yaw}&hud=0")
    assert image_difference(page, shot(level, SIZE, yaw=yaw)) < 1.2
    assert image_difference(page, shot(level, SIZE, yaw=yaw + 3)) > 1.2


def test_a_door_lets_light_into_the_storey_below(opengl, opened):
    lamp = 'ambient = 0.02\ntiles.lamp.light = { color = "#FFFFFF", radius = 16 }\n'
    level = stack("###........ ###........", "L@DOOOOOOOO ###OOOOOOOO", toml=lamp)
    state, camera = aim_camera(level, "eye", SIZE, (2, 1, 1), 90, 0)
    page = opened(level, "at=2,1,1&yaw=90&hud=0")
    state.doors.open(3, 1, at_once=True)
    wide = draw_picture(state, camera, 0, "lit", "merged").crop(BELOW)
    page.keyboard.press("e")
    advance(page, 15)
    shown = Image.open(BytesIO(page.screenshot())).convert("RGB").crop(BELOW)
    assert np.mean(wide) > 20 and np.mean(shown) == pytest.approx(np.mean(wide), rel=0.1)


def test_a_chaser_is_drawn_in_the_storey_that_it_drops_to(opengl, opened):
    dog = 'tiles.dog = { kind = "sprite", symbol = "C", chases = 9, height = 1.5 }\n'
    level = stack("@.....", "OOOOOC", toml=dog)
    page, game = opened(level, "yaw=90&hud=0"), World(level, require_start(level, yaw=90))
    camera = eye_camera(level, game.player, SIZE)
    for _ in range(180):
        game.step(Input())
    after = draw_picture(game.state, camera, 0, "lit", "merged")
    before = image_difference(page, after)
    advance(page, 30)
    assert len(game.state.things.shown()) == 1 and image_difference(page, after) < 0.7 * before


def test_storeys_behind_solid_floors_are_not_drawn(opened):
    def draws(*above):
        page = opened(stack("@....", *above), "yaw=90&hud=0", before=STEPPED + COUNT_DRAWS)
        advance(page, 1)
        return page.evaluate("window.draws")

    assert 0 < draws(*["....."] * 4) == draws(".....") < draws("..OOO")
