"""The shaders and pictures of a page. Levels name them by number, so each is stored once."""

from collections.abc import Sequence

from PIL import Image

from ...scene.materials import Material
from ...scene.shaders import shader_sources
from ...scene.textures import TextureSource
from ..files import encode

_VERSION = "\n".join(
    [
        "#version 300 es",
        *(f"precision highp {kind};" for kind in ("float", "int", "sampler2DArray")),
    ]
)
_PHOTO_PIXELS = 256 * 256  # an opaque picture with more, in more colours than pixel art has,
_PHOTO_COLORS = 4096  # is stored as a JPEG


class Library:
    def __init__(self) -> None:
        self._programs: dict[tuple[str, tuple[str, ...]], int] = {}
        self._pictures: dict[TextureSource, int] = {}

    def described(self, look: Material, level_defines: Sequence[str]) -> dict[str, object]:
        programs, pictures = self._programs, self._pictures
        program = look.shader, (*level_defines, *look.defines)
        return look._asdict() | {
            "program": programs.setdefault(program, len(programs)),
            "picture": look.picture and pictures.setdefault(look.picture, len(pictures)),
        }

    def data(self) -> dict[str, object]:
        return {
            "programs": [shader_sources(_VERSION, *program) for program in self._programs],
            "pictures": [_picture_data(picture) for picture in self._pictures],
        }


def _picture_data(picture: TextureSource) -> dict[str, object]:
    texels = picture.texels()
    data = {"shape": texels.shape[:-1], "repeats": picture.repeats, "isCrisp": picture.is_crisp}
    if texels.ndim == 3 and texels[..., 3].size > _PHOTO_PIXELS and texels[..., 3].min() == 255:
        image = Image.fromarray(texels[..., :3])
        if not picture.is_crisp or not image.getcolors(_PHOTO_COLORS):
            return data | {"isJpeg": True, "bytes": encode(image, "JPEG")}
    return data | {"isJpeg": False, "bytes": texels.tobytes()}
