"""Wavefront OBJ, with its MTL beside it and its textures in a folder."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from ..files import Chunks, encode
from ..grids import Array
from ..level import Level
from ..mesh.data import NORMALS, Faces, Material, Mesh
from ..mesh.surface import require_triangles
from ..mesh.things import (
    Gates,
    alike,
    cell_centres,
    crossed_quads,
    find_gates,
    gate_shape,
    repeated,
    sprite_kinds,
    thing_triangles,
)
from .columns import BATCH, column, joined, lines, safe_name
from .textures import texture_picture


def obj_files(level: Level, mesh: Mesh, path: Path, scale: float) -> dict[Path, Chunks]:
    require_triangles(level, mesh.triangle_count + thing_triangles(level))
    gates = find_gates(level)
    # Some importers allow each `usemtl` once, so secrets cannot use their wall's name.
    materials = {_name(level, part.material): part.material for part in mesh.parts}
    materials |= {_gate_name(level, look): Material(look) for look, *_ in alike(gates)}
    materials |= {_name(level, Material(tile)): Material(tile) for tile in sprite_kinds(level)}

    stem = safe_name(path.stem)
    files: dict[Path, Chunks] = {}
    library = []
    for name, material in materials.items():
        picture = texture_picture(material.art(level))
        texture = f"{stem}_textures/{_name(level, material)}"
        maps = {"map_Kd": (f"{texture}.png", picture)}
        if picture.mode == "RGBA":
            # three.js reads a mask's green, Blender its alpha.
            maps["map_d"] = f"{texture}_mask.png", Image.merge("RGBA", [picture.split()[3]] * 4)
        library += [f"newmtl {name}", "Kd 1 1 1", "Ks 0 0 0", "Ns 1", "illum 1"]
        library += [*(f"{key} {file}" for key, (file, _) in maps.items()), ""]
        files |= {path.parent / file: [encode(image)] for file, image in maps.values()}
    files[path.with_name(f"{stem}.mtl")] = ["\n".join(library).encode()]
    files[path] = _Writer(level, scale).write(mesh, gates, f"{stem}.mtl")
    return files


def _name(level: Level, material: Material) -> str:
    return safe_name(material.name(level))


def _gate_name(level: Level, look: int) -> str:
    name = _name(level, Material(look))
    return f"secret_{name}" if level.tiles[look].kind == "wall" else name


class _Writer:
    """Keeps count of the positions and UVs so far, which OBJ numbers from 1 through the file."""

    def __init__(self, level: Level, scale: float) -> None:
        self._level, self._scale = level, scale
        self._positions = self._uvs = 1

    def write(self, mesh: Mesh, gates: Gates, library: str) -> Iterator[bytes]:
        yield f"# dungeon3d\nmtllib {library}\n".encode()
        yield "".join(f"vn {x:g} {y:g} {z:g}\n" for x, y, z in NORMALS).encode()
        yield from self._surfaces(mesh)
        yield from self._gates(gates)
        level = self._level
        for index in sprite_kinds(level):
            name, shape = _name(level, Material(index)), crossed_quads(level.tiles[index])
            yield f"o {name}\nusemtl {name}\n".encode()
            feet = cell_centres(level, *level.cells_of(index))
            for first in range(0, len(feet), BATCH):
                text, faces = self._copies(shape, feet[first : first + BATCH])
                yield text + lines(faces)

    def _surfaces(self, mesh: Mesh) -> Iterator[bytes]:
        # Every vertex lies on a corner of a cell, at the foot or the top of the walls.
        level = self._level
        used = np.zeros((2, level.height + 1, level.width + 1), bool)
        corners = np.empty(mesh.vertex_count, np.int32)
        uv_keys, distinct_uvs = mesh.uvs.view(np.uint64).ravel(), []
        for batch in _batches(slice(0, mesh.vertex_count)):
            x, y, z = mesh.positions[batch].T
            cols, rows = (axis.astype(np.int32) for axis in level.to_grid(x, z))
            corners[batch] = ((y > 0) * np.int32(used.shape[1]) + rows) * used.shape[2] + cols
            distinct_uvs.append(_distinct(uv_keys[batch]))
        used.ravel()[corners] = True
        shared = np.flatnonzero(used)
        numbers = np.empty(used.size, np.int32)
        numbers[shared] = self._positions + np.arange(len(shared), dtype=np.int32)
        self._positions += len(shared)
        axes = level.to_world(np.arange(used.shape[2]), np.arange(used.shape[1]))
        xs, zs, ys = (
            column(self._scale * np.array(a, float))
            for a in (*axes, (0, level.settings.wall_height))
        )
        for batch in _batches(slice(0, len(shared))):
            tops, rows, cols = np.unravel_index(shared[batch], used.shape)
            yield lines(b"v ", xs[cols], b" ", ys[tops], b" ", zs[rows], b"\n")
        uvs, first_uv = _distinct(np.concatenate(distinct_uvs)), self._uvs
        yield self._uv_lines(uvs.view(np.float32).reshape(-1, 2))

        group = ""
        for part in mesh.parts:
            yield f"o {part.group}\n".encode() * (part.group != group)
            yield f"usemtl {_name(level, part.material)}\n".encode()
            group = part.group
            for batch in _batches(part.triangles):
                indices = mesh.indices[batch]
                own = slice(indices.min(), indices.max() + 1)
                uv_numbers = first_uv + np.searchsorted(uvs, uv_keys[own])
                vertices = _vertices(numbers.take(corners[own]), uv_numbers, mesh.facings[own])
                yield lines(_faces(vertices, indices - own.start))

    def _gates(self, gates: Gates) -> Iterator[bytes]:
        level, material = self._level, ""
        for look, is_door, spans_x, which in alike(gates):
            for batch in _batches(slice(0, len(which))):
                cols, rows = gates.cols[which[batch]], gates.rows[which[batch]]
                shape = gate_shape(level, is_door, spans_x)
                text, faces = self._copies(shape, cell_centres(level, cols, rows))
                names = joined(b"o door_" if is_door else b"o secret_", cols, b"_", rows, b"\n")
                name = _gate_name(level, look)
                switch = f"usemtl {name}\n".encode() * (name != material)
                material = name
                objects = lines(names, faces.view(f"S{faces.itemsize * len(shape.indices)}"))
                yield text + objects.replace(b"\n", b"\n" + switch, 1)

    def _copies(self, shape: Faces, origins: Array) -> tuple[bytes, Array]:
        """The `v` and `vt` lines of copies of a shape, and a column of their faces."""
        corners, which = np.unique(shape.positions, axis=0, return_inverse=True)
        x, y, z = (origins[:, None] + corners).reshape(-1, 3).T * self._scale
        numbers = self._positions + len(corners) * np.arange(len(origins))[:, None] + which.ravel()
        self._positions += len(x)
        copies = repeated(shape, origins)
        uv_numbers = np.tile(self._uvs + np.arange(len(shape.uvs)), len(origins))
        vertices = _vertices(numbers.ravel(), uv_numbers, np.asarray(copies.facings))
        text = lines(b"v ", x, b" ", y, b" ", z, b"\n") + self._uv_lines(shape.uvs)
        return text, _faces(vertices, copies.indices)

    def _uv_lines(self, uvs: Array) -> bytes:
        self._uvs += len(uvs)
        return lines(b"vt ", uvs[:, 0], b" ", uvs[:, 1], b"\n")


def _vertices(positions: Array, uvs: Array, facings: Array) -> Array:
    return joined(b" ", positions, b"/", uvs, b"/", (facings + ord("1")).view("S1"))


def _faces(vertices: Array, indices: Array) -> Array:
    return joined(b"f", vertices.take(indices).view(f"S{3 * vertices.itemsize}")[:, 0], b"\n")


def _batches(whole: slice) -> Iterator[slice]:
    return (slice(at, min(at + BATCH, whole.stop)) for at in range(whole.start, whole.stop, BATCH))


def _distinct(values: Array) -> Array:
    values = np.sort(values)
    return np.asarray(values[np.append(True, values[1:] != values[:-1])])
