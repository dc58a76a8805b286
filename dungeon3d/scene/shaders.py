"""The source of the shaders, which is valid as both GLSL 3.30 and GLSL ES 3.00."""

from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias

from ..grid import Array
from ..light import shading

_PACKAGE = Path(__file__).parents[1]
# A wheel has the shaders inside the package; a checkout has them beside it.
_SHADERS = next(
    path for path in (_PACKAGE / "shaders", _PACKAGE.parent / "shaders") if path.is_dir()
)

Attributes: TypeAlias = dict[str, Array]  # (n, width) for each input of a vertex shader
Uniforms: TypeAlias = dict[str, object]


def shader_sources(version: str, name: str, defines: Iterable[str]) -> tuple[str, str]:
    """Return `shaders/NAME.vert` and `.frag`, each after the #defines and `common.glsl`."""
    constants = {key: value for key, value in vars(shading).items() if key.isupper()}
    lines = [version, *(f"#define {define}" for define in defines)]
    lines += [
        f"#define {key} {'vec3' if isinstance(value, tuple) else ''}{value}"
        for key, value in constants.items()
        if not key.startswith("_")
    ]
    lines += [(_SHADERS / "common.glsl").read_text("utf-8"), "#line 1", ""]
    vertex, fragment = (
        "\n".join(lines) + (_SHADERS / f"{name}.{stage}").read_text("utf-8")
        for stage in ("vert", "frag")
    )
    return vertex, fragment
