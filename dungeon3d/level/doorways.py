"""Doorways: where each door, secret and window stands, which way it runs, and in what wall."""

from typing import NamedTuple

import numpy as np

from ..grid import COMPASS, Array, Box, Bytes, Mask, read_cells, take_rows
from ..grid.grouping import distinct_rows, expand_groups
from .cache import cached_per_level
from .level import Level
from .patches import find_patches, is_doorway, patch_numbers

_WALL_SEARCH_DISTANCE = 4  # cells from a gate within which its wall is searched for
_SNAP_COS = np.cos(np.radians(10))  # a doorway that is nearer than this to an axis runs along it
_STEPS = np.array(COMPASS) @ (1, 1j)


class Doorways(NamedTuple):
    """A table of oriented rectangles in grid space, (n,) each. Points are column + i × row."""

    cols: Array  # of its anchor cell
    rows: Array
    middles: Array
    axes: Array  # a unit vector from jamb to jamb: 1 or i, or within 45° of either
    widths: Array  # cells from jamb to jamb
    depths: Array  # cells through the wall
    jambs: Bytes  # (n, 2): the tile beyond either end

    def take(self, which: Array) -> "Doorways":
        """Select doorways by index or by mask."""
        return take_rows(self, which)

    @property
    def spans_x(self) -> Mask:
        """Whether each runs more from west to east than from north to south."""
        return np.asarray(np.abs(self.axes.real) >= np.abs(self.axes.imag))

    @property
    def is_slanted(self) -> Mask:
        """Whether each runs along neither axis."""
        return np.asarray(self.axes.real * self.axes.imag != 0)

    def corners(self) -> Array:
        """Return the (n, 4) corners, counter-clockwise as seen from above."""
        signs = np.array([-1 - 1j, -1 + 1j, 1 + 1j, 1 - 1j]) / 2
        own = self.widths[:, None] * signs.real + 1j * self.depths[:, None] * signs.imag
        return np.asarray(self.middles[:, None] + self.axes[:, None] * own)

    def beside(self) -> tuple[Array, Array]:
        """Return the (4, n) columns and rows of the cells just beyond each COMPASS side."""
        tilts = np.where(self.spans_x, self.axes, -1j * self.axes)
        is_along = self.spans_x == (_STEPS.real != 0)[:, None]
        reach = np.where(is_along, self.widths, self.depths) / 2 + 0.5
        return cells_at(self.middles + _STEPS[:, None] * tilts * reach)

    def fill(self, spacing: float) -> tuple[Array, Array]:
        """Return points that cover the rectangles, at most `spacing` apart, and each one's row."""
        along, across = (np.ceil(each / spacing).astype(int) for each in (self.widths, self.depths))
        owners, numbers = expand_groups(along * across)
        u, v = np.divmod(numbers, across[owners])
        own = self.take(owners)
        offsets = ((u + 0.5) / along[owners] - 0.5) * own.widths
        offsets = offsets + 1j * ((v + 0.5) / across[owners] - 0.5) * own.depths
        return own.middles + own.axes * offsets, owners


_NO_DOORWAYS = Doorways._make(
    [
        *(np.zeros(0, kind) for kind in ("i4", "i4", "c16", "c16", "f8", "f8")),
        np.zeros((0, 2), "u1"),
    ]
)


def cells_at(points: Array) -> tuple[Array, Array]:
    """Return the columns and rows of the cells that hold complex points."""
    return np.floor(points.real).astype(np.int32), np.floor(points.imag).astype(np.int32)


def tiles_at(level: Level, points: Array) -> Array:
    """Return the tile at each complex point, or 0 outside the level."""
    return read_cells(level.grid, *cells_at(points))


def doorways_in(level: Level, tiles: Mask, box: Box) -> Doorways:
    """Return the doorways of some tiles whose anchors lie in a box, in reading order."""
    if level.square_cells == 1:
        return doorways_at(level, *level.find(tiles, box))
    found = _patch_doorways(level)
    return found.take(box.contains_each(*found[:2]) & tiles[level.grid[found.rows, found.cols]])


def doorways_at(level: Level, cols: Array, rows: Array) -> Doorways:
    """Return the doorway that each of some gate or window cells belongs to."""
    if not len(cols):
        return _NO_DOORWAYS
    if level.square_cells > 1:
        return _patch_doorways(level).take(patch_numbers(level, cols, rows)[0])
    north, east, south, west = (read_cells(level.grid, cols + x, rows + y) for x, y in COMPASS)
    solidity = 2 * level.is_wall + level.is_gate - level.is_free
    spans_x = solidity[east] + solidity[west] >= solidity[north] + solidity[south]
    jambs = np.where(spans_x, [west, east], [north, south]).T
    middles, ones = cols + 0.5 + 1j * (rows + 0.5), np.ones(len(cols))
    return Doorways(cols, rows, middles, np.where(spans_x, 1, 1j), ones, ones, jambs)


def doorways_touching(level: Level, tiles: Mask, box: Box) -> Doorways:
    """Return the doorways of some tiles that have a cell in a box."""
    found = doorways_at(level, *level.find(tiles, box))
    return found if level.square_cells == 1 else found.take(distinct_rows(*found[:2])[0])


def slanted_cells(level: Level, box: Box) -> Mask:
    """Return (H, W): the cells of slanted doorways, whose outline is smoothed with their wall's."""
    found = np.zeros((box.height, box.width), bool)
    if level.square_cells > 1:
        cols, rows = level.find(is_doorway(level), box)
        found[rows - box.top, cols - box.left] = doorways_at(level, cols, rows).is_slanted
    return found


