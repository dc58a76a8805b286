"""Rendering to an image, with no window."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import moderngl
from PIL import Image

from ..errors import DungeonError
from ..level import Level
from ..level.navigation.start import require_start
from ..options import install_advice
from ..visibility.camera import Camera, Orbit, eye_camera, top_camera
from ..world.state import State
from ..world.world import World
from .renderer import Renderer


@contextmanager
def offscreen_context() -> Iterator[moderngl.Context]:
    """Open a headless OpenGL 3.3 context, and release it afterwards."""
    ctx = _create_context()
    ctx.gc_mode = "context_gc"
    try:
        yield ctx
    finally:
        ctx.release()


def framebuffer(ctx: moderngl.Context, size: tuple[int, int]) -> moderngl.Framebuffer:
    """Return a framebuffer with colour and depth, of a size in pixels."""
    limit = min(ctx.info["GL_MAX_RENDERBUFFER_SIZE"], *ctx.info["GL_MAX_VIEWPORT_DIMS"])
    if max(size) > limit:
        raise DungeonError(f"this graphics card draws at most {limit} pixels a side")
    return ctx.framebuffer(ctx.renderbuffer(size), ctx.depth_renderbuffer(size))


def read_picture(source: moderngl.Framebuffer, size: tuple[int, int]) -> Image.Image:
    """Read a framebuffer back as an RGB image, top row first."""
    pixels = source.read((0, 0, *size), components=4)
    return Image.frombytes("RGB", size, pixels, "raw", "RGBX", 0, -1)


def aim_camera(
    level: Level,
    camera: str,
    size: tuple[int, int],
    at: tuple[int, ...] | None,
    yaw: float | None,
    pitch: float | None,
) -> tuple[State, Camera]:
    """Return a level's initial state, and its "eye", "top" or "overview" camera.

    The last two leave out the storeys above that of `at`.
    """
    if camera == "eye":
        world = World(level, require_start(level, at, yaw), pitch or 0)
        return world.state, eye_camera(level, world.player, size)
    if camera == "top":
        overhead = top_camera(level, size)
    else:
        angles = {"yaw": yaw, "pitch": pitch}
        orbit = Orbit(**{name: angle for name, angle in angles.items() if angle is not None})
        overhead = orbit.fitted(level, size).camera(level, size)
    top_storey = require_start(level, at).storey if at and level.storeys > 1 else None
    return State(level), replace(overhead, top_storey=top_storey)


def draw_picture(state: State, camera: Camera, time: float, shading: str, mode: str) -> Image.Image:
    """Render one frame in a fresh context. `time` is the animation time in seconds."""
    with offscreen_context() as ctx:
        target = framebuffer(ctx, camera.size)
        Renderer(ctx, shading, mode).draw(target, state, camera, time)
        return read_picture(target, camera.size)


def _create_context() -> moderngl.Context:
    # EGL needs no display, but only Linux has it.
    backends: list[dict[str, Any]] = [{"backend": "egl"}, {}] if sys.platform == "linux" else [{}]
    for backend in backends:
        try:
            return moderngl.create_context(require=330, standalone=True, **backend)
        except Exception:  # moderngl raises the bare class
            continue
    raise DungeonError(f"cannot draw, as OpenGL 3.3 was not found; {install_advice()}")
