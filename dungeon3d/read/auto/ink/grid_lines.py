"""Detect the grid drawn on a tabletop map: solid, dashed or dotted, and faint or dark."""

from typing import NamedTuple

import numpy as np
from scipy import ndimage

from ....grid import COMPASS, Array, Floats, Ints, Mask, read_cells
from ...picture.enlargement import GridAxis
from ..morphology import dilate
from .drawing import Drawing

LINE_RADIUS = 3  # pixels from the middle of a line to the paper beside it

_MIN_SQUARE = 8  # pixels
_MIN_SQUARES = 7  # along the longer side
_RIDGE_CAP = 0.12  # ink density; the cap keeps a few walls from outweighing the grid
_SHORT_RIDGE_WEIGHT = 0.25  # of dots and dashes, relative to long lines
_TRIED_SPACINGS = 3
_MIN_SIGNAL_TO_NOISE = 2.0  # a line's profile value over the deviation between lines
_DARK = 0.33  # ink density from which a grid line could be taken for a wall
_BUSY = 0.16  # mean density round a pixel, above which there is more than a faint grid
_MIN_SHOWN = 0.01  # density that a grid adds along its lines
_FAINT = 0.2  # the profile value of a short dotted line
_MIN_EXPLAINED = 0.85  # fraction of the ink on the best lines that a grid must have on its own
_WALL_WEIGHT_RATIO = 1.6  # a line with this many times the grid's ink is a wall
_MAX_LINE_WIDTH = 2 * LINE_RADIUS  # pixels
_ACROSS_LINE = np.arange(-LINE_RADIUS, LINE_RADIUS + 1)


class DrawnGrid(NamedTuple):
    """The grid of a tabletop map, in pixels of `Drawing.density`."""

    across: GridAxis  # the vertical lines
    down: GridAxis  # the horizontal lines
    is_dark: bool  # its lines could be taken for walls
    cleaned: Floats  # the ink density, with the grid erased if it is dark

    @property
    def square(self) -> float:
        """The side of a grid square, in pixels."""
        return self.across.spacing

    @property
    def corner(self) -> complex:
        """A crossing of its lines, as x + yj."""
        return complex(self.across.phase, self.down.phase)


def find_drawn_grid(drawing: Drawing) -> DrawnGrid | None:
    """Detect a drawing's upright grid from projection profiles of its thin lines, if it has one."""
    return _with_cleaned(drawing.density, _fit_axes(_line_profiles(drawing.density)))


def find_floor_grid(density: Floats, known: DrawnGrid | None = None) -> DrawnGrid | None:
    """Detect a grid, trusting lines on open paper over walls, hatching and text.

    `known` is what `find_drawn_grid` found in this density; it stays unless it misses those lines.
    """
    known = known or _with_cleaned(density, _fit_axes(_line_profiles(density)))
    joined = ndimage.gaussian_filter(density, 0.6)  # or the finest dots would not count
    on_paper = _line_profiles(np.where(_is_busy(density), np.float32(1), joined))
    # The frames of a few text boxes must not outweigh many dotted lines.
    profiles = [_FAINT * np.log1p(each.clip(0) / _FAINT) for each in on_paper]
    if not (axes := _fit_axes(profiles)):
        return known

    def inked(lines: tuple[GridAxis, GridAxis]) -> float:
        return sum(
            float(each[line_positions(axis, len(each))].sum())
            for each, axis in zip(profiles, lines, strict=True)
        )

    if known and (known.is_dark or inked(known[:2]) > _MIN_EXPLAINED * inked(axes)):
        return known
    return _with_cleaned(density, axes)


def shows_on_paper(density: Floats, grid: DrawnGrid) -> bool:
    """Return whether a grid's lines cross open paper, and are not just walls or hatching."""
    is_open, on_lines = ~_is_busy(density), np.zeros(density.shape, bool)
    on_lines[:, line_positions(grid.across, density.shape[1])] = True
    on_lines[line_positions(grid.down, len(density))] = True
    on, off = density[is_open & on_lines], density[is_open & ~on_lines]
    return grid.is_dark or not (on.size and off.size) or bool(on.mean() > off.mean() + _MIN_SHOWN)


