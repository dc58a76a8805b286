"""One box of a level on the graphics card: its surfaces, light, gates and sprites."""

import moderngl
import numpy as np

from ..grids import Array, Box, crop, lookup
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
        self.walls = np.stack([layout.walls.starts, layout.walls.ends], axis=1) + box[:2]
        mesh = mesh_layout(level, layout)
        self.surfaces = Surfaces(ctx, mesh, self._light_uvs(mesh.positions, mesh.facings))
        self._all_gates = find_gates(level, box)
        self._things: Things | None = None
        self._revision = -1
        self._state = self._light_state = b""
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
        if self._light and self._light_input().tobytes() != self._light_state:
            self._light = None

    @property
    def is_lit(self) -> bool:
        return self._light is not None

    def light(self) -> moderngl.Texture:
        if self._light is None:
            opened = self._light_input()
            layers = light_map(self._level, self.box, opened)
            self._light = upload(self._ctx, layers.reshape(-1, *layers.shape[2:]))
            self._light_state = opened.tobytes()
        return self._light

    def gates(self) -> Surfaces | None:
        assert self._things is not None
        if self._gates is None and len(self._all_gates.cols):
            level, gates = self._level, self._all_gates
            cells = gates.rows, gates.cols
            openness = self._things.opened[cells] / 255
            offsets = gate_offsets(level, gates, openness, self._things.pushes[cells])
            centres = cell_centres(level, gates.cols, gates.rows)
            batches, shifts = [], []
            for look, is_door, spans_x, which in alike(gates):
                shape = gate_shape(level, is_door, spans_x)
                batches.append((Material(look), repeated(shape, centres[which])))
                shifts.append(offsets[which].repeat(len(shape.positions), axis=0))
            mesh = MeshBuilder.of("gates", batches)
            # A gate takes its light from where it stands when shut.
            light_uvs = self._light_uvs(mesh.positions, mesh.facings)
            self._gates = Surfaces(self._ctx, mesh, light_uvs, np.concatenate(shifts))
        return self._gates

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

    def _light_input(self) -> Array:
        assert self._things is not None
        level, around = self._level, self.box.grown(light_reach(self._level))
        matters = lookup(level.is_gate | level.is_light, crop(level.grid, around))
        opened = crop(self._things.opened, around) * matters
        return np.where(opened == 255, opened, opened // _LIGHT_STEP * _LIGHT_STEP)
