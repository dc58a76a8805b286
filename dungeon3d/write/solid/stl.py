"""Binary STL."""

import numpy as np

from ..signatures import HEAD
from .body import SolidMesh

_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("unused", "<u2")])


def stl(body: SolidMesh) -> bytes:
    """Encode a body as binary STL, with a blank header."""
    facets = np.zeros(len(body.triangles), _FACET)
    facets["corners"] = corners = body.points[body.triangles]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    facets["normal"] = normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-20)
    return bytes(HEAD) + len(facets).to_bytes(4, "little") + facets.tobytes()
