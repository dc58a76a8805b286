"""A set piece on each plot, joined along a spanning tree with a few loops added."""

import numpy as np

from ....grid import Array, Bytes, neighbours
from ....grid.graphs import Graph
from ..kit import (
    BRICK,
    DOOR,
    FLOOR,
    GRASS,
    LOCK,
    WALL,
    WINDOW,
    Random,
    degrees,
    passages,
    spanning_tree,
    walls_of,
)
from .finish import finished
from .prefabs import ROLES, Plots, covered, stamp

# The other rooms take these in turn, so that even a small level has the first few.
_DEALT = "courtyard pit pool ledge hall chamber hall ledge chamber"


def rooms(width: int, height: int, rng: Random) -> Array:
    plots = Plots.of(width, height, rng)
    east, south = spanning_tree(*plots.shape[::-1], rng)
    roles = _cast(east, south, rng)
    is_exit = roles == ROLES.index("exit")
    is_end = is_exit | (roles == ROLES.index("start"))  # these keep their one way in
    east |= (rng.random(east.shape) < 0.25) & ~is_end[:, :-1] & ~is_end[:, 1:]
    south |= (rng.random(south.shape) < 0.25) & ~is_end[:-1] & ~is_end[1:]

    cells = np.where(passages(*plots, east, south), np.uint8(FLOOR), np.uint8(WALL))
    across, down = np.pad(east, ((0, 0), (1, 1))), np.pad(south, ((1, 1), (0, 0)))
    ways_in = down[:-1] + 2 * across[:, 1:] + 4 * down[1:] + 8 * across[:, :-1]
    reach = stamp(cells, "rooms", plots, roles, ways_in, rng)
    in_brick = covered(plots, reach * (rng.random(plots.shape) < 0.35), 1)
    cells[in_brick & (cells == WALL)] = BRICK

    cols, rows = plots.hubs
    _hang_doors(cells, east, cols, rows, reach[0], is_exit, rng)
    _hang_doors(cells.T, south.T, rows.T, cols.T, reach[1].T, is_exit.T, rng)
    _open_windows(cells)
    return finished(cells, rng)


def _cast(east: Array, south: Array, rng: Random) -> Array:
    """Each plot's role. Start and exit are dead ends far apart, and the key is far from both."""
    links = degrees(east, south)
    nodes = np.arange(links.size).reshape(links.shape)
    a = np.append(nodes[:, :-1][east], nodes[:-1][south])
    b = np.append(nodes[:, 1:][east], nodes[1:][south])
    tree, is_dead_end = Graph(links.size, np.append(a, b), np.append(b, a)), links.ravel() == 1
    start = rng.choice(np.flatnonzero(is_dead_end))
    from_start = tree.distances(np.array([start]))
    exit = from_start.argmax()
    apart = np.minimum(from_start, tree.distances(np.array([exit])))
    key = (apart * (1 + is_dead_end)).argmax()

    roles = np.zeros(links.size, int)
    others = np.setdiff1d(nodes, [start, key, exit])
    dealt = [ROLES.index(role) for role in _DEALT.split()]
    roles[rng.permutation(others)] = np.resize(dealt, len(others))
    roles[start], roles[key], roles[exit] = map(ROLES.index, ("start", "key", "exit"))
    return roles.reshape(links.shape)


def _hang_doors(
    cells: Bytes, links: Array, cols: Array, rows: Array, reach: Array, is_exit: Array, rng: Random
) -> None:
    """Half the passages that run east get a door at one mouth. That of the exit gets the lock."""
    is_locked = links & (is_exit[:, :-1] | is_exit[:, 1:])
    at_west = np.where(is_locked, is_exit[:, 1:], rng.random(links.shape) < 0.5)
    mouths = np.where(at_west, (cols + reach + 1)[:, :-1], (cols - reach - 1)[:, 1:])
    for tile, chosen in (DOOR, links & (rng.random(links.shape) < 0.5)), (LOCK, is_locked):
        cells[rows[:, 1:][chosen], mouths[chosen]] = tile


def _open_windows(cells: Bytes) -> None:
    """In every other cell of a thin wall between grass and a floor."""
    for lines in cells, cells.T:
        (north, _, south, _), is_wall = neighbours(lines), walls_of(lines)
        looks_out = ((north == GRASS) & (south == FLOOR)) | ((north == FLOOR) & (south == GRASS))
        suits = looks_out & is_wall[1:-1, :-2] & is_wall[1:-1, 1:-1] & is_wall[1:-1, 2:]
        lines[1:-1, 1:-1:2][suits[:, ::2]] = WINDOW
