"""Searches of directed graphs that are held in arrays.

scipy is slow to import, so it is imported only for a graph that has edges.
"""

from typing import Any

import numpy as np

from .arrays import Array, Mask
from .grouping import distinct, expand_groups, group_starts, stable_order

UNREACHED = np.iinfo(np.int32).max  # the distance of a node that no path leads to


class Graph:
    """A directed graph of `count` nodes, with an edge from each `sources[i]` to `targets[i]`."""

    def __init__(self, count: int, sources: Array, targets: Array) -> None:
        self._sizes = np.bincount(sources, minlength=count)
        self._firsts = group_starts(self._sizes)
        self._targets = targets.take(stable_order(sources))

    def follow(self, nodes: Array) -> tuple[Array, Array]:
        """Return, for every edge from one of `nodes`, its index into `nodes` and where it leads.

        >>> Graph(3, np.array([0, 0]), np.array([1, 2])).follow(np.array([2, 0]))
        (array([1, 1], dtype=int32), array([1, 2]))
        """
        owners, numbers = expand_groups(self._sizes.take(nodes))
        return owners, self._targets.take(self._firsts.take(nodes).take(owners) + numbers)

    def distances(self, starts: Array) -> Array:
        """Return the number of edges from the nearest start to each node, or UNREACHED.

        >>> Graph(3, np.array([0, 1]), np.array([1, 2])).distances(np.array([0])).tolist()
        [0, 1, 2]
        """
        found = np.full(len(self._sizes), UNREACHED, np.int32)
        frontier, distance = distinct(starts), 0
        while len(frontier):
            found[frontier] = distance
            beyond = self.follow(frontier)[1]
            frontier, distance = distinct(beyond[found.take(beyond) == UNREACHED]), distance + 1
        return found


def reachable(count: int, sources: Array, targets: Array, starts: Array) -> Mask:
    """Return whether a path leads to each node from one of `starts`.

    >>> reachable(3, np.array([0, 1]), np.array([1, 2]), np.array([1])).tolist()
    [False, True, True]
    """
    found = np.zeros(count + 1, bool)
    found[starts] = True
    if (found[sources] & ~found[targets]).any():
        from scipy.sparse.csgraph import breadth_first_order

        sources = np.append(sources, np.full(len(starts), count))  # one more node leads to them all
        matrix = _matrix(count + 1, sources, np.append(targets, starts))
        found[breadth_first_order(matrix, count, return_predecessors=False)] = True
    return found[:count]


def strong_components(count: int, sources: Array, targets: Array) -> Array:
    """Return the number of each node's strongly connected component.

    >>> first, second, third = strong_components(3, np.array([0, 1, 1]), np.array([1, 0, 2]))
    >>> bool(first == second != third)
    True
    """
    if not len(sources):
        return np.arange(count)
    from scipy.sparse.csgraph import connected_components

    matrix = _matrix(count, sources, targets)
    matrix.sum_duplicates()  # on which scipy's search would never end
    return np.asarray(connected_components(matrix, connection="strong")[1])


def cheapest_path(
    count: int, sources: Array, targets: Array, costs: Array, start: int, goals: Array
) -> list[int]:
    """Return the nodes of a cheapest path from `start` to one of `goals`; none if there is none.

    >>> sources, targets, costs = np.array([(0, 2, 9), (0, 1, 1), (1, 2, 1)]).T
    >>> cheapest_path(3, sources, targets, costs, 0, np.array([2]))
    [0, 1, 2]
    """
    from scipy.sparse.csgraph import dijkstra

    matrix = _matrix(count, sources, targets, costs)
    totals, before = (
        each[0] for each in dijkstra(matrix, indices=[start], return_predecessors=True)
    )
    if not np.isfinite(totals[goals]).any():
        return []
    path = [int(goals[totals[goals].argmin()])]
    while path[-1] != start:
        path.append(int(before[path[-1]]))
    return path[::-1]


def _matrix(count: int, sources: Array, targets: Array, costs: Array | None = None) -> Any:
    """Return a graph as a CSR matrix. Parallel edges stay apart, so that no costs are added up."""
    from scipy.sparse import csr_array

    order, firsts = stable_order(sources), np.zeros(count + 1, np.int32)
    np.cumsum(np.bincount(sources, minlength=count), out=firsts[1:])
    data = np.ones(len(order)) if costs is None else costs[order].astype(float)
    return csr_array((data, targets[order].astype(np.int32), firsts), shape=(count, count))
