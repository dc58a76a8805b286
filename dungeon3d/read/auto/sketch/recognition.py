"""Tell a painting of a place from a map, a level in the tiles' colours, or a photograph."""

import numpy as np
from scipy import ndimage

from ....grid import Array, Bytes, Mask, lookup
from ....grid.regions import connected_to_border
from ....level.settings import Settings
from ....level.tiles import NOTHING
from ....values import Color
from ...picture.colors import UNKNOWN_COLOR, classify_colors
from ...settings import theme_colors
from ..ink.drawing import candidate_drawings
from ..ink.grid_lines import find_drawn_grid, shows_on_paper
from ..morphology import binary_close, binary_open, count_ray_hits, dilate, label_regions
from ..preprocess import PreparedImage
from .figures import Figures
from .layers import MAX_DRAWING, SQUARE, Layers, box_mean, extents

SURE_FLATNESS = 0.8  # as in Layers
_MIN_FLATNESS = 0.6
_MIN_CHROMA = 50  # of 255, between the highest and lowest channel of coloured paint
_MIN_COLORED = 0.02  # fraction of the picture
_MAX_DARK = 0.25  # fraction of the picture
_MAX_RULED = 0.85  # fraction of edges that run along the axes
_SAME_PAINT = 16  # of 255, in any channel
_MIN_OPEN = 0.3  # fraction of the coloured paint that no wall is round
_MIN_BREADTH = 1.5 * SQUARE  # pixels across a room, a lawn or a pond
_MAX_HATCHED = 1.3  # factor by which strokes grow when the gaps between them are filled
_MEANT_DISTANCE = 16  # ΔE within which a floor's colour was chosen to mean its tile
_MAX_LEVEL_SIDE = 512  # pixels; in a larger picture, a hairline is a pencil's


def may_be_a_sketch(pixels: Bytes) -> bool:
    """Return whether a working copy has coloured paint, and edges that follow no grid."""
    if min(pixels.shape[:2]) < 4 * SQUARE or _is_colored(pixels).mean() < _MIN_COLORED:
        return False
    smooth = ndimage.uniform_filter(pixels.astype(np.float32), (3, 3, 1))
    down, across = (np.abs(np.gradient(smooth, axis=axis)).max(axis=2) for axis in (0, 1))
    strong, weak = np.maximum(down, across), np.minimum(down, across)
    is_edge = strong > 10
    if not is_edge.any():
        return False
    is_straight, upright = (weak < strong / 8)[is_edge], (across > down)[is_edge].mean()
    # A scribble runs along one axis, and a grid along both.
    return bool(is_straight.mean() < _MAX_RULED or not 0.2 < upright < 0.8)


def is_flat(layers: Layers) -> bool:
    """Return whether a picture is a few paints and strokes, unlike a photograph or solid rock."""
    return layers.flatness > _MIN_FLATNESS and layers.dark.mean() < _MAX_DARK


def is_sketch(layers: Layers, figures: Figures, has_tile_colors: bool, settings: Settings) -> bool:
    """Return whether a painting shows a place, in colours that were not chosen to mean tiles.

    `has_tile_colors` says that it could be read as a painted level.
    """
    has_drawing = any(figure.is_colorful for figure in figures.standing)
    colored = _is_colored(layers.pixels) & ~layers.ink
    if any(figure.has_face for figure in figures.standing):
        return True
    main = layers.palette[np.ptp(layers.palette, axis=1) > _MIN_CHROMA][:1]
    if not has_tile_colors and not _is_themed(main).any():
        return _hue_count(layers.pixels[binary_open(colored, 3)]) + has_drawing >= 3
    # A wall in the tiles' grey may be too broad to count as a stroke, and has doors and windows.
    is_grey = _painted_in(layers, settings.tiles[settings.index("wall")].color)
    outside = connected_to_border(~(dilate(layers.dark, SQUARE / 2) | dilate(is_grey, 3 * SQUARE)))
    is_open = (colored & outside).sum() > _MIN_OPEN * colored.sum()
    return bool(is_open) and (has_drawing or _has_foreign_ground(layers, settings))


