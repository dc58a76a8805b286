"""A tabletop map of solid blocks: a cell to a square. Grid lines and numbers are floor."""

import numpy as np

from ...grid import Array, Bytes, CellGrid, Floats, Ints, Mask, neighbours, read_cells
from ...level.tiles import NOTHING
from ..picture.enlargement import cells_on, probes
from .blobs import grown, label, opened, reaching_rim, rim_of, sizes_of, without_title
from .cells.marks import mark_start
from .guess import Guess, doors_found
from .ink.drawing import Drawing
from .ink.ruling import Ruling
from .ink.signs import INK, find_doors

_SOLID = 0.62  # of a square in ink, at the least: more than any sign or number covers
_PART_FILLED = 0.02  # of the floor's squares, at most; more, and the rooms are not made of squares


def read_blocks(drawing: Drawing, ruling: Ruling) -> Guess | None:
    sheet, tone = drawing.sheet, ruling.erased
    squares = cells_on([ruling.across, ruling.down], (tone.shape[1], tone.shape[0]))
    ink = tone > INK
    walls = probes(ink, squares, 8, 0.85).mean(axis=(2, 3)) > _SOLID
    if walls.mean() < 0.05 or walls.all():
        return None
    inside = _inside(walls)
    floor = inside & ~walls
    if not floor.any() or _has_other_shapes(ink, squares, walls, floor):
        return None

    cells = sheet.placed(squares.scaled(drawing.step))
    if cells.shape != squares.shape:
        return None  # the user asks for other cells
    tiles = sheet.settings.index("wall"), sheet.settings.index("floor")
    grid = np.select([walls & inside, floor], tiles, NOTHING).astype(np.uint8)
    doors = mark_doors(grid, cells, drawing, tone)
    if _has_thin_walls(ink, squares, grid == tiles[1]):
        return None
    findings = [doors_found(doors), *mark_start(grid, cells, sheet)]
    return Guess("a tabletop map of solid blocks", grid, cells, findings)


def mark_doors(grid: Bytes, cells: CellGrid, drawing: Drawing, tone: Floats) -> int:
    """Turn the squares that have a door sign into doors, and count the signs."""
    settings, squares = drawing.sheet.settings, cells.scaled(1 / drawing.step)
    doors = find_doors(tone, drawing.wood, squares.cell, max(1, squares.cell / 16))
    is_wall, is_floor = (grid == settings.index(name) for name in ("wall", "floor"))

    def jambs(places: Array) -> Array:
        reach = doors.heading * (np.maximum(doors.length, squares.cell) + squares.cell) / 2
        ends = (_squares_at(end, squares) for end in (places + reach, places - reach))
        return sum((read_cells(is_wall, *end) for end in ends), np.zeros(len(places)))

    # A sign on the line between two squares goes to the one that lies between walls.
    nudge = 1j * doors.heading * squares.cell / 5
    before, behind = doors.middle + nudge, doors.middle - nudge
    middles = np.where(jambs(before) >= jambs(behind), before, behind)
    leads_on = [
        read_cells(is_floor, *_squares_at(middles + side * 5 * nudge, squares)) for side in (1, -1)
    ]
    is_door = (jambs(middles) == 2) & np.any(leads_on, axis=0)
    spread = np.maximum(doors.length - squares.cell, 0) * doors.heading / 2
    for end in middles + spread, middles - spread:
        cols, rows = _squares_at(end[is_door], squares)
        grid[rows, cols] = settings.index("door")
    return int(is_door.sum())


def _squares_at(places: Array, squares: CellGrid) -> tuple[Ints, Ints]:
    return squares.cells_at(places.real, places.imag)


def _inside(walls: Mask) -> Mask:
    """Without the paper round the map, and the title on it."""
    if rim_of(walls).mean() > 0.5:
        return np.ones_like(walls)
    inside = np.zeros_like(walls)
    inside[without_title(walls)] = True
    # An entrance is narrow, but the paper between the wings of a map is not.
    paper = np.pad(~(walls & inside), 3, constant_values=True)
    beyond = reaching_rim(opened(paper, 3))[3:-3, 3:-3]
    floors = label(inside & ~walls & ~beyond)
    is_nook = sizes_of(floors) <= 2 * sizes_of(floors, grown(beyond, 3))
    return np.asarray(inside & ~beyond & ~(is_nook[floors] & (floors > 0)))


def _has_other_shapes(ink: Mask, squares: CellGrid, walls: Mask, floor: Mask) -> bool:
    """Round rooms, slanting passages and caves leave squares partly filled."""
    solid = probes(opened(ink, 0.3 * squares.cell), squares, 8, 0.85).mean(axis=(2, 3))
    is_partial = (solid > 0.12) & (solid < 0.88) & grown(floor, 3) & grown(walls, 3)
    north, east, south, west = neighbours(np.pad(walls, 1))
    is_passage = (north & south) | (east & west)  # where a filled door sign may be
    return bool((is_partial & ~(is_passage & floor)).sum() > max(2, _PART_FILLED * floor.sum()))


def _has_thin_walls(ink: Mask, squares: CellGrid, floor: Mask) -> bool:
    """Whether heavy lines part squares of floor. Steps are thinner."""
    heavy = opened(ink, max(2, squares.cell / 14))
    count = 0
    for pixels, xs, ys, is_floor in (
        (heavy, squares.xs, squares.ys, floor),
        (heavy.T, squares.ys, squares.xs, floor.T),
    ):
        borders = CellGrid((xs[:-1] + xs[1:]) / 2, ys)
        is_lined = probes(pixels, borders, 15)[..., 6:9].any(axis=3).mean(axis=2) > 0.9
        count += int((is_lined & is_floor[:, :-1] & is_floor[:, 1:]).sum())
    return count > 1
