"""Read tabletop maps of ink outlines: thin walls round a gridded floor, often hatched outside.

Each grid square becomes a square of 3×3 cells or more, placed so that the grid lines run through
cell centres. A wall on a line is then one cell thick, and a passage or a door fills the rest.
"""

import numpy as np

from ...errors import count_with_noun
from ...grid import Array, Bytes, CellGrid, Floats, Ints, Mask, lookup, take_rows
from ...level.settings import Settings
from ...level.tiles import NOTHING
from ..picture.misreads import run_lengths
from .cells.fitting import Scale, fit_cells
from .cells.marks import mark_start
from .guess import Guess, count_doors, door_count_phrase
from .ink.doors import INK_THRESHOLD, Doors, draw_boxes, find_doors, is_open_ended, lie_between
from .ink.drawing import Drawing
from .ink.floor_plan import complete_floor_plan
from .ink.floors import find_hatching, floor_from_enclosure, floor_from_grid, floor_from_hatching
from .ink.grid_lines import DrawnGrid, shows_on_paper
from .ink.sheet import Sheet, enlarge, enlarge_squares, upright_sheet
from .ink.strokes import (
    Strokes,
    pen_width,
    remove_lettering,
    split_tones,
    stroke_weight,
    wall_strokes,
    window_lines,
)
from .morphology import (
    binary_close,
    binary_open,
    border_values,
    dilate,
    erode,
    label_regions,
    label_sizes,
    remove_frames,
)

_KIND = "a tabletop map of ink outlines"
_CELLS_PER_SQUARE = 3  # unless a passage needs finer ones
_CELLS_PER_TURNED_SQUARE = 6  # so that slanting walls and doors keep their shape
_INSET = 0.08  # squares by which the floor is eroded
_MIN_FLOOR_FRACTION = 0.02  # of the picture
_MAX_REGIONS = 12  # more floor regions, all small, are a pattern and no map
_MIN_PASSAGE_WIDTH = 10  # pixels
_SMALL_PICTURE = 600  # pixels; in a smaller one, walls and hatching look alike until enlarged
_MAX_MIDTONES = 0.18  # fraction of a gridless floor that is neither paper nor ink
_MIN_BLANK_FLOOR = 0.85  # fraction of the floor that is free of ink


def read_outlines(drawing: Drawing, drawn_grid: DrawnGrid | None) -> Guess | None:
    """Read an outline map whose grid is drawn only on the floor, at any angle."""
    sheet = enlarge_squares(upright_sheet(drawing, drawn_grid))
    if not (ruled := sheet.drawn_grid) or not (strokes := _find_strokes(sheet, ruled.square)):
        return None
    floor = floor_from_grid(sheet.density, strokes.barriers, ruled)
    return None if floor is None else _build_guess(sheet, strokes, floor)


def read_gridless_outlines(drawing: Drawing, drawn_grid: DrawnGrid | None) -> Guess | None:
    """Read an outline map whose grid is missing or covers the whole page.

    With no grid, the width of the passages stands for a square.
    """
    sheet, dominant = upright_sheet(drawing, drawn_grid), drawing.prepared.dominant
    if min(drawing.darkness.shape) < 10 * _MIN_PASSAGE_WIDTH and not sheet.drawn_grid:
        return None
    if max(drawing.darkness.shape) < _SMALL_PICTURE and not dominant.is_exact:
        sheet = enlarge(sheet, 2)
    ruled = sheet.drawn_grid
    density = ruled.cleaned if ruled else sheet.density
    passage = _passage_width(density)
    # Long straight walls, or hatching, may pass for a grid.
    ratio = ruled.square / passage if ruled and passage else 1
    if ruled and ratio < 1.5 and (abs(ratio - 1) < 0.2 or shows_on_paper(sheet.density, ruled)):
        return _read_by_enclosure(sheet, ruled.square)
    if not passage or passage * min(abs(sheet.axis), 1) < _MIN_PASSAGE_WIDTH:
        return None
    solid = binary_open(density > INK_THRESHOLD, passage / 8)  # unlike hatching
    if solid.mean() > 0.35 or border_values(solid).mean() > 0.3:
        return None  # plain shapes, not lines
    return _read_by_enclosure(sheet._replace(drawn_grid=None), passage)


