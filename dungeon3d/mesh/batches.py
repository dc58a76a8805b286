"""A layout's faces in batches, whose sizes are known before they are built."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ..grid import Array
from ..grid.grouping import group_by
from .buffers import Faces, MeshSize
from .faces import lifted, overhead, patch_faces, patch_sides, rect_faces, wall_quads, with_marks
from .layout import Layer, Layout, layers
from .t_junctions import Lattice, Ranges

_MOST_FACES = 1 << 14  # in a batch, to stay in the processor's cache
_LAYER_GROUPS = "floors", "ceilings", "walls"


class Batch(NamedTuple):
    """Faces that are worked out once, and may then lie in several layers."""

    uses: list[tuple[str, int]]  # a group and a tile for each
    size: MeshSize  # of each
    build: Callable[[], list[Faces]]


def batches_of(layout: Layout) -> list[Batch]:
    return [*_walls(layout), *_merged(layout), *_loose(layout)]


def size_of(batches: list[Batch]) -> MeshSize:
    sizes = [batch.size for batch in batches for _ in batch.uses]
    return MeshSize(sum(each.vertices for each in sizes), sum(each.triangles for each in sizes))


def _walls(layout: Layout) -> Iterator[Batch]:
    def plain(some: Array) -> list[Faces]:
        which, low, high, _ = layout.walls.take(some)
        ends = [each.take(which, axis=0) for each in (layout.edges.starts, layout.edges.ends)]
        return [wall_quads(layout.sector_map, ends, low, high)]

    def marked(some: Array, ys: Array, ranges: Ranges) -> list[Faces]:
        return [with_marks(plain(some)[0], ys, ranges)]

    for tile, some in _alike(layout.walls.tiles):
        uses = [("walls", tile)]
        if layout.wall_marks:
            ys, ranges, rows = layout.wall_marks
            is_plain = rows.take(some) < 0
            split, some = some.compress(~is_plain), some.compress(is_plain)
            if len(split):
                own = ranges.take(rows.take(split))
                yield Batch(uses, _size(own.lengths), partial(marked, split, ys, own))
        if len(some):
            yield Batch(uses, MeshSize(4 * len(some), 2 * len(some)), partial(plain, some))


def _merged(layout: Layout) -> Iterator[Batch]:
    lattice, stack = Lattice(*layout.marks), layers(layout.sector_map)
    for _, some in _alike(_tile_keys(stack, layout.rects.values.T)):
        rects = layout.rects.take(some)
        ranges = lattice.ranges(rects)
        shape = partial(rect_faces, layout.sector_map, rects, ranges, lattice)
        yield _layered(stack, rects.values.T, _size(ranges.lengths), shape)


def _loose(layout: Layout) -> Iterator[Batch]:
    stack = layers(layout.sector_map)
    for key, some in _alike(_tile_keys(stack, [layout.patches.sectors] * 3)):
        if key:
            patches = layout.patches.take(some)
            sides = patch_sides(patches)
            shape = partial(patch_faces, layout.sector_map, patches, sides)
            yield _layered(stack, [patches.sectors] * 3, _size(sides), shape)


def _layered(
    stack: Sequence[Layer], sectors: Iterable[Array], size: MeshSize, shape: Callable[[], Faces]
) -> Batch:
    """`sectors` are (n,) for each layer, and have the same tile throughout it."""
    uses, heights = [], []
    for group, layer, own in zip(_LAYER_GROUPS, stack, sectors, strict=True):
        if tile := int(layer.tiles[own[0]]):
            uses.append((group, tile))
            heights.append(layer.ys.take(own))

    def build() -> list[Faces]:
        flat = shape()
        return [
            lifted(overhead(flat) if group == "ceilings" else flat, ys)
            for (group, _), ys in zip(uses, heights, strict=True)
        ]

    return Batch(uses, size, build)


def _tile_keys(stack: Sequence[Layer], sectors: Iterable[Array]) -> Array:
    """Each face's tiles in the three layers, as one number."""
    floors, ceilings, tops = (
        layer.tiles.astype(np.int32).take(own) for layer, own in zip(stack, sectors, strict=True)
    )
    return np.asarray(tops << 16 | ceilings << 8 | floors)


def _alike(keys: Array) -> Iterator[tuple[int, Array]]:
    for key, chosen in group_by(keys):
        for first in range(0, len(chosen), _MOST_FACES):
            yield key, chosen[first : first + _MOST_FACES]


def _size(sides: Array) -> MeshSize:
    """Of faces with (n, 4) vertices to a side. A face of k vertices has k − 2 triangles."""
    vertices = int(np.abs(sides).sum())
    return MeshSize(vertices, vertices - 2 * len(sides))
