"""Occlusion culling with an angular horizon: how far the eye sees in each direction.

The ends of the walls cut the view into wedges, and in each wedge the nearest wall ends the view.
That is exact under a roof. Once a line of sight has passed out under the open sky, a wall ends it
only where nothing in the level could rise above that wall. With storeys, the same holds once it has
passed a hole, and for what could lie below the wall.
"""

import math

import numpy as np

from ..grid import Array, Box, Mask
from ..grid.grouping import expand_groups
from ..level.edges import Edges, Spans, is_closed
from ..level.gates import Gates
from ..level.heights.sectors import VOID, Sectors
from ..level.sector_map import SectorMap

# An occluder is a row of seven: from and to in grid space, the y of its foot and top, and one of:
_RISER, _WALL, _EAVES = range(3)  # eaves hide nothing: they are where a roof ends
NO_OCCLUDERS = np.zeros((0, 7))
_ANGLES = 1e9  # steps to a radian; rounding leaves no sliver between walls that meet
_EDGE_ON = 1e-6  # twice the area of a wall's triangle with the eye; less is edge-on
_NEAR_MARGIN = 0.25  # squares that the eye's near plane and its rounding may reach into a box


def occluders(sector_map: SectorMap, box: Box, edges: Edges, walls: Spans) -> Array:
    """Return (n, 7): the walls, risers and roof edges of `box`, which lies in the sector map."""
    own, sectors = edges.take(walls.edges), sector_map.sectors
    is_wall = is_closed(sector_map, own)
    if not sector_map.level.has_outside:
        return _occluder_rows(sector_map, own.take(is_wall), -np.inf, np.inf, _WALL)
    hides = is_wall | (walls.high <= sectors.floor[own.back])
    is_roofed = roofed_sectors(sector_map)
    goes_on = is_roofed[edges.back] | is_closed(sector_map, edges)
    feet, tops = np.full_like(walls.low, -np.inf), walls.high
    if sector_map.level.stack:
        goes_on &= _fills_opening(sector_map, edges)
        is_wall = is_wall & _fills_opening(sector_map, own)
        is_thick = own.back != VOID
        feet = np.where(is_thick, sectors.bottom[own.back], walls.low)
        tops = np.where(is_thick, sectors.floor[own.back], tops)
    eaves = edges.take(is_roofed[edges.front] & ~goes_on)
    middles = (eaves.starts + eaves.ends) / 2 + sector_map.box[:2]
    eaves = eaves.take(box.grown(1).contains_each(*middles.T))
    solids = _occluder_rows(sector_map, own, feet, tops, np.where(is_wall, _WALL, _RISER))
    return np.vstack([solids[hides], _occluder_rows(sector_map, eaves, 0, 0, _EAVES)])


def roofed_sectors(sector_map: SectorMap) -> Mask:
    """Return whether each sector has a ceiling and, among storeys, a floor as well."""
    sectors = sector_map.sectors
    return is_enclosed(sectors) if sector_map.level.stack else np.isfinite(sectors.ceiling)


def is_enclosed(sectors: Sectors) -> Mask:
    """Return whether each sector has both a floor and a ceiling of its own storey."""
    return np.asarray(sectors.is_open & np.isfinite(sectors.ceiling) & ~sectors.is_open_above)


def _fills_opening(sector_map: SectorMap, edges: Edges) -> Mask:
    """Return whether the sector behind each edge spans all the air in front, or is the seal."""
    sectors = sector_map.sectors
    tops = np.where(sectors.is_wall, sectors.floor, sectors.top)[edges.back]
    spans = sectors.bottom[edges.back] <= sectors.floor[edges.front]
    return np.asarray(spans & (tops >= sectors.ceiling[edges.front]) | (edges.back == VOID))


def gate_occluders(gates: Gates, storey: int) -> Array:
    """Return (n, 2, 7): each shut gate as an occluder, once for either side."""
    middles, half = (
        np.stack([each.real, each.imag], axis=1)
        for each in (gates.middles, gates.axes * gates.widths / 2)
    )
    feet = gates.floor if storey else np.full_like(gates.floor, -np.inf)
    rest = np.stack([feet, gates.top - 0.1, np.where(gates.has_top_face, _RISER, _WALL)], axis=1)
    return np.stack(
        [np.hstack([middles - way, middles + way, rest]) for way in (half, -half)], axis=1
    )


def _occluder_rows(
    sector_map: SectorMap,
    edges: Edges,
    feet: Array | float,
    tops: Array | float,
    kinds: Array | int,
) -> Array:
    """Return edges as (n, 7) occluders."""
    rows = np.empty((len(edges.front), 7))
    rows[:, :4] = np.hstack([edges.starts, edges.ends]) + 2 * sector_map.box[:2]
    rows[:, 4], rows[:, 5], rows[:, 6] = feet, tops, kinds
    return rows


