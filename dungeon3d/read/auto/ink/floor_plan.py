"""Grow the floor that is certain into the floor plan of an outline map, and judge the result."""

from typing import NamedTuple

import numpy as np
from scipy import ndimage

from ....grid import Mask, concat_rows, take_rows
from ....grid.regions import union_find
from ..morphology import (
    binary_close,
    binary_open,
    border_values,
    dilate,
    erode,
    label_regions,
    label_sizes,
    remove_ornaments,
)
from .doors import INK_THRESHOLD, Doors, draw_boxes, is_in_the_way, sample_both_sides
from .floors import is_textured
from .gaps import classify_gaps
from .regions import LIGHT, RegionGraph, lightly_framed, region_graph, spread_floor, wall_weight
from .strokes import Strokes, remove_lettering, remove_scribbles, straight_lines

_MIN_ROOM_AREA = 0.5  # squares
_MAX_ORNAMENT_AREA = 6  # squares of floor inside an isolated shape
_MIN_HATCHING = 0.05  # mean density beside the walls
_MIN_POOL_TONE = 0.1  # density by which water is darker than the floor
_MAX_TONE = 0.8  # density; a darker patch is solid ink
_MAX_STRAY_WALLS = 0.04  # fraction of the walls that may lie away from any floor
_COVERED = 0.15  # mean density over a square, from which it looks hatched
_MAX_COVERED = 0.12  # fraction of the floor that may, as stairs, columns and rubble do
_MAX_LINED = 0.04  # fraction of the floor that may lie in regions with hatched walls
_MAX_OPEN_OUTLINE = 0.06  # fraction of the floor's outline that may lack a wall


class FloorPlan(NamedTuple):
    """What an outline map shows, in the pixels of its `Strokes`."""

    floor: Mask
    walls: Mask
    doors: Doors
    secrets: Doors  # marked with a letter, or at a dead end beside a floor with no other way in
    unsure: list[str]  # phrases for the note


class _Regions(NamedTuple):
    """What is known of the regions and strokes. The `is_` arrays have an element to a region."""

    graph: RegionGraph
    is_floor: Mask
    is_outside: Mask
    is_hatched: Mask
    is_large: Mask  # large enough for a room
    wall: float  # the weight of a wall
    heavy: Mask  # (H, W) the strokes of about that weight
    walls: Mask  # (H, W) the strokes that stay walls even with floor on both sides

    @property
    def is_bare(self) -> Mask:
        """Whether each region could be a room."""
        return self.is_large & ~self.is_outside & ~self.is_hatched


def complete_floor_plan(strokes: Strokes, certain: Mask) -> FloorPlan:
    """Spread the `certain` floor through doors and over light lines, and drop text boxes."""
    square, barriers = strokes.square, strokes.barriers
    found = _classify_regions(strokes, certain)
    floor = _reachable_floor(found, strokes)
    symbols = take_rows(strokes.doors, _separates_floor(strokes.doors, floor, strokes))
    rooms = _without_doors(symbols, floor | found.is_bare[found.graph.regions], strokes)
    gaps = classify_gaps(rooms, symbols, strokes)
    doors = concat_rows([symbols, gaps.doors])
    if len(gaps.doors.middle) or len(gaps.steps.middle):
        floor = _reachable_floor(found, strokes._replace(doors=concat_rows([doors, gaps.steps])))
    floor = draw_boxes(floor, gaps.steps, True)
    floor &= remove_ornaments(barriers | floor, floor, _MAX_ORNAMENT_AREA * square**2)
    doors = take_rows(doors, _separates_floor(doors, floor, strokes))
    floor = _without_doors(doors, floor, strokes)
    is_secret = _joins_parts(gaps.walls, doors, floor, square)
    is_on_floor = np.asarray(sample_both_sides(gaps.secrets, floor, square).all(axis=1))
    secrets = concat_rows([take_rows(gaps.walls, is_secret), take_rows(gaps.secrets, is_on_floor)])
    walls = barriers & ~floor
    unsure = _doubts(floor, walls, straight_lines(found.heavy, square), square)
    if _looks_hatched(floor, found, strokes):
        unsure.append("whether some floor is rock, as it looks hatched")
    if _has_dark_patches(floor, strokes):
        unsure.append("whether a dark patch is rock or a pool")
    if (sample_both_sides(gaps.walls, floor, square).all(axis=1) & ~is_secret).any():
        unsure.append("whether a wall across a passage hides a door")
    return FloorPlan(floor, walls, doors, secrets, unsure)


