"""Placing the HUD's pictures in the window, and scrolling those that are too tall for it."""

from typing import NamedTuple

from PIL import Image, ImageDraw

from ..draw.overlay import Panel
from ..level import Level
from ..scene.hud_style import Style, style_of


class Layout(NamedTuple):
    """The size of a frame, and the size and colours of the HUD's type, in framebuffer pixels."""

    width: int
    height: int
    em: int  # the font size, which is also the margin
    style: Style

    @classmethod
    def of(cls, level: Level, size: tuple[int, int], pixel_ratio: float) -> "Layout":
        """Choose a font size that suits the screen's density, as far as the window has room."""
        width, height = size
        fitting = min(14 * pixel_ratio, width / 44, height / 34)
        em = round(max(fitting, min(height / 52, width / 80), 9))
        return cls(width, height, em, style_of(level.settings))

    def place(self, picture: Image.Image, across: float, down: float) -> Panel:
        """Position a picture by fractions: 0 is the left or top margin, 1 the opposite one."""
        left = self.em + round(across * (self.width - 2 * self.em - picture.width))
        top = self.em + round(down * (self.height - 2 * self.em - picture.height))
        return Panel(picture, left, top)

    def below(self, panel: Panel, picture: Image.Image) -> Panel:
        """Centre a picture under a panel."""
        top = panel.top + panel.picture.height + self.em // 2
        return Panel(picture, (self.width - picture.width) // 2, top)

    def tint(self, color: tuple[int, ...], opacity: float) -> Panel:
        """A translucent panel of one colour that covers the whole frame."""
        pixel = Image.new("RGBA", (1, 1), (*color[:3], round(255 * opacity)))
        return Panel(pixel, 0, 0, max(self.width, self.height))


class Scroller:
    """Shows a part of a tall picture, with a scroll bar. Each new picture starts at its top."""

    def __init__(self) -> None:
        self._whole = self._view = Image.new("RGBA", (1, 1))
        self._shown = 0, 0  # the first row of `_view`, and the row after its last
        self._offset = self._line_height = 0.0  # pixels

    @property
    def overflows(self) -> bool:
        """Whether some of the last picture was out of view."""
        return self._view.height < self._whole.height

    def scroll(self, lines: float) -> None:
        """Move down by so many lines of text."""
        self._offset += lines * self._line_height

    def view(self, picture: Image.Image, height: int, layout: Layout) -> Image.Image:
        """Return as much of a picture as fits `height` pixels."""
        if picture is not self._whole:
            self._whole, self._offset, self._shown = picture, 0, (0, 0)
        height, self._line_height = min(max(height, 1), picture.height), 1.5 * layout.em
        self._offset = min(max(self._offset, 0), picture.height - height)
        top = round(self._offset)
        if self._shown != (top, top + height):
            self._shown = top, top + height
            self._view = picture.crop((0, top, picture.width, top + height))
            if self.overflows:
                first, last = (row * height / picture.height for row in self._shown)
                bar = picture.width - 1 - layout.em // 3, first, picture.width - 1, last
                ImageDraw.Draw(self._view).rectangle(bar, layout.style.accent)
        return self._view
