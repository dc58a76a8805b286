"""The static collision shape of a level, built lazily in blocks round whoever walks in it."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..grid import Array, Box, Mask, concat_rows
from ..level import Level
from ..level.body import HIGHEST_STEP
from ..level.edges import Edges, find_edges, is_barrier
from ..level.heights.sectors import Sectors, is_step_passable
from ..level.navigation.roles import is_blocker
from ..level.sector_map import SectorMap, build_sector_map
from ..level.things import thing_squares
from .collision import Wall
from .constants import EYE_MARGIN, LEDGE_MARGIN

BLOCK = 16  # squares a side
_PROBES = np.array([(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1)]).T  # a body's centre and rim


class Footing(NamedTuple):
    """The heights round a body, in world units."""

    floor: float  # under its centre
    ceiling: float  # the lowest over any part of it

    def clamped(self, y: float) -> float:
        """Return the y of an eye, kept a little away from the floor and the ceiling."""
        margin = min(EYE_MARGIN, (self.ceiling - self.floor) / 10)
        return min(max(y, self.floor + margin), self.ceiling - margin)


class Barriers(NamedTuple):
    """The edges that cannot be crossed from their front side."""

    lines: Array  # (n, 4): from and to, in grid space
    behind: Sectors  # (n,)


class CollisionMap:
    """One storey's floors, ceilings and barriers at any point. Gates and things are not in it.

    Where there are several storeys, the barriers are those of `StackMap` instead.
    """

    def __init__(self, level: Level) -> None:
        self._level, self._side = level, BLOCK * level.square_cells
        self._sector_map = lru_cache(maxsize=64)(self._build_sector_map)
        self._block = lru_cache(maxsize=64)(self._build_block)
        self._near = lru_cache(maxsize=1024)(self._barriers_near)
        self._walls = lru_cache(maxsize=1024)(self._walls_near)
        self._even = lru_cache(maxsize=1024)(self._even_footing)
        self._uneven = lru_cache(maxsize=64)(self._probed_footing)
        self._smoothed_cell = lru_cache(maxsize=16)(self._cell_with_moved_corners)
        self._sector = lru_cache(maxsize=1024)(self._cell_sector)
        self.span = lru_cache(maxsize=64)(self._span_at)
        self.barriers = lru_cache(maxsize=4)(self._barriers_in)

    def footing(self, col: float, row: float) -> Footing:
        """Return the floor and ceiling of a body that stands at this point."""
        if self._level.is_flat:
            settings = self._level.settings
            return Footing(0, settings.wall_height if settings.ceiling else math.inf)
        return self._even(math.floor(col), math.floor(row)) or self._uneven(col, row)

    def cell_at(self, col: float, row: float) -> tuple[int, int]:
        """Return the cell that holds a point, allowing for corners that smoothing has moved."""
        cell = math.floor(col), math.floor(row)
        if self._level.settings.walls == "square" or not self._level.box.contains(*cell):
            return cell
        return self._smoothed_cell(col, row)

    def walls(self, col: float, row: float) -> list[Wall]:
        """Return the walls that could stop a body at this point."""
        floor, ceiling = self.footing(col, row)
        return self._walls(math.floor(col), math.floor(row), round(floor, 3), round(ceiling, 3))

    def block(self, col: int, row: int) -> Barriers:
        """Return the barriers in and round a block. `col` and `row` count blocks."""
        lines, behind = self._block(col, row)
        is_sealed = ~behind.is_open & ~behind.is_wall & self._level.settings.seal  # stops sight too
        return Barriers(lines, behind._replace(floor=np.where(is_sealed, np.inf, behind.floor)))

    def sector_map(self, col: float, row: float) -> SectorMap:
        """Return the sector map of the block that holds a point, with a border round it."""
        return self._sector_map(int(col // self._side), int(row // self._side))

    def cell_span(self, col: int, row: int) -> Footing:
        """Return a cell's floor and ceiling. A hole's floor is just below those round it."""
        return self._sector(col, row)[0]

    def _span_at(self, col: float, row: float) -> Footing | None:
        """Return the floor and ceiling at just this point, or None if it has no floor."""
        if not self._level.box.contains(math.floor(col), math.floor(row)):
            return None
        span, is_open, is_stairs = self._sector(*self.cell_at(col, row))
        if is_stairs:
            sector_map = self.sector_map(col, row)
            return Footing(
                *(y.item() for y in sector_map.footing(*_relative(sector_map, col, row)))
            )
        return span if is_open else None

    def _cell_sector(self, col: int, row: int) -> tuple[Footing, bool, bool]:
        sector = self.sector_map(col, row).at(np.array([col]), np.array([row]))
        span = Footing(sector.floor.item(), sector.ceiling.item())
        return span, sector.is_open.item(), sector.is_stairs.item()

    def _cell_with_moved_corners(self, col: float, row: float) -> tuple[int, int]:
        sector_map = self.sector_map(col, row)
        (index,) = sector_map.cells_under(*_relative(sector_map, col, row))
        down, across = divmod(int(index), sector_map.padded.shape[1])
        return sector_map.box.left + across - 1, sector_map.box.top + down - 1

    def _even_footing(self, col: int, row: int) -> Footing | None:
        """Return the footing anywhere in a cell, or None if the heights round it differ."""
        left, top, right, bottom = Box.around(col, row, math.ceil(self._level.body.radius + 0.5))
        cols, rows = np.mgrid[left:right, top:bottom].reshape(2, -1)
        near = self.sector_map(col, row).at(cols, rows)
        if near.is_stairs.any() or any((ys != ys[0]).any() for ys in near.span):
            return None
        return Footing(float(near.floor[0]), float(near.ceiling[0]))

    def _probed_footing(self, col: float, row: float) -> Footing:
        sector_map, probes = self.sector_map(col, row), self._level.body.radius * _PROBES
        floor, ceiling = sector_map.footing(*(points := probes + _relative(sector_map, col, row)))
        is_enterable = is_step_passable(self._level, (floor[:1], ceiling[:1]), (floor, ceiling))
        if self._level.stack:  # so as to stoop in time under the flight above
            on_stairs = sector_map.sectors.is_stairs[
                sector_map.padded.take(sector_map.cells_under(*points))
            ]
            is_enterable |= on_stairs & on_stairs[0] & (ceiling > floor[0] + HIGHEST_STEP)
        return Footing(float(floor[0]), float(ceiling[is_enterable].min(initial=ceiling[0])))

    def _barriers_in(self, box: Box) -> tuple[Array, Array, Array]:
        """Return the (n, 4) barriers in a box, and the floor and ceiling behind each."""
        box, side = box.clipped(self._level.box), self._side
        cols, rows = (range(low // side, high // side + 1) for low, high in (box[::2], box[1::2]))
        blocks = [self.block(col, row) for col in cols for row in rows]
        lines = np.concatenate([block.lines for block in blocks])
        behind = concat_rows([block.behind for block in blocks])
        starts, ends = lines[:, :2], lines[:, 2:]
        inside = (np.maximum(starts, ends) >= box[:2]) & (np.minimum(starts, ends) <= box[2:])
        near = inside.all(axis=1)
        return lines[near], behind.floor[near], behind.ceiling[near]

    def _build_sector_map(self, col: int, row: int) -> SectorMap:
        left, top = col * self._side, row * self._side
        box = Box(left, top, left + self._side, top + self._side)
        return build_sector_map(self._level, box.grown(self._level.square_cells + 1))

    def _build_block(self, col: int, row: int) -> Barriers:
        sector_map = self._sector_map(col, row)
        found = find_edges(sector_map)
        found = concat_rows([found.take(is_barrier(sector_map, found)), *_railings(sector_map)])
        lines = np.hstack([found.starts, found.ends]) + 2 * sector_map.box[:2]
        return Barriers(lines, sector_map.sectors.take(found.back))

    def _barriers_near(self, col: int, row: int) -> Barriers:
        lines, behind = self._block(col // self._side, row // self._side)
        near = lines_near(lines, col, row, 2 * self._level.body.radius)
        return Barriers(lines[near], behind.take(near))

    def _walls_near(self, col: int, row: int, floor: float, ceiling: float) -> list[Wall]:
        lines, behind = self._near(col, row)
        # A body on one ledge may overhang the side of the next, but its centre may not cross it.
        here = np.array(floor), np.array(ceiling)
        is_level = behind.is_open & is_step_passable(self._level, here, behind.span)
        clearances = np.where(is_level, LEDGE_MARGIN, self._level.body.radius)
        return list(map(tuple, np.column_stack([lines, clearances]).tolist()))


def lines_near(lines: Array, col: int, row: int, reach: float) -> Mask:
    """Return which of (n, 4) lines come within `reach` cells of a cell, along both axes."""
    starts, ends, middle = lines[:, :2], lines[:, 2:], np.array([col + 0.5, row + 0.5])
    gaps = np.maximum(np.minimum(starts, ends) - middle, middle - np.maximum(starts, ends))
    return np.asarray((gaps < 0.5 + reach).all(axis=1))


def blocked_squares(level: Level, box: Box) -> Mask:
    """Return (H, W): the squares of the painted sprites that block and stay where they are."""
    return thing_squares(level, is_blocker(level), box) > 0


def _railings(sector_map: SectorMap) -> list[Edges]:
    """Return barriers along the drops into the squares of blocking sprites, facing the upper side.

    A body that fell into such a square could be wedged between the sprite and the sides of the pit.
    """
    level, box = sector_map.level, sector_map.box
    if level.is_flat or not (squares := blocked_squares(level, box.grown(1))).any():
        return []
    found = find_edges(sector_map, split_every=1)
    found = found.take(is_barrier(sector_map, found) & sector_map.sectors.is_open[found.back])
    along = found.ends - found.starts
    in_front = (found.starts + found.ends) / 2 + along[:, ::-1] * (-0.01, 0.01)
    rows, cols = np.divmod(sector_map.cells_under(*in_front.T), sector_map.padded.shape[1])
    found = found.take(squares[rows, cols])
    return [Edges(found.ends, found.starts, found.back, found.front)]


def _relative(sector_map: SectorMap, col: float, row: float) -> Array:
    """Return (2, 1): a point measured from the corner of a sector map's box."""
    return np.array([[col - sector_map.box.left], [row - sector_map.box.top]])
