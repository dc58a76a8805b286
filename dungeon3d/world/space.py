"""Grid space: columns and rows, with angles in degrees clockwise from the top of the picture."""

import math
from typing import TypeAlias

from ..grid import Box

Point: TypeAlias = tuple[float, float]


def ahead(col: float, row: float, yaw: float, distance: float) -> Point:
    """Return the point that lies `distance` from (col, row) in the direction `yaw`."""
    angle = math.radians(yaw)
    return col + distance * math.sin(angle), row - distance * math.cos(angle)


def bearing(across: float, down: float) -> float:
    """Return the yaw of an offset, from 0 to 360."""
    return math.degrees(math.atan2(across, -down)) % 360


def cells_around(col: float, row: float, reach: float) -> Box:
    """Return the cells within `reach`, rounded up, of the one that holds a point."""
    return Box.around(math.floor(col), math.floor(row), math.ceil(reach))
