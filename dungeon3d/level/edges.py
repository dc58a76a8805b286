"""Edges between sectors, from which wall faces, collision, occlusion and outlines all derive."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..grid import COMPASS, Array, Bytes, Floats, Mask, concat_rows, lookup, take_rows
from ..grid.rectangles import runs_along_rows, runs_down_columns
from .heights.sectors import VOID, can_cross
from .sector_map import SectorMap

_PROBE_DISTANCE = 1e-5  # cells beyond a tread's side at which its neighbour is sampled
_SEAM_PROBE = 1e-3  # cells from an edge at which other storeys are sampled
_END_PROBES = np.array([[0.02], [0.98]])  # fractions of an edge's length
_SNAP_DIVISIONS = 4096  # to a cell; snapped points add up exactly, whatever the box


class Edges(NamedTuple):
    """Directed segments between two sectors, running left to right as seen from the front.

    Points are in cells, relative to the top left of the sector map's box.
    """

    starts: Array  # (n, 2) col, row
    ends: Array
    front: Array  # (n,) index of the sector that it faces
    back: Array  # (n,) index of the sector behind it

    def take(self, which: Array) -> "Edges":
        """Select edges by index or by mask."""
        return take_rows(self, which)

    def cell_sides(self) -> tuple[Array, Array]:
        """Return the (n, 2) cell in front of each edge, and the COMPASS side of it that this is.

        The edges must lie along the sides of single cells.
        """
        x, y = (self.ends - self.starts).T
        sides = np.select([x > 0, y > 0, x < 0], [0, 1, 2], 3)
        cells = np.floor((self.starts + self.ends - np.array(COMPASS)[sides]) / 2)
        return cells.astype(np.intp), sides

    def probes_behind(self) -> Array:
        """Return (2, n) complex points, just behind each end of each edge."""
        starts, ends = (each[:, 0] + 1j * each[:, 1] for each in self[:2])
        along = ends - starts
        return np.asarray(starts + along * (_END_PROBES - 1j * _SEAM_PROBE / np.abs(along)))


class Spans(NamedTuple):
    """The visible vertical intervals of edges, with air in front and solid behind: wall faces."""

    edges: Array  # (n,) index into the edges
    low: Floats  # world y of the bottom
    high: Floats  # world y of the top
    tiles: Bytes  # the tile whose texture it shows

    def take(self, which: Array) -> "Spans":
        """Select spans by index or by mask."""
        return take_rows(self, which)


def find_edges(
    sector_map: SectorMap,
    breaks: Mask | None = None,
    split_every: int | None = None,
    keep_hidden: bool = False,
) -> Edges:
    """Find the edges in a sector map's box and on its outline, ordered north, east, south, west.

    Each is as long as it can be without passing a corner that is true in the (H + 1, W + 1)
    `breaks`, or a multiple of `split_every` cells. `keep_hidden` adds the edges between two walls,
    as if the one in front were not there.
    """
    cells, is_wall = sector_map.padded, sector_map.sectors.is_wall
    across, down = cells[:, 1:] != cells[:, :-1], cells[1:] != cells[:-1]
    row_stops, column_stops = across[1:] | across[:-1], down[:, 1:] | down[:, :-1]
    row_stops[:, [0, -1]] = column_stops[[0, -1]] = True
    if split_every:
        row_stops[:, ::split_every] = column_stops[::split_every] = True
    if corners := sector_map.corners:
        breaks = corners.touches_deformed if breaks is None else corners.touches_deformed | breaks
    if breaks is not None:
        row_stops |= breaks
        column_stops |= breaks
    if keep_hidden:
        solid = lookup(is_wall, cells)
        across, down = across | solid[:, 1:], down | solid[1:]
    south = _south_facing_edges(cells, down[:, 1:-1], row_stops)
    west = _west_facing_edges(cells, across[1:-1], column_stops)

    if corners:
        from_floor = at_corners(corners.is_open, south.starts + 1)
        starts, ends = (
            corners.moved_positions(end, from_floor) for end in (south.starts, south.ends)
        )
        south = south._replace(starts=starts, ends=ends)
        west = Edges(
            corners.moved_positions(west.starts, True),
            corners.moved_positions(west.ends, False),
            *west[2:],
        )

    sides, treads = [south, west, *(_split_corner_edges(sector_map) if corners else ())], []
    if len(sector_map.stairs.cols):
        is_stairs, treads = sector_map.sectors.is_stairs, _tread_edges(sector_map)
        sides = [
            side.take(~(is_stairs.take(side.front) | is_stairs.take(side.back))) for side in sides
        ]
    sides = [*map(_flip, sides[:2]), *sides, *treads]
    if keep_hidden:
        sides = [
            side._replace(front=side.front * ~(is_wall[side.front] & is_wall[side.back]))
            for side in sides
        ]
    if not sector_map.level.has_outside:  # there is nothing to see from the top of a wall
        sides = [side.take(~lookup(is_wall, side.front)) for side in sides]
    return concat_rows(sides)


def snap_points(points: Array) -> Array:
    """Round points to 1/4096 of a cell, so that those which should coincide do so exactly."""
    return np.asarray(np.rint(points * _SNAP_DIVISIONS) / _SNAP_DIVISIONS)


def at_corners(corners: Array, points: Array) -> Array:
    """Return the value of (H + 1, W + 1) `corners` that is nearest to each of (n, 2) points."""
    return np.asarray(corners.take(corner_indices(points, corners.shape[1])))


def corner_indices(points: Array, stride: int) -> Array:
    """Return the flat index of the corner nearest to each of (n, 2) points, `stride` to a row."""
    cols, rows = (np.rint(points).astype(np.int32) if points.dtype.kind == "f" else points).T
    return np.asarray(rows * stride + cols, np.intp)


def is_closed(sector_map: SectorMap, found: Edges) -> Mask:
    """Return whether each edge has a wall, or the level's seal, behind it."""
    closed = lookup(sector_map.sectors.is_wall, found.back)
    return np.asarray(closed | _is_sealed(sector_map, found))


