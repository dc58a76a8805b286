"""Grow the floor that is certain into the whole plan of an outline map, and judge the result."""

from typing import NamedTuple

import numpy as np
from scipy import ndimage, sparse
from scipy.sparse import csgraph

from ....grid import Floats, Mask, concat_rows, read_cells, take_rows
from ....level.doorways import cells_at
from ..morphology import (
    binary_open,
    border_values,
    dilate,
    erode,
    label_regions,
    label_sizes,
    measure_blobs,
    remove_ornaments,
)
from .doors import Doors, draw_boxes, sample_both_sides
from .floors import is_textured
from .regions import (
    LIGHT,
    RegionGraph,
    light_lines,
    lightly_framed,
    region_graph,
    spread_floor,
    wall_weight,
)
from .strokes import remove_lettering, remove_scribbles, straight_lines, stroke_weight

_MIN_ROOM_AREA = 0.5  # squares
_MAX_ORNAMENT_AREA = 6  # squares of floor inside an isolated shape
_MIN_HATCHING = 0.05  # mean density beside the walls
_MAX_PLUG_WIDTH = 0.65  # squares
_PLUG_LENGTHS = 0.3, 1.3  # squares
_MAX_STRAY_WALLS = 0.04  # fraction of the walls that may lie away from any floor
_COVERED = 0.15  # mean density over a square, from which it looks hatched
_MAX_COVERED = 0.12  # fraction of the floor that may, as stairs, columns and rubble do
_MAX_LINED = 0.04  # fraction of the floor that may lie in regions with hatched walls
_MAX_OPEN_OUTLINE = 0.06  # fraction of the floor's outline that may lack a wall


class Strokes(NamedTuple):
    """The walls and doors detected in a drawing. Lengths are in pixels of `density`."""

    density: Floats  # without tones or a dark grid
    square: float  # the side of a grid square
    pen: float  # the width of a wall
    doors: Doors
    barriers: Mask  # the doors, and every stroke that may be a wall


class Plan(NamedTuple):
    """What an outline map shows, in the pixels of its `Strokes`."""

    floor: Mask
    walls: Mask
    doors: Doors
    secrets: Doors  # where a dead end stops just short of a floor that nothing else leads to
    unsure: list[str]  # phrases for the note


class _Survey(NamedTuple):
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


def complete_plan(strokes: Strokes, certain: Mask) -> Plan:
    """Spread the `certain` floor through doors and over light lines, and drop text boxes."""
    square, barriers = strokes.square, strokes.barriers
    survey = _survey(strokes, certain)
    regions = survey.graph.regions
    floor = _spread(survey, strokes)
    doors = take_rows(strokes.doors, _is_hung(strokes.doors, floor, strokes))
    rooms = draw_boxes(floor | survey.is_bare[regions], _lengthened(doors, strokes.pen), False)
    plugs = _find_plugs(rooms, strokes._replace(doors=doors))
    # Rock runs on through a secret's place, but a door's jambs shut it out.
    along = plugs.middle + plugs.heading * plugs.length * np.linspace(-0.15, 0.15, 5)[:, None]
    is_rock = survey.is_outside | (survey.is_hatched & survey.is_large)
    is_secret = np.asarray(is_rock[read_cells(regions, *cells_at(along))].any(axis=0))
    secrets, plugs = take_rows(plugs, is_secret), take_rows(plugs, ~is_secret)
    doors = concat_rows([doors, plugs])
    if len(plugs.middle):
        floor = _spread(survey, strokes._replace(doors=doors))
    floor &= remove_ornaments(barriers | floor, floor, _MAX_ORNAMENT_AREA * square**2)
    doors = take_rows(doors, _is_hung(doors, floor, strokes))
    floor = draw_boxes(floor, _lengthened(doors, strokes.pen), False)
    secrets = take_rows(secrets, _joins_parts(secrets, doors, floor, square))
    walls = barriers & ~floor
    unsure = _doubts(floor, walls, straight_lines(survey.heavy, square), square)
    if _looks_hatched(floor, survey, strokes):
        unsure.append("whether some floor is rock, as it looks hatched")
    return Plan(floor, walls, doors, secrets, unsure)


def _survey(strokes: Strokes, certain: Mask) -> _Survey:
    """Sort the regions between the strokes, and weigh the strokes against the walls."""
    density, square, pen, _, barriers = strokes
    regions = label_regions(~barriers & (certain | ~dilate(certain, 3)))
    sizes = label_sizes(regions)
    is_floor = label_sizes(regions, certain) > 0
    is_hatched = is_textured(regions, is_floor, density, barriers, square) & ~is_floor
    is_outside = np.isin(np.arange(len(sizes)), border_values(regions)) & ~is_floor & (sizes > 0)
    is_large = sizes > _MIN_ROOM_AREA * square**2
    is_bare = is_large & ~is_outside & ~is_hatched

    weight = stroke_weight(density, pen)
    graph = region_graph(regions, weight)
    wall = wall_weight(graph, is_floor)
    is_floor |= is_bare & _is_set_in_hatching(graph, is_floor, strokes)
    is_floor &= ~lightly_framed(graph, is_outside, wall)
    heavy = barriers & dilate(weight > LIGHT * wall, pen)
    # A long straight line is a wall however light it is. The top step of a stair is too short.
    partitions = straight_lines(barriers & ~heavy, square)
    graph.weights[graph.mean_along(partitions) > 0.5] = wall
    mended = barriers & erode(dilate(heavy, square / 2), square / 2)
    walls = remove_lettering(partitions | mended & ~light_lines(graph, wall, pen), square)
    return _Survey(graph, is_floor, is_outside, is_hatched, is_large, wall, heavy, walls)


