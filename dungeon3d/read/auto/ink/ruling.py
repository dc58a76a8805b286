"""The grid of a tabletop map: solid, dashed or dotted, and faint or as dark as the walls."""

from typing import NamedTuple

import numpy as np
from scipy import ndimage

from ....grid import COMPASS, Array, Floats, Ints, read_cells
from ...picture.enlargement import Beat
from ..blobs import grown
from .drawing import Drawing

SIDE = 3  # pixels from the middle of a line to the paper beside it

_SMALLEST = 8  # pixels to a square
_FEWEST = 7  # squares along the longer side
_FAINT = 0.12  # a darker line counts for no more, so that a few walls do not outweigh the grid
_BRIEF = 0.25
_TRIED_SPACINGS = 3
_STANDS_OUT = 2.0  # times the other places' deviation
_DARK = 0.33  # a line that could be taken for a wall
_HEAVIER = 1.6
_WIDEST = 2 * SIDE


class Ruling(NamedTuple):
    across: Beat  # of the upright lines, in pixels of the drawing's tone
    down: Beat
    is_dark: bool
    erased: Floats  # the drawing's tone, without the grid if it is dark

    @property
    def square(self) -> float:
        return self.across.spacing


def find_ruling(drawing: Drawing) -> Ruling | None:
    tone = drawing.tone
    if min(tone.shape) < 4 * _SMALLEST or max(tone.shape) <= _FEWEST * _SMALLEST:
        return None
    profiles = _line_profile(tone), _line_profile(tone.T)
    for spacing in _spacings(profiles):
        across, down = (_best_beat(profile, spacing) for profile in profiles)
        if across and down:
            break
    else:
        return None
    sections = np.concatenate([_sections(tone, across), _sections(tone.T, down)])
    if not len(sections):
        return None
    if not _has_dark_crossings(tone, across, down):
        return Ruling(across, down, False, tone)
    weight = float(np.median(sections.sum(axis=1) - len(sections.T) * sections[:, 0]))
    erased = _without_lines(_without_lines(tone, across, weight).T, down, weight).T
    return Ruling(across, down, True, np.ascontiguousarray(erased))


def line_places(beat: Beat, length: int) -> Ints:
    """The pixels that the lines run through, except at the very edge."""
    places = np.arange(beat.phase % beat.spacing, length, beat.spacing).astype(np.intp)
    return np.asarray(places[(places > SIDE) & (places < length - SIDE - 1)])


