"""Culling whole storeys: their bounding boxes, and the openings in their floors."""

import numpy as np

from ..grid import Array, Box, max_filter
from ..grid.rectangles import greedy_rectangles
from ..level import SQUARE, Level
from ..level.cache import cached_per_block
from ..level.heights.sectors import ROOF_THICKNESS
from ..level.sector_map import build_sector_map
from ..level.storeys import y_bounds
from .camera import Camera
from .culling import CHUNK, chunk_side, wall_overhang

_INSET = 0.01  # world units; a storey's bounds begin in the plane of the ceiling that hides it
_OPENINGS = 48  # at most so many along the level's longer side; finer ones are merged


def storeys_by_distance(
    level: Level, camera: Camera, lifted: list[float]
) -> list[tuple[int, Array]]:
    """Return the storeys that a camera may draw, nearest first, with their (2, 3) world bounds.

    The first is `level` itself, unless the camera looks in from overhead. `lifted` is how far
    the movable things of each storey reach above its floors.
    """
    shown = level.all_storeys[: None if camera.top_storey is None else camera.top_storey + 1]
    overhang = SQUARE + max(tile.sprite_span for tile in level.settings.tiles_and_decor)
    x, z = np.add(level.to_world(level.width, level.height), overhang).tolist()
    found, eye = [], camera.position[1]
    for storey in shown:
        low, high = y_bounds(storey, lifted[storey.storey])
        if low <= high:
            is_home = storey is level and not camera.is_overhead
            found.append((not is_home, max(low - eye, eye - high), storey.storey, low, high))
    return [
        (number, np.array([(-x, low + _INSET, -z), (x, high - _INSET, z)]))
        for *_, number, low, high in sorted(found)
    ]


def bounding_boxes(level: Level, camera: Camera, bounds: Array) -> Array:
    """Return (n, 2, 3) boxes that hold a storey more tightly than its `bounds`.

    The first is all from its slab upwards. The others are round the pits that hang down from that,
    one by one near the camera, as one pool would otherwise show the storey to all the room below.
    """
    underside = level.y - ROOF_THICKNESS + _INSET
    if not level.storey or not bounds[0, 1] < underside - _INSET < bounds[1, 1]:
        return bounds[None]
    side = chunk_side(level)
    col, row = (int(at // side) for at in level.to_grid(camera.position[0], camera.position[2]))
    near = Box(*(side * each for each in (col - 1, row - 1, col + 2, row + 2)))
    left, top, right, bottom = level.box
    far = np.array(
        [
            (left, top, near.left, bottom),
            (near.right, top, right, bottom),
            (left, top, right, near.top),
            (left, near.bottom, right, bottom),
        ]
    )
    rects = *_pits(level, near), far[(far[:, :2] < far[:, 2:]).all(axis=1)]
    cells = np.concatenate(rects).reshape(-1, 2, 2) + np.array([[-_INSET], [_INSET]])
    boxes = np.tile(bounds, (1 + len(cells), 1, 1))
    boxes[1:, :, 0], boxes[1:, :, 2] = level.to_world(cells[..., 0], cells[..., 1])
    boxes[0, 0, 1] = boxes[1:, 1, 1] = underside
    return boxes


@cached_per_block(CHUNK, kept=32, in_squares=True)
def _pits(level: Level, block: Box) -> Array:
    """Return (n, 4) boxes of cells round the faces that lie under a storey's slab."""
    sector_map = build_sector_map(level, block, square=True)
    sectors = sector_map.sectors
    lowest = np.where(sectors.is_open | sectors.is_wall, sectors.bottom, sectors.ceiling)
    is_low = (lowest < level.y - ROOF_THICKNESS - _INSET).take(sector_map.cells)
    found = np.stack(greedy_rectangles(is_low.view(np.uint8))[:4], axis=1)
    return np.asarray(found + 2 * block[:2] + wall_overhang(level) * np.array([-1, -1, 1, 1]))


def has_faces(level: Level, box: Box) -> bool:
    """Return whether a box may have faces: on the ground, or near cells here or just above."""
    near = box.grown(2 * level.square_cells).clipped(level.box)
    storeys = level.all_storeys[level.storey : level.storey + 2]
    return not level.storey or any(each.grid[near.slices].any() for each in storeys)


def slab_openings(level: Level) -> Array:
    """Return (n, 4) world rectangles round all places where an upper storey's floor is no slab.

    That is a solid from `ROOF_THICKNESS` under the storey's y up to it. Each row is x, z, x, z.
    """
    sector_map = build_sector_map(level, square=True)
    sectors = sector_map.sectors
    is_slab = (sectors.bottom < level.y - ROOF_THICKNESS + _INSET) & (
        sectors.floor > level.y - _INSET
    )
    is_slab &= (sectors.is_open | sectors.is_wall) & ~sectors.is_stairs
    is_open = ~is_slab.take(sector_map.cells)
    if level.settings.walls != "square":
        is_open = max_filter(is_open)
    step = -(-max(is_open.shape) // _OPENINGS)
    for axis, length in enumerate(is_open.shape):
        is_open = np.logical_or.reduceat(is_open, range(0, length, step), axis)
    left, top, right, bottom = step * np.array(greedy_rectangles(is_open.view(np.uint8))[:4])
    return np.stack([*level.to_world(left, top), *level.to_world(right, bottom)], axis=1)


def lies_behind(camera: Camera, bounds: Array, other: Array) -> bool:
    """Return whether all lines of sight to a storey's bounds pass through the other's."""
    (low, high), (other_low, other_high) = bounds[:, 1], other[:, 1]
    is_within = (np.clip(camera.position, *bounds) == camera.position)[::2].all()
    eye = camera.position[1]
    return bool(is_within and (eye < other_low <= low or eye > other_high >= high))
