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
