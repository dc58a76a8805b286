"""Assign the antialiased edge pixels of a soft brush to the colours that they are mixed from.

Half-way from the start's red to the floor's green lies the door's brown, so a blend cannot be
classified by its colour alone. There are two tests: its colour lies on the line between two *base
colours* (those that occur unmixed in this picture), and it is not a local extremum, as a pixel set
with the pencil is. Hand-picked shades can pass both by chance, so a picture counts as antialiased
only if it also has *gradient pixels*: clean mixes that lie between their neighbours.
"""

from typing import NamedTuple

import numpy as np

from ...grid import (
    Array,
    Bytes,
    Floats,
    Ints,
    Mask,
    lookup,
    neighbours,
    read_cells,
    take_rows,
    true_cells,
)
from ...level.colors import GAMMA
from ...level.tiles import NOTHING
from ..image import IndexedImage
from .colors import EXACT_DISTANCE, UNKNOWN_COLOR, ColorMatches

_NEIGHBOUR_OFFSETS = [(x, y) for y in (-1, 0, 1) for x in (-1, 0, 1) if x or y]
_HAND_PICKED_DISTANCE = 14.0  # ΔE from a tile's shade within which a colour may be hand-picked
_COLOR_TOLERANCE = 12  # of 255 per channel, within which two colours count as alike
_CLEAN_MIX = 2.5  # of 255; this close to a line, a colour is surely a mix of its two ends
_MIN_BLEND_COLORS = 3  # a picture with fewer has hard edges
_MIN_GRADIENT_FRACTION = 0.2  # of the blends, for a picture to count as antialiased
_NOISE_SIGMAS = 6  # standard deviations of noise that a gradient's step must exceed
_MAX_BASE_COLORS = 24
_FILL_PASSES = 12  # the depth, in pixels, to which blends are filled from their neighbours
# With more than these, the picture is a photo or noise, and has no edges to tidy.
_MAX_COLORS = 200_000
_MAX_PIXELS = 4_000_000


class _Candidates(NamedTuple):
    """The pixels that may be blends, because their colour is no base colour. Arrays are (n,)."""

    cols: Ints
    rows: Ints
    color: Ints  # index into the picture's colours
    is_extremum: Mask
    on_gradient: Mask


class _Mixes(NamedTuple):
    """The best fit of each of the picture's colours as a mix of two base colours."""

    residual: Floats  # of 255: distance to the nearest mix; infinite if not computed
    main_color: Ints  # the colour index of the larger part of that mix


def classify_pixels(
    picture: IndexedImage, counts: Array, matches: ColorMatches, noise: float
) -> Bytes:
    """Return the (H, W) tile of each pixel, with blends resolved to a base colour's tile.

    `counts` is the number of pixels of each colour, and `noise` is from `estimate_noise`.
    """
    tiles = lookup(matches.tiles, picture.pixels)
    used = (counts > 0) & ~picture.transparent
    inexact = used & (matches.distances >= EXACT_DISTANCE)
    if not _MIN_BLEND_COLORS <= np.count_nonzero(inexact) <= _MAX_COLORS:
        return tiles

    pure = used & _pure_colors(picture, matches)
    base_colors = _commonest(pure, counts, matches.tiles)
    mixed_colors = used & ~pure & ~_near_base_color(picture, matches, base_colors)
    if not 0 < counts[mixed_colors].sum() <= _MAX_PIXELS:
        return tiles

    candidates = _find_candidates(mixed_colors, picture, noise)
    base_colors = np.append(
        base_colors, _spot_peak_colors(picture, matches, base_colors, candidates)
    )
    mixed_colors &= ~_near_base_color(picture, matches, base_colors)
    mixes = _unmix(picture, mixed_colors, base_colors)

    gradient = _gradient_pixels(candidates, mixes, matches)
    mixed_colors &= ~_hand_picked_colors(mixed_colors, counts, matches, int(gradient.sum()))
    sure = (
        mixed_colors[candidates.color]
        & (mixes.residual[candidates.color] <= _COLOR_TOLERANCE)
        & ~candidates.is_extremum
    )
    if not _is_antialiased(candidates, gradient, sure):
        return tiles

    is_blend = mixed_colors[candidates.color] & _select_blends(
        candidates, mixes, matches, gradient, sure
    )
    return _resolve_blends(picture, tiles, take_rows(candidates, is_blend), mixes, matches)


def _pure_colors(picture: IndexedImage, matches: ColorMatches) -> Mask:
    """Mark the colours that are surely unmixed: a tile's exact shade, or one that fills an area."""
    # Blends hit a grey shade by chance, so a grey counts only if it fills an area.
    by_chance = (np.ptp(picture.colors, axis=1) == 0) & (matches.tiles != NOTHING)
    is_shade = (matches.distances < EXACT_DISTANCE) & (matches.tiles != UNKNOWN_COLOR)
    return np.asarray((is_shade & ~by_chance) | _flat_colors(picture))


