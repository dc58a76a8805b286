"""Read tabletop maps whose walls are solid grid squares, at one cell per square."""

import numpy as np

from ...grid import Array, Bytes, CellGrid, Floats, Ints, Mask, neighbours, read_cells
from ...grid.regions import connected_to_border
from ...level.tiles import NOTHING
from ..picture.enlargement import cells_from_axes, sample_cells
from .cells.marks import mark_start
from .guess import Guess, count_doors, door_count_phrase
from .ink.doors import INK_THRESHOLD, find_doors
from .ink.drawing import Drawing
from .ink.grid_lines import DrawnGrid
from .morphology import (
    binary_open,
    border_values,
    dilate,
    label_regions,
    label_sizes,
    map_bounding_box,
)

_SOLID = 0.62  # inked fraction that makes a square wall; more than any symbol or number covers
_MAX_FLOOR_INK = 0.3  # inked fraction of a typical floor square; more is a fine pattern
_MAX_PARTIAL_SQUARES = 0.02  # as a fraction of the floor's squares


def read_blocks(drawing: Drawing, drawn_grid: DrawnGrid) -> Guess | None:
    """Read a map whose inked squares are walls; None if its shapes do not follow the grid."""
    prepared, density = drawing.prepared, drawn_grid.cleaned
    squares = cells_from_axes(
        [drawn_grid.across, drawn_grid.down], (density.shape[1], density.shape[0])
    )
    ink = density > INK_THRESHOLD
    inked = sample_cells(ink, squares, 8, 0.85).mean(axis=(2, 3))
    walls = inked > _SOLID
    if walls.mean() < 0.05 or walls.all() or np.median(inked[~walls]) > _MAX_FLOOR_INK:
        return None
    inside = _map_area(walls)
    floor = inside & ~walls
    if not floor.any() or _has_partial_squares(ink, squares, walls, floor):
        return None

    cells = prepared.place_cells(squares.scaled(drawing.step))
    if cells.shape != squares.shape:
        return None  # the user asks for other cells
    tiles = prepared.settings.index("wall"), prepared.settings.index("floor")
    grid = np.select([walls & inside, floor], tiles, NOTHING).astype(np.uint8)
    doors = mark_doors(grid, cells, drawing, density)
    if _has_thin_walls(ink, squares, grid == tiles[1]):
        return None
    findings = [door_count_phrase(doors), *mark_start(grid, cells, prepared)]
    return Guess("a tabletop map of solid blocks", grid, cells, findings).subdivided(
        prepared.settings
    )


def mark_doors(grid: Bytes, cells: CellGrid, drawing: Drawing, density: Floats) -> int:
    """Turn the cells that hold a door symbol into doors, in place; return the number of doors."""
    settings, squares = drawing.prepared.settings, cells.scaled(1 / drawing.step)
    doors = find_doors(density, drawing.brown_mask, squares.cell, max(1, squares.cell / 16))
    is_wall, is_floor = (grid == settings.index(name) for name in ("wall", "floor"))

    def jambs(positions: Array) -> Array:
        reach = doors.heading * (np.maximum(doors.length, squares.cell) + squares.cell) / 2
        ends = (_squares_at(end, squares) for end in (positions + reach, positions - reach))
        return sum((read_cells(is_wall, *end) for end in ends), np.zeros(len(positions)))

    # A symbol on the line between two squares goes to the one that lies between walls.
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
    return count_doors(grid, settings)


def _squares_at(positions: Array, squares: CellGrid) -> tuple[Ints, Ints]:
    """Return the (cols, rows) of the squares that contain these complex points."""
    return squares.cells_at(positions.real, positions.imag)


def _map_area(walls: Mask) -> Mask:
    """Mask the squares that belong to the map, leaving out the surrounding paper and its title."""
    if border_values(walls).mean() > 0.5:
        return np.ones_like(walls)
    inside = np.zeros_like(walls)
    inside[map_bounding_box(walls)] = True
    # An entrance is narrow, but the paper between the wings of a map is not.
    paper = np.pad(~(walls & inside), 3, constant_values=True)
    beyond = connected_to_border(binary_open(paper, 3))[3:-3, 3:-3]
    floors = label_regions(inside & ~walls & ~beyond)
    is_nook = label_sizes(floors) <= 2 * label_sizes(floors, dilate(beyond, 3))
    return np.asarray(inside & ~beyond & ~(is_nook[floors] & (floors > 0)))


def _has_partial_squares(ink: Mask, squares: CellGrid, walls: Mask, floor: Mask) -> bool:
    """Return whether many squares are partly filled, as by round rooms, diagonals or caves."""
    solid = sample_cells(binary_open(ink, 0.3 * squares.cell), squares, 8, 0.85).mean(axis=(2, 3))
    is_partial = (solid > 0.12) & (solid < 0.88) & dilate(floor, 3) & dilate(walls, 3)
    north, east, south, west = neighbours(np.pad(walls, 1))
    is_passage = (north & south) | (east & west)  # where a filled door symbol may be
    return bool(
        (is_partial & ~(is_passage & floor)).sum() > max(2, _MAX_PARTIAL_SQUARES * floor.sum())
    )


def _has_thin_walls(ink: Mask, squares: CellGrid, floor: Mask) -> bool:
    """Return whether heavy lines separate floor squares. The thin lines of stairs do not count."""
    heavy = binary_open(ink, max(2, squares.cell / 14))
    count = 0
    for pixels, xs, ys, is_floor in (
        (heavy, squares.xs, squares.ys, floor),
        (heavy.T, squares.ys, squares.xs, floor.T),
    ):
        borders = CellGrid((xs[:-1] + xs[1:]) / 2, ys)
        is_lined = sample_cells(pixels, borders, 15)[..., 6:9].any(axis=3).mean(axis=2) > 0.9
        count += int((is_lined & is_floor[:, :-1] & is_floor[:, 1:]).sum())
    return count > 1
