"""Flat, alpha-tested trim: the bars in windows, and banners on walls."""

import numpy as np

from ...grid import Array
from ...level import CELL
from ...level.decor.scatter import scatter_in
from ...level.doorways import spans_x
from ...level.tiles import Decor
from .context import TrimContext
from .quads import Quads, join_quads, make_quads, points_3d, ribbon


def bars(context: TrimContext, _decor: Decor) -> Quads:
    """Build a two-sided quad across the middle of each window."""
    level = context.level
    cols, rows = level.find(level.settings.of_kind("window"), context.box)
    sill, lintel = context.real_map.roofed().at(cols, rows).span
    middles, normals = cols + 0.5 + 1j * (rows + 0.5), np.where(spans_x(level, cols, rows), 1j, 1)
    return join_quads(
        [_upright_quads(middles, way * normals, CELL, sill, lintel) for way in (1, -1)]
    )


def banners(context: TrimContext, decor: Decor) -> Quads:
    """Build a quad for each banner of this decor that the scatter has placed."""
    level, found = context.level, scatter_in(context.level, context.box)
    found = found.take(found.tiles == len(level.tiles) + level.settings.decor.index(decor))
    x, y, z = found.feet.T.astype(float)
    cols, rows = level.to_grid(x, z)
    normals, width = found.normals @ (1, 1j), decor.tile.sprite_width
    return _upright_quads(cols + 1j * rows, normals, width, y, y + decor.height)


def _upright_quads(middles: Array, normals: Array, width: float, low: Array, high: Array) -> Quads:
    """Build vertical quads `width` world units wide, centred on complex points."""
    plan = middles[:, None] + normals[:, None] * np.array([0.5j, -0.5j]) * width / CELL
    return make_quads(
        ribbon(points_3d(plan, low[:, None]), points_3d(plan, high[:, None])), normals
    )
