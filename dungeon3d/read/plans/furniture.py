"""Choose the squares of a plan's signs and lamps."""

import textwrap
from itertools import islice

import numpy as np

from ...grid import Array, Mask, neighbours, true_cells
from ...grid.grouping import distinct_rows
from ..settings.checks import MAX_TEXT_LENGTH
from .plan import Note, Plan, Square

_LAMP_SPACING = 6  # squares along the side of an area that has at most one lamp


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


def lamp_squares(plan: Plan, is_free: Mask) -> Array:
    """Return (2, n): the columns and rows of lamps, in corners of rooms and never in a passage."""
    is_floor = np.isin(plan.squares, (Square.FLOOR, Square.WATER))
    blocks = np.pad(
        is_floor[1:, 1:] & is_floor[1:, :-1] & is_floor[:-1, 1:] & is_floor[:-1, :-1], 1
    )
    is_in_room = blocks[1:, 1:] | blocks[1:, :-1] | blocks[:-1, 1:] | blocks[:-1, :-1]
    north, east, south, west = neighbours(np.pad(plan.squares == Square.WALL, 1))
    cols, rows = true_cells(is_free & is_in_room & (north | south) & (east | west))
    firsts = distinct_rows(cols // _LAMP_SPACING, rows // _LAMP_SPACING)[0] if len(cols) else []
    return np.stack([cols[firsts], rows[firsts]])