def _find_candidates(colors: Mask, picture: IndexedImage, noise: float) -> _Candidates:
    """Collect the pixels of the marked colours, with their extremum and gradient tests."""
    cols, rows = true_cells(lookup(colors, picture.pixels))
    tests = _is_local_extremum(picture, cols, rows), _is_on_gradient(picture, cols, rows, noise)
    return _Candidates(cols, rows, picture.pixels[rows, cols], *tests)


def _spot_peak_colors(
    picture: IndexedImage, matches: ColorMatches, base_colors: Ints, candidates: _Candidates
) -> Ints:
    """Find extra base colours at the peaks of small soft spots, which have no unmixed pixel."""
    peaks = np.isin(np.arange(len(picture.colors)), candidates.color[candidates.is_extremum])
    peaks &= ~np.isin(matches.tiles, matches.tiles[base_colors])
    peaks &= (_unmix(picture, peaks, base_colors).residual > _COLOR_TOLERANCE) | (
        matches.distances < EXACT_DISTANCE
    )
    return _commonest(peaks, -matches.distances, matches.tiles, per_tile=1)


def _gradient_pixels(candidates: _Candidates, mixes: _Mixes, matches: ColorMatches) -> Mask:
    """Mark the candidates that prove antialiasing: clean mixes between their neighbours."""
    is_clean_mix = (mixes.residual <= _CLEAN_MIX) & (matches.distances >= EXACT_DISTANCE)
    return np.asarray(is_clean_mix[candidates.color] & candidates.on_gradient)


def _near_tile_shade(matches: ColorMatches) -> Mask:
    """Mark the colours that are close enough to a tile's shade to be hand-picked for it."""
    return np.asarray(
        (matches.distances <= _HAND_PICKED_DISTANCE) & (matches.tiles != UNKNOWN_COLOR)
    )


def _hand_picked_colors(
    mixed_colors: Mask, counts: Array, matches: ColorMatches, gradient_count: int
) -> Mask:
    """Mark the colours near a tile's shades that cover too many pixels to be part of gradients."""
    near = _near_tile_shade(matches)
    pixels_near = np.bincount(matches.tiles, counts * (mixed_colors & near))
    return np.asarray(near & (pixels_near > 2 * gradient_count)[matches.tiles])


def _is_antialiased(candidates: _Candidates, gradient: Mask, sure: Mask) -> bool:
    """Return whether there are enough gradient pixels to treat the picture as antialiased."""
    shades = len(np.unique(candidates.color[gradient]))
    return bool(
        shades >= _MIN_BLEND_COLORS and gradient.sum() >= _MIN_GRADIENT_FRACTION * sure.sum()
    )


def _select_blends(
    candidates: _Candidates, mixes: _Mixes, matches: ColorMatches, gradient: Mask, sure: Mask
) -> Mask:
    """Mark the certain blends, and their neighbours that are a mix or are no local extremum."""
    mixed = mixes.residual[candidates.color] <= _COLOR_TOLERANCE
    likely = sure | (_adjacent_to_any(sure, candidates) & (mixed | ~candidates.is_extremum))
    # A possibly hand-picked shade counts as a blend only on or beside a gradient.
    near_gradient = candidates.on_gradient | _adjacent_to_any(gradient, candidates)
    return np.asarray(likely & (near_gradient | ~_near_tile_shade(matches)[candidates.color]))


def _adjacent_to_any(chosen: Mask, candidates: _Candidates) -> Mask:
    """Mark the candidates that have a `chosen` candidate among their eight neighbours."""
    cols, rows = candidates.cols, candidates.rows
    mask = np.zeros((rows.max() + 1, cols.max() + 1), bool)
    mask[rows, cols] = chosen
    return np.asarray(
        np.any([read_cells(mask, cols + x, rows + y) for x, y in _NEIGHBOUR_OFFSETS], axis=0)
    )


def _resolve_blends(
    picture: IndexedImage, tiles: Bytes, blends: _Candidates, mixes: _Mixes, matches: ColorMatches
) -> Bytes:
    """Give each clean mix the tile of its larger part, and other blends that of a neighbour."""
    tiles = tiles.copy()
    is_clean = mixes.residual[blends.color] <= _CLEAN_MIX
    clean, muddy = take_rows(blends, is_clean), take_rows(blends, ~is_clean)
    tiles[clean.rows, clean.cols] = matches.tiles[mixes.main_color[clean.color]]
    _fill_from_neighbours(picture, tiles, muddy.cols, muddy.rows)
    return tiles


def _flat_colors(picture: IndexedImage) -> Array:
    """Mark the colours that fill an area: some pixel has the same colour on all four sides."""
    inner = picture.pixels[1:-1, 1:-1]
    flat = np.ones(inner.shape, bool)
    for beside in neighbours(picture.pixels):
        flat &= beside == inner
    flat[:, 1:] &= ~flat[:, :-1]  # one pixel of each run is enough
    found = np.zeros(len(picture.colors), bool)
    found[inner[flat]] = True
    return found


