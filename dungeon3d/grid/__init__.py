"""Algorithms on 2D arrays, indexed [row, col]. Nothing here depends on the rest of the package."""

from .arrays import (
    COMPASS,
    Array,
    Bytes,
    Floats,
    Ints,
    Mask,
    adjacent_to,
    any_around_corners,
    concat_rows,
    first_true_cell,
    histogram,
    lookup,
    max_along,
    max_filter,
    neighbours,
    read_cells,
    take_rows,
    true_cells,
)
from .box import Box, crop
from .cell_grid import CellGrid

__all__ = [
    "COMPASS",
    "Array",
    "Box",
    "Bytes",
    "CellGrid",
    "Floats",
    "Ints",
    "Mask",
    "adjacent_to",
    "any_around_corners",
    "concat_rows",
    "crop",
    "first_true_cell",
    "histogram",
    "lookup",
    "max_along",
    "max_filter",
    "neighbours",
    "read_cells",
    "take_rows",
    "true_cells",
]
