"""Building the vertices and triangles of walls, merged rectangles and polygons."""

from typing import Any

import numpy as np

from ..grid import Array
from ..grid.rectangles import Rects
from ..level import SQUARE
from ..level.sector_map import Polygons, SectorMap
from ..level.smoothing.moved_corners import MovedCorners
from .buffers import DOWN, QUAD, UP, Faces, corner_vertices, quad_indices, repeat_normal
from .t_junctions import PlanMarks, SideRanges
from .triangulate import triangulate

_SAME_CURVE_COS = 0.6  # a wall takes a curve's normal only if its cosine with its own is greater
_MAX_STRETCH = 0.3  # fraction by which a texture may stretch to meet the next wall's


def wall_quads(sector_map: SectorMap, points: list[Array], low: Array, high: Array) -> Faces:
    """Build vertical quads from y `low` to `high`, given (n, 2) left and right ends in `points`.

    U counts squares along the wall, and V follows y, so that neighbouring faces match.
    """
    starts, ends = (each.T.astype(np.float32, order="C") for each in points)
    count, lengths = len(low), np.sqrt(np.add(*(ends - starts) ** 2))
    along = (ends - starts) / lengths
    square = sector_map.level.square_cells
    first_u: Any = np.float32(0)
    if square > 1 or points[0].dtype.kind == "f":
        phase = np.array(sector_map.box[:2], np.float32)[:, None] % square
        first_u = np.add(*(starts + phase) * along) / square
        first_u -= np.floor(first_u)
    us, normals = (first_u, first_u + lengths / square), np.zeros((count * 4, 3), np.float32)
    facings = [np.stack([0 - along[1], along[0]])] * 2
    if sector_map.corners:
        us, facings = _follow_curves(sector_map.corners, (starts, ends), us, facings[0])
    for corner, end in enumerate((0, 1, 1, 0)):
        normals[corner::4, 0], normals[corner::4, 2] = facings[end]
    left, right = (
        (*_to_world(sector_map, *at), u) for at, u in zip((starts, ends), us, strict=True)
    )
    positions, uvs = np.empty((count, 4, 3), np.float32), np.empty((count, 4, 2), np.float32)
    foot, head = (low, low / SQUARE), (high, high / SQUARE)
    for corner, ((x, z, u), (y, v)) in enumerate(
        ((left, foot), (right, foot), (right, head), (left, head))
    ):
        positions[:, corner, 0], positions[:, corner, 1], positions[:, corner, 2] = x, y, z
        uvs[:, corner, 0], uvs[:, corner, 1] = u, v
    return Faces(positions.reshape(-1, 3), normals, uvs.reshape(-1, 2), quad_indices(count))


def _follow_curves(
    corners: MovedCorners, ends: tuple[Array, Array], us: tuple[Any, Array], own: Array
) -> tuple[tuple[Array, Array], list[Array]]:
    """Return the U and the normal at both ends of walls, made continuous along smooth curves.

    `ends` and the walls' `own` normals are (2, n).
    """
    table, curve_us, normals, is_curved = corners.table, [], [], False
    for points in ends:
        numbers = corners.table_rows_at(points)
        curve = table.normals.take(numbers, axis=0).T.copy()
        agreement = np.add(*curve * own)
        is_soft = ~table.is_sharp.take(numbers) & (np.abs(agreement) > _SAME_CURVE_COS)
        normals.append(curve * (np.sign(agreement) * is_soft) + own * ~is_soft)
        curve_us.append(table.us.take(numbers) * np.sign(agreement))
        is_curved |= agreement != 0
    first, lengths = np.where(is_curved, curve_us[0], us[0]), us[1] - us[0]
    last = curve_us[1] + np.rint(first + lengths - curve_us[1])
    is_fitting = is_curved & (np.abs(last - first - lengths) < _MAX_STRETCH * lengths)
    return (first, np.where(is_fitting, last, first + lengths)), normals


def split_wall_sides(quads: Faces, ys: Array, ranges: SideRanges) -> Faces:
    """Add a vertex to wall quads at each height where another face meets their vertical sides."""
    marks, corners, triangles = triangulate(ranges)
    positions, normals, uvs = (each.take(corners, axis=0) for each in quads[:3])
    positions[:, 1] = ys.take(marks)
    uvs[:, 1] = positions[:, 1] / SQUARE
    return Faces(positions, normals, uvs, triangles, np.abs(ranges.lengths))


