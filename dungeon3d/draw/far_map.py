"""The far map: a textured sheet that is drawn as an impostor for the distant parts of a level."""

import moderngl
import numpy as np
from PIL import Image

from ..grid import Array, lookup
from ..level import Level
from ..level.top_view import map_picture, material_colors, paint_colors
from ..light.sky import sky_of
from ..mesh.buffers import DOWN, QUAD, UP, Faces, MaterialId, MeshBuilder, repeat_normal
from ..scene.geometry import LitMesh
from .buffers import MeshBuffers
from .gpu import upload

_SIDE = 2048  # pixels
_HILLS = 96  # quads a side, for a level with heights


def build_far_map(
    ctx: moderngl.Context, level: Level, in_paint_colors: bool
) -> tuple[MeshBuffers, moderngl.Texture]:
    """Return the mesh and texture of the far map, with a second sheet for any ceiling.

    Cells get the mean colours of their textures or, with `in_paint_colors`, those of the painting.
    """
    colors = material_colors(level)
    if in_paint_colors:
        colors[1:] = paint_colors(level.settings)[1:]
    colors[level.settings.of_kind("hole")] = 0
    picture = map_picture(level, colors, _SIDE)
    if level.floor_picture and not in_paint_colors:
        art = Image.fromarray(level.floor_picture.still).resize(picture.size, Image.Resampling.BOX)
        has_floor = Image.fromarray(lookup(level.is_open & ~level.looks_solid, level.grid))
        picture.paste(art, mask=has_floor.resize(picture.size))
    texture = upload(ctx, np.asarray(picture))
    texture.build_mipmaps()

    count = _HILLS if level.has_heights else 1
    down, across = np.indices((count + 1, count + 1)).reshape(2, -1) / count
    cols, rows, uvs = across * level.width, down * level.height, np.stack([across, down], axis=1)
    x, z = level.to_world(cols, rows)
    floor = np.stack([x, _floor_heights(level, cols, rows), z], axis=1)
    firsts = np.flatnonzero((across < 1) & (down < 1))
    triangles = (firsts[:, None, None] + np.array([count + 1, count + 2, 1, 0])[QUAD]).reshape(
        -1, 3
    )
    sheets = [Faces(floor, repeat_normal(UP, len(x)), uvs, triangles)]
    if not level.has_outside:
        ceiling = np.add(floor, (0, level.settings.wall_height, 0))
        sheets.append(Faces(ceiling, repeat_normal(DOWN, len(x)), uvs, triangles[:, ::-1]))
    mesh = MeshBuilder.of("floors", [(MaterialId(0), sheet) for sheet in sheets])
    light = {"in_light_uv": mesh.uvs}
    if sky := sky_of(level):
        light["in_daylight"] = sky.unshadowed(mesh.normals)
    return MeshBuffers(ctx, LitMesh(mesh, light)), texture


def _floor_heights(level: Level, cols: Array, rows: Array) -> Array:
    """Return the approximate y of the floor at points in grid space."""
    cells = (
        np.minimum(rows, level.height - 1).astype(int),
        np.minimum(cols, level.width - 1).astype(int),
    )
    tiles = level.grid[cells]
    floors = level.y + np.array([tile.floor_height for tile in level.tiles])[tiles]
    return np.asarray(
        floors + (level.heightmap.ys[level.heightmap.steps[cells]] if level.heightmap else 0)
    )
