"""What a storey has to do with those above and below it: openings, leaks, headroom and bounds.

Every function takes one storey, which is any of `Level.all_storeys`. Cells are columns and rows in
the level's grid, and heights are world y.
"""

from math import isqrt
from typing import NamedTuple

import numpy as np

from ..errors import FileError
from ..grid import (
    Array,
    Mask,
    adjacent_to,
    first_true_cell,
    histogram,
    lookup,
)
from .body import LOWEST_OPENING
from .cache import cached_per_level, cached_per_stack
from .heights.flights import storey_plans
from .heights.resolve import Resolved, resolve_stack
from .level import Level
from .sector_map import own_y_range, y_range
from .tiles import NOTHING

_RESOLVED_TOGETHER = 1 << 24  # cells of all storeys; the limit spares memory


class _Survey(NamedTuple):
    """Facts about all the cells of a stack. The masks are (storeys, H, W)."""

    is_open_below: Mask
    is_cramped: Mask
    extents: Array  # (storeys, 4): see `_extents`


def falls_through(level: Level) -> Mask:
    """Return (H, W): the holes, stairwells and open air that lead down to the storey below."""
    if not level.storey:
        return np.broadcast_to(False, level.grid.shape)
    return np.asarray(_survey(level).is_open_below[level.storey])


def cut_storey(level: Level) -> Level:
    """Return a storey without the floor and things that stairs from below cut away.

    It is only for questions about its own cells, and not about its stack.
    """
    return storey_plans(level)[level.storey].level if level.storey else level


def cut_grid(level: Level) -> Array:
    """Return (H, W): a storey's tiles, with holes where stairs from below cut its floor away."""
    return cut_storey(level).grid


def landing_storeys(level: Level, cols: Array, rows: Array) -> Array:
    """Return the storey on which a body comes to rest that is in these cells of this storey."""
    found = np.full(len(cols), level.storey)
    for storey in reversed(level.all_storeys[1 : level.storey + 1]):
        found -= (found == storey.storey) & falls_through(storey)[rows, cols]
    return found


def leaks(level: Level) -> Mask | None:
    """Return `Level.leaks`, less the floors that only meet open air."""
    if not level.storey or level.leaks is None:
        return level.leaks
    grid = cut_grid(level)
    return np.asarray(
        lookup(level.is_open, grid) & adjacent_to((grid == NOTHING) & ~falls_through(level))
    )


def require_headroom(level: Level) -> None:
    """Raise FileError if some storey leaves too little room over a floor below it."""
    for storey in level.all_storeys[:-1]:
        if cell := first_true_cell(_survey(level).is_cramped[storey.storey]):
            later = level.all_storeys[storey.storey + 1 :]
            upper = next(
                (each for each in later if each.tile_at(*cell).kind != "nothing"), later[0]
            )
            is_walled = upper.tile_at(*cell).kind == "wall"
            advice = "move the wall that stands" if is_walled else "paint a hole"
            raise FileError(
                upper.label,
                f"storey {upper.storey} leaves less than {LOWEST_OPENING:g} of room over "
                f"{storey.place_name(*cell)}; {advice} over it, or raise --storey-height "
                f"from {level.storey_height:g}",
            )


def y_bounds(level: Level, lifted: float = 0) -> tuple[float, float]:
    """Return bounds on the y of what one storey draws; the lower is the greater if it is empty.

    They include what reaches `lifted` above any of its floors.
    """
    if not level.stack:
        return y_range(level)
    low, high, floor = _painted_bounds(level)
    return low, max(high, floor + lifted)


@cached_per_level
def _painted_bounds(level: Level) -> tuple[float, float, float]:
    """Return the lowest and the highest y of a storey as it is painted, and its highest floor."""
    depth, top, floor, outer_top = _survey(level).extents[level.storey].tolist()
    used = level.cell_counts > 0
    used[level.settings.used_tiles[used].clip(max=len(used) - 1)] = True
    used &= level.is_billboard | level.settings.of_kind("fence")
    tiles = [tile for tile, is_used in zip(level.tiles, used, strict=True) if is_used]
    top = max(top, floor + max((tile.lift + tile.sprite_height for tile in tiles), default=0))
    if level.settings.decor and outer_top > -np.inf:  # trees and battlements rise over it
        top = max(top, own_y_range(level)[1])
    return -depth, top, floor


@cached_per_stack
def _survey(level: Level) -> _Survey:
    is_open_below, is_cramped = np.zeros((2, level.storeys, *level.grid.shape), bool)
    found = _Survey(is_open_below, is_cramped, np.full((level.storeys, 4), -np.inf))
    for box in level.box.split(isqrt(_RESOLVED_TOGETHER // level.storeys)):
        stack = resolve_stack(level, box, is_kept=box == level.box)
        found.is_cramped[:, *box.slices] = stack.is_cramped
        for own, (sectors, padded, *_) in zip(found.is_open_below, stack.storeys, strict=True):
            own[box.slices] = lookup(sectors.is_open_below, padded)[1:-1, 1:-1]
        np.maximum(found.extents, [_extents(each) for each in stack.storeys], out=found.extents)
    return found


def _extents(resolved: Resolved) -> list[float]:
    """Return minus the lowest y of the faces, and the highest face, floor and surface outdoors."""
    sectors, padded, stairs, _ = resolved
    used = sectors.take(histogram(padded, len(sectors.floor)) > 0)
    has_roof = np.isfinite(used.top) & (used.top > used.ceiling)
    is_outer = (used.is_wall | has_roof) & ~used.is_covered | used.is_open & np.isinf(used.ceiling)
    treads = [stairs.heights(each)[0] for each in stairs.corners.T]
    ceilings = used.ceiling[used.ceiling_tile > 0]
    floors = used.floor[used.is_open & ~used.is_stairs]
    ys = np.concatenate([np.ravel(used.solids), ceilings, floors, *treads])
    ys = ys[np.isfinite(ys)]
    return [each.max(initial=-np.inf) for each in (-ys, ys, floors, used.floor[is_outer])]
