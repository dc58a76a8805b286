"""Parse the JSON of Watabou's One Page Dungeon.

Rooms, corridors and the squares of doors are all `rects`. Coordinates count squares from the main
entrance, with y down.
"""

import math
from collections.abc import Set

import numpy as np

from ...errors import DungeonError
from ...grid import Array, Box, Bytes, read_cells
from .fields import DamagedError, Record, numbers, records, text
from .plan import MAX_SQUARES, Note, Plan, Square, require_squares

_KEYS = {"version", "title", "story", "rects", "doors", "notes", "columns", "water"}
_SQUARE_CELLS = 6  # columns stand a square apart, and the player must fit between them
_ENTRANCE = 3
# By a door's type. The others are gaps: 0 open, 2 arch, 3 entrance and 9 steps.
_DOOR_SQUARES = {
    1: Square.DOOR,
    4: Square.DOOR,  # portcullis
    5: Square.DOOR,  # double
    6: Square.SECRET,
    7: Square.DOOR,  # steel
    8: Square.EXIT,  # stairs down
}


def is_its_plan(keys: Set[str]) -> bool:
    """Return whether these are the keys of a plan, or of what is left of one."""
    own = keys & _KEYS
    if "rects" in keys:
        return len(own) >= 3 or keys == own
    return len(own) >= 6 or ("version" in keys and keys <= {"version", "title", "story"})


def parse(document: Record) -> Plan:
    """Return the plan in a file's JSON."""
    rects = records(document, "rects")
    if not rects:
        raise DamagedError("it has no rects")
    xs, ys, widths, heights = numbers(rects, "rects", "x", "y", "w", "h")
    if min(widths.min(), heights.min()) < 1:
        raise DamagedError("one of its rects has no area")
    left, top = int(xs.min()) - 1, int(ys.min()) - 1
    sides = np.stack([xs - left, ys - top, xs - left + widths, ys - top + heights], axis=1)
    right, bottom = sides[:, 2:].max(axis=0).tolist()
    require_squares(right - 1, bottom - 1)
    rooms = [Box(*each) for each in sides.tolist()]
    round_rooms = [room for room, rect in zip(rooms, rects, strict=True) if rect.get("rotunda")]
    if sum(room.width * room.height for room in round_rooms) > MAX_SQUARES**2:
        raise DungeonError(f"its round rooms are over the limit of {MAX_SQUARES**2:,} squares")

    squares = np.zeros((bottom + 1, right + 1), np.uint8)
    for room in rooms:
        squares[room.slices] = Square.FLOOR
    corner = complex(left, top)
    water = _points(records(document, "water"), "water") - corner
    squares[_indices(water[_is_open(squares, water)])] = Square.WATER
    start_yaw = _place_doors(squares, records(document, "doors"), corner)
    columns = _points(records(document, "columns"), "columns") - corner
    return Plan(
        squares,
        (left, top),
        _SQUARE_CELLS,
        text(document, "title"),
        text(document, "story"),
        start_yaw,
        tuple(round_rooms),
        columns[_is_open(squares, columns)],
        _notes(records(document, "notes"), corner),
    )


def _place_doors(squares: Bytes, doors: list[Record], corner: complex) -> float | None:
    """Mark the doors, exits and start in `squares`; return the yaw that faces in from the start."""
    points, (types,) = _points(doors, "doors") - corner, numbers(doors, "doors", "type")
    if not _is_open(squares, points).all():
        raise DamagedError("one of its doors is in none of its rects")
    for kind, square in _DOOR_SQUARES.items():
        squares[_indices(points[types == kind])] = square
    if _ENTRANCE not in types:
        return None
    first = types.tolist().index(_ENTRANCE)
    squares[_indices(points[[first]])] = Square.START
    way = _points([doors[first].get("dir", {"x": 0, "y": 0})], "a door's dir")
    if not way[0] or not _is_open(squares, points[first] + way)[0]:
        return None
    return math.degrees(math.atan2(way[0].real, -way[0].imag)) % 360


def _notes(notes: list[Record], corner: complex) -> tuple[Note, ...]:
    """Return the notes that have a text, each headed by its number on the drawing."""
    points = _points([note.get("pos") for note in notes], "a note's pos") - corner
    return tuple(
        Note(point, f"{ref}. {words}" if (ref := text(note, "ref")) else words)
        for note, point in zip(notes, points.tolist(), strict=True)
        if (words := text(note, "text"))
    )


def _points(objects: list[Record] | list[object], name: str) -> Array:
    """Return (n,) complex points from objects with an x and a y."""
    xs, ys = numbers(objects, name, "x", "y", whole=False)
    return np.asarray(xs + 1j * ys)


def _indices(points: Array) -> tuple[Array, Array]:
    return points.imag.astype(int), points.real.astype(int)


def _is_open(squares: Bytes, points: Array) -> Array:
    """Return whether each point lies in a square that is not wall."""
    rows, cols = _indices(points)
    return np.asarray(read_cells(squares, cols, rows) != Square.WALL)
