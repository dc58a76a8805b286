"""The slope of each staircase, which is a connected region of stair cells.

Every corner of a stair cell gets an integer: the number of treads below it. It is interpolated from
the corner's distances to the staircase's foot and head, so stairs climb evenly round a bend.
"""

from functools import reduce
from typing import NamedTuple

import numpy as np

from ...errors import FileError
from ...grid import COMPASS, Array, Box, crop, lookup, read_cells, take_rows, true_cells
from ...grid.graphs import UNREACHED, Graph
from ...grid.grouping import key_ranks
from ...grid.regions import find_regions
from ..cache import cached_per_region
from ..level import Level
from .sectors import plain_sector_indices, tile_sectors

MAX_STAIRS = 1_000_000  # cells
# A cell's corners, clockwise from its top left. Side n of COMPASS begins at corner n.
CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
_MAX_TREAD_RISE = 0.25  # world units
# For each of a cell's four corners in turn, the indices of the other three.
_OTHER_CORNERS = [other for corner in range(4) for other in range(4) if other != corner]


class Stairs(NamedTuple):
    """A table with a row for each stair cell, in reading order."""

    cols: Array
    rows: Array
    corners: Array  # (n, 4) treads below each of CORNERS
    floor: Array  # (n, 2) world y at the staircase's foot, and its rise per tread
    ceiling: Array  # (n, 2) world y of the ceiling at the foot, and its rise per tread

    def take(self, which: Array) -> "Stairs":
        """Select stair cells by index or by mask."""
        return take_rows(self, which)

    def heights(self, treads: Array) -> tuple[Array, Array]:
        """Return the y of each cell's floor and ceiling, `treads` treads above the foot."""
        floor, ceiling = (y[:, 0] + treads * y[:, 1] for y in (self.floor, self.ceiling))
        return floor, ceiling


def require_stairs(level: Level) -> None:
    """Raise FileError if a level has too many stair cells."""
    if (count := level.cell_counts[level.settings.of_kind("stairs")].sum()) > MAX_STAIRS:
        raise FileError(
            level.label, f"{count:,} cells of stairs are over the limit of {MAX_STAIRS:,}"
        )


_NONE = np.zeros((0, 4), np.int32)
NO_STAIRS = Stairs(_NONE[:, 0], _NONE[:, 0], _NONE, _NONE[:, :2] / 1, _NONE[:, :2] / 1)


@cached_per_region(lambda level: level.settings.of_kind("stairs"))
def find_stairs(level: Level, box: Box) -> Stairs:
    """Find the stair cells in a box, and how they climb from the lowest floor to the highest."""
    is_stairs = level.settings.of_kind("stairs")
    if not level.cell_counts[is_stairs].any():
        return NO_STAIRS
    if not (mask := lookup(is_stairs, crop(level.grid, box))).any():
        return NO_STAIRS
    cols, rows = true_cells(mask)
    regions = find_regions(mask).label_at(cols, rows) - 1

    sectors, cells = tile_sectors(level), plain_sector_indices(level, box)
    own = sectors.take(cells[rows, cols])
    beside = np.stack([read_cells(cells, cols + x, rows + y) for x, y in COMPASS], axis=1)
    touches = (sectors.is_open & ~sectors.is_stairs)[beside]
    floors = sectors.floor[beside].astype(float)
    low = region_min(np.where(touches, floors, np.inf), regions)
    high = -region_min(np.where(touches, -floors, np.inf), regions)
    low, high = (np.where(np.isfinite(y), y, region_min(own.floor, regions)) for y in (low, high))
    foot, head = (touches & (floors == y[:, None]) for y in (low, high))

    ends = [
        region_min(np.where(end, sectors.ceiling[beside], np.inf), regions) for end in (foot, head)
    ]
    ceiling = _ceilings_at_ends(level, own.floor_tile, np.stack([low, high], 1), np.stack(ends, 1))
    to_ends = _distances_to_ends(CornerGraph(mask, cols, rows), regions, foot, head)
    cols, rows = cols + box.left, rows + box.top
    return sloped_stairs(level, cols, rows, regions, to_ends, (low, high), ceiling)


def sloped_stairs(
    level: Level,
    cols: Array,
    rows: Array,
    regions: Array,
    to_ends: tuple[Array, Array],
    floors: tuple[Array, Array],
    ceiling: Array,
) -> Stairs:
    """Number the treads of stair cells, given what each has at its staircase's foot and head.

    `to_ends` are its corners' distances, (n, 4) each; `floors` are (n,), and `ceiling` is (n, 2).
    """
    (to_foot, to_head), (low, high) = to_ends, floors
    length = np.maximum(region_min(to_foot + to_head, regions), 1)
    treads = _tread_counts(high - low, length, level.square_cells)
    fractions = np.where(to_foot == to_head, 0.5, to_foot / np.maximum(to_foot + to_head, 1))
    climbed, per_tread = fractions * treads[:, None], 1 / np.maximum(treads, 1)
    corners = np.where((treads < length)[:, None], np.ceil(climbed - 1e-6), np.rint(climbed))
    return Stairs(
        cols,
        rows,
        corners.astype("i4"),
        np.stack([low, (high - low) * per_tread], axis=1),
        np.stack([ceiling[:, 0], np.diff(np.nan_to_num(ceiling))[:, 0] * per_tread], axis=1),
    )


