"""A prefab room in each slot, joined along a spanning tree with a few loops added."""

import numpy as np

from ....grid import Array, Bytes, neighbours
from ....grid.graphs import Graph
from ..common import (
    BRICK,
    DOOR,
    FLOOR,
    GRASS,
    LOCK,
    WALL,
    WINDOW,
    Random,
    degrees,
    passage_mask,
    spanning_tree,
    wall_mask,
)
from .finish import add_monsters_and_secrets
from .prefabs import ROLES, Slots, prefab_mask, stamp

# Roles for all rooms but start, key and exit, taken in turn so that a small level has the first.
_ROLE_CYCLE = "courtyard pit pool ledge hall chamber hall ledge chamber"


def rooms(width: int, height: int, rng: Random) -> Array:
    """Generate prefab rooms joined by passages, as (height, width) symbols."""
    slots = Slots.of(width, height, rng)
    east, south = spanning_tree(*slots.shape[::-1], rng)
    roles = _assign_roles(east, south, rng)
    is_exit = roles == ROLES.index("exit")
    is_end = is_exit | (roles == ROLES.index("start"))  # these get no loops
    east |= (rng.random(east.shape) < 0.25) & ~is_end[:, :-1] & ~is_end[:, 1:]
    south |= (rng.random(south.shape) < 0.25) & ~is_end[:-1] & ~is_end[1:]

    cells = np.where(passage_mask(*slots, east, south), np.uint8(FLOOR), np.uint8(WALL))
    across, down = np.pad(east, ((0, 0), (1, 1))), np.pad(south, ((1, 1), (0, 0)))
    entrances = down[:-1] + 2 * across[:, 1:] + 4 * down[1:] + 8 * across[:, :-1]
    radii = stamp(cells, "rooms", slots, roles, entrances, rng)
    in_brick = prefab_mask(slots, radii * (rng.random(slots.shape) < 0.35), 1)
    cells[in_brick & (cells == WALL)] = BRICK

    cols, rows = slots.hubs
    _place_doors(cells, east, cols, rows, radii[0], is_exit, rng)
    _place_doors(cells.T, south.T, rows.T, cols.T, radii[1].T, is_exit.T, rng)
    _place_windows(cells)
    return add_monsters_and_secrets(cells, rng)


def _assign_roles(east: Array, south: Array, rng: Random) -> Array:
    """Choose each slot's role: start and exit at dead ends far apart, the key far from both."""
    link_counts = degrees(east, south)
    nodes = np.arange(link_counts.size).reshape(link_counts.shape)
    a = np.append(nodes[:, :-1][east], nodes[:-1][south])
    b = np.append(nodes[:, 1:][east], nodes[1:][south])
    tree = Graph(link_counts.size, np.append(a, b), np.append(b, a))
    is_dead_end = link_counts.ravel() == 1
    start = rng.choice(np.flatnonzero(is_dead_end))
    from_start = tree.distances(np.array([start]))
    exit = from_start.argmax()
    apart = np.minimum(from_start, tree.distances(np.array([exit])))
    key = (apart * (1 + is_dead_end)).argmax()

    roles = np.zeros(link_counts.size, int)
    others = np.setdiff1d(nodes, [start, key, exit])
    cycle = [ROLES.index(role) for role in _ROLE_CYCLE.split()]
    roles[rng.permutation(others)] = np.resize(cycle, len(others))
    roles[start], roles[key], roles[exit] = map(ROLES.index, ("start", "key", "exit"))
    return roles.reshape(link_counts.shape)


def _place_doors(
    cells: Bytes, links: Array, cols: Array, rows: Array, radii: Array, is_exit: Array, rng: Random
) -> None:
    """Put a door at one end of half the eastward passages, and the lock in the exit's.

    Call it with transposed arrays for the southward ones.
    """
    is_locked = links & (is_exit[:, :-1] | is_exit[:, 1:])
    at_west = np.where(is_locked, is_exit[:, 1:], rng.random(links.shape) < 0.5)
    mouths = np.where(at_west, (cols + radii + 1)[:, :-1], (cols - radii - 1)[:, 1:])
    for tile, chosen in (DOOR, links & (rng.random(links.shape) < 0.5)), (LOCK, is_locked):
        cells[rows[:, 1:][chosen], mouths[chosen]] = tile


def _place_windows(cells: Bytes) -> None:
    """Put a window in every other cell of thin walls between grass and floor."""
    for lines in cells, cells.T:
        (north, _, south, _), is_wall = neighbours(lines), wall_mask(lines)
        looks_out = ((north == GRASS) & (south == FLOOR)) | ((north == FLOOR) & (south == GRASS))
        fits_window = looks_out & is_wall[1:-1, :-2] & is_wall[1:-1, 1:-1] & is_wall[1:-1, 2:]
        lines[1:-1, 1:-1:2][fits_window[:, ::2]] = WINDOW
