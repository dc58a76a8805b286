"""Parse an Aseprite file into its layers, cels, tilesets and palette, and inflate no pixels.

The layout is that of Aseprite's docs/ase-file-specs.md. Damage raises ValueError or struct.error.
"""

import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import BinaryIO, NamedTuple

import numpy as np

from ...errors import DungeonError
from ...grid import Bytes

MAX_FRAME_BYTES = 256 << 20
MAX_CHUNKS = 20_000  # in the first frame
MAX_NESTING = 32  # groups within groups

IMAGE, GROUP, TILEMAP = range(3)  # kinds of layer
RAW_CEL, LINKED_CEL, COMPRESSED_CEL, TILEMAP_CEL = range(4)

_HEADER = struct.Struct("<4xH2xHHHI10xB99x")
_FRAME = struct.Struct("<IHH4xI")
_OLD_PALETTE, _SIX_BIT_PALETTE, _PALETTE = 0x0004, 0x0011, 0x2019
_LAYER, _CEL, _TILESET = 0x2004, 0x2005, 0x2023


class Header(NamedTuple):
    """What holds for all frames."""

    width: int
    height: int
    pixel_bytes: int  # 1 for indexed, 2 for grey and alpha, 4 for RGBA
    has_layer_opacity: bool
    isolates_groups: bool  # a group is flattened by itself, and has a blend mode and an opacity
    transparent_index: int


class Cel(NamedTuple):
    """What one layer holds in one frame."""

    x: int
    y: int
    opacity: int  # to 255
    kind: int
    z_index: int  # how many layers later it is drawn
    width: int  # in pixels, or in tiles for a tilemap
    height: int
    data: memoryview  # the rest of its chunk


class Tileset(NamedTuple):
    """The pictures that a tilemap layer is made of."""

    tiles: int
    width: int  # of a tile, in pixels
    height: int
    is_zero_empty: bool
    data: memoryview | None  # compressed; None if the tiles are in another file


@dataclass
class Layer:
    """A layer or a group, with its cel of the first frame."""

    name: str
    kind: int
    is_shown: bool  # visible, and no reference layer
    is_background: bool
    blend_mode: int
    opacity: int  # to 255
    tileset: int | None
    cel: Cel | None = None
    children: list["Layer"] = field(default_factory=list)  # from the bottom up


class Frame(NamedTuple):
    """All that is needed to draw the first frame."""

    layers: list[Layer]  # the outermost ones, from the bottom up
    tilesets: dict[int, Tileset]
    palette: Bytes  # (256, 4) RGBA


