"""A circle that slides along boxes and other circles, in grid space."""

import math
from collections.abc import Callable
from typing import NamedTuple

RADIUS = 0.25  # of the player, in cells
_STRIDE = RADIUS / 3  # short enough that the centre never enters an obstacle
_SLACK = 1e-6
_TRIES = 4


class Obstacles(NamedTuple):
    boxes: list[tuple[float, float, float, float]]  # left, top, right, bottom
    circles: list[tuple[float, float, float]]  # col, row, radius


class _Contact(NamedTuple):
    depth: float
    away_x: float
    away_y: float


def slide(
    col: float, row: float, by: tuple[float, float], near: Callable[[float, float], Obstacles]
) -> tuple[float, float]:
    """Where the circle ends up if it tries to move `by` so many columns and rows."""
    strides = math.ceil(math.hypot(*by) / _STRIDE)
    for _ in range(strides):
        boxes, circles = near(col, row)
        # A sprite that has walked into the player must not trap them, or push them into a wall.
        circles = [c for c in circles if _touch_circle(col, row, c).depth < 2 * _SLACK]
        x, y = col + by[0] / strides, row + by[1] / strides
        for _ in range(_TRIES):
            # The deepest first: a flat wall then answers before the seam in it can.
            deepest = _deepest(x, y, Obstacles(boxes, circles))
            if deepest.depth < _SLACK:
                col, row = x, y
                break
            x, y = x + deepest.away_x * deepest.depth, y + deepest.away_y * deepest.depth
    return col, row


def pushed_clear(col: float, row: float, obstacles: Obstacles) -> tuple[float, float]:
    """The nearest place that touches nothing, for a centre that is in the open."""
    for _ in range(_TRIES):
        depth, away_x, away_y = _deepest(col, row, obstacles)
        col, row = col + away_x * depth, row + away_y * depth
    return col, row


def _deepest(x: float, y: float, obstacles: Obstacles) -> _Contact:
    contacts = [_touch_circle(x, y, circle) for circle in obstacles.circles]
    for left, top, right, bottom in obstacles.boxes:
        contacts.append(
            _touch_circle(x, y, (min(max(x, left), right), min(max(y, top), bottom), 0))
        )
    return max([_Contact(0, 0, 0), *contacts])


def _touch_circle(x: float, y: float, circle: tuple[float, float, float]) -> _Contact:
    away_x, away_y = x - circle[0], y - circle[1]
    distance = math.hypot(away_x, away_y) or _SLACK
    return _Contact(RADIUS + circle[2] - distance, away_x / distance, away_y / distance)
