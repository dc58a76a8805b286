"""Choices that the command and the Python functions share, known without importing OpenGL."""

import sys

SHADINGS = ("lit", "unlit", "flat")
CAMERAS = ("eye", "top", "overview")
LIGHTS = ("point", "baked", "none")
ENGINES = ("godot",)
STYLES = ("rooms", "caves", "maze", "blank")
RANGES = {"scale": (1e-4, 1e4), "time": (0, 1e9), "yaw": (-1e6, 1e6), "pitch": (-90, 90)}
MAX_PICTURE_SIDE = 8192


def install_advice() -> str:
    if sys.platform == "linux":
        return (
            "install Mesa (on Debian and Ubuntu: sudo apt install libegl1 libgl1 libgl1-mesa-dri)"
        )
    return "install the newest driver for the graphics card"
