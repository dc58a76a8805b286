"""The shape of vaults and roofs: heightfields that follow the distance from walls, or from eaves.

A vault hangs under a level's ceilings and a roof stands on its tops, so neither opens its mesh.
"""

from typing import NamedTuple

import numpy as np

from ...grid import Array, Box, Floats, Mask, crop, lookup, max_filter
from ..body import EYE_HEIGHT, HEAD_CLEARANCE
from ..cache import cached_per_box
from ..heights.sectors import VOID
from ..level import SQUARE, Level
from ..sector_map import SectorMap, build_sector_map
from .lattice import REACH, Lattice, facet_corners

_GAP = 0.03  # world units between a shell and the ceiling or top, against z-fighting
_LOWEST = EYE_HEIGHT + HEAD_CLEARANCE + 0.05  # of a vault above the floor
_KNOTS = np.array([0, 0.3, 1, 2, 4, REACH * SQUARE], np.float32)  # distances at which a vault bends
LINTEL = 0.4  # world units that a vault leaves above a door or a window, for its arch
_RAMP = 0.75  # the slope at which a vault climbs over a raised floor or a lintel
_FUNNEL = 0.9  # the slope at which a vault climbs from a low ceiling to a higher one
_PITCH = 0.8  # the slope of a roof


class Shell(NamedTuple):
    """A heightfield over the facets of a lattice. Neighbours may differ along their common side."""

    lattice: Lattice
    covers: Mask  # (H, W): the cells that have it
    ys: Floats  # (h, w, 4) as in `facet_corners`; in other cells, the y at which their air ends
    backing: Floats  # (h, w): the y of the ceiling or the top that it hides
    facing: int  # −1 for a vault, 1 for a roof
    bridges: Mask  # (H, W): where it spans a secret under the sky, and so needs an underside

    def ys_at(self, points: Array) -> Floats:
        """Return its y at complex points in grid space; infinite where it has no facet."""
        lattice, places = self.lattice, list[Array]()
        for _ in range(3):  # undo the moves of smoothing, by fixed-point iteration
            plain = points - (_bilinear(facet_corners(lattice.moves), *places) if places else 0)
            places = [
                np.interp(axis, lines, np.arange(len(lines))).clip(0, len(lines) - 1.001)
                for axis, lines in ((plain.real, lattice.cols), (plain.imag, lattice.rows))
            ]
            if not lattice.sector_map.corners:
                break
        is_covered = lattice.facets(self.covers)
        found = _bilinear(np.where(is_covered[..., None], self.ys, 0), *places)
        return np.where(is_covered[places[1].astype(int), places[0].astype(int)], found, np.inf)


