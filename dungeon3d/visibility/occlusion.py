"""How far one can see in each direction of the plan.

The ends of the walls cut the view into wedges, and in each wedge the nearest wall ends the sight.
That is exact under a roof. Once a line of sight has passed out under the open sky, a wall ends it
only where nothing in the level could rise above that wall.
"""

import math

import numpy as np

from ..grid import Array, Box, Mask
from ..grid.grouping import expand_groups
from ..level.edges import Edges, Spans, is_closed
from ..level.gates import Gates
from ..level.sector_map import SectorMap

# An occluder is a row of six: from and to in the level's grid space, the y of its top, and one of:
_RISER, _WALL, _WAY_OUT = range(3)  # the last is no wall, but the edge of a roof
NO_OCCLUDERS = np.zeros((0, 6))
_ANGLES = 1e9  # to a radian; walls that end in one line of sight must leave no wedge between them
_EDGE_ON = 1e-6  # twice the area between a wall and the eye
_AT_HAND = 0.25  # cells that the eye's near plane and its rounding may reach into a box


def occluders(sector_map: SectorMap, box: Box, edges: Edges, walls: Spans) -> Array:
    """Those of `box`, which lies in the terrain."""
    own, sectors = edges.take(walls.edges), sector_map.sectors
    is_wall = is_closed(sector_map, own)
    if not sector_map.level.has_outside:
        return _rows(sector_map, own.take(is_wall), np.inf, _WALL)
    hides = is_wall | (walls.high <= sectors.floor[own.back])
    is_roofed = np.isfinite(sectors.ceiling)
    ways_out = edges.take(
        is_roofed[edges.front] & ~is_roofed[edges.back] & ~is_closed(sector_map, edges)
    )
    middles = (ways_out.starts + ways_out.ends) / 2 + sector_map.box[:2]
    return np.vstack(
        [
            _rows(
                sector_map,
                own.take(hides),
                walls.high[hides],
                np.where(is_wall, _WALL, _RISER)[hides],
            ),
            _rows(sector_map, ways_out.take(box.grown(1).covers(*middles.T)), 0, _WAY_OUT),
        ]
    )


def gate_occluders(gates: Gates) -> Array:
    """(n, 2, 6): each gate when it is shut, from either side."""
    middles = np.stack([gates.cols, gates.rows], axis=1) + 0.5
    half = np.stack([gates.spans_x, ~gates.spans_x], axis=1) / 2
    rest = np.stack([gates.top - 0.1, np.where(gates.has_lid, _RISER, _WALL)], axis=1)
    return np.stack(
        [np.hstack([middles - way, middles + way, rest]) for way in (half, -half)], axis=1
    )


def _rows(sector_map: SectorMap, edges: Edges, tops: Array | float, kinds: Array | int) -> Array:
    rows = np.empty((len(edges.front), 6))
    rows[:, :4] = np.hstack([edges.starts, edges.ends]) + 2 * sector_map.box[:2]
    rows[:, 4], rows[:, 5] = tops, kinds
    return rows


