"""Boundary tracing: the boundaries in grids of labels, as doubly linked lists of cell corners."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .arrays import COMPASS, Array, Mask, true_cells

COMPASS_STEPS = np.array(COMPASS)  # (4, 2) column and row


class Chains(NamedTuple):
    """Boundary nodes, (n,) each, in reading order. A chain has the higher label on its right.

    Where two true cells of the first grid touch only diagonally, their corner is *split*: it has a
    node for the upper cell, followed by one for the lower.
    """

    cols: Array
    rows: Array
    before: Array  # index of the previous node; at the start of a chain, the node itself
    after: Array  # index of the next node; at the end of a chain, the node itself
    arriving: Array  # direction from the previous node, as an index into COMPASS
    leaving: Array  # direction to the next node
    is_split: Mask  # it is one of the two nodes of a split corner
    layers: Array  # index of the grid whose boundary it lies on

    @property
    def turns(self) -> Array:
        """The turn at each node: 1 to the right, −1 to the left, 0 for straight on."""
        return np.asarray(((self.leaving - self.arriving + 1) & 3) - 1)

    @property
    def is_end(self) -> Mask:
        """Whether each node is the first or last of a chain that is not closed."""
        own = np.arange(len(self.cols))
        return np.asarray((self.before == own) | (self.after == own))


def find_chains(grids: Sequence[Array]) -> Chains:
    """Trace the boundaries through the inner corners of several (H, W) grids of labels.

    A corner belongs to the first grid that has a boundary there. The first grid holds bools. In the
    others, a corner where more than two boundaries meet gets no node.
    """
    is_boundary = [
        (grid[:-1, :-1] != grid[1:, 1:])
        | (grid[:-1, :-1] != grid[:-1, 1:])
        | (grid[:-1, :-1] != grid[1:, :-1])
        for grid in grids
    ]
    cols, rows = true_cells(np.logical_or.reduce(is_boundary))
    width = grids[0].shape[1]
    corners = rows * (width - 1) + cols
    layers = _first_true([each.take(corners) for each in is_boundary])
    # The cells to the north-west, north-east, south-east and south-west.
    cells = rows * width + cols + np.array([[0], [1], [width + 1], [width]])
    labels = np.zeros(cells.shape, np.result_type(np.uint8, *grids))
    for layer, grid in enumerate(grids):
        if (is_own := layers == layer).any():
            labels += grid.take(cells) * is_own
    right = np.roll(labels, -1, axis=0)
    leaves, arrives = right > labels, np.roll(right < labels, 2, axis=0)

    boundary_counts = (right != labels).sum(axis=0, dtype=np.int8)
    counts = np.where(boundary_counts == 2, 1, 2 * (layers == 0))
    owners = np.arange(len(cols)).repeat(counts)
    leaving, arriving = _first_true(list(leaves))[owners], _first_true(list(arrives))[owners]
    is_split, is_lower = counts[owners] == 2, np.diff(owners, prepend=-1) == 0
    split = np.flatnonzero(is_split)
    turn = 2 * is_lower[split]
    leaving[split] = np.where(labels[0, owners[split]], 3 - turn, turn)
    arriving[split] = (leaving[split] - 1) % 4

    # `node_at` is padded, so that chains which run off the grid find no node there.
    cols, rows, layers = cols.take(owners) + 1, rows.take(owners) + 1, layers.take(owners)
    own, places = np.arange(len(owners)), rows * (width + 1) + cols
    node_at = np.full((len(grids[0]) + 1) * (width + 1), -1, np.int32)
    node_at[places] = own - is_lower
    after = node_at.take(places + (COMPASS_STEPS @ (1, width + 1)).take(leaving))
    after = np.where((after < 0) | (layers.take(after) != layers), own, after)
    after += (after != own) & (arriving.take(after) != leaving)
    before = own.copy()
    linked = np.flatnonzero(after != own)
    before[after.take(linked)] = linked
    return Chains(cols, rows, before, after, arriving, leaving, is_split, layers)


def _first_true(masks: list[Array]) -> Array:
    """Return `np.argmax(masks, axis=0)`, which itself is slow across so few rows."""
    first = np.zeros(len(masks[0]), np.int8)
    for number, mask in reversed(list(enumerate(masks))):
        first += (number - first) * mask
    return first


def walk_to_goal(
    goals: Mask, following: Array, lengths: Array, doublings: int
) -> tuple[Array, Array]:
    """Return the next goal after each node along `following`, and the sum of `lengths` up to it.

    This uses pointer jumping, and gives up after 2 ** `doublings` + 1 nodes.

    >>> walk_to_goal(np.array([True, False, False]), np.array([1, 2, 0]), np.ones(3), 2)
    (array([0, 0, 0]), array([3., 2., 1.]))
    """
    jumps, onward = np.where(goals, np.arange(len(goals)), following), lengths * ~goals
    for _ in range(doublings):
        onward += onward.take(jumps)
        jumps = jumps.take(jumps)
    return jumps.take(following), lengths + onward.take(following)
