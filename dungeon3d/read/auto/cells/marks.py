"""Place the start at a red mark on the map."""

import numpy as np

from ....grid import Bytes, CellGrid, true_cells
from ..morphology import label_regions, measure_blobs
from ..preprocess import PreparedImage

_MAX_DISTANCE = 3  # cells from the mark to floor; an arrow may lie outside the entrance
_MAX_MARKS = 4  # more red blobs are lettering


def mark_start(grid: Bytes, cells: CellGrid, prepared: PreparedImage) -> list[str]:
    """Put the start on the floor cell nearest to a red mark, in place; return any finding."""
    if prepared.red is None or "start" not in [tile.name for tile in prepared.settings.tiles]:
        return []
    step = max(1, int(cells.cell // 8))
    blobs = measure_blobs(label_regions(prepared.red[::step, ::step], diagonal=True))
    is_compact = (blobs.length < 4 * blobs.width) & (blobs.area > 0.4 * blobs.length * blobs.width)
    marks = np.flatnonzero(is_compact & (blobs.area > blobs.area.max(initial=0) / 30))
    if not 0 < len(marks) <= _MAX_MARKS:
        return []
    cols, rows = true_cells(grid == prepared.settings.index("floor"))
    for mark in marks[np.argsort(-blobs.area[marks], kind="stable")]:
        x, y = blobs.middle[mark].real * step, blobs.middle[mark].imag * step
        gaps = np.hypot(cells.xs[cols] + cells.cell / 2 - x, cells.ys[rows] + cells.cell / 2 - y)
        if gaps.min(initial=np.inf) <= _MAX_DISTANCE * cells.cell:
            grid[rows[gaps.argmin()], cols[gaps.argmin()]] = prepared.settings.index("start")
            return ["the red mark is the start"]
    return []
