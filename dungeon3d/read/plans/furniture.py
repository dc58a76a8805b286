"""Choose the places of a plan's signs and lamps."""

import textwrap
from itertools import islice

import numpy as np

from ...grid import Array, Mask, any_around_corners, neighbours, true_cells
from ...grid.grouping import distinct_rows
from ...grid.regions import find_regions
from ..settings.rules import MAX_TEXT_LENGTH
from .plan import Note, Plan, Square

_LAMP_SPACING = 6  # squares along the side of an area in which a room has at most one lamp
_LAMP_INSET = 0.4  # squares from a round room's wall


def sign_texts(notes: tuple[Note, ...], most: int) -> list[Note]:
    """Return the first `most` signs. A note that is too long for one sign takes several."""
    signs = (
        Note(point, line)
        for point, text in notes
        for line in textwrap.wrap(text[: most * (MAX_TEXT_LENGTH + 1)], MAX_TEXT_LENGTH)
    )
    return list(islice(signs, most))


def sign_squares(points: list[complex], is_free: Mask) -> Array:
    """Return (2, n): the column and row of a square of its own, the nearest, for each point.

    There must be enough free squares.
    """
    cols, rows = true_cells(is_free)
    middles, chosen = cols + 0.5 + 1j * (rows + 0.5), []
    for point in points:
        chosen.append(nearest := np.abs(middles - point).argmin())
        middles[nearest] = np.inf
    return np.stack([cols[chosen], rows[chosen]])


def corner_lamps(plan: Plan, is_free: Mask) -> Array:
    """Return (2, n): the columns and rows of lamps in the corners of rooms."""
    is_floor = np.isin(plan.squares, (Square.FLOOR, Square.WATER))
    # A room's squares lie in some block of 2×2, and a passage's do not.
    is_in_room = any_around_corners(np.pad(~any_around_corners(~is_floor), 1))
    north, east, south, west = neighbours(np.pad(plan.squares == Square.WALL, 1))
    cols, rows = true_cells(is_free & is_in_room & (north | south) & (east | west))
    if not len(cols):
        return np.stack([cols, rows])
    rooms = find_regions(is_in_room).label_at(cols, rows)
    firsts = distinct_rows(rooms, cols // _LAMP_SPACING, rows // _LAMP_SPACING)[0]
    return np.stack([cols[firsts], rows[firsts]])


def round_room_lamps(plan: Plan) -> Array:
    """Return (n,) points: two lamps that face each other in each round room, clear of its doors."""
    left, top, right, bottom = np.reshape(plan.round_rooms, (-1, 4)).T
    middles = (left + right + 1j * (top + bottom)) / 2
    radii = (right - left) / 2 - _LAMP_INSET + 1j * ((bottom - top) / 2 - _LAMP_INSET)
    return np.concatenate([middles - radii / np.sqrt(2), middles + radii / np.sqrt(2)])
