"""Finding the cells that only secrets lead to."""

import numpy as np

from ...grid import Array, Mask, adjacent_to, lookup, max_filter, true_cells
from ...grid.regions import Regions, cells_of, find_regions, touching, union_find
from ..level import Level
from ..navigation.clearance import arrival_cell
from ..navigation.reachability import RegionGraph, region_graph
from ..navigation.start import unfolded_start
from ..navigation.storey_steps import storey_steps
from ..navigation.unfolding import fold, folded, unfold, unfolded
from ..rules import landings


def cells_behind(level: Level, sealed: Level) -> list[Mask]:
    """Return (H, W) for each storey: the cells of `sealed` that can be reached only in `level`.

    `sealed` is `level` with secrets walled up. Locks count as open, and teleporters as working. A
    cell that cannot be reached at all, such as a statue's or a window's, goes with its room.
    """
    whole, without = unfolded(level), unfolded(sealed)
    if not (start := unfolded_start(without)):
        return [np.zeros(level.grid.shape, bool)] * level.storeys
    graph = region_graph(without)
    cols, rows = _seeds(whole, start, graph.regions)
    reached, shown = (
        _reached(*each, cols, rows) for each in ((whole, region_graph(whole)), (without, graph))
    )
    shown[rows, cols] = True
    storeys = level.all_storeys, sealed.all_storeys, fold(level, reached), fold(level, shown)
    return list(map(_rooms_behind, *storeys))


def _reached(level: Level, graph: RegionGraph, cols: Array, rows: Array) -> Mask:
    """Return the cells of an unfolded level to which a way leads from any of some cells."""
    regions = graph.regions
    sources, targets = np.hstack([graph[1:], _labels_of(regions, _jumps(level, regions.mask))])
    starts = regions.label_at(cols, rows)
    return cells_of(regions, RegionGraph(regions, sources, targets).reached_from(starts))


def _jumps(level: Level, cells: Mask) -> Array:
    """Return (4, n) links from each cell of a teleporter to the one of `cells` that it leads to."""
    links = [np.zeros((4, 0), np.intp)]
    for name, place in landings(level).items():
        pads = level.find(np.array([tile.leads_to == name for tile in level.tiles]))
        links.append(np.array(np.broadcast_arrays(*pads, *arrival_cell(level, cells, *place[:2]))))
    return np.hstack(links)


def _labels_of(regions: Regions, links: Array) -> Array:
    """Return (2, n): the regions from and to which those of (4, n) links lead that join two."""
    labels = np.array([regions.label_at(*links[:2]), regions.label_at(*links[2:])])
    return labels[:, labels.all(axis=0)]


def _rooms_behind(level: Level, sealed: Level, reached: Mask, shown: Mask) -> Mask:
    """Return the cells of one storey that go with those that are `reached` but not `shown`."""
    is_open = lookup(sealed.is_open | sealed.settings.of_kind("hole"), sealed.grid)
    behind = reached & is_open & ~shown
    windows = lookup(level.settings.of_kind("window"), level.grid)
    # The body's centre keeps away from walls, so each side takes the rest within a square of it.
    secrets = level.grid != sealed.grid
    by_secrets = max_filter(secrets, level.square_cells - 1)
    for _ in range(level.square_cells - 1):
        shown |= adjacent_to(shown) & is_open & ~windows & (by_secrets | ~behind)
        behind = (behind | (adjacent_to(behind) & is_open & ~windows)) & ~shown
    rest = find_regions(is_open & ~windows & ~shown & ~behind)
    behind |= cells_of(rest, touching(rest, behind | secrets) & ~touching(rest, shown))
    panes = find_regions(windows & ~shown)
    return behind | cells_of(panes, touching(panes, behind))


def _seeds(level: Level, start: tuple[int, int], walkable: Regions) -> Array:
    """Return (2, n): the cells of an unfolded level that are known to be in front of the secrets.

    One is the start. A part of the level that is cut off from it, such as an upper floor drawn
    beside the lower, has one in its largest walkable region.
    """
    # As painted, since a secret at the foot of a flight decides what floor is cut away over it.
    grid = unfold(level, [each.grid for each in folded(level).all_storeys])
    parts = find_regions(lookup(level.is_open & ~level.settings.of_kind("window"), grid))
    links = np.hstack([storey_steps(level)[:4], _jumps(level, parts.mask)])
    groups = union_find(len(parts) + 1, *_labels_of(parts, links))
    owners = groups[parts.label_at(*walkable.firsts)]
    by_size = np.argsort(-walkable.sizes, kind="stable")
    largest = by_size[np.unique(owners[by_size], return_index=True)[1]]

    (col, row), (cols, rows) = np.array(start)[:, None], true_cells(walkable.mask)
    if len(cols) and not walkable.mask[start[::-1]]:  # it is too near a wall
        nearest = np.hypot(cols - col, rows - row).argmin(keepdims=True)
        col, row = cols[nearest], rows[nearest]
    others = largest[owners[largest] != groups[parts.label_at(col, row)]]
    return np.hstack([[col, row], np.array(walkable.firsts)[:, others]])
