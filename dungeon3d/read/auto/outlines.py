"""A tabletop map of ink outlines: thin walls round a ruled floor, often hatched outside.

Three cells go to a square, placed so that the grid's lines run through the middles of cells. A
wall on a line is then one cell thick, and a passage or a door two cells wide.
"""

from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from ...grid import Array, Bytes, CellGrid, Floats, Ints, Mask, lookup, take_rows
from ...level.tiles import NOTHING, Settings
from ..picture.misreads import stretches
from .blobs import grown, label, rim_of, shrunk, sizes_of, without_frames, without_ornaments
from .cells.fitting import fit_cells
from .cells.marks import mark_start
from .guess import Guess, doors_found
from .ink.drawing import Drawing
from .ink.floors import ruled_floor, unruled_floor
from .ink.ruling import Ruling
from .ink.signs import INK, Doors, either_side, find_doors
from .ink.strokes import pen_width, wall_strokes, without_lettering

_KIND = "a tabletop map of ink outlines"
_WALL_HEIGHT = 4
_CELLS = 3  # to a square
_INSET = 0.08  # squares
_LEAST_FLOOR = 0.02  # of the picture
_ORNAMENT = 6  # squares of floor, at most
_MOST_PARTS = 12
_NARROWEST = 10  # pixels to a passage
_SHADED = 0.18  # of a floor without a grid, at most, is neither paper nor ink
_PAPER = 0.85  # of the floor, at the least, is free of ink


class _Ink(NamedTuple):
    """Lengths are in pixels of `tone`."""

    tone: Floats  # without a dark grid
    ruling: Ruling | None
    square: float
    pen: float  # the width of a wall
    doors: Doors
    shut: Mask  # the walls and the doors


def read_outlines(drawing: Drawing, ruling: Ruling) -> Guess | None:
    """With a grid on its floor, and only there."""
    if not (ink := _ink_of(drawing, ruling.square, ruling)):
        return None
    floor = ruled_floor(drawing.tone, ink.shut, ink.doors, ruling)
    return None if floor is None else _read(drawing, ink, floor)


def read_unruled_outlines(drawing: Drawing, ruling: Ruling | None) -> Guess | None:
    """On squared paper, or with no grid: the width of the passages then stands for a square."""
    tone, paints = ruling.erased if ruling else drawing.tone, drawing.sheet.paints
    passage = _passage(tone)
    # Long straight walls may pass for a grid, of several squares to one.
    if ruling and ruling.square < 1.5 * (passage or np.inf):
        return _read_unruled(drawing, ruling.square, ruling)
    if not passage or passage < _NARROWEST or min(tone.shape) < 10 * _NARROWEST:
        return None
    has_third_color = paints.is_crisp and np.count_nonzero(paints.shares > 0.003) > 2
    if has_third_color or (tone > INK).mean() > 0.35 or rim_of(tone > INK).mean() > 0.3:
        return None  # plain shapes, not lines
    return _read_unruled(drawing, passage, None)


def _read_unruled(drawing: Drawing, square: float, ruling: Ruling | None) -> Guess | None:
    if not (ink := _ink_of(drawing, square, ruling)):
        return None
    floor = unruled_floor(ink.tone, ink.shut, ink.doors, square)
    shades = ink.tone[floor]
    if np.count_nonzero((shades > 0.15) & (shades < 0.6)) > _SHADED * len(shades):
        return None  # a photograph
    if not (guess := _read(drawing, ink, floor)):
        return None
    parts = _floor_parts(guess.grid, drawing.sheet.settings)
    if len(parts) > _MOST_PARTS and parts.max() < parts.sum() / 4:
        return None  # a pattern
    return guess.remarking([], ["which paper is floor, as no grid marks it out"])


