"""Find what a painting's walls close round, and see to it that a person can get in.

All masks are (H, W) cells, and `side` is the number of cells to a square.
"""

import numpy as np
from scipy import ndimage

from ....grid import Mask, stamp
from ....grid.regions import connected_to_border
from ..morphology import count_ray_hits, dilate, label_regions, label_sizes, nearest_true

_HALF_DOORWAYS = 0.5, 0.75, 1, 1.4, 1.8  # squares: half the widths of the gaps that are tried
_MIN_WIDENING = 1.25  # a room is this many times as wide as its doorways
_MIN_YARD = 0.2  # fraction of the painting; a larger lawn within walls has no roof
_MAX_CORNER = 3  # squares of area
_MIN_ROOM = 0.35  # squares from its middle to its walls
_MAX_OPENINGS = 24


def find_roofs(walls: Mask, is_green: Mask, side: int) -> Mask:
    """Return the cells that walls close round, but for doorways."""
    roofs = np.zeros_like(walls)
    if not walls.any():
        return roofs
    clearance = ndimage.distance_transform_edt(~walls) / side
    for radius in _HALF_DOORWAYS:
        # A disc this wide cannot leave a room.
        fits = clearance > radius
        cores = label_regions(fits & ~connected_to_border(fits))
        sizes = label_sizes(cores)
        is_yard = label_sizes(cores, is_green) > np.maximum(_MIN_YARD * walls.size, sizes / 2)
        is_room = (label_sizes(cores, clearance > _MIN_WIDENING * radius) > 0) & ~is_yard
        if is_room.any():
            roofs |= ndimage.distance_transform_edt(~is_room[cores]) < radius * side
    # The discs bulge out of doorways.
    roofs &= ndimage.binary_fill_holes((count_ray_hits(walls & dilate(roofs, side)) >= 2) | walls)
    rest = label_regions(~walls & ~roofs)
    is_corner = label_sizes(rest) < _MAX_CORNER * side**2
    is_corner &= label_sizes(rest, dilate(roofs, 3)) > 0
    return np.asarray((roofs | is_corner[rest]) & ~walls)


def cut_openings(walls: Mask, side: int) -> tuple[Mask, int]:
    """Return the walls with a way into each area that had none, and the number of those ways.

    A crack or a narrow doorway is widened. Otherwise the way is low down and near the middle, where
    a house that is drawn from the front has its door.
    """
    walls = walls.copy()
    rows, cols = np.mgrid[: walls.shape[0], : walls.shape[1]]
    for count in range(_MAX_OPENINGS):
        clearance = ndimage.distance_transform_edt(np.pad(~walls, 1))[1:-1, 1:-1]
        areas = label_regions(clearance > 0.3 * side + 0.5)
        sizes = label_sizes(areas) * (label_sizes(areas, clearance > _MIN_ROOM * side + 0.5) > 0)
        if np.count_nonzero(sizes) < 2:
            return walls, count
        nearest = nearest_true(areas == sizes.argmax())
        gaps = np.hypot(nearest[0] - rows, nearest[1] - cols)
        gaps[(sizes[areas] == 0) | (areas == sizes.argmax())] = np.inf
        room = areas == areas.flat[gaps.argmin()]
        from_front = np.hypot(rows - rows[room].max(), cols - cols[room].mean()) / side
        open_areas = label_regions(~walls)
        is_leaky = open_areas[room][0] == open_areas[areas == sizes.argmax()][0]
        costs = gaps + from_front * (0.01 if is_leaky else 0.6)
        row, col = np.unravel_index(np.where(room, costs, np.inf).argmin(), walls.shape)
        ends = complex(col, row), complex(*nearest[::-1, row, col])
        way = np.linspace(*ends, 2 * round(gaps[row, col]) + 1) + (0.5 + 0.5j)
        walls[stamp(walls, way, 0.3 * side + 1.7)[:2]] = False
    return walls, _MAX_OPENINGS
