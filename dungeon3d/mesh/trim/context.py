"""The input of the trim builders. Secrets count as walls, so that no trim gives one away."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import NamedTuple

import numpy as np

from ...grid import Array, Box, Mask, concat_rows, take_rows
from ...grid.grouping import distinct_rows
from ...level import Level
from ...level.decor.scatter import suits_tiles
from ...level.decor.shells import Shell, roof_in, vault_in
from ...level.doorways import cells_at, door_heights, tiles_at
from ...level.edges import Edges, find_edges, is_closed
from ...level.gates import find_gates
from ...level.heights.sectors import Sectors
from ...level.patches import anchor_cells
from ...level.sector_map import SectorMap, build_sector_map
from ...level.tiles import Decor
from .bays import BayLines, find_bay_lines
from .quads import NO_SECRET

WIDEST_OPENING = 3  # squares; a wider opening gets no arch


class TrimEdges(NamedTuple):
    """Edges that face an open cell, (n,) each.

    Points and normals are complex, column + i × row, in the level's grid space.
    """

    starts: Array
    ends: Array
    normals: Array
    front: Array  # index into the sectors
    back: Array
    is_closed: Mask  # a wall or the seal lies behind it
    is_plain: Mask  # no stairs, door or window lies in front
    is_own: Mask  # the cell behind it is in the box

    def take(self, which: Array) -> "TrimEdges":
        """Select edges by index or by mask."""
        return take_rows(self, which)

    def predecessors(self, *keys: Array) -> Array:
        """Return the index of the edge with equal (n,) `keys` that ends at each start, or −1."""
        return _match_points(self.starts, self.ends, keys)

    def successors(self, *keys: Array) -> Array:
        """Return the index of the edge with equal (n,) `keys` that starts at each end, or −1."""
        return _match_points(self.ends, self.starts, keys)


class TrimContext:
    """The sectors, edges and openings round a box, which all trim builders share.

    In `sector_map` each secret is a wall; `real_map` is the level's true sector map.
    """

    def __init__(self, level: Level, box: Box) -> None:
        self.level, self.box = level, box
        self.tiles_at = partial(tiles_at, level)
        self.real_map = build_sector_map(
            level, box.grown((WIDEST_OPENING + 1) * level.square_cells)
        )
        gates = find_gates(self.real_map)
        self._secrets = gates.take(~gates.is_door)
        self.sector_map = self._with_secrets_as_walls(self.real_map)
        self.sectors: Sectors = self.sector_map.sectors
        self.is_framed = level.settings.of_kind("door", "window")
        self.bay_lines: Callable[[int], tuple[BayLines, BayLines]] = cache(
            partial(find_bay_lines, level, box)
        )

    @cached_property
    def vault(self) -> Shell | None:
        """The vault in and round the box."""
        return vault_in(self.level, self.box)

    @cached_property
    def roof(self) -> Shell | None:
        """The roof in and round the box."""
        return roof_in(self.level, self.box)

    def vault_ys(self, places: Array) -> Array:
        """Return the y of the vault at complex points; infinite where there is none."""
        return self.vault.ys_at(places) if self.vault else np.full(places.shape, np.inf)

    @cached_property
    def edges(self) -> TrimEdges:
        """The edges in and round the box, cut where they cross its outline."""
        area = self.sector_map.box
        left, top, right, bottom = self.box.relative_to(area)
        breaks = np.zeros((area.height + 1, area.width + 1), bool)
        breaks[[top, bottom], left : right + 1] = breaks[top : bottom + 1, [left, right]] = True
        return self._to_trim_edges(find_edges(self.sector_map, breaks))

    @cached_property
    def openings(self) -> tuple[TrimEdges, Array, Array]:
        """The mouths of doors, windows and lower passages, and the y of their bottom and top."""
        found = self._to_trim_edges(find_edges(self.sector_map))
        found = found.take(self.sectors.is_open[found.back] & ~self.sector_map.is_tread[found.back])
        front, back = self.sectors.take(found.front), self.sectors.take(found.back)
        behind, half = -found.normals / 2, -0.5j * found.normals
        tiles = self.tiles_at(found.starts + half + behind)
        is_framed = self.is_framed[tiles]
        heads = np.where(is_framed, back.floor + door_heights(self.level)[tiles], np.inf)
        heads = np.minimum(heads, back.ceiling)
        is_mouth = (is_framed | (heads < front.ceiling)) & (heads > front.floor + 1)
        is_mouth &= ~self.is_framed[self.tiles_at(found.starts + half - behind)]
        # A vault that runs on into a passage would bury the arch, and leave its jambs as stumps.
        is_mouth &= is_framed | (
            self.vault_ys((found.starts + found.ends) / 2 - behind / 8) > heads
        )
        is_mouth &= np.abs(found.ends - found.starts) <= WIDEST_OPENING * self.level.square_cells
        for end, jamb in (found.starts, behind - half), (found.ends, behind + half):
            is_mouth &= (end == np.round(end)) & self.level.looks_solid[self.tiles_at(end + jamb)]
        is_window = self.level.settings.of_kind("window")[tiles]
        feet = np.where(is_window, back.floor, np.minimum(front.floor, back.floor))
        return found.take(is_mouth), feet[is_mouth], heads[is_mouth]

    def _to_trim_edges(self, found: Edges) -> TrimEdges:
        """Keep the edges that face an open cell, and classify them."""
        sector_map = self.sector_map
        found = found.take(self.sectors.is_open[found.front])
        starts, ends = ((each + sector_map.box[:2]) @ (1, 1j) for each in found[:2])
        normals = 1j * (ends - starts) / np.abs(ends - starts)
        middles = (np.round(starts) + np.round(ends)) / 2  # as they were before smoothing
        is_plain = ~self.is_framed[self.tiles_at(middles + normals / 4)]
        is_plain &= ~sector_map.is_tread[found.front]
        is_own = self.owns(self._owner_points(middles - normals / 4))
        closed = is_closed(sector_map, found)
        return TrimEdges(starts, ends, normals, *found[2:], closed, is_plain, is_own)

    def _owner_points(self, places: Array) -> Array:
        """Move points in a secret to its anchor, so that its trim is built with the rest of it."""
        cols, rows = anchor_cells(self.level, *cells_at(places))
        is_secret = self.level.settings.of_kind("secret")[self.tiles_at(places)]
        return np.where(is_secret, cols + 1j * rows, places)

    def owns(self, places: Array) -> Mask:
        """Return whether each complex point is in the box, after clamping it to the level."""
        cols = np.clip(places.real, 0, self.level.width - 1)
        return self.box.contains_each(cols, np.clip(places.imag, 0, self.level.height - 1))

    def tops(self, found: TrimEdges) -> Array:
        """Return the y at which each edge's wall meets the ceiling or the sky."""
        front, back = self.sectors.take(found.front), self.sectors.take(found.back)
        wall_tops = back.floor if self.level.has_outside else np.inf
        return np.asarray(np.minimum(front.ceiling, np.where(back.is_open, back.top, wall_tops)))

    def suits(self, decor: Decor, found: TrimEdges) -> Mask:
        """Return whether a decor may go on each edge, judging by its floor and wall tiles."""
        tiles = self.sectors.floor_tile[found.front], self.sectors.side_tile[found.back]
        return suits_tiles(self.level, decor, np.stack(tiles, axis=1))

    def secrets_behind(self, found: TrimEdges, ys: Array) -> Array:
        """Return the secret behind each edge at height `ys`, or NO_SECRET; see `Quads.secrets`."""
        secrets = self._secrets
        numbers = np.maximum(found.back.astype(np.intp) - len(self.real_map.sectors.floor), -1)
        cells = np.append(
            secrets.rows.astype(np.int64) * self.level.width + secrets.cols, NO_SECRET
        )
        return np.where(ys < np.append(secrets.top, 0)[numbers], cells[numbers], NO_SECRET)

    def _with_secrets_as_walls(self, sector_map: SectorMap) -> SectorMap:
        """Return a sector map in which each secret has a wall sector of its own."""
        secrets, roofed = self._secrets, sector_map.roofed()
        own = roofed.at(secrets.cols, secrets.rows)
        walls = own._replace(
            floor=np.where(np.isfinite(own.top), own.top, secrets.top).astype(np.float32),
            ceiling=own.ceiling + np.inf,
            top=own.top + np.inf,
            floor_tile=0 * own.floor_tile,
            side_tile=secrets.texture_tiles.astype(np.uint8),
            is_wall=~own.is_wall,
        )
        padded, first = sector_map.padded.astype(np.int32), len(sector_map.sectors.floor)
        level, box = self.level, sector_map.box
        cols, rows = level.find(level.settings.of_kind("secret"), box)
        across, down = anchor_cells(level, cols, rows)
        is_known = box.contains_each(across, down)
        numbers = np.searchsorted(
            secrets.rows * level.width + secrets.cols, down * level.width + across
        )
        padded[rows[is_known] - box.top + 1, cols[is_known] - box.left + 1] = (
            first + numbers[is_known]
        )
        return replace(sector_map, sectors=concat_rows([sector_map.sectors, walls]), padded=padded)


def _match_points(points: Array, others: Array, keys: tuple[Array, ...]) -> Array:
    """Return, for each complex point, the index of one of `others` at it with equal keys, or −1."""
    both = np.append(points, others)
    columns = both.real, both.imag, *(np.tile(key, 2) for key in keys)
    numbers = distinct_rows(*(np.round(column, 3) for column in columns))[1].reshape(2, -1)
    indices = np.full(numbers.size, -1)
    indices[numbers[1]] = np.arange(numbers.shape[1])
    return np.asarray(indices[numbers[0]])
