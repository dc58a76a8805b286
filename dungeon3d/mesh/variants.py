"""Choosing a face's texture variant from its position alone, so that no edit changes it."""

import numpy as np

from ..level import SQUARE, Level
from .buffers import Faces, MaterialId

_EPSILON = 1e-3  # squares


def apply_variants(level: Level, material: MaterialId, faces: Faces) -> Faces:
    """Remap UVs that count squares into the material's mosaic of variants, if it has one.

    The floor picture is stretched over the whole level instead.
    """
    if material.role == "picture":
        cols, rows = level.to_grid(faces.positions[:, 0], faces.positions[:, 2])
        return faces._replace(uvs=np.stack([cols / level.width, 1 - rows / level.height], axis=1))
    side = material.art(level).squares
    if side == 1 or not len(faces.uvs):
        return faces
    sizes = faces.side_counts @ np.ones(4, np.int32)
    firsts = np.cumsum(sizes) - sizes
    x, y, z = faces.positions.take(firsts, axis=0).T.astype(float)
    east, up, south = faces.normals.take(firsts, axis=0).T
    col, row = (each / level.square_cells for each in level.to_grid(x, z))
    # Each line of walls begins elsewhere in the mosaic, so that facing walls differ.
    upright = col * south - row * east + np.rint(col * east + row * south), y / SQUARE
    wanted = np.where(up == 0, upright, (col, -row * up)).T
    gaps = wanted - faces.uvs.take(firsts, axis=0)
    # A curved wall's U follows its arc length, so it is not shifted.
    is_straight = np.abs(gaps - np.rint(gaps)).max(axis=1, keepdims=True) < _EPSILON
    shifts = (np.rint(gaps) % side * is_straight).astype(np.float32)
    return faces._replace(uvs=(faces.uvs + shifts.repeat(sizes, axis=0)) / np.float32(side))
