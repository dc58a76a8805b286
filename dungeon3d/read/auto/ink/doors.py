"""Detect door symbols: hollow, filled or brown bars that reach across an opening.

Each candidate shape is measured as a rectangle, at any angle. It is a door if it has open floor on
both sides and a wall at both ends.
"""

from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

from ....grid import Array, Floats, Mask, concat_rows, read_cells, take_rows
from ....level.doorways import cells_at
from ..morphology import (
    Blobs,
    binary_close,
    binary_open,
    label_regions,
    label_sizes,
    measure_blobs,
)
from .regions import LIGHT

INK_THRESHOLD = 0.42  # ink density from which a pixel counts as ink

_MIN_LENGTH, _MAX_LENGTH = 0.28, 2.1  # squares
_MAX_BAR_LENGTH = 1.25  # squares; a longer filled bar is a wall
_MAX_BAR_WIDTH = 0.5  # squares; a thicker filled bar is a block
_MAX_WIDTH = 0.72  # squares, for a symbol of any style
_MIN_POCKET_AREA = 0.028  # squares; a smaller pocket of paper lies between hatch lines
_SMALL_SQUARE = 36  # pixels; in smaller squares, a symbol's outline may be blurred to grey
_CLEARANCE = 0.22  # squares of open floor on either side of a door


class Doors(NamedTuple):
    """Door symbols as oriented rectangles, in pixels. Arrays are (n,); points are x + yj."""

    middle: Array
    heading: Array  # unit vector from jamb to jamb
    length: Floats  # including the symbol's outline
    width: Floats


def find_doors(density: Floats, brown_mask: Mask, square: float, thinnest_bar: float) -> Doors:
    """Find the door symbols in a drawing whose grid squares are `square` pixels wide.

    A filled bar under `thinnest_bar` pixels thick is a wall, not a door.
    """
    ink = density > INK_THRESHOLD
    # The thin outline of a small symbol may be blurred to a grey.
    limits = [INK_THRESHOLD, 0.6 * INK_THRESHOLD] if square < _SMALL_SQUARE else [INK_THRESHOLD]
    hollow = [_hollow_shapes(density > darker, square) for darker in limits]
    filled = measure_blobs(label_regions(_filled_bars(ink, square, thinnest_bar)))
    filled = take_rows(filled, filled.length < _MAX_BAR_LENGTH * square)
    shapes = concat_rows([*hollow, filled, measure_blobs(label_regions(brown_mask))])
    shapes = take_rows(shapes, _is_door_sized(shapes, square))
    # A square shape has no long axis, so try both orientations.
    turned = take_rows(shapes, shapes.length < 1.25 * shapes.width)
    headings = np.concatenate([_snapped_headings(shapes), 1j * _snapped_headings(turned)])
    shapes = concat_rows([shapes, turned])
    doors = Doors(shapes.middle, headings, shapes.length, shapes.width)
    ink |= brown_mask
    doors = take_rows(doors, _has_clearance(doors, ink, square) & _spans_a_gap(doors, ink, square))
    gaps = np.abs(doors.middle[:, None] - doors.middle)
    is_found_twice = np.tril(gaps < 0.4 * square, -1).any(axis=1)
    return take_rows(doors, ~is_found_twice)


def sample_both_sides(doors: Doors, pixels: Array, square: float) -> Array:
    """Sample `pixels` just in front of and just behind each door; returns (doors, 2)."""
    across = (doors.width[:, None] / 2 + 0.2 * square + 1) * np.array([-1, 1])
    return _sample(doors, pixels, np.zeros((len(across), 1)), across)[:, 0]


def lie_between(doors: Doors, walls: Mask, square: float) -> Mask:
    """Mark the doors that have one of `walls` past each end, unlike a column or a loose stone."""
    end = np.maximum(doors.length[:, None] / 2 + 1, 0.35 * square)
    along = end + square * np.linspace(0, 0.25, 12)
    across = (doors.width[:, None] / 2 + 1) * np.linspace(-1, 1, 9)
    ends = [_sample(doors, walls, way * along, across) for way in (1, -1)]
    return np.asarray(np.any(ends, axis=(2, 3)).all(axis=0))


