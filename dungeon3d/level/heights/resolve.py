"""Resolve each cell's final sector, where that depends on its neighbours as well as its tile."""

import numpy as np

from ...grid import Array, Box, concat_rows, crop, lookup, max_along, max_filter
from ...grid.grouping import distinct_keys, distinct_rows, expand_groups, group_starts
from ..doorways import door_heights, nearest_walls
from ..level import Level
from .sectors import VOID, Sectors, floor_tiles, tile_heights, tile_sector_indices, tile_sectors
from .stairs import NO_STAIRS, Stairs, find_stairs
from .treads import ramp_height


def resolve_sectors(level: Level, box: Box) -> tuple[Sectors, Array, Stairs, Array]:
    """Return the `sectors`, `padded`, `stairs` and `tread_sectors` of a box's SectorMap."""
    if level.is_flat:
        cells = floor_tiles(level, box.grown(1))
        return tile_sectors(level), cells, NO_STAIRS, np.zeros(0, int)
    return _Resolver(level, box).build()


class _Resolver:
    """Starts from each tile's sector, and appends new sectors for cells that need their own."""

    def __init__(self, level: Level, box: Box) -> None:
        self._level, self._box = level, box
        square = level.square_cells
        self._area = area = box.grown(1 + square)  # the padding depends on ceilings a square beyond
        self._stairs, tiles = find_stairs(level, area), floor_tiles(level, area)
        if level.settings.seal and level.has_skyline:  # seen from outside, it needs a thickness
            is_inside = crop(np.broadcast_to(True, level.grid.shape), area)
            is_border = (
                max_filter(lookup(level.is_open, tiles), square) & (tiles == VOID) & is_inside
            )
            tiles[is_border] = level.settings.index("wall")
        self._sectors, self._cells = tile_sectors(level), tile_sector_indices(level, tiles, area)

    def build(self) -> tuple[Sectors, Array, Stairs, Array]:
        """Run every pass, and return the result of `resolve_sectors`."""
        self._match_lintels()
        self._frame_gates()
        self._frame_windows()
        self._place_stairs()
        self._raise_tops()
        stairs = self._stairs.take(self._box.grown(1).contains_each(*self._stairs[:2]))
        inner = self._box.grown(1).relative_to(self._area).slices
        padded = self._cells[inner].astype(np.min_scalar_type(len(self._sectors.floor)))
        tread_sectors = self._add_treads(stairs)
        return self._sectors, padded, stairs, tread_sectors

    def _match_lintels(self) -> None:
        """Give the lintel over a passage's mouth the texture of the wall beside it."""
        level, usual = self._level, self._level.settings.index("wall")
        is_other = level.settings.of_kind("wall") & (np.arange(len(level.tiles)) != usual)
        if not level.settings.halls or not level.cell_counts[is_other].any():
            return
        square = level.square_cells
        grid = crop(level.grid, self._area.grown(square))
        others, inner = grid * lookup(is_other, grid), np.s_[square:-square, square:-square]
        walls = np.maximum(max_along(others, square, 0), max_along(others, square, 1))[inner]
        cells = np.flatnonzero(walls * lookup(level.is_open, grid[inner]))
        under, walls = self._cells.take(cells), walls.take(cells)
        firsts, numbers = distinct_rows(under, walls)
        matched = self._sectors.take(under[firsts])._replace(upper_tile=walls[firsts])
        self._cells.flat[cells] = self._append(matched) + numbers

    def _frame_gates(self) -> None:
        """Lower the ceiling over doors, and texture what is above and below gates as their wall."""
        level = self._level
        cols, rows = level.find(level.is_gate, self._area)
        cells, tiles = self._flat_indices(cols, rows), level.grid[rows, cols]
        walls, under = nearest_walls(level, cols, rows), self._cells.take(cells)
        firsts, numbers = distinct_rows(under, tiles, walls)
        own, tiles, walls = self._sectors.take(under[firsts]), tiles[firsts], walls[firsts]
        head = own.floor + door_heights(level)[tiles]
        has_lintel = level.settings.of_kind("door")[tiles] & np.isfinite(own.ceiling)
        ceiling = np.where(has_lintel, np.minimum(own.ceiling, head), own.ceiling)
        has_headroom = np.array([tile.headroom is not None for tile in level.tiles])[tiles]
        ceiling = np.where(has_headroom & level.settings.ceiling, head, ceiling)
        framed = own._replace(side_tile=walls, upper_tile=walls).with_heights(
            level, own.floor, ceiling
        )
        self._cells.flat[cells] = self._append(framed) + numbers

    def _frame_windows(self) -> None:
        """Make each window an opening in its wall, with a sill above the surrounding floor."""
        level = self._level
        cols, rows = level.find(level.settings.of_kind("window"), self._area)
        if not len(cols):
            return
        cells, tiles = self._flat_indices(cols, rows), level.grid[rows, cols]
        walls, under = nearest_walls(level, cols, rows), self._cells.take(cells)
        ground = level.heightmap.ys[level.heightmap.steps[rows, cols]] if level.heightmap else 0
        tile_floors = tile_heights(level)[0]
        firsts, numbers = distinct_rows(under, tiles, walls)
        own, tiles = self._sectors.take(under[firsts]), tiles[firsts]
        sill = (
            np.maximum(own.floor, np.broadcast_to(ground, len(cols))[firsts]) + tile_floors[tiles]
        )
        framed = own._replace(floor_tile=tiles, side_tile=walls[firsts], upper_tile=walls[firsts])
        framed = framed.with_heights(level, sill, sill + door_heights(level)[tiles])
        wall_top = (tile_floors[walls] + ground)[firsts].astype(np.float32)
        framed = framed._replace(top=np.maximum(framed.top, wall_top))
        self._cells.flat[cells] = self._append(framed) + numbers

    def _place_stairs(self) -> None:
        """Give each whole stair cell the floor height at its middle, and its highest ceiling."""
        stairs = self._stairs
        cells = self._flat_indices(stairs.cols, stairs.rows)
        middles = np.full(len(stairs.cols), 0.5)
        floor, _ = stairs.heights(ramp_height(stairs.corners, middles, middles))
        ends = stairs.corners.min(axis=1), stairs.corners.max(axis=1)
        ceiling = np.maximum(*(stairs.heights(treads)[1] for treads in ends))
        own = self._sectors.take(self._cells.take(cells)).with_heights(self._level, floor, ceiling)
        firsts, numbers = distinct_rows(own.floor_tile, own.floor, own.ceiling)
        self._cells.flat[cells] = self._append(own.take(firsts)) + numbers

    def _raise_tops(self) -> None:
        """Raise each wall and roof to the highest roof beside it, so that no gap shows below it."""
        sectors = self._sectors
        roofs = np.where(np.isfinite(sectors.top), sectors.top, sectors.ceiling)
        tops = np.where(sectors.is_wall, sectors.floor, sectors.top)
        ys = np.unique(np.concatenate([roofs, tops]))
        roof_ranks, ranks = np.searchsorted(ys, [roofs, tops]).astype(np.min_scalar_type(len(ys)))
        own_roofs = lookup(roof_ranks * np.isfinite(roofs), self._cells)
        needed = max_filter(own_roofs, self._level.square_cells)
        cells = np.flatnonzero(needed > lookup(ranks, self._cells))
        # Walls of one tile that end up equally high share a sector, whatever their ground.
        kinds = np.where(sectors.is_wall, sectors.side_tile, 256 + np.arange(len(tops)))
        before, needed = self._cells.take(cells), needed.take(cells)
        firsts, numbers = distinct_keys(kinds.take(before) * len(ys) + needed)
        raised, top = sectors.take(before[firsts]), ys[needed[firsts]]
        raised = raised._replace(
            floor=np.where(raised.is_wall, top, raised.floor),
            top=np.where(raised.is_wall, raised.top, top),
        )
        self._cells.flat[cells] = self._append(raised) + numbers

    def _add_treads(self, stairs: Stairs) -> Array:
        """Append a sector for every tread of every stair cell, and return `tread_sectors`."""
        lowest = stairs.corners.min(axis=1)
        counts = stairs.corners.max(axis=1) - lowest + 1
        owners, numbers = expand_groups(counts)
        whole = self._sectors.take(
            self._cells.take(self._flat_indices(stairs.cols, stairs.rows))[owners]
        )
        treads = whole.with_heights(
            self._level, *stairs.take(owners).heights(lowest[owners] + numbers)
        )
        first = self._append(treads._replace(top=whole.top, is_stairs=~whole.is_stairs))
        return np.asarray(first + group_starts(counts) - lowest)

    def _flat_indices(self, cols: Array, rows: Array) -> Array:
        return np.asarray((rows - self._area.top) * self._area.width + cols - self._area.left)

    def _append(self, more: Sectors) -> int:
        """Append sectors to the table, and return the index of the first new one."""
        first = len(self._sectors.floor)
        self._sectors = concat_rows([self._sectors, more])
        return first
