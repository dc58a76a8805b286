"""How the viewer shows the rules: moving lights, the stun, the HUD and the player's map."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from kit import changed, ruled, scaled, walk
from PIL.ImageColor import getrgb

from dungeon3d import load, play
from dungeon3d.draw.offscreen import framebuffer, offscreen_context, read_picture
from dungeon3d.draw.renderer import Renderer
from dungeon3d.grid import Box
from dungeon3d.level.navigation.start import require_start
from dungeon3d.level.top_view import minimap_picture
from dungeon3d.options import THEME_NAMES
from dungeon3d.scene.hud_style import PLAIN, style_of
from dungeon3d.viewer.campaign import Campaign
from dungeon3d.viewer.cards import score_rows
from dungeon3d.viewer.explored import Explored
from dungeon3d.viewer.hud import Hud
from dungeon3d.viewer.minimap import Minimap
from dungeon3d.visibility.camera import eye_camera
from dungeon3d.world.walker import Input

SIZE = 160, 90


def campaign_of(rows, toml=""):
    level = ruled(rows, toml)
    return Campaign([level], require_start(level, yaw=90))


def hud_pixels(campaign, large_map=False):
    """The bytes of each panel that a player's HUD shows during play."""
    hud = Hud(for_players=True)
    hud.large_map = large_map
    camera = eye_camera(campaign.world.level, campaign.player, (640, 360))
    return [panel.picture.tobytes() for panel in hud.panels(campaign, camera, 1, 60)]


@pytest.mark.parametrize("floor", ".H")
def test_a_light_goes_with_its_sprite_and_out_with_it(opengl, floor):
    with offscreen_context() as ctx:
        target = framebuffer(ctx, SIZE)

        def seen(game, renderer):
            camera = eye_camera(game.level, game.player, SIZE)
            renderer.draw(target, game._run.world.state, camera, 0)
            return np.asarray(read_picture(target, SIZE), int)

        def painted(row):
            return play(ruled(f"{row} {floor * 7}"), yaw=90)

        game, renderer = painted("@.....L"), Renderer(ctx)
        before = seen(game, renderer)
        (lamp,) = game.sprites("lamp")
        for lamp.col, lamp.visible, row in (3.5, True, "@.L...."), (3.5, False, "@......"):
            assert changed(after := seen(game, renderer), before).mean() > 0.05
            assert not changed(after, seen(painted(row), Renderer(ctx))).any()


def test_a_hurt_stops_play_for_a_moment_and_is_counted():
    campaign = campaign_of("@.!")
    while not campaign.stun:
        campaign.advance(0.1, Input(forward=1))
    campaign.advance(0.5, Input(forward=1))
    assert campaign.player.col == 1.5
    campaign.advance(0.3, Input(forward=1))
    assert campaign.player.col > 1.5
    assert score_rows(campaign.world.score)[-1] == ("Hurt", "1 time")


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("@X", {}),
        ("$@X", {"Treasure": "0 of 1"}),
        (".S@X", {"Secrets": "0 of 1"}),
        ("!@$X", {"Treasure": "1 of 1", "Hurt": "never"}),
    ],
)
def test_the_final_score_leaves_out_what_the_level_lacks(rows, expected):
    campaign = campaign_of(rows)
    for _ in range(15):
        campaign.advance(0.1, Input(forward=1))
    time, *others = score_rows(campaign.final_score)
    assert time[0] == "Time" and dict(others) == expected


def test_playing_again_starts_afresh():
    campaign = campaign_of("@FX")
    for _ in range(2):
        assert not campaign.final_score and not campaign.world.quest.inventory.keys
        for _ in range(15):
            campaign.advance(0.1, Input(forward=1))
        assert campaign.final_score and campaign.world.quest.inventory.keys
        campaign.restart()