def is_barrier(sector_map: SectorMap, found: Edges) -> Mask:
    """Return whether each edge stops a player in front of it. One between treads never does."""
    front, back = sector_map.sectors.take(found.front), sector_map.sectors.take(found.back)
    on_stairs = sector_map.is_tread[found.front] & sector_map.is_tread[found.back]
    return np.asarray(front.is_open & ~can_cross(sector_map.level, front, back) & ~on_stairs)


def wall_spans(sector_map: SectorMap, found: Edges) -> Spans:
    """Find the wall faces of edges: full walls, risers below floors and lintels above ceilings."""
    sectors, level = sector_map.sectors, sector_map.level
    front, back = found.front.astype(np.intp), found.back.astype(np.intp)
    floor, rise, ceiling = sectors.floor[front], sectors.floor[back], sectors.ceiling[front]
    sealed = np.flatnonzero(_is_sealed(sector_map, found))
    under_roof = sector_map.roofed().sectors.ceiling[found.front[sealed]]
    fence = np.maximum(floor[sealed], np.float32(level.y)) + np.float32(level.settings.wall_height)
    rise[sealed] = np.where(np.isfinite(under_roof), under_roof, fence)
    if level.stack:
        return _stacked_spans(sector_map, found, sealed, rise[sealed])

    # Intersect each interval of air in front with each interval of solid behind.
    overlaps = [(floor, np.minimum(ceiling, rise), sectors.side_tile)]
    if not level.is_flat:
        lintel, roof = sectors.ceiling[back], sectors.top[back]
        overlaps.append((np.maximum(floor, lintel), np.minimum(ceiling, roof), sectors.upper_tile))
        if level.has_outside:
            above = sectors.top[front]
            overlaps.append((above, rise, sectors.side_tile))
            overlaps.append((np.maximum(above, lintel), roof, sectors.upper_tile))
    batches = []
    for low, high, tiles in overlaps:
        seen = np.flatnonzero((low < high) & (high < np.inf))
        batches.append(Spans(seen, low[seen], high[seen], tiles[back[seen]]))
    return concat_rows(batches)


