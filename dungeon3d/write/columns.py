"""Writing millions of lines of text without a loop over them.

A column is a numpy array of fixed-width bytes. It may be padded with NULs anywhere: they are all
deleted when the lines are joined.
"""

import json
from functools import cache

import numpy as np

from ..grid import Array

BATCH = 1 << 15  # lines


def column(values: Array) -> Array:
    """Numbers, or bools as JSON has them, as text."""
    if values.dtype.kind == "S":
        return values
    if values.dtype.kind == "b":
        return np.where(values, b"true", b"false")
    if values.dtype.kind == "f":
        texts, which = _float_texts(values.astype(np.float32) + 0)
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


def joined(*fields: bytes | Array) -> Array:
    """One column from several, and from bytes that are the same in every row."""
    columns = [np.array(field) if isinstance(field, bytes) else column(field) for field in fields]
    rows = np.empty(
        np.broadcast_shapes(*(c.shape for c in columns)), [("", c.dtype) for c in columns]
    )
    for name, values in zip(rows.dtype.names or (), columns, strict=True):
        rows[name] = values
    return rows.view(f"S{rows.itemsize}")


def lines(*fields: bytes | Array) -> bytes:
    return joined(*fields).tobytes().translate(None, b"\0")


def json_column(template: object) -> Array:
    """JSON and a comma for each row of the 1D arrays that stand in for values in `template`."""
    arrays: list[Array] = []

    def placeholder(array: Array) -> str:
        arrays.append(joined(b'"', array, b'"') if array.dtype.kind == "S" else array)
        return "\0"

    text = json.dumps(template, default=placeholder, separators=(",", ":"))
    first, *rest = f"{text},".encode().split(rb'"\u0000"')
    return joined(first, *(field for pair in zip(arrays, rest, strict=True) for field in pair))


def _float_texts(values: Array) -> tuple[Array, Array]:
    """A few texts, and which of them each value has. Most values are whole, and need no sorting."""
    low, high = values.min(initial=0), values.max(initial=0)
    if high - low < len(values) / 4 and np.array_equal(whole := values.astype(np.intp), values):
        numbers = np.arange(int(low), int(high) + 1)
        return np.strings.add(numbers.astype("S"), b".0"), whole - int(low)
    distinct, which = np.unique(values, return_inverse=True)
    return distinct.astype("S"), which


@cache
def _digit_groups() -> Array:
    """Four bytes each: 0 to 9999, and then 0000 to 9999."""
    plain = np.arange(10_000).astype("S4")
    return np.concatenate([plain, np.strings.zfill(plain, 4)]).view(np.uint32)
