"""Fitting the sectors of storeys together, so that no two of them claim the same solid.

Each storey is first resolved as if it stood alone. Three passes then run over the cells of a box:
upwards to find where air joins two storeys, downwards to lower ceilings, and upwards again to raise
walls and roofs. The last two hold many heights for each cell, so they run part by part.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...grid import Array, Box, Floats, Mask, concat_rows, crop, lookup, max_filter, take_rows
from ...grid.grouping import distinct_rows, run_begins
from ..body import LOWEST_OPENING
from ..doorways import door_heights
from ..level import Level
from .sectors import ROOF_THICKNESS, VOID, Sectors
from .stairs import Stairs

_FAR = np.float32(np.inf)
_SLAB = np.float32(ROOF_THICKNESS)
_EPSILON = 1e-3  # world units
_PART_SIDE = 256  # cells; all the storeys of a part this large stay in the CPU cache


class Storey(NamedTuple):
    """A storey's sectors in a box, as it would be if it stood alone."""

    level: Level
    box: Box
    sectors: Sectors
    cells: Array  # (H, W) index into `sectors`
    stairs: Stairs
    is_stacked: Mask  # for each stair cell; see Flights


class Air(NamedTuple):
    """How a storey's air joins that of the storey below, (H, W) each."""

    is_open_below: Mask
    is_room: Mask  # a hole above it would lead here
    is_sky: Mask


class Fitted(NamedTuple):
    """Storeys that have been fitted together. The masks are (storeys, H, W)."""

    storeys: list[tuple[Sectors, Array, Stairs]]  # with each cell's index into the sectors
    seams: Mask  # of the corner at each cell's bottom right; see SectorMap
    overlaps: Mask
    is_cramped: Mask  # a floor with too little room under the storeys above


class _Changes(NamedTuple):
    """A table of what fitting makes of a storey's sectors."""

    original: Array  # index into the storey's own sectors
    floor: Floats
    ceiling: Floats
    top: Floats
    bottom: Floats
    has_ceiling: Mask
    is_covered: Mask
    is_open_above: Mask
    is_open_below: Mask


def find_air(storey: Storey, below: Air | None) -> Air:
    """Join a storey's holes and open air to the storey `below`."""
    level, sectors, cells = storey.level, storey.sectors, storey.cells
    is_open, is_roofed = lookup(sectors.is_open, cells), lookup(np.isfinite(sectors.ceiling), cells)
    is_open_below = np.zeros_like(is_open)
    if below:
        is_open_below = below.is_room & (is_hole := lookup(sectors.is_hole, cells))
        is_open_below |= below.is_sky & ~(is_hole | is_open | lookup(sectors.is_wall, cells))
        is_roofed = is_roofed & ~(is_open_below & below.is_sky)
    is_framed = level.settings.of_kind("door", "secret", "window")
    has_lintel = lookup(is_framed, crop(level.grid, storey.box)) & is_roofed
    is_room = (is_open & ~has_lintel) | is_open_below
    return Air(is_open_below, is_room, is_room & ~is_roofed)


