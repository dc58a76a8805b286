"""Sort what is drawn on a painting's ground into walls, water, dabs and small drawings."""

from typing import NamedTuple

import numpy as np
from scipy import ndimage

from ....grid import Bytes, Mask
from ....level.settings import Settings
from ....level.tiles import NOTHING
from ...picture.colors import classify_colors
from ..morphology import (
    binary_close,
    binary_open,
    count_ray_hits,
    dilate,
    erode,
    label_regions,
    label_sizes,
)
from .layers import MAX_DRAWING, SQUARE, Layers, box_mean, extents

_MIN_DRAWING = 0.35 * SQUARE  # pixels along its longer side
_MAX_DAB = 2.2 * SQUARE
_MIN_HOUSE = 3 * SQUARE
_MIN_BOXINESS = 0.88  # the part of its bounding box that a house fills; an ellipse fills 0.79
_MAX_PARTS = 300  # that are looked at, largest first
_DAB_DISTANCE = 16  # ΔE within which a dab has a tile's colour
_MAX_EYE_BRIGHTNESS, _MAX_OUTLINE_BRIGHTNESS = 0.6, 0.45  # relative to the paint beside it
_HALO = SQUARE // 2  # pixels across the box that covers a soft stroke's blurred edge


class Figure(NamedTuple):
    """A small drawing that stands alone, or a dab in a tile's colour."""

    box: tuple[slice, slice]  # its rows and columns in the working copy
    mask: Mask  # within `box`
    tile: int  # that a dab means; NOTHING for a drawing
    is_colorful: bool = False  # it is filled, and not with one colour alone
    has_face: bool = False  # it is coloured, with dark marks inside

    @property
    def middle(self) -> complex:
        """The middle of its box, as x + yj."""
        rows, cols = self.box
        return complex(cols.start + cols.stop, rows.start + rows.stop) / 2


class Figures(NamedTuple):
    """What a painting shows. Arrays are (H, W), on the working copy."""

    walls: Mask
    water: Mask
    gates: Bytes  # the tile of each door or secret; NOTHING elsewhere
    standing: list[Figure]  # largest first
    attached: int  # coloured drawings that touch a wall, and so do not stand up


def find_figures(layers: Layers, settings: Settings) -> Figures:
    """Interpret the layers of a painting."""
    walls = _long_strokes_and_houses(layers.ink & ~_heads(layers.ink))
    by_wall = dilate(walls, _HALO)
    loose = layers.figure & ~by_wall
    loose &= (box_mean(loose, 3) > 0.5) | layers.ink  # or noise would join one thing to the next
    parts = label_regions(dilate(loose, SQUARE / 4), diagonal=True)
    sizes, lengths = label_sizes(parts, loose), extents(parts) - SQUARE // 4
    boxes = ndimage.find_objects(parts)
    is_small = (lengths >= _MIN_DRAWING) & (lengths <= MAX_DRAWING) & (sizes > SQUARE)
    blue, gates = layers.blue.copy(), np.zeros(walls.shape, np.uint8)
    standing, attached = [], 0
    for number in np.argsort(-sizes * is_small)[: min(is_small.sum(), _MAX_PARTS)]:
        box = boxes[number - 1]
        area = parts[box] == number
        own = loose[box] & area
        shape = ndimage.binary_fill_holes(binary_close(np.pad(own, 3), 3))[3:-3, 3:-3]
        ink, rim = layers.ink[box] & own, area & ~erode(np.pad(area, 1), 3)[1:-1, 1:-1]
        contact = by_wall[box][rim].mean()
        tile, is_plain, has_face = _paint_of(layers.pixels[box], shape, settings)
        kind = settings.tiles[tile].kind
        is_filled = binary_open(own & ~dilate(ink, 3), 5).sum() > 0.1 * own.sum()
        is_line = not is_filled and _is_bare_stroke(ink)
        is_scratch = lengths[number] < 1.2 * SQUARE and not binary_open(shape, SQUARE / 4).any()
        if is_line and (contact or lengths[number] > 1.5 * SQUARE):
            walls[box] |= ink
        elif contact and kind in ("door", "secret") and lengths[number] < 2 * _MAX_DAB:
            # A door that is outlined all round is drawn from the front, and parts nothing.
            gates[box][area] = tile * (contact < 0.8)
        elif is_scratch or (_is_pool(blue[box], shape) and not has_face):
            continue
        elif kind in ("sprite", "start", "exit") and lengths[number] <= _MAX_DAB:
            standing.append(Figure(box, shape, tile))
        elif contact > (0.6 if has_face else 0.3):
            attached += not is_plain and lengths[number] > SQUARE
        else:
            standing.append(
                Figure(box, shape, NOTHING, is_filled and not is_plain, is_filled and has_face)
            )
            blue[box][area] = blue[box][rim].mean() > 0.5
    water = binary_open(binary_close(box_mean(blue) > 0.35, SQUARE / 2), 0.6 * SQUARE)
    return Figures(walls & ~_shores(walls, water), water, gates, standing, attached)


