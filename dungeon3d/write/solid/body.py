"""A plan as a closed surface, by way of manifold3d, whose solids are closed by construction.

Work is done in cells, with Y towards the picture's top and Z up.
"""

from typing import NamedTuple

import numpy as np
from manifold3d import MIN_RELATIVE_PRECISION, CrossSection, JoinType, Manifold, Mesh64, OpType

from ...grid import Array, Box, Bytes, Floats, max_filter, true_cells
from ...grid.grouping import conflict_free_batches, distinct_rows, group_by, group_starts
from ...level import CELL
from ...level.heights.stairs import CORNERS
from .plan import Plan

BASE = 2.0  # mm under the lowest floor
_GROOVE_WIDTH, _GROOVE_DEPTH = 0.8, 0.5  # mm
_WIDEST_GROOVE = 0.08  # cells
_OVERLAP = 0.0021  # cells; off the lattice that curves lie on, so it closes no gap exactly
_TOLERANCE = 1e-4  # cells
_CRUMB = 0.02  # cells of area
_PIECE = 32  # cells a side that are built at a time; a face with more holes is slow to triangulate
_TILES = 256


class Body(NamedTuple):
    """In millimetres, from the bottom left corner of its box. No two points are the same."""

    points: Floats  # (n, 3)
    triangles: Array  # (m, 3) counter-clockwise from outside
    tiles: Bytes  # (m,)
    volume: float


def body_of(plan: Plan, box: Box, square: float) -> Body | None:
    """What lies in `box`, if anything does, for cells that are `square` millimetres wide."""
    builder, plan = _Builder(box, square), plan.near(box)
    pieces = [builder.piece(plan, piece) for piece in _pieces(box)]
    solid = _without_crumbs(Manifold.batch_boolean(pieces, OpType.Add))
    if solid.is_empty():
        return None
    mesh = solid.to_mesh64()
    points = (mesh.vert_properties - (box.left, -box.bottom, 0)) * square
    tiles = np.repeat(mesh.run_original_id, np.diff(mesh.run_index).astype(int) // 3)
    return Body(
        _kept_apart(points.round(5).astype(np.float32) + 0),
        mesh.tri_verts.astype(np.int32),
        (tiles - builder.first_id).astype(np.uint8),
        solid.volume() * square**3,
    )


class _Builder:
    """Each height of each tile is a prism. Floors stop short, and are paved with squares."""

    def __init__(self, box: Box, square: float) -> None:
        self.first_id = Manifold.reserve_ids(_TILES)  # faces carry their tile through the unions
        self._frame = _rectangle(box)
        self._base, self._depth = BASE / square, min(_GROOVE_DEPTH / square, _WIDEST_GROOVE)
        gap = min(_GROOVE_WIDTH / square, _WIDEST_GROOVE)
        self._flagstone = gap / 2 + CORNERS[::-1] * (1 - gap)

    def piece(self, plan: Plan, box: Box) -> Manifold:
        plan, frame = plan.near(box), _rectangle(box)
        prisms, paving = [], []
        for _, which in group_by(distinct_rows(plan.tops, plan.tiles, plan.is_floor)[1]):
            terrace = plan.take(which)
            top, is_floor = self._base + terrace.tops[0] / CELL, terrace.is_floor[0]
            mark = self.first_id + int(terrace.tiles[0])
            # Grown a little, walls that touch at a corner are bridged, and share no edge.
            region = _grown(_section(terrace.outlines) ^ self._frame, _OVERLAP)
            prism = (region ^ frame).simplify(_TOLERANCE).extrude(top - self._depth * is_floor)
            prisms.append(prism.with_precision(MIN_RELATIVE_PRECISION).as_original(mark))
            if is_floor:
                # Shrunk, the stones of all terraces are apart, and need only one union.
                stones = _grown(region, -1.5 * _OVERLAP) ^ self._squares(terrace, box)
                stones3d = stones.simplify(_TOLERANCE).extrude(2 * self._depth)
                paving.append((mark, stones3d.translate((0, 0, top - 2 * self._depth))))
        solid = Manifold.batch_boolean(prisms, OpType.Add) + _side_by_side(paving)
        solid.num_tri()  # or it would be put off, and the prisms of all pieces held until then
        return solid

    def _squares(self, terrace: Plan, box: Box) -> CrossSection:
        """Those in `box` that the terrace may reach."""
        is_near = max_filter(terrace.grid(box.grown(1)))[1:-1, 1:-1] > 0
        return _section(np.stack(true_cells(is_near), axis=1)[:, None] + box[:2] + self._flagstone)


def _pieces(box: Box) -> list[Box]:
    return box.divided(*(-(-side // _PIECE) for side in (box.width, box.height)))


def _section(outlines: Array) -> CrossSection:
    return CrossSection(list(outlines * (1, -1)))


def _rectangle(box: Box) -> CrossSection:
    return CrossSection.square((box.width, box.height)).translate((box.left, -box.bottom))


def _grown(region: CrossSection, by: float) -> CrossSection:
    return region.offset(by, JoinType.Miter).simplify(_TOLERANCE)


def _side_by_side(solids: list[tuple[int, Manifold]]) -> Manifold:
    """Marked solids that are known not to touch, as one."""
    marked = [(mark, solid.to_mesh64()) for mark, solid in solids if not solid.is_empty()]
    if not marked:
        return Manifold()
    marks, meshes = zip(*marked, strict=True)
    firsts = group_starts(np.array([len(mesh.vert_properties) for mesh in meshes])).tolist()
    triangles = [mesh.tri_verts + first for mesh, first in zip(meshes, firsts, strict=True)]
    return Manifold(
        Mesh64(
            np.concatenate([mesh.vert_properties for mesh in meshes]),
            np.concatenate(triangles),
            run_index=np.cumsum([0, *(each.size for each in triangles)], dtype=np.uint64),
            run_original_id=np.array(marks, np.uint32),
        )
    )


def _without_crumbs(solid: Manifold) -> Manifold:
    """A straight cut shaves them off curved walls."""
    bodies = solid.decompose()
    kept = [body for body in bodies if body.volume() > _CRUMB * body.bounding_box()[5]]
    return solid if len(kept) == len(bodies) else Manifold.batch_boolean(kept, OpType.Add)


def _kept_apart(points: Floats) -> Floats:
    """STL joins triangles by their points' places, so those that rounding has joined are parted."""
    step = max(2e-4, 2 * float(np.spacing(points.max())))
    while len(groups := conflict_free_batches(distinct_rows(*points.T)[1])) > 1:
        for rank, group in enumerate(groups[1:], 1):
            points[group, 0] += np.where(points[group, 0] > rank * step, -rank, rank) * step
        step *= 1.5
    return points
