"""Telling the paper round a drawing from a wall round a floor: both go all round the picture."""

from typing import NamedTuple

import numpy as np

from ....grid import Mask, adjacent_to
from ..blobs import label, reaching_rim, rim_of, sizes_of, without_title

_CLOSED = 0.8  # of the box round a maze is its outer wall, at the least
_PASSAGES = 0.2  # of that box
_ONE_PIECE = 0.97
_ENTRANCES = 4


class Margin(NamedTuple):
    cells: Mask
    is_sure: bool


def find_margin(outer: Mask, inner: Mask, is_paper: bool) -> Margin | None:
    """If `outer` is a margin and the floor, and `inner` the walls. Paper is the lighter colour."""
    box = without_title(inner)
    outside = np.ones_like(outer)
    outside[box] = False
    rows, cols = box
    sides = outer[: rows.start], outer[rows.stop :], outer[:, : cols.start], outer[:, cols.stop :]
    if sum(side.any() for side in sides) < 2:
        return None
    is_wide = np.count_nonzero(outside & outer) > 1.5 * len(rim_of(inner[box])) + 8
    if _is_a_maze(inner[box], outer[box], is_paper, is_paper and bool(is_wide)):
        return Margin(outside, True)

    # Thin walls of any shape round more floor than there is wall; or else paths round large rocks.
    beyond = reaching_rim(~inner)
    if is_paper and np.count_nonzero(outer & ~beyond) > np.count_nonzero(inner):
        return Margin(beyond | outside, False)
    return None


def _is_a_maze(walls: Mask, floor: Mask, is_paper: bool, is_on_a_page: bool) -> bool:
    frame, parts = rim_of(walls), sizes_of(label(floor))
    if frame.mean() < _CLOSED or floor.mean() < _PASSAGES:
        return False
    ends = np.count_nonzero(np.diff(walls[[0, -1]])) + np.count_nonzero(np.diff(walls.T[[0, -1]]))
    has_few_gaps = ends <= 2 * _ENTRANCES
    is_winding = np.count_nonzero(floor & adjacent_to(walls)) > 0.9 * len(frame)
    if parts.max() >= _ONE_PIECE * parts.sum():
        return bool(is_on_a_page or (is_winding and (is_paper or has_few_gaps)))
    return bool(is_on_a_page and has_few_gaps)
