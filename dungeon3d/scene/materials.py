"""How each thing is drawn: its shader, switches, picture and uniforms."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from ..grid import Array
from ..level import Level
from ..level.tiles import Tile, linear_color
from ..level.top_view import height_tint
from ..light.shading import LAMP_RANGE, PEAK, TORCH, ambient_tint
from ..light.sky import sky_of
from ..light.traced.tracer import needs_solid_light
from ..mesh.buffers import Faces, MaterialId
from ..mesh.shapes import sprite_shape
from .textures import Kind, TextureSource

SMALLEST_SPRITE = 2.0  # pixels; sprites shrink to nothing on the way there
_SURVEY_AMBIENT = 0.42  # from above, the plan matters more than the mood
_THEMED_SURVEY_AMBIENT = 0.85  # its art is darker
_DARKEN = "ZERO", "SRC_COLOR"
_SCREEN = "ONE_MINUS_DST_COLOR", "ONE"  # never clips

Uniforms: TypeAlias = dict[str, object]


class Material(NamedTuple):
    shader: str
    defines: tuple[str, ...]  # beside those of the level
    uniforms: Uniforms
    picture: TextureSource | None = None
    # OpenGL's names of the two factors. What is blended is drawn last, and only where lamps show.
    blend: tuple[str, str] | None = None
    vertices: int = 4  # of the strip that is drawn for each sprite


def level_defines(level: Level, shading: str) -> tuple[str, ...]:
    is_on = {
        "DAYLIGHT": sky_of(level),
        "RELIEF": level.with_roofs and level.has_heights,
        "CORNERS": not needs_solid_light(level),  # which has the shade of the corners in it already
    }
    settings, defines = level.settings, [define for define, wanted in is_on.items() if wanted]
    if settings.ambient_color:
        defines.append(f"AMBIENT_COLOR {_glsl(ambient_tint(settings.ambient_color))}")
    if settings.fog and not level.with_roofs:
        thickness = (LAMP_RANGE / settings.fog_distance) ** 2
        defines.append(f"FOG {_glsl([*np.divide(settings.fog, 255), thickness])}")
    return shading.upper(), *defines


def level_uniforms(level: Level, is_survey: bool, flicker: float = 1) -> Uniforms:
    """Those of every shader, but for the camera's and the time."""
    settings, is_inside = level.settings, not is_survey
    ambient = settings.ambient if is_inside else max(settings.ambient, _SURVEY_AMBIENT)
    if is_survey and settings.ambient_color:
        ambient = max(ambient, _THEMED_SURVEY_AMBIENT)
    corners = 0, settings.wall_height if not level.has_outside else 1e4
    return {
        "u_fog": is_inside / LAMP_RANGE,
        "u_lights": (ambient, is_inside * TORCH, PEAK * flicker),
        "u_corners": corners,
        "u_relief": height_tint(level),
        "u_texture": 0,
        "u_light_map": 1,
    }


def flickers(level: Level) -> bool:
    """The sun is in the same texture as the lamps, and must not."""
    return not sky_of(level)


def sky_material(level: Level) -> Material | None:
    sky = level.settings.sky
    return Material("sky", (), {}, TextureSource("panorama", sky)) if sky else None


def surface_material(level: Level, material: MaterialId, shading: str = "lit") -> Material:
    tile = material.tile_in(level)
    is_on = {"RIPPLES": tile.ripples and not material.role, "CUT_OUT": tile.is_cut_out}
    defines = tuple(define for define, wanted in is_on.items() if wanted)
    if shading == "flat":
        return Material("surface", defines, {"u_color": _plain(tile)})
    kind: Kind = "decal" if tile.is_cut_out else "surface"
    return Material("surface", defines, {}, TextureSource(kind, material.art(level)))


def sprite_materials(level: Level, index: int) -> list[Material]:
    """Each is a strip for every sprite. Whoever draws them adds `u_frame` and `u_range`."""
    tile = level.settings.tiles_and_decor[index]
    assert tile.art is not None
    directions, frames = tile.art.pixels.shape[:2]
    size: Uniforms = {"u_size": (tile.sprite_width, tile.sprite_height)}
    body = {
        "u_frames": frames,
        "u_directions": directions,
        "u_glows": tile.glows,
        "u_color": _plain(tile),
    }
    defines = _solid(tile) if tile.shape == "chest" else ()
    vertices = len(_strip(sprite_shape(tile))) if defines else 4
    looks = [
        Material(
            "sprite", defines, size | body, TextureSource("sheet", tile.art), vertices=vertices
        )
    ]
    if level.settings.shadows and not (tile.hangs or tile.lift):
        looks.append(Material("shadow", (), size, blend=_DARKEN))
    if tile.glows:
        color = linear_color(tile.light.color if tile.light else tile.color)
        glow = {
            "u_glow_height": tile.glow_y,
            "u_color": tuple((color / max(color.max(), 0.2)).tolist()),
        }
        looks.append(Material("halo", (), size | glow, blend=_SCREEN))
    return looks


def _solid(tile: Tile) -> tuple[str, ...]:
    """Its shape as tables in the shader, so that it is drawn just as a billboard is."""
    shape = sprite_shape(tile)
    tables = {"SOLID": shape.positions, "SOLID_UVS": shape.uvs, "SOLID_NORMALS": shape.normals}
    return tuple(
        f"{name} vec{rows.shape[1]}[]({', '.join(map(_glsl, rows[_strip(shape)]))})"
        for name, rows in tables.items()
    )


def _strip(quads: Faces) -> Array:
    """The vertices of quads as one strip, joined by triangles that have no area."""
    firsts = np.arange(0, len(quads.positions), 4)
    return np.asarray((firsts[:, None] + (0, 1, 3, 2, 2, 4)).ravel()[:-2])


def _glsl(vector: Sequence[float] | Array) -> str:
    return f"vec{len(vector)}({', '.join(f'{each:.4f}' for each in vector)})"


def _plain(tile: Tile) -> tuple[float, ...]:
    return tuple(channel / 255 for channel in tile.color)
