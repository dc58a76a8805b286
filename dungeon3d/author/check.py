"""Finding the mistakes in a painted level."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..grid import Mask, adjacent_to, lookup, read_cells, true_cells
from ..grid.regions import find_regions
from ..level import Level
from ..level.colors import hex_color
from ..level.doorways import cells_at, doorways_at
from ..level.navigation.unfolding import folded, row_stride, unfold, unfolded
from ..level.patches import anchor_cells, patch_counts
from ..level.storeys import leaks
from ..level.tiles import NOTHING
from .findings import Cell, Finding, FindingGroup, first_cells
from .stairs import STOREY_MISTAKES, check_stairs
from .ways import check_ways

_ERRORS = ("no-floor", "unreachable-exit")


class Report(NamedTuple):
    """The findings that are listed, and the counts of all of them."""

    findings: list[Finding]  # errors first, then the mistakes between storeys, which cause others
    omitted: dict[str, int]  # by code
    errors: int
    warnings: int


def check_level(level: Level, most_per_code: int) -> Report:
    """Run all checks on all storeys, listing at most `most_per_code` findings of each code."""
    findings, omitted, totals = [], dict[str, int](), {"error": 0, "warning": 0}
    for finder in check_ways, _leaks, _unknown_colors, _many_starts, _loose_doors, check_stairs:
        for code, cols, rows, message, key_of in finder(unfolded(level)):
            storeys, rows = np.divmod(rows, row_stride(level))
            severity = "error" if code in _ERRORS else "warning"
            totals[severity] += len(cols)
            findings += [
                Finding(
                    severity,
                    code,
                    int(cols[number]),
                    int(rows[number]),
                    message if isinstance(message, str) else message(number),
                    _folded_place(level, key_of(number)),
                    int(storeys[number]),
                )
                for number in range(min(len(cols), most_per_code))
            ]
            if len(cols) > most_per_code:
                omitted[code] = omitted.get(code, 0) + len(cols) - most_per_code
    findings.sort(key=lambda it: (it.severity != "error", it.code not in STOREY_MISTAKES))
    return Report(findings, omitted, totals["error"], totals["warning"])


def _folded_place(level: Level, cell: Cell | None) -> tuple[int, ...] | None:
    """Return the column, the row and any storey above 0 of a cell of the unfolded level."""
    if cell is None:
        return None
    storey, row = divmod(cell[1], row_stride(level))
    return (cell[0], row, storey) if storey else cell


def _leaks(level: Level) -> Iterator[FindingGroup]:
    """Find the gaps in the walls, where a floor meets nothing."""
    found, none = list(map(leaks, folded(level).all_storeys)), _no_cells(level)
    if all(each is None for each in found):
        return
    floors = unfold(level, [none if each is None else each for each in found])
    # The gap counts too, so that one hole between two rooms is one finding.
    gaps = (level.grid == NOTHING) & adjacent_to(floors)
    cols, rows = true_cells(floors)
    labels = find_regions(floors | gaps, corners=True).label_at(cols, rows)
    firsts = np.sort(np.unique(labels, return_index=True)[1])
    message = "the floor meets nothing here; paint a wall beside it, or use --seal"
    yield FindingGroup("leak", cols[firsts], rows[firsts], message)


def _unknown_colors(level: Level) -> Iterator[FindingGroup]:
    """Find each region that is painted in a colour that matches no tile."""
    found = [each.source.unknown_colors for each in folded(level).all_storeys]
    if not any(found):
        return
    cells = unfold(level, [each.cells if each else _no_cells(level) for each in found])
    colors = np.concatenate([each.colors for each in found if each])
    cols, rows = first_cells(cells)
    which = np.searchsorted(np.flatnonzero(cells), rows * level.width + cols)

    def describe(number: int) -> str:
        color = hex_color(colors[which[number]])
        return f'{color} is no tile\'s colour; repaint it, or use --color "TILE={color}"'

    yield FindingGroup("unknown-color", cols, rows, describe)


def _many_starts(level: Level) -> Iterator[FindingGroup]:
    """Find the starts after the first, which are ignored."""
    is_start = level.settings.of_kind("start")
    if patch_counts(level)[is_start].sum() < 2:
        return
    starts = lookup(is_start, level.grid).copy()
    cols, rows = anchor_cells(level, *true_cells(starts))
    col, row = int(cols[0]), int(rows[0])
    starts[starts] = (cols != col) | (rows != row)
    place = f"column {col}, row {row}" if folded(level) is level else level.place_name(col, row)
    message = f"only the start at {place} is used; paint this one as floor"
    yield FindingGroup("many-starts", *first_cells(starts), message)


def _loose_doors(level: Level) -> Iterator[FindingGroup]:
    """Find the doors that do not stand between two walls."""
    is_door = level.settings.of_kind("door")
    holds = level.looks_solid
    cols, rows = level.find(is_door)
    doors = doorways_at(level, cols, rows)
    is_held = holds[doors.jambs].all(axis=1)
    # A jamb may also be the other half of a double door, and a door may face either way.
    for axis in 1, 1j:
        steps = level.square_cells * np.array([[axis], [-axis]])
        beside, beyond = (
            read_cells(level.grid, *cells_at(doors.middles + n * steps)) for n in (1, 2)
        )
        is_held |= holds[np.where(is_door[beside], beyond, beside)].all(axis=0)
    loose = np.zeros(level.grid.shape, bool)
    loose[rows, cols] = ~is_held
    message = "this door is not between two walls; paint a wall on either side of it"
    yield FindingGroup("loose-door", *first_cells(loose), message)


def _no_cells(level: Level) -> Mask:
    """Return an empty mask of one storey."""
    return np.broadcast_to(False, folded(level).grid.shape)
