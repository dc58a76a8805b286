"""Read a maze of thin lines: n by m rooms become 2n+1 by 2m+1 cells.

The lines meet at evenly spaced *posts*. Each *segment* between two posts is a wall or a gap, and
becomes one cell, as does each post and each room.
"""

import math
from collections.abc import Iterator
from itertools import product

import numpy as np
from scipy import ndimage

from ...grid import Bytes, CellGrid, Floats, Mask
from ...grid.regions import connected_to_border
from ...level.tiles import NOTHING
from ..picture.enlargement import GridAxis, fit_grid_axis, sample_cells, spectral_peaks
from .cells.marks import mark_start
from .guess import Guess
from .ink.drawing import Drawing
from .morphology import (
    bounding_box,
    dilate,
    erode,
    label_regions,
    label_sizes,
    largest_region,
    remove_frames,
)

_INK_THRESHOLD = 110  # darkness, of 255
_SAMPLED_LINES = 500
_MAX_LINE_WIDTH = 0.44  # fraction of the spacing; thicker lines are an enlargement's cells
_TRIED_SPACINGS = 3
_LEAST_ROOM = 2.9  # pixels; a lattice that is finer fits the pixels of any level
_LEVEL_ROOM = 12  # pixels; in sharp rooms no wider, a pixel may be a cell and so a doorway
_BARE_SIDE = 0.1  # walled fraction of a side, below which the border was left out
_WALL, _GAP = 0.85, 0.4  # inked fraction of a segment; a mark or a drawn solution may cross a gap


def read_maze(drawing: Drawing) -> Guess | None:
    """Find the lattice of a thin-line maze and read its walls; None if it is no such maze."""
    ink = drawing.darkness > _INK_THRESHOLD
    vertical, horizontal = _edge_histograms(ink), _edge_histograms(ink.T)
    if not vertical[0].any() or not horizontal[0].any() or not _room_sizes(vertical, horizontal):
        return None
    if (unframed := remove_frames(ink)) is not ink:
        ink = unframed
        vertical, horizontal = _edge_histograms(ink), _edge_histograms(ink.T)
    for width, height in _room_sizes(vertical, horizontal):
        (across, line), (down, _) = _fit_lines(*vertical, width), _fit_lines(*horizontal, height)
        is_thin = line <= _MAX_LINE_WIDTH * min(width, height)
        if is_thin and (guess := _read_lattice(drawing, ink, across, down, line)):
            return guess
    return None


def _room_sizes(*edges: tuple[Floats, Floats]) -> list[tuple[float, ...]]:
    """Return the likeliest (width, height) pairs in pixels, preferring square rooms."""
    pairs = list(product(*map(_candidate_spacings, edges)))
    square = [pair for pair in pairs if math.isclose(*pair, rel_tol=0.03)]
    return square or pairs[:1]


def _candidate_spacings(edges: tuple[Floats, Floats]) -> list[float]:
    """Return the strongest periods of one axis's edge histograms, widest first."""
    peaks = list(spectral_peaks(list(edges)))
    best = max((height for _, height in peaks), default=0)
    return [spacing for spacing, height in peaks if height > 0.7 * best][:_TRIED_SPACINGS]


