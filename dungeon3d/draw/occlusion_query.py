"""Hardware occlusion queries, which tell whether anything in a box could show."""

import moderngl
import numpy as np

from ..grid import Array
from ..visibility.camera import Camera
from .gpu import Shader

_STRIP = 14  # vertices of a box in bounds.vert
_NEAR_PLANES = 4  # a box within so many times the near plane's distance may be clipped by it


class OcclusionQuery:
    """Tests boxes against the depth of what has been drawn so far."""

    def __init__(self, ctx: moderngl.Context) -> None:
        self._ctx = ctx
        self._shader, self._query = Shader(ctx, "bounds", "FLAT"), ctx.query(samples=True)

    def shows(self, target: moderngl.Framebuffer, camera: Camera, bounds: Array) -> bool:
        """Return whether any pixel of a box would show, given its (2, 3) lowest and highest corner.

        Depth testing and back-face culling must be on. It waits for the GPU.
        """
        low, high = bounds - camera.position
        if np.linalg.norm(np.clip(0, low, high)) < _NEAR_PLANES * camera.near:
            return True
        self._shader.set(
            u_matrix=tuple(camera.matrix.ravel().tolist()),
            u_eye=camera.position,
            u_low=tuple(bounds[0].tolist()),
            u_high=tuple(bounds[1].tolist()),
        )
        target.depth_mask, self._ctx.blend_func = False, (moderngl.ZERO, moderngl.ONE)
        self._ctx.enable(moderngl.BLEND)  # which leaves the colours as they are
        with self._query:
            self._shader.quad.render(moderngl.TRIANGLE_STRIP, _STRIP)
        self._ctx.disable(moderngl.BLEND)
        target.depth_mask = True
        return bool(self._query.samples)
