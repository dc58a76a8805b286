"""A lightmap atlas: a chart of samples on every face of a mesh, shelf-packed into one texture."""

from typing import NamedTuple

import numpy as np

from ..grid import Array, Floats, concat_rows
from ..grid.grouping import expand_groups, group_starts, stable_order
from ..level import SQUARE
from ..mesh.buffers import corner_vertices

_LONGEST = 129  # samples along a face's side
_SHELF = 384  # texels; no chart begins further along a shelf
_INSET = 0.2  # world units that shadow tests keep from a face's outline
_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)


class Samples(NamedTuple):
    """A row for each lightmap sample, face after face and row after row."""

    faces: Array
    across: Array
    up: Array
    positions: Floats  # (n, 3)
    inset: Floats  # the same, moved in from the face's outline
    normals: Floats


class Charts(NamedTuple):
    """A row for each face. Its samples lie evenly between its corners, and on its outline."""

    corners: Floats  # (n, 4, 3)
    normals: Floats  # (n, 2, 3): at the first corner and the second
    sizes: Array  # (n, 2): samples along the first side and the second

    def samples(self) -> Samples:
        """Return the position and normal of every sample, by bilinear interpolation."""
        faces, up = expand_groups(self.sizes[:, 1])
        widths, heights = self.sizes.take(faces, axis=0).T
        margins = np.minimum(_INSET / np.maximum(_lengths(self.corners), 1e-3), 0.5)
        side_margin, end_margin = margins.take(faces, axis=0).T
        across = expand_groups(widths)[1]
        rise = up.astype(np.float32) / np.maximum(heights - 1, 1).astype(np.float32)
        gaps = np.maximum(widths - 1, 1).astype(np.float32)
        run = across.astype(np.float32) / gaps.repeat(widths)
        first, second, third, last = self.corners.take(faces, axis=0).transpose(1, 2, 0)
        left_normal, right_normal = self.normals.take(faces, axis=0).transpose(1, 2, 0)

        def along(left: Array, right: Array, run: Array) -> Array:
            found = (right - left).repeat(widths, axis=1)
            found *= run
            found += left.repeat(widths, axis=1)
            return np.asarray(found.T)

        def placed(run: Array, rise: Array) -> Array:
            return along(first + rise * (last - first), second + rise * (third - second), run)

        side_margin = side_margin.repeat(widths)
        return Samples(
            faces.repeat(widths),
            across,
            up.repeat(widths),
            placed(run, rise),
            placed(run.clip(side_margin, 1 - side_margin), rise.clip(end_margin, 1 - end_margin)),
            along(left_normal, right_normal, run),
        )


def face_charts(
    positions: Floats, normals: Floats, sides: Array, density: float, thinnest: float = 0
) -> Charts:
    """Return a chart for each face of a mesh, with `density` samples along a square's side.

    A side that is shorter than `thinnest` world units gets one sample.
    """
    vertices = corner_vertices(sides)
    corners = positions.take(vertices, axis=0)
    lengths = _lengths(corners)
    sizes = np.clip(np.ceil(lengths * density / SQUARE - 0.01) + 1, 2, _LONGEST)
    sizes[lengths < thinnest] = 1
    return Charts(corners, normals.take(vertices[:, :2], axis=0), sizes.astype(np.int32))


def interpolate(corners: Array, faces: Array, fractions: Array) -> Array:
    """Return bilinear values at (n, 2) fractions along and up faces, from (faces, 4, k) corners."""
    first, second, third, last = corners.swapaxes(0, 1)
    terms = first, second - first, last - first, first - second + third - last
    origin, along, up, twist = (term.take(faces, axis=0) for term in terms)
    return np.asarray(
        origin + fractions[:, :1] * along + fractions[:, 1:] * (up + fractions[:, :1] * twist)
    )


class Atlas:
    """The places of charts in one texture, found by shelf packing, tallest first."""

    def __init__(self, batches: list[Charts]) -> None:
        self.charts = concat_rows(batches)
        self._firsts = group_starts(np.array([len(batch.sizes) for batch in batches]))
        widths, heights = self.charts.sizes.T
        order = stable_order(heights)[::-1]
        shelves, lefts = np.divmod(group_starts(widths[order]), _SHELF)
        shelf_heights = heights[order][np.searchsorted(shelves, np.arange(shelves[-1] + 1))]
        self.origins = np.empty_like(self.charts.sizes)
        self.origins[order] = np.stack([lefts, group_starts(shelf_heights)[shelves]], axis=1)
        self.size = _SHELF + int(widths.max()), int(shelf_heights.sum())

    def uvs(self, batch: int, faces: Array, fractions: Array) -> Floats:
        """Return the (n, 2) texture coordinates of points on the faces of one batch of charts.

        `fractions` says how far along and up its face each point lies.
        """
        faces = faces + self._firsts[batch]
        sizes, origins = self.charts.sizes.take(faces, axis=0), self.origins.take(faces, axis=0)
        return np.asarray((origins + 0.5 + fractions * (sizes - 1)) / self.size, np.float32)


def face_coordinates(positions: Floats, sides: Array) -> tuple[Array, Array]:
    """Return each vertex's face, and (n, 2) how far along and up that face it lies, to 1."""
    corners = positions.take(corner_vertices(sides), axis=0)
    side = expand_groups(sides.ravel())[0]
    starts = corners.reshape(-1, 3).take(side, axis=0)
    along = np.roll(corners, -1, axis=1).reshape(-1, 3).take(side, axis=0) - starts
    gone = np.abs(positions - starts) @ np.ones(3) / np.maximum(np.abs(along) @ np.ones(3), 1e-9)
    first, last = _CORNERS[side % 4], _CORNERS[(side + 1) % 4]
    return side // 4, first + gone[:, None] * (last - first)


def _lengths(corners: Floats) -> Floats:
    """Return (n, 2): the longer of each pair of opposite sides of (n, 4, 3) quads."""
    sides = np.sqrt((np.roll(corners, -1, axis=1) - corners) ** 2 @ np.ones(3, np.float32))
    return np.asarray(np.maximum(sides[:, :2], sides[:, 2:]))
