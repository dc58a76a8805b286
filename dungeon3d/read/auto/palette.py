"""Pictures in the tiles' own colours: a level as it is, or an enlarged one."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...grid import Bytes, CellGrid, lookup
from ...level.tiles import NOTHING
from ..image import index_colors
from ..picture.colors import STRAY, classify
from ..picture.enlargement import probes
from ..picture.misreads import is_painted_large
from ..picture.painting import SAFE_LOSSY_CELL, read_painting
from ..reading import Reading
from .blobs import rim_of, thumbnail
from .guess import Guess
from .sheet import Sheet, is_vivid

_PLAIN = 0.7  # of a large picture is in its paints themselves, at the least
_SMALL = 160  # pixels a side
_WORKING_SIDE = 1600
_SHARP = 0.15  # the width of an edge, in cells
_MIXED = 0.4
_TINT = 150  # of 255, in every channel
_BLACK = 72  # of 255, in every channel
_CERTAIN = 8  # ΔE: another floor, such as water, counts only in its very colour


@dataclass(frozen=True, eq=False)
class Painting:
    sheet: Sheet
    label: str
    paint_tiles: Bytes  # for each of the sheet's paints
    is_bare: bool  # next to all of it is floor or blank

    @cached_property
    def step(self) -> int:
        """The picture's pixels to one of `tiles`."""
        return 1 + max(self.sheet.image.size) // _WORKING_SIDE

    @cached_property
    def tiles(self) -> Bytes:
        """The tile of each pixel by its colour alone, except that black is wall."""
        settings = self.sheet.settings
        picture = index_colors(thumbnail(self.sheet.image, _WORKING_SIDE)[0])
        tiles = classify(picture.colors, settings).tiles
        is_black = (picture.colors.max(axis=1) < _BLACK) & np.isin(tiles, (NOTHING, STRAY))
        if settings.chosen_colors.get((0, 0, 0)) != NOTHING:
            tiles[is_black] = settings.index("wall")
        if self.sheet.erased:
            is_erased = (picture.colors == self.sheet.erased).all(axis=1)
            tiles[is_erased] = settings.chosen_colors.get("transparent", NOTHING)
        return lookup(tiles, picture.pixels)

    def is_large(self, thinnest: int) -> bool:
        sheet, settings = self.sheet, self.sheet.settings
        if settings.fixed_cell:
            return settings.fixed_cell > 1
        if sheet.paints.is_crisp:
            return is_painted_large(lookup(self.paint_tiles, sheet.labels), settings, thinnest)
        return is_painted_large(self.tiles, settings, thinnest, blurred=True)

    def read(self, cells: CellGrid) -> Reading:
        sheet = self.sheet
        lossy = "reduction" if sheet.is_reduced else sheet.lossy  # it has no blends to trace
        return read_painting(sheet.original, lossy, cells, sheet.settings, self.label)


def find_painting(sheet: Sheet, label: str) -> Painting | None:
    """If its floor is in a floor's colour, and it is more than a drawing in two colours."""
    sheet = _on_blank_paper(sheet)
    settings, (colors, shares, is_crisp) = sheet.settings, sheet.paints
    tiles, distances = classify(colors, settings)
    tiles[sheet.is_erased] = settings.chosen_colors.get("transparent", NOTHING)
    if not is_crisp and shares.sum() < _PLAIN and max(sheet.image.size) > _SMALL:
        return None

    def share(*kinds: str) -> float:
        return float(shares @ lookup(settings.of_kind(*kinds), tiles))

    is_meant = (distances < _CERTAIN) & (is_vivid(colors) | (sheet.chosen_tiles != STRAY))
    is_floor = (tiles == settings.index("floor")) | is_meant
    is_floor &= lookup(settings.of_kind("floor"), tiles)
    has_own_floor = (is_floor & (sheet.chosen_tiles == STRAY)).any()
    if not has_own_floor and np.count_nonzero(shares > 0.002) <= 3 and not share("door", "sprite"):
        return None  # the user's colours for a drawing

    is_white = (tiles == NOTHING) & (colors.max(axis=1) >= _BLACK)
    white, black = shares @ is_white, shares @ ((tiles == NOTHING) & ~is_white)
    floor, strays, painted = (
        shares @ each for each in (is_floor, tiles == STRAY, tiles != NOTHING)
    )
    if not floor or floor < 0.08 * painted or floor < 0.25 * min(white, black):
        return None  # a few marks on a drawing
    if strays > 0.6 * painted:
        return None
    if share("wall") > floor / 25 or share("sprite", "exit", "door") > floor / 999:
        return Painting(sheet, label, tiles, is_bare=False)
    # Without walls it is a floor on blank paper, or else a drawing in two colours.
    is_level = share("wall") or floor > 0.99 or is_white[rim_of(sheet.labels)].mean() > 0.9
    is_level = settings.seal or (is_level and strays < floor / 20)
    return Painting(sheet, label, tiles, is_bare=True) if is_level else None


