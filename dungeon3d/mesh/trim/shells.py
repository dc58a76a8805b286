"""Meshing vaults and roofs: their facets, merged where they are coplanar, and the steps between."""

import numpy as np

from ...grid import COMPASS, Array, Floats, Mask
from ...grid.grouping import distinct_rows
from ...grid.rectangles import greedy_rectangles
from ...level import SQUARE, Level
from ...level.decor.lattice import facet_corners
from ...level.decor.shells import Shell
from ...level.tiles import Decor
from ..buffers import Faces, MaterialId, Mesh
from .context import TrimContext
from .quads import NO_QUADS, Quads, join_quads, make_quads, points_3d

_EPSILON = 2e-4  # world units
_OVERLAP = 4e-4  # world units by which quads grow, to hide the cracks at T-junctions
_JITTER = 0.5  # facets across which the vertices of rock are scattered
_SLOPE_SCALE = 0.8  # of run + rise, which stands in for the length of a slope


def slope_uvs(level: Level, material: MaterialId, faces: Faces) -> Floats:
    """Return UVs that run level along each quad and up its slope, and go on over bends."""
    (x, y, z), (east, up, south) = faces.positions.T.astype(float), faces.normals.T
    faces_x = np.abs(east) > np.abs(south) + 1e-3
    outwards = np.where(np.where(faces_x, east, south) < 0, -1, 1)
    along, across = np.where(faces_x, (-z, x), (x, z)) * outwards
    uvs = np.stack([along, _SLOPE_SCALE * (y + np.where(up > 0, -across, across))], axis=1)
    uvs = uvs.reshape(-1, 4, 2) / (SQUARE * material.art(level).squares)
    return np.asarray(uvs - np.floor(uvs[:, :1]), np.float32).reshape(-1, 2)


def hidden_faces(mesh: Mesh, shell: Shell) -> Mask:
    """Return the ceilings or the tops in a level's mesh that a shell covers wholly."""
    lattice, starts = shell.lattice, mesh.face_starts
    points = np.stack(lattice.level.to_grid(*mesh.positions.T[::2]), axis=1) - lattice.box[:2]
    low, high = np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)
    (left, top), (right, bottom) = (np.rint(each).astype(int).T for each in (low, high))
    # A tread, or a sliver between smooth walls, counts as the cells on both sides.
    left, right = left - (left == right), right + (left == right)
    top, bottom = top - (top == bottom), bottom + (top == bottom)
    bare = np.pad(~shell.covers, (1, 0)).cumsum(axis=0).cumsum(axis=1)
    is_covered = bare[bottom, right] + bare[top, left] == bare[bottom, left] + bare[top, right]
    backing = shell.backing[top * lattice.per_cell, left * lattice.per_cell]
    is_backing = np.abs(mesh.positions[starts, 1] - backing) < _EPSILON
    return np.asarray(is_covered & is_backing & (mesh.normals[starts, 1] == shell.facing))


