"""Textures, sprite sheets and models, as tiles refer to them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..grid import Array, Bytes
from .voxels import Voxels

HOLE_ALPHA = 128  # of 255; a texel with less is a hole in its picture
GLOW_ALPHA = 254  # marks the texels that shine, in a picture that has no other partial alpha


class Frames(NamedTuple):
    """The pictures across a sprite sheet, in this order. The last two kinds are in its top row."""

    walk: int = 1  # the loop that it usually shows
    strike: int = 0
    fall: int = 0


@dataclass(frozen=True, eq=False)
class Art:
    """A texture or sprite sheet, decoded when its pixels are first needed."""

    decode: Callable[[], Bytes] = field(repr=False)
    size: tuple[int, int]  # width and height of one frame in pixels, from the file's header
    pictures: int = 1  # frames × directions
    path: Path | None = None
    frames: Frames = field(default_factory=Frames)
    squares: int = 1  # squares that it covers along each side; more than 1 for a mosaic of variants
    voxels: Voxels | None = field(default=None, repr=False)  # of a model; the picture is its front

    @cached_property
    def pixels(self) -> Bytes:
        """The decoded image: (directions, frames, height, width, RGBA)."""
        return self.decode()

    @property
    def is_decoded(self) -> bool:
        """Whether `pixels` has been read yet."""
        return "pixels" in vars(self)

    @property
    def still(self) -> Array:
        """(height, width, RGBA): the first frame, seen from the front."""
        first: Array = self.pixels[0, 0]
        return first

    @property
    def aspect(self) -> float:
        """A frame's width over its height."""
        # Decoding a photograph may rotate it, so the header's size is only a fallback.
        width, height = self.still.shape[1::-1] if self.is_decoded else self.size
        return float(width / height)

    @cached_property
    def has_holes(self) -> bool:
        """Whether part of the first frame is transparent."""
        return bool(self.still[..., 3].min() < HOLE_ALPHA)

    @cached_property
    def has_glow(self) -> bool:
        """Whether some of its texels shine; see GLOW_ALPHA."""
        alphas = self.pixels[..., 3]
        partial = alphas[(alphas > 0) & (alphas < 255)]
        return bool(len(partial) and (partial == GLOW_ALPHA).all())

    @cached_property
    def mean_color(self) -> Array:
        """The mean RGB of the first frame, 0 to 255, weighted by opacity."""
        pixels = self.still.reshape(-1, 4)[:: 1 + self.still.size // 65536]
        return np.asarray(np.average(pixels[:, :3], axis=0, weights=pixels[:, 3] + 1e-3))

    @cached_property
    def brightest_height(self) -> float:
        """The height of the picture's brightest part, from 0 at its foot to 1 at its top."""
        pixels = self.still[:, :: 1 + self.still.shape[1] // 256] / 255
        weights = (pixels[..., :3].mean(axis=2) ** 8 * pixels[..., 3]).sum(axis=1) + 1e-12
        return 1 - float(np.average(np.arange(len(weights)) + 0.5, weights=weights)) / len(weights)