def is_house_in_the_open(
    layers: Layers, figures: Figures, has_tile_colors: bool, settings: Settings
) -> bool:
    """Return whether plain strokes go round a room, and a lawn or a pond lies outside it.

    A map has its pools within its walls, and a level has its floor there.
    """
    walls = figures.walls | (layers.dark & ~layers.ink)
    inside = count_ray_hits(walls) >= 3
    filled = binary_close(np.pad(layers.dark, SQUARE), SQUARE / 2)
    if filled.sum() > _MAX_HATCHED * layers.dark.sum() or not _is_broad(inside & ~walls):
        return False
    lawn, pond = box_mean(layers.green) > 0.3, figures.water
    grounds = lawn & ~pond, pond, ~lawn & ~pond & ~walls
    outdoors = [_is_broad((each & ~inside)[layers.content]) for each in grounds]
    grey = settings.tiles[settings.index("wall")].color
    if not has_tile_colors and not _painted_in(layers, grey).any():
        # One ground alone is coloured paper. A lawn with a pond may have a fence round it.
        return sum(outdoors) > 1 or (_is_broad(grounds[0]) and _is_broad(pond))
    if sum(outdoors) < 2:
        return False
    tiles, distances = classify_colors(layers.palette.astype(np.uint8), settings)
    is_themed = _is_themed(layers.palette)
    floors = np.flatnonzero(lookup(settings.of_kind("floor"), tiles) | is_themed)
    floors = floors[np.ptp(layers.palette[floors], axis=1) > _MIN_CHROMA]
    floor = np.any(
        [np.zeros_like(walls), *(_painted_in(layers, c) for c in layers.palette[floors])], axis=0
    )
    if not len(floors) or dilate(floor, SQUARE)[walls].mean() < 0.5:
        return True  # the house stands on bare paper
    is_meant = is_themed[floors[0]] or distances[floors[0]] < _MEANT_DISTANCE
    return not is_meant and bool(inside[floor].mean() < 0.5)


def follows_a_grid(prepared: PreparedImage) -> bool:
    """Return whether a picture is ruled in squares, or is made of cells, enlarged or not."""
    if prepared.dominant.is_exact and max(prepared.image.size) <= _MAX_LEVEL_SIDE:
        dark = prepared.pixels.max(axis=2) < 128
        if binary_open(dark, 2).sum() < dark.sum() / 2:
            return True  # its walls are one pixel thick
    return prepared.is_clearly_enlarged or any(
        (grid := find_drawn_grid(drawing)) and shows_on_paper(drawing.density, grid)
        for drawing in candidate_drawings(prepared)
    )


def _is_broad(area: Mask) -> bool:
    return bool(binary_open(np.pad(area, 1), _MIN_BREADTH).any())


def _painted_in(layers: Layers, color: Array | Color) -> Mask:
    """Mark where a colour was painted, leaving out the thin blends of others."""
    return binary_open(np.abs(layers.pixels - np.array(color)).max(axis=2) < _SAME_PAINT, 3)


def _is_colored(pixels: Bytes) -> Mask:
    red, green, blue = np.moveaxis(pixels, 2, 0)
    highest, lowest = (each(each(red, green), blue) for each in (np.maximum, np.minimum))
    return np.asarray(highest - lowest > _MIN_CHROMA)


def _is_themed(colors: Array) -> Mask:
    """Mark the (n, 3) colours that mean a tile under a theme."""
    return np.asarray(
        np.abs(colors[:, None] - list(theme_colors())).max(axis=2).min(axis=1) < _SAME_PAINT
    )


def _hue_count(colors: Bytes) -> int:
    """Count the separate hues among (n, 3) colours that each cover a square or more."""
    hues = np.angle(colors @ np.exp(2j * np.pi * np.arange(3) / 3))
    counts = np.histogram(hues, 18, (-np.pi, np.pi))[0]
    is_peak = counts == ndimage.maximum_filter1d(counts, 3, mode="wrap")
    return int((is_peak & (counts > SQUARE**2)).sum())


def _has_foreign_ground(layers: Layers, settings: Settings) -> bool:
    """Return whether a long area has a colour that means no tile, or means a door or a thing."""
    colors = layers.palette.astype(np.uint8)
    tiles = classify_colors(colors, settings).tiles
    grounds = [NOTHING, *np.flatnonzero(settings.of_kind("wall", "floor", "secret"))]
    is_foreign = ~np.isin(tiles, grounds) & ~_is_themed(layers.palette)
    is_foreign &= (tiles != UNKNOWN_COLOR) | (np.ptp(colors, axis=1) > _MIN_CHROMA)
    for color in layers.palette[is_foreign]:
        area = binary_open(np.abs(layers.pixels - color).max(axis=2) < 20, SQUARE / 2)
        if extents(label_regions(area)).max() > MAX_DRAWING:
            return True
    return False
