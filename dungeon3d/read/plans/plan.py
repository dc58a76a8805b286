"""A dungeon as any generator describes it: in whole squares, before it has cells or tiles."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ...errors import DungeonError
from ...grid import Array, Box, Bytes

MAX_SQUARES = 500  # along either side


class Square(IntEnum):
    """What fills a square. Each name, in lower case, is that of a built-in tile."""

    WALL = 0
    FLOOR = 1
    WATER = 2
    DOOR = 3
    SECRET = 4
    START = 5
    EXIT = 6


class Note(NamedTuple):
    """A text about a place."""

    point: complex
    text: str


class Plan(NamedTuple):
    """Places count squares from the corner of `squares`; points are complex, x + i × y."""

    squares: Bytes  # (H, W) of Square, with WALL all round the rim
    origin: tuple[int, int]  # the file's own x and y of the top left corner
    square_cells: int  # as many as its shapes need
    title: str = ""
    story: str = ""
    start_yaw: float | None = None  # degrees
    round_rooms: tuple[Box, ...] = ()
    columns: Array = np.zeros(0, complex)
    notes: tuple[Note, ...] = ()


def require_squares(width: int, height: int) -> None:
    """Raise if a plan of this many squares is too large."""
    if max(width, height) > MAX_SQUARES:
        raise DungeonError(f"{width}×{height} squares is over the limit of {MAX_SQUARES} a side")
