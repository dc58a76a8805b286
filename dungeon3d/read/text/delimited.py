"""Parse text maps whose cells are separated by commas, semicolons, tabs or spaces."""

import csv
import math
import re
from collections import defaultdict
from collections.abc import Set
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np

from ...errors import DungeonError, count_with_noun
from ...level import require_size
from .plain import BLANK, SymbolGrid

QUOTED = r""""[^"\n]*"|'[^'\n]*'"""

_NUMBER = re.compile(r"[-+]?[0-9]{1,18}(\.[0-9]{0,30})?([eE]\+?[0-9]{1,2})?")
_HEX = re.compile(r"0[xX][0-9a-fA-F]{1,8}")
_BOOLEANS = {"true": "1", "false": "0"}
_WORD = r"[^\W\d]{2}"
_SPREADSHEET_ERROR = r"#[A-Z/0]+[!?]"  # such as #DIV/0!
_LINE_COMMENT_START = rf"(?!{_SPREADSHEET_ERROR})(?:# *|-- +){_WORD}"  # in Python or Lua
_COMMENT = re.compile(rf"({QUOTED})|//.*|/\*(?s:.*?)(?:\*/|\Z)|(?<!\S){_LINE_COMMENT_START}.*")
_PREFIX_LENGTH = 400  # characters of a line that are examined to tell a row from a title


class Line(NamedTuple):
    """A line of text and its position in the file."""

    number: int  # from 1
    text: str


def strip_comments(text: str) -> str:
    """Remove C, Python and Lua comments, keeping line numbers unchanged."""
    if "/" not in text and not re.search(_LINE_COMMENT_START, text):
        return text
    return _COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)


def parse_delimited(text: str, symbols: Set[str]) -> SymbolGrid | None:
    """Detect the separator and parse the map; return None if it is not delimited.

    A character in `symbols` is a tile, and is never taken for a separator.
    """
    separators = [each for each in ",;\t " if each in text and each not in symbols]
    if BLANK in separators and not _may_be_space_separated(text, symbols):
        separators.remove(BLANK)
    if not separators:
        return None
    lines = [Line(*each) for each in enumerate(strip_comments(text).split("\n"), 1)]
    lines = [line for line in lines if line.text.strip()]
    for separator in separators:
        if rows := _find_map_rows(lines, separator, symbols):
            return (
                parse_rows(_split_aligned_rows(rows), "\0")
                if _is_aligned(rows)
                else parse_rows(rows, separator)
            )
    return None


def parse_rows(rows: list[Line], separator: str) -> SymbolGrid:
    """Split rows at `separator` and index their distinct symbols. Short rows are padded."""
    numbers: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
    width, numbered = 0, []
    for row in rows:
        fields = _split_fields(row.text, separator)
        numbered.append(np.fromiter(map(numbers.__getitem__, fields), np.int32))
        width = max(width, len(fields))
        require_size(width - 1, len(rows))  # a row may end in a separator

    canonical = [_canonical_symbol(field) for field in numbers]
    symbols = {symbol: index for index, symbol in enumerate(dict.fromkeys(canonical))}
    merged = np.array([symbols[each] for each in canonical], np.min_scalar_type(len(symbols) - 1))
    cells = np.zeros((len(rows), width), merged.dtype)
    for into, row_numbers in zip(cells, numbered, strict=True):
        into[: len(row_numbers)] = merged[row_numbers]
    cells = cells[:, : np.flatnonzero(cells.any(axis=0)).max(initial=0) + 1]
    require_size(cells.shape[1], len(rows))
    lengths = [min(len(each), cells.shape[1]) for each in numbered]
    notes = _layout_notes(rows, lengths) if separator != "\0" else []
    return SymbolGrid(list(symbols), cells, [row.number for row in rows], "cell", notes)


def _canonical_symbol(field: str) -> str:
    """Normalize a field's spelling: `'#'` becomes #, and 01, 1.0, 0x1 and true become 1."""
    text = field.strip()
    if len(text) > 1 and text[0] == text[-1] in "\"'":
        text = text[1:-1].strip()
    if _NUMBER.fullmatch(text) and float(text).is_integer():
        return str(int(text if text.lstrip("+-").isdigit() else float(text)))
    if _HEX.fullmatch(text):
        return str(int(text, 16))
    return _BOOLEANS.get(text.lower(), text or BLANK)


def is_cell(field: str) -> bool:
    """Return whether a field can be a cell: a single character or a number."""
    return len(symbol := _canonical_symbol(field)) == 1 or bool(_NUMBER.fullmatch(symbol))


def _split_fields(text: str, separator: str) -> list[str]:
    if separator == BLANK:
        return text.split()
    try:
        return next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:  # a field of great length
        return [text]


