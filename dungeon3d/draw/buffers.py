"""Vertex and index buffers on the GPU, with culling by subchunk."""

import moderngl
import numpy as np

from ..grid import Array
from ..mesh.buffers import MaterialId
from ..scene.geometry import LitMesh
from ..scene.shaders import Attributes
from ..visibility.subchunks import ALL_SUBCHUNKS
from .gpu import Shader


class VertexBuffers:
    """Interleaved vertex or instance data, and a vertex array object for each shader."""

    def __init__(
        self,
        ctx: moderngl.Context,
        attributes: Attributes,
        indices: Array | None = None,
        subchunks: Array | None = None,
        is_culled: bool = False,
    ) -> None:
        """Upload attributes. Without `indices`, each row of them is an instance.

        `subchunks` is the (n,) bitmask of each triangle or instance, for `show`. With them or
        with `is_culled`, a copy is held for `keep`.
        """
        self._ctx = ctx
        self._widths = {name: column.shape[1] for name, column in attributes.items()}
        rows = np.concatenate(list(attributes.values()), axis=1, dtype=np.float32, casting="unsafe")
        self.count = len(rows)
        self._vertices = ctx.buffer(rows)
        self._indices = None if indices is None else ctx.buffer(indices)
        self._arrays: dict[Shader, moderngl.VertexArray] = {}
        self._subchunks, self._shown = subchunks, ALL_SUBCHUNKS
        items = rows if indices is None else indices
        self._items = items if is_culled or subchunks is not None else None

    def has(self, attribute: str) -> bool:
        """Return whether the vertices or instances have an attribute."""
        return attribute in self._widths

    def show(self, subchunks: int) -> Array | None:
        """Draw only the triangles or instances that touch a bitmask of subchunks.

        Return the indices of those, or None if nothing has changed.
        """
        if self._subchunks is None or subchunks == self._shown:
            return None
        kept, self._shown = np.flatnonzero(self._subchunks & np.uint64(subchunks)), subchunks
        self.keep(kept)
        return kept

    def keep(self, kept: Array) -> None:
        """Draw only the triangles or instances that have these indices."""
        assert self._items is not None
        self.count, buffer = len(kept), self._indices or self._vertices
        if self.count:
            buffer.orphan()  # or the write would wait for the frame before
            buffer.write(self._items.take(kept, axis=0))

    def array(self, shader: Shader, mesh: "VertexBuffers | None" = None) -> moderngl.VertexArray:
        """Return the vertex array object that feeds these buffers to a shader.

        If these are instances of a `mesh`, it feeds that too.
        """
        if shader not in self._arrays:
            content = [each._content(shader) for each in (mesh, self) if each]
            indices = (mesh or self)._indices
            self._arrays[shader] = self._ctx.vertex_array(shader.program, content, indices)
        return self._arrays[shader]

    def _content(self, shader: Shader) -> tuple[object, ...]:
        """Describe the attributes that a shader uses, as moderngl takes them."""
        used = [name for name in self._widths if name in shader.program]
        layout = " ".join(
            f"{width}f" if name in used else f"{width}x4" for name, width in self._widths.items()
        )
        return self._vertices, layout if self._indices else f"{layout}/i", *used


class MeshBuffers:
    """A non-empty mesh on the GPU, sorted by material."""

    def __init__(
        self,
        ctx: moderngl.Context,
        lit: LitMesh,
        shifts: Array | float = 0,
        subchunks: Array | None = None,
    ) -> None:
        self.buffers = VertexBuffers(ctx, lit.attributes(shifts), lit.mesh.indices, subchunks)
        self._materials = [part.material for part in lit.mesh.parts]
        self._bounds = self._shown = [0, *(part.triangles.stop for part in lit.mesh.parts)]

    def show(self, subchunks: int) -> None:
        """Draw only the triangles that touch a bitmask of subchunks."""
        if (kept := self.buffers.show(subchunks)) is not None:
            self._shown = np.searchsorted(kept, self._bounds).tolist()

    @property
    def draw_ranges(self) -> list[tuple[MaterialId, int, int]]:
        """Each material that shows, with its first triangle and its number of triangles."""
        each = zip(self._materials, self._shown, self._shown[1:], strict=False)
        return [(material, first, stop - first) for material, first, stop in each if stop > first]
