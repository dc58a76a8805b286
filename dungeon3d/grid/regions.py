"""Connected regions of a mask, found by joining its horizontal runs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .arrays import Array, read_cells, true_cells


@dataclass(frozen=True)
class Regions:
    """Regions numbered from 1, in the reading order of their first cells."""

    mask: Array
    run_starts: Array  # (runs,) flat index into the mask
    run_lengths: Array
    run_labels: Array
    first_runs: Array  # (regions,)

    def __len__(self) -> int:
        return len(self.first_runs)

    @cached_property
    def sizes(self) -> Array:
        return np.bincount(self.run_labels, self.run_lengths)[1:].astype(np.int64)

    @cached_property
    def firsts(self) -> tuple[Array, Array]:
        """Each region's first column and row."""
        rows, cols = np.divmod(self.run_starts[self.first_runs], self.mask.shape[1])
        return cols, rows

    def label_at(self, cols: Array, rows: Array) -> Array:
        """The region at each place; 0 outside the mask."""
        if not len(self):
            return np.zeros(len(cols), np.int32)
        runs = np.searchsorted(self.run_starts, rows * self.mask.shape[1] + cols, "right") - 1
        labels: Array = self.run_labels[runs] * read_cells(self.mask, cols, rows)
        return labels


def find_regions(
    mask: Array, corners: Array | bool = False, sides: tuple[Array, Array] | None = None
) -> Regions:
    """Cells join across their sides, and across corners where `corners` allows it.

    `corners` is one bool for all, or a mask of the inner corners, (H − 1, W − 1). `sides` limits
    the joins to those true in two masks: eastwards, (H, W − 1), and southwards, (H − 1, W).
    """
    width = mask.shape[1]
    opens, closes = mask.copy(), mask.copy()
    parted, down = ~(mask[:, :-1] & mask[:, 1:]), mask[:-1] & mask[1:]
    if sides:
        parted, down = parted | ~sides[0], down & sides[1]
    opens[:, 1:] &= parted
    closes[:, :-1] &= parted
    starts = np.flatnonzero(opens).astype(np.int32)
    lengths = np.flatnonzero(closes).astype(np.int32) - starts + 1

    # Two runs overlap exactly once where either of them begins.
    begins = opens[:-1] | opens[1:]
    if sides:
        begins[:, 1:] |= ~down[:, :-1]
    above = np.flatnonzero(down & begins)
    links = [(above, above + width)]
    if corners is not False:
        diagonals = closes[:-1, :-1] & opens[1:, 1:], opens[:-1, 1:] & closes[1:, :-1]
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


def union_find(count: int, a: Array, b: Array) -> Array:
    """The lowest node that each node is linked to: union-find by hooking and pointer jumping."""
    parent = np.arange(count, dtype=np.int32)
    while len(a):
        np.minimum.at(parent, np.maximum(a, b), np.minimum(a, b))
        while not np.array_equal(grandparent := parent.take(parent), parent):
            parent = grandparent
        a, b = parent.take(a), parent.take(b)
        apart = a != b
        a, b = a[apart], b[apart]
    return parent
