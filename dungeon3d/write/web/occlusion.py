"""What the page's copy of the occlusion horizon needs to know of a level."""

import numpy as np

from ...grid import Mask, max_filter
from ...level import Level
from ...level.sector_map import build_sector_map
from ...scene.geometry import ChunkGeometry
from ...visibility.occlusion import gate_occluders, roofed_sectors
from .rules import cell_numbers


def occluder_data(geometry: ChunkGeometry) -> dict[str, object]:
    """Return a chunk's `Occluders` of data.d.ts."""
    level = geometry.level
    gates = geometry.gates.opaque(level)
    return {
        "fixed": geometry.occluders.astype(np.float32),
        "gates": gate_occluders(gates, level.storey).astype(np.float32),
        "anchors": cell_numbers(level, gates.cols, gates.rows).repeat(2),
    }


def roofed_cells(level: Level) -> Mask:
    """Return (H, W): the open cells that have only roofs and walls over and round them."""
    sector_map = build_sector_map(level, square=True)
    sectors, has_roof = sector_map.sectors, roofed_sectors(sector_map)
    is_near_gap = max_filter(~(has_roof | sectors.is_wall).take(sector_map.padded))[1:-1, 1:-1]
    return np.asarray(sectors.is_open.take(sector_map.cells) & ~is_near_gap)
