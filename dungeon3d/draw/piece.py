"""One box of a level on the graphics card: its surfaces, light, gates and sprites."""

from functools import cached_property

import moderngl
import numpy as np

from ..grids import Array, Box, crop, lookup, places
from ..level import Level
from ..light.lightmap import LAYERS, light_map, light_reach, map_points
from ..light.model import SAMPLES
from ..mesh.data import UP, Material, Mesh, MeshBuilder
from ..mesh.layout import lay_out
from ..mesh.surface import mesh_layout
from ..mesh.things import alike, cell_centres, find_gates, gate_offsets, gate_shape, repeated
from ..world.sprites import DEFAULT_YAW
from ..world.things import Things
from .gpu import Shader, upload
from .visibility import PIECE

_LIGHT_STEP = 32  # of 255; a moving gate changes the light this many times less often than itself


class Buffers:
    """Vertex data, and the vertex array through which each shader reads it."""

    def __init__(
        self, ctx: moderngl.Context, columns: dict[str, Array], indices: Array | None = None
    ) -> None:
        """Without `indices`, each row of the columns is an instance."""
        self._ctx, self._widths = ctx, {name: column.shape[1] for name, column in columns.items()}
        rows = np.concatenate(list(columns.values()), axis=1, dtype=np.float32, casting="unsafe")
        self.count = len(rows)
        self._vertices = ctx.buffer(rows)
        self._indices = None if indices is None else ctx.buffer(indices)
        self._arrays: dict[Shader, moderngl.VertexArray] = {}

    def array(self, shader: Shader) -> moderngl.VertexArray:
        if shader not in self._arrays:
            used = [name for name in self._widths if name in shader.program]
            layout = " ".join(
                f"{width}f" if name in used else f"{width}x4"
                for name, width in self._widths.items()
            )
            content = self._vertices, layout if self._indices else f"{layout}/i", *used
            self._arrays[shader] = self._ctx.vertex_array(shader.program, [content], self._indices)
        return self._arrays[shader]


class Surfaces:
    """A mesh, ready to draw."""

    def __init__(
        self, ctx: moderngl.Context, mesh: Mesh, light_uvs: Array, shifts: Array | float = 0
    ):
        self.parts, self.triangle_count = mesh.parts, mesh.triangle_count
        columns = {
            "in_position": mesh.positions + shifts,
            "in_uv": mesh.uvs,
            "in_light_uv": light_uvs,
            "in_normal": mesh.normals,
        }
        self.buffers = Buffers(ctx, columns, mesh.indices) if mesh.triangle_count else None


