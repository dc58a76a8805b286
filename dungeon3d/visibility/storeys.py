"""The order in which a camera's storeys are drawn, and the bounds that tell whether each shows."""

import numpy as np

from ..grid import Array
from ..level import SQUARE, Level
from ..level.storeys import y_bounds
from .camera import Camera

_INSET = 0.01  # world units; a storey's bounds begin in the plane of the ceiling that hides it


def storeys_by_distance(
    level: Level, camera: Camera, lifted: list[float]
) -> list[tuple[int, Array]]:
    """Return the storeys that a camera may draw, nearest first, with their (2, 3) world bounds.

    The first is `level` itself, unless the camera looks in from overhead. `lifted` is how far
    the movable things of each storey reach above its floors.
    """
    shown = level.all_storeys[: None if camera.top_storey is None else camera.top_storey + 1]
    overhang = SQUARE + max(tile.sprite_width for tile in level.settings.tiles_and_decor)
    x, z = np.add(level.to_world(level.width, level.height), overhang).tolist()
    found, eye = [], camera.position[1]
    for storey in shown:
        low, high = y_bounds(storey, lifted[storey.storey])
        if low <= high:
            is_home = storey is level and not camera.is_overhead
            found.append((not is_home, max(low - eye, eye - high), storey.storey, low, high))
    return [
        (number, np.array([(-x, low + _INSET, -z), (x, high - _INSET, z)]))
        for *_, number, low, high in sorted(found)
    ]


def lies_behind(camera: Camera, bounds: Array, other: Array) -> bool:
    """Return whether all lines of sight to a storey's bounds pass through the other's."""
    (low, high), (other_low, other_high) = bounds[:, 1], other[:, 1]
    is_within = (np.clip(camera.position, *bounds) == camera.position)[::2].all()
    eye = camera.position[1]
    return bool(is_within and (eye < other_low <= low or eye > other_high >= high))
