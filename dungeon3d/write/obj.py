"""Wavefront OBJ, with its MTL beside it and its textures in a folder."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from ..grid import Array, concat_rows
from ..grid.grouping import group_by, run_begins, weld
from ..level import Level
from ..level.gates import Gates, find_gates
from ..level.sector_map import SectorMap, build_sector_map
from ..level.things import home_cells, painted_yaws, things_of
from ..mesh.buffers import Faces, MaterialId, Mesh, MeshBuilder
from ..mesh.shapes import gate_shape, instance_shape, rotate_shape, sprite_kinds, sprite_shape
from ..mesh.surface import whole_mesh
from .columns import BATCH, join_columns, lines
from .decor import WholeDecor, decor_within_limit, require_decor_within_limit
from .files import ByteStream
from .floor_picture import encode_floor_picture
from .names import UniqueNames, place_names, safe_name, storey_name
from .pictures import encode
from .textures import texture_picture

# Godot sets its metalness from both Ns and Ks, and the later one wins.
_MATTE = ("Kd 1 1 1", "Ns 1", "Ks 0 0 0", "illum 1")


class _ObjMaterial(NamedTuple):
    """An OBJ material: a mesh material, and whether this is its copy for secrets.

    Some importers allow each `usemtl` only once, so a secret cannot share its wall's material.
    """

    material: MaterialId
    on_secret: bool = False

    def name(self, level: Level) -> str:
        """Return the material's name, before it is made safe and unique."""
        return "secret_" * self.on_secret + self.material.name(level)


class _Storey(NamedTuple):
    """What one storey has besides its surfaces."""

    level: Level
    sector_map: SectorMap
    gates: Gates
    decor: WholeDecor


def obj_files(level: Level, path: Path, mesh: str, scale: float) -> dict[Path, ByteStream]:
    """Export the level as an OBJ file, its MTL and its textures. `mesh` is the mesh mode."""
    require_decor_within_limit(level)
    return mesh_files(level, whole_mesh(level, mesh), path, scale)


def mesh_files(level: Level, mesh: Mesh, path: Path, scale: float) -> dict[Path, ByteStream]:
    """Make the OBJ, MTL and texture files for `mesh` and the level's gates, sprites and decor."""
    all_decor = decor_within_limit(level, mesh.triangle_count, shares_meshes=False)
    sector_maps = list(map(build_sector_map, level.all_storeys))
    all_gates = map(find_gates, sector_maps)
    storeys = list(map(_Storey, level.all_storeys, sector_maps, all_gates, all_decor))
    used = {_ObjMaterial(part.material) for part in mesh.parts}
    for storey, _, gates, decor in storeys:
        used |= {_gate_material(level, tile) for tile in np.unique(gates.texture_tiles).tolist()}
        used |= {_ObjMaterial(MaterialId(tile)) for tile in (*sprite_kinds(storey), *decor.sprites)}
        used |= {_ObjMaterial(each.material) for each in decor.trim}
    # Sorted, so that the built-in tiles keep their names.
    material_names = UniqueNames()
    names = {usage: material_names.unique(usage.name(level)) for usage in sorted(used)}

    stem, file_names = safe_name(path.stem), UniqueNames()
    files: dict[Path, bytes] = {}
    maps: dict[MaterialId, list[str]] = {}
    materials = sorted({usage.material for usage in used})
    for storey in level.all_storeys:
        floors = [each for each in materials if each[1:] == ("picture", storey.storey)]
        if storey.floor_picture and floors:
            picture = encode_floor_picture(storey.floor_picture)
            name = file_names.unique(storey_name(storey, "floor_picture"))
            file = f"{stem}_textures/{name}{picture.suffix}"
            files[path.parent / file] = picture.data
            maps |= {material: [f"map_Kd {file}"] for material in floors}
    for material in [each for each in materials if each not in maps]:
        maps[material] = []
        for key, ending, image in _texture_maps(texture_picture(material.art(level))):
            file = f"{stem}_textures/{file_names.unique(material.name(level) + ending)}.png"
            files[path.parent / file] = encode(image)
            maps[material].append(f"{key} {file}")
    library = (
        line
        for usage in names
        for line in (f"newmtl {names[usage]}", *_MATTE, *maps[usage.material], "")
    )
    files[path.with_name(f"{stem}.mtl")] = "\n".join(library).encode()
    header = f"# dungeon3d\nmtllib {stem}.mtl\n"
    text = _Writer(storeys, scale, names).write(mesh, header)
    return {file: [data] for file, data in files.items()} | {path: text}


