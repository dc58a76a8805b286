"""Debian's Chromium, driven by Playwright, with no network and no graphics card."""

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
