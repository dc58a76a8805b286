"""The findings about stairs and holes that do not join floors as they seem meant to."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ..grid import COMPASS, Array, Mask, lookup, read_cells, true_cells
from ..grid.regions import Regions, find_regions
from ..level import Level
from ..level.cache import cached_per_level
from ..level.heights.flights import storey_plans
from ..level.heights.stairs import find_stairs
from ..level.navigation.unfolding import folded, row_stride, unfold
from ..level.storeys import falls_through
from .findings import FindingGroup, first_cells

STOREY_MISTAKES = {
    "doubtful-stairs": "these stairs could climb either way; paint only their top end in the "
    "storey above, or wall off one end",
    "stairs-to-nowhere": "these stairs lead nowhere; paint stairs over their top end in the storey "
    "above, with a floor beyond it there and one at their foot here",
    "blocked-hole": "this hole has no room under it; paint a floor below it, or paint it as wall",
}
_FLAT = "these stairs do not climb; paint a higher floor at one end, or paint them as floor"


def check_stairs(level: Level) -> Iterator[FindingGroup]:
    """Find the STOREY_MISTAKES of an unfolded level or, if it has one storey, its flat stairs."""
    if (stack := folded(level)) is level:
        yield FindingGroup("flat-stairs", *first_cells(_flat_stairs(level)), _FLAT)
        return
    masks = unfold(level, [_storey_mistakes(each) for each in stack.all_storeys])
    for (code, message), mask in zip(STOREY_MISTAKES.items(), masks, strict=True):
        cols, rows = find_regions(mask).firsts
        why = partial(_why_nowhere, stack, cols, rows) if code == "stairs-to-nowhere" else message
        yield FindingGroup(code, cols, rows, why)


def _flat_stairs(level: Level) -> Mask:
    """Return (H, W): the stairs whose two ends are equally high."""
    stairs, flat = find_stairs(level, level.box), np.zeros(level.grid.shape, bool)
    flat[stairs.rows, stairs.cols] = stairs.floor[:, 1] == 0
    return flat


def _storey_mistakes(level: Level) -> Mask:
    """Return (3, H, W): one storey's cells with each of the STOREY_MISTAKES."""
    plan = storey_plans(level)[level.storey]
    climbing = plan.flights.stairs.rows, plan.flights.stairs.cols
    doubtful, flat = np.zeros(level.grid.shape, bool), _flat_stairs(plan.level)
    doubtful[climbing], flat[climbing] = plan.flights.is_doubtful, False
    blocked = lookup(level.settings.of_kind("hole"), level.grid) & ~falls_through(level)
    return np.stack([doubtful, flat, blocked])


def _why_nowhere(stack: Level, cols: Array, rows: Array, number: int) -> str:
    """Say what is wrong with the stairs at one of some cells of the unfolded level."""
    storey, row = divmod(int(rows[number]), row_stride(stack))
    for lower in stack.all_storeys[max(storey - 1, 0) : storey + 1]:  # it may be their top end
        if upper := lower.above:
            regions, labels, cells = _barriers_at_heads(lower)
            if len(own := cells[labels == regions.label_at(cols[[number]], np.array([row]))]):
                cell = own[0].tolist()
                return (
                    f"the {upper.tile_at(*cell).name} at {upper.place_name(*cell)} "
                    "stands across the head of these stairs; paint a floor there"
                )
    return STOREY_MISTAKES["stairs-to-nowhere"]


@cached_per_level
def _barriers_at_heads(level: Level) -> tuple[Regions, Array, Array]:
    """Return the regions of stairs, and the region and (n, 2) cell above of each barrier.

    That is a fence or sprite in line with the stairs, beyond a top end with no floor beside it.
    """
    upper, of_kind = level.above, level.settings.of_kind
    assert upper
    stairs = lookup(of_kind("stairs"), level.grid)
    regions, (x, y) = find_regions(stairs), np.array(COMPASS).T[..., None]
    cols, rows = true_cells(stairs & lookup(of_kind("stairs"), upper.grid))
    labels = np.broadcast_to(regions.label_at(cols, rows), (4, len(cols)))
    beyond = read_cells(upper.grid, cols + x, rows + y) * ~read_cells(stairs, cols + x, rows + y)
    bars = (of_kind("fence", "sprite") & ~upper.is_passable)[beyond]
    bars &= read_cells(stairs, cols - x, rows - y)
    bars &= ~np.isin(labels, labels[upper.is_passable[beyond]])
    return regions, labels[bars], np.stack([cols + x, rows + y], axis=-1)[bars]
