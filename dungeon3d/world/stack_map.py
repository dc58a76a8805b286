"""The static collision shape of a level of several storeys, built from each storey's own map.

A body belongs to the storey whose floor lies under its centre. It crosses an edge onto whichever
storey's floor it could step or drop to there, so stairs, holes and bridges need no rules of their
own. Every floor's ceiling is the real one, which leaves at most one such storey.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from ..grid import Array, Box, Mask, concat_rows, crop, lookup, take_rows
from ..level import Level
from ..level.body import HIGHEST_STEP
from ..level.edges import find_edges
from ..level.heights.sectors import is_step_passable
from ..level.sector_map import SectorMap
from ..level.storeys import cut_storey
from .collision import Wall
from .collision_map import BLOCK, CollisionMap, Footing, blocked_squares, lines_near
from .constants import KNEE_HEIGHT, LEDGE_MARGIN, VERTICAL_REACH

_EPSILON = 1e-3  # world units


class StackBarriers(NamedTuple):
    """The edges that stop a body in front of them: always, or while it falls past a lintel."""

    lines: Array  # (n, 4): from and to, in grid space
    floor: Array  # (n,) in front
    ceiling: Array
    lintel: Array  # (n,) the y below which a head can pass; −inf if none can
    floors_behind: Array  # (n, storeys); inf where a storey has none
    ceilings_behind: Array  # (n, storeys); −inf where it has no floor


class StackMap:
    """Which storey a point is in, what stops a body there, and the solids that stop sight."""

    def __init__(self, level: Level, maps: Sequence[CollisionMap]) -> None:
        self._level, self._maps, self._side = level, maps, BLOCK * level.square_cells
        self.block = lru_cache(maxsize=64)(self._build_block)
        self._near = lru_cache(maxsize=1024)(self._barriers_near)
        self._walls = lru_cache(maxsize=1024)(self._walls_near)
        self._solids = lru_cache(maxsize=16)(self._block_solids)

    def storey_at(self, col: float, row: float, floor: float) -> int | None:
        """Return the storey at a point for a body from a floor at this y, if any has a floor.

        That is the one whose air holds its knees, or comes nearest to them.
        """
        knee, spans = floor + KNEE_HEIGHT, [each.span(col, row) for each in self._maps]
        gaps = [
            (max(span.floor - knee, knee - span.ceiling, 0), storey)
            for storey, span in enumerate(spans)
            if span
        ]
        return min(gaps)[1] if gaps else None

    def walls(self, col: float, row: float, here: Footing, head: float) -> list[Wall]:
        """Return the walls that could stop a body at this point, whose `head` may hit lintels."""
        return self._walls(math.floor(col), math.floor(row), here, head)

    def solids(self, cols: Array, rows: Array) -> tuple[Array, Array]:
        """Return the low and the high y of the solids in some cells, (n, 2 × storeys) each.

        A cell of stairs is as high as its middle.
        """
        found = np.empty((len(cols), 2, 2 * len(self._maps)), np.float32)
        (across, x), (down, y) = np.divmod(cols, self._side), np.divmod(rows, self._side)
        for col, row in product(np.unique(across).tolist(), np.unique(down).tolist()):
            if (own := (across == col) & (down == row)).any():
                found[own] = self._solids(col, row)[y[own], x[own]]
        return found[:, 0], found[:, 1]

    def _walls_near(self, col: int, row: int, here: Footing, head: float) -> list[Wall]:
        near = self._near(col, row)
        is_felt = shares_air(here.floor, near.floor, near.ceiling) & (near.lintel <= head)
        # A body on one ledge may overhang the side of the next, but its centre may not cross it.
        span = np.array(here.floor), np.array(here.ceiling)
        behind = near.floors_behind, near.ceilings_behind
        is_level = is_step_passable(self._level, span, behind).any(axis=1) & np.isinf(near.lintel)
        clearances = np.where(is_level, LEDGE_MARGIN, self._level.body.radius)
        return list(map(tuple, np.column_stack([near.lines, clearances])[is_felt].tolist()))

    def _barriers_near(self, col: int, row: int) -> StackBarriers:
        block = self.block(col // self._side, row // self._side)
        return take_rows(block, lines_near(block.lines, col, row, 2 * self._level.body.radius))

    def _build_block(self, col: int, row: int) -> StackBarriers:
        """Return all storeys' barriers in and round a block. `col` and `row` count blocks."""
        maps = [each.sector_map(col * self._side, row * self._side) for each in self._maps]
        return concat_rows([_barriers(own, maps) for own in maps])

    def _block_solids(self, col: int, row: int) -> Array:
        """Return (side, side, 2, 2 × storeys): `solids` for each cell of a block."""
        left, top, found = col * self._side, row * self._side, []
        for each in self._maps:
            sector_map = each.sector_map(left, top)
            block = Box(left, top, left + self._side, top + self._side).relative_to(sector_map.box)
            found.append(np.stack(sector_map.sectors.solids, 1)[sector_map.cells[block.slices]])
        return np.concatenate(found, axis=3)


