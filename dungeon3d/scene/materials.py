"""Materials: the shader, #defines, texture and uniforms of each surface and sprite."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..grid import Array
from ..level import SQUARE, Level
from ..level.colors import linear_color
from ..level.decor.motes import motes_on
from ..level.heights.stairs import CORNERS
from ..level.tiles import MOTES, Decor, Tile
from ..level.top_view import height_tint
from ..light.models import light_model
from ..light.shading import LAMP_RANGE, LANTERN_POWER, PEAK, TORCH, ambient_tint, flicker
from ..light.sky import sky_of
from ..mesh.buffers import MaterialId, quad_indices
from ..mesh.shapes import sprite_shape
from ..mesh.voxels import voxel_mesh
from .shaders import Attributes, Uniforms
from .textures import Kind, TextureSource

SMALLEST_SPRITE = 2.0  # pixels; sprites shrink to nothing on the way there
_SOLID_RANGE = 14, 30  # world units at which solid scatter is gone, and more for each of its size
_LOWEST_WITH_SHADOW = 0.45  # world units; a lower solid would seem to lie in a hole
_SHADOW_MARGIN = 0.35  # world units by which a solid's shadow may be wider on each side
_OVERHEAD_AMBIENT = 0.42  # from above, the plan matters more than the mood
_THEMED_OVERHEAD_AMBIENT = 0.85  # its art is darker
_LANTERN_FLICKER = 2.5  # times that of lamps, as its flame is so near
_MOTES_PER_INSTANCE = 8
_MOTE_RANGE = 20  # world units at which motes are gone
_DARKEN = "ZERO", "SRC_COLOR"
_SCREEN = "ONE_MINUS_DST_COLOR", "ONE"  # never clips


@dataclass(frozen=True, eq=False)
class SolidMesh:
    """The vertex attributes and the triangles that all instances of a solid share."""

    attributes: Attributes
    indices: Array


def _mote_mesh() -> SolidMesh:
    """Return a quad for each mote of an instance, with its own number from 0 to 1."""
    corners = np.tile(CORNERS, (_MOTES_PER_INSTANCE, 1))
    seeds = np.arange(_MOTES_PER_INSTANCE).repeat(4)[:, None] / _MOTES_PER_INSTANCE
    return SolidMesh({"in_uv": corners, "in_seed": seeds}, quad_indices(_MOTES_PER_INSTANCE))


_MOTE_MESH = _mote_mesh()


class Material(NamedTuple):
    """The state of one draw call, apart from its buffers and the frame's uniforms."""

    shader: str
    defines: tuple[str, ...]  # in addition to those of `level_defines`
    uniforms: Uniforms
    picture: TextureSource | None = None
    # OpenGL's names of the two factors. What is blended is drawn last, and only where lamps show.
    blend: tuple[str, str] | None = None
    mesh: SolidMesh | None = None  # drawn for each instance; without one, a quad is
    bed: TextureSource | None = None  # what shows through water


def level_defines(level: Level, shading: str) -> tuple[str, ...]:
    """Return the #defines that all of a level's shaders share; see `common.glsl`."""
    settings = level.settings
    defines = _flags(
        DAYLIGHT=sky_of(level),
        RELIEF=level.roofed_original and level.has_heights,
        ANALYTIC_AO=not light_model(level).varies_with_height,
    )
    if settings.ambient_color:
        defines += (f"AMBIENT_COLOR {_glsl(ambient_tint(settings.ambient_color))}",)
    if settings.fog and not level.roofed_original:
        thickness = (LAMP_RANGE / settings.fog_distance) ** 2
        defines += (f"FOG {_glsl([*np.divide(settings.fog, 255), thickness])}",)
    if settings.lantern and shading == "lit" and not level.roofed_original:
        falloff = (LAMP_RANGE / (SQUARE * settings.lantern.radius)) ** 2
        defines += (f"LANTERN {_glsl([*linear_color(settings.lantern.color), falloff])}",)
    return shading.upper(), *defines