def _tread_counts(rise: Array, length: Array, square: int) -> Array:
    """Return how many treads climb `rise` world units in `length` cells.

    Each square has as many, and either a cell is a whole number of treads or a tread is of cells.
    """
    per_square = np.ceil(rise / _MAX_TREAD_RISE / (length / square) - 1e-6)
    depth = square // np.maximum(per_square, 1)  # cells
    deep = np.ceil(length / np.maximum(depth, 1)) * (rise > 0)
    return np.where(depth > 0, deep, length * np.ceil(per_square / square))


def region_min(values: Array, regions: Array) -> Array:
    """Return (n,): for each cell, the minimum of the (n,) or (n, 4) values over its region."""
    least = np.full(regions.max() + 1, np.inf)
    own = reduce(np.minimum, values.reshape(len(regions), -1).T)  # `min` is slow along short rows
    np.minimum.at(least, regions, own.astype(float))
    return least.take(regions)


def _corner_nodes(mask: Array, cols: Array, rows: Array) -> Array:
    """Number the cells' corners, (n, 4). Cells that touch only diagonally do not share one."""
    keys = []
    for x, y in CORNERS.tolist():
        across, down = cols + 2 * x - 1, rows + 2 * y - 1
        is_alone = ~read_cells(mask, across, rows) & ~read_cells(mask, cols, down)
        corner = (rows + y).astype(np.int64) * (mask.shape[1] + 1) + cols + x
        keys.append(2 * corner + (is_alone & bool(y)))
    each = np.stack(keys, axis=1)
    return key_ranks(each.ravel()).reshape(-1, 4)


class CornerGraph:
    """The corners of stair cells, each linked to the other corners of its cells."""

    def __init__(self, mask: Array, cols: Array, rows: Array) -> None:
        self.nodes = nodes = _corner_nodes(mask, cols, rows)  # (n, 4)
        self._links = nodes.repeat(3, axis=1).ravel(), nodes[:, _OTHER_CORNERS].ravel()
        self._graph = Graph(int(nodes.max()) + 1, *self._links)
        self._distances: dict[bytes, Array] = {}

    def distances(self, sides: Array) -> Array:
        """Return each node's distance from an (n, 4) mask of cell sides; 0 if it has none."""
        if (key := sides.tobytes()) not in self._distances:
            found = self._graph.distances(self.nodes[sides | np.roll(sides, 1, axis=1)])
            self._distances[key] = np.where(found == UNREACHED, 0, found)
        return self._distances[key]

    def peaks(self, distances: Array) -> Array:
        """Return the nodes at which distances have a local maximum."""
        (sources, targets), is_peak = self._links, np.ones(len(distances), bool)
        is_peak[sources[distances[targets] > distances[sources]]] = False
        return is_peak

    def true_ends(self, sides: Array, away: Array, regions: Array, otherwise: Array) -> Array:
        """Keep the (n, 4) sides at a peak of `away`; a region with none gets `otherwise`."""
        is_peak = self.peaks(away)[self.nodes]
        ends = sides & is_peak & np.roll(is_peak, -1, axis=1)
        return np.where(region_min(~ends, regions)[:, None] == 0, ends, otherwise)


def _distances_to_ends(
    graph: CornerGraph, regions: Array, foot: Array, head: Array
) -> tuple[Array, Array]:
    """Return each corner's distances to its staircase's foot and head, (n, 4) each.

    `foot` and `head` are (n, 4) masks of the cell sides beside the lowest and the highest floor.
    Free-standing stairs have the low floor along their flanks too, and stairs in a cutting the high
    one. So a side is a true end only where the distance from the other end has a local maximum.
    """
    # Begin from the end with fewer sides, which is less likely to include a flank.
    from_foot = (np.bincount(regions, foot.sum(axis=1) - head.sum(axis=1)) <= 0)[regions, None]
    first, second = np.where(from_foot, foot, head), np.where(from_foot, head, foot)
    to_second = graph.distances(graph.true_ends(second, graph.distances(first), regions, second))
    to_first = graph.distances(graph.true_ends(first, to_second, regions, first))
    pair = to_first[graph.nodes], to_second[graph.nodes]
    return np.where(from_foot, *pair), np.where(from_foot, *pair[::-1])


def _ceilings_at_ends(level: Level, tiles: Array, floors: Array, ends: Array) -> Array:
    """Return (n, 2): the y of the ceiling at the foot and head of each cell's staircase.

    It meets `ends`, the ceilings beside them, unless the tile sets `headroom` or `ceiling`.
    """
    headroom = np.array([tile.headroom or np.nan for tile in level.tiles])[tiles, None]
    is_roofed: Array = np.isfinite(ends.min(axis=1)) | (not level.has_sky)
    for setting in True, False:
        is_roofed[np.array([tile.ceiling is setting for tile in level.tiles])[tiles]] = setting
    joined = np.where(np.isfinite(ends), ends, floors + level.settings.wall_height)
    ceilings = np.where(np.isnan(headroom), joined, floors + headroom)
    return np.where(is_roofed[:, None], ceilings, np.inf)
