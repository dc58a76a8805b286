"""Decode picture files, flat or layered, and work around the faults of Pillow."""

import struct
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from errno import EINVAL
from functools import partial
from io import SEEK_CUR, BytesIO
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from ..errors import DungeonError, FileError
from ..grid import Array, lookup
from ..grid.grouping import distinct
from .layered import PREFIX_BYTES, format_by_signature, format_by_suffix
from .layered.unread import UnreadPicture

# Named one by one because some of Pillow's other readers start outside programs.
# TGA has no signature, so it is tried last.
FORMATS = ("BMP", "PNG", "GIF", "JPEG", "TIFF", "WEBP", "PCX", "PPM", "TGA")
MAX_SIDE = 8192  # pixels; the limit is on the area, MAX_SIDE squared
_TRANSPARENT = 1 << 24  # the packed RGB value that stands for every transparent colour
_TOO_LARGE = f"over the limit of {MAX_SIDE}×{MAX_SIDE} pixels in area"
_STRIP_PIXELS = 1 << 17  # pixels handled at a time, to stay in the processor's cache


class IndexedImage(NamedTuple):
    """A picture as a palette of its distinct colours and a palette index for each pixel."""

    colors: Array  # (n, 3) uint8
    transparent: Array  # (n,) bool: the entry stands for transparent pixels
    pixels: Array  # (H, W) uint8 or uint32


def open_image(path: Path, require_size: Callable[[int, int], None]) -> Image.Image:
    """Decode a picture and apply its EXIF orientation.

    `require_size` may refuse it before any pixel is read. For a lossy format, `image.info["lossy"]`
    is set to the format's name.
    """
    with _opened(path) as picture:
        require_size(*picture.size)
        image = picture.decode()
        ImageOps.exif_transpose(image, in_place=True)
        return image


def picture_size(path: Path, require_size: Callable[[int, int], None]) -> tuple[int, int]:
    """Return a picture's width and height from its header, unless `require_size` refuses them."""
    with _opened(path) as picture:
        require_size(*picture.size)
        return picture.size


@contextmanager
def _opened(path: Path) -> Iterator[UnreadPicture]:
    """Open a picture of any format, and turn errors inside the block into a FileError.

    Its content decides the format. Its suffix counts only if the content matches none.
    """
    with translate_image_errors(path), path.open("rb") as stream:
        if not (prefix := stream.read(PREFIX_BYTES)):
            raise DungeonError("the file is empty")
        stream.seek(0)
        layered, claimed = format_by_signature(prefix), format_by_suffix(path.suffix)
        if not layered:
            try:
                # Given a path in place of a stream, Pillow would import every one of its readers.
                image = Image.open(stream, formats=FORMATS)
            except UnidentifiedImageError:
                if not (layered := claimed):
                    raise
                stream.seek(0)
        if layered:
            with translate_image_errors(path, f"{layered.name} file"):
                yield layered.open(stream)
        else:
            yield UnreadPicture(image.size, partial(_decode, image, stream))


def _decode(image: Image.Image, stream: BinaryIO) -> Image.Image:
    """Load the pixels of a picture that Pillow opened from `stream`, and mark it if it is lossy."""
    format = image.format
    if format == "BMP" and image.mode in ("1", "L"):
        stream.seek(0)
        image = _open_grey_palette_bmp(stream.read())
    image.load()
    lossy = format in ("JPEG", "MPO") or (format == "WEBP" and _is_lossy_webp(stream))
    if lossy or image.info.get("compression") == "jpeg":
        image.info["lossy"] = "lossy WebP" if format == "WEBP" else "JPEG"
    return image


def require_area(width: int, height: int) -> None:
    """Raise if a picture of this size has too many pixels."""
    if width * height > MAX_SIDE**2:
        raise DungeonError(f"{width}×{height} is {_TOO_LARGE}")


def normalize_mode(image: Image.Image) -> Image.Image:
    """Convert a picture to mode P, RGB or RGBA, dropping alpha that is all 0 or all 255."""
    if image.mode.startswith("I"):
        wide = np.asarray(image)
        grey = Image.fromarray(
            (wide >> 8 if image.mode != "I" or wide.max() > 255 else wide).astype("u1")
        )
        if "transparency" in image.info:
            grey.putalpha(Image.fromarray(wide != image.info["transparency"]))
        image = grey
    if not image.has_transparency_data:
        return image if image.mode in ("P", "RGB") else image.convert("RGB")
    rgba = image if image.mode == "RGBA" else image.convert("RGBA")
    # Programs that ignore alpha often write zeros there.
    if rgba.getchannel("A").getextrema() in ((0, 0), (255, 255)):
        return rgba.convert("RGB")
    return rgba


