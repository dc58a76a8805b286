"""Flat, alpha-tested trim: the bars in windows, and banners on walls."""

import numpy as np

from ...grid import Array
from ...level.decor.scatter import scatter_in
from ...level.doorways import doorways_in
from ...level.tiles import Decor
from .context import TrimContext
from .quads import Quads, join_quads, make_quads, points_3d, ribbon


def bars(context: TrimContext, _decor: Decor) -> Quads:
    """Build a two-sided quad across the middle of each window."""
    level = context.level
    found = doorways_in(level, level.settings.of_kind("window"), context.box)
    sill, lintel = context.real_map.roofed().at(found.cols, found.rows).span
    normals = np.where(found.spans_x, 1j, -1j) * found.axes
    return join_quads(
        [
            _upright_quads(found.middles, way * normals, found.widths, sill, lintel)
            for way in (1, -1)
        ]
    )


def banners(context: TrimContext, decor: Decor) -> Quads:
    """Build a quad for each banner of this decor that the scatter has placed."""
    level, found = context.level, scatter_in(context.level, context.box)
    found = found.take(found.tiles == len(level.tiles) + level.settings.decor.index(decor))
    x, y, z = found.feet.T.astype(float)
    cols, rows = level.to_grid(x, z)
    normals, width = found.normals @ (1, 1j), decor.tile.sprite_width / level.cell_size
    return _upright_quads(cols + 1j * rows, normals, width, y, y + decor.height)


def _upright_quads(
    middles: Array, normals: Array, width: Array | float, low: Array, high: Array
) -> Quads:
    """Build vertical quads `width` cells wide, centred on complex points."""
    plan = middles[:, None] + (normals * width)[:, None] * np.array([0.5j, -0.5j])
    return make_quads(
        ribbon(points_3d(plan, low[:, None]), points_3d(plan, high[:, None])), normals
    )
