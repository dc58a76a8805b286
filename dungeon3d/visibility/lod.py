"""Level of detail: far chunks merge into superchunks, and the furthest give way to the far map."""

import math
from collections.abc import Callable, Iterable
from functools import cache, lru_cache, partial
from typing import NamedTuple

import numpy as np

from ..grid import Array, Box, lookup
from ..level import SQUARE, Level
from ..level.patches import patch_counts
from ..level.sector_map import build_sector_map, y_range
from ..level.storeys import y_bounds
from ..level.things import count_things
from ..light.shading import LAMP_RANGE
from .camera import Camera
from .culling import (
    CHUNK,
    SortedChunks,
    chunk_side,
    chunks_in_frustum,
    grid_points,
    sort_by_distance,
    unoccluded_chunks,
)
from .occlusion import OcclusionHorizon, is_enclosed
from .storeys import has_faces

_SUPERCHUNKS = (512, 128)  # squares a side of the boxes in which far chunks are built together
_FULL = 0.25  # a superchunk is used if more than this fraction of its chunks is visible
_SPARSE = 0.01  # it is used, too, if under this fraction of its squares are sprites or borders
_TRIANGLES = 4  # for each sprite or border between cells, roughly
_OUTDOOR_REACH = 320.0  # world units of open country that are drawn in full
_MOST_SPRITES = 6000  # in a frame; those further away fade out
_COUNTED = 40  # the sprites of only this many chunks, the nearest, are counted
_MOST_CHUNKS = 1100  # for an overhead camera
_SMALLEST_CELL = 1.0  # pixels; from overhead, smaller squares are left to the far map
_WORTHWHILE_CELL = 2.5  # pixels; from overhead, all is far map unless some square is this large
_THINNEST_LEVEL = 2.0  # pixels; from within, chunks end where the level's height is this small
_HEADROOM_BLOCK = 16  # squares a side whose sectors are resolved together, as the eye moves
_LEAST_REACH = 600.0  # world units that are drawn from within, however small the picture is


class Selection(NamedTuple):
    """The boxes to draw from one camera. Distances are in world units."""

    boxes: list[tuple[float, Box]]  # with their distances, nearest first
    far_map_distance: float  # from which the far map is drawn in place of boxes
    horizon: OcclusionHorizon | None = None  # if walls hide anything
    sprite_range: float = math.inf  # past this distance there would be too many


