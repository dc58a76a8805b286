"""The player's map in a level of several storeys, and saving a storey while it is played."""

from pathlib import Path

import numpy as np
from kit import stack

from dungeon3d.level.navigation.start import require_start
from dungeon3d.level.top_view import minimap_picture
from dungeon3d.viewer.campaign import Campaign
from dungeon3d.viewer.explored import Explored
from dungeon3d.viewer.hud import Hud
from dungeon3d.viewer.labels import label
from dungeon3d.viewer.layout import Layout
from dungeon3d.visibility.camera import eye_camera
from dungeon3d.world.walker import Input
from dungeon3d.world.world import World


def test_the_treasure_count_lies_over_the_large_map():
    level = stack("@.$", "...")
    campaign, hud = Campaign([level], require_start(level)), Hud(for_players=True)
    camera = eye_camera(level, campaign.player, (640, 360))
    hud.large_map = True
    last, layout = hud.panels(campaign, camera, 1, 60)[-1], Layout.of(level, (640, 360), 1)
    count = label("Treasure 0 / 1", 4 * layout.em // 3, layout.style, layout.style.accent)
    assert last.picture.tobytes() == count.tobytes()


def test_each_storey_has_its_own_fog():
    level = stack("@..#...", "...O..#")
    world = World(level, require_start(level))
    explored, known = Explored(world), []
    for storey in 0, 1, 0:
        world.walker.put(1.5, 1.5, storey)
        explored.update()
        known.append(int(explored.known(level.box)[1].sum()))
    assert known == [5, 8, 5]


def test_a_stairwell_shows_its_stairs_and_a_hole_is_dark():
    level = stack("@.===...", "..$.=.O.").above
    colors = np.asarray(minimap_picture(level, level.box, level.grid == 0, 1))[1, :, :3].tolist()
    assert colors[3] == colors[4] != colors[2] and sum(colors[7]) < sum(colors[8])


def test_a_saved_storey_is_reloaded_under_the_player():
    level = stack("@...", "....")
    campaign = Campaign([level], require_start(level, (1, 1, 1), 90))
    Path("storey1.txt").write_text("######\n#..#.#\n######\n\n")
    for _ in range(15):
        campaign.advance(0.1, Input(forward=1))
    assert campaign.world.player.place == (2.75, 1.5, 1) and campaign.levels[0].storey == 0
