"""The steps from one storey's floor to another's: on and off flights, and down holes.

As in play, a side of a cell leads to whichever storey has a floor behind it that the body can step
or drop to.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...grid import COMPASS, Array, Mask, concat_rows, lookup, read_cells, take_rows
from ...grid.grouping import distinct_rows
from ..body import HIGHEST_STEP
from ..cache import cached_per_level
from ..edges import Edges, find_edges, is_barrier
from ..heights.sectors import can_cross
from ..level import Level
from ..sector_map import SectorMap, build_sector_map
from ..things import thing_squares
from .roles import is_blocker
from .unfolding import folded, row_stride

_BLOCK = 512  # cells a side that are looked at together, to spare memory
_EPSILON = 1e-3
_CROSSINGS = np.array([0.01, 0.5, 0.99])  # fractions along an edge at which a body is tried
_SLACK = 0.02  # world units that a ramp may climb between those and the very ends
_IN_FRONT = 0.01j  # cells from an edge, as a complex multiple of its direction
# Four probes for solids: a radius to either side of the body, behind the edge and in front of it.
_PROBE_RADII, _PROBE_OFFSETS = np.array([-1, -1, 1, 1]), _IN_FRONT * np.array([-1, 1, -1, 1])


class StoreySteps(NamedTuple):
    """Steps across the sides of cells. Rows are those of the unfolded level. All are (n,)."""

    cols: Array
    rows: Array
    to_cols: Array
    to_rows: Array
    sides: Array  # index into COMPASS
    lengths: Array  # the fraction of the side that can be crossed
    is_drop: Mask


_NONE = np.zeros(0, np.intp)
_NO_STEPS = StoreySteps(_NONE, _NONE, _NONE, _NONE, _NONE, _NONE / 1, _NONE > 0)


@cached_per_level
def storey_steps(level: Level) -> StoreySteps:
    """Return all steps between the storeys of an unfolded level; none for any other level."""
    if (stack := folded(level)) is level:
        return _NO_STEPS
    parts = [_NO_STEPS]
    for box in stack.box.split(_BLOCK):
        maps = [build_sector_map(each, box, square=True) for each in stack.all_storeys]
        parts += [steps for own in maps for steps in _steps_from(own, maps)]
    steps = concat_rows(parts)
    firsts, numbers = distinct_rows(*steps[:4])
    steps = take_rows(steps, firsts)._replace(lengths=np.bincount(numbers, steps.lengths))
    # A body that dropped onto an obstacle could be wedged there.
    is_blocked = lookup(level.is_gate, level.grid)
    is_blocked = is_blocked | (thing_squares(level, is_blocker(level), level.box) > 0)
    is_wedged = steps.is_drop & is_blocked[steps.to_rows, steps.to_cols]
    return take_rows(steps, ~is_wedged)


def storey_links(level: Level, cells: Mask) -> tuple[Array, Mask]:
    """Return `storey_steps` as (4, n) links between `cells`, and which have only part of a side.

    A wall of either storey may keep the body from a step's own cells. The link then begins a
    little before the step, or ends a little after it.
    """
    steps = storey_steps(level)
    ends = np.array(steps[:4]).reshape(2, 2, -1)
    for end, away in zip(ends, (-1, 1), strict=True):
        for _ in range(math.ceil(level.body.radius) if level.square_cells > 1 else 0):
            is_tight = ~read_cells(cells, *end) & level.is_passable[read_cells(level.grid, *end)]
            end += away * is_tight * np.array(COMPASS)[steps.sides].T
    fits = read_cells(cells, *ends[0]) & read_cells(cells, *ends[1])
    return ends.reshape(4, -1)[:, fits], steps.lengths[fits] < 1 - _EPSILON


def _steps_from(own: SectorMap, maps: list[SectorMap]) -> Iterator[StoreySteps]:
    """Yield a step for each edge of one storey's map that leads to the floor of another's."""
    found = _edges_at_openings(own)
    if not len(found.front):
        return
    here, (cells, sides) = own.sectors.take(found.front), found.cell_sides()
    cells, outwards = (cells + own.box[:2]).T, np.array(COMPASS)[sides].T
    is_roomy = own.box.contains_each(*cells) & _body_fits_across(own, found, maps)
    stride = row_stride(own.level)
    for other in maps:
        if other is own:
            continue
        first, last = (
            other.sectors.take(other.locate(each.real, each.imag)) for each in found.probes_behind()
        )
        fits = is_roomy & can_cross(own.level, here, first) & can_cross(own.level, here, last)
        steps = StoreySteps(
            cells[0],
            cells[1] + own.level.storey * stride,
            cells[0] + outwards[0],
            cells[1] + outwards[1] + other.level.storey * stride,
            sides,
            np.hypot(*(found.ends - found.starts).T),
            np.minimum(first.floor, last.floor) < here.floor - HIGHEST_STEP - _EPSILON,
        )
        yield take_rows(steps, fits)


def _body_fits_across(own: SectorMap, edges: Edges, maps: list[SectorMap]) -> Mask:
    """Return whether a body can cross each edge of a storey a radius away from all solids.

    Beside a steep flight only the end of a tread may be level with a floor, close by a wall.
    """
    starts, ends = (each @ (1, 1j) for each in edges[:2])
    along, radius = (ends - starts) / np.abs(ends - starts), own.level.body.radius
    centres = starts + (ends - starts) * _CROSSINGS[:, None]
    probes = (centres[:, None] + along * (radius * _PROBE_RADII + _PROBE_OFFSETS)[:, None]).ravel()
    feet = (centres + along * _IN_FRONT).repeat(len(_PROBE_RADII), axis=0).ravel()
    knees = own.footing(feet.real, feet.imag)[0][:, None] + HIGHEST_STEP + _SLACK
    is_solid = np.zeros(len(probes), bool)
    for each in maps:
        found = each.locate(probes.real, probes.imag)
        low, high = each.sectors.take(found).solids
        is_solid |= ((low < knees) & (knees < high)).any(axis=1) & ~each.is_tread[found]
    is_cramped = is_solid.reshape(len(_CROSSINGS), len(_PROBE_RADII), -1).any(axis=1)
    return np.asarray(~is_cramped.all(axis=0))


def _edges_at_openings(own: SectorMap) -> Edges:
    """Return the barriers, a cell long at most, at which another storey's air may begin."""
    sectors, found = own.sectors, find_edges(own, split_every=1)
    is_open_above, is_open_below = (
        each | own.is_tread for each in (sectors.is_open_above, sectors.is_open_below)
    )
    found = found.take(is_open_above[found.front] | is_open_below[found.back])
    return found.take(is_barrier(own, found))
