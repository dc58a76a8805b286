"""Triangulating rectangles that have extra vertices along their sides."""

import numpy as np

from ..grid import Array
from ..grid.grouping import group_starts
from .t_junctions import SideRanges


def triangulate(ranges: SideRanges) -> tuple[Array, Array, Array]:
    """Triangulate rectangles with a vertex at each mark on their sides.

    Returns each vertex's index in the list of marks, its side (4 × face + 0 to 3), and triangles.

    A diagonal halves each rectangle. In either half, the segments of the horizontal side fan out
    from the first vertex past the corner, and the rest of the vertical side from the half's far
    end. That gives n − 2 triangles for n vertices, none of them degenerate.
    """
    lengths, steps = np.abs(ranges.lengths).ravel(), np.sign(ranges.lengths).ravel()
    firsts = group_starts(lengths)
    vertices = np.arange(firsts[-1] + lengths[-1], dtype=np.int32)
    sides = np.repeat(np.arange(len(lengths)), lengths)
    marks = (ranges.starts.ravel() - steps * firsts).take(sides) + steps.take(sides) * vertices

    bottom, right, top, left = firsts.reshape(-1, 4).T
    following = vertices + 1
    following[left + lengths[3::4] - 1] = bottom
    apexes = np.stack([right + 1, bottom, following[left], top], axis=1).ravel()
    has_triangle = np.ones(len(vertices), bool)
    has_triangle[right] = has_triangle[left] = False
    kept = np.flatnonzero(has_triangle)
    triangles = np.empty((len(kept), 3), np.uint32)
    triangles[:, 0], triangles[:, 1] = kept, following.take(kept)
    triangles[:, 2] = apexes.take(sides.take(kept))
    return marks.astype(np.intp), sides, triangles