@cached_per_box(kept=16)  # for the scatter of a chunk, and then for its trim
def vault_in(level: Level, box: Box) -> Shell | None:
    """Shape the vault in and round a box; None if there is none.

    It springs from the walls halfway between the eye and its crown, and rises as a quarter ellipse.
    It springs higher where it must, to pass over a door or a window.
    """
    if not (decor := level.settings.last_decor("vault")):
        return None
    sector_map, cuts = _surroundings(level, box), [(0, 0.15, 0.5, 0.85), (0, 0.5), (0,)]
    lattice = Lattice(sector_map, cuts[min(level.square_cells - 1 + bool(decor.rough), 2)])
    own, grid = sector_map.sectors.take(sector_map.cells), crop(level.grid, sector_map.box)
    if not (covers := flat_ceilings(sector_map)).any():
        return None
    is_solid = own.is_wall | (sector_map.cells == VOID) & ~own.is_open_below & level.settings.seal
    is_secret = lookup(level.settings.of_kind("secret"), grid)
    is_framed = lookup(level.settings.of_kind("door", "window"), grid) & np.isfinite(own.ceiling)
    is_low = covers & (own.ceiling < level.y + level.settings.wall_height + _GAP)

    floors = _clear_floors(sector_map, covers, is_secret)
    floor = facet_corners(-lattice.envelope(-floors.clip(floors[covers].min()), _RAMP))
    ceilings = np.where(covers, own.ceiling, own.ceiling[covers].max())
    backing = lattice.facets(ceilings)
    # Rock funnels down to a low passage; masonry meets it with a face of wall.
    funnelled = np.where(is_low & (not decor.rough), ceilings.max(), ceilings)
    crown = np.minimum(facet_corners(lattice.envelope(funnelled, _FUNNEL)), backing[..., None])
    lintels = np.where(is_framed, own.ceiling + LINTEL, floors[covers].min())
    lowest = np.maximum(floor + _LOWEST, facet_corners(-lattice.envelope(-lintels, _RAMP)))
    lowest = np.minimum(lowest, backing[..., None] - _GAP)
    crown = np.maximum(np.minimum(crown - _GAP, floor + decor.height), lowest)
    spring = np.minimum((floor + EYE_HEIGHT + crown) / 2, floor + decor.tile.lift).clip(
        lowest, crown
    )
    is_wall = is_solid | is_secret | is_framed
    distances = facet_corners(lattice.distances(is_wall))
    # A passage that is wholly below the spring is a hole in the wall, and cuts no groin.
    is_above = lattice.facets(covers & ~is_low)[..., None] & (not decor.rough)
    weights = is_above * ((spring - level.y - level.settings.wall_height) / LINTEL + 1).clip(0, 1)
    if weights.any():
        distances += weights * (facet_corners(lattice.distances(is_wall | is_low)) - distances)
    ys = spring + (crown - spring) * _ellipse(distances, crown - spring)
    if decor.rough:  # finer at the walls, so that it meets none of them along a level line
        coarse, fine = facet_corners(lattice.noise(0)), facet_corners(lattice.noise(72, 5))
        ys -= (ys - lowest) * decor.rough * np.where(distances > 0, coarse, fine)
    beyond = lattice.facets(np.where(own.is_wall, -np.inf, own.ceiling))
    ys = np.where(lattice.facets(covers)[..., None], ys, beyond[..., None])
    return Shell(lattice, covers, ys.astype(np.float32), backing, -1, np.zeros_like(covers))


def roof_in(level: Level, box: Box) -> Shell | None:
    """Shape the roof in and round a box; None if there is none.

    Each height of eaves has a hipped roof over all that is as high, and the highest shows.
    """
    if not (decor := level.settings.last_decor("roof")) or not level.has_sky:
        return None
    sector_map = _surroundings(level, box)
    lattice = Lattice(sector_map, (0,) if level.square_cells > 1 or decor.rough else (0, 0.5))
    own, grid = sector_map.sectors.take(sector_map.cells), crop(level.grid, sector_map.box)
    tops, is_clear = np.where(own.is_wall, own.floor, own.top), ~own.is_covered
    is_bare = lookup(level.settings.of_kind("secret"), grid) & np.isinf(tops)
    wall_tops = max_filter(np.where(own.is_wall, tops, -np.inf), level.square_cells)
    tops = np.where(is_bare, wall_tops, tops)  # or a gap in the roof would give a secret away
    for upper in level.all_storeys[level.storey + 1 :]:
        is_clear &= crop(upper.grid, sector_map.box) == 0
    is_room = np.isfinite(own.top) & ~lookup(level.is_gate | level.settings.of_kind("window"), grid)
    covers = max_filter(is_room & is_clear, level.square_cells)
    walls = np.where(own.is_wall, own.side_tile, own.upper_tile)
    covers |= np.isin(walls, list(map(level.settings.index, decor.on)))
    if not (covers := covers & is_clear & np.isfinite(tops)).any() or level.roofed_original:
        return None

    tops = np.where(covers, tops, -np.inf)
    backing = lattice.facets(tops)
    ys = backing[..., None].repeat(4, axis=2)
    for eaves in np.unique(tops[covers]):
        rises = np.minimum(_PITCH * lattice.distances(tops < eaves), decor.height)
        ys = np.maximum(ys, facet_corners(np.where(rises > 0, eaves + rises, -np.inf)))
    if decor.rough:  # rock slopes up to a higher top, but keeps below a storey's windows
        slopes = np.maximum(facet_corners(-lattice.envelope(-tops, _PITCH)), ys)
        bumps = decor.rough * decor.height * facet_corners(lattice.noise(8))
        is_free = facet_corners(lattice.least_around(is_clear)) & np.isfinite(backing)[..., None]
        ys = np.where(is_free, slopes + bumps, ys)
    return Shell(lattice, covers, ys.astype(np.float32), backing, 1, is_bare & covers)


