"""Vectorised text formatting, for writing millions of lines without a Python loop.

A column is a numpy array of fixed-width byte strings, one for each line. They may be padded with
NULs anywhere: `lines` deletes all NULs when it concatenates them.
"""

import json
from functools import cache

import numpy as np

from ..grid import Array

BATCH = 1 << 15  # lines formatted at a time, to bound memory


def column(values: Array) -> Array:
    """Format an array of numbers or bools (as JSON's true and false) as a column."""
    if values.dtype.kind == "S":
        return values
    if values.dtype.kind == "b":
        return np.where(values, b"true", b"false")
    if values.dtype.kind == "f":
        texts, which = _float_table(values.astype(np.float32) + 0)
        return texts.astype(f"S{np.strings.str_len(texts).max(initial=1)}").take(which)
    if values.min(initial=0) < 0 or values.max(initial=0) >= 10**8:
        return values.astype("S")
    if values.max(initial=0) < 10:
        return (values + ord("0")).astype(np.uint8).view("S1")
    groups = _digit_groups()
    high = values.astype(np.int32) // 10_000
    if not high.any():
        return groups.take(values).view("S4")
    low = values - 10_000 * (high - (high > 0))
    return np.stack([groups.take(high) * (high > 0), groups.take(low)], axis=-1).view("S8")[..., 0]


def join_columns(*fields: bytes | Array) -> Array:
    """Concatenate fields row by row into one column. A `bytes` field is repeated in every row."""
    columns = [np.array(field) if isinstance(field, bytes) else column(field) for field in fields]
    rows = np.empty(
        np.broadcast_shapes(*(c.shape for c in columns)), [("", c.dtype) for c in columns]
    )
    for name, values in zip(rows.dtype.names or (), columns, strict=True):
        rows[name] = values
    return rows.view(f"S{rows.itemsize}")


def lines(*fields: bytes | Array) -> bytes:
    """Concatenate the fields of all rows into one text. Newlines must be given as fields."""
    return join_columns(*fields).tobytes().translate(None, b"\0")


def json_column(template: object) -> Array:
    """Fill in a JSON template once for each row, and end each result with a comma.

    Wherever `template` holds an (n,) array, row i of the result has that array's element i.
    """
    arrays: list[Array] = []

    def placeholder(array: Array) -> str:
        arrays.append(join_columns(b'"', array, b'"') if array.dtype.kind == "S" else array)
        return "\0"

    text = json.dumps(template, default=placeholder, separators=(",", ":"))
    first, *rest = f"{text},".encode().split(rb'"\u0000"')
    return join_columns(
        first, *(field for pair in zip(arrays, rest, strict=True) for field in pair)
    )


def _float_table(values: Array) -> tuple[Array, Array]:
    """Format floats as a table of strings and each value's index into that table.

    Whole numbers in a small range, the usual case, avoid the sort in `np.unique`.
    """
    low, high = values.min(initial=0), values.max(initial=0)
    if high - low < len(values) / 4 and np.array_equal(whole := values.astype(np.intp), values):
        numbers = np.arange(int(low), int(high) + 1)
        return np.strings.add(numbers.astype("S"), b".0"), whole - int(low)
    distinct, which = np.unique(values, return_inverse=True)
    return distinct.astype("S"), which


@cache
def _digit_groups() -> Array:
    """Return a lookup table of four-digit strings as uint32: 0 to 9999, then 0000 to 9999."""
    plain = np.arange(10_000).astype("S4")
    return np.concatenate([plain, np.strings.zfill(plain, 4)]).view(np.uint32)
