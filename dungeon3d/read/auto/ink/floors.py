"""Decide which regions of an outline map are floor, from its grid lines, walls and doors."""

from typing import NamedTuple

import numpy as np
from scipy import ndimage

from ....grid import Array, Floats, Ints, Mask, take_rows
from ....grid.grouping import run_begins
from ....grid.regions import connected_to_border
from ...picture.enlargement import GridAxis
from ..morphology import (
    binary_open,
    count_ray_hits,
    dilate,
    downsample_mask,
    label_regions,
    label_sizes,
    measure_blobs,
    upsample_mask,
)
from .doors import INK_THRESHOLD, Doors, sample_both_sides
from .grid_lines import LINE_RADIUS, DrawnGrid, line_positions

_MIN_LINE_STRENGTH = 0.4  # fraction of the grid's usual contrast
_MIN_LINE_CONTRAST = 0.004  # ink density
_MIN_SIDES = 8  # square sides that must show a grid line
_HATCHED = 0.09  # inked fraction of the paper along the walls, above which it is hatching
_TEXTURE = 0.06  # mean density that hatching or stipple adds along the walls
_MIN_HATCHED = 0.3  # fraction of the paper along all walls that is hatched, on a hatched map
_COVERED = 0.9  # fraction of a region close to ink, from which it is filled with hatching
_MIN_ROOM_AREA = 0.3  # squares
_MAX_ENTRANCE_WIDTH = 2.2  # squares; a wider gap in the walls is open paper


class _Sides(NamedTuple):
    """Sides of grid squares, and how strongly a line is drawn on each. Arrays are (n,)."""

    x: Ints  # of the midpoint
    y: Ints
    contrast: Floats  # how much darker it is than the paper on both sides


def floor_from_grid(density: Floats, barriers: Mask, drawn_grid: DrawnGrid) -> Mask | None:
    """Mask the regions that show grid lines, and so are floor.

    `barriers` masks the walls and doors. Returns None if the grid does not mark out the floor, as
    on squared paper.
    """
    square = drawn_grid.square
    sides = _square_sides(density, barriers, drawn_grid)
    visible = sides.contrast[sides.contrast > _MIN_LINE_CONTRAST]
    if len(visible) < _MIN_SIDES:
        return None
    usual = float(np.quantile(visible, 0.4, weights=np.sqrt(visible), method="inverted_cdf"))
    is_lined = sides.contrast > max(_MIN_LINE_STRENGTH * usual, _MIN_LINE_CONTRAST)

    regions = _split_along_grid(barriers, drawn_grid)
    lined, blank = _count_sides(sides, is_lined, regions, -1, 1)
    gridded = ((lined >= blank) & (lined > 0))[regions] & (regions > 0)
    beyond = count_ray_hits(barriers) < 4
    if np.count_nonzero(gridded & beyond) > 0.25 * np.count_nonzero(beyond) > square**2:
        return None

    # An open entrance joins the floor to the paper outside, so remove that square by square.
    outside = connected_to_border(~barriers & ~dilate(gridded, 3))
    rooms = label_regions(~barriers & ~outside)
    lined, blank = _count_sides(sides, is_lined, rooms, 0)
    mouth, walled = (label_sizes(rooms, dilate(each, 3)) for each in (outside, barriers))
    is_room = (walled > 2 * mouth) & (label_sizes(rooms) > _MIN_ROOM_AREA * square**2)
    is_floor = is_room & (lined > blank) & (lined >= np.where(mouth, 4, 2))
    if lined[is_floor].sum() < max(_MIN_SIDES, lined.sum() / 2):
        return None
    # Hatching that is in step with the grid can pass for grid lines.
    is_floor &= ~_is_covered(rooms, drawn_grid.cleaned, barriers, square)
    return np.asarray((is_floor & is_room)[rooms])


