"""Collide and slide: a circle moving among one-sided walls and other circles, in grid space."""

import math
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from .constants import DEPENETRATION, SOLVER_ITERATIONS, SUBSTEPS
from .space import Point

_EPSILON = 1e-6

# From and to, left to right as seen from its front; then the clearance that a centre must keep.
Wall: TypeAlias = tuple[float, float, float, float, float]
Circle: TypeAlias = tuple[float, float, float]  # col, row, radius


class Obstacles(NamedTuple):
    """All that a body could touch in one place."""

    walls: list[Wall]
    circles: list[Circle]


class _Contact(NamedTuple):
    """The signed distance and the normal from an obstacle to a circle's centre."""

    distance: float  # negative behind a wall
    x: float  # the unit normal
    y: float


def outline_walls(corners: list[Point], clearance: float) -> list[Wall]:
    """Return the outward-facing sides of a polygon that is counter-clockwise as seen from above."""
    return [(*corners[side - 1], *corners[side], clearance) for side in range(len(corners))]


def slide(
    col: float, row: float, by: Point, radius: float, near: Callable[[float, float], Obstacles]
) -> Point:
    """Return where a circle ends up when it tries to move `by` so many columns and rows.

    `near` returns the obstacles at a point.
    """
    substeps = max(math.ceil(math.hypot(*by) / (radius / SUBSTEPS)), 1)
    for _ in range(substeps):
        walls, circles = near(col, row)
        walls = [wall for wall in walls if _faces(wall, col, row)]
        # A sprite that has walked into the player must not trap them, or push them into a wall.
        kept_out = {
            circle: radius
            for circle in circles
            if _from_circle(col, row, circle).distance > radius - 2 * _EPSILON
        }
        wanted = col + by[0] / substeps, row + by[1] / substeps
        # The second try is for a body between two walls that are both too close to push it.
        for push in DEPENETRATION * radius, 0:
            clearances = {
                wall: min(wall[4], _from_wall(col, row, wall).distance + push) for wall in walls
            }
            if resolved := _resolve(*wanted, clearances, kept_out):
                col, row = resolved
                break
    return col, row


def pushed_clear(col: float, row: float, walls: list[Wall]) -> Point | None:
    """Return the nearest point that is clear of all walls; None if there is none close by."""
    facing = [wall for wall in walls if _faces(wall, col, row)]
    point = _resolve(col, row, {wall: wall[4] for wall in facing}, {})
    if point and all(abs(_from_wall(*point, wall).distance) > wall[4] - _EPSILON for wall in walls):
        return point
    return None


def is_blocked(start: Point, end: Point, near: Callable[[float, float], Obstacles]) -> bool:
    """Return whether a line crosses a wall from its front, or a circle that is at neither end.

    `near` returns the obstacles at a point.
    """
    line, samples = (*start, *end, 0.0), math.ceil(2 * math.dist(start, end))
    for sample in range(samples):
        along = (sample + 0.5) / samples
        walls, circles = near(*(a + along * (b - a) for a, b in zip(start, end, strict=True)))
        for wall in walls:
            is_between = _side(line, *wall[:2]) * _side(line, *wall[2:4]) < _EPSILON**2
            if is_between and _faces(wall, *start) and not _faces(wall, *end):
                return True
        for col, row, radius in circles:
            is_apart = min(math.dist((col, row), each) for each in (start, end)) > radius
            if is_apart and abs(_from_wall(col, row, line).distance) < radius:
                return True
    return False


def _resolve(
    x: float, y: float, walls: dict[Wall, float], circles: dict[Circle, float]
) -> Point | None:
    """Push a point out to each obstacle's clearance. Return None if that does not converge."""
    for _ in range(SOLVER_ITERATIONS):
        contacts = [(_from_wall(x, y, wall), clearance) for wall, clearance in walls.items()]
        contacts += [(_from_circle(x, y, each), clearance) for each, clearance in circles.items()]
        # Deepest first, so that a straight wall answers before a seam in it can deflect the body.
        depth, contact = max(
            ((clearance - each.distance, each) for each, clearance in contacts), default=(0, None)
        )
        if contact is None or depth < _EPSILON:
            return x, y
        x, y = x + contact.x * depth, y + contact.y * depth
    return None


def _faces(wall: Wall, x: float, y: float) -> bool:
    """Return whether a point lies on the front side of a wall's line."""
    return _side(wall, x, y) > -_EPSILON


def _side(wall: Wall, x: float, y: float) -> float:
    """Return a point's distance in front of a wall's line, times the wall's length."""
    from_x, from_y, to_x, to_y, _ = wall
    return (to_x - from_x) * (y - from_y) - (to_y - from_y) * (x - from_x)


def _from_wall(x: float, y: float, wall: Wall) -> _Contact:
    from_x, from_y, to_x, to_y, _ = wall
    length = math.hypot(to_x - from_x, to_y - from_y)
    along_x, along_y = (to_x - from_x) / length, (to_y - from_y) / length
    along = (x - from_x) * along_x + (y - from_y) * along_y
    if 0 <= along <= length:
        return _Contact((y - from_y) * along_x - (x - from_x) * along_y, -along_y, along_x)
    return _from_circle(x, y, (from_x, from_y, 0) if along < 0 else (to_x, to_y, 0))


def _from_circle(x: float, y: float, circle: Circle) -> _Contact:
    away_x, away_y = x - circle[0], y - circle[1]
    distance = math.hypot(away_x, away_y) or _EPSILON
    return _Contact(distance - circle[2], away_x / distance, away_y / distance)
