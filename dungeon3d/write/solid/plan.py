"""The floor plan of a print: quads that are each extruded from the bed to one height."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...errors import DungeonError
from ...grid import (
    COMPASS,
    Array,
    Box,
    Bytes,
    CellGrid,
    Mask,
    concat_rows,
    lookup,
    take_rows,
    true_cells,
    upsample,
)
from ...level import Level
from ...level.doorways import nearest_walls
from ...level.edges import find_edges, wall_spans
from ...level.fences import fence_panels
from ...level.heights.sectors import VOID
from ...level.heights.stairs import CORNERS, find_stairs
from ...level.sector_map import Polygons, SectorMap, build_sector_map
from ..squares import size_in_squares, square_grid
from .rock import spare_rock

MAX_SIDE = 256  # squares; a level to print may have this side squared in area
MAX_TREADS = 50_000  # of stairs; a tread counts once for each square that it crosses
_SEAL_THICKNESS = 0.12  # squares; also of a fence, and of a post between two walls


class Plan(NamedTuple):
    """The n quads of a floor plan, as parallel arrays.

    `build_plan` lays it out in cells, and returns it in the squares of `square_grid`.
    """

    outlines: Array  # (n, 4, 2) counter-clockwise from above
    places: Array  # (n, 2) the column and row of each quad, which may overlap a neighbour
    tops: Array  # (n,) heights in world units above the lowest floor
    tiles: Bytes  # (n,) tile indices
    is_floor: Mask  # (n,) whether the top gets an engraved grid

    def take(self, which: Array) -> "Plan":
        """Select quads by a mask or by indices."""
        return take_rows(self, which)

    def near(self, box: Box) -> "Plan":
        """Select the quads that may overlap `box`."""
        return self.take(box.grown(1).contains_each(*self.places.T))

    def bounds(self) -> Box:
        """Return the smallest box of squares that holds every quad."""
        points = self.outlines.reshape(-1, 2)
        return Box(*map(int, (*np.floor(points.min(axis=0)), *np.ceil(points.max(axis=0)))))

    def occupied(self, box: Box) -> Mask:
        """Return (rows, cols): which squares of `box` are the place of some quad."""
        cols, rows = (self.places[box.contains_each(*self.places.T)] - box[:2]).T
        mask = np.zeros((box.height, box.width), bool)
        mask[rows, cols] = True
        return mask


def build_plan(level: Level) -> tuple[Plan, Bytes]:
    """Lay out a level's floors, walls, stairs, fences and seal for printing, less the spare rock.

    Also returns its footprint, (H, W): the tile that is printed in each cell, or 0.
    """
    _require_printable(level)
    sector_map = _with_secrets_walled(build_sector_map(level))
    sectors, cells = sector_map.sectors, sector_map.cells
    is_open, is_wall = lookup(sectors.is_open, cells), lookup(sectors.is_wall, cells)
    is_thick, is_bridge = spare_rock(is_open, is_wall, level.square_cells)
    is_kept = ~is_thick | is_bridge

    # A lintel would need support, so a window is its wall, cut down to the sill.
    is_floor = sectors.is_open & ~level.settings.of_kind("window")[sectors.floor_tile]
    tiles = np.where(is_floor, sectors.floor_tile, sectors.side_tile)
    outlines, own, places = _cell_polygons(sector_map, _even_squares(sector_map, is_thick, is_kept))
    ground = Plan(outlines, places, sectors.floor[own], tiles[own], is_floor[own])
    thin = _seal_walls(sector_map), _fence_walls(sector_map), _posts(sector_map, is_wall)
    plan = concat_rows([ground, *thin])

    lowest = plan.tops[plan.is_floor].min() if plan.is_floor.any() else 0
    cols, rows = plan.places.T
    tops = np.maximum(plan.tops.astype(float) - lowest, 0).round(4) * ~is_thick[rows, cols]
    plan = _in_squares(plan._replace(tops=tops).take(is_kept[rows, cols]), square_grid(level))
    return plan, lookup(tiles, cells) * (is_kept & (is_open | is_wall))


def _in_squares(plan: Plan, squares: CellGrid) -> Plan:
    """Convert a plan from cells to squares."""
    # Where ruled lines lie on the sides of cells, rounding errors must not add a row of squares.
    first, side = np.round(squares.offset, 6), round(squares.cell, 9)
    places = np.stack(squares.cells_at(*(plan.places.T + 0.5)), axis=1)
    return plan._replace(outlines=(plan.outlines - first) / side, places=places)


def _require_printable(level: Level) -> None:
    """Raise `DungeonError` if the level is empty, or over a limit for solids."""
    if math.prod(square_grid(level).shape) > MAX_SIDE**2:
        excess = f"{size_in_squares(level)} is over the limit of {MAX_SIDE}×{MAX_SIDE}"
        raise DungeonError(f"{level.label}: {excess} in area for a solid; export a part of it")
    crossings = np.ptp(find_stairs(level, level.box).corners, axis=1).sum()
    if (treads := crossings // level.square_cells) > MAX_TREADS:
        excess = f"{treads:,} treads of stairs are over the limit of {MAX_TREADS:,}"
        raise DungeonError(f"{level.label}: {excess} for a solid; export a part of it")
    if not level.grid.any():
        raise DungeonError(f"{level.label}: there is no wall or floor to print")


def _with_secrets_walled(sector_map: SectorMap) -> SectorMap:
    """Give each secret the sector of a wall in its place, leaving the stairs to it as they are."""
    level = sector_map.level
    cols, rows = level.find(level.settings.of_kind("secret"))
    if not len(cols):
        return sector_map
    grid, padded = level.grid.copy(), sector_map.padded.astype(np.int32)
    grid[rows, cols] = nearest_walls(level, cols, rows)
    walls = build_sector_map(replace(level, grid=grid), square=True).at(cols, rows)
    padded[rows + 1, cols + 1] = len(sector_map.sectors.floor) + np.arange(len(cols))
    return replace(sector_map, sectors=concat_rows([sector_map.sectors, walls]), padded=padded)


def _even_squares(sector_map: SectorMap, *masks: Mask) -> Mask:
    """Return (H, W): the cells of the whole, undeformed squares that have only one sector.

    Each of `masks` must be the same all over such a square too.
    """
    side, shape = sector_map.level.square_cells, sector_map.cells.shape
    down, across = (length // side for length in shape)

    def blocks(grid: Array) -> Array:
        return grid[: down * side, : across * side].reshape(down, side, across, side)

    is_even = np.ones((down, side, across, side), bool)
    for values in map(blocks, (sector_map.cells, *masks)):
        is_even &= values == values[:, :1, :, :1]
    if sector_map.corners:
        is_even &= ~blocks(sector_map.corners.is_deformed[1:-1, 1:-1])
    found = upsample(np.asarray(is_even.all(axis=(1, 3))), side)
    return np.pad(found, [(0, length % side) for length in shape])


def _cell_polygons(sector_map: SectorMap, is_merged: Mask) -> Polygons:
    """Return a quad for each floor cell, wall cell and stair tread, following smoothed walls.

    The cells of `is_merged` get one quad to a square, which belongs to the cell at its middle.
    """
    sectors, side = sector_map.sectors, sector_map.level.square_cells
    is_whole = (sectors.is_open | sectors.is_wall) & ~sectors.is_stairs
    is_middle = np.logical_and.outer(*(np.arange(n) % side == side // 2 for n in is_merged.shape))
    cols, rows = true_cells(lookup(is_whole, sector_map.cells) & (is_middle | ~is_merged))
    cells = np.stack([cols, rows], axis=1)
    growth = is_merged[rows, cols, None, None] * (CORNERS[::-1] * (side - 1) - side // 2)
    corners = sector_map.corners
    outlines = corners.outlines(cells) if corners else cells[:, None] + CORNERS[::-1] / 1
    whole = Polygons(outlines + growth, sector_map.cells[rows, cols], cells)
    if not corners:
        return concat_rows([whole, sector_map.treads])
    walls = whole.take(~corners.is_open[rows + 1, cols + 1])
    owners, gap_quads = corners.gap_quads(walls.cells)
    return concat_rows([whole, walls.take(owners)._replace(outlines=gap_quads), sector_map.treads])


def _posts(sector_map: SectorMap, is_wall: Mask) -> Plan:
    """Return a post wherever two walls touch only at a corner, as high as the lower of them."""
    upper, lower = is_wall[:-1], is_wall[1:]
    is_step = (upper[:, :-1] != upper[:, 1:]) & (upper != lower)[:, :-1] & (upper != lower)[:, 1:]
    cols, rows = true_cells(is_step)
    is_rising = upper[rows, cols + 1]
    above, below = sector_map.at(cols + is_rising, rows), sector_map.at(cols + ~is_rising, rows + 1)
    reach = _SEAL_THICKNESS * sector_map.level.square_cells / 2
    outlines = np.stack([cols, rows], axis=1)[:, None] + 1 + reach * np.array(COMPASS[::-1])
    cells, tops = np.stack([cols + is_rising, rows], axis=1), np.minimum(above.floor, below.floor)
    return Plan(outlines, cells, tops, above.side_tile, np.zeros(len(cells), bool))


def _fence_walls(sector_map: SectorMap) -> Plan:
    """Return a thin solid wall for each panel of fence, long enough to fill its corners."""
    level = sector_map.level
    starts, ends, tiles = panels = fence_panels(level, level.box)
    half = (ends - starts) / np.abs(ends - starts) * _SEAL_THICKNESS * level.square_cells / 2
    points = np.stack([starts, ends, ends, starts], axis=1)
    points += half[:, None] * np.array([-1 + 1j, 1 + 1j, 1 - 1j, -1 - 1j])
    outlines = np.clip(np.stack([points.real, points.imag], axis=2), 0, level.box[2:])
    cells = np.stack([panels.middles.real, panels.middles.imag], axis=1).astype(int)
    heights = np.array([tile.sprite_height for tile in level.tiles], np.float32)[tiles]
    tops = sector_map.at(*cells.T).floor + heights
    return Plan(outlines, cells, tops, tiles, np.zeros(len(cells), bool))


def _seal_walls(sector_map: SectorMap) -> Plan:
    """Return thin mitred walls along the inside of the seal, which has no thickness itself."""
    side = sector_map.level.square_cells
    found = find_edges(sector_map, split_every=side)
    found = found.take((found.back == VOID) & sector_map.sectors.is_open[found.front])
    faces = wall_spans(sector_map, found)
    ends = np.stack([found.starts, found.ends])[:, faces.edges] @ (1, 1j)
    inwards = np.broadcast_to(1j * np.exp(1j * np.angle(ends[1] - ends[0])), ends.shape)

    _, joints, counts = np.unique(ends.ravel(), return_inverse=True, return_counts=True)
    means = np.zeros(len(counts), complex)
    np.add.at(means, joints, inwards.ravel() / counts[joints])
    means = means[joints].reshape(ends.shape)
    mitres = 1 / np.where(np.abs(means) > 0.5, means, inwards).conj()

    points = np.concatenate([ends + _SEAL_THICKNESS * side * mitres, ends[::-1]]).T
    outlines = np.stack([points.real, points.imag], axis=2)
    cells = np.clip(outlines.mean(axis=1), 0, np.array(sector_map.box[2:]) - 1).astype(int)
    return Plan(outlines, cells, faces.high, faces.tiles, np.zeros(len(cells), bool))
