"""Checksums embedded in PNG and STL files, which show that we wrote one and nobody edited it.

A signed file's first 80 bytes hold the fingerprint of the rest.
"""

import zlib

from .files import fingerprint

HEAD = 80  # bytes: the header of an STL, or that of a PNG and one text chunk
_PNG_HEADER = 33  # bytes: the magic number and the IHDR chunk


def signature(rest: bytes) -> bytes:
    """Return the text to embed in the header of a file whose remaining bytes are `rest`."""
    return f"dungeon3d {fingerprint(rest)}".encode()


def is_signed(data: bytes) -> bool:
    """Return whether a file's header holds the signature of its present content."""
    return signature(data[HEAD:]) in data[:HEAD]


def sign_png(png: bytes) -> bytes:
    """Insert a text chunk with the signature after a PNG's header."""
    header, rest = png[:_PNG_HEADER], png[_PNG_HEADER:]
    chunk = b"tEXtSoftware\0" + signature(rest)
    return header + (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4) + rest
