"""The materials and meshes of a GLB."""

from collections.abc import Callable
from functools import cache

import numpy as np

from ...grid import Array
from ...level import Level
from ...level.colors import GAMMA
from ...light.shading import PEAK
from ...mesh.buffers import Faces, MaterialId
from ..floor_picture import encode_floor_picture
from ..names import storey_name
from ..pictures import encode
from ..textures import brightened, texture_picture
from .container import INDICES, VERTICES, Document, Entry

_NEAREST, _NEAREST_MIPMAP_NEAREST = 9728, 9984  # filters that importers keep unblurred
_LINEAR, _LINEAR_MIPMAP_LINEAR = 9729, 9987
_CLAMP, _REPEAT = 33071, 10497
_UNLIT = "KHR_materials_unlit"
_LEAST_PICTURE_GAIN = 1.1  # a smaller one is not worth encoding the floor picture again


class Meshes:
    """Adds vertex data to a document, and each material and texture on its first use."""

    def __init__(
        self,
        document: Document,
        level: Level,
        scale: float,
        baked: bool,
        escape_name: Callable[[str], str],
    ) -> None:
        self._document, self._level, self._scale = document, level, np.float32(scale)
        self._baked, self._escape_name = baked, escape_name
        self._materials: dict[MaterialId, int] = {}
        self._gains: dict[MaterialId, float] = {}
        self._samplers: dict[tuple[int, int, int], int] = {}
        self._floor_texture = cache(self._add_floor_texture)  # all floors of a storey share it
        if baked:
            document.root["extensionsUsed"] = [_UNLIT]

    def primitives(
        self,
        material: MaterialId,
        faces: Faces,
        light: Array | None = None,
        counts: tuple[Array, Array] | None = None,
    ) -> Entry:
        """Store the vertex data of `faces`, and return a primitive template for `add_many`.

        `counts` splits the faces into several primitives, by their numbers of vertices and
        triangles; indices must then be relative to each primitive's first vertex. `light` is
        (vertices, 3) linear light to bake into vertex colours.
        """
        vertices, triangles = counts or np.array([[len(faces.positions)], [len(faces.indices)]])
        add = self._document.add_accessors
        attributes = {
            "POSITION": add(faces.positions, vertices, self._scaled, VERTICES, bounded=True),
            "NORMAL": add(faces.normals, vertices, target=VERTICES),
            "TEXCOORD_0": add(faces.uvs, vertices, _flip_v, VERTICES),
        }
        index = self._material(material)
        if light is not None:
            gain = self._gains[material]
            attributes["COLOR_0"] = add(
                light, vertices, lambda rows: _vertex_colors(rows, gain), VERTICES
            )
        # In 16 bits, the index 65535 is forbidden.
        width = np.uint16 if vertices.max() <= 65535 else np.uint32
        indices = add(
            faces.indices.ravel(), 3 * triangles, lambda rows: rows.astype(width), INDICES
        )
        return {"attributes": attributes, "indices": indices, "material": index}

    def _scaled(self, positions: Array) -> Array:
        return np.asarray(positions * self._scale, np.float32)

    def _material(self, material: MaterialId) -> int:
        """Return a material's index in the document, adding it if it is new."""
        if material not in self._materials:
            entry = self._material_entry(material)
            self._materials[material] = self._document.add("materials", entry)
        return self._materials[material]

    def _material_entry(self, material: MaterialId) -> Entry:
        """Add a material's sampler, image and texture, and return its "materials" entry."""
        tile, name = material.tile_in(self._level), self._escape_name(material.name(self._level))
        texture, self._gains[material] = (
            self._floor_texture(material.storey)
            if material.role == "picture"
            else self._add_tile_texture(material, name)
        )
        entry: Entry = {
            "name": name,
            "pbrMetallicRoughness": {"baseColorTexture": texture, "metallicFactor": 0},
        }
        if tile.is_cut_out:
            entry |= {"alphaMode": "MASK", "doubleSided": tile.is_billboard}
        if self._baked:
            entry["extensions"] = {_UNLIT: {}}
        elif tile.glows:
            entry |= {"emissiveTexture": texture, "emissiveFactor": [1, 1, 1]}
        return entry

    def _add_tile_texture(self, material: MaterialId, name: str) -> tuple[Entry, float]:
        """Add a tile's texture; return a reference to it, and the gain that brightened it."""
        tile = material.tile_in(self._level)
        picture, gain = texture_picture(material.art(self._level)), 1.0
        is_sprite = tile.is_billboard or tile.is_cut_out
        if self._baked and not is_sprite:
            gain = _gain_for(np.asarray(picture))
            picture = brightened(picture, gain)
        sampling = _NEAREST, _NEAREST_MIPMAP_NEAREST, _CLAMP if is_sprite else _REPEAT
        return self._add_texture(name, encode(picture), "image/png", sampling), gain

    def _add_floor_texture(self, storey: int) -> tuple[Entry, float]:
        """Add a storey's floor picture; return a reference to it, and its gain."""
        level = self._level.all_storeys[storey]
        art, name = level.floor_picture, storey_name(level, "floor_picture")
        assert art is not None
        gain = _gain_for(art.still[..., :3]) if self._baked else 1.0
        gain = gain if gain > _LEAST_PICTURE_GAIN else 1.0
        picture = encode_floor_picture(art, gain)
        sampling = _LINEAR, _LINEAR_MIPMAP_LINEAR, _CLAMP
        return self._add_texture(name, picture.data, picture.media_type, sampling), gain

    def _add_texture(
        self, name: str, data: bytes, media_type: str, sampling: tuple[int, int, int]
    ) -> Entry:
        """Add an image file as a texture with a mag filter, min filter and wrap; refer to it."""
        document, (magnify, minify, wrap) = self._document, sampling
        if sampling not in self._samplers:
            sampler = {"magFilter": magnify, "minFilter": minify, "wrapS": wrap, "wrapT": wrap}
            self._samplers[sampling] = document.add("samplers", sampler)
        view = document.add_view(np.frombuffer(data, np.uint8))
        image = document.add("images", {"name": name, "mimeType": media_type, "bufferView": view})
        texture = {"sampler": self._samplers[sampling], "source": image}
        return {"index": document.add("textures", texture)}


def _gain_for(pixels: Array) -> float:
    """Return the factor by which to brighten a texture for baked light, without clipping it.

    Vertex colours cannot exceed 1 and lamplight can, so the texture is brightened instead.
    """
    return float(min(PEAK**0.5, 255 / max(int(pixels.max()), 1)))


def _flip_v(uvs: Array) -> Array:
    """Flip V in (n, 2) UVs, as glTF's textures start at the top."""
    flipped = uvs.copy()
    flipped[:, 1] = 1 - uvs[:, 1]
    return flipped


def _vertex_colors(light: Array, gain: float) -> Array:
    """Convert (n, 3) linear light to vertex colours for a texture brightened by `gain`.

    Our shader multiplies sRGB texels by √light, whereas glTF multiplies linear ones.
    """
    factors = np.sqrt(light.T, dtype=np.float32, order="C") / np.float32(gain)
    factors /= np.maximum(factors.max(axis=0), 1)
    return np.stack(tuple(factors**GAMMA), axis=1)  # as floats, because Godot 3 misreads integers
