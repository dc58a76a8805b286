"""The parsed form of a text map, and the parser for maps with one character per cell."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...errors import DungeonError
from ...grid import Ints
from ...level import require_size

BLANK = " "  # the symbol of an empty cell; short rows are padded with it
UNKNOWN = 255  # the tile index of a symbol that means no tile


class SymbolGrid(NamedTuple):
    """A parsed text map: its distinct symbols, and a symbol index for each cell."""

    symbols: list[str]  # the first is BLANK
    cells: Ints  # (H, W) index into `symbols`
    lines: Sequence[int]  # each row's line number in the file, from 1
    unit: str  # "character" or "cell": what messages call a position in a line
    notes: list[str]
    findings: Sequence[str] = ()  # for the note of `--auto`: what part of the file this is
    unsure: Sequence[str] = ()  # phrases that follow "unsure" in that note


def parse_plain(text: str, lines_before: int = 0) -> SymbolGrid:
    """Parse a map with one character per cell, which starts after `lines_before` lines."""
    rows = [line.rstrip() for line in text.rstrip().split("\n")]
    width = max(map(len, rows))
    if not width:
        raise DungeonError("the file is empty")
    require_size(width, len(rows))
    codes = np.array(rows, f"U{width}").view(np.uint32).reshape(len(rows), width)

    is_used = np.zeros(0x110000, bool)
    is_used[codes] = True
    is_used[[0, ord(BLANK)]] = False  # numpy pads short rows with NUL
    used = np.flatnonzero(is_used)
    numbers = np.zeros(len(is_used), np.min_scalar_type(len(used)))
    numbers[used] = np.arange(len(used)) + 1
    lines = range(lines_before + 1, lines_before + len(rows) + 1)
    return SymbolGrid(
        [BLANK, *map(chr, used)], numbers[codes], lines, "character", _layout_notes(rows)
    )


def _layout_notes(rows: list[str]) -> list[str]:
    """Warn of double-spaced lines, or of spaced numbers that are read digit by digit."""
    if len(rows) > 4 and not any(rows[1::2]):
        return ["every second line is blank, and so a row of empty cells; remove those lines"]
    is_spaced = all(re.fullmatch(r"\s*-?\d{1,4}(\s+-?\d{1,4}){2,}", row) for row in rows)
    if is_spaced and len({len(row.split()) for row in rows}) == 1:
        return ["each digit and space is read as a cell; part longer numbers with commas"]
    return []
