"""Breadth-first search in a graph that is held in arrays."""

import numpy as np

from .arrays import Array
from .grouping import distinct, expand_groups, group_starts

UNREACHED = np.iinfo(np.int32).max  # the distance of a node that no path leads to


class Graph:
    """A directed graph of `count` nodes, with an edge from each `sources[i]` to `targets[i]`."""

    def __init__(self, count: int, sources: Array, targets: Array) -> None:
        self._sizes = np.bincount(sources, minlength=count)
        self._firsts = group_starts(self._sizes)
        self._targets = targets.take(np.argsort(sources, kind="stable"))

    def distances(self, starts: Array) -> Array:
        """Return the number of edges from the nearest start to each node, or UNREACHED.

        >>> Graph(3, np.array([0, 1]), np.array([1, 2])).distances(np.array([0])).tolist()
        [0, 1, 2]
        """
        found = np.full(len(self._sizes), UNREACHED, np.int32)
        frontier, distance = distinct(starts), 0
        while len(frontier):
            found[frontier] = distance
            owners, numbers = expand_groups(self._sizes.take(frontier))
            beyond = self._targets.take(self._firsts.take(frontier).take(owners) + numbers)
            frontier, distance = distinct(beyond[found.take(beyond) == UNREACHED]), distance + 1
        return found
