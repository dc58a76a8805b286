"""Guess the symbols of a foreign text map: the commonest one on its border is wall."""

import numpy as np

from ...errors import DungeonError, short_repr
from ...grid import Bytes, Ints, Mask, lookup
from ...grid.regions import connected_to_border
from ...level.settings import Settings
from ...level.tiles import NOTHING
from ..reading import tile_count_warning
from ..text.plain import BLANK, UNKNOWN, SymbolGrid
from .cells.layouts import CLEAR_LEAD, UNDECIDED, VOID, WALL, ColorMap, outline, rank_layouts
from .morphology import border_values, bounding_box

_MIN_BORDER_FRACTION = 0.12  # for further wall symbols, such as each of + - | in a maze
_LINE_SYMBOLS = ["+", "|", *map(chr, range(0x2500, 0x2580))]  # with box drawing
_MAX_UNKNOWN_FRACTION = 0.1  # of the cells; these are read as floor
_ALL_ROUND = 0.85  # fraction of the border in floor that suggests swapped symbols
_EMPTY = "-1"  # an empty cell in a layer of Tiled
_MIN_BLANK_BORDER = 0.2  # fraction of the border in blanks from which they are a margin


def guess_symbols(parsed: SymbolGrid, known: Bytes, settings: Settings) -> tuple[Bytes, str]:
    """Guess which symbols are wall and floor; return the tile grid and a note for the user.

    `known` holds the tile of each symbol, or UNKNOWN.
    """
    counts = np.bincount(parsed.cells.ravel(), minlength=len(known))
    if _EMPTY in parsed.symbols and known[parsed.symbols.index(_EMPTY)] == UNKNOWN:
        if np.count_nonzero(counts[1:]) < 2:
            raise DungeonError("the layer is empty: every cell is -1")
        return _guess_tiled_layer(parsed, known, settings)
    tile_counts = np.bincount(known, counts, 256)
    wall, floor = settings.index("wall"), settings.index("floor")
    has_both = all(
        tile_counts[: len(settings.tiles)] @ settings.of_kind(kind) for kind in ("wall", "floor")
    )
    is_level = has_both and not tile_count_warning(tile_counts.astype(int), settings)
    if is_level and BLANK not in settings.chosen_symbols:
        is_level = not _blanks_are_floor(parsed, int(tile_counts[floor]))
    if not counts[1:].any() or (is_level and not tile_counts[UNKNOWN]):
        grid = lookup(known, parsed.cells)
        is_inside_out = has_both and (border_values(grid) == floor).mean() > _ALL_ROUND
        around = parsed.symbols[np.bincount(border_values(parsed.cells)).argmax()]
        doubt = f'as floor goes all round it: if that is wall, add --symbol "wall={around}"'
        return grid, _note("a level, as it is", parsed, [], [doubt] * bool(is_inside_out))

    tiles = known.copy()
    is_given = np.isin(parsed.symbols, list(settings.chosen_symbols))
    guessed = []
    if not is_level:
        walls, floors = _guess_wall_and_floor(parsed, counts, is_given, known, settings)
        tiles[walls], tiles[floors] = wall, floor
        guessed = [*walls, *floors]
    marks = np.flatnonzero((tiles == UNKNOWN) & (counts > 0))
    if counts[marks].sum() > _MAX_UNKNOWN_FRACTION * counts.sum():
        listed = ", ".join(
            _symbol_name(parsed, each) for each in marks[np.argsort(-counts[marks])][:6]
        )
        raise DungeonError(f"--auto cannot tell what {listed} mean; say so with --symbol TILE=S")
    tiles[marks] = floor
    grid = lookup(tiles, parsed.cells).copy()
    if 0 in guessed:
        grid[_margin(parsed.cells == 0)] = NOTHING
    told = [
        f"{_symbol_name(parsed, each)} is {settings.tiles[tiles[each]].name}" for each in guessed
    ]
    listed = ", ".join(_symbol_name(parsed, each) for each in marks[:6])
    unsure = [
        f'about {listed}, read as floor: for a wall, add --symbol "wall={parsed.symbols[each]}"'
        for each in marks[:1]
    ]
    return grid, _note("a text map in other symbols", parsed, [", ".join(told)], unsure)


