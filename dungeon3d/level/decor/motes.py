"""Where motes are: in the air over some squares of floor, or at the sprites that they are `on`."""

import zlib
from collections.abc import Iterator

import numpy as np

from ...grid import Array, Box
from ...grid.grouping import hash_rows
from ..level import Level
from ..sector_map import SectorMap
from ..tiles import MOTES, Decor, Tile

_HIGHEST = 5.0  # world units above the floor, under a high ceiling or none


def motes_on(level: Level, sprite: Tile) -> list[Decor]:
    """Return the motes that come from each sprite of a tile or decor."""
    return [each for each in level.settings.decor if each.kind == MOTES and sprite.name in each.on]


def motes_in(sector_map: SectorMap, box: Box) -> Iterator[tuple[int, Array, Array]]:
    """Yield each kind of motes over a box's floors: its tile index, (n, 3) feet and (n,) heights.

    A hash picks one square in each area of `spacing` × `spacing`. None are seen from above.
    """
    level = sector_map.level
    for tile, decor in enumerate(level.settings.decor, len(level.tiles)):
        if decor.kind != MOTES or level.roofed_original:
            continue
        cols, rows = _picked_cells(level, box, decor)
        is_named = np.array([not decor.on or each.name in decor.on for each in level.tiles])
        suits = (is_named & level.settings.of_kind("floor", "stairs"))[level.grid[rows, cols]]
        if not suits.any():
            continue
        cols, rows = cols[suits] + 0.5, rows[suits] + 0.5
        floors, ceilings = sector_map.footing(cols - sector_map.box.left, rows - sector_map.box.top)
        x, z = level.to_world(cols, rows)
        yield tile, np.stack([x, floors, z], axis=1), np.clip(ceilings - floors, 0, _HIGHEST)


def _picked_cells(level: Level, box: Box, decor: Decor) -> tuple[Array, Array]:
    """Return the columns and rows of the middles of the picked squares that lie in a box."""
    square, spacing = level.square_cells, decor.spacing
    left, top, right, bottom = (each // (square * spacing) for each in box)
    areas = np.mgrid[left : right + 1, top : bottom + 1].reshape(2, -1)
    hashes = hash_rows(*areas, zlib.crc32(decor.tile.name.encode()))
    within = np.array([hashes, hashes >> 16]) % spacing
    cols, rows = (areas * spacing + within) * square + square // 2
    is_inside = box.clipped(level.box).contains_each(cols, rows)
    return cols[is_inside], rows[is_inside]
