"""Find and report the colours that mean no tile."""

import numpy as np

from ...errors import count_with_noun
from ...grid import Array, Bytes, CellGrid, Mask, true_cells
from ...level import Level, UnknownColors
from ...level.colors import hex_color
from ...options import THEME_NAMES
from ..image import IndexedImage
from ..settings import theme_colors
from .colors import UNKNOWN_COLOR

LISTED_COLORS = 4  # the most that a message names
_PHOTO_COLORS = 5000  # more unknown colours than this suggest a photo


def find_unknown_colors(
    picture: IndexedImage, tiles: Bytes, found: Mask, cells: CellGrid
) -> UnknownColors:
    """Pair each cell in the mask `found` with the colour of one of its unknown pixels."""
    if cells.is_pixels:
        return UnknownColors(found, picture.colors[picture.pixels[found]])
    numbered: Array = (picture.pixels + np.uint32(1)) * (tiles == UNKNOWN_COLOR)
    highest = cells.gather(np.maximum, numbered, numbered.dtype)
    return UnknownColors(found, picture.colors[highest[found] - 1])


def unknown_color_notes(level: Level) -> list[str]:
    """Warn of the commonest unknown colours, with the count and first position of each."""
    if not (unknown := level.source.unknown_colors):
        return []
    red, green, blue = unknown.colors.T
    packed = red.astype(np.int32) << 16 | green.astype(np.int32) << 8 | blue
    codes, counts = np.unique(packed, return_counts=True)
    if len(codes) > _PHOTO_COLORS:
        return [f"{len(codes):,} colours mean no tile; this looks like a photo, not a level"]
    cols, rows = true_cells(unknown.cells)
    unit = "pixel" if level.source.cells and level.source.cells.is_pixels else "cell"
    notes = []
    for index in np.argsort(-counts, kind="stable")[:LISTED_COLORS]:
        first = int((packed == codes[index]).argmax())
        color = hex_color(unknown.colors[first])
        themed = theme_colors().get(tuple(unknown.colors[first].tolist()))
        notes.append(
            f"{color} is no tile's colour and is left empty: "
            f"{count_with_noun(counts[index], unit)}, "
            f"the first at {level.source.place_name(cols[first], rows[first])}; "
            f'repaint it, or say which tile it is with --color "TILE={color}"'
            + (f"; with --theme {THEME_NAMES[0]} or any other, it is {themed}" if themed else "")
        )
    if len(codes) > LISTED_COLORS:
        notes.append(f"and {count_with_noun(len(codes) - LISTED_COLORS, 'more such colour')}")
    return notes
