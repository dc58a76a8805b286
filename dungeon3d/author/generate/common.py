"""What the generators share: symbols, spanning trees, noise and sampling."""

from typing import NamedTuple, TypeAlias

import numpy as np

from ...grid import Array, neighbours, true_cells
from ...grid.regions import union_find

Random: TypeAlias = np.random.Generator

# Generators draw in uint8 arrays of the ASCII symbols of a text map.
WALL, FLOOR, LAMP, START, BRICK, WATER, DOOR, SECRET, TREASURE, EXIT = b"#.L@B~DS$X"
GRASS, LEDGE, PIT, STAIRS, WINDOW, KEY, LOCK, MONSTER = b"G^V=WK+M"  # with a theme


class Axis(NamedTuple):
    """How the columns, or the rows, of a level are divided into slots.

    Two axes cut a level into a grid of slots, `across` by `down`, each of which holds one room.
    """

    slots: Array  # (cells,) the slot that each cell lies in
    hubs: Array  # (slots,) the column or row, near a slot's middle, that its passages run along
    firsts: Array  # (slots,) each slot's first cell inside its walls
    lasts: Array  # (slots,) each slot's last cell inside its walls


def spanning_tree(across: int, down: int, rng: Random) -> tuple[Array, Array]:
    """Build a random spanning tree of a grid graph, by Borůvka's algorithm.

    Returns two masks: (down, across − 1) of the nodes linked to their eastern neighbour, and (down
    − 1, across) of those linked to their southern one.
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
        components = union_find(nodes.size, a[taken], b[taken])
        a, b = components[a], components[b]
        a, b, links = a[a != b], b[a != b], links[a != b]
    east, south = np.split(chosen, [down * (across - 1)])
    return east.reshape(down, across - 1), south.reshape(down - 1, across)


def degrees(east: Array, south: Array) -> Array:
    """(down, across): the number of links at each node, from the masks of `spanning_tree`."""
    east = np.pad(east, ((0, 0), (1, 1))).astype(np.uint8)
    south = np.pad(south, ((1, 1), (0, 0))).astype(np.uint8)
    return np.asarray(east[:, :-1] + east[:, 1:] + south[:-1] + south[1:])


def passage_mask(x: Axis, y: Axis, east: Array, south: Array) -> Array:
    """(height, width) mask of the straight passages between the hubs of linked slots."""
    dug = np.zeros((len(y.slots), len(x.slots)), bool)
    for lines, links, along, across in (dug, east, x, y), (dug.T, south.T, y, x):
        is_past_hub = np.arange(len(along.slots)) > along.hubs[along.slots]
        lines[across.hubs] |= np.pad(links, ((0, 0), (1, 1)))[:, along.slots + is_past_hub]
    return dug


def surround_with_walls(is_open: Array) -> Array:
    """Turn a mask into floor and wall symbols, and add a border of wall one cell thick."""
    return np.where(np.pad(is_open, 1), np.uint8(FLOOR), np.uint8(WALL))


def value_noise(width: int, height: int, size: int, rng: Random) -> Array:
    """(height, width) bilinear value noise from 0 to 1, with features of about `size` cells."""
    field = rng.random((height // size + 2, width // size + 2), np.float32)
    for length in height, width:
        knots, steps = np.divmod(np.arange(length), size)
        fractions = (steps / size).astype(np.float32)[:, None]
        field = (field[knots] * (1 - fractions) + field[knots + 1] * fractions).T
    return field


def stratified_sample(candidates: Array, size: int, rng: Random) -> tuple[Array, Array]:
    """Pick one random true cell in each `size`×`size` bucket that has any; return rows, cols."""
    cols, rows = true_cells(candidates)
    order = rng.permutation(len(cols))
    buckets = (rows // size * candidates.shape[1] + cols // size)[order]
    chosen = order[np.unique(buckets, return_index=True)[1]]
    return rows[chosen], cols[chosen]


def wall_mask(cells: Array) -> Array:
    """The mask of wall and brick cells."""
    return np.asarray((cells == WALL) | (cells == BRICK))


def place_wall_lamps(cells: Array, spacing: int, rng: Random, where: Array | bool = True) -> None:
    """Turn walls beside open cells into lamps, about `spacing` cells apart, in place.

    A lamp that replaces a wall never blocks a path.
    """
    is_wall = wall_mask(cells)
    by_floor = np.logical_or.reduce(neighbours(~is_wall))
    cells[stratified_sample(np.pad(is_wall[1:-1, 1:-1] & by_floor, 1) & where, spacing, rng)] = LAMP
