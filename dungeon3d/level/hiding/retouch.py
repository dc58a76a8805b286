"""Painting hidden rooms out of the floor picture.

The picture is divided into samples, a few to a cell. Rock near a hidden room gets the colour of the
paper. Along the rooms that stay, hatching is cloned from other walls that face the same way, and
the outline is redrawn across each secret.
"""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from ...grid import (
    Array,
    Bytes,
    Mask,
    lookup,
    max_filter,
    neighbours,
    read_cells,
    true_cells,
    upsample,
)
from ..art import Art
from ..level import Level

_SAMPLES = 8  # along a square's side
_MOST_SAMPLES = 1500**2  # in a picture, unless it has more cells
_REACH = 1.25  # squares from a hidden room to the end of its outline and hatching
_MARK = 0.25  # squares that the mark of a secret door may stand out onto the floor
_OUTLINE = 0.35  # squares from the floor within which a wall's outline lies
_INK = 0.3  # the most that ink has of the floor's usual brightness
_PROFILE_POINTS = 100_000  # at which the outline's colours are measured
_CLONE_DISTANCE = 8  # squares within which a stretch of wall is looked for first
_PLAIN_SPREAD, _PLAIN_SHARE = 12, 0.97  # plain paper is this near its median, of 255, this often
_FAR = np.iinfo(np.int32).max


def painted_out(level: Level, hidden: Mask, secrets: Mask) -> Art:
    """Return the floor picture without the (H, W) hidden cells, which include the `secrets`."""
    art = level.floor_picture
    assert art is not None
    shown = lookup(level.is_open, level.grid) & ~hidden
    return replace(art, decode=partial(_pixels, art, shown, hidden, secrets, level.square_cells))