def test_keys_signs_and_locks_show():
    plain = len(hud_pixels(campaign_of("@..")))
    assert len(hud_pixels(campaign_of("@?."))) == len(hud_pixels(campaign_of("@+."))) == plain + 1
    assert len(hud_pixels(campaign_of("@%."))) == plain
    in_doorway = campaign_of("@+.")
    in_doorway.world.walker.player = replace(in_doorway.world.player, col=2.1)
    assert len(hud_pixels(in_doorway)) == plain + 1
    in_doorway.world.walker.look(180, 0)
    assert len(hud_pixels(in_doorway)) == plain
    holding = campaign_of("@..")
    holding.world.quest.gain(["key", "gem"])
    assert len(hud_pixels(holding)) == plain + 2


@pytest.mark.parametrize("toml", ["", "tiles.floor.floor_height = 1"])
@pytest.mark.parametrize("large_map", [False, True])
def test_the_map_gives_away_neither_secrets_nor_unseen_rooms(toml, large_map):
    def drawn(rows):
        return hud_pixels(campaign_of(rows, toml), large_map)

    assert drawn("@..S.L") == drawn("@..###") != drawn("@...##")
    assert drawn("@..D.L") == drawn("@..D##")


def test_what_has_been_seen_stays_on_the_map():
    game = play(ruled("@.D..#."), yaw=90)
    explored, known = Explored(game._run.world), []
    for controls in {"forward": 0}, {"use": True}, {"forward": -1, "run": True}:
        walk(game, 4, **controls)
        explored.update()
        known.append(int(explored.known(game.level.box)[1].sum()))
    assert known == [4, 7, 7]


def themed_campaign(rows, theme):
    Path("a.txt").write_text("\n".join(rows.split()))
    level = load("a.txt", theme=theme)
    return Campaign([level], require_start(level, yaw=90))


def test_each_theme_styles_the_hud_legibly():
    assert style_of(campaign_of("@.").world.level.settings) is PLAIN
    Path("black.toml").write_text('accent = "black"\nbackground = "black"')
    campaigns = [themed_campaign("@.", theme) for theme in (*THEME_NAMES, "black.toml")]
    assert len({hud_pixels(campaign)[0] for campaign in campaigns}) == 5
    for campaign in campaigns:
        style = style_of(campaign.world.level.settings)
        assert max(style.paper[:3]) < 40 and all(max(getrgb(ink)) > 170 for ink in style[:3])


@pytest.mark.parametrize(("col", "x"), [(0, 3), (150, 161), (297, 319)])
def test_the_large_map_stops_at_the_edges_of_the_level(col, x):
    world = campaign_of("." * col + "@" + "." * (297 - col)).world
    plan, arrow = Minimap().panels(world, Box(0, 0, 322, 322), True, 10, None)
    assert plan.picture.size == (322, 6) and arrow.left + 5 == x


def test_a_themed_map_tells_its_tiles_apart_and_keeps_its_secrets():
    def middles(row, gone=False):
        """The map's colour at the middle of each cell of a row."""
        level = themed_campaign(f"{'#' * len(row)} {row} {'#' * len(row)}", "castle").world.level
        plan = minimap_picture(level, level.box, np.full(level.grid.shape, gone), 9)
        return [plan.getpixel((9 * col + 4, 13)) for col in range(len(row))]

    assert len(set(middles("#.G~V=^WDK$MX"))) == 13 and len(set(middles("+K"))) == 1
    assert len(set(middles("#S#.")[:3])) == 1
    assert len(set(middles("G$G", gone=True))) == 1


@pytest.mark.parametrize("side", [3, 4])
def test_the_map_of_an_enlarged_level_shows_the_same_place(side):
    pictures = []
    for cells in 1, side:
        game = play(scaled("@$..D.. ....#.$", cells), yaw=90)
        world, walked = game._run.world, walk(game, 0.8)
        assert game.treasure == 1 and walked[-1, 0] < 4 * cells
        (explored := Explored(world)).update()
        panel = Minimap().panels(world, Box(0, 0, 260, 260), False, 9, explored)[0]
        pictures.append(np.asarray(panel.picture, int))
    assert pictures[0].shape == pictures[1].shape == (252, 252, 4)
    assert (
        changed(*pictures).mean() < 0.003 < changed(pictures[0], pictures[0][5:6, 5:6]).mean() / 10
    )
