"""Debian's browsers under remote control, with no network and no graphics card."""

import os
import shutil
from contextlib import contextmanager

FLAGS = """--headless --disable-quic --no-first-run --disable-background-networking --disable-sync
--disable-component-update --use-angle=swiftshader --enable-unsafe-swiftshader""".split()  # noqa: SIM905


@contextmanager
def chromium():
    """Yield a headless Playwright browser with software WebGL."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        yield browser
        browser.close()


@contextmanager
def firefox(folder):
    """Yield a Marionette session with Firefox on $DISPLAY. Its profile and log go in `folder`."""
    from marionette_driver.marionette import Marionette

    # Marionette's own preferences turn off updates, telemetry and the like.
    prefs = {"network.dns.disabled": True, "network.proxy.type": 0, "webgl.force-enabled": True}
    session = Marionette(
        bin=shutil.which("firefox-esr"),
        app="fxdesktop",
        port=0,
        prefs=prefs,
        workspace=os.fspath(folder),
        gecko_log=os.fspath(folder / "gecko.log"),
    )
    try:
        session.start_session()
        yield session
    finally:
        session.cleanup()


@contextmanager
def webkit():
    """Yield a Selenium session with WebKitGTK's MiniBrowser on $DISPLAY."""
    from selenium import webdriver

    # Given the driver's path, Selenium downloads nothing.
    service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"))
    with webdriver.WebKitGTK(service=service) as session:
        yield session
