"""Correct a scan's uneven lighting and skew."""

import numpy as np
from PIL import Image, ImageChops

from ....grid import Array, Mask, rim, true_cells
from ....grid.regions import connected_to_border
from ...image import thumbnail
from ..morphology import binary_open, border_values, count_ray_hits, dilate

_THUMBNAIL = 160  # pixels per side for the lighting fit; smaller pictures are not corrected
_MAX_EVEN_RANGE = 10  # of 255; lighting that varies less is left alone
_MAX_SKEW = 5.0  # degrees
_MIN_EDGE_CONTRAST = 24  # of 255
_EDGE_SAMPLES = 40_000
_WORKING_SIDE = 1500  # pixels; larger pictures are downsampled
_MIN_SHARPNESS_GAIN = 1.25  # factor by which deskewing must sharpen the projection
_MIN_CORNER_CONTRAST = 50  # of 255, from the paper
_MIN_CORNER_WIDTH = 7  # pixels of the downsampled picture; a thinner shape is a stroke
_MAX_NOTCHED = 0.02  # fraction of a page that its drawing adds to the dark corners


def correct_lighting(image: Image.Image) -> Image.Image:
    """Flat-field a scan: fit a quadratic to the paper's brightness, and lighten where it is low."""
    size = min(image.width, _THUMBNAIL), min(image.height, _THUMBNAIL)
    light = np.asarray(image.resize(size, Image.Resampling.NEAREST).convert("L"), float).ravel()
    y, x = (each.ravel() for each in np.mgrid[-1 : 1 : size[1] * 1j, -1 : 1 : size[0] * 1j])
    terms = np.column_stack([np.ones_like(x), x, y, x * x, x * y, y * y])
    paper = np.full_like(light, np.percentile(light, 85))
    for tolerance in 0.2, 0.12, 0.08, 0.06:
        is_paper = np.abs(light - paper) <= tolerance * paper
        if is_paper.mean() < 0.1 or min(size) < _THUMBNAIL:
            return image
        paper = terms @ np.linalg.lstsq(terms[is_paper], light[is_paper])[0]
    low, high = np.percentile(paper[is_paper], [1, 99])
    # Two flat tones side by side also tilt the surface, but it does not then explain them.
    left_over = np.abs(light - paper)[is_paper].mean()
    if (
        high - low < _MAX_EVEN_RANGE
        or left_over > 0.8 * np.abs(light[is_paper] - high).mean()
        or low < 80
    ):
        return image
    if np.bincount(light[is_paper].astype(int)).max() > 0.5 * is_paper.sum():
        return image
    gain = (high / paper.clip(0.9 * low, high) - 1).clip(0, 1).reshape(size[::-1])
    lack = Image.fromarray((255 * gain).astype(np.uint8)).convert("RGB")
    lack = lack.resize(image.size, Image.Resampling.NEAREST)
    return ImageChops.add(image, ImageChops.multiply(image, lack))


def estimate_skew(image: Image.Image) -> float:
    """Return the anticlockwise rotation, in degrees, that best aligns edges with the axes.

    Uses projection profiles. Returns 0 unless rotating is clearly better.
    """
    if min(image.size) < _THUMBNAIL:
        return 0
    grey = np.asarray(image.convert("L").reduce(1 + max(image.size) // _WORKING_SIDE), np.int16)
    horizontal, vertical = _edge_points(grey), _edge_points(grey.T)

    def sharpness(degrees: float) -> float:
        slope = np.tan(np.radians(degrees))
        return _projection_sharpness(*horizontal, slope) + _projection_sharpness(*vertical, -slope)

    least = np.degrees(1 / max(grey.shape))  # one pixel over the whole length
    rough = max(np.arange(-_MAX_SKEW, _MAX_SKEW, 2.5 * least), key=sharpness)
    turn = max(rough + least * np.arange(-2, 2.1, 0.25), key=sharpness)
    return (
        float(turn)
        if abs(turn) > least and sharpness(turn) > _MIN_SHARPNESS_GAIN * sharpness(0)
        else 0
    )


def rotate_image(image: Image.Image, turn: float) -> Image.Image:
    """Rotate anticlockwise by `turn` degrees, filling the corners with the border's colour."""
    fill = tuple(np.median(border_values(np.asarray(image)), axis=0).astype(int).tolist())
    # In a large picture, the jagged edges of nearest-neighbour sampling are too small to matter.
    is_large = max(image.size) > 2 * _WORKING_SIDE
    method = Image.Resampling.NEAREST if is_large else Image.Resampling.BILINEAR
    return image.rotate(turn, method, fillcolor=fill)


def fill_corners(grey: Image.Image, paper: int) -> Image.Image | None:
    """Paint the grey level `paper` over the dark corners round a turned page; None with none."""
    is_dark = np.asarray(thumbnail(grey, _WORKING_SIDE)[0]) < paper - _MIN_CORNER_CONTRAST
    if min(grey.size) < _THUMBNAIL or not is_dark[[0, 0, -1, -1], [0, -1, 0, -1]].all():
        return None
    # Unlike the floor in a map of solid rock, a page is convex and reaches every side.
    solid = connected_to_border(binary_open(np.pad(is_dark, 1), _MIN_CORNER_WIDTH)[1:-1, 1:-1])
    page = count_ray_hits(~solid) == 4
    if not _reaches_every_side(page) or solid[page].mean() > _MAX_NOTCHED:
        return None
    corners = dilate(~page | rim(page), 2 * _MIN_CORNER_WIDTH)  # with their thin tips
    filled = grey.copy()
    filled.paste(paper, mask=Image.fromarray(corners).resize(grey.size))
    return filled if is_dark[~corners].any() else None


def _reaches_every_side(mask: Mask) -> bool:
    return all(side.any() for side in (*mask[[0, -1]], *mask.T[[0, -1]]))


def _edge_points(grey: Array) -> tuple[Array, Array]:
    """Return the x and y of a sample of the pixels that are clearly lighter than the one below."""
    x, y = true_cells(grey[:-1] - grey[1:] > _MIN_EDGE_CONTRAST)
    step = 1 + len(x) // (_EDGE_SAMPLES // 2)
    return x[::step].astype(np.float32), y[::step].astype(np.float32)


def _projection_sharpness(x: Array, y: Array, slope: float) -> float:
    """Score how tightly the points gather on a few lines of this slope."""
    if not len(x):
        return 0
    across = y - np.float32(slope) * x
    counts = np.bincount((across - across.min()).astype(np.intp))
    return float(np.square(np.convolve(counts, [1, 1])).sum())
