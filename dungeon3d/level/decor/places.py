"""The candidate places for scatter: beside walls, on floors, under ceilings and on wall tops."""

from typing import NamedTuple

import numpy as np

from ...grid import (
    COMPASS,
    Array,
    Box,
    Mask,
    crop,
    lookup,
    max_filter,
    neighbours,
    read_cells,
    take_rows,
    true_cells,
)
from ...grid.grouping import hash_rows
from ..doorways import cells_at, tiles_at
from ..heights.stairs import CORNERS
from ..level import SQUARE, Level
from ..sector_map import build_sector_map
from ..storeys import cut_grid
from .shells import Shell

WALL_GAP = 0.03  # world units between a wall and the decor against it
OUT_OF_REACH = 0.42  # world units from a wall; the eye keeps a quarter of a square away
_OFF_WALL = 0.05  # squares from a wall at which the room under a vault is measured
# In squares: a pendant reaches up to the highest of these, so that it is rooted in a slope.
_PENDANT_CORNERS = 0.25 * np.array([[-1 - 1j], [1 - 1j], [1 + 1j], [-1 + 1j]])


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
    is_narrow: Mask  # in a passage one square wide; for the middle of a square: next to a wall


class Candidates:
    """The places in a box, which must begin at a square's corner.

    Each table has at most one to a square, or to a square's side.
    """

    def __init__(self, level: Level, box: Box, vault: Shell | None) -> None:
        self.box, self._squares = box, _Squares(level, box)
        squares = self._squares
        is_plain = squares.all(lookup(plain_floor_tiles(level), squares.grid))[1:-1, 1:-1]
        by_walls = _wall_places(squares)
        self.on_floors = _square_places(squares, is_plain, 1)
        self._vault = vault
        self.by_walls = self._under_vault(by_walls, by_walls.normals[None] * _OFF_WALL)

    def by_role(self) -> list[tuple[tuple[str, ...], Places]]:
        """List pairs: some roles of decor, and the places that they compete for."""
        squares, by_walls = self._squares, self.by_walls
        level, is_outdoors = squares.level, _outdoors(squares)
        is_floor, is_wall = (
            squares.all(lookup(level.settings.of_kind(kind), squares.grid))[1:-1, 1:-1]
            for kind in ("floor", "wall")
        )
        aside = take_rows(by_walls, ~_is_by_entrance(level, by_walls))
        across, down = (np.array([aside.cols, aside.rows]).T - self.box[:2]).T // squares.side
        overhead = _square_places(squares, is_floor & _has_even_ceiling(squares), 2)
        return [
            (("banner", "sconce"), by_walls),
            (
                ("rooted tree",),
                take_rows(aside, is_outdoors[down, across] & _is_by_long_wall(level, aside)),
            ),
            (("prop",), aside._replace(hashes=hash_rows(aside.hashes))),
            (("litter",), take_rows(self.on_floors, ~_is_by_entrance(level, self.on_floors))),
            (("pendant",), self._under_vault(overhead, _PENDANT_CORNERS)),
            (("tree",), _square_places(squares, is_wall & is_outdoors, 3)),
        ]

    def floor_at(self, points: Array) -> Array:
        """Return the y of the floor at points in grid space, up to a square outside the box."""
        squares = self._squares
        sectors = read_cells(squares.sectors, *cells_at(points - complex(*squares.area[:2])))
        return np.asarray(squares.sector_map.sectors.floor[sectors])

    def _under_vault(self, places: Places, offsets: Array) -> Places:
        """Lower the tops of places to the vault's highest y at (k, n) offsets, in squares."""
        if not self._vault:
            return places
        ys = self._vault.ys_at(places.points + offsets * self._squares.side)
        return places._replace(top=np.minimum(places.top, ys.max(axis=0)))


