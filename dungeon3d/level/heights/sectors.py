"""Sectors, the default sector of each tile, and the floors that things and gates inherit.

A sector is a vertical column. It is solid from `bottom` up to `floor`, air up to `ceiling`, and
solid again up to `top`. A wall is a sector whose `floor` is the top of the wall. The sectors of
different storeys never claim the same solid: where air joins two of them, both have the ceiling
that ends it, and only the upper has the roof.
"""

from typing import NamedTuple

import numpy as np

from ...grid import Array, Box, Bytes, Floats, Mask, crop, lookup, take_rows, true_cells
from ...grid.threads import parallel_map
from ..body import HIGHEST_STEP, LOWEST_OPENING
from ..cache import cached_per_level
from ..level import Level
from ..tiles import NOTHING
from .halls import hall_ranks
from .open_sky import open_sky_cells, tiles_with_ceiling_rule

VOID = NOTHING  # the sector of cells with no geometry, and of all outside the level
ROOF_THICKNESS = 0.25  # world units
_INHERIT_DISTANCE = 6  # squares that the surrounding floor spreads into a cluster of things
_PART_SIDE = 512  # cells; the passes over a part this large stay in the CPU cache
_EPSILON = 1e-3  # world units


class Sectors(NamedTuple):
    """A table of sectors, (n,) each. Heights are in world units; a tile of 0 means no face."""

    floor: Floats
    ceiling: Floats  # infinite under open sky
    top: Floats  # of the roof; infinite if there is none, or it cannot be seen from above
    floor_tile: Bytes
    ceiling_tile: Bytes
    side_tile: Bytes  # textures the sides of the solid below `floor`
    upper_tile: Bytes  # textures the solid above `ceiling`
    is_wall: Mask
    is_stairs: Mask  # it stands for a whole stair cell, whose treads have sectors of their own
    bottom: Floats  # −infinite in storey 0; equal to `floor` in a hole or in open air
    is_covered: Mask  # the top of its wall or roof has no face, as a storey above lies on it
    is_open_above: Mask  # its air goes on into the storey above
    is_open_below: Mask  # it has no floor, and a body falls through to the storey below

    def take(self, which: Array) -> "Sectors":
        """Select sectors by index or by mask."""
        return take_rows(self, which)

    @property
    def is_open(self) -> Mask:
        """Whether each sector has a floor, and so is neither a wall nor the void."""
        return np.asarray(self.floor_tile != NOTHING)

    @property
    def is_hole(self) -> Mask:
        """Whether each sector is a hole or a stairwell, and not open air or the void."""
        return np.asarray(~self.is_open & ~self.is_wall & (self.side_tile == NOTHING))

    @property
    def span(self) -> tuple[Floats, Floats]:
        """The y of each sector's floor and ceiling."""
        return self.floor, self.ceiling

    @property
    def solids(self) -> tuple[Floats, Floats]:
        """The low and the high y of its two solids, (n, 2) each; both −inf where one is empty."""
        low, high = np.stack([self.bottom, self.ceiling], 1), np.stack([self.floor, self.top], 1)
        is_empty = low >= high
        low[is_empty] = high[is_empty] = -np.inf
        return low, high

    def with_heights(self, level: Level, floor: Array, ceiling: Array) -> "Sectors":
        """Return these sectors with new heights, and with the roofs and ceiling tiles to match.

        Heights are rounded, so that sums which should be equal compare equal.
        """
        floor, ceiling = (np.round(y.astype(float), 4).astype(np.float32) for y in (floor, ceiling))
        has_roof = (level.roofed_original or level).has_outside
        has_art = np.array([tile.ceiling_art is not None for tile in level.tiles])
        plain = np.uint8(level.settings.index("floor"))
        tiles = np.where(has_art[self.floor_tile], self.floor_tile, plain)
        return self._replace(
            floor=floor,
            ceiling=ceiling,
            top=ceiling + np.float32(ROOF_THICKNESS if has_roof else np.inf),
            ceiling_tile=tiles * (np.isfinite(ceiling) & ~self.is_open_above),
        )


def can_cross(level: Level, here: Sectors, there: Sectors) -> Mask:
    """Return whether the player can walk, step or drop from each of `here` into `there`."""
    return np.asarray(there.is_open & is_step_passable(level, here.span, there.span))


