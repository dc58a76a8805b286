"""A loaded level: its grid of tiles, its settings and its axes.

Two spaces are in use. Grid space counts cells from the picture's top left corner, so that the
middle of the cell at column 3, row 7 is (3.5, 7.5). World space is that of the meshes: Y up,
the top of the picture towards −Z, two units to a square, the level centred on the origin. A
square is one cell unless the settings give `square_cells`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from .. import values
from ..errors import DungeonError
from ..grid import Array, Box, Bytes, Floats, Mask, adjacent_to, histogram, lookup, true_cells
from .art import Art
from .body import Body
from .settings import Settings
from .source import Source, title_of
from .tiles import NOTHING, Tile

SQUARE = 2.0  # world units along a square's side
MAX_SIDE = 4096  # cells, of a square level with the largest area allowed

Coordinate = TypeVar("Coordinate", float, Array)


def require_size(width: int, height: int, advice: str = "") -> None:
    """Raise DungeonError, ending in `advice`, if a level of this many cells is too large."""
    if width * height > MAX_SIDE**2:
        raise DungeonError(
            f"{width}×{height} cells is over the limit of {MAX_SIDE}×{MAX_SIDE} in area{advice}"
        )


def require_storey(storey: int, count: int) -> int:
    """Return a storey's number, or raise DungeonError if a level of `count` storeys lacks it."""
    if not 0 <= (number := values.integer(-(10**12), 10**12)("storey", storey)) < count:
        known = f"storeys 0 to {count - 1}" if count > 1 else "only storey 0"
        raise DungeonError(f"there is no storey {number}; the level has {known}")
    return number


class Heightmap(NamedTuple):
    """The height of the ground under each cell, stored as indices into a palette of heights."""

    steps: Bytes  # (H, W) index into `ys`
    ys: Floats  # world units, ascending

    def ys_in(self, box: Box) -> Floats:
        """Return the (H, W) heights of the cells in a box."""
        return self.ys[self.steps[box.slices]]


