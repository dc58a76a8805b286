"""The first stage of meshing: where the faces lie, as wall spans, rectangles and polygons."""

from typing import NamedTuple

import numpy as np

from ..grid import Array, Box, Mask, concat_rows, lookup
from ..grid.grouping import distinct_rows
from ..grid.rectangles import Rects, greedy_rectangles, match_rectangles
from ..level import Level
from ..level.edges import (
    Edges,
    Spans,
    at_corners,
    corner_indices,
    find_edges,
    snap_points,
    wall_spans,
)
from ..level.sector_map import Polygons, SectorMap, build_sector_map
from .seams import split_edges, split_polygons, tread_points, with_seam_heights
from .t_junctions import WallMarks, find_wall_marks


class Layer(NamedTuple):
    """One horizontal surface of every sector: its floor, its ceiling or its top."""

    tiles: Array  # (sectors,) 0 where there is no such face
    ys: Array  # (sectors,) world units


class Layout(NamedTuple):
    """The faces of a box, before they have vertices. Points are relative to `sector_map.box`."""

    sector_map: SectorMap
    edges: Edges
    walls: Spans
    wall_marks: WallMarks | None  # None in a flat level, where all walls are plain quads
    rects: Rects  # their values are (n, 3): the sector in each layer, or 0
    polygons: Polygons  # treads and deformed cells, in every layer that their sector has
    marks: tuple[Mask, Array]  # the arguments for PlanMarks


def lay_out(level: Level, mode: str, box: Box, split_every: int | None) -> Layout:
    """Find the faces in a box, and the marks at which they need extra vertices.

    No face crosses a multiple of `split_every` cells, if that is given; `box` must then begin and
    end on such multiples or the level's edge. Boxes laid out one by one fit without T-junctions.
    """
    if mode != "merged":
        split_every = 1
    # The marks on the box's outline depend on the neighbouring chunks too.
    area = box.grown(max(split_every, 2) if split_every else 0).clipped(level.box)
    sector_map = build_sector_map(level, area)
    rects = _merge_rectangles(sector_map, split_every)
    polygons = sector_map.treads._replace(outlines=snap_points(sector_map.treads.outlines))
    between = polygons.outlines.reshape(-1, 2)
    if sector_map.corners:
        polygons = concat_rows([polygons, sector_map.deformed_cells()])

    marks = np.zeros((area.height + 1, area.width + 1), bool)
    for rows in rects.top, rects.bottom:
        for cols in rects.left, rects.right:
            marks.ravel()[(rows * marks.shape[1] + cols).astype(np.intp)] = True
    marks.ravel()[corner_indices(between, marks.shape[1])] = True
    if sector_map.corners:
        marks |= sector_map.corners.touches_deformed
    if level.stack:
        marks |= sector_map.seams
    found = find_edges(sector_map, marks, split_every, keep_hidden=mode == "cubes")
    if level.stack and len(on_seams := tread_points(sector_map)):
        is_near, stride = at_corners(sector_map.seams, found.starts), max(marks.shape)
        is_near |= at_corners(sector_map.seams, found.ends)
        split = split_edges(found.take(is_near), on_seams, stride)
        found = concat_rows([found.take(~is_near), split])
        polygons = split_polygons(polygons, on_seams, stride)
        between = np.concatenate([between, on_seams])
    walls = wall_spans(sector_map, found)
    touching, spans = with_seam_heights(sector_map, found, walls) if level.stack else (found, walls)
    ends = np.stack([corner_indices(each, marks.shape[1])[spans.edges] for each in touching[:2]])
    marks.ravel()[ends] = True

    wall_marks = None if level.is_flat else find_wall_marks(touching, spans, ends)
    layout = Layout(sector_map, found, walls, wall_marks, rects, polygons, (marks, between))
    return layout if area == box else _crop_layout(layout, box)


