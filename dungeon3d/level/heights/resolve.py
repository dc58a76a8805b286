"""Resolve each cell's final sector, where that depends on its neighbours as well as its tile."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from ...grid import Array, Box, Mask, concat_rows, crop, lookup, max_along, max_filter
from ...grid.grouping import distinct, distinct_keys, distinct_rows, expand_groups, group_starts
from ..cache import cached_per_stack
from ..doorways import door_heights, nearest_walls
from ..level import Level
from .flights import Flights, storey_plans
from .sectors import VOID, Sectors, floor_tiles, tile_heights, tile_sector_indices, tile_sectors
from .stacking import Air, Storey, find_air, fit_together
from .stairs import NO_STAIRS, Stairs, find_stairs
from .treads import ramp_height

_STACKS_KEPT = 48  # boxes in the cache; the storeys of a chunk ask for the same ones


class Resolved(NamedTuple):
    """The fields of a box's SectorMap that have these names."""

    sectors: Sectors
    padded: Array
    stairs: Stairs
    tread_sectors: Array


class ResolvedStack(NamedTuple):
    """All the storeys of a box. It is cached, so its arrays must not be written."""

    storeys: list[Resolved]
    seams: Mask  # (storeys, H + 1, W + 1); see SectorMap
    overlaps: Mask
    is_cramped: Mask  # (storeys, H, W): a floor with too little room under the storeys above


def resolve_sectors(level: Level, box: Box) -> Resolved:
    """Resolve the sectors of one storey in a box."""
    if level.stack:
        return resolve_stack(level, box).storeys[level.storey]
    if level.is_flat:
        cells = floor_tiles(level, box.grown(1))
        return Resolved(tile_sectors(level), cells, NO_STAIRS, np.zeros(0, int))
    resolver = _Resolver(level, box, margin=1 + level.square_cells)
    resolver.resolve_cells()
    resolver.raise_tops()
    stairs = resolver.stairs.take(box.grown(1).contains_each(*resolver.stairs[:2]))
    return _with_treads(level, box, resolver.sectors, resolver.narrowed(box.grown(1)), stairs)


def resolve_stack(level: Level, box: Box, is_kept: bool = True) -> ResolvedStack:
    """Resolve all the storeys of a level that has several, in a box; cache it if `is_kept`."""
    return _stack_cache(level)(box) if is_kept else _resolve_stack(level, box)


@cached_per_stack
def _stack_cache(level: Level) -> Callable[[Box], ResolvedStack]:
    return lru_cache(_STACKS_KEPT)(partial(_resolve_stack, level))


def _resolve_stack(level: Level, box: Box) -> ResolvedStack:
    margin = 2 + 2 * level.square_cells  # a seal, under which a ceiling drops, raises a wall
    storeys, openings = [], []
    air: Air | None = None
    for storey, flights in storey_plans(level):
        own = _Resolver(storey, box, margin, air.is_sky if air else False)
        is_stacked = own.add_flights(flights)
        own.resolve_cells()
        cells = own.narrowed(own.area)
        storeys.append(Storey(storey, own.area, own.sectors, cells, own.stairs, is_stacked))
        openings.append((air := find_air(storeys[-1], air)).is_open_below)
    fitted = fit_together(storeys, openings, box.grown(1))
    return ResolvedStack(
        [
            _with_treads(each.level, box, *own)
            for each, own in zip(storeys, fitted.storeys, strict=True)
        ],
        fitted.seams[:, :-1, :-1].copy(),
        fitted.overlaps[:, :-1, :-1].copy(),
        fitted.is_cramped[:, 1:-1, 1:-1].copy(),
    )


def _with_treads(
    level: Level, box: Box, sectors: Sectors, padded: Array, stairs: Stairs
) -> Resolved:
    """Append a sector for every tread of every stair cell of a padded box."""
    lowest = stairs.corners.min(axis=1)
    counts = stairs.corners.max(axis=1) - lowest + 1
    owners, numbers = expand_groups(counts)
    whole = sectors.take(padded[stairs.rows - box.top + 1, stairs.cols - box.left + 1][owners])
    treads = whole.with_heights(level, *stairs.take(owners).heights(lowest[owners] + numbers))
    treads = treads._replace(top=whole.top, is_stairs=~whole.is_stairs)
    tread_sectors = len(sectors.floor) + group_starts(counts) - lowest
    return Resolved(concat_rows([sectors, treads]), padded, stairs, tread_sectors)


