"""MagicaVoxel's .vox files: a list of chunks with models, a palette, and perhaps a scene graph."""

import struct
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..errors import DungeonError, FileError
from ..grid import Array, Bytes
from ..level.voxels import GLOWING, MATTE, MAX_SIDE, Voxels
from .reading import file_errors, require_file

_MAX_BYTES = 16 << 20
_MAX_FIELDS = 200_000  # chunks, strings and lists of numbers that are read from one file
_MAX_NODES = 1000  # that are visited in the scene graph
_MAX_PLACED = 4 * MAX_SIDE**3  # voxels, counting those that overlap


class _Model(NamedTuple):
    size: Array  # x, y and z; z is up
    voxels: Bytes  # (n, 4) x, y, z and palette index


class _Node(NamedTuple):
    """A transform, group or shape of the scene graph."""

    is_hidden: bool
    children: tuple[int, ...] = ()
    model: int | None = None
    layer: int | None = None
    matrix: Array = np.eye(4, dtype=np.int64)  # into its parent's space, in half voxels


def read_vox(path: Path) -> Voxels:
    """Read a model from a file, or raise `FileError`."""
    if require_file(path).st_size > _MAX_BYTES:
        raise FileError(path, f"the model is over the limit of {_MAX_BYTES >> 20} MB")
    with file_errors(path):
        return parse_vox(path.read_bytes())


def parse_vox(data: bytes) -> Voxels:
    """Return all that a file's scene shows, cropped to its voxels; or raise `DungeonError`.

    Of an animation, that is the first frame.
    """
    if not data.startswith(b"VOX "):
        raise DungeonError("not a MagicaVoxel model; export it as .vox")
    try:
        scene = _Scene(data)
        placed = list(scene.placed_models())
    except (ValueError, LookupError, OverflowError):
        raise DungeonError("the model is damaged or cut short") from None
    if sum(len(model.voxels) for model, _ in placed) > _MAX_PLACED:
        raise DungeonError(f"the model is over the limit of {MAX_SIDE}×{MAX_SIDE}×{MAX_SIDE}")
    if not any(len(model.voxels) for model, _ in placed):
        raise DungeonError("the model has no voxels that show")
    points = np.concatenate([_transformed(*each) for each in placed])
    points -= points.min(axis=0)
    wide, deep, high = (points.max(axis=0) + 1).tolist()
    if max(wide, deep, high) > MAX_SIDE:
        raise DungeonError(f"{wide}×{deep}×{high} voxels are over the limit of {MAX_SIDE} a side")
    x, y, z = points.T
    indices = np.zeros((high, deep, wide), np.uint8)
    indices[z, deep - 1 - y, x] = np.concatenate([model.voxels[:, 3] for model, _ in placed])
    return Voxels(scene.kinds[indices], scene.palette[indices])


def default_palette() -> Bytes:
    """Return (256, RGB) for a file that has none: a cube of six steps, and four ramps."""
    cube = list(product(range(255, -1, -51), repeat=3))[:-1]
    steps = [17 * step for step in range(14, 0, -1) if step % 3]
    ramps = [np.outer(steps, hue) for hue in (*np.eye(3), np.ones(3))]
    return np.concatenate([[(0, 0, 0)], cube, *ramps]).astype(np.uint8)


