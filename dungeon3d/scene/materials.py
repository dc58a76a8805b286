"""Materials: the shader, #defines, texture and uniforms of each surface and sprite."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from ..grid import Array
from ..level import Level
from ..level.tiles import Tile, linear_color
from ..level.top_view import height_tint
from ..light.models import light_model
from ..light.shading import LAMP_RANGE, PEAK, TORCH, ambient_tint
from ..light.sky import sky_of
from ..mesh.buffers import MaterialId
from ..mesh.shapes import sprite_shape
from ..mesh.voxels import voxel_mesh
from .textures import Kind, TextureSource

SMALLEST_SPRITE = 2.0  # pixels; sprites shrink to nothing on the way there
_SOLID_RANGE = 14, 30  # world units at which solid scatter is gone, and more for each of its size
_LOWEST_WITH_SHADOW = 0.45  # world units; a lower solid would seem to lie in a hole
_OVERHEAD_AMBIENT = 0.42  # from above, the plan matters more than the mood
_THEMED_OVERHEAD_AMBIENT = 0.85  # its art is darker
_DARKEN = "ZERO", "SRC_COLOR"
_SCREEN = "ONE_MINUS_DST_COLOR", "ONE"  # never clips

Uniforms: TypeAlias = dict[str, object]


@dataclass(frozen=True, eq=False)
class SolidMesh:
    """The vertex attributes and the triangles that all instances of a solid share."""

    attributes: dict[str, Array]
    indices: Array


class Material(NamedTuple):
    """The state of one draw call, apart from its buffers and the frame's uniforms."""

    shader: str
    defines: tuple[str, ...]  # in addition to those of `level_defines`
    uniforms: Uniforms
    picture: TextureSource | None = None
    # OpenGL's names of the two factors. What is blended is drawn last, and only where lamps show.
    blend: tuple[str, str] | None = None
    mesh: SolidMesh | None = None  # drawn for each instance; without one, a quad is


def level_defines(level: Level, shading: str) -> tuple[str, ...]:
    """Return the #defines that all of a level's shaders share; see `common.glsl`."""
    is_on = {
        "DAYLIGHT": sky_of(level),
        "RELIEF": level.roofed_original and level.has_heights,
        "ANALYTIC_AO": not light_model(level).varies_with_height,
    }
    settings, defines = level.settings, [define for define, wanted in is_on.items() if wanted]
    if settings.ambient_color:
        defines.append(f"AMBIENT_COLOR {_glsl(ambient_tint(settings.ambient_color))}")
    if settings.fog and not level.roofed_original:
        thickness = (LAMP_RANGE / settings.fog_distance) ** 2
        defines.append(f"FOG {_glsl([*np.divide(settings.fog, 255), thickness])}")
    return shading.upper(), *defines


def level_uniforms(level: Level, is_overhead: bool, flicker: float = 1) -> Uniforms:
    """Return the uniforms that all of a level's shaders share, but for camera and time."""
    settings, is_inside = level.settings, not is_overhead
    ambient = settings.ambient if is_inside else max(settings.ambient, _OVERHEAD_AMBIENT)
    if is_overhead and settings.ambient_color:
        ambient = max(ambient, _THEMED_OVERHEAD_AMBIENT)
    neutral, gain = height_tint(level)
    corners = 0, settings.wall_height if not level.has_outside else 1e4
    return {
        "u_inv_range": is_inside / LAMP_RANGE,
        "u_lights": (ambient, is_inside * TORCH, PEAK * flicker),
        "u_floor_ceiling_y": corners,
        "u_relief": (neutral + level.y, gain),  # lower storeys are darker
        "u_texture": 0,
        "u_light_map": 1,
    }


def flickers(level: Level) -> bool:
    """Return whether lamplight flickers. Not under a sky: the sun shares its lightmap."""
    return not sky_of(level)


def sky_material(level: Level) -> Material | None:
    """Return the material of the panorama; None if the level has none."""
    sky = level.settings.sky
    return Material("sky", (), {}, TextureSource("panorama", sky)) if sky else None


def surface_material(level: Level, material_id: MaterialId, shading: str = "lit") -> Material:
    """Return the material of a wall, floor, ceiling, gate or piece of trim."""
    tile = material_id.tile_in(level)
    is_on = {"RIPPLES": tile.ripples and not material_id.role, "CUT_OUT": tile.is_cut_out}
    is_on["PHOTO"] = is_photo = material_id.role == "picture"
    defines = tuple(define for define, wanted in is_on.items() if wanted)
    if shading == "flat":
        return Material("surface", defines, {"u_color": _plain(tile)})
    kind: Kind = "decal" if tile.is_cut_out else "photo" if is_photo else "surface"
    return Material("surface", defines, {}, TextureSource(kind, material_id.art(level)))


def sprite_materials(level: Level, index: int, is_struck: bool = False) -> list[Material]:
    """Return a sprite tile's materials: its body, then any shadow and halo.

    The caller sets `u_frame` and `u_range`. With `is_struck` they also read
    `in_struck`; see `ChunkGeometry.thing_instances`.
    """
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
    if tile.is_solid:
        picture = TextureSource("decal", MaterialId(index).art(level))
        materials = [Material("sprite", ("SOLID",), size | body, picture, mesh=_solid_mesh(tile))]
    else:
        materials = [Material("sprite", (), size | body, TextureSource("sheet", tile.art))]
    is_flat = tile.has_voxels and tile.sprite_height < _LOWEST_WITH_SHADOW
    if level.settings.shadows and not (tile.hangs or tile.lift or is_flat):
        footprint: Uniforms = {"u_size": (tile.sprite_width, tile.sprite_depth)}
        materials.append(Material("shadow", ("SOLID",) * tile.has_voxels, footprint, blend=_DARKEN))
    if tile.glows:
        color = linear_color(tile.light.color if tile.light else tile.color)
        glow = {
            "u_glow_height": tile.glow_y,
            "u_color": tuple((color / max(color.max(), 0.2)).tolist()),
        }
        materials.append(Material("halo", (), size | glow, blend=_SCREEN))
    struck = ("STRUCK",) * is_struck
    return [each._replace(defines=each.defines + struck) for each in materials]


def farthest_sprite(level: Level, index: int) -> float:
    """Return the world units past which a tile's sprites are not drawn, however large they look.

    Only solid scatter has such a limit: there is much of it, and it is costly.
    """
    tile, (least, per_unit) = level.settings.tiles_and_decor[index], _SOLID_RANGE
    is_scatter = 0 <= index - len(level.tiles) < len(level.settings.decor)
    if not (is_scatter and tile.is_solid) or level.roofed_original:
        return 1e9
    return least + per_unit * max(tile.sprite_height, tile.sprite_width)


def _solid_mesh(tile: Tile) -> SolidMesh:
    """Return a solid's mesh. A lamp or an exit glows all over, unless some of its voxels do."""
    shape = sprite_shape(tile)
    glows = np.full(len(shape.positions), tile.glows)
    if tile.has_voxels and (quads := voxel_mesh(tile).glows).any():
        glows = quads.repeat(4)
    attributes = {"in_position": shape.positions, "in_normal": shape.normals, "in_uv": shape.uvs}
    return SolidMesh(attributes | {"in_glow": glows[:, None]}, shape.indices)


def _glsl(vector: Sequence[float] | Array) -> str:
    """Format a vector as a GLSL literal."""
    return f"vec{len(vector)}({', '.join(f'{each:.4f}' for each in vector)})"


def _plain(tile: Tile) -> tuple[float, ...]:
    """Return a tile's paint colour, with channels from 0 to 1."""
    return tuple(channel / 255 for channel in tile.color)
