"""Writing MagicaVoxel files, chunk by chunk."""

import struct
from pathlib import Path

import numpy as np


def ints(*numbers):
    return struct.pack(f"<{len(numbers)}i", *numbers)


def table(**pairs):
    """A DICT, whose keys get a leading underscore."""
    words = [word for key, value in pairs.items() for word in (f"_{key}", str(value))]
    return ints(len(pairs)) + b"".join(ints(len(word)) + word.encode() for word in words)


def chunk(name, content, children=b""):
    return name.encode() + ints(len(content), len(children)) + content + children


def model(size, voxels=None, color=1):
    """The two chunks of a model: (x, y, z, colour) rows, or else a full block."""
    voxels = [(*each, color) for each in np.ndindex(size)] if voxels is None else voxels
    return chunk("SIZE", ints(*size)) + chunk("XYZI", ints(len(voxels)) + bytes(np.uint8(voxels)))


def palette(*colors):
    """The colours of the indices from 1."""
    return chunk("RGBA", b"".join(bytes([*each, 255]) for each in colors).ljust(1024, b"\0"))


def transform(node, child, layer=0, hidden=0, **frame):
    head = ints(node) + table(hidden=hidden)
    return chunk("nTRN", head + ints(child, -1, layer, 1) + table(**frame))


def group(node, *children):
    return chunk("nGRP", ints(node) + table() + ints(len(children), *children))


def shape(node, number):
    return chunk("nSHP", ints(node) + table() + ints(1, number) + table())


def vox(*chunks):
    return b"VOX " + ints(150) + chunk("MAIN", b"", b"".join(chunks))


def write_sign(name="t.vox", *more):
    """Write a board of 8×2×8 voxels that is red in front and blue behind."""
    voxels = [(x, y, z, 1 + y) for x, y, z in np.ndindex(8, 2, 8)]
    Path(name).write_bytes(vox(model((8, 2, 8), voxels), palette((255, 0, 0), (0, 0, 255)), *more))
