"""Furnishing rooms: a hash gives each room a purpose, and that purpose's props their places.

Places are judged in the room's frame, in squares from its middle: the real part runs from its end
wall along its length, and the imaginary part across it.
"""

import zlib
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...grid import Array, Mask, take_rows
from ...grid.grouping import hash_rows
from ..body import EYE_HEIGHT, HEAD_CLEARANCE
from ..doorways import cells_at, tiles_at
from ..level import SQUARE, Level
from ..tiles import ARRANGEMENTS, NOTHING, Decor, Tile
from .places import OUT_OF_REACH, WALL_GAP, Candidates, Places, plain_floor_tiles
from .rooms import RoomMap, Rooms

_SMALL_ROOM, _LARGE_ROOM = 20, 60  # squares of area: the least for rows; the most for single props
_MAX_RANKS, _MAX_FILES = 4, 2  # of rows; the files are on each side of the aisle
_PARALLEL = 0.95  # the cosine from which a wall counts as running along a side of its room
_MAX_WETNESS = 0.15  # of a room whose purpose is `on` some floors
_DEEP = 1.0  # world units; a piece that is deeper, such as a bed, lines no large room's walls


class _Piece(NamedTuple):
    """A prop that a purpose calls for."""

    tile: int  # index into the settings' `tiles_and_decor`
    decor: Decor
    arrangement: str  # one of ARRANGEMENTS


def furniture(level: Level, candidates: Candidates) -> Iterator[tuple[int, Decor, Places]]:
    """Yield each prop that has `rooms`, with its tile index and the places of its feet."""
    purposes: dict[str, list[_Piece]] = {}
    for tile, decor in enumerate(level.settings.decor, len(level.tiles)):
        for purpose, arrangement in decor.rooms:
            purposes.setdefault(purpose, []).append(_Piece(tile, decor, arrangement))
    if not purposes:
        return
    room_map = RoomMap(level, candidates.box, plain_floor_tiles(level))
    rooms = room_map.rooms
    bids = [_bids(level, rooms, name, pieces) for name, pieces in purposes.items()]
    chosen = np.append(np.where(np.max(bids, axis=0) > 0, np.argmax(bids, axis=0), -1), -1)
    sources = [
        (places, room_map.numbers(places.points + places.normals * 0.6 * level.square_cells))
        for places in (candidates.by_walls, candidates.on_floors)
    ]
    for number, pieces in enumerate(purposes.values()):
        along_walls = [piece for piece in pieces if piece.arrangement == "wall"]
        for piece in sorted(pieces, key=lambda piece: ARRANGEMENTS.index(piece.arrangement)):
            places, owners = sources[piece.arrangement in ("middle", "rows")]
            if not (mine := chosen[owners] == number).any():
                continue
            places, own_rooms = take_rows(places, mine), take_rows(rooms, owners[mine])
            if piece in along_walls and len(along_walls) > 1:  # they take a side each
                is_left = (places.normals / own_rooms.axes * (1 + 1j)).imag > 0
                mine = is_left == along_walls.index(piece) % 2
                places, own_rooms = take_rows(places, mine), take_rows(own_rooms, mine)
            places = _arranged(level, piece, places, own_rooms)
            fits = _fits(level, piece, places, candidates, room_map)
            yield piece.tile, piece.decor, take_rows(places, fits)


def depth_at_eye(tile: Tile) -> float:
    """Return the depth, from its back, of the part of a solid that the eye could enter."""
    lowest = (EYE_HEIGHT - HEAD_CLEARANCE) / tile.sprite_height
    if not tile.art or not tile.art.voxels:
        return tile.sprite_depth * (tile.is_solid and lowest < 1)
    kinds = tile.art.voxels.kinds
    filled = np.flatnonzero(kinds[round(lowest * len(kinds)) :].any(axis=(0, 2)))
    return float(tile.sprite_depth * (filled.max(initial=-1) + 1) / kinds.shape[1])


def _bids(level: Level, rooms: Rooms, name: str, pieces: list[_Piece]) -> Array:
    """Return how well a purpose suits each room, with a share of chance; 0 if not at all."""
    areas = rooms.sizes.real * rooms.sizes.imag
    depths = [piece.decor.tile.sprite_depth for piece in pieces if piece.arrangement == "wall"]
    if any(piece.arrangement == "rows" for piece in pieces):
        suits_size = areas >= _SMALL_ROOM
    else:
        suits_size = (areas <= _LARGE_ROOM) | (max(depths, default=np.inf) < _DEEP)
    bids = 1 + suits_size + hash_rows(rooms.hashes, zlib.crc32(name.encode())) / 2**32
    for piece in pieces:
        floors = [i for i in map(level.settings.index, piece.decor.on) if level.is_open[i]]
        bids *= not floors or np.isin(rooms.floors, floors) & (rooms.wetness < _MAX_WETNESS)
    return np.asarray(bids * (rooms.floors != NOTHING))