def on_white(image: Image.Image) -> Image.Image:
    """Convert a `normalize_mode` picture to RGB, as it would look on white paper."""
    if image.mode == "RGBA":
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    return image if image.mode == "RGB" else image.convert("RGB")


def thumbnail(image: Image.Image, side: int) -> tuple[Image.Image, int]:
    """Downsample to at most `side` pixels without mixing colours; also return the factor."""
    step = 1 + max(image.size) // side
    size = image.width // step or 1, image.height // step or 1
    area = 0, 0, min(size[0] * step, image.width), min(size[1] * step, image.height)
    return image.resize(size, Image.Resampling.NEAREST, area), step


def palette_of(image: Image.Image) -> Array:
    """Return the palette of a mode P picture as (256, 3) uint8, padded with black."""
    colors = np.zeros((256, 3), np.uint8)
    listed = np.reshape(image.getpalette() or (), (-1, 3))
    colors[: len(listed)] = listed
    return colors


def index_colors(image: Image.Image) -> IndexedImage:
    """Convert a `normalize_mode` picture to indexed form, to work on each colour only once."""
    if image.mode == "P":
        colors, merged = np.unique(palette_of(image), axis=0, return_inverse=True)
        pixels = lookup(merged.ravel().astype(np.uint8), np.asarray(image))
        return IndexedImage(colors, np.zeros(len(colors), bool), pixels)
    numbers = np.zeros(_TRANSPARENT + 1, np.uint32)  # packed colour -> index + 1; sparsely written
    found: list[Array] = []
    count = 0
    pixels = np.empty((image.height, image.width), np.uint8)
    rows = max(1, _STRIP_PIXELS // image.width)
    for top in range(0, image.height, rows):
        strip = image.crop((0, top, image.width, min(top + rows, image.height)))
        raw = np.frombuffer(strip.tobytes("raw", "RGBA" if image.mode == "RGBA" else "RGBX"), "<u4")
        packed = raw & 0xFFFFFF
        if image.mode == "RGBA":
            packed[raw < 1 << 31] = _TRANSPARENT
        if not (numbered := numbers.take(packed)).all():
            found.append(distinct(packed[numbered == 0]))
            numbers[found[-1]] = count + 1 + np.arange(len(found[-1]))
            count += len(found[-1])
            numbered = numbers.take(packed)
            if count > 256:
                pixels = pixels.astype(np.uint32, copy=False)
        pixels[top : top + rows] = (numbered - 1).reshape(-1, image.width)
    channels = np.concatenate(found).astype("<u4").view(np.uint8).reshape(-1, 4)
    return IndexedImage(channels[:, :3], channels[:, 3] > 0, pixels)


def _is_lossy_webp(stream: BinaryIO) -> bool:
    """Scan a WebP file's RIFF chunks for lossy (VP8) data, which Pillow does not report."""
    stream.seek(12)
    while len(header := stream.read(8)) == 8:
        name, size = struct.unpack("<4sI", header)
        if name in (b"VP8 ", b"VP8L"):
            return bool(name == b"VP8 ")
        # The chunks of an animation's frame lie inside it, after 16 bytes.
        stream.seek(16 if name == b"ANMF" else size + size % 2, SEEK_CUR)
    return False


def _open_grey_palette_bmp(bmp: bytes) -> Image.Image:
    """Open a BMP whose palette is all greys, for which Pillow misjudges the bit depth.

    The first entry is tinted so that Pillow keeps the palette, and restored afterwards.
    """
    first_blue = 14 + struct.unpack_from("<I", bmp, 14)[0]
    tinted = bmp[:first_blue] + b"\1" + bmp[first_blue + 1 :]
    image = Image.open(BytesIO(tinted), formats=["BMP"])
    image.putpalette([0, 0, 0, *(image.getpalette() or [])[3:]])
    return image


@contextmanager
def translate_image_errors(path: Path | str, noun: str = "picture") -> Iterator[None]:
    """Turn any error from decoding a picture into a FileError with advice, and mute warnings."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except FileError:
        raise
    except DungeonError as error:
        raise FileError(path, str(error)) from None
    except Image.DecompressionBombError:
        raise FileError(path, f"the picture is {_TOO_LARGE}") from None
    except UnidentifiedImageError:
        raise FileError(path, "not a picture that can be read; save it as BMP or PNG") from None
    except MemoryError:
        raise
    except Exception as error:  # Pillow's readers raise a dozen types for damaged files
        if isinstance(error, OSError) and error.errno not in (None, 0, EINVAL):  # a wrong seek
            raise FileError(path, error) from None
        fault = "stored in an unusual way" if "nsupported" in str(error) else "cut off or damaged"
        # What struct says of its buffer means nothing to a user.
        detail = "" if isinstance(error, struct.error) else f" ({error})"
        cause = f"the {noun} is {fault}{detail}; save it again as BMP or PNG"
        raise FileError(path, cause) from None
