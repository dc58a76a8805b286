"""Parse the JSON of donjon's dungeon generators.

`cells` holds a bit field for each square, and `cell_bit` names the bits. Other places in the file
do not count the margin of `settings.bleed` squares that `cells` has.
"""

from collections.abc import Set

import numpy as np

from ...grid import Array, Bytes
from .fields import DamagedError, Record, numbers, records, text
from .plan import Plan, Square, require_squares

_SQUARE_CELLS = 2  # the fewest with which an exported painting keeps its settings
# The bits that make each kind of square. Later ones win.
_BIT_NAMES = {
    Square.FLOOR: ("room", "corridor", "arch"),
    Square.DOOR: ("door", "locked", "trapped", "portcullis"),
    Square.SECRET: ("secret",),
    Square.START: ("stair_up",),
    Square.EXIT: ("stair_down",),
}


def is_its_plan(keys: Set[str]) -> bool:
    """Return whether these are the keys of a plan, or of what is left of one."""
    return "cell_bit" in keys or keys >= {"cells", "rooms", "settings", "details"}


def parse(document: Record) -> Plan:
    """Return the plan in a file's JSON."""
    cells, bits = np.pad(_cells(document.get("cells")), 1), document.get("cell_bit")
    if not isinstance(bits, dict) or not bits.keys() >= {"room", "corridor"}:
        raise DamagedError("cell_bit does not name the bits of rooms and corridors")
    squares = np.zeros(cells.shape, np.uint8)
    for square, names in _BIT_NAMES.items():
        masks = _bit_fields([bits.get(name) for name in names], "cell_bit")
        squares[cells & np.bitwise_or.reduce(masks) != 0] = square
    if not squares.any():
        raise DamagedError("it has no room and no corridor")
    starts = np.flatnonzero(squares == Square.START)
    squares.flat[starts[1:]] = Square.FLOOR
    if not len(starts):
        _start_at_egress(squares, document)
    return Plan(squares, (-1, -1), _SQUARE_CELLS, title=text(document.get("settings"), "name"))


def _cells(rows: object) -> Array:
    """Return (H, W) bit fields. Short rows end in rock."""
    if not isinstance(rows, list) or not rows or not all(isinstance(row, list) for row in rows):
        raise DamagedError("cells is not a list of rows")
    width = max(map(len, rows))
    require_squares(width, len(rows))
    return np.stack([_bit_fields(row + [0] * (width - len(row)), "cells") for row in rows])


def _bit_fields(values: list[object], name: str) -> Array:
    """Convert numbers, which may be in quotes or null, to (n,) integers."""
    try:
        if {*map(type, values)} <= {int, str, type(None)}:
            return np.fromiter((each or 0 for each in values), np.int64)
    except (ValueError, OverflowError):
        pass
    raise DamagedError(f"{name} holds something other than whole numbers")


def _start_at_egress(squares: Bytes, document: Record) -> None:
    """Mark the first way in from the map's edge as the start, if there is one."""
    settings = document.get("settings")
    margin = _bit_fields([settings.get("bleed") if isinstance(settings, dict) else 0], "bleed") + 1
    for col, row in (numbers(records(document, "egress"), "egress", "col", "row") + margin).T:
        is_inside = 0 <= row < len(squares) and 0 <= col < squares.shape[1]
        if is_inside and squares[row, col] == Square.FLOOR:
            squares[row, col] = Square.START
            return
