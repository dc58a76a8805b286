"""Caves grown by a cellular automaton, along a winding tunnel."""

import numpy as np

from ...grid import Array, neighbours, true_cells
from ...grid.regions import find_regions
from .common import (
    EXIT,
    FLOOR,
    START,
    TREASURE,
    WATER,
    Random,
    place_wall_lamps,
    stratified_sample,
    surround_with_walls,
    value_noise,
)


def cave_masks(width: int, height: int, rng: Random) -> tuple[Array, Array]:
    """Two (height − 2, width − 2) masks: the caves, and a tunnel that winds from end to end.

    The caves are random noise after four rounds of a 3×3 majority filter.
    """
    is_open = rng.random((height - 2, width - 2), np.float32) < 0.53
    for _ in range(4):
        padded = np.pad(is_open, 1).astype(np.uint8)
        columns = padded[:-2] + padded[1:-1] + padded[2:]
        is_open = columns[:, :-2] + columns[:, 1:-1] + columns[:, 2:] >= 5
    breadth, length = sorted(is_open.shape)
    course = (value_noise(length, 1, 14, rng)[0] * 0.6 + 0.2) * (breadth - 1)
    before = np.append(course[0], course[:-1])
    lines = np.arange(breadth)[:, None]
    tunnel = (lines >= np.minimum(course, before) - 1) & (lines <= np.maximum(course, before) + 1)
    return is_open, tunnel if width >= height else tunnel.T


def caves(width: int, height: int, rng: Random) -> Array:
    """Generate one connected cave with water, treasure and lamps, as (height, width) symbols."""
    is_open, tunnel = cave_masks(width, height, rng)
    is_open |= tunnel  # so that one cave spans the level, whatever the noise
    is_open[0, 0] = False  # rock for at least one lamp

    regions = find_regions(is_open)  # only the largest is kept
    is_open[is_open] = np.repeat(
        regions.run_labels == regions.sizes.argmax() + 1, regions.run_lengths
    )
    cells = surround_with_walls(is_open)
    is_floor = cells == FLOOR
    cells[is_floor & (value_noise(width, height, 6, rng) > 0.7)] = WATER
    in_nook = is_floor & (
        sum(side.astype(np.uint8) for side in neighbours(np.pad(is_floor, 1))) <= 2
    )
    cells[stratified_sample(in_nook, 14, rng)] = TREASURE
    place_wall_lamps(cells, 8, rng)
    cols, rows = true_cells(is_floor)
    ends = [(cols - rows).argmin(), (cols - rows).argmax()]
    cells[rows[ends], cols[ends]] = START, EXIT
    return cells
