"""The exported web page's keyboard, mouse and touch controls, in Chromium."""
# ruff: noqa: F401, F811 - pytest finds the imported fixtures by name

import pytest
from kit import ruled
from page_kit import (
    PHONE,
    STEPPED,
    advance,
    browser,
    opened,
    play_until,
    state,
    touch_screen,
    until,
    wait_for,
)
from playwright.sync_api import expect


def test_keys_count_by_their_position(opened):
    page = opened(ruled("@...."), "yaw=90")
    page.evaluate("dispatchEvent(new KeyboardEvent('keydown', {key: 'z', code: 'KeyW'}))")
    until(page, "s.col > 2")


def test_the_mouse_is_locked_and_losing_it_pauses(opened):
    page = opened(ruled("@...."))
    page.get_by_role("button", name="Play").click()
    wait_for(page, "document.pointerLockElement")
    yaw = state(page)["yaw"]
    page.evaluate("dispatchEvent(new PointerEvent('pointermove', {movementX: 100}))")
    until(page, f"Math.abs(s.yaw - {yaw} - 12) < 0.01")
    page.evaluate("document.exitPointerLock()")
    expect(page.get_by_role("heading")).to_have_text("Paused")


def test_in_a_frame_that_refuses_the_lock_a_drag_looks_round(opened):
    page = opened(ruled("@...."), "yaw=90", frame='sandbox="allow-scripts"')
    page.mouse.move(60, 100)
    page.mouse.down()
    page.mouse.move(160, 100, steps=4)
    page.mouse.up()
    until(page.frames[1], "Math.abs(s.yaw - 120) < 0.01")
    page.keyboard.down("w")
    until(page.frames[1], "s.col > 2")


def test_two_thumbs_walk_look_and_open(opened):
    page = opened(ruled("@.D.X"), **PHONE)
    touch = touch_screen(page)
    expect(page.get_by_text("left thumb")).to_be_visible()
    page.get_by_role("button", name="Play").tap()
    touch("Start", (0, 100, 220))
    touch("Move", (0, 100, 170))
    touch("Start", (0, 100, 170), (1, 400, 200))
    touch("Move", (0, 100, 170), (1, 430, 200))
    touch("End", (1, 430, 200))
    until(page, "Math.abs(s.yaw - 99) < 0.01 && s.col > 3.1")
    touch("End")
    play_until(page, page.get_by_text("Tap to open").is_visible)
    page.get_by_role("button", name="Pause").tap()
    page.get_by_role("button", name="Go on").tap()
    page.touchscreen.tap(400, 200)
    touch("Start", (0, 100, 220))
    touch("Move", (0, 100, 120))
    until(page, "s.finished")


def test_a_hidden_page_stands_still(opened):
    page = opened(ruled("@" + "." * 40), "yaw=90")
    page.keyboard.down("w")
    until(page, "s.col > 2")
    page.evaluate("""Object.defineProperty(document, "hidden", {value: true});
                     document.dispatchEvent(new Event("visibilitychange"))""")
    expect(page.get_by_role("heading")).to_have_text("Paused")
    before = state(page)
    advance(page, 3)
    assert state(page) == before


def test_a_drag_released_outside_the_frame_stops_turning(opened):
    page = opened(ruled("@...."), "yaw=90", frame='sandbox="allow-scripts"')
    frame = page.frames[1]
    page.mouse.move(60, 100)
    page.mouse.down()
    page.mouse.move(160, 100, steps=2)
    until(frame, "Math.abs(s.yaw - 120) < 0.01")
    assert frame.evaluate("view.hasPointerCapture(1)")
    page.mouse.move(160, 195)
    page.mouse.up()
    frame.evaluate("addEventListener('pointermove', (event) => (window.lastX = event.clientX))")
    page.mouse.move(60, 100, steps=4)
    wait_for(frame, "window.lastX < 60")
    advance(frame)
    assert state(frame)["yaw"] == pytest.approx(120)


def test_a_key_let_go_under_cmd_stops_walking(opened):
    page = opened(ruled("@" + "." * 40), "yaw=90")
    page.keyboard.down("w")
    until(page, "s.col > 2")
    page.keyboard.press("Meta")  # macOS sends no keyup for a key that is let go meanwhile
    advance(page, 10)
    stopped = state(page)["col"]
    advance(page, 3)
    assert state(page)["col"] == pytest.approx(stopped, abs=0.01)