def _spread(survey: _Survey, strokes: Strokes) -> Mask:
    """Mask the floor that can be reached, with the doors and all but the walls cleared off it."""
    _, square, pen, doors, barriers = strokes
    graph = survey.graph
    links = sample_both_sides(doors, graph.owners, square)
    links = links[~survey.is_hatched[links].any(axis=1)]
    is_reached = spread_floor(graph, survey.is_floor, survey.is_outside, survey.wall, links)
    inside = is_reached[graph.owners]
    floor = inside & ~(barriers & dilate(~inside, 2 * pen + 1))
    inner_walls = remove_scribbles(draw_boxes(survey.walls & floor, doors, False), square)
    return np.asarray(floor & ~inner_walls)


def _lengthened(doors: Doors, pen: float) -> Doors:
    """Return doors that reach into their jambs."""
    return doors._replace(length=doors.length + 2 * pen)


def _is_set_in_hatching(graph: RegionGraph, is_floor: Mask, strokes: Strokes) -> Mask:
    """Mark the regions that have hatching beyond their walls, if the known floor has."""
    texture = ndimage.uniform_filter(
        strokes.density * ~dilate(strokes.barriers, 3), round(0.7 * strokes.square)
    )
    totals, lengths = (
        graph.sum_round(each * graph.lengths) for each in (graph.mean_along(texture), 1)
    )
    usual = totals[is_floor].sum() / max(lengths[is_floor].sum(), 1)
    return np.asarray((totals > 0.6 * usual * lengths) & (usual > _MIN_HATCHING))


def _is_hung(doors: Doors, floor: Mask, strokes: Strokes) -> Mask:
    """Mark the doors with floor on both sides and none past either end, unlike rubble."""
    ends = doors.heading * (doors.length / 2 + strokes.pen) * np.array([[1], [-1]])
    is_held = ~read_cells(erode(floor, 0.4 * strokes.square), *cells_at(doors.middle + ends))
    leads_on = sample_both_sides(doors, floor, strokes.square).all(axis=1)
    return np.asarray(is_held.all(axis=0) & leads_on)


def _joins_parts(secrets: Doors, doors: Doors, floor: Mask, square: float) -> Mask:
    """Mark the `secrets` that join two floors between which no door leads."""
    rooms = label_regions(floor)
    links = sample_both_sides(doors, rooms, square).T
    edges = sparse.coo_matrix((np.ones(links.shape[1]), links), (rooms.max() + 1,) * 2)
    sides = sample_both_sides(secrets, rooms, square).T
    before, behind = csgraph.connected_components(edges, directed=False)[1][sides]
    return np.asarray((before != behind) & sides.all(axis=0))


def _find_plugs(rooms: Mask, strokes: Strokes) -> Doors:
    """Find door symbols of any style: short, thick barriers with a room on either side."""
    square, found = strokes.square, []
    rooms = binary_open(rooms, _PLUG_LENGTHS[0] * square)
    labels = label_regions(rooms)
    for heading, box in (1, (_MAX_PLUG_WIDTH * square, 1)), (1j, (1, _MAX_PLUG_WIDTH * square)):
        gaps = measure_blobs(label_regions(erode(dilate(rooms, box), box) & ~rooms))
        is_along = np.abs((gaps.heading / heading).real) > np.sqrt(0.5)
        length, width = np.where(is_along, (gaps.length, gaps.width), (gaps.width, gaps.length))
        plugs = Doors(gaps.middle, np.full(len(length), heading, complex), length, width)
        apart = np.abs(plugs.middle[:, None] - strokes.doors.middle).min(axis=1, initial=np.inf)
        sides = sample_both_sides(plugs, labels, square).T
        is_plug = sides.all(axis=0) & (sides[0] != sides[1]) & (apart > 0.6 * square)
        is_plug &= (length > _PLUG_LENGTHS[0] * square) & (length < _PLUG_LENGTHS[1] * square)
        found.append(take_rows(plugs, is_plug & (width > max(1.7 * strokes.pen, square / 6))))
    return concat_rows(found)


def _looks_hatched(floor: Mask, survey: _Survey, strokes: Strokes) -> bool:
    """Return whether much floor is inked all over, or lies in regions with hatched walls."""
    is_covered = ndimage.uniform_filter(strokes.density * floor, round(strokes.square)) > _COVERED
    lined = label_sizes(survey.graph.regions, floor)[survey.is_hatched & survey.is_large].sum()
    area = np.count_nonzero(floor)
    return bool(
        np.count_nonzero(is_covered & floor) > _MAX_COVERED * area or lined > _MAX_LINED * area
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