def fit_together(storeys: list[Storey], openings: list[Mask], box: Box) -> Fitted:
    """Fit storeys together in a box, which lies within theirs by a margin that can affect it.

    `openings` has each one's `Air.is_open_below`.
    """
    margin, shape = box.left - storeys[0].box.left, (len(storeys), box.height, box.width)
    inner = np.s_[..., margin:-margin, margin:-margin]
    masks, rows = np.empty((3, *shape), bool), np.empty(shape, np.int32)
    changes: list[list[_Changes]] = [[] for _ in storeys]
    for part in box.divide(-(-box.width // _PART_SIDE), -(-box.height // _PART_SIDE)):
        stack: list[_StoreyCells] = []
        for storey, is_open_below in zip(storeys, openings, strict=True):
            below = stack[-1] if stack else None
            stack.append(_StoreyCells(storey, is_open_below, part.grown(margin), below))
        down, across = part.relative_to(box).slices
        masks[:2, :, down, across] = _run_passes(stack)[inner]
        for number, (each, earlier) in enumerate(zip(stack, changes, strict=True)):
            masks[2, number, down, across] = each.cramped()[inner]
            table, numbers = each.changes()
            rows[number, down, across] = numbers[inner] + sum(len(old.floor) for old in earlier)
            earlier.append(table)
    results = zip(storeys, map(concat_rows, changes), rows, strict=True)
    return Fitted([_changed(*each, box) for each in results], *masks)


def _changed(
    storey: Storey, changes: _Changes, rows: Array, box: Box
) -> tuple[Sectors, Array, Stairs]:
    """Return a storey's sectors, cells and stairs in a box, given each cell's row in `changes`."""
    own, (firsts, numbers) = storey.sectors, distinct_rows(*changes)
    new = take_rows(changes, firsts)
    added = own.take(new.original).with_heights(storey.level, new.floor, new.ceiling)
    added = added._replace(
        top=new.top,
        bottom=new.bottom,
        ceiling_tile=added.ceiling_tile * new.has_ceiling,
        is_covered=new.is_covered,
        is_open_above=new.is_open_above,
        is_open_below=new.is_open_below,
    )
    is_void = (new.original == VOID) & ~new.has_ceiling & ~new.is_open_below
    indices = np.where(is_void, VOID, len(own.floor) + np.arange(len(firsts)))
    indices = indices.astype(np.min_scalar_type(len(own.floor) + len(firsts)))

    stairs = storey.stairs.take(box.contains_each(*storey.stairs[:2]))
    over = take_rows(changes, rows[stairs.rows - box.top, stairs.cols - box.left])
    is_moved = (over.ceiling != own.ceiling[over.original]) | over.is_open_above
    level_ceilings = np.stack([over.ceiling, np.zeros(len(is_moved))], axis=1)
    stairs = stairs._replace(ceiling=np.where(is_moved[:, None], level_ceilings, stairs.ceiling))
    return concat_rows([own, added]), lookup(indices[numbers], rows), stairs


class _StoreyCells:
    """One storey's sector fields in a box, as (H, W) arrays that the passes change."""

    def __init__(
        self, storey: Storey, is_open_below: Mask, box: Box, below: "_StoreyCells | None"
    ) -> None:
        """Cut a box out of a storey and its `Air.is_open_below`."""
        level, sectors, inner = storey.level, storey.sectors, box.relative_to(storey.box).slices
        cells, is_inside = (
            storey.cells[inner].astype(np.intp),
            box.contains_each(*storey.stairs[:2]),
        )
        stairs, is_stacked = storey.stairs.take(is_inside), storey.is_stacked[is_inside]
        self.level, self._sectors, self._cells, self._stairs = level, sectors, cells, stairs
        self._on_stairs = stairs.rows - box.top, stairs.cols - box.left
        self._grid = crop(level.grid, box)
        self.floor, self.ceiling = sectors.floor.take(cells), sectors.ceiling.take(cells)
        self.is_open, self.is_wall = sectors.is_open.take(cells), sectors.is_wall.take(cells)
        self.is_painted = self.is_open | self.is_wall
        self.is_hole = sectors.is_hole.take(cells)
        self.is_window = self._of_kind("window")
        self.ground: Array = np.asarray(level.y, np.float32)
        if level.heightmap:
            ys = np.round(level.heightmap.ys + level.y, 4).astype(np.float32)
            self.ground = ys.take(crop(level.heightmap.steps, box))
        self.bottom = self._undersides(is_stacked) if below else np.full_like(self.floor, -_FAR)

        self.is_open_below = is_open_below[inner].copy()
        if below:
            np.maximum(self.ceiling, below.ceiling, out=self.ceiling, where=self.is_open_below)
        self.is_roofed = np.isfinite(self.ceiling)

        # As for the top storey; `fit_under` sets them for the others.
        self.limit = np.full_like(self.floor, _FAR)  # the y of the next solid or ceiling above
        self.is_under = self.is_open_above = np.zeros_like(self.is_open)
        self._most_raised = self.limit

    def _of_kind(self, *kinds: str) -> Mask:
        return lookup(self.level.settings.of_kind(*kinds), self._grid)

    def _undersides(self, is_stacked: Mask) -> Array:
        """Return the y of each painted cell's underside: below its floor, and those beside it."""
        floors = np.where(self.is_open & ~self.is_window, self.floor, _FAR)
        floors[self._on_stairs] = np.where(is_stacked, _FAR, self._stairs.floor[:, 0])
        own = np.where(self.is_wall | self.is_window, self.ground, _FAR)
        lowest = np.minimum(own, -max_filter(-floors))
        stacked = self._stairs.take(is_stacked)
        cells = tuple(axis[is_stacked] for axis in self._on_stairs)
        lowest[cells] = stacked.heights(stacked.corners.min(axis=1))[0]
        return _rounded(lowest - _SLAB)

    def fit_under(self, above: "_StoreyCells") -> None:
        """Lower or open the ceilings, and cut the walls, to fit under the storey above."""
        self.is_under, self.is_open_above = above.is_painted, above.is_open_below
        self.limit = limit = np.where(self.is_under, above.bottom, above.ceiling)
        self._most_raised = np.where(above.is_hole, above.ground - _SLAB, _FAR)
        ceiling = np.where(self.is_open_above, limit, np.minimum(self.ceiling, limit))
        doors = self._of_kind("door") & self.is_under & ~self.is_roofed  # these gain a lintel
        heads = _rounded(self.floor[doors] + door_heights(self.level)[self._grid[doors]])
        ceiling[doors] = np.minimum(ceiling[doors], heads)
        self.ceiling = np.where(self.is_wall, _FAR, ceiling)
        self.floor = np.where(self.is_wall & self.is_under, limit, np.minimum(self.floor, limit))
        self.bottom = np.minimum(self.bottom, self.floor)

    def cramped(self) -> Mask:
        """Return the floors over which the storeys above leave too little room."""
        highest = self.floor.copy()
        highest[self._on_stairs] = self._stairs.heights(self._stairs.corners.max(axis=1))[0]
        is_low = self.limit - highest < LOWEST_OPENING - _EPSILON
        return np.asarray(is_low & self.is_open & ~self.is_window)

    def raise_tops(self, below: "_StoreyCells | None") -> None:
        """Raise each wall and roof to the highest roof beside it, in this storey or a lower one."""
        is_empty = ~self.is_painted & ~self.is_hole
        self.ceiling = np.where(is_empty & ~self.is_under & ~self.is_open_below, _FAR, self.ceiling)
        own = np.where(self.is_window, self._sectors.top.take(self._cells), self.ceiling + _SLAB)
        own = _rounded(own)
        roofs = np.where(self.is_roofed & np.isfinite(own), own, -_FAR)
        self.needed: Array = max_filter(roofs)
        if (square := self.level.square_cells) > 1:
            indoors = np.where(self.is_open_above, -_FAR, roofs)
            self.needed = np.maximum(self.needed, max_filter(indoors, square))
        if below:
            self.needed = np.maximum(self.needed, below.needed)
        own = np.where(self.is_wall, self.floor, own)
        tops = np.minimum(np.maximum(own, np.minimum(self.needed, self._most_raised)), self.limit)
        tops = np.where(self.is_under, self.limit, tops)
        has_top = self.is_wall | np.isfinite(self.ceiling)
        self.is_covered = has_top & (tops >= self.limit)
        self.floor = np.where(self.is_wall, tops, self.floor)
        self.top = np.where(self.is_wall | ~has_top, _FAR, tops)

        self.has_ceiling = np.isfinite(self.ceiling) & ~self.is_open_above
        # The lowest and the highest y of its faces, and the highest of those below it too.
        self.lowest = np.where(self.is_painted, self.bottom, self.ceiling)
        floors = np.where(self.is_open, self.floor, -_FAR)
        self.highest: Array = np.where(has_top & ~self.is_open_above, tops, floors)
        self.highest[self._on_stairs] = np.maximum(
            self.highest[self._on_stairs], self._stairs.heights(self._stairs.corners.max(axis=1))[0]
        )
        if not below:
            self.highest = np.maximum(self.highest, self.floor)
            return
        self.has_ceiling &= self.is_painted | self.is_open_below | (below.highest < self.ceiling)
        gap = np.where(self.is_open_below, self.ground - _SLAB, below.highest)
        self.floor = np.where(self.is_painted, self.floor, np.minimum(gap, self.ceiling))
        self.bottom = np.where(self.is_painted, self.bottom, self.floor)
        self.highest = np.maximum(self.highest, below.highest)

    def changes(self) -> tuple[_Changes, Array]:
        """Return the distinct results of the passes, and (H, W) each cell's row among them."""
        grids = [self._cells, *(getattr(self, name) for name in _Changes._fields[1:])]
        table = _Changes._make(grid.ravel() for grid in grids)
        begins = np.flatnonzero(run_begins(*table))
        table = take_rows(table, begins)
        firsts, numbers = distinct_rows(*table)
        cells = numbers.repeat(np.diff(begins, append=self._cells.size))
        return take_rows(table, firsts), cells.reshape(self._cells.shape)


def _run_passes(storeys: list[_StoreyCells]) -> Mask:
    """Fit storeys together, and return (2, storeys, H, W): their `seams` and their `overlaps`."""
    pairs = list(pairwise(storeys))
    for lower, upper in reversed(pairs):
        lower.fit_under(upper)
    storeys[0].raise_tops(None)
    found = np.zeros((2, len(storeys), *storeys[0].floor.shape), bool)
    highest = []
    for number, (lower, upper) in enumerate(pairs, 1):
        upper.raise_tops(lower)
        lowest = -_corner_max(-upper.lowest)
        is_slab = _corner_max(np.where(upper.is_painted, upper.bottom, _FAR)) == lowest
        highest.append(_corner_max(lower.highest))
        # Each storey's `highest` includes those below it, so the first that falls short ends this.
        for below in reversed(range(number)):
            meets = np.array([(highest[below] >= lowest) & ~is_slab, highest[below] > lowest])
            if not meets.any():
                break
            found[:, below, :-1, :-1] |= meets
            found[:, number, :-1, :-1] |= meets
    return found


def _corner_max(grid: Array) -> Array:
    """Return (H − 1, W − 1): the greatest of the four values round each inner corner."""
    rows = np.maximum(grid[:-1], grid[1:])
    return np.asarray(np.maximum(rows[:, :-1], rows[:, 1:]))


def _rounded(ys: Array) -> Array:
    """Round heights as `Sectors.with_heights` does, so that equal sums compare equal."""
    return np.asarray(np.round(ys.astype(float), 4), np.float32)
