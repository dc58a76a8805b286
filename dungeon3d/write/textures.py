"""Preparing textures for export."""

import numpy as np
from PIL import Image

from ..grid import Array, upsample
from ..level.art import Art


def texture_picture(art: Art) -> Image.Image:
    """Return a texture's first frame: RGB if it is opaque, otherwise RGBA with colour bleeding.

    Without the bleeding, filtering in other programs would put a dark fringe round each sprite.
    """
    pixels = art.still
    if (pixels[..., 3] == 255).all():
        return Image.fromarray(pixels).convert("RGB")
    return Image.fromarray(np.dstack([_bleed_colors(Image.fromarray(pixels)), pixels[..., 3]]))


def brightened(picture: Image.Image, gain: float) -> Image.Image:
    """Return a picture with each value multiplied by `gain`, up to 255."""
    return picture.point(lambda value: min(round(value * gain), 255))


def _bleed_colors(picture: Image.Image) -> Array:
    """Fill transparent pixels with nearby colours from a mip pyramid (push-pull); (h, w, 3)."""
    pixels = np.asarray(picture)
    hidden = pixels[..., 3:] < 16
    if not hidden.any() or picture.size == (1, 1):
        return pixels[..., :3]
    # Pillow weighs colours by alpha when it shrinks a picture.
    coarse = upsample(_bleed_colors(picture.reduce(2)), 2)
    return np.where(hidden, coarse[: picture.height, : picture.width], pixels[..., :3])
