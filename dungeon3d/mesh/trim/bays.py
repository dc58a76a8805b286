"""Dividing rooms into bays: the lines that beams follow, and at whose ends pillars stand.

They are counted from the nearer end of each room, so they lie symmetrically in it.
"""

from typing import NamedTuple

import numpy as np

from ...grid import Array, Box, Floats, Mask, crop, lookup, max_filter, take_rows
from ...grid.grouping import expand_groups, group_starts
from ...grid.rectangles import runs_along_rows
from ...level import Level
from ...level.body import EYE_HEIGHT
from ...level.decor.shells import LINTEL, flat_ceilings
from ...level.heights.sectors import VOID
from ...level.sector_map import build_sector_map

_WIDEST_ROOM = 16  # squares; in a wider one, lines are counted from the level's corner


class BayLines(NamedTuple):
    """Parallel lines between cells, each from one side of a room to the other."""

    ends: Array  # (n, 2) complex cell corners: column + i × row
    is_walled: Mask  # (n, 2): it ends at a wall, and not at a lintel
    floor: Floats  # (n,) the highest under it
    ceiling: Floats

    def take(self, which: Array) -> "BayLines":
        """Select lines by index or by mask."""
        return take_rows(self, which)

    def clipped(self, box: Box) -> "BayLines":
        """Return the parts that lie in a box, or along its top or left side."""
        ends = self.ends.real.clip(box.left, box.right) + 1j * self.ends.imag.clip(*box[1::2])
        is_inside = box.contains_each(ends[:, 0].real, ends[:, 0].imag) & (ends[:, 0] != ends[:, 1])
        is_inside &= (self.ends[:, 1].real >= box.left) & (self.ends[:, 1].imag >= box.top)
        own = self._replace(ends=ends, is_walled=self.is_walled & (ends == self.ends))
        return own.take(is_inside)


def find_bay_lines(level: Level, box: Box, spacing: int) -> tuple[BayLines, BayLines]:
    """Return the lines near a box, `spacing` squares apart: west to east, then north to south."""
    square = level.square_cells
    area = box.grown((_WIDEST_ROOM + 2) * square).clipped(level.box.grown(1))
    sector_map = build_sector_map(level, area, square=True)
    own, grid = sector_map.sectors.take(sector_map.cells), crop(level.grid, area)
    is_room = flat_ceilings(sector_map)
    is_solid = lookup(level.looks_solid, grid) | (sector_map.cells == VOID) & level.settings.seal
    lintels = np.where(is_solid, -np.inf, own.ceiling)
    if vault := level.settings.last_decor("vault"):  # which joins all the ceilings of a room
        is_framed = lookup(level.settings.of_kind("door", "window"), grid)
        # A rib ends over a door or a window only if it springs well above that one's arch.
        springs = np.minimum(
            (own.floor + EYE_HEIGHT + own.ceiling) / 2, own.floor + vault.tile.lift
        )
        is_clear = max_filter(np.where(is_room, springs, -np.inf), 1) > own.ceiling + 2 * LINTEL
        lintels = np.where(is_room, 0, np.where(is_solid | is_framed & is_clear, -1, 1))
    grids = [is_room, is_solid, lintels, own.floor, own.ceiling]
    across = _along_rows(grids, area.top, spacing * square, square)
    down = _along_rows([each.T for each in grids], area.left, spacing * square, square)
    origin = complex(area.left, area.top)
    return (
        across._replace(ends=across.ends + origin),
        down._replace(ends=1j * down.ends.conj() + origin),
    )


def _along_rows(grids: list[Array], first_row: int, spacing: int, square: int) -> BayLines:
    """Find the lines between the rows of (H, W) grids. One may end only at lower `lintels`."""
    is_room, is_solid, lintels, floors, ceilings = grids
    rooms, widest = np.where(is_room, lintels, np.nan), _WIDEST_ROOM * square
    is_inside = rooms[:-1] == rooms[1:]
    keys = np.pad(np.where(is_inside, rooms[1:], np.nan), ((0, 0), (1, 1)), constant_values=np.nan)
    left, right, lines = runs_along_rows(is_inside, keys[:, 1:] != keys[:, :-1])
    owners, steps = expand_groups(right - left)
    cells, starts = (lines[owners], left[owners] + steps), group_starts(right - left)

    # The room of a line is the largest rectangle that it spans.
    before, after = (
        np.minimum.reduceat(each[cells], starts)
        for each in (_run_lengths(is_inside), _run_lengths(is_inside[::-1])[::-1])
    )
    nearer, is_wide = np.minimum(before, after), right - left > widest
    is_chosen = np.where(is_wide | (nearer > widest), lines + 1 + first_row, nearer) % spacing == 0
    is_chosen &= is_wide | (nearer > widest) | (before == after) | (abs(before - after) >= square)

    beyond = np.stack([left - 1, right], axis=1).clip(0, rooms.shape[1] - 1)
    sides = lines[:, None, None] + np.arange(2), beyond[..., None]
    is_held = (lintels[sides] < rooms[lines, left][:, None, None]).all(axis=(1, 2))
    found = BayLines(
        np.stack([left, right], axis=1) + 1j * (lines[:, None] + 1),
        is_solid[sides].all(axis=2),
        np.maximum.reduceat(np.maximum(floors[:-1], floors[1:])[cells], starts),
        ceilings[lines, left],
    )
    return found.take(is_chosen & (is_held | is_wide) & (right - left >= square))


def _run_lengths(mask: Mask) -> Array:
    """Return, for each cell, how many true cells run down its column to it, itself included."""
    rows = np.arange(1, len(mask) + 1)[:, None]
    return np.asarray(rows - np.maximum.accumulate(rows * ~mask))
