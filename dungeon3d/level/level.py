"""A loaded level: the one definition of the axes and of what is solid.

Two spaces are in use. Grid space counts cells from the picture's top left corner, so that the
middle of the cell at column 3, row 7 is (3.5, 7.5). World space is that of the meshes: Y up,
the top of the picture towards −Z, two units to a cell, the level centred on the origin.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial, wraps
from itertools import compress
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from ..errors import DungeonError
from ..grid import (
    Array,
    Box,
    Bytes,
    CellGrid,
    Floats,
    Mask,
    adjacent_to,
    histogram,
    lookup,
    true_cells,
)
from .tiles import NOTHING, Settings, Tile

CELL = 2.0
MAX_SIDE = 4096  # of a square with the largest area allowed

Coordinate = TypeVar("Coordinate", float, Array)
Result = TypeVar("Result")


def require_size(width: int, height: int, advice: str = "") -> None:
    if width * height > MAX_SIDE**2:
        raise DungeonError(
            f"{width}×{height} cells is over the limit of {MAX_SIDE}×{MAX_SIDE} in area{advice}"
        )


class Strays(NamedTuple):
    """Cells painted in colours that mean no tile."""

    cells: Mask  # (H, W)
    colors: Bytes  # (n, 3), in the reading order of `cells`


class Heightmap(NamedTuple):
    """What a picture of heights gives."""

    steps: Bytes  # (H, W) index into `ys`
    ys: Floats  # rising

    def ys_in(self, box: Box) -> Floats:
        return self.ys[self.steps[box.slices]]


@dataclass(frozen=True, eq=False, repr=False)
class Level:
    """What `load` returns. `width`, `height`, `name`, `notes` and `tile_counts` are for users."""

    grid: Bytes  # (H, W) index into `tiles`, read-only
    settings: Settings
    name: str = "level"
    notes: tuple[str, ...] = ()
    save_notes: tuple[str, ...] = ()  # those of `notes` that `check` has no finding for
    path: Path | None = None
    settings_path: Path | None = None  # the file may not exist yet
    options: dict[str, object] = field(default_factory=dict)  # as given to `load`
    strays: Strays | None = None
    heightmap: Heightmap | None = None
    floor_shares: Bytes | None = None  # of each cell of a large painting that is not solid, to 255
    with_roofs: "Level | None" = None  # if this is a level with its roofs taken off: that level
    cells: CellGrid | None = None  # where they lie on the picture; None for a text map
    squares: CellGrid | None = None  # in cells: the grid ruled on a map that needs finer ones
    guessed: Mapping[str, object] = field(default_factory=dict)  # settings that `auto` chose
    verdict: str = ""  # the first note, if it says that the reading is guessed or looks wrong

    def __repr__(self) -> str:
        return f"<Level {self.name!r}, {self.width}×{self.height}>"

    @property
    def width(self) -> int:
        return int(self.grid.shape[1])

    @property
    def height(self) -> int:
        return int(self.grid.shape[0])

    @property
    def box(self) -> Box:
        return Box(0, 0, self.width, self.height)

    @property
    def label(self) -> str:
        """What messages call this level."""
        return str(self.path or self.name)

    @property
    def title(self) -> str:
        """What players see: "2-great-hall" is "Great hall"."""
        words = re.sub(r"[-_]+", " ", re.sub(r"^\d{1,2}[-_]+(?=\D)", "", self.name))
        return words[:1].upper() + words[1:]

    @property
    def tiles(self) -> tuple[Tile, ...]:
        return self.settings.tiles

    @property
    def inputs(self) -> list[Path]:
        """Every file that the level depends on."""
        settings = self.settings
        arts = [art for look in settings.tiles_and_decor for art in look.arts]
        arts += [settings.sky] if settings.sky else []
        paths = [self.path, self.settings_path, settings.heights, *settings.theme_files]
        paths += [art.path for art in arts]
        return list(dict.fromkeys(path for path in paths if path))

    @cached_property
    def cell_counts(self) -> Array:
        """The number of cells of each tile."""
        return histogram(self.grid, len(self.tiles))

    @property
    def tile_counts(self) -> dict[str, int]:
        pairs = zip(self.tiles[1:], self.cell_counts[1:].tolist(), strict=True)
        return {tile.name: count for tile, count in pairs if count}

    def matches(self, other: "Level", box: Box) -> bool:
        """Whether the two have one size and the same settings, and are painted alike in a box."""
        if self.grid.shape != other.grid.shape or self.settings != other.settings:
            return False
        own, others = (
            [each.grid[box.slices], *([each.heightmap.ys_in(box)] if each.heightmap else [])]
            for each in (self, other)
        )
        return np.array_equal(own, others)

    def without_roofs(self) -> "Level":
        """For looking in from above."""
        return replace(self, with_roofs=self)

    @cached_property
    def is_flat(self) -> bool:
        """Every floor is at 0, and every ceiling and wall reaches `wall_height`."""
        settings, present = self.settings, compress(self.tiles, self.cell_counts)
        if self.heightmap is not None or settings.halls or settings.decor:
            return False
        return not any(
            tile.kind in ("stairs", "window")
            or tile.floor_height
            or tile.ceiling is (not settings.ceiling)
            or {tile.headroom, tile.wall_top} - {None, settings.wall_height}
            for tile in present
        )

    @cached_property
    def has_sky(self) -> bool:
        """Some cell is open to the sky."""
        present = compress(self.tiles, self.cell_counts)
        return not self.settings.ceiling or any(tile.ceiling is False for tile in present)

    @cached_property
    def has_outside(self) -> bool:
        """Walls and roofs can be seen from above, and so need tops."""
        if self.has_sky or self.with_roofs:
            return True
        return not self.is_flat and self.leaks is not None and bool(self.leaks.any())

    def to_world(self, col: Coordinate, row: Coordinate) -> tuple[Coordinate, Coordinate]:
        """World x and z of a point in grid space."""
        return (col - self.width / 2) * CELL, (row - self.height / 2) * CELL

    def to_grid(self, x: Coordinate, z: Coordinate) -> tuple[Coordinate, Coordinate]:
        return x / CELL + self.width / 2, z / CELL + self.height / 2

    def pixel_of(self, col: int, row: int) -> tuple[int, int]:
        """The top left pixel of a cell, in the picture as it was painted."""
        return self.cells.corner_of(col, row) if self.cells else (col, row)

    def place_name(self, col: int, row: int) -> str:
        pixel = " (pixel {}, {})".format(*self.pixel_of(col, row))
        return f"column {col}, row {row}{pixel if self.cells and not self.cells.is_pixels else ''}"

    def tile_at(self, col: int, row: int) -> Tile:
        return self.tiles[self.grid[row, col] if self.box.holds(col, row) else NOTHING]

    # Each of these tables holds a bool for each tile, to be indexed by a grid.

    @cached_property
    def is_open(self) -> Mask:
        """Has a floor and a ceiling."""
        return self.settings.is_open

    @cached_property
    def is_wall(self) -> Mask:
        """Has wall faces. In a sealed level, nothing has them too."""
        return ~self.is_open if self.settings.seal else self.settings.of_kind("wall")

    @cached_property
    def looks_solid(self) -> Mask:
        """Is a wall, or passes for one."""
        return self.is_wall | self.settings.of_kind("secret")

    @cached_property
    def is_gate(self) -> Mask:
        """Solid until it is opened."""
        return self.settings.of_kind("door", "secret")

    @cached_property
    def is_passable(self) -> Mask:
        """The player can get through, if need be by opening it."""
        blocks = np.array([tile.blocks and not tile.pickup for tile in self.tiles])
        return np.asarray(self.is_open & ~blocks)

    @cached_property
    def is_free(self) -> Mask:
        """The player can stand here as it is."""
        return self.is_passable & ~self.is_gate

    @cached_property
    def is_billboard(self) -> Mask:
        return np.array([tile.is_billboard for tile in self.tiles])

    @cached_property
    def is_light(self) -> Mask:
        return np.array([tile.light is not None for tile in self.tiles])

    @cached_property
    def is_treasure(self) -> Mask:
        keys = self.settings.keys
        return np.array([tile.pickup and tile.name not in keys for tile in self.tiles])

    @cached_property
    def hurts(self) -> Mask:
        return np.array([tile.hurts for tile in self.tiles])

    @cached_property
    def chases(self) -> Mask:
        return np.array([tile.chases > 0 for tile in self.tiles])

    @property
    def leaks(self) -> Mask | None:
        """The open cells that meet nothing inside the picture; None if there can be none."""
        if self.settings.seal or self.grid.all():
            return None
        return np.asarray(lookup(self.is_open, self.grid) & adjacent_to(self.grid == NOTHING))

    def find(self, table: Array, box: Box | None = None) -> tuple[Array, Array]:
        """Columns and rows of the cells whose tile is true in `table`."""
        box = box.clipped(self.box) if box else self.box
        cols, rows = true_cells(lookup(table, self.grid[box.slices]))
        return cols + box.left, rows + box.top

    def cells_of(self, tile: int) -> tuple[Array, Array]:
        return true_cells(self.grid == tile)


def cached_per_level(compute: Callable[[Level], Result]) -> Callable[[Level], Result]:
    """Keeps the result with the level, whether its roofs are on or off."""

    @wraps(compute)
    def cached(level: Level) -> Result:
        level = level.with_roofs or level
        if (key := f"{compute.__module__}.{compute.__qualname__}") not in vars(level):
            vars(level)[key] = compute(level)
        result: Result = vars(level)[key]
        return result

    return cached


def cached_per_block(
    side: int, kept: int
) -> Callable[[Callable[[Level, Box], Result]], Callable[[Level, Box], list[Result]]]:
    """Works on squares of `side` cells and keeps the latest. It gives those that a box touches."""

    def decorate(compute: Callable[[Level, Box], Result]) -> Callable[[Level, Box], list[Result]]:
        @cached_per_level
        @wraps(compute)
        def cache(level: Level) -> Callable[[Box], Result]:
            return lru_cache(kept)(partial(compute, level))

        def blocks(level: Level, box: Box) -> list[Result]:
            inside = box.clipped(level.box)
            lefts, tops = (
                range(first // side * side, max(stop, first + 1), side)
                for first, stop in (inside[::2], inside[1::2])
            )
            return [cache(level)(Box(x, y, x + side, y + side)) for y in tops for x in lefts]

        return blocks

    return decorate
