"""Find a picture's dominant colours, ignoring antialiasing, noise and JPEG ringing."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from PIL import Image

from ....grid import Array, Bytes, Floats

_MAX_EXACT_COLORS = 12  # in a picture with no more distinct colours, each is deliberate
_SAMPLES = 60_000  # pixels
_MAX_MODES = 16
_RADIUS = 26  # of 255 per channel: the size of one colour's cluster, with its noise
_CELL_RADIUS = 42  # of 255 per channel: the cluster size in a downsampled picture
_FRINGE = 0.02  # fraction of the picture; a rarer colour must fill an area to count
_MERGE_DISTANCE = 8  # of 255 per channel, within which exact colours are merged
_MAX_INDEX = 15  # of 255; in a picture that is no lighter, the values are numbers and not shades
_MIN_FRACTION = 0.0004  # of the picture; the search stops when less is left


class DominantColors(NamedTuple):
    """The main colours of a picture, commonest first."""

    colors: Bytes  # (n, 3)
    fractions: Floats  # (n,) of the picture in each colour; blends count for none
    is_exact: bool  # the picture has no other colours: no blends and no noise

    @property
    def is_numbers(self) -> bool:
        """Whether the picture is a mask of small values, such as 0 and 1, that all look black."""
        return bool(self.is_exact and self.colors.max() <= _MAX_INDEX)


def find_dominant_colors(image: Image.Image, pixels: Bytes, is_reduced: bool) -> DominantColors:
    """Cluster a picture's colours, and drop the clusters that are blends of others.

    `is_reduced` says that it was downsampled: it has no blends, but each colour is a little off.
    """
    if not is_reduced and (listed := image.getcolors(_MAX_EXACT_COLORS)):
        return _from_exact_colors(sorted(listed, reverse=True))
    samples, is_uniform = _sample_pixels(pixels)
    if is_reduced:
        colors, fractions, is_sharp = _find_modes(
            samples, np.ones_like(is_uniform), _CELL_RADIUS, 0
        )
    else:
        colors, fractions, is_sharp = _find_modes(samples, is_uniform, _RADIUS, _MIN_FRACTION)
    kept = list(np.argsort(-fractions, kind="stable"))
    # Thin lines have no flat pixels, but are the darkest or the lightest there is.
    extremes = colors.sum(axis=1).argmin(), colors.sum(axis=1).argmax()
    for mode in kept[:0:-1]:
        parents = [
            n for n in kept if n != mode and (fractions[n] > fractions[mode] / 2 or n in extremes)
        ]
        is_fringe = fractions[mode] < _FRINGE and mode not in extremes and not is_reduced
        if not is_sharp[mode] and (is_fringe or _is_blend(colors[mode], colors[parents])):
            kept.remove(mode)
    plain = _core_fractions(samples, colors[kept], fractions[kept])
    return DominantColors(colors[kept].round().astype(np.uint8), plain, False)


def label_pixels(image: Image.Image, dominant: DominantColors) -> Bytes:
    """Return the (H, W) index of each pixel's nearest dominant colour."""
    if dominant.is_numbers:  # too close for `quantize`
        digits = (_MAX_INDEX + 1) ** np.arange(3, dtype=np.uint16)
        table = np.zeros((_MAX_INDEX + 1) ** 3, np.uint8)
        table[dominant.colors @ digits] = np.arange(len(dominant.colors))
        return np.asarray(table[np.asarray(image).clip(0, _MAX_INDEX) @ digits])
    palette = Image.new("P", (1, 1))
    palette.putpalette(dominant.colors.tobytes())
    return np.asarray(image.quantize(palette=palette, dither=Image.Dither.NONE))


def _sample_pixels(pixels: Bytes) -> tuple[Array, Array]:
    """Return random pixels' colours, and whether each is like its four diagonal neighbours."""
    height, width, _ = pixels.shape
    rng = np.random.default_rng(0)  # an even spacing could fall between the lines of a grid
    y, x = (rng.integers(length, size=_SAMPLES) for length in pixels.shape[:2])
    samples = pixels[y, x].astype(np.int16)
    is_uniform = np.ones(_SAMPLES, bool)
    for down, across in (-1, -1), (-1, 1), (1, -1), (1, 1):
        beside = pixels[(y + down).clip(0, height - 1), (x + across).clip(0, width - 1)]
        is_uniform &= np.abs(beside - samples).max(axis=1) <= _RADIUS
    return samples, is_uniform


def _from_exact_colors(listed: list[tuple[int, object]]) -> DominantColors:
    """Build the result from (count, colour) pairs, merging nearly equal colours."""
    counts, colors = (np.array(column) for column in zip(*listed, strict=True))
    reach = _MERGE_DISTANCE * (colors.max() > _MAX_INDEX)
    first_alike = (np.abs(colors[:, None] - colors).max(axis=2) <= reach).argmax(axis=1)
    fractions = np.bincount(first_alike, counts) / counts.sum()
    order = np.argsort(-fractions, kind="stable")[: np.count_nonzero(fractions)]
    return DominantColors(colors[order].astype(np.uint8), fractions[order], True)


def _find_modes(
    samples: Array, is_uniform: Array, radius: int, least: float
) -> tuple[Array, Array, Array]:
    """Find histogram modes greedily, by one median shift from the fullest bin for each.

    Returns their (n, 3) colours, their fractions of the samples, and whether each is a sharp peak
    of pixels from flat areas.
    """
    found: list[tuple[Array, float, bool]] = []
    spread = 0.0  # of the commonest colour: the picture's noise
    while len(found) < _MAX_MODES and len(samples) > least * _SAMPLES:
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
    colors, fractions, sharp = (np.array(column) for column in zip(*found, strict=True))
    return colors, fractions, sharp


def _core_fractions(samples: Array, colors: Array, fractions: Array) -> Floats:
    """Return the fraction of samples close to each colour; a photo's in-between tones miss all."""
    gaps = np.abs(colors[:, None] - colors).max(axis=2)
    gaps[(gaps == 0) | (fractions < _FRINGE)] = np.inf
    reach = np.minimum(gaps.min(axis=1) / 3.5, _CELL_RADIUS)
    return np.array(
        [(np.abs(samples - c).max(axis=1) <= r).mean() for c, r in zip(colors, reach, strict=True)]
    )


def _is_blend(color: Array, parents: Array) -> bool:
    """Return whether a colour lies near the line segment between any two of `parents`."""
    for a, b in combinations(parents, 2):
        along = (color - a) @ (b - a) / max((b - a) @ (b - a), 1)
        if 0 < along < 1 and np.abs(a + along * (b - a) - color).max() <= _RADIUS:
            return True
    return False
