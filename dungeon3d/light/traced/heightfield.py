"""The floors and ceilings of a box of cells on a fine raster, for rays to be marched over."""

from typing import NamedTuple

import numpy as np

from ...grid import Array, Box, Bytes, Floats, Mask, true_cells
from ...level import Level
from ...level.gates import OPEN, find_gates
from ...level.heights.sectors import VOID
from ...level.sector_map import SectorMap, build_sector_map
from ..shading import SAMPLES

_FAR = np.float32(1e6)


class Heightfield(NamedTuple):
    """Rasters of (H × SAMPLES, W × SAMPLES), as in Sectors. A shut gate is a raised floor."""

    sector_map: SectorMap
    floor: Floats
    ceiling: Floats
    top: Floats
    is_wall: Mask
    is_tread: Mask
    is_diagonal_seal: Mask  # see `_seal_diagonals`

    @property
    def box(self) -> Box:
        """The cells that it covers."""
        return self.sector_map.box

    def indices(self, cols: Array, rows: Array) -> Array:
        """Return the flat raster indices of points, given in cells from the box's corner."""
        height, width = self.floor.shape
        across = np.clip(cols * SAMPLES, 0, width - 1).astype(np.intp)
        return np.asarray(np.clip(rows * SAMPLES, 0, height - 1).astype(np.intp) * width + across)


def build_heightfield(level: Level, box: Box, openness: Bytes) -> Heightfield:
    """Rasterise a box, with its gates sunk by their (H, W) `openness`."""
    sector_map = build_sector_map(level, box)
    sectors, raster = sector_map.sectors, sector_map.rasterize(SAMPLES)
    floors, is_wall = sectors.floor.copy(), sectors.is_wall.copy()
    if level.settings.seal:
        floors[VOID], is_wall[VOID] = level.settings.wall_height, True
    if not level.has_outside:
        floors[is_wall] = _FAR
    floor = floors.take(raster)

    gates = find_gates(sector_map)
    cols, rows = gates.cols - box.left, gates.rows - box.top
    heads = gates.top + 0.01 - (gates.top + 0.01 - gates.floor) * (openness[rows, cols] / OPEN)
    is_middle = np.abs(np.arange(SAMPLES) - (SAMPLES - 1) / 2) < 1
    leaf = np.where(gates.spans_x[:, None, None], is_middle[:, None], is_middle)
    by_cell = floor.reshape(box.height, SAMPLES, box.width, SAMPLES)
    fills = leaf | ~gates.is_door[:, None, None]
    by_cell[rows, :, cols] = np.where(fills, heads[:, None, None], by_cell[rows, :, cols])
    is_diagonal_seal = _seal_diagonals(floor)
    ceiling, top = sectors.ceiling.take(raster), sectors.top.take(raster)
    return Heightfield(
        sector_map,
        floor,
        ceiling,
        top,
        is_wall.take(raster),
        sector_map.is_tread.take(raster),
        is_diagonal_seal,
    )


def _seal_diagonals(floor: Array) -> Mask:
    """Raise the floor where two high cells touch at a corner, so that no ray slips through.

    Return a mask of the samples that were raised.
    """
    before_raising = floor.copy()
    before, after = np.s_[SAMPLES - 1 : -1 : SAMPLES], np.s_[SAMPLES::SAMPLES]
    a, b, c, d = (floor[rows, cols] for rows in (before, after) for cols in (before, after))
    seal = np.maximum(np.minimum(a, d), np.minimum(b, c))
    cols, rows = true_cells(seal > np.minimum(np.maximum(a, d), np.maximum(b, c)))
    for corner in a, b, c, d:
        corner[rows, cols] = np.maximum(corner[rows, cols], seal[rows, cols])
    return np.asarray(floor > before_raising)
