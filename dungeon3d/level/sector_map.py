"""The shape of a box of cells: the sector of each cell, and of each point."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..grid import Array, Box, Floats, concat_rows, histogram, lookup, take_rows, true_cells
from .cache import cached_per_level
from .heights.resolve import resolve_sectors
from .heights.sectors import VOID, Sectors, tile_sectors
from .heights.stairs import Stairs
from .heights.treads import ramp, tread_outlines, tread_under
from .level import Level
from .smoothing.corner_offsets import corner_offsets_in
from .smoothing.moved_corners import MovedCorners
from .tiles import BURIED, Tile

_BATCH = 1 << 15  # points


class Polygons(NamedTuple):
    """Level polygons that are no whole cells. Points count from the corner of a terrain's box."""

    outlines: Array  # (n, 4, 2) counter-clockwise from above; two in a row may be the same
    sectors: Array  # (n,)
    cells: Array  # (n, 2) the column and row that each belongs to

    def take(self, which: Array) -> "Polygons":
        return take_rows(self, which)


@dataclass(frozen=True, eq=False)
class SectorMap:
    level: Level
    box: Box
    sectors: Sectors
    padded: Array  # (H + 2, W + 2) index into `sectors`, with a rim of one cell round `box`
    stairs: Stairs  # those in `padded`
    tread_sectors: Array  # for each of those cells: the sector of tread 0, were it there
    corners: MovedCorners | None = None  # if any have moved
    with_roofs: "SectorMap | None" = None

    @property
    def cells(self) -> Array:
        return self.padded[1:-1, 1:-1]

    @cached_property
    def is_tread(self) -> Array:
        """A bool for each sector."""
        is_stairs = self.level.settings.of_kind("stairs")
        return np.asarray(is_stairs[self.sectors.floor_tile] & ~self.sectors.is_stairs)

    def roofed(self) -> "SectorMap":
        """As it was before its roofs were taken off, if they were."""
        return self.with_roofs or self

    def at(self, cols: Array, rows: Array) -> Sectors:
        """The sectors of cells in the box or its rim. They count from the level's corner."""
        return self.sectors.take(self.padded[rows - self.box.top + 1, cols - self.box.left + 1])

    def centres(self, cols: Array, rows: Array) -> Floats:
        """(n, 3): the world position of the middle of each cell's floor."""
        x, z = self.level.to_world(cols + 0.5, rows + 0.5)
        return np.stack([x, self.at(cols, rows).floor, z], axis=1).astype(np.float32)

    def locate(self, x: Array, y: Array) -> Array:
        """The sector at each point, tread by tread. Points count from the box's corner."""
        cells = self.cells_under(x, y)
        found = self.padded.take(cells).astype(np.int32)
        if len(self.stairs.cols):
            on_stairs, stairs, climbed = self._on_ramps(x, y, cells)
            found[on_stairs] = self.tread_sectors[stairs] + tread_under(climbed)
        return found

    def footing(self, x: Array, y: Array) -> tuple[Array, Array]:
        """The floor and ceiling at each point, with stairs as the smooth ramps that feet feel."""
        cells = self.cells_under(x, y)
        floor, ceiling = (each.take(self.padded.take(cells)) for each in self.sectors.span)
        if len(self.stairs.cols):
            on_stairs, stairs, climbed = self._on_ramps(x, y, cells)
            floor[on_stairs], ceiling[on_stairs] = self.stairs.take(stairs).heights(climbed)
        return floor, ceiling

    def raster(self, samples: int) -> Array:
        """The sectors of the box at `samples` × `samples` points to a cell."""
        is_uneven = lookup(self.sectors.is_stairs, self.cells)
        return self._rastered(self.cells.astype(np.int32), is_uneven, samples, self.locate)

    def enlarged(self, values: Array, samples: int) -> Array:
        """(H, W) values of cells at such points, following smooth walls."""
        padded = np.pad(values, 1, "edge")

        def value_at(x: Array, y: Array) -> Array:
            return padded.take(self.cells_under(x, y))

        return self._rastered(values, np.zeros(values.shape, bool), samples, value_at)

    def _rastered(
        self,
        values: Array,
        is_uneven: Array,
        samples: int,
        value_at: Callable[[Array, Array], Array],
    ) -> Array:
        found = values.repeat(samples, axis=0).repeat(samples, axis=1)
        cols, rows = true_cells(
            is_uneven | (self.corners.is_loose[1:-1, 1:-1] if self.corners else False)
        )
        down, across = np.indices((samples, samples)).reshape(2, 1, -1)
        for first in range(0, len(cols), batch := max(1, _BATCH // samples**2)):
            x = (cols[first : first + batch, None] * samples + across).ravel()
            y = (rows[first : first + batch, None] * samples + down).ravel()
            found[y, x] = value_at((x + 0.5) / samples, (y + 0.5) / samples)
        return found

    def loose_cells(self) -> Polygons:
        """Those in the box with a corner that has moved."""
        assert self.corners
        cols, rows = true_cells(self.corners.is_loose[1:-1, 1:-1] & (self.cells != VOID))
        cells, sectors = np.stack([cols, rows], axis=1), self.cells[rows, cols]
        if not self.level.has_outside:
            is_open = self.sectors.is_open[sectors]
            return Polygons(self.corners.outlines(cells[is_open]), sectors[is_open], cells[is_open])
        whole = Polygons(self.corners.outlines(cells), sectors, cells)
        walls = whole.take(self.sectors.is_wall[sectors])
        owners, outlines = self.corners.fillers(walls.cells)
        return concat_rows([whole, walls.take(owners)._replace(outlines=outlines)])

    @cached_property
    def treads(self) -> Polygons:
        """Those in the box."""
        cells = np.stack([self.stairs.cols, self.stairs.rows], axis=1) - self.box[:2]
        inside = np.flatnonzero(self.box.covers(self.stairs.cols, self.stairs.rows))
        owners, numbers, outlines = tread_outlines(self.stairs.corners[inside])
        owners = inside[owners]
        sectors = self.tread_sectors[owners] + numbers
        return Polygons(outlines + cells[owners, None], sectors, cells[owners])

    def cells_under(self, x: Array, y: Array) -> Array:
        """Flat indices into `padded`."""
        cols = np.clip(x + 1, 0, self.box.width + 1).astype(np.intp)
        rows = np.clip(y + 1, 0, self.box.height + 1).astype(np.intp)
        plain = np.asarray(rows * self.padded.shape[1] + cols)
        return self.corners.cells_under(x, y, plain) if self.corners else plain

    def _on_ramps(self, x: Array, y: Array, cells: Array) -> tuple[Array, Array, Array]:
        """Which points are on stairs, on which of those, and how many treads up."""
        on_stairs = np.flatnonzero(self.sectors.is_stairs.take(self.padded.take(cells)))
        cols, rows = self.stairs.cols - self.box.left, self.stairs.rows - self.box.top
        stairs = np.searchsorted((rows + 1) * self.padded.shape[1] + cols + 1, cells[on_stairs])
        across, down = (
            np.clip(axis[on_stairs] - whole[stairs], 0, 1) for axis, whole in ((x, cols), (y, rows))
        )
        return on_stairs, stairs, ramp(self.stairs.corners[stairs], across, down)


def build_sector_map(level: Level, box: Box | None = None, square: bool = False) -> SectorMap:
    """`square` leaves the walls unsmoothed, for questions about whole cells."""
    box = box or level.box
    if level.with_roofs:
        whole = build_sector_map(level.with_roofs, box, square)
        sky = np.full_like(whole.sectors.floor, np.inf)
        sectors = whole.sectors.spanning(level, whole.sectors.floor, sky)
        return replace(whole, level=level, sectors=sectors, with_roofs=whole)
    sector_map = SectorMap(level, box, *resolve_sectors(level, box))
    if square or level.settings.walls == "square":
        return sector_map
    if not len((bends := corner_offsets_in(level, box.grown(1))).cols):
        return sector_map
    is_open = lookup(sector_map.sectors.is_open, sector_map.padded)
    return replace(sector_map, corners=MovedCorners(box, bends, is_open))


@cached_per_level
def y_range(level: Level) -> tuple[float, float]:
    """Bounds on all that stands in a level, sprites included. They may be loose."""
    sectors, present = (
        tile_sectors(level),
        (level.cell_counts > 0) & (level.is_open | level.is_wall),
    )
    present[level.settings.index("floor")] = True
    used = sectors.take(np.resize(present, len(sectors.floor)))
    tallest = max(map(_reach_up, level.tiles))
    reaches = [(each.kind == "tree", each.tile.lift + each.height) for each in level.settings.decor]
    decor, tree = (
        max((y for kind, y in reaches if kind == each), default=0) for each in (False, True)
    )
    crowns = used.floor[used.is_wall] + tree - BURIED * level.settings.wall_height
    above_floors = used.floor[used.is_open] + max(tallest, decor, level.settings.wall_height)
    tops = np.concatenate([used.floor, used.ceiling, used.top, above_floors, crowns])
    return float(sectors.floor[VOID]), float(tops[np.isfinite(tops)].max())


def _reach_up(look: Tile) -> float:
    if look.is_billboard:
        return look.sprite_height
    return (look.headroom or 0) + (look.floor_height if look.kind == "window" else 0)


def floor_range(level: Level) -> tuple[float, float] | None:
    """The lowest floor and the highest, if there is any."""
    floors = []
    for box in level.box.split(1024):
        sector_map = build_sector_map(level, box, square=True)
        used = sector_map.sectors.take(
            histogram(sector_map.cells, len(sector_map.sectors.floor)) > 0
        )
        floors += used.floor[used.is_open].tolist()
    return (round(min(floors), 4), round(max(floors), 4)) if floors else None
