"""Load models, and textures and sprite sheets, whose pixels are decoded lazily."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias
from weakref import WeakValueDictionary

import numpy as np
from PIL import Image

from ...errors import DungeonError, FileError
from ...grid import Bytes
from ...level.art import GLOW_ALPHA, HOLE_ALPHA, Art, Frames
from ...level.voxels import EMPTY, Voxels
from ...values import Color
from ..image import normalize_mode, open_image, picture_size
from ..reading import require_file
from ..vox import read_vox

MAX_SIDE = 4096  # pixels
MAX_TEXTURES = 16  # a level's art may total this many of the largest size, which is 1 GB
MAX_PICTURES = 256  # in one sprite sheet: the array texture layers that OpenGL 3.3 guarantees
MOSAIC = 4  # cells per side of the mosaic texture in which variants are laid out
# The variant at each position of the mosaic, modulo their number.
_SHUFFLE = np.array([(0, 5, 2, 15), (6, 11, 4, 9), (13, 8, 3, 14), (7, 10, 1, 12)])
_MAGENTA = (255, 0, 255)
_KEY_TOLERANCE = 8  # of 255; allows for the rounded channels of 16-bit files
_LOSSY_KEY_TOLERANCE = 72  # of 255; allows for compression artefacts

# What is transparent: a colour, a palette index, or a mode. "holes" is "alpha" for a picture
# that has any, or pixels that shine, and "none" for any other.
ColorKey: TypeAlias = Color | int | Literal["alpha", "default", "holes", "none"]


class SheetLayout(NamedTuple):
    """How an art file divides into pictures, and which of its pixels are transparent."""

    frames: Frames = Frames()  # across
    directions: int = 1  # viewing angles, down
    key: ColorKey = "none"
    variants: int = 1  # alternative textures, across

    @property
    def columns(self) -> int:
        """The number of frames of all kinds."""
        return sum(self.frames)


# While an older level holds a picture, reloading costs nothing unless the file changed.
_loaded: WeakValueDictionary[object, Art] = WeakValueDictionary()


def load_art(path: Path | Art, layout: SheetLayout | None) -> Art:
    """Return the cached or new Art for a file. Only its header is read until pixels are needed.

    With no layout, the file is a model. Art that a reader made is returned as it is.
    """
    if isinstance(path, Art):
        return path
    status = require_file(path)
    if layout and path.suffix.lower() == ".vox":
        raise FileError(path, "not a picture; give it as the tile's model, not its texture")
    identity = path, status.st_ino, status.st_size, status.st_mtime_ns, layout
    art = _loaded.get(identity) or (
        _art_from_header(path, layout) if layout else _model_art(read_vox(path), path)
    )
    _loaded[identity] = art
    return art


def decode_all(arts: Sequence[Art]) -> None:
    """Decode these pictures, or raise if their total area is over the limit."""
    if sum(math.prod(art.size) * art.pictures for art in arts) > MAX_TEXTURES * MAX_SIDE**2:
        raise DungeonError(
            f"the art of the painted tiles is over the limit of {MAX_TEXTURES} pictures "
            f"of {MAX_SIDE}×{MAX_SIDE} pixels in area; make the largest smaller"
        )
    for art in arts:
        _ = art.pixels


def is_on_white(art: Art) -> bool:
    """Return whether a picture has opaque white corners and something drawn between them."""
    picture = art.still
    return bool((picture[[0, 0, -1, -1], [0, -1, 0, -1]] == 255).all() and picture.min() < 255)


# The functions that derive art are cached, so that reloaded settings equal those before.
@lru_cache(maxsize=256)
def plain_art(color: Color, is_sprite: bool) -> Art:
    """Make the fallback art of an untextured tile: flat colour, or a diamond for a sprite."""
    pixels = np.full((16, 16, 4), (*color, 255), np.uint8)
    if is_sprite:
        from_middle = np.abs(np.arange(16) - 7.5)
        pixels[from_middle[:, None] + 2 * from_middle > 9, 3] = 0
    return Art(lambda: pixels[None, None], (16, 16))


@lru_cache(maxsize=32)
def railing_art(color: Color) -> Art:
    """Make the fallback art of an untextured fence: two rails and four posts in one colour."""
    pixels = np.full((16, 32, 4), (*color, 0), np.uint8)
    pixels[[0, 1, 12], :, 3] = pixels[:, 3::8, 3] = pixels[:, 4::8, 3] = 255
    return Art(lambda: pixels[None, None], (32, 16))


@lru_cache(maxsize=32)
def tinted_art(art: Art, color: Color) -> Art:
    """Return art with its light and shade kept, and `color` as its mean colour."""
    if art.voxels:
        kinds, colors = art.voxels
        shades = colors.mean(axis=-1, keepdims=True) / max(colors[kinds != EMPTY].mean(), 1)
        return _model_art(Voxels(kinds, np.minimum(shades * color, 255).astype("u1")), art.path)

    def decode() -> Bytes:
        pixels = art.pixels.copy()
        shade = pixels[..., :3].mean(axis=-1, keepdims=True) / max(art.mean_color.mean(), 1)
        pixels[..., :3] = np.minimum(shade * color, 255)
        return pixels

    return replace(art, decode=decode)


@lru_cache(maxsize=32)
def last_frame(art: Art) -> Art:
    """Return the last picture of a sheet's top row, as a still."""
    return Art(lambda: art.pixels[:1, -1:], art.size, path=art.path)


