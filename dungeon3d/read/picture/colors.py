"""Classify colours as tiles, by the nearest known shade in CIELAB."""

from typing import NamedTuple

import numpy as np

from ...grid import Array
from ...level.settings import Settings
from ...level.tiles import NOTHING

UNKNOWN_COLOR = 255  # the tile index of a colour near no tile, nor white or black

_BLANKS = ((255, 255, 255), (0, 0, 0))
# MS Paint's other colours. Without them, its gold would be a lamp and its light grey a wall.
_UNUSED_SHADES = "C0C0C0 C3C3C3 404040 FFAEC9 FFC90E EFE4B0 B5E61D 99D9EA 7092BE C8BFE7"

EXACT_DISTANCE = 0.3  # ΔE within which a colour is exactly a shade
_MAX_DISTANCE = 25.0  # ΔE within which a colour still means a shade
_CERTAIN_DISTANCE = 8.0  # ΔE within which a shade wins over the rule that any green is floor
_OVERRIDE_DISTANCE = 1.5  # ΔE within which a user's colour replaces a built-in shade
_BATCH = 1 << 15  # colours classified at a time


class ColorMatches(NamedTuple):
    """The tile that each of n colours means, and how closely it matches."""

    tiles: Array  # (n,) uint8 tile index, or UNKNOWN_COLOR
    distances: Array  # (n,) ΔE to the nearest shade


def classify_colors(colors: Array, settings: Settings) -> ColorMatches:
    """Match each of (n, 3) sRGB colours to a tile."""
    shades, shade_tiles, is_chosen = _known_shades(settings)
    other = settings.chosen_colors.get("other")
    floor = settings.index("floor")
    floor_is_green = _is_green(np.array([settings.tiles[floor].color]))[0]
    tiles, distances = np.empty(len(colors), np.uint8), np.empty(len(colors), np.float32)
    for first in range(0, len(colors), _BATCH):
        batch = slice(first, first + _BATCH)
        lab = _srgb_to_lab(colors[batch])
        nearest = ((shades**2).sum(axis=1) - 2 * lab @ shades.T).argmin(axis=1)
        distance = np.linalg.norm(lab - shades[nearest], axis=1)
        settled = distance <= np.where(is_chosen[nearest], _MAX_DISTANCE, _CERTAIN_DISTANCE)
        green = floor_is_green & ~settled & _is_green(colors[batch])
        tiles[batch] = np.select(
            [green, distance <= _MAX_DISTANCE], [floor, shade_tiles[nearest]], UNKNOWN_COLOR
        )
        if other is not None:
            is_named = is_chosen[nearest] & (distance <= _CERTAIN_DISTANCE)
            tiles[batch] = np.where(is_named, shade_tiles[nearest], other)
        distances[batch] = distance
    return ColorMatches(tiles, distances)


def _known_shades(settings: Settings) -> tuple[Array, Array, Array]:
    """Return all known shades: (n, 3) in CIELAB, their tiles, and whether the user chose each."""
    known = {tuple(bytes.fromhex(code)): UNKNOWN_COLOR for code in _UNUSED_SHADES.split()}
    known |= dict.fromkeys(_BLANKS, NOTHING)
    known |= {color: index for index, tile in enumerate(settings.tiles) for color in tile.colors}
    chosen = [pair for pair in settings.chosen_colors.items() if not isinstance(pair[0], str)]
    pairs = [*chosen, *known.items()]
    shades = _srgb_to_lab(np.array([color for color, _ in pairs]))
    is_chosen = np.arange(len(pairs)) < len(chosen)
    apart = np.linalg.norm(shades[:, None] - shades[is_chosen], axis=2)
    kept = is_chosen | (apart > _OVERRIDE_DISTANCE).all(axis=1)
    return shades[kept], np.array([tile for _, tile in pairs])[kept], is_chosen[kept]


def _is_green(colors: Array) -> Array:
    """Mark the (n, 3) colours with a hue from 80° to 165° that are neither pale nor near black."""
    red, green, blue = colors.T.astype(np.float32)
    chroma = green - np.minimum(red, blue)
    hue = 120 + 60 * (blue - red) / np.maximum(chroma, 1)
    clear: Array = (green >= 64) & (chroma >= 0.3 * green) & (hue >= 80) & (hue <= 165)
    return clear


def _srgb_to_lab(colors: Array) -> Array:
    """Convert (n, 3) 8-bit sRGB colours to CIELAB."""
    srgb = np.arange(256) / 255
    linear = np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)
    to_xyz = np.array(
        [[0.4124, 0.2126, 0.0193], [0.3576, 0.7152, 0.1192], [0.1805, 0.0722, 0.9505]]
    )
    xyz = linear[colors] @ (to_xyz / to_xyz.sum(axis=0))
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116).T
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=1).astype(np.float32)
