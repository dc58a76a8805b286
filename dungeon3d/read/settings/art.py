"""Textures and sprite sheets."""

import math
from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias
from weakref import WeakValueDictionary

import numpy as np
from PIL import Image

from ...errors import DungeonError, FileError
from ...grid import Bytes
from ...level.tiles import Art
from ...values import Color
from ..image import FORMATS, explained, normalized, open_image
from ..reading import require_file

MAX_SIDE = 4096
MAX_TEXTURES = 16  # of the largest size, which take 1 GB
MAX_PICTURES = 256  # in one sheet: the layers that OpenGL 3.3 promises
MOSAIC = 4  # cells a side of the texture that variants are laid out in
_SHUFFLE = np.array([(0, 5, 2, 15), (6, 11, 4, 9), (13, 8, 3, 14), (7, 10, 1, 12)])
_MAGENTA = (255, 0, 255)
_KEY_TOLERANCE = 8  # for 16-bit files, whose channels are rounded
_LOSSY_KEY_TOLERANCE = 72

Key: TypeAlias = Color | int | Literal["alpha", "default", "none"]


class Sheet(NamedTuple):
    frames: int = 1
    directions: int = 1
    key: Key = "none"  # what is transparent
    variants: int = 1  # side by side


# While an older level holds a picture, reloading costs nothing unless the file changed.
_loaded: WeakValueDictionary[object, Art] = WeakValueDictionary()


def load_art(path: Path, sheet: Sheet) -> Art:
    """Reads only the file's header. The pixels are decoded when they are first asked for."""
    status = require_file(path)
    identity = path, status.st_ino, status.st_size, status.st_mtime_ns, sheet
    art = _loaded.get(identity) or _described(path, sheet)
    _loaded[identity] = art
    return art


def decode_all(arts: Sequence[Art]) -> None:
    if sum(math.prod(art.size) * art.pictures for art in arts) > MAX_TEXTURES * MAX_SIDE**2:
        raise DungeonError(
            f"the art of the painted tiles is over the limit of {MAX_TEXTURES} pictures "
            f"of {MAX_SIDE}×{MAX_SIDE} pixels in area; make the largest smaller"
        )
    for art in arts:
        _ = art.pixels


def is_on_white(art: Art) -> bool:
    """Something was drawn on a paint program's paper, and that paper still shows."""
    picture = art.still
    return bool((picture[[0, 0, -1, -1], [0, -1, 0, -1]] == 255).all() and picture.min() < 255)


@lru_cache(maxsize=256)  # so that settings which are read again equal those before
def plain_art(color: Color, is_sprite: bool) -> Art:
    """What a tile without a texture looks like: its colour, as a diamond if it is a sprite."""
    pixels = np.full((16, 16, 4), (*color, 255), np.uint8)
    if is_sprite:
        from_middle = np.abs(np.arange(16) - 7.5)
        pixels[from_middle[:, None] + 2 * from_middle > 9, 3] = 0
    return Art(lambda: pixels[None, None], (16, 16))


def _require_size(width: int, height: int) -> None:
    if max(width, height) > MAX_SIDE:
        raise DungeonError(f"{width}×{height} is over the limit of {MAX_SIDE} pixels a side")


def _described(path: Path, sheet: Sheet) -> Art:
    # Given a path in place of a stream, Pillow would import every one of its readers.
    with explained(path), path.open("rb") as stream:
        width, height = Image.open(stream, formats=FORMATS).size
        _require_size(width, height)
    if sheet.variants > 1:
        side = width // sheet.variants
        if width % sheet.variants or max(side, height) * MOSAIC > MAX_SIDE:
            raise FileError(
                path,
                f"{width}×{height} pixels do not divide into variants = {sheet.variants} across, "
                f"each at most {MAX_SIDE // MOSAIC} a side",
            )
        size = side * MOSAIC, height * MOSAIC
        return Art(partial(_mosaic, path, sheet.variants), size, path=path, cells=MOSAIC)
    if width % sheet.frames or height % sheet.directions:
        _decode(path, sheet)  # raises, unless it does divide once it is turned upright
    size = -(-width // sheet.frames), -(-height // sheet.directions)
    return Art(partial(_decode, path, sheet), size, sheet.frames * sheet.directions, path)


def _decode(path: Path, sheet: Sheet) -> Bytes:
    image = open_image(path, _require_size)
    width, spare_x = divmod(image.width, sheet.frames)
    height, spare_y = divmod(image.height, sheet.directions)
    if spare_x or spare_y:
        raise FileError(
            path,
            f"{image.width}×{image.height} pixels do not divide into frames = {sheet.frames} "
            f"across and directions = {sheet.directions} down",
        )
    if isinstance(sheet.key, int) and image.mode != "P":
        raise FileError(path, f"it has no palette, so transparent = {sheet.key} means nothing")
    pixels = _keyed(image, sheet.key).reshape(sheet.directions, height, sheet.frames, width, 4)
    return np.ascontiguousarray(pixels.swapaxes(1, 2))


def _mosaic(path: Path, variants: int) -> Bytes:
    """One texture, so that faces stay merged and every program can show them."""
    rows = _decode(path, Sheet(frames=variants))[0, _SHUFFLE % variants]
    return np.concatenate([np.concatenate(row, axis=1) for row in rows])[None, None]


def _keyed(image: Image.Image, key: Key) -> np.ndarray:
    plain = normalized(image)
    pixels = np.array(plain.convert("RGBA"))
    if key == "default":
        key = "alpha" if plain.mode == "RGBA" else 0 if image.mode == "P" else _MAGENTA
    if key == "none":
        pixels[..., 3] = 255
    elif isinstance(key, int):
        pixels[np.asarray(image) == key, 3] = 0
    elif key != "alpha":
        tolerance = _LOSSY_KEY_TOLERANCE if "lossy" in image.info else _KEY_TOLERANCE
        pixels[(np.abs(pixels[..., :3] - np.array(key, np.int16)) <= tolerance).all(axis=2), 3] = 0
    return pixels