def _is_busy(density: Floats) -> Mask:
    """Mask what lies near walls, hatching or text."""
    return dilate(ndimage.uniform_filter(density, 9) > _BUSY, 2 * LINE_RADIUS + 1)


def _line_profiles(density: Floats) -> list[Floats]:
    """Return the profiles of the vertical and horizontal lines; none if a grid would not fit."""
    if min(density.shape) < 4 * _MIN_SQUARE or max(density.shape) <= _MIN_SQUARES * _MIN_SQUARE:
        return []
    return [_line_profile(density), _line_profile(density.T)]


def _fit_axes(profiles: list[Floats]) -> tuple[GridAxis, GridAxis] | None:
    """Fit vertical and horizontal lines of one spacing to their profiles."""
    for spacing in _candidate_spacings(profiles) if profiles else []:
        across, down = (_fit_lines(profile, spacing) for profile in profiles)
        if across and down:
            return across, down
    return None


def _with_cleaned(density: Floats, axes: tuple[GridAxis, GridAxis] | None) -> DrawnGrid | None:
    """Complete a grid from its axes, by erasing its lines if they are dark."""
    if not axes:
        return None
    across, down = axes
    sections = np.concatenate([_cross_sections(density, across), _cross_sections(density.T, down)])
    if not len(sections):
        return None
    if not _has_dark_crossings(density, across, down):
        return DrawnGrid(across, down, False, density)
    weight = float(np.median(sections.sum(axis=1) - len(sections.T) * sections[:, 0]))
    cleaned = _erase_lines(_erase_lines(density, across, weight).T, down, weight).T
    return DrawnGrid(across, down, True, np.ascontiguousarray(cleaned))


def line_positions(axis: GridAxis, length: int) -> Ints:
    """Return the pixel coordinate of each grid line, except those at the picture's very edge."""
    positions = np.arange(axis.phase % axis.spacing, length, axis.spacing).astype(np.intp)
    return np.asarray(positions[(positions > LINE_RADIUS) & (positions < length - LINE_RADIUS - 1)])


