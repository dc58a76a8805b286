"""All that can change in a level, apart from the player: its gates and its things."""

import math
from functools import cached_property, lru_cache, partial

import numpy as np

from ..grid import Array, Box, Bytes, read_cells
from ..level import Level
from ..level.doorways import doorways_touching
from ..level.gates import shut_boxes
from .collision import Obstacles, Wall, outline_walls
from .collision_map import CollisionMap
from .doors import Doors
from .sprites import Sprite
from .things import Things


class State:
    """What the renderer needs of a game, and what collision and the rules query."""

    def __init__(self, level: Level) -> None:
        self.level, self.collision_map = level, CollisionMap(level)
        self.doors, self.things = Doors(level), Things(level)
        self._blocks = level.is_billboard & ~level.is_passable
        self._boxes_around = lru_cache(maxsize=1024)(partial(_boxes_around, level))
        self._handles: dict[int, list[Sprite]] = {}
        self._moving_lamps = -1, b""  # by the revision of the movable things

    @cached_property
    def storey_states(self) -> tuple["State", ...]:
        """The state of every storey, from the ground up, with this one at its number."""
        own = self.level
        states = tuple(self if each is own else State(each) for each in own.all_storeys)
        for state in states:
            state.storey_states = states
        return states

    @property
    def revision(self) -> int:
        """A number that changes whenever a gate moves or a painted thing leaves its cell."""
        return self.things.grid_revision + self.doors.revision

    @property
    def light_revision(self) -> tuple[int, bytes]:
        """A value that changes whenever the level's light may have."""
        things = self.things
        if self._moving_lamps[0] != things.movable_revision:
            lamps = things.movable[things.movable["visible"]]
            self._moving_lamps = things.movable_revision, self._lit_cells(lamps).tobytes()
        return self.revision, self._moving_lamps[1]

    def lamps(self, box: Box) -> Bytes:
        """Return (H, W): the tile whose light shines in each cell of a box, or 0."""
        cols, rows, tiles = self._lit_cells(self.things.in_box(box, self.level.is_light))
        lamps = np.zeros((box.height, box.width), np.uint8)
        np.maximum.at(lamps, (rows - box.top, cols - box.left), tiles.astype(np.uint8))
        return lamps

    def handles(self, tile: int) -> list[Sprite]:
        """Return a script's handles for all things of a tile, the painted ones in reading order."""
        if tile not in self._handles:
            self.things.take_over(tile)
            own = self.things.movable[self.things.movable["tile"] == tile]
            slots = own["slot"][np.lexsort(own["home"].T)]
            self._handles[tile] = [Sprite(self.things, slot) for slot in slots.tolist()]
        return self._handles[tile]

    def add_sprite(self, tile: int, col: float, row: float) -> Sprite:
        """Add a thing for a script, and return its handle."""
        handles = self.handles(tile)
        handles.append(Sprite(self.things, self.things.add(tile, col, row)))
        return handles[-1]

    def is_solid(self, col: int, row: int) -> bool:
        """Return whether a cell is a wall, nothing, a window, a blocking floor or a shut gate."""
        tile = self.level.tile_at(col, row)
        is_fixed = tile.kind in ("wall", "nothing") or tile.blocks_cell
        return is_fixed or self.doors.is_shut(col, row)

    def obstacles(self, col: float, row: float) -> Obstacles:
        """Return the walls and circles that a body at this point could touch."""
        body, cell = self.level.body, (math.floor(col), math.floor(row))
        walls = [*self.collision_map.walls(col, row)]
        for near, sides in self._boxes_around(*cell):
            if self.is_solid(*near):
                walls += sides
        things = self.things.in_box(Box.around(*cell, self.level.square_cells), self._blocks)
        points = zip(things["col"].tolist(), things["row"].tolist(), strict=True)
        return Obstacles(walls, [(*point, body.sprite_radius) for point in points])

    def _lit_cells(self, things: Array) -> Array:
        """Return (3, n): the column, row and tile of each thing that shines outside a wall."""
        level = self.level
        lit = things[level.is_light[things["tile"]]]
        lamps = np.floor([lit["col"], lit["row"], lit["tile"]]).clip(-1, 1 << 30).astype(np.intp)
        return np.asarray(lamps[:, level.is_open[read_cells(level.grid, *lamps[:2])]])


def _boxes_around(level: Level, col: int, row: int) -> list[tuple[tuple[int, int], list[Wall]]]:
    """Return the gates and blocking cells near a cell: a cell of each, and its four walls."""
    near = Box.around(col, row, level.square_cells // 2 + 1)
    gates = shut_boxes(level, doorways_touching(level, level.is_gate, near))
    cols, rows = level.find(np.array([tile.blocks_cell for tile in level.tiles]), near)
    corners = np.concatenate([gates.corners(), (cols + 1j * rows)[:, None] + (0, 1j, 1 + 1j, 1)])
    cells = np.hstack([gates[:2], [cols, rows]]).T.tolist()
    outlines = np.stack([corners.real, corners.imag], axis=2).tolist()
    return [
        ((cell[0], cell[1]), outline_walls(outline, level.body.radius))
        for cell, outline in zip(cells, outlines, strict=True)
    ]
