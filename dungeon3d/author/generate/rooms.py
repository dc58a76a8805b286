"""A room in each slot of a grid, joined along a spanning tree with a few loops added."""

from typing import NamedTuple

import numpy as np

from ...errors import DungeonError
from ...grid import Array
from .common import (
    BRICK,
    DOOR,
    EXIT,
    FLOOR,
    LAMP,
    SECRET,
    START,
    TREASURE,
    WALL,
    WATER,
    Axis,
    Random,
    degrees,
    passage_mask,
    spanning_tree,
)

_SLOT_SIZE = 9  # cells a side, on average


class _Rooms(NamedTuple):
    """The rooms' rectangles and links. Each side is (down, across), in cells, and inclusive."""

    x: Axis
    y: Axis
    left: Array
    top: Array
    right: Array
    bottom: Array
    east: Array  # (down, across − 1): whether a passage leads to the next room east
    south: Array  # (down − 1, across): whether a passage leads to the next room south

    def per_cell(self, per_room: Array) -> Array:
        """Expand a (down, across) array to (height, width): each cell gets its slot's value."""
        return np.asarray(per_room[self.y.slots][:, self.x.slots])

    @property
    def is_dead_end(self) -> Array:
        """(down, across) mask of the rooms with one passage, except the start's and exit's."""
        ends: Array = degrees(self.east, self.south) == 1
        ends[-1, 0] = ends[0, -1] = False
        return ends


def rooms(width: int, height: int, rng: Random) -> Array:
    """Generate furnished rooms joined by passages, as (height, width) symbols."""
    if max(width, height) < 9:
        raise DungeonError("rooms need at least 9 cells on one side; try --style caves")
    layout = _place_rooms(
        _split_axis(width, width >= height, rng), _split_axis(height, height > width, rng), rng
    )
    inset_x, inset_y = _insets(layout)
    depth = np.minimum(inset_x, inset_y)
    is_brick = layout.per_cell(rng.random(layout.left.shape) < 0.35) & (depth >= -1)
    walls = np.where(is_brick, np.uint8(BRICK), np.uint8(WALL))
    dug = passage_mask(layout.x, layout.y, layout.east, layout.south)
    cells = np.where((depth >= 0) | dug, np.uint8(FLOOR), walls)

    is_roomy = np.minimum(layout.right - layout.left, layout.bottom - layout.top) >= 4
    feature = layout.per_cell(rng.integers(0, 4, is_roomy.shape, np.uint8) * is_roomy)
    cells[(feature == 1) & (depth >= 1)] = WATER
    pillars = (feature >= 2) & (inset_x == 1) & (inset_y == 1)
    pillars[layout.y.hubs] = pillars[:, layout.x.hubs] = False
    cells[pillars] = walls[pillars]

    _place_doors(cells, layout, rng)
    _furnish(cells, layout, rng)
    return cells


def _split_axis(length: int, at_least_two: bool, rng: Random) -> Axis:
    """Divide `length` cells into slots of about equal size, each with a random hub."""
    count = max(round((length - 1) / _SLOT_SIZE), 1 + at_least_two)
    edges = np.arange(count + 1) * (length - 1) // count
    slots = np.minimum(np.searchsorted(edges, np.arange(length), "right") - 1, count - 1)
    firsts, lasts = edges[:-1] + 1, edges[1:] - 1
    return Axis(slots, firsts + 1 + rng.binomial(lasts - firsts - 2, 0.5), firsts, lasts)


def _place_rooms(x: Axis, y: Axis, rng: Random) -> _Rooms:
    """Link the slots, and give each a room of random size round its hub."""
    east, south = spanning_tree(len(x.hubs), len(y.hubs), rng)
    east |= rng.random(east.shape) < 0.18
    south |= rng.random(south.shape) < 0.18
    hubs, firsts, lasts = (np.stack(np.meshgrid(*pair)) for pair in zip(x[1:], y[1:], strict=True))
    left, top = hubs - 1 - rng.binomial(hubs - 1 - firsts, 0.7)
    right, bottom = hubs + 1 + rng.binomial(lasts - hubs - 1, 0.7)
    return _Rooms(x, y, left, top, right, bottom, east, south)


def _insets(layout: _Rooms) -> tuple[Array, Array]:
    """Each cell's distance inside its room along x and along y; negative outside.

    Both arrays are (height, width), in cells.
    """
    x = np.arange(len(layout.x.slots), dtype=np.int32)
    y = np.arange(len(layout.y.slots), dtype=np.int32)[:, None]
    left, top, right, bottom = (
        layout.per_cell(side.astype(np.int32))
        for side in (layout.left, layout.top, layout.right, layout.bottom)
    )
    return np.minimum(x - left, right - x), np.minimum(y - top, bottom - y)


def _place_doors(cells: Array, layout: _Rooms, rng: Random) -> None:
    """Put a door at the far end of most passages, and a secret before some dead ends."""
    hub_x, hub_y = np.meshgrid(layout.x.hubs, layout.y.hubs)
    is_hidden = layout.is_dead_end & (rng.random(hub_x.shape) < 0.6)
    eastwards = np.s_[:, :-1], np.s_[:, 1:], (hub_y, layout.right + 1), (hub_y, layout.left - 1)
    southwards = np.s_[:-1], np.s_[1:], (layout.bottom + 1, hub_x), (layout.top - 1, hub_x)
    for links, (near, far, winning_route, way_in) in (
        (layout.east, eastwards),
        (layout.south, southwards),
    ):
        plain = links & ~is_hidden[near] & ~is_hidden[far]
        is_first = plain.cumsum().reshape(plain.shape) == 1
        doors = plain & ((rng.random(links.shape) < 0.65) | is_first)
        for tile, chosen, side, (rows, cols) in (
            (DOOR, doors, far, way_in),
            (SECRET, links & is_hidden[far], near, winning_route),
            (SECRET, links & is_hidden[near], far, way_in),
        ):
            cells[rows[side][chosen], cols[side][chosen]] = tile


def _furnish(cells: Array, layout: _Rooms, rng: Random) -> None:
    """Put lamps and treasure in the rooms' corners, and add the start and the exit."""
    left, top, right, bottom = layout.left, layout.top, layout.right, layout.bottom
    flipped = rng.random(left.shape) < 0.5
    near, far = np.where(flipped, left, right), np.where(flipped, right, left)
    is_large = (right - left) * (bottom - top) >= 20
    has_treasure = layout.is_dead_end | (rng.random(left.shape) < 0.3)
    has_treasure[0, -1] = True
    cells[top, near] = LAMP
    cells[bottom[is_large], far[is_large]] = LAMP
    cells[top[has_treasure], far[has_treasure]] = TREASURE
    cells[layout.y.hubs[-1], layout.x.hubs[0]] = START
    cells[layout.y.hubs[0], layout.x.hubs[-1]] = EXIT