def level_uniforms(
    level: Level, is_overhead: bool, flickers: tuple[float, float] = (1, 1)
) -> Uniforms:
    """Return the uniforms that all of a level's shaders share, but for camera and time."""
    settings, is_inside = level.settings, not is_overhead
    ambient = settings.ambient if is_inside else max(settings.ambient, _OVERHEAD_AMBIENT)
    if is_overhead and settings.ambient_color:
        ambient = max(ambient, _THEMED_OVERHEAD_AMBIENT)
    carried = is_inside * (LANTERN_POWER if settings.lantern else TORCH)
    corners = 0, settings.wall_height if not level.has_outside else 1e4
    return {
        "u_inv_range": is_inside / LAMP_RANGE,
        "u_lights": (ambient, carried * flickers[0], PEAK * flickers[1]),
        "u_floor_ceiling_y": corners,
        "u_relief": height_tint(level),
        "u_texture": 0,
        "u_light_map": 1,
        "u_bed": 3,
    }


def flickers(level: Level, time: float) -> tuple[float, float]:
    """Return the factors, near 1, of the player's light and of lamplight at a time in seconds.

    Lamps are steady under a sky, as the sun shares their lightmap.
    """
    carried = 1 + _LANTERN_FLICKER * (flicker(time) - 1) * bool(level.settings.lantern)
    return carried, 1 if sky_of(level) else flicker(time)


def sky_material(level: Level) -> Material | None:
    """Return the material of the panorama; None if the level has none."""
    sky = level.settings.sky
    return Material("sky", (), {}, TextureSource("panorama", sky)) if sky else None


def surface_material(level: Level, material_id: MaterialId, shading: str = "lit") -> Material:
    """Return the material of a wall, floor, ceiling, gate or piece of trim."""
    tile = material_id.tile_in(level)
    ripples, is_photo = tile.ripples and not material_id.role, material_id.role == "picture"
    glows = tile.kind == "door" and not tile.is_cut_out and material_id.art(level).has_glow
    defines = _flags(RIPPLES=ripples, CUT_OUT=tile.is_cut_out, PHOTO=is_photo, GLOW=glows)
    if shading == "flat":
        return Material("surface", defines, {"u_color": _paint_color(tile)})
    kind: Kind = "decal" if tile.is_cut_out else "photo" if is_photo else "surface"
    material = Material("surface", defines, {}, TextureSource(kind, material_id.art(level)))
    return _over_a_bed(level, tile, material) if ripples and tile.opacity < 1 else material


def _over_a_bed(level: Level, water: Tile, material: Material) -> Material:
    """Return water's material with the texture of `floor` showing through it."""
    bed = MaterialId(level.settings.index("floor")).art(level)
    assert water.art is not None
    hue = (water.art.mean_color + 1) / (water.art.mean_color.max() + 1)
    seen = (1 - water.opacity) * (0.3 + 0.7 * hue)  # water absorbs the colours that it lacks
    green = water.art.mean_color[1] / 255
    defines = f"BED {_glsl([*seen, water.opacity])}", f"WATER_GREEN {green:.4f}"
    return material._replace(
        defines=material.defines + defines,
        uniforms={"u_bed_scale": 1 / (SQUARE * bed.squares)},
        bed=TextureSource("surface", bed),
    )


def sprite_materials(level: Level, index: int, is_struck: bool = False) -> list[Material]:
    """Return a sprite tile's materials: its body, then any shadow, halo and motes.

    The caller sets `u_frame` and `u_range`. With `is_struck` they also read
    `in_struck`; see `InstanceBuilder.things`.
    """
    tile = level.settings.tiles_and_decor[index]
    assert tile.art is not None
    if (decor := _decor_at(level, index)) and decor.kind == MOTES:
        return [_mote_material(decor)]
    size: Uniforms = {"u_size": (tile.sprite_width, tile.sprite_height)}
    body = size | {"u_color": _paint_color(tile)}
    if tile.is_solid:
        picture = TextureSource("decal", MaterialId(index).art(level))
        materials = [Material("sprite", ("SOLID",), body, picture, mesh=_solid_mesh(tile))]
    else:
        walk, strike, fall = tile.art.frames
        directions, frames = tile.art.pixels.shape[:2]
        body |= {"u_frames": frames, "u_directions": directions, "u_glows": tile.glows}
        body |= {"u_poses": (walk, strike, fall), "u_fps": tile.fps}
        defines = _flags(STRIKES=strike and tile.hurts, FALLS=fall, GLOW=tile.art.has_glow)
        materials = [Material("sprite", defines, body, TextureSource("sheet", tile.art))]
    is_flat = tile.has_voxels and tile.sprite_height < _LOWEST_WITH_SHADOW
    if level.settings.shadows and not (tile.hangs or tile.lift or is_flat):
        footprint: Uniforms = {"u_size": (tile.sprite_width, tile.sprite_depth)}
        shape = _flags(SOLID=tile.has_voxels)
        materials.append(Material("shadow", shape, footprint, blend=_DARKEN))
    if tile.glows:
        color = linear_color(tile.light.color if tile.light else tile.color)
        glow = {
            "u_glow_height": tile.glow_y,
            "u_color": tuple((color / max(color.max(), 0.2)).tolist()),
        }
        materials.append(Material("halo", (), size | glow, blend=_SCREEN))
    struck = _flags(STRUCK=is_struck)
    motes = [_mote_material(each, tile) for each in motes_on(level, tile)]
    return [each._replace(defines=each.defines + struck) for each in materials] + motes


