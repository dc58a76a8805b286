"""Undo the uneven, tinted light in a photograph of a painting on white paper."""

import numpy as np
from PIL import Image, ImageChops

from ....grid import Bytes

_STEP = 6  # pixels of the working copy between samples
_MAX_TINT = 0.25  # chroma of paper in lamplight, as a fraction of its brightest channel
_MIN_PAPER = 0.15  # fraction of the picture
_MIN_BRIGHTNESS = 90  # of 255
_MIN_UNEVENNESS = 12  # of 255; paper that varies less is a colour that was painted, or a clean scan


def whiten_paper(picture: Image.Image, pixels: Bytes) -> Image.Image:
    """Flat-field an RGB picture by a quadratic that is fitted to its bare paper.

    `pixels` is its working copy. Returns `picture` itself if it shows no unevenly lit paper.
    """
    samples = pixels[::_STEP, ::_STEP]
    colors = samples.reshape(-1, 3).astype(np.float32)
    y, x = np.mgrid[-1 : 1 : len(samples) * 1j, -1 : 1 : samples.shape[1] * 1j].reshape(2, -1)
    terms = np.column_stack([np.ones_like(x), x, y, x * x, x * y, y * y])
    brightness = colors.max(axis=1)
    is_paper = (np.ptp(colors, axis=1) < _MAX_TINT * brightness) & (brightness > _MIN_BRIGHTNESS)
    for tolerance in 0.15, 0.08, 0.05, 0.04:
        if is_paper.mean() < _MIN_PAPER:
            return picture
        paper = terms @ np.linalg.lstsq(terms[is_paper], colors[is_paper])[0]
        is_paper = (np.abs(colors - paper) < tolerance * paper).all(axis=1)
    if is_paper.mean() < _MIN_PAPER:
        return picture
    if np.ptp(np.percentile(brightness[is_paper], [20, 80])) < _MIN_UNEVENNESS:
        return picture
    # A gain of up to 3 is the picture plus twice a product, which Pillow does in bytes.
    gain = 255 / paper.clip(0.9 * paper[is_paper].min(axis=0), 255).reshape(samples.shape)
    lack = Image.fromarray((127.5 * (gain - 1)).clip(0, 255).astype(np.uint8))
    added = ImageChops.multiply(picture, lack.resize(picture.size, Image.Resampling.BILINEAR))
    return ImageChops.add(ImageChops.add(picture, added), added)
