"""The lattice on which vaults and roofs are shaped: the cells of a box, cut into facets."""

from functools import cached_property

import numpy as np

from ...grid import Array, Box, Floats, Mask, upsample
from ...grid.grouping import hash_rows
from ..level import SQUARE
from ..sector_map import SectorMap

REACH = 3  # squares from which a wall or a step can shape a vault or a roof
# Pairs of slices that select neighbouring vertices: across, down and along both diagonals.
_FIRST, _LAST, _ALL = np.s_[:-1], np.s_[1:], np.s_[:]
_NEIGHBOURS = (
    ((_ALL, _FIRST), (_ALL, _LAST)),
    ((_FIRST, _ALL), (_LAST, _ALL)),
    ((_FIRST, _FIRST), (_LAST, _LAST)),
    ((_FIRST, _LAST), (_LAST, _FIRST)),
)
_OCTAVES = (2.9, 0.4), (1.2, 0.35), (0.5, 0.25)  # of noise: wavelength in squares, and weight


class Lattice:
    """(h, w) facets with (h + 1, w + 1) vertices, which follow smooth walls.

    Values are valid from REACH squares inside the sector map's outline.
    """

    def __init__(self, sector_map: SectorMap, cuts: tuple[float, ...]) -> None:
        """`cuts` are the fractions of a cell's side at which facets begin, from 0."""
        self.sector_map, self.level, self.box = sector_map, sector_map.level, sector_map.box
        self.per_cell, self._cuts = len(cuts), np.array(cuts)
        self.cols, self.rows = (
            np.append(np.arange(first, last)[:, None] + self._cuts, last)
            for first, last in (self.box[::2], self.box[1::2])
        )

    @cached_property
    def moves(self) -> Array:
        """How far smoothing moves each vertex: complex, in cells."""
        if not (corners := self.sector_map.corners):
            return np.zeros((len(self.rows), len(self.cols)), np.complex64)
        whole = np.indices((self.box.width + 1, self.box.height + 1)).T
        moves = (corners.moved_positions(whole, False) - whole) @ (1, 1j)
        for _ in range(2):
            between = moves[:-1, None] + self._cuts[:, None] * np.diff(moves, axis=0)[:, None]
            moves = np.vstack([between.reshape(-1, moves.shape[1]), moves[-1:]]).T
        return np.asarray(moves, np.complex64)

    @cached_property
    def points(self) -> Array:
        """The position of each vertex in the level's grid space: column + i × row."""
        return np.asarray(self.cols + 1j * self.rows[:, None] + self.moves)

    def slices(self, box: Box) -> tuple[slice, slice]:
        """Return the rows and columns of the facets in a box of cells."""
        return Box(*(self.per_cell * each for each in box.relative_to(self.box))).slices

    def facets(self, cells: Array) -> Array:
        """Repeat the (H, W) values of cells for each of their facets."""
        return upsample(cells, self.per_cell)

    def least_around(self, cells: Array) -> Array:
        """Return, for each vertex, the least of the (H, W) values of the cells that it touches."""
        padded = np.pad(self.facets(cells), 1, "edge")
        rows = np.minimum(padded[:-1], padded[1:])
        return np.asarray(np.minimum(rows[:, :-1], rows[:, 1:]))

    def distances(self, cells: Mask) -> Floats:
        """Return each vertex's distance from some cells, in world units, up to REACH squares."""
        found = self.envelope(np.where(cells, 0, REACH * SQUARE), 1)
        return np.round(found, 4)

    def envelope(self, cells: Array, slope: float) -> Floats:
        """Return the highest surface, no steeper than `slope`, under the (H, W) values of cells.

        It is a chamfer distance transform. Between square walls its metric is Chebyshev's, which
        gives groins, hips and valleys along the diagonals of facets.
        """
        found = self.least_around(cells.astype(np.float32))
        if found.min() == found.max():
            return found
        rises = [np.float32(slope) * each for each in self._lengths]
        for _ in range(REACH * self.level.square_cells * self.per_cell):
            before = found.copy()
            for (here, there), rise in zip(_NEIGHBOURS, rises, strict=True):
                np.minimum(found[here], before[there] + rise, out=found[here])
                np.minimum(found[there], before[here] + rise, out=found[there])
            if np.array_equal(found, before):
                break
        return found

    def noise(self, seed: int, frequency: float = 1) -> Floats:
        """Return `fractal_noise` at each vertex."""
        return fractal_noise(frequency * self.points / self.level.square_cells, seed)

    @cached_property
    def _lengths(self) -> list[Array]:
        """The world distance between the vertices of each of _NEIGHBOURS."""
        steps = [self.points[here] - self.points[there] for here, there in _NEIGHBOURS]
        if self.level.settings.walls == "square":
            steps = [np.maximum(np.abs(each.real), np.abs(each.imag)) for each in steps]
        return [(np.abs(each) * self.level.cell_size).astype(np.float32) for each in steps]


def facet_corners(vertices: Array) -> Array:
    """Return (h, w, 4): each facet's vertex values, clockwise from its top left."""
    return np.stack([vertices[:-1, :-1], vertices[:-1, 1:], vertices[1:, 1:], vertices[1:, :-1]], 2)


def fractal_noise(points: Array, seed: int) -> Floats:
    """Return value noise from 0 to 1 at complex points, which are in squares."""
    total = np.zeros(points.shape)
    for octave, (wavelength, weight) in enumerate(_OCTAVES):
        turned = points * np.exp(1j * (octave + 0.5)) / wavelength  # off the axes of the walls
        (x, across), (y, down) = np.divmod(turned.real, 1), np.divmod(turned.imag, 1)
        x, y = x.astype(np.int64), y.astype(np.int64)
        for right, below in np.ndindex(2, 2):
            share = np.abs((1 - right - across) * (1 - below - down))
            total += weight * share * hash_rows(x + right, y + below, seed + octave) / 2**32
    return np.clip(2 * total - 0.5, 0, 1).astype(np.float32)
