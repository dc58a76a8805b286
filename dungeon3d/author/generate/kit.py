"""What the styles of generated level share."""

from typing import NamedTuple, TypeAlias

import numpy as np

from ...grid import Array, neighbours, true_cells
from ...grid.regions import union_find

Random: TypeAlias = np.random.Generator

# Levels are drawn in the symbols of a text map.
WALL, FLOOR, LAMP, START, BRICK, WATER, DOOR, SECRET, TREASURE, EXIT = b"#.L@B~DS$X"
GRASS, LEDGE, PIT, STAIRS, WINDOW, KEY, LOCK, MONSTER = b"G^V=WK+M"  # with a theme


class Axis(NamedTuple):
    """The plots along x or along y."""

    plots: Array  # (cells,) the plot that each cell lies in
    hubs: Array  # (plots,) the line that its passages run along
    firsts: Array  # (plots,) its first and last inner cell
    lasts: Array


def spanning_tree(across: int, down: int, rng: Random) -> tuple[Array, Array]:
    """Which nodes of a grid are linked to the next one east, and to the next one south.

    Borůvka's method: every part takes its cheapest link to another, until one part is left.
    """
    nodes = np.arange(across * down, dtype=np.int32).reshape(down, across)
    a = np.append(nodes[:, :-1], nodes[:-1])
    b = np.append(nodes[:, 1:], nodes[1:])
    chosen = np.zeros(len(a), bool)
    links = rng.permutation(len(a)).astype(np.int32)  # cheapest first
    a, b = a[links], b[links]
    while len(links):
        cheapest = np.full(nodes.size, len(links), np.int32)
        for ends in a, b:
            np.minimum.at(cheapest, ends, np.arange(len(links), dtype=np.int32))
        taken = cheapest[cheapest < len(links)]
        chosen[links[taken]] = True
        parts = union_find(nodes.size, a[taken], b[taken])
        a, b = parts[a], parts[b]
        a, b, links = a[a != b], b[a != b], links[a != b]
    east, south = np.split(chosen, [down * (across - 1)])
    return east.reshape(down, across - 1), south.reshape(down - 1, across)


def degrees(east: Array, south: Array) -> Array:
    east = np.pad(east, ((0, 0), (1, 1))).astype(np.uint8)
    south = np.pad(south, ((1, 1), (0, 0))).astype(np.uint8)
    return np.asarray(east[:, :-1] + east[:, 1:] + south[:-1] + south[1:])


def passages(x: Axis, y: Axis, east: Array, south: Array) -> Array:
    """(H, W) bool: the straight ways from hub to hub."""
    dug = np.zeros((len(y.plots), len(x.plots)), bool)
    for lines, links, along, across in (dug, east, x, y), (dug.T, south.T, y, x):
        is_past_hub = np.arange(len(along.plots)) > along.hubs[along.plots]
        lines[across.hubs] |= np.pad(links, ((0, 0), (1, 1)))[:, along.plots + is_past_hub]
    return dug


def walled(hollow: Array) -> Array:
    return np.where(np.pad(hollow, 1), np.uint8(FLOOR), np.uint8(WALL))


def patches(width: int, height: int, size: int, rng: Random) -> Array:
    """Smooth noise from 0 to 1, in patches of about `size` cells."""
    field = rng.random((height // size + 2, width // size + 2), np.float32)
    for length in height, width:
        knots, steps = np.divmod(np.arange(length), size)
        shares = (steps / size).astype(np.float32)[:, None]
        field = (field[knots] * (1 - shares) + field[knots + 1] * shares).T
    return field


def one_per_block(candidates: Array, size: int, rng: Random) -> tuple[Array, Array]:
    """Rows and columns of one random candidate in each block that has any."""
    cols, rows = true_cells(candidates)
    order = rng.permutation(len(cols))
    blocks = (rows // size * candidates.shape[1] + cols // size)[order]
    chosen = order[np.unique(blocks, return_index=True)[1]]
    return rows[chosen], cols[chosen]


def walls_of(cells: Array) -> Array:
    return np.asarray((cells == WALL) | (cells == BRICK))


def light_from_niches(cells: Array, spacing: int, rng: Random, where: Array | bool = True) -> None:
    """Lamps take the place of walls, so they never block a way."""
    is_wall = walls_of(cells)
    by_floor = np.logical_or.reduce(neighbours(~is_wall))
    cells[one_per_block(np.pad(is_wall[1:-1, 1:-1] & by_floor, 1) & where, spacing, rng)] = LAMP
