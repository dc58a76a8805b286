"""Where the faces of a level lie, as upright spans and level polygons in grid space."""

from typing import NamedTuple

import numpy as np

from ..grid import Array, Box, Mask, concat_rows, lookup
from ..grid.grouping import distinct_rows
from ..grid.rectangles import Rects, coinciding, greedy_rectangles
from ..level import Level
from ..level.edges import Edges, Spans, edges, snapped, spans
from ..level.sector_map import Polygons, SectorMap, build_sector_map
from .t_junctions import UprightMarks, upright_marks


class Layer(NamedTuple):
    """The floors, the ceilings or the tops: what each sector has of them."""

    tiles: Array  # 0 for none
    ys: Array


class Layout(NamedTuple):
    """Points count from the corner of the terrain's box."""

    sector_map: SectorMap
    edges: Edges
    walls: Spans
    wall_marks: UprightMarks | None
    rects: Rects  # their values are (n, 3): the sector in each layer, or 0
    patches: Polygons  # in every layer that their sector has
    marks: tuple[Mask, Array]  # what a Lattice is made from


def lay_out(level: Level, mode: str, box: Box, cut: int | None) -> Layout:
    """The faces in `box`.

    With a `cut`, no face crosses a multiple of that many cells, and `box` must begin and end on
    such multiples or the level's edge. Boxes laid out one by one then fit without T-junctions.
    """
    if mode != "merged":
        cut = 1
    # The marks on the rim depend on the neighbouring pieces too.
    area = box.grown(max(cut, 2) if cut else 0).clipped(level.box)
    sector_map = build_sector_map(level, area)
    rects = _rectangles(sector_map, cut)
    patches = sector_map.treads._replace(outlines=snapped(sector_map.treads.outlines))
    between = patches.outlines.reshape(-1, 2)
    if sector_map.corners:
        patches = concat_rows([patches, sector_map.loose_cells()])

    marks = np.zeros((area.height + 1, area.width + 1), bool)
    for rows in rects.top, rects.bottom:
        _mark(marks, rects.left, rows)
        _mark(marks, rects.right, rows)
    _mark(marks, *between.T)
    if sector_map.corners:
        marks |= sector_map.corners.is_near
    found = edges(sector_map, marks, cut, keep_hidden=mode == "cubes")
    walls = spans(sector_map, found)
    for points in found.starts, found.ends:
        _mark(marks, *points.take(walls.edges, axis=0).T)

    wall_marks = None if level.is_flat else upright_marks(found, walls, marks.shape[1])
    layout = Layout(sector_map, found, walls, wall_marks, rects, patches, (marks, between))
    return layout if area == box else _within(layout, box)


def layers(sector_map: SectorMap) -> tuple[Layer, Layer, Layer]:
    sectors = sector_map.sectors
    on_walls = sectors.side_tile * (sectors.is_wall & sector_map.level.has_outside)
    on_roofs = sectors.upper_tile * np.isfinite(sectors.top)
    return (
        Layer(sectors.floor_tile, sectors.floor),
        Layer(sectors.ceiling_tile, sectors.ceiling),
        Layer(on_walls + on_roofs, np.where(sectors.is_wall, sectors.floor, sectors.top)),
    )


def mergeable_cells(sector_map: SectorMap) -> list[Array]:
    """For each layer, a grid in which cells that may merge hold the same sector; 0 for none."""
    cells, grids = np.ascontiguousarray(sector_map.cells), []
    if sector_map.corners:
        cells = cells * ~sector_map.corners.is_loose[1:-1, 1:-1]
    count = int(cells.max()) + 1  # the treads come after these
    for tiles, ys in layers(sector_map):
        tiles = (tiles * ~sector_map.sectors.is_stairs)[:count]
        firsts, numbers = distinct_rows(tiles, ys[:count])
        first_equal = (firsts[numbers] * (tiles != 0)).astype(cells.dtype)
        grids.append(
            lookup(first_equal, cells) if first_equal.any() else np.zeros((0, 0), cells.dtype)
        )
    return grids


def is_own(sector_map: SectorMap, found: Edges, box: Box) -> Mask:
    """Whether each edge is in `box`. One on the line between two belongs to the later box."""
    inner = box.relative_to(sector_map.box)
    cols, rows = (found.starts + found.ends).T / 2
    right = inner.right + (box.right == sector_map.level.width)
    bottom = inner.bottom + (box.bottom == sector_map.level.height)
    return np.asarray((cols >= inner.left) & (cols < right) & (rows >= inner.top) & (rows < bottom))


def _rectangles(sector_map: SectorMap, cut: int | None) -> Rects:
    """Most floors lie exactly under a ceiling, and then the two share a rectangle."""
    floor_cells, ceiling_cells, top_cells = mergeable_cells(sector_map)
    floors, tops = greedy_rectangles(floor_cells, cut), greedy_rectangles(top_cells, cut)
    if np.array_equal(floor_cells, ceiling_cells):
        over, ceilings = floors.values, floors.take(np.arange(0))
    else:
        ceilings = greedy_rectangles(ceiling_cells, cut)
        shared, twins = coinciding(floors, ceilings)
        over, is_left = np.zeros_like(floors.values), np.ones(len(ceilings.values), bool)
        over[shared], is_left[twins] = ceilings.values[twins], False
        ceilings = ceilings.take(is_left)
    return concat_rows(
        [
            _in_layers(floors, floors.values, over, 0),
            _in_layers(ceilings, 0, ceilings.values, 0),
            _in_layers(tops, 0, 0, tops.values),
        ]
    )


def _in_layers(rects: Rects, *sectors: Array | int) -> Rects:
    values = np.empty((len(rects.values), 3), np.int32)
    values[:, 0], values[:, 1], values[:, 2] = sectors
    return rects._replace(values=values)


def _mark(marks: Mask, cols: Array, rows: Array) -> None:
    """The corners nearest to these points."""
    if cols.dtype.kind == "f":
        cols, rows = np.rint(cols).astype(np.int32), np.rint(rows).astype(np.int32)
    marks.ravel()[(rows * marks.shape[1] + cols).astype(np.intp)] = True


def _within(layout: Layout, box: Box) -> Layout:
    inner, cells = box.relative_to(layout.sector_map.box), layout.patches.cells
    own = np.flatnonzero(is_own(layout.sector_map, layout.edges, box)[layout.walls.edges])
    marks = layout.wall_marks
    return layout._replace(
        walls=layout.walls.take(own),
        wall_marks=marks._replace(rows=marks.rows.take(own)) if marks else None,
        rects=layout.rects.within(inner),
        patches=layout.patches.take(inner.covers(*cells.T)),
    )
