"""Giving the blended edge of a soft brush to the paints that it is a mix of.

Half-way from the start's red to the floor's green lies the door's brown, so a blend cannot be
judged by its colour alone. It is known by two signs: its colour lies on the line between two
*paints* (colours used pure in this picture), and it does not stand out from its neighbours, as a
pixel set with the pencil does. Shades picked by eye can show both signs by chance, so a picture
counts as soft only if it also has ramps: clean mixes that lie between their own neighbours.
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
from ...level.tiles import GAMMA, NOTHING
from ..image import Indexed
from .colors import EXACT, STRAY, Meanings

_RING = [(x, y) for y in (-1, 0, 1) for x in (-1, 0, 1) if x or y]
_BY_EYE = 14.0  # ΔE
_NEAR = 12  # steps of 255 within which two colours count as alike
_CLEAN_MIX = 2.5  # this close to a line, a colour is surely a mix of its two ends
_FEWEST_BLENDS = 3  # a picture with fewer is crisp, whatever its colours look like
_TELLING = 0.2  # of a soft picture's blends are clean and on a ramp, at the least
_BEYOND_GRAIN = 6  # times the grain: no two pixels of one paint differ by more
_MOST_PAINTS = 24
_PASSES = 12
# With more than these, the picture is a photo or noise, and has no edges to tidy.
_MOST_COLORS = 200_000
_MOST_PIXELS = 4_000_000


class _Suspects(NamedTuple):
    """The pixels whose colour is not that of a paint."""

    cols: Ints
    rows: Ints
    color: Ints  # index into the picture's colours
    stands_out: Mask
    on_a_ramp: Mask


class _Mixes(NamedTuple):
    """Each of the picture's colours as a mix of two paints."""

    miss: Floats  # steps of 255 from the nearest such mix; infinite if it was not sought
    main_paint: Ints  # the larger part of that mix


def tile_pixels(picture: Indexed, counts: Array, meanings: Meanings, grain: float) -> Bytes:
    """The tile of each pixel. `counts` says how often each colour occurs."""
    tiles = lookup(meanings.tiles, picture.pixels)
    used = (counts > 0) & ~picture.erased
    inexact = used & (meanings.distances >= EXACT)
    if not _FEWEST_BLENDS <= np.count_nonzero(inexact) <= _MOST_COLORS:
        return tiles

    pure = used & _pure_colors(picture, meanings)
    paints = _commonest(pure, counts, meanings.tiles)
    odd = used & ~pure & ~_resembles(picture, meanings, paints)
    if not 0 < counts[odd].sum() <= _MOST_PIXELS:
        return tiles

    suspects = _pixels_in(odd, picture, grain)
    paints = np.append(paints, _peaks_of_dabs(picture, meanings, paints, suspects))
    odd &= ~_resembles(picture, meanings, paints)
    mixes = _unmix(picture, odd, paints)

    telling = _telling_pixels(suspects, mixes, meanings)
    odd &= ~_picked_by_eye(odd, counts, meanings, int(telling.sum()))
    sure = odd[suspects.color] & (mixes.miss[suspects.color] <= _NEAR) & ~suspects.stands_out
    if not _is_soft(suspects, telling, sure):
        return tiles

    is_blend = odd[suspects.color] & _near_evidence(suspects, mixes, meanings, telling, sure)
    return _given_to_paints(picture, tiles, take_rows(suspects, is_blend), mixes, meanings)


def _pure_colors(picture: Indexed, meanings: Meanings) -> Mask:
    """The colours that were surely painted: a tile's very shade, or one that fills an area."""
    # Blends hit a grey shade by chance, so a grey has to prove itself in the second way.
    by_chance = (np.ptp(picture.colors, axis=1) == 0) & (meanings.tiles != NOTHING)
    is_shade = (meanings.distances < EXACT) & (meanings.tiles != STRAY)
    return np.asarray((is_shade & ~by_chance) | _flat_colors(picture))


def _pixels_in(colors: Mask, picture: Indexed, grain: float) -> _Suspects:
    cols, rows = true_cells(lookup(colors, picture.pixels))
    signs = _stands_out(picture, cols, rows), _on_a_ramp(picture, cols, rows, grain)
    return _Suspects(cols, rows, picture.pixels[rows, cols], *signs)


