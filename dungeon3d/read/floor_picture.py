"""Load the picture that takes the place of all floor textures, and line it up with the cells."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from weakref import WeakValueDictionary
from zlib import crc32

import numpy as np
from PIL import Image

from ..errors import FileError
from ..grid import Bytes, CellGrid
from ..level import Level
from ..level.art import Art
from ..level.colors import hex_color
from .image import MAX_SIDE, normalize_mode, on_white, open_image, require_area

_MAX_STRETCH = 1.4  # ratio of two aspect ratios

# A reload that finds the same pixels gets the same Art, and so keeps its texture and its chunks.
_loaded: WeakValueDictionary[object, Art] = WeakValueDictionary()


def with_floor_picture(level: Level, painting: Image.Image | None) -> Level:
    """Attach the floor picture that the level's settings name, if any, cut to the level's extent.

    `painting` is the picture that the level was read from; None for a text map.
    """
    named, cells = level.settings.floor_picture, level.source.cells
    if named is None:
        return level
    path = named if isinstance(named, Path) else level.path
    if isinstance(named, Path):
        picture = normalize_mode(open_image(named, require_area))
    elif painting:
        picture = painting
    else:
        raise FileError(
            level.label, 'a text map has no "own" floor picture; name a picture\'s file'
        )
    if not (cells and painting and picture.size == painting.size):
        cells = CellGrid(np.array([0.0, picture.width]), np.array([0.0, picture.height]))
    extent = cells.xs[-1] - cells.xs[0], cells.ys[-1] - cells.ys[0]
    width, height = (min(max(round(side), 1), MAX_SIDE) for side in extent)
    picture = on_white(picture)
    identity = path, picture.size, crc32(picture.tobytes()), cells.offset, extent, cells.turn
    art = _loaded.get(identity) or Art(
        partial(_pixels, picture, cells, (width, height)), (width, height), path=path
    )
    _loaded[identity] = art
    return replace(level, floor_picture=art)


def stretch_notes(level: Level) -> list[str]:
    """Warn of a floor picture whose shape is far from the level's."""
    if not level.floor_picture or not isinstance(path := level.settings.floor_picture, Path):
        return []
    width, height = level.floor_picture.size
    if 1 / _MAX_STRETCH < width * level.height / (height * level.width) < _MAX_STRETCH:
        return []
    return [
        f"{path.name} is {width}×{height}, and is stretched out of shape over "
        f"{level.width}×{level.height} cells"
    ]


def _pixels(picture: Image.Image, cells: CellGrid, size: tuple[int, int]) -> Bytes:
    """Return the part of a picture that the cells cover, in the shape of `Art.pixels`."""
    # Cells may reach beyond the picture, and then get the colour of its paper.
    small = np.asarray(picture.resize((64, 64), Image.Resampling.NEAREST))
    paper = np.median(np.concatenate([*small[[0, -1]], *small.swapaxes(0, 1)[[0, -1]]]), axis=0)
    covered = cells.cut_out(picture, size, hex_color(paper.astype(int)))
    return np.asarray(covered.convert("RGBA"))[None, None]
