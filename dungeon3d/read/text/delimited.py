"""Text maps whose cells are parted by commas, semicolons, tabs or spaces."""

import csv
import math
import re
from collections import defaultdict
from collections.abc import Set
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np

from ...errors import DungeonError, counted
from ...level import require_size
from .plain import BLANK, Page

QUOTED = r""""[^"\n]*"|'[^'\n]*'"""

_NUMBER = re.compile(r"[-+]?[0-9]{1,18}(\.[0-9]{0,30})?([eE]\+?[0-9]{1,2})?")
_HEX = re.compile(r"0[xX][0-9a-fA-F]{1,8}")
_TRUTHS = {"true": "1", "false": "0"}
_WORD = r"[^\W\d]{2}"
_ERROR = r"#[A-Z/0]+[!?]"  # of a spreadsheet's formula
_REMARK = rf"(?!{_ERROR})(?:# *|-- +){_WORD}"  # in Python or Lua
_COMMENT = re.compile(rf"({QUOTED})|//.*|/\*(?s:.*?)(?:\*/|\Z)|(?<!\S){_REMARK}.*")
_GLANCE = 400  # characters of a line that tell a row from a title


class Line(NamedTuple):
    number: int  # from 1
    text: str


def without_comments(text: str) -> str:
    """Every line keeps its number."""
    if "/" not in text and not re.search(_REMARK, text):
        return text
    return _COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)


def parted_page(text: str, symbols: Set[str]) -> Page | None:
    """None for a plain map. A character among `symbols` parts nothing."""
    separators = [each for each in ",;\t " if each in text and each not in symbols]
    if BLANK in separators and not _may_be_spaced(text, symbols):
        separators.remove(BLANK)
    if not separators:
        return None
    lines = [Line(*each) for each in enumerate(without_comments(text).split("\n"), 1)]
    lines = [line for line in lines if line.text.strip()]
    for separator in separators:
        if rows := _rows(lines, separator, symbols):
            return page_of(_aligned(rows), "\0") if _is_aligned(rows) else page_of(rows, separator)
    return None


def page_of(rows: list[Line], separator: str) -> Page:
    numbers: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
    width, numbered = 0, []
    for row in rows:
        fields = _fields(row.text, separator)
        numbered.append(np.fromiter(map(numbers.__getitem__, fields), np.int32))
        width = max(width, len(fields))
        require_size(width - 1, len(rows))  # a row may end in a separator

    spelt = [symbol_in(field) for field in numbers]
    symbols = {symbol: index for index, symbol in enumerate(dict.fromkeys(spelt))}
    merged = np.array([symbols[each] for each in spelt], np.min_scalar_type(len(symbols) - 1))
    cells = np.zeros((len(rows), width), merged.dtype)
    for into, row_numbers in zip(cells, numbered, strict=True):
        into[: len(row_numbers)] = merged[row_numbers]
    cells = cells[:, : np.flatnonzero(cells.any(axis=0)).max(initial=0) + 1]
    require_size(cells.shape[1], len(rows))
    lengths = [min(len(each), cells.shape[1]) for each in numbered]
    notes = _notes(rows, lengths) if separator != "\0" else []
    return Page(list(symbols), cells, [row.number for row in rows], "cell", notes)


def symbol_in(field: str) -> str:
    """A cell in its one spelling: `'#'` is #, and 01, 1.0, 0x1 and true are 1."""
    text = field.strip()
    if len(text) > 1 and text[0] == text[-1] in "\"'":
        text = text[1:-1].strip()
    if _NUMBER.fullmatch(text) and float(text).is_integer():
        return str(int(text if text.lstrip("+-").isdigit() else float(text)))
    if _HEX.fullmatch(text):
        return str(int(text, 16))
    return _TRUTHS.get(text.lower(), text or BLANK)


def is_cell(field: str) -> bool:
    return len(symbol := symbol_in(field)) == 1 or bool(_NUMBER.fullmatch(symbol))


def _fields(text: str, separator: str) -> list[str]:
    if separator == BLANK:
        return text.split()
    try:
        return next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:  # a field of great length
        return [text]