def flat_ceilings(sector_map: SectorMap) -> Mask:
    """Return (H, W): the cells of rooms that have a ceiling of their own, which does not slope."""
    level, sectors, box = sector_map.level, sector_map.sectors, sector_map.box
    is_roofed = (sectors.is_open | sectors.is_hole) & (sectors.ceiling_tile > 0)
    found = lookup(is_roofed, sector_map.padded).copy()
    climbing = sector_map.stairs.take(sector_map.stairs.ceiling[:, 1] != 0)
    found[climbing.rows - box.top + 1, climbing.cols - box.left + 1] = False
    is_framed = level.is_gate | level.settings.of_kind("window")
    return np.asarray(found[1:-1, 1:-1] & ~lookup(is_framed, crop(level.grid, box)))


def _surroundings(level: Level, box: Box) -> SectorMap:
    return build_sector_map(level, box.grown((REACH + 1) * level.square_cells + 1))


def _clear_floors(sector_map: SectorMap, covers: Mask, is_secret: Mask) -> Floats:
    """Return (H, W): the y from which a vault measures its room; −inf where it needs none.

    That is the floor, but higher over pits, at the head of stairs and for things that are tall.
    """
    level, box, sectors = sector_map.level, sector_map.box, sector_map.sectors
    floors, stairs = sectors.floor.take(sector_map.padded), sector_map.stairs
    heads = stairs.heights(stairs.corners.max(axis=1))[0]
    floors[stairs.rows - box.top + 1, stairs.cols - box.left + 1] = heads
    floors, own, grid = floors[1:-1, 1:-1], sectors.take(sector_map.cells), crop(level.grid, box)
    heights = np.array([tile.sprite_height * tile.is_billboard for tile in level.tiles])[grid]
    floors = floors + np.maximum(heights - _LOWEST, 0)
    floors = np.maximum(floors, np.minimum(own.ceiling - level.settings.wall_height, level.y))
    is_window = lookup(level.settings.of_kind("window"), grid)
    return np.where((own.is_open | covers) & ~is_secret & ~is_window, floors, -np.inf)


def _ellipse(distances: Array, rises: Array) -> Array:
    """Return the fraction of its rise that a vault has gained at some distances from a wall.

    A taller one reaches further. It is straight between _KNOTS, so that facets merge.
    """
    runs = np.clip(4 * rises - 1.6, SQUARE / 2, _KNOTS[-1])
    before = np.sum([distances > knot for knot in _KNOTS[1:-1]], axis=0, dtype=np.uint8)
    near, far = _KNOTS.take(before), _KNOTS[1:].take(before)
    low, high = (np.sqrt(1 - np.maximum(1 - each / runs, 0) ** 2) for each in (near, far))
    return np.asarray(low + (high - low) * (distances - near) / (far - near))


def _bilinear(corners: Array, x: Array, y: Array) -> Array:
    """Interpolate (h, w, 4) corner values at points that are given in facets."""
    (a, b, c, d), x, y = np.moveaxis(corners[y.astype(int), x.astype(int)], -1, 0), x % 1, y % 1
    return np.asarray((a + (b - a) * x) * (1 - y) + (d + (c - d) * x) * y)
