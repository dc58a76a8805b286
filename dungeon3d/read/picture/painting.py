"""Convert a picture in the tiles' colours to a tile grid, with notes on likely mistakes."""

import numpy as np
from PIL import Image, ImageFilter

from ...errors import DungeonError, retry_command
from ...grid import Array, CellGrid, histogram, lookup
from ...level.colors import hex_color
from ...level.settings import Settings
from ...level.tiles import NOTHING
from ..image import IndexedImage, index_colors, palette_of
from ..reading import Reading
from .blends import classify_pixels
from .cells import open_fractions, reduce_to_cells
from .colors import EXACT_DISTANCE, UNKNOWN_COLOR, classify_colors
from .misreads import find_misread_warning
from .noise import estimate_noise
from .unknown_colors import LISTED_COLORS, find_unknown_colors

SAFE_LOSSY_CELL = 16  # pixels per cell from which compression artefacts do no harm
_SMOOTHED_CELL = 4  # pixels per cell from which dithering and noise average out
_SAFE_NOISE = 3.5  # standard deviation, of 255, at one pixel per cell
_FEW_COLORS = 11  # the number of built-in tiles; with more colours, some may be artefacts
_SIXTEEN_COLORS = {
    *("#000000", "#800000", "#008000", "#808000", "#000080", "#800080", "#008080", "#808080"),
    *("#C0C0C0", "#FF0000", "#00FF00", "#FFFF00", "#0000FF", "#FF00FF", "#00FFFF", "#FFFFFF"),
}


def read_painting(
    image: Image.Image, lossy: str, cells: CellGrid, settings: Settings, level_name: str
) -> Reading:
    """Classify a `normalize_mode` picture's pixels and reduce them to the given cells.

    `lossy` names the lossy format that it was saved in, or is "". `level_name` stands for the file
    in the commands that messages suggest.
    """
    if is_dithered(image):
        lossy = "dithering to 256 colours"
        if cells.cell >= _SMOOTHED_CELL:
            image = image.convert("RGB").filter(ImageFilter.BoxBlur(1))
    picture = index_colors(image)
    counts = histogram(picture.pixels, len(picture.colors))
    matches = classify_colors(picture.colors, settings)
    matches.tiles[picture.transparent] = settings.chosen_colors.get("transparent", NOTHING)
    has_few_colors = np.count_nonzero(counts) <= _FEW_COLORS
    noise = 0.0 if lossy or has_few_colors else estimate_noise(picture, matches.tiles)
    if lossy:  # it has no unmixed colours to trace blends back to
        tiles = lookup(matches.tiles, picture.pixels)
    else:
        tiles = classify_pixels(picture, counts, matches, noise)

    grid = tiles
    if not cells.is_pixels:
        exact = lookup((matches.distances < EXACT_DISTANCE) | has_few_colors, picture.pixels)
        grid = reduce_to_cells(tiles, exact, cells, settings, bool(lossy))
    warning = find_misread_warning(picture, counts, tiles, grid, cells, settings)
    unknown = None
    if (unknown_cells := grid == UNKNOWN_COLOR).any():
        unknown = find_unknown_colors(picture, tiles, unknown_cells, cells)
        grid = grid * ~unknown_cells
    if not grid.any():
        raise DungeonError(_no_tile_message(picture, counts, level_name))

    notes = _quality_notes(lossy, noise, cells.cell)
    if image.mode == "P" and _is_sixteen_color_save(image, picture, counts):
        notes.append(
            "a 16-colour save turns doors, exits and treasure into other colours; "
            "if some are missing, paint them again and save as 24-bit BMP or PNG"
        )
    has_strokes = settings.walls != "square" and cells.cell > 1
    fractions = open_fractions(tiles, grid, cells, settings) if has_strokes else None
    return Reading(grid, notes, cells, unknown, warning, floor_coverage=fractions)


def _quality_notes(lossy: str, noise: float, cell: float) -> list[str]:
    """Warn if lossy compression or noise is too strong for this cell size."""
    cure = "or paint it 16 pixels to a cell and use --cell 16"
    if lossy and cell < SAFE_LOSSY_CELL:
        return [
            f"{lossy} smears colours, so lamps, doors and the start may be lost or misplaced; "
            f"save the original as PNG or BMP, {cure}"
        ]
    if noise > _SAFE_NOISE * min(cell, _SMOOTHED_CELL):
        return [
            "the picture is grainy, so a few cells may be taken for other tiles; "
            f"save it without noise, {cure}"
        ]
    return []


def is_dithered(image: Image.Image) -> bool:
    """Return whether the picture seems dithered to the web-safe or MS Paint GIF palette.

    Both have six levels of red and of blue.
    """
    if image.mode != "P":
        return False
    used = palette_of(image)[np.flatnonzero(image.histogram())]
    return len(used) > _FEW_COLORS and not (used[:, ::2] % 51).any()


def _is_sixteen_color_save(image: Image.Image, picture: IndexedImage, counts: Array) -> bool:
    """Return whether the picture was saved with the 16-colour Windows palette."""
    listed = {hex_color(color) for color in palette_of(image)}
    used = {hex_color(color) for color in picture.colors[counts > 0]}
    return len(used) > 2 and len(listed) >= 15 and listed <= _SIXTEEN_COLORS


def _no_tile_message(picture: IndexedImage, counts: Array, level_name: str) -> str:
    """Format the error for a picture with no tile in it, listing its main colours."""
    fractions = counts * ~picture.transparent / counts.sum()
    main = [i for i in np.argsort(-fractions, kind="stable")[:LISTED_COLORS] if fractions[i] > 0]
    if not main:
        return "no tile found: the whole picture is transparent"
    listed = ", ".join(f"{hex_color(picture.colors[i])} ({fractions[i]:.0%})" for i in main)
    return (
        f"no tile found; its main colours are {listed}. Paint grey walls and green floors, say "
        "what the colours mean with --color TILE=COLOR, or have it worked out: "
        + retry_command(level_name, "--auto")
    )