class OcclusionHorizon:
    """The view's reach in each wedge. Angles run clockwise from ahead; distances are in cells."""

    def __init__(
        self,
        eye: Array,
        eye_y: float,
        yaw: float,
        half_fov: float,
        y_bounds: tuple[float, float],
        is_indoors: bool,
        square: int,
    ) -> None:
        """Begin with no occluders. `y_bounds` hold all that is to be culled."""
        self._eye, self._eye_y = complex(*eye), eye_y
        self._drop, self._rise = max(eye_y - y_bounds[0], 1e-3), max(y_bounds[1] - eye_y, 1e-3)
        self._turn = 1j * complex(math.cos(yaw), -math.sin(yaw))  # puts what lies ahead at angle 0
        self._half_fov, self._is_indoors = half_fov, is_indoors
        self._lines, self._ys_and_kinds = np.zeros((0, 2), complex), np.zeros((0, 3))
        self._cuts, self._reaches = np.array([-half_fov, half_fov]), np.full((1, 1), np.inf)
        self._near = _NEAR_MARGIN * square
        self.sees_sky = True

    @property
    def is_empty(self) -> bool:
        """Whether no occluder limits the view."""
        return not len(self._lines)

    def add(self, found: Array) -> None:
        """Add (n, 7) occluders, and recompute the wedges."""
        lines = (found[:, 0:4:2] + 1j * found[:, 1:4:2] - self._eye) * self._turn
        is_facing = (lines[:, 0].conj() * lines[:, 1]).imag > _EDGE_ON
        is_facing &= self._is_indoors | (found[:, 6] != _EAVES)
        lines = np.concatenate([self._lines, lines[is_facing]])
        ys_and_kinds = np.concatenate([self._ys_and_kinds, found[is_facing, 4:]])

        starts, ends = np.rint(np.angle(lines.T) * _ANGLES) / _ANGLES
        behind = np.flatnonzero(ends < starts - math.pi / 2)  # these are seen in two parts
        owners = np.concatenate([np.arange(len(lines)), behind])
        spans = np.stack([starts, ends]).take(owners, axis=1)
        spans[1, behind], spans[0, len(lines) :] = math.pi, -math.pi
        spans = spans.clip(-self._half_fov, self._half_fov)
        self._cuts = cuts = np.unique(np.append(spans, (-self._half_fov, self._half_fov)))
        firsts, stops = np.searchsorted(cuts, spans)
        which, numbers = expand_groups(np.maximum(stops - firsts, 0))
        wedges, owners = firsts.take(which) + numbers, owners.take(which)

        reaches, is_needed = self._wedge_reaches(
            wedges, lines.take(owners, axis=0), *ys_and_kinds.take(owners, axis=0).T
        )
        kept = np.bincount(owners[is_needed], minlength=len(lines)) > 0
        self._lines, self._ys_and_kinds = lines[kept], ys_and_kinds[kept]
        self._reaches = _sparse_table(reaches)

    def _wedge_reaches(
        self, wedges: Array, lines: Array, feet: Array, tops: Array, kinds: Array
    ) -> tuple[Array, Mask]:
        """Return each wedge's reach, and which of the occluders in the wedges still matter."""
        rays = np.exp(-1j * self._cuts)
        starts, along = lines[:, 0], lines[:, 1] - lines[:, 0]
        slants = np.maximum((rays.take([wedges, wedges + 1]) * along).imag, 1e-12)
        distances = (starts.conj() * along).imag / slants
        is_eaves, furthest = kinds == _EAVES, distances.max(axis=0)

        roofed = np.full(len(rays) - 1, np.inf if self._is_indoors else 0)
        if self._is_indoors and is_eaves.any():
            nearest = distances.min(axis=0) * np.cos(np.diff(self._cuts) / 2).take(wedges)
            np.minimum.at(roofed, wedges[is_eaves], nearest[is_eaves])
        is_roofed = (kinds == _WALL) & (furthest <= roofed.take(wedges))
        over, under = np.maximum(tops - self._eye_y, 1e-12), np.maximum(self._eye_y - feet, 1e-12)
        beyond = np.maximum(self._rise / over, self._drop / under)
        ends = np.where(is_roofed, furthest, furthest * np.maximum(beyond, 1))
        ends[is_eaves] = np.inf
        reaches = np.full(len(roofed), np.inf)
        np.minimum.at(reaches, wedges, ends)
        self.sees_sky = bool((reaches > roofed).any() or np.isinf(reaches).any())
        return reaches, is_eaves | (ends == reaches.take(wedges))

    def hides(self, corners: Array, side: float, margin: Array | float) -> Mask:
        """Return whether each square is hidden, given its (n, 2) top left corner and a margin."""
        lefts = corners[:, 0] - self._eye.real - margin
        tops = corners[:, 1] - self._eye.imag - margin
        sides = side + 2 * margin
        nearest = np.hypot(*(np.maximum(np.maximum(low, -low - sides), 0) for low in (lefts, tops)))
        angles = np.angle(
            (lefts + 1j * tops + sides * np.array([[0], [1], [1j], [1 + 1j]])) * self._turn
        )
        is_behind = np.ptp(angles, axis=0) > math.pi
        angles += math.tau * (is_behind & (angles < 0))
        spans = np.stack([angles.min(axis=0), angles.max(axis=0)])
        reaches = self._furthest(spans)
        if is_behind.any():
            reaches = np.maximum(reaches, self._furthest(spans - math.tau))
        return np.asarray((nearest > reaches) & (nearest > self._near))

    def _furthest(self, spans: Array) -> Array:
        """Return the greatest reach between each of (2, n) pairs of angles; 0 outside the view."""
        firsts, lasts = np.searchsorted(self._cuts[1:-1], spans)
        levels = np.log2(lasts - firsts + 1).astype(np.intp)
        found = np.maximum(
            self._reaches[levels, firsts], self._reaches[levels, lasts + 1 - (1 << levels)]
        )
        return np.asarray(
            np.where((spans[1] < -self._half_fov) | (spans[0] > self._half_fov), 0, found)
        )


def _sparse_table(values: Array) -> Array:
    """Return a range-maximum table: row k holds the maximum of the 2 ** k values from each on.

    >>> _sparse_table(np.array([1, 3, 2, 0])).tolist()
    [[1, 3, 2, 0], [3, 3, 2, 0], [3, 3, 2, 0]]
    """
    rows = np.tile(values, (len(values).bit_length(), 1))
    for level in range(1, len(rows)):
        rows[level], step = rows[level - 1], 1 << (level - 1)
        np.maximum(rows[level - 1, :-step], rows[level - 1, step:], out=rows[level, :-step])
    return rows
