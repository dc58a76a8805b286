"""Read text maps: one character per cell, delimited rows, or arrays pasted from source code."""

import re
from pathlib import Path

import numpy as np

from ...errors import DungeonError, retry_command, short_repr
from ...grid import Bytes, first_true_cell, histogram, lookup
from ...level import MAX_SIDE
from ...level.settings import Settings
from ...level.tiles import NOTHING
from .. import projects
from ..reading import Reading, read_text_file, tile_count_warning
from .arrays import parse_array_literal, parse_string_literal
from .delimited import parse_delimited
from .flip_bits import without_flip_bits
from .plain import BLANK, UNKNOWN, SymbolGrid, parse_plain
from .sections import parse_first_map

_ALIASES = {"0": "floor", "1": "wall", "2": "lamp"}
_MAX_BYTES = 5 * MAX_SIDE**2
_MOVING_AI_HEADER = re.compile(
    r"\s*type +\w+\s+(?:(?:height|width) +\d+\s+){2}map *\n", re.IGNORECASE
)
_MOVING_AI_TILES = dict.fromkeys(".GS", "floor") | dict.fromkeys("@OT", "wall") | {"W": "water"}


def read_text_map(path: Path, settings: Settings) -> Reading:
    """Parse a text map in any supported syntax, and map its symbols to tiles."""
    text = read_text_file(path, _MAX_BYTES, f"{MAX_SIDE}×{MAX_SIDE} cells in area")
    if "\0" in text:
        raise DungeonError("not UTF-8 text; save it again with the encoding UTF-8")
    projects.refuse_project_text(text)
    text = text.replace("\N{NO-BREAK SPACE}", BLANK)
    known = _built_in_symbols(settings)
    in_use = known.keys() - {BLANK} | settings.chosen_symbols.keys()
    if header := _MOVING_AI_HEADER.match(text):
        known = {symbol: settings.index(name) for symbol, name in _MOVING_AI_TILES.items()}
        known[BLANK] = NOTHING
        parsed = parse_plain(text[header.end() :], header[0].count("\n"))
    elif settings.auto:
        parsed = parse_first_map(text, in_use)
    else:
        pasted = parse_string_literal(text, in_use) or parse_array_literal(text, in_use)
        parsed = pasted or parse_delimited(text, in_use) or parse_plain(text)
    parsed = without_flip_bits(parsed, settings.chosen_symbols)
    tiles = symbol_tiles(parsed, known, settings)

    grid, guess_note = lookup(tiles, parsed.cells), ""
    if settings.auto:
        from ..auto.symbols import guess_symbols

        grid, guess_note = guess_symbols(parsed, tiles, settings)
    if unknown := first_true_cell(grid == UNKNOWN):
        raise DungeonError(_unknown_symbol_message(parsed, *unknown, path, settings))
    if not grid.any():
        raise DungeonError("no tile found; write # for a wall and . for a floor")
    warning = "" if settings.auto else tile_count_warning(histogram(grid, 256), settings)
    return Reading(
        grid,
        list(parsed.notes),
        misread_warning=warning,
        guess_note=guess_note,
        is_sure="unsure" not in guess_note,
    )


def _built_in_symbols(settings: Settings) -> dict[str, int]:
    """Map each tile's symbol, in both cases, and the aliases 0, 1 and 2 to tile indices."""
    known = {BLANK: NOTHING} | {alias: settings.index(name) for alias, name in _ALIASES.items()}
    for index, tile in enumerate(settings.tiles):
        cases = tile.symbol, tile.symbol.lower(), tile.symbol.upper()
        known |= {symbol: index for symbol in cases if len(symbol) == 1}
    return known


def symbol_tiles(parsed: SymbolGrid, known: dict[str, int], settings: Settings) -> Bytes:
    """Return the tile index of each of `parsed.symbols`, or UNKNOWN. The user's choices win."""
    chosen = settings.chosen_symbols
    if "other" in chosen:  # blanks are no symbols, and stay nothing
        known = dict.fromkeys(parsed.symbols, chosen["other"]) | {BLANK: NOTHING}
    known = known | {symbol.swapcase(): tile for symbol, tile in chosen.items()} | chosen
    return np.array([known.get(symbol, UNKNOWN) for symbol in parsed.symbols], np.uint8)


def _unknown_symbol_message(
    parsed: SymbolGrid, col: int, row: int, path: Path, settings: Settings
) -> str:
    """Format the error for an unknown symbol at this cell, with advice."""
    symbol = parsed.symbols[parsed.cells[row, col]]
    start = f"line {parsed.lines[row]}, {parsed.unit} {col + 1}: {short_repr(symbol)} is no tile"
    if symbol == "\t":
        return f"{start}; tabs must part all the cells of every row, or be left out"
    advice = f'say what it means with --symbol "TILE={symbol}"'
    if not symbol.lstrip("-").isdigit():
        advice = f"the symbols are {' '.join(tile.symbol for tile in settings.tiles)}; {advice}"
    if len(symbol) > 1 and not symbol.lstrip("-").isdigit():
        advice = "a cell holds one character or one whole number"
    elif not settings.auto:
        advice += f", or have it worked out: {retry_command(path, '--auto')}"
    return f"{start}; {advice}"
