"""Take checked values out of a plan's JSON."""

from typing import Any, TypeAlias

import numpy as np

from ...errors import DungeonError, short_repr
from ...grid import Array

Record: TypeAlias = dict[str, Any]

MAX_RECORDS = 50_000  # in one list
_MAX_NUMBER = 1_000_000
# Control characters would act on a terminal, and lone surrogates cannot be encoded.
_UNPRINTABLE = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0), *range(0xD800, 0xE000)])


class DamagedError(DungeonError):
    """A plan lacks a value, or has one of the wrong type."""


def records(document: Record, key: str) -> list[Record]:
    """Return the list of objects under a key; none if the key is missing or null."""
    found = document.get(key)
    if found is None:
        return []
    if not isinstance(found, list) or not all(isinstance(each, dict) for each in found):
        raise DamagedError(f"{key} is not a list of objects")
    if len(found) > MAX_RECORDS:
        raise DungeonError(f"{len(found):,} {key} are over the limit of {MAX_RECORDS:,}")
    return found


def numbers(objects: list[Any], name: str, *keys: str, whole: bool = True) -> Array:
    """Return (keys, objects): the numbers under these keys. `name` is the list's, for errors."""
    table = np.zeros((len(keys), len(objects)), int if whole else float)
    for row, key in zip(table, keys, strict=True):
        found: list[Any] = [each.get(key) if isinstance(each, dict) else None for each in objects]
        for value in found:
            is_number = type(value) in (int, float) and abs(value) <= _MAX_NUMBER
            if not is_number or (whole and value % 1):
                what = "missing" if value is None else short_repr(value)
                expected = "a whole number" if whole else "a number"
                raise DamagedError(f"{key} in {name} is {what}; expected {expected}")
        row[:] = found
    return table


def text(record: object, key: str) -> str:
    """Return the words under a key as one printable line; "" if there are none."""
    value = record.get(key) if isinstance(record, dict) else None
    words = str(value).split() if type(value) in (str, int) else []
    return " ".join(words).translate(_UNPRINTABLE).strip()
