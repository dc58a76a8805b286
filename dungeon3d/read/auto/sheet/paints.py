"""The few colours that a picture is made of, without their blends, grain and JPEG fringes."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from PIL import Image

from ....grid import Array, Bytes, Floats

_CRISP = 12  # with no more distinct colours than this, each is meant
_SAMPLES = 60_000
_MOST = 16
_RADIUS = 26  # steps of 255: one paint, with its grain
_CELL_RADIUS = 42
_FRINGE = 0.02  # of the picture: a rarer colour must fill an area to be a paint
_SAME = 8
_LEAST = 0.0004  # of the picture


class Paints(NamedTuple):
    """Commonest first."""

    colors: Bytes  # (n, 3)
    shares: Floats  # (n,) of the picture, in this very paint: blends count for none
    is_crisp: bool  # the picture has no other colours


def find_paints(image: Image.Image, pixels: Bytes, is_reduced: bool) -> Paints:
    """A reduced picture has no blends, but each cell's colour is a little off."""
    if not is_reduced and (listed := image.getcolors(_CRISP)):
        return _distinct(sorted(listed, reverse=True))
    samples, is_uniform = _sample(pixels)
    if is_reduced:
        colors, shares, is_sharp = _modes(samples, np.ones_like(is_uniform), _CELL_RADIUS, 0)
    else:
        colors, shares, is_sharp = _modes(samples, is_uniform, _RADIUS, _LEAST)
    kept = list(np.argsort(-shares, kind="stable"))
    # Thin lines have no flat pixels, but are the darkest or the lightest there is.
    extremes = colors.sum(axis=1).argmin(), colors.sum(axis=1).argmax()
    for mode in kept[:0:-1]:
        parents = [n for n in kept if n != mode and (shares[n] > shares[mode] / 2 or n in extremes)]
        is_fringe = shares[mode] < _FRINGE and mode not in extremes and not is_reduced
        if not is_sharp[mode] and (is_fringe or _is_blend(colors[mode], colors[parents])):
            kept.remove(mode)
    plain = _plain_shares(samples, colors[kept], shares[kept])
    return Paints(colors[kept].round().astype(np.uint8), plain, False)


def paint_labels(image: Image.Image, paints: Paints) -> Bytes:
    """Which paint is nearest to each pixel."""
    palette = Image.new("P", (1, 1))
    palette.putpalette(paints.colors.tobytes())
    return np.asarray(image.quantize(palette=palette, dither=Image.Dither.NONE))


def _sample(pixels: Bytes) -> tuple[Array, Array]:
    """Colours at random places, and whether each is like the pixels round it."""
    height, width, _ = pixels.shape
    rng = np.random.default_rng(0)  # an even spacing could fall between the lines of a grid
    y, x = (rng.integers(length, size=_SAMPLES) for length in pixels.shape[:2])
    samples = pixels[y, x].astype(np.int16)
    is_uniform = np.ones(_SAMPLES, bool)
    for down, across in (-1, -1), (-1, 1), (1, -1), (1, 1):
        beside = pixels[(y + down).clip(0, height - 1), (x + across).clip(0, width - 1)]
        is_uniform &= np.abs(beside - samples).max(axis=1) <= _RADIUS
    return samples, is_uniform


def _distinct(listed: list[tuple[int, object]]) -> Paints:
    counts, colors = (np.array(column) for column in zip(*listed, strict=True))
    first_alike = (np.abs(colors[:, None] - colors).max(axis=2) <= _SAME).argmax(axis=1)
    shares = np.bincount(first_alike, counts) / counts.sum()
    order = np.argsort(-shares, kind="stable")[: np.count_nonzero(shares)]
    return Paints(colors[order].astype(np.uint8), shares[order], True)


def _modes(
    samples: Array, is_uniform: Array, radius: int, least: float
) -> tuple[Array, Array, Array]:
    """The peaks of the histogram, their shares, and whether each is a sharp one of flat pixels."""
    found: list[tuple[Array, float, bool]] = []
    spread = 0.0  # of the commonest paint: the picture's grain
    while len(found) < _MOST and len(samples) > least * _SAMPLES:
        bins = (samples >> 4) @ np.array([256, 16, 1])
        color = np.median(samples[bins == np.bincount(bins).argmax()], axis=0)
        color = np.median(samples[np.abs(samples - color).max(axis=1) <= radius], axis=0)
        gaps = np.abs(samples - color).max(axis=1)
        own = gaps <= radius
        spread = spread or min(float(np.median(gaps[own])) + 0.1, 8)
        at_peak = (gaps <= 7 + spread) & is_uniform
        is_sharp = at_peak.sum() > max(0.4 * own.sum(), least * _SAMPLES / 2)
        found.append((color, own.sum() / _SAMPLES, is_sharp))
        samples, is_uniform = samples[~own], is_uniform[~own]
    colors, shares, sharp = (np.array(column) for column in zip(*found, strict=True))
    return colors, shares, sharp


def _plain_shares(samples: Array, colors: Array, shares: Array) -> Floats:
    """The tones of a photograph fill the gaps between its peaks, and so count for none of them."""
    gaps = np.abs(colors[:, None] - colors).max(axis=2)
    gaps[(gaps == 0) | (shares < _FRINGE)] = np.inf
    reach = np.minimum(gaps.min(axis=1) / 3.5, _CELL_RADIUS)
    return np.array(
        [(np.abs(samples - c).max(axis=1) <= r).mean() for c, r in zip(colors, reach, strict=True)]
    )


def _is_blend(color: Array, parents: Array) -> bool:
    for a, b in combinations(parents, 2):
        along = (color - a) @ (b - a) / max((b - a) @ (b - a), 1)
        if 0 < along < 1 and np.abs(a + along * (b - a) - color).max() <= _RADIUS:
            return True
    return False
