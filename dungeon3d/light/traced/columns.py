"""The heightfields of several storeys as one volume: the intervals of air in each column.

Each storey has one interval, from the real floor under it to the real ceiling over it. Where a hole
or open air joins two storeys, both have the same one.
"""

import math
from typing import NamedTuple

import numpy as np

from ...grid import Array, Box, Floats, Mask, crop, max_filter
from ...level import Level
from ...level.heights.sectors import ROOF_THICKNESS, VOID
from ...level.sector_map import build_sector_map, y_range
from .heightfield import FAR, Heightfield

_SOFT = 0.12  # world units that a ray may graze a solid; under half a slab, so that none leaks
_NEAR_FLOOR = 0.5  # world units over a floor within which a point is in that floor's storey
_TREAD = 0.3  # world units by which a probe may lie under the next tread's sample
_GOLDEN = (math.sqrt(5) - 1) / 2


class Columns(NamedTuple):
    """Some neighbouring storeys in one box, from the lowest. Samples are flat raster indices."""

    heightfields: list[Heightfield]
    starts: list[Floats]  # for each but the lowest: the y at each sample from which it begins
    surface: Floats  # (H, W): the y of the top of the highest solid
    floors: Floats  # (intervals, samples), with one more interval over the highest storey's roofs
    ceilings: Floats

    def layers_of(self, probes: Floats) -> Array:
        """Return the index into `heightfields` of the storey that each of (3, n) probes is in."""
        samples, found = self.heightfields[0].indices(*probes[::2]), np.zeros(probes.shape[1], int)
        for layer, starts in enumerate(self.starts, 1):
            found[probes[1] >= starts.take(samples)] = layer
        return found

    def visibility(self, sources: Floats, probes: Floats, layers: slice) -> Floats:
        """Return (n,): 1 where the line from a source to its probe stays in the air, down to 0.

        Both are (3, n), placed as `Points` are. `layers` are the intervals that it may pass.
        """
        raster, floors, ceilings = self.heightfields[0], self.floors[layers], self.ceilings[layers]
        rays = np.vstack([sources, probes - sources, np.ones_like(probes[0])], dtype=np.float32)
        rays[4] += _lift_onto_treads(floors.take(raster.indices(*probes[::2]), axis=1), probes[1])
        count = 1 + int(np.hypot(rays[3], rays[5]).max(initial=0) * raster.samples)
        alive = np.arange(rays.shape[1])
        # Steps are taken in a scattered order, in which a blocked ray is soon dropped.
        steps = np.argsort(np.arange(1, count + 1) * _GOLDEN % 1).tolist()
        if above := self.heightfields[layers][1:]:  # most rays end in that floor, so try it first
            to_slab = above[0].sector_map.level.y - ROOF_THICKNESS / 2 - rays[1]
            crossings = np.divide(to_slab, rays[4], out=to_slab, where=rays[4] != 0)
            steps.insert(0, np.floor(crossings * count).clip(0, count - 1))
        for step in steps:
            x, y, z = rays[:3] + np.float32((step + 0.5) / count) * rays[3:6]
            samples = raster.indices(x, z)
            gaps = np.minimum(y - floors.take(samples, axis=1), ceilings.take(samples, axis=1) - y)
            clearance = gaps.max(axis=0) - np.abs(rays[4]) / (2 * count)
            np.minimum(rays[6], 1 + clearance / _SOFT, out=rays[6])
            if len(kept := np.flatnonzero(rays[6] > 0)) < len(alive):
                rays, alive = rays.take(kept, axis=1), alive.take(kept)
            if not len(alive):
                break
        found = np.zeros(probes.shape[1], np.float32)
        found[alive] = rays[6]
        return found


def openings(level: Level, box: Box) -> Mask:
    """Return (H, W): the cells through which light may pass between a storey and the one below."""
    sector_map = build_sector_map(level, box, square=True)
    sectors = sector_map.sectors
    is_opening = ~(sectors.is_open | sectors.is_wall) | sectors.is_stairs
    return np.asarray(
        is_opening.take(sector_map.cells) & crop(np.broadcast_to(True, level.grid.shape), box)
    )


