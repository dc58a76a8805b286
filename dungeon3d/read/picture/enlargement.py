"""Detect the cell grid of a picture that was upscaled by any factor, and maybe padded or cropped.

All its edges lie on cell borders. The Fourier spectrum of the edge positions therefore peaks at one
period per cell, and the phase of that peak gives the offset.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...grid import Array, Bytes, CellGrid, Floats

_SAMPLED_LINES = 300
_DROPPED_BITS = 4  # low bits dropped from each channel, so that noise makes no edge
_MIN_PEAK = 0.45  # height of a spectral peak; at 1, every edge is on a cell border
_PEAK_TOLERANCE = 0.01  # a peak this close to the highest ties with it
_MAX_STRETCH = 0.006  # fraction by which a scan or rounding may change one axis's spacing
_MIN_KEPT_EDGES = 0.6  # fraction that must survive downsampling; lettering may be lost
_FEW_EDGES = 10  # this few edge positions fit many cell sizes by chance
_SMALL_CELL = 8  # pixels; smaller cells often fit by chance, and get a stricter test
_SAMPLES_PER_SIDE = 8  # of a cell
_MAX_PEAKS = 24


class GridAxis(NamedTuple):
    """Evenly spaced grid lines along one axis."""

    spacing: float  # pixels
    phase: float  # pixels: the position of any one line


class Enlargement(NamedTuple):
    """The cell grid found in an upscaled picture, and how well it fits."""

    cells: CellGrid
    kept: float  # fraction of the picture's edge strength that survives downsampling to cells
    blur: float  # the width of an edge, in cells


class _Edges(NamedTuple):
    """The edges found along a sample of a picture's rows."""

    positions: Floats  # (n,) x of each edge's centre
    heights: Floats  # (n,) contrast, times the number of rows that a sampled row stands for
    widths: Floats  # (n,) pixels
    weights: Floats  # (width + 1,) histogram of edges over x, weighted by squared contrast


def fit_enlargement(pixels: Bytes, cell: float | None = None) -> Enlargement | None:
    """Find the cell grid of (H, W, channels) pixels; None if they are no enlargement.

    If `cell` gives the cell size in pixels, only the offset is fitted.
    """
    edges = _find_edges(pixels), _find_edges(pixels.swapaxes(0, 1))
    total = sum(each.heights.sum() for each in edges)
    if not total:
        return None
    size = pixels.shape[1], pixels.shape[0]
    width = float(np.median(np.concatenate([each.widths for each in edges])))
    are_few = sum(np.count_nonzero(each.weights) for each in edges) <= _FEW_EDGES and not cell
    peaks = [(cell, 1.0)] if cell else list(spectral_peaks([each.weights for each in edges]))
    finest, best = max(peaks, key=lambda peak: peak[1], default=(1, 0))
    unfilled = None
    for spacing, height in peaks[:_MAX_PEAKS]:
        is_best = height >= best - _PEAK_TOLERANCE
        if not is_best and abs(spacing / finest - round(spacing / finest)) > 0.02:
            continue  # lettering can favour only a whole subdivision of the true cell
        axes = [fit_grid_axis(each.weights, spacing, not cell) for each in edges]
        cells = cells_from_axes(axes, size)
        if min(cells.shape) < 3:
            continue
        if (
            spacing < _SMALL_CELL
            and not cell
            and not (is_best and _edges_lie_on_grid(edges, axes, width))
        ):
            continue
        found = Enlargement(
            cells, _downsampled_edge_strength(pixels, cells) / total, width / spacing
        )
        if found.kept > _MIN_KEPT_EDGES and (is_best or _loses_only_strokes(pixels, cells)):
            if not are_few or _fills_picture(cells, size):
                return found
            unfilled = unfilled or (found if spacing >= 4 else None)
    return unfilled


def cell_colors(pixels: Bytes, found: Enlargement) -> Bytes:
    """Undo an enlargement: return the (rows, cols, 3) median colour of each cell's centre."""
    part = min(max(0.8 - 1.3 * found.blur, 0), 0.7)
    samples = sample_cells(pixels, found.cells, 5 if found.cells.cell * part >= 4 else 1, part)
    return np.asarray(np.median(samples, axis=(2, 3)).astype(np.uint8))


def spectral_peaks(edges: list[Floats]) -> Iterator[tuple[float, float]]:
    """Yield (spacing, height up to 1) for each strong period in edge histograms, widest first."""
    length = max(map(len, edges))
    padded = 1 << (32 * length).bit_length()
    spectrum = sum(np.abs(np.fft.rfft(weights, padded)) for weights in edges)
    heights = np.append(spectrum / sum(weights.sum() for weights in edges), 0)
    is_peak = (heights[1:-1] > heights[:-2]) & (heights[1:-1] >= heights[2:])
    for waves in np.flatnonzero(is_peak & (heights[1:-1] >= _MIN_PEAK)) + 1:
        if padded / waves < length / 2:
            yield padded / waves, float(heights[waves])


def fit_grid_axis(weights: Floats, spacing: float, adjust: bool = True) -> GridAxis:
    """Fit evenly spaced lines to an edge histogram; `adjust` also fine-tunes the spacing."""
    positions = np.flatnonzero(weights)
    if not len(positions):
        return GridAxis(spacing, 0)
    reach = min(_MAX_STRETCH, spacing / len(weights) / 2) * adjust
    spacings = spacing * (1 + np.array(sorted(np.linspace(-reach, reach, 49), key=abs)))
    if adjust and abs(round(spacing) / spacing - 1) * len(weights) < 1:
        spacings = np.append(round(spacing), spacings)
    sums = np.exp(2j * np.pi * positions / spacings[:, None]) @ weights[positions]
    best = (np.abs(sums) >= (1 - 1e-4) * np.abs(sums).max()).argmax()  # on ties, least adjusted
    return GridAxis(
        float(spacings[best]), float(np.angle(sums[best]) / (2 * np.pi) * spacings[best])
    )


