"""Extruding a floor plan into a watertight mesh, by manifold3d's boolean operations (CSG).

Lengths are in squares until the last step, with Y towards the picture's top and Z up.
"""

from typing import NamedTuple

import numpy as np
from manifold3d import MIN_RELATIVE_PRECISION, CrossSection, JoinType, Manifold, Mesh64, OpType

from ...grid import Array, Box, Bytes, Floats, max_filter, true_cells
from ...grid.grouping import conflict_free_batches, distinct_rows, group_by, group_starts
from ...level import SQUARE
from ...level.heights.stairs import CORNERS
from .plan import Plan

BASE = 2.0  # mm under the lowest floor
_GROOVE_WIDTH, _GROOVE_DEPTH = 0.8, 0.5  # mm, of the grid engraved in floors
_WIDEST_GROOVE = 0.08  # squares; limits the width and depth of grooves in small prints
# Squares by which prisms overlap. The odd value keeps grown outlines from meeting exactly.
_OVERLAP = 0.0021
_TOLERANCE = 1e-4  # squares by which simplifying may move an outline
_MIN_BODY_AREA = 0.02  # of a square; a loose body with a smaller footprint is dropped
_CHUNK_SIDE = 32  # squares built at a time; larger faces with more holes triangulate slowly
_MAX_TILES = 256


class SolidMesh(NamedTuple):
    """A watertight triangle mesh in millimetres, with its origin at the bottom left of its box."""

    points: Floats  # (n, 3), all distinct
    triangles: Array  # (m, 3) counter-clockwise from outside
    tiles: Bytes  # (m,) the tile index of each triangle
    volume: float  # mm³


