"""The candidate places for scatter: beside walls, on floors, under ceilings and on wall tops."""

from typing import NamedTuple

import numpy as np

from ...grid import COMPASS, Array, Mask, crop, lookup, max_filter, neighbours, true_cells
from ...grid.grouping import hash_rows
from ..heights.stairs import CORNERS
from ..level import CELL, Level
from ..sector_map import SectorMap


class Places(NamedTuple):
    """Candidate places, (n,) each. Points and normals are complex: column + i × row."""

    cols: Array
    rows: Array
    hashes: Array
    tiles: Array  # (n, 2) the tiles of its cell and its wall; (n, 1) without a wall
    points: Array  # in the level's grid space
    normals: Array  # out of its wall; zero without a wall
    floor: Array  # world y
    top: Array  # world y up to which there is room
    breadth: Array  # of its wall, in world units
    is_narrow: Mask  # in a passage one cell wide; for the middle of a cell: next to a wall


def candidate_places(sector_map: SectorMap) -> list[tuple[tuple[str, ...], Places]]:
    """List the places in a box, as pairs: some kinds of decor, and the places they compete for."""
    level = sector_map.level
    grid, by_walls = level.grid[sector_map.box.slices], _wall_places(sector_map)
    is_floor = lookup(level.settings.of_kind("floor"), grid)
    return [
        (("banner", "sconce"), by_walls),
        (("prop",), by_walls._replace(hashes=hash_rows(by_walls.hashes))),
        (("litter",), _cell_places(sector_map, lookup(_plain_floor_tiles(level), grid), 1)),
        (("pendant",), _cell_places(sector_map, is_floor & _has_even_ceiling(sector_map), 2)),
        (("tree",), _cell_places(sector_map, _outdoor_walls(sector_map), 3)),
    ]


def _plain_floor_tiles(level: Level) -> Mask:
    """Return the floor tiles that are dry, harmless and passable."""
    is_special = [tile.ripples or tile.hurts or tile.blocks for tile in level.tiles]
    return np.asarray(level.settings.of_kind("floor") & ~np.array(is_special))


def _wall_places(sector_map: SectorMap) -> Places:
    """Return the middle of each wall beside plain floor. A secret has none, as it will move."""
    level, box, sectors = sector_map.level, sector_map.box, sector_map.sectors
    padded = crop(level.grid, box.grown(1))
    is_plain = lookup(_plain_floor_tiles(level), padded[1:-1, 1:-1])
    sides, rows, cols = np.nonzero(neighbours(lookup(level.is_wall, padded)) & is_plain)
    cells, (x, y) = np.stack([cols, rows], axis=1), np.array(COMPASS)[sides].T
    corners = (
        sector_map.corners.outlines(cells)[:, ::-1]
        if sector_map.corners
        else cells[:, None] + CORNERS
    )
    starts, ends = (
        corners[np.arange(len(sides)), side] @ (1, 1j) for side in (sides, (sides + 1) % 4)
    )
    own, wall = sector_map.cells[rows, cols], sector_map.padded[rows + y + 1, cols + x + 1]
    top = np.minimum(sectors.ceiling[own], sectors.floor[wall] if level.has_outside else np.inf)
    return Places(
        cols + box.left,
        rows + box.top,
        hash_rows(cols + box.left, rows + box.top, sides),
        np.stack([padded[rows + 1, cols + 1], padded[rows + y + 1, cols + x + 1]], axis=1),
        (starts + ends) / 2 + complex(box.left, box.top),
        1j * (ends - starts) / np.abs(ends - starts),
        sectors.floor[own],
        top,
        np.abs(ends - starts) * CELL,
        level.looks_solid[padded[rows - y + 1, cols - x + 1]],
    )


def _has_even_ceiling(sector_map: SectorMap) -> Mask:
    """Return (H, W): whether each cell's ceiling is level with those of its open neighbours."""
    ceilings, is_open = (
        each.take(sector_map.padded)
        for each in (sector_map.sectors.ceiling, sector_map.sectors.is_open)
    )
    own = ceilings[1:-1, 1:-1]
    sides = zip(neighbours(ceilings), neighbours(is_open), strict=True)
    return np.asarray(np.logical_and.reduce([(each == own) | ~counts for each, counts in sides]))


def _outdoor_walls(sector_map: SectorMap) -> Mask:
    """Return (H, W): the wall cells with no roof beside them, if the level has a sky."""
    level = sector_map.level
    is_roofed = lookup(np.isfinite(sector_map.sectors.ceiling), sector_map.padded)
    is_wall = lookup(level.settings.of_kind("wall"), level.grid[sector_map.box.slices])
    return np.asarray(is_wall & level.has_sky & ~max_filter(is_roofed)[1:-1, 1:-1])


def _cell_places(sector_map: SectorMap, cells: Mask, seed: int) -> Places:
    """Return the middles of the cells in an (H, W) mask. `seed` varies their hashes."""
    cols, rows = (
        axis + first for axis, first in zip(true_cells(cells), sector_map.box[:2], strict=True)
    )
    own, tiles = sector_map.cells[cells], sector_map.level.grid[rows, cols]
    floor, ceiling = sector_map.sectors.floor[own], sector_map.sectors.ceiling[own]
    points, unused = cols + 0.5 + 1j * (rows + 0.5), np.zeros(len(cols), bool)
    by_wall = max_filter(lookup(sector_map.sectors.is_wall, sector_map.padded))[1:-1, 1:-1][cells]
    hashes = hash_rows(cols, rows, len(COMPASS) + seed)
    return Places(
        cols, rows, hashes, tiles[:, None], points, points * 0, floor, ceiling, unused, by_wall
    )
