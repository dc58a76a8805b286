"""What the window shows until its first frame: the level's name over a progress bar."""

from time import perf_counter

from PIL import Image

from ..draw.overlay import Overlay, Panel
from ..grid.jobs import Job
from ..level import Level
from .labels import label
from .layout import Layout
from .window import Window

_REDRAW_SECONDS = 0.1  # a swap may wait for the monitor, so not every slice gets one
_BAR = 20  # font sizes wide
_HALF_WAY = 30  # slices; a job's length is not known, so the bar slows as it fills


class LoadingScreen:
    """Draws itself straight to the window."""

    def __init__(self, window: Window, level: Level) -> None:
        self._window, self._level = window, level
        self._overlay = Overlay(window.ctx)

    def follow(self, job: Job[None]) -> None:
        """Run a job and show its progress, until it ends or the window is closed."""
        shown_at = perf_counter()
        for slices, _ in enumerate(job, 1):
            if perf_counter() - shown_at > _REDRAW_SECONDS:
                self.show(1 - 0.5 ** (slices / _HALF_WAY))
                shown_at = perf_counter()
            if self._window.is_closing:
                return

    def show(self, fraction: float) -> None:
        """Show the screen, with this fraction of the bar filled."""
        window, screen = self._window, self._window.ctx.screen
        screen.viewport = 0, 0, *window.size
        screen.use()
        screen.clear(0, 0, 0, 1)
        layout = Layout.of(self._level, window.size, window.pixel_ratio)
        self._overlay.draw(loading_panels(self._level, layout, fraction), window.size)
        window.swap_buffers()


def loading_panels(level: Level, layout: Layout, fraction: float) -> list[Panel]:
    """Return the game's title, or else the level's, and under it the bar."""
    title, (width, _, em, style) = level.settings.story.title or level.title, layout
    name = layout.place(label(title, 3 * em // 2, style, width=width * 2 // 3), 0.5, 0.45)
    bar = Image.new("RGBA", (_BAR * em, max(em // 3, 2)), (64, 64, 64, 255))
    bar.paste(style.accent, (0, 0, round(fraction * bar.width), bar.height))
    return [name, layout.below(name, bar)]