def is_step_passable(level: Level, here: tuple[Array, Array], there: tuple[Array, Array]) -> Mask:
    """Return whether the step up is low enough, and the opening tall enough, for the player.

    `here` and `there` are each the y of floors and of ceilings.
    """
    opening = np.minimum(here[1], there[1]) - np.maximum(here[0], there[0])
    least = min(LOWEST_OPENING, level.settings.wall_height)
    return np.asarray((there[0] - here[0] < HIGHEST_STEP + _EPSILON) & (opening > least - _EPSILON))


@cached_per_level
def tile_sectors(level: Level) -> Sectors:
    """Return the sector of every combination of ceiling rise, ground height and tile.

    The table is (rises, grounds, tiles), flattened. The rises are none, each hall's, and open sky.
    """
    settings, tiles = level.settings, np.arange(len(level.tiles), dtype=np.uint8)
    is_wall, wall = settings.of_kind("wall"), np.uint8(settings.index("wall"))
    is_stairs = settings.of_kind("stairs")
    has_sides = is_wall | is_stairs | [tile.side_art is not None for tile in level.tiles]
    sides, uppers = np.where(has_sides, tiles, wall), np.full_like(tiles, wall)
    sides[settings.of_kind("hole")] = NOTHING
    unset, never = np.zeros(len(tiles), np.float32), np.zeros(len(tiles), bool)
    textures = tiles * level.is_open, tiles, sides, uppers
    one = Sectors(
        unset, unset, unset, *textures, is_wall, is_stairs, unset - np.inf, never, never, never
    )

    grounds = level.y + (level.heightmap.ys if level.heightmap else np.zeros(1))
    rises = 0, *(hall.rise for hall in settings.halls), *[np.inf] * any(_may_be_roofless(level))
    heights = np.array([tile_heights(level, rise) for rise in rises])
    floor, ceiling = heights.swapaxes(0, 1)[:, :, None] + grounds[:, None]
    floors = heights[0, 0, level.is_open & (level.cell_counts > 0)]
    floor[..., VOID] = grounds[0] + floors.min(initial=0)
    every = one.take(np.resize(tiles, floor.size))
    every = every.with_heights(level, floor.ravel(), ceiling.ravel())
    return every._replace(bottom=every.floor) if level.storey else every


def tile_heights(level: Level, rise: float = 0) -> tuple[Array, Array]:
    """Return each tile's floor and ceiling above the ground, in a hall raised by `rise`."""
    usual, floors, ceilings = level.settings.wall_height, [], []
    for tile, is_open in zip(level.tiles, level.is_open, strict=True):
        floor = (tile.wall_top or usual) if tile.kind == "wall" else tile.floor_height
        ceiling = floor + tile.headroom if tile.headroom else max(floor, rise) + usual
        is_roofed = tile.ceiling if isinstance(tile.ceiling, bool) else level.settings.ceiling
        floors.append(floor)
        is_air = is_open or tile.kind == "hole"
        ceilings.append(ceiling if is_air and is_roofed and rise < np.inf else np.inf)
    return np.array(floors), np.array(ceilings)


def tile_sector_indices(level: Level, tiles: Bytes, box: Box) -> Array:
    """Return each cell's index into `tile_sectors`, from its tile, ground height and ceiling.

    `tiles` is the result of `floor_tiles` for `box`.
    """
    rows, stride = tiles.astype(np.int32), np.int32(len(level.tiles))
    if level.heightmap:
        rows += crop(level.heightmap.steps, box) * (tiles != NOTHING) * stride
        stride *= len(level.heightmap.ys)
    halls, ranks = level.settings.halls, np.zeros_like(tiles)
    if halls:
        rises = tile_heights(level)[1] != tile_heights(level, max(rise for _, rise in halls))[1]
        ranks = hall_ranks(level, box) * lookup(rises, tiles)
    if (follows := _may_be_roofless(level)).any():
        is_roofless = open_sky_cells(level, box) & lookup(follows, tiles)
        ranks = np.maximum(ranks, is_roofless * np.uint8(len(halls) + 1))
    if ranks.any():
        rows += ranks * stride
    return rows


