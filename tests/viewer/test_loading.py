"""What the window shows before its first frame."""

import itertools
from types import SimpleNamespace

import numpy as np
import pytest
from kit import level_of

from dungeon3d.draw import offscreen
from dungeon3d.viewer import app, loading

SIZE = 640, 360


@pytest.fixture
def window(opengl, monkeypatch):
    """A window without a screen, which keeps each picture that it shows."""
    with offscreen.offscreen_context() as ctx:
        screen, shown = offscreen.framebuffer(ctx, SIZE), []
        monkeypatch.setattr(type(ctx), "screen", screen)
        yield SimpleNamespace(
            ctx=ctx,
            size=SIZE,
            pixel_ratio=1,
            is_closing=False,
            shown=shown,
            swap_buffers=lambda: shown.append(np.asarray(offscreen.read_picture(screen, SIZE))),
        )


def test_a_window_opens_with_its_levels_name(window, monkeypatch):
    monkeypatch.setattr(app, "Window", lambda _title: window)
    for title in "Keep", "The Keep of the Long Dusk":
        app.open_window(level_of("@.", toml=f'story.title = "{title}"'))
    short, long = ((picture.min(axis=2) > 150).sum() for picture in window.shown)
    assert 20 < short < long / 3


def test_the_bar_grows_until_the_window_is_closed(window, monkeypatch):
    def endless():
        for number in itertools.count(1):
            window.is_closing = number == 5
            yield

    monkeypatch.setattr(loading, "perf_counter", itertools.count().__next__)
    loading.LoadingScreen(window, level_of("@.")).follow(endless())
    filled = [(picture == (255, 208, 96)).all(axis=2).sum() for picture in window.shown]
    assert len(filled) == 5 and (np.diff(filled) > 0).all()