def joined_storeys(level: Level, box: Box) -> range:
    """Return the storeys that no unbroken floor parts from this one in a box, itself included."""
    first = last = level.storey
    while first and openings(level.all_storeys[first], box).any():
        first -= 1
    while last + 1 < level.storeys and openings(level.all_storeys[last + 1], box).any():
        last += 1
    return range(first, last + 1)


def stack_heightfields(heightfields: list[Heightfield]) -> Columns:
    """Join the heightfields of neighbouring storeys, each of which knows only its own solids."""
    joined, starts, undersides = list[Heightfield](), [], []
    surface: Array = np.zeros(0)
    has_roof: Mask = np.zeros(0, bool)
    for field in heightfields:
        field, is_painted, bottom = _with_seal(field)
        if joined:
            is_own, nominal = is_painted | field.is_blacked_out, field.floor
            over_gap = np.where(has_roof, surface, np.maximum(nominal, surface + _NEAR_FLOOR))
            starts.append(np.where(is_painted, bottom, over_gap))
            undersides.append(np.where(is_painted, bottom, np.inf))
            field = field._replace(
                floor=np.where(is_own, field.floor, surface),
                is_wall=field.is_wall | (~is_own & (surface > nominal + 1)),  # a taller building
            )
        has_roof = np.isfinite(field.top) & (field.top > field.ceiling)
        surface = np.where(has_roof, np.maximum(field.top, field.floor), field.floor)
        joined.append(field)

    level, never = joined[-1].sector_map.level, np.full_like(surface, np.inf)
    joined[-1] = joined[-1]._replace(top=never if level.above else joined[-1].top)
    for layer in reversed(range(len(joined) - 1)):
        limit = np.minimum(undersides[layer], joined[layer + 1].ceiling)
        ceiling = np.minimum(joined[layer].ceiling, limit)
        joined[layer] = joined[layer]._replace(ceiling=ceiling, top=never)

    outdoors = np.where(has_roof & (not level.above), surface, FAR)
    floors = np.reshape([*(each.floor for each in joined), outdoors], (len(joined) + 1, -1))
    ceilings = np.reshape([*(each.ceiling for each in joined), never], floors.shape)
    floors[ceilings < floors + _SOFT / 2] = FAR  # or a shut door would leak along its head
    return Columns(joined, starts, np.minimum(surface, y_range(level)[1]), floors, ceilings)


def _with_seal(field: Heightfield) -> tuple[Heightfield, Mask, Floats]:
    """Return a field with any seal as walls, where it has floors or walls, and their undersides."""
    level, sectors = field.sector_map.level, field.sector_map.sectors
    is_open, bottom = sectors.is_open.take(field.sectors), sectors.bottom.take(field.sectors)
    is_painted = is_open | field.is_wall
    if not level.settings.seal:
        return field, is_painted, bottom
    is_inside = is_open | sectors.is_hole.take(field.sectors)
    is_seal = (field.sectors == VOID) & max_filter(is_inside, 2)
    tops = np.where(np.isfinite(field.top), field.top, field.floor + level.settings.wall_height)
    floor = np.where(is_seal, max_filter(np.where(is_inside, tops, -FAR), 2), field.floor)
    bottom = np.where(is_seal, np.float32(level.y - ROOF_THICKNESS), bottom)
    sealed = field._replace(floor=floor, is_wall=field.is_wall | is_seal)
    return sealed, is_painted | is_seal, bottom


def _lift_onto_treads(floors: Floats, ys: Floats) -> Array:
    """Return how far each probe must rise to clear one of (intervals, n) floors just over it."""
    depths = floors - ys
    return np.asarray(np.where(depths < _TREAD, depths, 0).max(axis=0, initial=0))
