"""Digital topology: which cells can join or leave a region without parting or joining anything.

A region is 4-connected and its complement 8-connected, as floors and walls are.
"""

import numpy as np

from ....grid import Array, Mask

_RING = (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1)  # down, across


def crossing_numbers(region: Mask, rows: Array, cols: Array) -> Array:
    """Count the separate arms of a region that touch each of some cells, none on the border.

    This is Yokoi's connectivity number. A cell with 1 is a simple point.
    """
    ring = np.array([region[rows + down, cols + across] for down, across in _RING])
    sides, corners = ring[::2], ring[1::2]
    return np.asarray((sides & ~(corners & np.roll(sides, -1, axis=0))).sum(axis=0))


def subfields(rows: Array, cols: Array) -> list[tuple[Array, Array]]:
    """Split cells into four groups in which no two touch, so that each can change all at once."""
    parities = 2 * (rows % 2) + cols % 2
    return [(rows[parities == each], cols[parities == each]) for each in range(4)]


def thin(region: Mask, removable: Mask, depths: Array) -> Mask:
    """Return a region without all the `removable` cells that its topology can spare.

    The shallowest go first, so what stays of them runs along the ridges of `depths`.
    """
    region = region.copy()
    rows, cols = np.nonzero(region & removable)
    for depth in np.unique(depths[rows, cols]):
        before = -1
        while before != len(rows):
            before, is_due = len(rows), depths[rows, cols] <= depth
            for field in subfields(rows[is_due], cols[is_due]):
                region[field] = crossing_numbers(region, *field) != 1
            rows, cols = rows[region[rows, cols]], cols[region[rows, cols]]
    return region
