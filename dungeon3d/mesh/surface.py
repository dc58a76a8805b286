"""Building and measuring the mesh of a level's walls, floors and ceilings."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from ..errors import DungeonError, require_choice
from ..grid import Box
from ..grid.threads import parallel_map, parallel_stream
from ..level import Level
from ..level.edges import find_edges, wall_spans
from ..level.sector_map import build_sector_map
from ..progress import with_progress
from .batches import plan_batches, total_size
from .buffers import MaterialId, Mesh, MeshBuilder, MeshSize
from .layout import Layout, edges_in_box, lay_out, mergeable_cells
from .variants import apply_variants

MODES = ("merged", "culled", "cubes")
MAX_TRIANGLES = 20_000_000  # in the mesh of a whole level
_GROUPS = "walls", "floors", "ceilings"
_COUNTED_SIDE = 512  # cells along the side of the boxes that are counted singly, to save memory
_SAMPLE_STEP = 11  # one in this many boxes is counted to estimate the size of a mesh
_SEAM_ALLOWANCE = 1.1  # factor by which counting box by box may overestimate a merged mesh
_FAR_TOO_LARGE = 1.25  # times the limit, from which an estimate is answer enough


class Measures(NamedTuple):
    """What is known of a mesh before it is built."""

    size: MeshSize
    floors: tuple[float, ...] = ()  # the y of the lowest floor and of the highest, if it has any
    is_estimate: bool = False


def build_mesh(level: Level, mode: str = "merged") -> Mesh:
    """The walls, floors and ceilings of all storeys, as `cubes`, `culled` or `merged`."""
    if not isinstance(level, Level):
        raise DungeonError("build_mesh takes the level that dungeon3d.load returns")
    return whole_mesh(level, mode)


def whole_mesh(level: Level, mode: str, cut: int | None = None) -> Mesh:
    """Build the mesh of all storeys, or raise DungeonError if it is too large.

    See `lay_out` for `cut`.
    """
    return mesh_layout(*whole_layouts(level, mode, cut))


def whole_layouts(level: Level, mode: str, cut: int | None = None) -> list[Layout]:
    """Lay out the faces of each storey for `whole_mesh`."""
    require_choice("mesh mode", mode, MODES)
    # No flat cell has more than twelve triangles, so most levels need no count beforehand.
    if mode != "merged" and 12 * level.grid.size * level.storeys > MAX_TRIANGLES:
        quads = sum(_count_unmerged_quads(each, mode) for each in level.all_storeys)
        require_triangles(level, 2 * quads)
    if estimate := _triangles_over_limit(level, mode):
        raise _too_large(level, f"some {estimate / 1e6:.0f} million")
    return [lay_out(each, mode, level.box, cut) for each in level.all_storeys]


def measure_mesh(level: Level, mode: str) -> Measures:
    """Count a mesh's vertices and triangles without building it, and find its range of floors.

    A mesh that is too large to build is counted a little high or, if far too large, estimated from
    a sample of its boxes. A level with no heights has no range.
    """
    if mode != "merged" and _is_flat_and_square(level):
        return Measures(MeshSize(4 * (quads := _count_unmerged_quads(level, mode)), 2 * quads))
    estimate, parts = _measure_in_parts(level, mode)
    if estimate.size.triangles > _FAR_TOO_LARGE * MAX_TRIANGLES:
        floors = estimate.floors and (*estimate.floors, *_plain_floor_ys(level))
        return _total([estimate._replace(floors=floors)])._replace(is_estimate=True)
    if mode != "merged" or estimate.size.triangles > _SEAM_ALLOWANCE * MAX_TRIANGLES:
        total = _total(parts)
        if mode != "merged" or total.size.triangles > _SEAM_ALLOWANCE * MAX_TRIANGLES:
            return total
    return _measure_box(level, mode, level.box)


def require_triangles(level: Level, count: int) -> None:
    """Raise DungeonError if `count` triangles are over the limit."""
    if count > MAX_TRIANGLES:
        raise _too_large(level, f"{count:,}")


def mesh_layout(*layouts: Layout) -> Mesh:
    """Build one mesh of some layouts, with its parts sorted by group and material."""
    level = layouts[0].sector_map.level
    # Fail before indexing the marks.
    require_triangles(level, 2 * sum(len(each.walls.tiles) for each in layouts))
    batches = [(each.sector_map.level, batch) for each in layouts for batch in plan_batches(each)]
    require_triangles(level, total_size([batch for _, batch in batches]).triangles)
    uses = [
        (group, _material(storey, group, tile), number)
        for number, (storey, batch) in enumerate(batches)
        for group, tile in batch.uses
    ]
    uses.sort(key=lambda use: (_GROUPS.index(use[0]), use[1]))
    slots = {use: slot for slot, use in enumerate(uses)}
    mesh = MeshBuilder((group, material, batches[n][1].size) for group, material, n in uses)

    def build(number: int) -> None:
        storey, batch = batches[number]
        for (group, tile), faces in zip(batch.uses, batch.build(), strict=True):
            material = _material(storey, group, tile)
            mesh.put(slots[group, material, number], apply_variants(storey, material, faces))

    parallel_map(build, range(len(batches)), layouts[0].sector_map.cells.size)
    return mesh.finish()


def _material(level: Level, group: str, tile: int) -> MaterialId:
    if group == "walls" and level.tiles[tile].side_art:
        return MaterialId(tile, "side")
    if group == "floors" and level.floor_picture and level.tiles[tile].kind != "window":
        return MaterialId(tile, "picture", level.storey)
    return MaterialId(tile, "ceiling" if group == "ceilings" else "")


def _too_large(level: Level, count: str) -> DungeonError:
    return DungeonError(
        f"{level.label}: {count} triangles are over the limit of 20 million for a whole "
        "mesh; crop the level, or do without any theme, heights, curves and --mesh"
    )


def _is_flat_and_square(level: Level) -> bool:
    return level.is_flat and level.settings.walls == "square"


def _triangles_over_limit(level: Level, mode: str) -> float:
    """Estimate the triangles of a mesh that is surely too large to build; 0 for any other."""
    (estimate, parts), most = _measure_in_parts(level, mode), _SEAM_ALLOWANCE * MAX_TRIANGLES
    totals = accumulate(part.size.triangles for part in parts)
    triangles = estimate.size.triangles
    return triangles if triangles > most and any(total > most for total in totals) else 0


def _measure_in_parts(level: Level, mode: str) -> tuple[Measures, Iterator[Measures]]:
    """Estimate a mesh's size from sample boxes; as 0 if it is cheap to lay out whole.

    The second result yields the measures of every box. Those not sampled wait until it is read.
    """

    def measured(boxes: list[Box]) -> Iterator[Measures]:
        results = parallel_stream(partial(_measure_box, level, mode), boxes, level.grid.size)
        for _ in with_progress(boxes, "counting part"):
            yield next(results)

    boxes = level.box.split(_COUNTED_SIDE)
    if _is_flat_and_square(level) or len(boxes) <= _SAMPLE_STEP:
        return Measures(MeshSize(0, 0)), measured(boxes)
    # Faces follow the borders between cells, which are quick to count. So those stratify the
    # sample, and scale it up.
    weights = {box: 1 + sum(each.count_borders(box) for each in level.all_storeys) for box in boxes}
    boxes.sort(key=weights.__getitem__)
    chosen = np.s_[_SAMPLE_STEP // 2 :: _SAMPLE_STEP]
    sample = list(measured(boxes[chosen]))
    counted = _total(sample)
    scale = sum(weights.values()) / sum(weights[box] for box in boxes[chosen])
    estimate = counted._replace(size=MeshSize(*(round(scale * each) for each in counted.size)))
    del boxes[chosen]
    return estimate, chain(sample, measured(boxes))


def _plain_floor_ys(level: Level) -> Iterator[float]:
    """Yield the least and the greatest y of each floor tile that occurs, in each storey."""
    for storey in level.all_storeys:
        for index in np.flatnonzero(level.settings.of_kind("floor") & (storey.cell_counts > 0)):
            ground = [0.0]
            if heightmap := storey.heightmap:
                steps = heightmap.steps[storey.grid == index]
                ground = heightmap.ys[[steps.min(), steps.max()]].tolist()
            yield from (storey.y + level.tiles[index].floor_height + y for y in ground)


def _measure_box(level: Level, mode: str, box: Box) -> Measures:
    def measure(storey: Level) -> Measures:
        layout = lay_out(storey, mode, box, None)
        floors = layout.sector_map.floor_ys() if level.has_heights else ()
        return Measures(total_size(plan_batches(layout)), floors)

    return _total(map(measure, level.all_storeys))


def _total(parts: Iterable[Measures]) -> Measures:
    sizes, floors, _ = zip(*parts, strict=True)
    ys = [round(y, 4) for y in chain(*floors)]
    size = MeshSize(*map(sum, zip(*sizes, strict=True)))
    return Measures(size, (min(ys), max(ys)) if ys else ())


def _count_unmerged_quads(level: Level, mode: str) -> int:
    """Count the quads of a `culled` or `cubes` mesh, without laying it out."""

    def count(box: Box) -> int:
        sector_map = build_sector_map(level, box, square=True)
        found = find_edges(sector_map, keep_hidden=mode == "cubes")
        found = found.take(edges_in_box(sector_map, found, box))
        lengths = np.abs(found.ends - found.starts).take(
            wall_spans(sector_map, found).edges, axis=0
        )
        return int(lengths.sum() + sum(map(np.count_nonzero, mergeable_cells(sector_map))))

    return sum(map(count, level.box.split(_COUNTED_SIDE)))
