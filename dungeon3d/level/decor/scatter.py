"""Where the scattered decor stands: props, litter, pendants, banners, sconces and trees.

Each place that could hold decor is dealt to one of them by its hash. In each square of `spacing`
cells, the place nearest to the middle then wins. So an edit changes nothing outside its own square.
"""

import zlib
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...grid import (
    COMPASS,
    Array,
    Box,
    Bytes,
    Floats,
    Mask,
    concat_rows,
    crop,
    lookup,
    max_filter,
    neighbours,
    take_rows,
    true_cells,
)
from ...grid.grouping import distinct_rows, hash_rows
from ..body import EYE_HEIGHT, HEAD_CLEARANCE
from ..cache import cached_per_block
from ..heights.stairs import CORNERS
from ..level import CELL, Level
from ..sector_map import SectorMap, build_sector_map
from ..tiles import BURIED, SCATTER, Decor

_BLOCK = 64  # cells a side that are worked out together, and kept
_LOW = 0.7  # the tallest prop that may stand in a passage one cell wide
_WIDE = 1.5  # a wider pendant keeps away from walls
_OFF_THE_WALL = 0.03
_SUNK = 0.06  # of a pendant is inside the ceiling


class Scatter(NamedTuple):
    tiles: Array  # (n,) index into the settings' `looks`
    cols: Array
    rows: Array
    feet: Floats  # (n, 3) in the world
    normals: Floats  # (n, 2): x and z of the way out of its wall

    def take(self, which: Array) -> "Scatter":
        return take_rows(self, which)


class _Places(NamedTuple):
    """(n,) each. Points and ways are complex: column + i × row, in the level's grid space."""

    cols: Array
    rows: Array
    hashes: Array
    tiles: Array  # (n, 2): of its cell and of its wall
    points: Array
    normals: Array
    floor: Array
    top: Array  # of the room that there is
    breadth: Array
    is_narrow: Mask


_NO_ROWS = np.zeros(0, np.int32)
_NONE = Scatter(_NO_ROWS, _NO_ROWS, _NO_ROWS, np.zeros((0, 3), "f4"), np.zeros((0, 2), "f4"))


def scatter_in(level: Level, box: Box) -> Scatter:
    if not any(decor.kind in SCATTER for decor in level.settings.decor):
        return _NONE
    blocks = _blocks(level, box)
    return concat_rows([_NONE, *(each.take(box.covers(each.cols, each.rows)) for each in blocks)])


def scattered_sprites(level: Level, box: Box) -> Scatter:
    """Those that are billboards. No pendant hangs where the roofs are off."""
    gone = ("banner", "pendant") if level.with_roofs else ("banner",)
    is_shown = np.array([decor.kind not in gone for decor in level.settings.decor], bool)
    found = scatter_in(level, box)
    return found.take(is_shown[found.tiles - len(level.tiles)])


def scattered_lamps(level: Level, box: Box) -> Bytes:
    """The look of the decor that shines in each cell, or 0."""
    found = scatter_in(level, box)
    found = found.take(
        np.array([bool(look.light) for look in level.settings.tiles_and_decor])[found.tiles]
    )
    lamps = np.zeros((box.height, box.width), np.uint8)
    lamps[found.rows - box.top, found.cols - box.left] = found.tiles
    return lamps


@cached_per_block(_BLOCK, kept=256)
def _blocks(level: Level, square: Box) -> Scatter:
    if not (box := square.clipped(level.box)).width or not box.height:
        return _NONE
    sector_map = build_sector_map(level, box)
    by_walls = _wall_places(sector_map)
    is_floor = lookup(level.settings.of_kind("floor"), level.grid[box.slices])
    lamps = lookup(level.is_light, crop(level.grid, box.grown(2)))
    is_lit = max_filter(max_filter(lamps))[2:-2, 2:-2]

    found = [_NONE]
    for kinds, places in (
        (("banner", "sconce"), by_walls),
        (("prop",), by_walls._replace(hashes=hash_rows(by_walls.hashes))),
        (("litter",), _middles(sector_map, lookup(_is_bare(level), level.grid[box.slices]), 1)),
        (("pendant",), _middles(sector_map, is_floor & _is_evenly_roofed(sector_map), 2)),
        (("tree",), _middles(sector_map, _outdoor_walls(sector_map), 3)),
    ):
        for look, decor, own in _dealt(level, places, kinds):
            fits, points, ys = _placed(level, decor, own)
            if decor.on:
                fits &= np.isin(own.tiles, list(map(level.settings.index, decor.on))).any(axis=1)
            if decor.tile.light and not decor.tile.hangs:  # none is needed beside a painted lamp
                fits &= ~is_lit[own.rows - box.top, own.cols - box.left]
            won = _winners(own, np.flatnonzero(fits), decor.spacing)
            x, z = level.to_world(points[won].real, points[won].imag)
            feet = np.stack([x, ys[won], z], axis=1).astype(np.float32)
            normals = own.normals[won].astype(np.complex64).view(np.float32).reshape(-1, 2)
            looks = np.full(len(won), look, np.int32)
            found.append(Scatter(looks, own.cols[won], own.rows[won], feet, normals))
    return concat_rows(found)


