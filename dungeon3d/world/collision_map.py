"""The fixed shape of a level round someone who walks in it, worked out a block at a time."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..grid import Array, Box, concat_rows
from ..level import Level
from ..level.body import RADIUS
from ..level.edges import edges, is_barrier
from ..level.heights.sectors import Sectors, fits
from ..level.sector_map import SectorMap, build_sector_map
from .collision import Wall

BLOCK = 16  # cells a side
_HAIR = 0.001  # cells
_BODY = RADIUS * np.array([(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1)]).T  # its middle and rim


class Footing(NamedTuple):
    floor: float  # under the body's middle
    ceiling: float  # the lowest over any part of it

    def clamped(self, y: float) -> float:
        """An eye never comes nearer to either than it does when stooping."""
        margin = min(0.12, (self.ceiling - self.floor) / 10)
        return min(max(y, self.floor + margin), self.ceiling - margin)


class Barriers(NamedTuple):
    """Edges that cannot be crossed from their fronts."""

    lines: Array  # (n, 4): from and to, in the level's grid space
    behind: Sectors


class CollisionMap:
    def __init__(self, level: Level) -> None:
        self._level = level
        self._block = lru_cache(maxsize=64)(self._new_block)
        self._near = lru_cache(maxsize=1024)(self._barriers_near)
        self._walls = lru_cache(maxsize=1024)(self._walls_near)
        self._even = lru_cache(maxsize=1024)(self._even_footing)
        self._uneven = lru_cache(maxsize=64)(self._uneven_footing)
        self._curved_cell = lru_cache(maxsize=16)(self._cell_among_curves)
        self.barriers = lru_cache(maxsize=2)(self._barriers_in)

    def footing(self, col: float, row: float) -> Footing:
        if self._level.is_flat:
            settings = self._level.settings
            return Footing(0, settings.wall_height if settings.ceiling else math.inf)
        return self._even(math.floor(col), math.floor(row)) or self._uneven(col, row)

    def cell_at(self, col: float, row: float) -> tuple[int, int]:
        """The cell that a place is in. Smooth walls take a little from some, and give to others."""
        cell = math.floor(col), math.floor(row)
        if self._level.settings.walls == "square" or not self._level.box.holds(*cell):
            return cell
        return self._curved_cell(col, row)

    def walls(self, col: float, row: float) -> list[Wall]:
        """What could stop someone who stands here."""
        floor, ceiling = self.footing(col, row)
        return self._walls(math.floor(col), math.floor(row), round(floor, 3), round(ceiling, 3))

    def block(self, col: int, row: int) -> Barriers:
        """Those in and round a square of BLOCK cells. No one passes or sees into a seal."""
        lines, behind = self._block(col, row)[1]
        is_sealed = ~behind.is_open & ~behind.is_wall & self._level.settings.seal
        return Barriers(lines, behind._replace(floor=np.where(is_sealed, np.inf, behind.floor)))

    def _cell_among_curves(self, col: float, row: float) -> tuple[int, int]:
        sector_map = self._sector_map(col, row)
        (index,) = sector_map.cells_under(*np.subtract([[col], [row]], _corner(sector_map)))
        down, across = divmod(int(index), sector_map.padded.shape[1])
        return sector_map.box.left + across - 1, sector_map.box.top + down - 1

    def _even_footing(self, col: int, row: int) -> Footing | None:
        """That of a whole cell, if it and the eight round it are alike."""
        cols, rows = np.mgrid[col - 1 : col + 2, row - 1 : row + 2].reshape(2, -1)
        near = self._sector_map(col, row).at(cols, rows)
        if near.is_stairs.any() or any((ys != ys[0]).any() for ys in near.span):
            return None
        return Footing(float(near.floor[0]), float(near.ceiling[0]))

    def _uneven_footing(self, col: float, row: float) -> Footing:
        sector_map = self._sector_map(col, row)
        floor, ceiling = sector_map.footing(
            *_BODY + np.subtract([[col], [row]], _corner(sector_map))
        )
        is_enterable = fits(self._level, (floor[:1], ceiling[:1]), (floor, ceiling))
        return Footing(float(floor[0]), float(ceiling[is_enterable].min(initial=ceiling[0])))

    def _barriers_in(self, box: Box) -> tuple[Array, Array, Array]:
        """The (n, 4) lines in a box that stop a walker, and the floor and ceiling behind each."""
        box = box.clipped(self._level.box)
        cols, rows = (range(low // BLOCK, high // BLOCK + 1) for low, high in (box[::2], box[1::2]))
        blocks = [self.block(col, row) for col in cols for row in rows]
        lines = np.concatenate([block.lines for block in blocks])
        behind = concat_rows([block.behind for block in blocks])
        starts, ends = lines[:, :2], lines[:, 2:]
        inside = (np.maximum(starts, ends) >= box[:2]) & (np.minimum(starts, ends) <= box[2:])
        near = inside.all(axis=1)
        return lines[near], behind.floor[near], behind.ceiling[near]

    def _sector_map(self, col: float, row: float) -> SectorMap:
        return self._block(int(col // BLOCK), int(row // BLOCK))[0]

    def _new_block(self, col: int, row: int) -> tuple[SectorMap, Barriers]:
        left, top = col * BLOCK, row * BLOCK
        sector_map = build_sector_map(
            self._level, Box(left, top, left + BLOCK, top + BLOCK).grown(2)
        )
        found = edges(sector_map)
        found = found.take(is_barrier(sector_map, found))
        lines = np.hstack([found.starts, found.ends]) + 2 * sector_map.box[:2]
        return sector_map, Barriers(lines, sector_map.sectors.take(found.back))

    def _barriers_near(self, col: int, row: int) -> Barriers:
        _, (lines, behind) = self._block(col // BLOCK, row // BLOCK)
        starts, ends, middle = lines[:, :2], lines[:, 2:], np.array([col + 0.5, row + 0.5])
        gaps = np.maximum(np.minimum(starts, ends) - middle, middle - np.maximum(starts, ends))
        near = (gaps < 1).all(axis=1)
        return Barriers(lines[near], behind.take(near))

    def _walls_near(self, col: int, row: int, floor: float, ceiling: float) -> list[Wall]:
        lines, behind = self._near(col, row)
        # From a ledge, the side of the next one is no obstacle. Still, no centre may cross it.
        here = np.array(floor), np.array(ceiling)
        is_level = behind.is_open & fits(self._level, here, behind.span)
        return list(
            map(tuple, np.column_stack([lines, np.where(is_level, _HAIR, RADIUS)]).tolist())
        )


def _corner(sector_map: SectorMap) -> Array:
    return np.array([[sector_map.box.left], [sector_map.box.top]])