def _may_be_spaced(text: str, symbols: Set[str]) -> bool:
    """Not if a row has two symbols side by side, unless they can only be a longer number."""
    if any(len(symbol) > 1 and symbol != "other" for symbol in symbols):
        return True
    lines = [line for line in text.split("\n") if re.search(r"\S\S", line)]
    is_plain = [set("".join(line.split())) <= symbols for line in lines]
    numbers = [all(map(_NUMBER.fullmatch, line[:_GLANCE].split()[:-1] or "?")) for line in lines]
    has_long_numbers = any(n and not plain for n, plain in zip(numbers, is_plain, strict=True))
    return has_long_numbers or not any(is_plain)


def _rows(lines: list[Line], separator: str, symbols: Set[str]) -> list[Line]:
    """The lines that are the map, if this separator parts its cells."""
    found = [n for n, line in enumerate(lines) if _is_row(line.text, separator)]
    if not found:
        return []
    rows, around = lines[found[0] : found[-1] + 1], lines[: found[0]] + lines[found[-1] + 1 :]
    is_blank_row = re.compile(rf"[\s{separator}]*").fullmatch
    astray = [
        row for row in rows if not _is_row(row.text, separator) and not is_blank_row(row.text)
    ]
    in_use = symbols | set("".join(row.text[:_GLANCE] for row in rows))
    if separator == BLANK:
        titles = (re.search(_WORD, line.text) and set(line.text) - in_use for line in around)
        if astray or not all(titles):
            return []
    # Such as the top wall of a plain map whose floor is commas.
    elif len(astray) > len(found) / 2 or any(
        len(line.text) == len(rows[0].text) and set(line.text) <= in_use - {separator}
        for line in around
    ):
        return []
    if astray:
        raise DungeonError(
            f"line {astray[0].number} is not a row like those round it; a file holds one map"
        )
    size = sorted([str(len(rows) - 1), str(len(_fields(rows[-1].text, separator)))])
    return rows[1:] if sorted(re.findall(r"\w+", rows[0].text[:_GLANCE])) == size else rows


def _is_row(text: str, separator: str) -> bool:
    """Most of its fields are cells. A misspelt one must not turn a row into a title."""
    fields = _fields(text[:_GLANCE], separator)
    are_cells = [is_cell(field) for field in fields[:16] if field.strip()]
    if separator == BLANK:
        return len(fields) > 1 and all(map(is_cell, set(text.split())))
    return len(fields) > 1 and sum(are_cells) > len(are_cells) / 2


def _is_aligned(rows: list[Line]) -> bool:
    return not any(re.search(r"\S\S|\t", row.text) for row in rows) and _columns(rows).step > 1


def _columns(rows: list[Line]) -> slice:
    """Those in which the rows have any characters, if these are evenly spaced."""
    width = max(len(row.text) for row in rows)
    require_size(width // 4, len(rows))
    codes = np.array([row.text for row in rows], f"U{width}").view(np.uint32).reshape(-1, width)
    used = np.flatnonzero((codes > ord(BLANK)).any(axis=0))
    return slice(used[0], None, math.gcd(*np.diff(used)))


def _aligned(rows: list[Line]) -> list[Line]:
    """In columns of single characters, a gap is an empty cell."""
    columns = _columns(rows)
    return [Line(number, "\0".join(text[columns])) for number, text in rows]


def _notes(rows: list[Line], lengths: list[int]) -> list[str]:
    usual = max(set(lengths), key=lengths.count)
    for row, length in zip(rows, lengths, strict=True):
        if length != usual:
            cells = counted(length, "cell")
            return [f"line {row.number} has {cells}, but others have {usual}; is one missing?"]
    gaps = [b.number for a, b in pairwise(rows) if b.number > a.number + 1]
    if gaps and len(rows) % (len(gaps) + 1) == 0 and len(rows) // (len(gaps) + 1) > 2:
        block = len(rows) // (len(gaps) + 1)
        if gaps == [row.number for row in rows[block::block]]:
            return [f"the rows from line {gaps[0]} on may be another map, but are read as this one"]
    return []
