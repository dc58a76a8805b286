"""Voxels: the small grid of coloured cubes from which a solid sprite is made."""

from typing import NamedTuple

import numpy as np

from ..grid import Array, Bytes, Mask

MAX_SIDE = 64  # voxels
SLAB_DEPTH = 1 / 8  # of its width
EMPTY, MATTE, GLOWING = range(3)
_MAX_ROUND_SIDE = 32  # voxels; a curve needs a face for nearly each one


class Voxels(NamedTuple):
    """A grid on the world's axes: (y, z, x), which run up, towards its front, and right."""

    kinds: Bytes  # EMPTY, MATTE or GLOWING
    colors: Bytes  # (y, z, x, RGB)

    def front_view(self) -> Bytes:
        """Return (height, width, RGBA): what is seen from the front, top row first."""
        return self._view(np.s_[::-1, ::-1], axis=1)

    def top_view(self) -> Bytes:
        """Return (depth, width, RGBA): what is seen from above, with the front at the bottom."""
        return self._view(np.s_[::-1, :], axis=0)

    def _view(self, flips: tuple[slice, slice], axis: int) -> Bytes:
        is_filled = self.kinds[flips] != EMPTY
        nearest = is_filled.argmax(axis=axis, keepdims=True)[..., None]
        colors = np.take_along_axis(self.colors[flips], nearest, axis).squeeze(axis)
        return np.dstack([colors, is_filled.any(axis=axis) * np.uint8(255)])


def picture_voxels(colors: Bytes, is_opaque: Mask, shape: str) -> Voxels:
    """Give depth to a picture of (H, W, RGB), as a "round", "slab" or "box".

    A large picture is reduced first. All four sides of a round or a box show the picture.
    """
    colors, is_opaque = _reduced(
        colors[::-1], is_opaque[::-1], _MAX_ROUND_SIDE if shape == "round" else MAX_SIDE
    )
    width = is_opaque.shape[1]
    if shape == "slab":
        cols = np.tile(np.arange(width), (max(round(width * SLAB_DEPTH), 1), 1))
        return Voxels(is_opaque[:, cols].astype(np.uint8), colors[:, cols])
    z, x = np.indices((width, width))
    if shape == "box":
        is_filled, middle = is_opaque[:, x] & is_opaque[:, z], _middles(is_opaque)
        is_front = np.abs(z - middle) >= np.abs(x - middle)
        fill = np.where(is_front[..., None], colors[:, x], colors[:, z])
        return Voxels(is_filled.astype(np.uint8), fill)
    middle = (width - 1) / 2
    radii = np.hypot(x - middle, z - middle)
    right = np.minimum(np.rint(middle + radii), width - 1).astype(np.intp)
    left = width - 1 - right
    is_filled = (is_opaque[:, left] | is_opaque[:, right]) & (radii < width / 2)
    profile = np.where(is_opaque[:, left, None], colors[:, left], colors[:, right])
    cols = np.where(np.abs(z - middle) >= np.abs(x - middle), x, z)
    fill = np.where(is_opaque[:, cols, None], colors[:, cols], profile)
    return Voxels(is_filled.astype(np.uint8), fill)


def _middles(is_opaque: Mask) -> Array:
    """Return (H, 1, 1): the column halfway between the ends of each row's opaque pixels."""
    last = is_opaque.shape[1] - 1 - is_opaque[:, ::-1].argmax(axis=1)
    return np.asarray((is_opaque.argmax(axis=1) + last) / 2)[:, None, None]


def _reduced(colors: Bytes, is_opaque: Mask, limit: int) -> tuple[Bytes, Mask]:
    """Shrink a picture by a whole factor to at most `limit` a side, averaging what is opaque."""
    step = -(-max(is_opaque.shape) // limit)
    sums = np.dstack([colors, np.ones_like(is_opaque, np.uint8)]) * is_opaque[..., None]
    for axis, side in enumerate(is_opaque.shape):
        sums = np.add.reduceat(sums, np.arange(0, side, step), axis=axis, dtype=np.uint32)
    counts = sums[..., 3]
    means = sums[..., :3] // np.maximum(counts, 1)[..., None]
    return means.astype(np.uint8), 3 * counts > counts.max()