def _may_be_space_separated(text: str, symbols: Set[str]) -> bool:
    """Return whether spaces may be separators rather than empty cells.

    They are not if a row has adjacent symbols, unless those can only be a multi-digit number.
    """
    if any(len(symbol) > 1 and symbol != "other" for symbol in symbols):
        return True
    lines = [line for line in text.split("\n") if re.search(r"\S\S", line)]
    is_plain = [set("".join(line.split())) <= symbols for line in lines]
    numbers = [
        all(map(_NUMBER.fullmatch, line[:_PREFIX_LENGTH].split()[:-1] or "?")) for line in lines
    ]
    has_long_numbers = any(n and not plain for n, plain in zip(numbers, is_plain, strict=True))
    return has_long_numbers or not any(is_plain)


def _find_map_rows(lines: list[Line], separator: str, symbols: Set[str]) -> list[Line]:
    """Return the map's rows without titles and size headers; [] if the separator does not fit."""
    found = [n for n, line in enumerate(lines) if is_row(line.text, separator)]
    if not found:
        return []
    rows, around = lines[found[0] : found[-1] + 1], lines[: found[0]] + lines[found[-1] + 1 :]
    is_blank_row = re.compile(rf"[\s{separator}]*").fullmatch
    non_rows = [
        row for row in rows if not is_row(row.text, separator) and not is_blank_row(row.text)
    ]
    in_use = symbols | set("".join(row.text[:_PREFIX_LENGTH] for row in rows))
    if separator == BLANK:
        titles = (re.search(_WORD, line.text) and set(line.text) - in_use for line in around)
        if non_rows or not all(titles):
            return []
    # A line just outside that looks like a row may be the wall of a plain map with comma floors.
    elif len(non_rows) > len(found) / 2 or any(
        len(line.text) == len(rows[0].text) and set(line.text) <= in_use - {separator}
        for line in around
    ):
        return []
    # A header such as "; 7" or "F 20,30,40" may lie over a plain map.
    if sum(not re.search(rf"{_WORD}|{separator}", line.text) for line in around) > max(
        len(rows), 2
    ):
        return []
    if non_rows:
        raise DungeonError(
            f"line {non_rows[0].number} is not a row like those round it; a file holds one map"
        )
    size = sorted([str(len(rows) - 1), str(len(_split_fields(rows[-1].text, separator)))])
    return rows[1:] if sorted(re.findall(r"\w+", rows[0].text[:_PREFIX_LENGTH])) == size else rows


def is_row(text: str, separator: str) -> bool:
    """Return whether most fields of a line are cells, so that one typo does not make it a title."""
    fields = _split_fields(text[:_PREFIX_LENGTH], separator)
    are_cells = [is_cell(field) for field in fields[:16] if field.strip()]
    if separator == BLANK:
        return len(fields) > 1 and all(map(is_cell, set(text.split())))
    return len(fields) > 1 and sum(are_cells) > len(are_cells) / 2


def _is_aligned(rows: list[Line]) -> bool:
    """Return whether the rows hold single characters in evenly spaced columns with gaps between."""
    return (
        not any(re.search(r"\S\S|\t", row.text) for row in rows)
        and _occupied_columns(rows).step > 1
    )


def _occupied_columns(rows: list[Line]) -> slice:
    """Return the slice with the widest step that covers every non-blank character column."""
    width = max(len(row.text) for row in rows)
    require_size(width // 4, len(rows))
    codes = np.array([row.text for row in rows], f"U{width}").view(np.uint32).reshape(-1, width)
    used = np.flatnonzero((codes > ord(BLANK)).any(axis=0))
    return slice(used[0], None, math.gcd(*np.diff(used)))


def _split_aligned_rows(rows: list[Line]) -> list[Line]:
    """Rewrite column-aligned rows with NUL separators, so that a gap becomes an empty cell."""
    columns = _occupied_columns(rows)
    return [Line(number, "\0".join(text[columns])) for number, text in rows]


def _layout_notes(rows: list[Line], lengths: list[int]) -> list[str]:
    """Warn of a row with an unusual length, or of several maps separated by blank lines."""
    usual = max(set(lengths), key=lengths.count)
    for row, length in zip(rows, lengths, strict=True):
        if length != usual:
            cells = count_with_noun(length, "cell")
            return [f"line {row.number} has {cells}, but others have {usual}; is one missing?"]
    gaps = [b.number for a, b in pairwise(rows) if b.number > a.number + 1]
    if gaps and len(rows) % (len(gaps) + 1) == 0 and len(rows) // (len(gaps) + 1) > 2:
        block = len(rows) // (len(gaps) + 1)
        if gaps == [row.number for row in rows[block::block]]:
            return [f"the rows from line {gaps[0]} on may be another map, but are read as this one"]
    return []
