"""How a foe is drawn as it reels from a blow, falls and is gone."""

import numpy as np
from kit import changed, relief
from PIL import Image

from dungeon3d.draw.offscreen import framebuffer, offscreen_context, read_picture
from dungeon3d.draw.renderer import Renderer
from dungeon3d.level.navigation.start import require_start
from dungeon3d.visibility.camera import eye_camera
from dungeon3d.world.constants import FALL_STEPS, FLINCH_STEPS
from dungeon3d.world.walker import Input
from dungeon3d.world.world import World

SIZE = 160, 90
OGRE = """
shadows = true
tiles.ogre.kind = "sprite"
tiles.ogre.symbol = "O"
tiles.ogre.health = 2
tiles.ogre.texture = "green.png"
tiles.ogre.used_texture = "blue.png"
tiles.ogre.height = 1
"""


def test_a_foe_flashes_crumples_and_leaves_its_remains(opengl):
    for color in "green", "blue":
        Image.new("RGB", (8, 8), color).save(f"{color}.png")
    level = relief("@.O", OGRE)
    world = World(level, require_start(level, yaw=90))
    with offscreen_context() as ctx:
        target, renderer = framebuffer(ctx, SIZE), Renderer(ctx, "unlit")

        def after(steps, strike=False):
            if strike:
                world.quest.strike(world.state.things.of_tile(level.settings.index("ogre")))
            for _ in range(steps):
                world.step(Input())
            renderer.draw(target, world.state, eye_camera(level, world.player, SIZE), 0)
            return np.asarray(read_picture(target, SIZE), int)

        def area(picture, channel):
            return (2 * picture[..., channel] - picture.sum(axis=2) > 100).sum()

        standing = after(0)
        assert area(standing, 1) > 100 and after(1, strike=True)[55, 80].min() > 150
        assert not changed(after(FLINCH_STEPS), standing).any()
        falling = after(2 * FALL_STEPS // 3, strike=True)
        assert 0 < area(falling, 1) < area(standing, 1) / 2 and not area(falling, 2)
        fallen = after(FALL_STEPS)
        assert area(fallen, 2) == area(standing, 1) and not area(fallen, 1)
