"""Find the first map in a text file that also has headers, comments or further maps."""

import re
from collections import Counter
from collections.abc import Set
from itertools import groupby

from .arrays import parse_array_literal, parse_embedded, parse_string_literal
from .delimited import Line, is_row
from .plain import SymbolGrid

_MAX_LINES = 200_000  # a longer file is not searched
_PREFIX_LENGTH = 200  # characters of a line that are examined
_MIN_ROWS = 3  # of a map, unless the file has none so tall
# A comment, or a short key and its number or path, such as "F 20,30,40".
_HEADER = re.compile(r"\s*(?:;[^;]*$|//|[A-Za-z]{1,2}[ :=]+(?:\d\d|\d,|\.?/))")
_SIZE = re.compile(r"\s*\d{1,4}(?:[ ,x×]+\d{1,4}){0,2}\s*")
# The number or the size of the next map, a rule, or a code fence of Markdown.
_DIVIDER = re.compile(r"\d\d?|\d+[ ,x×]+\d+|([=*_])\1{2,}|```\w*")


def parse_first_map(text: str, symbols: Set[str]) -> SymbolGrid:
    """Parse the first map of a text in any syntax, with a finding for what is left out."""
    pasted = parse_string_literal(text, symbols) or parse_array_literal(text, symbols, first=True)
    if pasted:
        return pasted
    lines = text.split("\n") if text.count("\n") < _MAX_LINES else []
    maps = _find_maps(lines)
    if not maps or len(maps[0]) == sum(bool(line.strip()) for line in lines):
        return parse_embedded(text, 0, symbols)
    first, last = maps[0][0].number, maps[0][-1].number
    parsed = parse_embedded("\n".join(lines[first - 1 : last]), first - 1, symbols)
    finding = f"lines {first} to {last} are the " + (
        f"first of {len(maps):,} maps" if len(maps) > 1 else "map, and the others are skipped"
    )
    is_untitled = len(maps) > 1 and not "".join(lines[last : maps[1][0].number - 1]).strip()
    doubt = "whether a blank line parts two maps: if they are one, write - on that line"
    return parsed._replace(findings=[finding], unsure=[doubt] * is_untitled)


def _find_maps(lines: list[str]) -> list[list[Line]]:
    """Return each run of rows that is a map, in order."""
    rows: list[Line] = []
    for number, text in enumerate(lines, 1):
        above = rows[-1].text if rows and rows[-1].number == number - 1 else ""
        # Words between two walls are a label on the map.
        is_walled = len(above) == len(text) > 0 and above[0] + above[-1] == text[0] + text[-1]
        if _is_divider(text.rstrip(), lines[max(number - 2, 0) : number + 1]):
            continue
        if text.strip() and (is_walled or not _is_prose(text)):
            rows.append(Line(number, text))
    runs = [
        _without_heading([row for _, row in run])
        for _, run in groupby(enumerate(rows), lambda pair: pair[1].number - pair[0])
    ]
    runs = [run for run in runs if not _is_banner(run)] or runs
    tall = [run for run in runs if len(run) >= _MIN_ROWS] or [run for run in runs if len(run) > 1]
    if not tall:
        return []
    # A legend or a table of settings is not written in the symbols of the largest map.
    usual = _commonest(max(tall, key=lambda run: sum(len(row.text) for row in run)))
    return [run for run in tall if usual & _commonest(run)]


def _is_divider(text: str, around: list[str]) -> bool:
    """Return whether a line parts two maps, given the lines from the one before to the next."""
    if not _DIVIDER.fullmatch(text):
        return False
    widths = [len(each.rstrip()) for each in around]
    return 2 * len(text) <= max(widths) or (not text[0].isdigit() and widths.count(len(text)) == 1)


def _is_banner(run: list[Line]) -> bool:
    """Return whether some rows are only a frame round words."""
    return len(run) > 2 and all(_is_prose(row.text) for row in run[1:-1])


def _is_prose(text: str) -> bool:
    """Return whether a line is a title, a comment or a setting, and no row of cells."""
    if _HEADER.match(text := text[:_PREFIX_LENGTH]):
        return True
    if any(text.count(each) > 1 and is_row(text, each) for each in ",;\t"):
        return False
    # A row of letters repeats a few of them, and a word does not.
    words = [
        w for w in re.findall(r"[^\W\d_]{3,}", text) if len(set(w)) > max(2, min(len(w) / 2, 5))
    ]
    return 3 * sum(map(len, words)) > len("".join(text.split()))


def _without_heading(run: list[Line]) -> list[Line]:
    """Drop first lines that give the map's size, or are in other symbols than its rows."""
    for _ in range(_MIN_ROWS):
        if len(run) <= _MIN_ROWS or len(run[0].text) == len(run[-1].text):
            break
        head, rest = run[0].text[:_PREFIX_LENGTH], run[1:]
        used = set().union(*(row.text[:_PREFIX_LENGTH] for row in rest))
        marks = "".join(head.split())
        sizes = {str(len(rest)), str(len(rest[-1].text.rstrip()))}
        is_size = _SIZE.fullmatch(head) and sizes & set(re.findall(r"\d+", head))
        if not is_size and 2 * sum(each in used for each in marks) > len(marks):
            break
        run = rest
    return run


def _commonest(run: list[Line]) -> set[str]:
    """Return the two commonest characters of some rows, not counting blanks."""
    counts = Counter("".join("".join(row.text[:_PREFIX_LENGTH].split()) for row in run))
    return {symbol for symbol, _ in counts.most_common(2)}
