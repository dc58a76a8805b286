"""Connected-component labelling, by union-find over the horizontal runs of a mask."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .arrays import Array, Mask, adjacent_to, read_cells, rim, true_cells


@dataclass(frozen=True)
class Regions:
    """The connected regions of a mask, as runs. Labels count from 1, in reading order."""

    mask: Array
    run_starts: Array  # (runs,) flat index into the mask
    run_lengths: Array  # (runs,) cells
    run_labels: Array  # (runs,) the region that each belongs to
    first_runs: Array  # (regions,) index of each one's first run

    def __len__(self) -> int:
        return len(self.first_runs)

    @cached_property
    def sizes(self) -> Array:
        """(regions,): the number of cells in each."""
        return np.bincount(self.run_labels, self.run_lengths)[1:].astype(np.int64)

    @cached_property
    def firsts(self) -> tuple[Array, Array]:
        """The column and row of each region's first cell in reading order."""
        rows, cols = np.divmod(self.run_starts[self.first_runs], self.mask.shape[1])
        return cols, rows

    def labels(self) -> Array:
        """Return (H, W): the label of every cell, or 0 where the mask is false."""
        found = np.zeros(self.mask.shape, np.int32)
        found[self.mask] = self.run_labels.repeat(self.run_lengths)
        return found

    def label_at(self, cols: Array, rows: Array) -> Array:
        """Return the label of each cell, or 0 where the mask is false or the cell outside it."""
        if not len(self):
            return np.zeros(len(cols), np.int32)
        runs = np.searchsorted(self.run_starts, rows * self.mask.shape[1] + cols, "right") - 1
        labels: Array = self.run_labels[runs] * read_cells(self.mask, cols, rows)
        return labels


def cells_of(regions: Regions, chosen: Array) -> Array:
    """Return (H, W): the cells of the regions that are true in `chosen`, by label from 0."""
    cells = np.zeros(regions.mask.shape, bool)
    cells[regions.mask] = chosen[regions.run_labels].repeat(regions.run_lengths)
    return cells


def touching(regions: Regions, cells: Mask) -> Mask:
    """Return, for each label from 0, whether its region holds or borders on one of `cells`."""
    near = (cells | adjacent_to(cells)) & regions.mask
    return np.bincount(regions.label_at(*true_cells(near)), minlength=len(regions) + 1) > 0


def find_regions(
    mask: Array, corners: Array | bool = False, sides: tuple[Array, Array] | None = None
) -> Regions:
    """Label the connected regions of an (H, W) mask.

    Cells join across their sides, and diagonally where `corners` is true: that is one bool for all,
    or an (H − 1, W − 1) mask of the inner corners. `sides` limits the joins to those true in two
    masks: eastwards, (H, W − 1), and southwards, (H − 1, W).
    """
    width = mask.shape[1]
    is_run_start, is_run_end = mask.copy(), mask.copy()
    is_gap, joins_down = ~(mask[:, :-1] & mask[:, 1:]), mask[:-1] & mask[1:]
    if sides:
        is_gap, joins_down = is_gap | ~sides[0], joins_down & sides[1]
    is_run_start[:, 1:] &= is_gap
    is_run_end[:, :-1] &= is_gap
    starts = np.flatnonzero(is_run_start).astype(np.int32)
    lengths = np.flatnonzero(is_run_end).astype(np.int32) - starts + 1

    # Link two overlapping runs only once: in the column where the later of them begins.
    begins = is_run_start[:-1] | is_run_start[1:]
    if sides:
        begins[:, 1:] |= ~joins_down[:, :-1]
    above = np.flatnonzero(joins_down & begins)
    links = [(above, above + width)]
    if corners is not False:
        diagonals = (
            is_run_end[:-1, :-1] & is_run_start[1:, 1:],
            is_run_start[:-1, 1:] & is_run_end[1:, :-1],
        )
        for shift, touching in enumerate(diagonals):
            cols, rows = true_cells(touching & corners)
            links.append((rows * width + cols + shift, (rows + 1) * width + cols + 1 - shift))
    upper_runs, lower_runs = (
        np.concatenate([np.searchsorted(starts, end, "right").astype(np.int32) - 1 for end in ends])
        for ends in zip(*links, strict=True)
    )
    roots = union_find(len(starts), upper_runs, lower_runs)
    is_root = roots == np.arange(len(roots), dtype=np.int32)
    labels = np.cumsum(is_root, dtype=np.int32)[roots]
    return Regions(mask, starts, lengths, labels, np.flatnonzero(is_root))


def connected_to_border(mask: Mask) -> Mask:
    """Return the cells of the 4-connected regions of a mask that touch its border."""
    regions = find_regions(mask)
    labels = regions.label_at(*true_cells(mask & rim(mask)))
    return cells_of(regions, np.bincount(labels, minlength=len(regions) + 1) > 0)


def union_find(count: int, a: Array, b: Array) -> Array:
    """Return the lowest node connected to each of `count` nodes, given edges `a[i]` to `b[i]`.

    This is a vectorised union-find, by hooking and pointer jumping.
    """
    parent = np.arange(count, dtype=np.int32)
    while len(a):
        np.minimum.at(parent, np.maximum(a, b), np.minimum(a, b))
        while not np.array_equal(grandparent := parent.take(parent), parent):
            parent = grandparent
        a, b = parent.take(a), parent.take(b)
        apart = a != b
        a, b = a[apart], b[apart]
    return parent