@lru_cache(maxsize=32)
def front_view(model: Art) -> Art:
    """Return a model's art as a flat picture."""
    return replace(model, voxels=None)


def _model_art(voxels: Voxels, path: Path | None) -> Art:
    """Return the art of a model. Its picture, for icons and maps, is its front view."""
    high, _, wide = voxels.kinds.shape
    return Art(lambda: voxels.front_view()[None, None], (wide, high), path=path, voxels=voxels)


def _require_size(width: int, height: int) -> None:
    if max(width, height) > MAX_SIDE:
        raise DungeonError(f"{width}×{height} is over the limit of {MAX_SIDE} pixels a side")


def _art_from_header(path: Path, layout: SheetLayout) -> Art:
    """Validate a file's size against its layout, and return an Art that decodes on demand."""
    width, height = picture_size(path, _require_size)
    if layout.variants > 1:
        side = width // layout.variants
        if width % layout.variants or max(side, height) * MOSAIC > MAX_SIDE:
            raise FileError(
                path,
                f"{width}×{height} pixels do not divide into variants = {layout.variants} across, "
                f"each at most {MAX_SIDE // MOSAIC} a side",
            )
        size = side * MOSAIC, height * MOSAIC
        return Art(partial(_decode_mosaic, path, layout.variants), size, path=path, squares=MOSAIC)
    if width % layout.columns or height % layout.directions:
        _decode(path, layout)  # raises, unless it does divide once it is turned upright
    size = -(-width // layout.columns), -(-height // layout.directions)
    return Art(
        partial(_decode, path, layout),
        size,
        layout.columns * layout.directions,
        path,
        layout.frames,
    )


def _decode(path: Path, layout: SheetLayout) -> Bytes:
    """Decode a sprite sheet to (directions, frames, height, width, 4) RGBA."""
    image = open_image(path, _require_size)
    width, spare_x = divmod(image.width, layout.columns)
    height, spare_y = divmod(image.height, layout.directions)
    if spare_x or spare_y:
        raise FileError(
            path,
            f"{image.width}×{image.height} pixels do not divide into frames = {layout.columns} "
            f"across and directions = {layout.directions} down",
        )
    if isinstance(layout.key, int) and image.mode != "P":
        raise FileError(path, f"it has no palette, so transparent = {layout.key} means nothing")
    pixels = _apply_color_key(image, layout.key).reshape(
        layout.directions, height, layout.columns, width, 4
    )
    return np.ascontiguousarray(pixels.swapaxes(1, 2))


def _decode_mosaic(path: Path, variants: int) -> Bytes:
    """Tile a texture's variants into one, so that faces stay merged and exports need no shader."""
    rows = _decode(path, SheetLayout(Frames(variants)))[0, _SHUFFLE % variants]
    return np.concatenate([np.concatenate(row, axis=1) for row in rows])[None, None]


def _apply_color_key(image: Image.Image, key: ColorKey) -> np.ndarray:
    """Return (H, W, 4) RGBA pixels, with those that match the key made transparent."""
    plain = normalize_mode(image)
    pixels = np.array(plain.convert("RGBA"))
    if key == "default":
        key = "alpha" if plain.mode == "RGBA" else 0 if image.mode == "P" else _MAGENTA
    if key == "holes":
        least = pixels[..., 3].min()
        key = "alpha" if least < HOLE_ALPHA or least == GLOW_ALPHA else "none"
    if key == "none":
        pixels[..., 3] = 255
    elif isinstance(key, int):
        pixels[np.asarray(image) == key, 3] = 0
    elif key != "alpha":
        tolerance = _LOSSY_KEY_TOLERANCE if "lossy" in image.info else _KEY_TOLERANCE
        pixels[(np.abs(pixels[..., :3] - np.array(key, np.int16)) <= tolerance).all(axis=2), 3] = 0
    return pixels
