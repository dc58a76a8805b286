"""Flatten the first frame of an Aseprite file, as the program exports it."""

import math
import struct
import zlib
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
from PIL import Image

from ...errors import DungeonError, short_repr
from ...grid import Bytes
from . import aseprite_chunks as chunks
from .aseprite_chunks import Cel, Frame, Header, Layer, Tileset
from .blending import BLEND_MODES, composite
from .unread import UnreadPicture

MAX_PIXELS = 4 * 8192**2  # of all that is unpacked for the visible layers
_MODE_NAMES = tuple(BLEND_MODES)
_COLOR_MODES = ("hue", "saturation", "color", "luminosity")  # act as normal in a grey sprite
_TILEMAP_HEADER = struct.Struct("<H4I10x")


def open_aseprite(stream: BinaryIO) -> UnreadPicture:
    """Read the header. Decoding gives an RGBA picture."""
    header = chunks.read_header(stream)

    def decode() -> Image.Image:
        frame = chunks.read_first_frame(stream)
        if _pixels_to_unpack(frame.layers, header, frame) > MAX_PIXELS:
            raise DungeonError(
                f"its visible Aseprite layers are over the limit of {MAX_PIXELS:,} pixels in all; "
                "merge some, or export it as PNG"
            )
        canvas = _flatten(frame.layers, header, frame)
        if not canvas[..., 3].any():  # it would be taken for a black picture without alpha
            raise DungeonError("nothing is painted on the visible layers of its Aseprite frame 1")
        return Image.fromarray(canvas)

    return UnreadPicture((header.width, header.height), decode)


def _drawing_order(layers: list[Layer], header: Header) -> list[Layer]:
    """Return the shown layers that have a cel, and the isolated groups, from the bottom up."""

    def walk(siblings: list[Layer]) -> Iterator[Layer]:
        for layer in siblings:
            yield layer
            if layer.is_shown and not header.isolates_groups:
                yield from walk(layer.children)

    def rank(numbered: tuple[int, Layer]) -> tuple[int, int]:
        place, layer = numbered
        z_index = layer.cel.z_index if layer.cel else 0
        return place + z_index, z_index

    return [
        layer
        for _, layer in sorted(enumerate(walk(layers)), key=rank)
        if layer.is_shown and (layer.cel or (layer.children and header.isolates_groups))
    ]


def _pixels_to_unpack(layers: list[Layer], header: Header, frame: Frame) -> int:
    """Count the pixels that `_flatten` would make, from the sizes that the file declares."""
    total = 0
    for layer in _drawing_order(layers, header):
        if not (cel := layer.cel):
            total += header.width * header.height + _pixels_to_unpack(layer.children, header, frame)
        elif cel.kind == chunks.TILEMAP_CEL:
            tileset = _tileset_of(layer, frame)
            # A tile's number and flips take as much memory as a few pixels.
            tile_pixels = tileset.width * tileset.height + 4
            total += (cel.width * cel.height + tileset.tiles + 1) * tile_pixels
        else:
            total += cel.width * cel.height
    return total


def _flatten(layers: list[Layer], header: Header, frame: Frame) -> Bytes:
    """Composite layers into (H, W, 4) RGBA pixels."""
    canvas = np.zeros((header.height, header.width, 4), np.uint8)
    for layer in _drawing_order(layers, header):
        if layer.blend_mode >= len(_MODE_NAMES):
            raise _unsupported(layer, "has an unknown blend mode")
        mode = _MODE_NAMES[layer.blend_mode]
        if layer.is_background or (header.pixel_bytes == 2 and mode in _COLOR_MODES):
            mode = "normal"
        opacity = layer.opacity / 255 if header.has_layer_opacity and not layer.is_background else 1
        if cel := layer.cel:
            pixels = _cel_pixels(cel, layer, header, frame)
            composite(canvas, pixels, cel.x, cel.y, opacity * cel.opacity / 255, mode)
        else:
            composite(canvas, _flatten(layer.children, header, frame), 0, 0, opacity, mode)
    return canvas


