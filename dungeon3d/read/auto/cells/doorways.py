"""Reshape slanting, thick or wide doors into working ones: straight, and between two jambs."""

import numpy as np
from scipy import ndimage

from ....grid import Bytes, Mask
from ....level.tiles import Settings
from ..morphology import label_regions

_MAX_DOOR_WIDTH = 2  # cells


def straighten_doors(grid: Bytes, settings: Settings) -> int:
    """Reshape each door in place; return how many have no straight way through and are left."""
    crooked = 0
    is_floor = np.pad(settings.of_kind("floor", "stairs")[grid], 1)
    padded = np.pad(grid, 1)
    doors = label_regions(settings.of_kind("door")[padded], diagonal=True)
    for number, box in enumerate(ndimage.find_objects(doors), 1):
        near = tuple(slice(side.start - 1, side.stop + 1) for side in box)
        cells, is_door, is_open = padded[near], doors[near] == number, is_floor[near]
        if _ways_through(is_door.T, is_open.T).sum() > _ways_through(is_door, is_open).sum():
            cells, is_door, is_open = cells.T, is_door.T, is_open.T
        if (through := _ways_through(is_door, is_open)).any():
            _trim_door(cells, is_door, through, settings)
        crooked += not through.any()
    grid[:] = padded[1:-1, 1:-1]
    return crooked


def _ways_through(is_door: Mask, is_floor: Mask) -> Mask:
    """Mark the rows that lead from floor through the door to floor."""
    first, after = is_door.argmax(axis=1), is_door.shape[1] - is_door[:, ::-1].argmax(axis=1)
    rows = np.arange(len(is_door))
    is_short = is_door.any(axis=1) & (after - first <= is_door.any(axis=1).sum() + 1)
    return np.asarray(
        is_short & is_floor[rows, first - 1] & is_floor[rows, after % is_door.shape[1]]
    )


def _trim_door(cells: Bytes, is_door: Mask, through: Mask, settings: Settings) -> None:
    """Cut a door down to one column of its middle rows, in place, and wall up the rest."""
    usable = is_door & through[:, None]
    col = usable.sum(axis=0).argmax()
    rows = np.flatnonzero(usable[:, col])
    rows = rows[max(len(rows) - _MAX_DOOR_WIDTH, 0) // 2 :][:_MAX_DOOR_WIDTH]
    rows = rows[rows - rows[0] < _MAX_DOOR_WIDTH]
    door = cells[rows[0], col]
    cells[is_door] = settings.index("wall")
    cells[rows] = np.where(is_door[rows], settings.index("floor"), cells[rows])
    cells[rows, col] = door
    jambs = np.array([rows[0] - 1, rows[-1] + 1])
    cells[jambs[~settings.of_kind("wall")[cells[jambs, col]]], col] = settings.index("wall")
