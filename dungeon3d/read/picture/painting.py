"""From a picture in known colours to a grid of tiles, with notes on what looks unintended."""

import numpy as np
from PIL import Image, ImageFilter

from ...errors import DungeonError, shell_command
from ...grid import Array, CellGrid, histogram, lookup
from ...level.tiles import NOTHING, Settings, hex_color
from ..image import Indexed, index_colors, palette_of
from ..reading import Reading
from .blends import tile_pixels
from .cells import floor_shares, reduce_to_cells
from .colors import EXACT, STRAY, classify
from .grain import grain_of
from .misreads import picture_doubt
from .strays import LISTED_COLORS, find_strays

SAFE_LOSSY_CELL = 16  # pixels
_SMOOTHED_CELL = 4
_SAFE_GRAIN = 3.5  # steps of 255, at one pixel to a cell
_FEW_COLORS = 11  # as many as there are tiles; with more, some may be smears
_SIXTEEN_COLORS = {
    *("#000000", "#800000", "#008000", "#808000", "#000080", "#800080", "#008080", "#808080"),
    *("#C0C0C0", "#FF0000", "#00FF00", "#FFFF00", "#0000FF", "#FF00FF", "#00FFFF", "#FFFFFF"),
}


def read_painting(
    image: Image.Image, lossy: str, cells: CellGrid, settings: Settings, label: str
) -> Reading:
    """Takes a normalized picture. `lossy` names the format that smeared it, if one did."""
    if is_dithered(image):
        lossy = "dithering to 256 colours"
        if cells.cell >= _SMOOTHED_CELL:
            image = image.convert("RGB").filter(ImageFilter.BoxBlur(1))
    picture = index_colors(image)
    counts = histogram(picture.pixels, len(picture.colors))
    meanings = classify(picture.colors, settings)
    meanings.tiles[picture.erased] = settings.chosen_colors.get("transparent", NOTHING)
    has_few_colors = np.count_nonzero(counts) <= _FEW_COLORS
    grain = 0.0 if lossy or has_few_colors else grain_of(picture, meanings.tiles)
    if lossy:  # it has no pure paints for blends to be traced back to
        tiles = lookup(meanings.tiles, picture.pixels)
    else:
        tiles = tile_pixels(picture, counts, meanings, grain)

    grid = tiles
    if not cells.is_pixels:
        sure = lookup((meanings.distances < EXACT) | has_few_colors, picture.pixels)
        grid = reduce_to_cells(tiles, sure, cells, settings, bool(lossy))
    doubt = picture_doubt(picture, counts, tiles, grid, cells, settings)
    strays = None
    if (stray_cells := grid == STRAY).any():
        strays = find_strays(picture, tiles, stray_cells, cells)
        grid = grid * ~stray_cells
    if not grid.any():
        raise DungeonError(_no_tile_message(picture, counts, label))

    notes = _smear_notes(lossy, grain, cells.cell)
    if image.mode == "P" and _is_sixteen_color_save(image, picture, counts):
        notes.append(
            "a 16-colour save turns doors, exits and treasure into other colours; "
            "if some are missing, paint them again and save as 24-bit BMP or PNG"
        )
    has_strokes = settings.walls != "square" and cells.cell > 1
    shares = floor_shares(tiles, grid, cells, settings) if has_strokes else None
    return Reading(grid, notes, cells, strays, doubt, floor_shares=shares)


def _smear_notes(lossy: str, grain: float, cell: float) -> list[str]:
    cure = "or paint it 16 pixels to a cell and use --cell 16"
    if lossy and cell < SAFE_LOSSY_CELL:
        return [
            f"{lossy} smears colours, so lamps, doors and the start may be lost or misplaced; "
            f"save the original as PNG or BMP, {cure}"
        ]
    if grain > _SAFE_GRAIN * min(cell, _SMOOTHED_CELL):
        return [
            "the picture is grainy, so a few cells may be taken for other tiles; "
            f"save it without noise, {cure}"
        ]
    return []


def is_dithered(image: Image.Image) -> bool:
    """MS Paint's GIF and the web palette have six steps of red and blue, and mix the rest."""
    if image.mode != "P":
        return False
    used = palette_of(image)[np.flatnonzero(image.histogram())]
    return len(used) > _FEW_COLORS and not (used[:, ::2] % 51).any()


def _is_sixteen_color_save(image: Image.Image, picture: Indexed, counts: Array) -> bool:
    listed = {hex_color(color) for color in palette_of(image)}
    used = {hex_color(color) for color in picture.colors[counts > 0]}
    return len(used) > 2 and len(listed) >= 15 and listed <= _SIXTEEN_COLORS


def _no_tile_message(picture: Indexed, counts: Array, label: str) -> str:
    shares = counts * ~picture.erased / counts.sum()
    main = [i for i in np.argsort(-shares, kind="stable")[:LISTED_COLORS] if shares[i] > 0]
    if not main:
        return "no tile found: the whole picture is transparent"
    listed = ", ".join(f"{hex_color(picture.colors[i])} ({shares[i]:.0%})" for i in main)
    return (
        f"no tile found; its main colours are {listed}. Paint grey walls and green floors, say "
        "what the colours mean with --color TILE=COLOR, or have it worked out: "
        + shell_command("view", label, "--auto")
    )