def shell_quads(context: TrimContext, decor: Decor) -> Quads:
    """Build the part of a vault or a roof that lies in the context's box."""
    shell, box = context.vault if decor.kind == "vault" else context.roof, context.box
    if shell is None or decor is not context.level.settings.last_decor(decor.kind):
        return NO_QUADS
    lattice, points, ys = shell.lattice, shell.lattice.points, shell.ys
    is_covered, is_own = lattice.facets(shell.covers), np.zeros(shell.backing.shape, bool)
    is_own[lattice.slices(box)] = is_covered[lattice.slices(box)]
    is_square = is_covered & ~facet_corners(lattice.moves != 0).any(axis=2)
    square = lattice.level.square_cells
    if not decor.rough:
        groups = _planes(facet_corners(points), ys, is_own & is_square)
    elif square > 2:
        groups, ys = _blocks(shell, is_square, square if square % 2 else square // 2)
    else:
        groups = np.zeros(is_own.shape, np.int32)
        jitter = lattice.noise(16) + 1j * lattice.noise(24) - (0.5 + 0.5j)
        is_free = lattice.least_around(shell.covers) & (shell.facing < 0)
        points = points + jitter * is_free * _JITTER / lattice.per_cell

    corners = points_3d(facet_corners(points), ys)
    left, top, right, bottom, _ = greedy_rectangles(groups * is_own)
    rows, cols = np.array([top, top, bottom - 1, bottom - 1]), [left, right - 1, right - 1, left]
    merged = corners[rows.T, np.transpose(cols), np.arange(4)]
    quads = np.concatenate([merged, corners[is_own & (groups == 0)]])
    is_creased = not decor.rough and lattice.level.settings.walls == "square"
    is_bridge = is_own & lattice.facets(shell.bridges)
    undersides = points_3d(facet_corners(points)[is_bridge, ::-1], shell.backing[is_bridge, None])
    quads = np.concatenate([_fold(quads, is_creased), undersides, *_skirts(shell, corners, is_own)])
    quads = quads[:, :: -shell.facing]
    found = join_quads([make_quads(quads, np.zeros(len(quads), complex))])
    return found._replace(corners=found.corners + _OVERLAP * _stretch(found.corners))


def _stretch(quads: Array) -> Array:
    """Return (n, 4, 3): the sum of the directions in which both sides run into each corner.

    The repeated corner of a triangle stays one point.
    """
    sides = quads - np.roll(quads, 1, axis=1)
    lengths = np.linalg.norm(sides, axis=2, keepdims=True)
    sides, is_empty = sides / np.maximum(lengths, 1e-12), lengths == 0
    arriving = np.where(is_empty, np.roll(sides, 1, axis=1), sides)
    leaving = np.where(is_empty, np.roll(sides, -1, axis=1), sides)
    return np.asarray(arriving - np.roll(leaving, -1, axis=1))


def _planes(plans: Array, ys: Array, chosen: Mask) -> Array:
    """Number the planes of those `chosen` facets that are flat, from 1; the rest get 0."""
    (a, b, c, d), (first, _, last, _) = ys[chosen].T.astype(float), plans[chosen].T
    across, down = (b - a) / (last - first).real, (d - a) / (last - first).imag
    # Facets that touch and slope alike lie in one plane, unless there is a step between them.
    origin = plans[0, 0, 0]
    offsets = a - across * (first - origin).real - down * (first - origin).imag
    keys = np.rint(across * 500), np.rint(down * 500), np.rint(offsets * 50 + 0.37)
    groups = np.zeros(chosen.shape, np.int32)
    groups[chosen] = (1 + distinct_rows(*keys)[1]) * (np.abs(a + c - b - d) < _EPSILON)
    return groups


def _blocks(shell: Shell, is_square: Mask, side: int) -> tuple[Array, Floats]:
    """Make one quad of each block of `side` × `side` cells that has the same backing throughout.

    Return each facet's block, from 1, or 0; and the shell's `ys`, straightened across those.
    """
    groups, ys = np.zeros(is_square.shape, np.int32), shell.ys.copy()
    left, top = (-first % side for first in shell.lattice.box[:2])
    height, width = (np.array(is_square.shape) - (top, left)) // side
    rows = (top + side * np.arange(height)[:, None] + np.arange(side))[:, None, :, None]
    cols = (left + side * np.arange(width)[:, None] + np.arange(side))[None, :, None, :]
    backing = shell.backing[rows, cols]
    is_whole = (is_square[rows, cols] & (backing == backing[..., :1, :1])).all(axis=(2, 3))
    rows, cols = (each[is_whole] for each in np.broadcast_arrays(rows, cols))
    ends = ys[rows, cols][:, [0, 0, -1, -1], [0, -1, -1, 0], np.arange(4)]
    y, x = map(facet_corners, np.indices((side + 1, side + 1)) / side)
    ys[rows, cols] = np.tensordot(ends, [(1 - x) * (1 - y), x * (1 - y), x * y, (1 - x) * y], 1)
    groups[rows, cols] = 1 + np.arange(len(ends))[:, None, None]
    return groups, ys


def _fold(quads: Array, is_creased: bool) -> Array:
    """Fold quads along the diagonal that climbs most, as hips and groins do.

    With `is_creased`, each that is not flat becomes two triangles, which repeat a corner.
    """
    a, b, c, d = quads[..., 1].T
    is_turned = np.abs(b - d) > np.abs(a - c) + _EPSILON
    quads = np.where(is_turned[:, None, None], np.roll(quads, 1, axis=1), quads)
    is_split = (np.abs(a + c - b - d) > 10 * _EPSILON) & is_creased
    halves = quads[is_split][:, [(0, 1, 2, 2), (2, 3, 0, 0)]].reshape(-1, 4, 3)
    return np.concatenate([quads[~is_split], halves])


def _skirts(shell: Shell, corners: Array, is_own: Mask) -> list[Array]:
    """Return the upright quads that close a shell wherever a facet stands out from the next."""
    rows, cols = np.nonzero(is_own)
    own, inwards, found = corners[rows, cols], -shell.facing, []
    for side, (x, y) in enumerate(COMPASS):
        edges = own[:, [side, (side + 1) % 4]]
        beyond = corners[rows + y, cols + x, :, 1][:, [(side + 3) % 4, (side + 2) % 4]]
        beyond, backing, ys = (
            inwards * each for each in (beyond, shell.backing[rows, cols, None], edges[..., 1])
        )
        is_open = (np.minimum(beyond, backing) - ys >= _EPSILON).any(axis=1)
        # If the next facet slopes past the backing, a gap would be left where it does.
        depths = np.where((beyond > backing).any(axis=1, keepdims=True), backing, beyond) - ys
        depths[depths < _EPSILON] = 0
        edges, rises = edges[is_open], inwards * depths[is_open, :, None] * (0, 1, 0)
        found.append(np.concatenate([edges[:, ::-1], edges + rises], axis=1))
    return found
