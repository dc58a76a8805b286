"""The sector map: floor and ceiling heights and textures at every cell and point of a box."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from ..grid import (
    Array,
    Box,
    Floats,
    Mask,
    concat_rows,
    histogram,
    lookup,
    take_rows,
    true_cells,
    upsample,
)
from .cache import cached_per_level, cached_per_stack
from .doorways import slanted_cells
from .heights.resolve import resolve_sectors, resolve_stack
from .heights.sectors import ROOF_THICKNESS, VOID, Sectors, tile_sectors
from .heights.stairs import Stairs
from .heights.treads import ramp_height, tread_outlines, tread_under
from .level import Level
from .smoothing.corner_offsets import corner_offsets_in
from .smoothing.moved_corners import MovedCorners
from .tiles import TREE_DEPTH, Tile

_POINTS_PER_BATCH = 1 << 15  # sampled at a time, to bound memory
_STACKS_KEPT = 2  # boxes; the storeys of one are meshed one after another


class Polygons(NamedTuple):
    """Horizontal quads other than square cells: stair treads, and cells deformed by smoothing.

    Points are in cells, relative to the top left of the sector map's box.
    """

    outlines: Array  # (n, 4, 2) counter-clockwise from above; a triangle repeats a point
    sectors: Array  # (n,) index into the sectors
    cells: Array  # (n, 2) the column and row that each belongs to

    def take(self, which: Array) -> "Polygons":
        """Select polygons by index or by mask."""
        return take_rows(self, which)


@dataclass(frozen=True, eq=False)
class SectorMap:
    """The sector of each cell in a box, with its stairs and smoothed corners."""

    level: Level
    box: Box
    sectors: Sectors
    padded: Array  # (H + 2, W + 2) index into `sectors`, for `box` and one cell of padding
    stairs: Stairs  # the stair cells in `padded`
    tread_sectors: Array  # for each stair cell: add a tread's number to get that tread's sector
    corners: MovedCorners | None = None  # None if smoothing has moved no corner
    roofed_original: "SectorMap | None" = None  # the original, if the level's roofs are off

    @property
    def cells(self) -> Array:
        """(H, W): the index of each cell's sector, without the padding."""
        return self.padded[1:-1, 1:-1]

    @cached_property
    def is_tread(self) -> Array:
        """For each sector, whether it is a single tread of stairs."""
        is_stairs = self.level.settings.of_kind("stairs")
        return np.asarray(is_stairs[self.sectors.floor_tile] & ~self.sectors.is_stairs)

    @cached_property
    def seams(self) -> Mask:
        """(H + 1, W + 1): the corners where its faces may meet another storey's, in a stack."""
        return np.asarray(resolve_stack(self.level, self.box).seams[self.level.storey])

    @cached_property
    def overlaps(self) -> Mask:
        """Those of `seams` round which the lower storey reaches above the higher's underside."""
        return np.asarray(resolve_stack(self.level, self.box).overlaps[self.level.storey])

    @property
    def stack(self) -> list["SectorMap"]:
        """The maps of this box in all storeys, without smoothing."""
        return _square_maps(self.level)(self.level.all_storeys[0], self.box)

    @cached_property
    def touching(self) -> list["SectorMap"]:
        """Those of `stack` whose solids reach the heights of this one's, its own included."""
        low, high = self.stack[self.level.storey].y_span
        return [each for each in self.stack if each.y_span[0] <= high and each.y_span[1] >= low]

    @cached_property
    def y_span(self) -> tuple[float, float]:
        """The lowest and the highest y of the faces in the box; (inf, −inf) if it has none."""
        is_used = self.is_tread | (histogram(self.padded, len(self.is_tread)) > 0)
        used = self.sectors.take(is_used)
        ys = np.concatenate([*used.solids, used.ceiling[:, None]], axis=1)
        ys = ys[np.isfinite(ys)]
        return float(ys.min(initial=np.inf)), float(ys.max(initial=-np.inf))

    def floor_ys(self) -> tuple[float, ...]:
        """Return the y of the floor of each sector in the box that has one."""
        is_used = histogram(self.cells, len(self.sectors.floor)) > 0
        return tuple(self.sectors.floor[is_used & self.sectors.is_open].tolist())

    def roofed(self) -> "SectorMap":
        """Return this map with its ceilings, even if the level is viewed without roofs."""
        return self.roofed_original or self

    def at(self, cols: Array, rows: Array) -> Sectors:
        """Return the sectors of cells in the box or its padding, given in level coordinates."""
        return self.sectors.take(self.padded[rows - self.box.top + 1, cols - self.box.left + 1])

    def floor_points(self, cols: Array, rows: Array) -> Floats:
        """Return (n, 3): the world position of the floor at points in the level's grid space."""
        x, z = self.level.to_world(cols, rows)
        floor = self.at(cols.astype(np.intp), rows.astype(np.intp)).floor
        return np.stack([x, floor, z], axis=1).astype(np.float32)

    def locate(self, x: Array, y: Array) -> Array:
        """Return the sector index at each point, down to single treads.

        Points are in cells, relative to the box.
        """
        cells = self.cells_under(x, y)
        found = self.padded.take(cells).astype(np.int32)
        if len(self.stairs.cols):
            on_stairs, stairs, climbed = self._locate_on_stairs(x, y, cells)
            found[on_stairs] = self.tread_sectors[stairs] + tread_under(climbed)
        return found

    def footing(self, x: Array, y: Array) -> tuple[Array, Array]:
        """Return the floor and ceiling y at each point, treating stairs as smooth ramps.

        Points are in cells, relative to the box.
        """
        cells = self.cells_under(x, y)
        floor, ceiling = (each.take(self.padded.take(cells)) for each in self.sectors.span)
        if len(self.stairs.cols):
            on_stairs, stairs, climbed = self._locate_on_stairs(x, y, cells)
            floor[on_stairs], ceiling[on_stairs] = self.stairs.take(stairs).heights(climbed)
        return floor, ceiling

    def rasterize(self, samples: int) -> Array:
        """Rasterise the box's sector indices at `samples` × `samples` points to a cell."""
        is_uneven = lookup(self.sectors.is_stairs, self.cells)
        return self._upsample(self.cells.astype(np.int32), is_uneven, samples, self.locate)

    def upsample(self, values: Array, samples: int) -> Array:
        """Upsample (H, W) values to `samples` × `samples` points a cell, following smooth walls."""
        padded = np.pad(values, 1, "edge")

        def value_at(x: Array, y: Array) -> Array:
            return padded.take(self.cells_under(x, y))

        return self._upsample(values, np.zeros(values.shape, bool), samples, value_at)

    def _upsample(
        self,
        values: Array,
        is_uneven: Array,
        samples: int,
        value_at: Callable[[Array, Array], Array],
    ) -> Array:
        """Repeat each value, and call `value_at` only in uneven or deformed cells."""
        found = upsample(values, samples)
        cols, rows = true_cells(
            is_uneven | (self.corners.is_deformed[1:-1, 1:-1] if self.corners else False)
        )
        down, across = np.indices((samples, samples)).reshape(2, 1, -1)
        for first in range(0, len(cols), batch := max(1, _POINTS_PER_BATCH // samples**2)):
            x = (cols[first : first + batch, None] * samples + across).ravel()
            y = (rows[first : first + batch, None] * samples + down).ravel()
            found[y, x] = value_at((x + 0.5) / samples, (y + 0.5) / samples)
        return found

    def deformed_cells(self) -> Polygons:
        """Return the polygons of the box's cells that have a corner moved by smoothing."""
        assert self.corners
        has_faces = self.sectors.is_open | self.level.has_outside
        has_faces[VOID] = False
        is_shown = self.corners.is_deformed & lookup(has_faces, self.padded)
        cols, rows = true_cells(is_shown[1:-1, 1:-1])
        cells = np.stack([cols, rows], axis=1)
        indices = (rows + 1) * self.padded.shape[1] + cols + 1
        whole = Polygons(self.corners.outlines(cells), self.padded.take(indices), cells)
        walls = whole.take(~self.corners.is_open.take(indices))
        owners, outlines = self.corners.gap_quads(walls.cells)
        return concat_rows([whole, walls.take(owners)._replace(outlines=outlines)])

    @cached_property
    def treads(self) -> Polygons:
        """The polygons of the stair treads in the box."""
        cells = np.stack([self.stairs.cols, self.stairs.rows], axis=1) - self.box[:2]
        inside = np.flatnonzero(self.box.contains_each(self.stairs.cols, self.stairs.rows))
        owners, numbers, outlines = tread_outlines(self.stairs.corners[inside])
        owners = inside.take(owners)
        cells = cells.take(owners, axis=0)
        outlines += np.tile(cells, 4).reshape(-1, 4, 2)
        return Polygons(outlines, self.tread_sectors.take(owners) + numbers, cells)

    def cells_under(self, x: Array, y: Array) -> Array:
        """Return the flat index into `padded` of the cell at each point, relative to the box."""
        cols = np.clip(x + 1, 0, self.box.width + 1).astype(np.intp)
        rows = np.clip(y + 1, 0, self.box.height + 1).astype(np.intp)
        plain = np.asarray(rows * self.padded.shape[1] + cols)
        return self.corners.cells_under(x, y, plain) if self.corners else plain

    def _locate_on_stairs(self, x: Array, y: Array, cells: Array) -> tuple[Array, Array, Array]:
        """Return the points that are on stairs, their rows in `stairs`, and heights in treads."""
        on_stairs = np.flatnonzero(self.sectors.is_stairs.take(self.padded.take(cells)))
        cols, rows = self.stairs.cols - self.box.left, self.stairs.rows - self.box.top
        stairs = np.searchsorted((rows + 1) * self.padded.shape[1] + cols + 1, cells[on_stairs])
        across, down = (
            np.clip(axis[on_stairs] - whole[stairs], 0, 1) for axis, whole in ((x, cols), (y, rows))
        )
        return (
            on_stairs,
            stairs,
            ramp_height(self.stairs.corners.take(stairs, axis=0), across, down),
        )


def build_sector_map(level: Level, box: Box | None = None, square: bool = False) -> SectorMap:
    """Build the sector map of a box, or of the whole level. `square` skips wall smoothing."""
    box = box or level.box
    if level.roofed_original:
        whole = build_sector_map(level.roofed_original, box, square)
        sky = np.full_like(whole.sectors.floor, np.inf)
        sectors = whole.sectors.with_heights(level, whole.sectors.floor, sky)
        sectors = sectors._replace(is_covered=np.zeros_like(sectors.is_covered))
        return replace(whole, level=level, sectors=sectors, roofed_original=whole)
    sector_map = SectorMap(level, box, *resolve_sectors(level, box))
    if square or level.settings.walls == "square":
        return sector_map
    if not len((offsets := corner_offsets_in(level, box.grown(1))).cols):
        return sector_map
    is_open = lookup(sector_map.sectors.is_open, sector_map.padded)
    is_open = is_open & ~slanted_cells(level, box.grown(1))
    return replace(sector_map, corners=MovedCorners(box, offsets, is_open))


@cached_per_stack
def _square_maps(_: Level) -> Callable[[Level, Box], list[SectorMap]]:
    """Return a cache of a box's maps in all storeys, so that they share what those work out."""
    return lru_cache(_STACKS_KEPT)(
        lambda ground, box: [build_sector_map(each, box, True) for each in ground.all_storeys]
    )


@cached_per_level
def y_range(level: Level) -> tuple[float, float]:
    """Return conservative bounds on the y of all in all storeys, sprites and decor included."""
    lows, highs = zip(*map(own_y_range, level.all_storeys), strict=True)
    slab = ROOF_THICKNESS * (level.storeys > 1)
    return min(lows) - slab, max(highs) + slab


def own_y_range(level: Level) -> tuple[float, float]:
    """Return `y_range` for one storey, as if no other cut it short."""
    sectors, present = (
        tile_sectors(level),
        (level.cell_counts > 0) & (level.is_open | level.is_wall),
    )
    present[level.settings.index("floor")] = True
    used = sectors.take(np.resize(present, len(sectors.floor)))
    tallest = max(map(_height_above_floor, level.tiles))
    reaches = [
        (each.kind == "tree" and not each.tile.is_solid, each.tile.lift + each.height)
        for each in level.settings.decor
        if each.kind not in ("vault", "roof")
    ]
    decor, tree = (
        max((y for kind, y in reaches if kind == each), default=0) for each in (False, True)
    )
    crowns = used.floor[used.is_wall] + tree - TREE_DEPTH * level.settings.wall_height
    above_floors = used.floor[used.is_open] + max(tallest, decor, level.settings.wall_height)
    roof = level.settings.last_decor("roof")
    ridge = roof.height * (1 + roof.rough) if roof and level.has_sky else 0
    ridges = np.append(used.floor[used.is_wall], used.top) + ridge
    tops = np.concatenate([used.floor, used.ceiling, ridges, above_floors, crowns])
    return float(sectors.floor[VOID]), float(tops[np.isfinite(tops)].max())


def _height_above_floor(tile: Tile) -> float:
    """Return how far a tile's sprite, fence, headroom or window reaches above the floor."""
    if tile.is_billboard or tile.kind == "fence":
        return tile.sprite_height
    return (tile.headroom or 0) + (tile.floor_height if tile.kind == "window" else 0)
