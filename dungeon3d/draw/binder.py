"""Binding a material for a draw call: its shader, its uniforms and its textures."""

import moderngl
import numpy as np

from ..scene.materials import Material
from ..scene.shaders import Uniforms
from .gpu import Shader, Textures, upload


class MaterialBinder:
    """Compiles shaders and uploads textures on first use, and sets a frame's uniforms once."""

    def __init__(self, ctx: moderngl.Context) -> None:
        self._ctx, self._textures = ctx, Textures(ctx)
        self._no_light = upload(ctx, np.zeros((1, 1, 4), np.uint8))
        self._shaders: dict[tuple[str, ...], Shader] = {}
        self._defines: tuple[str, ...] = ()
        self._uniforms: Uniforms = {}
        self._up_to_date: set[Shader] = set()

    def begin_frame(self, defines: tuple[str, ...], uniforms: Uniforms) -> None:
        """Set the #defines and uniforms that all materials share from now on."""
        self._defines, self._uniforms, self._up_to_date = defines, uniforms, set()

    def bind(self, material: Material) -> Shader:
        """Bind a material's textures, and return its shader with its uniforms set."""
        if material.picture:
            self._textures.of(material.picture).use(0)
        if material.bed:
            self._textures.of(material.bed).use(3)
        key = material.shader, *self._defines, *material.defines
        if not (shader := self._shaders.get(key)):
            shader = self._shaders[key] = Shader(self._ctx, *key)
        if shader not in self._up_to_date:
            shader.set(**self._uniforms)
            self._up_to_date.add(shader)
        shader.set(**material.uniforms)
        return shader

    def bind_lightmap(self, lightmap: moderngl.Texture | None) -> None:
        """Bind a chunk's lightmap, or one that gives no light."""
        (lightmap or self._no_light).use(1)
