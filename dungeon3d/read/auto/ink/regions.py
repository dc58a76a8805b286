"""Tell walls from lighter lines, on the adjacency graph of the regions that strokes enclose.

A shore, a dais or a step parts two regions as a wall does, but with less ink. So floor and rock
each spread over the lightest lines first, and meet at the walls: a watershed on the graph.
"""

from typing import NamedTuple

import numpy as np
from scipy import ndimage, sparse
from scipy.sparse import csgraph

from ....grid import Array, Floats, Ints, Mask
from ..morphology import dilate

LIGHT = 0.8  # fraction of the walls' weight below which a line is no wall


class RegionGraph(NamedTuple):
    """Regions of paper, and the borders between them. Border arrays are (n,)."""

    regions: Ints  # (H, W) labels from 1, and 0 on the strokes
    owners: Ints  # (H, W) the nearest region
    pairs: Ints  # (2, n) the regions on either side
    lengths: Ints  # pixels
    weights: Floats  # mean stroke weight
    pixels: Ints  # flat indices of the pixels on any border
    borders: Ints  # for each of those, its border

    def mean_along(self, values: Array) -> Floats:
        """Average (H, W) values along each border."""
        return np.bincount(self.borders, values.flat[self.pixels]) / self.lengths

    def lines(self, is_chosen: Mask, pen: float) -> Mask:
        """Mask the strokes on some of the borders."""
        lines = np.zeros(self.regions.shape, bool)
        lines.flat[self.pixels[is_chosen[self.borders]]] = True
        return dilate(lines, 2 * pen + 1)

    def sum_round(self, values: Array) -> Floats:
        """Sum values per border, (n,) or (2, n) as `pairs`, over the borders of each region."""
        both = np.broadcast_to(values, self.pairs.shape).ravel()
        return np.asarray(np.bincount(self.pairs.ravel(), both, self.regions.max() + 1), float)


def region_graph(regions: Ints, weight: Floats) -> RegionGraph:
    """Find the borders between labelled regions, with the mean `weight` along each."""
    nearest = ndimage.distance_transform_cdt(
        regions == 0, "taxicab", return_distances=False, return_indices=True
    )
    owners = regions[tuple(nearest)]
    flat, width, count = owners.ravel(), owners.shape[1], int(regions.max()) + 1
    across = np.flatnonzero(np.diff(owners, axis=1, append=owners[:, -1:]))
    down = np.flatnonzero(np.diff(owners, axis=0))
    pixels, beyond = np.append(across, down), np.append(across + 1, down + width)
    low, high = np.sort([flat[pixels], flat[beyond]], axis=0).astype(np.int64)
    keys, borders, lengths = np.unique(low * count + high, return_inverse=True, return_counts=True)
    heavier = np.maximum(weight.ravel()[pixels], weight.ravel()[beyond])
    weights = np.bincount(borders, heavier, len(keys)) / lengths
    pairs = np.array(np.divmod(keys, count))
    return RegionGraph(regions, owners, pairs, lengths, weights, pixels, borders)


def wall_weight(graph: RegionGraph, is_floor: Mask) -> float:
    """Return the usual weight of the strokes round the regions that are known to be floor."""
    is_outline = is_floor[graph.pairs].sum(axis=0) == 1
    weights = graph.weights[is_outline].repeat(graph.lengths[is_outline])
    return float(np.quantile(weights, 0.6)) if len(weights) else 1.0


def lightly_framed(graph: RegionGraph, is_rock: Mask, wall: float) -> Mask:
    """Mark the regions, such as text boxes, that mostly light lines part from the rock."""
    is_frame = (graph.weights < LIGHT * wall) & is_rock[graph.pairs[::-1]]
    return graph.sum_round(graph.lengths * is_frame) > 0.5 * graph.sum_round(graph.lengths)


def spread_floor(
    graph: RegionGraph, is_floor: Mask, is_rock: Mask, wall: float, links: Ints
) -> Mask:
    """Mark the regions that the floor reaches before the rock does, without crossing a wall.

    `links` holds (n, 2) regions that a door joins.
    """
    count, is_light = len(is_floor), graph.weights < LIGHT * wall
    links = links[links.all(axis=1)]
    seeds = np.flatnonzero(is_floor | is_rock)
    # Node 0 is a root that holds every seed, so the spanning tree never joins two of them.
    ends = np.hstack([graph.pairs[:, is_light], links.T, [0 * seeds, seeds]])
    costs = np.concatenate([3 + graph.weights[is_light], np.full(len(links), 2), 1 + 0 * seeds])
    ends, first = np.unique(np.sort(ends, axis=0)[:, ::-1], axis=1, return_index=True)
    edges = sparse.csr_matrix((costs[::-1][first], tuple(ends)), (count, count))
    forest = csgraph.minimum_spanning_tree(edges)[1:, 1:]
    trees = np.append(-1, csgraph.connected_components(forest, directed=False)[1])
    return np.isin(trees, trees[is_floor])
