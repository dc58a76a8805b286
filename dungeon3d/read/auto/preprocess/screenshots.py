"""Remove a screenshot's toolbars, the window round its page, and captions."""

from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy import ndimage

from ....grid import Array, Bytes
from ...image import thumbnail
from ..morphology import border_values, bounding_box, label_regions, label_sizes
from .dominant_colors import DominantColors

_MIN_SIDE = 160  # pixels; smaller pictures are left alone
_WORKING_SIDE = 700  # pixels; larger pictures are downsampled
_COLOR_TOLERANCE = 24  # of 255 per channel
_MAX_BAR_DEPTH = 0.25  # fraction of the picture's width or height


class _PaperArea(NamedTuple):
    """A rectangle of background colour that holds a drawing."""

    box: tuple[slice, ...]
    color: Bytes
    drawn: Array  # (n, 3) colours of the pixels in it that are not background


def remove_toolbars(image: Image.Image) -> Image.Image:
    """Paint the background colour over any plain, isolated strip along one whole side."""
    if min(image.size) < _MIN_SIDE:
        return image
    small, step = _thumbnail(image)
    background = np.median(border_values(small), axis=0).astype(int)
    parts = label_regions(np.abs(small - background).max(axis=2) > _COLOR_TOLERANCE / 2)
    boxes, cleared = ndimage.find_objects(parts), image
    for number in np.unique(parts[[0, 0, -1, -1], [0, -1, 0, -1]]):
        if number and _is_toolbar(small[box := boxes[number - 1]], small.shape):
            (top, bottom), (left, right) = ((step * s.start - step, step * s.stop + 1) for s in box)
            cleared = cleared.copy()
            cleared.paste(tuple(background.tolist()), (left, top, right, bottom))
    return cleared


def remove_caption(image: Image.Image) -> Image.Image:
    """Erase the small shapes, such as a title or axis labels, round one solid rectangle."""
    if min(image.size) < _MIN_SIDE:
        return image
    small, step = _thumbnail(image)
    background = np.median(border_values(small), axis=0).astype(int)
    parts = label_regions(np.abs(small - background).max(axis=2) > _COLOR_TOLERANCE, diagonal=True)
    sizes = label_sizes(parts)
    if background.min() < 160 or len(sizes) < 3 or np.sort(sizes)[-2] > sizes.max() / 50:
        return image
    main = parts == sizes.argmax()
    box = bounding_box(main)
    if main[box].mean() < 0.9:
        return image
    return _keep_only_box(image, box, -2, step, background)


def remove_window(image: Image.Image, dominant: DominantColors) -> Image.Image:
    """If the drawing is on a page inside a window, paint the page's colour over the window."""
    if min(image.size) < _MIN_SIDE:
        return image
    small, step = _thumbnail(image)
    papers = dominant.colors[dominant.fractions > 0.05]
    pages = [page for color in papers if (page := _find_paper_area(small, color))]
    if not pages:
        return image
    (rows, cols), color, drawn = max(pages, key=lambda page: small[page.box].size)
    window = np.median(border_values(small), axis=0)
    if window.sum() > color.sum():  # a lighter surround is paper, and the "page" a wall
        return image
    # If the drawing has the window's colour, the "page" is a room and both are its walls.
    is_like_window = np.abs(drawn - window).max(axis=1) <= _COLOR_TOLERANCE / 2
    if len(drawn) < small[rows, cols, 0].size / 100 or is_like_window.mean() > 0.2:
        return image
    return _keep_only_box(image, (rows, cols), 2, step, color)


def _keep_only_box(
    image: Image.Image, box: tuple[slice, slice], inset: int, step: int, paper: Array
) -> Image.Image:
    """Fill everything outside a box with `paper`. `box` and `inset` are in thumbnail pixels."""
    (top, bottom), (left, right) = ((side.start + inset, side.stop - inset) for side in box)
    kept = Image.new("1", image.size)
    kept.paste(1, (step * left, step * top, step * right, step * bottom))
    return Image.composite(image, Image.new("RGB", image.size, tuple(paper.tolist())), kept)


def _thumbnail(image: Image.Image) -> tuple[Array, int]:
    """Return the downsampled pixels as int16, and the downsampling factor."""
    small, step = thumbnail(image, _WORKING_SIDE)
    return np.asarray(small, np.int16), step


def _is_toolbar(strip: Array, whole: tuple[int, ...]) -> bool:
    """Return whether a strip is thin, mostly one colour, and spans the picture of shape `whole`."""
    depth, length = sorted(np.divide(strip.shape[:2], whole[:2]))
    is_plain = np.abs(strip - np.median(strip, axis=(0, 1))).max(axis=2) <= _COLOR_TOLERANCE
    return bool(length == 1 and depth < _MAX_BAR_DEPTH and is_plain.mean() > 0.5)


def _find_paper_area(pixels: Array, color: Bytes) -> _PaperArea | None:
    """Find the largest rectangle framed by this colour; None if it frames the whole picture."""
    is_paper = np.abs(pixels - color).max(axis=2) <= _COLOR_TOLERANCE
    if border_values(is_paper).mean() > 0.6 or not is_paper.any():
        return None
    boxes = ndimage.find_objects(label_regions(is_paper))
    box = max(boxes, key=lambda box: is_paper[box].size)
    if is_paper[box].size < is_paper.size / 5 or min(is_paper[box].shape) < 8:
        return None
    is_framed = border_values(is_paper[box][1:-1, 1:-1]).mean() > 0.97
    return _PaperArea(box, color, pixels[box][~is_paper[box]]) if is_framed else None