def _decor_at(level: Level, index: int) -> Decor | None:
    """Return the decor that an index into `tiles_and_decor` stands for, if any."""
    decor, number = level.settings.decor, index - len(level.tiles)
    return decor[number] if 0 <= number < len(decor) else None


def _mote_material(motes: Decor, host: Tile | None = None) -> Material:
    """Return the material of motes that fill a square, or else come from a `host` sprite."""
    tile, art = motes.tile, motes.tile.art
    assert art is not None
    uniforms: Uniforms = {
        "u_size": (tile.sprite_width, tile.sprite_height),
        "u_speed": motes.speed,
        "u_frames": art.frames.walk,
        "u_fps": tile.fps,
        "u_color": _paint_color(tile),
        "u_mote_range": _MOTE_RANGE,
    }
    if host:
        uniforms["u_source"] = host.glow_y, min(0.2 * host.sprite_width, 0.7)
    defines = _flags(HOSTED=host)
    return Material("motes", defines, uniforms, TextureSource("sheet", art), mesh=_MOTE_MESH)


def farthest_sprite(level: Level, index: int) -> float:
    """Return the world units past which a tile's sprites are not drawn, however large they look.

    Only solid scatter and motes have such a limit: there is much of them, and they are costly.
    """
    tile, (least, per_unit) = level.settings.tiles_and_decor[index], _SOLID_RANGE
    if (decor := _decor_at(level, index)) and decor.kind == MOTES:
        return _MOTE_RANGE + 3  # the foot of their square may be further off than they are
    if not (decor and tile.is_solid) or level.roofed_original:
        return 1e9
    return least + per_unit * max(tile.sprite_height, tile.sprite_width)


def bounding_radius(tile: Tile) -> float:
    """Return how many world units from its foot a sprite, its shadow or its halo may extend."""
    return max(tile.sprite_span / 2 + _SHADOW_MARGIN, SQUARE / 2)  # a halo may fill its square


def _solid_mesh(tile: Tile) -> SolidMesh:
    """Return a solid's mesh. A lamp or an exit glows all over, unless some of its voxels do."""
    shape = sprite_shape(tile)
    glows = np.full(len(shape.positions), tile.glows)
    if tile.has_voxels and (quads := voxel_mesh(tile).glows).any():
        glows = quads.repeat(4)
    attributes = {"in_position": shape.positions, "in_normal": shape.normals, "in_uv": shape.uvs}
    return SolidMesh(attributes | {"in_glow": glows[:, None]}, shape.indices)


def _flags(**is_on: object) -> tuple[str, ...]:
    """Return the names of the #defines whose values are true."""
    return tuple(name for name, value in is_on.items() if value)


def _glsl(vector: Sequence[float] | Array) -> str:
    """Format a vector as a GLSL literal."""
    return f"vec{len(vector)}({', '.join(f'{each:.4f}' for each in vector)})"


def _paint_color(tile: Tile) -> tuple[float, ...]:
    """Return a tile's paint colour, with channels from 0 to 1."""
    return tuple(channel / 255 for channel in tile.color)