def _heads(ink: Mask) -> Mask:
    """Return the small round loops with marks inside. They are no wall, even if they touch one."""
    areas = label_regions(~ink)
    lengths, boxes = extents(areas), ndimage.find_objects(areas)
    found = np.zeros_like(ink)
    for number in np.flatnonzero((lengths > 0.8 * SQUARE) & (lengths < MAX_DRAWING))[:_MAX_PARTS]:
        area = areas[box := boxes[number - 1]] == number
        filled = ndimage.binary_fill_holes(area)
        if 0.6 < filled.mean() < _MIN_BOXINESS and area.sum() < 0.985 * filled.sum():
            found[box] |= filled
    return dilate(found, SQUARE / 3)


def _long_strokes_and_houses(ink: Mask) -> Mask:
    """Return the strokes that are too long for a small drawing, or that go round a room."""
    strokes = label_regions(dilate(ink, 5), diagonal=True)
    lengths, boxes = extents(strokes), ndimage.find_objects(strokes)
    is_wall = lengths > MAX_DRAWING
    for number in np.flatnonzero(~is_wall & (lengths > _MIN_HOUSE)):
        box = boxes[number - 1]
        is_wall[number] = _is_house(strokes[box] == number, ink[box])
    return np.asarray(is_wall[strokes] & ink)


def _is_house(outline: Mask, ink: Mask) -> bool:
    """Return whether an outline is a box, or is roomy inside and has a doorway. A face is not."""
    inside = count_ray_hits(outline) >= 3
    clearance = ndimage.distance_transform_edt(np.pad(inside & ~ink, 1))[1:-1, 1:-1]
    if clearance.max() < 0.8 * SQUARE:
        return False
    filled = ndimage.binary_fill_holes(outline)
    is_open = not filled.flat[clearance.argmax()]
    is_roomy = clearance.max() > 0.3 * min(outline.shape)
    return bool(inside.mean() > _MIN_BOXINESS or (is_open and is_roomy))


def _paint_of(pixels: Bytes, shape: Mask, settings: Settings) -> tuple[int, bool, bool]:
    """Describe a shape's paint.

    Returns the tile whose colour it has or NOTHING, whether it has only one colour, and whether it
    is coloured with dark marks inside, such as eyes.
    """
    depth = ndimage.distance_transform_cdt(np.pad(shape, 1))[1:-1, 1:-1]
    is_core = depth > depth.max() / 3
    colors = pixels[is_core].astype(np.float32)
    # A crayon lets the ground through, so its own colour is among the strongest.
    chroma = np.ptp(colors, axis=1)
    color = np.median(colors[chroma >= np.median(chroma)], axis=0)
    brightness = pixels.max(axis=2) / max(color.max(), 1)
    # A soft dab has a dull rim, but that is not much darker than what lies on both sides of it.
    around = np.minimum(ndimage.grey_closing(brightness, (SQUARE // 2,) * 2), 1)
    has_marks = (brightness < _MAX_EYE_BRIGHTNESS * around)[is_core & (depth > 6)].sum() > 4
    has_face = np.ptp(color) > 30 and has_marks
    is_outlined = (brightness[shape] < _MAX_OUTLINE_BRIGHTNESS).mean() > 0.15
    blurred = ndimage.uniform_filter(pixels, (5, 5, 1))[depth > depth.max() / 2]
    is_mixed = (np.linalg.norm(blurred - np.median(blurred, axis=0), axis=1) > 100).mean() > 0.03
    if has_face or is_outlined or is_mixed:
        return NOTHING, False, bool(has_face)
    (tile,), (distance,) = classify_colors(color.astype(np.uint8)[None], settings)
    is_tile = distance < _DAB_DISTANCE and tile < len(settings.tiles)
    return int(tile) if is_tile else NOTHING, True, False


def _is_bare_stroke(ink: Mask) -> bool:
    """Return whether some ink has no loop or body, as a stick figure or a spider has."""
    has_loop = binary_open(ndimage.binary_fill_holes(ink) & ~ink, 5).any()
    return not (has_loop or binary_open(ink, 0.8 * SQUARE).any())


def _is_pool(blue: Mask, shape: Mask) -> bool:
    """Return whether a shape is wide, and blue within its outline."""
    inner = erode(np.pad(shape, 1), 0.6 * SQUARE)[1:-1, 1:-1]
    return bool(inner.any() and blue[inner].mean() > 0.7)


def _shores(walls: Mask, water: Mask) -> Mask:
    """Return the strokes that only outline water."""
    strokes = label_regions(walls, diagonal=True)
    is_shore = label_sizes(strokes, dilate(water, SQUARE)) > 0.8 * label_sizes(strokes)
    return np.asarray(is_shore[strokes])
