"""Which variant of a texture a face shows. It follows from the place alone, so no edit moves it."""

import numpy as np

from ..level import CELL, Level
from .buffers import Faces, MaterialId

_SLACK = 1e-3


def varied(level: Level, material: MaterialId, faces: Faces) -> Faces:
    """Faces whose UVs count cells, with UVs into the material's mosaic if it is one."""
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
    # A curve's texture follows its own length, and stays as it is.
    is_straight = np.abs(gaps - np.rint(gaps)).max(axis=1, keepdims=True) < _SLACK
    shifts = (np.rint(gaps) % cells * is_straight).astype(np.float32)
    return faces._replace(uvs=(faces.uvs + shifts.repeat(sizes, axis=0)) / np.float32(cells))