def door_heights(level: Level) -> Array:
    """Return each tile's height as a door or window, in world units, if the ceiling allows."""
    return np.array([tile.headroom or level.settings.wall_height for tile in level.tiles])


def nearest_walls(level: Level, cols: Array, rows: Array) -> Bytes:
    """Return the tile of the wall that each gate is set in, or the default wall if none is near."""
    doorways, is_wall = doorways_at(level, cols, rows), level.settings.of_kind("wall")
    before, after = (doorways.jambs * is_wall[doorways.jambs]).T
    found = np.where(before == 0, after, before)
    lost = doorways.take(found == 0)
    steps = [
        sign * distance * level.square_cells * axes
        for distance in range(1, _WALL_SEARCH_DISTANCE + 1)
        for axes in (lost.axes, lost.axes.conj() * 1j)
        for sign in (-1, 1)
    ]
    near = tiles_at(level, lost.middles + np.array(steps))
    near = np.vstack([near, np.full(len(lost.cols), level.settings.index("wall"), np.uint8)])
    is_found = is_wall[near]
    is_found[-1] = True
    found[found == 0] = near[is_found.argmax(axis=0), np.arange(len(lost.cols))]
    return np.asarray(found, np.uint8)


@cached_per_level
def _patch_doorways(level: Level) -> Doorways:
    """Fit a rectangle to each patch, from jamb to jamb. Only gates and windows get a true one."""
    patches = find_patches(level)
    count, is_own = len(patches.tiles), is_doorway(level)[patches.tiles[patches.owners]]
    rows, cols = np.divmod(patches.cells[is_own], level.width)
    owners, centres = patches.owners[is_own], cols + 0.5 + 1j * (rows + 0.5)

    # Where a patch meets a wall, or another gate or window: at a side, or else only at a corner.
    steps = np.append(_STEPS, _STEPS + np.roll(_STEPS, -1))
    beyond = tiles_at(level, centres + steps[:, None])
    is_filled = (~level.is_open | is_doorway(level))[beyond]
    is_jamb = is_filled & (beyond != patches.tiles[owners])
    is_jamb[4:] &= ~is_filled[:4] & ~np.roll(is_filled[:4], -1, axis=0)
    sides, which = np.nonzero(is_jamb)
    contacts = centres[which] + steps[sides] / 2 - patches.middles[owners[which]]
    axes, ends = _jamb_axes(contacts, steps[sides], owners[which], count)
    is_loose = np.isnan(axes)
    spread = _sums((centres - patches.middles[owners]) ** 2, owners, count)
    axes = _canonical(np.where(is_loose, np.where(spread.real < 0, 1j, 1), axes))

    along = ((centres - patches.middles[owners]) * axes[owners].conj()).real
    low, high = np.zeros(count), np.zeros(count)
    np.minimum.at(low, owners, along)
    np.maximum.at(high, owners, along)
    is_slanted = axes.real * axes.imag != 0
    widths = np.where(is_slanted, np.fmax(high - low, np.abs(ends)), high - low + 1)
    depths = np.bincount(owners, minlength=count) / np.where(is_slanted, np.abs(ends), widths)
    jambs = np.zeros((count, 2), np.uint8)
    end = (contacts * axes[owners[which]].conj()).real > 0
    is_end = (steps[sides] * axes[owners[which]].conj()).real * (2 * end - 1) > 0
    jambs[owners[which][is_end], 1 * end[is_end]] = beyond[sides, which][is_end]
    middles = patches.middles + axes * (low + high) / 2
    # A door slides into its wall, so it lies in that wall's middle however thickly it is painted.
    is_door, at_ends = (
        level.settings.of_kind("door")[patches.tiles] & ~is_loose,
        owners[which][is_end],
    )
    touching = np.maximum(np.bincount(at_ends, minlength=count), 1)
    aside = (_sums(contacts[is_end], at_ends, count) / touching * axes.conj()).imag
    middles += 1j * axes * aside * (is_door & ~is_slanted)
    depths = np.where(is_door, np.minimum(depths, np.maximum(touching / 2, 1)), depths)
    # A slanted one reaches a little into its jambs, whose cells or curves are not square to it.
    return Doorways(*patches.anchors, middles, axes, widths + is_slanted * 0.5, depths, jambs)


def _jamb_axes(contacts: Array, normals: Array, owners: Array, count: int) -> tuple[Array, Array]:
    """Return the unit vector from one jamb of each patch to the other, and that whole vector.

    `contacts` are the points, relative to their patch's middle, at which it meets a wall. Both
    results are NaN for a patch that has walls at fewer than two ends.
    """
    # Position times normal has twice the angle of the axis at either jamb, so the two add up.
    rough = np.sqrt(_sums(contacts * normals, owners, count))
    is_ahead = (contacts * rough[owners].conj()).real > 0
    with np.errstate(invalid="ignore", divide="ignore"):
        ahead, behind = (
            _sums(contacts * side, owners, count) / np.bincount(owners, side, count)
            for side in (is_ahead, ~is_ahead)
        )
        return (ahead - behind) / np.abs(ahead - behind), ahead - behind


def _canonical(axes: Array) -> Array:
    """Turn unit vectors to point east or south, and snap those that nearly lie on an axis."""
    nearest = np.where(np.abs(axes.real) >= np.abs(axes.imag), 1, 1j)
    cosines = (axes * nearest.conj()).real
    return np.where(np.abs(cosines) > _SNAP_COS, nearest, axes * np.sign(cosines))


def _sums(values: Array, owners: Array, count: int) -> Array:
    """Add up complex values by their owners."""
    return np.asarray(
        np.bincount(owners, values.real, count) + 1j * np.bincount(owners, values.imag, count)
    )
