"""The shaders, textures and solids of a page. Levels share them, and refer to them by number."""

from collections.abc import Iterator, Sequence

import numpy as np
from PIL import Image

from ...scene.materials import Material, SolidMesh
from ...scene.shaders import Attributes, shader_sources
from ...scene.textures import TextureSource
from ..pictures import encode

_VERSION = "\n".join(
    [
        "#version 300 es",
        *(f"precision highp {kind};" for kind in ("float", "int", "sampler2DArray")),
    ]
)
_PHOTO_PIXELS = 256 * 256  # an opaque picture with more, in more colours than pixel art has,
_PHOTO_COLORS = 4096  # is stored as a JPEG
_MAX_PHOTO_SIDE = 4096  # pixels, of a floor picture; many phones take no larger texture


class Library:
    """Numbers the distinct programs and textures that a page's materials use."""

    def __init__(self) -> None:
        self._programs: dict[tuple[str, tuple[str, ...]], int] = {}
        self._pictures: dict[TextureSource, int] = {}
        self._meshes: dict[bytes, tuple[int, SolidMesh]] = {}

    def describe(self, material: Material, level_defines: Sequence[str]) -> dict[str, object]:
        """Return a material as the page reads it, adding its program and texture if new."""
        programs, pictures = self._programs, self._pictures
        program = material.shader, (*level_defines, *material.defines)
        return {
            "uniforms": material.uniforms,
            "blend": material.blend,
            "program": programs.setdefault(program, len(programs)),
            "picture": material.picture and pictures.setdefault(material.picture, len(pictures)),
            "bed": material.bed and pictures.setdefault(material.bed, len(pictures)),
            "mesh": material.mesh and self._mesh_number(material.mesh),
        }

    def _mesh_number(self, mesh: SolidMesh) -> int:
        """Return the number of a solid's mesh, which the levels of one theme share."""
        key = b"".join(rows.tobytes() for rows in mesh.attributes.values())
        return self._meshes.setdefault(key, (len(self._meshes), mesh))[0]

    def data(self) -> dict[str, object]:
        """Return the `LibraryData` of data.d.ts."""
        return {
            "programs": [shader_sources(_VERSION, *program) for program in self._programs],
            "meshes": [
                {"columns": float_columns(mesh.attributes), "indices": mesh.indices}
                for _, mesh in self._meshes.values()
            ],
        }

    def pictures(self) -> Iterator[dict[str, object]]:
        """Yield the `PictureData` of each texture, by number."""
        return map(_picture_data, self._pictures)


def float_columns(attributes: Attributes) -> dict[str, object]:
    """Return vertex attributes as `Columns`: float32, each with its number of components."""
    return {
        name: {"width": rows.shape[1], "values": rows.astype(np.float32)}
        for name, rows in attributes.items()
    }


def _picture_data(picture: TextureSource) -> dict[str, object]:
    """Return a texture's `PictureData`: raw texels, or a JPEG for a photograph."""
    texels = picture.texels()
    if picture.kind == "photo":
        # Each side is limited alone, as the picture is stretched over the level anyway.
        height, width = np.minimum(texels.shape[:2], _MAX_PHOTO_SIDE).tolist()
        texels = np.asarray(
            Image.fromarray(texels).resize((width, height), Image.Resampling.LANCZOS)
        )
    data = {
        "shape": texels.shape[:-1],
        "repeats": picture.repeats,
        "isPixelArt": picture.is_pixel_art,
        "hasMipmaps": picture.has_mipmaps,
    }
    if texels.ndim == 3 and texels[..., 3].size > _PHOTO_PIXELS and texels[..., 3].min() == 255:
        image = Image.fromarray(texels[..., :3])
        if not picture.is_pixel_art or not image.getcolors(_PHOTO_COLORS):
            return data | {"isJpeg": True, "bytes": encode(image, "JPEG")}
    return data | {"isJpeg": False, "bytes": texels.tobytes()}
