"""Finding the mistakes in a painted level."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ..errors import count_with_noun
from ..grid import (
    Array,
    Mask,
    adjacent_to,
    first_true_cell,
    lookup,
    read_cells,
    true_cells,
)
from ..grid.regions import find_regions
from ..level import Level
from ..level.body import HIGHEST_STEP, LOWEST_OPENING
from ..level.doorways import cells_at, doorways_at
from ..level.heights.stairs import find_stairs
from ..level.navigation.clearance import acting_cells, acting_tiles, is_danger
from ..level.navigation.start import find_start
from ..level.patches import anchor_cells, patch_counts
from ..level.tiles import NOTHING, hex_color
from .gaps import narrow_gaps
from .search import Search, search_of

_ERRORS = ("no-floor", "unreachable-exit")


class Finding(NamedTuple):
    """One mistake, with the cell that it is reported at."""

    severity: str
    code: str
    col: int
    row: int
    message: str
    key: tuple[int, int] | None = None  # where the key of a lock lies


class Report(NamedTuple):
    """The findings that are listed, and the counts of all of them."""

    findings: list[Finding]  # errors first
    omitted: dict[str, int]  # by code
    errors: int
    warnings: int


class _FindingGroup(NamedTuple):
    """All findings of one code, with one cell for each."""

    code: str
    cols: Array
    rows: Array
    describe: Callable[[int], str]  # from a finding's number to its message
    key_of: Callable[[int], tuple[int, int] | None] = lambda _: None


def check_level(level: Level, most_per_code: int) -> Report:
    """Run all checks on a level, listing at most `most_per_code` findings of each code."""
    findings, omitted, totals = [], dict[str, int](), {"error": 0, "warning": 0}
    for finder in _reach, _leaks, _unknown_colors, _many_starts, _loose_doors, _flat_stairs:
        for code, cols, rows, describe, key_of in finder(level):
            severity = "error" if code in _ERRORS else "warning"
            totals[severity] += len(cols)
            findings += [
                Finding(
                    severity,
                    code,
                    int(cols[number]),
                    int(rows[number]),
                    describe(number),
                    key_of(number),
                )
                for number in range(min(len(cols), most_per_code))
            ]
            if len(cols) > most_per_code:
                omitted[code] = omitted.get(code, 0) + len(cols) - most_per_code
    return Report(findings, omitted, totals["error"], totals["warning"])


def _firsts(mask: Array) -> tuple[Array, Array]:
    """Return the column and row of the first cell of each 8-connected region of a mask."""
    return find_regions(mask, corners=True).firsts if mask.any() else true_cells(mask)


def _reach(level: Level) -> Iterator[_FindingGroup]:
    """Find exits and areas that cannot be reached, locks that never open, and traps."""
    start = find_start(level)
    if start is None or not level.cell_counts[level.is_free].any():
        cols, rows = np.array([first_true_cell(level.grid != NOTHING)]).T
        message = "there is no floor to stand on; paint some green (#22B14C) between the walls"
        yield _FindingGroup("no-floor", cols, rows, lambda _: message)
        return
    search = search_of(level)
    regions, is_reached = search.graph.regions, search.with_any_keys(search.reached)
    cure = "paint a way to it, or move the lamp that blocks one"
    if level.source.coordinates:
        cure = "if it should be, give it a door in the program that made the map"
    elif level.has_heights:
        cure += f"; a step may be {HIGHEST_STEP} high, and an opening must be {LOWEST_OPENING}"
    if level.cell_counts[is_danger(level)].any():
        cure += "; no way leads through what hurts"

    exits = lookup(level.settings.of_kind("exit"), level.grid)
    at_exits = true_cells(lookup(level.settings.of_kind("exit"), acting_tiles(level)))
    exit_regions, anchors = regions.label_at(*at_exits), acting_cells(level, *at_exits)

    def exits_in(chosen: Mask) -> Mask:
        """Return (H, W): the cells of the exits that can be used from some chosen region."""
        found, is_chosen = np.zeros_like(exits), chosen[exit_regions] & (exit_regions > 0)
        found[anchors[1][is_chosen], anchors[0][is_chosen]] = True
        found[exits] = found[anchor_cells(level, *true_cells(exits))[::-1]]
        return found

    cols, rows = _firsts(exits & ~exits_in(search.entered))
    wants_key = exits_in(search.with_every_key)[rows, cols]
    causes = f"from the start; {cure}", "or used without a key that is out of reach"
    messages = [f"this exit cannot be reached {cause}" for cause in causes]
    yield _FindingGroup(
        "unreachable-exit", cols, rows, lambda number: messages[int(wants_key[number])]
    )
    yield _locked_out(level, search)

    only_exit = np.bincount(exit_regions, minlength=len(regions) + 1)[1:] == regions.sizes
    is_lost = ~(is_reached | search.with_every_key | search.hurts | search.is_nook)[1:] & ~only_exit
    cols, rows, is_behind_gap = narrow_gaps(level, search)
    narrow = (
        "the only way to the floor here is too narrow; "
        f"make it at least {level.square_cells // 2 + 1} cells wide, or move the lamp in it"
    )
    yield _FindingGroup("too-narrow", cols, rows, lambda _: narrow)
    fault = f"cannot be reached {causes[0]}"
    yield _areas(level, "unreachable-area", is_lost & ~is_behind_gap[1:], fault)

    stuck = {held: reached & ~search.winning[held] for held, reached in search.reached.items()}
    is_trap = search.with_any_keys(stuck)
    goal = "to an exit" if search.can_be_won else "back to the start"
    dead_end = is_trap & ~search.winning_with_every_key
    advice = f"can be entered, but no way leads from it {goal}; paint stairs out of it"
    yield _areas(level, "trap", dead_end[1:], advice)
    advice = f"can be entered without a key that the way from it {goal} needs; paint stairs back"
    yield _areas(level, "trap", (is_trap & ~dead_end)[1:], advice)


def _locked_out(level: Level, search: Search) -> _FindingGroup:
    """Find the locks that never open, unless the only fault is that no one gets to them."""
    graph, is_reached = search.graph, search.with_any_keys(search.reached)
    is_met = is_reached.copy()
    is_met[graph.targets[is_reached[graph.sources]]] = True
    is_found = search.needs & np.bitwise_or.reduce(list(search.reached)) > 0
    locks = np.flatnonzero(((search.needs > 0) & ~search.entered & (is_met | ~is_found))[1:])
    cols, rows = acting_cells(level, *graph.regions.firsts)

    def key_of(number: int) -> tuple[int, int] | None:
        """The nearest one, of those that can be reached if there are any."""
        lock = locks[number]
        keys = np.flatnonzero(search.gives[1:] == search.needs[lock + 1])
        gaps = np.hypot(cols[keys] - cols[lock], rows[keys] - rows[lock])
        keys = keys[np.lexsort((gaps, ~is_reached[keys + 1]))]
        return (int(cols[keys[0]]), int(rows[keys[0]])) if len(keys) else None

    def describe(number: int) -> str:
        lock, key = level.tile_at(cols[locks[number]], rows[locks[number]]), key_of(number)
        if key is None:
            return (
                f"this {lock.name} needs the {lock.needs[0].name}, and none is painted; paint one"
            )
        fault = "cannot be reached; move it, or paint a way to it"
        if is_found[locks[number] + 1]:
            fault = "cannot be brought here; paint a way back from it"
        place = level.source.place_name(*key)
        return f"this {lock.name} needs the {lock.needs[0].name} at {place}, which {fault}"

    return _FindingGroup("locked-out", cols[locks], rows[locks], describe, key_of)


def _areas(level: Level, code: str, chosen: Mask, fault: str) -> _FindingGroup:
    """Report the chosen regions, largest first. Those that a drop links count as one area."""
    graph, side = search_of(level).graph, level.square_cells
    regions, firsts = graph.regions, graph.areas(np.append(False, chosen))[1:] - 1
    sizes = np.bincount(firsts, regions.sizes * chosen).astype(int)
    areas = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    cols, rows = regions.firsts

    def describe(number: int) -> str:
        size = int(sizes[areas[number]])
        if side == 1:
            return f"an area of {count_with_noun(size, 'cell')} {fault}"
        squares = max(round((size**0.5 / side + 0.4) ** 2), 1)  # with the strip along its walls
        return f"an area of about {count_with_noun(squares, 'square')} {fault}"

    return _FindingGroup(code, cols[areas], rows[areas], describe)


def _leaks(level: Level) -> Iterator[_FindingGroup]:
    """Find the gaps in the walls, where a floor meets nothing."""
    if (leaks := level.leaks) is None:
        return
    # The gap counts too, so that one hole between two rooms is one finding.
    gaps = (level.grid == NOTHING) & adjacent_to(leaks)
    cols, rows = true_cells(leaks)
    labels = find_regions(leaks | gaps, corners=True).label_at(cols, rows)
    firsts = np.sort(np.unique(labels, return_index=True)[1])
    message = "the floor meets nothing here; paint a wall beside it, or use --seal"
    yield _FindingGroup("leak", cols[firsts], rows[firsts], lambda _: message)


def _unknown_colors(level: Level) -> Iterator[_FindingGroup]:
    """Find each region that is painted in a colour that matches no tile."""
    if level.source.unknown_colors is None:
        return
    cells, colors = level.source.unknown_colors
    cols, rows = _firsts(cells)
    which = np.searchsorted(np.flatnonzero(cells), rows * level.width + cols)

    def describe(number: int) -> str:
        color = hex_color(colors[which[number]])
        return f'{color} is no tile\'s colour; repaint it, or use --color "TILE={color}"'

    yield _FindingGroup("unknown-color", cols, rows, describe)


def _many_starts(level: Level) -> Iterator[_FindingGroup]:
    """Find the starts after the first, which are ignored."""
    is_start = level.settings.of_kind("start")
    if patch_counts(level)[is_start].sum() < 2:
        return
    starts = lookup(is_start, level.grid).copy()
    cols, rows = anchor_cells(level, *true_cells(starts))
    col, row = cols[0], rows[0]
    starts[starts] = (cols != col) | (rows != row)
    message = f"only the start at column {col}, row {row} is used; paint this one as floor"
    yield _FindingGroup("many-starts", *_firsts(starts), lambda _: message)


def _loose_doors(level: Level) -> Iterator[_FindingGroup]:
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
    yield _FindingGroup("loose-door", *_firsts(loose), lambda _: message)


def _flat_stairs(level: Level) -> Iterator[_FindingGroup]:
    """Find the stairs whose two ends are equally high."""
    stairs = find_stairs(level, level.box)
    flat = np.zeros(level.grid.shape, bool)
    flat[stairs.rows, stairs.cols] = stairs.floor[:, 1] == 0
    message = "these stairs do not climb; paint a higher floor at one end, or paint them as floor"
    yield _FindingGroup("flat-stairs", *_firsts(flat), lambda _: message)
