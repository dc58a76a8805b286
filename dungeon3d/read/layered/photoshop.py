"""Open the merged picture of a Photoshop file with Pillow."""

import struct
from io import SEEK_CUR
from typing import BinaryIO

from PIL import Image, PsdImagePlugin

from ...errors import DungeonError
from .unread import UnreadPicture

_HEADER = struct.Struct(">4xH6xH8xH2x")
_VERSION_INFO = 1057  # a resource whose fifth byte says whether the merged picture is real
_RUN_LENGTHS = b"\0\1"  # a compression method


def open_photoshop(stream: BinaryIO) -> UnreadPicture:
    """Read the header, and raise if there is no merged picture that Pillow can decode."""
    version, channels, bits = _HEADER.unpack(stream.read(_HEADER.size))
    if version == 2 or bits in (16, 32):
        kind = "in the large format" if version == 2 else f"of {bits} bits to a channel"
        raise DungeonError(f"a Photoshop file {kind} is not read; export it as PNG")
    for _ in "palette", "resources", "layers":
        stream.seek(struct.unpack(">I", stream.read(4))[0], SEEK_CUR)
    compression, data_start = stream.read(2), stream.tell()
    stream.seek(0)
    image = PsdImagePlugin.PsdImageFile(stream)
    if any(key == _VERSION_INFO and data[4:5] == b"\0" for key, _, data in image.resources):
        raise DungeonError(
            "this Photoshop file holds no merged picture; "
            'save it with "Maximize Compatibility", or export it as PNG'
        )
    if compression == _RUN_LENGTHS:
        # The pixels follow each channel's row lengths, but Pillow counts only those it decodes.
        shift = data_start + 2 * channels * image.height - image.tile[0].offset
        image.tile = [tile._replace(offset=tile.offset + shift) for tile in image.tile]

    def decode() -> Image.Image:
        image.load()
        return image

    return UnreadPicture(image.size, decode)