class Piece:
    """Each part is built when it is first needed, and again only if what it shows has changed."""

    def __init__(self, ctx: moderngl.Context, level: Level, box: Box, mode: str) -> None:
        self._ctx, self._level, self.box = ctx, level, box
        layout = lay_out(level, mode, box, PIECE)
        self.walls: Array = np.stack([layout.walls.starts, layout.walls.ends], axis=1) + box[:2]
        mesh = mesh_layout(level, layout)
        self.surfaces = Surfaces(ctx, mesh, self._light_uvs(mesh.positions, mesh.facings))
        self._all_gates = find_gates(level, box)
        self._things: Things | None = None
        self._revision = -1
        self._state = b""
        self._lit_with: Array = np.empty(0)
        self._may_be_stale = False
        self._gates: Surfaces | None = None
        self._sprites: dict[int, Buffers] | None = None
        self._light: moderngl.Texture | None = None

    def follow(self, things: Things) -> None:
        if things is self._things and things.revision == self._revision:
            return
        self._things, self._revision = things, things.revision
        state = things.opened[self.box.slices].tobytes() + things.scripted.tobytes()
        if state != self._state:
            self._state, self._gates, self._sprites = state, None, None
        self._may_be_stale = True

    @property
    def is_lit(self) -> bool:
        return self._light is not None

    def light(self) -> moderngl.Texture:
        if self._light is None:
            self._lit_with = self._light_input(self.box)
            layers = light_map(self._level, self.box, self._lit_with)
            self._light = upload(self._ctx, layers.reshape(-1, *layers.shape[2:]))
        elif self._may_be_stale:
            self._relight(self._light)
        self._may_be_stale = False
        return self._light

    def _relight(self, texture: moderngl.Texture) -> None:
        """Only round the gates and lights that have changed."""
        before, self._lit_with = self._lit_with, self._light_input(self.box)
        cols, rows = places(self._lit_with != before)
        if not len(cols):
            return
        reach = light_reach(self._level)
        cols, rows = cols + self.box.left - reach, rows + self.box.top - reach
        changed = Box(int(cols.min()), int(rows.min()), int(cols.max()) + 1, int(rows.max()) + 1)
        box = changed.grown(reach).clipped(self.box)
        left, top, _, _ = box.relative_to(self.box)
        for number, layer in enumerate(light_map(self._level, box, self._light_input(box))):
            corner = left * SAMPLES, top * SAMPLES + number * texture.height // LAYERS
            texture.write(layer, (*corner, layer.shape[1], layer.shape[0]))

    def gates(self) -> Surfaces | None:
        assert self._things is not None
        if self._gates is None and len(self._all_gates.cols):
            (mesh, light_uvs, owners), gates = self._shut_gates, self._all_gates
            cells = gates.rows, gates.cols
            openness = self._things.opened[cells] / 255
            offsets = gate_offsets(self._level, gates, openness, self._things.pushes[cells])
            self._gates = Surfaces(self._ctx, mesh, light_uvs, offsets[owners])
        return self._gates

    @cached_property
    def _shut_gates(self) -> tuple[Mesh, Array, Array]:
        """Their mesh, where it takes its light from however they move, and each vertex's gate."""
        level, gates = self._level, self._all_gates
        centres = cell_centres(level, gates.cols, gates.rows)
        batches, owners = [], []
        for look, is_door, spans_x, which in alike(gates):
            shape = gate_shape(level, is_door, spans_x)
            batches.append((Material(look), repeated(shape, centres[which])))
            owners.append(which.repeat(len(shape.positions)))
        mesh = MeshBuilder.of("gates", batches)
        return mesh, self._light_uvs(mesh.positions, mesh.facings), np.concatenate(owners)

    def sprites(self) -> dict[int, Buffers]:
        """The painted sprites, by tile."""
        assert self._things is not None
        if self._sprites is None:
            level, things = self._level, self._things
            cols, rows = level.find(level.is_billboard & ~things.scripted, self.box)
            tiles = level.grid[rows, cols] * (things.opened[rows, cols] == 0)
            feet = cell_centres(level, cols, rows)
            self._sprites = self.instances(tiles, feet, np.full(len(cols), DEFAULT_YAW))
        return self._sprites

    def instances(self, tiles: Array, feet: Array, yaws: Array) -> dict[int, Buffers]:
        light_uvs = self._light_uvs(feet, np.full(len(feet), UP))
        columns = {"in_foot": feet, "in_yaw": np.radians(yaws)[:, None], "in_light_uv": light_uvs}
        return {
            tile: Buffers(self._ctx, {name: rows[tiles == tile] for name, rows in columns.items()})
            for tile in np.flatnonzero(np.bincount(tiles)).tolist()
            if tile
        }

    def _light_uvs(self, positions: Array, facings: Array) -> Array:
        size = self.box.width * SAMPLES + 2, (self.box.height * SAMPLES + 2) * LAYERS
        return map_points(self._level, self.box, positions, facings) / np.array(size, np.float32)

    def _light_input(self, box: Box) -> Array:
        assert self._things is not None
        level, around = self._level, box.grown(light_reach(self._level))
        matters = lookup(level.is_gate | level.is_light, crop(level.grid, around))
        opened = crop(self._things.opened, around) * matters
        return np.where(opened == 255, opened, opened // _LIGHT_STEP * _LIGHT_STEP)
