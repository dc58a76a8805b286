"""Encoding the floor picture as a PNG or JPEG that is about as large as the file it came from."""

import struct
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from ..level.art import Art
from .pictures import encode
from .textures import brightened

_GROWTH, _ALLOWANCE = 1.25, 200_000  # a new file may be this factor, plus these bytes, of the old
_PNG_MAGIC, _JPEG_MAGIC = b"\x89PNG\r\n\x1a\n", b"\xff\xd8"
_PNG_PIXEL_CHUNKS = b"IHDR", b"PLTE", b"IDAT", b"IEND"
_JPEG_METADATA = {*range(0xE1, 0xEE), 0xEF, 0xFE}  # comments, and all APPn but JFIF's and Adobe's
_JPEG_SCAN, _JPEG_END = 0xDA, b"\xff\xd9"


class PictureFile(NamedTuple):
    """The bytes of a PNG or JPEG file."""

    data: bytes
    original: Path | None = None  # a file that has the very same pixels

    @property
    def suffix(self) -> str:
        """The ending of a file name for it."""
        return ".png" if self.data.startswith(_PNG_MAGIC) else ".jpg"

    @property
    def media_type(self) -> str:
        """Its MIME type."""
        return "image/png" if self.suffix == ".png" else "image/jpeg"


def encode_floor_picture(art: Art, gain: float = 1) -> PictureFile:
    """Return a floor picture, brightened by `gain`, as a file.

    That is its own file without metadata, if this holds the very pixels. Otherwise it is the most
    faithful encoding that is not much larger than that file or, failing that, the smallest.
    """
    original = b""
    with suppress(OSError):
        original = art.path.read_bytes() if art.path else b""
    if gain == 1 and (bare := _bare_copy(original, art)):
        return PictureFile(bare, art.path)
    picture = Image.fromarray(art.still).convert("RGB")
    picture = picture if gain == 1 else brightened(picture, gain)
    tried = []
    for data in _encodings(picture, try_lossless=not original.startswith(_JPEG_MAGIC)):
        if not original or len(data) <= _GROWTH * len(original) + _ALLOWANCE:
            return PictureFile(data)
        tried.append(data)
    return PictureFile(min(tried, key=len))


def _bare_copy(file: bytes, art: Art) -> bytes | None:
    """Return a PNG or JPEG file without its metadata, if it then decodes to the art's pixels.

    Programs disagree on colour profiles and EXIF turns, and a photograph's tags may be private.
    """
    if not file.startswith((_PNG_MAGIC, _JPEG_MAGIC)):
        return None
    with suppress(OSError, SyntaxError, ValueError, struct.error, Image.DecompressionBombError):
        bare = b"".join((_png_parts if file.startswith(_PNG_MAGIC) else _jpeg_parts)(file))
        image = Image.open(BytesIO(bare), formats=["PNG", "JPEG"])
        is_plain = image.mode in ("1", "L", "P", "RGB", "RGBA") and image.size == art.size
        if is_plain and np.array_equal(np.asarray(image.convert("RGBA")), art.still):
            return bare
    return None


def _png_parts(file: bytes) -> Iterator[bytes]:
    """Yield the parts of a PNG that hold its pixels."""
    yield _PNG_MAGIC
    at, kind = len(_PNG_MAGIC), b""
    while kind != b"IEND":
        length, kind = struct.unpack_from(">I4s", file, at)
        if kind in _PNG_PIXEL_CHUNKS:
            yield file[at : at + length + 12]
        at += length + 12


def _jpeg_parts(file: bytes) -> Iterator[bytes]:
    """Yield the parts of a JPEG that hold the pixels of its first picture."""
    yield _JPEG_MAGIC
    at = len(_JPEG_MAGIC)
    while (header := struct.unpack_from(">xBH", file, at))[0] != _JPEG_SCAN:
        marker, length = header
        if marker not in _JPEG_METADATA:
            yield file[at : at + length + 2]
        at += length + 2
    yield file[at : file.index(_JPEG_END, at)] + _JPEG_END


def _encodings(picture: Image.Image, try_lossless: bool) -> Iterator[bytes]:
    """Yield files of an RGB picture, from the most faithful to the least."""
    png = partial(encode, compress_level=6)
    colors = picture.getcolors(256)
    is_grey = colors is not None and all(np.ptp(color) == 0 for _, color in colors)
    plain = picture.convert("L") if is_grey else picture
    if colors and (len(colors) <= 16 or not is_grey):
        yield png(picture.quantize(len(colors)))  # median cut keeps all of so few
    elif try_lossless:
        yield png(plain)
    yield encode(plain, "JPEG", quality=92, subsampling=0, optimize=True)
    yield encode(plain, "JPEG", quality=80, optimize=True)
    # Line art, which JPEG stores badly.
    yield png(picture.quantize(16 if is_grey else 256, Image.Quantize.FASTOCTREE))
    for quality in 65, 50, 30:
        yield encode(plain, "JPEG", quality=quality, optimize=True)
