"""Closing the gaps between portals and wall lines. Points are complex, in tabletop squares."""

from typing import NamedTuple

import numpy as np

from ...grid import Array
from ...grid.grouping import expand_groups, run_begins

_OVERSHOOT = 0.02  # squares past a line, so that rounding to pixels opens no gap
_TOUCHING = 1e-6  # squares
_NEIGHBOURS = (np.arange(-1, 2) + 1j * np.arange(-1, 2)[:, None]).ravel()


class _Targets(NamedTuple):
    """For each of n pairs of a portal's end and a segment, where the end would meet it."""

    points: Array
    costs: Array  # the least wins; infinite if the segment is out of reach
    is_exact: Array  # it is the end itself or the segment's, so rounding keeps the two joined


def join_to_walls(bounds: Array, walls: Array, reach: Array, slack: float) -> Array:
    """Move each end of the (n, 2) `bounds` onto a segment of the (m, 2) `walls`, or another portal.

    An end with no segment within its `reach`, (n, 2), stays. It moves along its portal, to keep
    the angle, unless that is more than `slack` further than the shortest way.
    """
    if not len(bounds):
        return bounds
    # One end at a time, or two portals that meet could each move to where the other was.
    joined, is_exact = bounds.copy(), np.ones(bounds.shape, bool)
    for side in 0, 1:
        segments = np.concatenate([joined, walls])
        ends, others = _near_pairs(joined[:, side], segments, float(reach.max()))
        ends, others = ends[ends != others], others[ends != others]
        tips, tails = joined[ends, side], joined[ends, 1 - side]
        found = _targets(tips, tails, segments[others], reach[ends, side], slack)
        order = np.lexsort([found.costs, ends])
        order = order[np.isfinite(found.costs[order])]
        best = order[run_begins(ends[order])]
        joined[ends[best], side] = found.points[best]
        is_exact[ends[best], side] = found.is_exact[best]
    outwards = np.exp(1j * np.angle(joined - joined[:, ::-1]))
    return np.asarray(joined + _OVERSHOOT * outwards * ~is_exact)


def _targets(tips: Array, tails: Array, segments: Array, reach: Array, slack: float) -> _Targets:
    """Find where each portal, from its tail to its tip, best meets one of (n, 2) segments."""
    starts, runs = segments[:, 0], segments[:, 1] - segments[:, 0]
    axes, lengths = np.exp(1j * np.angle(tips - tails)), np.abs(tips - tails)
    with np.errstate(invalid="ignore", divide="ignore"):
        along = np.nan_to_num(((tips - starts) / runs).real).clip(0, 1)
        crossing = ((tips - starts) / axes).imag / (runs / axes).imag
    is_crossed = (crossing >= 0) & (crossing <= 1)
    nearest, crossed = starts + along * runs, starts + np.where(is_crossed, crossing, along) * runs
    goes_straight = is_crossed & (np.abs(crossed - tips) <= np.abs(nearest - tips) + slack)
    points = np.where(goes_straight, crossed, nearest)
    along = np.where(goes_straight, crossing, along)
    moves = np.abs(points - tips)
    # Going back to the middle would lead to the other jamb.
    is_in_reach = (moves <= reach) & (((points - tails) / axes).real > lengths / 2)
    costs = np.where(is_in_reach, moves + slack * (~goes_straight & (moves > _TOUCHING)), np.inf)
    is_upright = runs.real * runs.imag == 0
    is_exact = (along % 1 == 0) | (is_upright & (moves <= _TOUCHING))
    return _Targets(points, costs, is_exact)


def _near_pairs(points: Array, segments: Array, distance: float) -> tuple[Array, Array]:
    """Return indices of points and of (m, 2) segments, for at least all pairs within `distance`."""
    side = 2 * distance  # of the buckets of a spatial hash; segments are sampled this far apart
    runs = segments[:, 1] - segments[:, 0]
    counts = (np.abs(runs) / side).astype(int) + 1
    owners, numbers = expand_groups(counts)
    keys = _bucket_keys(
        (segments[owners, 0] + runs[owners] * (numbers + 0.5) / counts[owners]) / side
    )
    order, wanted = np.argsort(keys), _bucket_keys(points[:, None] / side + _NEIGHBOURS).ravel()
    first, stop = (np.searchsorted(keys[order], wanted, end) for end in ("left", "right"))
    queries, numbers = expand_groups(stop - first)
    return queries // len(_NEIGHBOURS), owners[order[first[queries] + numbers]]


def _bucket_keys(points: Array) -> Array:
    """Number the unit squares that points lie in."""
    return np.asarray(np.floor(points.imag) * 2**20 + np.floor(points.real), np.int64)
