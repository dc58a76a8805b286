"""The colours of the HUD, which follow a level's theme."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..level.colors import hex_color
from ..level.settings import Settings
from ..values import Color

_PAPER_PEAK = 30  # of its brightest channel, so that text stands out whatever the theme
_LEAST_ACCENT = 190  # likewise


class Style(NamedTuple):
    """The HUD's colours: text, highlighted text, hints, and the cards' RGBA and outline."""

    ink: str = "#F2EADA"
    accent: str = "#FFD060"
    faint: str = "#B4AC9E"
    paper: tuple[int, ...] = (14, 12, 18, 190)
    rim: str | None = None  # a line round each card


PLAIN = Style()
ALARM = Style(paper=(120, 18, 18, 235))


def style_of(settings: Settings) -> Style:
    """Return HUD colours that match the settings' `accent`, or the plain ones."""
    return _matching(settings.accent, settings.background) if "accent" in settings.given else PLAIN


@lru_cache(maxsize=8)
def _matching(accent: Color, background: Color) -> Style:
    bright = np.add(accent, max(_LEAST_ACCENT - max(accent), 0))
    tint = _peaking(bright, 1) * _peaking(np.add(background, 8), 1)
    paper = _peaking(tint, _PAPER_PEAK)

    def mixed(other: float | np.ndarray, share: float) -> str:
        return hex_color(np.rint(bright + share * (other - bright)).astype(int))

    return Style(
        ink=mixed(245, 0.85),
        accent=hex_color(bright),
        faint=mixed(185, 0.75),
        paper=(*np.rint(paper).astype(int).tolist(), 205),
        rim=mixed(paper, 0.45),
    )


def _peaking(color: np.ndarray, peak: float) -> np.ndarray:
    """Scale a colour so that its brightest channel equals `peak`."""
    return np.asarray(color * peak / color.max())