def _read_by_enclosure(sheet: Sheet, square: float) -> Guess | None:
    """Read an outline map whose floor is found from walls and doors; refuse photos and patterns."""
    if not (strokes := _find_strokes(sheet, square)):
        return None
    floor = floor_from_hatching(strokes.density, strokes.barriers, square)
    is_hatched, dominant = floor is not None, sheet.drawing.prepared.dominant
    if floor is None:
        has_third_color = dominant.is_exact and np.count_nonzero(dominant.fractions > 0.003) > 2
        if has_third_color and not sheet.drawn_grid:
            return None  # plain shapes, not lines
        floor = floor_from_enclosure(strokes.density, strokes.barriers, strokes.doors, square)
    shades = (sheet.drawn_grid.cleaned if sheet.drawn_grid else sheet.density)[floor]
    midtones = np.count_nonzero((shades > 0.15) & (shades < 0.6)) / max(len(shades), 1)
    if midtones > (2 if is_hatched else 1) * _MAX_MIDTONES:  # a hatched map may have pools
        return None  # a photograph
    if not (guess := _build_guess(sheet, strokes, floor)):
        return None
    parts = _floor_region_sizes(guess.grid, sheet.drawing.prepared.settings)
    if len(parts) > _MAX_REGIONS and parts.max() < parts.sum() / 4:
        return None  # a pattern
    if is_hatched and midtones <= _MAX_MIDTONES:
        return guess
    return guess.with_remarks([], ["which paper is floor, as no grid marks it out"])