def cells_from_axes(axes: list[GridAxis], size: tuple[int, int]) -> CellGrid:
    """Build the cell grid from x and y axes, keeping cells at least half inside the picture."""
    borders = []
    for (spacing, phase), length in zip(axes, size, strict=True):
        first = round((phase + spacing / 2) % spacing - spacing / 2, 2)
        if spacing % 1 == 0 and abs(first - round(first)) < 0.25:
            first = round(first)
        count = max(math.floor((length - first) / spacing + 0.5), 1)
        borders.append(first + spacing * np.arange(count + 1.0))
    return CellGrid(borders[0], borders[1])


def sample_cells(
    pixels: Array, cells: CellGrid, count: int = _SAMPLES_PER_SIDE, part: float = 1
) -> Array:
    """Sample (rows, cols, count, count) pixels evenly over the central `part` of each cell."""
    steps = 0.5 + part * ((np.arange(count) + 0.5) / count - 0.5)
    y, x = (
        (borders[:-1, None] + np.diff(borders)[:, None] * steps).clip(0, length - 1).astype(np.intp)
        for borders, length in zip((cells.ys, cells.xs), pixels.shape, strict=False)
    )
    return np.asarray(pixels[y[:, None, :, None], x[None, :, None, :]])


def _find_edges(pixels: Bytes) -> _Edges:
    """Find edges along sampled rows: monotonic runs in one channel, however gradual."""
    step = 1 + len(pixels) // _SAMPLED_LINES
    lines = np.moveaxis(pixels[::step], 2, 0).reshape(-1, pixels.shape[1])
    climbs = np.diff((lines >> _DROPPED_BITS).view(np.int8))
    line, x = np.nonzero(climbs)
    climb = climbs[line, x].astype(float)
    gaps, steeper = np.diff(x), np.maximum(np.abs(climb[1:]), np.abs(climb[:-1]))
    goes_on = (np.diff(line) == 0) & (climb[1:] * climb[:-1] > 0)
    goes_on &= gaps <= np.where(steeper > 1, 1, 8)
    edge = np.append(0, np.cumsum(~goes_on))[: len(x)]
    heights: Array = np.bincount(edge, np.abs(climb))
    positions = np.bincount(edge, np.abs(climb) * (x + 1)) / heights
    widths: Array = np.sqrt(
        12 * np.bincount(edge, np.abs(climb) * (x + 1 - positions[edge]) ** 2) / heights
    )
    positions, widths, heights = (each[heights > 2] for each in (positions, widths, heights))
    left, length = positions.astype(np.intp), pixels.shape[1] + 1
    # A much wider edge is two that have run together, and lies between their borders.
    strengths = (
        step * heights**2 * (widths <= 1.4 * np.percentile(widths if len(widths) else 0, 30) + 1)
    )
    weights = np.bincount(left, strengths * (left + 1 - positions), length).astype(float)
    weights += np.bincount(left + 1, strengths * (positions - left), length)
    return _Edges(positions, heights * step, widths, weights)


def _edges_lie_on_grid(edges: tuple[_Edges, ...], axes: list[GridAxis], width: float) -> bool:
    """Return whether nearly all edges lie on the grid lines, allowing for rounding and blur."""
    near = []
    for each, (spacing, phase) in zip(edges, axes, strict=True):
        misses = np.abs((each.positions - phase + spacing / 2) % spacing - spacing / 2)
        near.append(misses < min(0.62 + width / 8, spacing / 2.8))
    weights = np.concatenate([each.heights for each in edges]) ** 2
    return bool(
        np.average(np.concatenate(near), weights=weights)
        > (0.55 if width > 2 else 0.8 if width > 1 else 0.9)
    )


def _downsampled_edge_strength(pixels: Bytes, cells: CellGrid) -> float:
    """Sum the contrast between adjacent cells, on the scale of `_Edges.heights`."""
    x, y = cells.middles(pixels.shape)
    levels = (pixels[np.ix_(y, x)] >> _DROPPED_BITS).view(np.int8)
    steps = (np.abs(np.diff(levels, axis=axis)) for axis in (0, 1))
    return float(sum(each[each > 2].sum() for each in steps) * cells.cell)


def _loses_only_strokes(pixels: Bytes, cells: CellGrid) -> bool:
    """Return whether downsampling drops only thin lines and spots, and no larger shape.

    A larger shape is another colour that reaches into a cell by a quarter of its width or more.
    """
    samples = sample_cells(pixels, cells).astype(np.int16)
    usual = np.median(samples, axis=(2, 3), keepdims=True)
    odd = np.abs(samples - usual).max(axis=4) > np.ptp(usual, axis=(0, 1)).max() / 2
    odd = odd[..., 2:] & odd[..., 1:-1] & odd[..., :-2]
    odd = odd[..., 2:, :] & odd[..., 1:-1, :] & odd[..., :-2, :]
    odd[..., 1:-1, 1:-1] = False  # a spot in the middle
    return bool(odd.any(axis=(2, 3)).mean() < 0.002)


def _fills_picture(cells: CellGrid, size: tuple[int, int]) -> bool:
    """Return whether the grid's outer borders coincide with the picture's."""
    ends = np.array([*cells.offset, cells.xs[-1] - size[0], cells.ys[-1] - size[1]])
    return bool(np.abs(ends).max() < min(1, cells.cell / 4))
