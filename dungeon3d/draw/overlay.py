"""Drawing the HUD: images that are blended over the frame, pixel for pixel."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import moderngl
import numpy as np
from PIL import Image

from .gpu import Shader, upload


class Panel(NamedTuple):
    """An image, and its top left corner on the screen in pixels."""

    picture: Image.Image  # RGBA; uploaded again only when it is another object
    left: int
    top: int
    zoom: int = 1


class Overlay:
    """Draws panels, keeping each one's texture for as long as it is drawn in every frame."""

    def __init__(self, ctx: moderngl.Context) -> None:
        self._ctx, self._shader = ctx, Shader(ctx, "overlay")
        self._textures: dict[int, tuple[Image.Image, moderngl.Texture]] = {}

    def draw(self, panels: Iterable[Panel], size: tuple[int, int]) -> None:
        """Blend panels, in order, over a frame of `size` pixels."""
        self._ctx.enable_only(moderngl.BLEND)
        # The frame's own alpha stays 1, or some desktops would shine through the panels.
        blend: Any = moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA, moderngl.ZERO, moderngl.ONE
        self._ctx.blend_func = blend
        known, self._textures = self._textures, {}
        for picture, left, top, zoom in panels:
            texture = known[id(picture)][1] if id(picture) in known else self._upload(picture)
            self._textures[id(picture)] = picture, texture  # held, so that its id is not reused
            texture.use(0)
            box = left, top, left + zoom * picture.width, top + zoom * picture.height
            self._shader.set(u_box=tuple(np.divide(box, size * 2).tolist()))
            self._shader.quad.render(moderngl.TRIANGLE_STRIP, 4)

    def _upload(self, picture: Image.Image) -> moderngl.Texture:
        texture = upload(self._ctx, np.asarray(picture))
        texture.filter = moderngl.NEAREST, moderngl.NEAREST
        return texture
