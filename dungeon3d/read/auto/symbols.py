"""Guess the symbols of a foreign text map: the commonest one on its border is wall."""

from collections.abc import Iterable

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
# Of a number's cells: those on the border if it is wall, and pairs of neighbours if it is no thing.
_MIN_SHARES, _MIN_EVIDENCE = (0.2, 0.5), 4
_MAX_LISTED = 6  # symbols in a message


def guess_symbols(parsed: SymbolGrid, known: Bytes, settings: Settings) -> tuple[Bytes, str]:
    """Guess which symbols are wall and floor; return the tile grid and a note for the user.

    `known` holds the tile of each symbol, or UNKNOWN.
    """
    counts = np.bincount(parsed.cells.ravel(), minlength=len(known))
    if _EMPTY in parsed.symbols and known[parsed.symbols.index(_EMPTY)] == UNKNOWN:
        if np.count_nonzero(counts[1:]) < 2:
            raise DungeonError("the layer is empty: every cell is -1")
        return _guess_tiled_layer(parsed, known, settings)
    wall, floor = settings.index("wall"), settings.index("floor")
    is_given = np.isin(parsed.symbols, list(settings.chosen_symbols))
    is_level = _is_level(parsed, np.bincount(known, counts, 256).astype(int), settings)
    is_number = np.strings.isdecimal(parsed.symbols)
    is_numbered = counts[is_number].sum() > (1 - _MAX_UNKNOWN_FRACTION) * counts[1:].sum()
    is_own = is_given | np.isin(parsed.symbols, [tile.symbol for tile in settings.tiles])
    is_foreign = is_number & is_numbered & ~is_own
    is_outer, is_joined = _wall_evidence(parsed, counts, is_foreign)
    if "other" not in settings.chosen_symbols:
        # Only here is 2 a lamp. Elsewhere it is a second kind of wall or floor.
        is_level &= not (known == settings.index("lamp"))[is_outer | is_joined].any()
        known = known if is_level else np.where(is_foreign, np.uint8(UNKNOWN), known)
    if not counts[1:].any() or (is_level and not counts[known == UNKNOWN].any()):
        grid = lookup(known, parsed.cells)
        around = parsed.symbols[np.bincount(border_values(parsed.cells)).argmax()]
        doubt = f'as floor goes all round it: if that is wall, add --symbol "wall={around}"'
        is_inside_out = bool((border_values(grid) == floor).mean() > _ALL_ROUND)
        return grid, _note("a level, as it is", parsed, [], [doubt] * is_inside_out)

    tiles = known.copy()
    guessed = []
    if not is_level:
        walls, floors = _guess_wall_and_floor(parsed, counts, is_given, known, settings)
        tiles[walls], tiles[floors] = wall, floor
        guessed = [*walls, *floors]
    marks = np.flatnonzero((tiles == UNKNOWN) & (counts > 0))
    marks = marks[np.argsort(-counts[marks], kind="stable")]
    if not is_numbered and counts[marks].sum() > _MAX_UNKNOWN_FRACTION * counts.sum():
        listed = _listed(parsed, marks)
        raise DungeonError(f"--auto cannot tell what {listed} mean; say so with --symbol TILE=S")
    # Where 0 is floor, as in a raycaster's map, the other numbers are the textures of walls.
    is_zero_open = parsed.symbols[np.argmax(counts * (tiles != wall))] == "0"
    tiles[marks] = np.where(is_outer | (is_joined & is_zero_open), wall, floor)[marks]
    guessed += marks[is_outer[marks]].tolist()
    grid = lookup(tiles, parsed.cells).copy()
    if 0 in guessed:
        grid[_margin(parsed.cells == 0)] = NOTHING
    names = [settings.tiles[tile].name if tile != UNKNOWN else "" for tile in tiles]
    return grid, _roles_note(parsed, names, guessed, marks[~is_outer[marks]].tolist())


def _roles_note(
    parsed: SymbolGrid, names: list[str], guessed: list[int], doubtful: list[int]
) -> str:
    """Say which symbols were taken for wall and floor, given the name of each one's tile."""
    told, unsure = [], []
    for name, other in ("wall", "floor"), ("floor", "wall"):
        if own := [each for each in guessed if names[each] == name]:
            told.append(f"{_listed(parsed, own)} {'are' if own[1:] else 'is'} {name}")
        if own := [each for each in doubtful if names[each] == name]:
            flag = f'--symbol "{other}={parsed.symbols[own[0]]}"'
            unsure.append(f"about {_listed(parsed, own)}, read as {name}: for {other}, add {flag}")
    return _note("a text map in other symbols", parsed, [", ".join(told)], unsure)


def _is_level(parsed: SymbolGrid, tile_counts: Ints, settings: Settings) -> bool:
    """Return whether the symbols that are known make a plausible level."""
    counts = tile_counts[: len(settings.tiles)]
    has_both = all(counts @ settings.of_kind(kind) for kind in ("wall", "floor"))
    if not has_both or tile_count_warning(tile_counts, settings):
        return False
    floors = int(counts[settings.index("floor")])
    return BLANK in settings.chosen_symbols or not _blanks_are_floor(parsed, floors)


def _wall_evidence(parsed: SymbolGrid, counts: Ints, among: Mask) -> Mask:
    """Return (2, symbols): those of `among` that line the border, and that form lines or areas."""
    if not among.any():
        return np.stack([among, among])
    cells = parsed.cells[bounding_box(parsed.cells > 0)]
    border = np.bincount(border_values(cells), minlength=len(counts))
    pairs = sum(
        np.bincount(a[a == b], minlength=len(counts))
        for a, b in ((cells[1:], cells[:-1]), (cells[:, 1:], cells[:, :-1]))
    )
    found = np.stack([border, pairs])
    return np.asarray(among & (found >= _MIN_EVIDENCE) & (found > np.outer(_MIN_SHARES, counts)))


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


def _listed(parsed: SymbolGrid, indices: Iterable[int]) -> str:
    """Name some symbols, or the first few of many."""
    symbols = [parsed.symbols[index] for index in indices]
    names = ["space" if each == BLANK else short_repr(each) for each in symbols[:_MAX_LISTED]]
    return ", ".join(names) + " and others" * (len(symbols) > _MAX_LISTED)
