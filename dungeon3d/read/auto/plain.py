"""Read maps in two or three flat colours: one pixel per cell, enlarged, or as free shapes."""

import numpy as np

from ...grid import CellGrid
from ..picture.enlargement import sample_cells
from ..picture.misreads import run_lengths
from .blocks import mark_doors
from .cells.fitting import Scale, fit_cells, passage_width
from .cells.marks import mark_start
from .cells.roles import assign_tiles
from .guess import Guess, door_count_phrase
from .ink.drawing import Drawing
from .morphology import label_regions, label_sizes
from .preprocess import PreparedImage

_MIN_FLAT_FRACTION = 0.85  # of the picture that its five commonest colours cover
_MIN_DOOR_CELL = 12  # pixels per cell from which door symbols can be detected
_PIXEL_ART_SIDE = 160  # pixels; a picture no larger is read at one pixel per cell
_MIN_CELLS = 64  # along the longer side, for free shapes
_WORKING_SIDE = 1400  # pixels; larger pictures are downsampled


def read_enlarged_plain(prepared: PreparedImage, drawings: list[Drawing]) -> Guess | None:
    """Read an upscaled flat-colour map, with door symbols if its cells are large enough."""
    if not (found := prepared.enlargement):
        return None
    small, cells = prepared.downsample(found), found.cells
    if not _is_plain(small):
        return None
    grid, findings, unsure = assign_tiles(small.labels, small)
    kind, is_squares = "plain colours, enlarged", cells.cell == prepared.settings.square_cells
    is_floor = grid == prepared.settings.index("floor")
    if not is_floor.any():
        return None
    for drawing in drawings if cells.cell >= _MIN_DOOR_CELL else ():
        is_on_paper = sample_cells(drawing.darkness, cells, 3)[is_floor].mean() < 128
        if is_on_paper and (doors := mark_doors(grid, cells, drawing, drawing.density)):
            kind, findings = "a tabletop map of solid blocks", [*findings, door_count_phrase(doors)]
            is_squares = True
    findings += mark_start(grid, cells, prepared)
    guess = Guess(kind, grid, cells, findings, unsure + prepared.blur_warnings(found))
    return guess.subdivided(prepared.settings) if is_squares else guess


def read_plain(prepared: PreparedImage) -> Guess | None:
    """Read a flat-colour map at one pixel per cell if it is pixel art, or else as free shapes."""
    if not _is_plain(prepared):
        return None
    cells = prepared.place_cells(CellGrid.over(prepared.image.size, 1))
    if not cells.is_pixels or not (prepared.settings.fixed_cell or _is_pixel_art(prepared)):
        return _read_shapes(prepared)
    grid, findings, unsure = assign_tiles(prepared.labels, prepared)
    return Guess("plain colours", grid, cells, findings + mark_start(grid, cells, prepared), unsure)


def _read_shapes(prepared: PreparedImage) -> Guess | None:
    """Read flat-colour shapes that follow no grid, with about three cells across a passage."""
    step = 1 + max(prepared.image.size) // _WORKING_SIDE
    tiles, findings, unsure = assign_tiles(
        prepared.labels[step // 2 :: step, step // 2 :: step], prepared
    )
    passage = passage_width(tiles, prepared.settings)
    scale = Scale(min(passage / 3, max(tiles.shape) / _MIN_CELLS), passage, is_rough=True)
    guess = fit_cells("shapes in plain colours", tiles, step, prepared, scale)
    floors = label_sizes(label_regions(guess.grid == prepared.settings.index("floor")))
    if not prepared.dominant.is_exact and floors.max() < max(floors.sum(), guess.grid.size / 5) / 5:
        return None  # specks, such as stars or lettering
    return guess.with_remarks(findings + mark_start(guess.grid, guess.cells, prepared), unsure)


def _is_plain(prepared: PreparedImage) -> bool:
    """Return whether a few flat colours, and at least two, make up most of the picture."""
    return bool(
        len(prepared.dominant.colors) > 1
        and prepared.dominant.fractions[:5].sum() >= _MIN_FLAT_FRACTION
    )


def _is_pixel_art(prepared: PreparedImage) -> bool:
    """Return whether the picture is small, or has many 1 or 2 pixel details that are not blends."""
    lengths, _ = run_lengths(prepared.labels)
    if max(prepared.image.size) <= _PIXEL_ART_SIDE or not len(lengths):
        return True
    has_details = (lengths <= 2).mean() > 0.1
    return bool(has_details and (prepared.dominant.is_exact or np.count_nonzero(lengths > 2) < 10))
