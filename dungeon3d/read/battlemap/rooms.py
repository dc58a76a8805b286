"""Decide which parts of a battlemap are floor, which open portals lead in, and where to start."""

import numpy as np
from PIL import Image

from ...grid import Array, Ints, Mask, max_filter, read_cells, true_cells, upsample
from ...grid.regions import union_find
from ...level.doorways import cells_at
from .raster import Raster, directions

_PLAIN = 6.0  # of 255: the standard deviation up to which a dull part of a picture is plain
_FLAT = 1.5  # the same for a colourful part, which may be a lawn or a sea
_COLORFUL = 50  # of 255, between the highest channel and the lowest
_WALL_ART = 0.75  # squares from a line to which its wall and shadow may be drawn
_SMALLEST_ROOM = 1.5  # squares in area; a smaller part with no portal is a column or an object


def portal_sides(raster: Raster, portals: Array) -> Ints:
    """Return (n, 2): the part on either side of (n, 2) portals, given in cells; 0 for none."""
    sides = np.zeros((len(portals), 2), np.int32)
    normals = 1j * directions(portals)[:, None] * (-1, 1)
    for distance in 2.5, 1.5:  # the nearer part wins
        found = read_cells(
            raster.parts, *cells_at(portals.mean(axis=1)[:, None] + distance * normals)
        )
        sides = np.where(found > 0, found, sides)
    return sides * np.isin(1 + np.arange(len(portals)), raster.portals)[:, None]


def clearances(raster: Raster, side: int) -> Ints:
    """Return (H, W): how many cells lie between each and the nearest line, up to a few."""
    is_near, found = raster.parts == 0, np.zeros(raster.parts.shape, np.int32)
    for _ in range(max(round(_WALL_ART * side), 1)):
        is_near = max_filter(is_near)
        found += ~is_near
    return found


def floor_parts(raster: Raster, sides: Ints, art: Image.Image | None, side: int) -> Mask:
    """Return, for each part from 0, whether it is floor: a portal leads to it, or it has art.

    `art` is the picture as RGBA, with 2×2 pixels to a cell.
    """
    parts, count = raster.parts, raster.parts.max() + 1
    is_floor = is_large = np.bincount(parts.ravel()) > _SMALLEST_ROOM * side**2
    if art:
        # Judge each part as far from its walls as it allows.
        room, most = clearances(raster, side), np.zeros(count, np.int32)
        np.maximum.at(most, parts, room)
        chosen = upsample(parts * (room == most[parts]), 2).ravel()
        pixels = np.asarray(art.convert("RGBa"), float).reshape(-1, 4).T
        sizes = np.maximum(np.bincount(chosen, minlength=count), 1)
        means, squares = (
            np.array([np.bincount(chosen, each, count) for each in pixels**power]) / sizes
            for power in (1, 2)
        )
        most_plain = np.where(np.ptp(means[:3], axis=0) > _COLORFUL, _FLAT, _PLAIN)
        is_floor = is_large & ((squares - means**2).max(axis=0) > most_plain**2)
    is_floor = is_floor | np.isin(np.arange(count), sides)
    if not is_floor[1:].any():  # a blank picture tells nothing
        is_floor = is_large
    return np.append(False, is_floor[1:])


def needed_gaps(sides: Ints, is_closed: Mask, costs: Array) -> Mask:
    """Return which open portals must be gaps for all parts to be joined, by Kruskal's algorithm.

    Those with the lower `costs` are tried first.
    """
    joins = sides.all(axis=1)
    groups = union_find(sides.max(initial=0) + 1, *sides[joins & is_closed].T)
    is_gap, candidates = np.zeros(len(sides), bool), np.flatnonzero(joins & ~is_closed)
    for portal in candidates[np.argsort(costs[candidates], kind="stable")]:
        first, second = groups[sides[portal]]
        if first != second:
            is_gap[portal], groups[groups == second] = True, first
    return is_gap


def choose_start(
    raster: Raster, is_free: Mask, sides: Ints, ways: Array, side: int
) -> tuple[int, int, float] | None:
    """Return the column, row and yaw of a start just inside the largest room; None with no floor.

    `is_free` is the (H, W) bare floor. `ways` are the complex middles of the portals in `sides`,
    in cells, and NaN for a window.
    """
    parts = raster.parts * is_free
    sizes = np.bincount(parts.ravel(), minlength=raster.parts.max() + 1)
    is_outdoors = raster.outdoor_parts()
    if not sizes[1:].any():
        return None
    has_portal = np.isin(np.arange(len(sizes)), sides) & (sizes > 0)
    leads_out = np.isin(np.arange(len(sizes)), sides[is_outdoors[sides].any(axis=1)])
    part = 1 + np.lexsort([leads_out[1:], sizes[1:], (has_portal & ~is_outdoors)[1:]])[-1]
    room = np.where(parts == part, clearances(raster, side), -1)
    cols, rows = true_cells(room == room.max())
    points = cols + 0.5 + 1j * (rows + 0.5)
    middle = points[np.abs(points - points.mean()).argmin()]

    # An entrance is a door to the outside or, failing that, the one farthest from the middle.
    own = np.flatnonzero((sides == part).any(axis=1) & ~np.isnan(ways))
    if len(own):
        rank = np.lexsort([np.abs(ways[own] - middle), is_outdoors[sides[own]].any(axis=1)])
        entrance = ways[own[rank[-1]]]
    else:
        entrance = complex(middle.real, rows.max())
    start = points[np.abs(points - entrance).argmin()]
    heading = middle - start if abs(middle - start) > side else start - entrance
    return int(start.real), int(start.imag), round(np.angle(1j * heading, deg=True)) % 360
