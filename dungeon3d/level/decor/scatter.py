"""Dealing the candidate places out among a theme's scatter.

A hash of each place assigns it to one decor. In each area of `spacing` × `spacing` squares, that
decor then takes the place nearest to the middle. So an edit moves nothing outside its own area
or, for furniture, its own room.
"""

import zlib
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...grid import (
    Array,
    Box,
    Bytes,
    Floats,
    Mask,
    concat_rows,
    crop,
    lookup,
    max_filter,
    take_rows,
)
from ...grid.grouping import distinct_rows, hash_rows
from ...grid.jobs import Job, run_to_end
from ..body import EYE_HEIGHT, HEAD_CLEARANCE
from ..cache import cached_job_per_block
from ..level import SQUARE, Level
from ..things import DEFAULT_YAW
from ..tiles import SCATTER, TREE_DEPTH, Decor
from .furniture import furniture
from .places import WALL_GAP, Candidates, Places
from .shells import vault_in

_BLOCK = 32  # squares along the side of the blocks that are computed and cached
_MAX_PROP_HEIGHT_IN_PASSAGE = 0.7  # world units, in a passage one square wide
_MAX_PENDANT_WIDTH_BY_WALL = 1.5  # world units
_MAX_HEIGHT_UNDER_WALL_DECOR = 1.2  # world units
_TRUNK_GAP = 0.2  # world units from a wall to the middle of a trunk, which the eye must not enter
_PENDANT_INSET = 0.06  # fraction of a pendant's height that is inside the ceiling


class Scatter(NamedTuple):
    """A table of placed decor, with a row for each item."""

    tiles: Array  # (n,) index into the settings' `tiles_and_decor`
    cols: Array
    rows: Array
    feet: Floats  # (n, 3) world position of its bottom centre
    normals: Floats  # (n, 2) x and z of its wall's normal; zero if it has no wall
    yaws: Array  # (n,) whole degrees

    def take(self, which: Array) -> "Scatter":
        """Select items by index or by mask."""
        return take_rows(self, which)


_NO_ROWS = np.zeros(0, np.int32)
_NONE = Scatter(
    _NO_ROWS, _NO_ROWS, _NO_ROWS, np.zeros((0, 3), "f4"), np.zeros((0, 2), "f4"), _NO_ROWS
)


def scatter_in(level: Level, box: Box) -> Scatter:
    """Return all the scatter in the cells of a box."""
    return run_to_end(place_scatter(level, box))


def place_scatter(level: Level, box: Box) -> Job[Scatter]:
    """Return `scatter_in`, in time slices."""
    if not any(decor.kind in SCATTER for decor in level.settings.decor):
        return _NONE
    blocks = yield from _scatter_blocks(level, box)
    return concat_rows(
        [_NONE, *(each.take(box.contains_each(each.cols, each.rows)) for each in blocks)]
    )


def scattered_sprites(level: Level, box: Box) -> Scatter:
    """Return a box's scatter that is drawn as sprites: no banners, nor pendants without roofs."""
    hidden = ("banner", "pendant") if level.roofed_original else ("banner",)
    is_shown = np.array([decor.kind not in hidden for decor in level.settings.decor], bool)
    found = scatter_in(level, box)
    return found.take(is_shown[found.tiles - len(level.tiles)])


def scattered_lamps(level: Level, box: Box) -> Bytes:
    """Return (H, W): the tile index of the light-giving scatter in each cell, or 0."""
    found = scatter_in(level, box)
    found = found.take(
        np.array([bool(tile.light) for tile in level.settings.tiles_and_decor])[found.tiles]
    )
    lamps = np.zeros((box.height, box.width), np.uint8)
    lamps[found.rows - box.top, found.cols - box.left] = found.tiles
    return lamps


@cached_job_per_block(_BLOCK, kept=1024)
def _scatter_blocks(level: Level, block: Box) -> Job[Scatter]:
    """Place all the scatter of one block."""
    if not (box := block.clipped(level.box)).width or not box.height:
        return _NONE
    reach = 2 * level.square_cells
    lamps = lookup(level.is_light, crop(level.grid, box.grown(reach + level.square_cells)))
    is_lit = max_filter(lamps, reach)[reach + level.square_cells :, reach + level.square_cells :]

    vault = vault_in(level, box)
    yield
    candidates = Candidates(level, box, vault)
    yield
    found = [_NONE, *(_placed(level, *each) for each in furniture(level, candidates))]
    yield
    for roles, places in candidates.by_role():
        for tile, decor, own in _deal_places(level, places, roles):
            fits, points, ys = _fit_decor(level, decor, own)
            if decor.tile.light and not decor.tile.hangs:  # none is needed beside a painted lamp
                fits &= ~is_lit[own.rows - box.top, own.cols - box.left]
            fits &= suits_tiles(level, decor, own.tiles)
            won = _thin_out(own, np.flatnonzero(fits), decor.spacing, level.square_cells)
            moved = own._replace(points=points, floor=ys)
            found.append(_placed(level, tile, decor, take_rows(moved, won)))
    return _without_clashes(level, concat_rows(found))


def _placed(level: Level, tile: int, decor: Decor, places: Places) -> Scatter:
    """Return a decor's items, with their feet at the `points` and `floor` of places."""
    places = take_rows(places, suits_tiles(level, decor, places.tiles))
    x, z = level.to_world(places.points.real, places.points.imag)
    feet = np.stack([x, places.floor, z], axis=1).astype(np.float32)
    normals = places.normals.astype(np.complex64).view(np.float32).reshape(-1, 2)
    tiles = np.full(len(feet), tile, np.int32)
    return Scatter(tiles, places.cols, places.rows, feet, normals, _yaws(decor, places))


