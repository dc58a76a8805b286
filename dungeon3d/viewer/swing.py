"""The player's blow, as it sweeps across the view."""

from functools import lru_cache

from PIL import Image

from ..draw.overlay import Panel
from ..level.art import Art
from ..scene.hud_content import SLASH
from ..world.space import ahead
from .labels import trimmed
from .layout import Layout

_FRAMES = 8
_COARSEST = 270  # rows of the window, at least, to each size of the picture's pixels


def swing_panel(art: Art, progress: float, layout: Layout) -> Panel:
    """The weapon or the slash, `progress` of the way through a blow, from 0 to 1."""
    zoom = max(1, layout.height // _COARSEST)
    side = max(min(layout.width, layout.height) // zoom, 4)
    picture = _frame(art, min(int(progress * _FRAMES), _FRAMES - 1), side)
    return Panel(picture, (layout.width - side * zoom) // 2, layout.height - side * zoom, zoom)


@lru_cache(maxsize=_FRAMES)
def _frame(art: Art, number: int, side: int) -> Image.Image:
    """Draw one frame on a square that stands on the bottom edge of the view."""
    eased = 1 - (1 - (number + 0.5) / _FRAMES) ** 2
    sprite = trimmed(art, round(0.58 * side))
    if art is SLASH:
        angle, x, y = 85 - 85 * eased, 0.66 - 0.26 * eased, 0.52 + 0.12 * eased
        fade = min(1, 2 - 2 * number / _FRAMES)
        sprite.putalpha(sprite.getchannel("A").point(lambda alpha: round(alpha * fade)))
    else:  # it turns about the hand, at the picture's foot
        angle = 22 - 97 * eased
        x, y = ahead(0.72 - 0.12 * eased, 0.9 + 0.13 * eased, angle, sprite.height / side / 2)
    sprite = sprite.rotate(-angle, expand=True)
    frame = Image.new("RGBA", (side, side))
    frame.paste(sprite, (round(x * side - sprite.width / 2), round(y * side - sprite.height / 2)))
    return frame