def rect_faces(sector_map: SectorMap, rects: Rects, ranges: SideRanges, marks: PlanMarks) -> Faces:
    """Triangulate rectangles as floors at y = 0, with a vertex at each mark on their sides."""
    indices, sides, triangles = triangulate(ranges)
    faces = sides >> 2
    own = (each.astype(np.float32).take(faces) for each in (rects.left, rects.bottom))
    flat = _floor_vertices(sector_map, marks.cols.take(indices), marks.rows.take(indices), *own)
    return Faces(*flat, triangles, np.abs(ranges.lengths))


def polygon_faces(sector_map: SectorMap, polygons: Polygons, sides: Array) -> Faces:
    """Triangulate polygons as floors at y = 0. `sides` is the result of `polygon_sides`."""
    vertices = np.flatnonzero(sides)
    cols, rows = polygons.outlines.reshape(-1, 2).take(vertices, axis=0).T.astype(np.float32)
    left, top = (axis.astype(np.float32).take(vertices >> 2) for axis in polygons.cells.T)
    flat = _floor_vertices(sector_map, cols, rows, left, top + 1)

    a, b, c, d = polygons.outlines.transpose(1, 2, 0).astype(np.float32, order="C")
    uses_other_diagonal = np.minimum(_signed_area(b, c, d), _signed_area(d, a, b)) > np.minimum(
        _signed_area(a, b, c), _signed_area(c, d, a)
    )
    corners = np.array([QUAD, (QUAD + 1) % 4]).reshape(2, 6).take(uses_other_diagonal, axis=0)
    corners += 4 * np.arange(len(sides), dtype=np.uint32)[:, None]
    triangles = corner_vertices(sides).take(corners).reshape(-1, 3)
    first, second, third = triangles.T
    has_area = (first != second) & (second != third) & (third != first)
    return Faces(*flat, triangles.take(np.flatnonzero(has_area), axis=0), sides)


def polygon_sides(polygons: Polygons) -> Array:
    """Return (n, 4): 1 for each side of a polygon, or 0 if it has no length."""
    points = np.ascontiguousarray(polygons.outlines, np.float32).view(np.complex64)[..., 0]
    points = (points + np.float32(0)).view(np.int64)  # quicker to compare, once no zero is negative
    return np.asarray((points != np.roll(points, -1, axis=1)).astype(np.int32))


def lift_faces(flat: Faces, ys: Array) -> Faces:
    """Move horizontal faces from y = 0 to their heights, given as one y for each face."""
    if not ys.any():
        return flat
    positions = flat.positions.copy()
    is_even = (ys == ys[0]).all()
    positions[:, 1] = ys[0] if is_even else ys.repeat(flat.side_counts @ np.ones(4, np.int32))
    return flat._replace(positions=positions)


def flip_to_ceiling(floor: Faces) -> Faces:
    """Turn floor faces into ceilings, whose texture is unmirrored when seen from below."""
    uvs, indices = floor.uvs.copy(), floor.indices.copy()
    uvs[:, 1] = 1 - floor.uvs[:, 1]
    indices[:, 0], indices[:, 2] = floor.indices[:, 2], floor.indices[:, 0]
    return Faces(floor.positions, repeat_normal(DOWN, len(uvs)), uvs, indices, floor.sides)


def _floor_vertices(
    sector_map: SectorMap, cols: Array, rows: Array, left: Array, bottom: Array
) -> tuple[Array, Array, Array]:
    """Return the positions, normals and UVs of floor vertices at y = 0.

    UVs count squares from each face's corner, because small numbers stay exact in a shader.
    """
    positions, uvs = np.zeros((len(cols), 3), np.float32), np.empty((len(cols), 2), np.float32)
    positions[:, 0], positions[:, 2] = _to_world(sector_map, cols, rows)
    uvs[:, 0], uvs[:, 1] = cols - left, bottom - rows
    if (square := sector_map.level.square_cells) > 1:
        uvs[:, 0] += (left + sector_map.box.left) % square
        uvs[:, 1] += -(bottom + sector_map.box.top) % square
        uvs /= square
    return positions, repeat_normal(UP, len(cols)), uvs


def _to_world(sector_map: SectorMap, cols: Array, rows: Array) -> tuple[Array, Array]:
    """Convert points from cells relative to the sector map's box to world x and z."""
    level, (left, top, _, _) = sector_map.level, sector_map.box
    # The sums are exact, so that a vertex gets the very same numbers in every box.
    size = np.float32(level.cell_size)
    return (cols + (left - level.width / 2)) * size, (rows + (top - level.height / 2)) * size


def _signed_area(a: Array, b: Array, c: Array) -> Array:
    """Return twice the area of each triangle; positive if it is counter-clockwise from above."""
    (first_x, first_y), (second_x, second_y) = b - a, c - a
    return np.asarray(first_y * second_x - first_x * second_y)