def test_no_menu_opens_during_play(opened):
    page = opened(ruled("@."), "yaw=90")
    menu = "new MouseEvent('contextmenu', {bubbles: true, cancelable: true})"
    assert not page.evaluate(f"map.dispatchEvent({menu})")
    page.keyboard.press("Escape")
    assert page.evaluate(f"heading.dispatchEvent({menu})")


# The lock is refused while `window.refuses` is set, as Chrome's is for 1.25 seconds after Esc.
REFUSING = """{
    const request = Element.prototype.requestPointerLock;
    window.refuses = true;
    Element.prototype.requestPointerLock = function () {
        return refuses ? Promise.reject(new DOMException("too soon")) : request.call(this);
    };
}"""


def is_paused(page):
    return page.get_by_role("heading", name="Paused").is_visible()


def test_a_refused_lock_is_explained_and_asked_for_again(opened):
    page = opened(ruled("@...."), before=STEPPED + REFUSING)
    hint = page.get_by_text("Click or drag to look")
    page.get_by_role("button", name="Play").click()
    play_until(page, hint.is_visible)
    page.evaluate("refuses = false")
    play_until(page, hint.is_hidden)
    assert page.evaluate("document.pointerLockElement == view")


def test_only_a_players_keys_resume(opened):
    page = opened(ruled("@...."), "yaw=90")
    page.keyboard.press("Escape")
    page.keyboard.press("Escape")  # a browser may both drop the lock and send the key
    assert is_paused(page)
    advance(page, 6)
    for key in "Shift", "CapsLock", "Control", "AudioVolumeUp", "MediaPlayPause", "PrintScreen":
        page.keyboard.press(key)
        assert is_paused(page), key
    page.keyboard.press("Escape")
    assert not is_paused(page)


def test_a_phones_volume_key_leaves_the_touch_controls(opened):
    page = opened(ruled("@...."), "yaw=90", **PHONE)
    page.keyboard.press("AudioVolumeDown")
    assert page.get_by_role("button", name="Pause").is_visible()


def test_a_double_tap_on_pause_stays_paused(opened):
    page = opened(ruled("@...."), "yaw=90", **PHONE)
    page.evaluate("addEventListener('click', () => (window.clicked = true))")
    box = page.get_by_role("button", name="Pause").bounding_box()
    for _ in range(2):
        page.touchscreen.tap(box["x"] + 20, box["y"] + 20)
        advance(page, 2)
    wait_for(page, "window.clicked")
    assert is_paused(page)
    advance(page, 2)
    page.touchscreen.tap(box["x"] + 20, box["y"] + 20)
    expect(page.get_by_role("button", name="Pause")).to_be_visible()


def test_the_full_screen_button_changes_its_label_and_gives_up_the_focus(opened):
    page = opened(ruled("@...."), viewport={"width": 640, "height": 400})
    for label in "Full screen", "Leave full screen":
        page.get_by_role("button", name=label, exact=True).click()
    expect(page.get_by_role("button", name="Full screen", exact=True)).to_be_visible()
    page.keyboard.press("Space")
    expect(page.get_by_role("heading")).to_be_hidden()


@pytest.mark.parametrize("pointer", ["locked mouse", "free mouse", "finger"])
def test_a_long_press_opens_a_door(opened, pointer):
    script = STEPPED + REFUSING * (pointer == "free mouse")
    # To the page, every press lasts a minute.
    script += """Object.defineProperty(Event.prototype, "timeStamp", {
        get() { return this.type == "pointerup" ? 60000 : 0 } })"""
    page = opened(ruled("@D..."), before=script, **PHONE if pointer == "finger" else {})
    if pointer == "finger":
        page.get_by_role("button", name="Play").tap()
        page.touchscreen.tap(400, 200)
    else:
        page.get_by_role("button", name="Play").click()
        wait_for(page, "window.refuses || document.pointerLockElement")
        page.mouse.down()
        page.mouse.up()
    page.keyboard.down("w")
    until(page, "s.col > 3")


@pytest.mark.parametrize("card", ["title", "pause"])
def test_a_pinch_on_a_card_does_not_zoom(opened, card):
    page = opened(ruled("@...."), "yaw=90" * (card == "pause"), **PHONE)
    page.keyboard.press("Escape")
    touch = touch_screen(page)
    for x in 320, 40:  # on the card, and beside it
        touch("Start", (0, x, 140), (1, x, 160))
        for gap in range(30, 140, 20):
            touch("Move", (0, x, 150 - gap), (1, x, 150 + gap))
        touch("End")
        advance(page, 2)
        assert page.evaluate("visualViewport.scale") == 1