def _line_profile(density: Floats) -> Floats:
    """Project thin vertical ridges onto the x axis, and subtract the local median."""
    vertical = np.minimum(density[:-2], density[2:])  # suppresses horizontal lines
    strips = vertical[: len(vertical) // 4 * 4].reshape(-1, 4, density.shape[1]).mean(axis=1)
    beside = np.maximum(strips[:, : -2 * LINE_RADIUS], strips[:, 2 * LINE_RADIUS :])
    ridges = (strips[:, LINE_RADIUS:-LINE_RADIUS] - beside).clip(0, _RIDGE_CAP) * (beside < 0.45)
    # Hatching crosses a column only briefly. So do dots, which therefore still count a little.
    long = np.minimum(np.minimum(ridges[:-2], ridges[2:]), ridges[1:-1])
    profile = np.pad(
        long.sum(axis=0) + _SHORT_RIDGE_WEIGHT * ridges.sum(axis=0), LINE_RADIUS, "edge"
    )
    return np.asarray(profile - ndimage.median_filter(profile, 2 * _MAX_LINE_WIDTH + 1))


def _candidate_spacings(profiles: list[Floats]) -> list[float]:
    """Return the likeliest grid spacings, best first, by a comb over the autocorrelation."""
    length = max(map(len, profiles))
    compressed = [np.sign(each) * np.sqrt(np.abs(each)) for each in profiles]
    power = sum(np.abs(np.fft.rfft(each - each.mean(), 2 * length)) ** 2 for each in compressed)
    autocorrelation = np.fft.irfft(power)[: length // 2]
    spacings = np.exp(
        np.arange(np.log(_MIN_SQUARE), np.log(length / _MIN_SQUARES) + 1e-3, 1 / length)
    )
    lags = spacings[:, None] * np.arange(1, length / 2 / _MIN_SQUARE + 1)
    sums = np.interp(lags, np.arange(len(autocorrelation)), autocorrelation, right=0).sum(axis=1)
    # Half the spacing has as many hits among twice the tries, and twice the spacing half the hits.
    scores = sums * np.sqrt(spacings)
    peaks = np.flatnonzero(scores == ndimage.maximum_filter1d(scores, length // 8))
    return list(spacings[peaks[np.argsort(-scores[peaks])][:_TRIED_SPACINGS]])


def _fit_lines(profile: Floats, spacing: float) -> GridAxis | None:
    """Fit lines of about this spacing to a profile; None unless they stand well above its noise."""
    near = spacing * (1 + np.arange(-12, 12.1, 0.25) / max(len(profile), 1200))
    near = np.append(round(spacing), near) if abs(round(spacing) / spacing - 1) < 0.005 else near
    phases = np.arange(0, spacing, 0.25)
    positions = phases[:, None] + near[:, None, None] * np.arange(len(profile) / spacing + 1)
    smooth = ndimage.gaussian_filter1d(profile, 0.7)
    sums = np.interp(positions, np.arange(len(profile)) + 0.5, smooth, right=0).sum(axis=2)
    if (best := sums.max(axis=1))[0] >= 0.995 * best.max() and near[0].is_integer():
        sums[1:] = 0
    which, phase = np.unravel_index(sums.argmax(), sums.shape)
    axis = GridAxis(float(near[which]), float(phases[phase]))

    on_lines = smooth[line_positions(axis, len(profile))]
    offsets = (np.arange(len(profile)) + 0.5 - axis.phase) % axis.spacing
    between = smooth[np.minimum(offsets, axis.spacing - offsets) > LINE_RADIUS]
    if len(on_lines) < 2 or not len(between):
        return None
    chance = _MIN_SIGNAL_TO_NOISE * 1.5 * np.percentile(np.abs(between), 75) + 0.03
    # A map may fill only a part of its page.
    first, last = np.quantile(
        np.arange(len(smooth)), [0.02, 0.98], weights=smooth**2 + 1e-9, method="inverted_cdf"
    )
    needed = max(3, 0.25 * min(len(on_lines), 1.5 * (last - first) / axis.spacing))
    return axis if np.count_nonzero(on_lines > chance) >= needed else None


def _has_dark_crossings(density: Floats, across: GridAxis, down: GridAxis) -> bool:
    """Return whether dark lines cross at many grid points, which walls and dashes seldom do."""
    x, y = np.meshgrid(line_positions(across, density.shape[1]), line_positions(down, len(density)))
    dark = [dilate(density > _DARK, across_line) for across_line in ((1, 3), (3, 1))]
    steps = (across.spacing * np.linspace(0.1, 0.5, 9)).astype(np.intp)[:, None, None]
    arms = [
        read_cells(dark[abs(east)], x + steps * east, y + steps * south).all(axis=0)
        for east, south in COMPASS
    ]
    corners = [(east, south) for east in (-1, 1) for south in (-1, 1)]
    between = [
        read_cells(density, x + steps[6] * east, y + steps[6] * south) for east, south in corners
    ]
    on_paper = np.max(between, axis=0) <= _DARK
    crossings = np.count_nonzero(np.all(arms, axis=0) & on_paper)
    return bool(crossings >= max(3, 0.1 * np.count_nonzero(np.any(arms, axis=0) & on_paper)))


def _cross_sections(density: Floats, axis: GridAxis) -> Array:
    """Return (n, 2 * LINE_RADIUS + 1) density profiles across vertical lines on blank paper."""
    positions = line_positions(axis, density.shape[1])
    sections = density[::3, positions[:, None] + _ACROSS_LINE].reshape(-1, len(_ACROSS_LINE))
    beside = np.maximum(sections[:, 0], sections[:, -1])
    return np.asarray(sections[(beside < 0.3) & (sections.max(axis=1) > beside + 0.06)])


def _erase_lines(density: Floats, axis: GridAxis, weight: float) -> Floats:
    """Erase the vertical grid lines, but keep walls: lines with much more ink than `weight`.

    `weight` is the summed density across a typical grid line.
    """
    near = line_positions(axis, density.shape[1])[:, None] + _ACROSS_LINE
    sections = density[:, near]
    beside = np.maximum(sections[..., :1], sections[..., -1:])
    is_line = (sections - beside).clip(0).sum(axis=2, keepdims=True) < _WALL_WEIGHT_RATIO * weight
    is_line &= (beside < _DARK) | (np.minimum(sections[..., :1], sections[..., -1:]) > _DARK / 2)
    cleaned = density.copy()
    cleaned[:, near] = np.where(is_line, np.minimum(sections, beside), sections)
    return cleaned
