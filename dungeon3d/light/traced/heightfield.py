"""The floors and ceilings of a box of cells on a fine raster, for rays to be marched over."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...grid import Array, Box, Bytes, Floats, Mask, true_cells
from ...level import Level
from ...level.doorways import cells_at
from ...level.gates import OPEN, find_gates
from ...level.heights.sectors import VOID
from ...level.sector_map import SectorMap, build_sector_map
from ..shading import SAMPLES

FAR = np.float32(1e6)


class Heightfield(NamedTuple):
    """Rasters of (H × samples, W × samples), as in Sectors. A shut gate is a raised floor."""

    sector_map: SectorMap
    sectors: Array  # index into the sector map's
    floor: Floats
    ceiling: Floats
    top: Floats
    is_wall: Mask
    is_tread: Mask
    is_blacked_out: Mask  # raised to seal a thin wall or door; what lies under these gets no light

    @property
    def box(self) -> Box:
        """The cells that it covers."""
        return self.sector_map.box

    @property
    def samples(self) -> int:
        """The samples along a cell's side."""
        return len(self.floor) // self.box.height

    @property
    def square(self) -> int:
        """The cells along a square's side."""
        return self.sector_map.level.square_cells

    def indices(self, cols: Array, rows: Array) -> Array:
        """Return the flat raster indices of points, given in cells from the box's corner."""
        height, width = self.floor.shape
        across = np.clip(cols * self.samples, 0, width - 1).astype(np.intp)
        return np.asarray(
            np.clip(rows * self.samples, 0, height - 1).astype(np.intp) * width + across
        )


def rasterize(level: Level, box: Box) -> Callable[[Bytes], Heightfield]:
    """Return a function from the (H, W) openness of a box's gates to its heightfield."""
    sector_map = build_sector_map(level, box)
    samples = SAMPLES if level.square_cells == 1 else 2  # a wall must be two samples thick
    sectors, raster = sector_map.sectors, sector_map.rasterize(samples)
    floors, is_wall = sectors.floor.copy(), sectors.is_wall.copy()
    if level.settings.seal and not level.stack:  # see columns.py for storeys
        floors[VOID], is_wall[VOID] = level.settings.wall_height, True
    if not level.has_outside:
        floors[is_wall] = FAR
    floors[sectors.is_wall & sectors.is_covered] = FAR
    no_gates = Heightfield(
        sector_map,
        raster,
        floors.take(raster),
        sectors.ceiling.take(raster),
        sectors.top.take(raster),
        is_wall.take(raster),
        sector_map.is_tread.take(raster),
        np.zeros(raster.shape, bool),
    )

    gates = find_gates(sector_map).opaque(level)
    slabs = gates.boxes._replace(depths=np.maximum(gates.depths, 2 / samples))
    points, owners = slabs.fill(0.5 / samples)
    cols, rows = cells_at((points - complex(box.left, box.top)) * samples)
    covered = rows.clip(0, raster.shape[0] - 1), cols.clip(0, raster.shape[1] - 1)
    # Both rooms would light the floor in a door that is thinner than a sample.
    centres = (cols + 0.5 + 1j * (rows + 0.5)) / samples + complex(box.left, box.top)
    aside = ((centres - gates.middles[owners]) * gates.axes[owners].conj()).imag
    is_in_thin_door = (gates.depths[owners] < 1 / samples) & (abs(aside) < 0.55 / samples)

    def with_gates(openness: Bytes) -> Heightfield:
        opened = openness[gates.rows - box.top, gates.cols - box.left] / OPEN
        heads = (gates.top + 0.01 - (gates.top + 0.01 - gates.floor) * opened).astype(np.float32)
        floor, walls = no_gates.floor.copy(), no_gates.is_wall.copy()
        np.maximum.at(floor, covered, heads[owners])
        walls[covered] |= (~gates.is_door & (opened == 0))[owners]  # or a secret shows from above
        # A thin slanted wall or door can be diagonal from one sample to the next.
        is_blacked_out = _seal_diagonals(floor, samples if level.square_cells == 1 else 1)
        is_blacked_out[covered] |= is_in_thin_door
        return no_gates._replace(floor=floor, is_wall=walls, is_blacked_out=is_blacked_out)

    return with_gates


def _seal_diagonals(floor: Array, stride: int) -> Mask:
    """Raise the floor where two high cells touch at a corner, so that no ray slips through.

    Corners lie `stride` samples apart. Return a mask of the samples that were raised.
    """
    before_raising = floor.copy()
    before, after = np.s_[stride - 1 : -1 : stride], np.s_[stride::stride]
    a, b, c, d = (floor[rows, cols] for rows in (before, after) for cols in (before, after))
    seal = np.maximum(np.minimum(a, d), np.minimum(b, c))
    cols, rows = true_cells(seal > np.minimum(np.maximum(a, d), np.maximum(b, c)))
    for corner in a, b, c, d:
        corner[rows, cols] = np.maximum(corner[rows, cols], seal[rows, cols])
    return np.asarray(floor > before_raising)
