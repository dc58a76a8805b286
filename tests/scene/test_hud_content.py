"""The labels, icons and goal that both HUDs show."""

from kit import relief

from dungeon3d.scene import hud_content
from dungeon3d.world.inventory import Inventory

TILES = """
tiles.axe = { kind = "sprite", symbol = "a", pickup = true }
tiles.old_lever = { kind = "sprite", symbol = "y", blocks = true, gives = ["main_power", "axe"] }
tiles.ogre = { kind = "sprite", symbol = "o", health = 2, needs = "axe" }
tiles.exit = { needs = { main_power = 1, treasure = "all" } }
"""


def art_of(level, name):
    return level.tiles[level.settings.index(name)].art


def test_a_name_has_its_pickups_picture_or_else_its_givers():
    level = relief("@yao$X", TILES)
    shown = hud_content.holdables(level)
    assert shown["axe"] == ("axe", art_of(level, "axe"), False)
    assert shown["main_power"] == ("main power", art_of(level, "old_lever"), False)
    assert shown["treasure"].is_treasure


def test_what_foes_need_is_swung_once_it_is_held():
    level = relief("@yao$X", TILES)
    inventory = Inventory(level)
    assert hud_content.swing_art(level, inventory) is hud_content.SLASH
    inventory.held["axe"] = 1
    assert hud_content.swing_art(level, inventory) is art_of(level, "axe")


def test_the_goal_says_what_the_exit_still_needs():
    level = relief("@yao$$X", TILES)
    inventory = Inventory(level)
    inventory.held["treasure"] = 1
    needs = "The way out needs main power and 1 more treasure."
    assert hud_content.goal(level, inventory) == f"Find the way out.\n{needs}"
    inventory.held.update(["treasure", "main_power"])
    assert hud_content.goal(level, inventory) == "Find the way out."
    assert hud_content.aim(relief("@X", "story.intro = 'Find the cat.'")) == "Find the cat."
    assert hud_content.aim(relief("@.")) == "Look around."


def test_its_own_pictures_have_the_sizes_that_they_claim():
    for art in hud_content.HEART, hud_content.EMPTY_HEART, hud_content.SLASH:
        assert art.still.shape[1::-1] == art.size
