"""Separate an outline map's walls, its heavy strokes, from hatching, lettering and the grid."""

from typing import NamedTuple

import numpy as np
from scipy import ndimage

from ....grid import Floats, Mask
from ..morphology import (
    binary_close,
    binary_open,
    dilate,
    label_regions,
    label_sizes,
    measure_blobs,
)
from .doors import INK_THRESHOLD, Doors
from .grid_lines import DrawnGrid, line_positions

_SAMPLED_LINES = 300
_MAX_STROKE_WIDTH = 0.3  # squares; thicker ink is solid rock, or a line scanned lengthwise
_MAX_PEN_WIDTH = 0.18  # squares
_WALL_THRESHOLD = 0.56  # density that a line of half the pen's width has after the blur
_MAX_LETTER_SIZE = 1.4  # squares
_MIN_WALL_LENGTH = 1.7  # squares, for a wall that is drawn lightly
_MAX_WINDOW_LENGTH = 6  # squares
_MIN_PILLAR_WIDTH = 0.2  # squares


class Strokes(NamedTuple):
    """The walls and doors detected in a drawing. Lengths are in pixels of `density`."""

    density: Floats  # without tones or a dark grid
    tones: Floats  # the density of those tones
    weight: Floats  # of the strokes; see `stroke_weight`
    square: float  # the side of a grid square
    pen: float  # the width of a wall
    doors: Doors
    barriers: Mask  # the doors, and every stroke that may be a wall


def split_tones(density: Floats, square: float) -> tuple[Floats, Floats]:
    """Return the density of the strokes, and of broad, pale tones such as water and shading."""
    side = 2 * int(_MAX_STROKE_WIDTH * square / 2) + 3
    tones = ndimage.grey_opening(density, (side, side))
    tones *= tones < INK_THRESHOLD
    return (density - tones) / (1 - tones), tones


def stroke_weight(density: Floats, pen: float) -> Floats:
    """Blur the ink so that a stroke's middle grows darker with its width, up to about `pen`."""
    return np.asarray(ndimage.gaussian_filter(density, pen / 2, truncate=2.5))


def straight_lines(strokes: Mask, square: float) -> Mask:
    """Keep the strokes that run along an axis for longer than a step is wide."""
    length = _MIN_WALL_LENGTH * square
    return binary_open(strokes, (1, length)) | binary_open(strokes, (length, 1))


def pen_width(density: Floats, square: float) -> float | None:
    """Estimate the walls' stroke width in pixels from ink beside open paper; None if too rare."""
    widths, lines = [], 0
    for whole in density, density.T:
        sample = whole[:: 1 + len(whole) // _SAMPLED_LINES]
        rows, cols = np.nonzero(np.diff(sample > INK_THRESHOLD, prepend=False, append=False))
        rows, begins, ends = rows[::2], cols[::2], cols[1::2]
        gaps = np.where(rows[1:] == rows[:-1], begins[1:] - ends[:-1], 0)
        is_by_paper = np.maximum(np.append(gaps, 0), np.append(0, gaps))[: len(rows)] > square / 2
        totals = np.pad(sample.cumsum(axis=1), ((0, 0), (1, 0)))
        inked = totals[rows, ends] - totals[rows, begins]
        widths.append(inked[is_by_paper])
        lines += len(sample)
    found = np.concatenate(widths)
    if len(found) < lines / 4:
        return None
    strokes = found[found < _MAX_STROKE_WIDTH * square]
    if len(strokes) < len(found) / 3:
        return _MAX_PEN_WIDTH * square / 2
    # The outer fringe of hatching borders on paper as often as the walls do.
    return float(np.clip(np.percentile(strokes, 68), 1, _MAX_PEN_WIDTH * square))


def wall_strokes(density: Floats, pen: float, drawn_grid: DrawnGrid | None) -> Mask:
    """Mask the walls: strokes about `pen` pixels wide, and long thin lines on a faint grid."""
    walls = (
        ndimage.gaussian_filter(density, pen / 3) > _WALL_THRESHOLD
        if pen > 2
        else density > INK_THRESHOLD
    )
    if drawn_grid and not drawn_grid.is_dark:
        walls |= _thin_walls(density, pen, drawn_grid)
    return walls


def window_lines(ink: Mask, walls: Mask, square: float) -> Mask:
    """Mask the straight lines that carry a wall on across a gap, as a floor plan's windows do."""
    found, walls = np.zeros_like(ink), dilate(walls, 3)  # a line may run along a wall's very edge
    for flip in slice(None), slice(None, None, -1):
        gap, line = (1, _MAX_WINDOW_LENGTH * square)[flip], (1, _MIN_WALL_LENGTH * square)[flip]
        ends = binary_open(walls, (1, square / 2)[flip])
        found |= binary_close(ends, gap) & binary_open(ink & ~walls, line)
    return np.asarray(dilate(found, 7) & ink)


def remove_lettering(walls: Mask, square: float) -> Mask:
    """Remove small isolated shapes, such as numbers and furniture, but keep solid pillars."""
    parts = label_regions(walls, diagonal=True)
    blobs = measure_blobs(parts)
    cores = label_sizes(parts, binary_open(walls, _MIN_PILLAR_WIDTH * square))[1:]
    is_pillar = (cores > 0.6 * blobs.area) & (blobs.length < 1.5 * blobs.width)
    return np.asarray(
        np.append(False, (blobs.length > _MAX_LETTER_SIZE * square) | is_pillar)[parts]
    )


def remove_scribbles(walls: Mask, square: float) -> Mask:
    """Remove small shapes that are mostly paper, such as numbers, but keep stubs and pillars."""
    parts = label_regions(walls, diagonal=True)
    blobs = measure_blobs(parts)
    is_solid = blobs.area > 0.6 * blobs.length * blobs.width
    return np.asarray(
        np.append(False, (blobs.length > _MAX_LETTER_SIZE * square) | is_solid)[parts]
    )


def _thin_walls(density: Floats, pen: float, drawn_grid: DrawnGrid) -> Mask:
    """Mask long dark lines along a faint grid, except closely spaced ones, which are stairs."""
    found = np.zeros(density.shape, bool)
    reach = round(pen / 2) + 1
    for lines, into, axis in (
        (density, found, drawn_grid.across),
        (density.T, found.T, drawn_grid.down),
    ):
        positions = line_positions(axis, lines.shape[1])
        width = round(0.4 * drawn_grid.square)
        across = np.arange(-width, width + 1)
        strips = lines[:, (positions[:, None] + across).clip(0, lines.shape[1] - 1)]
        is_near = np.abs(across) <= reach
        on_line = binary_open(strips[..., is_near].max(axis=2) > 0.65, (1.5 * drawn_grid.square, 1))
        beside = strips[..., ~is_near][..., 1:-1].max(axis=2, initial=0) > INK_THRESHOLD
        on_line &= ~dilate(
            binary_open(beside, (0.8 * drawn_grid.square, 1)), (drawn_grid.square, 1)
        )
        for shift in -1, 0, 1:
            into[:, positions + shift] |= on_line
    return found