def _texture_maps(picture: Image.Image) -> Iterator[tuple[str, str, Image.Image]]:
    """Yield the MTL keyword, file name ending and image of each texture map of a material."""
    yield "map_Kd", "", picture
    if picture.mode == "RGBA":  # three.js reads a mask's green, Blender its alpha
        yield "map_d", "_mask", Image.merge("RGBA", [picture.getchannel("A")] * 4)


def _gate_material(level: Level, tile: int) -> _ObjMaterial:
    """Return the OBJ material of a door or secret that is textured like this tile."""
    return _ObjMaterial(MaterialId(tile), on_secret=level.tiles[tile].kind == "wall")


class _Writer:
    """Formats an OBJ's text, tracking the file-wide, 1-based numbers of `v`, `vt` and `vn`."""

    def __init__(
        self, storeys: list[_Storey], scale: float, names: Mapping[_ObjMaterial, str]
    ) -> None:
        self._storeys, self._scale, self._names = storeys, scale, names
        self._tiles = storeys[0].level.settings.tiles_and_decor
        self._next = {b"v": 1, b"vt": 1, b"vn": 1}

    def write(self, mesh: Mesh, header: str) -> Iterator[bytes]:
        """Yield the whole file: the header, surfaces, gates, sprites, trim and scatter.

        Each material is used once, for all storeys.
        """
        yield header.encode()
        yield from self._surfaces(mesh)
        yield from self._gates()
        for index in sorted({tile for each in self._storeys for tile in sprite_kinds(each.level)}):
            name = self._names[_ObjMaterial(MaterialId(index))]
            yield f"o {name}\nusemtl {name}\n".encode()
            shape = sprite_shape(self._tiles[index])
            for level, sector_map, *_ in self._storeys:
                things = things_of(level, index)
                feet = sector_map.floor_points(things["col"], things["row"])
                yield from self._sprites(shape, feet, painted_yaws(level, *home_cells(things)))
        decor = [each.decor for each in self._storeys]
        trim = [(each.material, each.faces) for own in decor for each in own.trim]
        for material in sorted({material for material, _ in trim}):
            group = f"trim_{self._names[_ObjMaterial(material)]}"
            batches = [each for each in trim if each[0] == material]
            yield from self._surfaces(MeshBuilder.of(group, batches))
        for index in sorted({tile for each in decor for tile in each.sprites}):
            name = self._names[_ObjMaterial(MaterialId(index))]
            yield f"o scatter_{name}\nusemtl {name}\n".encode()
            placed = concat_rows([each.sprites[index] for each in decor if index in each.sprites])
            yield from self._sprites(sprite_shape(self._tiles[index]), placed.feet, placed.yaws)

    def _sprites(self, shape: Faces, feet: Array, yaws: Array) -> Iterator[bytes]:
        """Yield a copy of `shape` at each of (n, 3) positions, turned to (n,) whole degrees."""
        step = max(BATCH * 4 // len(shape.indices), 1)
        for yaw, own in group_by(yaws.astype(int)):
            turned = rotate_shape(shape, yaw)
            for first in range(0, len(own), step):
                text, faces = self._instances(turned, feet[own[first : first + step]])
                yield text + lines(faces)

    def _surfaces(self, mesh: Mesh) -> Iterator[bytes]:
        """Yield a mesh's welded vertices, then its faces by object and material."""
        numbers = []
        for keyword, rows in (b"v", mesh.positions), (b"vt", mesh.uvs), (b"vn", mesh.normals):
            text, each = self._welded_lines(keyword, rows)
            numbers.append(each)
            yield from text
        group = ""
        for part in mesh.parts:
            yield f"o {part.group}\n".encode() * (part.group != group)
            yield f"usemtl {self._names[_ObjMaterial(part.material)]}\n".encode()
            group = part.group
            for batch in _batches(part.triangles):
                indices = mesh.indices[batch]
                own = slice(indices.min(), indices.max() + 1)
                yield lines(_faces([each[own] for each in numbers], indices - own.start))

    def _gates(self) -> Iterator[bytes]:
        """Yield one named object for each secret, and for each leaf of a door."""
        material = ""
        groups = [
            (level, gates.take(which))
            for level, _, gates, _ in self._storeys
            for which in gates.by_shape(level)
        ]
        for level, gates in sorted(groups, key=lambda group: group[1].texture_tiles[0]):
            for batch in _batches(slice(0, len(gates.cols))):
                alike = gates.take(np.arange(batch.start, batch.stop))
                shape = gate_shape(level, alike)
                text, faces = self._instances(shape, alike.feet(level))
                kind = b"o door_" if alike.is_door[0] else b"o secret_"
                places = place_names(level, alike.cols, alike.rows, alike.leaves)
                names = join_columns(kind, places, b"\n")
                name = self._names[_gate_material(level, int(alike.texture_tiles[0]))]
                usemtl = f"usemtl {name}\n".encode() * (name != material)
                material = name
                objects = lines(names, faces.view(f"S{faces.itemsize * len(shape.indices)}"))
                yield text + objects.replace(b"\n", b"\n" + usemtl, 1)

    def _instances(self, shape: Faces, origins: Array) -> tuple[bytes, Array]:
        """Format copies of `shape` at (n, 3) `origins`: their vertex lines and an `f` column."""
        corners, which = weld(shape.positions + np.float32(0))
        positions = (origins[:, None] + shape.positions[corners]).reshape(-1, 3)
        numbers = [
            (self._next[b"v"] + len(corners) * np.arange(len(origins))[:, None] + which).ravel()
        ]
        self._next[b"v"] += len(positions)
        text = [self._lines(b"v", positions)]
        for keyword, rows in (b"vt", shape.uvs), (b"vn", shape.normals):
            more, each = self._welded_lines(keyword, rows)
            text += more
            numbers.append(np.tile(each, len(origins)))
        return b"".join(text), _faces(numbers, instance_shape(shape, origins).indices)

    def _welded_lines(self, keyword: bytes, rows: Array) -> tuple[Iterator[bytes], Array]:
        """Weld equal rows; return the lines of the distinct ones, and each row's OBJ number."""
        if keyword == b"vn":  # normals repeat in long runs, so weld only the first of each
            begins = np.flatnonzero(run_begins(*rows.T))
            firsts, numbers = weld(rows[begins])
            firsts, numbers = begins[firsts], numbers.repeat(np.diff(begins, append=len(rows)))
        else:
            firsts, numbers = weld(rows)
        numbers += self._next[keyword]
        self._next[keyword] += len(firsts)
        batches = _batches(slice(0, len(firsts)))
        return (self._lines(keyword, rows.take(firsts[each], axis=0)) for each in batches), numbers

    def _lines(self, keyword: bytes, rows: Array) -> bytes:
        """Format one `v`, `vt` or `vn` line for each row, scaling positions."""
        values = rows * self._scale if keyword == b"v" else rows
        return lines(keyword, *(field for axis in values.T for field in (b" ", axis)), b"\n")


def _faces(numbers: list[Array], indices: Array) -> Array:
    """Format a column of `f` lines from (m, 3) indices into per-vertex v, vt and vn numbers."""
    positions, uvs, normals = numbers
    vertices = join_columns(b" ", positions, b"/", uvs, b"/", normals)
    return join_columns(b"f", vertices.take(indices).view(f"S{3 * vertices.itemsize}")[:, 0], b"\n")


def _batches(whole: slice) -> Iterator[slice]:
    """Split a slice into slices of at most `BATCH` rows."""
    return (slice(at, min(at + BATCH, whole.stop)) for at in range(whole.start, whole.stop, BATCH))
