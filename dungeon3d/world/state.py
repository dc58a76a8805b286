"""All that can change in a level, apart from the player: its gates and its things."""

import math
from functools import cached_property, lru_cache, partial

import numpy as np

from ..grid import Array, Box, Bytes, Mask, read_cells
from ..level import Level
from ..level.doorways import doorways_touching
from ..level.gates import shut_boxes
from ..level.storeys import cut_storey, falls_through
from ..level.tiles import Tile
from .collision import Obstacles, Wall, outline_walls, slide
from .collision_map import CollisionMap
from .constants import VERTICAL_REACH
from .doors import Doors
from .space import Point
from .sprites import Sprite
from .stack_map import StackMap, shares_air
from .things import Things, joined


class State:
    """What the renderer needs of one storey in play, and what collision and the rules query."""

    def __init__(self, level: Level) -> None:
        self.level, self.collision_map = level, CollisionMap(level)
        self._cut = cut_storey(level)
        self.doors, self.things = Doors(level), Things(self._cut)
        self._blocks = level.is_billboard & ~level.is_passable
        self._boxes_around = lru_cache(maxsize=1024)(partial(_boxes_around, self._cut))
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

    @cached_property
    def stack_map(self) -> StackMap:
        """The shape of all storeys together, which they share. Only for a level of several."""
        if self.level.storey:
            return self.storey_states[0].stack_map
        return StackMap(self.level, [each.collision_map for each in self.storey_states])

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
        """Return a script's handles for a tile's things that began here; painted ones in order."""
        if tile not in self._handles:
            for state in self.storey_states:
                state.things.take_over(tile)
            self._handles[tile] = list(map(self._handle, self.things.natives(tile)))
        return self._handles[tile]

    def add_sprite(self, tile: int, col: float, row: float) -> Sprite:
        """Add a thing for a script, and return its handle."""
        handles = self.handles(tile)
        handles.append(self._handle(self.things.add(tile, col, row)))
        return handles[-1]

    def tile_at(self, col: int, row: int) -> Tile:
        """Return a cell's tile, which is a hole where stairs from below cut its floor away."""
        return self._cut.tile_at(col, row)

    def is_solid(self, col: int, row: int) -> bool:
        """Return whether a cell has no floor, or is a window, a blocking floor or a shut gate."""
        tile = self.tile_at(col, row)
        is_fixed = tile.kind in ("wall", "nothing", "hole") or tile.blocks_cell
        return is_fixed or self.doors.is_shut(col, row)

    def floor_at(self, col: float, row: float) -> float:
        """Return the y of the floor at a point; where there is none, that of its cell's sector."""
        own = self.collision_map
        return (own.span(col, row) or own.cell_span(*own.cell_at(col, row))).floor

    def ground_at(self, col: float, row: float) -> "State":
        """Return the storey on which a body comes to rest that is at this point of this one."""
        if not self.level.storey:
            return self
        col, row = cell = self.collision_map.cell_at(col, row)
        state = self
        while self.level.box.contains(*cell) and falls_through(state.level)[row, col]:
            state = self.storey_states[state.level.storey - 1]
        return state

    def beside(self, origin: Point, col: float, row: float) -> "State | None":
        """Return the storey that a body at `origin` meets at a point near by.

        That is another one across the head of stairs, and None where a floor lies between.
        """
        if not self.level.stack:
            return self
        floor = self.floor_at(*origin)
        found = (each for each in self.neighbours[::-1] if self._meets(floor, each, col, row))
        has_floor = (each for each in found if each.collision_map.span(col, row))
        return next(has_floor, None if self.collision_map.span(col, row) else self)

    def things_beside(self, origin: Point, box: Box, tiles: Mask) -> Array:
        """Return `Things.in_box`, of whichever storeys a body at `origin` could touch."""
        if not self.level.stack:
            return self.things.in_box(box, tiles)
        if not len(near := joined(each.things.in_box(box, tiles) for each in self.neighbours)):
            return near
        floor, states = self.floor_at(*origin), self.storey_states
        places = near[["col", "row", "storey"]].tolist()
        is_met = np.array([self._meets(floor, states[n], *point) for *point, n in places], bool)
        return np.asarray(near[is_met & (near["drop"] < VERTICAL_REACH)])

    def obstacles(self, col: float, row: float, head: float = -math.inf) -> Obstacles:
        """Return the walls and circles that a body at this point could touch; see `Mover`."""
        level, cell = self.level, (math.floor(col), math.floor(row))
        if level.stack:
            here = self.collision_map.footing(col, row)
            walls = [*self.stack_map.walls(col, row, here, head)]
        else:
            walls = [*self.collision_map.walls(col, row)]
        for state in self.neighbours:
            for (x, y), sides in state._boxes_around(*cell):
                if state.is_solid(x, y) and (
                    not level.stack or self._meets(here.floor, state, x + 0.5, y + 0.5)
                ):
                    walls += sides
        things = self.things_beside((col, row), Box.around(*cell, level.square_cells), self._blocks)
        points = zip(things["col"].tolist(), things["row"].tolist(), strict=True)
        return Obstacles(walls, [(*point, level.body.sprite_radius) for point in points])

    @cached_property
    def neighbours(self) -> tuple["State", ...]:
        """This storey, and those just below and above it."""
        return self.storey_states[max(self.level.storey - 1, 0) : self.level.storey + 2]

    def _meets(self, floor: float, other: "State", col: float, row: float) -> bool:
        """Return whether a body on this storey's floor at a y can touch a point of any storey."""
        if not (span := other.collision_map.span(col, row)):
            return other is self
        return bool(shares_air(floor, *span)) and (
            other is self or floor - span.floor < VERTICAL_REACH
        )

    def _handle(self, slot: int) -> Sprite:
        return Sprite(self._storey_things, self.level.storey, slot)

    @cached_property
    def _storey_things(self) -> list[Things]:
        return [each.things for each in self.storey_states]

    def _lit_cells(self, things: Array) -> Array:
        """Return (3, n): the column, row and tile of each thing that shines outside a wall."""
        level = self.level
        lit = things[level.is_light[things["tile"]]]
        lamps = np.floor([lit["col"], lit["row"], lit["tile"]]).clip(-1, 1 << 30).astype(np.intp)
        return np.asarray(lamps[:, level.is_open[read_cells(level.grid, *lamps[:2])]])


class Mover:
    """A body on the move, which is followed from storey to storey."""

    def __init__(self, state: State, col: float, row: float, head: float = -math.inf) -> None:
        """`head` is the y of the top of a body that falls, which lintels then stop."""
        self.state, self.col, self.row, self._head = state, col, row, head

    @property
    def floor(self) -> float:
        """The y of the floor under it."""
        return self.state.floor_at(self.col, self.row)

    def slide(self, by: Point) -> "Mover":
        """Try to move by so many columns and rows, and return itself."""
        self._go(*slide(self.col, self.row, by, self.state.level.body.radius, self.obstacles))
        return self

    def obstacles(self, col: float, row: float) -> Obstacles:
        """Go to a point near by, and return what could be touched there."""
        self._go(col, row)
        return self.state.obstacles(col, row, self._head)

    def _go(self, col: float, row: float) -> None:
        if self.state.level.stack:
            storey = self.state.stack_map.storey_at(col, row, self.floor)
            self.state = self.state if storey is None else self.state.storey_states[storey]
        self.col, self.row = col, row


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