def _transformed(model: _Model, matrix: Array) -> Array:
    """Return (n, 3): where a model's voxels lie in the scene. It turns about its middle."""
    centres = 2 * (model.voxels[:, :3] - model.size // 2) + 1
    return np.asarray((centres @ matrix[:3, :3].T + matrix[:3, 3]) // 2)


class _Scene:
    """The chunks of a file. Damage raises ValueError, LookupError or OverflowError."""

    def __init__(self, data: bytes) -> None:
        self.palette = default_palette()
        self.kinds = np.full(256, MATTE, np.uint8) * (np.arange(256) > 0)
        self._models: list[_Model] = []
        self._nodes: dict[int, _Node] = {}
        self._hidden_layers: set[int] = set()
        self._size: Array | None = None
        self._data, self._at, self._end, self._fields = data, 8, len(data), 0
        name, (content, children) = self._take(4), self._ints(2)
        self._take(content)
        if name != b"MAIN" or not 0 <= children <= len(data) - self._at:
            raise ValueError
        stop = self._at + children
        while self._at < stop:
            self._end = stop
            name, (content, children) = self._take(4), self._ints(2)
            self._end = self._at + content
            if min(content, children) < 0 or self._end + children > stop:
                raise ValueError
            self._read_chunk(name)
            self._at = self._end + children

    def placed_models(self) -> Iterator[tuple[_Model, Array]]:
        """Yield each model that shows, with its matrix. With no graph, that is the first."""
        nodes = self._nodes or {0: _Node(is_hidden=False, model=0)}
        stack = [(0, np.eye(4, dtype=np.int64))]
        for _ in range(_MAX_NODES):
            number, matrix = stack.pop()
            node = nodes[number]
            if not node.is_hidden and node.layer not in self._hidden_layers:
                matrix = matrix @ node.matrix
                stack += [(child, matrix) for child in node.children[_MAX_NODES::-1]]
                if node.model is not None:
                    yield self._models[node.model], matrix
            if not stack:
                return
        raise DungeonError(f"the model's scene is over the limit of {_MAX_NODES} parts")

    def _read_chunk(self, name: bytes) -> None:
        """Read one chunk's content. Those of other names, such as cameras, do not matter."""
        if name == b"SIZE":
            self._size = np.array(self._ints(3))
        elif name == b"XYZI":
            voxels = np.frombuffer(self._take(4 * self._count()), np.uint8).reshape(-1, 4)
            size, self._size = self._size, None
            if size is None or (voxels[:, :3] >= size).any() or not voxels[:, 3].all():
                raise ValueError
            self._models.append(_Model(size, voxels))
        elif name == b"RGBA":  # the first colour is that of index 1
            self.palette[1:] = np.frombuffer(self._take(4 * 255), np.uint8).reshape(-1, 4)[:, :3]
        elif name == b"MATL":
            (index,), properties = self._ints(1), self._dict()
            if properties.get(b"_type") == b"_emit" and 0 < index < 256:
                self.kinds[index] = GLOWING
        elif name in (b"nTRN", b"nGRP", b"nSHP", b"LAYR"):
            (number,), is_hidden = self._ints(1), self._dict().get(b"_hidden") == b"1"
            if name != b"LAYR":
                self._nodes[number] = self._node(name, is_hidden)
            elif is_hidden:
                self._hidden_layers.add(number)

    def _node(self, name: bytes, is_hidden: bool) -> _Node:
        if name == b"nGRP":
            return _Node(is_hidden, self._ints(self._count()))
        if name == b"nSHP":
            return _Node(is_hidden, model=self._count() if self._count() else None)
        child, _, layer, frames = self._ints(4)
        frame = self._dict() if frames > 0 else {}
        # Two bits for the column of each of the first two rows' entries, then each row's sign.
        bits = int(frame.get(b"_r", b"4"))
        first, second = bits & 3, bits >> 2 & 3
        (third,) = {0, 1, 2} - {first, second}
        matrix = np.diag([0, 0, 0, 1]).astype(np.int64)
        matrix[(0, 1, 2), (first, second, third)] = [1 - 2 * (bits >> n & 1) for n in (4, 5, 6)]
        x, y, z = map(int, frame.get(b"_t", b"0 0 0").split())
        if max(abs(x), abs(y), abs(z)) >> 31:
            raise ValueError
        matrix[:3, 3] = 2 * x, 2 * y, 2 * z
        return _Node(is_hidden, (child,), layer=layer, matrix=matrix)

    def _take(self, count: int) -> bytes:
        """Return the next bytes of the chunk."""
        self._fields += 1
        if not 0 <= count <= self._end - self._at or self._fields > _MAX_FIELDS:
            raise ValueError
        self._at += count
        return self._data[self._at - count : self._at]

    def _ints(self, count: int) -> tuple[int, ...]:
        data = self._take(4 * count)
        return struct.unpack(f"<{count}i", data)

    def _count(self) -> int:
        """Read a number that cannot be negative."""
        if (count := self._ints(1)[0]) < 0:
            raise ValueError
        return count

    def _dict(self) -> dict[bytes, bytes]:
        return {self._take(self._count()): self._take(self._count()) for _ in range(self._count())}
