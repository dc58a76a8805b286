"""Reshape drawn doors into working ones, which reach from one jamb to the other."""

import numpy as np
from scipy import ndimage

from ....grid import Bytes, Ints, Mask, lookup, read_cells
from ....level.doorways import cells_at
from ....level.settings import Settings
from ..morphology import label_regions, measure_blobs

_MAX_DOOR_WIDTH = 2  # cells


def extend_doors(grid: Bytes, settings: Settings, square_cells: int) -> None:
    """Lengthen each door that falls short of its jambs by half a square at most, in place."""
    labels = label_regions(lookup(settings.of_kind("door"), grid), diagonal=True)
    if not labels.any():
        return
    doors, tiles = measure_blobs(labels), np.zeros(labels.max() + 1, np.uint8)
    tiles[labels] = grid
    # Cast a ray from the middle past either end, in steps of half a cell: (2, doors, steps).
    reach = (doors.length[:, None] + square_cells) / 2 + 1
    steps = np.minimum(np.arange(0, reach.max(), 0.5), reach)
    rays = doors.middle[:, None] + np.array([1, -1])[:, None, None] * doors.heading[:, None] * steps
    cols, rows = cells_at(rays)
    met = read_cells(grid, cols, rows)
    is_stopped = np.logical_or.accumulate(~settings.is_open[met], axis=2)
    is_short = is_stopped[..., -1].all(axis=0) & _is_loose(labels, grid, settings)[1:]
    is_gap = is_short[:, None] & ~is_stopped & settings.of_kind("floor")[met]
    grid[rows[is_gap], cols[is_gap]] = tiles[1 + np.nonzero(is_gap)[1]]


def _is_loose(doors: Ints, grid: Bytes, settings: Settings) -> Mask:
    """Return, for each label of `doors` from 0, whether it touches fewer than two jambs."""
    near = ndimage.maximum_filter(doors, 3)
    is_jamb = (near > 0) & ~lookup(settings.is_open, grid)
    pairs = np.unique([near[is_jamb], label_regions(is_jamb, diagonal=True)[is_jamb]], axis=1)
    return np.bincount(pairs[0], minlength=doors.max() + 1) < 2


def straighten_doors(grid: Bytes, settings: Settings) -> int:
    """Make each door straight and thin, in place, as it must be with one cell to a square.

    Returns how many have no straight way through and are left as they are.
    """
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
