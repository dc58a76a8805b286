"""Composite one RGBA picture over another, with the blend modes of Aseprite.

The formulas are those of the W3C's "Compositing and Blending". In each, `b` is the backdrop and
`s` the source: (..., 3) colours from 0 to 1.
"""

from collections.abc import Callable

import numpy as np
from PIL import Image

from ...grid import Array

_STRIP_PIXELS = 1 << 16  # blended at a time, which bounds the memory for floats
_LUMA = np.array([0.3, 0.59, 0.11], np.float32)
_TINY = 1e-6  # stands in for a divisor of 0


def _divide(b: Array, s: Array) -> Array:
    return np.asarray(np.minimum(b / np.maximum(s, _TINY), 1))


def _hard_light(b: Array, s: Array) -> Array:
    return np.asarray(np.where(s <= 0.5, 2 * b * s, 1 - 2 * (1 - b) * (1 - s)))


def _soft_light(b: Array, s: Array) -> Array:
    lightened = np.where(b <= 0.25, ((16 * b - 12) * b + 4) * b, np.sqrt(b))
    return np.asarray(b + (2 * s - 1) * np.where(s <= 0.5, b * (1 - b), lightened - b))


def _with_luminosity(color: Array, model: Array) -> Array:
    """Give colours the luminosity of `model`, desaturating those that would leave the gamut."""
    luma, chroma = (model @ _LUMA)[..., None], color - (color @ _LUMA)[..., None]
    room_below = _divide(luma, -chroma.min(axis=-1, keepdims=True))
    room_above = _divide(1 - luma, chroma.max(axis=-1, keepdims=True))
    return np.asarray(luma + chroma * np.minimum(room_below, room_above))


def _with_saturation(color: Array, model: Array) -> Array:
    """Give colours the saturation of `model`."""
    spread = color - color.min(axis=-1, keepdims=True)
    unit = _divide(spread, spread.max(axis=-1, keepdims=True))
    return np.asarray(unit * np.ptp(model, axis=-1, keepdims=True))


# In the order of Aseprite's numbers.
BLEND_MODES: dict[str, Callable[[Array, Array], Array]] = {
    "normal": lambda b, s: s,
    "multiply": np.multiply,
    "screen": lambda b, s: b + s - b * s,
    "overlay": lambda b, s: _hard_light(s, b),
    "darken": np.minimum,
    "lighten": np.maximum,
    "color dodge": lambda b, s: _divide(b, 1 - s),
    "color burn": lambda b, s: 1 - _divide(1 - b, s),
    "hard light": _hard_light,
    "soft light": _soft_light,
    "difference": lambda b, s: np.abs(b - s),
    "exclusion": lambda b, s: b + s - 2 * b * s,
    "hue": lambda b, s: _with_luminosity(_with_saturation(s, b), b),
    "saturation": lambda b, s: _with_luminosity(_with_saturation(b, s), b),
    "color": lambda b, s: _with_luminosity(s, b),
    "luminosity": _with_luminosity,
    "addition": lambda b, s: np.minimum(b + s, 1),
    "subtract": lambda b, s: np.maximum(b - s, 0),
    "divide": _divide,
}


def composite(canvas: Array, source: Array, x: int, y: int, opacity: float, mode: str) -> None:
    """Draw `source` on `canvas` with its top left at x, y. Both are (H, W, 4) uint8 RGBA."""
    source = source[max(-y, 0) :, max(-x, 0) :]
    covered = canvas[max(y, 0) :, max(x, 0) :][: source.shape[0], : source.shape[1]]
    if not covered.size:
        return
    source = source[: covered.shape[0], : covered.shape[1]]
    rows = max(1, _STRIP_PIXELS // covered.shape[1])
    for top in range(0, len(covered), rows):
        below, above = covered[top : top + rows], source[top : top + rows].copy()
        if opacity < 1:
            above[..., 3] = np.rint(above[..., 3] * opacity)
        if mode != "normal":
            above[..., :3] = _blended(below, above, mode)
        below[:] = Image.alpha_composite(Image.fromarray(below), Image.fromarray(above))


def _blended(below: Array, above: Array, mode: str) -> Array:
    """Return the (H, W, 3) colours, 0 to 255, that `above` has after blending with `below`."""
    (b, b_alpha), (s, s_alpha) = (
        np.split(each / np.float32(255), [3], axis=-1) for each in (below, above)
    )
    # Over a translucent backdrop Aseprite blends more than the W3C, whose weight is `b_alpha`.
    weight = b_alpha + (1 - b_alpha) * b_alpha * s_alpha
    return np.asarray(np.rint(255 * (s + (BLEND_MODES[mode](b, s) - s) * weight)).clip(0, 255))
