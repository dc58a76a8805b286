"""Choosing a face's texture variant from its position alone, so that no edit changes it."""

import numpy as np

from ..level import CELL, Level
from .buffers import Faces, MaterialId

_EPSILON = 1e-3  # cells


def apply_variants(level: Level, material: MaterialId, faces: Faces) -> Faces:
    """Remap UVs that count cells into the material's mosaic of variants, if it has one."""
    cells = material.art(level).cells
    if cells == 1 or not len(faces.uvs):
        return faces
    sizes = faces.side_counts @ np.ones(4, np.int32)
    firsts = np.cumsum(sizes) - sizes
    x, y, z = faces.positions.take(firsts, axis=0).T.astype(float)
    east, up, south = faces.normals.take(firsts, axis=0).T
    col, row = level.to_grid(x, z)
    # Each line of walls begins elsewhere in the mosaic, so that facing walls differ.
    upright = col * south - row * east + np.rint(col * east + row * south), y / CELL
    wanted = np.where(up == 0, upright, (col, -row * up)).T
    gaps = wanted - faces.uvs.take(firsts, axis=0)
    # A curved wall's U follows its arc length, so it is not shifted.
    is_straight = np.abs(gaps - np.rint(gaps)).max(axis=1, keepdims=True) < _EPSILON
    shifts = (np.rint(gaps) % cells * is_straight).astype(np.float32)
    return faces._replace(uvs=(faces.uvs + shifts.repeat(sizes, axis=0)) / np.float32(cells))
