"""Frustum and occlusion culling of chunks, in grid space.

Chunks are visited in rings, outwards. The walls of those found so far make up an occlusion horizon,
and a chunk that lies behind it is skipped without ever being meshed.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..grid import Array, Box
from ..level import SQUARE, Level
from ..level.sector_map import y_range
from .camera import Camera
from .occlusion import OcclusionHorizon

CHUNK = 32  # squares a side
_RINGS = (0, 1, 2, 3, 4, 6, 9)  # Manhattan distances in chunks; walls beyond are not used
_GROUP = 4  # chunks a side that are first tested together, beyond the rings


class SortedChunks(NamedTuple):
    """Chunks with their distances, nearest first."""

    chunks: Array  # (n, 2): column and row, in chunks
    distances: Array  # (n,): world units from the camera to the nearest point of each


def chunk_side(level: Level) -> int:
    """Return the number of cells along a chunk's side."""
    return CHUNK * level.square_cells


def wall_overhang(level: Level) -> float:
    """Return by how many cells smoothing may move a wall out of its own."""
    return 0 if level.settings.walls == "square" else 0.5


def is_superchunk(level: Level, box: Box) -> bool:
    """Return whether a box is larger than one chunk."""
    return max(box.width, box.height) > chunk_side(level)


@cache
def grid_points(side: int) -> Array:
    """Return (side², 2): all pairs of whole numbers from 0 up to `side`."""
    return np.indices((side, side)).reshape(2, -1).T


@lru_cache(maxsize=4)
def _rings(own: tuple[int, int], counts: tuple[int, int]) -> list[Array]:
    """Return the chunks round one, in rings. A line of sight only ever passes to a later ring."""
    near = grid_points(2 * _RINGS[-1] + 1) - _RINGS[-1] + own
    near = near[((near >= 0) & (near < counts)).all(axis=1)]
    steps = np.abs(near - own).sum(axis=1)
    return [near[(steps >= first) & (steps < stop)] for first, stop in pairwise(_RINGS)]


def sort_by_distance(level: Level, camera: Camera, chunks: Array) -> SortedChunks:
    """Sort (n, 2) chunk coordinates by their distance from the camera."""
    x, y, z = camera.position
    eye = np.array(level.to_grid(x, z)) / level.square_cells
    gaps = np.maximum(np.abs((chunks + 0.5) * CHUNK - eye) - CHUNK / 2, 0) * SQUARE
    lowest, highest = y_range(level)
    above = max(y - highest, lowest - y, 0)
    distances = np.hypot(np.hypot(*gaps.T), above)
    order = np.argsort(distances, kind="stable")
    return SortedChunks(chunks[order], distances[order])


def chunks_in_frustum(level: Level, camera: Camera) -> Array:
    """Return the (n, 2) coordinates of the chunks whose bounds touch the view frustum."""
    chunks = level.box.chunks(chunk_side(level))
    overhang = max(
        max(tile.sprite_height, tile.sprite_span) for tile in level.settings.tiles_and_decor
    )
    lowest, highest = y_range(level)
    x, z = level.to_world(*((chunks.T + 0.5) * chunk_side(level)))
    centres = np.stack([x, np.full_like(x, (lowest + highest) / 2), z], axis=1) - camera.position
    half = np.array([CHUNK * SQUARE / 2, (highest - lowest) / 2, CHUNK * SQUARE / 2]) + overhang
    clip_x, clip_y, _, clip_w = camera.matrix.T
    inside = np.ones(len(chunks), bool)
    for plane in clip_w + clip_x, clip_w - clip_x, clip_w + clip_y, clip_w - clip_y:
        inside &= (centres * plane[:3]).sum(axis=1) + plane[3] + half @ np.abs(plane[:3]) >= 0
    return np.asarray(chunks[inside])


def unoccluded_chunks(
    level: Level,
    camera: Camera,
    horizon: OcclusionHorizon,
    occluders_of: Callable[[Box], Array],
    reach: float,
) -> Array:
    """Return the (n, 2) coordinates of the chunks that no wall hides, to about `reach`.

    `reach` is in world units. `occluders_of` returns a chunk's occluders, which are added to
    `horizon`.
    """
    eye = level.to_grid(camera.position[0], camera.position[2])
    chunk = chunk_side(level)
    counts = level.box.chunk_counts(chunk)
    own = tuple(
        min(max(int(at // chunk), 0), last - 1) for at, last in zip(eye, counts, strict=True)
    )

    def unhidden(corners: Array, side: int = chunk) -> Array:
        return np.asarray(corners[~horizon.hides(corners * side, side, wall_overhang(level))])

    first, *rings = _rings(own, counts)
    seen = [first]
    for ring in rings:
        boxes = (level.box.chunk(col, row, chunk) for col, row in seen[-1].tolist())
        if len(walls := np.concatenate([occluders_of(box) for box in boxes])):
            horizon.add(walls)
        seen.append(unhidden(ring))
        if not len(seen[-1]):
            break
    else:
        groups, side = level.box.chunks(_GROUP * chunk), _GROUP * chunk
        is_near = np.hypot(*((groups + 0.5) * side - eye).T) < reach / level.cell_size + 1.5 * side
        groups = unhidden(groups[is_near], side)
        rest = (_GROUP * groups[:, None] + grid_points(_GROUP)).reshape(-1, 2)
        rest = rest[(np.abs(rest - own).sum(axis=1) >= _RINGS[-1]) & (rest < counts).all(axis=1)]
        seen.append(rest if horizon.is_empty else unhidden(rest))
    return np.concatenate(seen)
