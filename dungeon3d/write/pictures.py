"""Encoding pictures, and saving them in the format that a file's suffix names."""

from collections.abc import Iterable
from io import BytesIO
from pathlib import Path

from PIL import Image

from ..errors import FileError
from .files import write_files

_FORMATS = {
    f".{name.lower()}": name for name in ("PNG", "BMP", "GIF", "JPEG", "TGA", "TIFF", "WEBP")
}
_FORMATS |= {".jpg": "JPEG", ".tif": "TIFF"}
_SAVE_OPTIONS: dict[str, dict[str, int]] = {
    "PNG": {"compress_level": 3},
    "JPEG": {"quality": 92},
    "WEBP": {"lossless": True},
}


def picture_format(path: Path) -> str:
    """Return Pillow's name for the format of the suffix of `path`, or raise `FileError`."""
    if path.suffix.lower() not in _FORMATS:
        raise FileError(path, f"unknown picture suffix; use one of {' '.join(_FORMATS)}")
    return _FORMATS[path.suffix.lower()]


def encode(image: Image.Image, format: str = "PNG", **options: int) -> bytes:
    """Return the bytes of an image file in one of Pillow's formats, with its saving options."""
    stream = BytesIO()
    image.save(stream, format, **_SAVE_OPTIONS.get(format, {}) | options)
    return stream.getvalue()


def write_picture(image: Image.Image, path: Path, inputs: Iterable[Path] = ()) -> None:
    """Save an image atomically, in the format that the suffix of `path` names."""
    write_files({path: [encode(image, picture_format(path))]}, inputs)
