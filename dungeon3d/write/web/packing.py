"""Encode JSON that holds arrays as compressed base64 text. `web/unpack.js` decodes it.

Before compression, the bytes are the JSON's length (uint32), the JSON, then the arrays. In the
JSON, each array is replaced by its type and its byte range.
"""

import base64
import json
import zlib

import numpy as np

from ...grid import Array


def pack(data: object) -> str:
    """Encode `data` as text. `bytes` in it are stored as they are, and arrays are delta-coded."""
    arrays = bytearray()

    def store_array(value: Array | bytes | np.generic) -> object:
        if isinstance(value, np.generic):
            return value.item()
        start, kind, stride = len(arrays), "uint8", 0
        if not isinstance(value, bytes):
            planes = _delta_planes(value)
            kind, stride, value = value.dtype.name, len(planes), planes.tobytes()
        arrays.extend(value)
        return {"$type": kind, "start": start, "stop": len(arrays), "stride": stride}

    text = json.dumps(data, default=store_array, separators=(",", ":"), allow_nan=False).encode()
    payload = len(text).to_bytes(4, "little") + text + arrays
    return base64.b64encode(zlib.compress(payload)).decode()


def _delta_planes(array: Array) -> Array:
    """Split rows into byte planes and delta-code each, so that they compress better.

    Returns (bytes per row, rows) uint8.
    """
    stride = array.itemsize * (array.shape[-1] if array.ndim > 1 else 1)
    rows = np.ascontiguousarray(array).reshape(-1).view(np.uint8).reshape(-1, stride)
    return np.diff(rows, axis=0, prepend=np.uint8(0)).T
