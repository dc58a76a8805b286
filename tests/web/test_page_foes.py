"""The page shows a foe's frames, the lantern and motes as the window does."""
# ruff: noqa: F401, F811 - pytest finds the imported fixtures by name

from kit import themed
from page_kit import SIZE, advance, browser, image_difference, opened

from dungeon3d.draw.offscreen import draw_picture
from dungeon3d.level.navigation.start import require_start
from dungeon3d.visibility.camera import eye_camera
from dungeon3d.world.constants import FALL_STEPS
from dungeon3d.world.walker import Input
from dungeon3d.world.world import World


def test_a_foe_strikes_and_falls_by_lantern_light(opengl, opened):
    still = "tiles.fiend = { chases = false, health = 1, fps = 0 }\ntiles.water.ripples = false"
    level = themed("..~ @F~ ..~", "crypt", still, symbols={"fiend": "F"})
    world = World(level, require_start(level, yaw=90))

    def window(time):
        return draw_picture(
            world.state, eye_camera(level, world.player, SIZE), time, "lit", "merged"
        )

    page, striking = opened(level, "at=1,2&yaw=90&hud=0"), window(0)
    assert image_difference(page, striking) < 1.2
    world.quest.strike(world.state.things.of_tile(level.settings.index("fiend")))
    for _ in range(FALL_STEPS):
        world.step(Input())
    page.keyboard.press("e")
    advance(page, 11)
    assert image_difference(page, window(1)) < 1.5 < image_difference(page, striking)