def _pixels(art: Art, shown: Mask, hidden: Mask, secrets: Mask, square_cells: int) -> Bytes:
    """Return the retouched picture, in the shape of `Art.pixels`."""
    old, new = art.still, art.still.copy()
    most = min(math.sqrt(_MOST_SAMPLES / shown.size), *np.divide(old.shape[:2], shown.shape))
    detail = max(min(math.ceil(_SAMPLES / square_cells), int(most)), 1)
    shown, hidden, secrets = (upsample(each, detail) for each in (shown, hidden, secrets))
    square = square_cells * detail
    outside, inside = _nearest_codes(shown, square), _nearest_codes(~shown, square)
    codes = np.where(shown, -1 - inside, outside)
    # In samples from the floor's edge, and negative on the floor.
    distances = (np.sqrt(np.maximum(outside, inside) // (2 * square + 1) ** 2) - 0.5).clip(
        0, square
    )
    distances = np.where(shown, -distances, distances)

    dirty = max_filter(hidden & ~secrets, math.ceil(_REACH * square))
    # The rooms that stay keep their outline, except in a thin wall that a hidden room shares.
    is_shared = max_filter(hidden & ~secrets, math.ceil(_OUTLINE * square)) & ~shown
    dirty &= (distances > _OUTLINE * square) | is_shared
    dirty |= hidden | max_filter(secrets, int(_MARK * square))
    if (coarseness := max(np.divide(shown.shape, old.shape[:2]))) > 1:
        dirty |= max_filter(hidden, math.ceil(coarseness))  # a pixel may span both sides of a wall

    _paint_rock(old, new, dirty, shown, codes == _FAR, square)
    _clone(old, new, _clone_shifts(codes, dirty, ~dirty & ~_inked_floor(old, shown), square))
    _redraw_outline(old, new, dirty, distances, _OUTLINE * square)
    return new[None, None]


def _paint_rock(
    old: Bytes, new: Bytes, dirty: Mask, shown: Mask, is_deep: Mask, square: int
) -> None:
    """Paint the dirty samples that are no floor in the colour of the clean rock around them.

    `is_deep` is the rock that lies over a square from any floor.
    """
    colors = old[np.ix_(*map(_middles, shown.shape, old.shape[:2]))]
    clean, painted = ~dirty & is_deep, dirty & ~shown
    choices = clean & max_filter(dirty, square), clean, ~dirty & ~shown, ~dirty
    rock = next((colors[each] for each in choices if each.any()), np.array([[0, 0, 0, 255]]))
    paper = np.median(rock, axis=0)
    is_plain = np.abs(colors[clean] - paper.astype(np.int16)).max(axis=1) <= _PLAIN_SPREAD
    if is_plain.sum() < _PLAIN_SHARE * len(is_plain):
        painted |= is_deep  # on patterned rock, a plain patch would have the room's shape
    new[_at_pixels(painted, old)] = paper


def _inked_floor(picture: Bytes, shown: Mask) -> Mask:
    """Return the samples of floor at or beside ink, such as a door's, which must not be cloned."""
    greys = picture[..., :3].max(axis=2)
    for axis, count in enumerate(shown.shape):
        greys = np.minimum.reduceat(greys, np.arange(count) * greys.shape[axis] // count, axis)
    usual = np.median(greys[shown]) if shown.any() else 0
    return np.asarray(shown & max_filter(shown & (greys < _INK * usual)))


def _clone(old: Bytes, new: Bytes, shifts: Array) -> None:
    """Copy the pixels of each sample from where the (2, H, W) `shifts` point."""
    (height, width), (down, across) = old.shape[:2], shifts.shape[1:]
    cols, rows = true_cells(_at_pixels((shifts[0] | shifts[1]) != 0, old))
    x, y = shifts[:, _middles(height, down)[rows], _middles(width, across)[cols]]
    new[rows, cols] = old[
        np.rint(rows + y * (height / down)).astype(np.intp).clip(0, height - 1),
        np.rint(cols + x * (width / across)).astype(np.intp).clip(0, width - 1),
    ]


def _redraw_outline(old: Bytes, new: Bytes, dirty: Mask, distances: Array, width: float) -> None:
    """Give dirty pixels within `width` samples of the floor the median colour at their distance."""
    is_outline = (distances > 0) & (distances <= max(width, 0.5))
    cols, rows = true_cells(_at_pixels(is_outline & ~dirty, old))
    if not len(cols):
        return
    chosen = np.random.default_rng(0).integers(len(cols), size=_PROFILE_POINTS)
    cols, rows = cols[chosen], rows[chosen]
    depths, colors = _pixel_depths(distances, old, cols, rows), old[rows, cols]
    known, counts = np.unique(depths, return_counts=True)
    known = known[5 * counts >= counts.max()]  # between thin walls, a great depth is a rare sight
    profile = np.array([np.median(colors[depths == depth], axis=0) for depth in known])
    cols, rows = true_cells(_at_pixels(is_outline & dirty, old))
    depths = _pixel_depths(distances, old, cols, rows)
    new[rows, cols] = profile[np.searchsorted(known, depths).clip(max=len(known) - 1)]
    # A wall that is too thin to reach the darkest line gets that line along its middle.
    darkest = profile.sum(axis=1).argmin()
    is_thin = distances * (old.shape[1] / distances.shape[1]) < known[darkest]
    north, east, south, west = neighbours(np.pad(distances, 1, "edge"))
    is_middle = np.zeros_like(dirty)
    for sides in (north, south), (east, west):
        is_middle |= (distances >= np.maximum(*sides)) & (distances > np.minimum(*sides))
    new[_at_pixels(is_outline & dirty & is_thin & is_middle, old)] = profile[darkest]


def _pixel_depths(distances: Array, picture: Bytes, cols: Array, rows: Array) -> Array:
    """Interpolate the samples' distances at these pixels, and round them to whole pixels."""
    down, across = np.divide(distances.shape, picture.shape[:2])
    (top, y), (left, x) = (
        np.divmod((at + 0.5) * step + 0.5, 1) for at, step in ((rows, down), (cols, across))
    )
    top, left, padded = top.astype(np.intp), left.astype(np.intp), np.pad(distances, 1, "edge")
    upper, lower = (
        (1 - x) * padded[row, left] + x * padded[row, left + 1] for row in (top, top + 1)
    )
    return np.asarray(((1 - y) * upper + y * lower) // across, np.int32)


def _at_pixels(samples: Mask, picture: Bytes) -> Mask:
    """Resample a mask to the size of a picture."""
    rows, cols = map(_middles, picture.shape[:2], samples.shape)
    return samples.take(rows, axis=0).take(cols, axis=1)


def _middles(count: int, length: int) -> Array:
    """Divide `length` elements into `count` equal parts, and return the middle element of each."""
    return np.asarray((2 * np.arange(count) + 1) * length // (2 * count))


def _nearest_codes(mask: Mask, reach: int) -> Array:
    """Number the offset from each sample to the nearest true one; _FAR if none is within `reach`.

    This is a separable distance transform. A code is the squared distance, then each axis's step.
    """
    span = 2 * reach + 1
    codes = np.where(mask, np.int32(0), np.int32(_FAR // 2))
    for place in span, 1:
        padded = np.pad(codes, [(reach, reach), (0, 0)], constant_values=_FAR // 2)
        codes = np.full_like(codes, _FAR)
        for first in range(span):
            cost = (first - reach) ** 2 * span**2 + first * place
            np.minimum(codes, padded[first : first + len(codes)] + cost, out=codes)
        codes = codes.T
    return np.where(codes < (reach**2 + 1) * span**2, codes, np.int32(_FAR))


def _clone_shifts(codes: Array, dirty: Mask, clean: Mask, square: int) -> Array:
    """Return (2, H, W): the samples across and down from each dirty one to a clean one like it.

    Both are 0 for deep rock, and where there is none. Whole squares keep a ruled grid in line.
    """
    shifts = np.zeros((2, *codes.shape), np.int32)
    cols, rows = true_cells(dirty & (codes != _FAR))
    steps = np.indices((2 * _CLONE_DISTANCE + 1,) * 2).reshape(2, -1).T - _CLONE_DISTANCE
    for across, down in steps[np.argsort(np.hypot(*steps.T), kind="stable")] * square:
        to = cols + across, rows + down
        fits = read_cells(clean, *to) & (read_cells(codes, *to) == codes[rows, cols])
        shifts[:, rows[fits], cols[fits]] = [[across], [down]]
        cols, rows = cols[~fits], rows[~fits]
    clean_cols, clean_rows = true_cells(clean & (codes != _FAR))
    known, firsts = np.unique(codes[clean_rows, clean_cols], return_index=True)
    fits = np.isin(codes[rows, cols], known)
    cols, rows = cols[fits], rows[fits]
    donors = firsts[np.searchsorted(known, codes[rows, cols])]
    shifts[:, rows, cols] = clean_cols[donors] - cols, clean_rows[donors] - rows
    return shifts
