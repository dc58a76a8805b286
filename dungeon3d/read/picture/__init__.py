"""Read a level from a picture, with the colours and cell size of its settings or by guessing."""

from functools import partial
from pathlib import Path

from PIL import Image, ImageOps

from ...errors import DungeonError
from ...grid import CellGrid
from ...level import require_size
from ...level.settings import Settings
from ..image import normalize_mode, open_image, require_area, translate_image_errors
from ..reading import Reading
from .painting import read_painting


def read_picture_file(path: Path, settings: Settings) -> Reading:
    """Read a level from a picture file."""
    image = open_image(path, partial(_require_size, settings))
    return _read_decoded(image, settings, str(path))


def read_image(image: Image.Image, settings: Settings) -> Reading:
    """Read a level from a PIL image."""
    with translate_image_errors("the picture"):
        _require_size(settings, *image.size)
        upright = ImageOps.exif_transpose(image)
    return _read_decoded(upright, settings, "LEVEL")


def _require_size(settings: Settings, width: int, height: int) -> None:
    """Raise if the picture is empty, or it or the level it would give is over the size limit."""
    if not width or not height:
        raise DungeonError("the picture is empty")
    require_area(width, height)
    if (cell := settings.fixed_cell) is not None:
        rows, cols = CellGrid.over((width, height), cell, settings.offset).shape
        require_size(cols, rows, "; if it is painted large, say so with --cell N or --auto")


def _read_decoded(image: Image.Image, settings: Settings, level_name: str) -> Reading:
    """Read a decoded picture directly if its cell size is known, or else through `auto`.

    `level_name` stands for the file in the commands that messages suggest.
    """
    lossy, image = image.info.get("lossy", ""), normalize_mode(image)
    if settings.offset and any(map(float.__ge__, settings.offset, image.size)):
        raise DungeonError(f"the offset lies beyond its {image.width}×{image.height} pixels")
    if not settings.auto and (cell := settings.fixed_cell):
        cells = CellGrid.over(image.size, cell, settings.offset)
        return read_painting(image, lossy, cells, settings, level_name)._replace(painting=image)

    from ..auto import guess_picture  # it needs scipy, which is slow to import

    reading = guess_picture(image, lossy, settings, level_name)
    return reading._replace(painting=reading.painting or image)
