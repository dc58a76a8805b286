"""Flat cut-outs: the bars in windows, and banners on walls."""

import numpy as np

from ...grid import Array
from ...level import CELL
from ...level.decor.scatter import scatter_in
from ...level.doorways import spans_x
from ...level.tiles import Decor
from .quads import Quads, points, quads, ribbon, together
from .site import Site


def bars(site: Site, _decor: Decor) -> Quads:
    level = site.level
    cols, rows = level.find(level.settings.of_kind("window"), site.box)
    sill, lintel = site.real.roofed().at(cols, rows).span
    middles, normals = cols + 0.5 + 1j * (rows + 0.5), np.where(spans_x(level, cols, rows), 1j, 1)
    return together([_upright(middles, way * normals, CELL, sill, lintel) for way in (1, -1)])


def banners(site: Site, decor: Decor) -> Quads:
    level, found = site.level, scatter_in(site.level, site.box)
    found = found.take(found.tiles == len(level.tiles) + level.settings.decor.index(decor))
    x, y, z = found.feet.T.astype(float)
    cols, rows = level.to_grid(x, z)
    normals, width = found.normals @ (1, 1j), decor.tile.sprite_width
    return _upright(cols + 1j * rows, normals, width, y, y + decor.height)


def _upright(middles: Array, normals: Array, width: float, low: Array, high: Array) -> Quads:
    plan = middles[:, None] + normals[:, None] * np.array([0.5j, -0.5j]) * width / CELL
    return quads(ribbon(points(plan, low[:, None]), points(plan, high[:, None])), normals)
