"""Find the short barriers between two rooms, and tell doors of any style from steps and walls."""

from typing import NamedTuple

import numpy as np

from ....grid import Mask, concat_rows, take_rows
from ..morphology import binary_close, binary_open, label_regions, measure_blobs
from .doors import (
    INK_THRESHOLD,
    Doors,
    inked_widths,
    is_beside_a_line,
    is_in_the_way,
    is_open_ended,
)
from .strokes import Strokes

_MAX_WIDTH = 0.65  # squares
_MIN_LENGTH, _MAX_LENGTH = 0.3, 1.3  # squares
_MIN_LETTER_SIZE = 1 / 3  # squares


class Plugs(NamedTuple):
    """Barriers about a passage long, sorted by how they are drawn."""

    doors: Doors
    steps: Doors  # of a stair, drawn so close that they merge
    secrets: Doors  # a line with a letter on it
    walls: Doors  # a plain line, or the strip of rock behind a dead end


def find_plugs(rooms: Mask, known: Doors, strokes: Strokes) -> Plugs:
    """Find and sort the barriers that part `rooms`, except the `known` doors."""
    square, pen, ink = strokes.square, strokes.pen, strokes.density > INK_THRESHOLD
    plugs = _find_gaps(binary_open(rooms, _MIN_LENGTH * square), square)
    apart = np.abs(plugs.middle[:, None] - known.middle).min(axis=1, initial=np.inf)
    plugs = take_rows(plugs, apart > 0.6 * square)
    widths = inked_widths(plugs, ink, square)
    is_line = np.median(widths, axis=1) < max(1.7 * pen, square / 6)
    is_secret = is_line & ((widths > _MIN_LETTER_SIZE * square).mean(axis=1) > 0.15)
    # A door symbol has room for two strokes, and for paper between them.
    is_step = ~is_secret & (plugs.width < 3 * pen) & is_beside_a_line(plugs, ink, square)
    is_wall = ~is_secret & ~is_step & (is_line | is_open_ended(plugs, strokes.weight, pen))
    is_door = ~(is_step | is_secret | is_wall)
    return Plugs(*(take_rows(plugs, each) for each in (is_door, is_step, is_secret, is_wall)))


def _find_gaps(rooms: Mask, square: float) -> Doors:
    """Measure the short, narrow gaps in `rooms` that cannot be walked round."""
    found = []
    for heading, box in (1, (_MAX_WIDTH * square, 1)), (1j, (1, _MAX_WIDTH * square)):
        blobs = measure_blobs(label_regions(binary_close(rooms, box) & ~rooms))
        is_along = np.abs((blobs.heading / heading).real) > np.sqrt(0.5)
        length, width = np.where(is_along, (blobs.length, blobs.width), (blobs.width, blobs.length))
        gaps = Doors(blobs.middle, np.full(len(length), heading, complex), length, width)
        gaps = take_rows(gaps, (length > _MIN_LENGTH * square) & (length < _MAX_LENGTH * square))
        found.append(take_rows(gaps, is_in_the_way(gaps, rooms, square)))
    return concat_rows(found)
