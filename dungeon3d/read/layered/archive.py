"""Open OpenRaster and Krita files: zip archives that hold the merged picture as a PNG."""

import struct
from io import BytesIO
from typing import BinaryIO

from PIL import Image, PngImagePlugin

from ...errors import DungeonError
from .unread import UnreadPicture

_MERGED = "mergedimage.png"
_PNG_HEADER = struct.Struct(">12x4sII")
_MAX_PIXEL_BYTES = 9  # 16-bit RGBA without compression, and a row's filter byte
_MAX_METADATA_BYTES = 16 << 20


def open_archive(stream: BinaryIO) -> UnreadPicture:
    """Find the merged picture and read its size. The layers are never unpacked."""
    import zipfile  # late, as every command imports this module

    archive = zipfile.ZipFile(stream)
    if _MERGED not in archive.namelist():
        raise DungeonError(
            "this OpenRaster or Krita file holds no merged picture; "
            "save it again as .ora or .kra with a recent program, or export it as PNG"
        )
    member = archive.getinfo(_MERGED)
    # zipfile unpacks the other methods without a bound, and neither format allows them.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("unsupported compression")
    with archive.open(member) as png:
        chunk, width, height = _PNG_HEADER.unpack(png.read(_PNG_HEADER.size))
    if chunk != b"IHDR":
        raise ValueError("its merged picture is no PNG")
    if member.file_size > width * height * _MAX_PIXEL_BYTES + _MAX_METADATA_BYTES:
        raise ValueError(f"{member.file_size:,} bytes are too many for {width}×{height} pixels")

    def decode() -> Image.Image:
        with archive.open(member) as png:
            # With a length, no more is inflated than the directory declares.
            image = PngImagePlugin.PngImageFile(BytesIO(png.read(member.file_size)))
        if image.size != (width, height):
            raise ValueError("its merged picture has two sizes")
        image.load()
        return image

    return UnreadPicture((width, height), decode)
