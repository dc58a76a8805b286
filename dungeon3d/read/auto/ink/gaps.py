"""Find the short gaps in the floor between two rooms, and classify what is drawn in each."""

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


class Gaps(NamedTuple):
    """Gaps about as long as a passage is wide, by what is drawn in them."""

    doors: Doors
    steps: Doors  # of a stair, drawn so close that they merge
    secrets: Doors  # a line with a letter on it
    walls: Doors  # a plain line, or the strip of rock behind a dead end


def classify_gaps(rooms: Mask, known: Doors, strokes: Strokes) -> Gaps:
    """Return the gaps that separate `rooms`, except those of the `known` doors."""
    square, pen, ink = strokes.square, strokes.pen, strokes.density > INK_THRESHOLD
    gaps = _measure_gaps(binary_open(rooms, _MIN_LENGTH * square), square)
    apart = np.abs(gaps.middle[:, None] - known.middle).min(axis=1, initial=np.inf)
    gaps = take_rows(gaps, apart > 0.6 * square)
    widths = inked_widths(gaps, ink, square)
    is_line = np.median(widths, axis=1) < max(1.7 * pen, square / 6)
    is_secret = is_line & ((widths > _MIN_LETTER_SIZE * square).mean(axis=1) > 0.15)
    # A door symbol has room for two strokes, and for paper between them.
    is_step = ~is_secret & (gaps.width < 3 * pen) & is_beside_a_line(gaps, ink, square)
    is_wall = ~is_secret & ~is_step & (is_line | is_open_ended(gaps, strokes.weight, pen))
    is_door = ~(is_step | is_secret | is_wall)
    return Gaps(*(take_rows(gaps, each) for each in (is_door, is_step, is_secret, is_wall)))


def _measure_gaps(rooms: Mask, square: float) -> Doors:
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
