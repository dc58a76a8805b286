"""Unconnected quads, of which all trim is built."""

from typing import NamedTuple

import numpy as np

from ...grid import Array, Floats, concat_rows, take_rows
from ...level import SQUARE, Level
from ...level.heights.stairs import CORNERS
from ..buffers import Faces, quad_indices

NO_SECRET = -1  # in `Quads.secrets`: the quad moves with no secret


class Quads(NamedTuple):
    """A table of quads. x and z are in the level's grid space; y is in world units."""

    corners: Floats  # (n, 4, 3) counter-clockwise; the texture's grain follows the first side
    clearance: Array  # (n,) complex: the direction to the open air where its light is sampled
    secrets: Array  # (n,) the secret that each moves with: row × width + column; or NO_SECRET

    def take(self, which: Array) -> "Quads":
        """Select quads by index or by mask."""
        return take_rows(self, which)


NO_QUADS = Quads(np.zeros((0, 4, 3), np.float32), np.zeros(0, complex), np.zeros(0, np.int64))


def points_3d(plan: Array, ys: Array) -> Floats:
    """Return (..., 3) points, from complex positions (x + i × z) and heights."""
    return np.stack(np.broadcast_arrays(plan.real, ys, plan.imag), axis=-1)


def make_quads(corners: Array, clearance: Array, secrets: Array | int = NO_SECRET) -> Quads:
    """Flatten (n, ..., 4, 3) corners into Quads, repeating the (n,) values to match."""
    each = int(np.prod(corners.shape[1:-2]))
    secrets = np.broadcast_to(secrets, len(corners))
    return Quads(corners.reshape(-1, 4, 3), clearance.repeat(each), secrets.repeat(each))


def ribbon(lower: Array, upper: Array) -> Floats:
    """Return (n, k − 1, 4, 3): the quads between two (n, k, 3) paths that run left to right."""
    return np.stack([lower[:, :-1], lower[:, 1:], upper[:, 1:], upper[:, :-1]], axis=2)


def join_quads(batches: list[Quads]) -> Quads:
    """Concatenate quads, dropping those that have no area."""
    joined = concat_rows(batches)
    return joined.take(_lengths(_area_normals(joined.corners)) > 1e-5)


def quad_faces(level: Level, found: Quads, texture_squares: int | None) -> Faces:
    """Convert quads to world-space faces, with flat normals and UVs.

    A texture that covers `texture_squares` squares is projected on to each quad's plane, so that it
    continues across neighbours. With None, each quad shows the whole texture.
    """
    corners = found.corners.copy()
    corners[..., 0], corners[..., 2] = level.to_world(corners[..., 0], corners[..., 2])
    normals = _normalize(np.round(_normalize(_area_normals(corners)), 4) + 0.0)
    if texture_squares:
        along = _normalize(corners[:, 1] - corners[:, 0] + corners[:, 2] - corners[:, 3])
        axes = np.stack([along, np.cross(normals, along)], axis=2)
        uvs = corners @ axes / (SQUARE * texture_squares)
        uvs -= np.floor(uvs[:, :1])
    else:
        uvs = np.broadcast_to(CORNERS, (len(corners), 4, 2))
    return Faces(
        corners.reshape(-1, 3).astype(np.float32),
        normals.astype(np.float32).repeat(4, axis=0),
        uvs.reshape(-1, 2).astype(np.float32),
        quad_indices(len(corners)),
    )


def _area_normals(corners: Array) -> Array:
    """Return the cross product of each quad's diagonals: a normal twice its area long."""
    return np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1])


def _lengths(vectors: Array) -> Array:
    return np.asarray(np.sqrt(vectors**2 @ np.ones(3)))


def _normalize(vectors: Array) -> Array:
    return np.asarray(vectors / _lengths(vectors)[:, None])