class _Resolver:
    """Starts from each tile's sector, and appends new sectors for cells that need their own."""

    def __init__(
        self, level: Level, box: Box, margin: int, is_over_sky: Mask | bool = False
    ) -> None:
        """`margin` is the cells round the box that can affect its padding."""
        self._level = level
        self.area = area = box.grown(margin)
        self.stairs, tiles = find_stairs(level, area), floor_tiles(level, area)
        if level.settings.seal and level.has_skyline:  # seen from outside, it needs a thickness
            is_inside = crop(np.broadcast_to(True, level.grid.shape), area)
            is_air = lookup(level.is_open | level.settings.of_kind("hole"), tiles)
            is_border = max_filter(is_air, level.square_cells) & (tiles == VOID) & is_inside
            tiles[is_border & np.logical_not(is_over_sky)] = level.settings.index("wall")
        self.sectors, self.cells = tile_sectors(level), tile_sector_indices(level, tiles, area)

    def add_flights(self, flights: Flights) -> Mask:
        """Slope the stairs that climb to the next storey; return each stair cell's `is_stacked`."""
        flights = flights.take(self.area.contains_each(*flights.stairs[:2]))
        own, climbing = (self._flat_indices(*each[:2]) for each in (self.stairs, flights.stairs))
        slots, is_stacked = np.searchsorted(own, climbing), np.zeros(len(own), bool)
        self.stairs = Stairs(*(each.copy() for each in self.stairs))
        for column, new in zip(
            (*self.stairs, is_stacked), (*flights.stairs, flights.is_stacked), strict=True
        ):
            column[slots] = new
        return is_stacked

    def resolve_cells(self) -> None:
        """Run the passes that look at this storey alone."""
        self._match_lintels()
        self._frame_gates()
        self._frame_windows()
        self._place_stairs()

    def narrowed(self, box: Box) -> Array:
        """Return the cells of a box, in the smallest type that holds them."""
        cells = self.cells[box.relative_to(self.area).slices]
        return cells.astype(np.min_scalar_type(len(self.sectors.floor)))

    def _match_lintels(self) -> None:
        """Give the lintel over a passage's mouth the texture of the wall beside it."""
        level, usual = self._level, self._level.settings.index("wall")
        is_other = level.settings.of_kind("wall") & (np.arange(len(level.tiles)) != usual)
        if not level.settings.halls or not level.cell_counts[is_other].any():
            return
        square = level.square_cells
        grid = crop(level.grid, self.area.grown(square))
        others, inner = grid * lookup(is_other, grid), np.s_[square:-square, square:-square]
        walls = np.maximum(max_along(others, square, 0), max_along(others, square, 1))[inner]
        cells = np.flatnonzero((walls != 0) & lookup(level.is_open, grid[inner]))
        under, walls = self.cells.take(cells), walls.take(cells)
        firsts, numbers = distinct_keys(under * len(level.tiles) + walls)
        matched = self.sectors.take(under[firsts])._replace(upper_tile=walls[firsts])
        self.cells.ravel()[cells] = self._append(matched) + numbers

    def _frame_gates(self) -> None:
        """Lower the ceiling over doors, and texture what is above and below gates as their wall."""
        level = self._level
        cols, rows = level.find(level.is_gate, self.area)
        cells, tiles = self._flat_indices(cols, rows), level.grid[rows, cols]
        walls, under = nearest_walls(level, cols, rows), self.cells.take(cells)
        firsts, numbers = distinct_rows(under, tiles, walls)
        own, tiles, walls = self.sectors.take(under[firsts]), tiles[firsts], walls[firsts]
        head = own.floor + door_heights(level)[tiles]
        has_lintel = level.settings.of_kind("door")[tiles] & np.isfinite(own.ceiling)
        ceiling = np.where(has_lintel, np.minimum(own.ceiling, head), own.ceiling)
        has_headroom = np.array([tile.headroom is not None for tile in level.tiles])[tiles]
        ceiling = np.where(has_headroom & level.settings.ceiling, head, ceiling)
        framed = own._replace(side_tile=walls, upper_tile=walls).with_heights(
            level, own.floor, ceiling
        )
        self.cells.ravel()[cells] = self._append(framed) + numbers

    def _frame_windows(self) -> None:
        """Make each window an opening in its wall, with a sill above the surrounding floor."""
        level = self._level
        cols, rows = level.find(level.settings.of_kind("window"), self.area)
        if not len(cols):
            return
        cells, tiles = self._flat_indices(cols, rows), level.grid[rows, cols]
        walls, under = nearest_walls(level, cols, rows), self.cells.take(cells)
        ground = level.heightmap.ys[level.heightmap.steps[rows, cols]] if level.heightmap else 0.0
        ground = ground + level.y
        tile_floors = tile_heights(level)[0]
        firsts, numbers = distinct_rows(under, tiles, walls)
        own, tiles = self.sectors.take(under[firsts]), tiles[firsts]
        sill = (
            np.maximum(own.floor, np.broadcast_to(ground, len(cols))[firsts]) + tile_floors[tiles]
        )
        framed = own._replace(floor_tile=tiles, side_tile=walls[firsts], upper_tile=walls[firsts])
        framed = framed.with_heights(level, sill, sill + door_heights(level)[tiles])
        wall_top = (tile_floors[walls] + ground)[firsts].astype(np.float32)
        framed = framed._replace(top=np.maximum(framed.top, wall_top))
        self.cells.ravel()[cells] = self._append(framed) + numbers

    def _place_stairs(self) -> None:
        """Give each whole stair cell the floor height at its middle, and its highest ceiling."""
        stairs = self.stairs
        cells = self._flat_indices(stairs.cols, stairs.rows)
        middles = np.full(len(stairs.cols), 0.5)
        floor, _ = stairs.heights(ramp_height(stairs.corners, middles, middles))
        ends = stairs.corners.min(axis=1), stairs.corners.max(axis=1)
        ceiling = np.maximum(*(stairs.heights(treads)[1] for treads in ends))
        own = self.sectors.take(self.cells.take(cells)).with_heights(self._level, floor, ceiling)
        firsts, numbers = distinct_rows(own.floor_tile, own.floor, own.ceiling)
        self.cells.ravel()[cells] = self._append(own.take(firsts)) + numbers

    def raise_tops(self) -> None:
        """Raise each wall and roof to the highest roof beside it, so that no gap shows below it."""
        sectors = self.sectors
        roofs = np.where(np.isfinite(sectors.top), sectors.top, sectors.ceiling)
        tops = np.where(sectors.is_wall, sectors.floor, sectors.top)
        ys = distinct(np.concatenate([roofs, tops]))
        roof_ranks, ranks = np.searchsorted(ys, [roofs, tops]).astype(np.min_scalar_type(len(ys)))
        own_roofs = lookup(roof_ranks * np.isfinite(roofs), self.cells)
        needed = max_filter(own_roofs, self._level.square_cells)
        cells = np.flatnonzero(needed > lookup(ranks, self.cells))
        # Walls of one tile that end up equally high share a sector, whatever their ground.
        kinds = np.where(sectors.is_wall, sectors.side_tile, 256 + np.arange(len(tops)))
        before, needed = self.cells.take(cells), needed.take(cells)
        firsts, numbers = distinct_keys(kinds.take(before) * len(ys) + needed)
        raised, top = sectors.take(before[firsts]), ys[needed[firsts]]
        raised = raised._replace(
            floor=np.where(raised.is_wall, top, raised.floor),
            top=np.where(raised.is_wall, raised.top, top),
        )
        self.cells.ravel()[cells] = self._append(raised) + numbers

    def _flat_indices(self, cols: Array, rows: Array) -> Array:
        return np.asarray((rows - self.area.top) * self.area.width + cols - self.area.left)

    def _append(self, more: Sectors) -> int:
        """Append sectors to the table, and return the index of the first new one."""
        first = len(self.sectors.floor)
        self.sectors = concat_rows([self.sectors, more])
        return first
