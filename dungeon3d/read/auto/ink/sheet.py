"""Resample a drawing so that its walls lie along the axes, and its squares are large enough."""

import math
from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy import ndimage

from ....grid import Array, Bytes, Floats, Mask, true_cells
from ..morphology import erode, label_regions, label_sizes, remove_frames
from .doors import INK_THRESHOLD
from .drawing import WORKING_AREA, Drawing
from .grid_lines import DrawnGrid, find_floor_grid

_MIN_SQUARE = 30  # pixels; in a smaller square, a wall and a thinner line look alike
_MAX_DRIFT = 0.1  # squares between two grids that agree; about the width of a wall
_MARGIN = 0.06  # of the map's size, kept round it
_MIN_TURN = 0.5  # degrees
_MIN_SHARPNESS_GAIN = 2  # factor by which a turn must sharpen the walls' projection
_MIN_POINTS = 100  # pixels of wall
_EDGE_SAMPLES = 12_000


class Sheet(NamedTuple):
    """A view of a drawing. Its point z = x + yj is the picture's point `origin + axis * z`."""

    drawing: Drawing
    wall_points: Array  # (n,) x + yj in the picture
    density: Floats
    brown_mask: Mask
    drawn_grid: DrawnGrid | None
    origin: complex
    axis: complex
    page_grid: DrawnGrid | None = None  # the one that was found on the whole of `drawing.density`

    @property
    def is_turned(self) -> bool:
        """Whether its axes differ from the picture's."""
        return bool(self.axis.imag)

    def ruling(self) -> tuple[float, complex] | None:
        """Return the side and a corner of a ruled square in the picture; None with no grid.

        The page's grid is preferred where both agree, so that cells do not depend on the view.
        """
        if not (own := self.drawn_grid):
            return None
        side, corner = self.axis * own.square, self.origin + self.axis * own.corner
        if (page := self.page_grid) and len(self.wall_points):
            page_side = page.square * self.drawing.step
            page_corner = page.corner * self.drawing.step
            on_page = (self.wall_points - page_corner) / page_side
            drift = (self.wall_points - corner) / side - on_page
            if np.abs((drift - drift[0].round()).view(float)).max() < _MAX_DRIFT:
                return page_side, page_corner
        return abs(side), corner

    def to_picture(self, tiles: Bytes) -> tuple[Bytes, int]:
        """Map per-pixel `tiles` onto the picture, downsampled by the step that is also returned."""
        if self.density is self.drawing.density:
            return tiles, self.drawing.step
        step = max(1, round(abs(self.axis)))
        height, width = (-(-side // step) for side in self.drawing.darkness.shape)
        origin, axis = -self.origin / self.axis, step / self.axis
        return _resample(tiles, (width, height), origin, axis, Image.Resampling.NEAREST), step


def upright_sheet(drawing: Drawing, drawn_grid: DrawnGrid | None) -> Sheet:
    """Return a view in which the walls lie along the axes; `drawn_grid` is that of the drawing."""
    points = _wall_points(drawing.density) * drawing.step
    if turn := len(points) >= _MIN_POINTS and _estimate_turn(points / drawing.step):
        return _view(drawing, points, complex(np.exp(1j * np.radians(turn))))
    ruled = find_floor_grid(drawing.density, drawn_grid)
    return Sheet(
        drawing, points, drawing.density, drawing.brown_mask, ruled, 0, drawing.step, drawn_grid
    )


def enlarge_squares(sheet: Sheet) -> Sheet:
    """Return a closer view of a sheet if its ruled squares are too small."""
    if not sheet.drawn_grid or (square := sheet.drawn_grid.square) >= 0.95 * _MIN_SQUARE:
        return sheet
    closer = enlarge(sheet, _MIN_SQUARE / square)
    found = closer.drawn_grid.square * abs(closer.axis / sheet.axis) if closer.drawn_grid else 0
    return closer if abs(found / square - 1) < 0.02 else sheet


def enlarge(sheet: Sheet, factor: float) -> Sheet:
    """Return a closer view of the map on a sheet."""
    if len(sheet.wall_points) < _MIN_POINTS:
        return sheet
    closer = _view(sheet.drawing, sheet.wall_points, sheet.axis / factor)
    return closer._replace(page_grid=sheet.page_grid)


def _estimate_turn(points: Array) -> float:
    """Return the clockwise angle of the walls, from -45° to 45°; 0 unless it is clearly better."""
    points = points[:: 1 + len(points) // _EDGE_SAMPLES]
    points = points + np.random.default_rng(0).random((len(points), 2)) @ (1, 1j)  # no pixel grid
    extent = max(np.ptp(points.real), np.ptp(points.imag))

    def sharpness(degrees: float, bin_width: float) -> float:
        turned = points * np.exp(-1j * np.radians(degrees)) / bin_width
        profiles = (
            np.bincount((each - each.min()).astype(int)) for each in (turned.real, turned.imag)
        )
        return sum(
            float(np.square(np.convolve(each, [-1, -1, 2, 2, -1, -1])).sum()) for each in profiles
        )

    width = max(extent / 500, 1.5)  # a quarter of a degree shifts a wall by about one bin
    rough = max(np.arange(-45, 45, 0.25), key=lambda degrees: sharpness(degrees, width))
    turn = max(rough + np.arange(-0.5, 0.5, 0.02), key=lambda degrees: sharpness(degrees, 1))
    is_better = sharpness(turn, width) > _MIN_SHARPNESS_GAIN * sharpness(0, width)
    return float(turn) if is_better and abs(turn) > _MIN_TURN else 0


def _view(drawing: Drawing, points: Array, axis: complex) -> Sheet:
    """Resample the part of a drawing round `points`, as finely along `axis` as is affordable."""
    height, width = drawing.darkness.shape
    turned, page = points / axis, np.array([0, width, 1j * height, width + 1j * height]) / axis
    margin = _MARGIN * np.hypot(np.ptp(turned.real), np.ptp(turned.imag))
    (left, right), (top, bottom) = (
        np.clip(
            [part(turned).min() - margin, part(turned).max() + margin],
            min(part(page)),
            max(part(page)),
        )
        for part in (np.real, np.imag)
    )
    origin, size = complex(left, top) * axis, complex(right - left, bottom - top)
    shrink = max(1, math.sqrt(size.real * size.imag / WORKING_AREA))
    shape, axis = (math.ceil(size.real / shrink), math.ceil(size.imag / shrink)), axis * shrink
    step = max(1, round(abs(axis)))  # shrink first, or thin lines would fall between the samples
    darkness = np.asarray(Image.fromarray(drawing.darkness).reduce(step))
    darkness = _resample(darkness, shape, origin / step, axis / step, Image.Resampling.BICUBIC)
    density = darkness.astype(np.float32) / 255
    brown, step = drawing.brown_mask.view(np.uint8), drawing.step
    brown = _resample(brown, shape, origin / step, axis / step, Image.Resampling.NEAREST)
    return Sheet(drawing, points, density, brown > 0, find_floor_grid(density), origin, axis)


def _resample(
    pixels: Bytes, size: tuple[int, int], origin: complex, axis: complex, method: Image.Resampling
) -> Bytes:
    """Return (height, width) samples of `pixels` at `origin + axis * z`, and 0 beyond them."""
    matrix = axis.real, -axis.imag, origin.real, axis.imag, axis.real, origin.imag
    return np.array(Image.fromarray(pixels).transform(size, Image.Transform.AFFINE, matrix, method))


def _wall_points(density: Floats) -> Array:
    """Return x + yj along the edges of the large, heavy shapes of ink: no lettering or frame."""
    heavy = remove_frames(ndimage.uniform_filter(density, 3) > INK_THRESHOLD)
    parts = label_regions(heavy, diagonal=True)
    sizes = label_sizes(parts)
    x, y = true_cells((sizes > sizes.max() / 8)[parts] & ~erode(heavy, 3))
    return np.asarray(x + 1j * y)
