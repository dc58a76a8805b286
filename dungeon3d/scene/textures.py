"""How art is turned into textures: its texels, wrapping and filtering."""

from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from ..grid import Array
from ..level.art import GLOW_ALPHA, Art

Kind: TypeAlias = Literal["surface", "decal", "sheet", "panorama", "photo"]


class TextureSource(NamedTuple):
    """A piece of art, and the kind of texture that is made from it."""

    kind: Kind
    art: Art

    @property
    def repeats(self) -> tuple[bool, bool]:
        """Whether it wraps horizontally, and vertically."""
        return self.kind in ("surface", "panorama"), self.kind == "surface"

    @property
    def is_pixel_art(self) -> bool:
        """Whether it is sampled with nearest-neighbour filtering, and not bilinearly."""
        return self.kind not in ("panorama", "photo")

    @property
    def has_mipmaps(self) -> bool:
        """Whether it can be seen much smaller than it is."""
        return self.kind != "panorama"

    def texels(self) -> Array:
        """Return (height, width, RGBA) bytes, or (layers, ...) with a layer for each frame."""
        if self.kind == "surface" and self.art.has_glow:
            return _halve_glow(self.art.still[::-1].copy())
        if self.kind in ("surface", "panorama", "photo"):
            return self.art.still if self.kind == "panorama" else self.art.still[::-1]
        # Premultiplied, or the colour of hidden pixels would make a rim in the mipmaps.
        pixels = self.art.pixels[:, :, ::-1].copy()
        pixels[..., :3] = pixels[..., :3] * pixels[..., 3:].astype(np.uint16) // 255
        if self.kind == "sheet" and self.art.has_glow:
            pixels = _halve_glow(pixels)
        return pixels[0, 0] if self.kind == "decal" else pixels.reshape(-1, *pixels.shape[2:])


def _halve_glow(pixels: Array) -> Array:
    """Halve, in place, the alpha of the pixels that shine; see `self_lit` in common.glsl."""
    pixels[pixels[..., 3] == GLOW_ALPHA, 3] = 128
    return pixels
