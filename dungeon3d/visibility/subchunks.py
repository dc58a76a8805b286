"""Culling within a chunk, which is divided into 8×8 subchunks. A set of them is a 64-bit mask."""

import numpy as np

from ..grid import Array, Box
from ..level import SQUARE, Level
from .culling import CHUNK, grid_points
from .occlusion import OcclusionHorizon

_ACROSS = 8
_SIDE = CHUNK // _ACROSS  # squares
ALL_SUBCHUNKS = (1 << _ACROSS**2) - 1
_BITS = np.uint64(1) << np.arange(_ACROSS**2, dtype=np.uint64)
# The subchunks in the columns, or the rows, before each.
_BEFORE = np.cumsum(
    [[0 * _BITS[0], *_BITS.reshape(_ACROSS, -1).sum(axis=axis)] for axis in (1, 0)],
    axis=1,
    dtype=np.uint64,
)
_OVERHANG = 0.5  # squares that a thing may stand outside its chunk, but for its own width


def subchunks_under(level: Level, box: Box, lows: Array, highs: Array) -> Array:
    """Return the (n,) bitmasks of the subchunks under rectangles, given in world x and z."""
    corner = level.to_world(box.left, box.top)
    scale = 1 / (_SIDE * SQUARE)
    firsts, lasts = (
        np.clip((each - corner) * scale, 0, _ACROSS - 1).astype(np.intp).T for each in (lows, highs)
    )
    across, down = (
        before.take(last + 1) - before.take(first)
        for before, first, last in zip(_BEFORE, firsts, lasts, strict=True)
    )
    return np.asarray(across & down)


def visible_subchunks(
    level: Level, horizon: OcclusionHorizon, boxes: list[Box], widest: float
) -> list[int]:
    """Return each chunk's bitmask of unoccluded subchunks.

    `widest` is half the width of the widest sprite, in squares.
    """
    subchunks = grid_points(_ACROSS)
    side = _SIDE * level.square_cells
    corners = np.array([box[:2] for box in boxes])[:, None] + subchunks * side
    on_rim = np.tile(((subchunks == 0) | (subchunks == _ACROSS - 1)).any(axis=1), len(boxes))
    margins = 0.01 + on_rim * max(_OVERHANG, widest) * level.square_cells
    is_seen = ~horizon.hides(corners.reshape(-1, 2), side, margins).reshape(len(boxes), -1)
    return list(map(int, is_seen @ _BITS))