def _passage(tone: Floats) -> float | None:
    """The narrowest width that is common between two walls."""
    if not (pen := pen_width(tone, max(tone.shape) / 30)):
        return None
    gaps, _ = stretches(without_lettering(wall_strokes(tone, pen, None), 12 * pen), of=False)
    gaps = np.sort(gaps[gaps > max(3 * pen, 4)])
    alike = np.searchsorted(gaps, 1.2 * gaps + 1) - np.arange(len(gaps))
    if len(gaps) < 20:
        return None
    first = int((alike >= min(0.05 * len(gaps), alike.max())).argmax())
    return min(float(gaps[first + alike[first] // 2]) + pen / 2, max(tone.shape) / 10)


def _ink_of(drawing: Drawing, square: float, ruling: Ruling | None) -> _Ink | None:
    tone = ruling.erased if ruling else drawing.tone
    if not (pen := pen_width(tone, square)):
        return None
    doors = find_doors(tone, drawing.wood, square, max(1.7 * pen, 0.2 * square))
    bars = doors._replace(length=np.maximum(doors.length, square) + 2 * pen, width=doors.width + 1)
    shut = without_lettering(_with_boxes(wall_strokes(tone, pen, ruling), bars, True), square)
    return _Ink(tone, ruling, square, pen, doors, without_frames(shut))


def _read(drawing: Drawing, ink: _Ink, floor: Mask) -> Guess | None:
    sheet, settings = drawing.sheet, drawing.sheet.settings
    tone, ruling, square, pen, doors, shut = ink
    if floor.mean() < _LEAST_FLOOR or (tone[floor] < INK).mean() < _PAPER:
        return None
    floor = floor & without_ornaments(shut | floor, floor, _ORNAMENT * square**2)
    doors = take_rows(doors, np.asarray(either_side(doors, floor, square).all(axis=1)))
    # Walls may be drawn just outside the grid's lines, but the cells on those lines are theirs.
    inner = shrunk(floor, _INSET * 2 * square)
    tiles = np.select([inner, floor | shut], [settings.index("floor"), settings.index("wall")])
    tiles = _with_doors(tiles.astype(np.uint8), doors, pen, square, settings)

    through = (ruling.across.phase, ruling.down.phase) if ruling else None
    guess = fit_cells(_KIND, tiles, drawing.step, sheet, square / _CELLS, through)
    grid, cells = guess.grid, guess.cells
    grid[~grown(lookup(settings.is_open, grid), 3)] = NOTHING  # hatching, rock and titles
    side = square * drawing.step / cells.cell
    findings = [f"{side:.2g} cells to a square"] * bool(ruling)
    if side > 1.5:  # its passages are several cells wide
        guess = guess._replace(wanted={**guess.wanted, "wall_height": _WALL_HEIGHT})
        if through:
            lines = (np.multiply(through, drawing.step) - cells.offset) / cells.cell
            guess = guess._replace(squares=_squares(grid, side, lines))
    findings += [doors_found(len(doors.middle)), *mark_start(grid, cells, sheet)]
    count = len(_floor_parts(grid, settings))
    apart = f"whether its {count} parts are meant to lie apart, or have secret doors"
    return guess.remarking(findings, [apart] * (count > 1 and not guess.unsure))


def _squares(grid: Bytes, side: float, lines: Array) -> CellGrid:
    """Enough to cover the grid, with a corner at `lines`."""
    xs, ys = (
        first + side * np.arange(np.ceil((length - first) / side - 1e-6) + 1)
        for first, length in zip(-(-lines % side), grid.shape[::-1], strict=True)
    )
    return CellGrid(xs, ys)


def _floor_parts(grid: Bytes, settings: Settings) -> Ints:
    """The sizes of those that no passage or door joins."""
    return sizes_of(label(lookup(settings.is_open, grid)))[1:]


def _with_doors(tiles: Bytes, doors: Doors, pen: float, square: float, settings: Settings) -> Bytes:
    """Each sign is cleared away as far as its opening goes, and a thin door put in its place."""
    opening = doors._replace(length=np.maximum(doors.length - max(pen, square / 6), 0.62 * square))
    cleared = _with_boxes(
        tiles,
        opening._replace(width=doors.width + 4 + 2 * _INSET * square),
        settings.index("floor"),
    )
    leaf = opening._replace(length=opening.length + 3, width=np.full_like(doors.width, 2))
    return _with_boxes(cleared, leaf, settings.index("door"))


def _with_boxes(pixels: Array, boxes: Doors, value: int) -> Array:
    picture = Image.fromarray(pixels.astype(np.uint8))
    corners = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j]) / 2
    for middle, heading, length, width in zip(*boxes, strict=True):
        outline = (
            middle - 0.5 - 0.5j + heading * (corners.real * length + 1j * corners.imag * width)
        )
        ImageDraw.Draw(picture).polygon([(at.real, at.imag) for at in outline.round()], int(value))
    return np.array(picture).astype(pixels.dtype)
