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
        self._corners = ctx.buffer(reserve=24, dynamic=True)
        content = self._corners, "3f 3f/i", "in_low", "in_high"
        self._array = ctx.vertex_array(self._shader.program, [content])

    def shows(self, target: moderngl.Framebuffer, camera: Camera, boxes: Array) -> bool:
        """Return whether any pixel of some boxes would show, given as (n, 2, 3) world corners.

        Depth testing and back-face culling must be on. It waits for the GPU.
        """
        corners = (boxes - camera.position).astype(np.float32)
        gaps = np.linalg.norm(np.clip(0, corners[:, 0], corners[:, 1]), axis=1)
        if gaps.min() < _NEAR_PLANES * camera.near:
            return True
        self._corners.orphan(corners.nbytes)
        self._corners.write(corners)
        self._shader.set(u_matrix=tuple(camera.matrix.ravel().tolist()))
        target.depth_mask, self._ctx.blend_func = False, (moderngl.ZERO, moderngl.ONE)
        self._ctx.enable(moderngl.BLEND)  # which leaves the colours as they are
        with self._query:
            self._array.render(moderngl.TRIANGLE_STRIP, _STRIP, instances=len(boxes))
        self._ctx.disable(moderngl.BLEND)
        target.depth_mask = True
        return bool(self._query.samples)
