"""All that can change in a level, apart from the player."""

import math
from functools import lru_cache, partial

import numpy as np

from ..grid import Array, Box, Bytes, Mask, crop, lookup, read_cells
from ..level import Level
from ..level.gates import footprint
from ..level.tiles import Tile
from .collision import Obstacles, box_walls
from .collision_map import CollisionMap
from .doors import Doors
from .sprites import Sprite, SpriteTable

SPRITE_RADIUS = 0.28  # cells; with the player's own, enough to block a corridor


class State:
    def __init__(self, level: Level) -> None:
        self.level, self.collision_map, self.doors = level, CollisionMap(level), Doors(level)
        self.taken = np.zeros(level.grid.shape, bool)  # painted sprites that have left their cells
        self.scripted = np.zeros(len(level.tiles), bool)  # tiles whose sprites are in `sprites`
        self.sprites = SpriteTable()
        self._handles: dict[int, list[Sprite]] = {}
        self._things_round = lru_cache(maxsize=1024)(partial(_may_block_round, level))
        self._changes = 0
        self._woken: Box | None = None
        self._moving_lamps: tuple[int, Array] = -1, np.zeros(0)  # by the sprites' revision

    @property
    def revision(self) -> int:
        """Changes whenever a gate, `taken` or `scripted` does."""
        return self._changes + self.doors.revision

    @property
    def moving_lamps(self) -> Array:
        """(3, n): the column, row and tile of each light on a sprite that can move."""
        if self._moving_lamps[0] != self.sprites.revision:
            level, records = self.level, self.sprites.records
            lit = records[records["visible"] & level.is_light[records["tile"]]]
            lit = lit[level.box.covers(lit["col"], lit["row"])]
            lamps = np.stack([lit["col"], lit["row"], lit["tile"]]).astype(np.intp)
            is_free = level.is_open[read_cells(level.grid, *lamps[:2])]  # a wall smothers one
            self._moving_lamps = self.sprites.revision, lamps[:, is_free]
        return self._moving_lamps[1]

    def lamps(self, box: Box) -> Bytes:
        """The tile whose light shines in each cell, or 0. A cell holds one light."""
        grid = crop(self.level.grid, box)
        lamps = grid * (lookup(self.level.is_light & ~self.scripted, grid) & ~crop(self.taken, box))
        cols, rows, tiles = self.moving_lamps[:, box.covers(*self.moving_lamps[:2])]
        np.maximum.at(lamps, (rows - box.top, cols - box.left), tiles.astype(np.uint8))
        return np.asarray(lamps)

    def take(self, cols: Array | int, rows: Array | int) -> None:
        self.taken[rows, cols] = True
        self._changes += 1

    def wake(self, box: Box) -> None:
        """Move the chasers painted in a box into `sprites`. Until then they cost nothing."""
        if box == self._woken:
            return
        self._woken = box
        cols, rows = self._painted(self.level.chases, box)
        if len(cols):
            self.sprites.add(self.level.grid[rows, cols], cols + 0.5, rows + 0.5, True)
            self.take(cols, rows)

    def taken_over(self, tile: int) -> list[Sprite]:
        """The sprites of a tile, which from now on stand where `sprites` says."""
        if tile not in self._handles:
            cols, rows = self.level.cells_of(tile)
            left = ~self.taken[rows, cols]
            self.sprites.add(tile, cols[left] + 0.5, rows[left] + 0.5, True)
            own = np.flatnonzero(self.sprites.records["tile"] == tile)
            as_painted = own[np.lexsort(self.sprites.records["home"][own].T)]
            self._handles[tile] = [Sprite(self.sprites, index) for index in as_painted.tolist()]
            self.scripted[tile] = True
            self._changes += 1
        return self._handles[tile]

    def add(self, tile: int, col: float, row: float) -> Sprite:
        known = self.taken_over(tile)
        self.sprites.add(tile, np.array([col]), np.array([row]), painted=False)
        known.append(Sprite(self.sprites, len(self.sprites.records) - 1))
        return known[-1]

    def sprites_in(self, box: Box) -> list[tuple[Tile, float, float]]:
        """The tile and place of each sprite that shows in a small box, painted or not."""
        level = self.level
        cols, rows = self._painted(level.is_billboard, box)
        moved = self.sprites.records[self.sprites.near(box.left, box.top, box.width + box.height)]
        moved = moved[box.covers(moved["col"], moved["row"])]
        painted = zip(level.grid[rows, cols], cols + 0.5, rows + 0.5, strict=True)
        found = [*painted, *moved[["tile", "col", "row"]].tolist()]
        return [(level.tiles[tile], col, row) for tile, col, row in found]

    def _painted(self, table: Mask, box: Box) -> tuple[Array, Array]:
        """The cells in a box where a sprite of these tiles still stands as it was painted."""
        cols, rows = self.level.find(table & ~self.scripted, box)
        left = ~self.taken[rows, cols]
        return cols[left], rows[left]

    def is_solid(self, col: int, row: int) -> bool:
        """Walls, nothing, windows, blocking floors, and gates that are not open."""
        tile = self.level.tile_at(col, row)
        is_fixed = tile.kind in ("wall", "nothing") or tile.is_barred
        return is_fixed or self.doors.is_shut(col, row)

    def obstacles(self, near_col: float, near_row: float) -> Obstacles:
        """What a player in this place could touch."""
        level, found = self.level, Obstacles([*self.collision_map.walls(near_col, near_row)], [])
        blocks = level.is_billboard & ~level.is_passable
        stands_fast = blocks & ~self.scripted
        for col, row, tile in self._things_round(math.floor(near_col), math.floor(near_row)):
            if self.doors.is_shut(col, row) or tile.is_barred:
                found.walls.extend(box_walls(*footprint(level, col, row)))
            elif tile.blocks and stands_fast[level.grid[row, col]] and not self.taken[row, col]:
                found.circles.append((col + 0.5, row + 0.5, SPRITE_RADIUS))
        for sprite in self.sprites.records[self.sprites.near(near_col, near_row, 1)]:
            if blocks[sprite["tile"]]:
                found.circles.append((float(sprite["col"]), float(sprite["row"]), SPRITE_RADIUS))
        return found


def _may_block_round(level: Level, col: int, row: int) -> list[tuple[int, int, Tile]]:
    """The gates and the tiles that block, in a cell and the eight round it."""
    may_block = level.is_gate | np.array([tile.blocks for tile in level.tiles])
    cols, rows = level.find(may_block, Box.around(col, row, 1))
    return [
        (*cell, level.tile_at(*cell)) for cell in zip(cols.tolist(), rows.tolist(), strict=True)
    ]
