"""A short play-through of the exported page in Firefox and in WebKit, on a virtual screen."""

import io
import time
from collections import namedtuple
from importlib.util import find_spec

import pytest
from browser import firefox, webkit
from kit import shot, themed
from page_kit import TIMEOUT, block_difference
from PIL import Image

import dungeon3d

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:mozrunner|selenium")

# The same few commands, whichever client library drives the browser.
Tab = namedtuple("Tab", "open run screenshot hold_key")


@pytest.fixture(params=["firefox-esr", "WebKitWebDriver"])
def tab(request, need, display, tmp_path, monkeypatch):
    need(request.param)
    client = "marionette_driver" if request.param == "firefox-esr" else "selenium"
    need(lacking=None if find_spec(client) else f"the Python package {client}")
    monkeypatch.setenv("DISPLAY", display)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    if request.param == "firefox-esr":
        with firefox(tmp_path) as session:
            session.set_window_rect(width=560, height=400)
            yield Tab(
                session.navigate,
                lambda script: session.execute_script(script, sandbox=None),
                lambda: Image.open(io.BytesIO(session.screenshot(format="binary", full=False))),
                lambda key: session.actions.sequence("key", "keys").key_down(key).perform(),
            )
    else:
        from selenium.webdriver import ActionChains

        with webkit() as session:
            yield Tab(
                session.get,
                session.execute_script,
                lambda: Image.open(io.BytesIO(session.get_screenshot_as_png())),
                lambda key: ActionChains(session).key_down(key).perform(),
            )


def wait_until(tab, is_done):
    """Poll a function until it returns true. On a timeout, fail with the page's text."""
    deadline = time.monotonic() + TIMEOUT / 1000
    while not is_done():
        assert time.monotonic() < deadline, tab.run("return document.body.innerText")
        time.sleep(0.05)


def wait_for(tab, condition):
    """Wait for a JavaScript condition, in which `s` is the page's state once it has loaded."""
    script = f"const s = window.dungeon3d?.state(); return Boolean(s && {condition})"
    wait_until(tab, lambda: tab.run(script))


def test_the_page_looks_right_and_is_played_to_the_end(tab):
    first = themed("#.L..###### @$K...+..X# #..~~######", walls="smooth")
    second = themed("@==^X", "crypt")
    tab.open(dungeon3d.export([first, second], "a.html")[0].resolve().as_uri())
    wait_for(tab, "true")

    # Behind the title, time stands still.
    tab.run("document.body.classList.add('no-hud')")
    expected = shot(first, tab.screenshot().size)
    wait_until(tab, lambda: block_difference(tab.screenshot(), expected) < 1.5)
    tab.run("document.body.classList.remove('no-hud')")

    tab.hold_key("w")
    wait_for(tab, "s.treasure == 1 && s.keys.includes('key') && s.col > 7")
    tab.hold_key("e")
    wait_for(tab, "s.level == 1 && s.finished")
    assert "You found the way out" in tab.run("return document.body.innerText")
