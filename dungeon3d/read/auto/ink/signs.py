"""Door signs: a hollow, filled or brown bar that reaches across an opening.

Each shape that might be one is measured as a rectangle, at any angle. It is a door if there is
open floor before it and behind it, and a wall at both its ends.
"""

from typing import NamedTuple

import numpy as np

from ....grid import Array, Floats, Mask, concat_rows, read_cells, take_rows
from ..blobs import Blobs, grown, label, measure, opened, shrunk, sizes_of

INK = 0.42  # of the drawing's tone

_SHORTEST, _LONGEST = 0.28, 2.1  # squares
_LONGEST_BAR = 1.25  # a longer filled one is a stretch of wall
_THICKEST = 0.5
_WIDEST = 0.72  # a hollow one
_HATCHING = 0.028  # of a square: a smaller pocket of paper lies between two hatch lines
_SMALL_SQUARE = 36  # pixels
_CLEAR = 0.22  # squares of open floor on either side


class Doors(NamedTuple):
    """Places are x + yj, in pixels."""

    middle: Array
    heading: Array  # from jamb to jamb; a unit
    length: Floats  # of the sign, with its outline
    width: Floats


def find_doors(tone: Floats, wood: Mask, square: float, thinnest_bar: float) -> Doors:
    """A filled bar is a sign only from `thinnest_bar` pixels up: a thinner one is a wall."""
    ink = tone > INK
    # The thin outline of a small sign may be blurred to a grey.
    limits = [INK, 0.6 * INK] if square < _SMALL_SQUARE else [INK]
    hollow = [_hollow_shapes(tone > darker, square) for darker in limits]
    filled, brown = measure(label(_bars(ink, square, thinnest_bar))), measure(label(wood))
    filled = take_rows(filled, filled.length < _LONGEST_BAR * square)
    shapes = concat_rows([*hollow, filled, brown])
    shapes = take_rows(shapes, _has_the_size(shapes, square))
    # A square has no length to go by, so both ways are tried.
    turned = take_rows(shapes, shapes.length < 1.25 * shapes.width)
    headings = np.concatenate([_squared(shapes), 1j * _squared(turned)])
    shapes = concat_rows([shapes, turned])
    doors = Doors(shapes.middle, headings, shapes.length, shapes.width)
    ink |= wood
    doors = take_rows(doors, _is_clear(doors, ink, square) & _spans_a_gap(doors, ink, square))
    gaps = np.abs(doors.middle[:, None] - doors.middle)
    is_found_twice = np.tril(gaps < 0.4 * square, -1).any(axis=1)
    return take_rows(doors, ~is_found_twice)


def either_side(doors: Doors, pixels: Array, square: float) -> Array:
    """(doors, 2): the pixel before each door, and the one behind it."""
    across = (doors.width[:, None] / 2 + 0.2 * square + 1) * np.array([-1, 1])
    return read_cells(pixels, *_places_on(doors, np.zeros((len(across), 1)), across))[:, 0]


def _places_on(doors: Doors, along: Array, across: Array) -> tuple[Array, Array]:
    """The x and y of each door's pixels: (doors, along, across), from (doors, n) distances."""
    steps = along[:, :, None] + 1j * across[:, None, :]
    places = doors.middle[:, None, None] + doors.heading[:, None, None] * steps
    return np.floor(places.real).astype(np.intp), np.floor(places.imag).astype(np.intp)


def _hollow_shapes(ink: Mask, square: float) -> Blobs:
    """Small rectangles of paper that ink shuts in. Those that only a thin line parts are one."""
    outline = max(1.0, square / 14)
    papers = label(~ink)
    sizes = sizes_of(papers)
    pockets = ((sizes > _HATCHING * square**2) & (sizes < 0.55 * square**2))[papers]
    labels = label(pockets)
    single = measure(labels)
    # The pockets of hatching lie just beyond the wall, but are seldom upright rectangles.
    is_upright = _is_rectangle(single) & np.isclose(_squared(single) ** 4, 1)
    upright = np.append(False, is_upright)[labels]
    joined = measure(label(shrunk(grown(upright, outline + 3), outline + 3)))
    shapes = concat_rows([joined, take_rows(single, ~is_upright)])
    shapes = take_rows(shapes, _is_rectangle(shapes))
    return shapes._replace(length=shapes.length + 2 * outline, width=shapes.width + 2 * outline)


def _is_rectangle(shapes: Blobs) -> Mask:
    return np.asarray(shapes.area > 0.75 * shapes.length * shapes.width)


def _bars(ink: Mask, square: float, thinnest: float) -> Mask:
    """Level and upright strips of ink, too thick for a wall and too thin for a block."""
    bars = np.zeros_like(ink)
    for flip in slice(None), slice(None, None, -1):
        strips = opened(ink, (thinnest, _SHORTEST * square)[flip])
        strips &= ~opened(ink, (_THICKEST * square, 1)[flip])
        bars |= opened(strips, (1, _SHORTEST * square)[flip])
    return bars


def _has_the_size(shapes: Blobs, square: float) -> Mask:
    is_long = (shapes.length > _SHORTEST * square) & (shapes.length < _LONGEST * square)
    return np.asarray(is_long & (shapes.width < _WIDEST * square))


def _squared(shapes: Blobs) -> Array:
    """The headings, with those that are nearly level or upright made exactly so."""
    nearest = 1j ** np.round(np.angle(shapes.heading) / (np.pi / 2))
    is_near = (np.abs(shapes.heading - nearest) < 0.15) | (shapes.length < 1.25 * shapes.width)
    return np.where(is_near, nearest, shapes.heading)


def _is_clear(doors: Doors, ink: Mask, square: float) -> Mask:
    along = np.minimum(doors.length, 0.7 * square)[:, None] * np.linspace(-0.4, 0.4, 9)
    beyond = doors.width[:, None] / 2 + 1 + np.arange(0.05 * square, _CLEAR * square + 0.5)
    sides = np.array(
        [read_cells(ink, *_places_on(doors, along, side * beyond)) for side in (1, -1)]
    )
    is_lined = sides.any(axis=3).mean(axis=2) > 0.9  # as by the next step of a stair
    return np.asarray(((sides.mean(axis=(2, 3)) < 0.12) & ~is_lined).all(axis=0))


def _spans_a_gap(doors: Doors, ink: Mask, square: float) -> Mask:
    """Ink runs through most of a square's width, and at each end goes on or meets a wall."""
    half = np.maximum(doors.length / 2, square / 2)[:, None]
    across = (doors.width[:, None] / 2 + 0.5) * np.linspace(-1, 1, int(_WIDEST * square) + 3)

    aside = (doors.width[:, None] / 2 + 1 + square / 8) * np.array([-1, 1])

    def inked(along: Array, across: Array) -> Array:
        return np.asarray(read_cells(ink, *_places_on(doors, along, across)).any(axis=2))

    def is_held(end: int) -> Array:
        goes_on = inked(end * (half + square * np.linspace(0.02, 0.14, 6)), across)
        meets = inked(end * (half + square * np.linspace(-0.12, 0.04, 12)), aside)
        return np.asarray(goes_on.any(axis=1) | meets.any(axis=1))

    is_barred = inked(half * np.linspace(-1, 1, 21), across).mean(axis=1) > 0.68
    return np.asarray(is_barred & is_held(1) & is_held(-1))
