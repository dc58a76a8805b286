"""Draw a print, and the layout of its parts. Run: python tools/make_solid.py"""

import tempfile
from pathlib import Path

import moderngl
import numpy as np
from make_pictures import EXAMPLES, IMAGES, in_a_row
from PIL import Image, ImageOps
from pyrr import matrix44

import dungeon3d
from dungeon3d.draw.offscreen import framebuffer, offscreen_context, read_picture
from dungeon3d.level.top_view import material_colors
from dungeon3d.write.solid.body import build_body
from dungeon3d.write.solid.plan import build_plan

VERTEX = """#version 330
uniform mat4 camera;
in vec3 point, color;
out vec3 shade;
void main() { gl_Position = camera * vec4(point, 1); shade = color; }"""
FRAGMENT = """#version 330
in vec3 shade;
out vec4 pixel;
void main() { pixel = vec4(shade, 1); }"""
LIGHT = np.array([-0.35, -0.3, 0.89])


def solid_picture(level, size, square=25.4):
    """Render the level's printable solid, flat shaded; `square` is in millimetres."""
    plan, _ = build_plan(level)
    body = build_body(plan, plan.bounds(), square)
    corners = body.points[body.triangles]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-12
    light = 0.45 + 0.6 * normals @ LIGHT
    light = light[:, None] + 0.15 * corners[..., 2] / corners[..., 2].max()
    colors = (material_colors(level)[body.tiles, None, :3] / 255) ** 0.5 * light[..., None]
    vertices = np.dstack([corners, colors]).astype("f4")

    middle, reach = body.points.max(axis=0) * (0.5, 0.47, 0.3), body.points.max()
    view = matrix44.create_look_at(middle + reach * np.array([0.3, -1, 1.6]), middle, (0, 0, 1))
    lens = matrix44.create_perspective_projection(32, size[0] / size[1], reach, 4 * reach)
    large = 3 * size[0], 3 * size[1]
    with offscreen_context() as ctx:
        target, program = framebuffer(ctx, large), ctx.program(VERTEX, FRAGMENT)
        target.use()
        target.clear(*[0x2F / 255] * 3)
        ctx.enable(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        program["camera"].write((view @ lens).astype("f4"))
        ctx.vertex_array(program, ctx.buffer(vertices), "point", "color").render()
        return read_picture(target, large).reduce(3)


def main():
    level = dungeon3d.load(EXAMPLES / "keep" / "keep.png")
    with tempfile.TemporaryDirectory() as folder:
        layout = dungeon3d.export(level, Path(folder) / "keep.stl", bed=(220, 220))[-1]
        parts = ImageOps.pad(Image.open(layout), (480, 520), color="#2F2F2F")
    captions = "the solid, in the colours of the 3MF", "keep-parts.png, for --bed 220x220"
    sheet = in_a_row(solid_picture(level, (720, 520)), parts, captions=captions)
    sheet.save(IMAGES / "solid.jpg", quality=90, subsampling=0)


if __name__ == "__main__":
    main()