def sector_layers(sector_map: SectorMap) -> tuple[Layer, Layer, Layer]:
    """Return the floors, the ceilings, and the tops of walls and roofs."""
    sectors = sector_map.sectors
    on_walls = sectors.side_tile * (sectors.is_wall & sector_map.level.has_outside)
    on_roofs = sectors.upper_tile * np.isfinite(sectors.top)
    return (
        Layer(sectors.floor_tile, sectors.floor),
        Layer(sectors.ceiling_tile, sectors.ceiling),
        Layer(
            (on_walls + on_roofs) * ~sectors.is_covered,
            np.where(sectors.is_wall, sectors.floor, sectors.top),
        ),
    )


def mergeable_cells(sector_map: SectorMap) -> list[Array]:
    """Return a grid for each layer, in which cells that may merge hold the same sector index.

    It holds 0 for no face, stairs and deformed cells. A layer without such faces has an empty grid.
    """
    cells, grids = np.ascontiguousarray(sector_map.cells), []
    if sector_map.corners:
        cells = cells * ~sector_map.corners.is_deformed[1:-1, 1:-1]
    count = int(cells.max()) + 1  # the treads come after these
    for tiles, ys in sector_layers(sector_map):
        tiles = (tiles * ~sector_map.sectors.is_stairs)[:count]
        firsts, numbers = distinct_rows(tiles, ys[:count])
        first_equal = (firsts[numbers] * (tiles != 0)).astype(cells.dtype)
        grids.append(
            lookup(first_equal, cells) if first_equal.any() else np.zeros((0, 0), cells.dtype)
        )
    return grids


def edges_in_box(sector_map: SectorMap, found: Edges, box: Box) -> Mask:
    """Return whether each edge is in `box`. One between two boxes belongs to the later box."""
    inner = box.relative_to(sector_map.box)
    cols, rows = (found.starts + found.ends).T / 2
    right = inner.right + (box.right == sector_map.level.width)
    bottom = inner.bottom + (box.bottom == sector_map.level.height)
    return np.asarray((cols >= inner.left) & (cols < right) & (rows >= inner.top) & (rows < bottom))


def _merge_rectangles(sector_map: SectorMap, split_every: int | None) -> Rects:
    """Greedy-mesh the three layers. A floor and a ceiling that coincide share one rectangle."""
    floor_cells, ceiling_cells, top_cells = mergeable_cells(sector_map)
    floors, tops = (
        greedy_rectangles(floor_cells, split_every),
        greedy_rectangles(top_cells, split_every),
    )
    if np.array_equal(floor_cells, ceiling_cells):
        over, ceilings = floors.values, floors.take(np.arange(0))
    else:
        ceilings = greedy_rectangles(ceiling_cells, split_every)
        shared, twins = match_rectangles(floors, ceilings)
        over, is_left = np.zeros_like(floors.values), np.ones(len(ceilings.values), bool)
        over[shared], is_left[twins] = ceilings.values[twins], False
        ceilings = ceilings.take(is_left)
    return concat_rows(
        [
            _with_layer_sectors(floors, floors.values, over, 0),
            _with_layer_sectors(ceilings, 0, ceilings.values, 0),
            _with_layer_sectors(tops, 0, 0, tops.values),
        ]
    )


def _with_layer_sectors(rects: Rects, *sectors: Array | int) -> Rects:
    """Return rectangles whose values are (n, 3): their floor, ceiling and top sectors."""
    values = np.empty((len(rects.values), 3), np.int32)
    values[:, 0], values[:, 1], values[:, 2] = sectors
    return rects._replace(values=values)


def _crop_layout(layout: Layout, box: Box) -> Layout:
    """Keep only the faces that belong to a box."""
    inner, cells = box.relative_to(layout.sector_map.box), layout.polygons.cells
    own = np.flatnonzero(edges_in_box(layout.sector_map, layout.edges, box)[layout.walls.edges])
    marks = layout.wall_marks
    return layout._replace(
        walls=layout.walls.take(own),
        wall_marks=marks._replace(rows=marks.rows.take(own)) if marks else None,
        rects=layout.rects.within(inner),
        polygons=layout.polygons.take(inner.contains_each(*cells.T)),
    )
