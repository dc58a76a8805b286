"""Fences: two-sided, alpha-tested panels. They are tiles, but are built and lit as trim is."""

import numpy as np

from ...grid import Array, Box
from ...grid.grouping import group_by
from ...level import Level
from ...level.fences import fence_panels
from ...level.sector_map import build_sector_map
from .quads import Quads, make_quads, points_3d, ribbon


def fences(level: Level, box: Box) -> dict[int, tuple[Quads, Array]]:
    """Build the fences in a box: for each tile, its quads and their (n, 4, 2) UVs.

    The texture repeats once in each square, and is cut off by a ceiling lower than the fence.
    """
    panels = fence_panels(level, box)
    if not len(panels.tiles):
        return {}
    middles = panels.middles - complex(*box[:2])
    floors, ceilings = build_sector_map(level, box).roofed().footing(middles.real, middles.imag)
    built = {}
    for tile, own in group_by(panels.tiles):
        starts, ends, _ = panels.take(own)
        low, height = floors[own, None], level.tiles[tile].sprite_height
        high = np.minimum(low + height, ceilings[own, None])
        plan = np.stack([starts, ends], axis=1)
        front = ribbon(points_3d(plan, low), points_3d(plan, high))[:, 0]
        first = np.where(ends.real > starts.real, starts.real, starts.imag) % level.square_cells
        us = (first[:, None] + (0, 0.5, 0.5, 0)) / level.square_cells
        uvs = np.stack([us, (front[..., 1] - low) / height], axis=2)
        normals, mirrored = 1j * (ends - starts) / np.abs(ends - starts), [1, 0, 3, 2]
        corners = np.concatenate([front, front[:, mirrored]])
        built[tile] = (
            make_quads(corners, np.concatenate([normals, -normals])),
            np.concatenate([uvs, uvs[:, mirrored]], dtype=np.float32),
        )
    return built