class _Squares:
    """The cells of a box, rounded up to whole squares and with a border of one square."""

    def __init__(self, level: Level, box: Box) -> None:
        self.level, self.side = level, level.square_cells
        self.box = Box(*box[:2], *(-(-each // self.side) * self.side for each in box[2:]))
        self.area = self.box.grown(self.side)
        self.sector_map = build_sector_map(level, self.area.grown(-1))
        self.grid, self.sectors = crop(cut_grid(level), self.area), self.sector_map.padded

    def all(self, cells: Mask) -> Mask:
        """Return, for each square, whether all of its cells are true."""
        blocks = cells.reshape(len(cells) // self.side, self.side, -1, self.side)
        return np.asarray(blocks.all(axis=(1, 3)))

    def middles(self, cells: Array) -> Array:
        """Return the value of the middle cell of each square."""
        return cells[self.side // 2 :: self.side, self.side // 2 :: self.side]


def plain_floor_tiles(level: Level) -> Mask:
    """Return the floor tiles that are dry, harmless and passable."""
    is_special = [tile.ripples or tile.hurts or tile.blocks for tile in level.tiles]
    return np.asarray(level.settings.of_kind("floor") & ~np.array(is_special))


def _wall_places(squares: _Squares) -> Places:
    """Return the middle of each square's length of wall beside plain floor. Secrets have none."""
    level, side, sector_map, area = squares.level, squares.side, squares.sector_map, squares.area
    grid, sectors = squares.grid, sector_map.sectors
    is_plain = lookup(plain_floor_tiles(level), grid[1:-1, 1:-1])
    sides, rows, cols = np.nonzero(neighbours(lookup(level.is_wall, grid)) & is_plain)
    is_middle = (np.where(sides % 2, rows, cols) + 1) % side == side // 2
    sides, rows, cols = sides[is_middle], rows[is_middle], cols[is_middle]
    cells, (x, y) = np.stack([cols, rows], axis=1), np.array(COMPASS)[sides].T
    corners = (
        sector_map.corners.outlines(cells)[:, ::-1]
        if sector_map.corners
        else cells[:, None] + CORNERS
    )
    starts, ends = (
        corners[np.arange(len(sides)), each] @ (1, 1j) for each in (sides, (sides + 1) % 4)
    )
    normals = 1j * (ends - starts) / np.abs(ends - starts)
    points = (starts + ends) / 2 + complex(*sector_map.box[:2])
    if side % 2 == 0:  # the middle of a square lies between two cells
        points -= (ends - starts) / 2 * np.where(sides < 2, 1, -1)
    own, wall = sector_map.cells[rows, cols], squares.sectors[rows + y + 1, cols + x + 1]
    tiles = np.stack([grid[rows + 1, cols + 1], grid[rows + y + 1, cols + x + 1]], axis=1)
    cols, rows = cols + area.left + 1, rows + area.top + 1
    # Each place is listed under the cell half a square from its wall, where any light hangs.
    own_cols, own_rows = cols - x * (side // 2), rows - y * (side // 2)
    places = Places(
        own_cols,
        own_rows,
        hash_rows(own_cols // side, own_rows // side, sides),
        tiles,
        points,
        normals,
        sectors.floor[own],
        np.minimum(sectors.ceiling[own], sectors.floor[wall] if level.has_outside else np.inf),
        np.abs(ends - starts) * SQUARE,
        level.looks_solid[read_cells(level.grid, cols - x * side, rows - y * side)],
    )
    return take_rows(
        places, squares.box.contains_each(own_cols, own_rows) & _has_room(level, places)
    )


def _has_room(level: Level, places: Places) -> Mask:
    """Return whether each place has most of a square of wall behind it, and of floor in front."""
    side, has_room = level.square_cells, np.ones(len(places.cols), bool)
    if side > 1:
        is_plain = plain_floor_tiles(level)
        for along in -0.4 * side, 0, 0.4 * side:
            for table, out in (level.is_wall, -0.6), (is_plain, 0.7), (is_plain, 0.7 * side):
                probes = places.points + places.normals * complex(out, along)
                has_room &= table[tiles_at(level, probes)]
    return has_room


def _has_even_ceiling(squares: _Squares) -> Mask:
    """Return whether each square's ceiling is its own, and level with its open neighbours'."""
    sectors, middles = squares.sector_map.sectors, squares.middles(squares.sectors)
    ceilings, is_open = sectors.ceiling.take(middles), sectors.is_open.take(middles)
    is_open &= ~lookup(squares.level.looks_solid, squares.middles(squares.grid))  # no secret tells
    own = np.where(sectors.is_open_above.take(middles), np.nan, ceilings)[1:-1, 1:-1]
    sides = zip(neighbours(ceilings), neighbours(is_open), strict=True)
    is_even = np.logical_and.reduce([(each == own) | ~counts for each, counts in sides])
    return np.asarray(is_even & ~np.isnan(own))


def _outdoors(squares: _Squares) -> Mask:
    """Return the squares with no roof or storey near, if the level has a sky."""
    level = squares.level
    is_roofed = ~squares.all(lookup(np.isinf(squares.sector_map.sectors.ceiling), squares.sectors))
    for upper in level.all_storeys[level.storey + 1 :]:
        is_roofed = is_roofed | ~squares.all(crop(upper.grid, squares.area) == 0)
    return np.asarray((level.has_sky & ~max_filter(is_roofed))[1:-1, 1:-1])


def _is_by_entrance(level: Level, places: Places) -> Mask:
    """Return whether each place is in the square next to a door, stairs or an exit."""
    x, y = np.array(COMPASS).T[..., None] * level.square_cells
    around = read_cells(level.grid, places.cols + x, places.rows + y)
    return np.asarray(level.settings.of_kind("door", "stairs", "exit")[around].any(axis=0))


def _is_by_long_wall(level: Level, places: Places) -> Mask:
    """Return whether each place is by a long wall with room before it: no pillar, nor passage."""
    offsets = np.add.outer([-0.5, 0.5, 1.5], [-1j, 0, 1j])[..., None]
    probes = places.points + places.normals * offsets * level.square_cells
    behind, beside, ahead = level.looks_solid[tiles_at(level, probes)].sum(axis=1)
    return np.asarray((behind == 3) & (beside < 2) & (ahead < 2) & ~places.is_narrow)


def _square_places(squares: _Squares, chosen: Mask, seed: int) -> Places:
    """Return the middles of the squares in a mask. `seed` varies their hashes."""
    side, sectors = squares.side, squares.sector_map.sectors
    across, down = (
        axis + first // side
        for axis, first in zip(true_cells(chosen), squares.box[:2], strict=True)
    )
    own, tiles = (
        squares.middles(each)[1:-1, 1:-1][chosen] for each in (squares.sectors, squares.grid)
    )
    points, unused = (across + 0.5 + 1j * (down + 0.5)) * side, np.zeros(len(across), bool)
    by_wall = max_filter(~squares.all(~lookup(sectors.is_wall, squares.sectors)))
    return Places(
        across * side + side // 2,
        down * side + side // 2,
        hash_rows(across, down, len(COMPASS) + seed),
        tiles[:, None],
        points,
        points * 0,
        sectors.floor[own],
        sectors.ceiling[own],
        unused,
        by_wall[1:-1, 1:-1][chosen],
    )