def find_hatching(density: Floats, walls: Mask, square: float) -> Mask | None:
    """Mask the paper that has lighter strokes on it; None unless much of it lines the `walls`."""
    along_walls = dilate(walls, square / 2) & ~dilate(walls, 3)
    hatching = dilate((density > INK_THRESHOLD * 0.8) & ~dilate(walls, 3), square / 4)
    is_lined = np.count_nonzero(hatching & along_walls) > _MIN_HATCHED * along_walls.sum()
    return hatching if is_lined else None


def floor_from_hatching(density: Floats, barriers: Mask, square: float) -> Mask | None:
    """Mask the floor without a grid: the paper that is bare along its walls.

    Returns None unless the walls are hatched on one side. The floor may run off the picture.
    """
    if (hatching := find_hatching(density, barriers, square)) is None:
        return None
    is_cropped = sum(edge.any() for edge in (*barriers[[1, -2]], *barriers.T[[1, -2]])) > 2
    paper = ~barriers
    if not is_cropped:
        outside = paper & (_enclosed(barriers, square)[0] == 0)
        paper &= ~connected_to_border(outside | hatching & paper)
    rooms = label_regions(paper)
    is_wide = label_sizes(rooms, binary_open(~barriers & ~hatching, square / 3)) > square**2 / 2
    return np.asarray((is_wide & ~_is_hatched(rooms, density, barriers, square))[rooms])


def floor_from_enclosure(density: Floats, barriers: Mask, doors: Doors, square: float) -> Mask:
    """Mask the floor from its walls alone: regions behind a door, or one wall from the outside.

    Paper that is merely enclosed between passages is neither.
    """
    rooms, outside, step = _enclosed(barriers, square)
    walls, sizes = downsample_mask(barriers, step), label_sizes(rooms)
    is_room = (sizes > _MIN_ROOM_AREA * square**2) & ~_is_hatched(rooms, density, barriers, square)

    def squares_along(edge: Mask) -> Array:
        return np.bincount(rooms[::step, ::step][edge], minlength=len(sizes)) * step / square

    barrier = downsample_mask(~is_room[rooms], step)
    depth = max(2, int(0.7 * square / step))
    through = ndimage.binary_dilation(outside, iterations=depth, mask=barrier)
    behind_a_wall = squares_along(dilate(through & ~dilate(outside, 3), 3) & ~barrier)
    mouth = squares_along(dilate(outside, 3) & ~walls)
    is_floor = behind_a_wall > 1.5 + 2.5 * mouth
    led_to = sample_both_sides(doors, rooms, square)
    is_floor[led_to] |= sizes[led_to] > 2 * mouth[led_to] * square**2
    return np.asarray((is_floor & is_room)[rooms])


def is_textured(
    rooms: Ints, is_floor: Mask, density: Floats, barriers: Mask, square: float
) -> Mask:
    """Return, per region, whether its walls are lined with more ink than the floor's are."""
    along_walls = dilate(barriers, 0.7 * square) & ~dilate(barriers, 3) & (rooms > 0)
    owners = rooms[along_walls]
    areas = np.bincount(owners, minlength=len(is_floor))
    inked = np.bincount(owners, density[along_walls], len(is_floor))
    usual = inked[is_floor].sum() / max(areas[is_floor].sum(), 1)
    return np.asarray(inked > (usual + _TEXTURE) * areas)


