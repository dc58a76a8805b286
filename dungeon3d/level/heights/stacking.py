"""Fitting the sectors of storeys together, so that no two of them claim the same solid.

Each storey is first resolved as if it stood alone. Three passes then run over the cells of a box:
upwards to find where air joins two storeys, downwards to lower ceilings, and upwards again to raise
walls and roofs.
"""

from itertools import pairwise

import numpy as np

from ...grid import Array, Box, Mask, concat_rows, crop, lookup, max_filter
from ...grid.grouping import distinct_rows, run_begins
from ..body import LOWEST_OPENING
from ..doorways import door_heights
from ..level import Level
from .sectors import ROOF_THICKNESS, VOID, Sectors
from .stairs import Stairs

_FAR = np.float32(np.inf)
_SLAB = np.float32(ROOF_THICKNESS)
_EPSILON = 1e-3  # world units


class StoreyCells:
    """One storey's sector fields in a box, as (H, W) arrays that the passes change."""

    def __init__(
        self,
        level: Level,
        box: Box,
        sectors: Sectors,
        cells: Array,
        stairs: Stairs,
        is_stacked: Mask,
        below: "StoreyCells | None",
    ) -> None:
        """Take a storey's own sectors, and join its holes and open air to the storey `below`."""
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

        self.is_open_below: Mask = np.zeros_like(self.is_open)
        if below:
            self.is_open_below = np.where(
                self.is_hole, below.is_room, below.is_sky & ~self.is_painted
            )
            np.maximum(self.ceiling, below.ceiling, out=self.ceiling, where=self.is_open_below)
        self.is_roofed = np.isfinite(self.ceiling)
        has_lintel = self._of_kind("door", "secret", "window") & self.is_roofed
        self.is_room: Mask = (self.is_open & ~has_lintel) | self.is_open_below
        self.is_sky: Mask = self.is_room & ~self.is_roofed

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

    def fit_under(self, above: "StoreyCells") -> None:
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

    def raise_tops(self, below: "StoreyCells | None") -> None:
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

    def result(self) -> tuple[Sectors, Array, Stairs]:
        """Return the storey's table of sectors, each cell's index into it, and its stairs."""
        flags: tuple[Array, ...] = (
            self.has_ceiling,
            self.is_covered,
            self.is_open_above,
            self.is_open_below,
        )
        packed = np.packbits(flags, axis=0)[0]
        fields: tuple[Array, ...] = (
            self._cells,
            self.floor,
            self.ceiling,
            self.top,
            self.bottom,
            packed,
        )
        columns = [np.ravel(each) for each in fields]
        begins = np.flatnonzero(run_begins(*columns))
        firsts, numbers = distinct_rows(*(each.take(begins) for each in columns))
        cells, floor, ceiling, top, bottom, has_ceiling, is_covered, above, below = (
            each.take(begins[firsts]) for each in (*fields[:-1], *flags)
        )
        added = self._sectors.take(cells).with_heights(self.level, floor, ceiling)
        added = added._replace(
            top=top,
            bottom=bottom,
            ceiling_tile=added.ceiling_tile * has_ceiling,
            is_covered=is_covered,
            is_open_above=above,
            is_open_below=below,
        )
        is_void = (cells == VOID) & ~has_ceiling & ~below
        indices = np.where(is_void, VOID, len(self._sectors.floor) + np.arange(len(cells)))
        grid = indices[numbers].repeat(np.diff(begins, append=self._cells.size))

        ceilings = self.ceiling[self._on_stairs]
        is_moved = ceilings != self._sectors.ceiling[self._cells[self._on_stairs]]
        is_moved |= self.is_open_above[self._on_stairs]
        level_ceilings = np.stack([ceilings, np.zeros(len(ceilings))], axis=1)
        stairs = self._stairs._replace(
            ceiling=np.where(is_moved[:, None], level_ceilings, self._stairs.ceiling)
        )
        return concat_rows([self._sectors, added]), grid.reshape(self._cells.shape), stairs


def fit_together(storeys: list[StoreyCells]) -> tuple[Mask, Mask]:
    """Run the passes, and return each storey's `seams` and `overlaps` at the inner corners."""
    pairs = list(pairwise(storeys))
    for lower, upper in reversed(pairs):
        lower.fit_under(upper)
    storeys[0].raise_tops(None)
    shape = len(storeys), *np.subtract(storeys[0].floor.shape, 1)
    seams, overlaps = found = np.zeros((2, *shape), bool)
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
            found[:, below] |= meets
            found[:, number] |= meets
    return seams, overlaps


def _corner_max(grid: Array) -> Array:
    """Return (H − 1, W − 1): the greatest of the four values round each inner corner."""
    rows = np.maximum(grid[:-1], grid[1:])
    return np.asarray(np.maximum(rows[:, :-1], rows[:, 1:]))


def _rounded(ys: Array) -> Array:
    """Round heights as `Sectors.with_heights` does, so that equal sums compare equal."""
    return np.asarray(np.round(ys.astype(float), 4), np.float32)
