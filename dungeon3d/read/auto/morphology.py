"""Binary morphology, connected components and blob measurement, shared by all `--auto` readers."""

from typing import NamedTuple

import numpy as np
from scipy import ndimage

from ...grid import Array, Bytes, Floats, Ints, Mask, true_cells, upsample

_WORKING_SIDE = 1200  # pixels; larger masks are downsampled to find frames
_MIN_FRAME_AREA = 0.4  # fraction of the picture inside a frame's bounding box


class Blobs(NamedTuple):
    """Blobs as rectangles with the same centroid and second moments, in pixels.

    Arrays are (n,); points and directions are complex x + yj.
    """

    area: Floats
    middle: Array
    heading: Array  # unit vector along the long axis
    length: Floats
    width: Floats


def measure_blobs(labels: Ints) -> Blobs:
    """Measure each labelled region from its image moments; label 1 is at index 0."""
    x, y = true_cells(labels > 0)
    blob, positions = labels[y, x] - 1, x + 0.5 + 1j * (y + 0.5)
    area = np.bincount(blob).astype(float)

    def mean(values: Array) -> Array:
        sums = np.bincount(blob, values.real) + 1j * np.bincount(blob, values.imag)
        return np.asarray(sums / np.maximum(area, 1))

    middle = mean(positions)
    offsets = positions - middle[blob]
    spread, stretch = mean(np.abs(offsets) ** 2).real, mean(offsets**2)
    length, width = (np.sqrt(6 * np.abs(spread + side * np.abs(stretch)) + 1) for side in (1, -1))
    return Blobs(area, middle, np.exp(0.5j * np.angle(stretch)), length, width)


def label_regions(mask: Mask, diagonal: bool = False) -> Ints:
    """Label connected components from 1: 4-connected, or 8-connected with `diagonal`."""
    return np.asarray(ndimage.label(mask, np.ones((3, 3)) if diagonal else None)[0])


def region_at(mask: Mask, place: tuple[int, int]) -> Mask:
    """Mask the connected component that holds the true pixel at (row, col)."""
    regions = label_regions(mask)
    return np.asarray(regions == regions[place])


def largest_region(mask: Mask) -> Mask:
    """Mask the largest connected component; nothing if the mask is empty."""
    regions = label_regions(mask)
    return np.asarray((regions == label_sizes(regions).argmax()) & mask)


def label_sizes(labels: Ints, among: Mask | None = None) -> Ints:
    """Count each label's pixels, optionally only those in `among`; the background gets 0."""
    chosen = labels.ravel() if among is None else labels[among]
    sizes = np.bincount(chosen, minlength=labels.max(initial=0) + 1)
    sizes[0] = 0
    return sizes


def dilate(mask: Mask, size: float | tuple[float, float]) -> Mask:
    """Dilate a mask with a box of this size in pixels, rounded to odd."""
    reach = np.broadcast_to(size, 2).astype(int) // 2
    return _dilate_by_shifts(mask, reach, reach)


def erode(mask: Mask, size: float | tuple[float, float]) -> Mask:
    """Erode a mask with a box of this size in pixels, rounded to odd."""
    return ~dilate(~mask, size)


def binary_open(mask: Mask, size: float | tuple[float, float]) -> Mask:
    """Apply morphological opening: keep only the parts that a box of this size fits into."""
    box = np.maximum(np.round(np.broadcast_to(size, 2)), 1).astype(int)
    back, forward = box // 2, (box - 1) // 2
    return _dilate_by_shifts(~_dilate_by_shifts(~mask, back, forward), forward, back)


def binary_close(mask: Mask, size: float | tuple[float, float]) -> Mask:
    """Apply morphological closing: fill the gaps that a box of this size does not fit into."""
    return erode(dilate(mask, size), size)