def _guess_tiled_layer(parsed: SymbolGrid, known: Bytes, settings: Settings) -> tuple[Bytes, str]:
    """Read a layer with −1 for an empty cell: its shape tells whether it holds walls or floor."""
    wall, floor = settings.index("wall"), settings.index("floor")
    is_empty = np.isin(parsed.symbols, (_EMPTY, BLANK))
    is_filled = lookup(~is_empty, parsed.cells)
    unknown, no = np.full(2, UNDECIDED, np.uint8), np.zeros(2, bool)
    colors = ColorMap(is_filled.view(np.uint8), unknown, no, np.array([1.0, 0]), no, 2)
    best, *others = rank_layouts(colors)
    is_clear = all(
        each.roles[1] == best.roles[1] or each.cost > best.cost + CLEAR_LEAD for each in others
    )
    if best.roles[1] == WALL:
        tiles = np.where(is_empty, floor, wall)
        told, other = "-1 is floor, and every tile is wall", "--symbol wall=-1 --symbol floor=other"
    else:
        counts = np.bincount(parsed.cells.ravel(), minlength=len(known))
        on_rim = np.bincount(parsed.cells[outline(~is_filled)], minlength=len(known))
        is_wall = (2 * on_rim > counts) & (counts < counts[~is_empty].max())
        tiles = np.select([is_empty, is_wall], [NOTHING if is_wall.any() else wall, wall], floor)
        told = (
            "tiles that lie on its rim are wall, and the others floor"
            if is_wall.any()
            else "-1 is wall, and every tile is floor"
        )
        other = "--symbol floor=-1 --symbol wall=other"
    tiles = np.where(np.isin(parsed.symbols, list(settings.chosen_symbols)), known, tiles)
    grid = lookup(tiles.astype(np.uint8), parsed.cells) * (best.grid != VOID)
    findings = [told, *["the margin is nothing"] * best.has_margin]
    unsure = [f"whether it holds walls or floor: for the other reading, add {other}"]
    return grid, _note("a layer of Tiled", parsed, findings, unsure * (not is_clear))


def _note(kind: str, parsed: SymbolGrid, findings: list[str], unsure: list[str]) -> str:
    """Describe the guess in one line, with what the parser found."""
    doubts = [f"unsure {each}" for each in (*parsed.unsure, *unsure)]
    return "; ".join(filter(None, [f"read as {kind}", *findings, *parsed.findings, *doubts]))


def _margin(is_blank: Mask) -> Mask:
    """Mask the blanks that lie outside the map, but not those that an entrance leads to."""
    box, outside = bounding_box(~is_blank), np.ones_like(is_blank)
    outside[box] = False
    reached = connected_to_border(is_blank)
    is_ragged = border_values(is_blank[box]).mean() > _MIN_BLANK_BORDER
    is_shut = 2 * np.count_nonzero(reached[box]) < np.count_nonzero(is_blank[box])
    return reached if is_ragged or is_shut else outside


def _blanks_are_floor(parsed: SymbolGrid, floors: int) -> bool:
    """Return whether more blanks are walled in than there are `floors`, as in Sokoban."""
    is_blank = parsed.cells == 0
    if np.count_nonzero(is_blank) <= floors:
        return False
    return bool(np.count_nonzero(is_blank & ~connected_to_border(is_blank)) > floors)


def _guess_wall_and_floor(
    parsed: SymbolGrid, counts: Ints, is_given: Mask, known: Bytes, settings: Settings
) -> tuple[list[int], list[int]]:
    """Return the indices of the wall symbols and of the floor symbol. A blank is never wall."""
    border = np.bincount(
        border_values(parsed.cells[bounding_box(parsed.cells > 0)]), minlength=len(counts)
    )
    border[0] = 0
    walls = []
    if settings.index("wall") not in known[is_given]:
        border[is_given] = 0
        walls = [int(border.argmax())]
    free = [int(n) for n in np.argsort(-counts, kind="stable") if counts[n] and not is_given[n]]
    free = [n for n in free if n not in walls]
    floors = [] if settings.index("floor") in known[is_given] else free[:1]
    is_line = (border > _MIN_BORDER_FRACTION * border.sum()) | np.isin(
        parsed.symbols, _LINE_SYMBOLS
    )
    return walls + [n for n in free if n not in floors and is_line[n]], floors


def _symbol_name(parsed: SymbolGrid, index: int) -> str:
    return "space" if parsed.symbols[index] == BLANK else short_repr(parsed.symbols[index])