@dataclass(frozen=True, eq=False, repr=False)
class Level:
    """One storey. `load` returns the lowest, through which `all_storeys` gives the others.

    `width`, `height`, `storeys`, `name`, `notes` and `tile_counts` are for users.
    """

    grid: Bytes  # (H, W) index into `tiles`, read-only
    settings: Settings
    source: Source = field(default_factory=Source)
    heightmap: Heightmap | None = None
    floor_coverage: Bytes | None = None  # (H, W) open coverage of a large painting's cells, to 255
    floor_picture: Art | None = None  # stretched over the level, in place of all floor textures
    start_yaw: float | None = None  # degrees, if the file says which way its start faces
    roofed_original: "Level | None" = None  # the original, if this is the result of `without_roofs`
    storey: int = 0  # its number, from the ground up
    stack: Sequence["Level"] = ()  # as `stacked` joined them; read `all_storeys` instead
    memo: dict[object, Any] = field(default_factory=dict, init=False)  # for cache.py

    def __repr__(self) -> str:
        return f"<Level {self.name!r}, {self.width}×{self.height}>"

    @property
    def width(self) -> int:
        """The number of columns."""
        return int(self.grid.shape[1])

    @property
    def height(self) -> int:
        """The number of rows."""
        return int(self.grid.shape[0])

    @property
    def box(self) -> Box:
        """The box of all cells."""
        return Box(0, 0, self.width, self.height)

    @property
    def storeys(self) -> int:
        """The number of storeys in the whole level."""
        return len(self.stack) or 1

    @cached_property
    def all_storeys(self) -> tuple["Level", ...]:
        """Every storey, from the ground up, with this one at its number.

        A copy that `replace` or `without_roofs` made gets copies of the others that suit it.
        """
        if not self.stack or self.stack[self.storey] is self:
            return tuple(self.stack) or (self,)
        stack: list[Level] = []
        for each in self.roofed_original.all_storeys if self.roofed_original else self.stack:
            original = each if self.roofed_original else None
            is_own = each.storey == self.storey
            stack.append(self if is_own else replace(each, stack=stack, roofed_original=original))
        return tuple(stack)

    @property
    def above(self) -> "Level | None":
        """The next storey up, if there is one."""
        return self.all_storeys[self.storey + 1] if self.storey + 1 < self.storeys else None

    @property
    def below(self) -> "Level | None":
        """The next storey down, if there is one."""
        return self.all_storeys[self.storey - 1] if self.storey else None

    @property
    def storey_height(self) -> float:
        """The world units from one storey's floor to the next's."""
        return self.settings.storey_height or self.settings.wall_height + 1

    @property
    def y(self) -> float:
        """The world y of this storey's plain floor, where no heightmap lifts it."""
        return self.storey * self.storey_height

    def place_name(self, col: int, row: int) -> str:
        """Describe a cell for a message, with its storey if the level has several."""
        return self.source.place_name(col, row) + f" of storey {self.storey}" * (self.storeys > 1)

    @property
    def path(self) -> Path | None:
        """The file that the level was read from, if any."""
        return self.source.path

    @property
    def name(self) -> str:
        """The stem of the level's file."""
        return self.path.stem if self.path else "level"

    @property
    def label(self) -> str:
        """What error messages call this level."""
        return str(self.path or self.name)

    @property
    def title(self) -> str:
        """What the game calls this level: its chapter, or else its file's name."""
        return self.settings.story.chapter or title_of(self.name)

    @property
    def notes(self) -> tuple[str, ...]:
        """Warnings from reading the level, such as unknown colours or gaps in its walls."""
        return self.source.notes

    @property
    def inputs(self) -> list[Path]:
        """Every file that the level depends on."""
        paths = [self.all_storeys[0].path, self.source.settings_path, *self.settings.files]
        return list(dict.fromkeys(path for path in paths if path))

    @property
    def tiles(self) -> tuple[Tile, ...]:
        """The tile types that the grid indexes."""
        return self.settings.tiles

    @property
    def square_cells(self) -> int:
        """The number of cells along a square's side."""
        return self.settings.square_cells

    @property
    def cell_size(self) -> float:
        """The world units along a cell's side."""
        return SQUARE / self.square_cells

    @cached_property
    def body(self) -> Body:
        """The player's size, speeds and reach, in this level's cells."""
        # Where one touch sends the player back, no foe has time to stand and fight.
        body = Body() if self.settings.health > 1 else Body(attack_distance=0)
        return body.in_cells(self.square_cells)

    @cached_property
    def cell_counts(self) -> Array:
        """(tiles,): the number of cells of each tile."""
        return histogram(self.grid, len(self.tiles))

    @property
    def stack_counts(self) -> Array:
        """(tiles,): the sum of `cell_counts` over all storeys."""
        return np.asarray(np.sum([each.cell_counts for each in self.all_storeys], axis=0))

    @property
    def tile_counts(self) -> dict[str, int]:
        """The number of cells of each tile that occurs in any storey, by its name."""
        pairs = zip(self.tiles[1:], self.stack_counts[1:].tolist(), strict=True)
        return {tile.name: count for tile, count in pairs if count}

    def changed_fraction(self, other: "Level", box: Box) -> float:
        """Return the fraction of a box's cells that differ; 1 if the sizes or settings do."""
        if self.grid.shape != other.grid.shape or self.settings != other.settings:
            return 1
        if self.floor_picture is not other.floor_picture or self.storey != other.storey:
            return 1
        own, others = (
            [each.grid[box.slices] for each in level.all_storeys]
            + ([level.heightmap.ys_in(box)] if level.heightmap else [])
            for level in (self, other)
        )
        return float(np.not_equal(own, others).any(axis=0).mean()) if len(own) == len(others) else 1

    def count_borders(self, box: Box) -> int:
        """Count the sides of cells inside a box at which the tile or the height changes."""
        layers = [self.grid, self.heightmap.steps] if self.heightmap else [self.grid]
        return sum(
            int(np.count_nonzero(np.diff(layer[box.slices], axis=axis)))
            for layer in layers
            for axis in (0, 1)
        )

    def without_roofs(self) -> "Level":
        """Return this level with no ceilings or roofs, for cameras that look in from above."""
        return replace(self, roofed_original=self)

    @cached_property
    def has_heights(self) -> bool:
        """Whether there are storeys, decor, or floors, ceilings or walls of unusual height."""
        settings, present = self.settings, compress(self.tiles, self.cell_counts)
        if self.stack or self.heightmap is not None or settings.halls or settings.decor:
            return True
        return any(
            tile.kind in ("stairs", "window")
            or tile.floor_height
            or tile.ceiling is (not settings.ceiling)
            or {tile.headroom, tile.wall_top} - {None, settings.wall_height}
            for tile in present
        )

    @cached_property
    def is_flat(self) -> bool:
        """Whether code may skip its work on heights.

        Ask this only for speed: `tests/level/test_flat.py` turns it off and expects the same
        results. What is meant to differ between levels asks `has_heights`.
        """
        return not self.has_heights

    @cached_property
    def has_sky(self) -> bool:
        """Whether some cell of some storey is open to the sky."""
        counts = np.sum([each.cell_counts for each in self.stack or [self]], axis=0)
        present = compress(self.tiles, counts)
        return not self.settings.ceiling or any(tile.ceiling is False for tile in present)

    @cached_property
    def has_outside(self) -> bool:
        """Whether walls and roofs can be seen from above, and so need top faces."""
        if self.stack or self.has_sky or self.roofed_original:
            return True
        return self.has_heights and self.leaks is not None and bool(self.leaks.any())

    @property
    def has_skyline(self) -> bool:
        """Whether a player may see far things over the top of near walls."""
        return self.has_outside and self.has_heights

    def to_world(self, col: Coordinate, row: Coordinate) -> tuple[Coordinate, Coordinate]:
        """Convert a point from grid space to world x and z."""
        return (col - self.width / 2) * self.cell_size, (row - self.height / 2) * self.cell_size

    def to_grid(self, x: Coordinate, z: Coordinate) -> tuple[Coordinate, Coordinate]:
        """Convert a point from world x and z to grid space."""
        return x / self.cell_size + self.width / 2, z / self.cell_size + self.height / 2

    def tile_at(self, col: int, row: int) -> Tile:
        """Return a cell's tile, which is "nothing" outside the level."""
        return self.tiles[self.grid[row, col] if self.box.contains(col, row) else NOTHING]

    # Each of these lookup tables holds a bool for each tile, to be indexed by a grid.

    @cached_property
    def is_open(self) -> Mask:
        """The tiles that have a floor."""
        return self.settings.is_open

    @cached_property
    def is_wall(self) -> Mask:
        """The tiles that have wall faces. In a sealed level, "nothing" is one of them."""
        return self.settings.of_kind("wall", "nothing" if self.settings.seal else "wall")

    @cached_property
    def looks_solid(self) -> Mask:
        """Walls, and the secrets that are disguised as walls."""
        return self.is_wall | self.settings.of_kind("secret")

    @cached_property
    def is_gate(self) -> Mask:
        """Doors and secrets: the tiles that are solid until they are opened."""
        return self.settings.of_kind("door", "secret")

    @cached_property
    def is_passable(self) -> Mask:
        """The tiles that the player can get through, if need be by opening them."""
        blocks = np.array([tile.blocks and not tile.pickup for tile in self.tiles])
        return np.asarray(self.is_open & ~blocks)

    @cached_property
    def is_free(self) -> Mask:
        """The tiles that the player can stand on without opening anything."""
        return self.is_passable & ~self.is_gate

    @cached_property
    def is_billboard(self) -> Mask:
        """Sprites and exits."""
        return np.array([tile.is_billboard for tile in self.tiles])

    @cached_property
    def is_light(self) -> Mask:
        """The tiles that give light."""
        return np.array([tile.light is not None for tile in self.tiles])

    @cached_property
    def is_treasure(self) -> Mask:
        """The pickups that are not keys, and do not heal."""
        keys = self.settings.keys
        return np.array(
            [tile.pickup and not tile.heals and tile.name not in keys for tile in self.tiles]
        )

    @cached_property
    def hurts(self) -> Mask:
        """The tiles that hurt the player."""
        return np.array([tile.hurts for tile in self.tiles])

    @cached_property
    def is_usable(self) -> Mask:
        """The sprites that `use` acts on."""
        return np.array([tile.is_usable for tile in self.tiles])

    @cached_property
    def chases(self) -> Mask:
        """The sprites that walk towards the player."""
        return np.array([tile.chases > 0 for tile in self.tiles])

    @property
    def leaks(self) -> Mask | None:
        """(H, W): the open cells beside a "nothing" cell; None if there can be none."""
        if self.settings.seal or self.grid.all():
            return None
        return np.asarray(lookup(self.is_open, self.grid) & adjacent_to(self.grid == NOTHING))

    def find(self, table: Array, box: Box | None = None) -> tuple[Array, Array]:
        """Return the columns and rows of the cells whose tile is true in `table`."""
        box = box.clipped(self.box) if box else self.box
        cols, rows = true_cells(lookup(table, self.grid[box.slices]))
        return cols + box.left, rows + box.top


def with_source(level: Level, source: Source) -> Level:
    """Return the lowest storey with other notes, keeping all that is cached for its stack."""
    result = stacked([replace(level, source=source), *level.all_storeys[1:]])
    for old, new in zip(level.stack, result.stack, strict=True):
        new.memo.update(old.memo)
    return result


def stacked(storeys: Sequence[Level]) -> Level:
    """Join levels of one size and one `settings` as storeys, and return the lowest."""
    if len(storeys) == 1:
        return storeys[0]
    stack: list[Level] = []
    stack += [replace(each, storey=number, stack=stack) for number, each in enumerate(storeys)]
    return stack[0]