def _classify_regions(strokes: Strokes, certain: Mask) -> _Regions:
    """Classify the regions between the strokes, and the strokes as walls or lighter lines."""
    density, _, weight, square, pen, _, barriers = strokes
    regions = label_regions(~barriers & (certain | ~dilate(certain, 3)))
    sizes = label_sizes(regions)
    is_floor = label_sizes(regions, certain) > 0
    is_hatched = is_textured(regions, is_floor, density, barriers, square) & ~is_floor
    is_outside = np.isin(np.arange(len(sizes)), border_values(regions)) & ~is_floor & (sizes > 0)
    is_large = sizes > _MIN_ROOM_AREA * square**2
    is_bare = is_large & ~is_outside & ~is_hatched

    # Hatching that touches a wall shifts the border off its middle.
    graph = region_graph(regions, ndimage.maximum_filter(weight, 3))
    wall = wall_weight(graph, is_floor)
    is_floor |= is_bare & _has_hatching_around(graph, is_floor, strokes)
    is_floor &= ~lightly_framed(graph, is_outside, wall)
    heavy = barriers & dilate(weight > LIGHT * wall, pen)
    has_hatching = bool(is_hatched[is_outside].any())
    is_shore = _find_shores(graph, is_floor, is_bare, wall, has_hatching, strokes)
    # A long straight line is a wall however light it is. The top step of a stair is too short.
    partitions = straight_lines(barriers & ~heavy & ~graph.lines(is_shore, pen), square)
    graph.weights[graph.mean_along(partitions) > 0.5] = wall
    graph.weights[is_shore] = 0
    mended = barriers & binary_close(heavy, square / 2)
    light = graph.lines(graph.weights < LIGHT * wall, pen)
    walls = remove_lettering(partitions | mended & ~light, square)
    return _Regions(graph, is_floor, is_outside, is_hatched, is_large, wall, heavy, walls)


def _reachable_floor(found: _Regions, strokes: Strokes) -> Mask:
    """Mask the floor that can be reached, including its doors and any strokes that are no walls."""
    *_, square, pen, doors, barriers = strokes
    graph = found.graph
    links = sample_both_sides(doors, graph.owners, square)
    links = links[~found.is_hatched[links].any(axis=1)]
    is_reached = spread_floor(graph, found.is_floor, found.is_outside, found.wall, links)
    beyond = label_regions(~is_reached[graph.owners])
    inside = (label_sizes(beyond) < _MIN_ROOM_AREA * square**2)[beyond]  # with the loop of a 6
    floor = inside & ~(barriers & dilate(~inside, 2 * pen + 1))
    inner_walls = remove_scribbles(draw_boxes(found.walls & floor, doors, False), square)
    return np.asarray(floor & ~inner_walls)


def _without_doors(doors: Doors, floor: Mask, strokes: Strokes) -> Mask:
    """Return the `floor` less the doors, each of which reaches into its jambs."""
    length = np.maximum(doors.length, strokes.square) + 2 * strokes.pen
    return draw_boxes(floor, doors._replace(length=length), False)