def downsample_mask(mask: Mask, step: int) -> Mask:
    """Max-pool a mask over blocks of `step` × `step` pixels."""
    return _dilate_by_shifts(mask, np.full(2, step - 1), np.zeros(2, int))[::step, ::step]


def upsample_mask(mask: Mask, step: int, shape: tuple[int, ...]) -> Mask:
    """Repeat each pixel `step` times along both axes, and crop to `shape`."""
    return upsample(mask, step)[: shape[0], : shape[1]]


def border_values(grid: Array) -> Array:
    """Return the elements of a 2D array's outermost rows and columns, concatenated."""
    return np.concatenate([grid[0], grid[-1], grid[1:-1, 0], grid[1:-1, -1]])


def count_ray_hits(mask: Mask) -> Bytes:
    """Return how many of the four rays along the axes from each pixel hit a mask."""
    hits = np.zeros(mask.shape, np.uint8)
    for axis, way in (0, 1), (0, -1), (1, 1), (1, -1):
        hits.swapaxes(0, axis)[::way] += np.logical_or.accumulate(mask.swapaxes(0, axis)[::way])
    return hits


def nearest_true(mask: Mask) -> Ints:
    """Return (2, H, W): the row and the column of the true pixel that is nearest to each pixel."""
    found = ndimage.distance_transform_edt(~mask, return_distances=False, return_indices=True)
    return np.asarray(found)


def bounding_box(mask: Mask) -> tuple[slice, slice]:
    """Return the (rows, cols) slices that bound a non-empty mask."""
    rows, cols = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    return slice(rows[0], rows[-1] + 1), slice(cols[0], cols[-1] + 1)


def map_bounding_box(walls: Mask) -> tuple[slice, slice]:
    """Return the bounding box of a map's walls, leaving out titles and other small shapes."""
    parts = label_regions(walls, diagonal=True)
    sizes = label_sizes(parts)
    main = (sizes > sizes.max() / 12)[parts]
    whole = bounding_box(main)
    rows, cols = (counts > 0.3 * counts.max() for counts in (main.sum(axis=1), main.sum(axis=0)))
    trimmed = bounding_box(np.outer(rows, cols))
    return trimmed if border_values(main[trimmed]).mean() > 0.9 else whole


def remove_ornaments(drawn: Mask, floor: Mask, min_floor: float) -> Mask:
    """Remove isolated shapes, such as a compass rose, with under `min_floor` pixels of floor."""
    parts = label_regions(drawn, diagonal=True)
    sizes = label_sizes(parts, floor)
    return np.asarray((sizes >= min(min_floor, sizes.max()))[parts] & drawn)


def remove_frames(ink: Mask) -> Mask:
    """Remove large hollow shapes round the drawing: page borders, plot axes or a dark window.

    Returns the same array if there are none.
    """
    step = 1 + max(ink.shape) // _WORKING_SIDE
    parts = label_regions(downsample_mask(ink, step), diagonal=True)
    for number, box in enumerate(ndimage.find_objects(parts), 1):
        height, width = (side.stop - side.start for side in box)
        if height * width > _MIN_FRAME_AREA * parts.size and min(height, width) >= 7:
            sizes = label_sizes(parts[box][height // 7 : -height // 7, width // 7 : -width // 7])
            if sizes.max() > (height + width) / 2 and not sizes[number : number + 1].any():
                ink = ink & ~upsample_mask(parts == number, step, ink.shape)
    return ink


def _dilate_by_shifts(mask: Mask, back: Ints, forward: Ints) -> Mask:
    """Dilate by `back` and `forward` pixels per axis. Doubling shifts outrun a filter."""
    smeared = np.array(mask, bool)
    for axis in 0, 1:
        lines = np.moveaxis(smeared, axis, 0)
        for reach, way in (back[axis], -1), (forward[axis], 1):
            done = 0
            while step := min(done + 1, reach - done):
                into, source = (lines[step:], lines[:-step])[::way]
                into |= source
                done += step
    return smeared
