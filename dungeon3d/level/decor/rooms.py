"""Rooms: the connected areas that are at least three squares wide, each with a frame of its own."""

from typing import NamedTuple

import numpy as np

from ...grid import (
    COMPASS,
    Array,
    Box,
    Mask,
    adjacent_to,
    crop,
    lookup,
    max_filter,
    neighbours,
    read_cells,
)
from ...grid.grouping import hash_rows
from ...grid.regions import find_regions
from ..doorways import cells_at, tiles_at
from ..level import Level

MAX_ROOM = 16  # squares a side; a larger area is cut into rooms along multiples of this
_MARGIN = MAX_ROOM + 4  # squares round a box that decide its rooms
_HEADINGS = np.array(COMPASS) @ (1, 1j)


class Rooms(NamedTuple):
    """A table of rooms, (n,) each, in squares. Points are complex: column + i × row."""

    hashes: Array
    middles: Array
    axes: Array  # the unit normal of its end wall: a short one with no door, if there is one
    sizes: Array  # its length along the axis + i × its width
    floors: Array  # its commonest plain floor tile; NOTHING if half of it is water or the like
    wetness: Array  # the fraction of it that is water


class RoomMap:
    """The rooms that reach into a box, which begins at a multiple of MAX_ROOM squares."""

    def __init__(self, level: Level, box: Box, floor_tiles: Mask) -> None:
        """`floor_tiles` are those that count for a room's `floors`."""
        self._side = side = level.square_cells
        area = box.grown(_MARGIN * side)
        self._origin = complex(area.left, area.top) / side
        grid = crop(level.grid, area)[side // 2 :: side, side // 2 :: side]
        kinds = level.settings.of_kind
        open_tiles = level.is_open & ~kinds("door", "secret", "window", "fence")
        is_open = lookup(open_tiles, grid)
        is_lone = np.logical_and.reduce(neighbours(np.pad(is_open, 1)))  # a pillar divides nothing
        is_roomy = max_filter(~max_filter(~(is_open | is_lone)))

        is_entrance = lookup(kinds("door", "secret", "stairs", "exit", "start"), grid)
        is_entrance = is_entrance | (is_open & ~is_roomy)
        self._is_by_entrance = adjacent_to(is_entrance)
        self._labels = _room_labels(is_roomy)
        self.rooms = self._describe(level, grid, floor_tiles)
        if side > 1:
            self.rooms = _centred(level, self.rooms, open_tiles)

    def numbers(self, points: Array) -> Array:
        """Return the row in `rooms` for each point in grid space, or −1 outside all rooms."""
        return np.asarray(self._read(self._labels, points / self._side) - 1)

    def is_by_entrance(self, points: Array) -> Mask:
        """Return whether points are in front of a gate, a passage, stairs, a start or an exit."""
        return self._read(self._is_by_entrance, points / self._side)

    def _read(self, squares: Array, points: Array) -> Array:
        return read_cells(squares, *cells_at(points - self._origin))

    def _describe(self, level: Level, grid: Array, floor_tiles: Mask) -> Rooms:
        is_wall, ripples = lookup(level.is_wall, grid), [tile.ripples for tile in level.tiles]
        lows, highs = (self._origin + corners @ (1, 1j) for corners in _bounds(self._labels))
        hashes = hash_rows(*cells_at(lows))
        middles, spans = (lows + highs) / 2, highs - lows
        turned = np.where(_HEADINGS.real[:, None], spans, 1j * spans.conj())
        behind = middles - _HEADINGS[:, None] * (turned.real / 2 + 0.5)
        is_blind = np.logical_and.reduce(
            [self._read(is_wall, behind + aside * _HEADINGS[:, None]) for aside in (-0.4j, 0.4j)]
        )
        chance = hash_rows(hashes, np.arange(4)[:, None]) / 2**32
        ends = (2 * is_blind + (turned.real >= turned.imag) + chance).argmax(axis=0)
        counts = np.zeros((len(hashes) + 1, len(floor_tiles)), np.int32)
        np.add.at(counts, (self._labels, grid), 1)
        plain = counts[1:] * floor_tiles
        floors = plain.argmax(axis=1) * (2 * plain.sum(axis=1) > counts[1:].sum(axis=1))
        wetness = counts[1:] @ ripples / counts[1:].sum(axis=1)
        sizes = turned[ends, np.arange(len(ends))]
        return Rooms(hashes, middles, _HEADINGS[ends], sizes, floors, wetness)


def _centred(level: Level, rooms: Rooms, open_tiles: Mask) -> Rooms:
    """Move each room's middle to halfway between its walls, which need not lie on whole squares."""
    side, middles = level.square_cells, rooms.middles
    steps = (np.arange(2 * side) + 0.5)[:, None, None] / side - 1  # from a square inside its bounds
    for turn in 1, 1j, -1, -1j:
        heading = rooms.axes * turn
        ahead, aside = (rooms.sizes.real, rooms.sizes.imag)[:: 1 if turn.real else -1]
        lanes = 1j * (aside / 2 - 0.5) * np.array([[-1], [0], [1]])
        probes = rooms.middles + heading * (ahead / 2 + steps + lanes)
        is_open = open_tiles[tiles_at(level, probes * side + 0.25 + 0.25j)]
        middles = middles + heading * is_open.all(axis=1).cumprod(axis=0).sum(axis=0) / side / 2
    return rooms._replace(middles=middles)


def _room_labels(is_roomy: Mask) -> Array:
    """Number the rooms from 1. Areas that are too large are numbered by their place instead."""
    labels = find_regions(is_roomy).labels()
    lows, highs = _bounds(labels)
    is_large = np.append(False, (highs - lows > MAX_ROOM).any(axis=1))[labels]
    down, across = (np.indices(labels.shape) - _MARGIN) // MAX_ROOM + _MARGIN
    labels = np.where(is_large, labels.size + down * labels.shape[1] + across, labels)
    return np.asarray(np.searchsorted(np.union1d(labels, 0), labels))


def _bounds(labels: Array) -> tuple[Array, Array]:
    """Return (n, 2) twice: the first column and row of each label from 1, and those past it."""
    rows, cols = np.nonzero(labels)
    own, cells = labels[rows, cols] - 1, np.stack([cols, rows], axis=1)
    lows = np.full((labels.max(), 2), labels.size)
    highs = np.zeros_like(lows)
    np.minimum.at(lows, own, cells)
    np.maximum.at(highs, own, cells + 1)
    return lows, highs
