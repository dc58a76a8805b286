"""The glTF container: its JSON lists and its binary buffer. It knows nothing of levels."""

import json
import struct
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy as np

from ...errors import DungeonError
from ...grid import Array
from ...grid.grouping import group_starts
from ..columns import json_column, lines
from ..signatures import RESERVED

Entry: TypeAlias = dict[str, Any]
Convert: TypeAlias = Callable[[Array], Array]

VERTICES, INDICES = 34962, 34963  # buffer view targets: ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER
_COMPONENTS = {"uint16": 5123, "uint32": 5125, "float32": 5126}
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4"}
_BATCH = 1 << 18  # rows converted at a time


class Document:
    """A glTF document under construction. Entries are serialised to JSON as they are added."""

    def __init__(self) -> None:
        self.root: Entry = {"asset": {"version": "2.0", "generator": "dungeon3d"}}
        self._lists: defaultdict[str, list[bytes]] = defaultdict(list)
        self._counts: defaultdict[str, int] = defaultdict(int)
        self._blobs: list[tuple[Array, Convert]] = []
        self._size = 0

    def add(self, kind: str, entry: Entry) -> int:
        """Append an entry to a top-level list such as "nodes", and return its index."""
        return int(self.add_many(kind, entry)[0])

    def add_many(self, kind: str, template: Entry) -> Array:
        """Append an entry for each row of the arrays in `template`, and return the indices."""
        rows = json_column(template)
        self._lists[kind].append(lines(rows))
        count = rows.size
        self._counts[kind] += count
        return np.arange(self._counts[kind] - count, self._counts[kind])

    def add_view(self, rows: Array, convert: Convert = np.asarray, **fields: int) -> int:
        """Add an array to the binary buffer, and return the index of its buffer view.

        `convert` is applied to batches of rows as the file is written, which saves memory.
        """
        length = convert(rows[:1]).nbytes * len(rows)
        view = {"buffer": 0, "byteOffset": self._size, "byteLength": length, **fields}
        self._blobs += [(rows, convert), (np.zeros(-length % 4, np.uint8), np.asarray)]
        self._size += length + -length % 4
        return self.add("bufferViews", view)

    def add_accessors(
        self,
        rows: Array,
        counts: Array,
        convert: Convert = np.asarray,
        target: int | None = None,
        bounded: bool = False,
    ) -> Array:
        """Store `rows`, add an accessor for each run of `counts` rows, and return their indices.

        `bounded` adds each accessor's min and max, for which `convert` must be monotonic.
        """
        sample = convert(rows[:1])
        fields = {"target": target} if target else {}
        if target == VERTICES:
            fields["byteStride"] = sample.nbytes
        firsts = group_starts(counts).astype(np.int64)
        entry = {
            "bufferView": self.add_view(rows, convert, **fields),
            "byteOffset": firsts * sample.nbytes,
            "componentType": _COMPONENTS[sample.dtype.name],
            "count": counts,
            "type": _TYPES[sample.size],
        }
        if bounded:
            for key, extreme in ("min", np.minimum), ("max", np.maximum):
                bounds = convert(extreme.reduceat(rows, firsts))
                entry[key] = list(bounds.reshape(len(counts), -1).T)
        return self.add_many("accessors", entry)

    def glb(self) -> Iterator[bytes | memoryview]:
        """Yield the bytes of the file: the header, the JSON chunk and the binary chunk."""
        size = self._size + len(RESERVED)
        root = json.dumps(self.root | {"buffers": [{"byteLength": size}]})
        text = [root.removesuffix("}").encode()]
        for kind, entries in self._lists.items():
            text += [f',"{kind}":['.encode(), *entries[:-1], entries[-1].removesuffix(b","), b"]"]
        length = sum(map(len, text)) + 1
        text.append(b"}" + b" " * (-length % 4))
        length += -length % 4
        if (total := 28 + length + size) >= 1 << 32:
            raise DungeonError("the file would be over the limit of 4 GB for a GLB")
        yield struct.pack("<4sIII4s", b"glTF", 2, total, length, b"JSON")
        yield from text
        yield struct.pack("<I4s", size, b"BIN")
        for rows, convert in self._blobs:
            for first in range(0, len(rows), _BATCH):
                yield convert(rows[first : first + _BATCH]).tobytes()
        yield RESERVED