def _enclosed(barriers: Mask, square: float) -> tuple[Ints, Mask, int]:
    """Label the regions that no wide opening joins to the border.

    Also returns a mask of the outside, and the step by which that is downsampled.
    """
    step = max(1, int(square / 8))  # the outside needs no fine detail
    gap = int(_MAX_ENTRANCE_WIDTH * square / step) + 1
    shapes = label_regions(downsample_mask(barriers, step), diagonal=True)
    # A lone line, such as a scale bar, encloses nothing.
    paper = np.append(True, measure_blobs(shapes).width * step < square / 3)[shapes]
    wide = connected_to_border(binary_open(np.pad(paper, gap, constant_values=True), gap))
    outside = ndimage.binary_dilation(wide[gap:-gap, gap:-gap], iterations=gap // 3, mask=paper)
    return label_regions(~barriers & ~upsample_mask(outside, step, barriers.shape)), outside, step


def _count_sides(sides: _Sides, is_lined: Mask, labels: Ints, *shifts: int) -> tuple[Array, Array]:
    """Count, per label, the adjacent square sides that have a grid line and that have none.

    Each side votes for the label at each of the diagonal `shifts` from its midpoint.
    """
    owners = np.concatenate([labels[sides.y + shift, sides.x + shift] for shift in shifts])
    lined, count = np.tile(is_lined, len(shifts)), labels.max() + 1
    return np.bincount(owners, lined, count), np.bincount(owners, ~lined, count)


def _square_sides(density: Floats, barriers: Mask, drawn_grid: DrawnGrid) -> _Sides:
    """Measure the line contrast on every side of a grid square that is clear of the walls."""
    is_clear = ~dilate(barriers, 2 * LINE_RADIUS + 3)
    is_clear[[0, -1]] = is_clear[:, [0, -1]] = False
    vertical = _vertical_sides(density, is_clear, drawn_grid.across, drawn_grid.down)
    y, x, contrast = _vertical_sides(density.T, is_clear.T, drawn_grid.down, drawn_grid.across)
    return _Sides(
        np.append(vertical.x, x), np.append(vertical.y, y), np.append(vertical.contrast, contrast)
    )


def _vertical_sides(density: Floats, is_clear: Mask, across: GridAxis, down: GridAxis) -> _Sides:
    """Measure the line contrast on the vertical sides of the squares, within `is_clear`."""
    positions = line_positions(across, density.shape[1])
    line, y = np.nonzero(is_clear[:, positions].T)
    x, row = positions[line], (y + 0.5 - down.phase) // down.spacing
    begins = run_begins(line, row, y - np.arange(len(y)))
    firsts = np.flatnonzero(begins)
    lengths = np.diff(firsts, append=len(y))

    def mean(values: Array) -> Array:
        return np.asarray(np.bincount(begins.cumsum() - 1, values) / lengths)

    middle = mean(density[y, x - 1] + density[y, x] + density[y, x + 1]) / 3
    left, right = density[y, x - LINE_RADIUS - 1], density[y, x + LINE_RADIUS + 1]
    contrast = middle - np.maximum(mean(left), mean(right))
    contrast[mean(np.maximum(left, right) > INK_THRESHOLD) > 0.25] = 0  # hatching
    halfway = firsts + lengths // 2
    return take_rows(_Sides(x[halfway], y[halfway], contrast), lengths > 0.35 * down.spacing)


def _is_hatched(rooms: Ints, density: Floats, barriers: Mask, square: float) -> Mask:
    """Return, per region, whether there is much ink along its walls."""
    along_walls = dilate(barriers, square / 2) & ~dilate(barriers, 3)
    inked = label_sizes(rooms, along_walls & (density > INK_THRESHOLD * 0.8))
    return np.asarray(inked > _HATCHED * label_sizes(rooms, along_walls))


def _is_covered(rooms: Ints, density: Floats, barriers: Mask, square: float) -> Mask:
    """Return, per region, whether there is ink all over it."""
    near_ink = dilate((density > INK_THRESHOLD * 0.8) & ~dilate(barriers, 3), square / 3)
    return np.asarray(label_sizes(rooms, near_ink) >= _COVERED * label_sizes(rooms))


def _split_along_grid(barriers: Mask, drawn_grid: DrawnGrid) -> Ints:
    """Label the regions into which the barriers and the grid lines cut the paper."""
    paper = ~barriers
    paper[:, line_positions(drawn_grid.across, barriers.shape[1])] = False
    paper[line_positions(drawn_grid.down, barriers.shape[0])] = False
    return label_regions(paper)