def suits_tiles(level: Level, decor: Decor, tiles: Array) -> Mask:
    """Return whether a decor is `on` any tile in each row of (n, k), or names no tiles."""
    is_listed = np.full(len(level.tiles), not decor.on)
    is_listed[list(map(level.settings.index, decor.on))] = True
    return np.asarray(is_listed[tiles].any(axis=1))


def _without_clashes(level: Level, found: Scatter) -> Scatter:
    """Leave a square to the first solid on its floor. Tall ones hide banners, but no sconce."""
    decor, own = level.settings.decor, found.tiles - len(level.tiles)
    kinds = np.array([each.kind for each in decor])[own]
    stands = np.isin(kinds, ("prop", "litter", "tree"))
    is_solid = stands & np.array([each.tile.is_solid for each in decor])[own]
    is_tall = (
        is_solid & np.array([each.height > _MAX_HEIGHT_UNDER_WALL_DECOR for each in decor])[own]
    )
    squares = found.rows // level.square_cells * level.width + found.cols // level.square_cells
    kept = ~(is_tall & np.isin(squares, squares[kinds == "sconce"]))
    solids = np.flatnonzero(is_solid & kept)
    solids = solids[np.unique(squares[solids], return_index=True)[1]]
    kept &= ~(stands & np.isin(squares, squares[solids]))
    kept &= ~((kinds == "banner") & np.isin(squares, squares[solids[is_tall[solids]]]))
    kept[solids] = True
    return found.take(kept)


def _role(decor: Decor) -> str:
    """Return a decor's kind, or what it is instead if that changes where it stands."""
    if decor.rooms:
        return "furniture"
    return "rooted tree" if decor.kind == "tree" and decor.tile.is_solid else decor.kind


def _deal_places(
    level: Level, places: Places, roles: tuple[str, ...]
) -> Iterator[tuple[int, Decor, Places]]:
    """Share places out by hash among the decor in these roles; yield tile index, decor, places."""
    numbered = enumerate(level.settings.decor, len(level.tiles))
    rivals = [(tile, decor) for tile, decor in numbered if _role(decor) in roles]
    # Rendezvous hashing: a new decor takes places from the others, but moves none among them.
    bids = [hash_rows(places.hashes, zlib.crc32(decor.tile.name.encode())) for _, decor in rivals]
    winners = np.argmax(bids, axis=0) if rivals else places.hashes
    for number, (tile, decor) in enumerate(rivals):
        yield tile, decor, take_rows(places, winners == number)


def _yaws(decor: Decor, places: Places) -> Array:
    """Return whole degrees: a solid has its back to its wall, or else is turned by chance."""
    if not decor.tile.is_solid:
        return np.full(len(places.cols), DEFAULT_YAW, np.int32)
    from_wall = np.rint(np.angle(1j * places.normals, deg=True)) % 360
    has_back = (places.normals != 0) & (decor.kind != "tree")
    return np.where(has_back, from_wall, (places.hashes >> 20) % 24 * 15).astype(np.int32)


def _thin_out(places: Places, fitting: Array, spacing: int, square: int) -> Array:
    """Keep, of the `fitting` indices, the most central in each `spacing` × `spacing` area."""
    areas, within = np.divmod(
        np.array([places.cols[fitting], places.rows[fitting]]) // square, spacing
    )
    order = np.lexsort([places.hashes[fitting], np.hypot(*within - (spacing - 1) / 2)])
    return np.asarray(fitting[order[distinct_rows(*areas[:, order])[0]]])


def _fit_decor(level: Level, decor: Decor, places: Places) -> tuple[Mask, Array, Array]:
    """Return whether a decor fits each place, and the complex point and y of its foot there."""
    width, room = decor.tile.sprite_width, places.top - places.floor
    jitter = 0.4 * level.square_cells
    if decor.tile.is_solid:  # it must stay in its square, whose corners may have pillars
        jitter *= max(1 - decor.tile.sprite_span / SQUARE, 0)
    across, along = (((places.hashes >> bits) % 64 / 64 - 0.5) * jitter for bits in (8, 14))
    jittered = places.points + across + 1j * along
    if _role(decor) == "rooted tree":
        return room > 0, places.points + places.normals * _TRUNK_GAP / level.cell_size, places.floor
    if decor.kind == "tree":  # its trunk is inside the wall
        return room > 0, places.points, places.floor - level.settings.wall_height * TREE_DEPTH
    if decor.kind == "litter":
        return room > decor.height, jittered, places.floor
    if decor.kind == "pendant":
        fits = np.isfinite(room) & (room > decor.height + EYE_HEIGHT + HEAD_CLEARANCE)
        fits &= ~(places.is_narrow & (width > _MAX_PENDANT_WIDTH_BY_WALL))
        return fits, jittered, places.top - decor.height * (1 - _PENDANT_INSET)
    gap = WALL_GAP + (0 if decor.kind == "banner" else decor.tile.sprite_depth / 2)
    points = places.points + places.normals * gap / level.cell_size
    if decor.kind == "prop":
        is_tall = decor.height > _MAX_PROP_HEIGHT_IN_PASSAGE
        fits = (room > decor.height) & ~(places.is_narrow & is_tall)
        return fits, points + 1j * places.normals * along, places.floor
    fits = (room > decor.tile.lift + decor.height) & (places.breadth > width)
    return fits, points, places.floor + decor.tile.lift
