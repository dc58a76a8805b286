"""Writing TOML, which the standard library only reads."""

import json
import re
from collections.abc import Iterator, Mapping
from numbers import Integral, Real

import numpy as np


def toml_text(document: Mapping[str, object]) -> str:
    """Format a document of strings, numbers, bools, lists and tables.

    >>> print(toml_text({"tiles": {"a b": {"light": {"radius": 2}}}, "seal": True}), end="")
    seal = true
    <BLANKLINE>
    [tiles."a b".light]
    radius = 2
    """
    return "".join(f"{line}\n" for line in _table_lines(document, ()))


def _table_lines(table: Mapping[str, object], path: tuple[str, ...]) -> Iterator[str]:
    """Yield a table's header and values, and then those of the tables in it."""
    inner = {key: value for key, value in table.items() if isinstance(value, Mapping)}
    if path and (not table or len(inner) < len(table)):
        yield from ("", f"[{'.'.join(map(_key, path))}]")
    yield from (_pair(key, value) for key, value in table.items() if key not in inner)
    for key, each in inner.items():
        yield from _table_lines(each, (*path, key))


def _pair(key: str, value: object) -> str:
    return f"{_key(key)} = {_value(value)}"


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _value(key)


def _value(value: object) -> str:
    """Format a value on one line."""
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, Real):
        return str(int(value) if isinstance(value, Integral) else float(value))
    if isinstance(value, Mapping):
        return f"{{ {', '.join(_pair(*pair) for pair in value.items())} }}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_value, value))}]"
    # JSON's escapes are TOML's, but JSON leaves DEL as it is.
    return json.dumps(str(value), ensure_ascii=False).replace("\x7f", r"\u007f")
