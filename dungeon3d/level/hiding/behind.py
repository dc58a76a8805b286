"""Finding the cells that only secrets lead to."""

import numpy as np

from ...grid import Array, Mask, adjacent_to, lookup, max_filter, true_cells
from ...grid.regions import Regions, find_regions
from ..level import Level
from ..navigation.reachability import region_graph
from ..navigation.start import find_start


def cells_behind(level: Level, sealed: Level) -> Mask:
    """Return (H, W): the open cells of `sealed` that can be reached only in `level`.

    `sealed` is `level` with secrets walled up. Locks count as open. A cell that cannot be reached
    at all, such as a statue's or a window's, goes with the room that it is in.
    """
    is_open = lookup(sealed.is_open, sealed.grid)
    if not is_open.any():
        return is_open
    with_secrets, without = region_graph(level), region_graph(sealed)
    seeds = _seeds(level, sealed, without.regions)
    reached, shown = (
        cells_of(graph.regions, graph.reached_from(graph.regions.label_at(*seeds)))
        for graph in (with_secrets, without)
    )
    shown[seeds[::-1]] = True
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


def cells_of(regions: Regions, chosen: Mask) -> Mask:
    """Return (H, W): the cells of the regions that are true in `chosen`, by label from 0."""
    cells = np.zeros(regions.mask.shape, bool)
    cells[regions.mask] = chosen[regions.run_labels].repeat(regions.run_lengths)
    return cells


def _seeds(level: Level, sealed: Level, walkable: Regions) -> tuple[Array, Array]:
    """Return the columns and rows of the cells that are known to be in front of the secrets.

    One is the start. A part of the level that is cut off from it, such as an upper floor drawn
    beside the lower, has one in its largest walkable region.
    """
    start = find_start(sealed)
    assert start is not None
    cols, rows = true_cells(walkable.mask)
    parts = find_regions(lookup(level.is_open & ~level.settings.of_kind("window"), level.grid))
    owners = parts.label_at(*walkable.firsts)
    by_size = np.argsort(-walkable.sizes, kind="stable")
    largest = by_size[np.unique(owners[by_size], return_index=True)[1]]
    col, row = np.array([start.col]), np.array([start.row])
    if len(cols) and not walkable.mask[start.row, start.col]:  # it is too near a wall
        nearest = np.hypot(cols - col, rows - row).argmin(keepdims=True)
        col, row = cols[nearest], rows[nearest]
    others = largest[owners[largest] != parts.label_at(col, row)]
    return np.append(col, walkable.firsts[0][others]), np.append(row, walkable.firsts[1][others])