def read_header(stream: BinaryIO) -> Header:
    """Parse the file's first 128 bytes."""
    magic, width, height, bits, flags, transparent = _HEADER.unpack(_read(stream, _HEADER.size))
    if magic != 0xA5E0 or bits not in (8, 16, 32) or not width * height:
        raise ValueError("a wrong header")
    return Header(width, height, bits // 8, bool(flags & 1), bool(flags & 2), transparent)


def read_first_frame(stream: BinaryIO) -> Frame:
    """Parse the frame that follows the header."""
    frame = Frame([], {}, np.zeros((256, 4), np.uint8))
    layers: list[Layer] = []
    open_groups = [frame.layers]  # the children of the latest layer at each depth
    palettes: dict[int, memoryview] = {}
    for kind, data in _chunks(stream):
        if kind == _LAYER:
            layer, depth = _parse_layer(data)
            if depth > MAX_NESTING:
                raise DungeonError(f"its Aseprite groups are over the limit of {MAX_NESTING} deep")
            if depth >= len(open_groups):
                raise ValueError("a layer is in no group")
            open_groups[depth].append(layer)
            open_groups[depth + 1 :] = [layer.children] if layer.kind == GROUP else []
            layers.append(layer)
        elif kind == _CEL:
            (index,) = struct.unpack_from("<H", data)
            if index >= len(layers):
                raise ValueError("a cel has no layer")
            layers[index].cel = _parse_cel(data)
        elif kind == _TILESET:
            frame.tilesets[struct.unpack_from("<I", data)[0]] = _parse_tileset(data)
        elif kind in (_PALETTE, _OLD_PALETTE, _SIX_BIT_PALETTE):
            palettes[kind] = data
    if _PALETTE in palettes:
        _fill_palette(frame.palette, palettes[_PALETTE])
    elif palettes:
        kind = min(palettes)
        _fill_old_palette(frame.palette, palettes[kind], 255 if kind == _OLD_PALETTE else 63)
    return frame


def _read(stream: BinaryIO, size: int) -> bytes:
    if len(data := stream.read(size)) < size:
        raise ValueError("it ends too soon")
    return data


def _chunks(stream: BinaryIO) -> Iterator[tuple[int, memoryview]]:
    """Yield the type and the data of each chunk of the next frame."""
    size, magic, short_count, long_count = _FRAME.unpack(_read(stream, _FRAME.size))
    if magic != 0xF1FA or size < _FRAME.size:
        raise ValueError("a wrong frame header")
    count = long_count or short_count
    if size > MAX_FRAME_BYTES or count > MAX_CHUNKS:
        raise DungeonError(
            "its first Aseprite frame is over the limit of "
            f"{MAX_FRAME_BYTES >> 20} MB or {MAX_CHUNKS:,} chunks"
        )
    rest = memoryview(_read(stream, size - _FRAME.size))
    for _ in range(count):
        length, kind = struct.unpack_from("<IH", rest)
        if not 6 <= length <= len(rest):
            raise ValueError("a chunk has a wrong length")
        yield kind, rest[6:length]
        rest = rest[length:]


def _parse_layer(data: memoryview) -> tuple[Layer, int]:
    """Return a layer, and the number of groups that it lies in."""
    flags, kind, depth, blend_mode, opacity, name_bytes = struct.unpack_from("<3H4xHB3xH", data)
    name, rest = bytes(data[18 : 18 + name_bytes]), data[18 + name_bytes :]
    layer = Layer(
        name.decode(errors="replace"),
        kind,
        is_shown=bool(flags & 1 and not flags & 64),
        is_background=bool(flags & 8),
        blend_mode=blend_mode,
        opacity=opacity,
        tileset=struct.unpack_from("<I", rest)[0] if kind == TILEMAP else None,
    )
    return layer, depth


def _parse_cel(data: memoryview) -> Cel:
    x, y, opacity, kind, z_index = struct.unpack_from("<2xhhBHh", data)
    if kind == LINKED_CEL:  # pixels are stored in the first frame that shows them
        raise ValueError("a cel of the first frame links to an earlier one")
    width, height = struct.unpack_from("<HH", data, 16)
    return Cel(x, y, opacity, kind, z_index, width, height, data[20:])


def _parse_tileset(data: memoryview) -> Tileset:
    flags, tiles, width, height, name_bytes = struct.unpack_from("<4xIIHH16xH", data)
    if not width * height:
        raise ValueError("a tile has no size")
    start = 34 + name_bytes + (8 if flags & 1 else 0) + 4  # past a link and the data's length
    return Tileset(tiles, width, height, bool(flags & 4), data[start:] if flags & 2 else None)


def _fill_palette(palette: Bytes, data: memoryview) -> None:
    first, last = struct.unpack_from("<4xII", data)
    at = 20
    for entry in palette[first : last + 1]:
        flags, *entry[:] = struct.unpack_from("<H4B", data, at)
        at += 6
        if flags & 1:  # the colour has a name
            at += 2 + struct.unpack_from("<H", data, at)[0]


def _fill_old_palette(palette: Bytes, data: memoryview, brightest: int) -> None:
    index, at = 0, 2
    for _ in range(*struct.unpack_from("<H", data)):
        skipped, count = struct.unpack_from("<BB", data, at)
        index, count = index + skipped, count or 256
        colors = np.frombuffer(data, np.uint8, 3 * count, at + 2).reshape(-1, 3)
        entries = palette[index : index + count]
        entries[:, :3] = np.rint(colors[: len(entries)].clip(0, brightest) * (255 / brightest))
        entries[:, 3] = 255
        index, at = index + count, at + 2 + 3 * count
