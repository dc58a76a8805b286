"""Guess the symbols of a foreign text map: the commonest one on its border is wall."""

import numpy as np

from ...errors import DungeonError, short_repr
from ...grid import Bytes, Ints, Mask, lookup
from ...level.tiles import NOTHING, Settings
from ..reading import tile_count_warning
from ..text.plain import BLANK, UNKNOWN, SymbolGrid
from .morphology import border_values, bounding_box, connected_to_border

_MIN_BORDER_FRACTION = 0.12  # for further wall symbols, such as each of + - | in a maze
_LINE_SYMBOLS = ["+", "|", *map(chr, range(0x2500, 0x2580))]  # with box drawing
_MAX_UNKNOWN_FRACTION = 0.1  # of the cells; these are read as floor
_ALL_ROUND = 0.85  # fraction of the border in floor that suggests swapped symbols
_MAX_TITLE_LINES = 10
_MIN_BLANK_BORDER = 0.2  # fraction of the border in blanks from which they are a margin


def guess_symbols(parsed: SymbolGrid, known: Bytes, settings: Settings) -> tuple[Bytes, str]:
    """Guess which symbols are wall and floor; return the tile grid and a note for the user.

    `known` holds the tile of each symbol, or UNKNOWN.
    """
    parsed, titles = _strip_titles(parsed, known)
    counts = np.bincount(parsed.cells.ravel(), minlength=len(known))
    tile_counts = np.bincount(known, counts, 256)
    wall, floor = settings.index("wall"), settings.index("floor")
    has_both = all(
        tile_counts[: len(settings.tiles)] @ settings.of_kind(kind) for kind in ("wall", "floor")
    )
    is_level = has_both and not tile_count_warning(tile_counts.astype(int), settings)
    if not counts[1:].any() or (is_level and not tile_counts[UNKNOWN]):
        grid = lookup(known, parsed.cells)
        is_inside_out = has_both and (border_values(grid) == floor).mean() > _ALL_ROUND
        unsure = "unsure, as floor goes all round it: if that is wall, say so with --symbol"
        return grid, "; ".join(
            ["read as a level, as it is", *titles, *[unsure] * bool(is_inside_out)]
        )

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
    if (
        0 in guessed
        and (border_values(parsed.cells[bounding_box(parsed.cells > 0)]) == 0).mean()
        > _MIN_BLANK_BORDER
    ):
        grid[connected_to_border(parsed.cells == 0)] = NOTHING
    elif 0 in guessed:
        inside = np.zeros(grid.shape, bool)
        inside[bounding_box(parsed.cells > 0)] = True
        grid *= inside
    told = [
        f"{_symbol_name(parsed, each)} is {settings.tiles[tiles[each]].name}" for each in guessed
    ]
    parts = ["read as a text map in other symbols", ", ".join(told), *titles]
    if len(marks):
        listed = ", ".join(_symbol_name(parsed, each) for each in marks[:6])
        parts.append(f"unsure about {listed}, read as floor")
    return grid, "; ".join(filter(None, parts))


def _strip_titles(parsed: SymbolGrid, known: Bytes) -> tuple[SymbolGrid, list[str]]:
    """Drop title lines from the top, and return any finding for the note.

    A title has several letters or digits that do not occur in the lower half of the map.
    """
    is_foreign = (known == UNKNOWN) & np.array([symbol.isalnum() for symbol in parsed.symbols])
    is_foreign[parsed.cells[len(parsed.cells) // 2 :]] = False
    first = 0
    for number, row in enumerate(parsed.cells[: min(_MAX_TITLE_LINES, len(parsed.cells) // 2)], 1):
        is_title = (
            is_foreign[np.unique(row)].sum() >= 2 and is_foreign[row].sum() > (row > 0).sum() / 3
        )
        if not is_title and (row.any() or not first):
            break
        first = number
    if not first:
        return parsed, []
    cells = parsed.cells[first:]
    cells = cells[:, : bounding_box(cells > 0)[1].stop] if cells.any() else cells
    told = f"the map begins at line {parsed.lines[first]}"
    return parsed._replace(cells=cells, lines=parsed.lines[first:]), [told]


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
