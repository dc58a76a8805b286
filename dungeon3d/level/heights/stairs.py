"""How each patch of stairs climbs.

Every corner of a stair cell gets a whole number: how many treads lie below it. It follows from
the corner's distances to the patch's foot and head, so a flight climbs evenly round any bend.
"""

from typing import NamedTuple

import numpy as np

from ...errors import DungeonError
from ...grid import COMPASS, Array, Box, crop, lookup, read_cells, take_rows, true_cells
from ...grid.graphs import UNREACHED, Graph
from ...grid.grouping import distinct
from ...grid.regions import find_regions
from ..cache import cached_per_region
from ..level import Level
from .sectors import floor_tiles, on_the_ground, tile_sectors

MAX_STAIRS = 1_000_000  # cells
CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])  # side n of COMPASS runs from the nth on
_HIGHEST_TREAD = 0.25
_OTHER_CORNERS = [other for corner in range(4) for other in range(4) if other != corner]


class Stairs(NamedTuple):
    """A row for each stair cell, in reading order."""

    cols: Array
    rows: Array
    corners: Array  # (n, 4) treads below each of CORNERS
    floor: Array  # (n, 2): y at the patch's foot, and what each tread adds to it
    ceiling: Array  # (n, 2)

    def take(self, which: Array) -> "Stairs":
        return take_rows(self, which)

    def heights(self, treads: Array) -> tuple[Array, Array]:
        """Each cell's floor and ceiling, so many treads up."""
        floor, ceiling = (y[:, 0] + treads * y[:, 1] for y in (self.floor, self.ceiling))
        return floor, ceiling


def require_stairs(level: Level) -> None:
    if (count := level.cell_counts[level.settings.of_kind("stairs")].sum()) > MAX_STAIRS:
        raise DungeonError(f"{count:,} cells of stairs are over the limit of {MAX_STAIRS:,}")


_NONE = np.zeros((0, 4), np.int32)
NO_STAIRS = Stairs(_NONE[:, 0], _NONE[:, 0], _NONE, _NONE[:, :2] / 1, _NONE[:, :2] / 1)


@cached_per_region(lambda level: level.settings.of_kind("stairs"))
def find_stairs(level: Level, box: Box) -> Stairs:
    is_stairs = level.settings.of_kind("stairs")
    if not level.cell_counts[is_stairs].any():
        return NO_STAIRS
    if not (mask := lookup(is_stairs, crop(level.grid, box))).any():
        return NO_STAIRS
    cols, rows = true_cells(mask)
    patches = find_regions(mask).label_at(cols, rows) - 1

    sectors = tile_sectors(level)
    cells = on_the_ground(level, floor_tiles(level, box), box)
    own = sectors.take(cells[rows, cols])
    beside = np.stack([read_cells(cells, cols + x, rows + y) for x, y in COMPASS], axis=1)
    touches = (sectors.is_open & ~sectors.is_stairs)[beside]
    floors = sectors.floor[beside].astype(float)
    low = _least(np.where(touches, floors, np.inf), patches)
    high = -_least(np.where(touches, -floors, np.inf), patches)
    low, high = (np.where(np.isfinite(y), y, _least(own.floor, patches)) for y in (low, high))
    foot, head = (touches & (floors == y[:, None]) for y in (low, high))

    to_foot, to_head = _distances(_corner_nodes(mask, cols, rows), patches, foot, head)
    length = np.maximum(_least(to_foot + to_head, patches), 1)
    treads = length * np.ceil((high - low) / _HIGHEST_TREAD / length - 1e-6)
    shares = np.where(to_foot == to_head, 0.5, to_foot / np.maximum(to_foot + to_head, 1))
    ends = [_least(np.where(end, sectors.ceiling[beside], np.inf), patches) for end in (foot, head)]
    ceiling = _ceilings(level, own.floor_tile, np.stack([low, high], 1), np.stack(ends, 1))
    per_tread = 1 / np.maximum(treads, 1)
    return Stairs(
        cols + box.left,
        rows + box.top,
        np.rint(shares * treads[:, None]).astype(np.int32),
        np.stack([low, (high - low) * per_tread], axis=1),
        np.stack([ceiling[:, 0], np.diff(np.nan_to_num(ceiling))[:, 0] * per_tread], axis=1),
    )


def _least(values: Array, patches: Array) -> Array:
    """(n,): the least of the (n,) or (n, 4) values in each cell's patch."""
    least = np.full(patches.max() + 1, np.inf)
    np.minimum.at(least, patches, values.reshape(len(patches), -1).min(axis=1).astype(float))
    return least.take(patches)


def _corner_nodes(mask: Array, cols: Array, rows: Array) -> Array:
    """(n, 4) numbers for the cells' corners. Cells that meet only at one do not share it."""
    keys = []
    for x, y in CORNERS.tolist():
        across, down = cols + 2 * x - 1, rows + 2 * y - 1
        is_alone = ~read_cells(mask, across, rows) & ~read_cells(mask, cols, down)
        corner = (rows + y).astype(np.int64) * (mask.shape[1] + 1) + cols + x
        keys.append(2 * corner + (is_alone & bool(y)))
    each = np.stack(keys, axis=1)
    return np.searchsorted(distinct(each.ravel()), each).astype(np.int32)


def _distances(nodes: Array, patches: Array, foot: Array, head: Array) -> tuple[Array, Array]:
    """(n, 4) each: from every corner to the foot and to the head. Those are masks of sides.

    Stairs in the open have the low floor along their flanks too, and stairs in a cutting the high
    one. A side is a true end only if nothing near it is further from the other end.
    """
    sources, targets = nodes.repeat(3, axis=1).ravel(), nodes[:, _OTHER_CORNERS].ravel()
    graph = Graph(int(nodes.max()) + 1, sources, targets)

    def distances(sides: Array) -> Array:
        found = graph.distances(nodes[sides | np.roll(sides, 1, axis=1)])
        return np.where(found == UNREACHED, 0, found)

    def true_ends(sides: Array, away: Array) -> Array:
        is_peak = np.ones(len(away), bool)
        is_peak[sources[away[targets] > away[sources]]] = False
        ends = sides & is_peak[nodes] & np.roll(is_peak[nodes], -1, axis=1)
        return np.where(_least(~ends, patches)[:, None] == 0, ends, sides)

    # The end with fewer sides is the surer one to begin from.
    from_foot = (np.bincount(patches, foot.sum(axis=1) - head.sum(axis=1)) <= 0)[patches, None]
    first, second = np.where(from_foot, foot, head), np.where(from_foot, head, foot)
    to_second = distances(true_ends(second, distances(first)))
    to_first = distances(true_ends(first, to_second))
    pair = to_first[nodes], to_second[nodes]
    return np.where(from_foot, *pair), np.where(from_foot, *pair[::-1])


def _ceilings(level: Level, tiles: Array, floors: Array, ends: Array) -> Array:
    """(n, 2): at the foot and the head. Unless its tile says otherwise, it joins those there."""
    headroom = np.array([tile.headroom or np.nan for tile in level.tiles])[tiles, None]
    is_roofed: Array = np.isfinite(ends.min(axis=1)) | (not level.has_sky)
    for says in True, False:
        is_roofed[np.array([tile.ceiling is says for tile in level.tiles])[tiles]] = says
    joined = np.where(np.isfinite(ends), ends, floors + level.settings.wall_height)
    ceilings = np.where(np.isnan(headroom), joined, floors + headroom)
    return np.where(is_roofed[:, None], ceilings, np.inf)