class LodSelector:
    """Chooses the chunks and superchunks of one level that a camera should draw."""

    def __init__(self, level: Level) -> None:
        self._level, self._side = level, chunk_side(level)
        self._details = cache(self._count_details)
        self._sprites = cache(partial(count_things, level, level.is_billboard))
        self._has_faces = cache(partial(has_faces, level))
        self._sector_map = lru_cache(maxsize=4)(partial(build_sector_map, level, square=True))
        self._headroom = lru_cache(maxsize=4)(self._headroom_at)
        self.widest_sprite = max(
            tile.sprite_span * tile.is_billboard for tile in level.settings.tiles_and_decor
        )

    def select_all(self, camera: Camera) -> Selection:
        """Return all of the level, with no culling."""
        by_distance = sort_by_distance(self._level, camera, self._level.box.chunks(self._side))
        return Selection(self._merge_far_chunks(by_distance, camera, math.inf), math.inf)

    def select(
        self,
        camera: Camera,
        occluders_of: Callable[[Box], Array],
        moving: Iterable[tuple[int, int]],
        home: "LodSelector",
    ) -> Selection:
        """Return what is left after frustum, occlusion and distance culling.

        `occluders_of` returns the occluders of a chunk in the eye's storey, whose selector is
        `home`. `moving` are the cells of the gates in motion.
        """
        level, reach = self._level, math.inf
        if level.has_skyline and not camera.is_overhead:
            reach = _OUTDOOR_REACH
        if horizon := home._horizon(camera, y_bounds(level)):
            lowest, highest = y_range(level)
            thin_from = (highest - lowest) * camera.focal / _THINNEST_LEVEL
            reach = min(reach, max(thin_from, _LEAST_REACH))
            visible = unoccluded_chunks(level, camera, horizon, occluders_of, reach)
            by_distance = sort_by_distance(
                level, camera, self._with_overhang(visible, horizon, list(moving))
            )
        else:
            by_distance = sort_by_distance(level, camera, chunks_in_frustum(level, camera))
            reach = min(
                reach + by_distance.distances.min(initial=math.inf),
                _detail_reach(by_distance, camera),
            )
        count = int(np.searchsorted(by_distance.distances, reach))
        near = SortedChunks(by_distance.chunks[:count], by_distance.distances[:count])
        reach = reach if count < len(by_distance.chunks) else math.inf
        sprite_range = math.inf if camera.is_overhead else self._sprite_range(near)
        return Selection(
            self._merge_far_chunks(near, camera, sprite_range), reach, horizon, sprite_range
        )

    def chunks_around(self, camera: Camera, reach: float = math.inf) -> list[Box]:
        """Return the camera's chunk and those beside it within `reach` units, nearest first."""
        eye = np.array(self._level.to_grid(camera.position[0], camera.position[2]))
        chunks = self._inside(grid_points(3) - 1 + (eye // self._side).astype(int))
        chunks, distances = sort_by_distance(self._level, camera, chunks)
        ordered = chunks[distances <= reach].tolist()
        return [self._level.box.chunk(col, row, self._side) for col, row in ordered]

    def is_sparse(self, box: Box, with_sprites: bool = True) -> bool:
        """Return whether a box has very few triangles for its area."""
        return (
            self.triangle_estimate(box, with_sprites)
            < _SPARSE * _TRIANGLES * box.width * box.height / self._level.square_cells**2
        )

    def triangle_estimate(self, box: Box, with_sprites: bool = True) -> int:
        """Estimate the triangles in a box without meshing it."""
        return _TRIANGLES * (self._details(box) + (self._sprites(box) if with_sprites else 0))

    def _count_details(self, box: Box) -> int:
        """Count the gates in a box, and the cell borders at which tile or height changes."""
        level = self._level
        gates = int(np.count_nonzero(lookup(level.is_gate, level.grid[box.slices])))
        return (2 * gates + level.count_borders(box)) // level.square_cells

    def _sprite_range(self, by_distance: SortedChunks) -> float:
        """Return the distance within which the chunks hold `_MOST_SPRITES` sprites."""
        level, count = self._level, 0
        if patch_counts(level)[level.is_billboard].sum() > _MOST_SPRITES:
            for (col, row), distance in zip(
                *(each[:_COUNTED].tolist() for each in by_distance), strict=True
            ):
                count += self._sprites(level.box.chunk(col, row, self._side))
                if count > _MOST_SPRITES:
                    return max(float(distance), LAMP_RANGE)
        return math.inf

    def _horizon(self, camera: Camera, ys: tuple[float, float]) -> OcclusionHorizon | None:
        """Return an empty occlusion horizon; None if the eye is outside the walls or above them."""
        level, (x, y, z) = self._level, camera.position
        eye = np.array(level.to_grid(x, z))
        col, row = map(math.floor, eye)
        if camera.is_overhead or not level.box.contains(col, row):
            return None
        floor, ceiling, has_roof = self._headroom(col, row)
        lowest, highest = y_range(level)
        if not (lowest < y < highest if level.has_outside else floor < y < ceiling):
            return None
        is_indoors = not level.has_outside or (has_roof and floor < y < ceiling)
        yaw, half_fov = math.radians(camera.yaw), camera.half_fov()
        return OcclusionHorizon(eye, y, yaw, half_fov, ys, is_indoors, level.square_cells)

    def _headroom_at(self, col: int, row: int) -> tuple[float, float, bool]:
        """Return the lowest floor and highest ceiling round a cell, and whether all is roofed."""
        level, side = self._level, _HEADROOM_BLOCK * self._level.square_cells
        rows, cols = np.mgrid[row - 1 : row + 2, col - 1 : col + 2].reshape(2, -1)
        near = self._sector_map(level.box.chunk(col // side, row // side, side)).at(cols, rows)
        has_roof = near.is_open[4] and np.isfinite(near.ceiling[~near.is_wall]).all()
        if level.stack:  # another storey's air may lie just over a ceiling
            has_roof = has_roof and is_enclosed(near)[~near.is_wall].all()
            return near.floor[4], near.ceiling[4], bool(has_roof)
        near = near.take(near.is_open)
        return near.floor.min(initial=math.inf), near.ceiling.max(initial=-math.inf), bool(has_roof)

    def _inside(self, chunks: Array) -> Array:
        """Return those of (n, 2) chunk coordinates that lie in the level."""
        counts = self._level.box.chunk_counts(self._side)
        return np.asarray(chunks[((chunks >= 0) & (chunks < counts)).all(axis=1)])

    def _with_overhang(
        self, visible: Array, horizon: OcclusionHorizon, moving: list[tuple[int, int]]
    ) -> Array:
        """Add the hidden chunks from which wide sprites or sliding secrets may reach into view."""
        more = [np.array(moving) // self._side] if moving else []
        if self.widest_sprite > SQUARE:
            reach = math.ceil(self.widest_sprite / 2 / SQUARE / CHUNK)
            offsets = grid_points(2 * reach + 1) - reach
            near = self._inside((visible[:, None] + offsets).reshape(-1, 2))
            overhang = self.widest_sprite / 2 / self._level.cell_size
            more.append(near[~horizon.hides(near * self._side, self._side, overhang)])
        return np.unique(np.concatenate([visible, *more]), axis=0) if more else visible

    def _merge_far_chunks(
        self, by_distance: SortedChunks, camera: Camera, sprite_range: float
    ) -> list[tuple[float, Box]]:
        """Return the boxes to draw with their distances, with superchunks for far chunks."""
        (chunks, distances), boxes, whole_box = by_distance, [], self._level.box
        for side in _SUPERCHUNKS:
            if camera.is_overhead or not (distances > LAMP_RANGE).any():
                continue
            superchunks = chunks // (side // CHUNK)
            _, firsts, members, counts = np.unique(
                superchunks[:, 0] << 24 | superchunks[:, 1],
                return_index=True,
                return_inverse=True,
                return_counts=True,
            )
            # What is seen of a block must lie beyond the reach of the lightmaps.
            nearest = distances[firsts]
            whole = nearest > LAMP_RANGE
            is_full = (counts > _FULL * (side // CHUNK) ** 2) & (nearest > side * SQUARE)
            for superchunk in np.flatnonzero(whole):
                col, row = superchunks[firsts[superchunk]].tolist()
                box = whole_box.chunk(col, row, side * self._level.square_cells)
                whole[superchunk] = is_full[superchunk] or self.is_sparse(
                    box, nearest[superchunk] < sprite_range
                )
                if whole[superchunk]:
                    boxes.append((float(nearest[superchunk]), box))
            chunks, distances = chunks[~whole[members]], distances[~whole[members]]
        singles = (whole_box.chunk(col, row, self._side) for col, row in chunks.tolist())
        boxes += zip(distances.tolist(), singles, strict=True)
        return sorted(each for each in boxes if self._has_faces(each[1]))


def _detail_reach(by_distance: SortedChunks, camera: Camera) -> float:
    """Return the distance from which cells are too small on screen to be worth drawing."""
    depths = (
        np.ones_like(by_distance.distances) if camera.is_orthographic else by_distance.distances
    )
    pixels = SQUARE * camera.focal / np.maximum(depths, 1e-3)
    count = int(np.count_nonzero(pixels >= _SMALLEST_CELL))
    if camera.is_overhead:
        count = min(count, _MOST_CHUNKS) if (pixels >= _WORTHWHILE_CELL).any() else 0
    return float(by_distance.distances[count]) if count < len(pixels) else math.inf