def build_body(plan: Plan, box: Box, square: float, joins: bool = False) -> SolidMesh | None:
    """Build the solid of the plan within `box`, at `square` mm to a square; None if it is empty.

    With `joins`, loose pieces get a base between them.
    """
    builder, plan = _Builder(box, square), plan.near(box)
    chunks = [builder.chunk(plan, chunk) for chunk in _chunks(box)]
    solid, pieces = _drop_slivers(Manifold.batch_boolean(chunks, OpType.Add))
    if not pieces:
        return None
    if joins and pieces > 1:
        solid += builder.base_under(solid, int(plan.tiles[plan.tops.argmax()]))
    mesh = solid.to_mesh64()
    points = (mesh.vert_properties - (box.left, -box.bottom, 0)) * square
    tiles = np.repeat(mesh.run_original_id, np.diff(mesh.run_index).astype(int) // 3)
    return SolidMesh(
        _separate_duplicates(points.round(5).astype(np.float32) + 0),
        mesh.tri_verts.astype(np.int32),
        (tiles - builder.first_id).astype(np.uint8),
        solid.volume() * square**3,
    )


class _Builder:
    """Extrudes a plan into one prism for each height and tile.

    Floors are extruded a groove's depth short, and topped with a flagstone in each square; the gaps
    between the flagstones are the engraved grid.
    """

    def __init__(self, box: Box, square: float) -> None:
        self.first_id = Manifold.reserve_ids(_MAX_TILES)  # faces keep their tile through unions
        self._frame = _rectangle(box)
        self._base, self._depth = BASE / square, min(_GROOVE_DEPTH / square, _WIDEST_GROOVE)
        gap = min(_GROOVE_WIDTH / square, _WIDEST_GROOVE)
        self._flagstone = gap / 2 + CORNERS[::-1] * (1 - gap)

    def chunk(self, plan: Plan, box: Box) -> Manifold:
        """Build the union of the prisms and flagstones within `box`."""
        plan, frame = plan.near(box), _rectangle(box)
        prisms, paving = [], []
        for _, which in group_by(distinct_rows(plan.tops, plan.tiles, plan.is_floor)[1]):
            terrace = plan.take(which)
            top, is_floor = self._base + terrace.tops[0] / SQUARE, terrace.is_floor[0]
            tile_id = self.first_id + int(terrace.tiles[0])
            # Growing bridges walls that touch at a corner, whose shared edge would be non-manifold.
            region = _offset(_section(terrace.outlines) ^ self._frame, _OVERLAP)
            prism = (region ^ frame).simplify(_TOLERANCE).extrude(top - self._depth * is_floor)
            prisms.append(prism.with_precision(MIN_RELATIVE_PRECISION).as_original(tile_id))
            if is_floor:
                # Shrinking keeps the stones of all terraces apart, so one union adds them all.
                stones = _offset(region, -1.5 * _OVERLAP) ^ self._flagstones(terrace, box)
                stones3d = stones.simplify(_TOLERANCE).extrude(2 * self._depth)
                paving.append((tile_id, stones3d.translate((0, 0, top - 2 * self._depth))))
        solid = Manifold.batch_boolean(prisms, OpType.Add) + _concat_disjoint(paving)
        solid.num_tri()  # forces the lazy union, which frees this chunk's prisms
        return solid

    def base_under(self, solid: Manifold, tile: int) -> Manifold:
        """Build a sheet over a solid's convex hull, no higher than the bottom of any groove."""
        hull = CrossSection.hull_points(solid.to_mesh64().vert_properties[:, :2])
        sheet = hull.extrude(self._base - self._depth).with_precision(MIN_RELATIVE_PRECISION)
        return sheet.as_original(self.first_id + tile)

    def _flagstones(self, terrace: Plan, box: Box) -> CrossSection:
        """Return the flagstone outlines of the squares in `box` on or beside the terrace."""
        is_near = max_filter(terrace.occupied(box.grown(1)))[1:-1, 1:-1]
        return _section(np.stack(true_cells(is_near), axis=1)[:, None] + box[:2] + self._flagstone)


def _chunks(box: Box) -> list[Box]:
    """Split a box into near-equal chunks of at most `_CHUNK_SIDE` squares a side."""
    return box.divide(*(-(-side // _CHUNK_SIDE) for side in (box.width, box.height)))


def _section(outlines: Array) -> CrossSection:
    """Convert (n, 4, 2) outlines to a 2D region with Y flipped."""
    return CrossSection(list(outlines * (1, -1)))


def _rectangle(box: Box) -> CrossSection:
    """Convert a box of squares to a 2D region with Y flipped."""
    return CrossSection.square((box.width, box.height)).translate((box.left, -box.bottom))


def _offset(region: CrossSection, by: float) -> CrossSection:
    """Offset a region's outline outwards by `by` squares, or inwards if that is negative."""
    return region.offset(by, JoinType.Miter).simplify(_TOLERANCE)


def _concat_disjoint(solids: list[tuple[int, Manifold]]) -> Manifold:
    """Concatenate (tile ID, solid) pairs that do not touch, without a costly boolean union."""
    tagged = [(tile_id, solid.to_mesh64()) for tile_id, solid in solids if not solid.is_empty()]
    if not tagged:
        return Manifold()
    tile_ids, meshes = zip(*tagged, strict=True)
    firsts = group_starts(np.array([len(mesh.vert_properties) for mesh in meshes])).tolist()
    triangles = [mesh.tri_verts + first for mesh, first in zip(meshes, firsts, strict=True)]
    return Manifold(
        Mesh64(
            np.concatenate([mesh.vert_properties for mesh in meshes]),
            np.concatenate(triangles),
            run_index=np.cumsum([0, *(each.size for each in triangles)], dtype=np.uint64),
            run_original_id=np.array(tile_ids, np.uint32),
        )
    )


def _drop_slivers(solid: Manifold) -> tuple[Manifold, int]:
    """Drop the tiny loose bodies that a straight cut shaves off curved walls; count the rest."""
    bodies = solid.decompose()
    kept = [body for body in bodies if body.volume() > _MIN_BODY_AREA * body.bounding_box()[5]]
    rest = solid if len(kept) == len(bodies) else Manifold.batch_boolean(kept, OpType.Add)
    return rest, len(kept)


def _separate_duplicates(points: Floats) -> Floats:
    """Nudge apart, in place, any of the (n, 3) points that rounding has made equal.

    STL connects triangles by position alone, so equal points would make it non-manifold.
    """
    step = max(2e-4, 2 * float(np.spacing(points.max())))
    while len(groups := conflict_free_batches(distinct_rows(*points.T)[1])) > 1:
        for rank, group in enumerate(groups[1:], 1):
            points[group, 0] += np.where(points[group, 0] > rank * step, -rank, rank) * step
        step *= 1.5
    return points
