"""The hash by which a saved run knows that its game is unchanged."""

import hashlib
import zlib
from collections.abc import Sequence

import numpy as np

from ...level import Level
from ...options import THEMES


def game_stamp(levels: Sequence[Level]) -> str:
    """Return a hash of the levels' cells, options and own files.

    Nothing that a later release may change goes into it, such as a theme's art, the page's
    encoding or the order of the tiles, so a run survives an export by that release.
    """
    stamp = hashlib.sha256()
    for level in levels:
        names = np.array([zlib.crc32(tile.name.encode()) for tile in level.tiles], "<u4")
        stamp.update(np.array([names[storey.grid] for storey in level.all_storeys]).tobytes())
        options = sorted((key, str(value)) for key, value in level.source.options.items() if value)
        stamp.update(ascii((level.width, options)).encode())
        for path in sorted(level.inputs):
            if path.is_file() and not path.is_relative_to(THEMES):
                stamp.update(path.read_bytes())
    return stamp.hexdigest()[:16]