def _line_profile(tone: Floats) -> Floats:
    """For each x, how much thin upright line there is on paper, beyond what is usual near it."""
    upright = np.minimum(tone[:-2], tone[2:])  # not the dashes of level lines
    strips = upright[: len(upright) // 4 * 4].reshape(-1, 4, tone.shape[1]).mean(axis=1)
    beside = np.maximum(strips[:, : -2 * SIDE], strips[:, 2 * SIDE :])
    ridges = (strips[:, SIDE:-SIDE] - beside).clip(0, _FAINT) * (beside < 0.45)
    # Hatching crosses a column only briefly. So do dots, which therefore still count a little.
    long = np.minimum(np.minimum(ridges[:-2], ridges[2:]), ridges[1:-1])
    profile = np.pad(long.sum(axis=0) + _BRIEF * ridges.sum(axis=0), SIDE, "edge")
    return np.asarray(profile - ndimage.median_filter(profile, 2 * _WIDEST + 1))


def _spacings(profiles: tuple[Floats, Floats]) -> list[float]:
    """Those at whose multiples the profiles are most like themselves, best first."""
    length = max(map(len, profiles))
    tamed = [np.sign(each) * np.sqrt(np.abs(each)) for each in profiles]
    power = sum(np.abs(np.fft.rfft(each - each.mean(), 2 * length)) ** 2 for each in tamed)
    likeness = np.fft.irfft(power)[: length // 2]
    spacings = np.exp(np.arange(np.log(_SMALLEST), np.log(length / _FEWEST) + 1e-3, 1 / length))
    lags = spacings[:, None] * np.arange(1, length / 2 / _SMALLEST + 1)
    sums = np.interp(lags, np.arange(len(likeness)), likeness, right=0).sum(axis=1)
    # Half the spacing has as many hits among twice the tries, and twice the spacing half the hits.
    scores = sums * np.sqrt(spacings)
    peaks = np.flatnonzero(scores == ndimage.maximum_filter1d(scores, length // 8))
    return list(spacings[peaks[np.argsort(-scores[peaks])][:_TRIED_SPACINGS]])


def _best_beat(profile: Floats, spacing: float) -> Beat | None:
    """The lines of about this spacing with the most line on them, if that is far above chance."""
    near = spacing * (1 + np.arange(-12, 12.1, 0.25) / max(len(profile), 1200))
    near = np.append(round(spacing), near) if abs(round(spacing) / spacing - 1) < 0.005 else near
    phases = np.arange(0, spacing, 0.25)
    places = phases[:, None] + near[:, None, None] * np.arange(len(profile) / spacing + 1)
    smooth = ndimage.gaussian_filter1d(profile, 0.7)
    sums = np.interp(places, np.arange(len(profile)) + 0.5, smooth, right=0).sum(axis=2)
    if (best := sums.max(axis=1))[0] >= 0.995 * best.max() and near[0].is_integer():
        sums[1:] = 0
    which, phase = np.unravel_index(sums.argmax(), sums.shape)
    beat = Beat(float(near[which]), float(phases[phase]))

    on_lines = smooth[line_places(beat, len(profile))]
    offsets = (np.arange(len(profile)) + 0.5 - beat.phase) % beat.spacing
    between = smooth[np.minimum(offsets, beat.spacing - offsets) > SIDE]
    if len(on_lines) < 2 or not len(between):
        return None
    chance = _STANDS_OUT * 1.5 * np.percentile(np.abs(between), 75) + 0.03
    return beat if np.count_nonzero(on_lines > chance) >= max(3, 0.25 * len(on_lines)) else None


def _has_dark_crossings(tone: Floats, across: Beat, down: Beat) -> bool:
    """Walls lie on the grid too, but seldom cross; dots and dashes do no harm."""
    x, y = np.meshgrid(line_places(across, tone.shape[1]), line_places(down, len(tone)))
    dark = grown(tone > _DARK, 3)
    steps = (across.spacing * np.linspace(0.1, 0.5, 9)).astype(np.intp)[:, None, None]
    arms = [
        read_cells(dark, x + steps * east, y + steps * south).all(axis=0) for east, south in COMPASS
    ]
    corners = [(east, south) for east in (-1, 1) for south in (-1, 1)]
    between = [
        read_cells(tone, x + steps[6] * east, y + steps[6] * south) for east, south in corners
    ]
    on_paper = np.max(between, axis=0) <= _DARK
    crossings = np.count_nonzero(np.all(arms, axis=0) & on_paper)
    return bool(crossings >= max(3, 0.1 * np.count_nonzero(np.any(arms, axis=0) & on_paper)))


def _sections(tone: Floats, beat: Beat) -> Array:
    """(n, pixels): the tone across the upright lines, wherever they run over paper."""
    places = line_places(beat, tone.shape[1])
    sections = tone[::3][:, places[:, None] + np.arange(-SIDE, SIDE + 1)].reshape(-1, 2 * SIDE + 1)
    beside = np.maximum(sections[:, 0], sections[:, -1])
    return np.asarray(sections[(beside < 0.3) & (sections.max(axis=1) > beside + 0.06)])


def _without_lines(tone: Floats, beat: Beat, weight: float) -> Floats:
    """`weight` is the ink in a section of a line. Where there is much more, it is a wall."""
    near = line_places(beat, tone.shape[1])[:, None] + np.arange(-SIDE, SIDE + 1)
    sections = tone[:, near]
    beside = np.maximum(sections[..., :1], sections[..., -1:])
    is_line = (sections - beside).clip(0).sum(axis=2, keepdims=True) < _HEAVIER * weight
    is_line &= (beside < _DARK) | (np.minimum(sections[..., :1], sections[..., -1:]) > _DARK / 2)
    erased = tone.copy()
    erased[:, near] = np.where(is_line, np.minimum(sections, beside), sections)
    return erased
