"""The treads of stair cells: the bands between the contours of a ramp made of two triangles."""

import numpy as np

from ...grid import Array
from ...grid.grouping import distinct_rows, expand_groups, group_starts
from .stairs import CORNERS

# A cell's two triangles for either diagonal: indices into CORNERS, counter-clockwise from above.
_HALVES = np.array([[(0, 3, 2), (2, 1, 0)], [(1, 0, 3), (3, 2, 1)]])


def ramp_height(corners: Array, x: Array, y: Array) -> Array:
    """Interpolate (n, 4) corner heights, in treads, at a point of each cell, from 0 to 1."""
    is_mirrored = _uses_antidiagonal(corners)
    x, own = np.where(is_mirrored, 1 - x, x), 4 * np.arange(len(x))
    # The triangle has the diagonal's ends, and the corner on the point's side of it.
    first, between, last = (
        corners.take(own + (corner ^ is_mirrored)) for corner in (0, 3 - 2 * (x > y), 2)
    )
    near, far = np.minimum(x, y), np.maximum(x, y)
    return np.asarray(first * (1 - far) + between * (far - near) + last * near)


def tread_under(heights: Array) -> Array:
    """Return the number of the tread at each ramp height, by rounding up."""
    return np.asarray(np.ceil(heights - 1e-7).astype(np.int32))


def tread_outlines(corners: Array) -> tuple[Array, Array, Array]:
    """Cut cells with (n, 4) corner heights into one band for each tread of each triangle.

    Returns each band's cell, its tread, and (bands, 4, 2) points within the cell, counter-clockwise
    from above. A triangular band repeats one point.
    """
    # Cells have few different slopes, so each is cut only once.
    slopes = corners - corners[:, :1]
    firsts, kinds = distinct_rows(*slopes.T)
    owners, treads, outlines = _cut_into_bands(slopes[firsts])
    counts = np.bincount(owners, minlength=len(firsts))
    cells, numbers = expand_groups(counts.take(kinds))
    bands = group_starts(counts).take(kinds).take(cells) + numbers
    return cells, treads.take(bands) + corners[:, 0].take(cells), outlines.take(bands, axis=0)


def _cut_into_bands(corners: Array) -> tuple[Array, Array, Array]:
    """Return the result of `tread_outlines`, working out every cell."""
    halves = _HALVES[_uses_antidiagonal(corners).astype(int)].reshape(-1, 3)
    cells = np.arange(len(corners)).repeat(2)
    order = np.argsort(corners[cells[:, None], halves], axis=1, kind="stable")
    is_reversed = (order[:, 1] - order[:, 0]) % 3 != 1
    rising = np.take_along_axis(halves, order, axis=1)
    numbers = corners[cells[:, None], rising]

    half, band = expand_groups(np.maximum(numbers[:, 2] - numbers[:, 0], 1))
    numbers, points, each = numbers[half], CORNERS[rising[half]], np.arange(len(half))
    below = numbers[:, 0] + band
    above = np.minimum(below + 1, numbers[:, 2])

    def crossing(start: Array | int, end: Array | int, number: Array, if_flat: int) -> Array:
        climb = numbers[each, end] - numbers[each, start]
        fraction = np.where(climb, (number - numbers[each, start]) / np.maximum(climb, 1), if_flat)
        first, last = points[each, start], points[each, end]
        return np.asarray(first + fraction[:, None] * (last - first))

    # A band lies between the triangle's longest climb and one of its two other sides.
    side = (below >= numbers[:, 1]).astype(int)
    outlines = np.stack(
        [
            crossing(0, 2, below, 0),
            crossing(side, side + 1, below, 0),
            crossing(side, side + 1, above, 1),
            crossing(0, 2, above, 1),
        ],
        axis=1,
    )
    return cells[half], above, np.where(is_reversed[half, None, None], outlines[:, ::-1], outlines)


def _uses_antidiagonal(corners: Array) -> Array:
    """Return whether each cell's more level diagonal runs from top right to bottom left."""
    return np.asarray(np.abs(corners[:, 1] - corners[:, 3]) < np.abs(corners[:, 0] - corners[:, 2]))