def _edge_histograms(ink: Mask) -> tuple[Floats, Floats]:
    """Count, for each x, how often a run of ink begins there and how often one ends."""
    lines = np.pad(ink[:: 1 + len(ink) // _SAMPLED_LINES | 1], ((0, 0), (1, 1)))
    begins, ends = lines[:, 1:] & ~lines[:, :-1], lines[:, :-1] & ~lines[:, 1:]
    return begins.sum(axis=0, dtype=float), ends.sum(axis=0, dtype=float)


def _fit_lines(begins: Floats, ends: Floats, spacing: float) -> tuple[GridAxis, float]:
    """Fit one axis's lines; return their centres and their thickness in pixels."""
    first = fit_grid_axis(begins, spacing)
    thickness = (
        fit_grid_axis(ends, first.spacing, adjust=False).phase - first.phase
    ) % first.spacing
    return GridAxis(first.spacing, first.phase + thickness / 2), thickness


def _read_lattice(
    drawing: Drawing, ink: Mask, across: GridAxis, down: GridAxis, line: float
) -> Guess | None:
    """Read the walls on a lattice of lines `line` pixels thick; None if they form no maze."""
    xs, ys = _post_positions(across, ink.shape[1]), _post_positions(down, ink.shape[0])
    if min(len(xs), len(ys)) < 3:
        return None
    inked = _lattice_coverage(ink, xs, ys, line)
    walls = inked > _WALL
    walls[::2, ::2] = dilate(walls, 3)[::2, ::2] | _drawn_posts(ink, xs, ys)
    rooms = sample_cells(ink, CellGrid(xs, ys), 4, 0.9 - line / across.spacing).mean(axis=(2, 3))
    # The dark window round a screenshot is no wall.
    walls &= ~_rooms_to_cells(connected_to_border(rooms > _WALL))
    drawn = walls
    for walls, inside in _candidate_extents(drawn):
        if _is_a_maze(walls, inked, inside, drawing.is_negative):
            break
    else:
        return None
    if (rooms[inside[1::2, 1::2]] > 0.3).mean() > 0.1:
        return None

    prepared, box = drawing.prepared, bounding_box(inside)
    if prepared.dominant.is_exact and across.spacing <= _LEVEL_ROOM:
        whole = _lattice_coverage(ink, xs, ys, line, to_posts=True)
        is_broken = np.where(drawn, whole < 1, inked > _GAP)
        is_broken &= inside & _segment_mask(inside.shape)
        # Walls stop short of a border that was cropped off.
        if across.spacing < _LEAST_ROOM or (is_broken.any() and walls is drawn):
            return None  # a level with doorways, which the lattice would close or widen
    walls[1::2, 1::2] = (rooms > _WALL) & erode(walls | ~_segment_mask(walls.shape), 3)[1::2, 1::2]
    wall, floor = prepared.settings.index("wall"), prepared.settings.index("floor")
    grid: Bytes = np.where(inside, np.where(walls, wall, floor), NOTHING).astype(np.uint8)[box]
    found = CellGrid(_cell_borders(xs, box[1]), _cell_borders(ys, box[0]))
    cells = prepared.place_cells(found)
    is_near = np.allclose(cells.offset, found.offset, atol=found.cell / 2)
    if cells.shape != found.shape or not is_near:
        return None  # the user asks for other cells
    kind = f"a maze of thin lines, {grid.shape[1] // 2} by {grid.shape[0] // 2}"
    findings = ["its missing border is added"] * (walls is not drawn)
    findings += mark_start(grid, cells, prepared)
    return Guess(kind, grid, cells, findings).subdivided(prepared.settings)


def _post_positions(axis: GridAxis, length: int) -> Floats:
    """Return the pixel coordinates of the posts along one axis."""
    reach = axis.spacing / 4  # the outer wall may be cropped
    return np.arange((axis.phase + reach) % axis.spacing - reach, length + reach, axis.spacing)


def _lattice_coverage(
    ink: Mask, xs: Floats, ys: Floats, line: float, to_posts: bool = False
) -> Floats:
    """Return the inked fraction of each segment, in its cell; `to_posts` includes its ends."""
    inked = np.zeros((2 * len(ys) - 1, 2 * len(xs) - 1))
    inked[::2, 1::2] = _segment_coverage(ink, xs, ys, line, to_posts)
    inked[1::2, ::2] = _segment_coverage(ink.T, ys, xs, line, to_posts).T
    return inked


def _segment_coverage(ink: Mask, xs: Floats, ys: Floats, line: float, to_posts: bool) -> Floats:
    """Return the inked fraction of each horizontal segment, as (len(ys), len(xs) − 1)."""
    tolerance = line / 2 + (xs[1] - xs[0] - line) / 6
    rows = (ys[:, None] + np.linspace(-tolerance, tolerance, int(2 * tolerance) + 2)).clip(
        0, len(ink) - 1
    )
    totals = np.pad(ink[rows.astype(np.intp)].any(axis=1).cumsum(axis=1), ((0, 0), (1, 0)))
    trim = line / 2 if to_posts else tolerance
    first, last = (
        x.round().astype(np.intp).clip(0, ink.shape[1]) for x in (xs[:-1] + trim, xs[1:] - trim)
    )
    return np.asarray((totals[:, last] - totals[:, first]) / np.maximum(last - first, 1))


def _drawn_posts(ink: Mask, xs: Floats, ys: Floats) -> Mask:
    """Mark the posts that are inked, even if no wall touches them."""
    whole = slice(None)
    near = CellGrid(_cell_borders(xs, whole), _cell_borders(ys, whole))
    return np.asarray(
        sample_cells(ink, near, 3, min(1, 2.5 / near.cell))[::2, ::2].any(axis=(2, 3))
    )


def _segment_mask(shape: tuple[int, ...]) -> Mask:
    """Mark the cells that stand for segments, not posts or rooms."""
    return np.asarray(np.indices(shape).sum(axis=0) % 2 == 1)


def _rooms_to_cells(rooms: Mask) -> Mask:
    """Expand an (n, m) mask of rooms to (2n+1, 2m+1) cells, including the walls round each."""
    cells = np.zeros((2 * rooms.shape[0] + 1, 2 * rooms.shape[1] + 1), bool)
    cells[1::2, 1::2] = rooms
    return dilate(cells, 3)


def _largest_room_region(walls: Mask, corners: int) -> Mask:
    """Mask the largest region of rooms with a post at `corners` or more corners; skips titles."""
    posts = walls[::2, ::2].astype(np.uint8)
    counts = posts[:-1, :-1] + posts[1:, :-1] + posts[:-1, 1:] + posts[1:, 1:]
    return largest_region(counts >= corners)


def _candidate_extents(walls: Mask) -> Iterator[tuple[Mask, Mask]]:
    """Yield the walls with each mask of cells that may be the maze, the likeliest first."""
    yield walls, _rectangular_extent(walls)
    yield walls, _irregular_extent(walls)
    if not walls.any():
        return
    rows, cols = (slice(side.start & ~1, side.stop | 1) for side in bounding_box(walls))
    maze = walls[rows, cols]
    if min(maze.shape) < 3:
        return
    walled = np.array([side[1::2].mean() for side in (maze[0], maze[-1], maze[:, 0], maze[:, -1])])
    if walled.min() >= _BARE_SIDE:
        return
    # A side that no wall reaches has a passage all along it, beyond the last of the ink.
    top, bottom, left, right = 2 * ((walled >= _BARE_SIDE) & (walled < _WALL))
    inside = np.zeros_like(walls)
    inside[
        max(rows.start - top, 0) : rows.stop + bottom, max(cols.start - left, 0) : cols.stop + right
    ] = True
    bordered = walls.copy()
    maze = bordered[bounding_box(inside)]
    for side in maze[0], maze[-1], maze[:, 0], maze[:, -1]:
        side |= side[1::2].mean() < _BARE_SIDE
    yield bordered, inside


def _rectangular_extent(walls: Mask) -> Mask:
    """Mask the cells between the outermost long walls; none if the maze is no rectangle."""
    region = _rooms_to_cells(_largest_room_region(walls, 3))
    inked = walls & region & _segment_mask(walls.shape)
    counts = inked[::2].sum(axis=1), inked[:, ::2].sum(axis=0)
    rows, cols = (2 * np.flatnonzero(each >= 0.7 * each.max()) for each in counts)
    inside = np.zeros_like(walls)
    inside[rows[0] : rows[-1] + 1, cols[0] : cols[-1] + 1] = True
    return inside if np.count_nonzero(region & inside) > 0.7 * region.sum() else inside & False


def _irregular_extent(walls: Mask) -> Mask:
    """Mask the cells of a maze of any outline."""
    return _rooms_to_cells(ndimage.binary_fill_holes(_largest_room_region(walls, 4)))


def _is_a_maze(walls: Mask, inked: Floats, inside: Mask, is_negative: bool) -> bool:
    """Return whether the cells `inside` form a maze: closed, connected and unambiguous."""
    segments = inside & _segment_mask(inside.shape)
    outer = segments & ~erode(np.pad(inside, 1), 3)[1:-1, 1:-1]
    inner = segments & ~outer
    if inside[1::2, 1::2].sum() < 9 or not inner.any():
        return False
    gaps, parts = np.count_nonzero(~walls[outer]), label_sizes(label_regions(inside & ~walls))
    has_posts = walls[::2, ::2][inside[::2, ::2]].mean() > 0.7
    has_walls = 0.15 < walls[inner].mean() < 0.7  # more is a grid
    is_clear_cut = ((inked > _GAP) & ~walls)[segments].mean() < 0.04
    is_joined = np.count_nonzero(parts) <= 2 + 0.03 * inside[1::2, 1::2].sum()
    is_closed = gaps <= max(2, (0.05 if is_negative else 0.2) * outer.sum())
    is_the_subject = inside.sum() > 0.4 * walls.sum()
    return all([has_posts, has_walls, is_clear_cut, is_joined, is_closed, is_the_subject])


def _cell_borders(posts: Floats, cells: slice) -> Floats:
    """Return the pixel borders of a slice of cells, centred on posts and midway between them."""
    first, stop, _ = cells.indices(2 * len(posts) - 1)
    half = (posts[1] - posts[0]) / 2
    return np.asarray(posts[0] + half * (np.arange(first, stop + 1) - 0.5))
