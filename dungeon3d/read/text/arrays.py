"""Parse text maps pasted from source code: an array or string in C, JavaScript, Python etc."""

import re
from collections.abc import Set
from textwrap import dedent

from ...errors import DungeonError
from .delimited import QUOTED, Line, is_cell, parse_delimited, parse_rows, strip_comments
from .plain import BLANK, SymbolGrid, parse_plain

_INNERMOST_LIST = re.compile(rf"""[\[{{(]((?:{QUOTED}|[^\[\]{{}}()"']+)*+)[\]}})]""")
_BETWEEN_ROWS = re.compile(r"(?:[\s,]|#.*|new \w* ?\[\])*+")
_CLOSING_QUOTES = re.compile(r"""\n *("{3}|'{3}|`{3}|`);?\s*\Z""")


def parse_string_literal(text: str, symbols: Set[str]) -> SymbolGrid | None:
    """Parse a map inside a multi-line string or a Markdown code block; None if there is none."""
    closing = _CLOSING_QUOTES.search(text, max(len(text) - 100, 0))
    if not closing or closing[1][0] in symbols or text.count(closing[1]) != 2:
        return None
    start = text.index("\n", text.index(closing[1])) + 1
    if re.search(rf"{closing[1]}\w*\\?\s*\Z", text[:start]):
        return parse_embedded(
            dedent(text[start : closing.start()]), text.count("\n", 0, start), symbols
        )
    return None


def parse_array_literal(text: str, symbols: Set[str], first: bool = False) -> SymbolGrid | None:
    """Parse a map inside an array literal; None if there is none.

    Accepts a list of rows, a list of strings, or a flat list with one line per row. Several maps
    are refused, unless the `first` is asked for.
    """
    brackets = {bracket for bracket in "[{(" if bracket in text}
    if not brackets - symbols:
        return None
    groups = _group_adjacent_lists(strip_comments(text))
    maps = [rows for rows in groups if len(rows) > 1 or _is_whole_map(rows[0].text)]
    if len(maps) > 1 and not first:
        raise DungeonError(f"line {maps[1][0].number}: a second map begins; a file holds one map")
    if not maps:
        if groups and not parse_delimited(_INNERMOST_LIST.sub("()", text), symbols):
            _refuse_one_long_row(groups[-1][0])
        return None

    findings = [f"it is the first of {len(maps):,} maps"] * (len(maps) > 1)
    return _parse_lists(maps[0], symbols)._replace(findings=findings)


def _parse_lists(rows: list[Line], symbols: Set[str]) -> SymbolGrid:
    """Parse the bodies of a map's lists: one for each row, or one for them all."""
    if len(rows) == 1:
        first, body = rows[0]
        if _are_strings(body):
            joined = "\n".join(string[1:-1] for string in re.findall(QUOTED, body))
            above = first - 1 + body[: len(body) - len(body.lstrip())].count("\n")
            return parse_embedded(joined, above, symbols)
        rows = [Line(*each) for each in enumerate(body.split("\n"), first) if each[1].strip()]
    separator = "," if "," in rows[0].text else BLANK
    return parse_rows([Line(number, row.replace("\n", " ")) for number, row in rows], separator)


def parse_embedded(rows: str, lines_above: int, symbols: Set[str]) -> SymbolGrid:
    """Parse map text that was cut out of a file, keeping its original line numbers."""
    return parse_delimited("\n" * lines_above + rows, symbols) or parse_plain(rows, lines_above)


def _group_adjacent_lists(code: str) -> list[list[Line]]:
    """Return the bodies of the innermost lists of cells, grouping those that are adjacent."""
    groups: list[list[Line]] = []
    number, start, end = 1, 0, 0
    for found in _INNERMOST_LIST.finditer(code):
        items = re.findall(rf"{QUOTED}|[^\s,]+", found[1][:400])[:4]
        if len(items) < 2 or not (sum(map(is_cell, items)) > 1 or _are_strings(found[1])):
            continue
        number += code.count("\n", start, found.start())
        if not groups or not _BETWEEN_ROWS.fullmatch(code, end, found.start()):
            groups.append([])
        groups[-1].append(Line(number, found[1]))
        start, end = found.span()
    return groups


def _are_strings(body: str) -> bool:
    """Return whether a list's body starts with a string of several characters, i.e. a row."""
    first = re.match(rf"\s*({QUOTED})\s*[,\n]", body)
    return bool(first and len(first[1]) > len("'#'"))


def _is_whole_map(body: str) -> bool:
    """Return whether a single list's body is a map, not a size such as (24, 24)."""
    return "\n" in body.strip() or _are_strings(body)


def _refuse_one_long_row(row: Line) -> None:
    """Raise if this looks like a whole map in a flat list with no line breaks."""
    if row.text.count(",") > 3:
        raise DungeonError(f"line {row.number}: the list has no rows; give each row its own line")
