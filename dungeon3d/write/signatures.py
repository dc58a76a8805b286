"""Checksums embedded in our files, which show that we wrote one and that nobody has edited it.

A signature is "dungeon3d" and 16 hexadecimal digits of SHA-256, in a place that readers ignore.
PNG and STL have it in their first 80 bytes, as the hash of the rest. The other formats have it at
their end, as the hash of all other bytes, so that a large file can be signed as it is streamed.
"""

import hashlib
import os
import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple, TypeAlias

ByteStream: TypeAlias = Iterable[bytes | memoryview]

HEAD = 80  # bytes: the header of an STL, or that of a PNG and one text chunk
RESERVED = bytes(28)  # ends a GLB's binary buffer, as room for the signature
_TAIL = 64  # bytes at the end of a file in which a signature may lie
_LENGTH = 26  # bytes of a signature
_PATTERN = re.compile(rb"dungeon3d [0-9a-f]{16}")
_PNG_HEADER = 33  # bytes: the magic number and the IHDR chunk
_TGA_FOOTER = bytes(8) + b"TRUEVISION-XFILE.\0"


class _Trailer(NamedTuple):
    """How a format ends: `before`, the signature and `after` take the place of `replaces`."""

    before: bytes = b""
    after: bytes = b""
    replaces: bytes = b""
    size_at: int | None = None  # the offset of a 32-bit file size that must grow with the file

    @property
    def growth(self) -> int:
        """The number of bytes that signing adds."""
        return len(self.before) + _LENGTH + len(self.after) - len(self.replaces)


_TRAILERS = {
    **dict.fromkeys((".obj", ".mtl", ".gpl"), _Trailer(b"# ", b"\n")),
    **dict.fromkeys((".gif", ".jpg", ".jpeg", ".tif", ".tiff"), _Trailer()),
    ".html": _Trailer(b"<!-- ", b" -->\n"),
    ".dd2vtt": _Trailer(b', "software": "', b'"}\n', replaces=b"}\n"),
    ".glb": _Trailer(after=RESERVED[_LENGTH:], replaces=RESERVED),
    ".3mf": _Trailer(_LENGTH.to_bytes(2, "little"), replaces=bytes(2)),  # the zip's comment
    ".bmp": _Trailer(size_at=2),
    ".tga": _Trailer(after=_TGA_FOOTER, replaces=_TGA_FOOTER),
    ".webp": _Trailer(b"SIGN" + _LENGTH.to_bytes(4, "little"), size_at=4),  # a RIFF chunk
}


def sign(chunks: ByteStream, suffix: str) -> Iterator[bytes | memoryview]:
    """Yield a file's bytes with a signature, if its format has room for one; a text map has not."""
    if suffix == ".png":
        png = b"".join(chunks)
        header, rest = png[:_PNG_HEADER], png[_PNG_HEADER:]
        text = b"tEXtSoftware\0" + _signature([rest])
        yield header + (len(text) - 4).to_bytes(4) + text + zlib.crc32(text).to_bytes(4) + rest
    elif suffix == ".stl":
        rest = b"".join(chunks)[HEAD:]
        yield _signature([rest]).ljust(HEAD) + rest
    elif suffix in _TRAILERS:
        yield from _with_trailer(chunks, _TRAILERS[suffix])
    else:
        yield from chunks


def is_signed(path: Path) -> bool:
    """Return whether a file holds the signature of its present content."""
    with path.open("rb") as stream:
        size = stream.seek(0, os.SEEK_END)
        stream.seek(tail := max(size - _TAIL, 0))
        if found := _PATTERN.search(end := stream.read()):
            others = _read(stream, 0, tail + found.start(), then=end[found.end() :])
            if found[0] == _signature(others):
                return True
        stream.seek(0)
        found = _PATTERN.search(stream.read(HEAD))
        return found is not None and found[0] == _signature(_read(stream, HEAD, size))


def _with_trailer(chunks: ByteStream, trailer: _Trailer) -> Iterator[bytes | memoryview]:
    """Yield the chunks, and then the trailer. What it replaces must lie within the last chunk."""
    if (at := trailer.size_at) is not None:
        data = b"".join(chunks)
        size = int.from_bytes(data[at : at + 4], "little") + trailer.growth
        chunks = [data[:at] + size.to_bytes(4, "little") + data[at + 4 :]]
    digest = hashlib.sha256()
    last: bytes | memoryview = b""
    for chunk in chunks:
        digest.update(last)
        yield last
        last = chunk
    last = bytes(last)
    assert last.endswith(trailer.replaces)
    last = last.removesuffix(trailer.replaces) + trailer.before
    yield last + _signature([last, trailer.after], digest) + trailer.after


def _signature(chunks: ByteStream, digest: "hashlib._Hash | None" = None) -> bytes:
    """Return the signature of `chunks`, following on from what `digest` has already hashed."""
    digest = digest or hashlib.sha256()
    for chunk in chunks:
        digest.update(chunk)
    return f"dungeon3d {digest.hexdigest()[:16]}".encode()


def _read(stream: BinaryIO, start: int, stop: int, then: bytes = b"") -> Iterator[bytes]:
    """Yield a range of a file a megabyte at a time, followed by `then`."""
    stream.seek(start)
    for at in range(start, stop, 1 << 20):
        yield stream.read(min(1 << 20, stop - at))
    yield then
