"""Tell a blank margin from an outer wall; either may surround a map."""

import numpy as np

from ....grid import Bytes, Mask, adjacent_to
from ..morphology import border_values, bounding_box, label_regions, label_sizes, map_bounding_box

_MIN_OUTER_WALL = 0.8  # fraction of a maze's bounding box outline that is wall
_MIN_FLOOR = 0.2  # fraction of a maze's bounding box that is floor
_MIN_CONNECTED = 0.97  # fraction of the floor in its largest region, to count as connected
_MAX_ENTRANCES = 4
_MIN_BACKGROUND = 0.6  # fraction of a framed picture's own border that is in one colour


def find_framed_picture(labels: Bytes) -> tuple[slice, slice] | None:
    """Return the (rows, cols) of a rectangle with its own background, in a frame of one colour.

    None if (H, W) colour indices have no such frame. It may as well be the wall of a hall.
    """
    is_other = labels != labels[0, 0]
    if border_values(is_other).any() or not is_other.any():
        return None
    box = bounding_box(is_other)
    counts = np.bincount(border_values(labels[box]))
    has_background = counts.max() > _MIN_BACKGROUND * counts.sum()
    return box if has_background and counts.argmax() != labels[0, 0] else None


def find_margin(outer: Mask, inner: Mask, is_paper: bool) -> Mask | None:
    """Mask the margin if the outer colour is both that and the floor of a maze; or else None.

    `outer` and `inner` mask the two colours. `is_paper` says that the outer one is lighter.
    """
    box = map_bounding_box(inner)
    outside = np.ones_like(outer)
    outside[box] = False
    rows, cols = box
    sides = outer[: rows.start], outer[rows.stop :], outer[:, : cols.start], outer[:, cols.stop :]
    if sum(side.any() for side in sides) < 2:
        return None
    is_wide = np.count_nonzero(outside & outer) > 1.5 * len(border_values(inner[box])) + 8
    is_a_maze = _is_a_maze(inner[box], outer[box], is_paper, is_paper and bool(is_wide))
    return outside if is_a_maze else None


def _is_a_maze(walls: Mask, floor: Mask, is_paper: bool, is_on_a_page: bool) -> bool:
    """Return whether the cropped masks look like a maze: an outer wall round winding passages."""
    frame, parts = border_values(walls), label_sizes(label_regions(floor))
    if frame.mean() < _MIN_OUTER_WALL or floor.mean() < _MIN_FLOOR:
        return False
    ends = np.count_nonzero(np.diff(walls[[0, -1]])) + np.count_nonzero(np.diff(walls.T[[0, -1]]))
    has_few_gaps = ends <= 2 * _MAX_ENTRANCES
    is_winding = np.count_nonzero(floor & adjacent_to(walls)) > 0.9 * len(frame)
    if parts.max() >= _MIN_CONNECTED * parts.sum():
        return bool(is_on_a_page or (is_winding and (is_paper or has_few_gaps)))
    return bool(is_on_a_page and has_few_gaps)