def shares_air(own_floor: float, floor: Array | float, ceiling: Array | float) -> Mask:
    """Return whether the air between a floor and a ceiling reaches a body that stands near by."""
    is_low_enough = floor < own_floor + VERTICAL_REACH
    return np.asarray(is_low_enough & (ceiling > own_floor + HIGHEST_STEP + _EPSILON))


def _barriers(own: SectorMap, maps: Sequence[SectorMap]) -> StackBarriers:
    """Return the barriers that face one storey's floors, given all storeys' maps of its box."""
    level, storey = own.level, own.level.storey
    found = find_edges(own, split_every=1)
    found = found.take(own.sectors.is_open[found.front])
    floor, ceiling = (y[found.front] for y in own.sectors.span)
    probes = found.probes_behind().ravel()
    floors, ceilings, is_blocked = (
        np.stack(each, axis=-1).reshape(2, len(floor), len(maps))
        for each in zip(*(_sample(other, probes, other is own) for other in maps), strict=True)
    )
    here = floor[:, None], ceiling[:, None]
    fits = is_step_passable(level, here, (floors, ceilings))
    # A body that dropped onto an obstacle could be wedged there.
    fits &= ~(is_blocked & (floors < here[0] - HIGHEST_STEP - _EPSILON))
    is_open = np.asarray(fits.all(axis=0))
    on_stairs = own.is_tread[found.front] & own.is_tread[found.back]
    is_open[on_stairs, storey] = True
    lintel = np.where(is_open, ceilings.min(axis=0), -np.inf).max(axis=1)
    barriers = StackBarriers(
        np.hstack([found.starts, found.ends]) + 2 * own.box[:2],
        floor,
        ceiling,
        lintel,
        floors.max(axis=0),
        ceilings.min(axis=0),
    )
    return take_rows(barriers, lintel < ceiling - HIGHEST_STEP * on_stairs - _EPSILON)


def _sample(sector_map: SectorMap, points: Array, is_own: bool) -> tuple[Array, Array, Mask]:
    """Return a storey's floor and ceiling at complex points, and whether an obstacle stands there.

    The gates and fences of the body's own storey are left out, as it feels those from any height.
    """
    level, padded = cut_storey(sector_map.level), sector_map.box.grown(1)
    sectors = sector_map.sectors.take(sector_map.locate(points.real, points.imag))
    is_blocked = blocked_squares(level, padded)
    if not is_own:
        is_fixed = level.is_gate | [tile.blocks_cell for tile in level.tiles]
        is_blocked = is_blocked | lookup(is_fixed, crop(level.grid, padded))
    return (
        np.where(sectors.is_open, sectors.floor, np.inf),
        np.where(sectors.is_open, sectors.ceiling, -np.inf),
        is_blocked.take(sector_map.cells_under(points.real, points.imag)),
    )
