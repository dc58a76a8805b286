"""Making the faces of different storeys meet with no T-junction.

Every corner of `SectorMap.seams` is marked in the storeys that meet there, so their faces are one
cell wide. What is left to share are the ends of treads, and the heights at which walls end.
"""

import numpy as np

from ..grid import Array, Mask, concat_rows
from ..grid.grouping import distinct, distinct_rows, expand_groups, group_starts
from ..level.edges import Edges, Spans, at_corners, snap_points
from ..level.sector_map import Polygons, SectorMap

# Steps from a point into the cells and treads round it, in cells.
_AROUND = 1e-3 * np.exp(1j * np.pi * (np.arange(8) + 0.5) / 4)


def tread_points(sector_map: SectorMap) -> Array:
    """Return (n, 2): where the treads of any storey end on a seam, between two corners."""
    outlines = [each.treads.outlines for each in sector_map.stack if len(each.stairs.cols)]
    points = snap_points(np.concatenate([np.zeros((0, 4, 2)), *outlines]).reshape(-1, 2))
    points = points.compress(np.logical_xor(*_is_whole(points).T), axis=0)
    points = points.compress(at_corners(sector_map.seams, points), axis=0)
    return np.asarray(points[distinct_rows(*points.T)[0]])


def split_edges(found: Edges, points: Array, stride: int) -> Edges:
    """Split edges at (n, 2) points on the sides of cells. `stride` exceeds every coordinate."""
    for along, across in (0, 1), (1, 0):
        own = points.compress(_is_whole(points[:, across]), axis=0)
        keys = distinct(own[:, across] * stride + own[:, along])
        starts, ends = (each.astype(float) for each in found[:2])
        first, last = (each[:, across] * stride + each[:, along] for each in (starts, ends))
        low = np.searchsorted(keys, np.minimum(first, last), "right")
        high = np.searchsorted(keys, np.maximum(first, last), "left")
        is_straight = (starts[:, across] == ends[:, across]) & _is_whole(starts[:, across])
        counts = np.maximum(high - low, 0) * is_straight
        owners, numbers = expand_groups(counts + 1)
        found = Edges(starts, ends, *found[2:]).take(owners)
        later = np.flatnonzero(numbers)
        edges, steps = owners[later], numbers[later]
        cuts = np.where(first[edges] < last[edges], low[edges] + steps - 1, high[edges] - steps)
        found.starts[later, along] = found.ends[later - 1, along] = keys[cuts] % stride
    return found


def split_polygons(polygons: Polygons, points: Array, stride: int) -> Polygons:
    """Replace each polygon that has any of `points` within a side by a fan of triangles."""
    outlines, count = polygons.outlines, len(polygons.sectors)
    owners = np.arange(count).repeat(4)
    sides = Edges(outlines.reshape(-1, 2), np.roll(outlines, -1, 1).reshape(-1, 2), owners, owners)
    sides = split_edges(sides, points, stride)
    is_split = np.bincount(sides.front, minlength=count) > 4
    sides = sides.take(is_split[sides.front] & (sides.starts != sides.ends).any(axis=1))
    fans = polygons.take(sides.front)
    middles = snap_points(fans.outlines.mean(axis=1))
    fans = fans._replace(outlines=np.stack([sides.starts, sides.ends, middles, middles], axis=1))
    return concat_rows([polygons.take(~is_split), fans])


def with_seam_heights(sector_map: SectorMap, found: Edges, walls: Spans) -> tuple[Edges, Spans]:
    """Append a span of no size wherever some storey's solid ends part way up the side of a wall."""
    points = np.concatenate([ends.take(walls.edges, axis=0) for ends in found[:2]])
    spans = np.tile(np.arange(len(walls.edges)), 2)
    is_shared = at_corners(sector_map.overlaps, points)
    if not is_shared.any():
        return found, walls
    points, spans = points.compress(is_shared, axis=0), spans.compress(is_shared)
    lattice = points.astype(float)
    if corners := sector_map.corners:
        is_moved = corners.table_rows_at(points.T) > 0
        lattice[is_moved] = np.rint(lattice[is_moved])
    around = _AROUND if any(len(each.stairs.cols) for each in sector_map.touching) else _AROUND[::2]
    firsts, places = distinct_rows(*lattice.T)  # many spans end at each
    probes = ((lattice[firsts, 0] + 1j * lattice[firsts, 1])[:, None] + around).ravel()
    ends = [
        np.hstack(each.sectors.solids).take(each.locate(probes.real, probes.imag), axis=0)
        for each in sector_map.touching
    ]
    ys = np.sort(np.hstack(ends).reshape(len(firsts), -1), axis=1)
    is_new = np.isfinite(ys)
    is_new[:, 1:] &= ys[:, 1:] != ys[:, :-1]
    counts = np.count_nonzero(is_new, axis=1)
    owners, numbers = expand_groups(counts.take(places))  # a row for each point and height
    ys, spans = ys[is_new].take(group_starts(counts)[places][owners] + numbers), spans.take(owners)
    inside = np.flatnonzero((ys > walls.low.take(spans)) & (ys < walls.high.take(spans)))
    at, ys = points.take(owners.take(inside), axis=0), ys.take(inside)
    none = np.zeros(len(ys), found.front.dtype)
    added = Spans(len(found.front) + np.arange(len(ys)), ys, ys, none.astype(np.uint8))
    return concat_rows([found, Edges(at, at, none, none)]), concat_rows([walls, added])


def _is_whole(numbers: Array) -> Mask:
    return np.asarray(numbers == np.rint(numbers))
