"""Loose quads, of which all trim is made."""

from typing import NamedTuple

import numpy as np

from ...grid import Array, Floats, concat_rows, take_rows
from ...level import CELL, Level
from ..buffers import Faces, quad_indices

STILL = -1  # in place of a secret


class Quads(NamedTuple):
    """x and z count cells in the level's grid space; y is in world units."""

    corners: Floats  # (n, 4, 3) counter-clockwise; the texture's grain follows the first side
    clearance: Array  # (n,) complex: from each to open air, where it takes its light
    secrets: Array  # (n,) the secret that each moves with: row × width + column; or STILL

    def take(self, which: Array) -> "Quads":
        return take_rows(self, which)


def points(plan: Array, ys: Array) -> Floats:
    """(..., 3) from complex places on the plan and their heights."""
    return np.stack(np.broadcast_arrays(plan.real, ys, plan.imag), axis=-1)


def quads(corners: Array, clearance: Array, secrets: Array | int = STILL) -> Quads:
    """From (n, ..., 4, 3) corners, with the other two the same for all that follow one `n`."""
    each = int(np.prod(corners.shape[1:-2]))
    secrets = np.broadcast_to(secrets, len(corners))
    return Quads(corners.reshape(-1, 4, 3), clearance.repeat(each), secrets.repeat(each))


def ribbon(lower: Array, upper: Array) -> Floats:
    """(n, k − 1, 4, 3): the quads between two (n, k, 3) paths that run from left to right."""
    return np.stack([lower[:, :-1], lower[:, 1:], upper[:, 1:], upper[:, :-1]], axis=2)


def together(batches: list[Quads]) -> Quads:
    """Without those that have no area."""
    joined = concat_rows(batches)
    return joined.take(_lengths(_crosswise(joined.corners)) > 1e-5)


def faces(level: Level, found: Quads, texture_cells: int | None) -> Faces:
    """A texture of so many cells is laid on flat and carries on next door; None shows it whole."""
    corners = found.corners.copy()
    corners[..., 0], corners[..., 2] = level.to_world(corners[..., 0], corners[..., 2])
    normals = _units(np.round(_units(_crosswise(corners)), 4) + 0.0)
    if texture_cells:
        along = _units(corners[:, 1] - corners[:, 0] + corners[:, 2] - corners[:, 3])
        uvs = corners @ np.stack([along, np.cross(normals, along)], axis=2) / (CELL * texture_cells)
        uvs -= np.floor(uvs[:, :1])
    else:
        uvs = np.broadcast_to([(0, 0), (1, 0), (1, 1), (0, 1)], (len(corners), 4, 2))
    return Faces(
        corners.reshape(-1, 3).astype(np.float32),
        normals.astype(np.float32).repeat(4, axis=0),
        uvs.reshape(-1, 2).astype(np.float32),
        quad_indices(len(corners)),
    )


def _crosswise(corners: Array) -> Array:
    return np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1])


def _lengths(vectors: Array) -> Array:
    return np.asarray(np.sqrt(vectors**2 @ np.ones(3)))


def _units(vectors: Array) -> Array:
    return np.asarray(vectors / _lengths(vectors)[:, None])
