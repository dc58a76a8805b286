"""Searching a graph whose links are two arrays: from `sources[i]` to `targets[i]`."""

import numpy as np

from .arrays import Array
from .grouping import distinct, expand_groups, group_starts

UNREACHED = np.iinfo(np.int32).max


class Graph:
    def __init__(self, count: int, sources: Array, targets: Array) -> None:
        self._sizes = np.bincount(sources, minlength=count)
        self._firsts = group_starts(self._sizes)
        self._targets = targets.take(np.argsort(sources, kind="stable"))

    def distances(self, starts: Array) -> Array:
        """How many links each node is from the nearest start, or UNREACHED.

        >>> Graph(3, np.array([0, 1]), np.array([1, 2])).distances(np.array([0])).tolist()
        [0, 1, 2]
        """
        found = np.full(len(self._sizes), UNREACHED, np.int32)
        front, distance = distinct(starts), 0
        while len(front):
            found[front] = distance
            owners, numbers = expand_groups(self._sizes.take(front))
            beyond = self._targets.take(self._firsts.take(front).take(owners) + numbers)
            front, distance = distinct(beyond[found.take(beyond) == UNREACHED]), distance + 1
        return found
