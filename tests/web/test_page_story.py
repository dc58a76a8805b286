"""The exported page as a game, in Chromium: story cards, Continue, fights and the gamepad."""
# ruff: noqa: F401, F811 - pytest finds the imported fixtures by name

import io

import numpy as np
import pytest
from kit import ruled
from page_kit import (
    PHONE,
    SIZE,
    STEPPED,
    advance,
    browser,
    image_difference,
    opened,
    play_until,
    state,
    until,
    wait_for,
)
from parity_kit import quest_settings
from PIL import Image
from playwright.sync_api import expect

import dungeon3d
from dungeon3d.draw.offscreen import draw_picture
from dungeon3d.level.navigation.start import require_start
from dungeon3d.visibility.camera import eye_camera
from dungeon3d.world.walker import Input
from dungeon3d.world.world import World

GAMEPAD = """
window.pad = { connected: true, mapping: "standard", axes: [0, 0, 0, 0], down: -1 };
navigator.getGamepads = () => [
    null, { ...pad, buttons: Array.from({ length: 17 }, (_, n) => ({ pressed: n == pad.down })) },
];"""


def screen(page):
    return page.evaluate("document.body.dataset.screen")


def reload(page):
    page.reload()
    wait_for(page, "window.dungeon3d")


@pytest.mark.parametrize("screen_size", [{"viewport": {"width": 640, "height": 360}}, PHONE])
def test_a_low_screen_shows_most_of_the_cover_and_all_of_the_large_map(opened, screen_size):
    Image.new("RGB", (40, 30), "blue").save("cover.png")
    story = 'story = { title = "Jam", intro = "Find it.", cover = "cover.png" }'
    page = opened(ruled("@.X", story), **screen_size)
    assert page.locator("main").bounding_box()["y"] > 0.5 * page.viewport_size["height"]
    page.keyboard.press("Enter")
    page.keyboard.press("m")
    advance(page)
    plan, hints = (page.locator(each).bounding_box() for each in ("#map.large", "#hints"))
    assert plan["height"] > 150 and (not hints or plan["y"] + plan["height"] <= hints["y"])


def test_cards_come_in_order_and_only_a_fresh_enter_or_a_click_passes_one(opened):
    Image.new("RGB", (40, 30), "blue").save("cover.png")
    first = 'story = { title = "Cat", intro = "Find it.", ending = "Miaow.", cover = "cover.png" }'
    second = 'story = { chapter = "Cellar", intro = "Dark.", ending = "Safe." }'
    page = opened([ruled("@.X", f'{first}\ntiles.exit.says = "Down."'), ruled("@.X", second)])
    assert Image.open(io.BytesIO(page.screenshot())).getpixel((2, 2))[:3] == (0, 0, 255)
    page.keyboard.down("Enter")
    page.keyboard.down("w")
    play_until(page, page.get_by_text("Miaow.").is_visible)
    for key in "Enter", "w", "e", "Space":  # the first two repeat
        page.keyboard.down(key)
    assert page.get_by_text("Down.").is_visible() and page.get_by_text("Miaow.").is_visible()
    page.mouse.click(5, 5)
    assert page.get_by_role("heading").inner_text() == "Cellar"
    page.keyboard.up("Enter")
    page.keyboard.press("Enter")
    advance(page)
    assert page.locator("#chapter").inner_text() == "Cellar"
    until(page, "s.finished")
    assert page.get_by_text("Safe.").is_visible()
    reload(page)
    assert page.get_by_role("button", name="Play").is_visible()


def test_a_long_text_wraps_and_scrolls_on_a_phone(opened):
    level = ruled("@.X", f'story.intro = "{"שלום עולם " * 150}{"W" * 500}"')
    page = opened(level, **PHONE)
    assert page.evaluate("getComputedStyle(story).direction") == "rtl"
    assert page.evaluate("screens.scrollWidth == screens.clientWidth")
    assert page.locator("#story").bounding_box()["y"] > 0
    expect(page.get_by_role("button", name="Play")).to_be_in_viewport(ratio=1)
    page.keyboard.press("ArrowDown")
    assert page.evaluate("screens.scrollTop") > 0 and screen(page) == "title"


