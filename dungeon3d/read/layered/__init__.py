"""Recognise the files that paint programs save, and flatten their layers to one picture."""

import re
from collections.abc import Callable
from functools import partial
from typing import BinaryIO, NamedTuple, NoReturn

from ...errors import DungeonError
from .archive import open_archive
from .aseprite import open_aseprite
from .photoshop import open_photoshop
from .unread import UnreadPicture

PREFIX_BYTES = 134  # of a file, which hold every signature


class LayeredFormat(NamedTuple):
    """A paint program's own file format."""

    name: str
    suffixes: tuple[str, ...]
    signature: bytes  # a pattern for the start of the file
    open: Callable[[BinaryIO], UnreadPicture]


def _refuse(program: str, steps: str, stream: BinaryIO) -> NoReturn:
    raise DungeonError(f"{program}'s own files are not read, but a PNG is: choose {steps}")


_FORMATS = (
    LayeredFormat("OpenRaster", (".ora",), rb"PK.*image/openraster", open_archive),
    LayeredFormat("Krita", (".kra", ".krz"), rb"PK.*application/x-kr", open_archive),
    # The header's magic number alone may be part of a TIFF's offset, so match the frame's too.
    LayeredFormat("Aseprite", (".aseprite", ".ase"), rb".{4}\xe0\xa5.{126}\xfa\xf1", open_aseprite),
    LayeredFormat("Photoshop", (".psd", ".psb"), rb"8BPS", open_photoshop),
    LayeredFormat("GIMP", (".xcf",), rb"gimp xcf", partial(_refuse, "GIMP", "File, Export As")),
    LayeredFormat(
        "Paint.NET", (".pdn",), rb"PDN3", partial(_refuse, "Paint.NET", "File, Save As, Flatten")
    ),
)


def format_by_signature(prefix: bytes) -> LayeredFormat | None:
    """Return the format of a file that starts with these bytes, if it is a layered one."""
    return next((each for each in _FORMATS if re.match(each.signature, prefix, re.DOTALL)), None)


def format_by_suffix(suffix: str) -> LayeredFormat | None:
    """Return the layered format that a file's suffix claims, if any."""
    return next((each for each in _FORMATS if suffix.lower() in each.suffixes), None)