def is_open_ended(doors: Doors, weight: Floats, pen: float) -> Mask:
    """Mark the shapes with an end lighter than their sides: strips of rock between two walls.

    A door symbol is closed at both ends, by its own outline or by its jambs.
    """
    half_length, half_width = doors.length[:, None] / 2, doors.width[:, None] / 2
    ramp, span = np.linspace(0, 1, 32), np.linspace(-1, 1, 7)
    outward, inside = (half_length + 2 * pen) * ramp, np.maximum(half_width - pen, 0) * span
    ends = [_sample(doors, weight, way * outward, inside).min(axis=2) for way in (1, -1)]
    sides = [
        _sample(doors, weight, half_length * span / 2, way * half_width * ramp).mean(axis=1)
        for way in (1, -1)
    ]
    end, side = (np.max(each, axis=2).min(axis=0) for each in (ends, sides))
    return np.asarray(end < LIGHT * side)


def inked_widths(doors: Doors, ink: Mask, square: float) -> Floats:
    """Measure across each shape from its first ink to its last; returns (doors, along) pixels."""
    across = np.arange(-_MAX_WIDTH * square / 2, _MAX_WIDTH * square / 2)[None]
    inked = _sample(doors, ink, doors.length[:, None] * np.linspace(-0.45, 0.45, 15), across)
    spans = across.size - inked.argmax(axis=2) - inked[..., ::-1].argmax(axis=2)
    return np.asarray(spans * inked.any(axis=2))


def is_in_the_way(doors: Doors, floor: Mask, square: float) -> Mask:
    """Mark the doors that have `floor` on both sides, and no way round within a square."""
    steps = np.linspace(-1, 1, int(4 * square) | 1)  # about a pixel apart
    along, across = ((side[:, None] / 2 + square) * steps for side in (doors.length, doors.width))
    within_a_door = np.pad([ndimage.generate_binary_structure(2, 1)], ((1, 1), (0, 0), (0, 0)))
    parts = ndimage.label(_sample(doors, floor, along, across), within_a_door)[0]
    is_near = np.abs(across) < doors.width[:, None] / 2 + 0.4 * square
    before, behind = (parts[:, len(steps) // 2] * (is_near & (way * steps > 0)) for way in (1, -1))
    is_bypassed = (np.isin(before, behind) & (before > 0)).any(axis=1)
    return np.asarray(before.any(axis=1) & behind.any(axis=1) & ~is_bypassed)


def is_beside_a_line(doors: Doors, ink: Mask, square: float) -> Mask:
    """Mark the shapes that have a parallel line close by, as a step has the next one."""
    return np.asarray((_beside(doors, ink, square).any(axis=3).mean(axis=2) > 0.9).any(axis=0))


def draw_boxes(pixels: Array, boxes: Doors, value: int) -> Array:
    """Return a copy of `pixels` with these oriented rectangles filled with `value`."""
    picture = Image.fromarray(pixels.astype(np.uint8))
    corners = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j]) / 2
    for middle, heading, length, width in zip(*boxes, strict=True):
        outline = (
            middle - 0.5 - 0.5j + heading * (corners.real * length + 1j * corners.imag * width)
        )
        ImageDraw.Draw(picture).polygon([(at.real, at.imag) for at in outline.round()], int(value))
    return np.array(picture).astype(pixels.dtype)


def _sample(doors: Doors, pixels: Array, along: Array, across: Array) -> Array:
    """Sample `pixels` at (doors, n) offsets from each door; returns (doors, along, across)."""
    steps = along[:, :, None] + 1j * across[:, None, :]
    positions = doors.middle[:, None, None] + doors.heading[:, None, None] * steps
    return read_cells(pixels, *cells_at(positions))


