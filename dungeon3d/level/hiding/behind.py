"""Finding the cells that only secrets lead to."""

import numpy as np

from ...grid import Array, Mask, adjacent_to, lookup, max_filter, true_cells
from ...grid.graphs import UNREACHED, Graph
from ...grid.regions import Regions, cells_of, find_regions, union_find
from ..level import Level
from ..navigation.reachability import RegionGraph, region_graph
from ..navigation.start import Start, find_start
from ..storeys import drop_links, stair_links


def cells_behind(level: Level, sealed: Level) -> list[Mask]:
    """Return (H, W) for each storey: the cells of `sealed` that can be reached only in `level`.

    `sealed` is `level` with secrets walled up. Locks count as open. A cell that cannot be reached
    at all, such as a statue's or a window's, goes with the room that it is in.
    """
    if not (start := find_start(sealed)):
        return [np.zeros(level.grid.shape, bool)] * level.storeys
    with_secrets, without = (
        [region_graph(one) for one in each.all_storeys] for each in (level, sealed)
    )
    seeds = _seeds(level, start, [graph.regions for graph in without])
    reached, shown = _reached(level, with_secrets, seeds), _reached(sealed, without, seeds)
    for cells, (cols, rows) in zip(shown, seeds, strict=True):
        cells[rows, cols] = True
    return list(map(_rooms_behind, level.all_storeys, sealed.all_storeys, reached, shown))


def _reached(level: Level, graphs: list[RegionGraph], seeds: list[Array]) -> list[Mask]:
    """Return, for each storey, the (H, W) cells to which a path leads from any (2, n) `seeds`."""
    regions = [graph.regions for graph in graphs]
    firsts = np.cumsum([0, *(len(each) + 1 for each in regions)])
    inner = [np.array(graph[1:]) + first for graph, first in zip(graphs, firsts, strict=False)]
    sources, targets = np.hstack([*inner, _links_between(level, regions, firsts)])
    starts = [each.label_at(*own) + n for each, own, n in zip(regions, seeds, firsts, strict=False)]
    found = Graph(firsts[-1], sources, targets).distances(np.concatenate(starts)) != UNREACHED
    return list(map(cells_of, regions, np.split(found, firsts[1:-1])))


def _links_between(level: Level, regions: list[Regions], firsts: Array) -> Array:
    """Return (2, n): the regions that stairs and drops lead from and to, in other storeys.

    The labels of each storey's `regions` are counted from its entry in `firsts`.
    """
    links = [np.zeros((2, 0), np.intp)]

    def link(first: int, second: int, cells: Array) -> None:
        labels = np.array(
            [regions[first].label_at(*cells[:2]), regions[second].label_at(*cells[2:])]
        )
        links.append(labels[:, labels.all(axis=0)] + firsts[[first, second], None])

    for number, storey in enumerate(level.all_storeys[1:], 1):
        link(number - 1, number, stair_links(level.all_storeys[number - 1]))
        links.append(links[-1][::-1])
        drops, landings = drop_links(storey)
        for landing in np.unique(landings).tolist():
            link(number, landing, drops[:, landings == landing])
    return np.hstack(links)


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


def touching(regions: Regions, cells: Mask) -> Mask:
    """Return, for each label from 0, whether its region holds or borders on one of `cells`."""
    near = (cells | adjacent_to(cells)) & regions.mask
    return np.bincount(regions.label_at(*true_cells(near)), minlength=len(regions) + 1) > 0


def _seeds(level: Level, start: Start, walkable: list[Regions]) -> list[Array]:
    """Return (2, n) for each storey: the cells that are known to be in front of the secrets.

    One is the start. A part of the level that is cut off from it, such as an upper floor drawn
    beside the lower, has one in its largest walkable region.
    """
    is_part = level.is_open & ~level.settings.of_kind("window")
    parts = [find_regions(lookup(is_part, each.grid)) for each in level.all_storeys]
    firsts = np.cumsum([0, *(len(each) + 1 for each in parts)])
    groups = union_find(firsts[-1], *_links_between(level, parts, firsts))
    places = np.hstack(
        [np.array([*each.firsts, np.full(len(each), n)]) for n, each in enumerate(walkable)]
    )
    labels = [part.label_at(*each.firsts) for part, each in zip(parts, walkable, strict=True)]
    owners = groups[np.concatenate(labels) + firsts[places[2]]]
    by_size = np.argsort(-np.concatenate([each.sizes for each in walkable]), kind="stable")
    largest = by_size[np.unique(owners[by_size], return_index=True)[1]]

    own, (col, row) = walkable[start.storey], np.array([[start.col], [start.row]])
    cols, rows = true_cells(own.mask)
    if len(cols) and not own.mask[start.row, start.col]:  # it is too near a wall
        nearest = np.hypot(cols - col, rows - row).argmin(keepdims=True)
        col, row = cols[nearest], rows[nearest]
    group = groups[parts[start.storey].label_at(col, row) + firsts[start.storey]]
    seeds = np.hstack([[col, row, [start.storey]], places[:, largest[owners[largest] != group]]])
    return [seeds[:2, seeds[2] == number] for number in range(level.storeys)]