class OcclusionHorizon:
    """Angles run clockwise from straight ahead, and distances are in cells."""

    def __init__(
        self,
        eye: Array,
        eye_y: float,
        yaw: float,
        half_sweep: float,
        highest: float,
        is_indoors: bool,
    ) -> None:
        """`highest` is the y above which nothing stands."""
        self._eye, self._eye_y, self._rise = complex(*eye), eye_y, highest - eye_y
        self._turn = 1j * complex(math.cos(yaw), -math.sin(yaw))  # puts what lies ahead at angle 0
        self._sweep, self._is_indoors = half_sweep, is_indoors
        self._lines, self._facts = np.zeros((0, 2), complex), np.zeros((0, 2))
        self._cuts, self._reaches = np.array([-half_sweep, half_sweep]), np.full((1, 1), np.inf)
        self.sees_sky = True

    @property
    def is_empty(self) -> bool:
        return not len(self._lines)

    def add(self, found: Array) -> None:
        lines = (found[:, 0:4:2] + 1j * found[:, 1:4:2] - self._eye) * self._turn
        is_facing = (lines[:, 0].conj() * lines[:, 1]).imag > _EDGE_ON
        is_facing &= self._is_indoors | (found[:, 5] != _WAY_OUT)
        lines = np.concatenate([self._lines, lines[is_facing]])
        facts = np.concatenate([self._facts, found[is_facing, 4:]])

        starts, ends = np.rint(np.angle(lines.T) * _ANGLES) / _ANGLES
        behind = np.flatnonzero(ends < starts - math.pi / 2)  # these are seen in two parts
        owners = np.concatenate([np.arange(len(lines)), behind])
        spans = np.stack([starts, ends]).take(owners, axis=1)
        spans[1, behind], spans[0, len(lines) :] = math.pi, -math.pi
        spans = spans.clip(-self._sweep, self._sweep)
        self._cuts = cuts = np.unique(np.append(spans, (-self._sweep, self._sweep)))
        firsts, stops = np.searchsorted(cuts, spans)
        which, numbers = expand_groups(np.maximum(stops - firsts, 0))
        wedges, owners = firsts.take(which) + numbers, owners.take(which)

        reaches, is_needed = self._sights(
            wedges, lines.take(owners, axis=0), *facts.take(owners, axis=0).T
        )
        kept = np.bincount(owners[is_needed], minlength=len(lines)) > 0
        self._lines, self._facts, self._reaches = lines[kept], facts[kept], _doubled(reaches)

    def _sights(self, wedges: Array, lines: Array, tops: Array, kinds: Array) -> tuple[Array, Mask]:
        """Each wedge's reach, and which of the occluders in it have a say."""
        rays = np.exp(-1j * self._cuts)
        starts, along = lines[:, 0], lines[:, 1] - lines[:, 0]
        slants = np.maximum((rays.take([wedges, wedges + 1]) * along).imag, 1e-12)
        distances = (starts.conj() * along).imag / slants
        is_way_out, furthest = kinds == _WAY_OUT, distances.max(axis=0)

        roofed = np.full(len(rays) - 1, np.inf if self._is_indoors else 0)
        if self._is_indoors and is_way_out.any():
            nearest = distances.min(axis=0) * np.cos(np.diff(self._cuts) / 2).take(wedges)
            np.minimum.at(roofed, wedges[is_way_out], nearest[is_way_out])
        is_roofed = (kinds == _WALL) & (furthest <= roofed.take(wedges))
        over = np.maximum(tops - self._eye_y, 1e-12)
        ends = np.where(is_roofed, furthest, furthest * np.maximum(self._rise / over, 1))
        ends[is_way_out] = np.inf
        reaches = np.full(len(roofed), np.inf)
        np.minimum.at(reaches, wedges, ends)
        self.sees_sky = bool((reaches > roofed).any() or np.isinf(reaches).any())
        return reaches, is_way_out | (ends == reaches.take(wedges))

    def hides(self, corners: Array, side: float, margin: Array | float) -> Mask:
        """For squares, by their (n, 2) top left corners, each grown by a margin."""
        lefts, tops = (
            corners[:, 0] - self._eye.real - margin,
            corners[:, 1] - self._eye.imag - margin,
        )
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
        return np.asarray((nearest > reaches) & (nearest > _AT_HAND))

    def _furthest(self, spans: Array) -> Array:
        """The greatest reach between each of (2, n) pairs of angles; 0 outside the picture."""
        firsts, lasts = np.searchsorted(self._cuts[1:-1], spans)
        levels = np.log2(lasts - firsts + 1).astype(np.intp)
        found = np.maximum(
            self._reaches[levels, firsts], self._reaches[levels, lasts + 1 - (1 << levels)]
        )
        return np.asarray(np.where((spans[1] < -self._sweep) | (spans[0] > self._sweep), 0, found))


def _doubled(values: Array) -> Array:
    """Row k holds the greatest of the 2 ** k values from each on, so two rows cover any range.

    >>> _doubled(np.array([1, 3, 2, 0])).tolist()
    [[1, 3, 2, 0], [3, 3, 2, 0], [3, 3, 2, 0]]
    """
    rows = np.tile(values, (len(values).bit_length(), 1))
    for level in range(1, len(rows)):
        rows[level], step = rows[level - 1], 1 << (level - 1)
        np.maximum(rows[level - 1, :-step], rows[level - 1, step:], out=rows[level, :-step])
    return rows
