"""Shader programs and textures on the GPU."""

from typing import Any, TypeAlias
from weakref import WeakKeyDictionary

import moderngl
import numpy as np

from ..errors import DungeonError
from ..grid import Array
from ..level.art import Art
from ..scene.shaders import shader_sources
from ..scene.textures import TextureSource

_SOFTWARE = ("llvmpipe", "softpipe", "Software", "Basic Render")

Texture: TypeAlias = moderngl.Texture | moderngl.TextureArray


class Shader:
    """A program compiled from `shaders/NAME.vert` and `.frag`, with some #defines."""

    def __init__(self, ctx: moderngl.Context, name: str, *defines: str) -> None:
        vertex, fragment = shader_sources("#version 330 core", name, defines)
        self.program = ctx.program(vertex_shader=vertex, fragment_shader=fragment)
        self.quad = ctx.vertex_array(self.program, [], skip_errors=True)  # for one with no inputs
        self._values: dict[str, object] = {}

    def set(self, **uniforms: object) -> None:
        """Set uniforms, skipping any that have not changed or that the compiler has dropped."""
        for name, value in uniforms.items():
            if self._values.get(name) != value:
                self._values[name] = value
                uniform: Any = self.program.get(name, None)
                if uniform is not None:
                    uniform.value = value


class Textures:
    """A cache that uploads each texture once, and frees it when no level uses its art."""

    def __init__(self, ctx: moderngl.Context) -> None:
        self._ctx = ctx
        # Blending between mipmaps takes a tenth of the frame on a processor.
        is_software = any(name in ctx.info["GL_RENDERER"] for name in _SOFTWARE)
        mipmaps = moderngl.NEAREST_MIPMAP_NEAREST if is_software else moderngl.NEAREST_MIPMAP_LINEAR
        self._filter = mipmaps, moderngl.NEAREST
        self._uploaded: WeakKeyDictionary[Art, dict[str, Texture]] = WeakKeyDictionary()

    def of(self, picture: TextureSource) -> Texture:
        """Return the GPU texture for a source, uploading it on first use."""
        kinds = self._uploaded.setdefault(picture.art, {})
        if picture.kind not in kinds:
            kinds[picture.kind] = self._upload(picture)
        return kinds[picture.kind]

    def _upload(self, picture: TextureSource) -> Texture:
        self._require_fit(picture.art)
        texels = picture.texels()
        texture: Texture
        if texels.ndim == 3:
            texture = upload(self._ctx, texels)
        else:
            layers, height, width, _ = texels.shape
            texture = self._ctx.texture_array((width, height, layers), 4, texels)
        if picture.has_mipmaps:
            texture.build_mipmaps()  # which also sets trilinear filtering
        if picture.is_pixel_art:
            texture.filter = self._filter
        texture.repeat_x, texture.repeat_y = picture.repeats
        return texture

    def _require_fit(self, art: Art) -> None:
        """Raise DungeonError if the art is larger than the GPU's largest texture."""
        limit = self._ctx.info["GL_MAX_TEXTURE_SIZE"]
        if max(art.still.shape) > limit:
            raise DungeonError(f"{art.path}: this graphics card takes {limit} pixels a side")


def upload(ctx: moderngl.Context, pixels: Array) -> moderngl.Texture:
    """Return a bilinear, clamped texture made from (height, width, RGBA) bytes."""
    texture = ctx.texture((pixels.shape[1], pixels.shape[0]), 4, np.ascontiguousarray(pixels))
    texture.repeat_x = texture.repeat_y = False
    return texture