def _dealt(
    level: Level, places: _Places, kinds: tuple[str, ...]
) -> Iterator[tuple[int, Decor, _Places]]:
    """Each decor of these kinds, with its look and its share of the places."""
    numbered = enumerate(level.settings.decor, len(level.tiles))
    rivals = [(look, decor) for look, decor in numbered if decor.kind in kinds]
    # The highest bid wins, so that one more rival takes no more than its own share from each.
    bids = [hash_rows(places.hashes, zlib.crc32(decor.tile.name.encode())) for _, decor in rivals]
    winners = np.argmax(bids, axis=0) if rivals else places.hashes
    for turn, (look, decor) in enumerate(rivals):
        yield look, decor, take_rows(places, winners == turn)


def _winners(places: _Places, fitting: Array, spacing: int) -> Array:
    squares, within = np.divmod([places.cols[fitting], places.rows[fitting]], spacing)
    order = np.lexsort([places.hashes[fitting], np.hypot(*within - (spacing - 1) / 2)])
    return np.asarray(fitting[order[distinct_rows(*squares[:, order])[0]]])


def _placed(level: Level, decor: Decor, places: _Places) -> tuple[Mask, Array, Array]:
    """Whether there is room in each place, and the point and the y of the decor's foot there."""
    width, room = decor.tile.sprite_width, places.top - places.floor
    across, along = (((places.hashes >> bits) % 64 / 64 - 0.5) * 0.4 for bits in (8, 14))
    anywhere = places.points + across + 1j * along
    if decor.kind == "tree":  # its trunk is inside the wall
        return room > 0, places.points, places.floor - level.settings.wall_height * BURIED
    if decor.kind == "litter":
        return room > decor.height, anywhere, places.floor
    if decor.kind == "pendant":
        fits = np.isfinite(room) & (room > decor.height + EYE_HEIGHT + HEAD_CLEARANCE)
        fits &= ~(places.is_narrow & (width > _WIDE))
        return fits, anywhere, places.top - decor.height * (1 - _SUNK)
    gap = _OFF_THE_WALL + (0 if decor.kind == "banner" else width / 2)
    points = places.points + places.normals * gap / CELL
    if decor.kind == "prop":
        fits = (room > decor.height) & ~(places.is_narrow & (decor.height > _LOW))
        return fits, points + 1j * places.normals * along, places.floor
    fits = (room > decor.tile.lift + decor.height) & (places.breadth > width)
    return fits, points, places.floor + decor.tile.lift


def _is_bare(level: Level) -> Mask:
    """For each tile: it is dry, harmless floor."""
    is_special = [tile.ripples or tile.hurts or tile.blocks for tile in level.tiles]
    return np.asarray(level.settings.of_kind("floor") & ~np.array(is_special))


def _wall_places(sector_map: SectorMap) -> _Places:
    """The middles of the walls beside bare floor. A secret has none: it will move."""
    level, box, sectors = sector_map.level, sector_map.box, sector_map.sectors
    padded = crop(level.grid, box.grown(1))
    is_bare = lookup(_is_bare(level), padded[1:-1, 1:-1])
    sides, rows, cols = np.nonzero(neighbours(lookup(level.is_wall, padded)) & is_bare)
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
    return _Places(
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


def _is_evenly_roofed(sector_map: SectorMap) -> Mask:
    """No step in the ceiling is near, from whose edge a pendant would hang clear."""
    ceilings, is_open = (
        each.take(sector_map.padded)
        for each in (sector_map.sectors.ceiling, sector_map.sectors.is_open)
    )
    own = ceilings[1:-1, 1:-1]
    sides = zip(neighbours(ceilings), neighbours(is_open), strict=True)
    return np.asarray(np.logical_and.reduce([(each == own) | ~counts for each, counts in sides]))


def _outdoor_walls(sector_map: SectorMap) -> Mask:
    """Those with no roof beside them."""
    level = sector_map.level
    is_roofed = lookup(np.isfinite(sector_map.sectors.ceiling), sector_map.padded)
    is_wall = lookup(level.settings.of_kind("wall"), level.grid[sector_map.box.slices])
    return np.asarray(is_wall & level.has_sky & ~max_filter(is_roofed)[1:-1, 1:-1])


def _middles(sector_map: SectorMap, cells: Mask, seed: int) -> _Places:
    cols, rows = (
        axis + first for axis, first in zip(true_cells(cells), sector_map.box[:2], strict=True)
    )
    own, tiles = sector_map.cells[cells], sector_map.level.grid[rows, cols]
    floor, ceiling = sector_map.sectors.floor[own], sector_map.sectors.ceiling[own]
    points, unused = cols + 0.5 + 1j * (rows + 0.5), np.zeros(len(cols), bool)
    by_wall = max_filter(lookup(sector_map.sectors.is_wall, sector_map.padded))[1:-1, 1:-1][cells]
    hashes = hash_rows(cols, rows, len(COMPASS) + seed)
    return _Places(
        cols, rows, hashes, tiles[:, None], points, points * 0, floor, ceiling, unused, by_wall
    )
