"""Encode JSON that holds arrays as compressed base85 text. `web/unpack.js` decodes it.

Before compression, the bytes are the JSON's length (uint32), the JSON, then the arrays. In the
JSON, each array is replaced by its type and its byte range.
"""

import json
import zlib
from dataclasses import dataclass

import numpy as np

from ...grid import Array

_DIGITS = bytes(range(40, 125)).replace(b"<", b"~").ljust(256)  # a < could end its HTML element
_MEMORY_LEVEL = 6  # zlib's; it makes for short blocks, so that each array gets its own codes


@dataclass(frozen=True)
class FixedPoint:
    """Floats that are stored as whole multiples of a step, and unpacked as float32."""

    rows: Array  # (n, width)
    steps: Array | float  # to a unit, for all columns or for each


def pack(data: object) -> str:
    """Encode `data` as text. `bytes` in it are stored as they are, and arrays are delta-coded."""
    arrays = bytearray()

    def store(content: bytes, kind: str, **coding: object) -> object:
        arrays.extend(content)
        return {"$type": kind, "start": len(arrays) - len(content), "stop": len(arrays)} | coding

    def store_array(value: Array | FixedPoint | bytes | np.generic) -> object:
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, bytes):
            return store(value, "uint8")
        if isinstance(value, FixedPoint):
            steps = np.broadcast_to(value.steps, value.rows.shape[1]).astype(float)
            content = _delta_varints(np.rint(value.rows.T * steps[:, None]).astype(np.int32))
            return store(content, "float32", count=len(value.rows), steps=steps.tolist())
        planes = _delta_planes(value)
        return store(planes.tobytes(), value.dtype.name, stride=len(planes))

    text = json.dumps(data, default=store_array, separators=(",", ":"), allow_nan=False).encode()
    payload = len(text).to_bytes(4, "little") + text + arrays
    compressor = zlib.compressobj(memLevel=_MEMORY_LEVEL)
    return _base85(compressor.compress(payload) + compressor.flush())


def _base85(content: bytes) -> str:
    """Return five digits for every four bytes, as Ascii85 does, but safe in HTML.

    >>> _base85(bytes([0, 0, 0, 86, 0]))
    '((())(('
    """
    padding = -len(content) % 4
    words = np.frombuffer(content + bytes(padding), ">u4").astype(np.uint32)
    digits = np.empty((len(words), 5), np.uint8)
    for place in reversed(range(5)):
        words, digits[:, place] = np.divmod(words, np.uint32(85))
    return digits.tobytes()[: digits.size - padding].translate(_DIGITS).decode()


def _delta_varints(columns: Array) -> bytes:
    """Return the differences along each of some int32 columns, as zigzag LEB128.

    >>> list(_delta_varints(np.array([[1, 0, 64]], np.int32)))
    [2, 1, 128, 1]
    """
    deltas = np.diff(columns, prepend=np.int32(0)).ravel()
    rest: Array = (deltas << 1 ^ deltas >> 31).view(np.uint32)
    longest = max(-(-int(rest.max(initial=0)).bit_length() // 7), 1)
    codes, is_used = np.empty((len(rest), longest), np.uint8), np.ones((len(rest), longest), bool)
    for place in range(longest - 1):
        is_used[:, place + 1] = goes_on = rest > 127
        codes[:, place] = rest.astype(np.uint8) | goes_on.view(np.uint8) * np.uint8(128)
        rest = rest >> 7
    codes[:, -1] = rest
    return codes.ravel().compress(is_used.ravel()).tobytes()


def _delta_planes(array: Array) -> Array:
    """Split rows into byte planes and delta-code each, so that they compress better.

    Returns (bytes per row, rows) uint8.
    """
    stride = array.itemsize * (array.shape[-1] if array.ndim > 1 else 1)
    rows = np.ascontiguousarray(array).reshape(-1).view(np.uint8).reshape(-1, stride)
    return np.diff(rows, axis=0, prepend=np.uint8(0)).T
