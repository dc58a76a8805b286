"""A chunk's meshes for the page, with each vertex attribute no more exact than can be seen."""

from collections.abc import Callable

import numpy as np

from ...mesh.buffers import MaterialId
from ...scene.geometry import ChunkGeometry, LitMesh
from .packing import FixedPoint

# Steps to a unit. All chunks round their positions to one lattice, so they still fit each other.
# On a coarser one, cracks would show where the facets of a vault meet.
_POSITION_STEPS, _NORMAL_STEPS, _DAYLIGHT_STEPS = 4096, 32, 64
_TEXEL_STEPS, _LIGHT_TEXEL_STEPS = 4, 16
_SMALLEST_TEXTURE = 256  # texels a side; a smaller one is placed as exactly as this


def mesh_data(
    geometry: ChunkGeometry, lit: LitMesh, material_number: Callable[[MaterialId], int]
) -> dict[str, object]:
    """Return the `MeshData` of one of a chunk's meshes. `material_number` indexes the scene's."""
    attributes, parts = lit.attributes(), lit.mesh.parts
    sides = (max(part.material.art(geometry.level).still.shape[:2]) for part in parts)
    steps = {
        "in_position": _POSITION_STEPS,
        "in_normal": _NORMAL_STEPS,
        "in_daylight": _DAYLIGHT_STEPS,
        "in_uv": _TEXEL_STEPS * max(_SMALLEST_TEXTURE, *sides),
        "in_light_uv": _LIGHT_TEXEL_STEPS * np.array(geometry.lighting.lightmap.size),
    }
    # The shader tells walls, floors and ceilings apart by the sign of y, which must not be lost.
    attributes["in_normal"] = normals = attributes["in_normal"].copy()
    normals[:, 1] = np.sign(normals[:, 1]) * np.maximum(np.abs(normals[:, 1]), 1 / _NORMAL_STEPS)
    return {
        "columns": {
            name: {"width": rows.shape[1], "values": FixedPoint(rows, steps[name])}
            for name, rows in attributes.items()
        },
        "indices": lit.mesh.indices,
        "parts": [
            (material_number(part.material), part.triangles.start, part.triangles.stop)
            for part in parts
        ],
    }
