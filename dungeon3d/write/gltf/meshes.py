"""The materials and meshes of a GLB."""

from collections.abc import Callable

import numpy as np

from ...grid import Array
from ...level import Level
from ...level.tiles import GAMMA
from ...light.shading import PEAK
from ...mesh.buffers import Faces, MaterialId
from ..files import encode
from ..textures import texture_picture
from .container import INDICES, VERTICES, Document, Entry

_NEAREST, _NEAREST_MIPMAP_NEAREST = 9728, 9984  # filters that importers keep unblurred
_CLAMP, _REPEAT = 33071, 10497
_UNLIT = "KHR_materials_unlit"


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
        self._baked, self._named = baked, escape_name
        self._materials: dict[MaterialId, int] = {}
        self._gains: dict[MaterialId, float] = {}
        self._samplers: dict[int, int] = {}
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
            self._materials[material] = self._document.add(
                "materials", self._material_entry(material)
            )
        return self._materials[material]

    def _material_entry(self, material: MaterialId) -> Entry:
        """Add a material's sampler, image and texture, and return its "materials" entry."""
        document, tile = self._document, material.tile_in(self._level)
        name = self._named(material.name(self._level))
        picture = texture_picture(material.art(self._level))
        self._gains[material] = 1.0
        if self._baked and not tile.is_billboard and not tile.is_cut_out:
            # Vertex colours cannot exceed 1 and lamplight can, so brighten the texture instead.
            gain = min(PEAK**0.5, 255 / max(int(np.asarray(picture).max()), 1))
            picture = picture.point(lambda value: min(round(value * gain), 255))
            self._gains[material] = gain

        wrap = _CLAMP if tile.is_billboard or tile.is_cut_out else _REPEAT
        if wrap not in self._samplers:
            filters = {"magFilter": _NEAREST, "minFilter": _NEAREST_MIPMAP_NEAREST}
            self._samplers[wrap] = document.add(
                "samplers", filters | {"wrapS": wrap, "wrapT": wrap}
            )
        view = document.add_view(np.frombuffer(encode(picture), np.uint8))
        image = document.add("images", {"name": name, "mimeType": "image/png", "bufferView": view})
        texture = {
            "index": document.add("textures", {"sampler": self._samplers[wrap], "source": image})
        }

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