def _on_blank_paper(sheet: Sheet) -> Sheet:
    """A tint that goes all round a painting's walls means nothing, as white does."""
    settings, (colors, shares, _) = sheet.settings, sheet.paints
    tiles = classify(colors, settings).tiles
    paper = np.abs(colors - np.median(rim_of(sheet.pixels), axis=0)).max(axis=1).argmin()
    is_tint = tiles[paper] == STRAY and colors[paper].min() > _TINT and not sheet.is_erased[paper]
    has_walls = shares @ (tiles == settings.index("wall")) > 0.005
    if not is_tint or not has_walls or sheet.chosen_tiles[paper] != STRAY:
        return sheet
    chosen = settings.chosen_colors | {tuple(colors[paper].tolist()): NOTHING}
    return replace(
        sheet, settings=replace(settings, chosen_colors=chosen), known_paints=sheet.paints
    )


def read_level(painting: Painting) -> Guess:
    sheet = painting.sheet
    cells = sheet.placed(CellGrid.over(sheet.image.size, 1))
    reading = painting.read(cells)
    unsure = [f"whether it is one, as {reading.doubt}"] * bool(reading.doubt)
    return Guess("a level, as it is", reading.grid, cells, (), unsure, by_palette=reading)


def read_enlarged_level(sheet: Sheet, painting: Painting | None, label: str) -> Guess | None:
    """A smooth enlargement is mostly blends, and shows its palette only once it is reduced."""
    if not painting and (sheet.paints.is_crisp or not _has_floor_color(sheet)):
        return None
    if not (found := sheet.enlargement):
        return None
    is_sharp = found.blur < _SHARP
    if (
        found.blur < 2 * _SHARP
        and not sheet.settings.fixed_cell
        and _mixed_share(sheet, found.cells) > _MIXED
    ):
        return None  # freehand, and near a grid by chance
    small = find_painting(sheet.reduced(found), label)
    is_unsmeared = not sheet.lossy or found.cells.cell >= SAFE_LOSSY_CELL
    if painting and (sheet.paints.is_crisp or (is_sharp and is_unsmeared)):
        reading = painting.read(found.cells)  # this finds dabs smaller than a cell too
    elif small:
        reading = small.read(CellGrid.over(small.sheet.image.size, 1))
    else:
        return None
    plain = reading._replace(notes=[])  # those about saving it are for one pixel to a cell
    return Guess(
        "an enlarged level", plain.grid, found.cells, (), sheet.smears(found), by_palette=plain
    )


def _mixed_share(sheet: Sheet, cells: CellGrid) -> float:
    """Of the cells that are not blank paper, those that an edge runs through."""
    paints = probes(sheet.labels, cells, 5, 0.75)
    middles = paints[..., 2:3, 2:3]
    is_mixed = (paints != middles).mean(axis=(2, 3)) > 0.15
    is_on_a_border = np.diff(middles[..., 0, 0], axis=0, prepend=0) != 0
    is_on_a_border |= np.diff(middles[..., 0, 0], axis=1, prepend=0) != 0
    return float(is_mixed.sum() / max(is_on_a_border.sum(), 1))


def _has_floor_color(sheet: Sheet) -> bool:
    return sheet.settings.index("floor") in classify(sheet.paints.colors, sheet.settings).tiles
