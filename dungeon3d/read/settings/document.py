"""Parse a TOML file into plain tables, without validating its keys."""

import re
import tomllib
from pathlib import Path
from typing import Any, TypeAlias

from ...errors import DungeonError, shorten
from ..reading import read_text_file

Table: TypeAlias = dict[str, Any]

_MAX_BYTES = 1 << 20
_MAX_DOTS = 16  # in one key; tomllib's time and memory are quadratic in their number
_COMMENT_OR_STRING = re.compile(
    r"""\#[^\n]*
    | "{3} (?: \\. | [^\\] )*? (?: "{3,5} | \\?\Z )  |  '{3} .*? (?: '{3,5} | \Z )
    | " (?: \\. | [^\\"\n] )*+ "?                    |  ' [^'\n]* '?""",
    re.VERBOSE | re.DOTALL,
)
_DEEP_KEY = re.compile(rf"(?:\.[\w \t-]++){{{_MAX_DOTS + 1}}}")


def last_key(path: Path) -> tuple[str, ...]:
    """Return the names of a file's last [table] and then of its last key; () if there is none."""
    try:  # a key that is added at the end goes to that table
        document = tomllib.loads(read_text_file(path, _MAX_BYTES, "1 MB") + '\n"\\u0000" = 0')
    except (ValueError, RecursionError):
        return ()
    tables: list[tuple[tuple[str, ...], Table]] = [((), document)]
    while tables:
        names, table = tables.pop()
        if "\0" in table:
            return (*names, list(table)[-2]) if len(table) > 1 else ()
        tables += [((*names, key), each) for key, each in table.items() if isinstance(each, dict)]
    return ()


def read_document(path: Path) -> Table:
    """Parse a TOML file of limited size, adding hints for common mistakes to syntax errors."""
    text = read_text_file(path, _MAX_BYTES, "1 MB")
    if _DEEP_KEY.search(_COMMENT_OR_STRING.sub("_", text)):
        raise DungeonError(f"a key is over the limit of {_MAX_DOTS} dots")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        cause = str(error)
    except ValueError:
        cause = "a number has thousands of digits"
    except RecursionError:
        cause = "brackets are nested too deeply"
    hint = ""
    if "\\" in text and ("scape" in cause or "hex" in cause):
        hint = "; write / in paths, not \\"
    elif re.search(r"= *#[0-9A-Fa-f]{3}", text):
        hint = '; put a colour in quotes, as in "#FFD9A0"'
    elif any(quote in text for quote in "\u201c\u201d\u201e\u2018\u2019"):
        hint = '; use straight quotes, "'
    elif re.search(r"[^\S \t\n]", text):
        hint = "; the file has a no-break space or the like, so type its spaces again"
    raise DungeonError(f"not valid TOML: {shorten(cause, 160)}{hint}")
