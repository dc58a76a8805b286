"""raylib meshing and drawing a level, in a process of its own."""

import logging
import os
import time
from pathlib import Path

import numpy as np
from PIL import Image

import dungeon3d
from dungeon3d.level.body import EYE_HEIGHT, FIELD_OF_VIEW
from dungeon3d.viewer.window import SIZE
from dungeon3d.world.space import ahead


def raylib_times(path, poses, meshes):
    """Return raylib's best seconds of `meshes` meshings, and its median frame over `poses`."""
    logging.disable()
    # Without this, raylib's search for Wayland complains.
    os.environ.setdefault("XDG_RUNTIME_DIR", str(path.parent))
    import pyray as rl

    level = dungeon3d.load(path)
    cubicmap = path.with_name("cubicmap.png")
    Image.fromarray(level.is_wall[level.grid]).convert("RGB").save(cubicmap)
    rl.set_trace_log_level(rl.TraceLogLevel.LOG_ERROR)
    rl.init_window(*SIZE, "raylib")
    image, meshing, mesh = rl.load_image(str(cubicmap)), [], None
    for _ in range(meshes):
        if mesh:
            rl.unload_mesh(mesh)
        started = time.perf_counter()
        mesh = rl.gen_mesh_cubicmap(image, (2, 2, 2))
        meshing.append(time.perf_counter() - started)
    model = rl.load_model_from_mesh(mesh)
    stone = Path(dungeon3d.__file__).with_name("themes") / "art" / "stone.png"
    model.materials[0].maps[0].texture = rl.load_texture(str(stone))

    frames = []
    for col, row, yaw in poses:
        x, z = 2 * col - 1, 2 * row - 1  # raylib centres its first cell on the origin
        to_x, to_z = ahead(x, z, yaw, 1)
        eye = rl.Camera3D((x, EYE_HEIGHT, z), (to_x, EYE_HEIGHT, to_z), (0, 1, 0), FIELD_OF_VIEW, 0)
        started = time.perf_counter()
        rl.begin_drawing()
        rl.clear_background(rl.BLACK)
        rl.begin_mode_3d(eye)
        rl.draw_model(model, (0, 0, 0), 1, rl.WHITE)
        rl.end_mode_3d()
        rl.end_drawing()
        frames.append(time.perf_counter() - started)
    rl.close_window()
    return min(meshing), np.median(frames) if frames else None