def _stacked_spans(sector_map: SectorMap, found: Edges, sealed: Array, seal_tops: Array) -> Spans:
    """Find a storey's wall faces: its solids behind each edge, less any storey's in front.

    An edge that touches `SectorMap.seams` must be no longer than a cell.
    """
    sectors, own = sector_map.sectors, sector_map.sectors.solids
    low, high = (ends.T.take(found.back, axis=1) for ends in own)
    low[0, sealed], high[0, sealed] = sectors.floor.take(found.front[sealed]), seal_tops
    tiles = np.stack([sectors.side_tile, sectors.upper_tile]).take(found.back, axis=1)

    is_shared = at_corners(sector_map.overlaps, found.starts)
    is_shared &= at_corners(sector_map.overlaps, found.ends)
    shared, others = np.flatnonzero(is_shared), np.flatnonzero(~is_shared)
    starts, ends = (each[shared, 0] + 1j * each[shared, 1] for each in found[:2])
    probes = (starts + ends) / 2 + 1j * _SEAM_PROBE * (ends - starts) / np.abs(ends - starts)
    corners = sector_map.corners  # smoothing moves them alike in all storeys
    fronts = [
        (each.sectors.solids, replace(each, corners=corners).locate(probes.real, probes.imag))
        if each.level.storey != sector_map.level.storey
        else (own, found.front[shared])
        for each in (sector_map.touching if len(shared) else [])
    ]
    batches = []
    for edges, columns in (others, [(own, found.front[others])]), (shared, fronts):
        behind = low.take(edges, axis=1), high.take(edges, axis=1)
        for air_low, air_high in _air_between(columns, len(edges)):
            foot, head = np.maximum(behind[0], air_low), np.minimum(behind[1], air_high)
            seen = np.flatnonzero(foot < head)
            shown = edges.take(seen % max(len(edges), 1))
            own_tiles = tiles[(seen >= len(edges)).view(np.uint8), shown]
            batches.append(Spans(shown, foot.take(seen), head.take(seen), own_tiles))
    return concat_rows(batches)


def _air_between(
    columns: list[tuple[tuple[Floats, Floats], Array]], count: int
) -> Iterator[tuple[Floats, Floats]]:
    """Yield the (count,) low and high y of each interval of air, from the ground up.

    `columns` has, for each storey, the `solids` of its sectors and `count` indices into them.
    """
    reached = np.full(count, -np.inf, np.float32)
    for (low, high), indices in columns:
        for solid in 0, 1:
            yield reached, low[:, solid].take(indices)
            reached = np.maximum(reached, high[:, solid].take(indices))
    yield reached, np.full_like(reached, np.inf)


def _is_sealed(sector_map: SectorMap, found: Edges) -> Mask:
    """Return whether each edge faces a floor and has the void of a sealed level behind it."""
    sectors = sector_map.sectors
    is_inside = sectors.is_open | (sectors.is_hole & ~sectors.is_open_below)
    from_floor = lookup(is_inside & sector_map.level.settings.seal, found.front)
    return np.asarray(from_floor & (found.back == VOID))


def _flip(found: Edges) -> Edges:
    """Return the same edges as seen from their other side."""
    return Edges(found.ends, found.starts, found.back, found.front)


def _split_corner_edges(sector_map: SectorMap) -> list[Edges]:
    """Return the edges between unlike solid cells that smoothing has joined at a split corner."""
    assert sector_map.corners
    corners, upper, lower = sector_map.corners.splits()
    (cols, rows), falls_east = corners.T, upper[:, 0] < lower[:, 0]
    west, east = (
        sector_map.padded[rows + falls_east, cols],
        sector_map.padded[rows + ~falls_east, cols + 1],
    )
    found = Edges(upper, lower, west, east).take(west != east)
    return [found, _flip(found)]


def _tread_edges(sector_map: SectorMap) -> list[Edges]:
    """Return the edges round stair treads, facing both the treads and the cells beside them."""
    outlines, sectors, _ = sector_map.treads
    ends, starts = outlines.reshape(-1, 2), np.roll(outlines, -1, axis=1).reshape(-1, 2)
    snapped = snap_points(starts), snap_points(ends)
    has_length = np.logical_or(*(snapped[0] != snapped[1]).T)
    (x, y), (across, down) = ((starts + ends) / 2).T, (ends - starts).T
    scale = _PROBE_DISTANCE / np.maximum(np.sqrt(across**2 + down**2), _PROBE_DISTANCE)
    beyond = sector_map.locate(x + down * scale, y - across * scale)
    sides = Edges(*snapped, sectors.repeat(4), beyond)
    sides = sides.take(has_length & (sides.front != sides.back))
    return [sides, _flip(sides.take(~sector_map.is_tread[sides.back]))]


def _south_facing_edges(cells: Array, is_boundary: Mask, stops: Mask) -> Edges:
    left, right, rows = runs_along_rows(is_boundary, stops)
    north = rows * cells.shape[1] + left + 1
    starts, ends = np.stack([left, rows], axis=1), np.stack([right, rows], axis=1)
    return Edges(starts, ends, cells.take(north + cells.shape[1]), cells.take(north))


def _west_facing_edges(cells: Array, is_boundary: Mask, stops: Mask) -> Edges:
    top, bottom, cols = runs_down_columns(is_boundary, stops)
    west = (top + 1) * cells.shape[1] + cols
    starts, ends = np.stack([cols, top], axis=1), np.stack([cols, bottom], axis=1)
    return Edges(starts, ends, cells.take(west), cells.take(west + 1))