def _find_shores(
    graph: RegionGraph,
    is_floor: Mask,
    is_bare: Mask,
    wall: float,
    is_hatched: bool,
    strokes: Strokes,
) -> Mask:
    """Mark the borders between the floor and a pool: a bare region in a darker tone.

    A heavy line is a shore only if the map's rock is hatched, and the pool lies within one room.
    """
    regions = graph.regions.ravel()
    tones = np.bincount(regions, strokes.tones.ravel()) / np.bincount(regions).clip(1)
    paler, darker = np.where(
        np.diff(tones[graph.pairs], axis=0) > 0, graph.pairs, graph.pairs[::-1]
    )
    is_edge = is_floor[paler] & is_bare[darker] & (tones[darker] - tones[paler] > _MIN_POOL_TONE)
    is_ring = graph.lengths > 0.9 * graph.sum_round(graph.lengths)[darker]
    return np.asarray(is_edge & ((graph.weights < LIGHT * wall) | is_ring & is_hatched))


def _has_hatching_around(graph: RegionGraph, is_floor: Mask, strokes: Strokes) -> Mask:
    """Mark the regions that have hatching beyond their walls, if the known floor has."""
    texture = ndimage.uniform_filter(
        strokes.density * ~dilate(strokes.barriers, 3), round(0.7 * strokes.square)
    )
    totals, lengths = (
        graph.sum_round(each * graph.lengths) for each in (graph.mean_along(texture), 1)
    )
    usual = totals[is_floor].sum() / max(lengths[is_floor].sum(), 1)
    return np.asarray((totals > 0.6 * usual * lengths) & (usual > _MIN_HATCHING))


def _separates_floor(doors: Doors, floor: Mask, strokes: Strokes) -> Mask:
    """Mark the doors that divide the floor when they are shut, unlike rubble or a number."""
    return is_in_the_way(doors, _without_doors(doors, floor, strokes), strokes.square)


def _joins_parts(secrets: Doors, doors: Doors, floor: Mask, square: float) -> Mask:
    """Mark the `secrets` that join two floors between which no door leads."""
    rooms = label_regions(floor)
    links = sample_both_sides(doors, rooms, square).T
    sides = sample_both_sides(secrets, rooms, square).T
    before, behind = union_find(rooms.max() + 1, *links)[sides]
    return np.asarray((before != behind) & sides.all(axis=0))


def _looks_hatched(floor: Mask, found: _Regions, strokes: Strokes) -> bool:
    """Return whether much floor is inked all over, or lies in regions with hatched walls."""
    is_covered = ndimage.uniform_filter(strokes.density * floor, round(strokes.square)) > _COVERED
    lined = label_sizes(found.graph.regions, floor)[found.is_hatched & found.is_large].sum()
    area = np.count_nonzero(floor)
    return bool(
        np.count_nonzero(is_covered & floor) > _MAX_COVERED * area or lined > _MAX_LINED * area
    )


def _has_dark_patches(floor: Mask, strokes: Strokes) -> bool:
    """Return whether the floor meets a broad tone that is paler than ink, and too rare for rock."""
    is_toned = (strokes.density > INK_THRESHOLD) & (strokes.density < _MAX_TONE)
    patches = binary_open(is_toned, 0.7 * strokes.square)
    return bool(
        patches.sum() < floor.sum() / 3 and (dilate(patches, 4 * strokes.pen) & floor).any()
    )


def _doubts(floor: Mask, walls: Mask, long_walls: Mask, square: float) -> list[str]:
    """Say what the plan fails to explain: walls with no floor, and floor with no walls."""
    edges = long_walls & ~erode(long_walls, 3) & dilate(~walls, 3)
    parts = label_regions(walls | floor, diagonal=True)
    edges &= (label_sizes(parts, floor) > 0)[parts]
    stray = np.count_nonzero(edges & ~dilate(floor, square)) / max(int(edges.sum()), 1)
    outline = floor & ~erode(floor, 3)
    unwalled = np.count_nonzero(outline & ~dilate(walls, 5)) / max(int(outline.sum()), 1)
    return [
        *["whether rooms are missing, as some walls have no floor"]
        * bool(stray > _MAX_STRAY_WALLS),
        *["where the floor ends, as some has no wall"] * bool(unwalled > _MAX_OPEN_OUTLINE),
    ]