def _hollow_shapes(ink: Mask, square: float) -> Blobs:
    """Find small rectangles of paper enclosed by ink, merging those split by a thin line."""
    outline = max(1.0, square / 14)
    papers = label_regions(~ink)
    sizes = label_sizes(papers)
    pockets = ((sizes > _MIN_POCKET_AREA * square**2) & (sizes < 0.55 * square**2))[papers]
    labels = label_regions(pockets)
    single = measure_blobs(labels)
    # The pockets of hatching lie just beyond the wall, but are seldom axis-aligned rectangles.
    is_aligned = _is_rectangle(single) & np.isclose(_snapped_headings(single) ** 4, 1)
    aligned = np.append(False, is_aligned)[labels]
    joined = measure_blobs(label_regions(binary_close(aligned, outline + 3)))
    shapes = concat_rows([joined, take_rows(single, ~is_aligned)])
    shapes = take_rows(shapes, _is_rectangle(shapes))
    return shapes._replace(length=shapes.length + 2 * outline, width=shapes.width + 2 * outline)


def _is_rectangle(shapes: Blobs) -> Mask:
    """Mark the blobs that fill most of their equivalent rectangle."""
    return np.asarray(shapes.area > 0.75 * shapes.length * shapes.width)


def _filled_bars(ink: Mask, square: float, thinnest: float) -> Mask:
    """Mask the axis-aligned strips of ink too thick for a wall and too thin for a block."""
    bars = np.zeros_like(ink)
    for flip in slice(None), slice(None, None, -1):
        strips = binary_open(ink, (thinnest, _MIN_LENGTH * square)[flip])
        strips &= ~binary_open(ink, (_MAX_BAR_WIDTH * square, 1)[flip])
        bars |= binary_open(strips, (1, _MIN_LENGTH * square)[flip])
    return bars


def _is_door_sized(shapes: Blobs, square: float) -> Mask:
    is_long = (shapes.length > _MIN_LENGTH * square) & (shapes.length < _MAX_LENGTH * square)
    return np.asarray(is_long & (shapes.width < _MAX_WIDTH * square))


def _snapped_headings(shapes: Blobs) -> Array:
    """Return the blobs' headings, snapped to an axis if close to one or if the blob is square."""
    nearest = 1j ** np.round(np.angle(shapes.heading) / (np.pi / 2))
    is_near = (np.abs(shapes.heading - nearest) < 0.15) | (shapes.length < 1.25 * shapes.width)
    return np.where(is_near, nearest, shapes.heading)


def _beside(doors: Doors, ink: Mask, square: float) -> Mask:
    """Sample the `ink` close to either side of each door; returns (2, doors, along, across)."""
    along = np.minimum(doors.length, 0.7 * square)[:, None] * np.linspace(-0.4, 0.4, 9)
    beyond = doors.width[:, None] / 2 + 1 + np.arange(0.05 * square, _CLEARANCE * square + 0.5)
    return np.array([_sample(doors, ink, along, side * beyond) for side in (1, -1)])


def _has_clearance(doors: Doors, ink: Mask, square: float) -> Mask:
    """Mark the doors that have nearly blank paper on both sides."""
    is_blank = (_beside(doors, ink, square).mean(axis=(2, 3)) < 0.12).all(axis=0)
    return np.asarray(is_blank & ~is_beside_a_line(doors, ink, square))


def _spans_a_gap(doors: Doors, ink: Mask, square: float) -> Mask:
    """Mark the doors whose ink crosses most of a square, and meets a wall at both ends."""
    half = np.maximum(doors.length / 2, square / 2)[:, None]
    across = (doors.width[:, None] / 2 + 0.5) * np.linspace(-1, 1, int(_MAX_WIDTH * square) + 3)

    aside = (doors.width[:, None] / 2 + 1 + square / 8) * np.array([-1, 1])

    def inked(along: Array, across: Array) -> Array:
        return np.asarray(_sample(doors, ink, along, across).any(axis=2))

    def is_held(end: int) -> Array:
        goes_on = inked(end * (half + square * np.linspace(0.02, 0.14, 6)), across)
        meets = inked(end * (half + square * np.linspace(-0.12, 0.04, 12)), aside)
        return np.asarray(goes_on.any(axis=1) | meets.any(axis=1))

    blocks_cell = inked(half * np.linspace(-1, 1, 21), across).mean(axis=1) > 0.68
    return np.asarray(blocks_cell & is_held(1) & is_held(-1))