def plain_sector_indices(level: Level, box: Box) -> Array:
    """Return each cell's index into `tile_sectors`, with things on the floors that they inherit."""
    found = np.empty((box.height, box.width), np.int32)

    def fill(part: Box) -> None:
        tiles = floor_tiles(level, part)
        found[part.relative_to(box).slices] = tile_sector_indices(level, tiles, part)

    parts = box.divide(*(max(side // _PART_SIDE, 1) for side in (box.width, box.height)))
    parallel_map(fill, parts, found.size * (len(parts) > 1))
    return found


def _may_be_roofless(level: Level) -> Mask:
    """Return the tiles whose ceiling depends on the cells near them."""
    return tiles_with_ceiling_rule(level, "around", "between")


def floor_tiles(level: Level, box: Box) -> Bytes:
    """Return a box's tiles, with each thing, gate, window and start replaced by its floor."""
    is_thing = level.is_open & ~level.settings.of_kind("floor", "stairs")
    return (_inherit_floors_by_vote if level.has_heights else _inherit_floors_flat)(
        level, box, is_thing
    )


def _inherit_floors_flat(level: Level, box: Box, is_thing: Mask) -> Bytes:
    """Put things on plain floor, unless the only floors beside them are others, such as water."""
    plain, square = level.settings.index("floor"), level.square_cells
    padded, inner = crop(level.grid, box.grown(square)), np.s_[square:-square, square:-square]
    own = np.where(is_thing, plain, np.arange(len(level.tiles))).astype(np.uint8)
    floors, special = lookup(own, padded), own * level.settings.of_kind("floor") * (own != plain)
    if level.cell_counts[special > 0].any():
        cols, rows = true_cells(lookup(is_thing, padded)[inner])
        things = (rows + square) * padded.shape[1] + cols + square
        around = _tiles_beside(padded, things, is_thing, square)
        wet = lookup(special, around).max(axis=0) * (around != plain).all(axis=0)
        floors = floors.copy()
        floors.put(things, np.where(wet > 0, wet, plain))
    return np.ascontiguousarray(floors[inner])


def _tiles_beside(grid: Bytes, cells: Array, is_thing: Mask, reach: int) -> Bytes:
    """Return (4, n): the first tile that is no thing, within `reach` of flat indices each way."""
    steps = np.array([[-grid.shape[1]], [-1], [1], [grid.shape[1]]])
    found = grid.take(cells + steps)
    for distance in range(2, reach + 1):
        found = np.where(lookup(is_thing, found), grid.take(cells + distance * steps), found)
    return np.asarray(found)


def _inherit_floors_by_vote(level: Level, box: Box, is_thing: Mask) -> Bytes:
    """Give each thing the commonest adjacent floor, by floor height, then ceiling, then tile."""
    square = level.square_cells
    area = box.grown((_INHERIT_DISTANCE + 1) * square)
    grid = crop(level.grid, area)
    cols, rows = true_cells(lookup(is_thing, grid)[square:-square, square:-square])
    waiting = (rows + square) * area.width + cols + square
    for _ in range(_INHERIT_DISTANCE):
        around = _tiles_beside(grid, waiting, is_thing, square)
        may_vote = lookup(level.settings.of_kind("floor"), around)
        decided = may_vote.any(axis=0)
        if not decided.any():
            break
        for ballot in _ballots(level):
            may_vote = _majority_voters(lookup(ballot, around), may_vote)
        grid.ravel()[waiting.compress(decided)] = (around * may_vote).max(axis=0).compress(decided)
        waiting = waiting.compress(~decided)
    grid.flat[waiting] = level.settings.index("floor")
    return grid[box.relative_to(area).slices]


@cached_per_level
def _ballots(level: Level) -> tuple[Bytes, ...]:
    """Return each tile's rank by floor height, by ceiling, and by its index."""
    keys = *tile_heights(level), np.arange(len(level.tiles))
    return tuple(np.unique(each, return_inverse=True)[1].astype(np.uint8) for each in keys)


def _majority_voters(votes: Bytes, may_vote: Mask) -> Mask:
    """Return (4, n): the voters who cast the commonest vote, or on a tie the lowest vote."""
    counts = ((votes[:, None] == votes) & may_vote).sum(axis=1, dtype=np.int16)
    scores = (256 * counts - votes) * may_vote
    return np.asarray(may_vote & (scores == scores.max(axis=0)))