def test_a_reload_continues_and_another_page_does_not(opened):
    level = ruled("@$1.8*..Z", quest_settings())
    page = opened(level)
    page.keyboard.down("w")
    until(page, "s.health == 2")
    page.keyboard.up("w")
    before = state(page)
    reload(page)
    page.get_by_role("button", name="Continue").click()
    assert state(page) == before and before["held"] == {"map": 1, "treasure": 1, "power": 1}
    own = page.url
    page.goto(dungeon3d.export(level, "other.html")[0].resolve().as_uri())
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    page.goto(own)
    page.get_by_role("button", name="New game").click()
    assert (state(page)["col"], state(page)["health"]) == (1.5, 3)


def test_a_hurt_costs_a_heart_and_the_pause_card_says_how_things_stand(opened):
    page = opened([ruled("@X"), ruled("@11.1*....O", quest_settings())], "yaw=90")
    page.keyboard.down("w")
    until(page, "s.level == 1 && s.health == 2")
    col = state(page)["col"]
    assert page.get_by_label("Health 2 of 3").is_visible()
    assert float(page.evaluate("document.getElementById('hurt-flash').style.opacity")) > 0
    advance(page)
    assert state(page)["col"] > col  # no freeze
    page.keyboard.press("Escape")
    assert "The way out needs the key." in page.inner_text("main")
    assert page.inner_text("#all-held").split() == ["map", "power", "×2"]
    page.get_by_role("button", name="Restart").click()
    assert [state(page)[key] for key in ("level", "col", "health")] == [1, 1.5, 3]


def test_the_touch_button_strikes_with_a_swing(opened):
    page = opened(ruled("@R.", quest_settings()), "yaw=90", **PHONE)
    advance(page, 2)
    page.get_by_role("button", name="Tap to strike").tap()
    advance(page)
    assert page.locator("#swing").is_visible()
    advance(page, 5)
    assert page.locator("#swing").is_hidden() and page.locator("#use").is_hidden()


@pytest.mark.parametrize("steps", [12, 60], ids=["falling", "remains"])
def test_a_foe_falls_and_takes_its_light_as_in_the_window(opengl, opened, steps):
    toml = quest_settings().replace("health = 1,", "health = 1, light.radius = 4,")
    level = ruled("... @R. ...", f"ambient = 0.05\n{toml}")
    page, world = opened(level, "yaw=90&hud=0"), World(level, require_start(level, yaw=90))

    def picture():
        return draw_picture(world.state, eye_camera(level, world.player, SIZE), 0, "lit", "merged")

    before = picture()
    for step in range(steps):
        world.step(Input(use=not step))
    advance(page)
    page.keyboard.press("e")
    advance(page, steps // 6)
    assert image_difference(page, picture()) < 2 and image_difference(page, before) > 10


def test_a_used_lever_stays_on_the_map_and_what_vanishes_leaves_it(opened):
    colors = 'tiles.lever = { kind = "sprite", symbol = "C", colors = ["#00FFFF"], blocks = true, '
    colors += 'gives = "on" }\ntiles.fog = { kind = "sprite", symbol = "Y", colors = ["#FF00FF"], '
    page = opened(ruled("@C. ... ..Y", colors + 'until = "on" }'), "yaw=90")
    page.keyboard.press("m")

    def shows(color):
        advance(page, 2)
        pixels = np.array(Image.open(io.BytesIO(page.screenshot())).convert("RGB"), int)
        return (np.abs(pixels - color).max(axis=2) < 40).any()

    play_until(page, lambda: shows((255, 0, 255)))
    page.keyboard.press("e")
    assert not shows((255, 0, 255)) and shows((0, 255, 255))


def test_a_gamepad_plays_from_the_title_and_restarts(opened):
    page = opened(ruled("@.D...."), before=STEPPED + GAMEPAD)

    def press(button):
        for down in button, -1:
            page.evaluate(f"pad.down = {down}")
            advance(page)

    press(0)
    page.evaluate("pad.axes = [0.1, -1, 0.1, 0]")  # with some drift
    play_until(page, page.get_by_text("A open", exact=True).is_visible)
    press(0)
    until(page, "s.col > 4 && s.yaw == 90")
    page.evaluate("pad.axes = [0, 0, 1, 0]")
    until(page, "s.yaw > 120")
    page.evaluate("pad.axes = [0, 0, 0, 0]")
    press(9)
    assert screen(page) == "pause"
    advance(page, 5)
    press(15)
    press(0)
    assert (screen(page), state(page)["col"]) == ("play", 1.5)
