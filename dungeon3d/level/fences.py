"""The lines along which fences stand: the middle of their cells, joined at corners and ends."""

from typing import NamedTuple

import numpy as np

from ..grid import Array, Box, Bytes, Mask, crop, lookup, read_cells, take_rows, true_cells
from ..grid.grouping import expand_groups, run_begins
from .level import Level

# Directions as complex numbers, clockwise from north; the odd ones are diagonal.
_HEADINGS = np.array([-1j, 1 - 1j, 1, 1 + 1j, 1j, -1 + 1j, -1, -1 - 1j])


class Panels(NamedTuple):
    """Straight pieces of fence, half a cell long, which run rightwards or else downwards.

    Points are complex, column + i × row, in the level's grid space.
    """

    starts: Array
    ends: Array
    tiles: Bytes

    def take(self, which: Array) -> "Panels":
        """Select panels by index or by mask."""
        return take_rows(self, which)

    @property
    def middles(self) -> Array:
        """(n,) complex: the middle of each panel."""
        return np.asarray((self.starts + self.ends) / 2)

    def joined(self) -> "Panels":
        """Merge the panels of each straight run of one tile."""
        along = self.ends - self.starts
        heading, line = np.angle(along), (self.starts * along.conj()).imag
        order = np.lexsort(((self.starts * along.conj()).real, line, heading))
        starts, ends, tiles = self.take(order)
        begins = run_begins(heading[order], tiles) | (starts != np.roll(ends, 1))
        return Panels(starts[begins], ends[np.roll(begins, -1)], tiles[begins])


def fence_panels(level: Level, box: Box) -> Panels:
    """Return the panels whose middles lie in a box."""
    is_fence, square = level.settings.of_kind("fence"), level.square_cells
    area = box.grown(3 * square) if level.cell_counts[is_fence].any() else Box(0, 0, 1, 1)
    grid = crop(level.grid, area)
    painted = lookup(is_fence, grid)
    line = _thinned(painted, square)
    cols, rows = true_cells(line)

    def beside(mask: Mask, distance: int = 1) -> Mask:
        steps = distance * _HEADINGS[:, None]
        return read_cells(mask, cols + steps.real.astype(int), rows + steps.imag.astype(int))

    links = beside(line)
    links[1::2] &= ~links[::2] & ~np.roll(links[::2], -1, axis=0)
    # A line through an even number of cells runs between two of them.
    is_between = beside(painted)[[6, 7, 0]].all(axis=0) & (square % 2 == 0)
    nodes = cols + 1j * rows + complex(*area[:2]) + (0.5 + 0.5j) * ~is_between
    runs = np.cumprod([beside(painted, n) for n in range(1, square + 1)], axis=0).sum(axis=0)
    reaches = (
        2 * runs + 1 - is_between * np.where(_HEADINGS.real + _HEADINGS.imag < 0, 1, -1)[:, None]
    )

    # An end goes on to the side of its last cell. A lone cell spans the gap that it stands in.
    ends = np.roll(links, 4, axis=0) & (links.sum(axis=0) == 1)
    scores = 2 * runs + beside(lookup(~level.is_free & ~is_fence, grid))
    runs_down = scores[0] + scores[4] > scores[2] + scores[6]
    is_alone = ~links.any(axis=0)
    ends[[0, 4]] |= is_alone & runs_down
    ends[[2, 6]] |= is_alone & ~runs_down

    arms, numbers = expand_groups(np.where(ends, reaches, links).ravel())
    headings, owners = np.divmod(arms, max(len(cols), 1))
    half = _HEADINGS[headings] / 2
    near = nodes[owners] + numbers * half
    is_forward = (half.real > 0) | ((half.real == 0) & (half.imag > 0))
    found = Panels(
        np.where(is_forward, near, near + half),
        np.where(is_forward, near + half, near),
        grid[rows, cols][owners],
    )
    return found.take(box.contains_each(found.middles.real, found.middles.imag))


def _thinned(mask: Mask, width: int) -> Mask:
    """Thin bands of up to `width` cells to their middle line, by peeling each side in turn."""
    mask = mask.copy()
    for peel in range(width - 1):
        for view in (mask[::-1], mask.T[::-1]) if peel % 2 else (mask, mask.T):
            above, own, below = (np.pad(view, 1)[row:][: len(view)] for row in range(3))
            is_spare = ~above[:, 1:-1] & below[:, 1:-1]
            for side in np.s_[:, :-2], np.s_[:, 2:]:  # nothing may be joined through it alone
                is_spare &= np.where(own[side], below[side], ~above[side])
            view &= ~is_spare
    return mask
