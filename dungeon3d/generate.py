"""Levels to start painting from. Each is connected and clean under `check`."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from .errors import DungeonError
from .grids import Array, neighbours, places
from .level import require_size
from .regions import find_regions, lowest_linked
from .tiles import Settings

Random: TypeAlias = np.random.Generator

# Levels are drawn in the symbols of a text map.
WALL, FLOOR, LAMP, START, BRICK, WATER, DOOR, SECRET, TREASURE, EXIT = b"#.L@B~DS$X"
_SMALLEST = 5
_ROOM_PLOT = 9  # cells a side, on average


def generate(style: str, width: int, height: int, seed: int, settings: Settings) -> Array:
    """A grid of the built-in tiles."""
    require_size(width, height)
    if min(width, height) < _SMALLEST:
        raise DungeonError(f"a new level must be at least {_SMALLEST}×{_SMALLEST} cells")
    symbols = _STYLES[style](width, height, np.random.default_rng(seed))
    indices = np.zeros(256, np.uint8)
    indices[[ord(tile.symbol) for tile in settings.tiles]] = range(len(settings.tiles))
    return np.asarray(indices[symbols])


def _blank(width: int, height: int, _: Random) -> Array:
    cells = _walled(np.ones((height - 2, width - 2), bool))
    cells[1, 1] = cells[1, -2] = LAMP
    cells[1, width // 2], cells[-2, width // 2] = EXIT, START
    return cells


def _maze(width: int, height: int, rng: Random) -> Array:
    across, down = (width - 1) // 2, (height - 1) // 2
    east, south = _spanning_tree(across, down, rng)
    cells = np.full((height, width), WALL, np.uint8)
    cells[_patches(width, height, 12, rng) > 0.62] = BRICK
    junctions = cells[1 : 2 * down : 2, 1 : 2 * across : 2]
    junctions[:] = FLOOR
    cells[1 : 2 * down : 2, 2 : 2 * across : 2][east] = FLOOR
    cells[2 : 2 * down : 2, 1 : 2 * across : 2][south] = FLOOR
    junctions[(_degrees(east, south) == 1) & (rng.random((down, across)) < 0.2)] = TREASURE
    _light_from_niches(cells, 6, rng)
    junctions[-1, 0], junctions[0, -1] = START, EXIT
    return cells


def _caves(width: int, height: int, rng: Random) -> Array:
    hollow = rng.random((height - 2, width - 2), np.float32) < 0.53
    for _ in range(4):
        padded = np.pad(hollow, 1).astype(np.uint8)
        columns = padded[:-2] + padded[1:-1] + padded[2:]
        hollow = columns[:, :-2] + columns[:, 1:-1] + columns[:, 2:] >= 5
    # A winding tunnel from end to end gives the caves a spine, however the dice fell.
    lengthwise = hollow if width >= height else hollow.T
    breadth, length = lengthwise.shape
    course = (_patches(length, 1, 14, rng)[0] * 0.6 + 0.2) * (breadth - 1)
    before = np.append(course[0], course[:-1])
    lines = np.arange(breadth)[:, None]
    lengthwise |= (lines >= np.minimum(course, before) - 1) & (
        lines <= np.maximum(course, before) + 1
    )
    hollow[0, 0] = False  # rock for at least one lamp

    regions = find_regions(hollow)
    hollow[hollow] = np.repeat(
        regions.run_labels == regions.sizes.argmax() + 1, regions.run_lengths
    )
    cells = _walled(hollow)
    is_floor = cells == FLOOR
    cells[is_floor & (_patches(width, height, 6, rng) > 0.7)] = WATER
    in_nook = is_floor & (
        sum(side.astype(np.uint8) for side in neighbours(np.pad(is_floor, 1))) <= 2
    )
    cells[_one_per_block(in_nook, 14, rng)] = TREASURE
    _light_from_niches(cells, 8, rng)
    cols, rows = places(is_floor)
    ends = [(cols - rows).argmin(), (cols - rows).argmax()]
    cells[rows[ends], cols[ends]] = START, EXIT
    return cells


def _rooms(width: int, height: int, rng: Random) -> Array:
    """A room on each plot of a grid, joined along a spanning tree with a few loops added."""
    if max(width, height) < 9:
        raise DungeonError("rooms need at least 9 cells on one side; try --style caves")
    plot_x, hub_x, left, right = _plots(width, width >= height, rng)
    plot_y, hub_y, top, bottom = _plots(height, height > width, rng)
    shape = len(hub_y), len(hub_x)
    east, south = _spanning_tree(shape[1], shape[0], rng)
    east |= rng.random(east.shape) < 0.18
    south |= rng.random(south.shape) < 0.18
    hubs = np.stack(np.meshgrid(hub_x, hub_y))
    left, top = hubs - 1 - rng.binomial(hubs - 1 - np.stack(np.meshgrid(left, top)), 0.7)
    right, bottom = hubs + 1 + rng.binomial(np.stack(np.meshgrid(right, bottom)) - hubs - 1, 0.7)

    def spread(per_room: Array) -> Array:
        return np.asarray(per_room[plot_y][:, plot_x])

    x, y = np.arange(width, dtype=np.int32), np.arange(height, dtype=np.int32)[:, None]
    in_x = np.minimum(x - spread(left.astype(np.int32)), spread(right.astype(np.int32)) - x)
    in_y = np.minimum(y - spread(top.astype(np.int32)), spread(bottom.astype(np.int32)) - y)
    depth = np.minimum(in_x, in_y)
    on_hub_x, on_hub_y = x == hub_x[plot_x], y == hub_y[plot_y, None]

    walls = np.where(
        spread(rng.random(shape) < 0.35) & (depth >= -1), np.uint8(BRICK), np.uint8(WALL)
    )
    cells = np.where(depth >= 0, np.uint8(FLOOR), walls)
    to_east, to_south = np.pad(east, ((0, 0), (1, 1))), np.pad(south, ((1, 1), (0, 0)))
    cells[on_hub_y & to_east[plot_y][:, plot_x + (x > hub_x[plot_x])]] = FLOOR
    cells[on_hub_x & to_south[plot_y + (y[:, 0] > hub_y[plot_y])][:, plot_x]] = FLOOR

    theme = spread(
        rng.integers(0, 4, shape, np.uint8) * (np.minimum(right - left, bottom - top) >= 4)
    )
    cells[(theme == 1) & (depth >= 1)] = WATER
    pillars = (theme >= 2) & (in_x == 1) & (in_y == 1) & ~on_hub_x & ~on_hub_y
    cells[pillars] = walls[pillars]

    is_dead_end = _degrees(east, south) == 1
    is_dead_end[-1, 0] = is_dead_end[0, -1] = False
    is_hidden = is_dead_end & (rng.random(shape) < 0.6)
    # Each passage has a mouth in either room: rows and columns of the nearer, then the further.
    for links, before, after, mouths in (
        (east, np.s_[:, :-1], np.s_[:, 1:], ((hubs[1], right + 1), (hubs[1], left - 1))),
        (south, np.s_[:-1], np.s_[1:], ((bottom + 1, hubs[0]), (top - 1, hubs[0]))),
    ):
        plain = links & ~is_hidden[before] & ~is_hidden[after]
        doors = plain & (
            (rng.random(links.shape) < 0.65) | (plain.cumsum().reshape(plain.shape) == 1)
        )
        for tile, chosen, side, (rows, cols) in (
            (DOOR, doors, after, mouths[1]),
            (SECRET, links & is_hidden[after], before, mouths[0]),
            (SECRET, links & is_hidden[before], after, mouths[1]),
        ):
            cells[rows[side][chosen], cols[side][chosen]] = tile

    flipped = rng.random(shape) < 0.5
    near, far = np.where(flipped, left, right), np.where(flipped, right, left)
    is_large = (right - left) * (bottom - top) >= 20
    has_treasure = is_dead_end | (rng.random(shape) < 0.3)
    has_treasure[0, -1] = True
    cells[top, near] = LAMP
    cells[bottom[is_large], far[is_large]] = LAMP
    cells[top[has_treasure], far[has_treasure]] = TREASURE
    cells[hub_y[-1], hub_x[0]], cells[hub_y[0], hub_x[-1]] = START, EXIT
    return cells


def _plots(length: int, at_least_two: bool, rng: Random) -> tuple[Array, Array, Array, Array]:
    """Along one axis: each cell's plot, and each plot's hub and first and last inner cell."""
    count = max(round((length - 1) / _ROOM_PLOT), 1 + at_least_two)
    edges = np.arange(count + 1) * (length - 1) // count
    plots = np.minimum(np.searchsorted(edges, np.arange(length), "right") - 1, count - 1)
    firsts, lasts = edges[:-1] + 1, edges[1:] - 1
    return plots, firsts + 1 + rng.binomial(lasts - firsts - 2, 0.5), firsts, lasts


def _spanning_tree(across: int, down: int, rng: Random) -> tuple[Array, Array]:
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
        parts = lowest_linked(nodes.size, a[taken], b[taken])
        a, b = parts[a], parts[b]
        a, b, links = a[a != b], b[a != b], links[a != b]
    east, south = np.split(chosen, [down * (across - 1)])
    return east.reshape(down, across - 1), south.reshape(down - 1, across)


def _degrees(east: Array, south: Array) -> Array:
    east = np.pad(east, ((0, 0), (1, 1))).astype(np.uint8)
    south = np.pad(south, ((1, 1), (0, 0))).astype(np.uint8)
    return np.asarray(east[:, :-1] + east[:, 1:] + south[:-1] + south[1:])


def _walled(hollow: Array) -> Array:
    return np.where(np.pad(hollow, 1), np.uint8(FLOOR), np.uint8(WALL))


def _patches(width: int, height: int, size: int, rng: Random) -> Array:
    """Smooth noise from 0 to 1, in patches of about `size` cells."""
    field = rng.random((height // size + 2, width // size + 2), np.float32)
    for length in height, width:
        knots, steps = np.divmod(np.arange(length), size)
        shares = (steps / size).astype(np.float32)[:, None]
        field = (field[knots] * (1 - shares) + field[knots + 1] * shares).T
    return field


def _one_per_block(candidates: Array, size: int, rng: Random) -> tuple[Array, Array]:
    """Rows and columns of one random candidate in each block that has any."""
    cols, rows = places(candidates)
    order = rng.permutation(len(cols))
    blocks = (rows // size * candidates.shape[1] + cols // size)[order]
    chosen = order[np.unique(blocks, return_index=True)[1]]
    return rows[chosen], cols[chosen]


def _light_from_niches(cells: Array, spacing: int, rng: Random) -> None:
    """Lamps take the place of walls, so they never block a way."""
    is_wall = (cells == WALL) | (cells == BRICK)
    by_floor = np.logical_or.reduce(neighbours(~is_wall))
    cells[_one_per_block(np.pad(is_wall[1:-1, 1:-1] & by_floor, 1), spacing, rng)] = LAMP


_STYLES: dict[str, Callable[[int, int, Random], Array]] = {
    "rooms": _rooms,
    "caves": _caves,
    "maze": _maze,
    "blank": _blank,
}