def _passage_width(density: Floats) -> float | None:
    """Estimate the passage width in pixels: the narrowest common distance between two walls."""
    if not (pen := pen_width(density, max(density.shape) / 20)):
        return None
    hatching = binary_close(density > INK_THRESHOLD, 4 * pen)
    walls = wall_strokes(density, pen, None) | binary_open(hatching, 4 * pen)
    pockets = label_regions(~walls)
    walls |= (label_sizes(pockets) < (12 * pen) ** 2)[pockets]
    gaps, _ = run_lengths(remove_lettering(walls, 12 * pen), of=False)
    gaps = np.sort(gaps[gaps > max(3 * pen, 4)])
    alike = np.searchsorted(gaps, 1.2 * gaps + 1) - np.arange(len(gaps))
    if len(gaps) < 20:
        return None
    first = int((alike >= min(0.05 * len(gaps), alike.max())).argmax())
    return min(float(gaps[first + alike[first] // 2]) + pen / 2, max(density.shape) / 10)


def _find_strokes(sheet: Sheet, square: float) -> Strokes | None:
    """Detect the pen width, doors and walls; None if the drawing has too few strokes."""
    ruled = sheet.drawn_grid
    density, tones = split_tones(ruled.cleaned if ruled else sheet.density, square)
    if not (pen := pen_width(density, square)):
        return None
    doors = find_doors(density, sheet.brown_mask, square, max(1.7 * pen, 0.2 * square))
    weight, walls = stroke_weight(density, pen), wall_strokes(density, pen, ruled)
    walls |= window_lines(density > INK_THRESHOLD, walls, square)
    joined = remove_lettering(draw_boxes(walls, doors, True), square)
    doors = take_rows(
        doors, lie_between(doors, joined, square) & ~is_open_ended(doors, weight, pen)
    )
    bars = doors._replace(length=np.maximum(doors.length, square) + 2 * pen, width=doors.width + 1)
    barriers = remove_lettering(draw_boxes(walls, bars, True), square)
    unframed = remove_frames(barriers)
    # A hatched frame is the wall of one large room.
    if unframed is barriers or find_hatching(density, barriers & ~unframed, square) is None:
        barriers = unframed
    return Strokes(density, tones, weight, square, pen, doors, barriers)


def _build_guess(sheet: Sheet, strokes: Strokes, certain: Mask) -> Guess | None:
    """Complete the `certain` floor and rasterize it to cells; None if it is implausible."""
    prepared, settings = sheet.drawing.prepared, sheet.drawing.prepared.settings
    density, square = strokes.density, strokes.square
    if (
        certain.mean() < _MIN_FLOOR_FRACTION
        or (density[certain] < INK_THRESHOLD).mean() < _MIN_BLANK_FLOOR
    ):
        return None
    floor, walls, doors, secrets, unsure = complete_floor_plan(strokes, certain)
    if not floor.any():
        return None
    # Walls may be drawn just outside the grid's lines, but the cells on those lines are theirs.
    inner = erode(floor, _INSET * 2 * square)
    tiles = np.select([inner, floor | walls], [settings.index("floor"), settings.index("wall")])
    tiles = _draw_doors(tiles.astype(np.uint8), doors, "door", strokes, settings)
    tiles = _draw_doors(tiles, secrets, "secret", strokes, settings)

    tiles, step = sheet.to_picture(tiles)
    square, corner = square * abs(sheet.axis) / step, None
    if ruling := sheet.ruling():
        side, crossing = ruling
        square, corner = side / step, (crossing.real / step, crossing.imag / step)
    cell = square / (_CELLS_PER_TURNED_SQUARE if sheet.is_turned else _CELLS_PER_SQUARE)
    guess = fit_cells(_KIND, tiles, step, prepared, Scale(cell, square, corner))
    grid, cells = guess.grid, guess.cells
    grid[~dilate(lookup(settings.is_open, grid), 3)] = NOTHING  # hatching, rock and titles
    side = square * step / cells.cell
    if corner and side > 1.5 and not sheet.is_turned:
        lines = (np.multiply(corner, step) - cells.offset) / cells.cell
        guess = guess._replace(squares=_square_grid(grid, side, lines))
    findings = [door_count_phrase(count_doors(grid, settings)), *mark_start(grid, cells, prepared)]
    if len(secrets.middle):
        findings.insert(1, count_with_noun(len(secrets.middle), "secret door"))
    count = len(_floor_region_sizes(grid, settings))
    apart = f"whether its {count} parts are meant to lie apart, or have secret doors"
    return guess.with_remarks(findings, unsure + [apart] * (count > 1))


def _square_grid(grid: Bytes, side: float, lines: Array) -> CellGrid:
    """Cover the level with a grid of squares, each `side` cells wide, with a corner at `lines`."""
    xs, ys = (
        first + side * np.arange(np.ceil((length - first) / side - 1e-6) + 1)
        for first, length in zip(-(-lines % side), grid.shape[::-1], strict=True)
    )
    return CellGrid(xs, ys)


def _floor_region_sizes(grid: Bytes, settings: Settings) -> Ints:
    """Return the size in cells of each connected region of floor and doors."""
    return label_sizes(label_regions(lookup(settings.is_open, grid)))[1:]


def _draw_doors(
    tiles: Bytes, doors: Doors, tile: str, strokes: Strokes, settings: Settings
) -> Bytes:
    """Replace each door symbol with floor across its opening, and draw a thin `tile` there."""
    pen, square = strokes.pen, strokes.square
    opening = doors._replace(length=np.maximum(doors.length - max(pen, square / 6), 0.62 * square))
    cleared = draw_boxes(
        tiles,
        opening._replace(width=doors.width + 4 + 2 * _INSET * square),
        settings.index("floor"),
    )
    leaf = opening._replace(length=opening.length + 3, width=np.full_like(doors.width, 2))
    return draw_boxes(cleared, leaf, settings.index(tile))
