"""The mesh of a level's walls, floors and ceilings."""

from collections.abc import Iterator
from itertools import accumulate

import numpy as np

from ..errors import DungeonError, require_choice
from ..grid import Box
from ..grid.threads import parallel_map
from ..level import Level
from ..level.edges import edges, spans
from ..level.sector_map import build_sector_map
from ..progress import tallied
from .batches import batches_of, size_of
from .buffers import MaterialId, Mesh, MeshBuilder, MeshSize
from .layout import Layout, is_own, lay_out, mergeable_cells
from .variants import varied

MODES = ("merged", "culled", "cubes")
MAX_TRIANGLES = 20_000_000
_GROUPS = "walls", "floors", "ceilings"
_COUNTED_SIDE = 512  # cells that are counted at a time, to spare memory
_SAMPLE_STEP = 9  # one in so many of those boxes tells whether a level may be too large
_SEAMS = 1.1  # merged faces end at the boxes' borders, so their sum is a little too high


def build_mesh(level: Level, mode: str = "merged") -> Mesh:
    """The walls, floors and ceilings of a level, as `cubes`, `culled` or `merged`."""
    if not isinstance(level, Level):
        raise DungeonError("build_mesh takes the level that dungeon3d.load returns")
    return whole_mesh(level, mode)


def whole_mesh(level: Level, mode: str, cut: int | None = None) -> Mesh:
    require_choice("mesh mode", mode, MODES)
    # No flat cell has more than twelve triangles, so most levels need no count beforehand.
    if mode != "merged" and 12 * level.grid.size > MAX_TRIANGLES:
        require_triangles(level, 2 * _unmerged_quads(level, mode))
    if (estimate := _estimate(level)) > _SEAMS * MAX_TRIANGLES:
        totals = accumulate(size.triangles for size in _box_sizes(level, mode))
        if any(total > _SEAMS * MAX_TRIANGLES for total in totals):
            raise _too_large(level, f"some {estimate / 1e6:.0f} million")
    return mesh_layout(lay_out(level, mode, level.box, cut))


def measure_mesh(level: Level, mode: str) -> MeshSize:
    """Without building it. A merged one that is too large to build is counted a little high."""
    if mode != "merged" and _is_plain(level):
        return MeshSize(4 * (quads := _unmerged_quads(level, mode)), 2 * quads)
    if mode != "merged" or _estimate(level) > _SEAMS * MAX_TRIANGLES:
        size = MeshSize(*map(sum, zip(*_box_sizes(level, mode), strict=True)))
        if mode != "merged" or size.triangles > _SEAMS * MAX_TRIANGLES:
            return size
    return _size(level, mode, level.box)


def require_triangles(level: Level, count: int) -> None:
    if count > MAX_TRIANGLES:
        raise _too_large(level, f"{count:,}")


def mesh_layout(layout: Layout) -> Mesh:
    level = layout.sector_map.level
    require_triangles(level, 2 * len(layout.walls.tiles))  # spares the marks' memory
    batches = batches_of(layout)
    require_triangles(level, size_of(batches).triangles)
    uses = [(*use, number) for number, batch in enumerate(batches) for use in batch.uses]
    uses.sort(key=lambda use: (_GROUPS.index(use[0]), use[1]))
    places = {use: place for place, use in enumerate(uses)}
    mesh = MeshBuilder(
        (group, _material(level, group, tile), batches[number].size) for group, tile, number in uses
    )

    def build(number: int) -> None:
        batch = batches[number]
        for (group, tile), faces in zip(batch.uses, batch.build(), strict=True):
            material = _material(level, group, tile)
            mesh.put(places[group, tile, number], varied(level, material, faces))

    parallel_map(build, range(len(batches)), layout.sector_map.cells.size)
    return mesh.finish()


def _material(level: Level, group: str, tile: int) -> MaterialId:
    if group == "walls" and level.tiles[tile].side_art:
        return MaterialId(tile, "side")
    return MaterialId(tile, "ceiling" if group == "ceilings" else "")


def _too_large(level: Level, count: str) -> DungeonError:
    return DungeonError(
        f"{level.label}: {count} triangles are over the limit of 20 million for a whole "
        "mesh; crop the level, or do without any theme, heights, curves and --mesh"
    )


def _is_plain(level: Level) -> bool:
    return level.is_flat and level.settings.walls == "square"


def _estimate(level: Level) -> float:
    """The merged triangles of a level that would take gigabytes to lay out whole; else 0."""
    boxes = level.box.split(_COUNTED_SIDE)
    if _is_plain(level) or len(boxes) <= _SAMPLE_STEP:
        return 0
    sample = [_size(level, "merged", box).triangles for box in boxes[::_SAMPLE_STEP]]
    return sum(sample) / len(sample) * len(boxes)


def _box_sizes(level: Level, mode: str) -> Iterator[MeshSize]:
    for box in tallied(level.box.split(_COUNTED_SIDE), "counting part"):
        yield _size(level, mode, box)


def _size(level: Level, mode: str, box: Box) -> MeshSize:
    return size_of(batches_of(lay_out(level, mode, box, None)))


def _unmerged_quads(level: Level, mode: str) -> int:
    def count(box: Box) -> int:
        sector_map = build_sector_map(level, box, square=True)
        found = edges(sector_map, keep_hidden=mode == "cubes")
        found = found.take(is_own(sector_map, found, box))
        lengths = np.abs(found.ends - found.starts).take(spans(sector_map, found).edges, axis=0)
        return int(lengths.sum() + sum(map(np.count_nonzero, mergeable_cells(sector_map))))

    return sum(map(count, level.box.split(_COUNTED_SIDE)))
