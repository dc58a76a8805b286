"""Things: the sprites and exits of a level, as rows of one structured array.

Collision, the rules, lamplight and drawing all read this one record, whether a thing stands where
it was painted or has been moved. What a thing does follows from the flags of its tile.
"""

import numpy as np

from ..grid import COMPASS, Array, Box, Bytes, Mask, lookup, read_cells
from .cache import cached_per_level
from .level import Level
from .patches import find_patches

DEFAULT_YAW = 180.0  # degrees; painted sprites face down the picture
_APPROACH = 4  # squares before an exit that decide which way it faces
IN_GRID = -1  # the `slot` of a thing that is read from the grid

THING = np.dtype(
    [
        ("tile", "u1"),
        ("col", "f8"),  # grid space
        ("row", "f8"),
        ("storey", "u1"),
        ("yaw", "f8"),  # degrees
        ("lift", "f8"),  # world units from the floor up to its foot
        ("visible", "?"),
        ("home", "f8", 2),  # the column and row at which it was painted or added
        ("is_painted", "?"),  # False if a script added it, or it is from another storey
        ("blows", "u1"),  # that it has taken
        ("flinch", "u1"),  # steps for which it still reels from the last blow
        ("knock", "f4", 2),  # cells by which that blow moves it in each of those steps
        ("fall", "u1"),  # steps for which it is still seen falling
        ("drop", "f8"),  # the part of `lift` that it has yet to drop, from a higher storey
        ("drop_speed", "f8"),  # world units a second
        ("is_used", "?"),  # it has given, or is a checkpoint that has been touched
        ("has_remains", "?"),  # it is out of play, but its `used_texture` still shows
        ("slot", "i4"),  # its index among the things that can move, or IN_GRID
    ]
)
NO_THINGS = np.zeros(0, THING)


def new_things(tiles: Array | int, cols: Array, rows: Array, is_painted: bool = True) -> Array:
    """Return (n,) records of visible things that stand at these points in grid space."""
    things = np.zeros(len(cols), THING)
    things["tile"], things["col"], things["row"], things["yaw"] = tiles, cols, rows, DEFAULT_YAW
    things["home"][:, 0], things["home"][:, 1] = cols, rows
    things["visible"], things["is_painted"], things["slot"] = True, is_painted, IN_GRID
    return things


def painted_things(level: Level, tiles: Mask, box: Box) -> Array:
    """Return the things in a box whose tile is true in `tiles`, in reading order.

    Starts, and floors that give light, can be asked for as things too.
    """
    if level.square_cells == 1:
        cols, rows = level.find(tiles, box)
        return (
            new_things(level.grid[rows, cols], cols + 0.5, rows + 0.5) if len(cols) else NO_THINGS
        )
    things, cols, rows = _patch_things(level)
    first, stop = np.searchsorted(rows, np.array([box.top, box.bottom], np.int32))
    things, cols = things[first:stop], cols[first:stop]
    return np.asarray(things[(cols >= box.left) & (cols < box.right) & tiles[things["tile"]]])


def count_things(level: Level, tiles: Mask, box: Box) -> int:
    """Return how many things `painted_things` would, without making their records."""
    if level.square_cells == 1:
        return int(np.count_nonzero(lookup(tiles, level.grid[box.slices])))
    return len(painted_things(level, tiles, box))


def things_of(level: Level, tile: int) -> Array:
    """Return all painted things of one tile."""
    return painted_things(level, np.arange(len(level.tiles)) == tile, level.box)


def painted_yaws(level: Level, cols: Array, rows: Array) -> Array:
    """Return the yaw of the things in these cells, in degrees.

    A solid that stays put backs onto a wall, and an exit also faces the longest dry way to it.
    All others face south.
    """
    own, yaws = level.grid[rows, cols], np.full(len(cols), DEFAULT_YAW)
    backs = np.array([tile.is_solid and not tile.chases for tile in level.tiles])[own]
    if not backs.any():
        return yaws
    steps = np.arange(1, _APPROACH + 1)[:, None, None] * level.square_cells
    x, y = np.array(COMPASS).T[..., None]
    ways = read_cells(level.grid, cols[backs] + x * steps, rows[backs] + y * steps)
    is_exit, is_free = level.settings.of_kind("exit"), level.is_free[ways[0]]
    scores = (is_free & ~is_exit[ways[0]]) * (2 + ~np.roll(is_free, 2, axis=0))
    scores = scores + level.settings.of_kind("door")[ways[0]] + np.array([[0], [0], [0.5], [0]])
    is_dry = level.is_passable & ~is_exit & [not tile.ripples for tile in level.tiles]
    scores += is_exit[own[backs]] * 0.7 * is_dry[ways].cumprod(axis=0).sum(axis=0)
    yaws[backs] = 90 * scores.argmax(axis=0)
    return yaws


def square_corners(level: Level, things: Array) -> Array:
    """Return (n, 2): the top left cell of the square that is centred on each thing's home."""
    return np.asarray(np.floor(things["home"] - level.square_cells / 2 + 0.5), np.intp)


def thing_squares(level: Level, tiles: Mask, box: Box) -> Bytes:
    """Return (H, W): the tile of any painted thing whose own square covers each cell of a box."""
    side, squares = level.square_cells, np.zeros((box.height, box.width), np.uint8)
    things = painted_things(level, tiles, box.grown(side // 2))
    left, top = square_corners(level, things).T
    down, across = np.indices((side, side)).reshape(2, -1, 1)
    cols, rows, own = np.broadcast_arrays(left + across, top + down, things["tile"])
    inside = box.contains_each(cols, rows)
    squares[rows[inside] - box.top, cols[inside] - box.left] = own[inside]
    return squares


@cached_per_level
def _patch_things(level: Level) -> tuple[Array, Array, Array]:
    """Return a thing at the middle of each patch, and the columns and rows of their anchors."""
    patches = find_patches(level)
    return new_things(patches.tiles, patches.middles.real, patches.middles.imag), *patches.anchors


def home_cells(things: Array) -> tuple[Array, Array]:
    """Return the columns and rows of the cells in which things were painted."""
    cols, rows = things["home"].astype(np.intp).T
    return cols, rows
