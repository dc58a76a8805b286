"""Rasterize what does not follow a plan's squares: round rooms, columns and shores."""

import numpy as np
from PIL import Image, ImageFilter

from ...grid import Array, Box, Bytes, Mask, stamp, upsample
from .plan import Plan, Square

MIN_CELLS_FOR_COLUMNS = 5  # to a square; with fewer, a row of columns would be a wall
_COLUMN_RADIUS = 0.19  # squares
_SHORE_BLUR = 0.25  # squares
_SHORE_LEVEL = 0.72  # the wet share at the shore; high enough to keep water within its squares


def enlarged(squares: Array, side: int) -> Array:
    """Repeat each square's value over its `side` × `side` cells."""
    return upsample(squares, side)


def floor_coverage(plan: Plan, side: int) -> Bytes:
    """Return (H, W): the open fraction of each cell, 0 to 255, at `side` cells to a square."""
    is_open = plan.squares != Square.WALL
    coverage = enlarged(is_open, side) * np.uint8(255)
    for room in plan.round_rooms:
        cells = Box(*(each * side for each in room))
        coverage[cells.slices] = _round_room(room, is_open, side)
    if side >= MIN_CELLS_FOR_COLUMNS:
        # On a corner of the cells, every column has the same symmetric shape.
        middles, radius = np.round(plan.columns * side), _COLUMN_RADIUS * side
        rows, cols, owners = stamp(coverage, middles, radius + 0.5)
        distances = np.abs(cols + 0.5 + 1j * (rows + 0.5) - middles[owners])
        np.minimum.at(coverage, (rows, cols), _coverage_at(distances - radius))
    return coverage


def pools(plan: Plan, side: int) -> Mask:
    """Return (H, W): the cells of water, whose shores are rounded but which reach the walls."""
    wet, dry = (enlarged(plan.squares == each, side) for each in (Square.WATER, Square.FLOOR))
    if not wet.any():
        return wet
    blur = ImageFilter.GaussianBlur(_SHORE_BLUR * side)
    near_wet, near_any = (
        np.asarray(Image.fromarray(mask * np.uint8(255)).filter(blur)) for mask in (wet, wet | dry)
    )
    return np.asarray(wet & (near_wet >= near_any * np.float32(_SHORE_LEVEL)))


def _round_room(room: Box, is_open: Mask, side: int) -> Bytes:
    """Return the coverage of a round room's cells, with a way through to each square beside it."""
    width, height = room.width * side, room.height * side
    xs, ys = np.arange(width) + (1 - width) / 2, np.arange(height)[:, None] + (1 - height) / 2
    # The curve passes through the jambs of a door in the middle of each side.
    across, down = np.hypot(width, side) / 2, np.hypot(height, side) / 2
    coverage = _coverage_at((1 - np.hypot(xs / across, ys / down)) * min(across, down))
    around = is_open[room.grown(1).slices]
    north, south = (around[row, 1:-1].repeat(side) for row in (0, -1))
    west, east = (around[1:-1, col].repeat(side)[:, None] for col in (0, -1))
    coverage[np.where(ys < 0, north, south) | np.where(xs < 0, west, east)] = 255
    return coverage


def _coverage_at(distances: Array) -> Bytes:
    """Return the coverage of cells whose middles are this many cells on an edge's open side."""
    return np.asarray(np.rint(255 * np.clip(distances + 0.5, 0, 1)), np.uint8)
