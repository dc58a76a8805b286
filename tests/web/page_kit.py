"""Fixtures and helpers that open an exported page in Chromium and step it frame by frame."""

import io
from pathlib import Path

import numpy as np
import pytest
from browser import chromium
from PIL import Image
from playwright.sync_api import expect

import dungeon3d

SIZE = 360, 204
PHONE = {"viewport": {"width": 640, "height": 300}, "has_touch": True, "is_mobile": True}
TIMEOUT = 120_000  # milliseconds; only a failing test waits so long
# Replaces requestAnimationFrame: the page gets a frame only from `step()`, and each lasts 100 ms.
STEPPED = """{
    const ask = requestAnimationFrame.bind(window);
    let now = 0, waiting;
    window.requestAnimationFrame = (callback) => (waiting = callback);
    window.step = async () => {
        const callback = waiting;
        waiting = null;
        callback((now += 100));
        do await new Promise(ask); while (!waiting);
    };
}"""


@pytest.fixture(scope="module")
def browser(need):
    need("chromium")
    expect.set_options(timeout=TIMEOUT)
    with chromium() as browser:
        yield browser


@pytest.fixture
def opened(browser):
    """Return a function that exports levels and opens the page. Errors and requests fail it."""
    contexts, faults = [], []

    def opened(levels, address="", before=STEPPED, frame=None, name="a.html", **options):
        url = f"{dungeon3d.export(levels, name)[0].resolve().as_uri()}#{address}"
        if frame:
            Path("b.html").write_text(f'<iframe src="{url}" {frame}></iframe>', "utf-8")
            url = Path("b.html").resolve().as_uri()
        options = {"viewport": dict(zip(("width", "height"), SIZE, strict=True))} | options
        contexts.append(browser.new_context(offline=True, **options))
        contexts[-1].set_default_timeout(TIMEOUT)
        page, own = contexts[-1].new_page(), (Path.cwd().as_uri(), "blob:", "data:")
        page.on("pageerror", faults.append)
        page.on("console", lambda it: "INVALID_" in it.text and faults.append(it.text))
        page.on("request", lambda it: it.url.startswith(own) or faults.append(it.url))
        page.add_init_script(before)
        page.goto(url)
        wait_for(page.frames[-1], "!/Loading/.test(document.body.innerText)")
        wait_for(page.frames[-1], "window.dungeon3d || /WebGL2/.test(document.body.innerText)")
        return page

    yield opened
    for context in contexts:
        context.close()
    assert not faults


def wait_for(page, condition):
    """Wait for a JavaScript condition, without stepping frames."""
    page.wait_for_function(condition, polling=30)


def advance(page, frames=1):
    page.evaluate("async (frames) => { while (frames--) await step() }", frames)


def play_until(page, condition):
    """Step frames until the Python function `condition` returns true."""
    for _ in range(300):
        advance(page)
        if condition():
            return
    pytest.fail("it did not happen")


def until(page, condition):
    """Step frames until the JavaScript `condition` holds, where `s` is the page's state."""
    play_until(page, lambda: page.evaluate(f"(s => {condition})(dungeon3d.state())"))


def state(page):
    return page.evaluate("dungeon3d.state()")


def image_difference(page, picture):
    """Return the `block_difference` of a screenshot of the page from a picture."""
    return block_difference(Image.open(io.BytesIO(page.screenshot())), picture)


def block_difference(image, picture):
    """Return the mean difference (0 to 255) of a PIL image from an array, in 6×6 blocks."""
    images = image.convert("RGB"), Image.fromarray(np.uint8(picture))
    return np.abs(np.subtract(*(np.asarray(each.reduce(6), int) for each in images))).mean()


def touch_screen(page):
    """Return a function that sends a touch "Start", "Move" or "End" of (finger, x, y) points."""
    session = page.context.new_cdp_session(page)

    def touch(kind, *points):
        fingers = [{"id": finger, "x": x, "y": y} for finger, x, y in points]
        session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})

    return touch
