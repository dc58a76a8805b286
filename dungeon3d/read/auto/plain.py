"""Two or three plain colours, with or without marks: as pixels, enlarged, or as free shapes."""

import numpy as np

from ...grid import Bytes, CellGrid, lookup
from ..picture.enlargement import probes
from ..picture.misreads import stretches
from .blobs import label, sizes_of
from .blocks import mark_doors
from .cells.fitting import fit_cells
from .cells.marks import mark_start
from .cells.roles import tiles_of
from .guess import Guess, doors_found
from .ink.drawing import Drawing
from .sheet import Sheet

_PLAIN = 0.85  # of the picture is in its paints themselves, at the least
_LEAST_SIGN = 12  # pixels to a square in which a door sign can be made out
_FEW_PIXELS = 160  # a side
_FEWEST_CELLS = 64  # along the longer side of free shapes
_WORKING_SIDE = 1400


def read_enlarged_plain(sheet: Sheet, drawings: list[Drawing]) -> Guess | None:
    if not (found := sheet.enlargement):
        return None
    small, cells = sheet.reduced(found), found.cells
    if not _is_plain(small):
        return None
    grid, findings, unsure = tiles_of(small.labels, small)
    kind = "plain colours, enlarged"
    is_floor = grid == sheet.settings.index("floor")
    if not is_floor.any():
        return None
    for drawing in drawings if cells.cell >= _LEAST_SIGN else ():
        is_on_paper = probes(drawing.darkness, cells, 3)[is_floor].mean() < 128
        if is_on_paper and (doors := mark_doors(grid, cells, drawing, drawing.tone)):
            kind, findings = "a tabletop map of solid blocks", [*findings, doors_found(doors)]
    findings += mark_start(grid, cells, sheet)
    return Guess(kind, grid, cells, findings, unsure + sheet.smears(found))


def read_plain(sheet: Sheet) -> Guess | None:
    if not _is_plain(sheet):
        return None
    cells = sheet.placed(CellGrid.over(sheet.image.size, 1))
    if not cells.is_pixels or not (sheet.settings.fixed_cell or _is_pixel_art(sheet)):
        return _read_shapes(sheet)
    grid, findings, unsure = tiles_of(sheet.labels, sheet)
    return Guess("plain colours", grid, cells, findings + mark_start(grid, cells, sheet), unsure)


def _read_shapes(sheet: Sheet) -> Guess | None:
    step = 1 + max(sheet.image.size) // _WORKING_SIDE
    tiles, findings, unsure = tiles_of(sheet.labels[step // 2 :: step, step // 2 :: step], sheet)
    cell = min(_passage(tiles, sheet) / 3, max(tiles.shape) / _FEWEST_CELLS)
    guess = fit_cells("shapes in plain colours", tiles, step, sheet, cell)
    floors = sizes_of(label(guess.grid == sheet.settings.index("floor")))
    if not sheet.paints.is_crisp and floors.max() < max(floors.sum(), guess.grid.size / 5) / 5:
        return None  # specks, such as stars or lettering
    return guess.remarking(findings + mark_start(guess.grid, guess.cells, sheet), unsure)


def _is_plain(sheet: Sheet) -> bool:
    return bool(len(sheet.paints.colors) > 1 and sheet.paints.shares[:5].sum() >= _PLAIN)


def _is_pixel_art(sheet: Sheet) -> bool:
    """Whether it is small, or has many details of a pixel or two that are not blends."""
    lengths, _ = stretches(sheet.labels)
    if max(sheet.image.size) <= _FEW_PIXELS or not len(lengths):
        return True
    has_details = (lengths <= 2).mean() > 0.1
    return bool(has_details and (sheet.paints.is_crisp or np.count_nonzero(lengths > 2) < 10))


def _passage(tiles: Bytes, sheet: Sheet) -> float:
    """The width of a narrow part of the floor."""
    is_floor = lookup(sheet.settings.of_kind("floor"), tiles)
    lengths, _ = stretches(is_floor, of=True)
    return float(np.percentile(lengths, 20)) if len(lengths) else max(tiles.shape) / 16