def _cel_pixels(cel: Cel, layer: Layer, header: Header, frame: Frame) -> Bytes:
    """Unpack a cel to (H, W, 4) RGBA."""
    shape = cel.height, cel.width, header.pixel_bytes
    if layer.kind not in (chunks.IMAGE, chunks.TILEMAP) or cel.kind > chunks.TILEMAP_CEL:
        raise _unsupported(layer, "is of an unknown kind")
    if cel.kind == chunks.TILEMAP_CEL:
        return _tilemap_pixels(cel, layer, header, frame)
    if cel.kind == chunks.RAW_CEL:
        stored = np.frombuffer(cel.data, np.uint8, math.prod(shape)).reshape(shape)
    else:
        stored = _inflate(cel.data, shape)
    return _to_rgba(stored, layer, header, frame)


def _tilemap_pixels(cel: Cel, layer: Layer, header: Header, frame: Frame) -> Bytes:
    """Lay out a tilemap cel's tiles as (H, W, 4) RGBA."""
    tileset = _tileset_of(layer, frame)
    bits, index_mask, flip_x, flip_y, flip_diagonal = _TILEMAP_HEADER.unpack_from(cel.data)
    if tileset.data is None:
        raise _unsupported(layer, "has its tiles in another file")
    if bits != 32:
        raise _unsupported(layer, f"has tiles of {bits} bits")
    shape = tileset.tiles, tileset.height, tileset.width, header.pixel_bytes
    tiles = _to_rgba(_inflate(tileset.data, shape), layer, header, frame)
    tiles = np.pad(tiles, [(0, 1), (0, 0), (0, 0), (0, 0)])  # an empty one for all other numbers
    if tileset.is_zero_empty:
        tiles[0] = 0
    numbers = _inflate(cel.data[_TILEMAP_HEADER.size :], (cel.height, cel.width, 4))
    numbers = numbers.view("<u4")[..., 0]
    indices = np.minimum(numbers & index_mask, tileset.tiles)
    laid = tiles[indices]  # (rows, cols, height, width, 4)
    if (swapped := (numbers & flip_diagonal > 0) & (indices < tileset.tiles)).any():
        if tileset.width != tileset.height:
            raise _unsupported(layer, "has oblong tiles that are flipped diagonally")
        laid[swapped] = laid[swapped].swapaxes(1, 2)
    for mask, axis in (flip_x, 2), (flip_y, 1):
        flipped = numbers & mask > 0
        laid[flipped] = np.flip(laid[flipped], axis)
    size = cel.height * tileset.height, cel.width * tileset.width
    return np.asarray(laid.swapaxes(1, 2).reshape(*size, 4))


def _tileset_of(layer: Layer, frame: Frame) -> Tileset:
    if layer.tileset is None or layer.tileset not in frame.tilesets:
        raise ValueError("a tilemap has no tileset")
    return frame.tilesets[layer.tileset]


def _inflate(data: memoryview, shape: tuple[int, ...]) -> Bytes:
    """Decompress zlib data to uint8 of this shape, and never to more."""
    size, inflater = math.prod(shape), zlib.decompressobj()
    raw = inflater.decompress(data, size + 1)
    if len(raw) != size:
        raise ValueError("a cel or tileset has the wrong number of pixels")
    return np.frombuffer(raw, np.uint8).reshape(shape)


def _to_rgba(stored: Bytes, layer: Layer, header: Header, frame: Frame) -> Bytes:
    """Convert (..., pixel_bytes) stored pixels to (..., 4) RGBA."""
    if header.pixel_bytes > 1:
        return stored if header.pixel_bytes == 4 else stored[..., [0, 0, 0, 1]]
    if not frame.palette.any():
        raise ValueError("it has no palette")
    palette = frame.palette.copy()
    if not layer.is_background:
        palette[header.transparent_index] = 0
    return np.asarray(palette[stored[..., 0]])


def _unsupported(layer: Layer, cause: str) -> DungeonError:
    return DungeonError(
        f"the Aseprite layer {short_repr(layer.name)} {cause}; hide it, or export the file as PNG"
    )