def _peaks_of_dabs(picture: Indexed, meanings: Meanings, paints: Ints, suspects: _Suspects) -> Ints:
    """A small soft dab is pure nowhere: its peak has to stand for its paint."""
    peaks = np.isin(np.arange(len(picture.colors)), suspects.color[suspects.stands_out])
    peaks &= ~np.isin(meanings.tiles, meanings.tiles[paints])
    peaks &= (_unmix(picture, peaks, paints).miss > _NEAR) | (meanings.distances < EXACT)
    return _commonest(peaks, -meanings.distances, meanings.tiles, each=1)


def _telling_pixels(suspects: _Suspects, mixes: _Mixes, meanings: Meanings) -> Mask:
    """Those that only a soft brush explains: clean mixes that lie between their neighbours."""
    is_clean_mix = (mixes.miss <= _CLEAN_MIX) & (meanings.distances >= EXACT)
    return np.asarray(is_clean_mix[suspects.color] & suspects.on_a_ramp)


def _near_a_shade(meanings: Meanings) -> Mask:
    return np.asarray((meanings.distances <= _BY_EYE) & (meanings.tiles != STRAY))


def _picked_by_eye(odd: Mask, counts: Array, meanings: Meanings, ramp_pixels: int) -> Mask:
    """A ramp spends only a part of its length near any one tile's shades. More is paint."""
    near = _near_a_shade(meanings)
    pixels_near = np.bincount(meanings.tiles, counts * (odd & near))
    return np.asarray(near & (pixels_near > 2 * ramp_pixels)[meanings.tiles])


def _is_soft(suspects: _Suspects, telling: Mask, sure: Mask) -> bool:
    """Whether the picture has soft edges at all."""
    shades = len(np.unique(suspects.color[telling]))
    return bool(shades >= _FEWEST_BLENDS and telling.sum() >= _TELLING * sure.sum())


def _near_evidence(
    suspects: _Suspects, mixes: _Mixes, meanings: Meanings, telling: Mask, sure: Mask
) -> Mask:
    """The sure blends, and the pixels beside them that show one of the two signs."""
    mixed = mixes.miss[suspects.color] <= _NEAR
    likely = sure | (_beside_one_of(sure, suspects) & (mixed | ~suspects.stands_out))
    # A pixel that may be a shade picked by eye needs a ramp close at hand.
    by_a_ramp = suspects.on_a_ramp | _beside_one_of(telling, suspects)
    return np.asarray(likely & (by_a_ramp | ~_near_a_shade(meanings)[suspects.color]))


def _beside_one_of(chosen: Mask, suspects: _Suspects) -> Mask:
    cols, rows = suspects.cols, suspects.rows
    mask = np.zeros((rows.max() + 1, cols.max() + 1), bool)
    mask[rows, cols] = chosen
    return np.asarray(np.any([read_cells(mask, cols + x, rows + y) for x, y in _RING], axis=0))


def _given_to_paints(
    picture: Indexed, tiles: Bytes, blends: _Suspects, mixes: _Mixes, meanings: Meanings
) -> Bytes:
    """A clean mix goes to its larger part, and any other to the neighbour most like it."""
    tiles = tiles.copy()
    is_clean = mixes.miss[blends.color] <= _CLEAN_MIX
    clean, muddy = take_rows(blends, is_clean), take_rows(blends, ~is_clean)
    tiles[clean.rows, clean.cols] = meanings.tiles[mixes.main_paint[clean.color]]
    _follow_neighbours(picture, tiles, muddy.cols, muddy.rows)
    return tiles


def _flat_colors(picture: Indexed) -> Array:
    """Which colours surround one of their own pixels on all four sides."""
    inner = picture.pixels[1:-1, 1:-1]
    flat = np.ones(inner.shape, bool)
    for beside in neighbours(picture.pixels):
        flat &= beside == inner
    flat[:, 1:] &= ~flat[:, :-1]  # one pixel of each stretch is enough
    found = np.zeros(len(picture.colors), bool)
    found[inner[flat]] = True
    return found


def _commonest(allowed: Array, counts: Array, tiles: Array, each: int = 3) -> Array:
    """Indices of the few commonest allowed colours of each tile."""
    ranked = np.flatnonzero(allowed)[np.argsort(-counts[allowed], kind="stable")]
    best = [ranked[tiles[ranked] == tile][:each] for tile in np.unique(tiles[ranked])]
    by_rank = [group[rank] for rank in range(each) for group in best if rank < len(group)]
    return np.array(by_rank[:_MOST_PAINTS], np.intp)