def _commonest(allowed: Array, counts: Array, tiles: Array, per_tile: int = 3) -> Array:
    """Return the indices of up to `per_tile` commonest allowed colours of each tile."""
    ranked = np.flatnonzero(allowed)[np.argsort(-counts[allowed], kind="stable")]
    best = [ranked[tiles[ranked] == tile][:per_tile] for tile in np.unique(tiles[ranked])]
    by_rank = [group[rank] for rank in range(per_tile) for group in best if rank < len(group)]
    return np.array(by_rank[:_MAX_BASE_COLORS], np.intp)


def _near_base_color(picture: IndexedImage, matches: ColorMatches, base_colors: Ints) -> Mask:
    """Mark the colours that are close to a base colour and mean the same tile."""
    colors, tiles = picture.colors.astype(np.int16), matches.tiles
    is_near = np.zeros(len(colors), bool)
    for base in base_colors:
        is_near |= (tiles == tiles[base]) & (
            np.abs(colors - colors[base]).max(axis=1) <= _COLOR_TOLERANCE
        )
    return is_near


def _unmix(picture: IndexedImage, selected: Mask, base_colors: Ints) -> _Mixes:
    """Fit each selected colour as a mix of two base colours (linear unmixing over all pairs)."""
    colors = picture.colors.astype(np.float32)
    residuals, majorities = np.full(len(colors), np.inf), np.zeros(len(colors), np.intp)
    sought = colors[selected].T.copy()
    residual, majority = residuals[selected], majorities[selected]
    # Paint programs blend either in gamma-encoded values or in linear light.
    for gamma in 1, GAMMA:
        decoded = sought**gamma
        for first, second in base_colors[np.transpose(np.triu_indices(len(base_colors), 1))]:
            a, b = colors[first, :, None] ** gamma, colors[second, :, None] ** gamma
            fraction = np.clip(((b - a).T @ (decoded - a))[0] / ((b - a) ** 2).sum(), 0, 1)
            off = np.abs(np.maximum(a + fraction * (b - a), 0) ** (1 / gamma) - sought).max(axis=0)
            better = off < residual
            residual[better] = off[better]
            majority[better] = np.where(fraction[better] < 0.5, first, second)
    residuals[selected], majorities[selected] = residual, majority
    return _Mixes(residuals, majorities)


def _neighbour_index(
    picture: IndexedImage, cols: Array, rows: Array, step: tuple[int, int]
) -> tuple[Array, ...]:
    """Return the (rows, cols) index of the pixels at offset `step`, clamped to the picture."""
    height, width = picture.pixels.shape
    return np.clip(rows + step[1], 0, height - 1), np.clip(cols + step[0], 0, width - 1)


def _is_local_extremum(picture: IndexedImage, cols: Array, rows: Array) -> Array:
    """Mark the pixels that, in some channel, lie well above or below all differing neighbours."""
    own = picture.colors[picture.pixels[rows, cols]].astype(np.int16)
    low, high = np.full_like(own, 255), np.full_like(own, -255)
    for step in _NEIGHBOUR_OFFSETS:
        gap = picture.colors[picture.pixels[_neighbour_index(picture, cols, rows, step)]] - own
        unlike = gap.any(axis=1, keepdims=True)
        np.minimum(low, gap, out=low, where=unlike)
        np.maximum(high, gap, out=high, where=unlike)
    return np.asarray(((low > _COLOR_TOLERANCE) | (high < -_COLOR_TOLERANCE)).any(axis=1))


def _is_on_gradient(picture: IndexedImage, cols: Array, rows: Array, noise: float) -> Array:
    """Mark the pixels that lie between two differing, opposite neighbours in every channel."""
    own = picture.colors[picture.pixels[rows, cols]].astype(np.int16)
    found = np.zeros(len(own), bool)
    for x, y in _NEIGHBOUR_OFFSETS[:4]:
        a, b = (
            picture.colors[picture.pixels[_neighbour_index(picture, cols, rows, step)]] - own
            for step in ((x, y), (-x, -y))
        )
        between = (np.minimum(a, b) <= _CLEAN_MIX) & (np.maximum(a, b) >= -_CLEAN_MIX)
        # Noise makes small gradients everywhere, by chance.
        least_step = np.minimum(np.abs(a).max(axis=1), np.abs(b).max(axis=1))
        found |= between.all(axis=1) & (least_step > _NOISE_SIGMAS * noise)
    return found


def _fill_from_neighbours(picture: IndexedImage, tiles: Array, cols: Array, rows: Array) -> None:
    """Give these pixels, from the outside in, the tile of the most similar resolved neighbour."""
    settled = np.ones(tiles.shape, bool)
    settled[rows, cols] = False
    for _ in range(_FILL_PASSES):
        own = picture.colors[picture.pixels[rows, cols]].astype(np.int16)
        least, chosen = np.full(len(cols), np.inf), tiles[rows, cols]
        for step in _NEIGHBOUR_OFFSETS:
            beside = _neighbour_index(picture, cols, rows, step)
            gap = np.abs(picture.colors[picture.pixels[beside]] - own).sum(axis=1)
            better = settled[beside] & (gap < least)
            least[better], chosen[better] = gap[better], tiles[beside][better]
        waiting = np.isinf(least)
        tiles[rows, cols], settled[rows, cols] = chosen, ~waiting
        cols, rows = cols[waiting], rows[waiting]
