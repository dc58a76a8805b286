"""Draw a battlemap's lines into cells, one cell thick, and find the parts that they enclose."""

from typing import NamedTuple

import numpy as np

from ...errors import DungeonError
from ...grid import Array, Box, Ints, Mask, crop
from ...grid.grouping import expand_groups
from ...grid.regions import connected_to_border, find_regions
from ...level.doorways import cells_at
from .document import Battlemap

_MARGIN = 128  # squares beyond the map's edge within which lines decide what is indoors
_MAX_LINE_CELLS = 8_000_000  # along all lines that come near the map
_NUDGE = 0.05 + 0.05j  # cells; keeps a line that wavers about a grid line in one row of cells
_PARALLEL_COS = 0.85  # a wall that is this near to a portal's direction runs on under it


class Raster(NamedTuple):
    """(H, W) grids over the map. Each holds 0 where it says nothing."""

    walls: Ints  # 1 + the segment of wall here; at a portal's own jambs, 1 + their count
    portals: Ints  # 1 + the portal here
    parts: Ints  # the label of the region between walls and portals
    is_outdoors: Mask  # no line encloses it, even beyond the map's edge

    def outdoor_parts(self) -> Mask:
        """Return, for each part from 0, whether it is outdoors."""
        return np.bincount(self.parts.ravel(), self.is_outdoors.ravel()) > 0


def rasterize(battlemap: Battlemap, side: int) -> Raster:
    """Draw the walls and portals with `side` cells to a square."""
    size, walls, portals = battlemap.size * side, battlemap.walls * side, battlemap.portals * side
    inner = Box(0, 0, round(size.real), round(size.imag))
    portals = _widened(portals, side // 2 + 1)
    cols, rows = cells_at(np.concatenate([[0, size], walls.ravel(), portals.ravel()]))
    outer = Box(cols.min(), rows.min(), cols.max() + 1, rows.max() + 1)
    outer = outer.clipped(inner.grown(_MARGIN * side)).grown(2)

    whole = np.zeros((2, outer.height, outer.width), np.int32)
    for layer, segments in enumerate((walls, portals)):
        points, owners = line_points(segments, outer)
        _plot(whole[layer], points - complex(*outer[:2]), 1 + owners)
    through = whole[0].copy()  # the walls that pass through a cell, and do not just end in it
    ends = np.concatenate([walls, portals]).ravel() + _NUDGE - complex(*outer[:2])
    numbers = 1 + np.minimum(np.arange(len(ends)) // 2, len(walls))
    _plot(whole[0], ends[::-1], numbers[::-1])
    # A wall that ends between two portals is the jamb of both.
    cols, rows = cells_at(ends[2 * len(walls) :])
    joints, counts = np.unique(cols + 1j * rows, return_counts=True)
    is_joint = np.zeros(through.shape, bool)
    _plot(is_joint, joints, counts > 1)
    np.copyto(through, whole[0], where=is_joint & (whole[0] <= len(walls)))
    _share_cells(whole, through, walls, portals, side)

    is_outdoors = connected_to_border((whole[0] | whole[1]) == 0)
    walls, portals = (_fold_rim(layer, inner.relative_to(outer)) for layer in whole)
    return Raster(
        walls * (portals == 0),
        portals,
        find_regions((walls == 0) & (portals == 0)).labels(),
        crop(is_outdoors, inner.relative_to(outer)),
    )


def directions(segments: Array) -> Array:
    """Return the complex unit vector along each of (n, 2) segments; 1 if it has no length."""
    return np.asarray(np.exp(1j * np.angle(segments[:, 1] - segments[:, 0])))


def _widened(portals: Array, least: float) -> Array:
    """Lengthen the (n, 2) portals that are under `least` cells long, so that the player fits."""
    missing = np.maximum(least - np.abs(portals[:, 1] - portals[:, 0]), 0)
    return np.asarray(portals + (directions(portals) * missing / 2)[:, None] * (-1, 1))


def line_points(segments: Array, box: Box) -> tuple[Array, Array]:
    """Return a point wherever a segment crosses the middle of a cell on its major axis, by DDA.

    Points beyond the box on that axis are left out. The second result is each point's segment.
    """
    starts, ends = (segments + _NUDGE).T
    is_steep = np.abs((ends - starts).imag) > np.abs((ends - starts).real)
    first, last = (np.where(is_steep, each.imag, each.real) for each in (starts, ends))
    low, high = (np.where(is_steep, down, across) for across, down in (box[:2], box[2:]))
    begin, stop = np.rint(np.sort([first, last], axis=0).clip(low, high)).astype(int)
    if (stop - begin).sum() > _MAX_LINE_CELLS:
        raise DungeonError(
            f"the lines of this Universal VTT file are over the limit of {_MAX_LINE_CELLS:,} cells"
        )
    owners, steps = expand_groups(stop - begin)
    fractions = (begin[owners] + steps + 0.5 - first[owners]) / (last - first)[owners]
    return starts[owners] + fractions * (ends - starts)[owners], owners


def _plot(grid: Array, points: Array, values: Array) -> None:
    """Write values into the cells at complex points, where those lie inside the grid's rim."""
    cols, rows = cells_at(points)
    inside = Box(1, 1, grid.shape[1] - 1, len(grid) - 1).contains_each(cols, rows)
    grid[rows[inside], cols[inside]] = values[inside]


def _share_cells(layers: Array, through: Array, walls: Array, portals: Array, side: int) -> None:
    """Give each cell that has both a wall and a portal to one of them, in place.

    A wall that crosses the portal's end keeps the cell, unless the portal would be too narrow.
    """
    rows, cols = np.nonzero(layers[1] * through)
    wall, portal = through[rows, cols] - 1, layers[1, rows, cols] - 1
    crosses = (
        abs((directions(walls)[wall] * directions(portals)[portal].conj()).real) < _PARALLEL_COS
    )
    spare = np.bincount(layers[1].ravel(), minlength=len(portals) + 1)[1:] - (side // 2 + 1)
    is_kept = crosses & (np.bincount(portal, crosses, len(portals))[portal] <= spare[portal])
    layers[1, rows[is_kept], cols[is_kept]] = 0


def _fold_rim(grid: Array, box: Box) -> Array:
    """Crop a grid to a box, with any line that runs just outside it moved onto its edge."""
    found = crop(grid, box.grown(1))
    for view in found, found.T:
        for edge, beyond in (1, 0), (-2, -1):
            view[edge] = np.where(view[edge] > 0, view[edge], view[beyond])
    return found[1:-1, 1:-1]