def _resembles(picture: Indexed, meanings: Meanings, paints: Ints) -> Mask:
    """The colours that are like one of the paints, and mean its tile."""
    colors, tiles = picture.colors.astype(np.int16), meanings.tiles
    is_near = np.zeros(len(colors), bool)
    for paint in paints:
        is_near |= (tiles == tiles[paint]) & (np.abs(colors - colors[paint]).max(axis=1) <= _NEAR)
    return is_near


def _unmix(picture: Indexed, wanted: Mask, paints: Ints) -> _Mixes:
    colors = picture.colors.astype(np.float32)
    misses, mains = np.full(len(colors), np.inf), np.zeros(len(colors), np.intp)
    sought = colors[wanted].T.copy()
    miss, main = misses[wanted], mains[wanted]
    # Paint programs mix either the stored values or the light that they stand for.
    for gamma in 1, GAMMA:
        decoded = sought**gamma
        for first, second in paints[np.transpose(np.triu_indices(len(paints), 1))]:
            a, b = colors[first, :, None] ** gamma, colors[second, :, None] ** gamma
            share = np.clip(((b - a).T @ (decoded - a))[0] / ((b - a) ** 2).sum(), 0, 1)
            off = np.abs(np.maximum(a + share * (b - a), 0) ** (1 / gamma) - sought).max(axis=0)
            better = off < miss
            miss[better], main[better] = off[better], np.where(share[better] < 0.5, first, second)
    misses[wanted], mains[wanted] = miss, main
    return _Mixes(misses, mains)


def _beside(picture: Indexed, cols: Array, rows: Array, step: tuple[int, int]) -> tuple[Array, ...]:
    height, width = picture.pixels.shape
    return np.clip(rows + step[1], 0, height - 1), np.clip(cols + step[0], 0, width - 1)


def _stands_out(picture: Indexed, cols: Array, rows: Array) -> Array:
    """Whether some channel of each pixel goes beyond those of all its unlike neighbours."""
    own = picture.colors[picture.pixels[rows, cols]].astype(np.int16)
    low, high = np.full_like(own, 255), np.full_like(own, -255)
    for step in _RING:
        gap = picture.colors[picture.pixels[_beside(picture, cols, rows, step)]] - own
        unlike = gap.any(axis=1, keepdims=True)
        np.minimum(low, gap, out=low, where=unlike)
        np.maximum(high, gap, out=high, where=unlike)
    return np.asarray(((low > _NEAR) | (high < -_NEAR)).any(axis=1))


def _on_a_ramp(picture: Indexed, cols: Array, rows: Array, grain: float) -> Array:
    """Whether each pixel lies between two unlike, opposite neighbours in every channel."""
    own = picture.colors[picture.pixels[rows, cols]].astype(np.int16)
    found = np.zeros(len(own), bool)
    for x, y in _RING[:4]:
        a, b = (
            picture.colors[picture.pixels[_beside(picture, cols, rows, step)]] - own
            for step in ((x, y), (-x, -y))
        )
        between = (np.minimum(a, b) <= _CLEAN_MIX) & (np.maximum(a, b) >= -_CLEAN_MIX)
        # Grain makes small ramps everywhere, by chance.
        least_step = np.minimum(np.abs(a).max(axis=1), np.abs(b).max(axis=1))
        found |= between.all(axis=1) & (least_step > _BEYOND_GRAIN * grain)
    return found


def _follow_neighbours(picture: Indexed, tiles: Array, cols: Array, rows: Array) -> None:
    """Give these pixels, from the outside in, the tile of the settled neighbour most like them."""
    settled = np.ones(tiles.shape, bool)
    settled[rows, cols] = False
    for _ in range(_PASSES):
        own = picture.colors[picture.pixels[rows, cols]].astype(np.int16)
        least, chosen = np.full(len(cols), np.inf), tiles[rows, cols]
        for step in _RING:
            beside = _beside(picture, cols, rows, step)
            gap = np.abs(picture.colors[picture.pixels[beside]] - own).sum(axis=1)
            better = settled[beside] & (gap < least)
            least[better], chosen[better] = gap[better], tiles[beside][better]
        waiting = np.isinf(least)
        tiles[rows, cols], settled[rows, cols] = chosen, ~waiting
        cols, rows = cols[waiting], rows[waiting]