def _arranged(level: Level, piece: _Piece, places: Places, rooms: Rooms) -> Places:
    """Keep the places that an arrangement uses; move them to the prop's foot, and turn them."""
    side, decor, tile = level.square_cells, piece.decor, piece.decor.tile
    local, normals = (places.points / side - rooms.middles) / rooms.axes, places.normals
    facing = normals / rooms.axes
    from_end, across = cells_at(local + rooms.sizes / 2)
    from_side = np.minimum(across, rooms.sizes.imag - 1 - across)
    snapped = from_end + 1j * across + (1 + 1j - rooms.sizes) / 2
    is_on_axis = np.floor(local.imag + 0.51) == 0
    trim = "skirting" if piece.arrangement == "wall" else "pillar"
    gap = WALL_GAP + max((it.depth for it in level.settings.decor if it.kind == trim), default=0)
    gap = min(gap, max(OUT_OF_REACH - depth_at_eye(tile), WALL_GAP))  # trim matters less
    shifts: Array = normals * (gap + tile.sprite_depth / 2) / SQUARE
    match piece.arrangement:
        case "end":
            used = (facing.real > _PARALLEL) & (from_end <= 0) & is_on_axis
            shifts = shifts - 1j * rooms.axes * local.imag
        case "corner":
            left, right = (
                level.is_wall[tiles_at(level, places.points + normals * side * complex(0.5, aside))]
                for aside in (-1, 1)
            )
            used = (np.abs(facing.real) > _PARALLEL) & (left != right)
            used &= places.hashes % decor.spacing == 0
            spare = max(SQUARE / 2 - gap - tile.sprite_width / 2, 0) / SQUARE
            shifts += np.where(left, -1j, 1j) * normals * spare
        case "wall":  # the two long ones
            is_long = rooms.sizes.real >= rooms.sizes.imag
            along = np.where(is_long, from_end, from_side)
            used = np.abs(np.where(is_long, facing.imag, facing.real)) > _PARALLEL
            used &= (along + 1) % decor.spacing == 0
        case "middle":
            used = is_on_axis & (np.floor(local.real + 0.51) == 0)
            shifts, normals = -local * rooms.axes, -rooms.axes
        case _:  # rows, on either side of an aisle
            files = np.floor(np.abs(snapped.imag) - 0.75).astype(int) * (rooms.sizes.imag > 4)
            used = (places.tiles[:, 0] == rooms.floors) & (from_side > 0)
            used &= from_end < rooms.sizes.real - 1
            for each, most in (from_end - 1, _MAX_RANKS), (files, _MAX_FILES):
                used &= (each % decor.spacing == 0) & (each >= 0) & (each < most * decor.spacing)
            shifts, normals = (snapped - local) * rooms.axes, -rooms.axes
    return take_rows(places._replace(points=places.points + shifts * side, normals=normals), used)


def _fits(
    level: Level, piece: _Piece, places: Places, candidates: Candidates, room_map: RoomMap
) -> Mask:
    """Return whether a prop has level floor under it and any wall behind it, out of the way."""
    tile = piece.decor.tile
    half = complex(tile.sprite_depth, tile.sprite_width) / 2 / level.cell_size
    has_wall = piece.arrangement not in ("middle", "rows")
    ahead, aside = np.meshgrid([0, 0.9] if has_wall else [-0.9, 0, 0.9], [-0.9, 0, 0.9])
    offsets = (ahead * half.real + 1j * aside * half.imag).reshape(-1, 1)
    probes = places.points + places.normals * offsets
    is_clear = plain_floor_tiles(level)[tiles_at(level, probes)]
    is_clear &= (candidates.floor_at(probes) == places.floor) & ~room_map.is_by_entrance(probes)
    fits = is_clear.all(axis=0) & (places.top - places.floor > tile.sprite_height)
    if has_wall:
        behind = -half.real - 0.4 * level.square_cells + np.array([[-0.9j], [0.9j]]) * half.imag
        fits &= level.is_wall[tiles_at(level, places.points + places.normals * behind)].all(axis=0)
        beside = -half.real + level.square_cells * np.array([[-0.5 - 1j], [-0.5 + 1j]])
        is_pillar = ~level.is_wall[tiles_at(level, places.points + places.normals * beside)].any(
            axis=0
        )
        return np.asarray(fits & ~places.is_narrow & ~is_pillar)
    around = places.points + np.array([[1], [1j], [-1], [-1j]]) * level.square_cells
    is_level = level.is_open[tiles_at(level, around)]
    is_level &= candidates.floor_at(around) == places.floor
    return np.asarray(fits & (is_level.sum(axis=0) > 2))  # or it would block a bridge
