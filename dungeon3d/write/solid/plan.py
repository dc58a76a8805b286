"""The floor plan of a print: quads that are each extruded from the bed to one height."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...errors import DungeonError
from ...grid import Array, Box, Bytes, Mask, concat_rows, lookup, take_rows, true_cells
from ...grid.grouping import distinct_rows
from ...level import Level
from ...level.doorways import nearest_walls
from ...level.edges import find_edges, wall_spans
from ...level.heights.sectors import VOID
from ...level.heights.stairs import CORNERS, find_stairs
from ...level.sector_map import Polygons, SectorMap, build_sector_map
from .rock import spare_rock

MAX_SIDE = 256  # cells; a level to print may have this side squared in area
MAX_TREADS = 50_000  # of stairs; a tread counts once for each cell that it crosses
_SEAL_THICKNESS = 0.12  # cells


class Plan(NamedTuple):
    """The n quads of a floor plan, as parallel arrays."""

    outlines: Array  # (n, 4, 2) in grid space, counter-clockwise from above
    cells: Array  # (n, 2) the column and row of each quad; a smoothed one may overlap a neighbour
    tops: Array  # (n,) heights in world units above the lowest floor
    tiles: Bytes  # (n,) tile indices
    is_floor: Mask  # (n,) whether the top gets an engraved grid

    def take(self, which: Array) -> "Plan":
        """Select quads by a mask or by indices."""
        return take_rows(self, which)

    def near(self, box: Box) -> "Plan":
        """Select the quads that may overlap `box`."""
        return self.take(box.grown(1).contains_each(*self.cells.T))

    def bounds(self) -> Box:
        """Return the smallest box of cells that holds every quad."""
        points = self.outlines.reshape(-1, 2)
        return Box(*map(int, (*np.floor(points.min(axis=0)), *np.ceil(points.max(axis=0)))))

    def grid(self, box: Box) -> Bytes:
        """Return the (rows, cols) tile indices printed in `box`, or 0, ignoring the thin seal."""
        inside = self.take(box.contains_each(*self.cells.T))
        grid = np.zeros((box.height, box.width), np.uint8)
        firsts, _ = distinct_rows(*inside.cells.T)
        cols, rows = (inside.cells[firsts] - box[:2]).T
        grid[rows, cols] = inside.tiles[firsts]
        return grid


def build_plan(level: Level) -> Plan:
    """Lay out a level's floors, walls, stairs and seal for printing, less the spare rock."""
    _require_printable(level)
    sector_map = _with_secrets_walled(build_sector_map(level))
    plan = concat_rows([_floors_and_walls(sector_map), _seal_walls(sector_map)])
    lowest = plan.tops[plan.is_floor].min() if plan.is_floor.any() else 0

    kinds = sector_map.sectors.is_open, sector_map.sectors.is_wall
    spare = spare_rock(*(lookup(kind, sector_map.cells) for kind in kinds))
    is_thick, is_bridge = (mask[plan.cells[:, 1], plan.cells[:, 0]] for mask in spare)
    tops = np.maximum(plan.tops.astype(float) - lowest, 0).round(4) * ~is_thick
    return plan._replace(tops=tops).take(~is_thick | is_bridge)


def _require_printable(level: Level) -> None:
    """Raise `DungeonError` if the level is empty, or over a limit for solids."""
    if level.grid.size > MAX_SIDE**2:
        excess = f"{level.width}×{level.height} cells is over the limit of {MAX_SIDE}×{MAX_SIDE}"
        raise DungeonError(f"{level.label}: {excess} in area for a solid; export a part of it")
    if (treads := np.ptp(find_stairs(level, level.box).corners, axis=1).sum()) > MAX_TREADS:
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


def _floors_and_walls(sector_map: SectorMap) -> Plan:
    """Return the plan of all floors, treads and walls, at their heights in the level."""
    outlines, sectors, cells = _cell_polygons(sector_map)
    own = sector_map.sectors.take(sectors)
    # A lintel would need support, so a window is its wall, cut down to the sill.
    is_floor = own.is_open & ~sector_map.level.settings.of_kind("window")[own.floor_tile]
    tiles = np.where(is_floor, own.floor_tile, own.side_tile)
    return Plan(outlines, cells, own.floor, tiles, is_floor)


def _cell_polygons(sector_map: SectorMap) -> Polygons:
    """Return a quad for each floor cell, wall cell and stair tread, following smoothed walls."""
    sectors = sector_map.sectors
    is_whole = (sectors.is_open | sectors.is_wall) & ~sectors.is_stairs
    cols, rows = true_cells(lookup(is_whole, sector_map.cells))
    cells = np.stack([cols, rows], axis=1)
    whole = Polygons(cells[:, None] + CORNERS[::-1] / 1, sector_map.cells[rows, cols], cells)
    if not sector_map.corners:
        return concat_rows([whole, sector_map.treads])
    walls = whole.take(~sector_map.corners.is_open[rows + 1, cols + 1])
    owners, gap_quads = sector_map.corners.gap_quads(walls.cells)
    curved = whole._replace(outlines=sector_map.corners.outlines(cells))
    return concat_rows([curved, walls.take(owners)._replace(outlines=gap_quads), sector_map.treads])


def _seal_walls(sector_map: SectorMap) -> Plan:
    """Return thin mitred walls along the inside of the seal, which has no thickness itself."""
    found = find_edges(sector_map, cut=1)
    found = found.take((found.back == VOID) & sector_map.sectors.is_open[found.front])
    faces = wall_spans(sector_map, found)
    ends = np.stack([found.starts, found.ends])[:, faces.edges] @ (1, 1j)
    inwards = np.broadcast_to(1j * np.exp(1j * np.angle(ends[1] - ends[0])), ends.shape)

    _, joints, counts = np.unique(ends.ravel(), return_inverse=True, return_counts=True)
    means = np.zeros(len(counts), complex)
    np.add.at(means, joints, inwards.ravel() / counts[joints])
    means = means[joints].reshape(ends.shape)
    mitres = 1 / np.where(np.abs(means) > 0.5, means, inwards).conj()

    points = np.concatenate([ends + _SEAL_THICKNESS * mitres, ends[::-1]]).T
    outlines = np.stack([points.real, points.imag], axis=2)
    cells = np.clip(outlines.mean(axis=1), 0, np.array(sector_map.box[2:]) - 1).astype(int)
    return Plan(outlines, cells, faces.high, faces.tiles, np.zeros(len(cells), bool))
