"""Grouping a layout's faces into batches, whose sizes are known before they are built."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ..grid import Array
from ..grid.grouping import group_by
from .buffers import Faces, MeshSize
from .faces import (
    flip_to_ceiling,
    lift_faces,
    polygon_faces,
    polygon_sides,
    rect_faces,
    split_wall_sides,
    wall_quads,
)
from .layout import Layer, Layout, sector_layers
from .t_junctions import PlanMarks, SideRanges

_MAX_BATCH_FACES = 1 << 14  # so that a batch stays in the CPU cache
_LAYER_GROUPS = "floors", "ceilings", "walls"  # the mesh group of floors, ceilings and tops


class Batch(NamedTuple):
    """Faces that are triangulated once, and may be used in several layers: floor, ceiling, top."""

    uses: list[tuple[str, int]]  # the mesh group and tile of each use
    size: MeshSize  # of one use
    build: Callable[[], list[Faces]]  # returns the faces of each use


def plan_batches(layout: Layout) -> list[Batch]:
    """Divide all the faces of a layout into batches, without building them."""
    return [*_wall_batches(layout), *_rectangle_batches(layout), *_polygon_batches(layout)]


def total_size(batches: list[Batch]) -> MeshSize:
    """Count the vertices and triangles that batches will have once built."""
    sizes = [batch.size for batch in batches for _ in batch.uses]
    return MeshSize(sum(each.vertices for each in sizes), sum(each.triangles for each in sizes))


def _wall_batches(layout: Layout) -> Iterator[Batch]:
    """Yield batches of walls by tile, with plain quads apart from those with extra vertices."""

    def plain(some: Array) -> list[Faces]:
        which, low, high, _ = layout.walls.take(some)
        ends = [each.take(which, axis=0) for each in (layout.edges.starts, layout.edges.ends)]
        return [wall_quads(layout.sector_map, ends, low, high)]

    def marked(some: Array, ys: Array, ranges: SideRanges) -> list[Faces]:
        return [split_wall_sides(plain(some)[0], ys, ranges)]

    for tile, some in _batch_by_key(layout.walls.tiles):
        uses = [("walls", tile)]
        if layout.wall_marks:
            ys, ranges, rows = layout.wall_marks
            is_plain = rows.take(some) < 0
            split, some = some.compress(~is_plain), some.compress(is_plain)
            if len(split):
                own = ranges.take(rows.take(split))
                yield Batch(uses, _faces_size(own.lengths), partial(marked, split, ys, own))
        if len(some):
            yield Batch(uses, MeshSize(4 * len(some), 2 * len(some)), partial(plain, some))


def _rectangle_batches(layout: Layout) -> Iterator[Batch]:
    """Yield batches of the merged rectangles of floors, ceilings and tops."""
    marks, stack = PlanMarks(*layout.marks), sector_layers(layout.sector_map)
    for _, some in _batch_by_key(_tile_keys(stack, layout.rects.values.T)):
        rects = layout.rects.take(some)
        ranges = marks.ranges(rects)
        shape = partial(rect_faces, layout.sector_map, rects, ranges, marks)
        yield _layered_batch(stack, rects.values.T, _faces_size(ranges.lengths), shape)


def _polygon_batches(layout: Layout) -> Iterator[Batch]:
    """Yield batches of stair treads and deformed cells."""
    stack = sector_layers(layout.sector_map)
    for key, some in _batch_by_key(_tile_keys(stack, [layout.polygons.sectors] * 3)):
        if key:
            polygons = layout.polygons.take(some)
            sides = polygon_sides(polygons)
            shape = partial(polygon_faces, layout.sector_map, polygons, sides)
            yield _layered_batch(stack, [polygons.sectors] * 3, _faces_size(sides), shape)


def _layered_batch(
    stack: Sequence[Layer], sectors: Iterable[Array], size: MeshSize, shape: Callable[[], Faces]
) -> Batch:
    """Return a batch that builds flat faces once, and copies them into each layer with a tile.

    `sectors` holds (n,) indices for each layer, which all have the same tile in that layer.
    """
    uses, heights = [], []
    for group, layer, own in zip(_LAYER_GROUPS, stack, sectors, strict=True):
        if tile := int(layer.tiles[own[0]]):
            uses.append((group, tile))
            heights.append(layer.ys.take(own))

    def build() -> list[Faces]:
        flat = shape()
        return [
            lift_faces(flip_to_ceiling(flat) if group == "ceilings" else flat, ys)
            for (group, _), ys in zip(uses, heights, strict=True)
        ]

    return Batch(uses, size, build)


def _tile_keys(stack: Sequence[Layer], sectors: Iterable[Array]) -> Array:
    """Pack each face's tiles in the three layers into one integer."""
    floors, ceilings, tops = (
        layer.tiles.astype(np.int32).take(own) for layer, own in zip(stack, sectors, strict=True)
    )
    return np.asarray(tops << 16 | ceilings << 8 | floors)


def _batch_by_key(keys: Array) -> Iterator[tuple[int, Array]]:
    """Yield each key with the indices at which it occurs, at most a batch's worth at a time."""
    for key, chosen in group_by(keys):
        for first in range(0, len(chosen), _MAX_BATCH_FACES):
            yield key, chosen[first : first + _MAX_BATCH_FACES]


def _faces_size(sides: Array) -> MeshSize:
    """Count vertices and triangles, given the (n, 4) vertex counts of faces' sides.

    A face of k vertices has k − 2 triangles.
    """
    vertices = int(np.abs(sides).sum())
    return MeshSize(vertices, vertices - 2 * len(sides))
